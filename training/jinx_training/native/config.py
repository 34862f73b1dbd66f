"""The settings of a native run. Importing this does not import torch."""

from dataclasses import asdict, dataclass, field
from typing import Annotated, Any, Literal

from jinx_agents.networks.design import ADVISED, DENSE, MAX_WIDTH, Design
from jinx_envs.engine.options import MAX_SEED
from jinx_training.config import MAX_ROLLOUT, Widths
from jinx_training.validation import AS_TUPLE, Number, Whole, check_fields, within


@dataclass(frozen=True, kw_only=True)
class NativeConfig:
    """A step is one decision in a learning seat. The rollout that reaches `steps` is the last."""

    steps: Annotated[Whole, within(1, 10**12, "decisions to learn from")] = 5_000_000
    games: Annotated[Whole, within(1, 65_536, "games played side by side")] = 512
    horizon: Annotated[Whole, within(2, 65_536, "steps in each game between updates")] = 32
    minibatches: Annotated[Whole, within(1, 1024, "parts that a rollout is split into")] = 4
    epochs: Annotated[Whole, within(1, 100, "passes over each rollout")] = 1
    learning_rate: Annotated[Number, within(1e-9, 1, "Adam's first step size")] = 3e-3
    momentum: Annotated[Number, within(0, 0.999, "Adam's first beta; less damps cycles")] = 0.9
    entropy: Annotated[Number, within(0, 10, "the weight of the entropy bonus")] = 0.05
    entropy_decay: Annotated[Number, within(1e-3, 1, "the share of it left at the end")] = 0.2
    kl: Annotated[Number, within(0, 10, "the weight of the pull to the magnet or anchor")] = 0.0
    magnet_rate: Annotated[Number, within(0, 1, "how far the magnet follows in a rollout")] = 0.01
    average: Annotated[Number, within(0, 1, "the last share of the run to average over")] = 0.1
    clip: Annotated[Number, within(1e-3, 1, "PPO's clip range")] = 0.2
    value_weight: Annotated[Number, within(0, 100, "the weight of the value's error")] = 0.5
    belief_weight: Annotated[Number, within(0, 100, "the weight of the belief's error")] = 0.2
    gamma: Annotated[Number, within(0, 1, "the discount")] = 1.0
    gae_lambda: Annotated[Number, within(0, 1, "the decay of the advantage estimate")] = 0.9
    threads: Annotated[Whole, within(1, 256, "threads that share the games")] = 1
    leg: Annotated[Whole, within(1, 10**6, "rollouts between checkpoints and snapshots")] = 128
    pool: Annotated[Whole, within(1, 64, "in self-play, how many past snapshots are kept")] = 8
    past_share: Annotated[Number, within(0, 1, "the share of seats that they take")] = 0.0
    sparring_share: Annotated[Number, within(0, 1, "the share that `sparring` takes")] = 0.0
    imitation_steps: Annotated[Whole, within(0, 10**10, "decisions of `scripted` to imitate")] = 0
    memory: Annotated[Whole, within(0, MAX_WIDTH, "the width of a GRU, or 0 for none")] = 0
    seat_width: Annotated[Whole, within(1, MAX_WIDTH, "a seat's width in the seats network")] = 32
    hidden: Widths = (64, 64)
    network: Literal["dense", "seats", "advised"] = "dense"
    """`seats` shares its weights across seats, and plays any table of its game. `advised` does so
    from the notes of the game's adviser, which is also its anchor, and has a belief head."""
    vary: dict[str, list[Any]] = field(default_factory=dict)
    """Values of some options. The games are shared among all their combinations."""
    sparring: Annotated[tuple[str, ...], AS_TUPLE] = ()
    """Agents that self-play also meets, in equal parts."""
    team: str | None = None
    """The only team whose seats learn."""
    whole_team: bool = False
    """Whether the learner plays every seat of its team."""
    anchor: str | None = None
    """What `kl` pulls towards. The default is the magnet, a slow copy of the learner."""
    init: str | None = None
    """Weights to start from. Their network and widths replace the config's."""
    critic: bool = False
    """Whether values come from a second network, which also sees the hidden state."""
    device: str = "cpu"
    autograd: bool = False
    """Whether the CPU too uses plain PyTorch, as other devices do, and not the compiled kernels."""
    seed: Annotated[Whole, within(0, MAX_SEED)] = 0

    def __post_init__(self) -> None:
        check_fields(self, NativeConfig)
        if bool(self.sparring) != bool(self.sparring_share):
            raise ValueError("give sparring and sparring_share together, or neither")
        if self.past_share + self.sparring_share > 1 + 1e-9:
            raise ValueError("past_share and sparring_share must add up to at most 1")
        if self.anchor and not self.kl:
            raise ValueError("an anchor pulls only with a kl above 0")
        if self.rollout > MAX_ROLLOUT:
            raise ValueError(
                f"games times horizon must be at most {MAX_ROLLOUT:,}, not {self.rollout:,}"
            )
        if self.minibatches > self.rollout:
            raise ValueError(f"minibatches must be at most games times horizon, {self.rollout:,}")
        if self.network != DENSE and len(self.hidden) < 2:
            raise ValueError(f"the {self.network} network needs at least two hidden widths")
        for name in ("memory", "critic", "anchor", "imitation_steps", "past_share"):
            if self.network == ADVISED and getattr(self, name):
                raise ValueError(f"the advised network takes no {name}")
        if not all(self.vary.values()):
            raise ValueError("vary needs at least one value for each option")
        if self.threads > self.games:
            raise ValueError(f"{self.threads} threads cannot share {self.games} games")

    @property
    def rollout(self) -> int:
        return self.games * self.horizon

    @property
    def design(self) -> Design | None:
        """None for plain dense layers."""
        if self.network != DENSE:
            return Design(self.network, self.hidden, self.seat_width, self.memory)
        return Design(self.network, self.hidden, memory=self.memory) if self.memory else None

    def as_dict(self) -> dict[str, Any]:
        return {**asdict(self), "hidden": list(self.hidden), "sparring": list(self.sparring)}


REPLY = NativeConfig(
    steps=1_000_000, games=512, horizon=8, epochs=2, entropy=0.02, entropy_decay=0.1
)
"""For a short run against a fixed agent, where nothing cycles and each decision must count."""
