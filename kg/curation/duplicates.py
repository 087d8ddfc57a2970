"""Merge two entities into one, and undo it. The sources' claims stay apart, so nothing is lost."""

from cypher import query
from kg import elements
from kg.merge.claims import (
    CLASS,
    CURATOR,
    DENIAL,
    edits_of,
    ends_of,
    is_hand_made,
    is_link,
    link_key,
    properties_of,
)
from kg.merge.ledger import Ledger
from kg.merge.redirects import Redirects
from kg.merge.three_way import Merger
from kg.ontology import EntityClass
from kg.read.catalogue import Entry
from kg.store import Store
from runtime.errors import BadInputError


def merge_entities(duplicate: Entry, into: Entry, store: Store, ledger: Ledger) -> None:
    """`into` keeps its id, name and values, and gains the other's names, further properties and links."""
    if duplicate.id == into.id or duplicate.entity_class is not into.entity_class:
        raise BadInputError(
            f"{duplicate.name} cannot be merged into {into.name}.",
            "Name two different entities of one class.",
        )
    _redirect(
        ledger.redirects.adding({duplicate.id: into.id}, by_curator=True),
        {duplicate.id, into.id},
        into.entity_class,
        store,
        ledger,
    )


def move_entity(entry: Entry, new_id: str, store: Store, ledger: Ledger) -> None:
    """It keeps all that it has under an id that this store does not hold yet. The old one leads to it."""
    _redirect(ledger.redirects.adding({entry.id: new_id}), {entry.id}, entry.entity_class, store, ledger)


def unmerge_entity(merged_id: str, store: Store, ledger: Ledger) -> None:
    """Make `merged_id` an entity of its own again, whether a curator or an ingest merged it."""
    into = ledger.redirects.graph_key(merged_id)
    ledger.load_about([into])
    view = ledger.view(into)
    redirects = ledger.redirects.without([merged_id])
    _redirect(redirects, {into}, EntityClass(view[CLASS]) if view else None, store, ledger)


def _redirect(
    redirects: Redirects, ids: set[str], entity_class: EntityClass | None, store: Store, ledger: Ledger
) -> None:
    claimed = [
        key for key in ledger.all_keys() if not ids.isdisjoint(ends_of(ledger.redirects.graph_key(key)))
    ]
    in_graph = [link_key(*row.values()) for row in store.read(query("links_of_entities"), ids=sorted(ids))]
    before = {*ids, *in_graph, *map(ledger.redirects.graph_key, claimed)}
    _record_edits(before, entity_class, store, ledger)

    after = {redirects.graph_key(key) for key in (*before, *claimed)}
    with Merger(store, ledger, remember=False).changing(sorted(before | after)):
        ledger.redirects = redirects


def _record_edits(keys: set[str], entity_class: EntityClass | None, store: Store, ledger: Ledger) -> None:
    """Turn what curators did to `keys` into claims, so that it moves along with the sources' claims."""
    graph = store.transact(lambda transaction: elements.read(transaction, keys))
    for key in keys:
        base = ledger.view(key)
        if key not in graph:
            for claimed in ledger.redirects.claimed_keys(key) if base is not None else ():
                if ledger.said(claimed):
                    ledger.record(CURATOR, claimed, DENIAL)
        elif (edits := edits_of(properties_of(base or {}), graph[key])) or is_hand_made(
            base or {}, graph[key]
        ):
            earlier = ledger.said(key).get(CURATOR, {})
            claim = ({} if earlier == DENIAL else earlier) | edits
            ledger.record(CURATOR, key, claim if is_link(key) else claim | {CLASS: str(entity_class)})
