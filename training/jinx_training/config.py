"""The settings of a PPO run. Importing this does not import torch."""

from dataclasses import asdict, dataclass, field
from numbers import Real
from typing import Any

from jinx_envs.engine.options import check_seed, check_whole

SELF = "self"
"""The opponents' name that asks for self-play."""
MAX_ROLLOUT = 1 << 20
MAX_LAYERS = 8
MAX_WIDTH = 2048


def _setting(default: float, low: float, high: float, meaning: str) -> Any:
    return field(default=default, metadata={"range": (low, high), "meaning": meaning})


@dataclass(frozen=True)
class PPOConfig:
    """A step is one decision by the learner. `steps` is rounded up to whole rollouts."""

    steps: int = _setting(1_000_000, 1, 10**12, "decisions to learn from")
    games: int = _setting(256, 1, 65_536, "games played side by side")
    horizon: int = _setting(16, 2, 65_536, "steps in each game between updates")
    minibatches: int = _setting(4, 1, 1024, "parts that a rollout is split into")
    epochs: int = _setting(2, 1, 100, "passes over each rollout")
    learning_rate: float = _setting(3e-3, 1e-9, 1, "Adam's first step size; it falls to 0")
    entropy: float = _setting(0.01, 0, 10, "the weight of the entropy bonus")
    entropy_decay: float = _setting(1.0, 1e-3, 1, "the share of that weight left at the end")
    clip: float = _setting(0.2, 1e-3, 1, "PPO's clip range")
    gamma: float = _setting(1.0, 0, 1, "the discount")
    gae_lambda: float = _setting(0.95, 0, 1, "the decay of the advantage estimate")
    threads: int = _setting(1, 1, 256, "torch's CPU threads")
    leg: int = _setting(128, 1, 10**6, "rollouts between checkpoints and snapshots")
    pool: int = _setting(8, 1, 64, "in self-play, how many past snapshots are kept")
    past_share: float = _setting(0.2, 0, 1, "in self-play, the share of games against them")
    sparring_share: float = _setting(0.0, 0, 1, "in self-play, the share against `sparring`")
    imitation_steps: int = _setting(0, 0, 10**10, "decisions of `scripted` to imitate first")
    hidden: tuple[int, ...] = (64, 64)
    sparring: tuple[str, ...] = ()
    """Agents that self-play also meets, in equal parts."""
    whole_team: bool = False
    """Whether the learner plays every seat of its team."""
    seed: int = 0

    def __post_init__(self) -> None:
        for name, spec in self.__dataclass_fields__.items():
            if "range" in spec.metadata:
                check = check_whole if spec.type is int else _check_number
                self._keep(name, check(name, getattr(self, name), *spec.metadata["range"]))
        self._keep("seed", check_seed(self.seed))
        if not isinstance(self.hidden, tuple | list) or not 1 <= len(self.hidden) <= MAX_LAYERS:
            raise ValueError(f"hidden must be 1 to {MAX_LAYERS} widths, not {self.hidden!r}")
        widths = (check_whole("a hidden width", width, 1, MAX_WIDTH) for width in self.hidden)
        self._keep("hidden", tuple(widths))
        if not isinstance(self.sparring, tuple | list) or not all(
            isinstance(name, str) for name in self.sparring
        ):
            raise ValueError(f"sparring must be a list of agents' names, not {self.sparring!r}")
        self._keep("sparring", tuple(self.sparring))
        if bool(self.sparring) != bool(self.sparring_share):
            raise ValueError("give sparring and sparring_share together, or neither")
        if self.past_share + self.sparring_share > 1 + 1e-9:
            raise ValueError("past_share and sparring_share must add up to at most 1")
        if not isinstance(self.whole_team, bool):
            raise ValueError(f"whole_team must be true or false, not {self.whole_team!r}")
        check_whole("games times horizon", self.rollout, 2, MAX_ROLLOUT)
        # Advantages are normalised within a minibatch, which takes two steps or more.
        if self.rollout % self.minibatches or self.rollout < 2 * self.minibatches:
            raise ValueError(
                f"minibatches must split the {self.rollout:,} steps of a rollout (games times "
                f"horizon) into equal parts of 2 or more, which {self.minibatches} does not"
            )

    def _keep(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)

    @property
    def rollout(self) -> int:
        return self.games * self.horizon

    @property
    def total_steps(self) -> int:
        return -(-self.steps // self.rollout) * self.rollout

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "hidden": list(self.hidden), "sparring": list(self.sparring)}


def _check_number(name: str, value: Any, low: float, high: float) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise ValueError(f"{name} must be a number from {low:g} to {high:g}, not {value!r}")
    return float(value)
