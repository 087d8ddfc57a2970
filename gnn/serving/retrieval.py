"""Search across text, skeletons and pictures, in the space that the alignment loss gave them."""

from functools import cached_property

import numpy as np

from gnn.data.descriptions import descriptions
from gnn.data.graph import Array, Graph
from gnn.data.similarity import unit_rows
from kg.ontology import Relation

# Words that are less like every description than this are about something else.
_LEAST_RELEVANCE = 0.3


class Retrieval:
    def __init__(self, graph: Graph, projections: dict[str, Array]) -> None:
        self._graph, self._projections = graph, projections

    def shown_by_text(self, text: Array, recordings: Array) -> Array:
        """The mean of two cosines: with what is said of each recording, and with what it shows."""
        said = self._descriptions[recordings] @ text
        if said.max(initial=0) < _LEAST_RELEVANCE:
            return np.zeros(len(recordings))
        scores: Array = (said + self._shown[recordings] @ self._projected("text", text[None])[0]) / 2
        return scores

    def moves_in(self, skeleton: Array, moves: Array, ignored: int = -1) -> tuple[Array, Array]:
        """The mean of two cosines, with each move's recordings and with its description; and which have any.

        `ignored` is the recording itself, if it is in the graph.
        """
        graph = self._graph
        skeletons = graph.modalities.get("skeleton", np.zeros((graph.size, len(skeleton))))
        takes, _, taught = graph.edges[graph.edges[:, 1] == graph.relation_number(Relation.TEACHES)].T
        usable = skeletons[takes].any(1) & (takes != ignored)
        nearest = np.full(graph.size, -np.inf)
        np.maximum.at(nearest, taught[usable], skeletons[takes[usable]] @ skeleton)
        described = self._said[moves] @ self._projected("skeleton", skeleton[None])[0]
        return (nearest[moves].clip(min=0) + described) / 2, np.isfinite(nearest[moves])

    @cached_property
    def _descriptions(self) -> Array:
        return descriptions(self._graph)

    @cached_property
    def _said(self) -> Array:
        return self._projected("text", self._descriptions)

    @cached_property
    def _shown(self) -> Array:
        seen = (
            self._projected(name, rows) for name, rows in self._graph.modalities.items() if name != "text"
        )
        return unit_rows(sum(seen, np.zeros_like(self._said)))

    def _projected(self, modality: str, rows: Array) -> Array:
        """Unit rows; zeros for what is missing, and for a modality that training never met."""
        weight = self._projections.get(f"{modality}.weight")
        if weight is None or weight.shape[1] != rows.shape[1]:
            return np.zeros((len(rows), len(self._projections.get("text.bias", ()))), np.float32)
        projected = rows @ weight.T + self._projections[f"{modality}.bias"]
        return unit_rows(projected * rows.any(1, keepdims=True))
