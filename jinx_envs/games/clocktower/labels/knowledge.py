"""The two standpoints from which a report is judged: the town's, and the Storyteller's."""

from dataclasses import dataclass

from jinx_envs.engine.runtime.table import Table
from jinx_envs.games.clocktower import cast, topics
from jinx_envs.games.clocktower.cast import NONE
from jinx_envs.games.clocktower.labels.history import Clue, Grimoire, History, Public, Speech
from jinx_envs.games.clocktower.labels.replay import Replay, can_deal
from jinx_envs.games.clocktower.labels.schedule import night_steps, step_of


class Setup:
    """What the rules of set-up allow at a table. A free seating lifts them all."""

    def __init__(self, table: Table) -> None:
        game, self._table = table.game, table
        self.players: int = game.players
        self.script = frozenset(cast.members_of(game.options.characters))
        self.abilities = self.script | frozenset(cast.members_of(game.options.for_sale))
        self.free = any(game.chances[kind] == "free_seating" for _, kind, _ in table.presets)
        self.evil_seats = 1 + int(cast.USUAL_MINIONS[self.players])

    def allows(self, *characters: int) -> bool:
        """Whether these characters can all be in play."""
        on_script = self.script.issuperset(characters)
        return on_script and (self.free or can_deal(self._table, characters))


@dataclass(frozen=True)
class Town:
    """What everyone knows of the night or day that a report is dated to. It holds no secret."""

    setup: Setup
    public: Public
    speaker: int
    topic: int
    date: int
    today: int

    @property
    def lot(self) -> int:
        """The lot whose buyer could have learnt something then, or NONE."""
        if not topics.TOPICS[self.topic].by_day:
            return self.public.lots.get(self.date - 1, NONE)
        sold = self.date < self.today  # the auction follows the talk
        return self.public.lots.get(self.date, NONE) if sold else NONE

    def may_exist(self, ability: int) -> bool:
        """Whether some seat could have had an ability then, as its own or as the lot."""
        return ability == self.lot or self.setup.allows(ability)

    @property
    def alive(self) -> frozenset[int]:
        """The seats that could have been alive when the topic's turn came."""
        if topics.TOPICS[self.topic].by_day:
            return self.public.alive_at_dawn[self.date]
        ahead = night_steps(self.date)[max(step_of(self.topic, self.date), 0) :]
        sources = (topics.TOPICS[step].source for step in ahead if step in topics.TOPICS)
        attack_ahead = any(
            source in self.setup.abilities and cast.TYPE_OF[source] == cast.DEMON
            for source in sources
        )
        return (self.public.alive_at_dusk if attack_ahead else self.public.alive_at_dawn)[self.date]

    @property
    def died_that_night(self) -> frozenset[int]:
        return self.public.alive_at_dusk[self.date] - self.public.alive_at_dawn[self.date]

    @property
    def recent_death(self) -> bool:
        """Whether anyone died that night, or on the day before it."""
        before = self.public.alive_at_dawn.get(self.date - 1, frozenset())
        return bool(before - self.public.alive_at_dawn[self.date])


@dataclass(frozen=True)
class Truth:
    """What was so when a clue was given or, if it was made up, when it would have been."""

    grimoire: Grimoire
    speech: Speech
    clue: Clue | None
    """The speaker's real clue of that topic and date, if it had one."""
    history: History
    replay: Replay

    @property
    def speaker(self) -> int:
        return self.speech.speaker

    @property
    def date(self) -> int:
        return self.speech.date

    @property
    def seats(self) -> range:
        return range(len(self.grimoire.characters))

    @property
    def time(self) -> int:
        """For `replay`: just before a question that was really put, or else that day's dawn."""
        if self.clue and topics.TOPICS[self.clue.topic].by_day:
            return self.grimoire.decisions - 1
        return self.history.dawns[self.date].decisions

    def character(self, seat: int) -> int:
        return self.grimoire.characters[seat]

    def type(self, seat: int) -> int:
        return cast.CHARACTERS[self.character(seat)].type

    def evil(self, seat: int) -> bool:
        return seat in self.grimoire.evil

    def alive(self, seat: int) -> bool:
        return seat in self.grimoire.alive

    def clockwise(self, start: int) -> list[int]:
        """Every seat, from `start`."""
        return [*self.seats[start:], *self.seats[:start]]
