import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from kg.read.live_graph import LiveGraph
from tests.graphs import feed, follows


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr("kg.read.live_graph.MAX_AGE_SECONDS", 0)


def test_an_outside_edit_of_a_link_or_a_property_replaces_what_was_kept(services, store, impatient):
    services.ingest(feed(follows("Whisk", "Wing")))
    whisk = services.catalogue().find("Whisk").id
    before = services.graph().edges([whisk])[0]
    assert services.graph().properties([whisk])[0].get("cue") is None
    assert services.cached("turn", lambda: 1) == 1
    store.write("MATCH (move:Move {name: 'Whisk'})-[link:FOLLOWED_BY]->() SET move.cue = 'rise' DELETE link")
    assert len(services.graph().edges([whisk])[0]) == len(before) - 1
    assert services.graph().properties([whisk])[0]["cue"] == "rise"
    assert services.cached("turn", lambda: 2) == 2


def test_an_unchanged_graph_is_not_read_again(services, impatient):
    services.ingest(feed(follows("Whisk", "Wing")))
    # The embedded database goes on writing its files for a moment after a commit.
    for _ in range(50):
        kept = services.graph()
        time.sleep(0.1)
        if services.graph() is kept:
            return
    pytest.fail("the graph never counted as unchanged")


def test_the_watcher_finds_an_edit_before_anyone_asks(services, store, monkeypatch):
    monkeypatch.setattr("kg.read.live_graph.WATCH_SECONDS", 0.02)
    monkeypatch.setattr("kg.read.live_graph.MAX_AGE_SECONDS", 600)
    assert not services.catalogue().named("Wing")
    with services.watching_graph():
        store.write("CREATE (:Move {name: 'Wing'})")
        assert any(time.sleep(0.02) or services.catalogue().named("Wing") for _ in range(1000))


def test_after_some_reads_all_are_read_at_once_unless_they_are_too_many(services, store, monkeypatch):
    services.ingest(feed(follows("A0", "A0"), *(follows(f"A{n}", f"A{n // 2}") for n in range(1, 30))))
    store.write("MATCH (move:Move {name: 'A3'}) CREATE (move)-[:FOLLOWED_BY]->(move)-[:LIKES]->(:Entity)")
    monkeypatch.setattr("kg.read.snapshot.ENTITIES_A_PIECE", 20)
    ids, reads, read = [entry.id for entry in services.catalogue()][::-1], [], store.read
    monkeypatch.setattr(store, "read", lambda text, **named: reads.append(text) or read(text, **named))

    for kind in ("edges", "properties"):
        expected, facts = (
            getattr(LiveGraph(store).current(), kind)(ids),
            getattr(LiveGraph(store).current(), kind),
        )
        reads.clear()
        assert [facts([each])[0] for each in ids] == expected
        assert len(reads) < 15
        with monkeypatch.context() as small:
            for module in ("snapshot", "neighbourhood"):
                small.setattr(f"kg.read.{module}.MAX_KNOWN", 20)
            facts = getattr(LiveGraph(store).current(), kind)
            assert [facts([each])[0] for each in ids] == expected
            assert sum(facts.at_hand(each) is not None for each in ids) < 15


def test_in_a_server_a_write_is_seen_at_once_and_holds_up_no_reader(services, monkeypatch):
    monkeypatch.setattr("kg.read.live_graph.WATCH_SECONDS", 600)
    monkeypatch.setattr("kg.read.live_graph.MAX_AGE_SECONDS", 600)
    services.catalogue()
    asked, answered, version = threading.Event(), threading.Event(), services.store.version

    def slowly():
        asked.set()
        answered.wait(20)
        return version()

    monkeypatch.setattr(services.store, "version", slowly)
    with services.watching_graph(), ThreadPoolExecutor(1) as meanwhile:
        writing = meanwhile.submit(services.ingest, feed(follows("Whisk", "Wing")))
        assert asked.wait(20)
        at_hand = services.graph_at_hand()
        answered.set()
        writing.result()
        assert not at_hand.catalogue.named("Wing")
        assert services.graph_at_hand().catalogue.named("Wing")
