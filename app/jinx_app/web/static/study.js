// A participant's page. The server knows their place; the browser keeps their token and drafts.

import { api, h, insist } from "./kit.js";
import { explain } from "./rules.js";
import { answersIn, dropDrafts, field, form, notify, option, scale } from "./study/forms.js";
import { givenId, hold, isGuest, ownTokens, privateToken, remember, storedTokens } from "./study/identity.js";
import { prose } from "./study/prose.js";
import { listen } from "./tabs.js";

const $ = (id) => document.getElementById(id);
let about, token;

const call = (path, body, key = token) =>
  insist(`study/${path}`, body, () => notify("The server is busy or out of reach. Trying again…"), key ?? "");

const card = (heading, ...content) => h("section", { class: "card" }, h("h2", {}, heading), content);
const plural = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
const span = (seconds) => (seconds % 60 ? plural(Math.ceil(seconds), "second") : plural(seconds / 60, "minute"));
const money = (amount) => `${about.bonus.currency}${Number(amount).toFixed(2)}`;

// Each of these tokens that the server knows, with its place.
async function known(tokens) {
  const found = [];
  for (const held of tokens) {
    try {
      found.push({ held, place: await call("place", undefined, held) });
    } catch (error) {
      if (error.status !== 404) throw error;
    }
  }
  return found;
}

function become({ held, place }) {
  token = held;
  show(place);
}

const welcome = () => show({ stage: about.full ? "full" : "consent" });

function who({ earlier }) {
  const choice = (one) => h("p", {}, h("button", { onclick: () => become(one) },
    "I am the participant whose id ends in ", h("b", {}, h("bdi", {}, one.place.id.slice(-4))),
    ` (${one.place.stage === "done" ? "finished" : `${plural(one.place.played, "game")} played`})`));
  return card("Who is this?",
    h("p", {}, "Someone has already taken part in this browser."),
    earlier.map(choice),
    h("button", { id: "someone-else", onclick: welcome }, "I am someone else"));
}

const giveBack = (id) => !isGuest(id) && [
  h("p", {}, "Please return your submission on Prolific, so that someone else can have the place."),
  h("a", { class: "button primary", id: "return", href: "https://app.prolific.com/" }, "Go back to Prolific"),
];

const full = () => card("This study is full", h("p", {}, "Sorry: every place is taken. Nothing has been stored."), giveBack(givenId()));

const declined = () => card("You are not taking part", h("p", {}, "Nothing has been stored, and you can close this page."), giveBack(givenId()));

function consent() {
  async function send() {
    const [joined] = givenId() ? await known(ownTokens()) : []; // perhaps in another tab, since this one was opened
    if (joined) return become(joined);
    hold(about.token);
    try {
      become({ held: about.token, place: await call("join", { id: givenId(), consent: true }, about.token) });
    } catch (error) {
      if (error.status !== 409 || !error.message.includes("full")) throw error;
      show({ stage: "full" });
    }
  }
  const node = form({ label: "Take part", send },
    h("h2", {}, "Before you start"),
    prose(about.consent),
    h("p", {}, h("label", { class: "option" }, h("input", { type: "checkbox", id: "agree", required: true }),
      "I have read this, and I agree to take part.")));
  node.append(h("button", { type: "button", id: "decline", onclick: () => show({ stage: "declined" }) }, "I do not agree"));
  return node;
}

function bonusTerms() {
  if (!about.bonus) return null;
  const { per_game: game, per_win: win, most } = about.bonus;
  const parts = [game && `${money(game)} for each game`, win && `${money(win)} for each win (a tie pays a share)`];
  return h("p", {}, `Your bonus is ${parts.filter(Boolean).join(", and ")}${most == null ? "" : `, up to ${money(most)} in all`}. `,
    "A game that you mostly miss pays nothing.");
}

const briefing = ({ instructions, rules }, open) =>
  h("details", { class: "rules", open }, h("summary", {}, "How to play"), prose(instructions), bonusTerms(), explain({ ...about, rules }));

function sit(place) {
  if (place.seat) location.assign(`play.html${place.stage === "practice" ? "?practice" : ""}#${place.seat}`);
  else show(place);
}

const start = async () => sit(await call("next", {}));

const practice = (place) =>
  form({ label: place.seat ? "Return to the practice game" : "Start the practice game", send: start },
    h("h2", {}, "A practice game"),
    h("p", {}, "First, try a game against the computer, with tips as you go. It does not count."),
    briefing(place, true));

function quiz(place) {
  const { questions: asked, attempt, left } = place;
  const send = async (values) => show(await call("quiz", { attempt, answers: asked.map((_, n) => values.get(n)) }));
  return form({ label: "Check my answers", send, draft: `${token}:quiz:${attempt}` },
    h("h2", {}, "A check on the rules"),
    attempt > 0 && h("p", { class: "flagged", role: "status" }, "Not all of those were right. Please look at the rules, and try again."),
    left && h("p", {}, `To go on, get them all right. You have ${plural(left, "attempt")} left.`),
    briefing(place, false),
    asked.map(({ text, choices, hint }, n) => h("fieldset", {},
      h("legend", { dir: "auto" }, text),
      hint !== null && h("p", { class: "flagged hint" }, `This one was wrong. ${hint}`),
      choices.map((choice) => option(`${n}`, choice)))));
}

const afterWait = () => (about.releases ? "you will be given a code, and can leave" : "the game will start anyway");

function games(place) {
  const { played, seat } = place;
  return form({ label: seat ? "Return to the game" : about.wait ? "Find a table" : "Start the game", send: start },
    h("h2", {}, `Game ${played + 1} of ${about.games_per_person}`),
    h("progress", { max: about.games_per_person, value: played, "aria-label": "Games played" }),
    briefing(place, played === 0),
    about.wait && !seat && h("p", {}, `Finding a table takes up to ${span(about.wait)}. If none is ready by then, ${afterWait()}.`),
    h("p", {}, "The rules are also beside the game. When it is over, press Continue to come back here."));
}

function waiting(place) {
  const clock = h("p", { class: "code", id: "clock", role: "timer" });
  const node = card("Waiting for a table",
    h("p", {}, "Please stay on this page. The game opens by itself, within"),
    clock,
    h("p", {}, `If no table is ready by then, ${afterWait()}.`),
    briefing(place, false));
  let ends = Date.now() + 1000 * place.seconds;
  function tick() {
    const left = Math.max(0, Math.ceil((ends - Date.now()) / 1000));
    clock.textContent = `${Math.floor(left / 60)}:${`${left % 60}`.padStart(2, "0")}`;
  }
  async function wait() {
    do {
      const hold = (signal) => api(`study/next?hold=${Boolean(signal)}`, {}, token, undefined, signal);
      place = await listen(hold).catch(() => call("next", {}));
      ends = Date.now() + 1000 * place.seconds;
      notify();
    } while (place.stage === "waiting" && node.isConnected);
    if (node.isConnected) sit(place);
  }
  const timer = setInterval(tick, 250);
  tick();
  wait().catch((error) => notify(error.message)).finally(() => clearInterval(timer));
  return node;
}

function survey({ played, replay, you, others, points, questions: asked, longest }) {
  async function send(values) {
    const marks = others.map(({ seat }) => ({ seat, person: values.get(`is ${seat}`) === "person", wanted: Number(values.get(`wanted ${seat}`)) }));
    show(await call("survey", { played, marks, answers: answersIn(values, asked) }));
  }
  const mark = ({ seat, name, team }) => h("fieldset", { class: "mark" },
    h("legend", {}, name, team && h("span", { class: "faint" }, team === you.team ? " · dealt your team" : " · dealt the other team")),
    h("div", { class: "either", role: "radiogroup", "aria-label": `${name} was` },
      option(`is ${seat}`, "person", true, "A person"), option(`is ${seat}`, "bot", true, "A bot")),
    h("div", { role: "radiogroup", "aria-labelledby": `wanted-${seat}` },
      h("p", { id: `wanted-${seat}` }, `How much would you want ${name} as a teammate?`),
      scale(`wanted ${seat}`, points, ["Not at all", "Very much"])));
  return form({ label: "Continue", send, draft: `${token}:survey:${played}` },
    h("h2", {}, `About game ${played}`),
    h("p", {}, `You were ${you.name}. `, others.length > 0 && "Was each of the others a person or a bot? ",
      h("a", { href: `play.html#${replay}` }, "Look at the game again")),
    others.map(mark),
    asked.map((question) => field(question, longest)));
}

function questions({ questions: asked, longest }) {
  const send = async (values) => show(await call("answers", { answers: answersIn(values, asked) }));
  return form({ label: "Finish", send, draft: `${token}:questions` },
    h("h2", {}, "The games are over"),
    asked.map((question) => field(question, longest)));
}

const STOPPED = {
  released: "Not enough people came in time, so your part ends here. Thank you for waiting.",
  "failed the quiz": "Some answers about the rules were still wrong, so your part ends here.",
  withdrew: "You have stopped taking part.",
};

const ending = ({ id, why, code, return_link: link, bonus, debrief }) =>
  card("Thank you",
    why && h("p", {}, STOPPED[why]),
    Number(bonus) > 0 && h("p", { id: "bonus" }, `You earned a bonus of ${money(bonus)}.`),
    prose(debrief),
    code ? [h("p", {}, "Your completion code is"), h("p", { class: "code", id: "code" }, code)] : giveBack(id),
    link && h("a", { class: "button primary", id: "return", href: link }, link.includes("prolific.") ? "Submit it on Prolific" : "Submit it"),
    h("p", { class: "faint" }, "If you write to the researcher about your data, quote your id: ", h("bdi", {}, id)));

async function stop() {
  if (!confirm("Stop taking part? You will not get a completion code, and cannot come back.")) return;
  await call("stop", {}).then(show, (error) => notify(error.message));
}

const PAGES = { who, full, declined, consent, practice, quiz, games, waiting, survey, questions, done: ending, stopped: ending };

function show(place) {
  if (place.id) remember(place.id, token);
  notify();
  $("content").replaceChildren(PAGES[place.stage](place));
  $("content").dataset.stage = place.stage;
  const over = PAGES[place.stage] === ending;
  if (over) dropDrafts(token);
  $("stop").hidden = over || !place.id;
  $("content").focus({ preventScroll: true });
  scrollTo(0, 0);
}

$("stop").addEventListener("click", stop);
addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
try {
  about = await call("about");
  document.title = $("title").textContent = about.title;
  const [own] = await known(ownTokens());
  if (privateToken() && own?.held !== privateToken()) throw new Error("This private link opens nothing. Please ask the researcher for another.");
  const earlier = own || givenId() ? [] : await known(storedTokens());
  if (own) become(own);
  else if (earlier.length) show({ stage: "who", earlier });
  else welcome();
} catch (error) {
  notify(error.name === "SecurityError" ? "Please let this site store data in your browser, then reload." : error.message);
}
