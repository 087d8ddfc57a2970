import pytest

from kg.records import SourceKind
from teach.answers.recommend import Basis, recommend
from teach.training.links import train
from tests.graphs import feed, follows, move


def test_a_teacher_outranks_the_starter_and_both_outrank_what_was_only_seen(services):
    services.ingest(feed(follows("Whisk", "Seen", seen={"": 40}), kind=SourceKind.MOTION))
    services.ingest(feed(follows("Whisk", "Starter"), name="", kind=SourceKind.STARTER))
    levels = [
        move(name, level=level) for name, level in (("Whisk", "Bronze"), ("Easy", "Bronze"), ("Hard", "Gold"))
    ]
    services.ingest(
        feed(*levels, follows("Whisk", "Hard"), follows("Whisk", "Easy"), follows("Other", "Whisk"))
    )

    found = recommend(services, "whisk")
    assert [(each.name, each.basis, each.allowed) for each in found] == [
        ("Easy", Basis.SYLLABUS, True),
        ("Hard", Basis.SYLLABUS, True),
        ("Starter", Basis.STARTER, True),
        ("Seen", Basis.OBSERVED, False),
    ]
    assert "from Bronze to Gold" in found[1].why
    assert "40 times" in found[3].why
    assert "Hard" not in [each.name for each in recommend(services, "whisk", level="silver")]


@pytest.mark.one_engine
def test_no_level_passes_a_ceiling_unremarked(services):
    levels = {"Wing": "Full Gold", "Weave": "Bronze 2", "Lock": "Purple", "Spin": "Intermediate Bronze"}
    moves = [move(name, level=level) for name, level in levels.items()]
    services.ingest(feed(*moves, *(follows("Whisk", name) for name in levels)))

    found = {each.name: each.why for each in recommend(services, "Whisk", level="Bronze")}
    assert found.keys() == {"Weave", "Lock", "Spin"}
    assert [name for name, why in found.items() if "may lie above Bronze" in why] == ["Lock"]


@pytest.mark.parametrize("database", ["embedded"], indirect=True)
def test_a_gap_in_a_pattern_is_predicted_until_a_curator_deletes_the_link(services, store):
    # Each figure of a family leads to every figure of the next, but for one gap.
    families = [
        [f"{family} {number}" for number in range(6)] for family in ("Turn", "Whisk", "Lock", "Weave")
    ]
    pairs = [(a, b) for at, family in enumerate(families) for a in families[at - 1] for b in family]
    services.ingest(feed(*(follows(*pair) for pair in pairs if pair != ("Turn 0", "Whisk 0"))))
    train(services)

    predicted = [each for each in recommend(services, "Turn 0") if each.basis is Basis.PREDICTED]
    assert (predicted[0].name, predicted[0].allowed) == ("Whisk 0", False)
    assert "leads to" in predicted[0].why

    services.ingest(feed(follows("Turn 0", "Whisk 0"), name="other"))
    store.write("MATCH (:Move {name: 'Turn 0'})-[link:FOLLOWED_BY]->(:Move {name: 'Whisk 0'}) DELETE link")
    assert "Whisk 0" not in [each.name for each in recommend(services, "Turn 0")]


def test_a_transition_that_a_curator_forbids_is_not_offered(services, store):
    services.ingest(feed(follows("Whisk", "Wing"), follows("Whisk", "Weave")))
    store.write("MATCH ()-[link:FOLLOWED_BY]->(:Move {name: 'Wing'}) SET link.allowed = false")
    assert [each.name for each in recommend(services, "Whisk")] == ["Weave"]
