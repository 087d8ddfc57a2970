"""Batched reads and writes of entities and links, by key: the library's, or a school's own."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from cypher import query
from kg.merge.claims import CURATOR, SCHOOL_BOOKKEEPING, View, is_link, link_key
from kg.store import Transaction

# By relation: some properties, and the links that have them, as each head with its tails.
LinkRuns = dict[str, list[tuple[View, list[tuple[str, list[str]]]]]]


def read(transaction: Transaction, keys: Iterable[str]) -> dict[str, View]:
    """The properties of those of `keys` that are in the graph."""
    found: dict[str, View] = {}
    for relation, rows in _grouped(dict.fromkeys(keys)).items():
        for row in transaction.run(_statement("read", relation), rows=rows):
            key = link_key(row["head"], relation, row["tail"]) if relation else row["properties"].pop("id")
            # What names no source was made by hand.
            found[key] = {"sources": [CURATOR], **_without_bookkeeping(row["properties"])}
    return found


def create_entities(transaction: Transaction, entities: Mapping[str, tuple[str, View]]) -> None:
    by_class: defaultdict[str, list[View]] = defaultdict(list)
    for key, (entity_class, properties) in entities.items():
        by_class[entity_class].append({**properties, "id": key})
    for entity_class, rows in by_class.items():
        transaction.run(
            query("create_entities", label=entity_class), rows=rows, entity_class=str(entity_class)
        )


def create_links(transaction: Transaction, links: Mapping[str, View]) -> int:
    """How many were made. A link is not made to an entity that a curator deleted."""
    return create_link_runs(transaction, link_runs(links))


def link_runs(links: Mapping[str, View]) -> LinkRuns:
    """Links in a row mostly have equal properties, and many have one head. Each of those is sent once."""
    runs: LinkRuns = defaultdict(list)
    for key, properties in links.items():
        head, relation, tail = key.split("\t")
        own = runs[relation]
        if not own or own[-1][0] != properties:
            own.append((properties, []))
        heads = own[-1][1]
        if heads and heads[-1][0] == head:
            heads[-1][1].append(tail)
        else:
            heads.append((head, [tail]))
    return runs


def create_link_runs(transaction: Transaction, runs: LinkRuns) -> int:
    return sum(
        transaction.run(query("create_links", relation=relation), runs=own)[0]["created"]
        for relation, own in runs.items()
    )


def update(transaction: Transaction, changes: Mapping[str, View]) -> None:
    """Set the given properties only. None removes one."""
    for relation, rows in _grouped(changes).items():
        transaction.run(_statement("update", relation), rows=rows)


def delete(transaction: Transaction, keys: Iterable[str]) -> None:
    for relation, rows in _grouped(dict.fromkeys(keys)).items():
        transaction.run(_statement("delete", relation), rows=rows)


def linked(transaction: Transaction, ids: list[str]) -> set[str]:
    return {row["id"] for row in transaction.run(query("linked_entities"), ids=ids)} if ids else set()


def _statement(verb: str, relation: str) -> str:
    return query(f"{verb}_links", relation=relation) if relation else query(f"{verb}_entities")


def _grouped(values: Mapping[str, View | None]) -> dict[str, list[object]]:
    """Rows by relation, with the entities under "". Links are many, and a list travels faster than a map."""
    groups: defaultdict[str, list[object]] = defaultdict(list)
    for key, properties in values.items():
        if is_link(key):
            head, relation, tail = key.split("\t")
            groups[relation].append((head, tail, properties))
        else:
            groups[""].append({"id": key, "properties": properties and _without_bookkeeping(properties)})
    return groups


def _without_bookkeeping(properties: View) -> View:
    """No source may say which school a node is in."""
    if SCHOOL_BOOKKEEPING.isdisjoint(properties):
        return properties
    return {name: value for name, value in properties.items() if name not in SCHOOL_BOOKKEEPING}
