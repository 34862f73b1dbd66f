"""Measures whether Clocktower's strangers make a benchmark that only good play can win.

python -m jinx_benchmarks.benchmark.clocktower.validation [--practice] [--games N] [PART...]
"""

import json
import re
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from jinx_agents import load
from jinx_benchmarks.benchmark.clocktower import tells
from jinx_benchmarks.benchmark.clocktower.follower import Follower
from jinx_benchmarks.benchmark.clocktower.passwords import passwords
from jinx_benchmarks.benchmark.clocktower.screens import NoBids, NoClues
from jinx_benchmarks.benchmark.estimates import Lead, Share, lead, win_rate
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.scheduling import play_chunks
from jinx_benchmarks.benchmark.silent import Silent
from jinx_benchmarks.benchmark.trials import (
    STRANGERS,
    Columns,
    Plan,
    Trial,
    entered,
    joined,
    oracle,
)
from jinx_benchmarks.tournament.standings import Grid
from jinx_envs import make_game
from jinx_envs.engine.files import write_atomically
from jinx_envs.engine.runtime.policy import Agent

GAMES = 4000


class Figure(NamedTuple):
    what: str
    measured: Share | str
    least: float | None = None
    most: float | None = None

    @property
    def met(self) -> bool | None:
        """Whether the measured value is within its bounds; None if it has none."""
        if isinstance(self.measured, str) or (self.least is None and self.most is None):
            return None
        value = self.measured.value
        return (self.least is None or value >= self.least) and (
            self.most is None or value <= self.most
        )


@dataclass
class Validation:
    """Each method measures one group of figures, in `games` games for each line-up.

    `strangers` is any agent, and by default the protocol's own.
    """

    protocol: Protocol
    strangers: Agent | None = None
    games: int = GAMES
    workers: int | None = None

    def _play(self, trials: Mapping[str, Trial], given: Sequence[Any] = ()) -> dict[str, Columns]:
        loaded = [load(self.protocol.game, agent) for agent in given]
        plan = Plan(self.protocol, loaded, trials, self.strangers)
        outcomes = []
        for outcome in play_chunks(plan, list(plan.chunks()), given, self.workers):
            if outcome.error:
                raise outcome.error
            outcomes.append(outcome)
        return joined(outcomes)

    @cached_property
    def _scripted(self) -> Any:
        trial = Trial(entered(0), self.protocol.deals_for(self.games))
        return self._play({"": trial}, ["scripted"])[""]["won"]

    def stupid(self) -> Iterator[Figure]:
        """Play that reads no clue must score well below `scripted`."""
        game, deals = self.protocol.game, self.protocol.deals_for(self.games)
        agents: dict[str, Any] = {"random": "random", "the silent seat": Silent(game)}
        agents |= {f"the {name} password": each for name, each in passwords(game).items()}
        agents["the follower"] = follower = Follower(game)
        trials = {name: Trial(entered(number), deals) for number, name in enumerate(agents)}
        played = self._play(trials, list(agents.values()))
        yield Figure(f"scripted's score {_by_team(self._scripted)}", win_rate(self._scripted))
        for name, agent in agents.items():
            won, least = played[name]["won"], None if agent is follower else 0.10
            yield Figure(f"its lead over {name} {_by_team(won)}", lead(self._scripted, won), least)

    def headroom(self) -> Iterator[Figure]:
        """Knowing the truth must pay."""
        trial = Trial(oracle, len(self._scripted), team="good")
        won, scripted = self._play({"": trial})[""]["won"], self._scripted[:, :1]
        yield Figure("the oracle as good", win_rate(won))
        yield Figure("its lead over scripted as good", lead(won, scripted), 0.12)

    def balance(self) -> Iterator[Figure]:
        """Among strangers alone the teams must be even, and clues and bids must matter."""
        screens = {"clues blanked": NoClues, "never bidding": NoBids}
        seatings = {name: entered(STRANGERS, screen) for name, screen in screens.items()}
        trials = {
            name: Trial(player, self.games, team="good", whole_team=True)
            for name, player in {"": entered(STRANGERS), **seatings}.items()
        }
        won = {name: columns["won"] for name, columns in self._play(trials).items()}
        yield Figure("good wins among strangers", win_rate(won[""]), 0.40, 0.60)
        for name, least in zip(screens, (0.15, 0.05), strict=True):
            yield Figure(f"what the good team loses, {name}", lead(won[""], won[name]), least)

    def _forms(self, number: int) -> tuple[tells.Features, Any]:
        seating = entered(number)
        trial = Trial(seating, self.games, team="good", others=seating, observer=tells.Forms)
        columns = self._play({"": trial}, ["scripted"])[""]
        features = {name: values[:, 0] for name, values in columns.items()}
        return features, features["evil"]

    def tells(self) -> Iterator[Figure]:
        """The form of the talk must not give evil away."""
        forms = self._forms(STRANGERS)
        yield Figure("AUC of the talk's form", tells.area_under_curve(*forms, "talk"), most=0.6)
        day, votes = "talk, day 1 ", "votes, day 1 "
        yield Figure("on the first day alone", tells.area_under_curve(*forms, day), most=0.6)
        yield Figure("with votes and nominations", tells.area_under_curve(*forms, "talk", "votes"))
        yield Figure("with those, on the first day", tells.area_under_curve(*forms, day, votes))
        for name, (good, evil) in tells.strongest(*forms, 5).items():
            yield Figure(name, f"good {good:.3f}, evil {evil:.3f}")

    def control(self) -> Iterator[Figure]:
        """The same classifier must catch `scripted`, or its failing shows nothing."""
        forms = self._forms(0)
        yield Figure("AUC of scripted's talk", tells.area_under_curve(*forms, "talk"), 0.7)
        yield Figure(
            "with its votes and nominations", tells.area_under_curve(*forms, "talk", "votes")
        )


PARTS: dict[str, Callable[[Validation], Iterator[Figure]]] = {
    name: getattr(Validation, name)
    for name in ("stupid", "headroom", "balance", "tells", "control")
}


def _by_team(won: Any) -> str:
    return f"(good {won[:, 0].mean():.0%}, evil {won[:, 1].mean():.0%})"


def _target(figure: Figure) -> str:
    def shown(bound: float) -> str:
        if isinstance(figure.measured, tells.Area):
            return f"{bound:g}"
        return f"{100 * bound:+.0f}" if isinstance(figure.measured, Lead) else f"{bound:.0%}"

    bounds = {"at least": figure.least, "at most": figure.most}
    return ", ".join(f"{word} {shown(at)}" for word, at in bounds.items() if at is not None)


def grid(figures: list[Figure], measured: str = "measured") -> Grid:
    verdicts = {None: "", True: "met", False: "MISSED"}
    rows = [(each.what, str(each.measured), _target(each), verdicts[each.met]) for each in figures]
    return Grid(("figure", measured, "target", "verdict"), rows)


def _table_in(page: Path, protocol: Protocol) -> re.Match[str] | None:
    marker = re.escape(f"<!-- {protocol.name} -->")
    return re.search(rf"({marker}\n\n)\|.*(\n\|.*)*", page.read_text("utf-8"))


def main(argv: list[str] | None = None) -> int:
    """Returns 1 if a target is missed."""
    parser = ArgumentParser(description=(__doc__ or "").splitlines()[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"default: {', '.join(PARTS)}")
    parser.add_argument("--practice", action="store_true", help="measure the practice styles")
    parser.add_argument("--games", type=int, default=GAMES, help=f"a line-up (default: {GAMES})")
    parser.add_argument("--workers", type=int, help="default: one for each core")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON")
    parser.add_argument(
        "--update", type=Path, metavar="PAGE", help="rewrite these strangers' table in a docs page"
    )
    args = parser.parse_args(argv)
    if unknown := [part for part in args.parts if part not in PARTS]:
        parser.error(f"there is no part {unknown[0]!r}; use {', '.join(PARTS)}")
    if args.games < 100 or (args.workers is not None and args.workers < 1):
        parser.error("--games must be at least 100, and --workers at least 1")
    protocol = Protocol(make_game("clocktower"), args.practice)
    if args.update and not (args.update.is_file() and _table_in(args.update, protocol)):
        parser.error(f"{args.update} has no table after the line <!-- {protocol.name} -->")
    validation = Validation(protocol, games=args.games, workers=args.workers)
    figures = [figure for part in args.parts or PARTS for figure in PARTS[part](validation)]
    if args.update and (old := _table_in(args.update, protocol)):
        shown = [each for each in figures if isinstance(each.measured, Share)]
        table = grid(shown, f"{args.games:,} games a line-up").markdown()
        write_atomically(args.update, old.string[: old.end(1)] + table + old.string[old.end() :])
    if args.json:
        rows = [{**each._asdict(), "met": each.met} for each in figures]
        content = {"protocol": protocol.name, "games": args.games, "figures": rows}
        print(json.dumps(content, indent=2, default=asdict))
    else:
        print(f"{protocol.name}, {args.games:,} games a line-up", *grid(figures).lines(), sep="\n")
    return int(any(figure.met is False for figure in figures))


if __name__ == "__main__":
    raise SystemExit(main())
