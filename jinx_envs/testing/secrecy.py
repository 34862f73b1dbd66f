"""Games that differ only in what a seat cannot know must look the same to it, byte for byte."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

from jinx_envs.adapters.aec import JinxAECEnv
from jinx_envs.adapters.parallel import JinxParallelEnv
from jinx_envs.engine.game import Game
from jinx_envs.engine.options import check_seed, check_whole
from jinx_envs.engine.runtime.table import Table
from jinx_envs.testing.drivers import AECDriver, Driver, MakeEnv, start
from jinx_envs.testing.promises import BrokenPromiseError, difference, freeze
from jinx_envs.testing.twins import Scouted, Twins

Knows = Callable[[Any, Any], Any]
MAX_EFFORT = 1_000_000
_MAX_IDLE = 10_000


@dataclass
class Comparisons:
    """How often two views that had to be equal were compared."""

    redeals: int = 0
    """A seat's view before and after a redeal that changed the state."""
    twins: int = 0
    """A seat's views of twin games, while it was entitled to the same in both."""
    pictures: int = 0
    """Those of either sort that took in text and picture too."""


def check_effort(**amounts: int) -> None:
    for name, amount in amounts.items():
        check_whole(name, amount, 1, MAX_EFFORT)


def _facts(table: Table) -> dict[str, Any]:
    return {k: v for k, v in table.snapshot().items() if k not in ("seed", "rng", "reward")}


def _entitlement(table: Table, seat: int) -> Any:
    """What the rules let a seat know, or None if the game cannot say."""
    known: Any = table.game.entitled(table.true_state, table.history(None), seat)
    if known is None:
        # A fixed seed takes every state that the seat cannot tell apart to the same one.
        redealt = table.redealt(seat, 0)
        known = redealt and _facts(redealt)
    return None if known is None else (known, table.returns[seat])


def _view(table: Table, seat: int) -> dict[str, Any]:
    observation, mask = freeze(table.observe(seat))
    history = table.history(seat)
    return {"observation": observation, "mask": mask, "history": history, "end": table.over}


def _drawn(table: Table, seat: int) -> dict[str, Any]:
    return {"text": table.text(seat), "picture": table.svg(seat)}


def _after_idling(table: Table, seat: int) -> dict[str, Any]:
    table = table.copy()
    for _ in range(_MAX_IDLE):
        if table.owed or table.over:
            break
        table.idle()
    return _view(table, seat)


def _shown(driver: Driver, agent: Any) -> dict[str, Any]:
    shown: dict[str, Any] = freeze(driver.see(agent))
    if isinstance(driver, AECDriver) and driver.acting() == [agent]:
        shown["last()"] = freeze(driver.turn(agent))
    return shown


class Audit:
    """Both halves of the secrecy check, on whatever envs it is given."""

    def __init__(self, seed: int, seats: int, pictures: int, knows: Knows | None = None) -> None:
        self.rng, self.seats, self.pictures, self.knows = Random(seed), seats, pictures, knows
        self.counts = Comparisons()
        self.has_secrets = knows is not None

    def run(self, make_env: MakeEnv, games: int, twins: int, steps: int) -> None:
        for _ in range(games):
            game = Scouted(make_env, self.rng.getrandbits(31), steps, self.rng)
            self._redeal_along(game, twins)
            for fork in game.forks(twins):
                pair = Twins(game, fork)
                self._follow(pair, steps)
                pair.close()

    def compare_deals(self, make_env: MakeEnv, count: int) -> None:
        """Twins that stop at the deal, watched from every seat.

        They are cheap, and it takes many to find one seat's secret in one other seat's view.
        """
        for _ in range(count):
            game = Scouted(make_env, self.rng.getrandbits(31), 0, self.rng)
            for fork in game.forks(1):
                twins = Twins(game, fork)
                for _ in twins.play(0):
                    self._compare_everyone(twins)
                twins.close()

    def _compare_everyone(self, twins: Twins) -> None:
        drivers = (twins.one, twins.other)
        tables = [table for driver in drivers if (table := driver.table) is not None]
        present = {*twins.one.present()} & {*twins.other.present()}
        for seat, agent in enumerate(twins.one.env.possible_agents):
            if agent in present:
                one, other = (_shown(driver, agent) for driver in drivers)
                if one != other and self._bound(drivers, tables, agent, seat):
                    raise BrokenPromiseError(
                        "secrecy",
                        f"the {difference(one, other)} of {agent} gives away twins of seed "
                        f"{twins.game.seed} that differ in {twins.fork.words}",
                    )

    def conclude(self) -> Comparisons:
        if self.has_secrets and not self.counts.twins:
            raise BrokenPromiseError(
                "secrecy",
                "the game has secrets, but nothing was compared: no seat was entitled to the same "
                "in two different games. Check `redeal`, `entitled` or `knows`, or try more twins",
            )
        return self.counts

    def _some(self, agents: list[Any]) -> list[Any]:
        return self.rng.sample(agents, min(self.seats, len(agents)))

    def _redeal_along(self, game: Scouted, count: int) -> None:
        driver = start(game.make_env, game.seed)
        table, length = driver.table, len(game.script)
        if table is not None:
            stops = {0, length, *self.rng.sample(range(length), min(count, length))}
            # A search for a world is slow, and slowest when it fails, as later ones then would.
            searching = table.game.guide.redeals
            for step in range(length + 1):
                if step in stops:
                    seats = self._some(list(range(table.game.players)))
                    for rank, seat in enumerate(seats[:1] if searching else seats):
                        dealt = self._redeal(table, seat, rank < self.pictures, game.seed, step)
                        if searching and table.owed and not dealt:
                            stops.clear()
                if step < length:
                    driver.step(game.script[step])
        driver.env.close()

    def _redeal(self, table: Table, seat: int, draw: bool, seed: int, step: int) -> bool:
        """False if the game could not redeal."""
        untold = len(table.history(seat)) < len(table.history(None))
        self.has_secrets |= untold or bool(table.game.exposed_fields())
        redealt = table.redealt(seat, self.rng.getrandbits(31))
        self.has_secrets |= redealt is None
        if redealt is None or _facts(redealt) == _facts(table):
            return redealt is not None
        self.has_secrets = True
        before, after = (
            _view(each, seat) | (_drawn(each, seat) if draw else {}) for each in (table, redealt)
        )
        if before != after:
            raise BrokenPromiseError(
                "secrecy",
                f"the {difference(before, after)} of {table.game.agents[seat]} changed when what "
                f"it cannot know was redealt, at step {step} of seed {seed}",
            )
        self.counts.redeals += 1
        self.counts.pictures += draw
        return True

    def _follow(self, twins: Twins, steps: int) -> None:
        """Watch some agents until each can tell the twins apart, and ask whether it may."""
        drivers = (twins.one, twins.other)
        tables = [table for driver in drivers if (table := driver.table) is not None]
        agents = list(twins.one.env.possible_agents)
        watched = self._some([agent for agent in agents if agent != twins.fork.agent])
        drawn, freed = watched[: self.pictures], set()
        for age in twins.play(steps):
            present = {*twins.one.present()} & {*twins.other.present()}
            watched = [agent for agent in watched if agent in present - twins.aware]
            # Entitlements and pictures are slow, so equal views are counted ever more rarely.
            sampled = age < 8 or age.bit_count() == 1 or not twins.one.acting()
            for agent in watched[:]:
                seat = agents.index(agent)
                draw = bool(tables) and sampled and agent in drawn and agent not in freed
                one, other = views = [_shown(driver, agent) for driver in drivers]
                for view, table in zip(views, tables, strict=False):
                    view["history"] = table.history(seat)
                    view.update(_drawn(table, seat) if draw else {})
                if one == other and not sampled:
                    continue
                if agent not in freed and not self._bound(drivers, tables, agent, seat):
                    freed.add(agent)
                if one == other:
                    self.counts.twins += agent not in freed
                    self.counts.pictures += draw and agent not in freed
                    continue
                where = (
                    f"twins of seed {twins.game.seed} that differ in {twins.fork.words}, "
                    f"{age} steps later"
                )
                if agent not in freed:
                    what = f"the {difference(one, other)} of {agent}"
                    raise BrokenPromiseError("secrecy", f"{what} gives away {where}")
                if tables and _only_timing_differs(tables, seat):
                    what = f"the number of idle beats that {agent} can count"
                    raise BrokenPromiseError("secrecy", f"{what} gives away {where}")
                watched.remove(agent)
            if not watched:
                return

    def _bound(
        self, drivers: tuple[Driver, Driver], tables: list[Table], agent: Any, seat: int
    ) -> bool:
        """Whether the agent is entitled to the same in both twins."""
        if self.knows is not None:
            one, other = (freeze(self.knows(driver.env, agent)) for driver in drivers)
        else:
            one, other = (_entitlement(table, seat) for table in tables)
            # A wrapper that tells a seat more than the game does says what.
            added = [getattr(driver.env.unwrapped, "also_tells", None) for driver in drivers]
            if len({freeze(tells(agent)) for tells in added if tells}) > 1:
                return False
        return one is not None and bool(one == other)


def _only_timing_differs(tables: list[Table], seat: int) -> bool:
    """The same news at different times. An entitlement would pass it, the news being public."""
    one, other = tables
    if _view(one, seat) == _view(other, seat):
        return False
    return _after_idling(one, seat) == _after_idling(other, seat)


def check_secrecy(
    game: str | Game[Any],
    *,
    games: int = 3,
    twins: int = 8,
    seats: int = 4,
    pictures: int = 1,
    steps: int = 10_000,
    seed: int = 0,
    **options: Any,
) -> Comparisons:
    """Raise `BrokenPromiseError` if a seat's view depends on what it may not know.

    In each API this plays `games` random games of at most `steps` steps. Each gets `twins` twins
    and as many redeals, watched from `seats` seats, of which `pictures` also compare text and
    picture. Other keywords go to the env: the game's options, `compiled`, `max_cycles`.
    """
    check_effort(games=games, twins=twins, seats=seats, steps=steps)
    audit = Audit(check_seed(seed), seats, check_whole("pictures", pictures, 0, MAX_EFFORT))
    # Parallel shows the idle beats, and AEC the moments between the sealed choices of one beat.
    for api in (JinxParallelEnv, JinxAECEnv):
        audit.run(partial(api, game, **options), games, twins, steps)
    return audit.conclude()
