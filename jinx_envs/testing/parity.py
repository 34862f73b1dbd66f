"""One set of rules must give one game, whichever way it is run."""

import json
from random import Random
from typing import Any

import numpy as np

from jinx_envs.adapters.aec import JinxAECEnv
from jinx_envs.adapters.parallel import JinxParallelEnv
from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_seed
from jinx_envs.engine.registry import game_names, game_type, make_game
from jinx_envs.engine.runtime.batch import Batch
from jinx_envs.engine.runtime.records import Record
from jinx_envs.engine.runtime.table import Table
from jinx_envs.testing.neighbours import check_neighbours
from jinx_envs.testing.promises import BrokenPromiseError, blaming, difference, freeze
from jinx_envs.testing.secrecy import check_effort

_COMPILED_GAMES = 256


def _agree(who: str, table: Table, expected: dict[str, Any], found: dict[str, Any]) -> None:
    if expected != found:
        raise BrokenPromiseError(
            "parity",
            f"{who} and a compiled table differ in {difference(expected, found)}, "
            f"after {len(table.decisions)} decisions of seed {table.seed}",
        )


def _sight(seat: int, observation: Any, mask: Any) -> dict[str, Any]:
    return {"seat": seat, "observation": freeze(observation), "mask": freeze(mask)}


def _turn(table: Table, seat: int) -> dict[str, Any]:
    return _sight(seat, *table.observe(seat))


def _packed(seat: int, seen: dict[str, Any]) -> dict[str, Any]:
    return _sight(seat, seen["observation"], seen["action_mask"])


def _ending(table: Table) -> dict[str, Any]:
    seats = range(table.game.players)
    return {
        "state": table.snapshot(),
        "state()": freeze(table.state()),
        "last view": {seat: _turn(table, seat) for seat in seats},
        "history": {seat: table.history(seat) for seat in (None, *seats)},
        "returns": table.returns,
    }


def _settle(who: str, table: Table, totals: Any, terminated: Any, truncated: Any) -> None:
    # A batch pays in float32.
    close = np.allclose(totals, table.returns, rtol=1e-4, atol=1e-4)
    expected = {"rewards": True, "ending": (not table.truncated, table.truncated)}
    _agree(who, table, expected, {"rewards": close, "ending": (terminated, truncated)})


def _play_uncompiled(table: Table, rng: Random) -> None:
    """Play a dealt table to its end, beside the same rules as plain Python."""
    plain = Table(table.game, max_cycles=table.max_cycles, compiled=False)
    plain.reset(table.seed)
    while not table.over:
        seat, idle = table.seat, rng.randrange(table.game.players)
        expected, found = (
            {"state": each.snapshot(), **_turn(each, seat), "other seat": _turn(each, idle)}
            for each in (table, plain)
        )
        _agree("the uncompiled rules", table, expected, found)
        action = int(rng.choice(np.flatnonzero(table.observe(seat)[1]).tolist()))
        plain.play(seat, action)  # first, since it raises where compiled rules might crash
        table.play(seat, action)
    _agree("the uncompiled rules", table, _ending(table), _ending(plain))


def _restarted(done: Table) -> Table:
    table = Table(done.game, max_cycles=done.max_cycles)
    table.reset(done.seed)
    return table


def _replay_aec(done: Table) -> None:
    table, agents = _restarted(done), done.game.agents
    env = JinxAECEnv(done.game, max_cycles=done.max_cycles, illegal="raise")
    env.reset(done.seed)
    totals = np.array([env.rewards[agent] for agent in agents])
    for seat, action in done.decisions:
        found = _packed(agents.index(env.agent_selection), env.last()[0])
        _agree("the AEC env", table, _turn(table, seat), found)
        table.play(seat, action)
        env.step(action)
        totals += [env.rewards[agent] for agent in agents]
    _agree("the AEC env", done, _ending(done), _ending(env.table))
    _settle("the AEC env", done, totals, *env.last()[2:4])


def _replay_parallel(done: Table) -> None:
    table, agents = _restarted(done), done.game.agents
    env = JinxParallelEnv(done.game, max_cycles=done.max_cycles, illegal="raise")
    seen, _ = env.reset(done.seed)
    totals, endings = np.zeros(len(agents)), []
    while env.agents:
        actions = {}
        for owing in env.table.owing:
            seat, action = done.decisions[len(table.decisions)]
            # This also shows that a sealed choice leaves the later seats of its beat unaffected.
            found = _packed(owing, seen[agents[owing]])
            _agree("the Parallel env", table, _turn(table, seat), found)
            table.play(seat, action)
            actions[agents[seat]] = action
        seen, rewards, *endings, _ = env.step(actions)
        totals += [rewards[agent] for agent in agents]
    _agree("the Parallel env", done, _ending(done), _ending(env.table))
    _settle("the Parallel env", done, totals, *(all(flags.values()) for flags in endings))


def _replay_batch(done: Table, compiled: bool) -> None:
    table, who = _restarted(done), "a Batch" if compiled else "a Batch of uncompiled rules"
    batch = Batch(done.game, 1, done.seed, max_cycles=done.max_cycles, compiled=compiled)
    step, totals = batch.reset(), np.zeros(done.game.players)
    for seat, action in done.decisions:
        found = _sight(int(step.seat[0]), step.observation[0], step.action_mask[0])
        _agree(who, table, _turn(table, seat), found)
        table.play(seat, action)
        step = batch.step([action])
        totals += step.rewards[0]
    _settle(who, done, totals, step.terminated[0], step.truncated[0])
    finals = np.stack([done.observe(seat)[0] for seat in range(done.game.players)])
    found = {"final_observation": freeze(step.final_observation[0])}
    _agree(who, done, {"final_observation": freeze(finals)}, found)


def _replay_record(done: Table) -> None:
    record = Record.from_dict(json.loads(json.dumps(Record.of(done).as_dict())))
    kind = type(done.game)
    if record.game in game_names() and game_type(record.game) is kind:
        table = record.replay()
    else:  # a record finds its game by name, and this one is not registered
        table = Table(kind(**record.options), max_cycles=record.max_cycles)
        table.reset(record.seed)
        for seat, action in record.actions:
            table.play(seat, action)
    _agree("a replayed record", done, _ending(done), _ending(table))


def _compare(table: Table, rng: Random) -> None:
    try:
        _play_uncompiled(table, rng)
        if table.decisions:  # a batch skips a game that ends before anyone decides
            _replay_aec(table)
            _replay_parallel(table)
            _replay_batch(table, compiled=False)
            _replay_batch(table, compiled=True)
            _replay_record(table)
    except IndexError as error:  # from uncompiled rules; compiled ones would go on in silence
        raise BrokenPromiseError("bounds", f"in the game of seed {table.seed}, {error}") from error


def check_parity(
    game: str | Game[Any],
    *,
    games: int = 5,
    seed: int = 0,
    max_cycles: int | None = None,
    **options: Any,
) -> int:
    """Raise `BrokenPromiseError` unless every way of running a game agrees on random games.

    The ways are compiled and uncompiled rules, AEC, Parallel, `Batch` and a replayed record.
    No rule may reach outside its arrays, or into a neighbouring game of a `Batch`.
    Other keywords are the game's options. Returns the number of decisions compared.
    """
    check_effort(games=games)
    rng, decisions = Random(check_seed(seed)), 0
    table = Table(make_game(game, **options), max_cycles=max_cycles)
    for _ in range(games):
        table.reset(rng.getrandbits(63))
        with blaming("parity", f"the game of seed {table.seed}"):
            _compare(table, rng)
        decisions += len(table.decisions)
    if not decisions:
        raise BrokenPromiseError("parity", "nothing was compared: no game had a decision")
    with blaming("parity", f"a Batch of seed {seed}"):
        check_neighbours(table.game, _COMPILED_GAMES, seed, max_cycles)
    return decisions
