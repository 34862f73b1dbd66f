"""The Grimoire's reminders in words. Only a spectator's view carries the state to read them in."""

from collections.abc import Iterator, Sequence
from typing import Any

from jinx_envs.engine.picture import shorten
from jinx_envs.games.clocktower.display.wording import name_of
from jinx_envs.games.clocktower.model import catalogue
from jinx_envs.games.clocktower.model.effects import STANDING
from jinx_envs.games.clocktower.model.plan import character_at
from jinx_envs.games.clocktower.model.terms import GAINED, LOT, NONE, Seat, members_of


def _reminders(state: Any, seat: Seat, names: Sequence[str]) -> Iterator[str]:
    for source, _, targets, expiry, void in sorted(state.effects[: state.effect_count].tolist()):
        if source != NONE and targets >> seat & 1 and expiry != STANDING and not void:
            words, memory = (
                catalogue.CHARACTERS[state.ability[source]].reminder,
                state.memory[source],
            )
            if "{seat}" in words:
                words = words.format(seat=names[memory])
            elif "{character}" in words:
                words = words.format(character=name_of(memory))
            yield words


def notes(state: Any, names: Sequence[str], auction: bool) -> list[tuple[str, int]]:
    """A line for each seat that has any, with its team; and then the bluffs, with NONE."""
    lines = []
    for seat, name in enumerate(names):
        marks = [f"{state.gold[seat]} gold"] if auction else []
        if state.shown[seat] != state.character[seat]:
            marks.append(f"shown {name_of(state.shown[seat])}")
        flags = ("drunk", "poisoned", "feigning", "spent")
        marks += [flag for flag in flags if getattr(state, flag) >> seat & 1]
        if state.ability[LOT] != NONE and state.owner[LOT] == seat:
            marks.append("holds the lot")
        marks += ["babysitting"] if state.sitter >> seat & 1 else []
        for use in members_of(state.lent & ~state.proxied):
            if GAINED <= use < LOT and state.owner[use] == seat:
                marks.append(f"has the {name_of(state.ability[use])}'s ability")
        marks += [f"serves {names[each]}" for each in members_of(state.masters[seat])]
        marks += _reminders(state, seat, names)
        if marks:
            lines.append((f"{shorten(name, 12)}: {', '.join(marks)}", state.evil >> seat & 1))
    if held := [name_of(state.ability[use]) for use in members_of(state.proxied)]:
        lines.append((f"The Storyteller holds: {', '.join(held)}", NONE))
    if state.bluffs:
        bluffs = (character_at(state.plan, number) for number in members_of(state.bluffs))
        lines.append((f"Bluffs: {', '.join(map(name_of, bluffs))}", NONE))
    return lines
