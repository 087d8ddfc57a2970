"""What one process needs to answer a user, each part opened on first use.

This is where a school is kept apart: all that its `Services` read of the graph is the school over the
library, and all that they write stays in the school.
"""

import copy
import hashlib
import threading
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, suppress
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar, cast

from filelock import FileLock, Timeout

from cypher import query
from kg.curation.adoption import hand_made_transitions
from kg.merge.claims import link_key
from kg.merge.ledger import Ledger
from kg.merge.ledger_reader import LedgerReader
from kg.read.catalogue import Catalogue
from kg.read.live_graph import LiveGraph
from kg.read.snapshot import Snapshot
from kg.records import Feed
from kg.schools.graphs import SchoolGraphs
from kg.store import Address, Store
from runtime.errors import UnavailableError
from runtime.progress import task
from runtime.workspace import Workspace

if TYPE_CHECKING:
    # These import SQLAlchemy, which a command that only reads the graph should not wait for.
    import sqlalchemy

    from kg.curation.review_queue import ReviewQueue
    from kg.merge.ingestion import IngestReport

Part = TypeVar("Part")
Triple = tuple[str, str, str]


class Services:
    def __init__(self, workspace: Workspace, database: Callable[[], AbstractContextManager[Address]]) -> None:
        """The library's."""
        self.workspace = workspace
        self.library = self
        # The account whose school this is.
        self.school: str | None = None
        self._database = database
        # The library and all schools share these.
        self._schools: dict[str, Services] = {}
        self._parts: dict[Hashable, Any] = {}
        self._opening = threading.RLock()
        self._closing = ExitStack()

    def for_school(self, account: str) -> "Services":
        if account not in self._schools:
            school = copy.copy(self.library)
            school.school = account
            self._schools.setdefault(account, school)
        return self._schools[account]

    def schools(self) -> list["Services"]:
        """For upkeep: every school that has ever held something."""
        return [*map(self.for_school, sorted(self._school_graphs.stamps(self.library.graph())))]

    @property
    def store(self) -> Store:
        """In a school, it reaches only what the school holds of its own."""
        with self._opening:
            if "store" not in self._parts:
                self._parts["store"] = self._connect()
                try:
                    self.finish_upgrade()
                except BaseException:
                    del self._parts["store"]
                    raise
                self._finish_import_unless_running()
        library: Store = self._parts["store"]
        return library.for_school(self.school) if self.school else library

    def finish_upgrade(self) -> None:
        """Do the part of the graph's migration that needs more than Cypher, if it is due."""
        if self.library.store.read(query("upgrading")):
            from teach.library.upgrading import give_schools_their_own

            give_schools_their_own(self.library)

    def _finish_import_unless_running(self) -> None:
        """If it cannot be finished now, the graph can still be read, and the next writer says why."""
        if self._journal.exists():
            with suppress(Timeout, UnavailableError), self._graph_lock().acquire(timeout=0):
                self._finish_import()

    def _finish_import(self) -> None:
        """The rest of a large import or withdrawal that was killed. The caller holds the graph's lock."""
        if not self._journal.exists():
            return
        from kg.merge.ingestion import withdraw
        from kg.merge.writing import finish_interrupted

        change = finish_interrupted(self._journal, self.library.store)
        if change and not change.finished:
            self._live_graph.catch_up()
            its = self.for_school(change.school) if change.school else self.library
            withdraw(change.source, its.store, Ledger.read(its.store), its.catalogue(), its.reviews)
        self._journal.unlink()

    @property
    def _journal(self) -> Path:
        return self.workspace.root / "import.journal"

    def _graph_lock(self) -> FileLock:
        return FileLock(self.workspace.root / "graph.lock")

    @property
    def state(self) -> "sqlalchemy.Engine":
        from teach.state.opening import open_state

        return self._part("state", lambda: open_state(self.workspace))

    @property
    def reviews(self) -> "ReviewQueue":
        from kg.curation.review_queue import ReviewQueue

        return ReviewQueue(self.state, self.school)

    def graph(self) -> Snapshot:
        """At most a moment old. A school that holds nothing gets the library's own."""
        library = self._live_graph.current()
        return self._school_graphs.current(self.school, library) if self.school else library

    def graph_at_hand(self) -> Snapshot | None:
        library: Snapshot | None = self._parts["graph"].at_hand() if "graph" in self._parts else None
        if not (library and self.school):
            return library
        return self._parts["schools"].at_hand(self.school, library) if "schools" in self._parts else None

    def watching_graph(self) -> AbstractContextManager[None]:
        return self._live_graph.watching(
            self._school_graphs.read_changed, self.remember_hand_made_transitions
        )

    def remember_hand_made_transitions(self) -> None:
        """One may be deleted in Neo4j Browser, which leaves no trace, and must not be predicted then."""
        library = self.library
        if links := hand_made_transitions(library.store, library.catalogue()):
            library.reviews.vouch(links)

    def catalogue(self) -> Catalogue:
        return self.graph().catalogue

    def cached(self, name: Hashable, build: Callable[[], Part]) -> Part:
        """What `build` makes from the graph, kept until the graph changes."""
        return self.graph().cached(name, build)

    def ingest(self, feed: Feed, *, restore: bool = False) -> "IngestReport":
        from kg.merge.ingestion import ingest, unchanged_since_last_time
        from kg.merge.statement import Statement

        if feed.fingerprint:
            # Another release reads files differently, and another workspace lacks this one's arrays.
            circumstances = f"{feed.fingerprint} {feed.source} {version('dancekg')} {self.workspace.root}"
            feed = replace(feed, fingerprint=hashlib.sha256(circumstances.encode()).hexdigest()[:32])
            if not restore and (report := unchanged_since_last_time(feed, Ledger.read(self.store))):
                return report
        # Reading a book or a video takes long, and others may write meanwhile.
        statement = Statement.of(feed.source, feed.records)
        statement.questions.answers = feed.answers
        with self.changing_graph() as ledger:
            graph, queue = self.graph(), self.reviews
            return ingest(
                statement, self.store, ledger, graph, queue, fingerprint=feed.fingerprint, restore=restore
            )

    def ledger(self) -> LedgerReader:
        return self._part(("ledger", self.school), lambda: LedgerReader(self.store)).refreshed()

    def refused_links(self, absent: Iterable[Triple]) -> set[Triple]:
        """Those of these absent links that a curator, or the school, deleted or rejected."""
        links = {link_key(*link): link for link in absent}
        if not links:
            return set()
        # Once is enough for a command, and a server keeps watching.
        self._part("hand-made transitions", self.remember_hand_made_transitions)
        # A link that a source asserts, and that is not in the graph, was deleted.
        deleted = self.ledger().said_of(links).keys()
        refused = {links[key] for key in deleted | self.reviews.refused_among(links)}
        if self.school:
            catalogue = self.catalogue()
            refused |= {link for key, link in links.items() if catalogue.hides(key)}
            refused |= self.library.refused_links(links.values())
        return refused

    @contextmanager
    def changing_graph(self) -> Iterator[Ledger]:
        """One ingest or merge at a time, on a fresh catalogue."""
        store, turn = self.store, self._graph_lock()
        try:
            turn.acquire(timeout=0)
        except Timeout:
            with task("Waiting for another ingest to finish") as waiting:
                # Reporting lets a waiting job be cancelled.
                while not turn.is_locked:
                    waiting.advance(0)
                    with suppress(Timeout):
                        turn.acquire(timeout=0.5)
        try:
            self._finish_import()
            self._live_graph.catch_up()
            ledger = Ledger.read(store)
            ledger.journal = self._journal
            yield ledger
        finally:
            turn.release()
            if "graph" in self._parts:
                self._live_graph.catch_up()

    def close(self) -> None:
        if "state" in self._parts:
            self.state.dispose()
        self._closing.close()

    def _connect(self) -> Store:
        address = self._part("address", lambda: self._closing.enter_context(self._database()))
        # Two commands that start together must not both migrate a new database.
        with FileLock(self.workspace.root / "connect.lock"):
            return self._closing.enter_context(Store.connect(address))

    @property
    def _live_graph(self) -> LiveGraph:
        return self._part("graph", lambda: LiveGraph(self.library.store))

    @property
    def _school_graphs(self) -> SchoolGraphs:
        return self._part("schools", lambda: SchoolGraphs(self.library.store))

    def _part(self, name: Hashable, make: Callable[[], Part]) -> Part:
        with self._opening:
            if name not in self._parts:
                self._parts[name] = make()
            return cast(Part, self._parts[name])
