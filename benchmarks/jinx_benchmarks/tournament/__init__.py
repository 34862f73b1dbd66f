"""Every agent against every other, on shared deals."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike

if TYPE_CHECKING:
    from jinx_benchmarks.tournament.standings import Standings

GAMES = 10_000


def tournament(
    game: str | Game[Any],
    agents: Sequence[Any] | Mapping[str, Any],
    games: int = GAMES,
    seed: int = 0,
    *,
    workers: int | None = None,
    ray: bool | str = False,
    out: PathLike | None = None,
    progress: bool = False,
    **options: Any,
) -> "Standings":
    """The standings after `games` games for each pairing, rounded up to whole deals.

    The folder `out` gets the progress, from which a second call resumes, and then the report.
    `ray` is True for a Ray on this machine, or a cluster's address.
    """
    # Imported here, since each worker imports this package and needs no statistics.
    from jinx_benchmarks.tournament.report import write_report
    from jinx_benchmarks.tournament.running import Tournament
    from jinx_benchmarks.tournament.standings import standings

    contest = Tournament(make_game(game, **options), agents, games, seed)
    result = standings(contest.play(out, workers, ray, progress), contest.schedule.agents)
    if out is not None:
        write_report(result, Path(out))
    return result
