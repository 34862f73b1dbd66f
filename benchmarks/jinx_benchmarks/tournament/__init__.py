"""Every agent against every other on shared deals, or all of them at mixed tables."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, overload

from jinx_envs import Game, make_game
from jinx_envs.engine.files import PathLike

if TYPE_CHECKING:
    from jinx_benchmarks.tournament.mixed.standings import MixedStandings
    from jinx_benchmarks.tournament.standings import Standings

GAMES = 10_000


@overload
def tournament(
    game: str | Game[Any],
    agents: Sequence[Any] | Mapping[str, Any],
    games: int = ...,
    seed: int = ...,
    *,
    mixed: Literal[False] = ...,
    **keywords: Any,
) -> "Standings": ...
@overload
def tournament(
    game: str | Game[Any],
    agents: Sequence[Any] | Mapping[str, Any],
    games: int = ...,
    seed: int = ...,
    *,
    mixed: Literal[True],
    **keywords: Any,
) -> "MixedStandings": ...
def tournament(
    game: str | Game[Any],
    agents: Sequence[Any] | Mapping[str, Any],
    games: int = GAMES,
    seed: int = 0,
    *,
    mixed: bool = False,
    workers: int | None = None,
    ray: bool | str = False,
    out: PathLike | None = None,
    progress: bool = False,
    **options: Any,
) -> "Standings | MixedStandings":
    """The standings after `games` games for each pairing, rounded up to whole deals.

    With `mixed`, there are `games` games in all, and each seat's agent is drawn by itself.
    The folder `out` gets the progress, from which a second call resumes, and then the report.
    `ray` is True for a Ray on this machine, or a cluster's address.
    """
    # Imported here, since each worker imports this package and needs no statistics.
    from jinx_benchmarks.tournament.report import write_report
    from jinx_benchmarks.tournament.running import MixedTournament, Tournament

    kind = MixedTournament if mixed else Tournament
    contest: Any = kind(make_game(game, **options), agents, games, seed)
    result: Standings | MixedStandings = contest.rate(contest.play(out, workers, ray, progress))
    if out is not None:
        write_report(result, Path(out))
    return result
