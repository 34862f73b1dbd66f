"""Finds the one action that a stretch of prose chooses. It matches words, so doubt is a refusal."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from jinx_envs.engine.game import Game, plain_words
from jinx_envs.engine.language.choices import legal_choices, verb_and_rest
from jinx_envs.engine.language.commitment import clauses, ends_a_move, leads_to_a_move
from jinx_envs.engine.view import View

# Neither a range, a fraction nor a copy of the menu chooses its first member.
_UNDECIDED = re.compile(
    r"\b\d+(?:(?: ?(?:\.{2,3}|[-/\u2013\u2026]|to|or|and) ?|[.,])\d+)+|\w+(?: ?\| ?\w+)+"
)
_NOT = " (?:not|t|never|cannot)"  # the "t" of "won't"
_PLAY = "(?: to)?(?: play| use| playing| using)?(?: an?| the)?"
_REJECTED = f"{_NOT}(?: want| going| need)?| instead of| rather than"
_NEGATED = re.compile(f"(?: no|(?:{_REJECTED}){_PLAY}) $")
_MUSING = " (?:could|might|maybe|perhaps|if (?:i|we)|should (?:i|we)|considered)"
_MUSED = re.compile(f"{_MUSING}(?: i| also| just| try)*{_PLAY} $")
_DOUBT = re.compile(f"(?:{_REJECTED}|{_MUSING}) ")
_DATE = re.compile(r"(?<= )(?:round|day|night|turn) \d+(?= )")
_NUMBER = re.compile(r"(?<= )-?\d+(?= )")
_EVERYDAY = ("yes", "no")  # too common in prose to count against another action
_ALIASES = {"bid 0": "pass"}  # the rules call it so
_PLAIN_VERBS = ("choose", "name")  # these add nothing to what is picked


def mentioned(game: Game[Any], view: View, text: str, terse: bool) -> int:
    """Raises `ValueError` with the reason unless `text` points at one action, and a legal one.

    `terse` says that the text is an answer alone, with no reasoning round it.
    """
    decided = _UNDECIDED.sub("several", text)
    words = f" {plain_words(decided)} "
    names, legal = game.named_actions(view.seat or 0, view.names), legal_choices(game, view)
    phrases = _phrases(names, legal)
    named, rest = _named(without_prepositions(words, view), phrases)
    unknown = _unknown(rest, names, view.names) or _unaimed(decided, names, view)
    found = [action for action in named if action in legal]
    barred = [names[action] for action in named if action not in legal]
    if not named and not unknown:
        found = _numbered(words, legal, view) or (_picked(words, legal) if terse else [])
    if len(found) > 1:
        raise ValueError(f"It could mean {names[found[0]]!r} or {names[found[1]]!r}.")
    if barred := [name for name in barred if not (found and name in _EVERYDAY)]:
        raise ValueError(f"You cannot play {barred[0]!r} now.")
    if unknown:
        raise ValueError(f"{unknown[:60]!r} names no legal action.")
    last = plain_words(text.strip().rpartition("\n")[2])
    if not found or (last.lstrip("-").isdigit() and last not in names[found[0]].split()):
        raise ValueError(f"{' '.join(text.split())[:60]!r} names no legal action.")
    spellings = [phrase for phrase, actions in phrases.items() if found[0] in actions]
    if not _is_chosen(game, view, decided, found[0], spellings if named else []):
        raise ValueError(f"It speaks of {names[found[0]]!r}, but gives no action.")
    return found[0]


def _is_chosen(game: Game[Any], view: View, text: str, action: int, spellings: list[str]) -> bool:
    """Whether a clause makes this move. Without `spellings`, it was found by its seat or number."""
    name, deed = legal_choices(game, view)[action], None
    verb, target = verb_and_rest(name, view.names)
    if verb in _PLAIN_VERBS and not spellings:
        deed = plain_words(game.status(view).rpartition("\n")[2]).split()
    opens = game.steps_after(view, action) > 0  # then its later steps may follow it
    for clause in clauses(text):
        for words in (f" {clause} ", without_prepositions(f" {clause} ", view)):
            for spelling in spellings or [plain_words(target)]:
                for found in re.finditer(f"(?<= ){re.escape(spelling)}(?= )", words):
                    lead, tail = words[: found.start()], words[found.end() :]
                    ends = ends_a_move(tail) or (opens and _is_step(tail, view))
                    if ends and leads_to_a_move(lead.strip(), deed):
                        return True
    return False


def _is_step(tail: str, view: View) -> bool:
    return bool(re.match(rf"(?: and)? (?:\d+|{_seats(view)}) ", tail))


def _seats(view: View) -> str:
    return "|".join(re.escape(plain_words(seat)) for seat in view.names)


def _unaimed(text: str, names: Sequence[str], view: View) -> str:
    """The first move that is aimed at no seat of this table, such as "whisper to the Chef"."""
    parted = {verb_and_rest(name, view.names) for name in names}
    verbs = {plain_words(verb) for verb, rest in parted if rest in view.names} - {*_PLAIN_VERBS}
    pattern = f" (?:{'|'.join(sorted(map(re.escape, verbs))) or '(?!)'}) (?!(?:{_seats(view)}) )"
    for clause in clauses(text):
        words = without_prepositions(f" {clause} ", view)
        if (found := re.search(pattern, words)) and leads_to_a_move(words[: found.start()].strip()):
            return words[found.start() :].strip()
    return ""


def _phrases(names: Sequence[str], legal: Mapping[int, str]) -> dict[str, list[int]]:
    phrases: dict[str, list[int]] = {}
    for action, name in enumerate(names[1:], 1):
        phrases.setdefault(plain_words(name), []).append(action)
    for action, name in legal.items():
        if name in _ALIASES and _ALIASES[name] not in legal.values():
            phrases[_ALIASES[name]] = [action]
    return phrases


def _is_meant(lead: str) -> bool:
    lead = f" {lead[-40:]} "
    return not (_NEGATED.search(lead) or _MUSED.search(lead))


def _named(words: str, phrases: Mapping[str, list[int]]) -> tuple[list[int], str]:
    """The actions named in full, and the text without them.

    The "jinx Bo" within "meta jinx Bo" does not count.
    """
    found = []
    for phrase in sorted(phrases, key=lambda each: (-len(each), each)):
        if f" {phrase} " in words:
            if any(map(_is_meant, words.split(f" {phrase} ")[:-1])):
                found += phrases[phrase]
            words = re.sub(f"(?<= ){re.escape(phrase)}(?= )", "_", words)
    return sorted(found), words


def _unknown(words: str, names: Sequence[str], seats: Sequence[str]) -> str:
    """The first mention of what looks like an action and is none, such as "jinx player 9"."""
    parted = {verb_and_rest(name, seats) for name in names}
    verbs = {plain_words(v) for v, rest in parted if rest in seats or rest.lstrip("-").isdigit()}
    listed = "|".join(sorted(map(re.escape, verbs - {""}))) or "(?!)"
    tried = re.finditer(
        rf" ((?:{listed})(?: on| at| against)?(?: player| seat)? -?\d+)(?= )", words
    )
    return next((found[1] for found in tried if _is_meant(words[: found.start()])), "")


def without_prepositions(words: str, view: View) -> str:
    """So that "jinx on Bo" is "jinx Bo"."""
    return re.sub(f" (?:on|at|to|against|targeting)(?= (?:{_seats(view)}) )", "", words)


def _numbered(words: str, legal: Mapping[int, str], view: View) -> list[int]:
    """The actions that end in the text's only number, as in "I will go with 42"."""
    for seat in view.names:
        words = words.replace(f" {plain_words(seat)} ", " _ ")
    numbers = set(_NUMBER.findall(_DATE.sub("_", words)))
    if len(numbers) != 1 or _DOUBT.search(words):
        return []
    return [action for action, name in legal.items() if name.rpartition(" ")[2] in numbers]


def _picked(words: str, legal: Mapping[int, str]) -> list[int]:
    """Where the seat only has to point, what it points at, as in "I chose to poison Bo"."""
    picks = {a: name.partition(" ") for a, name in legal.items() if name != "pass"}
    if _DOUBT.search(words) or any(verb not in _PLAIN_VERBS for verb, _, _ in picks.values()):
        return []
    found = [a for a, (_, _, pick) in picks.items() if f" {plain_words(pick)} " in words]
    # A second seat may be the one that was meant, though it cannot be picked.
    return [] if len(found) == 1 and len(set(_NUMBER.findall(_DATE.sub("", words)))) > 1 else found
