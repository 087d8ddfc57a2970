"""The small part of a graph that the network reads for one query: its head, context and likely tails."""

from dataclasses import dataclass, fields
from functools import cached_property, lru_cache

import numpy as np

from gnn.data.graph import Array, Graph
from gnn.model.adjacency import Adjacency
from gnn.model.chart_evidence import ChartEvidence
from gnn.model.evidence import LIKENESSES, RULE_CHANNEL, Evidence, Walks, strongest

# The places of a subgraph, in order: the head, tails that it has, heads like it, its other neighbours,
# and the candidates from the likeliest down.
_TAILS, _PEERS, _NEIGHBOURS = 10, 12, 9
FIRST_CANDIDATE = 1 + _TAILS + _PEERS + _NEIGHBOURS
# Only the first places send messages, and each place hears the first few that it has an edge from.
_SENDERS, _HEARD = FIRST_CANDIDATE + 16, 8
NOBODY = -1
_EVIDENCE_KEPT = 24


@dataclass(frozen=True)
class Subgraphs:
    relations: Array  # (queries,)
    entities: Array  # (queries, places), or NOBODY
    styles: Array  # (queries, places)
    features: Array  # (queries, places, features)
    senders: Array  # (queries, places, heard): a place, or NOBODY
    edge_relations: Array  # (queries, places, heard)
    frequencies: Array  # (queries, places, heard)

    def __getitem__(self, queries: Array) -> "Subgraphs":
        return Subgraphs(*(getattr(self, field.name)[queries] for field in fields(self)))

    @classmethod
    def joined(cls, parts: list["Subgraphs"]) -> "Subgraphs":
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))


class SubgraphFinder:
    def __init__(self, graph: Graph, rules: Array, candidates: int) -> None:
        self.graph, self._rules, self._candidates = graph, rules, candidates
        # How far each channel's first few tails are trusted before the network has looked at them.
        by_rank = 1.5 * np.arange(1, rules.shape[1] + 1) ** -0.4
        self._trust = np.concatenate([np.full(RULE_CHANNEL, 0.7), by_rank]).astype(np.float32)
        self._trust[LIKENESSES] = 0.1
        self.evidence = lru_cache(_EVIDENCE_KEPT)(self._evidence)

    @cached_property
    def adjacency(self) -> Adjacency:
        return Adjacency(self.graph)

    def around(self, relation: int, heads: Array) -> tuple[Subgraphs, Walks, Array]:
        """Also the walks that they were found by, and each entity's promise as a new tail, or less than 0."""
        evidence = self.evidence(relation)
        walks, known = evidence.walks(heads), self.adjacency.linked(relation, heads)
        promise = self._promise(relation, heads, walks, known | ~self.graph.allowed_tails(relation, heads))
        count = min(self._candidates, self.graph.size)
        best = np.argpartition(promise, -count, axis=1)[:, -count:]
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(promise, best, 1)), 1)
        candidates = np.where(np.take_along_axis(promise, best, 1) > 0, best, NOBODY)
        entities = np.hstack([self._context(relation, heads, walks, known), candidates])
        features = evidence.features(heads, walks, entities.clip(min=0))
        relations = np.full(len(heads), relation)
        return (
            Subgraphs(relations, entities, self._styles[entities], features, *self._edges(entities)),
            walks,
            promise,
        )

    def _evidence(self, relation: int) -> Evidence:
        return Evidence(self.adjacency, relation, self._rules[relation], self._charts)

    @cached_property
    def _charts(self) -> ChartEvidence:
        return ChartEvidence(self.graph)

    @cached_property
    def _styles(self) -> Array:
        return self.graph.styles()

    def _promise(self, relation: int, heads: Array, walks: Walks, barred: Array) -> Array:
        """Each channel has one vote to share out. The root keeps a broad channel's tails in the running."""
        evidence, size = self.evidence(relation), self.graph.size
        cells, votes = (
            walks.queries * np.int64(size) + walks.tails,
            walks.queries * evidence.channels + walks.channels,
        )
        weights = walks.weights * ~barred.ravel()[cells]
        shares = np.sqrt(weights / np.bincount(votes, weights).astype(np.float32).clip(min=1e-12)[votes])
        promise = np.bincount(cells, shares * self._trust[walks.channels], barred.size).reshape(barred.shape)
        heads_of = self.adjacency.degrees[self.graph.reverse(relation)]
        # Selection is many times slower among ties.
        apart = np.linspace(1e-6, 0, size)
        promise = promise + (
            np.sqrt(heads_of / max(heads_of.sum(), 1)) + 0.05 * np.exp(evidence.of_entities[:, 3]) + apart
        )
        promise[:, self.adjacency.regression.core] += 4 * evidence.regression.of_core(heads).clip(min=0)
        return np.where(barred, -1 - apart, promise)

    def _context(self, relation: int, heads: Array, walks: Walks, known: Array) -> Array:
        """An entity may stand both here and among the candidates."""
        adjacency, count = self.adjacency, len(heads)
        alike = np.flatnonzero((walks.channels >= LIKENESSES.start) & (walks.channels < LIKENESSES.stop))
        alike = alike[
            (adjacency.degrees[relation, walks.tails[alike]] > 0)
            & (walks.tails[alike] != heads[walks.queries[alike]])
        ]
        cells, cell_of = np.unique(
            walks.queries[alike] * np.int64(self.graph.size) + walks.tails[alike], return_inverse=True
        )
        peers = strongest(
            *np.divmod(cells, self.graph.size), np.bincount(cell_of, walks.weights[alike]), count, _PEERS
        )

        joined = adjacency.pairs.numbers[heads]
        queries, others = np.arange(count).repeat(np.diff(joined.indptr)), joined.indices
        # A neighbour with few edges says most about the head.
        telling, is_tail = 1 / adjacency.total_degrees[others], known[queries, others]
        tails, neighbours = (
            strongest(queries[some], others[some], telling[some], count, places)
            for some, places in ((is_tail, _TAILS), (~is_tail, _NEIGHBOURS))
        )
        chosen = [np.where(weights > 0, entities, NOBODY) for entities, weights in (tails, peers, neighbours)]
        return np.hstack([heads[:, None], *chosen])

    def _edges(self, entities: Array) -> tuple[Array, Array, Array]:
        pairs, places = self.adjacency.pairs, entities.shape[1]
        present, flat = entities != NOBODY, entities.astype(np.int32).ravel()
        receivers, senders = np.nonzero(
            (present[:, :, None] & present[:, None, :_SENDERS]).reshape(len(flat), -1)
        )
        joined, edges = pairs.between(flat[receivers // places * places + senders], flat[receivers])
        receivers, senders = receivers[joined], senders[joined]
        turns = np.arange(len(joined)) - np.searchsorted(receivers, receivers)
        heard = turns < _HEARD

        def table(values: Array, empty: int) -> Array:
            filled = np.full((len(flat), _HEARD), empty, values.dtype)
            filled[receivers[heard], turns[heard]] = values[heard]
            return filled.reshape(*entities.shape, _HEARD)

        return (
            table(senders.astype(np.int16), NOBODY),
            table(pairs.relations[edges].astype(np.int16), 0),
            table(pairs.frequencies[edges].astype(np.float32), 0),
        )
