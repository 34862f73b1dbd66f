// The researcher's page: who has got how far, which games are flagged, and deleting a participant.

import { api, h } from "./kit.js";

const $ = (id) => document.getElementById(id);
const REFRESH = 5000;
const search = h("input", { type: "search", placeholder: "Find an id", "aria-label": "Find an id", oninput: filter });
const totals = h("p", { class: "banner", id: "totals" });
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

async function remove(person) {
  if (!confirm(`Delete ${person.external_id}, with their games and answers? This cannot be undone.`)) return;
  try {
    const { erased } = await api(`progress/${person.id}`, undefined, undefined, "DELETE");
    notify(erased ? "" : "Deleted, but another program is reading the database, so old bytes remain in its files. Close that program and restart the study to erase them.");
  } catch (error) {
    notify(error.message);
  }
  await refresh();
}

const flags = (person) => person.games.filter((game) => game.flag).length;

function card(person, planned, open) {
  const played = person.games.filter((game) => game.finished).length;
  const stage = person.finished ? "finished" : played < planned ? `${played} of ${planned} games` : "at the questions";
  const link = new URL(`study.html#${person.token}`, location.href).href;
  return h("details", { class: "card person", open },
    h("summary", {}, h("bdi", {}, person.external_id), h("span", { class: "faint" }, ` · ${stage}`),
      flags(person) > 0 && h("span", { class: "flagged" }, ` · ${flags(person)} flagged`)),
    h("p", { class: "faint" }, `Consented ${new Date(1000 * person.consented).toLocaleString()}`),
    h("ol", {}, person.games.map((game) =>
      h("li", {}, `Against ${game.opponent}`, game.finished ? "" : ", in play",
        game.flag && h("span", { class: "flagged" }, `: ${game.flag}`)))),
    h("dl", {}, Object.entries(person.answers).map(([id, answer]) =>
      [h("dt", {}, id), h("dd", { class: "written" }, `${answer ?? "–"}`)])),
    h("label", {}, "Their private link, for a change of device",
      h("input", { readonly: true, value: link, onfocus: (event) => event.target.select() })),
    h("button", { class: "flagged", onclick: () => remove(person) }, "Delete their data"));
}

function draw({ title, games_per_person: planned, participants: people }) {
  document.title = $("title").textContent = `Progress: ${title}`;
  const finished = people.filter((person) => person.finished).length;
  const flagged = people.reduce((sum, person) => sum + flags(person), 0);
  totals.textContent = `${people.length} joined · ${finished} finished · ${flagged} flagged ${flagged === 1 ? "game" : "games"}`;
  const present = new Set(people.map((person) => person.id));
  for (const [id, { node }] of cards) {
    if (present.has(id)) continue;
    node.remove();
    cards.delete(id);
  }
  for (const person of people) {
    const [old, facts] = [cards.get(person.id), JSON.stringify(person)];
    if (old?.facts === facts) continue;
    const node = card(person, planned, old?.node.open);
    if (old) old.node.replaceWith(node);
    else list.append(node);
    cards.set(person.id, { node, facts, name: person.external_id });
  }
  filter();
  if (!list.isConnected) {
    const link = new URL("study.html", location.href).href;
    $("content").append(totals, h("p", {}, "The link to hand out: ", h("a", { href: link }, link)), h("p", {}, search), list);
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
