"""A seat's legal choices: listed compactly, and recognised from a short form."""

import re
import textwrap
from collections.abc import Sequence
from itertools import groupby
from typing import Any

import numpy as np

from jinx_envs.engine.game import Game, plain_words
from jinx_envs.engine.view import View

_NUMBER = re.compile(r"-?\d+")


def legal_choices(game: Game[Any], view: View) -> dict[int, str]:
    names = game.named_actions(view.seat or 0, view.names)
    return {action: names[action] for action in np.flatnonzero(view.action_mask).tolist()}


def verb_and_rest(choice: str, seats: Sequence[str]) -> tuple[str, str]:
    for seat in sorted(seats, key=len, reverse=True):
        if choice.endswith(f" {seat}"):
            return choice.removesuffix(f" {seat}"), seat
    verb, _, last = choice.rpartition(" ")
    if _NUMBER.fullmatch(last):
        return verb, last
    verb, _, rest = choice.partition(" ")
    return verb, rest


def _ranges(numbers: Sequence[int]) -> list[str]:
    spans = []
    for _, pairs in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0]):
        run = [str(number) for _, number in pairs]
        spans += [f"{run[0]}..{run[-1]}"] if len(run) > 2 else run
    return spans


def summarise(choices: Sequence[str], seats: Sequence[str], width: int = 80) -> str:
    """A line for each verb, such as "guess 1..300" or "jinx Ana | Bo"."""
    groups: dict[tuple[str, bool], list[str]] = {}
    for choice in choices:
        verb, rest = verb_and_rest(choice, seats)
        groups.setdefault((verb, bool(rest)), []).append(rest)
    lines = []
    for (verb, _), rests in groups.items():
        numbers = [int(rest) for rest in rests if _NUMBER.fullmatch(rest)]
        words = [rest for rest in rests if not _NUMBER.fullmatch(rest)]
        line = f"{verb} {' | '.join(_ranges(numbers) + words)}".strip()
        lines += textwrap.wrap(line, width, initial_indent="  ", subsequent_indent="      ")
    return "\n".join(lines)


def _abbreviates(typed: list[str], words: list[str], whole: bool) -> bool:
    """Whether the typed words occur in order. A number is never short for a longer one."""
    left = iter(words)
    return all(
        any(
            word == part or (not whole and part.isalpha() and word.startswith(part))
            for word in left
        )
        for part in typed
    )


def read_choice(game: Game[Any], view: View, text: str) -> int:
    """The one legal action that `text` can mean. Raises `ValueError` with the reason otherwise."""
    legal, text = legal_choices(game, view), text.strip()
    if not text:
        if len(legal) == 1:
            return next(iter(legal))
        raise ValueError("Type one of the choices.")
    try:
        action = game.parse_action(view.seat or 0, text, view.names)
    except ValueError:
        pass
    else:
        # A full name is never read as short for another action.
        if action not in legal:
            raise ValueError(f"You cannot play {text!r} now.")
        return action
    typed = plain_words(text).split()
    labels = game.action_labels(view)
    words = {
        action: plain_words(f"{name} {labels.get(action, '')}").split()
        for action, name in legal.items()
        if typed
    }
    for whole in (True, False):
        found = [action for action in words if _abbreviates(typed, words[action], whole)]
        # So that "jinx 2" means the Jinx, and not the Meta Jinx too.
        found = [a for a in found if _abbreviates(typed[:1], words[a][:1], whole)] or found
        if len(found) == 1:
            return found[0]
        if found:
            raise ValueError(f"{text!r} could mean {legal[found[0]]!r} or {legal[found[1]]!r}.")
    raise ValueError(f"{text!r:.60} is not one of your choices.")
