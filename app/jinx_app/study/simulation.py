"""`python -m jinx_app.study.simulation`: a study's statistics, tried on simulated participants.

Effects are planted, many studies are drawn, and each is seated and analysed as a real one is.
"""

import json
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from jinx_app.arguments import add_json, add_seed, positive
from jinx_app.study.seating import Occupant, Seating
from jinx_benchmarks.shared_tables import Estimate
from jinx_benchmarks.tournament.standings import Grid
from jinx_benchmarks.turing import WANTED_POINTS, Judgement, Lineup, impressions, team_effects

TEAMS = (0, 0, 0, 0, 0, 1, 1)
PEOPLE_PER_TABLE = 3
COHORT = 4 * PEOPLE_PER_TABLE  # people who are online together
REMATCH = 0.5  # how often they are mixed up between games; otherwise tables stay together


class Traits(NamedTuple):
    lifelike: float
    """The chance of being taken for a person."""
    skill: float
    """What it adds to its team's chance of winning."""


PLANTED = {None: Traits(0.6, 0.0), "helpful": Traits(0.55, 0.05), "clumsy": Traits(0.4, -0.03)}
# Each person is this far above or below the mean, as a judge and as a player; so is each table.
_TRUSTING, _LIFELIKE, _SKILL, _MOOD = 0.2, 0.08, 0.06, 0.1


def simulate(people: int, games: int, seed: int) -> tuple[list[Judgement], list[Lineup]]:
    luck = np.random.default_rng(seed)
    seating = Seating([name for name in PLANTED if name], 2, seed + 1)
    trusting, lifelike, skill = luck.choice([-1, 1], (3, people)) * [
        [_TRUSTING],
        [_LIFELIKE],
        [_SKILL],
    ]

    def traits(who: Occupant) -> Traits:
        if isinstance(who, str):
            return PLANTED[who]
        return Traits(PLANTED[None].lifelike + lifelike[who], skill[who])

    judgements, lineups = [], []
    for members in _parties(people, games, luck):
        party, teams = frozenset(members), luck.permutation(TEAMS).tolist()
        bots = seating.agents(members, 2, len(TEAMS) - len(members))
        seated = seating.arrange([*members, *bots], teams)
        seating.note(seated, teams)
        agents = [who if isinstance(who, str) else None for who in seated]
        first, second = ([a for a, t in zip(agents, teams, strict=True) if t == n] for n in (0, 1))
        edge = sum(traits(who).skill * (1 - 2 * t) for who, t in zip(seated, teams, strict=True))
        lineups.append(Lineup(party, (first, second), float(luck.random() < 0.5 + edge)))
        mood = _MOOD * luck.choice([-1, 1])
        for judge in members:
            for who, agent in zip(seated, agents, strict=True):
                if who != judge:
                    chance = traits(who).lifelike + trusting[judge] + mood
                    wanted = 1 + luck.binomial(WANTED_POINTS - 1, chance)
                    judgements.append(Judgement(party, agent, luck.random() < chance, wanted))
    return judgements, lineups


def _parties(people: int, games: int, luck: np.random.Generator) -> Iterator[list[int]]:
    for start in range(0, people, COHORT):
        online = list(range(start, min(start + COHORT, people)))
        for _ in range(games):
            if luck.random() < REMATCH:
                luck.shuffle(online)
            for at in range(0, len(online), PEOPLE_PER_TABLE):
                yield online[at : at + PEOPLE_PER_TABLE]


def _findings(
    judgements: Sequence[Judgement], lineups: Sequence[Lineup]
) -> Iterator[tuple[str, float, Estimate | None]]:
    """Each figure of the report, with what was planted."""
    effects = team_effects(lineups)
    for name, found in impressions(judgements).items():
        who, (rate, skill) = name or "people", PLANTED[name]
        yield f"{who}: taken for a person", rate, found.taken_for_person
        yield f"{who}: wanted", 1 + (WANTED_POINTS - 1) * rate, found.wanted
        if name:
            yield f"{who}: less people's rate", rate - PLANTED[None].lifelike, found.beside_people
            yield f"{who}: effect on its team", skill, effects[name]


class Recovery(NamedTuple):
    planted: float
    mean_estimate: float
    mean_width: float
    coverage: float


def recover(
    studies: int, people: int, games: int, seed: int, naive: bool = False
) -> dict[str, Recovery]:
    """`naive` analyses the same data as if no two judgements or games had anyone in common."""
    found, truth = defaultdict(list), {}
    for number in range(studies):
        judgements, lineups = simulate(people, games, 2 * (seed * studies + number))
        if naive:
            judgements = [j._replace(party=frozenset([n])) for n, j in enumerate(judgements)]
            lineups = [each._replace(party=frozenset([n])) for n, each in enumerate(lineups)]
        for name, planted, estimate in _findings(judgements, lineups):
            if estimate is None or estimate.low is None or estimate.high is None:
                raise ValueError(f"{people} people are too few for an interval")
            covered = estimate.low <= planted <= estimate.high
            truth[name] = planted
            found[name].append((estimate.value, estimate.high - estimate.low, covered))
    return {
        name: Recovery(truth[name], *map(fmean, zip(*rows, strict=True)))
        for name, rows in found.items()
    }


def main() -> None:
    parser = ArgumentParser(prog="python -m jinx_app.study.simulation", description=__doc__)
    parser.add_argument("--studies", type=positive, default=1000, help="default: 1000")
    parser.add_argument("--people", type=positive, default=120, help="in each; default: 120")
    parser.add_argument("--games", type=positive, default=3, help="for each person; default: 3")
    parser.add_argument("--naive", action="store_true", help="ignore who shared a table")
    add_seed(parser)
    add_json(parser)
    args = parser.parse_args()
    try:
        found = recover(args.studies, args.people, args.games, args.seed, args.naive)
    except ValueError as error:
        parser.error(str(error))
    if args.json:
        print(json.dumps({"simulated": True, **{key: row._asdict() for key, row in found.items()}}))
        return
    rows = [
        (name, *(f"{value:.3f}" for value in row[:3]), f"{row.coverage:.1%}")
        for name, row in found.items()
    ]
    header = ("figure", "planted", "mean estimate", "mean width", "intervals that cover")
    print(
        f"{args.studies:,} studies of SIMULATED participants", *Grid(header, rows).lines(), sep="\n"
    )


if __name__ == "__main__":
    main()
