"""The loads of a move's recordings."""

from collections.abc import Iterable, Mapping

from kg.ontology import Relation
from kg.read.neighbourhood import Edge


def recorded_loads(edges: Iterable[Edge], stored: Mapping[str, float]) -> dict[str, float]:
    """The load of each recording among a move's links."""
    return {
        edge.other_id: stored[edge.other_id]
        for edge in edges
        if edge.relation is Relation.TEACHES and not edge.outgoing and edge.other_id in stored
    }
