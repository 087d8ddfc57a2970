"""What a graph says for an edge that it lacks: the walks from head to tail, as one number a channel.

A channel is an analogy ("heads like this one have that tail"), a likeness to the head, or a mined rule.
"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from gnn.data.charts import END, START
from gnn.data.graph import Array
from gnn.data.similarity import HUB_DEGREE, WEIGHTINGS, Analogy, matrix_of
from gnn.model.adjacency import Adjacency
from gnn.model.chart_evidence import CHART_ANALOGIES, FIT_FEATURES, ChartEvidence
from gnn.model.paths import LENGTH, NO_STEP
from gnn.model.regression import RelationRegression
from kg.ontology import Relation

# The channels, in order: from either end, by peers and by namesakes, and the head's namesakes themselves;
# by all shared facts; by random walks; from both ends at once; by charts; how like the head an entity is;
# and the rules.
_BY_NAMESAKES = 2 * WEIGHTINGS
_BY_SHARPEST_PEERS = _BY_NAMESAKES - 2
ANALOGIES = 4 * WEIGHTINGS + 1
_WANDERING = ANALOGIES + 3
_BOTH_ALIKE = _WANDERING + 3
_BY_CHARTS = _BOTH_ALIKE + 2
LIKENESSES = slice(_BY_CHARTS + 2 * CHART_ANALOGIES + 1, _BY_CHARTS + 2 * CHART_ANALOGIES + 5)
RULE_CHANNEL = LIKENESSES.stop
# The features, in order: whether the two ends are one entity, 3 of the head, 5 of the tail, and 3 from
# the regression; the channels but the rules; the texts' cosine and the charts' fit; and the rules.
END_FEATURES = 12
FIRST_RULE = END_FEATURES + RULE_CHANNEL + 1 + FIT_FEATURES
_FACT_PEERS = 32


class Walks(NamedTuple):
    """Where the walks of some queries end, and with what weight."""

    queries: Array
    tails: Array
    channels: Array
    weights: Array


class Evidence:
    def __init__(self, adjacency: Adjacency, relation: int, rules: Array, charts: ChartEvidence) -> None:
        graph = adjacency.graph
        self._adjacency, self._relation, self._charts = adjacency, relation, charts
        self.channels = RULE_CHANNEL + len(rules)
        self.of_entities = _entity_features(adjacency, relation)
        self.regression = RelationRegression(adjacency.regression, adjacency.of(relation))
        self._stages = _stages(rules)
        heads, _, tails = adjacency.of(relation).T
        few = adjacency.degrees[relation, heads] <= HUB_DEGREE
        self._own = matrix_of(heads[few], tails[few], np.ones(few.sum()), (graph.size,) * 2)
        self._peers = adjacency.peers(relation), adjacency.peers(graph.reverse(relation))
        self._forwards = relation < len(graph.relations)
        transition = relation % len(graph.relations) == graph.relation_number(Relation.FOLLOWED_BY)
        self._charted = transition and len(graph.charted) > 0

    def walks(self, heads: Array) -> Walks:
        adjacency, own = self._adjacency, self._own
        tails = own[heads]

        def both_ends(first: int, of_heads: Sequence[Analogy], of_tails: Sequence[Analogy]) -> None:
            for way, (heads_alike, tails_alike) in enumerate(zip(of_heads, of_tails, strict=True)):
                reached[first + 2 * way] = heads_alike.forward[heads] @ own
                reached[first + 2 * way + 1] = tails @ tails_alike.backward

        reached: dict[int, sparse.csr_array] = {}
        both_ends(0, *self._peers)
        if adjacency.graph.alike.size:
            both_ends(_BY_NAMESAKES, adjacency.namesakes, adjacency.namesakes)
            reached[ANALOGIES - 1] = adjacency.namesakes[0].forward[heads]
        by_facts, *through_facts = self._through_facts(heads, tails)
        reached |= enumerate(through_facts, ANALOGIES)
        reached |= enumerate(self._wandering(heads), _WANDERING)
        # Heads like this one have tails like that one: by the sharpest peers, and by namesakes.
        reached[_BOTH_ALIKE] = _with_roots(
            _heaviest(reached[_BY_SHARPEST_PEERS]) @ self._peers[1][2].backward
        )
        if adjacency.graph.alike.size:
            reached[_BOTH_ALIKE + 1] = _with_roots(
                _heaviest(reached[_BY_NAMESAKES]) @ adjacency.namesakes[0].backward
            )
        likenesses = [_with_roots(by_facts), _with_roots(_with_roots(self._peers[0][0].forward[heads]))]
        if self._charted:
            near, far = (
                self._charts.analogies[side] for side in (END, START)[:: 1 if self._forwards else -1]
            )
            both_ends(_BY_CHARTS, near, far)
            reached[LIKENESSES.start - 1] = reached[_BY_CHARTS] @ far[1].backward
            likenesses += [_with_roots(near[way].forward[heads]) for way in (0, 4)]
        reached |= enumerate(likenesses, LIKENESSES.start)
        parts = [_ends(sparse.vstack(list(reached.values())), np.array(list(reached)), len(heads))]
        return Walks(*map(np.concatenate, zip(*parts, *self._along_rules(heads), strict=True)))

    def features(self, heads: Array, walks: Walks, entities: Array) -> Array:
        """(heads, entities, features), for `entities` of shape (heads, entities)."""
        graph, (queries, count) = self._adjacency.graph, entities.shape
        rows, slots = np.arange(queries)[:, None], np.full((queries, graph.size), -1, np.int16)
        slots[rows, entities] = np.arange(count)
        slot = slots[walks.queries, walks.tails]
        wanted = np.flatnonzero(slot >= 0)
        features = np.zeros((queries, count, FIRST_RULE + self.channels - RULE_CHANNEL), np.float32)
        channels = walks.channels[wanted]
        places = channels + np.where(channels < RULE_CHANNEL, END_FEATURES, FIRST_RULE - RULE_CHANNEL)
        features[walks.queries[wanted], slot[wanted], places] = np.arcsinh(walks.weights[wanted])
        # An entity that is listed twice was filled in at one of its places only.
        features = features[rows, slots[rows, entities]]
        ends = [
            (entities == heads[:, None])[..., None],
            self.of_entities[heads, None, :3].repeat(count, 1),
            self.of_entities[entities],
            np.arcsinh(2 * self.regression.estimates(heads, entities)),
        ]
        np.concatenate(ends, -1, out=features[..., :END_FEATURES])
        if (texts := graph.modalities.get("text")) is not None:
            features[..., END_FEATURES + RULE_CHANNEL] = np.vecdot(texts[entities], texts[heads, None])
        if self._charted:
            pair = (heads[:, None], entities)[:: 1 if self._forwards else -1]
            features[..., FIRST_RULE - FIT_FEATURES : FIRST_RULE] = self._charts.fit(*pair)
        return features

    def _through_facts(self, heads: Array, tails: sparse.csr_array) -> list[sparse.csr_array]:
        """Entities like the head; the tails of the likest, broadly and sharply; those like its tails."""
        facts, degrees = self._adjacency.facts, self._adjacency.degrees[self._relation]
        alike = facts.forward[heads] @ facts.backward
        queries = np.arange(len(heads)).repeat(np.diff(alike.indptr))
        others = (alike.indices != heads[queries]) & (degrees[alike.indices] > 0)
        peers, cosines = strongest(
            queries[others], alike.indices[others], alike.data[others], len(heads), _FACT_PEERS
        )
        rows, through = np.arange(len(heads)).repeat(_FACT_PEERS), []
        for weights in (cosines, cosines**4):
            shares = weights / weights.sum(1, keepdims=True).clip(min=1e-9)
            through.append(matrix_of(rows, peers.ravel(), shares.ravel(), alike.shape) @ self._own)
        like_tails = tails @ facts.forward @ facts.backward
        like_tails.data /= np.sqrt(degrees[heads]).repeat(np.diff(like_tails.indptr))
        return [alike, *(_with_roots(each) for each in (*through, like_tails))]

    def _wandering(self, heads: Array) -> Iterator[sparse.csr_array]:
        """Where random walks of two, three and four steps end."""
        walked = self._adjacency.wander[heads]
        for _ in range(_BOTH_ALIKE - _WANDERING):
            walked = _heaviest(walked) @ self._adjacency.wander
            yield _with_roots(_with_roots(walked.copy()))

    def _along_rules(self, heads: Array) -> list[Walks]:
        """All rules are walked at once, in one sparse product a step."""
        steps, queries = self._adjacency.steps, np.arange(len(heads))
        reached, parts = matrix_of(queries, heads, np.ones(len(heads)), (len(heads), steps.shape[1])), []
        for parents, relations, channels in self._stages:
            onward = reached[(parents[:, None] * len(heads) + queries).ravel()]
            ports = onward.indices + (relations * steps.shape[1]).repeat(
                np.diff(onward.indptr[:: len(heads)])
            )
            reached = (
                sparse.csr_array((onward.data, ports, onward.indptr), (onward.shape[0], steps.shape[0]))
                @ steps
            )
            ends = _ends(reached, channels, len(heads))
            parts.append(Walks(*(column[ends.channels >= 0] for column in ends)))
        return parts


def strongest(
    queries: Array, entities: Array, weights: Array, query_count: int, count: int
) -> tuple[Array, Array]:
    """(query_count, count) twice: each query's heaviest entities, and their weights, padded with 0."""
    order = np.argsort(queries - weights / (weights.max(initial=0) + 1.0).astype(np.float64))
    queries = queries[order]
    turns = np.arange(len(order)) - np.searchsorted(queries, np.arange(query_count))[queries]
    kept = turns < count
    best, heaviest = np.zeros((query_count, count), np.int64), np.zeros((query_count, count), np.float32)
    best[queries[kept], turns[kept]] = entities[order[kept]]
    heaviest[queries[kept], turns[kept]] = weights[order[kept]]
    return best, heaviest


def _heaviest(matrix: sparse.csr_array) -> sparse.csr_array:
    """Without the entries that hold under a hundredth of their row, so that a walk stays cheap."""
    kept = matrix.copy()
    kept.data *= kept.data >= matrix.sum(1).repeat(np.diff(matrix.indptr)) / 100
    kept.eliminate_zeros()
    return kept


def _with_roots(matrix: sparse.csr_array) -> sparse.csr_array:
    """In place. Scipy's own would first sort each row."""
    np.sqrt(matrix.data, out=matrix.data)
    return matrix


def _ends(reached: sparse.csr_array, channels: Array, queries: int) -> Walks:
    """`reached` has a block of `queries` rows for each of `channels`."""
    lengths = np.diff(reached.indptr)
    return Walks(
        np.tile(np.arange(queries, dtype=np.int32), len(channels)).repeat(lengths),
        reached.indices,
        channels.astype(np.int16).repeat(np.diff(reached.indptr[::queries])),
        reached.data,
    )


def _stages(rules: Array) -> list[tuple[Array, Array, Array]]:
    """For each depth and branch: the branch before it, its relation, and the channel that it completes,
    or -1. Rules that begin alike share a branch."""
    routes = [tuple(step for step in rule if step != NO_STEP) for rule in rules.tolist()]
    channels = {route: channel for channel, route in enumerate(routes, RULE_CHANNEL)}
    stages = []
    parents: dict[tuple[int, ...], int] = {(): 0}
    for depth in range(1, LENGTH + 1):
        if branches := list(dict.fromkeys(route[:depth] for route in routes if len(route) >= depth)):
            table = np.array([(parents[b[:-1]], b[-1], channels.get(b, -1)) for b in branches], np.int32)
            stages.append((table[:, 0], table[:, 1], table[:, 2]))
            parents = {branch: index for index, branch in enumerate(branches)}
    return stages


def _entity_features(adjacency: Adjacency, relation: int) -> Array:
    """(entities, 5): three degrees, and two measures of how its other relations suit such a tail."""
    reverse, has = adjacency.graph.reverse(relation), adjacency.has_relation
    is_tail = (adjacency.degrees[reverse] > 0).astype(np.float32)
    share_of_tails = has @ is_tail / (np.diff(has.indptr).astype(np.float32) + 1)
    share_of_tails[reverse] = 0
    degrees = [adjacency.degrees[relation], adjacency.degrees[reverse], adjacency.total_degrees]
    weights = np.stack([share_of_tails, -np.log1p(-share_of_tails), np.ones_like(share_of_tails)])
    shares, any_sign, relations = weights @ has
    typical = shares / (relations - is_tail).clip(min=1)
    return np.stack([*np.log1p(degrees), np.log(typical + 0.01), np.log(any_sign + 0.01)], axis=1)
