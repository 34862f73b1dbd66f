"""Runs a tournament: hands out its chunks, adds them up in order and saves as it goes."""

import json
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing
from copy import deepcopy
from hashlib import sha256
from itertools import chain, islice
from pathlib import Path
from typing import Any, Generic

from loky import cpu_count
from threadpoolctl import threadpool_limits

from jinx_agents.language import runs
from jinx_agents.language.concurrency import concurrently
from jinx_benchmarks.playing import AgentError
from jinx_benchmarks.tournament import store
from jinx_benchmarks.tournament.entrants import Agents, enter
from jinx_benchmarks.tournament.mixed.schedule import MixedSchedule
from jinx_benchmarks.tournament.mixed.standings import MixedStandings, mixed_standings
from jinx_benchmarks.tournament.mixed.tally import MixedTally
from jinx_benchmarks.tournament.schedule import CHUNK_GAMES_WITH_MEMORY, BaseSchedule, Schedule
from jinx_benchmarks.tournament.standings import Standings, standings
from jinx_benchmarks.tournament.tally import BaseTally, Tally, TallyT
from jinx_benchmarks.tournament.workers import on_cores, pack
from jinx_envs import Game
from jinx_envs.engine.files import PathLike
from jinx_envs.engine.options import check_seed, check_whole
from jinx_training.progress import progress_bar

MAX_WORKERS = 4096
SAVE_SECONDS = 1.0
FAULT_FILE = "fault.json"


class BaseTournament(Generic[TallyT]):
    """Loaded agents and checked settings."""

    schedule_type: type[BaseSchedule[TallyT]]

    def __init__(self, game: Game[Any], agents: Agents, games: int, seed: int = 0) -> None:
        games, seed = check_whole("games", games, 1, store.MAX_DEALS), check_seed(seed)
        self._entrants = enter(game, agents)
        labels = tuple(entrant.label for entrant in self._entrants)
        loaded = [each.agent for each in self._entrants]
        self.schedule, self.deals = self.schedule_type(game, labels, loaded, seed), games

    @property
    def name(self) -> str:
        """A folder name that only the same tournament, of the same agents, shares."""
        about = [store.settings(self.schedule.empty()), self._fingerprints(), self.deals]
        return f"{self.schedule.game.name}-{sha256(json.dumps(about).encode()).hexdigest()[:10]}"

    def play(
        self,
        out: PathLike | None = None,
        workers: int | None = None,
        ray: bool | str = False,
        progress: bool = False,
    ) -> TallyT:
        """Play the deals that the folder `out` does not hold yet, and return the whole tally."""
        if workers is not None:
            workers = check_whole("workers", workers, 1, MAX_WORKERS)
        workers = runs.workers_for(self.schedule.agents, workers, ray)
        folder = None if out is None else Path(out)
        tally = self._resume(folder)
        if progress and tally.deals:
            print(f"Resuming: {folder} holds {tally.games:,} {tally.unit}.", file=sys.stderr)
        parts = self._parts(self.schedule.chunks(tally.deals, self.deals), workers, ray)
        per_deal, failed = self.schedule.games_a_deal, None
        self._save(folder, tally)  # a folder that cannot be written should fail before any play
        due = 0.0
        try:
            left = (self.deals - tally.deals) * per_deal
            with (
                runs.calls_kept(self.schedule.agents, folder),
                closing(parts),
                progress_bar("playing", left, progress and left > 0) as bar,
            ):
                bar.unit = "game"
                for part in parts:
                    merged = deepcopy(tally)  # an interrupt must not leave a chunk half added
                    merged.merge(part)
                    tally = merged
                    bar.update(part.deals * per_deal)
                    if time.monotonic() >= due:
                        self._save(folder, tally)
                        due = time.monotonic() + SAVE_SECONDS
        except AgentError as error:
            failed = error.agent
            raise self._named(error, folder, tally) from error
        except ChildProcessError as error:
            raise ChildProcessError(f"{error}.{_kept(folder, tally)}") from error
        finally:
            self._save(folder, tally, failed)
        return tally

    def _fingerprints(self, failed: int | None = None) -> list[str | None]:
        return [None if n == failed else each.fingerprint for n, each in enumerate(self._entrants)]

    def _save(self, folder: Path | None, tally: BaseTally, failed: int | None = None) -> None:
        if folder is not None:
            store.save(folder / store.FILE, store.Saved(tally, self._fingerprints(failed)))

    def _resume(self, folder: Path | None) -> TallyT:
        fresh = store.Saved(self.schedule.empty(), self._fingerprints())
        if folder is None:
            return fresh.tally
        tally = store.resume(folder / store.FILE, self.schedule.game, fresh)
        if tally.deals > self.deals:
            raise ValueError(
                f"{folder} already holds {tally.games:,} {tally.unit}; "
                "ask for at least as many, or use another folder"
            )
        return tally

    def _parts(
        self, chunks: Iterator[range], workers: int | None, ray: bool | str
    ) -> Generator[TallyT, None, None]:
        if ray:
            from jinx_benchmarks.tournament.ray_workers import on_ray
        cores = workers or cpu_count()
        alone = cores == 1 and not ray
        parcel = b"" if alone else pack(self.schedule, [each.portable for each in self._entrants])
        # The first chunk is played here, so that workers find everything compiled.
        at_once = -(-runs.games_at_once(self.schedule.agents) // CHUNK_GAMES_WITH_MEMORY)
        with threadpool_limits(1):
            here = chunks if alone else islice(chunks, 1)
            yield from concurrently(self.schedule.play, here, at_once)
        ahead = list(islice(chunks, cores))
        if ahead and ray:
            yield from on_ray(parcel, chain(ahead, chunks), workers, None if ray is True else ray)
        elif ahead:
            yield from on_cores(parcel, chain(ahead, chunks), len(ahead))

    def _named(self, error: AgentError, folder: Path | None, tally: BaseTally) -> AgentError:
        record = error.record
        message = (
            f"{self.schedule.labels[error.agent]} failed as player_{error.seat}, after "
            f"{len(record.actions)} decisions of the game with seed {record.seed}: {error}."
        )
        if folder is not None:
            record.save(folder / FAULT_FILE)
            message += f" The game up to that point is in {folder / FAULT_FILE}."
        return AgentError(message + _kept(folder, tally), error.agent, error.seat, record)


class Tournament(BaseTournament[Tally]):
    """Each pairing plays `games`, in whole deals."""

    schedule_type = Schedule

    def __init__(self, game: Game[Any], agents: Agents, games: int, seed: int = 0) -> None:
        super().__init__(game, agents, games, seed)
        self.deals = -(-self.deals // self.schedule.empty().roles)

    def rate(self, tally: Tally) -> Standings:
        return standings(tally, self.schedule.agents)


class MixedTournament(BaseTournament[MixedTally]):
    """Plays `games` in all, with each seat's agent drawn by itself."""

    schedule_type = MixedSchedule

    @property
    def name(self) -> str:
        return f"{super().name}-mixed"

    def rate(self, tally: MixedTally) -> MixedStandings:
        return mixed_standings(tally)


def _kept(folder: Path | None, tally: BaseTally) -> str:
    if folder is None:
        return ""
    return f" {tally.games:,} finished {tally.unit} are kept in {folder}, and play can resume."
