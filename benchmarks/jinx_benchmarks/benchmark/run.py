"""One agent's benchmark, from its settings through its games to its result."""

import json
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cached_property, partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from jinx_agents import load
from jinx_agents.language import runs
from jinx_benchmarks.benchmark import GAMES, REFERENCE_GAMES, journal
from jinx_benchmarks.benchmark.clocktower.analysis import analyse, extra_trials
from jinx_benchmarks.benchmark.clocktower.conduct import Conduct
from jinx_benchmarks.benchmark.clocktower.probes import PROBED_DEALS, Probes
from jinx_benchmarks.benchmark.probe import probe
from jinx_benchmarks.benchmark.protocol import Protocol
from jinx_benchmarks.benchmark.references import ORACLE, references
from jinx_benchmarks.benchmark.report import write_report
from jinx_benchmarks.benchmark.result import Result, Row
from jinx_benchmarks.benchmark.sampled_scripts import by_script
from jinx_benchmarks.benchmark.scheduling import check_workers, play_chunks
from jinx_benchmarks.benchmark.tour import Tour, enter
from jinx_benchmarks.benchmark.trials import (
    AGENT,
    Columns,
    Outcome,
    Plan,
    Trial,
    chunk_for,
    entered,
    oracle,
)
from jinx_benchmarks.matches import agent_label
from jinx_benchmarks.playing import AgentError, is_costly
from jinx_benchmarks.tournament.entrants import Entrant, load_entrant
from jinx_envs.engine.files import PathLike
from jinx_envs.engine.options import check_whole
from jinx_envs.engine.runtime.policy import has_memory
from jinx_envs.engine.runtime.stateful import is_stateful
from jinx_envs.engine.runtime.suspicion import can_suspect
from jinx_training.exact import method_for
from jinx_training.exploit import Exploitability, exploit

MAX_GAMES, MAX_COMPARED = 1_000_000, 20
FAULT_FILE = "fault.json"
OWN = "agent"  # the trial that gives the score


class Run:
    """Loaded agents and checked settings. The arguments are those of `benchmark`."""

    def __init__(
        self,
        protocol: Protocol,
        agent: Any,
        games: int = GAMES,
        compare: Sequence[Any] = (),
        reference_games: int | None = None,
        analysis: bool | None = None,
        beliefs: bool = True,
        worlds: bool = False,
    ) -> None:
        games = check_whole("games", games, 1, MAX_GAMES)
        if reference_games is None:
            reference_games = min(games, REFERENCE_GAMES)
        check_whole("reference_games", reference_games, 1, MAX_GAMES)
        if not isinstance(compare, list | tuple) or len(compare) > MAX_COMPARED:
            raise ValueError(f"compare must be a list of at most {MAX_COMPARED} agents")
        if protocol.generated and (analysis or worlds):
            raise ValueError("analysis and worlds are for one script, and not the generated ones")
        protocol.strangers()  # so that a game without them fails before any agent is loaded
        self.protocol, self._deals = protocol, protocol.deals_for(games)
        self._entrants = [self._enter(agent_label(agent), agent)]
        for other in compare:
            label, taken = agent_label(other), [each.label for each in self._entrants]
            label += f" #{len(taken) + 1}" if label in taken else ""
            self._entrants.append(self._enter(label, other))
        self._portable = [each.portable for each in self._entrants]
        self._agents = [each.agent for each in self._entrants]
        self._trials: dict[str, Trial] = {}
        self._extra: dict[str, Trial] = {}  # those of the analysis
        self._left_out: dict[str, str] = {}
        self._add_entrants(analysis)
        self._add_probes(beliefs, worlds)
        self._references = self._add_references(agent, protocol.deals_for(reference_games))

    def _enter(self, label: str, given: Any) -> Entrant:
        if not self.protocol.generated:
            return load_entrant(self.protocol.game, label, given)
        return enter(self.protocol, label, given)

    def _add_entrants(self, analysis: bool | None) -> None:
        agent, analysed = self._agents[AGENT], self.protocol.game.name == "clocktower"
        if self.protocol.generated:
            analysed, self._left_out["the analysis"] = False, "it is of one script at a time"
        observer = Conduct if analysed else None
        self._trials[OWN] = Trial(entered(AGENT), self._deals, chunk_for(agent), observer=observer)
        for number, each in enumerate(self._entrants[1:], 1):
            trial = Trial(entered(number), self._deals, chunk_for(each.agent))
            self._trials[f"compared {each.label}"] = trial
        if analysed and (not is_costly(agent) if analysis is None else analysis):
            self._extra = extra_trials(self._deals, chunk_for(agent))
            self._trials |= self._extra
        elif analysed:
            why = "they take further games of the agent; --analysis plays them"
            self._left_out["blanked clues and mimics"] = why

    def _add_probes(self, wanted: bool, worlds: bool) -> None:
        if not self._trials[OWN].observer:
            return
        if not can_suspect(self._agents[AGENT]):
            self._left_out["beliefs"] = "the agent has no method suspect"
        elif not wanted:
            self._left_out["beliefs"] = "they were not asked for"
        else:
            asker = partial(Probes, sampled=worlds)
            self._trials[OWN] = replace(self._trials[OWN], probe=asker, probed_deals=PROBED_DEALS)

    def _add_references(self, given: Any, deals: int) -> dict[str, str]:
        """Returns the trial of each reference row. One that is the agent is not played twice."""
        found, trials = references(self.protocol), {}
        self._left_out = found.left_out | self._left_out
        for name, agent in found.agents.items():
            trials[name] = OWN if isinstance(given, str) and given == agent else name
            if trials[name] != OWN:
                self._trials[name] = Trial(entered(len(self._agents)), deals)
                self._agents.append(load(self.protocol.game, agent))
                self._portable.append(agent)
        if found.oracle:
            trials[ORACLE], self._trials[ORACLE] = ORACLE, Trial(oracle, deals)
        return trials

    @cached_property
    def _plan(self) -> Plan:
        if self.protocol.generated:
            return Tour(self.protocol, self._agents, self._trials, sources=self._portable)
        return Plan(self.protocol, self._agents, self._trials)

    @cached_property
    def _fingerprints(self) -> dict[str, str]:
        return {
            label: source if is_costly(agent) else f"{source}:{probe(self.protocol.game, agent)}"
            for label, agent, _, source in self._entrants
        }

    @property
    def name(self) -> str:
        """A folder name that only runs of the same agents under the same protocol share."""
        about = json.dumps([self.protocol.name, self._fingerprints])
        return f"{self.protocol.game.name}-{sha256(about.encode()).hexdigest()[:10]}"

    def play(
        self,
        out: PathLike | None = None,
        workers: int | None = None,
        ray: bool | str = False,
        progress: bool = False,
    ) -> Result:
        """Play the games that the folder `out` does not hold yet, and write the report there."""
        workers = runs.workers_for(self._agents, check_workers(workers), ray)
        if out is None:
            return self._result(self._outcomes(None, None, workers, ray, progress))
        with _locked(folder := Path(out)):
            saved = journal.Journal(folder / journal.FILE, self.protocol.name, self._fingerprints)
            with runs.calls_kept(self._agents, folder):
                result = self._result(self._outcomes(folder, saved, workers, ray, progress))
            write_report(result, folder)
        return result

    def _outcomes(
        self,
        folder: Path | None,
        saved: journal.Journal | None,
        workers: int | None,
        ray: bool | str,
        progress: bool,
    ) -> list[Outcome]:
        plan, held = self._plan, saved.outcomes if saved else {}
        done = [held[chunk] for chunk in plan.chunks() if chunk in held]
        left = [chunk for chunk in plan.chunks() if chunk not in held]
        if progress and done:
            count = sum(each.columns["won"].size for each in done)
            print(f"Resuming: {folder} holds {count:,} games.", file=sys.stderr)
        kept = f" Finished games are kept in {folder}, and play can resume." if saved else ""
        # A tour carries its own sources, which not every worker could load as agents.
        portable = [] if self.protocol.generated else self._portable
        try:
            with closing(play_chunks(plan, left, portable, workers, ray, progress)) as new:
                for outcome in new:
                    if outcome.error and not self._trials[outcome.chunk.trial].optional:
                        raise self._fault(outcome.error, folder, saved, kept) from outcome.error
                    done.append(outcome)
                    if saved and not outcome.error:
                        saved.add(outcome)
        except ChildProcessError as error:
            raise ChildProcessError(f"{error}.{kept}") from error
        return done

    def _fault(
        self, error: AgentError, folder: Path | None, saved: journal.Journal | None, kept: str
    ) -> AgentError:
        record, entrant = error.record, 0 <= error.agent < len(self._entrants)
        label = self._entrants[error.agent].label if entrant else "a built-in player"
        message = (
            f"{label} failed as player_{error.seat}, after {len(record.actions)} decisions of "
            f"the game with seed {record.seed}: {error}."
        )
        if folder and saved:
            saved.rewrite(failed=label)
            record.save(folder / FAULT_FILE)
            message += f" The game up to that point is in {folder / FAULT_FILE}."
            kept += " Once the agent is mended, name that folder with --out."
        return AgentError(message + kept, error.agent, error.seat, record)

    def _result(self, outcomes: list[Outcome]) -> Result:
        protocol, game = self.protocol, self.protocol.game
        failed = {o.chunk.trial: f"the agent failed there: {o.error}" for o in outcomes if o.error}
        played = self._plan.columns([each for each in outcomes if each.chunk.trial not in failed])
        own: Columns = played[OWN]
        scripts = len(protocol.scripts)
        means = by_script(own["won"], scripts).tolist() if scripts else []

        def row(trial: str) -> Row:
            agent = None if trial == OWN else own["won"]
            found = Row.of(played[trial]["won"], protocol.roles, agent, trial == ORACLE, scripts)
            by_role = played[trial]["replaced"].sum(axis=0).astype(int).tolist()
            return replace(found, replaced=dict(zip(protocol.roles, by_role, strict=True)))

        left_out, score = self._left_out | failed, row(OWN)
        exploitability = self._exploitability(left_out)
        return Result(
            protocol=protocol.name,
            game=game.name,
            rules_version=game.version,
            options=protocol.options,
            practice=protocol.practice,
            seed=protocol.seed,
            agent=self._entrants[AGENT].label,
            games=score.games,
            score=score.score.value,
            low=score.score.low,
            high=score.score.high,
            by_team={team: score.by_role[team].value for team in game.teams},
            by_role=score.by_role,
            truncated=int(own["truncated"].sum()),
            replaced=int(own["replaced"].sum()),
            references={name: row(trial) for name, trial in self._references.items()},
            compared={each.label: row(f"compared {each.label}") for each in self._entrants[1:]},
            exploitability=exploitability,
            analysis=analyse(own, played) if self._trials[OWN].observer else None,
            left_out=left_out,
            replaced_by_role=score.replaced,
            replaced_in_analysis={
                name: int(played[name]["replaced"].sum()) for name in self._extra if name in played
            },
            by_script=dict(zip(protocol.scripts, means, strict=False)),
        )

    def _exploitability(self, left_out: dict[str, str]) -> Exploitability | None:
        """Notes in `left_out` why there is none, where other agents would have one."""
        game, (label, agent, *_) = self.protocol.game, self._entrants[AGENT]
        if not ((method := method_for(game)) and method.covers(game)):
            return None
        if has_memory(agent) or is_stateful(agent) or is_costly(agent):
            left_out["exploitability"] = "an exact reply needs a cheap policy with no memory"
            return None
        try:
            return replace(exploit(game, agent), agent=label)
        except Exception as error:  # it meets positions that play never reached
            left_out["exploitability"] = f"the agent failed there: {error}"
            return None


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock = FileLock(folder / ".lock").acquire(blocking=False)
    except Timeout:
        raise ValueError(f"another benchmark is running in {folder}; use another folder") from None
    except OSError as error:
        raise ValueError(f"cannot write to {folder}: {error.strerror}") from error
    with lock:
        yield
