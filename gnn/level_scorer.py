"""A logistic regression from an entity's text, degrees and neighbours' levels to its own level."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from gnn.adjacency import Adjacency
from gnn.graph import NO_LEVEL, Array

_RIDGE = 0.25


@dataclass(frozen=True)
class LevelScorer:
    weights: Array  # (features, levels)

    def scores(self, adjacency: Adjacency) -> Array:
        """(entities, levels): logits."""
        features = _features(adjacency, self.weights.shape[1])
        # The text comes last, and either graph may lack it.
        width = min(features.shape[1], len(self.weights))
        scores: Array = features[:, :width] @ self.weights[:width]
        return scores


def train_level_scorer(adjacency: Adjacency) -> LevelScorer:
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    levels, count = adjacency.graph.levels, max(len(adjacency.graph.level_names), 1)
    features, right = (
        _features(adjacency, count)[levels != NO_LEVEL],
        np.eye(count)[levels[levels != NO_LEVEL]],
    )
    features = features.astype(np.float64)

    def loss(flat: Array) -> tuple[float, Array]:
        weights = flat.reshape(-1, count)
        logs = log_softmax(features @ weights, axis=1)
        gradient = features.T @ (np.exp(logs) - right) + _RIDGE * weights
        return _RIDGE / 2 * flat @ flat - (logs * right).sum(), gradient.ravel()

    fit = minimize(
        loss, np.zeros(features.shape[1] * count), jac=True, method="L-BFGS-B", options={"maxiter": 150}
    )
    return LevelScorer(fit.x.reshape(-1, count).astype(np.float32))


def _features(adjacency: Adjacency, levels: int) -> Array:
    """An entity's own level is never among its features."""
    graph = adjacency.graph
    known = (graph.levels[:, None] == np.arange(levels)).astype(np.float32)
    neighbours = [adjacency.matrix(relation) for relation in range(len(adjacency.degrees))]
    namesakes = [
        sparse.csr_array((each.weights, (each.rows, each.columns)), (graph.size, graph.size))
        for each in adjacency.namesakes
    ]
    votes = [weights @ known - weights.diagonal()[:, None] * known for weights in neighbours + namesakes]
    return np.hstack(
        [
            np.full((graph.size, 1), 3, np.float32),
            np.log1p(adjacency.degrees.T) / 2,
            *(each / (each.sum(1, keepdims=True) + 0.5) for each in votes),
            1.5 * graph.modalities.get("text", known[:, :0]),
        ]
    )
