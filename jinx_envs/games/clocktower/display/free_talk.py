"""Seats' own words, which the rules never see.

Words alone need no action of their own, so action numbers are the same with free talk and without.
Aloud they go with a pass. A whisper must hold a statement, so there they go with one that tells
nothing: that the speaker trusts itself.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from jinx_envs.engine import Event, View
from jinx_envs.engine.talk import Heard, Statement, quoted
from jinx_envs.games.clocktower.display.steps import asked, verb_of
from jinx_envs.games.clocktower.display.town_square import Square
from jinx_envs.games.clocktower.model import events, speech
from jinx_envs.games.clocktower.model.terms import NONE


class TownTalk:
    limit = 400

    def __init__(self, first_actions: Sequence[int]) -> None:
        self._first, self.silence = first_actions, first_actions[events.PASS]

    def say(self, view: View) -> int | None:
        alone = {events.TO_TALK: self.silence, events.TO_WHISPER: self._first[events.TRUST]}
        return alone.get(request["prompt"]) if (request := asked(view)) else None

    def carriers(self, view: View) -> set[int]:
        if (request := asked(view)) is None:
            return set()
        legal = np.flatnonzero(view.action_mask).tolist()
        if request["prompt"] in (events.TO_TALK, events.TO_WHISPER):
            verbs = (events.PASS, *range(events.WHISPER, events.SHARE + 1))
            return {action for action in legal if verb_of(self._first, action)[0] in verbs}
        reporting = request["prompt"] > events.TO_WAKE and Square(view).verb == events.REPORT
        return set(legal if reporting else ())

    def weave(
        self, heard: Sequence[Heard], words: Mapping[int, str], names: Sequence[str]
    ) -> list[Heard]:
        woven: list[Heard] = []
        riding: dict[int, str] = {}
        aloud: dict[int, str] = {}
        town, decision = (1 << len(names)) - 1, -1
        for audience, event in heard:
            if event.kind == "chose":
                decision += 1
                if decision in words:
                    waiting = aloud if event["verb"] == events.PASS else riding
                    waiting[event["seat"]] = words[decision]
            elif audience & town == town:
                # The town hears nothing until all have chosen, and then the seats in order.
                speaker = event["seat"] if event.kind in ("said", "huddled") else len(names)
                for seat in sorted(seat for seat in aloud if seat < speaker):
                    woven.append((town, _alone(seat, NONE, aloud.pop(seat), names)))
            if event.kind in ("said", "whispered") and event["seat"] in riding:
                said = riding.pop(event["seat"])
                woven.append((audience, _with_words(event, audience, said, names)))
            else:
                woven.append((audience, event))
        return woven


def _alone(seat: int, listener: int, words: str, names: Sequence[str]) -> Event:
    verb = "says" if listener == NONE else "whispers"
    text = f"{names[seat]} {verb}, in its own words: {quoted(words)}"
    return Event("spoke", {"seat": seat, "listener": listener}, text, words)


def _with_words(event: Event, audience: int, words: str, names: Sequence[str]) -> Event:
    seat = event["seat"]
    if event.kind == "whispered" and (event["topic"], event["a"]) == (speech.TRUST, seat):
        return _alone(seat, (audience & ~(1 << seat)).bit_length() - 1, words, names)
    return replace(event, text=f"{event.text}, and adds: {quoted(words)}", words=words)


def structured(said: Sequence[Statement], history: Sequence[Event]) -> list[Statement]:
    """The statements, less those that only carried a whisper's words."""
    carriers, day, talk_round = set(), 0, 0
    for event in history:
        if event.kind == "dawn":
            day = event["day"]
        elif event.kind == "phase":
            talk_round = event["round"]
        elif event.kind == "spoke":
            carriers.add((day, talk_round, event["seat"]))
    return [each for each in said if (each.day, each.round, each.speaker) not in carriers]
