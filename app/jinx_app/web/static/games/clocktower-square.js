// The town square: the seats in a ring, with what is publicly known of each.

import { h, svg } from "../kit.js";

export const narrow = matchMedia("(max-width: 600px)");

// The square's size, the ring's radii and the room that a seat takes, in the drawing's units.
// A `power` of 2 makes an oval. A higher one pushes it into the corners, which gives more seats room.
function measure(players) {
  const crowded = players > 10, full = players > 7;
  if (narrow.matches) {
    const height = crowded ? 530 : full ? 462 : 400;
    return { width: 356, height, rx: crowded ? 143 : 134, ry: height / 2 - (crowded ? 50 : 56), room: crowded ? [66, 82] : [82, 98], power: full ? 6 : 2.4 };
  }
  const height = crowded ? 520 : 450;
  return { width: 700, height, rx: crowded ? 295 : full ? 270 : 225, ry: height / 2 - 62, room: crowded ? [90, 96] : [104, 108], power: full ? 3 : 2 };
}

// Clockwise from the bottom, with how `far` along each point is, in seats' room.
function outline({ width, height, rx, ry, room, power }) {
  const path = [{ x: width / 2, y: height / 2 + ry, far: 0 }];
  for (let part = 1; part <= 720; part++) {
    const [across, down] = [Math.sin, Math.cos].map((wave) => wave((part * Math.PI) / 360)), last = path.at(-1);
    const reach = (Math.abs(across) ** power + Math.abs(down) ** power) ** (-1 / power);
    const x = width / 2 - rx * reach * across, y = height / 2 + ry * reach * down;
    path.push({ x, y, far: last.far + Math.max(Math.abs(x - last.x) / room[0], Math.abs(y - last.y) / room[1]) });
  }
  return path;
}

// Equal angles would crowd the ring's ends, so equal room is given instead.
function spots(players, path) {
  const each = path.at(-1).far / players;
  return Array.from({ length: players }, (_, place) => path.find((spot) => spot.far >= place * each));
}

function arrow(from, to, kind) {
  const length = Math.hypot(to.x - from.x, to.y - from.y), gap = Math.min(narrow.matches ? 34 : 44, length / 2 - 6);
  const angle = (Math.atan2(to.y - from.y, to.x - from.x) * 180) / Math.PI;
  return svg("g", { class: kind, transform: `translate(${from.x} ${from.y}) rotate(${angle})` },
    svg("path", { class: "shaft", d: `M${gap} 0H${length - gap}` }),
    svg("path", { d: `M${length - gap - 7} -5l7 5l-7 5` }));
}

function initials(name) {
  return name.trim().split(/\s+/).slice(0, 2).map((word) => (/^\d\d$/.test(word) ? word : [...word][0])).join("");
}

function token(about, scene, seat, place, choice, { lookUp, lookedUp, picked }) {
  const { dead, ghost_vote, claim, whispered, shown, vote, truth } = scene.seats[seat];
  const name = about.names[seat], mine = seat === about.seat;
  const peril = truth ? null : seat === scene.vote?.nominee ? "nominee" : seat === scene.block ? "on the block" : null;
  const known = mine ? "you" : !truth && shown, aside = !truth && whispered !== claim && whispered;
  const facts = [
    name, known, peril, truth && `the ${truth.team} ${truth.character}`, claim && `claims ${claim}`, aside && `whispered ${aside} to you`,
    vote !== null && `votes ${vote ? "yes" : "no"}`, dead && (ghost_vote ? "dead, one vote left" : "dead, no vote left"),
  ].filter(Boolean).join(", ");
  const looks = ["seat", dead && "dead", choice && "choice", (picked.includes(seat) || lookedUp === seat) && "picked"];
  const does = choice?.attributes ?? { "data-key": `seat-${seat}`, onclick: () => lookUp(seat) };
  const label = `${choice?.verb ?? "look up"}: ${facts}`;
  return h("button", { class: looks.filter(Boolean).join(" "), style: place, title: facts, "data-seat": seat, "aria-label": label, ...does },
    h("span", { class: "disc", style: { "--colour": `var(--seat-${seat})` } },
      dead ? "†" : initials(name),
      (peril || known) && h("span", { class: `tag${peril ? " peril" : ""}` }, peril ?? known),
      vote !== null && !truth && h("span", { class: `ballot${vote ? " yes" : ""}` }, vote ? "yes" : "no"),
      ghost_vote && !truth && h("span", { class: "ghost" }, "1")),
    h("span", { class: "name" }, name),
    truth ? h("span", { class: `truth ${truth.team}` }, truth.character) : h("span", { class: "claim" }, claim ? `“${claim}”` : ""),
    aside && h("span", { class: "claim whispered" }, `(${aside})`));
}

function centre(about, { scene, over }) {
  const { vote, block, phase } = scene;
  const time = `${phase === "night" ? "Night" : "Day"} ${scene.day}`;
  const doing = { talk: `Talk, round ${scene.round}`, auction: "Auction", nominations: "Nominations" }[phase];
  const result = scene.winner ? `${scene.winner} wins` : "Out of time";
  return h("div", { class: "centre" },
    h("span", { class: "orb" }),
    h("strong", {}, over ? result : time),
    !vote && h("span", {}, over ? time : doing),
    !vote && h("span", {}, `${scene.living} of ${scene.seats.length} alive`),
    vote && h("span", {}, `Execute ${about.names[vote.nominee]}?`),
    vote && h("span", { class: "pips" },
      Array.from({ length: Math.max(vote.needed, vote.yes) }, (_, k) => h("i", { class: k < vote.yes && "cast" }))),
    vote && h("span", {}, vote.secret ? "Eyes closed: the votes are secret" : `${vote.yes} yes, ${vote.needed} needed`),
    block !== null && !over && h("span", { class: "doomed" }, `On the block: ${about.names[block]} (${scene.top})`),
    !vote && phase !== "night" && h("small", { class: "faint" }, "Tap a seat for what it has said"));
}

// `choices` maps each seat that may be chosen to its verb and its button's attributes. Any other can be looked up.
export function square(about, view, choices, seats) {
  const { scene } = view, players = scene.seats.length, size = measure(players);
  const { width, height } = size, path = outline(size), ring = spots(players, path);
  const at = (seat) => ring[(seat - about.seat + players) % players];
  const place = ({ x, y }) => ({ left: `${(100 * x) / width}%`, top: `${(100 * y) / height}%` });
  const { vote } = scene;
  const looks = ["square", scene.phase === "night" && "night", players > 10 && "crowded", choices.size && "choosing"];
  return h("div", { class: looks.filter(Boolean).join(" "), style: { "aspect-ratio": `${width} / ${height}` } },
    svg("svg", { viewBox: `0 0 ${width} ${height}`, "aria-hidden": "true" },
      svg("polygon", { class: "ring", points: path.map(({ x, y }) => `${x},${y}`).join(" ") }),
      !vote && scene.whispers.map(([from, to]) => arrow(at(from), at(to), "whisper")),
      vote && vote.nominator !== vote.nominee && arrow(at(vote.nominator), at(vote.nominee), "nomination")),
    centre(about, view),
    ring.map((spot, steps) => {
      const seat = (about.seat + steps) % players;
      return token(about, scene, seat, place(spot), choices.get(seat), seats);
    }));
}
