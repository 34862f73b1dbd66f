"""What a benchmark found."""

from dataclasses import asdict, dataclass, field
from typing import TYPE_CHECKING, Any

from numpy.typing import NDArray

from jinx_benchmarks.benchmark.estimates import Lead, Share, lead, win_rate
from jinx_benchmarks.benchmark.sampled_scripts import widened
from jinx_envs.engine.files import stamp
from jinx_training.exploit import Exploitability

if TYPE_CHECKING:
    from jinx_benchmarks.benchmark.clocktower.analysis import Analysis

FORMAT_VERSION = 1


def with_replaced(count: int) -> str:
    """To follow a figure, which is partly `random`'s if any move behind it was replaced."""
    return f" with {count:,} replaced" if count else ""


@dataclass(frozen=True)
class Row:
    """One player's results in the measured seat."""

    games: int
    score: Share
    by_role: dict[str, Share]
    """By team, or in a game without teams by seat."""
    agent_leads_by: Lead | None
    """The benchmarked agent's lead over this row, on the deals that both played."""
    cheats: bool = False
    replaced: dict[str, int] = field(default_factory=dict)
    """By role, its decisions that were made at random, for want of a usable reply."""

    @classmethod
    def of(
        cls,
        won: NDArray[Any],
        roles: tuple[str, ...],
        agent: Any = None,
        cheats: bool = False,
        scripts: int = 0,
    ) -> "Row":
        """`scripts` is how many took the deals in turn, where they are a sample."""

        def rate(shares: NDArray[Any]) -> Share:
            return widened(win_rate(shares), shares, scripts)

        by_role, gap = {role: rate(won[:, place]) for place, role in enumerate(roles)}, None
        if agent is not None:
            gap = widened(lead(agent, won), agent[: len(won)] - won[: len(agent)], scripts)
        return cls(won.size, rate(won), by_role, gap, cheats)


@dataclass(frozen=True)
class Result:
    """`score`, `low` and `high` are a win rate and its 95% interval."""

    protocol: str
    game: str
    rules_version: int
    options: dict[str, Any]
    practice: bool
    seed: int
    agent: str
    games: int
    score: float
    low: float
    high: float
    by_team: dict[str, float]
    """Empty in a game without teams."""
    by_role: dict[str, Share]
    """The win rate and its interval as each team, or without teams in each seat."""
    truncated: int
    replaced: int
    """The agent's decisions that were made at random, for want of a usable reply."""
    references: dict[str, Row]
    compared: dict[str, Row]
    exploitability: Exploitability | None
    """Only where it is exact."""
    analysis: "Analysis | None"
    """How the agent plays; only in Clocktower."""
    left_out: dict[str, str]
    """Each row or figure that is missing, and why."""
    replaced_by_role: dict[str, int] = field(default_factory=dict)
    replaced_in_analysis: dict[str, int] = field(default_factory=dict)
    """`replaced`, in each set of further games that the analysis played."""
    by_script: dict[str, float] = field(default_factory=dict)
    """The score on each generated script, if those were played."""

    @property
    def row(self) -> Row:
        score = Share(self.score, self.low, self.high)
        return Row(self.games, score, self.by_role, None, replaced=self.replaced_by_role)

    def as_dict(self) -> dict[str, Any]:
        return stamp("benchmark", FORMAT_VERSION, asdict(self))

    def __str__(self) -> str:
        score = f"{self.row.score}{with_replaced(self.replaced)}"
        return f"score {score} in {self.games:,} games under {self.protocol}"
