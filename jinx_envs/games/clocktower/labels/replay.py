"""The few facts that no event carries. They are read from the rules' own state, by replaying.

No other module of the labeller touches the state or calls a rule.
"""

from itertools import islice
from typing import Any

from jinx_envs.engine import has
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.clocktower import cast
from jinx_envs.games.clocktower.characters.experimental import lleech
from jinx_envs.games.clocktower.characters.trouble_brewing import spy
from jinx_envs.games.clocktower.model import state as g
from jinx_envs.games.clocktower.model.effects import SOURCE, TARGETS
from jinx_envs.games.clocktower.model.terms import LOT
from jinx_envs.games.clocktower.rules import stages
from jinx_envs.games.clocktower.rules.resolution import settle


class Replay:
    """A time is a number of decisions made. Nothing is replayed until someone asks."""

    def __init__(self, table: Table) -> None:
        self._table = table
        self._states: dict[tuple[int, bool], Any] = {}
        self._marks: dict[int, list[int]] = {}

    def _after(self, decisions: int, compiled: bool) -> Table:
        return next(islice(Record.of(self._table).steps(compiled), decisions, None))

    def _state(self, decisions: int, compiled: bool = True) -> Any:
        """Only a plain state can be given to a rule: a compiled one's small integers overflow."""
        key = decisions, compiled and self._table.compiled
        if key not in self._states:
            self._states[key] = self._after(*key).true_state
        return self._states[key]

    def woke(self, decisions: int, seat: int) -> bool:
        """Whether a seat woke last night for an ability of its own."""
        return has(int(self._state(decisions).woke), seat)

    def impaired(self, decisions: int, seat: int) -> bool:
        return has(int(self._state(decisions).impaired), seat)

    def is_host(self, decisions: int, seat: int) -> bool:
        """Whether a living Lleech has the seat as its host."""
        return has(lleech.hosts(self._state(decisions, compiled=False)), seat)

    def target(self, decisions: int, seat: int, ability: int, by_lot: bool) -> int:
        """The seat that one of a seat's abilities is aimed at, or NONE."""
        s = self._state(decisions)
        for use in [LOT] if by_lot else range(LOT):
            if s.ability[use] == ability and s.owner[use] == seat:
                rows = s.effects[: s.effect_count].tolist()
                aims = [row[TARGETS] for row in rows if row[SOURCE] == use]
                return max(aims, default=0).bit_length() - 1
        return cast.NONE

    def marks(self, decisions: int, seat: int) -> int:
        """A seat's marks in the Grimoire, just before the dawn that followed these decisions."""
        if decisions not in self._marks:
            s = self._before_dawn(decisions).true_state
            self._marks[decisions] = [spy.marks(s, seat) for seat in range(s.players)]
        return self._marks[decisions][seat]

    def _before_dawn(self, decisions: int) -> Table:
        """Dawn clears some marks, and comes between two decisions. So the last goes by stages."""
        source, last = self._table, decisions - 1
        presets = [(kind, answer) for at, kind, answer in source.presets if at == last]
        if decisions:
            table = self._after(last, compiled=False)
            table.queue(presets, last)
            stages.apply(table.true_state, *source.decisions[last])
        else:
            assert source.seed is not None
            table = Table(source.game, compiled=False, paced=True)
            table.deal(source.seed, presets)
        s = table.true_state
        while s.stage != g.DAWN:
            s.beats_left = 0
            stages.run_stage(s)
            if s.unsettled:
                settle(s)
        return table


_DEALS: dict[tuple[Any, ...], bool] = {}


def can_deal(table: Table, characters: tuple[int, ...]) -> bool:
    """Whether the set-up rules can put all these characters in play at this table."""
    game = table.game
    key = (game.players, game.options.characters, characters)
    if key not in _DEALS:
        # The deal looks for a Minion that makes room for them, but not for a Townsfolk that does.
        script = cast.members_of(game.options.characters)
        others = ((each,) for each in script if cast.TYPE_OF[each] == cast.TOWNSFOLK)
        spare = Table(game, compiled=table.compiled, paced=True)
        _DEALS[key] = any(_deals(spare, {*characters, *more}) for more in [(), *others])
    return _DEALS[key]


def _deals(table: Table, characters: set[int]) -> bool:
    try:
        table.reset(0, {"deal": [cast.CHARACTERS[each].id for each in characters]})
    except ValueError:
        return False
    return True
