"""Merges, their undoing and the review queue do what they say."""

import time

import pytest

from kg.curation.review_queue import ReviewStatus
from kg.ontology import Relation
from kg.records import Link, SourceKind, Suggestion
from runtime.errors import BadInputError, NotFoundError
from teach.library import curation, merging
from teach.library.editing import Editor
from tests.graphs import feed, follows, move, nodes, snapshot

pytestmark = pytest.mark.one_engine

WHISK, CROSS = "move:waltz/whisk", "move:waltz/cross-step"


def pending(services):
    return curation.reviews(services, ReviewStatus.PENDING, None, 50)


@pytest.mark.parametrize("in_school", [False, True])
def test_a_merge_keeps_the_kept_figures_values_and_says_what_it_gains(services, store, in_school):
    services.ingest(feed(move("Whisk", level="Bronze", timing="123"), name="", kind=SourceKind.STARTER))
    hers = services.for_school("ann") if in_school else services
    hers.ingest(feed(move("Cross Step", level="Gold", timing="1&23", cue="Behind")))
    before = snapshot(store)
    preview = merging.merge(hers, "Cross Step", "Whisk", dry_run=True)
    assert {change.name: change.after for change in preview.changes} == {
        "aliases": "Cross Step",
        "cue": "Behind",
    }
    assert (snapshot(store), merging.merges(hers)) == (before, [])
    assert merging.merge(hers, "Cross Step", "Whisk") == preview
    [whisk] = hers.graph().properties([WHISK])
    assert (whisk["level"], whisk["timing"], merging.merges(hers)[0].into_name) == ("Bronze", "123", "Whisk")


def test_a_duplicate_can_be_accepted_again_after_an_undo(services, store):
    services.ingest(feed(move("Double Reverse Spin")))
    services.ingest(feed(move("Double Reverse Spinn"), name="other"))
    for _ in range(2):
        [item] = pending(services)
        curation.accept(services, item.id)
        assert item.head_id not in nodes(store)
        assert merging.unmerge(services, item.head_id).stands_alone


def test_a_rename_is_no_merge_to_undo(services, store):
    services.ingest(feed(move("Whisk"), move("Wing")))
    Editor(services).update("Whisk", {"cue": "Mine"})
    services.ingest(feed(move("Cross Step", aliases=["Whisk"]), move("Wing")))
    assert merging.merges(services) == []
    with pytest.raises(BadInputError, match="rename"):
        merging.unmerge(services, CROSS)
    assert (nodes(store)[WHISK]["name"], nodes(store)[WHISK]["cue"]) == ("Cross Step", "Mine")


def test_the_merge_of_a_deleted_figure_cannot_be_undone(services):
    services.ingest(feed(move("Whisk"), move("Cross Step")))
    merging.merge(services, CROSS, WHISK)
    Editor(services).delete(WHISK)
    assert merging.merges(services) == []
    with pytest.raises(NotFoundError, match="Whisk, which was deleted"):
        merging.unmerge(services, CROSS)


def test_a_merge_cannot_make_a_circle(services):
    services.ingest(feed(*(Link(move(a), Relation.PREREQUISITE_OF, move(b)) for a, b in ("AB", "BC"))))
    with pytest.raises(BadInputError, match="circle: A → B → C"):
        merging.merge(services, "C", "A")
    merging.merge(services, "B", "A")


@pytest.mark.parametrize("in_school", [False, True])
def test_a_deleted_hand_made_transition_is_not_predicted(services, in_school):
    services.ingest(feed(move("Whisk"), move("Cross Step")))
    hers = services.for_school("ann") if in_school else services
    link = (WHISK, Relation.FOLLOWED_BY, CROSS)
    Editor(hers).link(*link, {})
    Editor(hers).unlink(*link)
    assert hers.refused_links([link]) == {link}
    assert services.for_school("bea").refused_links([link]) == (set() if in_school else {link})


def test_nor_is_one_that_a_command_saw_with_no_server_running(services):
    services.ingest(feed(move("Whisk"), move("Cross Step"), follows("Whisk", "Wing")))
    link, back = (WHISK, Relation.FOLLOWED_BY, CROSS), (CROSS, Relation.FOLLOWED_BY, WHISK)
    ends = "MATCH (a:Move {name: 'Whisk'}), (b:Move {name: 'Cross Step'})"
    services.store.write(f"{ends} CREATE (a)-[:FOLLOWED_BY]->(b)")
    assert services.refused_links([back]) == set()
    services.store.write(f"{ends} MATCH (a)-[link:FOLLOWED_BY]->(b) DELETE link")
    assert services.refused_links([link, back]) == {link}


@pytest.mark.parametrize("made_in", ["the studio", "Browser"])
def test_nor_is_one_that_was_deleted_in_browser(services, monkeypatch, made_in):
    monkeypatch.setattr("kg.read.live_graph.WATCH_SECONDS", 0.02)
    services.ingest(feed(move("Whisk"), move("Cross Step"), follows("Whisk", "Wing")))
    link, back = (WHISK, Relation.FOLLOWED_BY, CROSS), (CROSS, Relation.FOLLOWED_BY, WHISK)
    ends = "MATCH (a:Move {name: 'Whisk'}), (b:Move {name: 'Cross Step'})"

    def accepted():
        return curation.reviews(services, ReviewStatus.ACCEPTED, None, 50)

    with services.watching_graph():
        if made_in == "Browser":
            services.store.write(f"{ends} CREATE (a)-[:FOLLOWED_BY]->(b)")
        else:
            Editor(services).link(*link, {})
        assert any(time.sleep(0.02) or accepted() for _ in range(1000))
    services.store.write(f"{ends} MATCH (a)-[link:FOLLOWED_BY]->(b) DELETE link")
    assert len(accepted()) == 1
    assert services.for_school("bea").refused_links([link, back]) == {link}


def test_a_queue_item_goes_with_its_entity(services):
    services.ingest(feed(follows("Whisk", "Wing"), move("Double Reverse Spin")))
    services.ingest(feed(move("Double Reverse Spinn"), name="other"))
    whisk, wing = (services.catalogue().find(name).as_entity() for name in ("Whisk", "Wing"))
    services.reviews.suggest("model", [Suggestion(Link(wing, Relation.FOLLOWED_BY, whisk), "Alike.", 0.5)])
    assert len(pending(services)) == 2
    Editor(services).delete("Wing")
    curation.withdraw(services, "syllabus:studio")
    assert (pending(services), curation.review_ranking(services, ReviewStatus.PENDING, None)) == ([], [])
