"""The settings of a PPO run. Importing this does not import torch."""

from dataclasses import asdict, dataclass
from typing import Annotated, Any

from pydantic import Field

from jinx_agents.networks.design import MAX_LAYERS, MAX_WIDTH
from jinx_envs.engine.options import MAX_SEED
from jinx_training.validation import AS_TUPLE, Number, Whole, check_fields, within

SELF = "self"
"""The opponents' name that asks for self-play."""
MAX_ROLLOUT = 1 << 20

Widths = Annotated[
    tuple[Annotated[Whole, within(1, MAX_WIDTH)], ...],
    Field(min_length=1, max_length=MAX_LAYERS),
    AS_TUPLE,
]


@dataclass(frozen=True)
class PPOConfig:
    """A step is one decision by the learner. `steps` is rounded up to whole rollouts."""

    steps: Annotated[Whole, within(1, 10**12, "decisions to learn from")] = 1_000_000
    games: Annotated[Whole, within(1, 65_536, "games played side by side")] = 256
    horizon: Annotated[Whole, within(2, 65_536, "steps in each game between updates")] = 16
    minibatches: Annotated[Whole, within(1, 1024, "parts that a rollout is split into")] = 4
    epochs: Annotated[Whole, within(1, 100, "passes over each rollout")] = 2
    learning_rate: Annotated[Number, within(1e-9, 1, "Adam's first step size")] = 3e-3
    entropy: Annotated[Number, within(0, 10, "the weight of the entropy bonus")] = 0.01
    entropy_decay: Annotated[Number, within(1e-3, 1, "the share of it left at the end")] = 1.0
    clip: Annotated[Number, within(1e-3, 1, "PPO's clip range")] = 0.2
    gamma: Annotated[Number, within(0, 1, "the discount")] = 1.0
    gae_lambda: Annotated[Number, within(0, 1, "the decay of the advantage estimate")] = 0.95
    threads: Annotated[Whole, within(1, 256, "CPU cores to use")] = 1
    leg: Annotated[Whole, within(1, 10**6, "rollouts between checkpoints and snapshots")] = 128
    pool: Annotated[Whole, within(1, 64, "in self-play, how many past snapshots are kept")] = 8
    past_share: Annotated[Number, within(0, 1, "their share of games, or for native of seats")] = (
        0.2
    )
    sparring_share: Annotated[Number, within(0, 1, "the share against `sparring`")] = 0.0
    imitation_steps: Annotated[Whole, within(0, 10**10, "decisions of `scripted` to imitate")] = 0
    hidden: Widths = (64, 64)
    sparring: Annotated[tuple[str, ...], AS_TUPLE] = ()
    """Agents that self-play also meets, in equal parts."""
    whole_team: bool = False
    """Whether the learner plays every seat of its team."""
    seed: Annotated[Whole, within(0, MAX_SEED)] = 0

    def __post_init__(self) -> None:
        check_fields(self, PPOConfig)
        if bool(self.sparring) != bool(self.sparring_share):
            raise ValueError("give sparring and sparring_share together, or neither")
        if self.past_share + self.sparring_share > 1 + 1e-9:
            raise ValueError("past_share and sparring_share must add up to at most 1")
        if self.rollout > MAX_ROLLOUT:
            raise ValueError(
                f"games times horizon must be at most {MAX_ROLLOUT:,}, not {self.rollout:,}"
            )
        # Advantages are normalised within a minibatch, which takes two steps or more.
        if self.rollout % self.minibatches or self.rollout < 2 * self.minibatches:
            raise ValueError(
                f"minibatches must split the {self.rollout:,} steps of a rollout (games times "
                f"horizon) into equal parts of 2 or more, which {self.minibatches} does not"
            )

    @property
    def rollout(self) -> int:
        return self.games * self.horizon

    @property
    def total_steps(self) -> int:
        return -(-self.steps // self.rollout) * self.rollout

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "hidden": list(self.hidden), "sparring": list(self.sparring)}
