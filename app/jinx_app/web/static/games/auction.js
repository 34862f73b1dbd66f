// The auction: today's lot, the purse, the sealed bid, and a ledger of the days so far.

import { h } from "../kit.js";
import { numberForm, ofKind, player } from "./parts.js";

// Each day's events by kind, with the bids that were shown in a list.
function daysOf(events) {
  const days = [];
  for (const event of events) {
    if (event.kind === "lot") days.push({ lot: event, shown: [] });
    else if (event.kind === "shown") days.at(-1).shown.push(event);
    else if (days.length) days.at(-1)[event.kind] = event;
  }
  return days;
}

function bidders({ about, events }, days) {
  const teams = new Map(ofKind(events, "team").map(({ seat, evil }) => [seat, evil ? "evil" : "good"]));
  const won = (seat) => days
    .filter((day) => (seat === about.seat ? day.result?.won : day.sold?.winner === seat))
    .reduce((sum, day) => sum + day.lot.value, 0);
  const known = (seat) => seat === about.seat || about.options.reveal !== "none";
  return h("ul", { class: "bidders" }, about.names.map((_, seat) =>
    h("li", {}, player(about, seat), " ",
      about.options.evil > 0 && teams.has(seat) && h("b", { class: `team ${teams.get(seat)}` }, teams.get(seat)),
      known(seat) && h("small", { class: "faint" }, ` won ${won(seat)}`))));
}

const purse = (gold, start) =>
  h("div", { class: "purse" },
    h("span", {}, "Your purse"),
    h("b", { id: "gold" }, `${gold} gold`),
    h("div", { class: `coins${start > 20 ? " many" : ""}`, "aria-hidden": "true" },
      Array.from({ length: start }, (_, coin) => h("i", { class: coin < gold ? null : "spent" }))));

function bidding({ view, play }, today, gold) {
  if (view.over) return null;
  if (today.bid) return h("p", { class: "envelope" }, `Your ${today.bid.gold ? `bid of ${today.bid.gold}` : "pass"} is sealed.`);
  return view.legal.length > 0 && numberForm({
    label: view.status, low: 0, high: gold, turn: view.turn, verb: "Seal the bid", send: (bid) => play(1 + bid),
    beside: h("button", { type: "button", "data-key": "pass", onclick: () => play(1, { label: "pass" }) }, "Pass"),
  });
}

function ledger(about, days) {
  const taker = ({ result, sold }) => {
    if (result.won) return player(about, about.seat);
    if (!sold) return "not you";
    return sold.winner < 0 ? "nobody" : player(about, sold.winner);
  };
  const rows = (day) => [
    h("tr", { class: day.result.won ? "won" : null },
      [day.lot.day, day.lot.value, day.bid.gold || "pass", day.result.paid, taker(day)].map((cell) => h("td", {}, cell))),
    day.shown.length > 0 && h("tr", { class: "shown" }, h("td", { colspan: 5 },
      h("div", { class: "row" }, day.shown.map(({ seat, gold }) => h("span", {}, player(about, seat), ` ${gold || "pass"}`))))),
  ];
  return days.length > 0 && h("table", { class: "ledger" },
    h("tr", {}, ["Day", "Worth", "Your bid", "Paid", "Went to"].map((title) => h("th", { scope: "col" }, title))),
    days.map(rows));
}

export function render(table) {
  const { about, view, events } = table;
  const days = daysOf(events);
  const today = days.at(-1);
  const closed = days.filter((day) => day.result);
  const gold = closed.at(-1)?.result.left ?? about.options.gold;
  return [
    h("h2", {}, view.over ? "The auction has closed" : `Day ${today.lot.day} of ${about.options.days}: the highest unmatched bid wins`),
    h("div", { class: "stall" },
      !view.over && h("div", { class: "lot" }, h("span", {}, "Today's lot is worth"), h("b", {}, today.lot.value)),
      purse(gold, about.options.gold)),
    bidding(table, today, gold),
    bidders(table, closed),
    ledger(about, closed),
  ];
}
