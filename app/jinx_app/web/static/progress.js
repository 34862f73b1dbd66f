// The researcher's page: who has got how far, which games are flagged, and deleting a participant.

import { api, h } from "./kit.js";

const $ = (id) => document.getElementById(id);
const REFRESH = 5000;
const search = h("input", { type: "search", placeholder: "Find an id", "aria-label": "Find an id", oninput: filter });
const totals = h("p", { class: "banner", id: "totals" });
const erasing = h("p", { class: "notice", hidden: true },
  "Another program is reading the database, so a deleted participant's bytes are still in its files. They will be erased when it has finished.");
const list = h("div");
const cards = new Map(); // by participant; only one that changed is redrawn, so focus stays put
let unreachable = false;

function notify(text = "") {
  $("notice").hidden = !text;
  $("notice").textContent = text;
}

function filter() {
  const wanted = search.value.trim().toLowerCase();
  for (const { node, name } of cards.values()) node.hidden = !name.toLowerCase().includes(wanted);
}

async function act(question, path, method) {
  if (!confirm(question)) return;
  await api(path, undefined, undefined, method).then(() => notify(), (error) => notify(error.message));
  await refresh();
}

const remove = ({ id, external_id: name }) =>
  act(`Delete ${name}, with their answers and the games that nobody else shared? This cannot be undone.`, `progress/${id}`, "DELETE");

const stop = ({ id, external_id: name }) =>
  act(`End the study for ${name}, and give their place to someone else? Their data stays.`, `progress/${id}/stop`, "POST");

function stageOf(person, planned) {
  const played = person.games.filter((game) => game.finished).length;
  if (person.finished || person.stopped) return person.stopped ?? "finished";
  const stage = played < planned ? `${played} of ${planned} games` : "at the questions";
  return person.waiting ? `${stage}, waiting for a table` : person.holds_place ? stage : `${stage}, gone quiet`;
}

function company({ opponent, people }) {
  if (people === 1) return `With ${opponent}`;
  return `With ${opponent && `${opponent} and `}${people - 1} other ${people === 2 ? "person" : "people"}`;
}

const flags = (person) => person.games.filter((game) => game.flag).length;

function card(person, planned, wording, open) {
  const stage = stageOf(person, planned);
  const link = new URL(`study.html#${person.token}`, location.href).href;
  return h("details", { class: "card person", open },
    h("summary", {}, h("bdi", {}, person.external_id), h("span", { class: "faint" }, ` · ${stage}`),
      flags(person) > 0 && h("span", { class: "flagged" }, ` · ${flags(person)} flagged`)),
    h("p", { class: "faint" }, `Consented ${new Date(1000 * person.consented).toLocaleString()}`, person.condition && ` · condition: ${person.condition}`),
    h("ol", {}, person.games.map((game) =>
      h("li", {}, company(game), game.finished ? "" : ", in play",
        game.flag && h("span", { class: "flagged" }, `: ${game.flag}`)))),
    h("dl", {}, Object.entries(person.answers).map(([id, answer]) =>
      [h("dt", {}, wording[id] ?? id), h("dd", { class: "written", dir: "auto" }, `${answer ?? "–"}`)])),
    h("label", {}, "Their private link, for a change of device",
      h("input", { readonly: true, value: link, onfocus: (event) => event.target.select() })),
    h("div", { class: "row" },
      !person.finished && !person.stopped && h("button", { onclick: () => stop(person) }, "Free their place"),
      h("button", { class: "flagged", onclick: () => remove(person) }, "Delete their data")));
}

function draw({ title, games_per_person: planned, participants: people, max_participants: places, flagged, questions, erasing: pending }) {
  erasing.hidden = !pending;
  document.title = $("title").textContent = `Progress: ${title}`;
  const finished = people.filter((person) => person.finished).length;
  const held = people.filter((person) => person.holds_place).length;
  totals.textContent = `${people.length} joined · ${held} of ${places} places taken · ${finished} finished · ${flagged} flagged ${flagged === 1 ? "game" : "games"}`;
  const present = new Set(people.map((person) => person.id));
  for (const [id, { node }] of cards) {
    if (present.has(id)) continue;
    node.remove();
    cards.delete(id);
  }
  for (const person of people) {
    const [old, facts] = [cards.get(person.id), JSON.stringify(person)];
    if (old?.facts === facts) continue;
    const node = card(person, planned, questions, old?.node.open);
    if (old) old.node.replaceWith(node);
    else list.append(node);
    cards.set(person.id, { node, facts, name: person.external_id });
  }
  filter();
  if (!list.isConnected) {
    const link = new URL("study.html", location.href).href;
    $("content").append(erasing, totals, h("p", {}, "The link to hand out: ", h("a", { href: link }, link)), h("p", {}, search), list);
  }
}

async function refresh() {
  try {
    draw(await api("progress"));
    if (unreachable) notify();
    unreachable = false;
  } catch (error) {
    unreachable = true;
    notify(error.status ? error.message : "The server is out of reach. Trying again…");
  }
}

addEventListener("hashchange", () => location.reload());
await refresh();
setInterval(refresh, REFRESH);
