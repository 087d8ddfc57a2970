"""Replace the graph with one that was saved, a batch at a time."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

import orjson

from cypher import query
from kg.dump.saving import node_elements, pages
from kg.dump.values import decoded, is_mixed_list
from kg.store import Store, Transaction
from runtime.errors import BadInputError, UnavailableError
from runtime.progress import task

BATCH_BYTES = 2**20


def holds_nodes(store: Store) -> bool:
    # The ledger's head is always there.
    return len(node_elements(store)) > 1


def check_values(store: Store, lines: Iterable[bytes]) -> None:
    """Refuse what this database cannot store, while the graph is still as it was."""
    for line in lines:
        properties = decoded(orjson.loads(line)[-1])[0]
        for name, value in properties.items():
            if is_mixed_list(value) and not _can_store(store, value):
                holder = properties.get("id") or properties.get("name") or "a node or link"
                raise BadInputError(
                    f"This database cannot store {name} = {value!r:.80}, of {holder}.",
                    "Make it a list of one type in the graph that it came from, and back that up again.",
                )


def replace_graph(store: Store, nodes: Iterable[bytes], links: Iterable[bytes], total: int) -> None:
    # An ingest that another workspace has begun on the old graph now fails instead of writing.
    store.write(query("ledger_lock"))
    for page in pages(node_elements(store), "Removing the present graph"):
        store.write(query("delete_nodes"), elements=page)
    elements: dict[int, str] = {}
    with task("Restoring the graph", total) as restoring:
        for batch in _batches(nodes):
            elements |= _create_nodes(store, batch)
            restoring.advance(len(batch))
        for batch in _batches(links):
            _create_links(store, batch, elements)
            restoring.advance(len(batch))
    # Whatever a running server has cached of the ledger is of an older revision.
    store.write(query("ledger_lock"))
    store.migrate()


def _create_nodes(store: Store, batch: list[Any]) -> dict[int, str]:
    elements = {}
    by_labels = defaultdict(list)
    for number, labels, properties in batch:
        if labels == ["Ledger"] and properties.get("id") == "head":
            elements[number] = store.write(query("restore_head"), properties=properties)[0]["element"]
        else:
            by_labels[tuple(labels)].append([number, *decoded(properties)])
    for labels, rows in by_labels.items():
        elements.update(store.write(query("restore_nodes", labels=labels), rows=rows)[0]["rows"])
    return elements


def _create_links(store: Store, batch: list[Any], elements: dict[int, str]) -> None:
    by_relation = defaultdict(list)
    for head, relation, tail, properties in batch:
        by_relation[relation].append([elements[head], elements[tail], *decoded(properties)])
    for relation, rows in by_relation.items():
        if store.write(query("restore_links", relation=relation), rows=rows)[0]["created"] != len(rows):
            raise UnavailableError("Someone changed the graph during the restore.", "Run the restore again.")


def _can_store(store: Store, value: object) -> bool:
    def attempt(transaction: Transaction) -> None:
        transaction.run(query("try_value"), value=value)
        transaction.run(query("forget_tried_value"))

    try:
        store.transact(attempt)
    except UnavailableError:
        # If the database is down, and did not refuse, this says so.
        store.write(query("schema_version"))
        return False
    return True


def _batches(lines: Iterable[bytes]) -> Iterator[list[Any]]:
    batch, size = [], 0
    for line in lines:
        batch.append(orjson.loads(line))
        size += len(line)
        if size >= BATCH_BYTES:
            yield batch
            batch, size = [], 0
    yield batch
