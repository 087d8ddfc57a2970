"""The graph that a school sees. What she has not touched is the library's own object, and no copy."""

from collections import ChainMap
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, cast

from kg.merge.claims import View, is_link
from kg.read.neighbourhood import RELATIONS, Edge, Triple, in_order
from kg.read.snapshot import Facts, FactsOf, Snapshot
from kg.schools.catalogue import SchoolCatalogue
from kg.schools.overlay import entity_over, link_over


class Overlaid(Generic[Facts]):
    def __init__(
        self, library: FactsOf[Facts], shows: Callable[[str], bool], lay: Callable[[str, Facts | None], Facts]
    ) -> None:
        self._library = library
        self._shows = shows
        self._lay = lay
        self._differing: dict[str, Facts] = {}

    def __call__(self, ids: Sequence[str]) -> list[Facts]:
        differing = self._differing
        shown = [entity_id for entity_id in ids if entity_id not in differing and self._shows(entity_id)]
        beneath = dict(zip(shown, self._library(shown), strict=True))
        return [differing[key] if key in differing else self._over(key, beneath.get(key)) for key in ids]

    def at_hand(self, entity_id: str) -> Facts | None:
        if entity_id in self._differing:
            return self._differing[entity_id]
        if not self._shows(entity_id):
            return self._over(entity_id, None)
        beneath = self._library.at_hand(entity_id)
        return None if beneath is None else self._over(entity_id, beneath)

    def _over(self, entity_id: str, beneath: Facts | None) -> Facts:
        facts = self._lay(entity_id, beneath)
        if facts is not beneath:
            self._differing[entity_id] = facts
        return facts


class SchoolSnapshot(Snapshot):
    def __init__(self, library: Snapshot, school: SchoolCatalogue) -> None:
        super().__init__(
            school,
            Overlaid(library.properties, school.in_library, partial(_properties_over, school)),
            Overlaid(library.edges, school.in_library, partial(_edges_over, school)),
        )
        self._library = library
        self._school = school

    def values(self, name: str) -> Mapping[str, Any]:
        touched = [key for key in {*self._school.entities, *self._school.hidden} if not is_link(key)]
        library = self._library.values(name)
        seen = {
            key: properties.get(name)
            for key, properties in zip(touched, self.properties(touched), strict=True)
        }
        own = {key: value for key, value in seen.items() if value != library.get(key)}
        if None in own.values():
            return {key: value for key, value in {**library, **own}.items() if value is not None}
        return ChainMap(own, cast(dict[str, Any], library)) if own else library

    def links(self) -> Mapping[Triple, View]:
        touched = sorted({*self._school.links_by_end, *self._school.reordering})
        changed = set(touched)
        links = {
            link: properties
            for link, properties in self._library.links().items()
            if link[0] not in changed and link[2] not in changed
        }
        for own, edges in zip(touched, self.edges(touched), strict=True):
            for edge in edges:
                head, tail = (own, edge.other_id) if edge.outgoing else (edge.other_id, own)
                links[head, edge.relation, tail] = edge.properties
        return links


def _properties_over(school: SchoolCatalogue, entity_id: str, beneath: View | None) -> View:
    if not school.is_own(entity_id):
        return {} if beneath is None else beneath
    hidden = school.hidden.get(entity_id) or ()
    return entity_over(beneath, school.entities[entity_id], hidden) | {"id": entity_id}


def _edges_over(school: SchoolCatalogue, entity_id: str, beneath: list[Edge] | None) -> list[Edge]:
    if beneath is None and not school.get(entity_id):
        return []
    reordered = school.reordering and any(edge.other_id in school.reordering for edge in beneath or ())
    if beneath is not None and entity_id not in school.links_by_end and not reordered:
        return beneath
    edges = {
        (edge.relation, edge.outgoing, edge.other_id): edge
        for edge in beneath or ()
        if not school.hides(edge.other_id)
    }
    for key in school.links_by_end.get(entity_id, ()):
        head, name, tail = key.split("\t")
        for outgoing, other in [(True, tail)] * (head == entity_id) + [(False, head)] * (tail == entity_id):
            library_edge = edges.pop(place := (RELATIONS[name], outgoing, other), None)
            if key in school.links:
                shown = library_edge.properties if library_edge and not school.hides(key) else None
                edges[place] = Edge(*place, link_over(shown, school.links[key], school.hidden.get(key) or ()))
    return in_order(edges.values(), school)
