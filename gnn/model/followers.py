"""Each move's likely followers, worked out with the training: in batches, a move costs a tenth as much."""

from dataclasses import dataclass, field

import numpy as np

from gnn.data.graph import Array
from gnn.model.ranking import in_batches
from gnn.model.scorer import LinkScorer
from kg.ontology import Relation
from runtime.progress import track

NEGLIGIBLE = 0.001
# Moves times entities. Past it, the moves with fewest edges are worked out when they are asked about.
_MOST_PAIRS = 200_000_000


@dataclass(frozen=True)
class Followers:
    """A row for each pair that is not NEGLIGIBLE, and for each move with itself, in the moves' order."""

    moves: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    followers: Array = field(default_factory=lambda: np.zeros(0, np.int32))
    chances: Array = field(default_factory=lambda: np.zeros(0, np.float32))

    def of(self, move: int) -> tuple[Array, Array] | None:
        first, end = np.searchsorted(self.moves, np.array([move, move + 1], self.moves.dtype))
        return (self.followers[first:end], self.chances[first:end]) if end > first else None


def likely_followers(scorer: LinkScorer, moves: Array) -> Followers:
    graph = scorer.graph
    busiest = np.argsort(-scorer.adjacency.total_degrees[moves], kind="stable")[: _MOST_PAIRS // graph.size]
    parts = []
    for heads in track(in_batches(np.sort(moves[busiest]), graph), "Finding each move's followers"):
        chances = scorer.probabilities(scorer.read(graph.relation_number(Relation.FOLLOWED_BY), heads))
        rows, tails = np.nonzero((chances >= NEGLIGIBLE) | (heads[:, None] == np.arange(graph.size)))
        parts.append((heads[rows].astype(np.int32), tails.astype(np.int32), chances[rows, tails]))
    return Followers(*map(np.concatenate, zip(*parts, strict=True)))
