// In a study's practice game, a tip above the board for each kind of move.

import { api, h } from "../kit.js";

const OPENING = "This game does not count, so try things out.";

if (new URLSearchParams(location.search).has("practice")) {
  const [board, words] = [document.getElementById("board"), h("span", {}, OPENING)];
  board.parentNode.before(h("p", { class: "banner", id: "guide", role: "note" }, h("b", {}, "Practice. "), words));
  let latest;
  async function advise() {
    const { turn, state } = board.dataset;
    const moment = `${turn} ${state}`;
    if (moment === latest) return;
    latest = moment;
    if (state === "over") words.textContent = "That was the practice game. Press Continue when you are ready.";
    // A tip stays up between moves, so that the board does not jump about.
    if (state !== "deciding") return;
    const { tip } = await api("study/tip").catch(() => ({}));
    if (moment === latest) words.textContent = tip ?? OPENING;
  }
  new MutationObserver(advise).observe(board, { attributeFilter: ["data-turn", "data-state"] });
}
