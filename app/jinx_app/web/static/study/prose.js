// A researcher's text as paragraphs, lists and links. Nothing in it is ever read as markup.

import { h } from "../kit.js";

const ITEM = /^\s*(?:[-*•]|(\d{1,3})[.)])\s+/;
const LINK = /\[([^\]]+)\]\(((?:https?:\/\/|mailto:)[^\s)]+)\)|(?:https?:\/\/|\bwww\.)[^\s<>]+|[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+/g;

// A sentence's punctuation is no part of the address before it.
function trimmed(address) {
  const bare = address.replace(/[.,;:!?'"”’]+$/, "");
  return bare.endsWith(")") && !bare.includes("(") ? trimmed(bare.slice(0, -1)) : bare;
}

function linked(text) {
  const parts = [];
  let done = 0;
  for (const { 0: whole, 1: label, 2: target, index } of text.matchAll(LINK)) {
    const shown = label ?? trimmed(whole);
    const href = target ?? (/^https?:/.test(shown) ? shown : shown.startsWith("www.") ? `https://${shown}` : `mailto:${shown}`);
    parts.push(text.slice(done, index), h("a", { href, target: "_blank", rel: "noreferrer" }, shown));
    done = index + (label ? whole : shown).length;
  }
  return [...parts, text.slice(done)];
}

function block(text) {
  const nodes = [];
  for (const line of text.split("\n")) {
    const [item, last] = [ITEM.exec(line), nodes.at(-1)];
    // A line that was only wrapped goes on in lower case, or is indented under its item.
    const wrapped = /^\s*\p{Ll}(?![.)]\s)/u.test(line);
    if (item) {
      const tag = item[1] ? "ol" : "ul";
      if (last?.localName !== tag) nodes.push(h(tag, { dir: "auto", start: item[1] }));
      nodes.at(-1).append(h("li", {}, linked(line.slice(item[0].length))));
    } else if (last?.localName === "p") last.append(wrapped ? " " : h("br"), ...linked(line.trim()));
    else if (last && (wrapped || /^\s/.test(line))) last.lastChild.append(" ", ...linked(line.trim()));
    else nodes.push(h("p", { dir: "auto" }, linked(line)));
  }
  return nodes;
}

export const prose = (text) => text.split(/\n\s*\n/).filter((part) => part.trim()).flatMap((part) => block(part.trimEnd()));
