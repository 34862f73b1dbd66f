"""The array operations of `jinx_agents.networks`, in torch and with gradients."""

from typing import Any

import numpy as np
import torch
from torch import Tensor

from jinx_agents.networks import sparse
from jinx_agents.networks.sparse import Links


class TorchOperations:
    """In plain PyTorch, on any device."""

    tanh, concatenate = staticmethod(torch.tanh), staticmethod(torch.concatenate)

    def __init__(self, device: torch.device) -> None:
        self._device = device

    def array(self, values: Any) -> Tensor:
        return torch.as_tensor(values, device=self._device)

    def take(self, values: Tensor, places: Tensor, axis: int) -> Tensor:
        return values.index_select(axis, places)

    def split(self, values: Tensor, starts: list[int]) -> tuple[Tensor, ...]:
        # By sizes, whose gradient is one concatenation.
        return tuple(torch.split(values, np.diff([0, *starts, len(values)]).tolist()))

    def linked_sum(self, links: Links, rows: Tensor, count: int) -> Tensor:
        return self._sum(links, rows[self.array(links.sources)], count)

    def gated_sum(self, links: Links, rows: Tensor, gates: Tensor, count: int) -> Tensor:
        return self._sum(
            links, rows[self.array(links.sources)] * gates[self.array(links.kinds)], count
        )

    def _sum(self, links: Links, terms: Tensor, count: int) -> Tensor:
        terms = terms * self.array(links.strengths)[:, None]
        return terms.new_zeros(count, terms.shape[1]).index_add(0, self.array(links.targets), terms)


class _LinkedSum(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, links: Links, rows: Tensor, count: int) -> Tensor:
        context.links, context.rows = links, len(rows)
        return torch.from_numpy(sparse.linked_sum(links, rows.numpy(force=True), count))

    @staticmethod
    def backward(context: Any, slopes: Any) -> Any:
        by_row = sparse.linked_sum(context.links.reversed(), slopes.numpy(), context.rows)
        return None, torch.from_numpy(by_row), None


class _GatedSum(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, links: Links, rows: Tensor, gates: Tensor, count: int) -> Tensor:
        context.given = given = links, rows.numpy(force=True), gates.numpy(force=True)
        return torch.from_numpy(sparse.gated_sum(*given, count))

    @staticmethod
    def backward(context: Any, slopes: Any) -> Any:
        # The sum is a product of three arrays, so each one's slope is the like sum of the others.
        (links, rows, gates), slopes = context.given, slopes.numpy()
        by_row = sparse.gated_sum(links.reversed(), slopes, gates, len(rows))
        to_gates = links._replace(targets=links.kinds, kinds=links.targets)
        by_gate = sparse.gated_sum(to_gates, rows, slopes, len(gates))
        return None, torch.from_numpy(by_row), torch.from_numpy(by_gate), None


class CompiledOperations(TorchOperations):
    """For the CPU: the sparse sums make no array with a row for each link."""

    def linked_sum(self, links: Links, rows: Tensor, count: int) -> Any:
        return _LinkedSum.apply(links, rows, count)  # type: ignore[no-untyped-call]

    def gated_sum(self, links: Links, rows: Tensor, gates: Tensor, count: int) -> Any:
        return _GatedSum.apply(links, rows, gates, count)  # type: ignore[no-untyped-call]
