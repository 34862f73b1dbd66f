// A seat's page. The game's own module, games/NAME.js, draws the board and its controls:
//   render({about, view, events, play}) returns the nodes for #board.
// `play(action, words)` sends one of `view.legal`, with any words that `view.words` allows.
// A control with a `data-key` keeps focus across redraws.
// A module that exports `briefing` does not start until the person, shown those words, is ready.

import { api, h, insist } from "./kit.js";
import { logLine, showEnding } from "./ending.js";
import { explain } from "./rules.js";

const $ = (id) => document.getElementById(id);
const events = [];
let about, game, view;
let ready; // whether the server may count this person as present
let sending; // the turn whose move is on its way
let clicked; // the turn in which the latest run of clicks began

function notify(...content) {
  $("notice").hidden = !content.length;
  $("notice").replaceChildren(...content);
}

const reconnecting = () => notify("The connection dropped. Trying again…");

const back = h("button", { onclick: () => insist("seat/back", {}) }, "I am back");

function noteAbsence() {
  if (!view.away || view.over) notify();
  else if (!back.isConnected) notify("You were away, so a stand-in is playing for you. ", back);
}

function banner() {
  if (view.over) return `The game is over. ${{ 0: "You lost.", 1: "You won!" }[view.share] ?? "It is a tie."}`;
  if (!view.started) return ready ? "Waiting for the other players to arrive…" : game.briefing;
  if (!view.legal.length) return "Waiting…";
  return view.seconds ? `Your move: ${Math.floor(view.seconds)} seconds.` : "Your move.";
}

function drawBanner() {
  const yours = view.legal.length > 0;
  $("banner").textContent = banner();
  $("bar").classList.toggle("yours", yours);
  $("ready").hidden = ready || view.started;
  $("continue").hidden = !(view.over && about.study);
  $("to-rules").hidden = view.over;
  document.title = yours ? `Your move · ${about.title}` : about.title;
}

function draw() {
  const board = $("board");
  const focused = document.activeElement;
  const had = board.contains(focused) || [document.body, $("banner")].includes(focused);
  const key = focused?.dataset?.key;
  board.replaceChildren(...[game.render({ about, view, events, play })].flat().filter(Boolean));
  board.dataset.turn = view.turn;
  board.dataset.state = view.over ? "over" : view.legal.length ? "deciding" : "waiting";
  for (const id of ["bar", "board", "side"]) $(id).hidden = false;
  drawBanner();
  if (!had) return;
  if (view.over) return $("banner").focus({ preventScroll: true });
  const usable = [...board.querySelectorAll("[data-key]:not(:disabled)")];
  (usable.find((node) => node.dataset.key === key) ?? usable[0])?.focus({ preventScroll: true });
}

function accept(next) {
  if (view && (next.tag === view.tag || next.turn < view.turn || view.over)) return;
  const log = $("log");
  for (const event of next.events.slice(events.length - next.since)) {
    events.push(event);
    if (event.text) log.append(logLine(event.text));
  }
  view = next;
  noteAbsence();
  draw();
  log.scrollTop = log.scrollHeight;
  if (view.over) showEnding($("ending"), view);
}

async function play(action, words) {
  const { turn } = view;
  if (sending === turn) return;
  sending = turn;
  try {
    // The server plays a turn once, however often it is sent. The new view arrives by `watch`.
    await insist("seat/move", { turn, action, words, since: events.length }, reconnecting);
  } catch (error) {
    if (error.status !== 409) notify(error.message);
  } finally {
    if (sending === turn) sending = undefined;
  }
}

async function watch() {
  while (!view?.over) {
    let dropped = false;
    const query = () => `seat/view?since=${events.length}&ready=${ready}`;
    const next = await api(`${query()}&tag=${view?.tag ?? ""}`).catch(() => {
      dropped = true;
      return insist(query(), undefined, reconnecting);
    });
    accept(next);
    if (dropped) noteAbsence();
  }
}

// The next decision can appear between the halves of a double click, or under a key held down.
function ignoreRepeat(event) {
  if (event.detail <= 1) clicked = view?.turn;
  else if (clicked !== view?.turn) {
    event.preventDefault();
    event.stopPropagation();
  }
}

$("board").addEventListener("click", ignoreRepeat, { capture: true });
$("board").addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key)) event.preventDefault();
});
$("ready").addEventListener("click", () => {
  ready = true;
  drawBanner();
  $("banner").focus({ preventScroll: true });
  insist("seat/view", undefined, reconnecting).catch((error) => notify(error.message));
});
$("to-rules").addEventListener("click", () => {
  $("help").open = true;
  $("help").scrollIntoView();
});
addEventListener("hashchange", () => location.reload());
try {
  about = await insist("seat/about", undefined, reconnecting);
  const module = about.game === "dice_choice" ? "dice" : about.game;
  const styled = new Promise((done) =>
    document.head.append(h("link", { rel: "stylesheet", href: `games/${module}.css`, onload: done, onerror: done })));
  [game] = await Promise.all([import(`./games/${module}.js`), styled]);
  ready = !game.briefing;
  document.title = $("title").textContent = about.title;
  $("who").textContent = `You are ${about.names[about.seat]}`;
  $("rules").append(...explain(about));
  await watch();
} catch (error) {
  notify(error.message);
}
