// One decision. A move is put together here, a step at a time, and nothing is played until it is whole.

import { h } from "../kit.js";

// The verbs that wait behind a button of their own: its words, and the hint once it is open.
const MENUS = {
  claim: ["Claim", "Say that you are this character, true or not."],
  share: ["Share a clue", "Repeat one of your six newest clues."],
  report: ["Report", "Make up any clue. You fill its blanks next."],
  suspect: ["Suspect", "Tap the seat that you suspect."],
  trust: ["Trust", "Tap the seat that you trust."],
  whisper: ["Whisper", "Tap a seat to take aside. You choose the words next."],
  "promise bid": ["Promise a bid", "Say what you will bid. Nothing holds you to it."],
  nominate: ["Nominate", "Tap the seat that you want executed."],
  shoot: ["Shoot", "Tap a seat to shoot. Only a real Slayer's shot can kill, and only the Demon."],
  ask: ["Ask", "Put a question to the Storyteller in private."],
  declare: ["Declare", "Use an ability aloud. Anyone may pretend to."],
};

// One box for the whole game, so that a redraw keeps what was typed.
const box = h("input", { type: "text", id: "words", "data-key": "words", autocomplete: "off" });

// The second click of a double click would land on whatever the first one brought up.
const once = (act) => (event) => event.detail > 1 || act();

const capital = (words) => words[0].toUpperCase() + words.slice(1);

function blanks(words, next = null) {
  const blank = (k) => h("span", { class: k === next ? "blank next" : "blank", role: "img", "aria-label": k === next ? "next blank" : "blank" });
  return words.split("___").map((part, k) => [k > 0 && blank(k - 1), part]);
}

// The status ends with the request, in which the draft is quoted.
function question({ status }, { draft, blank }) {
  const words = status.split("\n").at(-1), [before, after] = words.split(`"${draft}".`);
  if (after === undefined) return h("p", { class: "question" }, words);
  return [h("p", { class: "question" }, before), h("p", { class: "draft" }, blanks(draft, blank)), !after.trim().startsWith("Choose a seat") && h("p", { class: "hint" }, after)];
}

function handRaised({ about, view, changeHand }) {
  const { action: given, legal } = view.hand;
  const button = ({ action, name }) =>
    h("button", { "data-key": `hand-${name}`, "aria-pressed": String(action === given), onclick: () => action === given || changeHand(action) }, capital(name));
  return h("div", { class: "controls" },
    h("p", { class: "question" }, `Your vote on executing ${about.names[view.scene.vote.nominee]}`),
    h("p", { class: "hint" }, "Votes are counted clockwise once all have chosen. You can change yours until it is counted."),
    h("div", { class: "row hand" }, legal.map(button)));
}

// A brisk night tells nothing until dawn, so this is the only sign of what was chosen.
const tonight = { day: 0, choices: [] };

function chosenTonight({ seconds, scene }) {
  if (seconds || scene.phase !== "night" || scene.day !== tonight.day) return null;
  return h("div", { class: "controls", id: "chosen" },
    tonight.choices.map((words) => h("p", {}, h("b", {}, "Your choice: "), words)),
    h("p", { class: "hint" }, "It is played if your turn in the night comes."));
}

export class Composer {
  steps = []; // each is a move, with the server's wording of the whole so far and what it asks `next`
  menu = null;

  constructor(moment, root, redraw) {
    Object.assign(this, { moment, root, redraw });
    if (box.dataset.sent) Object.assign(box, { value: "" }).removeAttribute("data-sent");
  }

  // The view or the draft that is asking now. Null if there is nothing to decide, or only to confirm.
  get asking() {
    const { view } = this.table;
    return this.steps.length ? this.steps.at(-1).next : view.legal.length ? view : null;
  }

  get offered() {
    return (this.asking?.scene.request.moves ?? []).filter(({ verb }) => (verb in MENUS ? verb === this.menu : verb !== "pass"));
  }

  picked() {
    return this.steps.map(({ move }) => move.seat);
  }

  seatChoices() {
    const seats = this.offered.filter((move) => move.seat !== undefined);
    return new Map(seats.map((move) => [move.seat, { verb: move.verb, attributes: this.taking(move) }]));
  }

  taking(move) {
    return { "data-key": `move-${move.action}`, "data-verb": move.verb, onclick: once(() => this.take(move)) };
  }

  actions(...more) {
    return [...this.steps.map(({ move }) => move.action), ...more];
  }

  async take(move) {
    const { view, play, draft } = this.table, before = this.steps;
    const plain = !before.length && ["pass", "yes", "no", "bid"].includes(move.verb);
    if (plain || !view.whole) return play(move.action);
    const step = await draft(this.actions(move.action));
    if (!step || this.steps !== before || this.table.view.question !== view.question) return;
    // The night is too short to ask twice.
    if (!step.next && view.seconds) return this.choose(this.actions(move.action), step.move);
    this.show([...before, { ...step, words: step.move, move }]);
  }

  async choose(actions, label) {
    const { day } = this.table.view.scene;
    if (!(await this.table.play(actions, { label }))) return;
    Object.assign(tonight, { day, choices: [...(tonight.day === day ? tonight.choices : []), label] });
    this.redraw();
  }

  send(actions, label) {
    const { view, play } = this.table;
    const words = (view.words?.actions.includes(actions[0]) && box.value.trim()) || undefined;
    if (words) box.dataset.sent = "yes";
    play(actions, { words, label: label ?? `say "${words}"` });
  }

  show(steps, menu = null) {
    Object.assign(this, { steps, menu });
    this.redraw();
    const first = this.root.querySelector("button.choice, .options button") ?? this.root.querySelector(".controls");
    if (!this.table.view.seconds) first.closest(".square, .controls").scrollIntoView({ block: "nearest" });
    // Not on a button, or a second Enter would press it unseen.
    const holder = first.closest(".square, .options, .controls");
    holder.tabIndex = -1;
    holder.focus({ preventScroll: true });
  }

  options() {
    const moves = this.offered.filter((move) => move.seat === undefined);
    const button = (move) => move.group
      ? h("button", { ...this.taking(move), title: move.detail }, move.label)
      : h("button", this.taking(move), move.label, move.detail && h("small", {}, blanks(move.detail)));
    const groups = [...new Set(moves.map((move) => move.group))];
    const long = moves.some((move) => ["report", "ask", "declare", "share"].includes(move.verb));
    return moves.length > 0 && h("div", { class: "options" }, groups.map((group) => [
      group && h("h3", {}, group),
      h("div", { class: long ? "sentences" : "row" }, moves.filter((move) => move.group === group).map(button)),
    ]));
  }

  ownWords() {
    const { words } = this.table.view, say = this.asking?.words?.say ?? null;
    if (!words || (this.steps.length && !words.actions.includes(this.steps[0].move.action))) return null;
    box.maxLength = words.limit;
    const alone = () => (box.value.trim() ? this.send(this.actions(say)) : box.focus());
    return h("div", { class: "own-words" },
      h("label", { class: "hint", for: "words" }, `Your own words, up to ${words.limit} characters, go with the statement that you choose.`),
      h("div", { class: "row" }, box, say !== null && h("button", { id: "say", "data-key": "say", onclick: once(alone) }, "Say only this")));
  }

  backButton() {
    return h("button", { id: "undo", onclick: once(() => this.show(this.steps.slice(0, -1))) }, "Back");
  }

  confirmation() {
    const { words } = this.steps.at(-1);
    return h("div", { class: "controls", "data-prompt": "confirm" },
      h("p", { class: "draft" }, blanks(capital(words))),
      this.ownWords(),
      h("div", { class: "row" },
        h("button", { class: "primary", id: "confirm", onclick: once(() => this.send(this.actions(), words)) }, "Send"),
        this.backButton()));
  }

  hints({ prompt, listener, draft }) {
    const { about, view } = this.table, again = view.question.endsWith("again");
    return [
      listener !== null && draft && `Only ${about.names[listener]} will hear it.`,
      this.menu && MENUS[this.menu][1],
      this.offered.some((move) => move.verb === "choose") && "Tap a glowing seat in the square.",
      prompt === "vote" && view.early && view.scene.me.has_master && "Your yes counts only if your master's is counted first.",
      prompt === "wake" && view.early && (again ? "The night's events have woken you, so choose now, even if you did at dusk."
        : "Your choice is played when your turn in the night comes."),
    ].filter(Boolean).map((words) => h("p", { class: "hint" }, words));
  }

  controls() {
    const { view } = this.table, { asking } = this;
    if (view.hand) return handRaised(this.table);
    if (!asking) return this.steps.length ? this.confirmation() : chosenTonight(view);
    const { request } = asking.scene;
    const menus = Object.keys(MENUS).filter((verb) => request.moves.some((move) => move.verb === verb));
    const pass = request.moves.find((move) => move.verb === "pass");
    const menu = (verb) => h("button", {
      "data-key": `menu-${verb}`, "data-menu": verb, "aria-expanded": String(this.menu === verb),
      onclick: once(() => this.show(this.steps, this.menu === verb ? null : verb)),
    }, MENUS[verb][0]);
    const buttons = [...menus.map(menu), pass && h("button", this.taking(pass), "Pass")].filter(Boolean);
    return h("div", { class: "controls", "data-prompt": request.prompt },
      !view.seconds && view.scene.me.notices.map((words) => h("p", { class: "doomed" }, words)),
      question(asking, request),
      request.prompt === "bid" && h("p", { class: "hint" }, view.scene.lot.detail),
      buttons.length > 0 && h("div", { class: "row menus" }, buttons),
      this.ownWords(),
      this.hints(request),
      this.options(),
      this.steps.length > 0 && h("div", { class: "row" }, this.backButton()));
  }
}
