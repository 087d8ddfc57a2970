"""The network's operations with gradients: from DGL's fused kernels, or else from plain torch."""

import os
from functools import cache
from importlib.util import find_spec
from typing import Any

import torch
from torch import Tensor

from gnn.model.primitives import Edges, Operations
from runtime.registry import device


class DglEdges:
    def __init__(self, sources: Tensor, targets: Tensor, source_count: int, target_count: int) -> None:
        self._ops = load_dgl().ops
        self._block = load_dgl().create_block((sources, targets), source_count, target_count)

    def dot(self, of_sources: Tensor, of_targets: Tensor) -> Tensor:
        products: Tensor = self._ops.u_dot_v(self._block, of_sources, of_targets)
        return products

    def softmax(self, scores: Tensor) -> Tensor:
        weights: Tensor = self._ops.edge_softmax(self._block, scores)
        return weights

    def weighted_sum(self, of_sources: Tensor, weights: Tensor) -> Tensor:
        sums: Tensor = self._ops.u_mul_e_sum(self._block, of_sources, weights)
        return sums


class TorchEdges:
    def __init__(self, sources: Tensor, targets: Tensor, source_count: int, target_count: int) -> None:
        self._sources, self._targets, self._target_count = sources, targets, target_count

    def dot(self, of_sources: Tensor, of_targets: Tensor) -> Tensor:
        products = of_sources.index_select(0, self._sources) * of_targets.index_select(0, self._targets)
        return products.sum(-1, keepdim=True)

    def softmax(self, scores: Tensor) -> Tensor:
        index = self._targets[:, None, None].expand_as(scores)
        peaks = self._zeros(scores).scatter_reduce(0, index, scores.detach(), "amax", include_self=False)
        powers = (scores - peaks[self._targets]).exp()
        return powers / self._sum(powers).index_select(0, self._targets)

    def weighted_sum(self, of_sources: Tensor, weights: Tensor) -> Tensor:
        return self._sum(of_sources.index_select(0, self._sources) * weights)

    def _sum(self, of_edges: Tensor) -> Tensor:
        return self._zeros(of_edges).index_add(0, self._targets, of_edges)

    def _zeros(self, like: Tensor) -> Tensor:
        return like.new_zeros(self._target_count, *like.shape[1:])


def connect(sources: Tensor, targets: Tensor, source_count: int, target_count: int) -> Edges:
    """DGL's wheels are for the CPU and for Python 3.11 only."""
    fused = sources.device == torch.device("cpu") and len(sources) and find_spec("dgl")
    return (DglEdges if fused else TorchEdges)(sources, targets, source_count, target_count)


TORCH = Operations(
    lambda array: torch.as_tensor(array, device=device()),
    lambda table, index: table.index_select(0, index),
    torch.relu,
    connect,
)


@cache
def load_dgl() -> Any:
    # Unset, DGL prints a notice and writes a file in the user's home.
    os.environ["DGLBACKEND"] = "pytorch"
    import dgl

    return dgl
