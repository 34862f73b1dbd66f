"""Why a finished game ended as it did, read from a spectator's events and the last Grimoire."""

from collections.abc import Sequence
from itertools import takewhile

from jinx_envs.engine import Event
from jinx_envs.engine.narration import listed
from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.display.wording import TEAMS, name_of
from jinx_envs.games.clocktower.labels.replay import readable
from jinx_envs.games.clocktower.mechanics import effects, grimoire
from jinx_envs.games.clocktower.model import catalogue, terms
from jinx_envs.games.clocktower.model.effects import MARKED
from jinx_envs.games.clocktower.model.terms import BY_ABILITY, GOOD, LOT, NONE, members_of

_FATES = {
    terms.EXECUTION: "was executed",
    terms.ATTACK: "was killed by an attack",
    terms.OWN_ATTACK: "died by its own attack",
    terms.SHOT: "was shot by the Slayer",
    terms.CURSE: "died of the Witch's curse",
    terms.MADNESS: "died for breaking the Harpy's madness",
    terms.HOST_LOST: "died with its host",
    terms.FEIGNED: "seemed to die",
    terms.LAPSE: "lost the ability that kept it alive",
}


class Ending:
    """`cause` is "no demon", "two alive", "time", or the id of the ability that decided it.

    Where an ability and a general rule gave the same team the game at once, it is the rule.
    """

    def __init__(self, table: Table) -> None:
        self._s, self._names, self._told = readable(table), table.names, table.history(None)
        self._today = [*takewhile(lambda event: event.kind != "night", reversed(self._told))][::-1]
        self.winner = self._s.winner
        self.cause, self._reason = self._find()

    @property
    def text(self) -> str:
        who = "Nobody" if self.winner == NONE else TEAMS[self.winner].capitalize()
        teams = {event["seat"]: event["evil"] for event in self._told if event.kind == "became"}
        notes = [
            f" {self._names[seat]} changes team and wins too, as a Politician whose vote lost it."
            for seat, team in teams.items()
            if team != grimoire.team_of(self._s, seat)
        ]
        return f"{who} wins: {self._reason}.{''.join(notes)}"

    def _find(self) -> tuple[str, str]:
        s = self._s
        if self.winner == NONE:
            return "time", f"day {s.day} was the last, and neither team had won by its end"
        if found := self._extra_day():
            return "mastermind", found
        if self.winner == GOOD and not grimoire.living_demons(s):
            return "no demon", self._no_demon()
        living = members_of(s.alive | s.feigning)
        if self.winner != GOOD and len(living) <= 2:
            left = listed([self._who(seat) for seat in living]) or "nobody"
            last = _latest(self._told, "killed")
            return "two alive", f"{self._fate(last)}, which left only {left} alive"
        return self._by_ability()

    def _who(self, seat: int, ability: int = NONE) -> str:
        character = self._s.character[seat]
        borrowed = (
            "" if ability in (NONE, character) else f", with the {name_of(ability)}'s ability"
        )
        return f"{self._names[seat]} (the {name_of(character)}{borrowed})"

    def _fate(self, death: Event | None) -> str:
        assert death
        cause = death["cause"]
        fate = _FATES.get(cause) or f"was killed by the {name_of(cause - BY_ABILITY)}'s ability"
        return f"{self._who(death['seat'])} {fate}"

    def _working(self, character: str) -> list[int]:
        return members_of(grimoire.working_uses(self._s, cast.NUMBERS[character]))

    def _holder(self, use: int) -> str:
        return self._who(self._s.owner[use], self._s.ability[use])

    def _extra_day(self) -> str:
        s, executed = self._s, _latest(self._today, "executed")
        for use in self._working("mastermind"):
            if s.memory[use] >> self.winner & 1:
                start = f"the Demon was executed, but {self._holder(use)} won evil one more day"
                if executed is None:
                    return f"{start}, on which nobody was executed"
                victim = f"{self._who(executed['seat'])}, who was {TEAMS[1 - self.winner]}"
                return f"{start}, on which the town executed {victim}"
        return ""

    def _no_demon(self) -> str:
        s = self._s
        demons = grimoire.seats_of(s, terms.ANY_DEMON)
        changes = [event for event in self._told if event.kind in ("killed", "became")]
        deaths = [event for event in changes if event.kind == "killed"]
        fall = next((event for event in deaths[::-1] if demons >> event["seat"] & 1), None)
        if fall is None:
            return "the last Demon was changed into another character, so no Demon lives"
        reason = f"{self._fate(fall)}, and no Demon lives"
        twins = s.users[cast.NUMBERS["eviltwin"]] and fall not in self._today
        return reason + (". The Evil Twin had held that win back until now" if twins else "")

    def _by_ability(self) -> tuple[str, str]:
        s, last = self._s, _latest(self._today, "declared", "executed", "asked")
        if last and last.kind == "declared":
            source = catalogue.TOPICS[last["topic"]].source
            if source == cast.NUMBERS["klutz"]:
                pointed = f"pointed at {self._who(last['a'])}, who counted as evil"
                return "klutz", f"{self._who(last['seat'], source)} died, and {pointed}"
        if last and last.kind == "executed" and (found := self._by_execution(last["seat"])):
            return found
        if s.executed == NONE:
            for use in self._working("mayor") if grimoire.living(s) == 3 else ():
                if grimoire.team_of(s, s.owner[use]) == self.winner:
                    quiet = "the day ended with three alive and no execution"
                    return "mayor", f"{quiet}, which wins for {self._holder(use)}"
            for use in self._working("vortox"):
                return "vortox", f"nobody was executed today, which wins for {self._holder(use)}"
        return "", "a character's ability decided the game"

    def _by_execution(self, seat: int) -> tuple[str, str] | None:
        s, saint = self._s, cast.NUMBERS["saint"]
        loses = grimoire.team_of(s, seat) != self.winner
        if s.executed_dead == seat and loses and self._had(seat, saint):
            return "saint", f"{self._who(seat, saint)} was executed, which loses its team the game"
        for use in self._working("fearmonger") if loses else ():
            if s.owner[use] == s.block_nominator and effects.marked(s, use, MARKED) >> seat & 1:
                chosen = f"had chosen {self._who(seat)} by night"
                return "fearmonger", f"{self._holder(use)} {chosen}, and got them executed"
        for use in self._working("eviltwin"):
            if (effects.marked(s, use, MARKED) | 1 << s.owner[use]) >> seat & 1:
                pair = "the good one of its pair of twins" if s.owner[use] == seat else ""
                twin = pair or f"the good twin of {self._holder(use)}"
                return "eviltwin", f"the town executed {self._who(seat)}, {twin}"
        return None

    def _had(self, seat: int, ability: int) -> bool:
        s = self._s
        return any((s.owner[use], s.ability[use]) == (seat, ability) for use in range(LOT + 1))


def _latest(told: Sequence[Event], *kinds: str) -> Event | None:
    return next((event for event in reversed(told) if event.kind in kinds), None)
