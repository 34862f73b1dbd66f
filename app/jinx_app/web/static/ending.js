// After the game: the way on in a study, and a replay with everything revealed.

import { h, insist } from "./kit.js";

export function showEnding(section, about, view) {
  const picture = h("img", { alt: "The table, with everything revealed", class: "replay" });
  const lines = h("ol", { class: "lines" });
  const slider = h("input", { type: "range", min: 0, max: 0, value: 0, "aria-label": "Step" });
  const place = h("span", { class: "faint" });
  let wanted = 0;
  let loading = false;

  async function show(step) {
    wanted = Math.max(0, Math.min(step, Number(slider.max)));
    if (loading) return;
    loading = true;
    for (let shown; shown !== wanted; ) {
      shown = wanted;
      const frame = await insist(`seat/replay?step=${shown}`);
      slider.max = frame.last;
      picture.src = `data:image/svg+xml,${encodeURIComponent(frame.svg)}`;
      lines.replaceChildren(...frame.lines.slice(-8).map((line) => h("li", {}, line)));
      place.textContent = `Step ${frame.step} of ${frame.last}`;
    }
    slider.value = wanted;
    loading = false;
  }

  slider.addEventListener("input", () => show(Number(slider.value)));
  const reward = Math.round(100 * view.reward) / 100;
  section.replaceChildren(
    h("h2", {}, `Your score: ${reward > 0 ? "+" : ""}${reward}`),
    about.study ? h("p", {}, h("a", { class: "button primary", href: "study.html", id: "continue" }, "Continue")) : "",
    h("h2", {}, "Step through the game"),
    h("div", { class: "row" },
      h("button", { onclick: () => show(wanted - 1) }, "Back"),
      slider,
      h("button", { onclick: () => show(wanted + 1), id: "next-step" }, "Next"),
      place),
    picture,
    lines,
  );
  section.hidden = false;
  show(0);
}
