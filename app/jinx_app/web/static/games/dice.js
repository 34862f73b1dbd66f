// The board game, with or without swaps and rerolls.

import { h } from "../kit.js";
import { bySeat, ofKind, player, seatColour } from "./parts.js";

const MARKS = "ABCDEF"; // by seat, so that colour is never the only clue
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

const upTo = (count) => [...Array(count).keys()];
const piece = (seat) => h("b", { class: "piece", style: seatColour(seat) }, MARKS[seat]);

function standings({ about, view: { scene } }) {
  const { pieces, rounds_to_win: rounds } = about.options;
  const [supply, won, turn, rerolls] = ["supply", "won", "turn", "rerolls"].map((field) => bySeat(about, scene[field] ?? []));
  return h("ul", { class: "standings" }, about.names.map((_, seat) =>
    h("li", { class: turn[seat] ? "moving" : null, style: seatColour(seat) },
      piece(seat),
      h("div", {}, player(about, seat),
        h("small", { class: "faint" }, `${Math.round(won[seat] * rounds)} of ${rounds} won`),
        h("small", { class: "faint" }, `${Math.round(supply[seat] * pieces)} in hand`, rerolls[seat] > 0 && ", a reroll")))));
}

// The legal moves, each with the square it would take and what would happen there.
function offers({ about, view }, rolled) {
  const last = Math.round(view.scene.supply[0] * about.options.pieces) === 1;
  return view.legal.map(({ action, name }) => {
    if (name === "roll") return { action, name, label: "Roll the dice" };
    if (name === "reroll") return { action, name, label: "Reroll", note: "once a round" };
    const swap = name === "swap";
    const [row, column] = swap ? [rolled.black, rolled.white] : [rolled.white, rolled.black];
    const [jinx, bump, line] = view.scene.landing[Number(swap)];
    const spent = last && !jinx && !line;
    const plain = line ? "wins the round" : bump ? "replaces a piece" : "an empty square";
    const note = jinx ? "a Jinx: you lose your pieces" : spent ? "your last piece, and no line: you lose your pieces" : plain;
    return { action, name, row, column, jinx: jinx || spent, note, label: `${swap ? "Swap" : "Place"}: row ${row}, column ${column}` };
  });
}

// Whether a square is one of three in a line on a seat's board.
function inLine(board, row, column) {
  const run = (down, across, start) => [0, 1, 2].every((k) => board[row + (start + k) * down]?.[column + (start + k) * across]);
  return [[0, 1], [1, 0], [1, 1], [1, -1]].some(([down, across]) => [-2, -1, 0].some((start) => run(down, across, start)));
}

function grid({ about, view, play }, choices, landed) {
  const { size } = about.options;
  const boards = bySeat(about, view.scene.board);
  const square = (row, column) => {
    const here = (spot) => spot?.row === row && spot.column === column;
    const owner = boards.findIndex((board) => board[row - 1][column - 1]);
    const offer = choices.find(here);
    const winning = view.over && owner >= 0 && inLine(boards[owner], row - 1, column - 1);
    const classes = ["square", winning && "winning", here(landed) && "latest", offer && "offered", offer?.jinx && "jinx"];
    const attributes = { class: classes.filter(Boolean).join(" "), ...(offer && { onclick: () => play(offer.action) }) };
    return h("td", attributes, owner >= 0 ? piece(owner) : offer && h("small", {}, offer.name));
  };
  return h("table", { class: "grid", "aria-label": "The board" },
    h("tr", {}, h("td", { class: "corner" }), upTo(size).map((n) => h("th", { scope: "col" }, h("span", { class: "black" }, n + 1)))),
    upTo(size).map((row) =>
      h("tr", {}, h("th", { scope: "row" }, h("span", { class: "white" }, row + 1)), upTo(size).map((n) => square(row + 1, n + 1)))));
}

const die = (colour, meaning, face) =>
  h("figure", {},
    h("div", { class: `die ${colour}`, role: "img", "aria-label": `${colour} die: ${face}` },
      upTo(9).map((spot) => h("i", { class: PIPS[face].includes(spot) ? "pip" : null }))),
    h("figcaption", { class: "faint" }, meaning));

export function render(table) {
  const { about, view, events, play } = table;
  const rolled = ofKind(events, "rolled").at(-1);
  const choices = offers(table, rolled);
  const round = events.findLastIndex((event) => event.kind === "round");
  const news = events.filter((event) => ["landed", "won_round"].includes(event.kind)).slice(-about.names.length);
  const button = ({ action, name, label, note, jinx }, place) =>
    h("button", { class: jinx ? "jinx" : place ? null : "primary", "data-key": name, onclick: () => play(action) },
      label, note && h("small", {}, note));
  return [
    h("h2", {}, `Round ${events[round].round}: get three in a line`),
    standings(table),
    h("div", { class: "play" },
      grid(table, choices, ofKind(events.slice(round), "landed").at(-1)),
      h("div", { class: "hand" },
        h("div", { class: "dice" }, die("white", "row", rolled?.white ?? 0), die("black", "column", rolled?.black ?? 0),
          h("small", { class: "faint" }, rolled && [h("bdi", {}, about.names[rolled.seat]), " rolled"])),
        choices.map(button),
        h("ul", { class: "lines faint" }, news.map((event) => h("li", {}, event.text))))),
  ];
}
