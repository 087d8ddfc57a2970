"""Every field is sent as a second school, and finds no trace of the first."""

import json
import re

import pytest

import cypher
from api.access.tokens import Tokens
from kg.store import UnscopedQueryError
from motion.formats.writing import writer_for
from teach.learners.transitions import feed_transitions
from tests.api.test_importing import ingest
from tests.api.test_roles import outcome
from tests.api.world import OPERATIONS, build_world, uploads, variables_of
from tests.graphs import sheet, snapshot
from tests.motion.synthetic import dance

pytestmark = pytest.mark.one_engine

# It stands in all that the first school brings.
MARK = "Kestrel"
WHISK, HERS = "move:waltz/whisk", "move:waltz/kestrel-lift"
SHEET = f"""Figure,Dance,Level,Timing,Aliases,Followed by,Prerequisites,Skills,Faults,Supervision,Notes
{MARK} Lift,Waltz,{MARK} Gold,SSS,Natrual Turn,Whisk; Spin Turn,,{MARK} grip,,yes,{MARK}
Whisk,Waltz,Gold,QQS,{MARK} Whisk,{MARK} Lift; Natural Turn,{MARK} Lift,,{MARK} wobble: {MARK},yes,{MARK}
{MARK} Walk,{MARK} Dance,Beginner,1234,,{MARK} Walk,,,,,
{MARK} Stray,,,,,,,,,,
"""
EDITS = (
    f'updateEntity(id: "move:waltz/chasse", name: "{MARK} Chase", details: {{cue: "{MARK}"}}) {{ id }}',
    f'createEntity(name: "{MARK} Lifts", style: "Waltz") {{ id }}',
    f'allowTransition(head: "{WHISK}", tail: "move:waltz/chasse", allowed: false) {{ relation }}',
    f'setChart(move: "{WHISK}", text: "Count | Step\\n1 | RF back") {{ drawn }}',
    'deleteEntity(id: "Reverse Turn")',
    f'addLearner(input: {{name: "{MARK}", externalId: "k"}}) {{ id }}',
    'recordPractice(learner: "k", moves: ["Whisk", "Spin Turn"], score: 70) { id }',
)
RUN_AS_JOBS = {"recognize", "compare", "findMovesInFile", "ingest"}


def bring_first_school(graphql, services, folder, take):
    first, graphql.secrets["first"] = Tokens(services.state).create(MARK, "teacher")
    pupil = folder / f"{MARK}'s pupil.npz"
    pupil.write_bytes(writer_for(pupil, None)(dance(7, counts=8)))
    videos = sheet(
        folder, f"URL,Title\nhttps://youtu.be/kestrel0001,{MARK} waltz whisk lesson\n", "videos.csv"
    )
    book = sheet(
        folder, f"# Waltz\n\nThe Whisk is what {MARK} teaches after the {MARK} Lift.\n", f"{MARK}.md"
    )
    # Her sheet has the name of the library's and of the second school's, and one recording is theirs too.
    ingest(graphql, sheet(folder, SHEET), videos, book, role="first")
    upload = "mutation($files: [Upload!]!, $move: String) { ingestMotion(files: $files, move: $move) { id } }"
    for file, move in ((pupil, WHISK), (take, HERS)):
        job = graphql(upload, role="first", files={"files": [file]}, move=move)["ingestMotion"]["id"]
        assert graphql.finish(job, "first")["status"] == "DONE"
    for edit in EDITS:
        graphql(f"mutation {{ {edit} }}", role="first")
    feed_transitions(school := services.for_school(first.account))
    return school


def held(services):
    graph = services.graph()
    return graph.properties(sorted(entry.id for entry in graph.catalogue)), graph.links()


def test_a_second_school_finds_no_trace_of_the_first_and_leaves_none(graphql, services, tmp_path):
    world = build_world(graphql, uploads(tmp_path / "files"))
    named = {each.name.value: each for each in OPERATIONS}
    for name, role in (("ingestMotion", "teacher"), ("ingestMotion", "curator"), ("trainModel", "curator")):
        assert outcome(world, named[name], role, wait=True)[0] is None

    def answers(role):
        """To every question about the library's figure, and about the first school's."""
        found = {}
        for world.ids["move"] in (HERS, WHISK):
            for each in OPERATIONS:
                asked = each.operation.value == "query" or each.name.value in RUN_AS_JOBS
                about_it = world.ids["move"] == WHISK or "move" in variables_of(each)
                # These list what the questions themselves have added.
                if asked and about_it and each.name.value not in ("jobs", "changes"):
                    seen = outcome(world, each, role, wait=True)[1]
                    found[each.name.value, world.ids["move"]] = re.sub(
                        r"(?:/files/|practice:)[\w-]+", "", seen
                    )
        return found

    before = {role: answers(role) for role in ("teacher", "reader")}
    first = bring_first_school(graphql, services, tmp_path, world.files["take"])
    assert {role: answers(role) for role in before} == before
    assert sum(MARK in seen for seen in answers("first").values()) > 15, "it cannot see a leak"

    assert outcome(world, named["trainModel"], "curator", wait=True)[0] is None
    assert not any(
        MARK.encode() in file.read_bytes().title() for file in services.workspace.folder("models").glob("*.*")
    )
    hers, library, wrong = held(first), snapshot(services.store), []
    world.ids["review"] = 1
    for each in OPERATIONS:
        code, seen = outcome(world, each, "teacher", wait=True)
        if MARK.lower() in seen.lower() or code == "INTERNAL":
            wrong.append((each.name.value, seen))
    assert not wrong, json.dumps(wrong)
    assert (held(first), snapshot(services.store)) == (hers, library)


def test_a_schools_store_runs_no_query_that_is_not_bound_to_it(services):
    store = services.for_school("ana").store
    for text in ("MATCH (node) RETURN node", cypher.query("catalogue"), cypher.query("school_stamps")):
        for run in (store.read, store.write, lambda text: store.run_typed(text, may_write=False)):
            with pytest.raises(UnscopedQueryError):
                run(text)


def test_every_node_of_a_schools_query_is_reached_through_the_school():
    for file in (cypher.FOLDER / "queries" / "school").iterdir():
        text = file.read_text(encoding="utf-8")
        looked_up = re.findall(r"(?:MATCH|MERGE) \(\w*(:[^)]*)\)", text)
        assert "$school" in text and all(
            re.match(r":School\w+ \{\w+: \$school", each) for each in looked_up
        ), file.name
    # These may look across schools: the first two return no content, and the last leaves them out.
    across = {
        file.stem for file in (cypher.FOLDER / "queries").glob("*.cypher") if "School" in file.read_text()
    }
    assert across == {"school_stamps", "arrays_in_use", "malformed_nodes"}
