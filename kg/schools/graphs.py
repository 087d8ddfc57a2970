"""Every school's snapshot over the library's present one. A school is read again only when it has changed."""

import threading
from collections import defaultdict
from dataclasses import dataclass, field

from cypher import query
from kg.read.snapshot import Snapshot
from kg.schools.catalogue import SchoolCatalogue
from kg.schools.layer import Layer
from kg.schools.snapshot import SchoolSnapshot
from kg.store import Store


@dataclass
class _Edition:
    """What rests on one snapshot of the library, and is let go with it."""

    library: Snapshot | None = None
    snapshots: dict[str, Snapshot] = field(default_factory=dict)
    catalogues: dict[str, SchoolCatalogue] = field(default_factory=dict)

    def catalogues_over(self, library: Snapshot) -> dict[str, SchoolCatalogue]:
        same_names = self.library and self.library.catalogue is library.catalogue
        return self.catalogues if same_names else {}


class SchoolGraphs:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._layers: dict[str, tuple[str, Layer]] = {}
        self._edition = _Edition()
        self._reading: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)

    def stamps(self, library: Snapshot) -> dict[str, str]:
        """Of the schools that have ever held something."""
        return library.cached("stamps", lambda: dict(self._store.read(query("school_stamps"))[0]["rows"]))

    def at_hand(self, school: str, library: Snapshot) -> Snapshot | None:
        edition = self._edition
        return edition.snapshots.get(school) if edition.library is library else None

    def current(self, school: str, library: Snapshot) -> Snapshot:
        """The library's own snapshot for a school that holds nothing."""
        edition = self._edition
        if edition.library is not library:
            edition = self._edition = _Edition(library, {}, edition.catalogues_over(library))
        with self._reading[school]:
            if school not in edition.snapshots:
                edition.snapshots[school] = self._snapshot(school, library, edition.catalogues)
            return edition.snapshots[school]

    def read_changed(self, library: Snapshot) -> None:
        """Read the schools that are in use and have changed, before anyone is given this `library`."""
        edition = self._edition
        for school, stamp in self.stamps(library).items():
            if school in edition.snapshots and not self._is_read(school, stamp):
                with self._reading[school]:
                    self._snapshot(school, library, edition.catalogues_over(library))

    def _is_read(self, school: str, stamp: str) -> bool:
        return school in self._layers and self._layers[school][0] == stamp

    def _snapshot(self, school: str, library: Snapshot, catalogues: dict[str, SchoolCatalogue]) -> Snapshot:
        if (stamp := self.stamps(library).get(school)) is None:
            return library
        if not self._is_read(school, stamp):
            self._layers[school] = (stamp, Layer.read(self._store.for_school(school)))
        layer = self._layers[school][1]
        if layer.is_empty:
            return library
        if school not in catalogues or catalogues[school].layer is not layer:
            catalogues[school] = SchoolCatalogue(library.catalogue, layer)
        return SchoolSnapshot(library, catalogues[school])
