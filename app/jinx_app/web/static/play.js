// A seat's page. The game's own module, games/NAME.js, draws the board and its controls:
//   render({about, view, events, play, draft, changeHand}) returns the nodes for #board.
// `play(actions, {words, label})` sends one of `view.legal`, or the steps of a whole move,
// and says whether it was taken.
// A control with a `data-key` keeps focus across redraws, but never into the next decision.
// A module that exports `briefing` does not start until the person, shown those words, is ready.
// One that exports `recap` shows a finished game itself.

import { api, h, insist, Refusal, sleep } from "./kit.js";
import { setClocks } from "./clocks.js";
import { logLine, showEnding, standIn } from "./ending.js";
import { explain } from "./rules.js";
import { announceMove, listen } from "./tabs.js";

const SETTLE = 600; // milliseconds for which a decision that appears under a busy finger takes no click
const $ = (id) => document.getElementById(id);
const events = [];
let about, game, view;
let ready; // whether the server may count this person as present
let sending; // the move that is on its way: its decision, its label, and whether it is slow
let clicked; // the decision in which the latest run of clicks began, or null if there was none
let handUp; // whether the board offers to change a vote
let drawn, replacedAt = -Infinity; // the decision on the board, and when it pushed out another
let trouble, refusal; // with the connection, and with the last move

const decision = () => (view?.legal.length ? `${view.turn} ${view.question}` : null);
const back = h("button", { onclick: () => insist("seat/back", {}).then(announceMove) }, "I am back");

function drawNotice() {
  const away = view?.away && !view.over;
  const lines = [
    trouble,
    sending && (trouble || sending.slow) && `Your move (${sending.label}) is on its way, and cannot be changed.`,
    refusal,
    away && "You were away, so a stand-in is playing for you.",
  ].filter(Boolean);
  $("notice").hidden = !lines.length;
  $("trouble").textContent = lines.join(" ");
  back.hidden = !away;
}

function reconnecting(error) {
  trouble = error instanceof Refusal && error.status === 503 ? `${error.message} Trying again…` : "The connection dropped. Trying again…";
  drawNotice();
}

function result() {
  const { stand_in: played, share } = view;
  if (played && played.moves.length === played.of) return "The game is over. A stand-in played all of it for you.";
  const fate = { 0: "You lost", 1: "You won" }[share] ?? "It is a tie";
  if (played) return `The game is over. ${fate}, with ${played.moves.length} of your ${played.of} moves made by a stand-in.`;
  return `The game is over. ${fate}${share === 1 ? "!" : "."}`;
}

function banner() {
  if (view.over) return result();
  if (!view.started) return ready ? "Waiting for the other players to arrive…" : game.briefing;
  if (sending) return "Sending…";
  return view.legal.length ? "Your move." : (game.waiting?.(view) ?? "Waiting…");
}

function drawBanner() {
  const yours = view.legal.length > 0 && !sending;
  $("banner").textContent = banner();
  $("bar").classList.toggle("yours", yours);
  $("ready").hidden = ready || view.started;
  $("continue").hidden = !(view.over && about.study);
  $("leave").hidden = view.over || !about.study;
  $("to-rules").hidden = view.over;
  $("controls").disabled = Boolean(sending);
  document.title = yours ? `Your move · ${about.title}` : about.title;
  drawNotice();
}

function draw() {
  const board = $("board");
  const focused = document.activeElement;
  const had = board.contains(focused) || [document.body, $("banner")].includes(focused);
  const same = drawn === decision();
  // The finger may be on a decision that ran out, on a vote that was just counted, or looking seats up.
  if (!same && ((drawn && !sending) || handUp || clicked === null)) replacedAt = performance.now();
  handUp = Boolean(view.hand);
  if (sending?.decision !== decision()) sending = undefined;
  drawn = decision();
  board.replaceChildren(...[game.render({ about, view, events, play, draft, changeHand })].flat().filter(Boolean));
  board.dataset.turn = view.turn;
  board.dataset.state = view.over ? "over" : view.legal.length ? "deciding" : "waiting";
  for (const id of ["bar", "board", "side"]) $(id).hidden = false;
  $("stand-in").replaceChildren(...standIn(view));
  drawBanner();
  if (!had) return;
  // No key that was meant for the last decision, or for scrolling, may land on a button of this one.
  const kept = same && [...board.querySelectorAll("[data-key]")].find((node) => node.dataset.key === focused.dataset?.key);
  (view.over ? $("banner") : kept || board.querySelector("#amount") || board).focus({ preventScroll: true });
}

function accept(next) {
  if (view && (next.turn < view.turn || view.over)) return;
  setClocks(next);
  if (next.tag === view?.tag) return;
  const log = $("log"), following = log.scrollHeight - log.scrollTop - log.clientHeight < 24;
  for (const event of next.events.slice(events.length - next.since)) {
    events.push(event);
    if (event.text) log.append(logLine(event.text));
  }
  // In one column the rules, which were read before the game, would push the log out of reach.
  if (game.briefing && next.started && !view?.started && matchMedia("(max-width: 859px)").matches) $("help").open = false;
  view = next;
  draw();
  if (following) log.scrollTop = log.scrollHeight;
  if (view.over) showEnding($("ending"), about, view, game.recap);
}

function asMove(actions) {
  const [action, ...then] = [actions].flat();
  return { turn: view.turn, question: view.question, action, then };
}

async function play(actions, { words, label } = {}) {
  if (sending || !decision()) return false;
  const move = asMove(actions);
  const mine = (sending = { decision: decision(), label: label ?? view.legal.find(({ action }) => action === move.action)?.name });
  refusal = undefined;
  drawBanner();
  sleep(1).then(() => {
    mine.slow = true;
    drawNotice();
  });
  try {
    // The server plays a turn once, however often it is sent. The new view arrives by `watch`.
    await insist("seat/move", { ...move, words, since: events.length }, reconnecting);
    announceMove();
  } catch (error) {
    refusal = `Your move (${mine.label}) was not played: ${error.status === 409 ? "it came too late." : error.message}`;
    if (sending === mine) sending = undefined;
  }
  trouble = undefined;
  drawBanner();
  return !refusal;
}

// What some steps would say, and what they need next. Nothing is played. Null if the turn has passed.
async function draft(actions) {
  const next = await insist("seat/draft", asMove(actions), reconnecting).catch(() => null);
  trouble = undefined;
  drawNotice();
  return next;
}

async function changeHand(action) {
  try {
    await api("seat/hand", { question: view.hand.question, action });
    announceMove();
  } catch (error) {
    refusal = `Your vote was not changed: ${error.status === 409 ? "it had been counted." : "the connection dropped."}`;
    drawNotice();
  }
}

async function watch() {
  while (!view?.over) {
    const query = () => `seat/view?since=${events.length}&ready=${ready}&clocks=true`;
    const ask = (signal) => api(`${query()}&tag=${(signal && view?.tag) || ""}`, undefined, undefined, undefined, signal);
    accept(await listen(ask).catch(() => insist(query(), undefined, reconnecting)));
    trouble = undefined;
    drawNotice();
  }
}

// The next decision can appear between the halves of a double click, or as a time-out takes the last away.
function ignoreStray(event) {
  if (event.detail === 1) clicked = decision();
  if ((event.detail > 1 && clicked !== decision()) || performance.now() - replacedAt < SETTLE) {
    event.preventDefault();
    event.stopPropagation();
  }
}

$("notice").append(back);
$("board").addEventListener("click", ignoreStray, { capture: true });
$("board").addEventListener("keydown", (event) => {
  if (event.repeat && ["Enter", " "].includes(event.key) && event.target.matches("button")) event.preventDefault();
});
$("ready").addEventListener("click", () => {
  ready = true;
  drawBanner();
  $("banner").focus({ preventScroll: true });
  insist("seat/view", undefined, reconnecting).then(announceMove, () => {});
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
  trouble = error.message;
  drawNotice();
  $("controls").disabled = $("bar").hidden = true;
}
