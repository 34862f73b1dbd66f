"""Plays given deals to their end, with any agents in the seats."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_agents.language import BudgetSpentError, LanguageAgent, runs
from jinx_agents.language.concurrency import concurrently
from jinx_envs import Batch, Game, Table
from jinx_envs.engine.runtime.policy import Actor, Agent, choose, has_memory, seated, words_of
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.sampling import Indices, PolicyError, Sampler
from jinx_training.opponents import FAILURES, describe_failure

Seating = Callable[[Indices], Indices]
"""From the dealt teams, the number of the agent in each seat. Both are (games, players)."""
_Moves = list[tuple[Indices, Indices]]  # for each step, the games still going and their actions


class Played(NamedTuple):
    """A row for each game, and but for `truncated` a column for each seat."""

    agents: Indices
    teams: Indices
    returns: NDArray[np.float64]
    truncated: NDArray[np.bool_]
    decisions: Indices
    replaced: Indices
    """The rise in the attribute `replaced` of an agent with memory."""
    records: dict[int, Record]
    """The games that were asked for, by row."""


class AgentError(PolicyError):
    """Agent number `agent` failed in `seat`, at the point where `record` stops."""

    def __init__(self, message: str, agent: int, seat: int, record: Record) -> None:
        super().__init__(message)
        self.agent, self.seat, self.record = agent, seat, record

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (str(self), self.agent, self.seat, self.record)


def alternating(first: int, agents: int, teams: Indices) -> Indices:
    """A seating, from game number `first` on, that goes round the table and shifts each game."""
    games, players = teams.shape
    return (first + np.arange(games)[:, None] + np.arange(players)) % agents


def is_costly(agent: Agent) -> bool:
    """Whether each of its games may cost money, or minutes."""
    return isinstance(agent, LanguageAgent) or getattr(agent, "costly", False) is True


def plays_singly(agent: Agent) -> bool:
    """A costly policy gains nothing from a batch, and each of its seats may hold megabytes."""
    return has_memory(agent) or is_costly(agent)


def play_games(
    game: Game[Any],
    agents: Sequence[Agent],
    seeds: Indices,
    seating: Seating,
    keep: Collection[int] = (),
) -> Played:
    """Each game's result depends on its own seed alone, whichever games it is played beside.

    `keep` lists the rows whose records are wanted.
    """
    batch = Batch(game, len(seeds))
    step = batch.reset(seeds=seeds)
    teams = batch.teams()
    count = len(seeds)
    counts = np.zeros_like(teams), np.zeros_like(teams)
    played = Played(
        seating(teams), teams, np.zeros(teams.shape), np.zeros(count, bool), *counts, {}
    )
    if any(plays_singly(agents[number]) for number in np.unique(played.agents)):
        _play_singly(game, agents, seeds, played, keep)
        return played
    games = np.arange(count)
    moves: _Moves = []
    actors = {number: Actor(batch, agents[number]) for number in np.unique(played.agents)}
    seats, observations, masks = step.seat, step.observation, step.action_mask
    while len(games):
        actions = np.empty(len(games), np.int64)
        acting = played.agents[games, seats]
        for number in np.unique(acting):
            rows = np.flatnonzero(acting == number)
            seen = games[rows], seats[rows], observations[rows], masks[rows]
            try:
                actions[rows] = actors[number].choose(*seen)
            except FAILURES as error:
                at, cause = _culprit(actors[number], seen, error)
                record = _recorded(game, seeds, moves, games[rows[at]])
                raise AgentError(cause, int(number), int(seats[rows[at]]), record) from error
        moves.append((games, actions))
        played.decisions[games, seats] += 1
        step = batch.step_games(games, actions)
        played.returns[games] += step.rewards
        played.truncated[games] = step.truncated
        seats, observations, masks = step.seat, step.observation, step.action_mask
        if step.ended.any():
            going = ~step.ended
            games, seats = games[going], seats[going]
            observations, masks = observations[going], masks[going]
    played.records.update({row: _recorded(game, seeds, moves, row) for row in keep})
    return played


def play_table(
    game: Game[Any],
    agents: Sequence[Agent],
    seed: int,
    replaced: Indices | None = None,
    line_up: Any = None,
) -> Table:
    """One game with its history, given an agent for each seat. It matches `play_games`.

    `line_up` tells it from a run's other games on the same deal.
    """
    table, sampler = Table(game), Sampler([seed])
    table.reset(seed)

    def attempt(seat: int, call: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return call(*arguments)
        except BudgetSpentError:
            raise
        except FAILURES as error:
            raise AgentError(describe_failure(error), seat, seat, Record.of(table)) from error

    def decide(seat: int) -> Any:
        return attempt(seat, players[seat].decide, table.view(seat))

    players = {seat: attempt(seat, seated, agent, game, seat) for seat, agent in enumerate(agents)}
    runs.sit(players, table, [line_up, [getattr(agent, "__name__", "") for agent in agents]])
    before = [_replacements(player) for player in players.values()]
    eager = {seat for seat, player in players.items() if runs.games_at_once([player]) > 1}
    answers: dict[int, Any] = {}
    while not table.over:
        seat = table.seat
        if seat not in eager:
            action = attempt(seat, choose, players[seat], table, seat, sampler)
        else:
            if seat not in answers:  # no decision changes what the others in its beat see
                seats = [each for each in table.owing if each in eager]
                answers = dict(zip(seats, concurrently(decide, seats, len(seats)), strict=True))
            masks = table.observe(seat)[1][None]
            action = int(attempt(seat, sampler.weighted, [answers.pop(seat)], masks)[0])
        table.play(seat, action, words_of(players[seat], game))
    runs.leave(players, game, table.returns, table.truncated)
    if replaced is not None:
        replaced += np.subtract([_replacements(player) for player in players.values()], before)
    return table


def _replacements(agent: Agent) -> int:
    count = getattr(agent, "replaced", 0)
    return count if isinstance(count, int) else 0


def _play_singly(
    game: Game[Any], agents: Sequence[Agent], seeds: Indices, played: Played, keep: Collection[int]
) -> None:
    def play(row: int) -> None:
        numbers = played.agents[row].tolist()
        seats = [agents[number] for number in numbers]
        try:
            table = play_table(game, seats, int(seeds[row]), played.replaced[row], numbers)
        except AgentError as error:
            error.agent = numbers[error.seat]
            raise
        played.returns[row], played.truncated[row] = table.returns, table.truncated
        np.add.at(played.decisions[row], [seat for seat, _ in table.decisions], 1)
        if row in keep:
            records[row] = Record.of(table)

    records: dict[int, Record] = {}
    for _ in concurrently(play, range(len(seeds)), runs.games_at_once(agents)):
        pass
    played.records.update(sorted(records.items()))


def _recorded(game: Game[Any], seeds: Indices, moves: _Moves, row: int) -> Record:
    table = Table(game)
    table.reset(int(seeds[row]))
    for games, actions in moves:
        if not table.over:
            table.play(table.seat, int(actions[np.searchsorted(games, row)]))
    return Record.of(table)


def _culprit(actor: Actor, seen: Sequence[NDArray[Any]], error: BaseException) -> tuple[int, str]:
    """The first row of a failed batch on which the policy fails alone, and how."""
    count = len(seen[0])
    for row in range(count):
        try:
            actor.choose(*(part[row : row + 1] for part in seen))
        except FAILURES as alone:
            return row, describe_failure(alone)
    row = error.row if isinstance(error, PolicyError) else 0
    cause = describe_failure(error)
    return row, f"{cause} (in a batch of {count}; no row fails when asked again alone)"
