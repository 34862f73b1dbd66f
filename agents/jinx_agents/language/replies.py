"""Finds the action in a model's reply, and refuses to guess between several."""

import re
from contextlib import suppress
from typing import Any

from jinx_agents.language.choices import legal_choices, read_choice
from jinx_envs import Game
from jinx_envs.engine import View
from jinx_envs.engine.game import plain_words

MAX_CHARACTERS = 20_000
_THOUGHT = re.compile(r"<think>.*?(</think>|\Z)|\A.*?</think>", re.S | re.I)
_LABEL = re.compile(r"\b(?:action|answer)[\s*_\"'`]{0,4}[:=]|<(?:action|answer)>", re.I)
# Neither a code fence's language nor a heading such as "Why this action:" is part of an answer.
_ASIDE = re.compile(
    r"(?<=```)(?:text|plaintext|json|python|markdown)$"
    r"|\b(?:why|reason\w*|explanation|justification|rationale)(?: \w+){0,3} (?:action|answer)\b",
    re.I | re.M,
)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
# Neither a range, a fraction nor a copy of the menu chooses its first member.
_UNDECIDED = re.compile(
    r"\b\d+(?:(?: ?(?:\.{2,3}|[-/\u2013\u2026]|to|or|and) ?|[.,])\d+)+|\w+(?: ?\| ?\w+)+"
)
_NOT = " (?:not|t|never|cannot)"  # the "t" of "won't"
_NEGATED = re.compile(f"(?: no|{_NOT}(?: want| going| need)?(?: to)?(?: play| use)?) $")
_DATE = re.compile(r"(?<= )(?:round|day|night|turn) \d+(?= )")


def read_reply(game: Game[Any], view: View, reply: str) -> int:
    """The one legal action that a reply chooses. Raises `ValueError` with the reason otherwise."""
    text = _THOUSANDS.sub("", _THOUGHT.sub("", reply)[-MAX_CHARACTERS:])
    *before, text = _LABEL.split(_ASIDE.sub("", text))
    lines = [line for line in text.splitlines() if plain_words(line)]
    if not lines:
        raise ValueError("It gave no action.")
    line = lines[0] if before else lines[-1]
    with suppress(ValueError):
        return read_choice(game, view, line)
    # A labelled answer stands or falls alone, whatever the reasoning before it mentions.
    text = line if before else text
    words = f" {plain_words(_UNDECIDED.sub('several', text))} "
    names, legal = game.named_actions(view.seat or 0, view.names), legal_choices(game, view)
    named = _named(words, names) or _named(_without_prepositions(words, view), names)
    found = [action for action in named if action in legal]
    if not named:
        found = _numbered(words, legal, view)
    if len(found) > 1:
        raise ValueError(f"It could mean {names[found[0]]!r} or {names[found[1]]!r}.")
    if found:
        return found[0]
    if named:
        raise ValueError(f"You cannot play {names[named[0]]!r} now.")
    raise ValueError(f"{' '.join(text.split())[:60]!r} names no legal action.")


def _named(words: str, names: list[str]) -> list[int]:
    """The actions named in full. The "jinx Bo" within "meta jinx Bo" does not count."""
    phrases = {action: f" {plain_words(name)} " for action, name in enumerate(names) if action}
    found = []
    for phrase in sorted(set(phrases.values()), key=lambda each: (-len(each), each)):
        if phrase in words:
            leads = words.split(phrase)[:-1]
            if not all(_NEGATED.search(f" {lead[-30:]} ") for lead in leads):
                found += [action for action in phrases if phrases[action] == phrase]
            words = re.sub(f"(?<= ){re.escape(phrase.strip())}(?= )", "_", words)
    return sorted(found)


def _without_prepositions(words: str, view: View) -> str:
    """So that "jinx on Bo" is "jinx Bo"."""
    seats = "|".join(re.escape(plain_words(seat)) for seat in view.names)
    return re.sub(f" (?:on|at|against|targeting)(?= (?:{seats}) )", "", words)


def _numbered(words: str, legal: dict[int, str], view: View) -> list[int]:
    """The actions that end in the reply's only number, as in "I will go with 42"."""
    for seat in view.names:
        words = words.replace(f" {plain_words(seat)} ", " _ ")
    numbers = set(re.findall(r"(?<= )-?\d+(?= )", _DATE.sub("_", words)))
    if len(numbers) != 1 or re.search(f"{_NOT} ", words):
        return []
    return [action for action, name in legal.items() if name.rpartition(" ")[2] in numbers]
