"""The figures of the page on `selfplay` and `search`, beyond the benchmark's own.

Run `python -m jinx_benchmarks.experiments.deduction --help`. All of it is among practice strangers.
"""

import argparse
import time
from collections.abc import Iterator
from typing import Any

import numpy as np

from jinx_agents import load
from jinx_benchmarks.benchmark.clocktower.screens import NoClues
from jinx_benchmarks.benchmark.driver import Games, Turn
from jinx_benchmarks.benchmark.estimates import lead, proportion, win_rate
from jinx_benchmarks.benchmark.players import Screen, seat
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.silent import Silent
from jinx_benchmarks.matches import evaluate
from jinx_envs import Game, Table, make_game, statements

_TOGETHER = 100  # deals; a seat of `search` holds some megabytes


def _played(
    game: Game[Any], agent: Any, role: int, deals: int, screen: type[Screen] = Screen
) -> Iterator[tuple[Games, Any, Any]]:
    """Finished games, with the agent's seat in each and its share of the win."""
    protocol, agent = Protocol(game, practice=True), load(game, agent)
    for start in range(0, deals, _TOGETHER):
        some = range(start, min(start + _TOGETHER, deals))
        games = Games(game, protocol.seeds(some))
        own = protocol.seats(some, role, games.teams)
        others = seat(protocol.strangers(), games, Screen(games), -1)
        yield (
            games,
            own.argmax(axis=1),
            games.play(own, seat(agent, games, screen(games), 0), others),
        )


def clues(game: Game[Any], given: argparse.Namespace) -> None:
    """What one good seat loses when all that it would learn is withheld."""
    usual, blanked = (
        np.concatenate([won for *_, won in _played(game, given.agent, 0, given.games, screen)])
        for screen in (Screen, NoClues)
    )
    print(f"wins {win_rate(usual)}; blanked {win_rate(blanked)}; loss {lead(usual, blanked)}")


def _passed_on(table: Table, speaker: int) -> tuple[int, int]:
    """How many of the things that a seat learnt it then told anyone, and how many there were."""
    heard: dict[str, set[Any]] = {"learnt": set(), "told": set()}
    kinds = {"learnt": "learnt", "learnt_by_lot": "learnt", "said": "told", "whispered": "told"}
    for event in table.history(speaker):
        if event.kind in kinds and event["seat"] == speaker:
            heard[kinds[event.kind]].add(tuple(event.values.values()))
    return len(heard["learnt"] & heard["told"]), len(heard["learnt"])


def talk(game: Game[Any], given: argparse.Namespace) -> None:
    """The agent's statements as each team, beside a stranger's in the same seats."""
    for agent in (given.agent, "stranger"):
        for role, team in enumerate(game.teams):
            counts = []
            for games, seats, _ in _played(game, agent, role, given.games):
                for row, own in enumerate(seats.tolist()):
                    table = games.table(row)
                    said = [s for s in statements(table) if (s.speaker, s.team) == (own, team)]
                    labels = [[s.sincere for s in said], [s.possible for s in said]]
                    sincere, possible = ([x for x in each if x is not None] for each in labels)
                    tallies = (sum(sincere), len(sincere)), (possible.count(False), len(possible))
                    counts.append([_passed_on(table, own), *tallies])
            names = "clues passed on", "sincere", "impossible"
            for name, (hits, tries) in zip(names, np.transpose(counts, (1, 2, 0)), strict=True):
                print(f"{agent} as {team}, {name}: {proportion(hits, tries)} of {tries.sum():,}")


def company(game: Game[Any], given: argparse.Namespace) -> None:
    """A team of the agent against strangers, with one seat given to somebody else."""
    guests = {"stranger": "stranger", "silent": Silent(game)}
    line_ups = [(name, guest, given.agent) for name, guest in guests.items()]
    if given.twin:
        pair = {"agent": given.agent, "twin": given.twin}
        line_ups += [(f"{a} among {b}", pair[a], pair[b]) for b in pair for a in pair]
    for team in given.teams:
        for name, guest, mates in line_ups:
            found = evaluate(game, guest, "stranger", given.games, team=team, mate=mates)
            print(f"{team}, {name}: {found.win_rate:.1%} ({found.low:.1%} to {found.high:.1%})")


class _Timed:
    def __init__(self, player: Any, seconds: list[float]) -> None:
        self._player, self._seconds, self.played = player, seconds, player.played

    def choose(self, turn: Turn) -> Any:
        start = time.process_time()
        actions = self._player.choose(turn)
        self._seconds.append(time.process_time() - start)
        return actions


def speed(game: Game[Any], given: argparse.Namespace) -> None:
    """CPU time for each decision, a game at a time. The first game compiles, and is left out."""
    protocol, agent, seconds = Protocol(game, practice=True), load(game, given.agent), list[float]()
    for deal in range(given.games + 1):
        games = Games(game, protocol.seeds(range(deal, deal + 1)))
        own = np.arange(game.players)[None] == deal % game.players
        player = _Timed(seat(agent, games, Screen(games), 0), seconds if deal else [])
        games.play(own, player, seat(protocol.strangers(), games, Screen(games), -1))
    mean, median, most = (1000 * each(seconds) for each in (np.mean, np.median, np.max))
    print(f"{len(seconds):,} decisions: mean {mean:.0f} ms, median {median:.0f}, most {most:.0f}")


def main() -> None:
    measures = {each.__name__: each for each in (clues, talk, company, speed)}
    parser = argparse.ArgumentParser(description="Measure how an agent plays Clocktower.")
    parser.add_argument("measure", choices=measures)
    parser.add_argument("agent")
    parser.add_argument("--twin", help="for company: the same agent from another seed")
    parser.add_argument("--teams", nargs="+", choices=("good", "evil"), default=("good", "evil"))
    parser.add_argument("--script", default="trouble_brewing")
    parser.add_argument("--players", type=int, default=7)
    parser.add_argument("--games", type=int, default=1000)
    given = parser.parse_args()
    measures[given.measure](
        make_game("clocktower", script=given.script, players=given.players), given
    )


if __name__ == "__main__":
    main()
