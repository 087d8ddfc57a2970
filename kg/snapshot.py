"""What has been read of the graph since it last changed."""

import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import Any, TypeVar, cast

from kg.catalogue import Catalogue
from kg.claims import View
from kg.neighbourhood import Edge, edges_of_entities, properties_of_entities
from kg.store import Store

Built = TypeVar("Built")

# About 250 MB. Past it, what is known is forgotten and read again.
MAX_KNOWN = 400_000


class Snapshot:
    def __init__(self, store: Store, catalogue: Catalogue) -> None:
        self._store = store
        self.catalogue = catalogue
        self.known_properties: dict[str, View] = {}
        self.known_edges: dict[str, list[Edge]] = {}
        self._size = 0
        self._built: dict[Hashable, Any] = {}
        self._building: defaultdict[Hashable, threading.Lock] = defaultdict(threading.Lock)

    def properties(self, ids: Sequence[str]) -> list[View]:
        return self._through(self.known_properties, ids, lambda new: properties_of_entities(self._store, new))

    def edges(self, ids: Sequence[str]) -> list[list[Edge]]:
        """Each entity's edges: by relation, the outgoing first, and then by the other end's name."""
        return self._through(
            self.known_edges, ids, lambda new: edges_of_entities(self._store, self.catalogue, new)
        )

    def cached(self, name: Hashable, build: Callable[[], Built]) -> Built:
        with self._building[name]:
            if name not in self._built:
                self._built[name] = build()
            return cast(Built, self._built[name])

    def _through(
        self, known: dict[str, Any], ids: Sequence[str], read: Callable[[list[str]], dict[str, Any]]
    ) -> list[Any]:
        found = {entity_id: known.get(entity_id) for entity_id in ids}
        if missing := [entity_id for entity_id, value in found.items() if value is None]:
            fresh = read(missing)
            self._size += sum(map(len, fresh.values()))
            if self._size > MAX_KNOWN:
                self.known_properties, self.known_edges, self._size = {}, {}, 0
            known |= fresh
            found |= fresh
        return [found[entity_id] for entity_id in ids]
