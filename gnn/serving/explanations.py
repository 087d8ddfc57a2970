"""The paths that speak most for an edge."""

import numpy as np

from gnn.data.graph import Array
from gnn.model.paths import NO_STEP, paths_between, rule_codes
from gnn.model.scorer import LinkScorer, Reading
from gnn.model.subgraphs import FIRST_CANDIDATE, NOBODY

_FAN_OUT = 128
# An edge that sent no message still counted in the tail's evidence.
_UNHEARD = 0.3


def strongest_paths(
    scorer: LinkScorer, reading: Reading, tail: int, limit: int
) -> list[list[tuple[int, int, int]]]:
    """A path for each of the weightiest rules, in a `reading` of one head. Edges point as they are stored.

    A path weighs much when its rule is sure, many paths follow that, and the tail attended to its last edge.
    """
    adjacency, network, relations = scorer.adjacency, scorer.network, len(scorer.graph.relations)
    relation, heads = reading.relation, reading.heads
    paths = paths_between(adjacency, heads, np.array([tail]), _FAN_OUT)
    used, rules = np.nonzero(
        rule_codes(paths.rules, adjacency)[:, None] == rule_codes(network.rules[relation], adjacency)
    )
    last_edges = paths.edges[used, (paths.rules[used] != NO_STEP).sum(1) - 1]
    strengths = network.confidences[relation, rules] * np.sqrt(np.bincount(rules)[rules])
    strengths = strengths * (_UNHEARD + attention_on(reading, tail, last_edges))
    # That two figures share a style tells a teacher nothing, however well it predicts.
    style = scorer.graph.style_relation
    by_style = np.isin(paths.rules[used], [style, style + relations]).any(1) & (style >= 0)
    order = np.lexsort((-paths.chances(adjacency)[used], -strengths, by_style & (relation != style)))
    _, firsts = np.unique(rules[order], return_index=True)
    return [
        [
            (start, step, end) if step < relations else (end, step - relations, start)
            for start, step, end in path
            if step != NO_STEP
        ]
        for path in paths.edges[used[order[np.sort(firsts)[:limit]]]].tolist()
    ]


def attention_on(reading: Reading, tail: int, edges: Array) -> Array:
    """The share of a candidate's attention, over all layers and heads, that each edge into it had."""
    subgraphs, shares = reading.subgraphs, np.zeros(reading.subgraphs.senders.shape)
    if reading.output.attention:
        shares[subgraphs.senders != NOBODY] = np.mean(reading.output.attention, (0, 2, 3))
    place = FIRST_CANDIDATE + np.flatnonzero(reading.candidates[0] == tail)
    senders = subgraphs.entities[0, subgraphs.senders[0, place].ravel()]
    heard = (edges[:, :1] == senders) & (edges[:, 1:2] == subgraphs.edge_relations[0, place].ravel())
    attention: Array = heard @ shares[0, place].ravel()
    return attention
