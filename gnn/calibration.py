"""Weighing DRA-GCN's scores against the other scorers', so that their softmax is a probability."""

import numpy as np
from scipy.optimize import minimize

from gnn.graph import NO_LEVEL, Array, HeldOut
from gnn.ranking import queries_for, with_edges
from gnn.scorer import Calibration, LinkScorer

# The rest of a query's rivals add next to nothing to its softmax.
_RIVALS_KEPT = 256


def calibrate(scorer: LinkScorer, validation: HeldOut) -> Calibration:
    usual = Calibration()
    links, levels = (
        [usual.embedding_weight, usual.path_weight],
        [usual.embedding_level_weight, usual.level_weight],
    )
    if len(validation.edges):
        links = _likeliest_weights(*_link_choices(scorer, validation.edges), links)
    if (labelled := validation.levels != NO_LEVEL).any():
        logits = scorer.level_scores()[labelled]
        right = np.take_along_axis(logits, validation.levels[labelled, None, None], 1)
        others = np.arange(logits.shape[1]) != validation.levels[labelled, None]
        levels = _likeliest_weights(logits - right, others, levels)
    return Calibration(*links, *levels)


def _link_choices(scorer: LinkScorer, edges: Array) -> tuple[Array, Array]:
    leads, counted = [], []
    for queries in queries_for(edges, with_edges(scorer.graph, edges)):
        both = [
            score(queries.relation, queries.heads) for score in (scorer.embeddings.scores, scorer.path_scores)
        ]
        strongest = np.argsort(np.where(queries.rivals, -scorer.blend(*both), np.inf), axis=1)[
            :, :_RIVALS_KEPT
        ]
        rows = np.arange(len(strongest))[:, None]
        leads.append(np.stack([s[rows, strongest] - s[rows, queries.tails[:, None]] for s in both], -1))
        counted.append(queries.rivals[rows, strongest])
    return np.concatenate(leads), np.concatenate(counted)


def _likeliest_weights(leads: Array, counted: Array, usual: list[float]) -> list[float]:
    """`leads` (queries, rivals, scores) is how far each rival is ahead of the right answer."""
    leads = leads.astype(np.float64)

    def loss(weights: Array) -> tuple[float, Array]:
        logits = np.where(counted, leads @ weights, -np.inf)
        peaks = logits.max(1, keepdims=True).clip(min=0)
        powers = np.exp(logits - peaks)
        totals = powers.sum(1, keepdims=True) + np.exp(-peaks)
        # The pull towards the usual weights matters only when there are few queries.
        drift = weights - usual
        gradient = np.tensordot(powers / totals, leads, 2) + 8 * drift
        return float((peaks + np.log(totals)).sum() + 4 * drift @ drift), gradient

    weights: list[float] = minimize(loss, usual, jac=True, bounds=[(0, 4)] * len(usual)).x.tolist()
    return weights
