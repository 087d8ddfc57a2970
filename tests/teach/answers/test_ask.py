import time
from contextlib import closing, nullcontext
from dataclasses import replace

import pytest

from ingest.notes.feed import notes_feed
from ingest.syllabus.feed import starter_feed
from kg.ontology import FAULT, MOVE, RESOURCE, Relation
from kg.records import Entity, Feed, Link, Source, SourceKind
from runtime.background_encoding import encoding_in_background
from runtime.errors import LimitError
from runtime.text_encoder import cached_vectors
from teach.answers.ask.answering import ask
from teach.answers.ask.index import SYMPTOMS, Index
from teach.library.editing import Editor
from teach.services import Services
from tests.conftest import empty, share_cache
from tests.ingest.notes.shapes import obsidian, write

PASSAGE = "A hall must be aired. The floor should be waxed lightly, or the dancers will slip."


@pytest.fixture(scope="module")
def library(tmp_path_factory, database_servers, shared_cache):
    """One starter for all, because encoding its descriptions takes seconds."""
    address = empty(database_servers("embedded").address())
    workspace = share_cache(tmp_path_factory.mktemp("ask"), shared_cache)
    with closing(Services(workspace, lambda: nullcontext(address))) as it:
        it.ingest(starter_feed())
        passage = Entity(RESOURCE, "Halls, p. 3", properties={"kind": "passage", "description": PASSAGE})
        it.ingest(Feed(Source(SourceKind.TEXTBOOK, "halls.txt"), [passage]))
        yield it


@pytest.mark.parametrize(
    ("question", "entity", "said"),
    [
        ("how do I teach a pirouette en dehors", "move:ballet/pirouette-en-dehors", "Say: Go up before"),
        ("what comes after the whisk in waltz", "move:waltz/chasse-from-promenade", "After Whisk (Waltz)"),
        ("What leads into a wing in the slow waltz?", "move:waltz/whisk", "Before Wing (Waltz)"),
        ("what must they know before learning a windmill", "move:break/backspin", "learn: Backspin"),
        ("how is the quickstep's forward lock counted", "move:quickstep/forward-lock", "counted SQQS"),
        ("the footwork of the waltz reverse turn", "move:waltz/reverse-turn", "Follower: 1 RF"),
        ("my student keeps looking at her feet", "fault:looking-down", "Drill: Eyes-up crossing"),
        ("the move where you spin on your head", "move:break/headspin", "A spin on the crown"),
        ("which music fits rumba", "style:rumba", "4/4 time"),
        ("what is an arabesk", "move:ballet/arabesque", "A pose on one leg"),
        (
            "what does the book say about waxing the floor",
            "resource:halls-p-3",
            "slip.” [textbook:halls.txt]",
        ),
    ],
)
def test_an_answer_is_the_graphs_own_facts(library, question, entity, said):
    answer = ask(library, question)
    assert answer.entries[0].id == entity
    assert said in answer.text
    assert all(fact.sources for fact in answer.facts)


@pytest.mark.parametrize(
    "question",
    ["how do I cook rice", "hotels in New York", "what follows a zorblat in waltz", "kizomba basics", "?"],
)
def test_it_says_when_it_does_not_know(library, question):
    answer = ask(library, question)
    assert (answer.entries, answer.facts) == ([], [])
    assert answer.text.startswith("I do not know.")


def test_a_school_hears_its_own_notes_and_shares_the_librarys_index(library, tmp_path):
    hers, other = library.for_school("hers"), library.for_school("other")
    hers.ingest(notes_feed(obsidian(tmp_path), hers.catalogue(), hers.graph().properties))
    question = "what comes after the basket whip"
    assert "Left Side Pass. [syllabus:My vault]" in ask(hers, question).text
    assert not any(
        "Basket" in it.text or "My vault" in it.text for it in (ask(other, question), ask(library, question))
    )
    assert Index.of(hers).library is Index.of(library).library
    assert len(Index.of(hers).own.entries) < 10


@pytest.mark.parametrize(
    ("question", "said"),
    [
        ("what comes after the gate swing", "Barn Door (at a corner); Hay Turn (Following step 3)."),
        ("what does the follow do in the gate swing", "Follower:\nKeep travelling."),
        ("which balboa moves are level 2", "at level 2: Barn Door; Hay Turn."),
        ("my leaders keep yanking the follower in", "In Gate Swing, say: move your body back."),
    ],
)
def test_what_a_schools_notes_say_is_answered(library, tmp_path, question, said):
    pages = {
        "Gate Swing.md": "Level: 1\n## Follower\nKeep travelling.\n## Mistakes\n"
        "- Yanking the follower in: move your body back.\n## Next\n- [[Barn Door]] (at a corner)\n\n"
        "| | |\n|-|-|\n| **Following step 3** | |\n| Bronze | [[Hay Turn]] |",
        "Barn Door.md": "Level: 2\nCount: 8",
        "Hay Turn.md": "Level: 2\nCount: 6",
    }
    school = library.for_school("barn")
    school.ingest(notes_feed(write(tmp_path / "Balboa", pages), school.catalogue(), None))
    assert said in ask(school, question).text


def test_a_value_is_credited_only_to_the_sources_that_gave_it(library):
    school = library.for_school("credits")
    whisk, fault = Entity(MOVE, "Whisk", style="Waltz"), Entity(FAULT, "Late cross")
    said = {
        "a.csv": [replace(whisk, properties={"timing": "1 2 and 3"}), Link(whisk, Relation.HAS_FAULT, fault)],
        "b.csv": [whisk, Link(whisk, Relation.HAS_FAULT, fault, properties={"cue": "Cross on three."})],
    }
    for name, records in said.items():
        school.ingest(Feed(Source(SourceKind.SYLLABUS, name), records))
    Editor(school).update(whisk.key, {"cue": "Stay tall."})
    credits = {fact.text: fact.sources for fact in ask(school, "how do I teach the waltz whisk").facts}
    assert credits["It is counted 1 2 and 3."] == ["syllabus:a.csv"]
    assert credits["Watch for: Late cross. Say: Cross on three."] == ["syllabus:b.csv"]
    assert credits["Say: Stay tall."] == ["curator"]
    assert [sources for text, sources in credits.items() if text.startswith("Whisk (Waltz):")] == [
        ["starter"]
    ]


def test_every_worded_symptom_is_of_a_fault_of_the_starter(library):
    names = {line.partition(":")[0] for line in SYMPTOMS.read_text(encoding="utf-8").splitlines()[1:]}
    assert names <= {entry.name for entry in library.catalogue().of_class(FAULT)}


def test_a_long_question_is_refused(library):
    with pytest.raises(LimitError, match="500 characters"):
        ask(library, "why " * 200)


@pytest.fixture
def many_figures(library, monkeypatch, request):
    """A school with more descriptions than a question encodes, and those descriptions."""
    monkeypatch.setattr("teach.answers.ask.meanings.TEXTS_A_QUESTION", 10)
    school, name = library.for_school(request.node.name), request.node.name[-9:]
    described = {f"Figure {n}": f"A march of {n} steps round the {name}." for n in range(40)}
    described["Zigzag Mop"] = f"Sweep the floor with a wet heel, like a janitor in the {name}."
    moves = [Entity(MOVE, figure, properties={"description": text}) for figure, text in described.items()]
    school.ingest(Feed(Source(SourceKind.SYLLABUS, "many.csv"), moves))
    return school, list(described.values())


def test_a_question_encodes_only_the_likeliest_of_many_descriptions(many_figures):
    school, texts = many_figures
    assert ask(school, "the step where you sweep like a janitor").entries[0].name == "Zigzag Mop"
    encoded = cached_vectors(texts, school.workspace)
    assert texts[-1] in encoded
    assert len(encoded) == 5


def test_a_server_encodes_the_rest_after_a_question(many_figures):
    school, texts = many_figures
    with encoding_in_background(school.workspace):
        ask(school, "the step where you sweep like a janitor")
        assert any(time.sleep(0.05) or len(cached_vectors(texts, school.workspace)) == 41 for _ in range(600))
