"""EASE (Steck 2019) over all relations at once: each edge as a ridge regression on its ends' other edges.

It is closed-form but dense, so it covers only the graph's core: the entities with the most edges.
"""

import numpy as np
from scipy import sparse
from scipy.linalg import lapack

from gnn.data.graph import Array

CORE_ENTITIES = 2048
_FEWEST_EDGES = 3
_RIDGE_AN_EDGE = 0.8


class CoreRegression:
    def __init__(self, edges: Array, degrees: Array) -> None:
        """`edges` holds both directions, and `degrees` each entity's count of them."""
        busiest = np.argsort(-degrees, kind="stable")[:CORE_ENTITIES]
        self.core = np.sort(busiest[degrees[busiest] >= _FEWEST_EDGES])
        size = len(self.core)
        # Entities outside the core share a last place, which has no edges.
        self.places = np.full(len(degrees), size)
        self.places[self.core] = np.arange(size)
        heads, relations, tails = edges[self.places[edges[:, 0]] < size].T
        facts, fact_of = np.unique(relations * len(degrees) + tails, return_inverse=True)
        has = sparse.csr_array(
            (np.ones(len(heads), np.float32), (self.places[heads], fact_of)), (size + 1, len(facts))
        )
        self.ridge = _RIDGE_AN_EDGE * max(len(heads) / (size + 1), 1)
        gram = (has @ has.T).toarray()
        gram[np.diag_indices(size + 1)] += self.ridge
        half, _ = lapack.spotri(lapack.spotrf(gram.T, overwrite_a=True)[0], overwrite_c=True)
        self.precision = np.ascontiguousarray(half + np.triu(half, 1).T)


class RelationRegression:
    def __init__(self, regression: CoreRegression, edges: Array) -> None:
        """`edges` are those of one relation."""
        self._regression = regression
        size = len(regression.core)
        ends = regression.places[edges[:, [0, 2]]]
        heads, tails = ends[(ends < size).all(1)].T
        self._edges = sparse.csr_array(
            (np.ones(len(heads), np.float32), (heads, tails)), (size + 1, size + 1)
        )
        self._reversed = self._edges.T.tocsr()
        self._head_scales, self._tail_scales = self._scales(self._edges), self._scales(self._reversed)

    def estimates(self, heads: Array, candidates: Array) -> Array:
        """(heads, candidates, 3): by the head's edges, by the tail's, and whether both are in the core."""
        places = self._regression.places
        covered = np.maximum(places[heads, None], places[candidates]) < len(self._regression.core)
        both = (np.take_along_axis(each, places[candidates], 1) for each in self._from_both_ends(heads))
        return np.stack([*both, covered], -1)

    def of_core(self, heads: Array) -> Array:
        """(heads, core): the sum of the two estimates."""
        total: Array = np.add(*self._from_both_ends(heads))[:, :-1]
        return total

    def _from_both_ends(self, heads: Array) -> tuple[Array, Array]:
        precision, heads = self._regression.precision, self._regression.places[heads]
        from_heads = (self._reversed @ precision[heads].T).T * self._tail_scales
        return from_heads, self._edges[heads] @ precision * self._head_scales[heads, None]

    def _scales(self, edges: sparse.csr_array) -> Array:
        """What turns the fit of each row into a leave-one-out estimate."""
        leverages = np.zeros(edges.shape[0], np.float32)
        used = np.flatnonzero(np.diff(edges.indptr))
        rows = edges[used]
        leverages[used] = rows.multiply(rows @ self._regression.precision).sum(1)
        scales: Array = -self._regression.ridge / (1 - leverages).clip(min=1e-3)
        return scales
