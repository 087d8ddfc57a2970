import pytest

from kg.curation.review_queue import ReviewStatus
from kg.ontology import Relation
from runtime.errors import BadInputError, NotFoundError
from teach.library import curation, merging, offers, reverting
from teach.library.editing import Editor
from teach.library.importing.uploads import ImportOptions, import_uploads
from tests.graphs import nodes, sheet, transitions

pytestmark = pytest.mark.one_engine

HERS = """Figure,Dance,Level,Followed by,Skills,Notes
Wing,Waltz,Silver,Whisk; Weave,Sway,Keep the head left
Weave,Waltz,Gold,,,
Whisk,Waltz,Gold,Wing,,
"""
WHISK, CHASSE = "move:waltz/whisk", "move:waltz/chasse"


def upload(services, folder, *text):
    import_uploads(services, [sheet(folder, *text)], services.school or "owner", ImportOptions())


@pytest.fixture
def ana(services, tmp_path):
    upload(services, tmp_path)
    upload(school := services.for_school("ana"), tmp_path, HERS, "mine.csv")
    return school


def waiting(services):
    return curation.reviews(services, ReviewStatus.PENDING, None, 10)


def test_an_offered_source_joins_the_library_as_it_was_offered(services, ana, tmp_path):
    Editor(ana).delete("Weave")
    offer = offers.send(ana, offers.draft_of_source(ana, "syllabus:mine.csv"), "Ana")
    upload(ana, tmp_path, HERS.replace("Keep the head left", "Private"), "mine.csv")
    [review] = waiting(services)
    assert review.statement == "Add mine.csv to the library" and review.reason.startswith("Offered by Ana")
    assert "Keep the head left" in offers.contents_of(services, review.id)[0]
    assert "move:waltz/wing" not in nodes(services.store)
    ben = services.for_school("ben")
    assert (waiting(ben), waiting(ana), offers.offers(ben)) == ([], [], [])
    for refused in (curation.accept, offers.withdraw_offer, offers.contents_of):
        with pytest.raises(NotFoundError):
            refused(ben, offer.id)

    curation.accept(services, review.id)
    assert ben.graph().properties(["move:waltz/wing"])[0]["notes"] == "Keep the head left"
    assert ben.catalogue().get("move:waltz/weave") is None and ("Whisk", "Wing") in transitions(
        services.store
    )
    assert [offer.status for offer in offers.offers(ana)] == [ReviewStatus.ACCEPTED]

    curation.accept(services, offers.send(ana, offers.draft_of_source(ana, "syllabus:mine.csv"), "Ana").id)
    assert nodes(services.store)["move:waltz/wing"]["notes"] == "Private"
    assert [source.id for source in curation.sources(services)] == [
        "syllabus:mine.csv",
        "syllabus:studio.csv",
    ]


@pytest.mark.parametrize(("kept", "level"), [("Weave", "Gold"), ("Chassé", "Bronze")])
def test_an_offered_duplicate_does_not_take_over_the_figure_that_she_kept(services, ana, kept, level):
    kept_id = ana.catalogue().find(kept).id
    merging.merge(ana, "Wing", kept)
    curation.accept(services, offers.send(ana, offers.draft_of_source(ana, "syllabus:mine.csv"), "Ana").id)
    for reader in (services, ana):
        [seen] = reader.graph().properties([kept_id])
        assert (seen["name"], seen["level"], seen["aliases"]) == (kept, level, ["Wing"])
        assert seen["notes"] == "Keep the head left"


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_renamed_figure_does_not_absorb_those_of_its_old_name(services, ana, tmp_path, by_hand):
    old, new, ben = "move:waltz/wing", "move:waltz/closed-wing", services.for_school("ben")
    upload(ben, tmp_path, "Figure,Dance,Level\nWing,Waltz,Bronze", "bens.csv")
    if by_hand:
        Editor(ana).update(old, {"name": "Closed Wing"})
    else:
        upload(ana, tmp_path, HERS.replace("Wing", "Closed Wing"), "mine.csv")
    [his], [hers] = ben.graph().properties([old]), ana.graph().properties([old])
    assert hers["name"] == "Closed Wing"
    # The second was sent before the first was accepted.
    drafts = [offers.draft_of_figure(ana, old)]
    drafts += [] if by_hand else [offers.draft_of_source(ana, "syllabus:mine.csv")]
    for offer in [offers.send(ana, draft, "Ana") for draft in drafts]:
        curation.accept(services, offer.id)
    assert ben.graph().properties([old]) == [his] and ben.catalogue().find("Closed Wing").id == new

    # She has one figure still, and her students' records lead to it, even once the library has a Wing.
    curation.accept(services, offers.send(ben, offers.draft_of_figure(ben, old), "Ben").id)
    upload(ana, tmp_path, HERS.replace("Wing", "Wing" if by_hand else "Closed Wing").replace("Silver", "Gold"), "mine.csv")  # fmt: skip
    [entry] = ana.catalogue().named("Closed Wing")
    assert (entry.id, entry.level, ana.catalogue().current_id(old)) == (new, "Gold", new)
    assert ana.graph().link(new, Relation.FOLLOWED_BY, "move:waltz/weave") is not None
    assert services.catalogue().find("Closed Wing").level == "Silver"


def test_an_offered_figure_brings_none_of_her_other_figures(services, ana):
    offers.withdraw_offer(ana, offers.send(ana, offers.draft_of_figure(ana, "Weave"), "Ana").id)
    offer = offers.send(ana, offers.draft_of_figure(ana, "Wing"), "Ana")
    assert [review.id for review in waiting(services)] == [offer.id] and "Weave" not in str(offer)
    before = nodes(services.store)
    curation.accept(services, offer.id)
    assert nodes(services.store).keys() - before.keys() == {"move:waltz/wing", "skill:sway"}
    assert nodes(services.store)[WHISK]["level"] == "Bronze"
    assert "row_order" not in nodes(services.store)["move:waltz/wing"]
    assert {("Whisk", "Wing"), ("Wing", "Whisk")} <= transitions(services.store)
    with pytest.raises(BadInputError, match="just as you do"):
        offers.send(ana, offers.draft_of_figure(ana, "Spin Turn"), "Ana")


def test_she_can_go_back_to_her_files_over_the_library(ana):
    def seen():
        graph = ana.graph()
        return set(graph.catalogue), graph.properties([WHISK, CHASSE]), graph.links()

    before, editor = seen(), Editor(ana)
    editor.update(CHASSE, {"name": "Chase", "timing": None, "aliases": []})
    editor.unlink(CHASSE, Relation.FOLLOWED_BY, "move:waltz/natural-turn")
    editor.delete(WHISK)
    assert [entry.name for entry in reverting.deleted_from_library(ana)] == ["Whisk"]
    for name in (WHISK, CHASSE):
        reverting.revert(ana, name)
    assert seen() == before and reverting.deleted_from_library(ana) == []
