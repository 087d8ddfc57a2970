"""What an app that keeps its own copy of the records relies on."""

import json

import graphql as gql
import pytest
from strawberry.utils.str_converters import to_snake_case

from api.access.tokens import Tokens
from api.schema import schema
from motion.formats.arrays import write_npz
from tests.api.world import only, uploads
from tests.graphs import sheet
from tests.motion.feedback import injected_faults as inject
from tests.motion.synthetic import dance

pytestmark = pytest.mark.one_engine

ADD = "mutation($name: String!) { addLearner(input: {name: $name, externalId: $name}) { id name } }"
BATCH = "mutation($results: [PracticeInput!]!) { recordPractices(results: $results) { id } }"
CHANGES = """query($since: DateTime) { changes(since: $since) {
    learners { name } practice { score } deletedPractice learnerIds until hasMore } }"""


@pytest.fixture
def ask(graphql, run, tmp_path):
    run("ingest", "syllabus", sheet(tmp_path))
    return lambda query, **variables: only(graphql(query, role="teacher", **variables))


def refusal(graphql, query, **variables):
    return graphql.ask(query, role="teacher", **variables)["errors"][0]["message"]


def results(*scores, learner="B"):
    return [{"learner": learner, "moves": ["Whisk"], "score": score} for score in scores]


def test_a_page_starts_where_the_last_ended_whatever_came_or_went(ask, graphql):
    def page(field, after=None):
        found = ask(
            f"query($after: String) {{ {field} }}".replace("…", "first: 2, after: $after"), after=after
        )
        found = found.get("practice", found)
        return [only(each) for each in found["nodes"]], found["pageInfo"]["endCursor"]

    names = "learners(…) { nodes { name } pageInfo { endCursor } }"
    for name in "BCDEF":
        ask(ADD, name=name)
    first, cursor = page(names)
    ask(ADD, name="A")
    ask('mutation { eraseLearner(id: "C") { learner } }')
    assert (first, page(names, cursor)[0]) == (["B", "C"], ["D", "E"])

    scores = 'learner(id: "B") { practice(…) { nodes { score } pageInfo { endCursor } } }'
    recorded = ask(BATCH, results=results(1, 2, 3, 4, 5))
    first, cursor = page(scores)
    for each in recorded[3:]:
        ask("mutation($id: ID!) { deletePractice(id: $id) }", id=each["id"])
    ask(BATCH, results=results(6))
    assert (first, page(scores, cursor)[0]) == ([5, 4], [3, 2])
    assert "not a cursor of this list" in refusal(
        graphql, f'{{ learners(after: "{cursor}") {{ totalCount }} }}'
    )


def test_an_app_that_removes_each_page_before_the_next_reaches_every_item(ask, graphql, tmp_path):
    moves = [each["id"] for each in ask("{ entities(classes: [MOVE], first: 5) { nodes { id } } }")["nodes"]]
    takes = [tmp_path / f"take-{n}.npz" for n in range(5)]
    for number, take in enumerate(takes):
        take.write_bytes(write_npz(dance(number, counts=8)))
    recording = 'mutation($f: [Upload!]!) { ingestMotion(files: $f, move: "Whisk") { id } }'
    graphql.finish(ask(recording, files={"f": takes})["id"], "teacher")
    ask(ADD, name="B")
    for number, move in enumerate(moves):
        ask('mutation { createLearnerToken(learner: "B") { id } }')
        own = ask(f'mutation {{ createEntity(name: "{"ABCDE"[number] * 9}", style: "Waltz") {{ id }} }}')[
            "id"
        ]
        ask(f'mutation {{ offerToLibrary(figure: "{own}") {{ id }} }}')
        ask(f'mutation {{ deleteEntity(id: "{move}") }}')
    mine = ask("{ viewer { id } }")["id"]

    for field, key, removal in (
        ("tokens(", "id", "revokeToken(id: %s)"),
        ("offers(", "id", "withdrawOffer(id: %s) { id }"),
        ("deletedEntities(", "id", "revertEntity(id: %s) { id }"),
        ('recordings(of: "Whisk", ', "entity { id }", "deleteEntity(id: %s)"),
    ):
        page = f"query($after: String) {{ {field}first: 2, after: $after) {{ edges {{ cursor node {{ {key} }} }} }} }}"
        removed, after = 0, None
        while edges := ask(page, after=after)["edges"]:
            after = edges[-1]["cursor"]
            for found in {each["node"].get("entity", each["node"])["id"] for each in edges} - {mine}:
                removed += bool(ask("mutation { " + removal % json.dumps(found) + " }"))
        assert (field, removed) == (field, 5)


def test_changes_give_each_write_once_and_a_batch_is_all_or_nothing(ask, graphql, monkeypatch):
    monkeypatch.setattr("teach.learners.changes.MOST_RESULTS", 2)
    kept, erased = (ask(ADD, name=name)["id"] for name in "BC")
    assert "Result 2: A score of 101" in refusal(graphql, BATCH, results=results(50, 101))
    recorded = ask(BATCH, results=results(1, 2, 3))
    first = ask(CHANGES)
    second = ask(CHANGES, since=first["until"])
    assert [
        ([*map(only, each["practice"])], len(each["learners"]), each["hasMore"]) for each in (first, second)
    ] == [
        ([1, 2], 2, True),
        ([3], 0, False),
    ]
    ask('mutation { updateLearner(id: "B", input: {name: "Bea"}) { id } }')
    ask("mutation($id: ID!) { deletePractice(id: $id) }", id=recorded[0]["id"])
    ask("mutation($id: ID!) { eraseLearner(id: $id) { learner } }", id=erased)
    last = ask(CHANGES, since=second["until"])
    assert [last[name] for name in ("learners", "practice", "deletedPractice", "learnerIds")] == [
        [{"name": "Bea"}],
        [],
        [recorded[0]["id"]],
        [kept],
    ]
    assert ask(ADD, name="B") == {"id": kept, "name": "Bea"}


def test_a_misspelt_filter_or_fault_gets_the_nearest_names(ask, graphql):
    ask(ADD, name="B")
    for query, nearest in (
        ('{ entities(level: "Bronz") { totalCount } }', "Bronze"),
        ('{ entities(kind: "dril") { totalCount } }', "drill"),
        (
            'mutation { recordPractice(learner: "B", moves: ["Whisk"], score: 5, faults: ["stif knees"]) { id } }',
            "Stiff knees",
        ),
    ):
        assert f"Did you mean: {nearest}" in refusal(graphql, query)
    assert ask('{ entities(level: "Gold", kind: "video") { totalCount } }')["totalCount"] == 0
    assert ask(BATCH, results=[results(5)[0] | {"faults": ["Stiff neck"]}])


def test_a_token_expires_and_a_job_lists_its_files(ask, graphql, services):
    tokens = Tokens(services.state)
    assert [bool(tokens.caller(tokens.create("app", "reader", days=days)[1])) for days in (1, 1e-9)] == [
        True,
        False,
    ]
    job = ask("mutation($id: ID) { exportLearner(id: $id) { id } }", id=ask(ADD, name="B")["id"])["id"]
    path = graphql.finish(job, "teacher")["result"]["file"]
    assert ask("query($id: ID!) { job(id: $id) { files { name path } } }", id=job)["files"] == [
        {"name": "learner-record.zip", "path": path}
    ]


@pytest.mark.parametrize(
    ("accept", "refused"), [("application/graphql-response+json", 400), ("application/json", 200)]
)
def test_the_answer_has_the_media_type_that_was_asked_for(graphql, accept, refused):
    headers = {"Authorization": f"Bearer {graphql.secrets['reader']}", "Accept": accept}
    for query, status in (
        ("{ __typename }", 200),
        ("{ learners { totalCount } }", 200),
        ("{ nothing }", refused),
    ):
        answer = graphql.http.post("/graphql", json={"query": query}, headers=headers)
        assert (answer.status_code, answer.headers["content-type"].partition(";")[0]) == (status, accept)
        assert ("data" in answer.json()) == (status == 200)


def every_field(kind):
    fields = getattr(gql.get_named_type(kind), "fields", {})
    return (
        "{" + " ".join(f"{name} {every_field(each.type)}" for name, each in fields.items()) + "}"
        if fields
        else ""
    )


def says_the_same(typed, stored):
    if isinstance(typed, dict):
        return all(says_the_same(value, stored[to_snake_case(name)]) for name, value in typed.items())
    if isinstance(typed, list):
        return all(says_the_same(*pair) for pair in zip(typed, stored, strict=True))
    return typed == stored or typed == stored.upper()


def test_a_jobs_typed_result_says_what_its_json_does(ask, graphql, tmp_path):
    files = uploads(tmp_path / "files") | {"student": tmp_path / "student.npz"}
    files["student"].write_bytes(write_npz(inject.misplaced(dance(bpm=100), 9, "left arm", 1).motion))
    files["sheet"].write_text("Figure,Dance,Level\nWhisk,Waltz,Gold\nWing,Waltz,\n,Waltz,Gold\n")
    ask(ADD, name="B")

    def finished(mutation, selection):
        used = {name: path for name, path in files.items() if f"${name}" in mutation}
        declared = ", ".join(f"${name}: Upload!" for name in used)
        job = ask(f"mutation({declared}) {{ {mutation} {{ id }} }}", files=used)["id"]
        assert graphql.finish(job, "teacher")["error"] is None
        return ask(f"query($id: ID!) {{ job(id: $id) {{ result {selection} }} }}", id=job)

    for field, mutation in {
        "importReport": "ingest(files: [$sheet], dryRun: true)",
        "classListReport": "importClassList(file: $roll)",
        "comparison": 'compare(student: $student, reference: $take, learner: "B", practised: "Whisk")',
        "load": "scoreLoad(file: $take, under: 30, plot: true)",
        "recognitions": "recognize(files: [$take])",
    }.items():
        job = finished(
            mutation,
            f"{field} {every_field(schema._schema.type_map['Job'].fields[field].type)} routine {{ id }}",
        )
        assert job[field] and says_the_same(job[field], job["result"]) and job["routine"] is None
    job = finished(
        "choreograph(song: $song, formats: [HTML])", "routine { id } files { path } comparison { score }"
    )
    assert (job["routine"]["id"], [*map(only, job["files"])]) == (job["result"]["id"], job["result"]["files"])
