"""A graph as the models read it: numbered entities, numbered relations and arrays."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from kg.ontology import Relation

Array = NDArray[Any]
NO_LEVEL = -1


@dataclass(frozen=True)
class Graph:
    """With R relations, number r + R means relation r read from tail to head."""

    ids: list[str]
    relations: list[str]
    level_names: list[str]
    edges: Array  # (edges, 3): head, relation, tail
    counts: Array  # (edges,): how often each was seen in the time window
    classes: Array  # (entities,)
    kinds: Array  # (entities,): finer than the class, which a drill shares with a figure
    signatures: Array  # (relations, classes, classes): may the relation join this head to this tail?
    levels: Array  # (entities,): an index into level_names, or NO_LEVEL
    modalities: dict[str, Array]  # name: (entities, width), with a row of zeros where it is missing
    alike: Array  # (entities, neighbours): the entities with the nearest skeletons, or else texts
    alikeness: Array  # (entities, neighbours): their cosines
    charted: Array = field(default_factory=lambda: np.zeros(0, np.int64))  # the entities that have a chart
    charts: Array = field(default_factory=lambda: np.zeros((0, 0), np.float32))  # see `chart_vectors`

    @property
    def size(self) -> int:
        return len(self.ids)

    @property
    def style_relation(self) -> int:
        """Its number, or -1 in a graph that has no styles."""
        return self.relation_number(Relation.BELONGS_TO_STYLE)

    def styles(self) -> Array:
        """(entities,): a style of each, or -1."""
        styles = np.full(self.size, -1)
        members, _, named = self.edges[self.edges[:, 1] == self.style_relation].T
        styles[members] = named
        return styles

    def relation_number(self, relation: Relation) -> int:
        names = [name.upper() for name in self.relations]
        return names.index(relation) if relation in names else -1

    def keeping(self, edges: Array) -> "Graph":
        """The same entities, with the edges that the mask `edges` selects."""
        return replace(self, edges=self.edges[edges], counts=self.counts[edges])

    def both_ways(self, edges: Array) -> Array:
        """`edges`, then each of them reversed."""
        return np.concatenate([edges, edges[:, ::-1] + [0, len(self.relations), 0]])

    def reverse(self, relation: Any) -> Any:
        return (relation + len(self.relations)) % (2 * len(self.relations))

    def allowed_tails(self, relation: int, heads: Array) -> Array:
        """(heads, entities): the tails whose class the ontology lets `relation` join to each head."""
        signature = self.signatures[relation % len(self.relations)]
        directed = signature if relation < len(self.relations) else signature.T
        allowed: Array = directed[self.classes[heads]][:, self.classes]
        return allowed


@dataclass(frozen=True)
class HeldOut:
    """What was kept from training, to judge it by."""

    edges: Array  # (edges, 3)
    levels: Array  # (entities,): NO_LEVEL for all but the entities whose level was kept back
