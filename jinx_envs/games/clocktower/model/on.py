"""The occasions that an ability can hook: `@on.death(MINSTREL)` above a rule.

A hook is called for every use of its ability, working or not, as `hook(s, use, ...)`. It takes
whichever of the occasion's values it names. Seats' own uses come first, then gained ones, then
the lot; hooks marked `last` come after all the others.
"""

from collections.abc import Callable
from typing import TypeVar

from jinx_envs.engine import rule
from jinx_envs.games.clocktower.model import catalogue as c
from jinx_envs.games.clocktower.model.terms import MAX_OCCASIONS, CharacterId

F = TypeVar("F", bound=c.Rule)

# What the caller makes of a hook's result.
IGNORED = "ignored"
UNTIL_TRUE = "until true"  # the first True ends the round
UNTIL_SEAT = "until seat"  # the first result other than NONE ends it
PASSED_ON = "passed on"  # it replaces the occasion's first value

OCCASIONS: list["Occasion"] = []


class Occasion:
    def __init__(
        self,
        name: str,
        values: str = "",
        result: str = IGNORED,
        lingering: bool = False,
        rare: bool = False,
    ) -> None:
        """A `rare` one first asks the plan whether any ability in the game has a hook for it."""
        self.rare = rare
        self.name, self.values, self.result = name, values.split(), result
        self.lingering, self.number = lingering, len(OCCASIONS)
        self.hooks: dict[CharacterId, c.Rule] = {}
        if self.number == MAX_OCCASIONS:
            raise ValueError(f"the state has room for {MAX_OCCASIONS} occasions")
        OCCASIONS.append(self)

    def __call__(
        self, ability: CharacterId, last: bool = False, lingering: bool = False
    ) -> Callable[[F], F]:
        """With `lingering`, a lot keeps this hook while its effects outlast its dawn."""

        def add(hook: F) -> F:
            if ability in self.hooks:
                raise ValueError(f"the {c.CHARACTERS[ability].name} has two hooks on.{self.name}")
            self.hooks[ability] = hook
            c.HEARS[ability] |= 1 << self.number
            c.HEARS_LAST[ability] |= last << self.number
            c.HEARS_LINGERING[ability] |= (lingering or self.lingering) << self.number
            return rule(hook)

        return add


arrival = Occasion("arrival")
"""The use has just come into being: by the deal, a change of character, a gain or a sale."""
briefing = Occasion("briefing")
"""The first night has begun, and with seven or more players evil has been introduced."""
change = Occasion("change")
"""Something has changed. The place for `effects.sustain`, and for nothing else."""
chosen = Occasion("chosen", "chooser seat")
"""The use `chooser` has picked `seat` at night, and is about to act."""
dawn = Occasion("dawn")
"""The night's deaths have been announced, and the lot is gone."""
shot = Occasion("shot", "target")
"""The use's owner has spent it on a public shot. Only one character can have this hook."""
nomination = Occasion("nomination", "nominator nominee", UNTIL_TRUE, lingering=True)
"""Before the vote. True executes the nominator at once."""
close = Occasion("close", "", UNTIL_TRUE, lingering=True)
"""Nominations have closed. After a True the game is settled, and every hook is called again."""
execution = Occasion("execution", "nominator seat", lingering=True)
"""An execution is announced, and has yet to kill. `nominator` may be NONE."""
dusk = Occasion("dusk")
"""The day is over, and its effects have yet to end."""
attack = Occasion("attack", "victim", UNTIL_SEAT)
"""A Demon's attack reaches a seat that is not safe. A seat returned takes it instead."""
dying = Occasion("dying", "victim cause killer", UNTIL_TRUE, lingering=True)
"""A seat that no effect shields is about to die. True prevents it. What is used up goes `last`."""
succession = Occasion("succession", "victim cause killer alive_before", UNTIL_SEAT)
"""A Demon has died. A seat returned becomes that Demon."""
own_death = Occasion("own_death", "worked cause killer")
"""The use's owner has died. `worked` is whether the use did, a moment before."""
death = Occasion("death", "victim cause killer")
"""Any seat has died. `killer` is a use, or NONE."""
verdict = Occasion("verdict", "teams", PASSED_ON)
"""The set `teams` would win now. Return those that do; with none, play goes on."""
end = Occasion("end")
"""`s.winner` has won, and seats are about to be paid."""

settled = Occasion("settled", rare=True)
"""It is now known who is impaired. The hook may queue deaths and lend abilities."""
speech = Occasion("speech", "speaker listener topic one other", lingering=True, rare=True)
"""A seat has spoken, aloud if `listener` is NONE. `one` and `other` are the first two parts."""
candidacy = Occasion("candidacy", "seat", UNTIL_TRUE, rare=True)
"""True keeps the seat from nominating. Its mask shows that, so go by what it believes."""
ballot = Occasion("ballot", "seat", UNTIL_TRUE, rare=True)
"""True makes the seat vote yes, if it can. The same caution holds."""
hush = Occasion("hush", "", UNTIL_TRUE, rare=True)
"""A vote is about to begin. True keeps it secret."""
tally = Occasion("tally", "voters", PASSED_ON, rare=True)
"""The set `voters` have voted yes. Return those whose votes count."""
vacancy = Occasion("vacancy", "", UNTIL_TRUE, rare=True)
"""No Demon lives. True keeps that from winning the game for good."""
result = Occasion("result", "winner", PASSED_ON, rare=True)
"""The game is over. Return the team that has won it."""

outsider_count = Occasion("outsider_count", "usual legal")
"""The character is dealt, and there are no uses yet. Return how many Outsiders are, of `legal`."""
