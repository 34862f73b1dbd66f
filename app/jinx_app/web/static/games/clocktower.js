// Blood on the Clocktower: the square, the decision in hand, and the seat's own secrets.

import { h } from "../kit.js";
import { Composer } from "./clocktower-moves.js";
import { dossier, secrets, today } from "./clocktower-notes.js";
import { narrow, square } from "./clocktower-square.js";

export { recap } from "./clocktower-recap.js";

// The first night can ask for a choice at once, and gives only seconds for it.
export const briefing = "Read your token and the rules. Choices at night are timed.";

export function waiting({ scene, hand }) {
  if (scene.phase === "night") return "The town sleeps.";
  return hand || scene.vote ? "The town is voting." : "The others are deciding.";
}

const root = h("div", { class: "clocktower" });
let table, composer;
let lookedUp = null; // the seat whose words and votes are open

narrow.addEventListener("change", () => table && draw());

function lookUp(seat) {
  lookedUp = lookedUp === seat ? null : seat;
  draw();
  root.querySelector(".dossier")?.scrollIntoView({ block: "nearest" });
}

function draw() {
  const { about, view, events } = table;
  const key = root.contains(document.activeElement) && document.activeElement.dataset.key;
  const seats = view.scene.seats.map((seat, at) => ({ ...seat, truth: view.truth?.[at] }));
  const ring = square(about, { ...view, scene: { ...view.scene, seats } }, composer.seatChoices(), { lookUp, lookedUp, picked: composer.picked() });
  const notes = lookedUp !== null && dossier(table, lookedUp, () => lookUp(lookedUp));
  // The night is short, so its question goes above the square, where no scrolling can hide it.
  const parts = view.seconds ? [composer.controls(), ring] : [ring, notes, composer.controls()];
  root.replaceChildren(...[...parts, !view.over && secrets(view.scene), !view.over && today(events)].filter(Boolean));
  if (key) root.querySelector(`[data-key="${key}"]`)?.focus({ preventScroll: true });
}

export function render(given) {
  table = given;
  const { turn, question, seconds, over } = given.view, moment = `${turn} ${question}`;
  const fresh = moment !== composer?.moment;
  if (fresh) composer = new Composer(moment, root, draw);
  composer.table = given;
  draw();
  if (fresh && (seconds || over)) requestAnimationFrame(() => scrollTo(0, 0));
  else if (fresh && question) requestAnimationFrame(() => root.querySelector(".controls").scrollIntoView({ block: "nearest" }));
  return root;
}
