"""What charts say for a transition: like ends have like followers, and an end must meet a start."""

import numpy as np

from gnn.data.charts import DIRECTION, END, FACING, FEET, POSITION, START, UNDERSTOOD, WORDS, parts_of
from gnn.data.graph import Array, Graph
from gnn.data.similarity import TEXT_NEIGHBOURS, Analogy, nearest_texts, neighbour_analogies, unit_rows

FIT_FEATURES = 7
CHART_ANALOGIES = 6


class ChartEvidence:
    def __init__(self, graph: Graph) -> None:
        # Entities without a chart share a last, empty one.
        self._places = np.full(graph.size, -1)
        self._places[graph.charted] = np.arange(len(graph.charted))
        charts = parts_of(graph.charts)
        self._understood = np.pad(charts[..., UNDERSTOOD], ((0, 1), (0, 0), (0, 0)))
        styles = graph.styles()[graph.charted]
        # By START and END: CHART_ANALOGIES among the figures of a style.
        self.analogies: list[list[Analogy]] = [[], []]
        for side in (START, END):
            understood, words = (unit_rows(charts[:, side, part]) for part in (UNDERSTOOD, WORDS))
            for vectors in (np.hstack([understood, words]), understood, words):
                alike = np.zeros((graph.size, TEXT_NEIGHBOURS), np.int64)
                alikeness = np.zeros(alike.shape, np.float32)
                nearest, alikeness[graph.charted] = nearest_texts(vectors, styles)
                alike[graph.charted] = graph.charted[nearest]
                self.analogies[side] += neighbour_analogies(alike, alikeness)[1:]

    def fit(self, before: Array, after: Array) -> Array:
        """(..., FIT_FEATURES): whether each has a chart, and how the one's end meets the other's start."""
        before, after = np.broadcast_arrays(self._places[before], self._places[after])
        end, start = self._understood[before, END], self._understood[after, START]
        agreements = [
            np.vecdot(end[..., part], start[..., part]) for part in (FEET, FACING, DIRECTION, POSITION)
        ]
        # A corner makes up for too little turn one way, and not the other.
        turn = np.vecdot(end[..., FACING], start[..., FACING][..., ::-1] * [1, -1])
        return np.stack([before >= 0, after >= 0, *agreements, turn], -1)
