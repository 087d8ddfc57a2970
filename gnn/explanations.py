"""The paths that speak most for an edge."""

import numpy as np

from gnn.paths import NO_STEP, paths_between, rule_codes
from gnn.scorer import LinkScorer

_FAN_OUT = 128


def strongest_paths(
    scorer: LinkScorer, head: int, relation: int, tail: int, limit: int
) -> list[list[tuple[int, int, int]]]:
    """The likeliest path of each rule that the path scorer uses, surest rule first. Edges point as stored."""
    adjacency, relations = scorer.adjacency, len(scorer.graph.relations)
    paths = paths_between(adjacency, np.array([head]), np.array([tail]), _FAN_OUT)
    matches = rule_codes(paths.rules, adjacency)[:, None] == rule_codes(
        scorer.paths.rules[relation], adjacency
    )
    used, rules = np.nonzero(matches)
    order = np.lexsort((-paths.chances(adjacency)[used], -scorer.paths.confidences[relation, rules]))
    _, firsts = np.unique(rules[order], return_index=True)
    return [
        [
            (start, step, end) if step < relations else (end, step - relations, start)
            for start, step, end in path
            if step != NO_STEP
        ]
        for path in paths.edges[used[order[np.sort(firsts)[:limit]]]].tolist()
    ]
