// A participant's forms. What they enter is kept in the browser until the server has it.

import { h } from "../kit.js";

export function notify(text = "") {
  const notice = document.getElementById("notice");
  notice.hidden = !text;
  notice.textContent = text;
}

// So that nothing unsent stays on a shared computer.
export function dropDrafts(token) {
  for (const key of Object.keys(localStorage)) if (key.startsWith(`jinx-draft:${token}:`)) localStorage.removeItem(key);
}

// A form whose button rests while `send` is at work. `draft` names where its entries are kept.
export function form({ label, send, draft }, ...content) {
  const button = h("button", { class: "primary", id: "go" }, label);
  const key = `jinx-draft:${draft}`;
  async function onsubmit(event) {
    event.preventDefault();
    const values = new FormData(node);
    button.disabled = true;
    try {
      await send(values);
      localStorage.removeItem(key);
    } catch (error) {
      notify(error.message);
    }
    button.disabled = false;
  }
  const node = h("form", { class: "card", onsubmit }, content, button);
  if (draft) {
    for (const [name, value] of JSON.parse(localStorage.getItem(key) ?? "[]")) {
      for (const control of node.querySelectorAll(`[name="${CSS.escape(name)}"]`)) {
        if (control.type === "radio") control.checked = control.value === value;
        else control.value = value;
        control.dispatchEvent(new Event("input"));
      }
    }
    node.addEventListener("input", () => localStorage.setItem(key, JSON.stringify([...new FormData(node)])));
  }
  return node;
}

export const option = (name, value, required = true, label = value) =>
  h("label", { class: "option" }, h("input", { type: "radio", name, value, required }), h("bdi", {}, `${label}`));

export const scale = (name, points, ends, required = true) => [
  h("div", { class: "scale" }, Array.from({ length: points }, (_, n) => option(name, n + 1, required))),
  h("div", { class: "ends faint" }, ends.map((end) => h("span", {}, end))),
];

// There is no `maxlength`, which would cut pasted text without a word.
function written(name, label, required, longest) {
  const count = h("p", { class: "faint count" });
  const box = h("textarea", { name, required, rows: 4, dir: "auto", "aria-label": label, oninput: measure });
  function measure() {
    const used = [...box.value.trim()].length;
    count.textContent = `${used.toLocaleString("en")} of ${longest.toLocaleString("en")} characters`;
    count.classList.toggle("flagged", used > longest);
    box.setCustomValidity(used > longest ? `Please shorten this by ${used - longest} characters.` : "");
  }
  measure();
  return [box, count];
}

export function field({ id: name, text, kind, required, choices, points, ends }, longest) {
  const controls = {
    text: () => written(name, text, required, longest),
    choice: () => choices.map((choice) => option(name, choice, required)),
    scale: () => scale(name, points, ends, required),
  };
  return h("fieldset", {}, h("legend", { dir: "auto" }, text, required ? "" : " (optional)"), controls[kind]());
}

export const answersIn = (values, questions) =>
  Object.fromEntries(questions.map(({ id, kind }) => [id, kind === "scale" && values.has(id) ? Number(values.get(id)) : values.get(id)]));
