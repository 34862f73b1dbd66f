"""Adam on one flat vector. Other cores wait for it, so on the CPU it is one compiled loop."""

from typing import Any

import numpy as np
import torch

from jinx_training.native.kernels import f32, kernel

SECOND_BETA, EPSILON = 0.999, 1e-5
MAX_GRADIENT = 0.5


class Adam:
    """Each step descends the sum of `gradients`, as they then are, and may overwrite the first."""

    def __init__(
        self, vector: torch.Tensor, gradients: list[torch.Tensor], momentum: float, compiled: bool
    ) -> None:
        self._moments = torch.zeros_like(vector), torch.zeros_like(vector)
        self._momentum, self._steps = momentum, 0
        tensors = [vector, *self._moments, *gradients]
        self._arrays: list[Any] = [each.numpy() for each in tensors] if compiled else tensors
        self._move = _compiled_move if compiled else _move

    def step(self, rows: int, rate: float) -> None:
        """The gradients are sums over this many rows. Their mean's norm is cut to the limit."""
        vector, mean, square, gradient, *others = self._arrays
        for other in others:
            gradient += other
        norm = float(gradient @ gradient) ** 0.5 / rows
        if not np.isfinite(norm):
            raise ValueError("training has diverged; lower the learning rate")
        self._steps += 1
        # Both moments start at 0, and are corrected for that.
        first, second = 1 - self._momentum**self._steps, (1 - SECOND_BETA**self._steps) ** 0.5
        scale = MAX_GRADIENT / max(norm, MAX_GRADIENT) / rows
        terms = scale, 1.0 - self._momentum, rate * second / first, EPSILON * second
        self._move(vector, mean, square, gradient, terms)

    def state(self) -> dict[str, torch.Tensor]:
        steps, (mean, square) = torch.tensor(float(self._steps)), self._moments
        return {"adam.step": steps, "adam.exp_avg": mean, "adam.exp_avg_sq": square}

    def restore(self, state: dict[str, torch.Tensor]) -> None:
        self._steps = int(state["adam.step"])
        self._moments[0].copy_(state["adam.exp_avg"])
        self._moments[1].copy_(state["adam.exp_avg_sq"])


def _move(vector: Any, mean: Any, square: Any, gradient: Any, terms: tuple[float, ...]) -> None:
    scale, pace, rate, epsilon = terms
    mean.lerp_(gradient.mul_(scale), pace)
    square.lerp_(gradient.square(), 1 - SECOND_BETA)
    vector.addcdiv_(mean, square.sqrt().add_(epsilon), value=-rate)


@kernel
def _compiled_move(
    vector: Any, mean: Any, square: Any, gradient: Any, terms: tuple[float, ...]
) -> None:
    scale, pace, rate, epsilon = f32(terms[0]), f32(terms[1]), f32(terms[2]), f32(terms[3])
    for i in range(len(vector)):
        slope = gradient[i] * scale
        first = mean[i] + (slope - mean[i]) * pace
        second = square[i] + (slope * slope - square[i]) * f32(1 - SECOND_BETA)
        mean[i], square[i] = first, second
        vector[i] -= rate * first / (np.sqrt(second) + epsilon)
