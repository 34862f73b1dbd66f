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
from jinx_envs.games.clocktower.model import state as g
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


_UNHEARD = ("ended", "token", "became")
_DECLARED = {
    "alsaahir": "{0} named every Minion and Demon",
    "cultleader": "every good seat joined the cult of {1}",
    "damsel": "{0} guessed that {1} had the Damsel's ability",
    "riot": "{0} stopped the riot, which wins for good only if just one Riot lives",
}


class Ending:
    """`cause` is "no demon", "two alive", "time", or the id of the ability that decided it.

    Where an ability and a general rule gave the same team the game at once, it is the rule.
    """

    def __init__(self, table: Table) -> None:
        self._s, self._names, self._told = readable(table), table.names, table.history(None)
        self._today = [*takewhile(lambda event: event.kind != "night", reversed(self._told))][::-1]
        # Until the last word, which is a Heretic's, this is the team that met a condition to win.
        self.winner = self._s.winner ^ self._s.overturned
        self.cause, self._reason = self._find()
        if self._s.overturned:
            self._reason += f". That would win for {TEAMS[self.winner]}, but a Heretic reverses it"
            self.cause, self.winner = "heretic", self._s.winner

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
        if s.decree:
            fate = "an Atheist is in play" if self.winner == GOOD else "no sober Atheist is in play"
            return "atheist", f"the town executed the Storyteller, and {fate}"
        if declared := self._by_declaration():
            return declared
        if found := self._extra_day():
            return "mastermind", found
        if self.winner == GOOD and not (grimoire.living_demons(s) or self._is_godless()):
            return "no demon", self._no_demon()
        living = members_of(s.alive | s.feigning)
        if self.winner != GOOD and len(living) <= 2:
            left = listed([self._who(seat) for seat in living]) or "nobody"
            last = _latest(self._told, "killed")
            return "two alive", f"{self._fate(last)}, which left only {left} alive"
        return self._by_ability()

    def _is_godless(self) -> bool:
        return bool(self._s.users[cast.ATHEIST] & self._s.proxied)

    def _by_declaration(self) -> tuple[str, str] | None:
        """A declaration that ends the game is the last thing that the town hears."""
        heard = [event for event in self._today if event.kind not in _UNHEARD]
        if not heard or heard[-1].kind != "declared":
            return None
        last = heard[-1]
        source = catalogue.TOPICS[last["topic"]].source
        if catalogue.CHARACTERS[source].id not in _DECLARED:
            return None
        cause = catalogue.CHARACTERS[source].id
        about = self._who(last["a"]) if last["a"] != NONE else ""
        return cause, _DECLARED[cause].format(self._who(last["seat"]), about)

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
                if s.night:
                    choice = "all" if self.winner != GOOD else "not all"
                    return f"{start}, and {choice} of the Al-Hadikhia's three chose life"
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
        if fall is None and cast.SUMMONER in (
            e["character"] for e in changes if e.kind == "became"
        ):
            return "no Demon lives, and no Summoner is left to make one"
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
        if found := self._by_a_later_ability():
            return found
        if s.executed == NONE:
            for use in self._working("mayor") if grimoire.living(s) == 3 else ():
                if grimoire.team_of(s, s.owner[use]) == self.winner:
                    quiet = "the day ended with three alive and no execution"
                    return "mayor", f"{quiet}, which wins for {self._holder(use)}"
            for use in self._working("vortox"):
                return "vortox", f"nobody was executed today, which wins for {self._holder(use)}"
        return "", "a character's ability decided the game"

    def _by_a_later_ability(self) -> tuple[str, str] | None:
        s = self._s
        for use in self._working("wizard"):
            if effects.marked(s, use, MARKED) and grimoire.team_of(s, s.owner[use]) == self.winner:
                return "wizard", f"{self._holder(use)} had wished to win, and the day is over"
        for demon in ("leviathan", "riot"):
            if uses := self._working(demon):
                return demon, self._by_daylight(self._holder(uses[0]))
        if self.winner != GOOD and not grimoire.living_demons(s) and not self._is_godless():
            return (
                "summoner",
                "an Alchemist with the Summoner's ability died before it could summon",
            )
        return None

    def _by_daylight(self, demon: str) -> str:
        """The Leviathan and Riot end a game by their own rule, or by one of their jinxes."""
        s, last = self._s, _latest(self._today, "executed", "nominated")
        death = _latest(self._today, "killed")
        at_dusk = s.stage == g.EVENING
        if self.winner == GOOD and at_dusk:
            return f"a Mayor saw day {s.day} end with no execution, against {demon}"
        if self.winner == GOOD:
            return f"{demon} nominated a seat that was guarded against it, and had it executed"
        if at_dusk:
            return f"day {s.day} ended, which wins for {demon}"
        if last and last.kind == "executed" and death is None:
            return (
                f"{self._who(last['seat'])} was one good seat too many to execute, against {demon}"
            )
        return f"{self._fate(death)}, and was a grandchild, which wins for {demon}"

    def _by_execution(self, seat: int) -> tuple[str, str] | None:
        for use in self._working("goblin"):
            if self._s.owner[use] == seat and self._s.memory[use] == self._s.day:
                return "goblin", f"{self._holder(use)} said what it was, and was executed"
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
