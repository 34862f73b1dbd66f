"""`python -m jinx_app.web.waiting`: how long a simulated person waits in a game of Clocktower.

The real server code runs on a simulated clock, so the result does not depend on the machine.
"""

import asyncio
import json
import random
import selectors
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable
from contextlib import closing
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any, TypeVar

import jinx_agents
from jinx_app.arguments import add_json, add_seed, positive
from jinx_app.web.agent_threads import AgentThreads
from jinx_app.web.database import Database
from jinx_app.web.live_table import LiveTable
from jinx_app.web.lobby import Lobby, Seat
from jinx_app.web.offers import rehearse
from jinx_app.web.timing import MODES, ResponseTimes, Timing, now
from jinx_envs import Game, make_game
from jinx_envs.engine.runtime.policy import choose
from jinx_envs.engine.runtime.sampling import Sampler

# Median seconds over each kind of question. They are assumed: there are no results from people.
THINKING = {"talk": 10.0, "floor": 4.0, "bid": 4.0, "vote": 3.0, "wake": 4.0}
T = TypeVar("T")


class _Skipping(selectors.DefaultSelector):
    now = 0.0

    def select(self, timeout: float | None = None) -> list[Any]:
        if timeout is None:
            raise RuntimeError("everything waits, and no clock is running")
        self.now += timeout
        return super().select(0)


class SimulatedLoop(asyncio.SelectorEventLoop):
    """Its clock jumps to the next timer."""

    def __init__(self) -> None:
        self._skipping = _Skipping()
        super().__init__(self._skipping)

    def time(self) -> float:
        return self._skipping.now


class Instant(AgentThreads):
    """A simulated clock would not wait for a thread."""

    async def run(self, agent: str, decide: Callable[[], T], seconds: float) -> T:
        return decide()


def _thinking(kind: str, luck: random.Random) -> float:
    return THINKING[kind] * luck.lognormvariate(0, 0.4)


async def sit(live: LiveTable, seat: int, think: Callable[[str], float]) -> float:
    """Play a seat as a page does, by the `scripted` agent. Returns the time with nothing to do."""
    policy, sampler = jinx_agents.load(live.game, "scripted"), Sampler([seat])
    start, busy = now(), 0.0
    live.arrive(seat)
    while not live.table.over:
        if (offer := live.offer(seat)) is None:
            await live.changed()
            continue
        turn, since, steps = live.turn(seat), now(), []
        table: Any = offer.table
        while table:
            steps.append(choose(policy, table, seat, sampler))
            table = rehearse(offer.table, seat, steps) if live.show(seat)["whole"] else None
        await asyncio.sleep(think(offer.question.kind))
        busy += now() - since
        if (still := live.offer(seat)) and (still.question, live.turn(seat)) == (
            offer.question,
            turn,
        ):
            live.move(seat, turn, steps[0], then=steps[1:], question=offer.question.key)
    return now() - start - busy


async def _play(
    lobby: Lobby, game: Game[Any], people: int, hasty: bool, luck: random.Random
) -> tuple[float, float, str | None]:
    """One person's waiting, the longest night, and the game's flag."""
    lobby.response_times = ResponseTimes(luck)
    for kind in [*THINKING] * 100:  # as on a server where others have played
        lobby.response_times.note(lobby.timing.mode, game.name, kind, _thinking(kind, luck))
    seated = luck.sample(range(game.players), people)
    seats = [Seat(f"Seat {n}", None if n in seated else "scripted") for n in range(game.players)]
    live = lobby.live_table(lobby.create(game, seats, seed=luck.getrandbits(63)))

    async def longest_night() -> float:
        longest = 0.0
        while not live.table.over:
            longest = max(longest, live.night.end - live.night.start if live.night else 0)
            await live.changed()
        return longest

    def think(kind: str) -> float:
        return 1.0 if hasty else _thinking(kind, luck)

    night, waited, *_ = await asyncio.gather(
        longest_night(), *(sit(live, s, think) for s in seated)
    )
    lobby.forget(live.id)
    return waited, night, lobby.database.rows("SELECT flag FROM tables WHERE id = ?", live.id)[0][0]


def measure(
    game: Game[Any], timing: Timing, games: int, seed: int, people: int = 1, hasty: bool = False
) -> dict[str, Any]:
    luck = random.Random(seed)
    with (
        TemporaryDirectory() as folder,
        closing(Database(Path(folder, "waiting.sqlite"))) as database,
        asyncio.Runner(loop_factory=SimulatedLoop) as runner,
    ):
        lobby = Lobby(database, timing)
        lobby.agent_threads = Instant()
        played = [runner.run(_play(lobby, game, people, hasty, luck)) for _ in range(games)]
    waits, nights, flags = zip(*played, strict=True)
    low, _, high = quantiles(waits, n=4) if games > 1 else waits * 3
    return {
        "games": games,
        "median_s": round(median(waits)),
        "quartiles_s": [round(low), round(high)],
        "longest_night_s": round(max(nights)),
        "flags": dict(Counter(filter(None, flags))),
    }


def main() -> None:
    parser = ArgumentParser(prog="python -m jinx_app.web.waiting", description=__doc__)
    add = parser.add_argument
    add("--games", type=positive, default=200, help="default: 200")
    add("--script", default="trouble_brewing", help="default: trouble_brewing")
    add("--players", type=positive, default=7, help="default: 7")
    add("--people", type=positive, default=1, help="the rest are bots; default: 1")
    add("--timing", choices=MODES, default=Timing.mode, help="default: brisk")
    add("--hasty", action="store_true", help="answer in a second, while bots copy slower people")
    add_seed(parser)
    add_json(parser)
    args = parser.parse_args()
    try:
        game = make_game("clocktower", script=args.script, players=args.players)
    except ValueError as error:
        parser.error(str(error))
    if args.people > game.players:
        parser.error(f"--people can be at most {game.players}")
    timing = Timing(mode=args.timing)
    result = measure(game, timing, args.games, args.seed, args.people, args.hasty)
    report = (
        "waiting in a game: median {median_s} s, quartiles {quartiles_s[0]} to {quartiles_s[1]} s, "
        "over {games} games\nlongest night: {longest_night_s} s\nflagged games: {flags}"
    )
    print(json.dumps(result) if args.json else report.format(**result))


if __name__ == "__main__":
    main()
