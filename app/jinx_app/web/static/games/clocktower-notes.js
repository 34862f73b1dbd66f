// What a seat has to go on: its own secrets, today's news, and all that each seat has said and done.

import { h } from "../kit.js";

const NEWS = ["said", "whispered", "spoke", "huddled", "shot", "declared", "nominated", "died", "revived", "tallied", "executed", "feared", "sale"];
const DEEDS = ["said", "whispered", "spoke", "huddled", "shot", "declared", "nominated", "voted", "died", "revived", "executed"];

const list = (lines) => h("ul", { class: "lines" }, lines.map((line) => h("li", {}, line)));

export function secrets({ me, lot }) {
  const { label, group, detail } = me.character;
  return h("div", { class: "secrets" },
    h("section", { class: `role ${me.team}` },
      h("h3", {}, `Your token: ${me.team} ${group}`), h("strong", {}, label), h("p", {}, detail),
      me.bluffs.length > 0 && h("p", {}, `Safe to claim: ${me.bluffs.join(", ")}.`)),
    me.gold !== null && h("section", { class: "purse" },
      h("h3", {}, `You have ${me.gold} gold`),
      lot ? [h("strong", {}, `${me.holding ? "You won" : "The lot"}: ${lot.label}`), h("p", {}, lot.detail)]
        : h("p", {}, "The Djinn sells an ability each day, by sealed bid.")),
    me.clues.length > 0 && h("section", { class: "wide clues" },
      h("h3", {}, "Your clues, newest first"), list(me.clues), me.help.map((words) => h("p", { class: "hint" }, words))),
    me.grimoire.length > 0 && h("section", { class: "wide" }, h("h3", {}, "The Grimoire, as you last read it"), list(me.grimoire)));
}

// The night shows the day before it, which is what a choice rests on.
export function today(events) {
  const dawn = events.findLastIndex((event) => event.kind === "dawn");
  const heard = events.slice(dawn).filter((event) => NEWS.includes(event.kind)).reverse();
  return heard.length > 0 && h("section", { class: "today" },
    h("h3", {}, `Day ${events[dawn].day}, newest first`),
    h("ul", { class: "lines" }, heard.map((event) => h("li", { class: event.kind }, event.text))));
}

// By day: the seat's lines, whom it voted to execute and to spare, and how it ended the day.
function daysOf(events, seat) {
  const days = [];
  for (const event of events) {
    if (event.kind === "dawn") days.push({ day: event.day, lines: [], votes: [[], []], end: [] });
    else if (event.seat !== seat || !days.length || !DEEDS.includes(event.kind)) continue;
    else if (event.kind === "voted") days.at(-1).votes[event.yes].push(event.nominee);
    else if (event.kind === "executed" || days.at(-1).end.length) days.at(-1).end.push(event);
    else days.at(-1).lines.push(event);
  }
  return days.filter(({ lines, votes, end }) => [lines, votes, end].flat(2).length);
}

export function dossier({ about, view, events }, seat, close) {
  const { claim, whispered, dead, ghost_vote } = view.scene.seats[seat], days = daysOf(events, seat);
  const line = ({ kind, text }) => h("li", { class: kind }, text);
  const ballot = (word, nominees) => nominees.length > 0 && h("li", {}, `Votes ${word} on ${nominees.map((each) => about.names[each]).join(", ")}.`);
  return h("section", { class: "dossier" },
    h("div", { class: "row" }, h("h2", {}, h("bdi", {}, about.names[seat])), h("button", { class: "link", onclick: close }, "Close")),
    dead && !view.over && h("p", {}, `Dead, with ${ghost_vote ? "one" : "no"} yes vote left.`),
    h("p", {}, claim ? `Claims the ${claim} aloud.` : "Has claimed nothing aloud.",
      whispered && h("span", { class: "whispered" }, ` Whispered to you: the ${whispered}.`)),
    days.map(({ day, lines, votes: [no, yes], end }) => [
      h("h3", {}, `Day ${day}`),
      h("ul", { class: "lines" }, lines.map(line), ballot("yes", yes), ballot("no", no), end.map(line)),
    ]));
}
