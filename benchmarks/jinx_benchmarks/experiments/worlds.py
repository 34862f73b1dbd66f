"""The figures of the page on worlds: `python -m jinx_benchmarks.experiments.worlds --help`."""

import argparse
import time
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from jinx_envs import FewWorldsWarning, Game, Table, Worlds, make_game, worlds
from jinx_envs.engine import View
from jinx_envs.engine.runtime.playing import played_out
from jinx_envs.engine.worlds.guide import Wholes
from jinx_envs.games.clocktower.scripts import generator

FIRST_SEED = 1_000_000  # far from the games in which a model's habits are counted
_WELL_FILLED = 100  # beliefs in a tenth
_TRAINING = "generated:train"
_REPEATS = 4  # of each search whose effective size is put to the test


class Played(NamedTuple):
    """A finished game."""

    game: Game[Any]
    seed: int
    actions: Wholes

    def positions(self) -> Iterator[Table]:
        """One table, before each decision."""
        table = Table(self.game)
        table.reset(self.seed)
        for action in self.actions.tolist():
            yield table
            table.play(table.seat, action)

    def any_position(self, good: bool = False) -> Table:
        """Before a decision drawn from all of them, or from those of good seats."""
        fitting = list(range(len(self.actions)))
        if good:
            sides = (table.true_state.evil >> table.seat & 1 for table in self.positions())
            fitting = [at for at, evil in enumerate(sides) if not evil]
        chosen = np.random.default_rng(self.seed).choice(fitting)
        return next(table for at, table in enumerate(self.positions()) if at == chosen)


def play(game: Game[Any], agent: str, games: int, first: int = FIRST_SEED) -> list[Played]:
    """Games with the agent in every seat."""
    seeds = first + np.arange(games)
    each = zip(seeds.tolist(), played_out(game, agent, seeds), strict=True)
    return [Played(game, seed, actions) for seed, actions in each]


def play_script(script: str, players: int, agent: str, games: int, first: int) -> list[Played]:
    """As `play`. With "generated:train", each game has its own script.

    Those come from the end of the split, since habits are counted on its start.
    """
    if script != _TRAINING:
        return play(make_game("clocktower", script=script, players=players), agent, games, first)
    seeds = range(first, first + games)
    names = (f"{script}/{~seed % generator.SPLITS['train']}" for seed in seeds)
    rules = (make_game("clocktower", script=name, players=players) for name in names)
    return [play(game, agent, 1, seed)[0] for game, seed in zip(rules, seeds, strict=True)]


@dataclass(frozen=True)
class Asker:
    models: list[str | None]
    count: int
    replays: int | None

    def __call__(self, table: Table, model: str | None, **more: Any) -> tuple[Worlds, float]:
        """The worlds of the seat that is to decide, and the seconds of CPU time that they took."""
        view, start = table.view(table.seat), time.process_time()
        found = worlds(table.game, view, self.count, model=model, replays=self.replays, **more)
        return found, time.process_time() - start


def calibration(games: list[Played], ask: Asker) -> None:
    """A good seat's beliefs about the other seats, at one decision of each game."""
    beliefs: dict[str, list[Any]] = {"prior": [], **{f"model={m}": [] for m in ask.models}}
    truths, players = [], games[0].game.players
    for played in games:
        table = played.any_position(good=True)
        others = np.arange(players) != table.seat
        truths.append((table.true_state.evil >> np.arange(players) & 1)[others])
        beliefs["prior"].append(prior := np.full(players - 1, sum(table.teams) / (players - 1)))
        for model in ask.models:
            found = ask(table, model, seed=played.seed)[0]
            beliefs[f"model={model}"].append(found.belief("evil")[others] if found else prior)
    for name, chances in beliefs.items():
        report_calibration(name, np.array(chances), np.array(truths))


def report_calibration(name: str, chances: Any, truths: Any) -> None:
    errors = ((chances - truths) ** 2).mean(1)
    margin = 1.96 * errors.std() / len(errors) ** 0.5
    print(f"{name}: Brier score {errors.mean():.4f} ± {margin:.4f}")
    tenths = np.minimum(chances * 10, 9).astype(int)
    for tenth in range(10):
        if (inside := tenths == tenth).sum() >= _WELL_FILLED:
            said, was = chances[inside].mean(), truths[inside].mean()
            print(f"  {inside.sum():5} beliefs of {said:.1%} came true {was:.1%} of the time")


def _third_days(games: list[Played]) -> Iterator[Table]:
    """One seat's turn at the first floor of day 3, in each game that has one."""
    for played in games:
        for table in played.positions():
            state, due = table.true_state, table.seat == played.seed % played.game.players
            if due and (state.day, state.night, state.floors) == (3, 0, 1):
                yield table
                break


def _quartiles(values: Any) -> str:
    low, middle, high = np.percentile(values, [25, 50, 75])
    return f"{middle:,.0f} (quartiles {low:,.0f}, {high:,.0f})"


def speed(games: list[Played], ask: Asker) -> None:
    """Effective worlds for each second of CPU time, on day 3."""
    tables = list(_third_days(games))
    for model in ask.models:
        results = (ask(table, model) for table in tables)
        rates = [found.effective_size / seconds for found, seconds in results]
        print(f"model={model}: {_quartiles(rates)} over {len(tables)} views")


def steadiness(games: list[Played], ask: Asker) -> None:
    """How far beliefs on day 3 vary between seeds, beside what their effective sizes promise."""
    tables = list(_third_days(games))
    for model in ask.models:
        ratios = []
        for table in tables:
            found = [ask(table, model, seed=seed)[0] for seed in range(_REPEATS)]
            beliefs = np.array([each.belief("evil") for each in found if each])
            spread = beliefs.mean(0) @ (1 - beliefs.mean(0))
            promised = spread * np.mean([1 / each.effective_size for each in found if each])
            if spread > 0.01:
                ratios.append(100 * beliefs.var(0, ddof=1).sum() / promised)
        print(f"model={model}: the variance is {_quartiles(ratios)}% of that promised")


def _sight(view: View) -> tuple[Any, ...]:
    return view.events, view.observation.tobytes(), view.action_mask.tobytes()


def _covered(played: Played, table: Table, ask: Asker, model: str | None) -> tuple[float, ...]:
    found, took = ask(table, model)
    if not found:
        print(f"  no world in the game of seed {played.seed}")
    elif _sight(found.table(0).view(table.seat)) != _sight(table.view(table.seat)):
        raise RuntimeError(f"a world shows another view, in the game of seed {played.seed}")
    return not found, found.too_few, took


def coverage(games: list[Played], ask: Asker) -> None:
    """How often the deciding seat finds no world, or too few, at one decision of each game."""
    asked = [(each, each.any_position()) for each in games]
    for model in ask.models:
        none, few, seconds = np.transpose([_covered(*each, ask, model) for each in asked])
        print(
            f"model={model}: of {len(games)} decisions, {none.sum():.0f} had no world and "
            f"{few.sum():.0f} too few; {seconds.mean():.2f} s each, and at most {seconds.max():.1f}"
        )


def carrying(games: list[Played], ask: Asker) -> None:
    """What a call costs when one seat of each game carries its worlds through every decision."""
    for model in ask.models:
        results: list[tuple[bool, float, float]] = []
        for played in games:
            found, seat = None, played.seed % played.game.players
            for table in (table for table in played.positions() if table.seat == seat):
                found, took = ask(table, model, seed=len(results), previous=found)
                results.append((not found, found.effective_size, 1000 * took))
        none, sizes, took = np.transpose(results)
        print(
            f"model={model}: {took.mean():.0f} ms a call, and at most {took.max():.0f}; of "
            f"{len(took)} calls {none.sum():.0f} had no world; effective size {_quartiles(sizes)}"
        )


def main() -> None:
    measures = {f.__name__: f for f in (calibration, speed, steadiness, coverage, carrying)}
    parser = argparse.ArgumentParser(description="Measure the sampler of worlds in Clocktower.")
    add = parser.add_argument
    add("measure", choices=measures)
    add("--script", default="trouble_brewing", help=f"or {_TRAINING}, for a new one each game")
    add("--players", type=int, default=7)
    add("--agent", default="stranger", help="plays every seat, and is the model")
    add("--model", choices=("with", "without", "both"), default="both")
    add("--games", type=int, default=1000)
    add("--seed", type=int, default=FIRST_SEED, help="of the first game")
    add("--count", type=int, default=1000, help="worlds asked for")
    add("--replays", type=int, help="the cap on each search")
    given = parser.parse_args()
    warnings.simplefilter("ignore", FewWorldsWarning)
    models = [None] * (given.model != "with") + [given.agent] * (given.model != "without")
    games = play_script(given.script, given.players, given.agent, given.games, given.seed)
    for model in models:  # compiles, and counts the model's habits
        worlds(games[0].game, games[0].any_position().view(0), 1, model=model, replays=1)
    measures[given.measure](games, Asker(models, given.count, given.replays))


if __name__ == "__main__":
    main()
