"""Storing what changed of one source: in one transaction, or in batches that a journal makes as good as one.

A database holds a whole transaction in memory, so a very large change cannot be one.
"""

import secrets
import zlib
from dataclasses import dataclass, field
from pathlib import Path

import orjson

from kg.merge.claims import CURATOR, DENIAL, Claim, is_link
from kg.merge.ledger import Ledger, SourceInfo
from kg.merge.sources import file_name
from kg.merge.three_way import Merger
from kg.store import Store
from runtime.errors import DatabaseError
from runtime.files import write_atomically
from runtime.progress import all_or_nothing, task

MAX_IN_ONE_TRANSACTION = 20_000
BATCH_SIZE = 20_000


@dataclass(frozen=True)
class SourceChange:
    school: str | None
    source: str
    # Who now says what of which key. None takes a claim back.
    said: list[tuple[str, str, Claim | None]]
    # None for a source that is withdrawn.
    finished: SourceInfo | None
    restore: bool = False
    # The source's fingerprint between the first batch and the last, which ties a journal to its graph.
    mark: str = field(default_factory=lambda: f"unfinished {secrets.token_hex(8)}")


def write(change: SourceChange, store: Store, ledger: Ledger) -> Merger:
    """Returns the merger, which knows what it did."""
    if not ledger.journal or len(change.said) <= MAX_IN_ONE_TRANSACTION:
        return _write_batches(change, store, ledger)
    with all_or_nothing() as begin:
        begin()
        write_atomically(ledger.journal, zlib.compress(orjson.dumps(change, default=str), 1))
        ledger.sources[change.source].fingerprint = change.mark
        merger = _write_batches(change, store, ledger)
        ledger.journal.unlink()
    return merger


def finish_interrupted(journal: Path, library: Store) -> SourceChange | None:
    """Store the rest of the change in the journal, if the graph holds its beginning."""
    stored = orjson.loads(zlib.decompress(journal.read_bytes()))
    change = SourceChange(**stored | {"finished": stored["finished"] and SourceInfo(**stored["finished"])})
    store = library.for_school(change.school) if change.school else library
    ledger = Ledger.read(store)
    has_begun = ledger.sources.get(change.source, SourceInfo()).fingerprint == change.mark
    if has_begun:
        # A batch that was stored already changes nothing the second time.
        try:
            _write_batches(change, store, ledger)
        except DatabaseError:
            # What the database refuses must not stop every later write.
            if not store.is_down:
                journal.unlink()
            raise
    return change if has_begun else None


def _write_batches(change: SourceChange, store: Store, ledger: Ledger) -> Merger:
    merger = Merger(store, ledger, restore=change.restore, remember=change.finished is not None)
    # An entity is made before its links and removed after them.
    said = sorted(change.said, key=lambda each: 1 if is_link(each[1]) else 2 if each[2] is None else 0)
    ledger.load_about(ledger.redirects.graph_key(key) for _, key, _ in said)
    entities = sum(not is_link(key) and claim is not None for _, key, claim in said)
    batches = {*range(0, entities, BATCH_SIZE), *range(entities, len(said), BATCH_SIZE)}
    starts = sorted({0, *(batches if len(said) > MAX_IN_ONE_TRANSACTION else ())})
    name = file_name(change.source, ledger)
    with all_or_nothing() as begin, task(f"Writing {name}", len(said)) as writing, merger.overlapping():
        begin()
        for start, end in zip(starts, [*starts[1:], len(said)], strict=True):
            with merger.changing(ledger.redirects.graph_key(key) for _, key, _ in said[start:end]):
                for speaker, key, claim in said[start:end]:
                    ledger.record(speaker, key, claim)
                    if change.restore and ledger.said(key).get(CURATOR) == DENIAL:
                        ledger.record(CURATOR, key, None)
                if end == len(said) and change.finished:
                    ledger.sources[change.source] = change.finished
            writing.advance(end - start)
    return merger
