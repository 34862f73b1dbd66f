// Pieces that the games' boards share.

import { h } from "../kit.js";

export const seatColour = (seat) => ({ "--seat": `var(--seat-${seat})` });

export const player = (about, seat) =>
  h("span", { class: "player", style: seatColour(seat) },
    h("bdi", {}, about.names[seat]), seat === about.seat && " (you)");

// A scene's rows start at the observer. This puts them in seat order.
export const bySeat = (about, rows) =>
  rows.map((_, seat) => rows[(seat - about.seat + rows.length) % rows.length]);

export const ofKind = (events, kind) => events.filter((event) => event.kind === kind);

let draft = {}; // what was typed outlives a redraw, but not its turn

// A whole number to type or slide to. The box starts empty, so that a stray Enter sends nothing.
export function numberForm({ label, low, high, turn, verb, send, beside }) {
  if (draft.turn !== turn) draft = { turn, value: "" };
  const limits = { min: low, max: high, step: 1, value: draft.value, oninput };
  const box = h("input", { type: "number", id: "amount", "data-key": "amount", required: true, ...limits });
  const slider = h("input", { type: "range", "data-key": "slider", "aria-label": label, ...limits });
  const button = h("button", { class: "primary", id: "send", "data-key": "send" }, verb);
  box.addEventListener("focus", () => box.select());

  function oninput({ target }) {
    draft.value = (target === box ? slider : box).value = target.value;
  }

  function onsubmit(event) {
    event.preventDefault();
    send(box.valueAsNumber);
  }

  return h("form", { class: "number-form", onsubmit },
    h("label", { for: "amount" }, label),
    h("div", { class: "row" }, box, slider, button, beside));
}
