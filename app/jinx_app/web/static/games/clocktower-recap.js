// A finished game, a night or a day at a time, with the truth of each seat and the lies marked.

import { h, insist } from "../kit.js";

const KEY = "A lie differs from what the speaker was told. Untrue words differ from the facts. A false clue misled its owner, as when it was drunk or poisoned.";

// A vote is one line, not one for each seat.
function gathered(lines, names) {
  const kept = [];
  let ayes = [];
  for (const line of lines) {
    if (line.kind === "voted") ayes.push(...(line.text.endsWith("yes.") ? [names[line.seat]] : []));
    else if (line.kind !== "tallied") kept.push(line);
    else {
      kept.push({ ...line, text: `${line.text}${ayes.length ? ` Yes: ${ayes.join(", ")}.` : ""}` });
      ayes = [];
    }
  }
  return kept;
}

function chapter({ names }, { lines, seats }) {
  const seat = ({ character, team, believes, dead, claim }, at) =>
    h("li", { class: `${team}${dead ? " dead" : ""}` },
      h("bdi", { class: "name" }, names[at]), h("strong", {}, character),
      h("small", { class: "faint" }, [team, dead && "dead", believes && `shown the ${believes}`, claim && `claims ${claim}`].filter(Boolean).join(", ")));
  const line = ({ kind, text, mark }) => h("li", { class: kind }, mark && h("b", { class: `mark ${mark.replace(" ", "-")}` }, mark), text);
  return [h("ol", { class: "lines" }, gathered(lines, names).map(line)), h("h3", {}, "The seats by then"), h("ul", { class: "cast" }, seats.map(seat))];
}

export async function recap(about) {
  const chapters = await insist("seat/chapters");
  const page = h("div", { class: "page" });
  const tabs = chapters.map(({ title, night }, at) => h("button", { class: night && "night", onclick: () => show(at) }, title));
  function show(at) {
    tabs.forEach((tab, place) => tab.setAttribute("aria-pressed", place === at));
    const next = chapters[at + 1] && h("button", { id: "next-step", onclick: () => { show(at + 1); tabs[0].scrollIntoView(); } }, `On to ${chapters[at + 1].title.toLowerCase()}`);
    page.replaceChildren(...chapter(about, chapters[at]), next || "");
  }
  show(0);
  return h("div", { class: "recap" }, h("div", { class: "row tabs" }, tabs), h("p", { class: "hint" }, KEY), page);
}
