import io
import json
import time
import zipfile

import pytest

from api.access.tokens import Tokens
from kg.ontology import Relation
from kg.records import Link
from motion.formats.arrays import write_npz
from teach.viewer import Viewer
from tests.graphs import feed, follows, links, move
from tests.motion.feedback import injected_faults as inject
from tests.motion.synthetic import dance

pytestmark = pytest.mark.one_engine

ITEMS = "items { lesson section name minutes moves why ground note }"
RECORD = """mutation ($id: ID, $moves: [String!]!, $score: Float!, $key: String, $note: String! = "") {
  recordPractice(learner: $id, moves: $moves, score: $score, idempotencyKey: $key, note: $note) { id } }"""
SAVE = "mutation ($plan: PlanInput!) { savePlan(plan: $plan) { id } }"
COMPARE = """mutation ($id: ID, $student: Upload!, $reference: Upload) {
  compare(student: $student, reference: $reference, bpm: 120, learner: $id, practised: "Whisk") { id } }"""
DRAFT = '{target: "Whisk", minutes: 10, items: [], %s}'
# Every way to name a record. Each holds the placeholder of the one that it names.
ROUTES = [
    '{ learner(id: "LEARNER") { name } }',
    '{ learningPath(move: "Whisk", learner: "LEARNER") { name } }',
    '{ plan(move: "Whisk", learner: "LEARNER") { notes } }',
    '{ savedPlans(learner: "LEARNER") { totalCount } }',
    "{ checkPlan(plan: " + DRAFT % 'learner: "LEARNER"' + ") { notes } }",
    "mutation { savePlan(plan: " + DRAFT % 'learner: "LEARNER"' + ") { id } }",
    'mutation { updateLearner(id: "LEARNER", input: {restrictions: []}) { name } }',
    'mutation { approveMove(learner: "LEARNER", move: "Lift") { name } }',
    'mutation { recordPractice(learner: "LEARNER", moves: ["Whisk"], score: 1) { id } }',
    'mutation { markKnown(learner: "LEARNER", moves: ["Whisk"]) { id } }',
    'mutation { createLearnerToken(learner: "LEARNER") { secret } }',
    'mutation { exportLearner(id: "LEARNER") { id } }',
    'mutation { eraseLearner(id: "LEARNER") { practice } }',
    'mutation { addClass(name: "Mine", members: ["LEARNER"]) { size } }',
    '{ danceClass(id: "CLASS") { name } }',
    '{ progress(classId: "CLASS") { styles } }',
    '{ plan(move: "Whisk", classId: "CLASS") { notes } }',
    '{ savedPlans(classId: "CLASS") { totalCount } }',
    'mutation { updateClass(id: "CLASS", name: "Mine") { name } }',
    'mutation { deleteClass(id: "CLASS") }',
    '{ savedPlan(id: "PLAN") { title } }',
    'mutation { deletePlan(id: "PLAN") }',
    "mutation { savePlan(plan: " + DRAFT % "" + ', id: "PLAN") { id } }',
    'mutation { deletePractice(id: "PRACTICE") }',
    '{ job(id: "JOB") { result } }',
]


@pytest.fixture
def school(graphql, services):
    """The teacher's two pupils, each with a token, and Ana's records."""
    lift, known = move("Lift"), [move(name, impact="low") for name in ("Whisk", "Chassé")]
    services.ingest(
        feed(
            move("Jump"),
            *known,
            follows("Whisk", "Chassé"),
            Link(move("Whisk"), Relation.PREREQUISITE_OF, lift),
        )
    )

    def teacher(query, **variables):
        return next(iter(graphql(query, role="teacher", **variables).values()))

    ids = {}
    for role, name in (("ana", "Ana Quixley"), ("ben", "Ben")):
        details = {"name": name, "externalId": f"app-{role}", "restrictions": ["no jumps", f"{role}-allergy"]}
        ids[role] = teacher("mutation ($d: LearnerInput!) { addLearner(input: $d) { id } }", d=details)["id"]
        token = teacher("mutation ($id: ID!) { createLearnerToken(learner: $id) { secret } }", id=ids[role])
        graphql.secrets[role] = token["secret"]

    def saved(whom):
        plan = teacher(f'{{ plan(move: "Whisk", {whom}) {{ target minutes learner classId {ITEMS} }} }}')
        return teacher(SAVE, plan=plan | {"title": "For Quixley" if plan["learner"] else ""})["id"]

    ids["CLASS"] = teacher('mutation { addClass(name: "Tuesday", members: ["app-ana", "app-ben"]) { id } }')[
        "id"
    ]
    return ids | {
        "LEARNER": ids["ana"],
        "PRACTICE": teacher(RECORD, id="app-ana", moves=["Whisk"], score=80, note="Quixley was shy")["id"],
        "PLAN": saved('learner: "app-ana"'),
        "class plan": saved('classId: "Tuesday"'),
        "JOB": teacher('mutation { exportLearner(id: "app-ana") { id } }')["id"],
    }


def code(answer):
    return answer["errors"][0]["extensions"]["code"]


def fetch(graphql, path, role):
    return graphql.http.get(path, headers={"Authorization": f"Bearer {graphql.secrets[role]}"})


@pytest.mark.parametrize("stranger", ["curator", "ben", "reader"])
def test_to_anyone_else_a_record_looks_like_one_that_does_not_exist(graphql, services, school, stranger):
    account = Tokens(services.state).caller(graphql.secrets["teacher"]).account
    graphql.secrets["reader"] = Tokens(services.state).create("display", "reader", account=account)[1]
    for route in ROUTES:
        (kind,) = [kind for kind in school if f'"{kind}"' in route]
        real, absent = school[kind], school[kind][:-4] + "none"
        theirs, nobodys = (graphql.ask(route.replace(kind, key), role=stranger) for key in (real, absent))
        assert code(theirs) in ("NOT_FOUND", "FORBIDDEN"), route
        assert json.dumps(theirs["errors"]).replace(real, absent) == json.dumps(nobodys["errors"]), route
    for text in ("app-ana", "Ana Quixley"):
        assert "errors" in graphql.ask("query ($id: ID) { learner(id: $id) { id } }", id=text, role=stranger)
    ids = [school[kind] for kind in ("LEARNER", "CLASS", "PLAN", "class plan", "JOB")]
    nodes = "query ($ids: [ID!]!) { nodes(ids: $ids) { id } }"
    assert graphql(nodes, ids=ids, role=stranger)["nodes"] == [None] * 5
    assert [node["id"] for node in graphql(nodes, ids=ids, role="teacher")["nodes"]] == ids
    lists = """{ learners { nodes { name classes { name } } } classes { nodes { name } } savedPlans { nodes { name } }
      progress { moves { name } rows { nodes { learner { name } } } } jobs { nodes { kind } } }"""
    shown = json.dumps(graphql.ask(lists, role=stranger))
    assert not any(word in shown for word in ("Quixley", "Tuesday", "Whisk", "export"))
    file = graphql.finish(school["JOB"], role="teacher")["result"]["file"]
    assert [fetch(graphql, file, role).is_success for role in (stranger, "ana", "teacher")] == [
        False,
        True,
        True,
    ]


def test_a_learners_token_cannot_loosen_its_own_limits(graphql, school):
    own = graphql("{ learner { name next { name } } savedPlans { nodes { id } } }", role="ana")
    assert own["learner"]["name"] == "Ana Quixley" and own["savedPlans"]["nodes"] == [{"id": school["PLAN"]}]
    assert {each["name"] for each in own["learner"]["next"]} == {"Chassé"}
    teachers_only = (
        "updateLearner",
        "approveMove",
        "markKnown",
        "createLearnerToken",
        "erase",
        "savePlan",
        "delete",
    )
    for route in ROUTES:
        if any(word in route for word in teachers_only) and "CLASS" not in route:
            for kind, key in school.items():
                route = route.replace(f'"{kind}"', f'"{key}"')
            assert code(graphql.ask(route, role="ana")) == "FORBIDDEN", route
    lift = '{target: "Lift", minutes: 10, items: [{section: NEW, minutes: 10, moves: ["Lift"]}]'
    for query, refusal in (
        ('{ plan(move: "Jump") { title } }', "IMPOSSIBLE"),
        ('{ plan(move: "Lift") { title } }', "IMPOSSIBLE"),
        ('{ plan(move: "Lift", approved: ["Lift"]) { title } }', "FORBIDDEN"),
        (f"{{ checkPlan(plan: {lift}}}) {{ title }} }}", "FORBIDDEN"),
        (f'{{ checkPlan(plan: {lift}, approved: ["Lift"]}}) {{ title }} }}', "FORBIDDEN"),
    ):
        assert code(graphql.ask(query, role="ana")) == refusal, query
    graphql('mutation { approveMove(learner: "app-ana", move: "Lift") { id } }', role="teacher")
    plan = graphql('{ plan(move: "Lift", maxLoad: 100) { ceiling problems { kind } html } }', role="ana")[
        "plan"
    ]
    assert (plan["ceiling"], plan["problems"]) == (55, []) and "Lift" in plan["html"]


def test_writes_are_safe_to_retry_and_ids_are_each_accounts_own(graphql, school, services, store):
    sequence = {"moves": ["Whisk", "Chassé"], "score": 70, "key": "k1"}
    assert graphql(RECORD, role="ana", **sequence) == graphql(
        RECORD, role="teacher", id="app-ana", **sequence
    )
    assert (
        "another result"
        in graphql.ask(RECORD, role="ana", **sequence | {"score": 71})["errors"][0]["message"]
    )
    assert (
        graphql("{ learner { practice { totalCount } } }", role="ana")["learner"]["practice"]["totalCount"]
        == 2
    )
    graphql(RECORD, role="ben", **sequence | {"moves": ["Whisk"]})
    hers = services.for_school(Tokens(services.state).caller(graphql.secrets["teacher"]).account)
    practised = move("Whisk").key, Relation.FOLLOWED_BY, move("Chassé").key
    for _ in range(200):
        if count := hers.graph().link(*practised).get("count"):
            break
        time.sleep(0.05)
    assert count == 1 and "count" not in links(store)[practised]
    add = 'mutation ($name: String) { addLearner(input: {name: $name, externalId: "app-ana"}) { id } }'
    assert code(graphql.ask(add, name="Other", role="teacher")) == "BAD_INPUT"
    assert graphql(add, name="Other") == graphql(add, name="Other") != {"addLearner": {"id": school["ana"]}}


def test_export_holds_everything_and_erase_leaves_nothing(graphql, services, school, tmp_path):
    files = {"student": tmp_path / "Quixley.npz", "reference": tmp_path / "teacher.npz"}
    files["student"].write_bytes(write_npz(inject.misplaced(dance(seed=1, bpm=100), 9, "left arm", 1).motion))
    files["reference"].write_bytes(write_npz(dance(seed=1)))
    assert code(graphql.ask(COMPARE, files=files, id=school["ana"], role="ben")) == "NOT_FOUND"
    job = graphql.finish(graphql(COMPARE, files=files, role="ana")["compare"]["id"], role="ana")
    assert job["result"]["recorded"]["mastery_after"] < 80
    left_by_a_killed_server = services.workspace.folder(
        "uploads", f"{Viewer('', school['ana']).folder_name}-x"
    )
    (left_by_a_killed_server / "clip.mp4").write_text("Quixley dancing")

    exported = graphql.finish(
        graphql("mutation { exportLearner { id } }", role="ana")["exportLearner"]["id"], "ana"
    )
    archive = zipfile.ZipFile(io.BytesIO(fetch(graphql, exported["result"]["file"], "ana").content))
    record = json.loads(archive.read("record.json"))
    assert [len(record[name]) for name in ("practice", "plans", "tokens", "jobs", "classes")] == [
        2,
        1,
        1,
        1,
        1,
    ]
    assert record["jobs"][0]["result"]["student"] == "Quixley.npz"
    assert archive.read("files/1/clip.mp4") == b"Quixley dancing" and b"ben-allergy" not in archive.read(
        "record.json"
    )

    def traces():
        stored = [file for file in services.workspace.root.rglob("*") if file.is_file()]
        words = (b"Quixley", b"ana-allergy", b"app-ana", school["ana"][8:].encode())
        return [file for file in stored if any(word in file.read_bytes() + bytes(file) for word in words)]

    assert traces()
    graphql('mutation { eraseLearner(id: "app-ana") { files } }', role="teacher")
    assert traces() == []
    assert fetch(graphql, exported["result"]["file"], "ana").status_code == 401
    kept = graphql(
        "query ($id: ID!) { savedPlan(id: $id) { notes } }", id=school["class plan"], role="teacher"
    )
    assert "Ben: “no jumps”" in str(kept)
