"""Other libraries' games, each driven by the quickest ordinary route that we know."""

import random
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any, NamedTuple

import numpy as np

from jinx_benchmarks.speed.drivers import Play, Seen, as_mask, drive_many, drive_one, play_aec
from jinx_envs.engine.runtime.sampling import Indices


def play_pettingzoo(games: int, seed: int) -> Play:
    import pettingzoo

    return play_aec(pettingzoo.make("aec", "classic/tictactoe-v3"), seed)


def play_open_spiel(name: str, games: int, seed: int) -> Play:
    import pyspiel

    game = pyspiel.load_game(name)
    # An observer fills an array in place, where `observation_tensor` would build a list.
    observer = import_module("open_spiel.python.observation").make_observation(game)
    luck = random.Random(seed + 1).random
    state = game.new_initial_state()

    def next_decision() -> Seen:
        nonlocal state
        while (player := state.current_player()) < 0:
            if state.is_terminal():
                state = game.new_initial_state()
            else:
                state.apply_action(_outcome(state.chance_outcomes(), luck()))
        observer.set_from(state, player)
        return observer.tensor.copy(), as_mask(state.legal_actions_mask())

    def step(action: int) -> Seen:
        state.apply_action(action)
        return next_decision()

    return drive_one(next_decision(), step, seed)


def _outcome(outcomes: list[tuple[int, float]], luck: float) -> int:
    for outcome, chance in outcomes:
        luck -= chance
        if luck < 0:
            return outcome
    return outcomes[-1][0]


def play_pgx(games: int, seed: int, *, choice_inside: bool = False) -> Play:
    import jax

    # On one core, handing each step to another thread only costs time.
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    import pgx
    from pgx.experimental import act_randomly, auto_reset

    env = pgx.make("tic_tac_toe")
    step_all = jax.vmap(auto_reset(env.step, env.init))

    def advance(state: Any, key: Any, actions: Any) -> tuple[Any, Any]:
        keys = jax.random.split(key, games + 2)
        if actions is None:
            actions = act_randomly(keys[1], state.legal_action_mask)
        return step_all(state, actions, keys[2:]), keys[0]

    compiled = jax.jit(advance)
    key, deal = jax.random.split(jax.random.PRNGKey(seed % 2**31))
    state = jax.jit(jax.vmap(env.init))(jax.random.split(deal, games))

    def look() -> Seen:
        # Reading an array waits until the step that makes it has finished.
        return np.asarray(state.observation), np.asarray(state.legal_action_mask)

    def step(actions: Indices | None) -> Seen:
        nonlocal state, key
        state, key = compiled(state, key, actions)
        return look()

    def play(turns: int) -> int:
        for _ in range(turns):
            step(None)
        return turns * games

    return play if choice_inside else drive_many(look(), step, seed)


class Peer(NamedTuple):
    library: str
    game: str
    interface: str
    needs: str
    """The module that the `peers` extra brings for it."""
    beside: tuple[str, ...]
    """The interfaces of Jinx that are compared with it."""
    start: Callable[[int, int], Play]
    """Takes the size of a batch, which a single game ignores, and a seed."""

    @property
    def installed(self) -> bool:
        return find_spec(self.needs) is not None


PEERS = {
    "PettingZoo": Peer("PettingZoo", "tictactoe", "AEC", "pygame", ("AEC",), play_pettingzoo),
    "OpenSpiel": Peer(
        "OpenSpiel",
        "tic_tac_toe",
        "Python",
        "pyspiel",
        ("AEC",),
        partial(play_open_spiel, "tic_tac_toe"),
    ),
    "hanabi": Peer(
        "OpenSpiel",
        "hanabi",
        "Python",
        "pyspiel",
        ("AEC", "Batch"),
        partial(play_open_spiel, "hanabi"),
    ),
    "Pgx": Peer("Pgx", "tic_tac_toe", "jit + vmap", "pgx", ("Batch",), play_pgx),
    "Pgx, own choice": Peer(
        "Pgx",
        "tic_tac_toe",
        "jit + vmap, own choice",
        "pgx",
        ("Batch",),
        partial(play_pgx, choice_inside=True),
    ),
}
