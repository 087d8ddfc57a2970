"""What the sources said, for requests: threads share one ledger, which is read again when it has changed."""

import threading
from collections.abc import Collection

from cypher import query
from kg.merge.claims import Claim
from kg.merge.ledger import Ledger
from kg.store import Store


class LedgerReader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._lock = threading.Lock()
        self._ledger = Ledger.read(store)

    def refreshed(self) -> "LedgerReader":
        revisions = [row["revision"] for row in self._store.read(query("ledger_head"))]
        with self._lock:
            if revisions != [self._ledger.revision]:
                self._ledger = Ledger.read(self._store)
        return self

    def said_of(self, keys: Collection[str]) -> dict[str, list[tuple[str, Claim]]]:
        """For each of these graph keys that a source speaks of, every source with its claim."""
        with self._lock:
            ledger = self._ledger
            ledger.load_about(keys)
            said = {
                key: [
                    each
                    for claimed in ledger.redirects.claimed_keys(key)
                    for each in ledger.said(claimed).items()
                ]
                for key in keys
            }
        return {key: claims for key, claims in said.items() if claims}
