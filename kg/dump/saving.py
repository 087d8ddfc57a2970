"""Write the graph as it was at one moment: `[number, labels, properties]`, `[head, type, tail, properties]`.

Neither database gives a reader a snapshot, so the graph is read until two readings agree.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import orjson

from cypher import query
from kg.dump.values import encoded
from kg.store import Store
from runtime.errors import UnavailableError
from runtime.progress import track

PAGE_SIZE = 1000
MAX_READINGS = 5


@dataclass(frozen=True)
class Saved:
    nodes: int
    links: int
    format: int
    # False if someone edited by hand throughout: an edit that was made meanwhile may be there in part.
    at_one_moment: bool


def save_graph(store: Store, nodes: Path, links: Path) -> Saved:
    """The caller keeps ingests out meanwhile."""
    earlier = None
    for _ in range(MAX_READINGS):
        head = _fresh(store, "ledger_head")
        elements = node_elements(store)
        numbers: dict[str, int] = {}
        reading = (
            _write(nodes, _nodes(store, elements, numbers)),
            _write(links, _links(store, elements, numbers)),
        )
        if agreed := reading == earlier:
            break
        earlier = reading
    if not agreed and head != _fresh(store, "ledger_head"):
        raise UnavailableError(
            "Another workspace kept ingesting into the graph during the backup.", "Run it again afterwards."
        )
    return Saved(reading[0][0], reading[1][0], _fresh(store, "schema_version")[0]["version"], agreed)


def node_elements(store: Store) -> list[str]:
    return sorted(_fresh(store, "dump_node_ids")[0]["rows"])


def pages(elements: list[str], description: str) -> Iterator[list[str]]:
    return (
        elements[start : start + PAGE_SIZE]
        for start in track(range(0, len(elements), PAGE_SIZE), description)
    )


def _nodes(store: Store, elements: list[str], numbers: dict[str, int]) -> Iterator[bytes]:
    for page in pages(elements, "Reading nodes"):
        for element, labels, properties in _fresh(store, "dump_nodes", elements=page)[0]["rows"]:
            yield _line(numbers.setdefault(element, len(numbers)), sorted(labels), encoded(properties))


def _links(store: Store, elements: list[str], numbers: dict[str, int]) -> Iterator[bytes]:
    for page in pages(elements, "Reading links"):
        yield from sorted(
            _line(numbers[head], relation, numbers[tail], encoded(properties))
            for head, relation, tail, properties in _fresh(store, "dump_links", elements=page)[0]["rows"]
            if head in numbers and tail in numbers
        )


def _line(*fields: object) -> bytes:
    return orjson.dumps(fields, option=orjson.OPT_SORT_KEYS | orjson.OPT_APPEND_NEWLINE)


def _write(path: Path, lines: Iterator[bytes]) -> tuple[int, bytes]:
    count, digest = 0, hashlib.sha256()
    with path.open("wb") as file:
        for line in lines:
            file.write(line)
            digest.update(line)
            count += 1
    return count, digest.digest()


def _fresh(store: Store, name: str, **parameters: Any) -> list[dict[str, Any]]:
    # A write transaction is never answered from a cache, or by a member of a cluster that lags.
    return store.write(query(name), **parameters)
