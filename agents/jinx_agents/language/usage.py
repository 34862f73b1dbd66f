"""What a call gives back, and what it costs."""

import math
from dataclasses import dataclass, fields
from numbers import Real
from typing import Any, Self

CHARACTERS_A_TOKEN = 4  # for a model that reports no counts


def check_amount(name: str, value: Any) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise ValueError(f"{name} must be a number from 0, not {value!r}")
    return float(value)


class Reply(str):
    """A reply's text, with what the server said of it. A model may return one, or a plain `str`.

    `input_tokens` includes `cached_tokens`, and `output_tokens` includes thinking. `problem` is a
    sentence on why the text is not to be read, such as that it was cut off.
    """

    input_tokens: int | None
    output_tokens: int | None
    cached_tokens: int
    problem: str | None

    def __new__(
        cls,
        text: str,
        input_tokens: int | None = None,
        output_tokens: int | None = None,
        cached_tokens: int = 0,
        problem: str | None = None,
    ) -> Self:
        reply = super().__new__(cls, text)
        reply.input_tokens, reply.output_tokens = input_tokens, output_tokens
        reply.cached_tokens, reply.problem = cached_tokens, problem
        return reply


@dataclass(frozen=True)
class Prices:
    """For a million tokens, in any one currency. Cached input costs as `input` unless given."""

    input: float
    output: float
    cached: float | None = None

    def __post_init__(self) -> None:
        for price in (self.input, self.output, self.cached or 0):
            check_amount("a price", price)

    def cost(self, sent: int, received: int, cached: int) -> float:
        reused = cached * (self.input if self.cached is None else self.cached)
        return ((sent - cached) * self.input + reused + received * self.output) / 1e6


@dataclass(frozen=True)
class Usage:
    """Sums over calls."""

    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cached_tokens: int = 0
    cost: float = 0.0
    estimated: int = 0
    """The calls whose tokens were guessed from their characters."""

    @classmethod
    def of(cls, characters: int, reply: Reply, prices: Prices | None) -> Self:
        """One call, which sent so many characters."""
        sent, received = reply.input_tokens, reply.output_tokens
        estimated = sent is None or received is None
        sent = -(-characters // CHARACTERS_A_TOKEN) if sent is None else int(sent)
        received = -(-len(reply) // CHARACTERS_A_TOKEN) if received is None else int(received)
        cached = min(int(reply.cached_tokens or 0), sent)
        cost = prices.cost(sent, received, cached) if prices else 0.0
        return cls(1, sent, received, cached, cost, int(estimated))

    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, f.name) + getattr(other, f.name) for f in fields(self)))

    def __str__(self) -> str:
        cached = f" ({self.cached_tokens:,} cached)" if self.cached_tokens else ""
        return (
            f"{self.calls:,} calls, {'about ' if self.estimated else ''}{self.input_tokens:,} "
            f"tokens in{cached} and {self.output_tokens:,} out"
        ) + (f", costing {self.cost:,.4f}" if self.cost else "")
