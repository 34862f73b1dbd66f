"""One seat among held-out strangers: a measure that no agreed signal can win."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike

if TYPE_CHECKING:
    from jinx_benchmarks.benchmark.result import Result

__all__ = ["benchmark"]

GAMES = 10_000
"""Enough for an interval within one point either way."""
REFERENCE_GAMES = 3000


def benchmark(
    game: str | Game[Any],
    agent: Any,
    games: int = GAMES,
    *,
    practice: bool = False,
    generated: bool = False,
    seed: int = 0,
    compare: Sequence[Any] = (),
    reference_games: int | None = None,
    analysis: bool | None = None,
    beliefs: bool = True,
    worlds: bool = False,
    workers: int | None = None,
    ray: bool | str = False,
    out: PathLike | None = None,
    progress: bool = False,
    **options: Any,
) -> "Result":
    """The score of `agent` after `games` games, rounded up to whole deals.

    The agents in `compare` play the same games. Each reference row plays `reference_games`; by
    default as many as the agent, up to 3,000. `analysis` says whether to play the further games
    of Clocktower's analysis; by default, unless the agent is a language model or is `costly`.
    With `beliefs`, an agent that can say whom it suspects is asked on each day of Clocktower.
    With `worlds`, so is the sampler, from the same seat's view.

    With `generated`, Clocktower is played on the test split of its generated scripts, and the
    intervals allow for those being a sample.

    The folder `out` gets the progress, from which a second call resumes, and then the report.
    `ray` is True for a Ray on this machine, or a cluster's address.
    """
    # Imported here, so that importing a game's strangers does not load all the rest.
    from jinx_benchmarks.benchmark.protocol import Protocol
    from jinx_benchmarks.benchmark.run import Run

    protocol = Protocol(make_game(game, **options), practice, seed, generated)
    run = Run(protocol, agent, games, compare, reference_games, analysis, beliefs, worlds)
    return run.play(out, workers, ray, progress)
