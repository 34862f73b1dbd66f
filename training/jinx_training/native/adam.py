"""Adam on one flat vector. Each step of `torch.optim`'s costs as much as a small minibatch."""

import torch

SECOND_BETA, EPSILON = 0.999, 1e-5


class Adam:
    def __init__(self, vector: torch.Tensor, momentum: float) -> None:
        self._vector, self._momentum = vector, momentum
        self._mean, self._square, self._scale = (torch.zeros_like(vector) for _ in range(3))
        self._steps = 0

    def step(self, gradient: torch.Tensor, rate: float) -> None:
        self._steps += 1
        self._mean.lerp_(gradient, 1 - self._momentum)
        self._square.lerp_(torch.mul(gradient, gradient, out=self._scale), 1 - SECOND_BETA)
        # Both moments start at 0, and are corrected for that.
        first, second = 1 - self._momentum**self._steps, (1 - SECOND_BETA**self._steps) ** 0.5
        torch.sqrt(self._square, out=self._scale).add_(EPSILON * second)
        self._vector.addcdiv_(self._mean, self._scale, value=-rate * second / first)

    def state(self) -> dict[str, torch.Tensor]:
        steps = torch.tensor(float(self._steps))
        return {"adam.step": steps, "adam.exp_avg": self._mean, "adam.exp_avg_sq": self._square}

    def restore(self, state: dict[str, torch.Tensor]) -> None:
        self._steps = int(state["adam.step"])
        self._mean, self._square = state["adam.exp_avg"], state["adam.exp_avg_sq"]
