"""Entities' properties, and the links around them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from cypher import query
from kg.merge.claims import CURATOR, View, authority, decode_seen
from kg.ontology import Relation
from kg.read.catalogue import Catalogue
from kg.records import ALLOWING_SOURCES
from kg.store import Store
from kg.values import as_number, as_texts

Triple = tuple[str, Relation, str]
# The relation's name, whether the link leads out, the id of its other end, and its properties.
_End = tuple[str, bool, object, View]

RELATIONS = {str(relation): relation for relation in Relation}
# Of edges, and of properties: about 200 MB. Past it, they are forgotten and read again.
MAX_KNOWN = 300_000


@dataclass(slots=True)
class Edge:
    """A link as seen from one of its ends."""

    relation: Relation
    outgoing: bool
    other_id: str
    properties: View

    @property
    def sources(self) -> list[str]:
        """The most believed first. A link that names none was made by hand."""
        return sorted(as_texts(self.properties.get("sources")), key=authority) or [CURATOR]

    @property
    def confidence(self) -> float:
        return as_number(self.properties.get("confidence"), 1.0)

    @property
    def allowed(self) -> bool:
        return self.relation is Relation.FOLLOWED_BY and self.properties.get("allowed", True) is True

    @property
    def forbidden(self) -> bool:
        """A source that allows transitions asserts it, so only a curator can have said no."""
        return not self.allowed and self.sources[0].startswith(ALLOWING_SOURCES)

    @property
    def count(self) -> int:
        return int(as_number(self.properties.get("count"), 0))

    @property
    def seen(self) -> dict[str, int]:
        return dict(decode_seen(as_texts(self.properties.get("seen"))))


def properties_of_entities(store: Store, ids: Sequence[str]) -> dict[str, View]:
    rows = store.read(query("properties_of_entities"), ids=list(ids))[0]["rows"]
    return {entity_id: {} for entity_id in ids} | {row["id"]: row for row in rows}


def properties_of_all(store: Store, pieces: Iterable[list[str]]) -> Callable[[str], View] | None:
    """None if there are too many to keep."""
    found: dict[str, View] = {}
    size = 0
    for ids in pieces:
        found |= (read := properties_of_entities(store, ids))
        if (size := size + sum(map(len, read.values()))) > MAX_KNOWN:
            return None
    return lambda entity_id: found.get(entity_id, {})


def edges_of_entities(store: Store, catalogue: Catalogue, ids: Sequence[str]) -> dict[str, list[Edge]]:
    ends: dict[str, list[_End]] = {entity_id: [] for entity_id in ids}
    for own, name, out, other_id, properties in store.read(query("edges_of_entities"), ids=list(ids))[0][
        "rows"
    ]:
        ends[own].append((name, out, other_id, properties))
    return {own: _edges(own, around, catalogue) for own, around in ends.items()}


def edges_of_all(
    store: Store, catalogue: Catalogue, pieces: Iterable[list[str]]
) -> Callable[[str], list[Edge]] | None:
    """Each link is read once, and an entity's are put in order when asked for. None if there are too many."""
    ends: defaultdict[str, list[_End]] = defaultdict(list)
    size = 0
    for ids in pieces:
        for name, properties, heads, tails in store.read(query("links_from_entities"), ids=ids)[0]["rows"]:
            if (size := size + 2 * len(heads)) > MAX_KNOWN:
                return None
            for head, tail in zip(heads, tails, strict=True):
                if isinstance(tail, str):
                    ends[head].append((name, True, tail, properties))
                    ends[tail].append((name, False, head, properties))
    return lambda own: _edges(own, ends.get(own, ()), catalogue)


def _edges(own: str, ends: Iterable[_End], catalogue: Catalogue) -> list[Edge]:
    """A link from a figure to itself is listed twice, as leading out and in."""
    edges = [
        Edge(RELATIONS[name], outgoing, other_id, properties)
        for name, out, other_id, properties in ends
        if name in RELATIONS and isinstance(other_id, str)
        for outgoing in ((True, False) if own == other_id else (out,))
    ]
    return in_order(edges, catalogue)


def in_order(edges: Iterable[Edge], catalogue: Catalogue) -> list[Edge]:
    """Those that lead to an entity: by relation, the outgoing first, and then by the other end's name."""
    places = {
        (edge.relation, not edge.outgoing, other.name, other.id): edge
        for edge in edges
        if (other := catalogue.get(edge.other_id))
    }
    return [places[place] for place in sorted(places)]


def values_of_property(store: Store, name: str) -> dict[str, Any]:
    rows = store.read(query("entity_values", property=name))[0]["rows"]
    return {entity_id: value for entity_id, value in rows if isinstance(entity_id, str)}


def all_links(store: Store, catalogue: Catalogue) -> dict[Triple, View]:
    return {
        (head, RELATIONS[name], tail): properties
        for head, name, tail, properties in store.read(query("link_properties"))[0]["rows"]
        if name in RELATIONS and all(isinstance(end, str) and catalogue.get(end) for end in (head, tail))
    }
