"""A graph's edges in both directions, arranged for walking."""

from functools import cached_property

import numpy as np
from scipy import sparse

from gnn.data.graph import Array, Graph
from gnn.data.similarity import HUB_DEGREE, Analogy, matrix_of, neighbour_analogies, peer_analogies
from gnn.model.regression import CoreRegression


class Adjacency:
    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        directed, relations = graph.both_ways(graph.edges), 2 * len(graph.relations)
        ports = directed[:, 1] * graph.size + directed[:, 0]
        self.edges = directed[np.argsort(ports * graph.size + directed[:, 2])]
        self._starts = np.searchsorted(self.edges[:, 1], np.arange(relations + 1))
        cells = np.bincount(ports, minlength=relations * graph.size)
        self.degrees = cells.reshape(relations, graph.size).astype(np.float32)
        self._matrices: dict[int, sparse.csr_array] = {}
        self._peers: dict[int, list[Analogy]] = {}

    def of(self, relation: int) -> Array:
        return self.edges[self._starts[relation] : self._starts[relation + 1]]

    def matrix(self, relation: int) -> sparse.csr_array:
        if relation not in self._matrices:
            heads, _, tails = self.of(relation).T
            self._matrices[relation] = matrix_of(heads, tails, np.ones(len(heads)), (self.graph.size,) * 2)
        return self._matrices[relation]

    def linked(self, relation: int, heads: Array) -> Array:
        """(heads, entities): the tails that each head already has."""
        linked: Array = self.matrix(relation)[heads].toarray() > 0
        return linked

    def peers(self, relation: int) -> list[Analogy]:
        """Entities weighted by how alike their tails under `relation` are, in several ways."""
        if relation not in self._peers:
            # A relation and its reverse are asked for together. On a large graph, all would not fit.
            self._peers = dict(list(self._peers.items())[-1:])
            self._peers[relation] = peer_analogies(self.matrix(relation))
        return self._peers[relation]

    @cached_property
    def namesakes(self) -> list[Analogy]:
        """Entities weighted by how alike their texts or skeletons are, in several ways."""
        return neighbour_analogies(self.graph.alike, self.graph.alikeness)

    @cached_property
    def steps(self) -> sparse.csr_array:
        """From (relation, head) to tail, weighted as a step of a walk. No step leaves a hub."""
        heads, relations, tails = self.edges.T
        degrees = self.degrees[relations, heads]
        ports, few = relations * self.graph.size + heads, degrees <= HUB_DEGREE
        return matrix_of(ports[few], tails[few], degrees[few] ** -0.5, (self.degrees.size, self.graph.size))

    @cached_property
    def wander(self) -> sparse.csr_array:
        """A step of a random walk along any relation."""
        heads, _, tails = self.edges[self.total_degrees[self.edges[:, 0]] <= HUB_DEGREE].T
        return matrix_of(heads, tails, 1 / self.total_degrees[heads], (self.graph.size,) * 2)

    @cached_property
    def facts(self) -> Analogy:
        """From each entity to the (relation, tail) pairs that it shares, and back. Rare ones weigh most."""
        heads, relations, tails = self.edges.T
        _, facts, holders = np.unique(
            relations * self.graph.size + tails, return_inverse=True, return_counts=True
        )
        squares = np.log1p(self.graph.size / holders[facts]) ** 2
        weights = np.sqrt(squares / np.bincount(heads, squares)[heads])
        shared = (holders[facts] > 1) & (holders[facts] <= HUB_DEGREE)
        return Analogy.of(
            matrix_of(heads[shared], facts[shared], weights[shared], (self.graph.size, len(holders)))
        )

    @cached_property
    def regression(self) -> CoreRegression:
        return CoreRegression(self.edges, self.total_degrees)

    @cached_property
    def total_degrees(self) -> Array:
        total: Array = self.degrees.sum(0)
        return total

    @cached_property
    def has_relation(self) -> sparse.csr_array:
        """(relations, entities)"""
        return sparse.csr_array(self.degrees > 0, dtype=np.float32)

    @cached_property
    def by_head(self) -> Array:
        return self.edges[np.argsort(self.edges[:, 0], kind="stable")]

    @cached_property
    def pairs(self) -> "Pairs":
        return Pairs(self.graph, self.total_degrees)


class Pairs:
    """Finds the edges between given entities, without reading all the edges of either."""

    def __init__(self, graph: Graph, degrees: Array) -> None:
        heads, relations, tails = graph.both_ways(graph.edges).T
        keys = heads * graph.size + tails
        order = np.argsort(keys, kind="stable")
        self.relations = relations[order]
        # The first term of the paper's equation 3.
        frequencies = np.log1p(np.tile(graph.counts, 2)) / np.sqrt(degrees[heads] * degrees[tails])
        self.frequencies = frequencies[order]
        joined, firsts = np.unique(keys[order], return_index=True)
        self._bounds = np.append(firsts, len(keys))
        # Numbered from 1, since 0 is no edge.
        self.numbers = sparse.csr_array(
            (
                np.arange(1, len(joined) + 1, dtype=np.int32),
                np.array(np.divmod(joined, graph.size), np.int32),
            ),
            (graph.size,) * 2,
        )

    def between(self, heads: Array, tails: Array) -> tuple[Array, Array]:
        """For each edge found: which pair it joins, and its place in `relations` and `frequencies`."""
        numbers = self.numbers[heads, tails] if len(heads) else heads
        found = np.flatnonzero(numbers)
        firsts, ends = self._bounds[numbers[found] - 1], self._bounds[numbers[found]]
        counts = ends - firsts
        return found.repeat(counts), np.arange(counts.sum()) + (ends - counts.cumsum()).repeat(counts)
