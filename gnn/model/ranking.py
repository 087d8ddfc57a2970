"""Filtered ranks: both directions, every allowed entity ranked, ties averaged."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from gnn.data.graph import Array, Graph
from gnn.model.adjacency import Adjacency
from runtime.progress import task

# From a relation and some heads to (heads, entities).
Scores = Callable[[int, Array], Array]
_PAIRS_A_BATCH = 2**20
_QUERIES_A_BATCH = 128


@dataclass(frozen=True)
class Queries:
    """Edges of one relation whose tails are asked for."""

    relation: int
    rows: Array  # their places among all the queries
    heads: Array
    tails: Array
    rivals: Array  # (queries, entities): the wrong tails that the right one must beat

    def ranks(self, scores: Array) -> Array:
        right = scores[np.arange(len(scores)), self.tails, None]
        # Written so that a score that is not a number loses.
        beaten = ((scores < right) & self.rivals).sum(1)
        tied = ((scores == right) & self.rivals).sum(1)
        ranks: Array = 1 + self.rivals.sum(1) - beaten - tied / 2
        return ranks


def in_batches(queries: Array, graph: Graph) -> list[Array]:
    """Few enough at a time to hold the evidence for every entity."""
    size = min(max(1, _PAIRS_A_BATCH // graph.size), _QUERIES_A_BATCH)
    return [queries[start : start + size] for start in range(0, len(queries), size)]


def in_pairs(relations: Array, graph: Graph) -> list[int]:
    """Each once, and next to its reverse, with which it shares much of its evidence."""
    return sorted(np.unique(relations).tolist(), key=lambda relation: relation % len(graph.relations))


def with_edges(graph: Graph, *more: Array) -> Adjacency:
    """For filtering ranks, never for scoring."""
    return Adjacency(replace(graph, edges=np.concatenate([graph.edges, *more])))


def queries_for(edges: Array, known: Adjacency) -> Iterator[Queries]:
    """`known` holds every true edge, `edges` included: no true tail is a rival."""
    graph = known.graph
    directed = graph.both_ways(edges)
    for relation in in_pairs(directed[:, 1], graph):
        asked = np.flatnonzero(directed[:, 1] == relation)
        for rows in in_batches(asked[np.argsort(directed[asked, 0])], graph):
            heads, _, tails = directed[rows].T
            rivals = graph.allowed_tails(relation, heads) & ~known.linked(relation, heads)
            yield Queries(relation, rows, heads, tails, rivals)


def rank_edges(scores: Scores, edges: Array, known: Adjacency) -> Array:
    """(2 x edges,): the rank of each tail, then of each head."""
    ranks = np.zeros(2 * len(edges))
    with task("Ranking", len(ranks)) as progress:
        for queries in queries_for(edges, known):
            heads, head_of = np.unique(queries.heads, return_inverse=True)
            ranks[queries.rows] = queries.ranks(scores(queries.relation, heads)[head_of])
            progress.advance(len(queries.rows))
    return ranks


def mean_reciprocal(ranks: Array) -> float:
    return float((1 / ranks).mean())
