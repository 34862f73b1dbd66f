// The host's page: make a table, hand out its links, and fetch its record.

import { api, h, insist, sleep } from "./kit.js";

const $ = (id) => document.getElementById(id);
const NAMES = "Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Jun Kit Lena Max Nia Oz Pia".split(" ");
const cards = new Map(); // by table, so that a refresh leaves an unchanged card and its focus alone
let games;

const chosen = () => games.find((game) => game.name === $("game").value);
const option = (value, text = value) => h("option", { value }, text);

function say(id, text = "") {
  $(id).textContent = text;
  $(id).hidden = !text;
}

function seatRow(seat) {
  const { agents } = chosen();
  const sitter = h("select", { "aria-label": `Seat ${seat + 1} is played by` },
    option("", "A person"), agents.map((agent) => option(agent, `Agent: ${agent}`)));
  if (seat) sitter.value = agents.includes("scripted") ? "scripted" : agents[0];
  const name = h("input", { value: NAMES[seat], required: true, "aria-label": `Name of seat ${seat + 1}` });
  return h("div", { class: "seat" }, name, sitter);
}

function showCautions() {
  const seated = [...$("seats").querySelectorAll("select")].map((sitter) => sitter.value);
  const due = Object.entries(chosen().cautions).filter(([agent]) => seated.includes(agent));
  say("caution", due.map(([, text]) => text).join(" "));
}

function fitSeats() {
  const rows = [...$("seats").children];
  $("seats").replaceChildren(...Array.from({ length: Number($("players").value) }, (_, seat) => rows[seat] ?? seatRow(seat)));
  showCautions();
}

// A field left empty is not sent, since some defaults depend on the number of seats.
function optionField([name, { default: usual, accepts, meaning }]) {
  const words = /^one of (.*)/.exec(accepts)?.[1].match(/\w+/g) ?? (typeof usual === "boolean" ? ["true", "false"] : null);
  const unset = meaning.includes("default") || !String(usual ?? "") ? "default" : `default: ${usual}`;
  const input = words
    ? h("select", { name }, option("", unset), words.map((word) => option(word)))
    : h("input", { name, placeholder: unset });
  return h("label", { class: "field" }, name, input, h("small", { class: "faint" }, words ? meaning : `${meaning} (${accepts})`));
}

function showGame() {
  const { players: [fewest, most], options: { players, ...options } } = chosen();
  $("players").replaceChildren(...Array.from({ length: most - fewest + 1 }, (_, more) => option(fewest + more)));
  $("players").value = players.default;
  $("options").replaceChildren(...Object.entries(options).map(optionField));
  $("seats").replaceChildren();
  fitSeats();
  say("refusal");
}

// A number, true or false, a list with commas, or else a word.
function readValue(text) {
  try {
    return JSON.parse(text);
  } catch {
    return text.includes(",") ? text.split(",").map((item) => item.trim()).filter(Boolean).map(readValue) : text;
  }
}

async function create(event) {
  event.preventDefault();
  const given = [...$("options").querySelectorAll("[name]")].filter((input) => input.value.trim());
  const options = Object.fromEntries(given.map((input) => [input.name, readValue(input.value.trim())]));
  const seats = [...$("seats").children].map(({ children: [name, sitter] }) => ({ name: name.value, agent: sitter.value || null }));
  const button = $("create");
  const label = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Preparing the game…" });
  say("refusal");
  try {
    const card = showTable(await api("host/tables", { game: chosen().name, options, seats }));
    card.querySelector("button").focus();
  } catch (error) {
    say("refusal", error.message);
  } finally {
    Object.assign(button, { disabled: false, textContent: label });
  }
}

function invitation({ name, token }) {
  const link = new URL(`play.html#${token}`, location.href).href;
  const box = h("input", { value: link, readonly: true, "aria-label": `Private link for ${name}` });
  async function copy({ target }) {
    box.select();
    try {
      await navigator.clipboard.writeText(link);
      target.textContent = "Copied";
    } catch {
      // Browsers keep the clipboard from pages on plain HTTP.
      target.textContent = document.execCommand("copy") ? "Copied" : "Copy it by hand";
    }
  }
  return h("div", { class: "row invitation" }, h("b", {}, name), box,
    h("button", { onclick: copy }, "Copy"), h("a", { class: "button", href: link, target: "_blank" }, "Open"));
}

// Saved as it was sent: parsing it here would round its 63-bit seed.
async function download({ id, game }) {
  const headers = { authorization: `Bearer ${location.hash.slice(1)}` };
  const response = await fetch(`api/host/tables/${id}/record`, { headers });
  if (!response.ok) throw new Error((await response.json()).detail);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: `${game}-${id}.json` }).click();
  await sleep(60);
  URL.revokeObjectURL(href);
}

function tableCard(table) {
  const state = table.finished ? "finished" : table.started ? "in play" : "waiting for players";
  const agents = table.seats.filter((seat) => seat.agent).map(({ name, agent }) => `${name} (${agent})`);
  const save = () => download(table).catch((error) => say("notice", error.message));
  return h("article", { class: "card made", "data-table": table.id },
    h("div", { class: "row" },
      h("h2", {}, `Table ${table.id}: ${table.game}`),
      h("span", { class: "state" }, state),
      table.flag && h("span", { class: "state flag" }, table.flag)),
    table.seats.filter((seat) => seat.token).map(invitation),
    agents.length > 0 && h("p", { class: "faint" }, `Agents: ${agents.join(", ")}`),
    table.finished && h("p", {}, h("button", { onclick: save }, "Download the record")));
}

function showTable(table) {
  const old = cards.get(table.id);
  const facts = JSON.stringify(table);
  if (old?.facts === facts) return old.card;
  const card = tableCard(table);
  if (old) old.card.replaceWith(card);
  else $("tables").prepend(card);
  cards.set(table.id, { facts, card });
  return card;
}

addEventListener("hashchange", () => location.reload());
$("game").addEventListener("change", showGame);
$("players").addEventListener("change", fitSeats);
$("seats").addEventListener("change", showCautions);
$("new").addEventListener("submit", create);
$("create").addEventListener("click", (event) => event.detail > 1 && event.preventDefault());
try {
  games = await insist("host/games");
  $("game").append(...games.map((game) => option(game.name, game.title)));
  showGame();
  $("desk").hidden = false;
  for (;;) {
    let dropped = false;
    const tables = await insist("host/tables", undefined, () => {
      dropped = true;
      say("notice", "The connection dropped. Trying again…");
    });
    if (dropped) say("notice");
    tables.reverse().forEach(showTable);
    await sleep(2);
  }
} catch (error) {
  say("notice", error.message);
}
