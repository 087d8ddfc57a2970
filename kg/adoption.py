"""Make what a curator typed, such as `CREATE (:Move {name: 'X'})`, a full member of the graph."""

from itertools import count

from cypher import query
from kg import elements
from kg.names import fold
from kg.ontology import MOVE, STYLE, class_among
from kg.records import Entity
from kg.store import Store, Transaction
from kg.values import as_text


def adopt_entities(store: Store) -> int:
    """Give each named node of a known class the label `Entity`, an id and a source. Returns how many."""
    return store.transact(_adopt) if store.read(query("hand_made_entities")) else 0


def adopt_links(store: Store) -> int:
    return sum(row["adopted"] for row in store.write(query("adopt_links")))


def _adopt(transaction: Transaction) -> int:
    rows = transaction.run(query("hand_made_entities"))
    for row in rows:
        entity_class, name = class_among(row["labels"]) or MOVE, str(row["name"])
        style = as_text(row["styles"][0] if row["styles"] else row["style"]) if entity_class is MOVE else None
        wanted = (
            " ".join(str(row["id"] or "").split()) or Entity(entity_class, fold(name) or "unnamed", style).key
        )
        candidates = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
        free = next(candidate for candidate in candidates if not elements.read(transaction, [candidate]))
        transaction.run(query("adopt_entity"), element=row["element"], id=free)
        if style and not row["styles"]:
            transaction.run(query("adopt_style"), id=free, style=Entity(STYLE, style).key, name=style)
    return len(rows)
