// Blood on the Clocktower: the square, the decision in hand, and the seat's own secrets.

import { h } from "../kit.js";
import { narrow, square } from "./clocktower-square.js";

// The verbs that wait behind a button of their own: its words, and the hint once it is open.
const MENUS = {
  claim: ["Claim", "Say that you are this character, true or not."],
  share: ["Share a clue", "Repeat one of your own clues."],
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
const NEWS = ["said", "whispered", "spoke", "huddled", "shot", "declared", "died", "revived", "tallied", "executed", "feared", "sale"];

// The first night can ask for a choice at once, and gives only seconds for it.
export const briefing = "Read your token and the rules. Choices at night are timed.";

const root = h("div", {
  class: "clocktower",
  // A held key must not play one decision after another.
  onkeydown: (event) => event.repeat && event.key === "Enter" && event.preventDefault(),
});
let table, decision = {}; // what `render` was last given; the menu that is open, and since when

narrow.addEventListener("change", () => table && draw());

// The second click of a double click would land on whatever the first one brought up.
const once = (act) => (event) => event.detail > 1 || act();

// One box for the whole game, so that a redraw keeps what was typed.
const box = h("input", { type: "text", id: "words", "data-key": "words", autocomplete: "off" });

function send({ action, verb }) {
  const carries = table.view.words?.actions.includes(action) && !["pass", "whisper"].includes(verb);
  const words = (carries && box.value.trim()) || undefined;
  if (words && (verb === "report" || table.view.scene.request.draft)) box.readOnly = true; // they cannot be unsaid
  table.play(action, words);
}

const playing = (move) => ({
  "data-key": `move-${move.action}`, "data-verb": move.verb, onclick: once(() => send(move)),
});

function ownWords({ limit, say }) {
  box.maxLength = limit;
  const alone = () => (box.value.trim() ? send({ action: say, verb: "say" }) : box.focus());
  return h("div", { class: "own-words" },
    h("label", { class: "hint", for: "words" }, "Your own words go with the statement that you choose."),
    h("div", { class: "row" }, box, say !== null && h("button", { id: "say", "data-key": "say", onclick: once(alone) }, "Say only this")));
}

function toggle(verb) {
  decision.menu = decision.menu === verb ? null : verb;
  draw();
  const first = root.querySelector("button.seat, .options button");
  (first ?? root.querySelector(`[data-menu="${verb}"]`)).focus({ preventScroll: true });
  first?.closest(".square, .options").scrollIntoView({ block: "nearest" });
}

function blanks(words) {
  return words.split("___").map((part, k) => [k > 0 && h("span", { class: "blank", role: "img", "aria-label": "blank" }), part]);
}

function options(moves) {
  const button = (move) => move.group
    ? h("button", { ...playing(move), title: move.detail }, move.label)
    : h("button", playing(move), move.label, move.detail && h("small", {}, blanks(move.detail)));
  const groups = [...new Set(moves.map((move) => move.group))];
  const long = moves.some((move) => ["report", "ask", "declare", "share"].includes(move.verb));
  return moves.length > 0 && h("div", { class: "options" }, groups.map((group) => [
    group && h("h3", {}, group),
    h("div", { class: long ? "sentences" : "row" }, moves.filter((move) => move.group === group).map(button)),
  ]));
}

// The status ends with the request, in which the draft is quoted.
function question({ status }, { draft }) {
  const words = status.split("\n").at(-1), [before, after] = words.split(`"${draft}".`);
  if (after === undefined) return h("p", { class: "question" }, words);
  return [h("p", { class: "question" }, before), h("p", { class: "draft" }, blanks(draft)), after.trim() !== "Choose a seat." && h("p", { class: "hint" }, after)];
}

function fuse(seconds) {
  const spent = (performance.now() - decision.since) / 1000;
  return h("div", { class: "fuse", role: "timer", "aria-label": `${Math.floor(seconds)} seconds to choose` },
    h("i", { style: { "animation-duration": `${seconds}s`, "animation-delay": `${-spent}s` } }));
}

function controls({ about, view }, request, offered) {
  if (view.over) return null;
  if (!request) {
    if (!view.started) return null;
    const night = view.scene.phase === "night";
    return h("div", { class: "controls idle" }, night ? "The town sleeps. You are woken if you have a choice to make." : "The others are deciding.");
  }
  const menus = Object.keys(MENUS).filter((verb) => request.moves.some((move) => move.verb === verb));
  const pass = request.moves.find((move) => move.verb === "pass");
  const menu = (verb) => h("button", {
    "data-key": `menu-${verb}`, "data-menu": verb, "aria-expanded": String(decision.menu === verb), onclick: once(() => toggle(verb)),
  }, MENUS[verb][0]);
  return h("div", { class: "controls", "data-prompt": request.prompt },
    view.seconds && fuse(view.seconds),
    question(view, request),
    request.listener !== null && request.draft && h("p", { class: "hint" }, `Only ${about.names[request.listener]} will hear it.`),
    (menus.length > 0 || pass) && h("div", { class: "row menus" }, menus.map(menu), pass && h("button", playing(pass), "Pass")),
    view.words && ownWords(view.words),
    decision.menu && h("p", { class: "hint", role: "status" }, MENUS[decision.menu][1]),
    offered.some((move) => move.verb === "choose") && h("p", { class: "hint" }, "Tap a glowing seat in the square."),
    options(offered.filter((move) => move.seat === undefined)));
}

function secrets({ me, lot }) {
  const { label, group, detail } = me.character;
  return h("div", { class: "secrets" },
    h("section", { class: `role ${me.team}` },
      h("h3", {}, `Your token: ${me.team} ${group}`), h("strong", {}, label), h("p", {}, detail),
      me.bluffs.length > 0 && h("p", {}, `Safe to claim: ${me.bluffs.join(", ")}.`),
      me.notices.map((words) => h("p", { class: "doomed" }, words))),
    me.gold !== null && h("section", { class: "purse" },
      h("h3", {}, `You have ${me.gold} gold`),
      lot ? [h("strong", {}, `${me.holding ? "You won" : "The lot"}: ${lot.label}`), h("p", {}, lot.detail)]
        : h("p", {}, "The Djinn sells an ability each day, by sealed bid.")),
    me.clues.length > 0 && h("section", { class: "wide" },
      h("h3", {}, "Your clues, newest first"), h("ul", { class: "lines" }, me.clues.map((clue) => h("li", {}, clue)))));
}

function today(events) {
  const dawn = events.findLastIndex((event) => event.kind === "night");
  const heard = events.slice(dawn).filter((event) => NEWS.includes(event.kind)).reverse();
  return heard.length > 0 && h("section", { class: "today" },
    h("h3", {}, "Today, newest first"),
    h("ul", { class: "lines", tabindex: 0 }, heard.map((event) => h("li", { class: event.kind }, event.text))));
}

function draw() {
  const { about, view, events } = table;
  const request = view.legal.length ? view.scene.request : null;
  const offered = (request?.moves ?? []).filter(({ verb }) => (verb in MENUS ? verb === decision.menu : verb !== "pass"));
  const seats = offered.filter((move) => move.seat !== undefined);
  const choices = new Map(seats.map((move) => [move.seat, { verb: move.verb, attributes: playing(move) }]));
  const parts = [square(about, view, choices), controls(table, request, offered), secrets(view.scene), today(events)];
  root.replaceChildren(...parts.filter(Boolean));
}

export function render(given) {
  table = given;
  const moment = `${given.view.turn} ${given.view.legal.length}`;
  if (moment !== decision.moment) {
    decision = { moment, menu: null, since: performance.now() };
    if (given.view.scene.request?.prompt === "talk") Object.assign(box, { value: "", readOnly: false });
  }
  draw();
  // A night choice is brief, so it must not wait off the screen.
  if (given.view.seconds) requestAnimationFrame(() => root.querySelector(".square").scrollIntoView({ block: "nearest" }));
  return root;
}
