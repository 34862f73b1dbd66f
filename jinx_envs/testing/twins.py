"""Pairs of games that differ in one chance answer or one action, played side by side."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from random import Random
from typing import Any, NamedTuple
from unittest.mock import patch

from jinx_envs.engine.runtime.table import Table
from jinx_envs.engine.state import MAX_PRESETS
from jinx_envs.testing.drivers import Actions, AECDriver, Driver, MakeEnv, drive, start
from jinx_envs.testing.promises import freeze

DEAL = -1


class Fork(NamedTuple):
    """Where a twin leaves the game: by presets, by an agent's action, or else by its seed."""

    step: int
    words: str
    presets: tuple[tuple[int, int], ...] = ()
    agent: Any = None


class Scouted:
    """A random game, with each place at which a twin could leave it."""

    def __init__(self, make_env: MakeEnv, seed: int, steps: int, rng: Random) -> None:
        self.make_env, self.seed, self.rng = make_env, seed, rng
        self.script: list[Actions] = []
        self._places: dict[str, list[Callable[[], Fork]]] = {}
        self._calls = 0
        driver = start(make_env, seed)
        table = driver.table
        if table is None:
            self._add("seed", Fork(DEAL, "the seed"))
        self._note_chance(table, DEAL)
        while driver.acting() and len(self.script) < steps:
            step, actions = len(self.script), driver.random_actions(rng)
            for agent, action in actions.items():
                if freeze(driver.choose(agent, rng, unlike=action)) != freeze(action):
                    words = f"the action of {agent} at step {step + 1}"
                    self._add("action", Fork(step, words, agent=agent))
            self.script.append(actions)
            driver.step(actions)
            self._note_chance(table, step)
        driver.env.close()

    def _add(self, kind: str, fork: Fork) -> None:
        self._places.setdefault(kind, []).append(lambda: fork)

    def _note_chance(self, table: Table | None, step: int) -> None:
        if table is None:
            return
        calls = table.chances()[self._calls :]
        self._calls += len(calls)
        earlier: dict[int, list[tuple[int, int]]] = {}
        for kind, outcomes, answer in calls:
            # Presets are taken in order, so this step's earlier answers are preset unchanged.
            kept = earlier.setdefault(kind, [])
            if len(outcomes) > 1 and len(kept) < MAX_PRESETS:
                when = "the deal" if step == DEAL else f"step {step + 1}"
                name = f"chance {table.game.chances[kind]!r}"
                fork = Fork(step, f"the {name} at {when}", tuple(kept))
                self._places.setdefault(name, []).append(self._other(fork, kind, outcomes, answer))
            kept.append((kind, answer))

    def _other(
        self, fork: Fork, kind: int, outcomes: Sequence[int], answer: int
    ) -> Callable[[], Fork]:
        def pick() -> Fork:
            changed = outcomes[outcomes.index(answer) - self.rng.randrange(1, len(outcomes))]
            return fork._replace(presets=(*fork.presets, (kind, changed)))

        return pick

    def forks(self, count: int) -> Iterator[Fork]:
        """Actions and chance by turns, and each kind of chance in turn, so rare ones are tried."""
        luck = [kind for kind in self._places if kind != "action"]
        self.rng.shuffle(luck)
        for i in range(count if self._places else 0):
            by_action = "action" in self._places and (i % 2 or not luck)
            kind = "action" if by_action else luck[i // 2 % len(luck)]
            yield self.rng.choice(self._places[kind])()


class Twins:
    """Two envs that share a scouted game up to a fork."""

    def __init__(self, game: Scouted, fork: Fork) -> None:
        self.game, self.fork = game, fork
        self.one, self.other = start(game.make_env, game.seed), drive(game.make_env())
        self.aware: set[Any] = set()
        """The agents whose own actions have differed, and who therefore know the twins apart."""

    def _dealing(self) -> AbstractContextManager[Any]:
        table, fork = self.other.table, self.fork
        if table is None or fork.step != DEAL:
            return nullcontext()
        # Not through reset's options, which a wrapper may drop.
        deal = table.deal
        return patch.object(table, "deal", lambda seed, _: deal(seed, fork.presets))

    def _part(self) -> bool:
        """Bring both to just after the fork. False if the rules refuse the changed answer."""
        game, fork = self.game, self.fork
        reseeded = fork.step == DEAL and not fork.presets
        try:
            with self._dealing():
                self.other.reset(game.rng.getrandbits(31) if reseeded else game.seed)
            table = self.other.table
            if fork.step != DEAL:
                for actions in game.script[: fork.step]:
                    self.one.step(actions)
                    self.other.step(actions)
                if table is not None:
                    table.queue(fork.presets, at=len(table.decisions))
                self._step(game.script[fork.step], fork.agent)
        except ValueError:
            if not fork.presets:
                raise
            return False
        if table is not None:
            table.clear_presets()
        return True

    def _step(self, actions: Actions, changed: Any = None) -> None:
        mirrored = {}
        for agent in self.other.acting():
            action = actions.get(agent)
            wish = {"unlike" if agent == changed else "like": action}
            mirrored[agent] = self.other.choose(agent, self.game.rng, **wish)
            if freeze(mirrored[agent]) != freeze(action):
                self.aware.add(agent)
        self.one.step(actions)
        self.other.step(mirrored)

    def _abreast(self) -> bool:
        """AEC skips idle seats, so its twins can reach different moments in the same step."""
        if not isinstance(self.one, AECDriver):
            return True
        return _moment(self.one) == _moment(self.other)

    def play(self, steps: int) -> Iterator[int]:
        """Pause at the fork and after each later step, giving the steps since the fork."""
        if not self._part():
            return
        for age in range(steps + 1):
            if not self._abreast():
                return
            yield age
            if not (self.one.acting() and self.other.acting()):
                return
            self._step(self.one.random_actions(self.game.rng))

    def close(self) -> None:
        self.one.env.close()
        self.other.env.close()


def _moment(driver: Driver) -> tuple[Any, ...]:
    table = driver.table
    return driver.acting(), table and (int(table.true_state.beats), table.owed)
