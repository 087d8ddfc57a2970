"""The graph as it is now, curators' edits included, read again only when it has changed."""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

from cypher import query
from kg.curation.adoption import adopt_entities
from kg.merge.redirects import Redirects
from kg.ontology import class_among
from kg.read.catalogue import Catalogue, Entry
from kg.read.snapshot import LibrarySnapshot, Snapshot
from kg.store import Store
from kg.values import as_text, as_texts
from runtime.errors import UnavailableError

logger = logging.getLogger("dancekg.graph")

MAX_AGE_SECONDS = 1.5
WATCH_SECONDS = 0.5
# One large school must not keep a change from all the others.
PREPARING_SECONDS = 0.6
# A database that leaves a trivial query unanswered for this long is frozen, or cut off.
SILENCE_SECONDS = 9


class LiveGraph:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._rows: tuple[object, ...] = ()
        self._snapshot = LibrarySnapshot(store, Catalogue(()), self._soon)
        self._version: object = None
        self._checked_at = -float("inf")
        self._expired_at = 0.0
        self._answer_due = float("inf")
        # Set while the graph is watched.
        self._prepare: Callable[[Snapshot], None] | None = None

    def at_hand(self) -> Snapshot | None:
        """Never blocks. None if the database has to be asked first."""
        fresh = self._checked_at > max(time.monotonic() - MAX_AGE_SECONDS, self._expired_at)
        return self._snapshot if fresh else None

    def current(self) -> Snapshot:
        if snapshot := self.at_hand():
            return snapshot
        asked_at = time.monotonic()
        with self._turn():
            if self._checked_at < asked_at and not self.at_hand():
                self._check()
            return self._snapshot

    def catch_up(self) -> None:
        """From now on, readers see all that is committed. In a server, only the caller waits for that."""
        if self._prepare:
            with suppress(UnavailableError), self._turn():
                self._check()
                return
        self._expired_at = time.monotonic()

    @contextmanager
    def _turn(self) -> Iterator[None]:
        # While the database is down, each caller would otherwise queue behind the others' retries.
        # Tries are counted, and not seconds, so that a pause of this process is not blamed on the database.
        hopeless_tries = 0
        while not self._lock.acquire(timeout=0.1):
            hopeless_tries += self._store.is_down or time.monotonic() > self._answer_due
            if hopeless_tries == 10:
                raise UnavailableError("The database does not answer.", "Try again in a moment.")
        try:
            yield
        finally:
            self._lock.release()

    def _soon(self, work: Callable[[], None]) -> None:
        if self._prepare:
            _in_background(work)
        else:
            work()

    @contextmanager
    def watching(
        self,
        prepare: Callable[[Snapshot], None] = lambda snapshot: None,
        on_change: Callable[[], None] = lambda: None,
    ) -> Iterator[None]:
        """Check in the background, so that no request waits for it. `prepare` sees a new snapshot first."""
        ended = threading.Event()

        def watch() -> None:
            told: object = None
            while not ended.wait(WATCH_SECONDS):
                try:
                    with self._lock:
                        self._check()
                    self._snapshot.catalogue.prepare()
                    if (version := self._version) != told:
                        on_change()
                        told = version
                except UnavailableError:
                    pass
                except Exception:
                    logger.exception("failure", extra={"fields": {"in": "watching the graph"}})

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        self._prepare = prepare
        try:
            yield
        finally:
            self._prepare = None
            ended.set()
            watcher.join(timeout=2)

    def _check(self) -> None:
        started = time.monotonic()
        self._answer_due = started + SILENCE_SECONDS
        try:
            version = self._store.version()
        finally:
            self._answer_due = float("inf")
        if version != self._version or self._checked_at <= self._expired_at:
            snapshot = LibrarySnapshot(self._store, self._catalogue(), self._soon)
            if self._prepare:
                _in_background(partial(self._prepare, snapshot)).join(PREPARING_SECONDS)
            self._snapshot, self._version = snapshot, version
        # A graph that takes long to read is still worth using for a while, unless it expired meanwhile.
        ended = time.monotonic()
        self._checked_at = started if self._expired_at > started else ended

    def _catalogue(self) -> Catalogue:
        adopt_entities(self._store)
        # Each comes as one list in one row, which the driver decodes far faster than a row an entity.
        entities, memberships = (
            self._store.read(query(name))[0]["rows"] for name in ("catalogue", "memberships")
        )
        redirects = "".join(row["redirects"] for row in self._store.read(query("ledger_head"))) or "{}"
        if (entities, memberships, redirects) == self._rows:
            return self._snapshot.catalogue
        self._rows = (entities, memberships, redirects)
        return Catalogue(_entries(entities, memberships), Redirects.from_json(redirects))


def _in_background(work: Callable[[], None]) -> threading.Thread:
    def attempt() -> None:
        # A request that needs the result reads it then, and reports the outage.
        with suppress(UnavailableError):
            work()

    thread = threading.Thread(target=attempt, daemon=True)
    thread.start()
    return thread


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
