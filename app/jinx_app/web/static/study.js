// A participant's page. The server knows their place; the browser keeps only their token.

import { h, insist } from "./kit.js";
import { explain } from "./rules.js";

const $ = (id) => document.getElementById(id);
const given = (new URLSearchParams(location.search).get("PROLIFIC_PID") ?? "").trim();
// People may share a browser, so each id has its own entry. A game leads back here with no id.
const LATEST = "jinx-study";
const entry = (id) => (id ? `${LATEST}:${id}` : LATEST);
let about, token;

function notify(text = "") {
  $("notice").hidden = !text;
  $("notice").textContent = text;
}

const call = (path, body, key = token) =>
  insist(`study/${path}`, body, () => notify("The server is busy or out of reach. Trying again…"), key ?? "");

const paragraphs = (text) => text.split(/\n\s*\n/).filter(Boolean).map((part) => h("p", {}, part));

// A form whose button rests while `send` is at work.
function form(label, send, ...content) {
  const button = h("button", { class: "primary", id: "go" }, label);
  async function onsubmit(event) {
    event.preventDefault();
    const values = new FormData(event.target);
    button.disabled = true;
    await send(values).catch((error) => notify(error.message));
    button.disabled = false;
  }
  return h("form", { class: "card", onsubmit }, content, button);
}

// The place of the first token at hand that the server knows, if there is one.
async function recall() {
  const linked = location.hash.slice(1);
  for (const held of [linked, sessionStorage.getItem(entry(given)), localStorage.getItem(entry(given))]) {
    if (!held) continue;
    try {
      const place = await call("place", undefined, held);
      token = held;
      return place;
    } catch (error) {
      if (error.status !== 404) throw error;
    }
  }
  if (linked) throw new Error("This private link opens nothing. Please ask the researcher for another.");
}

function consent() {
  async function join() {
    const joined = await recall(); // perhaps in another tab, since this one was opened
    if (joined) return show(joined);
    token = about.token;
    localStorage.setItem(entry(given), token);
    show(await call("join", { id: given, consent: true }));
  }
  return form("Take part", join,
    h("h2", {}, "Before you start"),
    paragraphs(about.consent),
    h("p", {}, h("label", { class: "option" }, h("input", { type: "checkbox", id: "agree", required: true }),
      "I have read this, and I agree to take part.")),
    h("p", { class: "faint" }, "If you do not agree, close this page. Nothing has been stored."));
}

function games({ played, seat }) {
  async function sit() {
    const place = await call("next", {});
    if (place.seat) location.assign(`play.html#${place.seat}`);
    else show(place);
  }
  return form(seat ? "Return to the game" : "Start the game", sit,
    h("h2", {}, `Game ${played + 1} of ${about.games_per_person}`),
    h("progress", { max: about.games_per_person, value: played, "aria-label": "Games played" }),
    h("details", { class: "rules", open: played === 0 }, h("summary", {}, "How to play"), explain(about)),
    h("p", {}, "The rules are also beside the game. When it is over, press Continue to come back here."));
}

function field({ id: name, text, kind, required, choices, points, ends }, maxlength) {
  const option = (value) => h("label", { class: "option" }, h("input", { type: "radio", name, value, required }), `${value}`);
  const controls = {
    text: () => h("textarea", { name, required, maxlength, rows: 4, "aria-label": text }),
    choice: () => choices.map(option),
    scale: () => [
      h("div", { class: "scale" }, Array.from({ length: points }, (_, n) => option(n + 1))),
      h("div", { class: "ends faint" }, ends.map((end) => h("span", {}, end))),
    ],
  };
  return h("fieldset", {}, h("legend", {}, text, required ? "" : " (optional)"), controls[kind]());
}

function questions({ questions: asked, longest }) {
  async function send(values) {
    const read = ({ id, kind }) => [id, kind === "scale" && values.has(id) ? Number(values.get(id)) : values.get(id)];
    show(await call("answers", { answers: Object.fromEntries(asked.map(read)) }));
  }
  return form("Finish", send,
    h("h2", {}, "The games are over"),
    asked.map((question) => field(question, longest)));
}

const done = ({ id, code, debrief }) =>
  h("section", { class: "card" },
    h("h2", {}, "Thank you"),
    h("p", {}, "Your completion code is"),
    h("p", { class: "code", id: "code" }, code),
    paragraphs(debrief),
    h("p", { class: "faint" }, `If you write to the researcher about your data, quote your id: ${id}`));

function show(place) {
  if (place) {
    for (const key of [LATEST, entry(place.id)]) localStorage.setItem(key, token);
    sessionStorage.setItem(LATEST, token);
    if (location.hash) history.replaceState(null, "", location.pathname);
  }
  notify();
  const stage = place?.stage ?? "consent";
  $("content").replaceChildren({ consent, games, questions, done }[stage](place));
  $("content").dataset.stage = stage;
  $("content").focus({ preventScroll: true });
  scrollTo(0, 0);
}

addEventListener("hashchange", () => location.reload());
addEventListener("pageshow", (event) => event.persisted && location.reload());
try {
  about = await call("about");
  document.title = $("title").textContent = about.title;
  show(await recall());
} catch (error) {
  notify(error.name === "SecurityError" ? "Please let this site store data in your browser, then reload." : error.message);
}
