"""Each kind of agent as a player for the driver, with an optional screen before its eyes."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from jinx_agents.language import BudgetSpentError, runs
from jinx_benchmarks.benchmark.driver import Games, Player, Turn
from jinx_benchmarks.benchmark.retelling import Retelling
from jinx_benchmarks.playing import AgentError
from jinx_envs import Record, Table
from jinx_envs.engine import Event, Floats, View
from jinx_envs.engine.runtime.policy import Agent, has_memory, seated, words_of
from jinx_envs.engine.runtime.sampling import Indices
from jinx_envs.engine.runtime.stateful import Decisions, SeatStates, hears_events, is_stateful
from jinx_envs.engine.runtime.suspicion import Suspicions, check_suspicions
from jinx_training.opponents import FAILURES, describe_failure

T = TypeVar("T")


class Screen:
    """Stands between some seats and their games. This one changes nothing."""

    def __init__(self, games: Games) -> None:
        self.game = games.game

    def show(self, turn: Turn) -> None:
        """Change the observations and masks in place."""

    def tell(self, events: Sequence[Event], row: int, seat: int) -> Sequence[Event]:
        """The history that an agent with memory gets."""
        return events

    def revise(self, actions: Indices) -> Indices:
        """What is played in place of the agent's choices."""
        return actions


class Seats:
    """A policy. `number` tells an `AgentError` whose it is."""

    def __init__(self, agent: Any, games: Games, screen: Screen, number: int) -> None:
        self.agent, self.games, self.screen, self.number = agent, games, screen, number

    def weigh(self, turn: Turn) -> Any:
        return self.agent(turn.observation, turn.mask.copy())

    def suspicions(self, turn: Turn) -> Suspicions:
        answer = self.agent.suspect(turn.observation, turn.mask)
        return check_suspicions(self.games.game, answer, len(turn.games))

    def choose(self, turn: Turn) -> Indices:
        actions = self._ask(lambda rows: self.games.sample(rows, self.weigh(rows)), turn)
        return self.screen.revise(actions)

    def suspect(self, turn: Turn) -> Suspicions:
        """Each row's chances, clockwise from its own seat."""
        return self._ask(self.suspicions, turn)

    def _ask(self, question: Callable[[Turn], T], turn: Turn) -> T:
        self.screen.show(turn)
        try:
            return question(turn)
        except BudgetSpentError:
            raise
        except FAILURES as error:
            row, cause = _culprit(question, turn, error)
            record = Record.of(self.games.table(int(turn.games[row])))
            raise AgentError(cause, self.number, int(turn.seats[row]), record) from error

    def played(self, games: Indices, seats: Indices, actions: Indices) -> None:
        pass


def _culprit(question: Callable[[Turn], Any], turn: Turn, error: BaseException) -> tuple[int, str]:
    """The first row on which the agent fails alone, and how."""
    count = len(turn.games)
    if count == 1:
        return 0, describe_failure(error)
    for row in range(count):
        try:
            question(turn.rows([row]))
        except FAILURES as alone:
            return row, describe_failure(alone)
    return 0, f"{describe_failure(error)} (in a batch of {count}, and in no row alone)"


class _StatefulSeats(Seats):
    def __init__(self, agent: Any, games: Games, screen: Screen, number: int) -> None:
        super().__init__(agent, games, screen, number)
        self._listen: Any = None
        if hears_events(agent):
            plain = type(screen).tell is Screen.tell
            self._listen = games.listen() if plain else Retelling(games, screen.tell)
        self.states = SeatStates(agent, games.seeds, games.game.players, self._listen)

    def weigh(self, turn: Turn) -> Any:
        return self.states.probabilities(*turn)

    def suspicions(self, turn: Turn) -> Suspicions:
        answer = self.agent.suspect(*self.states.facing(*turn))
        return check_suspicions(self.games.game, answer, len(turn.games))

    def played(self, games: Indices, seats: Indices, actions: Indices) -> None:
        self.states.played(games, seats, actions)
        if isinstance(self._listen, Retelling):
            self._listen.played(games, seats)


class _MemorySeats(Seats):
    """Decides a row at a time. A batch keeps no events, so a table follows each game."""

    def __init__(self, agent: Any, games: Games, screen: Screen, number: int) -> None:
        super().__init__(agent, games, screen, number)
        self._tables: dict[int, Table] = {}
        self._said: dict[int, tuple[int, str]] = {}  # by row, an action and its words

    def choose(self, turn: Turn) -> Indices:
        one = super().choose
        return np.concatenate([one(turn.rows([row])) for row in range(len(turn.games))])

    def suspect(self, turn: Turn) -> Suspicions:
        one = super().suspect
        answers = [one(turn.rows([row])) for row in range(len(turn.games))]
        return {name: np.concatenate([each[name] for each in answers]) for name in answers[0]}

    def suspicions(self, turn: Turn) -> Suspicions:
        agent, view = self._facing(turn)
        answer = check_suspicions(self.games.game, agent.suspect(view))
        return {name: np.roll(chances, -turn.seats[0])[None] for name, chances in answer.items()}

    def _facing(self, turn: Turn) -> tuple[Any, View]:
        game, row, seat = self.games.game, int(turn.games[0]), int(turn.seats[0])
        table = self._tables[row] = self.games.table(row, self._tables.get(row))
        copies = self.games.seated.setdefault(row, {})
        if seat not in copies:
            copies[seat] = seated(self.agent, game, seat)
            runs.sit({seat: copies[seat]}, table, self.games.line_up)
        agent, observation = copies[seat], turn.observation[0]
        events = self.screen.tell(table.history(seat), row, seat)
        fields = game.layout.split(observation)
        view = View(seat, table.names, events, observation, turn.mask[0].copy(), fields, False)
        return agent, view

    def weigh(self, turn: Turn) -> Any:
        (agent, view), row = self._facing(turn), int(turn.games[0])
        before = _replacements(agent)
        answer = agent.decide(view)
        self.games.replaced[row] += _replacements(agent) - before
        if words := words_of(agent, self.games.game):
            self._said[row] = int(np.argmax(answer)), words
        return [answer]

    def played(self, games: Indices, seats: Indices, actions: Indices) -> None:
        for row, action in zip(games.tolist(), actions.tolist(), strict=True):
            meant, words = self._said.pop(row, (None, ""))
            if action == meant:  # a screen may have put another in its place
                self.games.words[row, len(self._tables[row].decisions)] = words


def _replacements(agent: Any) -> int:
    count = getattr(agent, "replaced", 0)
    return count if isinstance(count, int) else 0


def seat(agent: Agent, games: Games, screen: Screen, number: int) -> Seats:
    """An agent in whichever seats the driver asks it about. No agent gets the truth this way."""
    kind = _MemorySeats if has_memory(agent) else _StatefulSeats if is_stateful(agent) else Seats
    return kind(agent, games, screen, number)


class _Told:
    """An oracle as a stateful policy, given the truth of the rows that come next."""

    truth: Floats

    def __init__(self, oracle: Any) -> None:
        self._oracle, self.initial_state = oracle, oracle.initial_state

    def step(self, state: NDArray[Any], decisions: Decisions) -> Any:
        return self._oracle.step(state, decisions, self.truth)


class _OracleSeats(_StatefulSeats):
    def weigh(self, turn: Turn) -> Any:
        self.agent.truth = self.games.truth(turn.games)
        return super().weigh(turn)


def seat_oracle(oracle: Any, games: Games) -> Player:
    """The only player that sees the truth. Nothing that a user supplies is seated by this."""
    return _OracleSeats(_Told(oracle), games, Screen(games), -1)
