// The number game: a number line with a lane for each player, and the chain of steals.

import { h } from "../kit.js";
import { numberForm, ofKind, player, seatColour } from "./parts.js";

// By the rules' own numbers: odd moves attack, and even ones shield.
const MOVES = ["No move", "Jinx", "Shield", "Meta Jinx", "Meta Shield", "Mega Jinx", "Mega Shield", "Dragon Jinx"];
const WINS = ["Normal Win", "Jinx Win", "Meta Jinx Win", "Mega Jinx Win", "Dragon Jinx Win"];

const since = (events, kind) => events.slice(events.findLastIndex((event) => event.kind === kind));

function moveText(about, { seat, move, target }) {
  if (target < 0) return MOVES[move];
  return `${MOVES[move]} on ${target === seat ? "self: forfeits" : about.names[target]}`;
}

// `entries` has each seat's number and move, as far as they are known.
function numberLine(about, entries, unknown, secret) {
  const { low, high } = about.options;
  const at = (number) => ({ left: `${high > low ? (100 * (number - low)) / (high - low) : 50}%` });
  const revealed = secret !== undefined;
  const lane = (entry, seat) =>
    h("div", { class: `lane${entry.target === seat ? " out" : ""}`, style: seatColour(seat) },
      h("div", { class: "whose" },
        player(about, seat),
        h("small", { class: "faint" }, entry.move !== undefined && moveText(about, entry))),
      h("div", { class: "track" },
        revealed && h("i", { class: "mark", style: at(secret) }),
        entry.number === undefined
          ? h("span", { class: "unknown" }, seat === about.seat ? "your guess" : unknown)
          : h("b", { class: "pin", style: at(entry.number) }, entry.number)));
  const edge = (kind, ...content) => h("div", { class: `lane ${kind}` }, h("div"), h("div", { class: "track" }, content));
  return h("div", { class: "number-line" },
    revealed && edge("head", h("b", { class: "pin secret", style: at(secret) }, secret)),
    entries.map(lane),
    edge("axis", h("span", {}, low), h("span", {}, high)));
}

function attackHint(tier, tiers) {
  const shield = tier > 1 ? `, or breaks a ${MOVES[2 * tier - 2]}` : tiers > 1 ? " that has no shield" : "";
  return `steals a ${WINS[tier - 1]}${shield}`;
}

function moveButtons({ about, view, play }) {
  const { tiers } = about.options;
  const count = about.names.length;
  // The legal moves are: none, each shield, then each attack on each seat from our own onwards.
  const button = (choice, content, attributes) => {
    const { action, name } = view.legal[choice];
    return h("button", { "data-key": name, onclick: () => play(action), ...attributes }, content);
  };
  const group = (title, hint, buttons) =>
    h("fieldset", {}, h("legend", {}, h("b", {}, title), h("span", { class: "faint" }, ` ${hint}`)),
      h("div", { class: "row" }, buttons));
  const levels = [...Array(tiers).keys()];
  const attacks = (level) => about.names.map((_, place) => {
    const steps = (place + 1) % count;
    const choice = tiers + level * count + steps;
    return steps
      ? button(choice, player(about, (about.seat + steps) % count))
      : button(choice, "Yourself (forfeit)", { class: "forfeit" });
  });
  return h("div", { class: "moves" },
    h("p", { class: "verdict" }, "Now choose one move."),
    group("Stand by your guess", tiers > 1 ? "with or without a shield" : "",
      levels.map((level) => button(level, MOVES[2 * level]))),
    levels.map((level) => group(MOVES[2 * level + 1], attackHint(level + 1, tiers), attacks(level))));
}

function controls(table) {
  const { about, view, play } = table;
  if (!view.legal.length) return null;
  if (view.scene.stage[1]) return moveButtons(table);
  const { low, high } = about.options;
  return numberForm({ label: view.status, low, high, turn: view.turn, verb: "Guess", send: (number) => play(1 + number - low) });
}

function thisRound(table) {
  const { about, events } = table;
  const [opening, ...told] = since(events, "round");
  const entries = about.names.map(() => ({}));
  for (const event of told) Object.assign(entries[event.seat] ?? {}, event);
  const { rounds, submission } = about.options;
  return h("section", {},
    h("h2", {}, rounds > 1 ? `Round ${opening.round} of ${rounds}` : "Where is the secret number?"),
    numberLine(about, entries, submission === "open" ? "not yet" : "sealed"),
    controls(table));
}

function link(about, held, told) {
  const gap = ({ number }) => Math.abs(number - told[0].secret);
  const entries = ofKind(told, "entry").filter((entry) => !entry.forfeit);
  const least = Math.min(...entries.map(gap)), tied = entries.filter((entry) => gap(entry) === least).length > 1;
  let how = held.exact ? "is exactly right, and safe" : "is closest";
  if (tied) how = `ties, and ${about.options.submission === "open" ? "entered first" : "wins a random draw"}`;
  if (held.victim >= 0) how = held.win ? "steals it" : "breaks the shield";
  return h("li", { style: seatColour(held.seat) },
    player(about, held.seat), h("small", { class: "faint" }, how), h("b", {}, WINS[held.win]));
}

function lastRound({ about, view, events }) {
  const results = ofKind(events, "result");
  if (!results.length) return null;
  const told = since(events, "revealed");
  const chain = ofKind(told, "held");
  const wins = (seat) => results.filter((result) => result.winner === seat).length;
  return h("section", { id: "reveal" },
    h("h2", {}, view.over ? "" : "Last round: ", told[0].text),
    numberLine(about, ofKind(told, "entry"), "", told[0].secret),
    h("ol", { class: "chain", "aria-label": "Who held the win, in turn" }, chain.map((held) => link(about, held, told))),
    !view.over && h("p", { class: "verdict" }, results.at(-1).text),
    about.options.rounds > 1 && h("p", { class: "row tally" },
      h("span", { class: "faint" }, "Rounds won"),
      about.names.map((_, seat) => h("span", {}, player(about, seat), ` ${wins(seat)}`))));
}

export const render = (table) => [!table.view.over && thisRound(table), lastRound(table)];
