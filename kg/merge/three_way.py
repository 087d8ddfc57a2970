"""The three-way merge: carry a change of the ledger into the graph, around what curators did."""

import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

from kg import elements
from kg.merge.changes import MAX_NAMED, Written
from kg.merge.claims import (
    CLASS,
    CURATOR,
    DENIAL,
    View,
    edits_of,
    ends_of,
    is_hand_made,
    is_link,
    properties_of,
    three_way,
)
from kg.merge.ledger import Ledger
from kg.schools.edits import unhide
from kg.schools.outcomes import seen_outcomes
from kg.store import Store, Transaction

# How many were "created", "updated" or "removed", for links (True) and for entities (False).
Tally = Counter[tuple[str, bool]]
Change = tuple[View | None, View | None]


class Merger:
    def __init__(self, store: Store, ledger: Ledger, *, restore: bool = False, remember: bool = True) -> None:
        """`restore` brings back what a curator deleted. `remember` makes a deletion outlive its source."""
        self._store = store
        self._ledger = ledger
        self._restore = restore
        self._remember = remember
        # No link to these can exist yet, which spares a first ingest all look-ups of links.
        self.new_entities: set[str] = set()
        self.tally: Tally = Counter()
        self.written: list[Written] = []
        self._committer: Executor | None = None
        self._committing: Future[int] | None = None

    @contextmanager
    def overlapping(self) -> Iterator[None]:
        """In this block, a batch of new links commits while the next is prepared. They stay in order."""
        with ThreadPoolExecutor(1) as self._committer:
            try:
                yield
                self._await_commit()
            finally:
                self._committer = None

    @contextmanager
    def changing(self, keys: Iterable[str]) -> Iterator[None]:
        """The block changes what the ledger holds for the graph `keys`. One transaction then stores both."""
        before = {key: self._ledger.view(key) for key in keys}
        yield
        changes = {key: (base, self._ledger.view(key)) for key, base in before.items()}
        changes = {key: (base, new) for key, (base, new) in changes.items() if base != new or self._restore}
        if self._committer and not self._ledger.school and (links := self._only_new_links(changes)):
            self._send(links, self._committer)
            return
        self._await_commit()
        tally, created, written = self._store.transact(lambda transaction: self._apply(transaction, changes))
        self._ledger.mark_written()
        self.tally += tally
        self.new_entities.update(created)
        self.written += written

    def _only_new_links(self, changes: dict[str, Change]) -> dict[str, View]:
        """Empty unless all are links of entities that this merge made, which no curator can have edited."""
        links = {
            key: new
            for key, (base, new) in changes.items()
            if base is None and new and is_link(key) and not self.new_entities.isdisjoint(ends_of(key))
        }
        return links if len(links) == len(changes) else {}

    def _send(self, links: dict[str, View], committer: Executor) -> None:
        runs, update, sent = elements.link_runs(links), self._ledger.unwritten(), threading.Event()

        def store(transaction: Transaction) -> int:
            update.lock(transaction)
            created = elements.create_link_runs(transaction, runs)
            update.write(transaction)
            sent.set()
            return created

        self._await_commit()
        self._committing = committer.submit(self._store.transact, store)
        self._committing.add_done_callback(lambda _: sent.set())
        self._ledger.mark_written()
        self.written += (Written("created", key) for key in islice(links, MAX_NAMED))
        # Before the commit, each round trip would wait for the interpreter if this thread were busy.
        sent.wait()

    def _await_commit(self) -> None:
        if self._committing:
            self.tally["created", True] += self._committing.result()
            self._committing = None

    def _apply(
        self, transaction: Transaction, changes: dict[str, Change]
    ) -> tuple[Tally, list[str], list[Written]]:
        self._ledger.lock(transaction)
        graph = elements.read(transaction, (k for k in changes if self.new_entities.isdisjoint(ends_of(k))))
        entities: dict[str, tuple[str, View]] = {}
        links: dict[str, View] = {}
        merged: dict[str, View] = {}
        withdrawn: dict[str, View] = {}
        unsourced = (key for key in graph if (changes[key][1] or {}).get("sources", [CURATOR]) == [CURATOR])
        # What a school edited of the library's entity stays an edit, and needs no name of its own.
        shared = _in_library(transaction, unsourced)
        for key, (base, target) in changes.items():
            if key in graph:
                if target is not None:
                    # A curator's edits can be all that is left of it.
                    is_left = target["sources"] == [CURATOR] and key not in shared
                    wanted = _essentials(base or {}) | target if is_left else target
                    merged[key] = three_way(properties_of(base or {}), properties_of(wanted), graph[key])
                elif base is not None:
                    withdrawn[key] = properties_of(base)
            elif target is None:
                if base is not None and self._remember:
                    for claimed in self._ledger.redirects.claimed_keys(key):
                        self._ledger.record(CURATOR, claimed, DENIAL)
            elif base is None or self._restore:
                if is_link(key):
                    links[key] = target
                else:
                    entities[key] = (target[CLASS], {"name": key} | properties_of(target))

        elements.create_entities(transaction, entities)
        tally: Tally = Counter({("created", False): len(entities)})
        tally["created", True] = elements.create_links(transaction, links)
        kept = _remove_untouched(transaction, withdrawn, graph)
        kept |= {
            key: three_way(withdrawn[key], {}, graph[key]) | {"sources": []} for key in shared & kept.keys()
        }
        tally.update(("removed", is_link(key)) for key in withdrawn if key not in kept)
        updates = {
            key: {name: new.get(name) for name in new | graph[key] if new.get(name) != graph[key].get(name)}
            | {"sources": new.get("sources")}
            for key, new in (merged | kept).items()
            if new != graph[key]
        }
        elements.update(transaction, updates)
        tally.update(("updated", is_link(key)) for key in updates)
        self._ledger.write(transaction)
        written = [
            *(Written("created", key) for key in islice(entities, MAX_NAMED)),
            *(Written("created", key) for key in islice(links, MAX_NAMED)),
            *(Written("updated", key, graph[key], kept.get(key) or merged[key]) for key in updates),
            *(Written("removed", key) for key in withdrawn if key not in kept),
        ]
        if transaction.school:
            touched = [*entities, *links, *updates, *(key for key in withdrawn if key not in kept)]
            written = seen_outcomes(transaction, {key: graph.get(key) for key in touched})
            if self._restore:
                unhide(transaction, {*entities, *links}.__contains__)
            tally = Counter((each.outcome, is_link(each.key)) for each in written)
        return tally, list(entities), written


def _in_library(transaction: Transaction, keys: Iterable[str]) -> set[str]:
    """Those of a school's entities that the library has too."""
    entities = (key for key in keys if not is_link(key))
    return set(elements.read(transaction.within(None), entities)) if transaction.school else set()


def _remove_untouched(
    transaction: Transaction, withdrawn: dict[str, View], graph: dict[str, View]
) -> dict[str, View]:
    """Delete what no source asserts any more. What a curator made, edited or linked to is now theirs."""
    untouched = {
        key
        for key, base in withdrawn.items()
        if not edits_of(base, graph[key]) and not is_hand_made(base, graph[key])
    }
    elements.delete(transaction, filter(is_link, untouched))
    entities = [key for key in untouched if not is_link(key)]
    untouched -= elements.linked(transaction, entities)
    elements.delete(transaction, untouched.intersection(entities))
    return {
        key: _left_to_curator(base, graph[key]) for key, base in withdrawn.items() if key not in untouched
    }


def _left_to_curator(base: View, current: View) -> View:
    return three_way(base, _essentials(base), current) | {"sources": [CURATOR]}


def _essentials(view: View) -> View:
    """What an entity or link keeps when no source describes it any more."""
    essential = ("name", "kind", "confidence", "allowed", "impact", "supervision")
    kept = {name: view[name] for name in essential if name in view}
    return kept | ({"aliases": []} if "name" in view else {})
