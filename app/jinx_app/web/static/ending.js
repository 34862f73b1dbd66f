// After the game: who won and why, what a stand-in played, and a replay with everything revealed.

import { h, insist } from "./kit.js";

// The games' text marks a new day or night with dashes.
export function logLine(text, faint = false) {
  const chapter = /^--- (.*) ---$/.exec(text)?.[1];
  return h("li", { class: faint ? "faint" : chapter && "chapter" }, chapter ?? text);
}

const LATEST = 3; // of a stand-in's moves, which show without a tap

export function standIn({ stand_in: played }) {
  if (!played) return [];
  const moves = played.moves.toReversed().map((move) => h("li", {}, move));
  return [h("section", { class: "card stood-in" },
    h("h2", {}, `A stand-in made ${moves.length === 1 ? "this move" : "these moves"} for you`),
    h("ul", { class: "lines" }, moves.slice(0, LATEST)),
    moves.length > LATEST && h("details", {}, h("summary", {}, `${moves.length - LATEST} earlier`), h("ul", { class: "lines" }, moves.slice(LATEST))))];
}

function replay() {
  const picture = h("img", { alt: "The table, with everything revealed", class: "replay" });
  const holder = h("div", { class: "frame" }, picture);
  const lines = h("ol", { class: "lines" });
  const slider = h("input", { type: "range", min: 0, max: 0, value: 0, "aria-label": "Step" });
  const place = h("span", { class: "faint", role: "status" });
  let wanted = 0;
  let loading = false;

  async function show(step) {
    wanted = Math.max(0, Math.min(step, Number(slider.max)));
    if (loading) return;
    loading = true;
    for (let shown; shown !== wanted; ) {
      shown = wanted;
      const frame = await insist(`seat/replay?step=${shown}`);
      slider.max = frame.last;
      picture.src = `data:image/svg+xml,${encodeURIComponent(frame.svg)}`;
      lines.replaceChildren(...frame.before.map((line) => logLine(line, true)), ...frame.lines.map((line) => logLine(line)));
      place.textContent = `Step ${frame.step} of ${frame.last}`;
    }
    slider.value = wanted;
    loading = false;
  }

  // At a phone's width, the picture's words are too small to read.
  function enlarge({ target }) {
    target.textContent = holder.classList.toggle("large") ? "Fit" : "Enlarge";
  }

  slider.addEventListener("input", () => show(Number(slider.value)));
  show(0);
  return h("div", {},
    h("div", { class: "row" },
      h("button", { onclick: () => show(wanted - 1) }, "Back"),
      slider,
      h("button", { onclick: () => show(wanted + 1), id: "next-step" }, "Next"),
      place,
      h("button", { class: "link", id: "enlarge", onclick: enlarge }, "Enlarge")),
    holder,
    lines);
}

export async function showEnding(section, about, view, recap = replay) {
  const reward = Math.round(100 * view.reward) / 100, outcome = document.getElementById("outcome");
  const whose = view.stand_in ? "Your seat's score" : "Your score";
  outcome.replaceChildren(
    h("p", { class: "verdict" }, view.outcome),
    h("p", {}, h("b", { id: "score" }, `${whose}: ${reward > 0 ? "+" : ""}${reward}`), ". ", view.scoring));
  outcome.hidden = false;
  section.replaceChildren(h("h2", {}, "The whole game, with everything revealed"), await recap(about));
  section.hidden = false;
}
