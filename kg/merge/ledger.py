"""What each source last said.

It is kept in the graph, in `Ledger` nodes, so that one transaction changes the graph and the record of
why, and so that every workspace on one database agrees. A page holds a few thousand claims of one source,
beside checksums of their keys: only the pages that a change touches are ever read.
"""

import base64
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import orjson
from numpy.typing import NDArray

from cypher import query
from kg.merge.claims import (
    CURATOR,
    FROM_DUPLICATE,
    MENTION,
    OWN_NAME,
    Claim,
    View,
    authority,
    is_link,
    properties_of,
    settle,
)
from kg.merge.redirects import Redirects
from kg.records import SourceKind
from kg.store import Store, Transaction
from runtime.errors import UnavailableError

PAGE_SIZE = 2500
PAGES_A_READ = 40


@dataclass
class SourceInfo:
    credit: str = ""
    location: str = ""
    fingerprint: str = ""
    entities: int = 0
    links: int = 0
    # What its file was last called.
    file: str = ""


@dataclass(eq=False)
class Page:
    source: str
    number: int
    checksums: NDArray[np.uint32]
    loaded: bool = False
    claims: dict[str, Claim] = field(default_factory=dict)

    @property
    def id(self) -> str:
        return f"{self.source}#{self.number}"


@dataclass(frozen=True)
class LedgerUpdate:
    """What one transaction writes of the ledger. Later changes to the ledger do not alter it."""

    revision: int
    sources: str
    redirects: str
    pages: list[dict[str, str | int]]
    emptied: list[str]

    def lock(self, transaction: Transaction) -> None:
        _lock(transaction, self.revision)

    def write(self, transaction: Transaction) -> None:
        transaction.run(query("ledger_write_head"), sources=self.sources, redirects=self.redirects)
        if self.pages:
            transaction.run(query("ledger_write_pages"), pages=self.pages)
        if self.emptied:
            transaction.run(query("ledger_delete_pages"), ids=self.emptied)


class Ledger:
    def __init__(self, store: Store, revision: int, sources: dict[str, SourceInfo], redirects: Redirects):
        self._store = store
        self.school = store.school
        self.revision = revision
        # In the order in which they were first ingested.
        self.sources = sources
        self.redirects = redirects
        # Where a change that takes several transactions is kept until its last. A preview needs none.
        self.journal: Path | None = None
        self._pages: defaultdict[str, list[Page]] = defaultdict(list)
        self._holders: dict[str, tuple[Page, ...]] = {}
        self._changed: set[Page] = set()

    @classmethod
    def read(cls, store: Store) -> "Ledger":
        if not (rows := store.read(query("ledger_head"))):
            # Someone emptied the database while we were connected.
            store.migrate()
            rows = store.read(query("ledger_head"))
        sources = {name: SourceInfo(**info) for name, info in orjson.loads(rows[0]["sources"]).items()}
        ledger = cls(store, rows[0]["revision"], sources, Redirects.from_json(rows[0]["redirects"]))
        for row in store.read(query("ledger_index")):
            checksums = np.frombuffer(base64.b64decode(row["checksums"]), "<u4")
            ledger._pages[row["source"]].append(Page(row["source"], row["number"], checksums))
        return ledger

    def claims_of(self, source: str) -> dict[str, Claim]:
        self._load(self._pages[source])
        return {key: claim for page in self._pages[source] for key, claim in page.claims.items()}

    def all_keys(self) -> list[str]:
        self._load(self._all_pages())
        return list(self._holders)

    def load_about(self, keys: Iterable[str]) -> None:
        """Read what any source says of these graph keys. `said` and `view` know only what was read."""
        if unread := [page for page in self._all_pages() if not page.loaded]:
            wanted = _checksums([raw for key in keys for raw in self.redirects.claimed_keys(key)])
            hits = np.isin(np.concatenate([page.checksums for page in unread]), wanted)
            ends = np.cumsum([len(page.checksums) for page in unread])
            self._load(page for page, hit in zip(unread, np.split(hits, ends[:-1]), strict=True) if hit.any())

    def said(self, key: str) -> dict[str, Claim]:
        return {page.source: page.claims[key] for page in self._holders.get(key, ())}

    def view(self, key: str) -> View | None:
        view = self._settled(key)
        return view | self._standing(key, view) if view and self.school and not is_link(key) else view

    def _standing(self, key: str, view: View) -> View:
        """How a school's entity stands to the library's of the same id."""
        said = [
            (source, claim)
            for claimed in self.redirects.claimed_keys(key)
            if not self.redirects.gave_up_its_name(claimed)
            for source, claim in self.said(claimed).items()
        ]
        is_named = any(
            source.startswith(SourceKind.SYLLABUS) and MENTION not in claim for source, claim in said
        )
        borrowed = properties_of(view).keys() - {"name", "aliases", "sources"}.union(*(c for _, c in said))
        return ({OWN_NAME: True} if is_named else {}) | (
            {FROM_DUPLICATE: sorted(borrowed)} if borrowed else {}
        )

    def _settled(self, key: str) -> View | None:
        # Nearly every key has no more than one claim, and no merged end.
        if not self.redirects.touch(key):
            match self._holders.get(key, ()):
                case ():
                    return None
                case (page,) if page.source != CURATOR:
                    return {**page.claims[key], "sources": [page.source]}
        claimed = self.redirects.claimed_keys(key)
        gave_up, outranked = self.redirects.gave_up_its_name, self.redirects.times_outranked
        return settle([(self.said(each), not gave_up(each), outranked(each)) for each in claimed], self.rank)

    def rank(self, source: str) -> tuple[int, int]:
        """Lower is believed first: by the kind of source, and then the one that was added later."""
        return authority(source), -list(self.sources).index(source) if source in self.sources else 0

    def record(self, source: str, key: str, claim: Claim | None) -> None:
        """Note what `source` now says of `key`, which was read. None withdraws the claim."""
        holders = self._holders.get(key, ())
        page = next((page for page in holders if page.source == source), None) if holders else None
        if claim is not None:
            if page is None:
                page = self._open_page(source)
                self._holders[key] = (*holders, page)
            page.claims[key] = claim
            self._changed.add(page)
        elif page is not None:
            del page.claims[key]
            self._holders[key] = tuple(other for other in holders if other is not page)
            self._changed.add(page)

    def lock(self, transaction: Transaction) -> None:
        _lock(transaction, self.revision)

    def write(self, transaction: Transaction) -> None:
        self.unwritten().write(transaction)

    def unwritten(self) -> "LedgerUpdate":
        return LedgerUpdate(
            self.revision,
            orjson.dumps({name: asdict(info) for name, info in self.sources.items()}).decode(),
            self.redirects.to_json(),
            [_stored(page) for page in self._changed if page.claims],
            [page.id for page in self._changed if not page.claims],
        )

    def mark_written(self) -> None:
        self.revision += 1
        self._changed.clear()

    def _all_pages(self) -> Iterator[Page]:
        return (page for pages in self._pages.values() for page in pages)

    def _open_page(self, source: str) -> Page:
        pages = self._pages[source]
        if pages and not pages[-1].loaded:
            self._load(pages[-1:])
        if not pages or len(pages[-1].claims) >= PAGE_SIZE:
            pages.append(Page(source, pages[-1].number + 1 if pages else 0, _checksums([]), loaded=True))
        return pages[-1]

    def _load(self, pages: Iterable[Page]) -> None:
        unread = {page.id: page for page in pages if not page.loaded}
        ids = list(unread)
        for start in range(0, len(ids), PAGES_A_READ):
            for row in self._store.read(query("ledger_pages"), ids=ids[start : start + PAGES_A_READ]):
                page = unread[row["id"]]
                page.claims = orjson.loads(zlib.decompress(base64.b64decode(row["claims"])))
                page.loaded = True
                for key in page.claims:
                    self._holders[key] = (*self._holders.get(key, ()), page)


def _lock(transaction: Transaction, revision: int) -> None:
    """Hold the ledger for this transaction, and fail if it has changed since it was read."""
    if [row["revision"] for row in transaction.run(query("ledger_lock"))] != [revision + 1]:
        raise UnavailableError(
            "Another ingest or merge changed the graph during this one.", "Run this one again."
        )


def _checksums(keys: Collection[str]) -> NDArray[np.uint32]:
    return np.fromiter((zlib.crc32(key.encode()) for key in keys), "<u4", len(keys))


def _stored(page: Page) -> dict[str, str | int]:
    return {
        "id": page.id,
        "source": page.source,
        "number": page.number,
        "checksums": base64.b64encode(_checksums(page.claims).tobytes()).decode(),
        # A curator may have stored a date or a point, which JSON lacks.
        "claims": base64.b64encode(zlib.compress(orjson.dumps(page.claims, default=str), 1)).decode(),
    }
