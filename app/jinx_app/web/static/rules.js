// A game's short rules, for the page at the table and the page before it.

import { h } from "./kit.js";

function entry(line) {
  const end = line.indexOf(":") + 1;
  return h("p", {}, h("b", {}, line.slice(0, end)), line.slice(end));
}

// Each line is a paragraph, except that indented ones, such as characters, fold under their heading.
function block(text) {
  const [heading, ...entries] = text.split("\n");
  if (!entries.length) return h("p", {}, heading);
  return h("details", {}, h("summary", {}, heading.replace(/:$/, "")), entries.map(entry));
}

export function explain({ rules, patience }) {
  const limit = patience >= 120 ? `${Math.floor(patience / 60)} minutes` : `${patience} seconds`;
  return [
    ...rules.split(/\n(?! )/).filter(Boolean).map(block),
    h("p", { class: "faint" }, `If you take more than ${limit} over a move, a stand-in plays until you return.`),
  ];
}
