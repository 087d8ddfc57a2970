"""The catalogue as the graph has it now, curators' edits included."""

import threading
import time
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from cypher import query
from kg.adoption import adopt_entities
from kg.catalogue import Catalogue, Entry
from kg.ontology import class_among
from kg.redirects import Redirects
from kg.store import Store
from kg.values import as_text, as_texts

MAX_AGE_SECONDS = 1.0


class LiveCatalogue:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._rows: tuple[object, ...] = ()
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
        redirects = "".join(row["redirects"] for row in self._store.read(query("ledger_head"))) or "{}"
        if (entities, memberships, redirects) != self._rows:
            self._rows = (entities, memberships, redirects)
            self._catalogue = Catalogue(_entries(entities, memberships), Redirects.from_json(redirects))
        self._read_at = time.monotonic()


def _entries(entities: list[Any], memberships: list[Any]) -> Iterator[Entry]:
    styles: defaultdict[str, set[str]] = defaultdict(set)
    for member, style in memberships:
        styles[member].add(style)
    return (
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
