"""What the network is written on, so that the same lines train in torch and serve in numpy.

Serving does without torch, whose import takes seconds and whose calls are slow for one query.
"""

from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

import numpy as np
from scipy import sparse

from gnn.data.graph import Array


class Edges(Protocol):
    """Edges from one set of rows (sources) to another (targets), in the order of their targets."""

    def dot(self, of_sources: Any, of_targets: Any) -> Any:
        """(sources, heads, width) and (targets, heads, width) give (edges, heads, 1)."""

    def softmax(self, scores: Any) -> Any:
        """(edges, heads, 1), normalised over the edges into each target."""

    def weighted_sum(self, of_sources: Any, weights: Any) -> Any:
        """(sources, heads, width) and (edges, heads, 1) give (targets, heads, width)."""


class Operations(NamedTuple):
    array: Callable[[Array], Any]
    rows: Callable[[Any, Any], Any]  # of a table, by an index
    relu: Callable[[Any], Any]
    connect: Callable[[Any, Any, int, int], Edges]  # sources, targets, and how many rows each side has


class NumpyEdges:
    def __init__(self, sources: Array, targets: Array, source_count: int, target_count: int) -> None:
        self._sources, self._targets, self._shape = sources, targets, (target_count, source_count)
        counts = np.bincount(targets, minlength=target_count)
        self._bounds = np.append(0, counts.cumsum())
        self._firsts, self._counts = self._bounds[:-1][counts > 0], counts[counts > 0]

    def dot(self, of_sources: Array, of_targets: Array) -> Array:
        products: Array = np.einsum("ehw,ehw->eh", of_sources[self._sources], of_targets[self._targets])
        return products[..., None]

    def softmax(self, scores: Array) -> Array:
        powers = np.exp(scores - np.maximum.reduceat(scores, self._firsts).repeat(self._counts, 0))
        weights: Array = powers / np.add.reduceat(powers, self._firsts).repeat(self._counts, 0)
        return weights

    def weighted_sum(self, of_sources: Array, weights: Array) -> Array:
        sums = [
            sparse.csr_array((weights[:, head, 0], self._sources, self._bounds), self._shape)
            @ of_sources[:, head]
            for head in range(of_sources.shape[1])
        ]
        return np.stack(sums, 1)


NUMPY = Operations(
    np.asarray, lambda table, index: table[index], lambda rows: np.maximum(rows, 0), NumpyEdges
)
