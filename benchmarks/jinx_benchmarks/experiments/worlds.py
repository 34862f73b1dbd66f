"""The figures of the page on worlds: `python -m jinx_benchmarks.experiments.worlds --help`."""

import argparse
import time
import warnings
from collections.abc import Iterator
from typing import Any

import numpy as np

from jinx_envs import FewWorldsWarning, Game, Table, make_game, worlds
from jinx_envs.engine.runtime.policy import choose, find_agent, seated
from jinx_envs.engine.runtime.sampling import Sampler

_FIRST_SEED = 1_000_000  # far from the games in which a model's habits are counted
_WELL_FILLED = 100  # beliefs in a tenth


def positions(game: Game[Any], agent: str, number: int) -> Iterator[Table]:
    """One table, before each decision of a game with the agent in every seat."""
    table, found = Table(game), find_agent(game, agent)
    table.reset(_FIRST_SEED + number)
    seats, sampler = [seated(found, game, seat) for seat in range(game.players)], Sampler([number])
    while not table.over:
        yield table
        table.play(table.seat, choose(seats[table.seat], table, table.seat, sampler))


def any_position(game: Game[Any], agent: str, number: int, good: bool = False) -> Table:
    """Before a decision drawn from all of a game's, or from those of its good seats."""
    rng, kept, seen = np.random.default_rng(number), Table(game), 0
    for table in positions(game, agent, number):
        if not (good and table.true_state.evil >> table.seat & 1):
            seen += 1
            kept = table.copy() if rng.random() * seen < 1 else kept
    return kept


def calibration(game: Game[Any], agent: str, games: int, count: int) -> None:
    """A good seat's beliefs about the other seats, at one decision of each game."""
    beliefs: dict[str, list[Any]] = {"prior": [], "clues alone": [], "model": []}
    truths = []
    for number in range(games):
        table = any_position(game, agent, number, good=True)
        state, others = table.true_state, np.arange(game.players) != table.seat
        found = [
            worlds(game, table.view(table.seat), count, number, model=m) for m in (None, agent)
        ]
        truths.append((state.evil >> np.arange(game.players) & 1)[others])
        beliefs["prior"].append(np.full(game.players - 1, sum(table.teams) / (game.players - 1)))
        for name, each in zip(("clues alone", "model"), found, strict=True):
            beliefs[name].append(each.belief("evil")[others] if each else beliefs["prior"][-1])
    for name, chances in beliefs.items():
        _report(name, np.array(chances), np.array(truths))


def _report(name: str, chances: Any, truths: Any) -> None:
    errors = ((chances - truths) ** 2).mean(1)
    margin = 1.96 * errors.std() / len(errors) ** 0.5
    print(f"{name}: Brier score {errors.mean():.4f} ± {margin:.4f}")
    tenths = np.minimum(chances * 10, 9).astype(int)
    for tenth in range(10):
        if (inside := tenths == tenth).sum() >= _WELL_FILLED:
            said, was = chances[inside].mean(), truths[inside].mean()
            print(f"  {inside.sum():5} beliefs of {said:.1%} came true {was:.1%} of the time")


def speed(game: Game[Any], agent: str, games: int, count: int) -> None:
    """Effective worlds for each second of CPU time, at the first floor of day 3."""
    views = []
    for number in range(games):
        for table in positions(game, agent, number):
            state = table.true_state
            if (state.day, state.night, state.floors) == (3, 0, 1) and (
                table.seat == number % game.players
            ):
                views.append(table.view(table.seat))
                break
    for model in (None, agent):
        worlds(game, views[0], 1, model=model)  # compiles, and counts the model's habits
        rates = []
        for view in views:
            start = time.process_time()
            size = worlds(game, view, count, model=model).effective_size
            rates.append(size / (time.process_time() - start))
        low, middle, high = np.percentile(rates, [25, 50, 75])
        print(
            f"model={model}: {middle:,.0f} (quartiles {low:,.0f}, {high:,.0f}), {len(views)} views"
        )


def coverage(game: Game[Any], agent: str, games: int, count: int) -> None:
    """How often the deciding seat finds no world, or too few, at one decision of each game."""
    tables = [any_position(game, agent, number) for number in range(games)]
    start = time.process_time()
    found = [(len(w), w.too_few) for w in (worlds(game, t.view(t.seat), count) for t in tables)]
    none, few = sum(not size for size, _ in found), sum(few for _, few in found)
    seconds = (time.process_time() - start) / games
    print(f"of {games} decisions, {none} had no world and {few} too few; {seconds:.2f} s each")


def main() -> None:
    measures = {each.__name__: each for each in (calibration, speed, coverage)}
    parser = argparse.ArgumentParser(description="Measure the sampler of worlds in Clocktower.")
    parser.add_argument("measure", choices=measures)
    parser.add_argument("--script", default="trouble_brewing")
    parser.add_argument("--players", type=int, default=7)
    parser.add_argument("--agent", default="stranger", help="plays every seat, and is the model")
    parser.add_argument("--games", type=int, default=1000)
    parser.add_argument("--count", type=int, default=1000, help="worlds asked for")
    given = parser.parse_args()
    warnings.simplefilter("ignore", FewWorldsWarning)
    game = make_game("clocktower", script=given.script, players=given.players)
    measures[given.measure](game, given.agent, given.games, given.count)


if __name__ == "__main__":
    main()
