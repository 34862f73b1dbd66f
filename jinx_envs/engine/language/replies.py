"""Finds the move in a model's reply, and refuses to guess between several."""

import json
import re
from contextlib import suppress
from typing import Any, NamedTuple

from jinx_envs.engine.game import Game, plain_words
from jinx_envs.engine.language.choices import legal_choices, read_choice
from jinx_envs.engine.language.mentions import mentioned, without_prepositions
from jinx_envs.engine.talk import SAY, WHISPER, check_words
from jinx_envs.engine.view import View

MAX_CHARACTERS = 20_000
_TAG = r"(?:\w+:)?(?:think|thinking|thoughts?|reasoning|scratchpad)"
_THINKS = re.compile(
    rf"[<\[\u25c1]{_TAG}[>\]\u25b7]|<\|begin_of_thought\|>|<\|channel\|>analysis", re.I
)
_HAS_THOUGHT = re.compile(
    rf"[<\[\u25c1]/{_TAG}[>\]\u25b7]|<\|end_of_thought\|>|<\|channel\|>final(?:<\|message\|>)?",
    re.I,
)
_MARKS = r"[\s*_\"'`]{0,4}"
_LABEL = re.compile(rf"\b(?:action|answer){_MARKS}[:=]|<(?:action|answer)>", re.I)
_OTHER_LABEL = re.compile(
    rf"(?:^[ \t*_#>-]*(?:my )?|\bfinal )(?:move|choice|decision){_MARKS}:|\bfinal{_MARKS}:",
    re.I | re.M,
)
# All that may stand before a label in its clause. "Her last action:" labels no choice of ours.
_LEAD_IN = re.compile(
    r"(?:\b(?:so|thus|therefore|my|the|final|chosen|selected|best|next|\d+)\b ?)*"
)
_CLAUSE_END = re.compile(r"[\n.,;!?(\[{>]")
_WORDS = re.compile(
    r"^[ \t*_#>-]*words[*_ ]{0,4}:[*_]*[ \t]*(\x22[^\x22]*\x22[ \t]*|.*)$", re.I | re.M
)
_NO_WORDS = ("none", "n a", "null", "empty", "no words")  # a form filled in, and not speech
_RETRACTS = re.compile(
    r"\W*(?:(?:but|hmm+|oh)\W+)?"
    r"(?:wait\b|actually|correction|instead,|scratch that|no,|on (?:reflection|second thought))",
    re.I,
)
# Neither a code fence's language nor a heading such as "Why this action:" is part of an answer.
_ASIDE = re.compile(
    r"(?<=```)(?:text|plaintext|json|python|markdown)$"
    r"|\b(?:why|reason\w*|explanation|justification|rationale)(?: \w+){0,3} (?:action|answer)\b",
    re.I | re.M,
)
_RULES_OUT = re.compile(r"(?:\bnot|n't|\bnever|\bavoid)(?: \w+)?:\s*$", re.I)
_THOUSANDS = re.compile(r"(?<=\d),(?=\d{3}\b)")
_STEPS = re.compile(r"(?:[,;:]|->|\bthen\b)", re.I)
_SAY = re.compile(rf"(?:^|[,;])[\s*`]*{SAY}\b[\s*`:,]*(.*)$", re.I | re.S)
_QUOTE = re.compile(r'(?<=\w)[\s,:]+["\u201c](.*)["\u201d]\s*$', re.S)


class Move(NamedTuple):
    action: int
    steps: tuple[str, ...] = ()
    """The later steps of the same move, which can be read only when their turn comes."""
    words: str = ""


def without_thinking(reply: str) -> str:
    """A block that never opens began with the reply, and one that never closes ends with it."""
    *thoughts, last = _HAS_THOUGHT.split(reply)
    spoken = [parts[0] for each in thoughts if len(parts := _THINKS.split(each, 1)) > 1]
    return "".join([*spoken, _THINKS.split(last, 1)[0]])


def split_words(line: str) -> tuple[str, str]:
    """The steps and the words of a line such as `claim chef "Trust me."` or `say Hello.`"""
    said, quote = _SAY.search(line), _QUOTE.search(line)
    if said and not (quote and quote.start() < said.start()):
        steps = [line[: said.start()].strip(), SAY]
        return ", ".join(filter(None, steps)), _unquoted(said[1])
    return (line[: quote.start()], quote[1]) if quote else (line, "")


def _unquoted(words: str) -> str:
    """An aside in brackets after the quotation is the model's own note."""
    found = re.fullmatch(r'["\u201c]([^"\u201d]*)["\u201d](?:\s*\(.*\))?', words.strip())
    return found[1] if found else words


def read_reply(game: Game[Any], view: View, reply: str) -> int:
    """The one legal action that a reply chooses. Raises `ValueError` with the reason otherwise."""
    return read_move(game, view, reply).action


def read_move(game: Game[Any], view: View, reply: str) -> Move:
    """`read_reply`, with the move's later steps and its words."""
    text, words = _parted(without_thinking(reply)[-MAX_CHARACTERS:])
    text = _ASIDE.sub("", text)
    *before, text = _at_labels(text)
    lines = [line for line in text.splitlines() if plain_words(line)]
    if not lines:
        raise ValueError("It gave no action.")
    line, talk = lines[0] if before else lines[-1], game.free_talk
    speaks, stated = bool(talk and talk.carriers(view)), [*before[1:], line]
    if speaks and before:
        line, inline = split_words(line)
        words = words or inline
    silent = plain_words(words) in _NO_WORDS
    words = check_words(words, talk.limit) if talk and speaks and not silent else ""
    first, *later = [step for step in _STEPS.split(line) if plain_words(step)] or [line]
    if not words and speaks and SAY in map(plain_words, [first, *later]):
        raise ValueError(f'"{SAY}" needs a line "Words: " with what you say.')
    action, steps = _steps(game, view, line, first, later)
    if action is None:
        # A labelled answer stands or falls alone, whatever the reasoning before it mentions.
        text = _THOUSANDS.sub("", line if before else text)
        action = mentioned(game, view, text, bool(before) or len(lines) == 1)
    elif not before and len(lines) > 1:
        _check_unlisted(game, view, action, lines[-2])
    elif len(lines) > 1 and all(each.lstrip().startswith("- ") for each in lines[:2]):
        _check_unlisted(game, view, action, lines[1])
    if before:
        _check_unrevised(line, lines[1:])
    _check_aloud(game, view, action, stated)
    return Move(action, steps, words if talk and action in talk.carriers(view) else "")


def _labels(text: str) -> list[re.Match[str]]:
    found: list[re.Match[str]] = []
    for label in _LABEL.finditer(text):
        since = text[found[-1].end() : label.start()] if found else "\n"
        spoken = "\n" not in since and since.count('"') % 2  # within the last label's words
        clause = _CLAUSE_END.split(text[max(label.start() - 80, 0) : label.start()])[-1]
        if not spoken and (label[0][0] == "<" or _LEAD_IN.fullmatch(plain_words(clause))):
            found.append(label)
    return found


def _at_labels(text: str) -> list[str]:
    """What comes before the first label, and then what follows each."""
    if not (labels := _labels(text)):
        return _OTHER_LABEL.split(text)
    starts, stops = [0, *(each.end() for each in labels)], [each.start() for each in labels]
    return [text[start:stop] for start, stop in zip(starts, [*stops, len(text)], strict=True)]


def _check_unrevised(line: str, later: list[str]) -> None:
    if any(map(_RETRACTS.match, later)):
        raise ValueError("It went on to think again, and then gave no action.")
    for each in later:
        *labelled, value = _OTHER_LABEL.split(each)
        if labelled and plain_words(value) != plain_words(line):
            raise ValueError("It gave two different actions.")


def _check_aloud(game: Game[Any], view: View, action: int, stated: list[str]) -> None:
    """What was meant for one seat must never be said to all."""
    names = legal_choices(game, view)
    private = {number for number, name in names.items() if name.startswith(WHISPER)}
    if not private or action in private:
        return
    signs = [f" {WHISPER}", " privat", *(f" to {plain_words(name)} " for name in view.names)]
    for answer in stated:
        steps = _QUOTE.sub("", answer.strip().partition("\n")[0])
        if any(sign in f" {plain_words(steps)} " for sign in signs):
            raise ValueError(f'To tell one seat alone, give one action that starts "{WHISPER}".')


def _check_unlisted(game: Game[Any], view: View, action: int, neighbour: str) -> None:
    """One line of a list of actions chooses no more than its neighbour, or if it is ruled out."""
    if _RULES_OUT.search(neighbour):
        raise ValueError("It gave no action.")
    try:
        other = read_step(game, view, neighbour)
    except ValueError:
        return
    if other != action:
        names = legal_choices(game, view)
        raise ValueError(f"It could mean {names[other]!r} or {names[action]!r}.")


def _steps(
    game: Game[Any], view: View, line: str, first: str, later: list[str]
) -> tuple[int | None, tuple[str, ...]]:
    """The action and its later steps, if the line holds nothing else."""
    with suppress(ValueError):
        action = read_step(game, view, first)
        if 0 < len(later) <= game.steps_after(view, action):
            return action, tuple(step.strip() for step in later)
    with suppress(ValueError):
        return read_step(game, view, _THOUSANDS.sub("", line)), ()
    return None, ()


def read_step(game: Game[Any], view: View, text: str) -> int:
    """`read_choice`, which knows `say` too."""
    if game.free_talk and plain_words(text) == SAY:
        if (action := game.free_talk.say(view)) is None:
            raise ValueError(f"You cannot play {SAY!r} now.")
        return action
    words = f" {plain_words(text)} "
    direct = without_prepositions(words, view)
    return read_choice(game, view, text if direct == words else direct)


def _parted(text: str) -> tuple[str, str]:
    """The reply without its words, which may well name actions, and those words."""
    with suppress(ValueError, RecursionError):
        fields = json.loads(text[text.index("{") : text.rindex("}") + 1], strict=False)
        after = text[text.rindex("}") :]
        if isinstance(fields.get("action"), str | int) and not _labels(after):
            words = fields.get("words")
            answer = f"Action: {fields['action']}\n{after[1:]}"  # what follows may take it back
            return answer, words if isinstance(words, str) else ""
    found = _WORDS.findall(text)
    return _WORDS.sub("", text), _unquoted(found[-1]) if found else ""
