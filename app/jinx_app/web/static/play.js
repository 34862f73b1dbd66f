// A seat's page. The game's own module, games/NAME.js, draws the board and its controls:
//   render({about, view, events, play}) returns the nodes for #board.
// `play(action)` sends one of `view.legal`. A control with a `data-key` keeps focus across redraws.

import { api, h, insist } from "./kit.js";
import { showEnding } from "./ending.js";

const $ = (id) => document.getElementById(id);
const events = [];
let about, game, view;
let sending; // the turn whose move is on its way
let clicked; // the turn in which the latest run of clicks began

function notify(...content) {
  $("notice").hidden = !content.length;
  $("notice").replaceChildren(...content);
}

const reconnecting = () => notify("The connection dropped. Trying again…");

function banner() {
  if (view.over) return "The game is over.";
  if (!view.started) return "Waiting for the other players to arrive…";
  if (!view.legal.length) return "Waiting…";
  return view.seconds ? `Your move, within ${Math.floor(view.seconds)} seconds.` : "Your move.";
}

function draw() {
  const board = $("board");
  const focused = document.activeElement;
  const had = board.contains(focused) || focused === document.body;
  const key = focused?.dataset?.key;
  board.replaceChildren(...[game.render({ about, view, events, play })].flat().filter(Boolean));
  board.dataset.turn = view.turn;
  board.dataset.state = view.over ? "over" : view.legal.length ? "deciding" : "waiting";
  $("banner").textContent = banner();
  $("banner").classList.toggle("yours", view.legal.length > 0);
  if (!had) return;
  const usable = [...board.querySelectorAll("[data-key]:not(:disabled)")];
  (usable.find((node) => node.dataset.key === key) ?? usable[0])?.focus({ preventScroll: true });
}

function accept(next) {
  if (view && (next.tag === view.tag || next.turn < view.turn || view.over)) return;
  const log = $("log");
  for (const event of next.events.slice(events.length - next.since)) {
    events.push(event);
    if (event.text) log.append(h("li", {}, event.text));
  }
  log.scrollTop = log.scrollHeight;
  view = next;
  const back = h("button", { onclick: () => api("seat/back", {}) }, "I am back");
  if (view.away && !view.over) notify("You were away, so a stand-in is playing for you. ", back);
  else notify();
  draw();
  if (view.over) showEnding($("ending"), about, view);
}

async function play(action) {
  const { turn } = view;
  if (sending === turn) return;
  sending = turn;
  try {
    // The server plays a turn once, however often it is sent. The new view arrives by `watch`.
    await insist("seat/move", { turn, action, since: events.length }, reconnecting);
  } catch (error) {
    if (error.status !== 409) notify(error.message);
  } finally {
    if (sending === turn) sending = undefined;
  }
}

async function watch() {
  while (!view?.over) {
    let dropped = false;
    const query = `seat/view?tag=${view?.tag ?? ""}&since=${events.length}`;
    const next = await api(query).catch(() => {
      dropped = true;
      return insist(`seat/view?since=${events.length}`, undefined, reconnecting);
    });
    if (dropped) notify();
    accept(next);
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
addEventListener("hashchange", () => location.reload());
try {
  about = await insist("seat/about", undefined, reconnecting);
  const module = about.game === "dice_choice" ? "dice" : about.game;
  document.head.append(h("link", { rel: "stylesheet", href: `games/${module}.css` }));
  game = await import(`./games/${module}.js`);
  document.title = $("title").textContent = about.title;
  $("who").textContent = `You are ${about.names[about.seat]}`;
  $("rules").append(...about.rules.split("\n").map((line) => h("p", {}, line)));
  await watch();
} catch (error) {
  notify(error.message);
}
