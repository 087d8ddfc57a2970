"""Turning the network's scores into probabilities."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit, log_expit

from gnn.data.graph import Array
from gnn.model.adjacency import Adjacency
from gnn.model.ranking import in_batches
from gnn.model.scorer import LinkScorer
from gnn.model.subgraphs import NOBODY
from gnn.model.trained import USUAL_SIGN_WEIGHTS

# Probabilities are fitted on what users are shown: the likeliest few links of an entity.
_LINKS_SHOWN = 8
_QUESTIONS = 1_000


def sign_weights(scorer: LinkScorer, held_out: Array) -> tuple[float, ...]:
    """A logistic regression from `LinkScorer.signs` to whether a link is among the edges `held_out`."""
    if not len(held_out):
        return USUAL_SIGN_WEIGHTS
    (signs, found), usual = _links_shown(scorer, held_out), np.array(USUAL_SIGN_WEIGHTS)

    def loss(weights: Array) -> tuple[float, Array]:
        logits, drift = signs @ weights, weights - usual
        value = drift @ drift - log_expit(np.where(found, logits, -logits)).sum()
        return value, signs.T @ (expit(logits) - found) + 2 * drift

    # With no weight below 0, a head's tails keep their order.
    bounds = [(0.1, None), (0.1, None), (0, None), (0, None), (None, None)]
    return tuple(minimize(loss, usual, jac=True, bounds=bounds).x.tolist())


def _links_shown(scorer: LinkScorer, edges: Array) -> tuple[Array, Array]:
    """The signs of the likeliest links, whether or not their heads lack any; and which are among `edges`."""
    graph, everyone = scorer.graph, np.arange(scorer.graph.size)
    held_out = Adjacency(replace(graph, edges=edges))
    relations = np.unique(held_out.edges[:, 1])
    lacking = np.sqrt([scorer.expected_missing(relation) for relation in relations.tolist()])
    asked = np.random.default_rng(0).random(lacking.shape) * lacking.sum() < lacking * _QUESTIONS
    signs, found = [np.zeros((0, len(USUAL_SIGN_WEIGHTS)))], [np.zeros(0, bool)]
    for relation, chosen in zip(relations.tolist(), asked, strict=True):
        for heads in in_batches(everyone[chosen], graph):
            reading = scorer.read(relation, heads)
            candidates, (of_candidates, _, _) = reading.candidates, scorer.signs(reading)
            ranks = np.argsort(np.argsort(-of_candidates[..., 0]))
            shown = (candidates != NOBODY) & (ranks < _LINKS_SHOWN)
            signs.append(of_candidates[shown])
            found.append(np.take_along_axis(held_out.linked(relation, heads), candidates, 1)[shown])
    return np.concatenate(signs), np.concatenate(found)
