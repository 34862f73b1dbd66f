// The controls for a game's options. Only what the host changes is sent, since some defaults depend on others.

import { api, h } from "./kit.js";

const OWN = "own file";
const capital = (words) => words[0].toUpperCase() + words.slice(1);
const spaced = (name) => capital(name.replaceAll("_", " "));

// "1,000" and "1 000" are both a thousand.
function wholeNumber(text) {
  if (/^[-+−]?(\d+|\d{1,3}([, ]\d{3})+)$/.test(text.trim())) return Number(text.replace("−", "-").replace(/[, ]/g, ""));
  throw new Error(`“${text}” is not a whole number.`);
}

// Such as "1-10" or "5, 20, 1,000". A comma and just three digits belong to the number before them.
function wholeNumbers(text) {
  const items = text.replace(/\s*(?:-|–|\bto\b)\s*/g, "-").split(/,(?!\d{3}(?!\d))|[;\s]+/).filter(Boolean);
  return items.flatMap((item) => {
    if (!/^[^-]+-[^-]+$/.test(item)) return wholeNumber(item);
    const [low, high] = item.split("-").map(wholeNumber);
    if (high < low || high - low > 1000) throw new Error(`“${item}” must go up, by at most 1,000.`);
    return Array.from({ length: high - low + 1 }, (_, more) => low + more);
  });
}

function asRange(numbers) {
  const unbroken = numbers.length > 2 && numbers.every((number, at) => number === numbers[0] + at);
  return unbroken ? `${numbers[0]}-${numbers.at(-1)}` : numbers.join(", ");
}

// Each control has a `node`, and `show(value, menu)` for what the server made of the options.
function typed(name, set, read, write, inputmode) {
  function oninput() {
    try {
      input.setCustomValidity("");
      set(input.value.trim() ? read(input.value) : undefined);
    } catch (error) {
      input.setCustomValidity(error.message);
      set(undefined);
    }
  }
  const input = h("input", { name, id: name, inputmode, autocomplete: "off", oninput });
  return { node: input, show: (value) => (input.placeholder = write(value)) };
}

function toggle(name, set, _, form) {
  const input = h("input", { type: "checkbox", name, id: name, onchange: () => set(input.checked && (form.offers[name] ?? true)) });
  return { node: input, show: (value) => (input.checked = Boolean(value)) };
}

function menu(name, set, { words = [], upload }, form) {
  const select = h("select", { name, id: name, onchange });
  const status = h("p", { class: "faint", role: "status" });
  const text = h("textarea", { id: `${name}-text`, rows: 4, "aria-label": `A ${name} file`, placeholder: "Paste the file's text here", oninput: () => read(new Blob([text.value])) });
  const file = h("input", { type: "file", accept: ".json,.txt", "aria-label": `Choose a ${name} file`, onchange: () => file.files[0] && read(file.files[0]) });
  const own = h("div", { class: "own", hidden: true }, text, file, status);
  let latest;

  function onchange() {
    own.hidden = select.value !== OWN;
    text.setCustomValidity("");
    if (!own.hidden) return read(file.files[0] ?? new Blob([text.value]));
    form.adopt({}, {});
    set(select.value);
  }

  async function read(content) {
    latest = content;
    text.setCustomValidity(`Paste or choose a ${name} file that can be played.`);
    status.textContent = "";
    if (!content.size) return;
    const { options, notes, offers, message } = await api(`host/file?game=${form.game}&option=${name}`, content).catch((error) => error);
    if (latest !== content || own.hidden) return;
    status.className = options ? "faint" : "notice";
    status.textContent = options ? [`The ${name} is loaded.`, ...notes.map((note) => `${capital(note)}.`)].join(" ") : message;
    if (!options) return;
    text.setCustomValidity("");
    form.adopt(options, offers);
    set(options[name]);
  }

  function show(value, listed = words.map((word) => ({ value: word, label: capital(word) }))) {
    if (select.options.length) return;
    select.append(...listed.map(({ value, label }) => h("option", { value }, label)));
    if (upload) select.append(h("option", { value: OWN }, `My own ${name} file…`));
    select.value = value;
  }
  return { node: [select, upload && own], show };
}

function ticks(name, set) {
  const node = h("div", { class: "ticks", id: name, onchange: () => set([...node.querySelectorAll(":checked")].map((box) => box.value)) });
  function show(values, listed) {
    const order = listed.map(({ value }) => value).join();
    if (node.dataset.order !== order) {
      const tick = ({ value, label, detail }) => h("label", { title: detail }, h("input", { type: "checkbox", value }), label);
      const groups = [...new Set(listed.map(({ group }) => group))];
      node.replaceChildren(...groups.map((group) =>
        h("details", {}, h("summary", { "data-group": group }), h("div", {}, listed.filter((each) => each.group === group).map(tick)))));
      node.dataset.order = order;
    }
    for (const box of node.querySelectorAll("input")) box.checked = values?.includes(box.value);
    for (const part of node.children) part.firstChild.textContent = `${part.firstChild.dataset.group}: ${part.querySelectorAll(":checked").length} ticked`;
  }
  return { node, show };
}

const CONTROLS = {
  number: (name, set, { bounds }) => typed(name, set, wholeNumber, (value) => value.toLocaleString("en"), bounds[0] < 0 ? "text" : "numeric"),
  numbers: (name, set) => typed(name, set, wholeNumbers, asRange),
  text: (name, set) => typed(name, set, (text) => text.trim(), String),
  switch: toggle,
  menu,
  ticks,
};

function note({ control, meaning, bounds }) {
  if (control === "numbers") return `${capital(meaning)}, such as 1-10 or 5, 20, 1,000.`;
  return `${capital(meaning)}${bounds ? ` (${bounds.map((bound) => bound.toLocaleString("en")).join(" to ")})` : ""}.`;
}

export class OptionsForm {
  values = {};
  offers = {}; // what a switch takes from the loaded file, when it is turned on

  constructor({ name: game, options: { players, ...specs } }, changed) {
    Object.assign(this, { game, specs });
    this.controls = Object.entries(specs).map(([name, spec]) => {
      const set = (value) => {
        // Ticks that suited one script would not suit the next.
        if (spec.upload) for (const other in specs) if (specs[other].control === "ticks") delete this.values[other];
        this.values[name] = value;
        changed();
      };
      const control = CONTROLS[spec.control](name, set, spec, this);
      const field = h("div", { class: `field ${spec.control}` }, h("label", { for: name }, spaced(name)), control.node, h("small", { class: "faint" }, note(spec)));
      return { ...control, name, field, main: spec.upload };
    });
  }

  // A file can say more than its own option, as a script does of the auction.
  adopt(options, offers) {
    for (const name in { ...this.offers, ...offers }) delete this.values[name];
    this.offers = offers;
    for (const name in this.specs) if (this.specs[name].control === "switch" && name in options) this.values[name] = options[name];
  }

  show({ options, menus }) {
    for (const { name, show } of this.controls) show(name in options ? options[name] : this.specs[name].default, menus[name]);
  }
}
