"""The catalogue as the graph has it now, curators' edits included."""

import threading
import time
from collections import defaultdict
from typing import Any

from cypher import query
from kg.adoption import adopt_entities
from kg.catalogue import Catalogue, Entry
from kg.ontology import class_among
from kg.store import Store
from kg.values import as_text, as_texts

MAX_AGE_SECONDS = 1.0


class LiveCatalogue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._rows: tuple[list[Any], list[Any]] = ([], [])
        self._catalogue = Catalogue(())
        self._read_at: float | None = None

    def current(self) -> Catalogue:
        with self._lock:
            if self._read_at is None or time.monotonic() - self._read_at > MAX_AGE_SECONDS:
                self._read()
            return self._catalogue

    def expire(self) -> None:
        with self._lock:
            self._read_at = None

    def _read(self) -> None:
        adopt_entities(self._store)
        # Each comes as one list in one row, which the driver decodes far faster than a row an entity.
        entities, memberships = (
            self._store.read(query(name))[0]["rows"] for name in ("catalogue", "memberships")
        )
        if (entities, memberships) != self._rows:
            self._rows = (entities, memberships)
            self._catalogue = _catalogue_of(entities, memberships)
        self._read_at = time.monotonic()


def _catalogue_of(entities: list[Any], memberships: list[Any]) -> Catalogue:
    styles: defaultdict[str, set[str]] = defaultdict(set)
    for member, style in memberships:
        styles[member].add(style)
    return Catalogue(
        Entry(
            entity_id,
            entity_class,
            as_text(name) or entity_id,
            tuple(as_texts(aliases)),
            tuple(sorted(styles.get(entity_id, ()))),
            as_text(kind),
            as_text(level),
        )
        for entity_id, labels, name, aliases, kind, level in entities
        if isinstance(entity_id, str) and (entity_class := class_among(labels))
    )
