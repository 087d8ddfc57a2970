"""The graph's measured loads as a tuned model gives them.

Nothing is written to the graph, so one school's model never shows in another's, and taking it away undoes it.
"""

import hashlib
import json
from collections.abc import Iterator, Mapping
from statistics import fmean

from ingest.recordings.arrays import Arrays, mean_over, stored_load
from kg.ontology import MOVE
from kg.read.snapshot import Snapshot
from kg.values import as_number, as_text
from runtime.errors import NotFoundError
from runtime.files import write_atomically
from runtime.workspace import Workspace
from teach.load.recorded import recorded_loads
from teach.load.serving import Tuning, model_of

# A stored load is rounded to tenths, and so is each of those that it is the mean of.
_ROUNDING = 0.11


class Rescored(Mapping[str, float]):
    """Each is scored when it is first asked for. A number that a person put in the graph stays."""

    def __init__(
        self, stored: Mapping[str, float], graph: Snapshot, workspace: Workspace, tuning: Tuning
    ) -> None:
        self._stored, self._graph, self._workspace = stored, graph, workspace
        self._model = model_of(tuning)
        self._known: dict[str, float] = {}

    def __getitem__(self, key: str) -> float:
        if key not in self._known:
            self._known[key] = self._rescored(key, self._stored[key])
        return self._known[key]

    def __contains__(self, key: object) -> bool:
        return key in self._stored

    def __iter__(self) -> Iterator[str]:
        return iter(self._stored)

    def __len__(self) -> int:
        return len(self._stored)

    def _rescored(self, key: str, stored: float) -> float:
        entry = self._graph.catalogue.get(key)
        if entry and entry.entity_class is MOVE:
            recorded = recorded_loads(self._graph.edges([key])[0], self._stored)
            measured = recorded and abs(fmean(recorded.values()) - stored) < _ROUNDING
            return round(fmean(self[recording] for recording in recorded), 1) if measured else stored
        [own], counts = self._graph.properties([key]), None
        if entry and entry.kind == "phrase":
            first = int(as_number(own.get("first_count"), 1)) - 1
            counts = slice(first, first + int(as_number(own.get("counts"), 0)))
            [own] = self._graph.properties([as_text(own.get("recording")) or ""])
        address = as_text(own.get("arrays"))
        return self._remembered(address, counts, stored) if address else stored

    def _remembered(self, address: str, counts: slice | None, stored: float) -> float:
        name = hashlib.sha256(repr((self._model.version, address, counts, stored)).encode()).hexdigest()[:32]
        file = self._workspace.root / "cache" / "loads" / f"{name}.json"
        if file.exists():
            return float(json.loads(file.read_bytes()))
        try:
            arrays = self._workspace.get_arrays(address)
        except NotFoundError:
            return stored
        load = stored_load(arrays, counts, self._model) if _was_measured(stored, arrays, counts) else None
        load = stored if load is None else load
        write_atomically(file, json.dumps(load).encode())
        return load


def _was_measured(stored: float, arrays: Arrays, counts: slice | None) -> bool:
    """By the model that was shipped when the recording was first read, or by today's."""
    ingested = arrays.get("loads")
    if ingested is not None and stored == mean_over(ingested, arrays, counts):
        return True
    return stored == stored_load(arrays, counts)
