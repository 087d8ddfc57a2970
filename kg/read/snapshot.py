"""What has been read of the graph since it last changed."""

import threading
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence, Sized
from functools import partial
from itertools import count
from typing import Any, Generic, Protocol, TypeVar, cast

from kg.merge.claims import View
from kg.ontology import Relation
from kg.read.catalogue import Catalogue
from kg.read.neighbourhood import (
    MAX_KNOWN,
    Edge,
    Triple,
    all_links,
    edges_of_all,
    edges_of_entities,
    properties_of_all,
    properties_of_entities,
    values_of_property,
)
from kg.store import Store

Built = TypeVar("Built")
Facts = TypeVar("Facts", bound=Sized)

# Does some work now, or in the background.
Soon = Callable[[Callable[[], None]], None]

LEAST_READS = 8
# No other thread runs while the driver decodes an answer.
ENTITIES_A_PIECE = 1000


class FactsOf(Protocol[Facts]):
    def __call__(self, ids: Sequence[str]) -> list[Facts]: ...

    def at_hand(self, entity_id: str) -> Facts | None:
        """Never blocks. None if the database has to be asked."""


class ByEntity(Generic[Facts]):
    """Entities are read as they are asked for, until that has cost about as much as reading them all."""

    def __init__(
        self,
        catalogue: Catalogue,
        read: Callable[[list[str]], dict[str, Facts]],
        read_all: Callable[[Iterator[list[str]]], Callable[[str], Facts] | None],
        soon: Soon,
    ) -> None:
        self.known: dict[str, Facts] = {}
        self._catalogue = catalogue
        self._read = read
        self._read_all = read_all
        self._soon = soon
        self._any: Callable[[str], Facts] | None = None
        self._size = 0
        self._reads = count()

    def at_hand(self, entity_id: str) -> Facts | None:
        facts = self.known.get(entity_id)
        if facts is None and self._any and self._catalogue.get(entity_id):
            facts = self.known[entity_id] = self._any(entity_id)
        return facts

    def __call__(self, ids: Sequence[str]) -> list[Facts]:
        found = {key: facts for key in ids if (facts := self.at_hand(key)) is not None}
        if missing := {key for key in ids if key not in found}:
            found |= (fresh := self._read([*missing]))
            self.known |= fresh
            self._size += sum(map(len, fresh.values()))
            if self._size > MAX_KNOWN:
                self.known, self._size = {}, 0
            if next(self._reads) == LEAST_READS + len(self._catalogue) // ENTITIES_A_PIECE:
                self._soon(self._read_the_rest)
        return [found[key] for key in ids]

    def _read_the_rest(self) -> None:
        ids = [entry.id for entry in self._catalogue]
        pieces = (ids[at : at + ENTITIES_A_PIECE] for at in range(0, len(ids), ENTITIES_A_PIECE))
        self._any = self._read_all(pieces)


class Snapshot(ABC):
    """The graph as one reader sees it: the library, or a school over the library."""

    def __init__(self, catalogue: Catalogue, properties: FactsOf[View], edges: FactsOf[list[Edge]]) -> None:
        self.catalogue = catalogue
        self.properties = properties
        # By relation, the outgoing first, and then by the other end's name.
        self.edges = edges
        self._built: dict[Hashable, Any] = {}
        self._building: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)

    @abstractmethod
    def values(self, name: str) -> Mapping[str, Any]:
        """One property of every entity that has it, by id."""

    @abstractmethod
    def links(self) -> Mapping[Triple, View]:
        """The properties of every link."""

    def link(self, head_id: str, relation: Relation, tail_id: str) -> View | None:
        wanted = (relation, True, tail_id)
        edges = self.edges([head_id])[0]
        return next((e.properties for e in edges if (e.relation, e.outgoing, e.other_id) == wanted), None)

    def cached(self, name: Hashable, build: Callable[[], Built]) -> Built:
        with self._building[name]:
            if name not in self._built:
                self._built[name] = build()
            return cast(Built, self._built[name])


class LibrarySnapshot(Snapshot):
    def __init__(self, store: Store, catalogue: Catalogue, soon: Soon) -> None:
        super().__init__(
            catalogue,
            ByEntity(
                catalogue, partial(properties_of_entities, store), partial(properties_of_all, store), soon
            ),
            ByEntity(
                catalogue,
                partial(edges_of_entities, store, catalogue),
                partial(edges_of_all, store, catalogue),
                soon,
            ),
        )
        self._store = store

    def values(self, name: str) -> Mapping[str, Any]:
        return self.cached(("values", name), partial(values_of_property, self._store, name))

    def links(self) -> Mapping[Triple, View]:
        return self.cached("links", partial(all_links, self._store, self.catalogue))
