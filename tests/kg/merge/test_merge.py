import random
import time
from contextlib import closing, nullcontext, suppress
from itertools import count

import pytest

from kg.merge import writing
from kg.merge.claims import is_link
from kg.merge.ledger import Ledger, LedgerUpdate
from kg.merge.three_way import Merger
from kg.records import Feed, Rejection, Retraction, SourceKind
from kg.store import Store
from runtime.errors import NotFoundError, UnavailableError
from runtime.progress import listening
from teach.library import curation
from teach.services import Services
from tests.graphs import feed, follows, links, move, nodes, snapshot, transitions

WHISK = "move:waltz/whisk"


def test_a_second_ingest_changes_nothing(services, store):
    said = feed(move("Whisk", level="Bronze", counts=(1, 2, 3), share=0.1), follows("Whisk", "Wing"))
    first = services.ingest(said)
    before = snapshot(store), Ledger.read(store).revision
    second = services.ingest(said)
    assert (first.entities.created, first.links.created) == (3, 3)
    assert (
        vars(second.entities)
        == vars(second.links)
        == {"created": 0, "updated": 0, "unchanged": 3, "removed": 0}
    )
    assert (snapshot(store), Ledger.read(store).revision) == before


def test_a_changed_source_updates_and_withdraws(services, store):
    services.ingest(feed(move("Whisk", level="Bronze", timing="123"), follows("Whisk", "Wing")))
    report = services.ingest(feed(move("Whisk", level="Silver"), follows("Whisk", "Weave")))
    assert transitions(store) == {("Whisk", "Weave")}
    assert nodes(store)[WHISK]["level"] == "Silver"
    assert "timing" not in nodes(store)[WHISK]
    assert vars(report.entities) == {"created": 1, "updated": 1, "unchanged": 1, "removed": 1}


def test_a_rename_a_deleted_edge_and_a_new_node_survive_a_changed_source(services, store):
    services.ingest(feed(move("Whisk", level="Bronze"), follows("Whisk", "Wing"), follows("Wing", "Whisk")))
    store.write("MATCH (n:Move {name: 'Whisk'}) SET n.name = 'Forward Whisk'")
    store.write("MATCH (:Move {name: 'Wing'})-[r:FOLLOWED_BY]->() DELETE r")
    store.write("MATCH (n:Move {name: 'Wing'}) CREATE (n)-[:FOLLOWED_BY]->(:Move {name: 'Hover'})")

    changed = follows("Wing", "Whisk", properties={"note": "new"})
    services.ingest(feed(move("Whisk", level="Gold"), follows("Whisk", "Wing"), changed, move("Weave")))

    assert transitions(store) == {("Forward Whisk", "Wing"), ("Wing", "Hover")}
    assert nodes(store)[WHISK]["level"] == "Gold"
    assert nodes(store)["move:hover"]["sources"] == ["curator"]


def test_a_deletion_outlives_a_source_that_drops_the_link_and_says_it_again(services, store):
    whole = feed(follows("Whisk", "Wing"))
    services.ingest(whole)
    store.write("MATCH ()-[r:FOLLOWED_BY]->() DELETE r")
    services.ingest(feed(move("Whisk"), move("Wing")))
    services.ingest(whole)
    services.ingest(feed(follows("Whisk", "Wing"), name="another"))
    assert transitions(store) == set()
    services.ingest(whole, restore=True)
    assert transitions(store) == {("Whisk", "Wing")}


def test_a_deleted_entity_stays_deleted_and_the_report_says_so(services, store):
    services.ingest(feed(follows("Whisk", "Wing")))
    store.write("MATCH (n:Move {name: 'Wing'}) DETACH DELETE n")
    report = services.ingest(feed(follows("Whisk", "Wing"), follows("Wing", "Whisk")))
    assert "move:waltz/wing" not in nodes(store)
    assert report.links.created == 0
    assert "restore this source" in report.notices[0]


def test_aliases_merge_as_a_set(services, store):
    services.ingest(feed(move("Whisk", aliases=["Old", "Wrong"])))
    store.write("MATCH (n:Move) SET n.aliases = ['Old', 'Mine']")
    services.ingest(feed(move("Whisk", aliases=["Wrong", "New"])))
    assert nodes(store)[WHISK]["aliases"] == ["Mine", "New"]


@pytest.mark.parametrize("teacher_first", [True, False])
def test_a_teachers_syllabus_outranks_the_starter(services, store, teacher_first):
    teacher = feed(move("Whisk", level="Gold"))
    starter = feed(move("whisk", level="Bronze", cue="Cross"), name="", kind=SourceKind.STARTER)
    for said in (teacher, starter) if teacher_first else (starter, teacher):
        services.ingest(said)
    whisk = nodes(store)[WHISK]
    assert (whisk["name"], whisk["level"], whisk["cue"]) == ("Whisk", "Gold", "Cross")
    curation.withdraw(services, "syllabus:studio")
    assert (nodes(store)[WHISK]["level"], nodes(store)[WHISK]["sources"]) == ("Bronze", ["starter"])


def test_seeing_a_transition_counts_it_and_does_not_allow_it(services, store):
    key = (WHISK, "FOLLOWED_BY", "move:waltz/wing")
    for name, seen in (("a", {"2026-05-01": 2}), ("b", {"2026-05-01": 1, "2026-06-01": 4})):
        services.ingest(feed(follows("Whisk", "Wing", seen=seen), name=name, kind=SourceKind.MOTION))
    link = links(store)[key]
    assert (link["allowed"], link["count"], link["seen"]) == (False, 7, ["2026-05-01=3", "2026-06-01=4"])
    services.ingest(feed(follows("Whisk", "Wing")))
    assert (links(store)[key]["allowed"], links(store)[key]["count"]) == (True, 7)


def test_withdrawing_a_source_keeps_only_what_a_curator_touched(services, store):
    services.ingest(feed(move("Whisk", description="Theirs"), follows("Whisk", "Wing"), move("Weave")))
    store.write("MATCH (n:Move {name: 'Whisk'}) SET n.cue = 'Mine'")
    store.write("MATCH (n:Move {name: 'Wing'}) CREATE (n)-[:FOLLOWED_BY]->(n)")
    curation.withdraw(services, "syllabus:studio")
    assert nodes(store)[WHISK] == {
        "id": WHISK,
        "name": "Whisk",
        "aliases": [],
        "cue": "Mine",
        "sources": ["curator"],
    }
    assert set(nodes(store)) == {WHISK, "move:waltz/wing", "style:waltz"}
    assert services.catalogue().get(WHISK).style_ids == ("style:waltz",)
    assert transitions(store) == {("Wing", "Wing")}
    with pytest.raises(NotFoundError, match="sources: none"):
        curation.withdraw(services, "syllabus:studio")


def test_a_hand_made_link_outlives_a_source_that_also_said_it(services, store):
    services.ingest(feed(move("Whisk"), move("Wing")))
    store.write("MATCH (a:Move {name: 'Whisk'}), (b:Move {name: 'Wing'}) CREATE (a)-[:FOLLOWED_BY]->(b)")
    services.ingest(feed(follows("Whisk", "Wing"), name="other"))
    curation.withdraw(services, "syllabus:other")
    assert transitions(store) == {("Whisk", "Wing")}


def test_a_bad_row_withdraws_nothing(services, store):
    services.ingest(feed(follows("Whisk", "Wing")))
    report = services.ingest(feed(move("Whisk"), Rejection("studio.csv", 3, "It has no name.")))
    assert transitions(store) == {("Whisk", "Wing")}
    assert "rejected rows" in report.notices[0]


def test_a_partial_source_speaks_only_for_what_it_restates(services, store):
    services.ingest(feed(move("A"), follows("A", "B"), move("C"), follows("C", "D"), partial=True))
    services.ingest(feed(move("A"), follows("A", "D"), partial=True))
    assert transitions(store) == {("A", "D"), ("C", "D")}
    services.ingest(feed(Retraction("move:waltz/c"), partial=True))
    assert transitions(store) == {("A", "D")}


def test_a_known_fingerprint_spares_reading_the_source(services):
    def unreadable():
        raise AssertionError("it was read")
        yield

    said = feed(follows("Whisk", "Wing"))
    services.ingest(Feed(said.source, said.records, "v1"))
    assert services.ingest(Feed(said.source, unreadable(), "v1")).links.unchanged == 3
    assert services.ingest(Feed(said.source, [move("Whisk")], "v2")).links.removed == 2


def test_two_files_of_one_name_are_two_sources_unless_one_was_moved(services, store, tmp_path):
    here, there, moved = (tmp_path / name for name in ("here", "there", "moved"))
    here.touch(), there.touch()
    services.ingest(feed(follows("Whisk", "Wing"), location=str(here)))
    other = services.ingest(feed(follows("Whisk", "Weave"), location=str(there)))
    assert other.source == "syllabus:studio (2)"
    assert len(transitions(store)) == 2
    here.rename(moved)
    assert services.ingest(feed(follows("Wing", "Whisk"), location=str(moved))).source == "syllabus:studio"
    assert transitions(store) == {("Wing", "Whisk"), ("Whisk", "Weave")}


def test_a_writer_with_an_outdated_ledger_is_refused(services, store):
    outdated = Ledger.read(store)
    services.ingest(feed(move("Whisk")))
    with pytest.raises(UnavailableError, match="Another ingest"), Merger(store, outdated).changing([]):
        pass


def random_feed(chance, name):
    figures = chance.sample("ABCDEFGH", chance.randint(2, 7))
    described = [move(figure, level=chance.choice(["Bronze", "Gold", None])) for figure in figures]
    return feed(*described, *(follows(*chance.sample(figures, 2)) for _ in range(8)), name=name)


@pytest.fixture
def tiny_batches(monkeypatch):
    monkeypatch.setattr(writing, "MAX_IN_ONE_TRANSACTION", 0)
    monkeypatch.setattr(writing, "BATCH_SIZE", 6)
    monkeypatch.setattr("kg.merge.ledger.PAGE_SIZE", 4)


@pytest.mark.parametrize("seed", range(3))
def test_any_history_with_kills_ends_as_a_clean_run_of_the_last_versions(
    services, store, tiny_batches, monkeypatch, seed
):
    chance, latest = random.Random(seed), {}
    write = LedgerUpdate.write

    def write_or_die(ledger, transaction):
        write(ledger, transaction)
        if chance.random() < 0.25:
            raise KeyboardInterrupt

    for _ in range(6):
        name = chance.choice("xyz")
        latest[name] = random_feed(chance, name)
        with monkeypatch.context() as patch:
            patch.setattr(LedgerUpdate, "write", write_or_die)
            try:
                services.ingest(latest[name])
            except KeyboardInterrupt:
                assert all(link["sources"] for link in links(store).values())
    for said in latest.values():
        services.ingest(said)
    after_history = snapshot(store)

    added = list(Ledger.read(store).sources)
    store.write("MATCH (n) DETACH DELETE n")
    for said in sorted(latest.values(), key=lambda said: added.index(said.source.id)):
        services.ingest(said)
    assert snapshot(store) == after_history


def chain(length):
    return feed(*(follows(f"Figure {n}", f"Figure {n + 1}") for n in range(length)))


@pytest.mark.parametrize(("school", "work"), [(None, "import"), (None, "withdrawal"), ("ana", "new version")])
def test_the_next_command_finishes_what_a_kill_left_half_done(
    services, store, tiny_batches, monkeypatch, school, work
):
    def run(killed_at):
        store.write("MATCH (n) DETACH DELETE n")
        its, batches, write = services.for_school(school) if school else services, count(), LedgerUpdate.write
        its.ingest(feed(move("Figure 1", level="Gold"), name="other"))
        if work != "import":
            its.ingest(chain(9))

        def write_or_die(update, transaction):
            write(update, transaction)
            if next(batches) == killed_at:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt) if killed_at else nullcontext():
            patch.setattr(LedgerUpdate, "write", write_or_die)
            if work == "withdrawal":
                curation.withdraw(its, "syllabus:studio")
            else:
                its.ingest(feed(*(follows(f"Figure {n + 1}", f"Figure {n}") for n in range(2, 12))))
        with closing(Services(services.workspace, lambda: nullcontext(store.address))) as later:
            reader = later.for_school(school) if school else later
            return set(reader.catalogue()), dict(reader.graph().links()), Ledger.read(reader.store).sources

    assert run(killed_at=2) == run(killed_at=None)
    assert not (services.workspace.root / "import.journal").exists()


def test_a_batch_that_is_tried_again_stores_only_its_own_claims(services, store, tiny_batches, monkeypatch):
    transact, stored = Store.transact, []

    class CommitError(Exception):
        pass

    def failing_once(self, work):
        def fail(transaction):
            work(transaction)
            # The next batch is prepared meanwhile.
            time.sleep(0.02)
            raise CommitError

        with suppress(CommitError):
            transact(self, fail)
        result = transact(self, work)
        stored.append((sum(map(is_link, Ledger.read(store).all_keys())), len(links(store))))
        return result

    monkeypatch.setattr(Store, "transact", failing_once)
    assert services.ingest(chain(9)).links.created == 19
    assert len(stored) > 4
    assert all(claimed == linked for claimed, linked in stored)


def test_what_a_curator_deletes_between_batches_stays_deleted(services, store, tiny_batches):
    def delete_one(task):
        if task.description.startswith("Writing") and task.done == 11:
            store.write("MATCH (move:Move {name: 'Figure 8'}) DETACH DELETE move")

    with listening(delete_one):
        assert services.ingest(chain(9)).links.created == 16
    services.ingest(chain(10))
    assert "move:waltz/figure-8" not in nodes(store)


@pytest.mark.parametrize("seed", range(3))
def test_no_run_of_ingests_undoes_a_curators_edit(services, store, tiny_batches, seed):
    chance = random.Random(seed)
    deleted, renamed = set(), {}
    for turn in range(6):
        services.ingest(random_feed(chance, chance.choice("xy")))
        assert deleted.isdisjoint(links(store))
        assert {key: nodes(store)[key]["name"] for key in renamed} == renamed
        if present := sorted(key for key in links(store) if key[1] == "FOLLOWED_BY"):
            head, _, tail = victim = chance.choice(present)
            store.write(
                "MATCH (:Entity {id: $a})-[r:FOLLOWED_BY]->(:Entity {id: $b}) DELETE r", a=head, b=tail
            )
            store.write("MATCH (n:Entity {id: $id}) SET n.name = $name", id=head, name=f"Mine {turn}")
            deleted.add(victim)
            renamed[head] = f"Mine {turn}"
