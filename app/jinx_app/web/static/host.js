// The host's page: make a table, hand out its links, fetch its record, and remove it.

import { api, h, insist, sleep } from "./kit.js";
import { OptionsForm } from "./host-options.js";

const $ = (id) => document.getElementById(id);
const NAMES = "Ada Ben Cleo Dev Eli Fay Gus Hana Ivo Jun Kit Lena Max Nia Oz Pia".split(" ");
const cards = new Map(); // by table, so that a refresh leaves an unchanged card and its focus alone
let games, form;
let fitting = []; // the agents that can play with the options as they stand
let previews = 0;

const chosen = () => games.find((game) => game.name === $("game").value);
const option = (value, text = value) => h("option", { value }, text);

function say(id, text = "") {
  $(id).textContent = text;
  $(id).hidden = !text;
}

// A seat whose agent no longer fits gets the usual one.
function offerAgents(sitter, wanted = sitter.value) {
  sitter.replaceChildren(option("", "A person"), ...fitting.map((agent) => option(agent, `Agent: ${agent}`)));
  sitter.value = ["", ...fitting].includes(wanted) ? wanted : fitting.includes(chosen().usual) ? chosen().usual : fitting[0];
}

function seatRow(seat) {
  const sitter = h("select", { "aria-label": `Seat ${seat + 1} is played by` });
  offerAgents(sitter, seat ? chosen().usual : "");
  const name = h("input", { value: NAMES[seat], required: true, dir: "auto", "aria-label": `Name of seat ${seat + 1}` });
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
  preview();
}

async function preview() {
  const mine = ++previews, options = { ...form.values, players: Number($("players").value) };
  $("new").ariaBusy = true;
  const ask = (path) => insist(path, { game: form.game, options }).catch((error) => error);
  const settled = await ask("host/preview");
  if (mine !== previews) return;
  say("refusal", settled.message);
  if (!settled.message) form.show(settled);
  const answer = settled.message ? settled : await ask("host/agents");
  if (mine !== previews) return;
  $("new").ariaBusy = false;
  if (answer.message) return;
  fitting = answer.agents;
  $("seats").querySelectorAll("select").forEach((sitter) => offerAgents(sitter));
  say("misfits", answer.misfits.length ? `Not made for these seats and options: ${answer.misfits.join(", ")}.` : "");
  showCautions();
}

function showGame() {
  const { players: [fewest, most], options: { players }, agents } = chosen();
  $("players").replaceChildren(...Array.from({ length: most - fewest + 1 }, (_, more) => option(fewest + more)));
  $("players").value = players.default;
  form = new OptionsForm(chosen(), preview);
  $("main-options").replaceChildren(...form.controls.filter(({ main }) => main).map(({ field }) => field));
  $("options").replaceChildren(...form.controls.filter(({ main }) => !main).map(({ field }) => field));
  fitting = agents.filter((agent) => ["random", chosen().usual].includes(agent)); // until the server says
  $("seats").replaceChildren();
  fitSeats();
}

async function create(event) {
  event.preventDefault();
  const seats = [...$("seats").children].map(({ children: [name, sitter] }) => ({ name: name.value, agent: sitter.value || null }));
  const button = $("create");
  const label = button.textContent;
  Object.assign(button, { disabled: true, textContent: "Preparing the game, which can take minutes the first time…" });
  say("refusal");
  try {
    const card = showTable(await api("host/tables", { game: form.game, options: form.values, seats }));
    card.querySelector(".invitation button").focus();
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

async function remove({ id }) {
  if (!confirm(`Remove table ${id}? Its links stop working, and its game is deleted for good.`)) return;
  await api(`host/tables/${id}`, undefined, undefined, "DELETE");
  cards.get(id).card.remove();
  cards.get(id).gone = true;
}

function tableCard(table) {
  const state = table.stranded ? "held up" : table.finished ? "finished" : table.started ? "in play" : "waiting for players";
  const agents = table.seats.filter((seat) => seat.agent).map(({ name, agent }) => `${name} (${agent})`);
  const act = (deed) => () => deed(table).catch((error) => say("notice", error.message));
  return h("article", { class: "card made", "data-table": table.id },
    h("div", { class: "row" },
      h("h2", {}, `Table ${table.id}: ${games.find((game) => game.name === table.game)?.title ?? table.game}`),
      h("span", { class: "state" }, state),
      table.flag && h("span", { class: "state flag" }, table.flag)),
    table.stranded && h("p", { class: "notice" }, `This server cannot go on with it: ${table.stranded}. `,
      "Start the server again with the same --agent flags, and the players' pages will resume."),
    table.seats.filter((seat) => seat.token).map(invitation),
    agents.length > 0 && h("p", { class: "faint" }, `Agents: ${agents.join(", ")}`),
    h("p", { class: "row" },
      table.finished && h("button", { onclick: act(download) }, "Download the record"),
      h("button", { class: "remove", onclick: act(remove) }, "Remove")));
}

function showTable(table) {
  const old = cards.get(table.id);
  const facts = JSON.stringify(table);
  if (old?.gone || old?.facts === facts) return old.card;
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
$("new").addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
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
