"""Styles of play as ranges of traits, and the policy that draws one for each seat."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from jinx_agents.base import GameT
from jinx_envs.engine import Floats
from jinx_envs.engine.policy import Decisions
from jinx_envs.engine.runtime.sampling import Indices, many_random_bits

Range = float | tuple[float, float]
Styles = Mapping[str, Mapping[str, Range]]
"""Equally likely styles by name. Each gives some traits a value, or a range to draw it from."""


class Trait(NamedTuple):
    usual: Range
    """In a style that does not name it."""
    least: float
    most: float
    meaning: str


def record_of(traits: Mapping[str, Trait]) -> np.dtype[Any]:
    """A drawn style as compiled code reads it, with an attribute for each trait."""
    return np.dtype([(name, np.float32) for name in traits])


def _bounds(style: str, name: str, given: Any, trait: Trait) -> tuple[float, float]:
    try:
        low, high = np.broadcast_to(np.asarray(given, float), 2).tolist()
    except (TypeError, ValueError):
        low = high = np.nan
    if not trait.least <= low <= high <= trait.most:
        raise ValueError(
            f"{name} of the style {style!r} must be a number from {trait.least:g} to "
            f"{trait.most:g}, or a rising pair of them, not {given!r}"
        )
    return low, high


def ranges(traits: Mapping[str, Trait], styles: Styles) -> NDArray[np.float64]:
    """The lowest and the highest value of each trait in each style: (styles, traits, 2)."""
    if not isinstance(styles, Mapping) or not styles:
        raise ValueError(f"styles must map one or more names to their traits, not {styles!r}")
    for style, given in styles.items():
        if not isinstance(given, Mapping) or set(given) - set(traits):
            raise ValueError(
                f"the style {style!r} must map some of {', '.join(traits)} to values, not {given!r}"
            )
    return np.array(
        [
            [_bounds(style, name, given.get(name, t.usual), t) for name, t in traits.items()]
            for style, given in styles.items()
        ]
    )


def draw_traits(bounds: NDArray[np.float64], seeds: Indices) -> Floats:
    """For each seed, a style from `ranges` and then a value of each trait: (seeds, traits)."""
    draws = 1 + bounds.shape[1]
    bits = many_random_bits(np.repeat(seeds, draws), np.tile(np.arange(draws), len(seeds)))
    luck = (bits >> 10).reshape(len(seeds), draws) / 2.0**53
    drawn = bounds[(luck[:, 0] * len(bounds)).astype(int)]
    low, high = drawn[..., 0], drawn[..., 1]
    return (low + luck[:, 1:] * (high - low)).astype(np.float32)


class Stranger(ABC, Generic[GameT]):
    """A stateful policy whose state is each seat's drawn traits."""

    traits: ClassVar[Mapping[str, Trait]]
    practice: ClassVar[Styles]

    def __init__(self, game: GameT, styles: Styles | None = None) -> None:
        self.game, self.styles = game, self.practice if styles is None else styles
        self._ranges = ranges(self.traits, self.styles)
        self._record = record_of(self.traits)

    @abstractmethod
    def weigh(self, styles: NDArray[Any], observation: Floats, out: Floats) -> None:
        """Fill a zeroed row for each decision with the probabilities of its legal actions."""

    def initial_state(self, seeds: Indices) -> Floats:
        return draw_traits(self._ranges, seeds)

    def step(self, state: Floats, decisions: Decisions) -> tuple[Floats, Floats]:
        # Compiled code checks no bounds.
        state = np.ascontiguousarray(state, np.float32)
        observation = np.ascontiguousarray(decisions.observation, np.float32)
        mask, rows, game = np.asarray(decisions.action_mask), len(state), self.game
        widths = (len(self.traits), game.layout.size, game.actions)
        if [state.shape, observation.shape, mask.shape] != [(rows, width) for width in widths]:
            raise ValueError(
                f"these {game.name} strangers take rows of {widths[0]} traits, {widths[1]} "
                f"observed numbers and {widths[2]} actions, not the shapes {state.shape}, "
                f"{observation.shape} and {mask.shape}; load them with the env's options"
            )
        out = np.zeros(mask.shape, np.float32)
        self.weigh(state.view(self._record).reshape(rows), observation, out)
        return out, state
