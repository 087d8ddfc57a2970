"""A trained network applied to one graph. It needs numpy and scipy only."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from scipy.special import expit

from gnn.data.graph import Array, Graph
from gnn.data.splitting import EDGE_SHARE
from gnn.model.adjacency import Adjacency
from gnn.model.dra_gcn import DraGcn, Output, with_summaries
from gnn.model.evidence import Walks
from gnn.model.subgraphs import FIRST_CANDIDATE, NOBODY, SubgraphFinder, Subgraphs
from gnn.model.trained import USUAL_SIGN_WEIGHTS, Network

_SUREST = 0.99
_IMPOSSIBLE = -1e4
_KNOWN_TAILS_SCORED = 256


class Reading(NamedTuple):
    """One pass of the network over the subgraphs of some heads."""

    relation: int
    heads: Array
    subgraphs: Subgraphs
    output: Output
    walks: Walks
    promise: Array

    @property
    def candidates(self) -> Array:
        return self.subgraphs.entities[:, FIRST_CANDIDATE:]

    @property
    def scores(self) -> Array:
        return np.where(self.candidates == NOBODY, _IMPOSSIBLE, self.output.scores[:, FIRST_CANDIDATE:])


class LinkScorer:
    def __init__(
        self, graph: Graph, network: Network, sign_weights: Sequence[float] = USUAL_SIGN_WEIGHTS
    ) -> None:
        self.graph, self.network, self._sign_weights = graph, network, np.array(sign_weights)
        self._finder = SubgraphFinder(graph, network.rules, network.settings.candidates)
        self._dra_gcn = DraGcn(network.weights, network.settings)
        self.expected_missing = cache(self._expected_missing)

    @property
    def adjacency(self) -> Adjacency:
        return self._finder.adjacency

    def read(self, relation: int, heads: Array) -> Reading:
        subgraphs, walks, promise = self._finder.around(relation, heads)
        features = with_summaries(subgraphs.features, self.network.confidences[relation])
        subgraphs = replace(subgraphs, features=features)
        return Reading(relation, heads, subgraphs, self._dra_gcn(subgraphs), walks, promise)

    def scores(self, relation: int, heads: Array) -> Array:
        """(heads, entities), for ranking new tails. After the candidates, they go by their promise."""
        reading = self.read(relation, heads)
        return _placed(reading.promise + _IMPOSSIBLE, reading.candidates, reading.scores)

    def probabilities(self, reading: Reading) -> Array:
        """(heads, entities). For an edge that the graph lacks, the chance that it is missing and not false.

        For an edge that it has, the chance that the model would pick it before all that it lacks.
        """
        signs, tails, leads = self.signs(reading)
        missing = expit(signs @ self._sign_weights).clip(max=_SUREST)
        return _placed(
            _placed(np.zeros(reading.promise.shape, np.float32), reading.candidates, missing),
            tails,
            expit(leads),
        )

    def signs(self, reading: Reading) -> tuple[Array, Array, Array]:
        """The candidates' signs; the tails that the heads have, and their leads over all candidates.

        The signs are the logs of a candidate's share of what the head lacks and of how much it lacks; its
        lead over the usual candidate and over the tails that the head has; and 1.
        """
        relation, heads = reading.relation, reading.heads
        scores, (tails, own_scores) = reading.scores, self._known_tails(relation, heads, reading.walks)
        total = np.logaddexp.reduce(scores, 1, keepdims=True)
        usual, own = (
            (values * (some != NOBODY)).sum(1, keepdims=True)
            / (some != NOBODY).sum(1, keepdims=True).clip(min=1)
            for some, values in ((reading.candidates, scores), (tails, own_scores))
        )
        missing = np.log(self.expected_missing(relation)[heads, None])
        signs = (scores - total, missing, scores - usual, (scores - own) * (tails[:, :1] != NOBODY), 1)
        return np.stack(np.broadcast_arrays(*signs), -1), tails, own_scores - total

    def _known_tails(self, relation: int, heads: Array, walks: Walks) -> tuple[Array, Array]:
        """Scored before any message, which would tell them that they are known."""
        own = self.adjacency.matrix(relation)
        firsts, counts = own.indptr[heads, None], (own.indptr[heads + 1] - own.indptr[heads])[:, None]
        turns = np.arange(np.clip(counts.max(), 1, _KNOWN_TAILS_SCORED))
        tails = np.full((len(heads), len(turns)), NOBODY)
        tails[turns < counts] = own.indices[(firsts + turns)[turns < counts]]
        features = self._finder.evidence(relation).features(heads, walks, tails.clip(min=0))
        features = with_summaries(features, self.network.confidences[relation])
        states = self._dra_gcn.first_states(np.full(len(heads), relation), features)
        return tails, states @ self.network.weights["score"]

    def _expected_missing(self, relation: int) -> Array:
        """How many edges each entity lacks, if the graph lacks EDGE_SHARE of the true ones.

        Good-Turing: a head with k edges is short of one as often as others of its kind have k + 1.
        """
        degrees, kinds = self.adjacency.degrees[relation].astype(np.int64), self.graph.kinds
        heads_with = np.zeros((kinds.max() + 1, degrees.max() + 2))
        np.add.at(heads_with, (kinds, degrees), 1)
        # Counting heads with at least k edges smooths the thin end of the histogram.
        at_least = heads_with[:, ::-1].cumsum(1)[:, ::-1]
        peers = np.where(degrees > 0, at_least[kinds, degrees], heads_with[kinds, 0])
        missing = (
            EDGE_SHARE
            / (1 - EDGE_SHARE)
            * (degrees + 1)
            * (at_least[kinds, degrees + 1] + 0.5)
            / (peers + 0.5)
        )
        expected: Array = np.where(degrees > 0, missing, missing.clip(max=1))
        return expected


def _placed(table: Array, entities: Array, values: Array) -> Array:
    rows, places = np.nonzero(entities != NOBODY)
    table[rows, entities[rows, places]] = values[rows, places]
    return table
