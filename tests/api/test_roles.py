"""Every field against every role, compared with the table in docs/reference/access.md."""

import json
import re
from pathlib import Path

import pytest

from api.access.tokens import Tokens
from api.schema import schema
from tests.api.fuzzing import fuzz
from tests.api.world import (
    CANARY,
    LOOKED_UP,
    OPERATIONS,
    PRIVATE,
    STRANGERS,
    build_world,
    only,
    uploads,
    variables_of,
)

pytestmark = pytest.mark.one_engine

MANUAL = Path(__file__).parents[2] / "docs" / "reference" / "access.md"
LADDER = ("reader", "learner", "teacher", "curator")
# Later operations need what these jobs make. The others are cancelled once they were accepted.
AWAITED = {"ingestMotion", "trainModel", "suggestLinks", "reviseRoutine"}
# These are about the library's queue and merges. A teacher reaches the field, and finds only her own.
CURATING = {"acceptReview", "rejectReview", "reopenReview", "mergeEntities", "unmergeEntity"}


@pytest.fixture
def world(graphql, services, tmp_path):
    """The reader and the curator share the teacher's account, and "stranger" is a curator who does not."""
    tokens = Tokens(services.state)
    account = tokens.caller(graphql.secrets["teacher"]).account
    graphql.secrets["stranger"] = graphql.secrets["curator"]
    for role in ("reader", "curator"):
        graphql.secrets[role] = tokens.create(role, role, account=account)[1]
    graphql.secrets["rival"] = tokens.create("rival", "teacher")[1]
    return build_world(graphql, uploads(tmp_path / "files"))


def outcome(world, operation, role, wait):
    """The code of the error, if any, and all that the caller saw."""
    answer = world.ask(operation, role)
    if "errors" in answer:
        return answer["errors"][0]["extensions"]["code"], json.dumps(answer)
    made = only(answer["data"])
    if isinstance(made, dict) and str(made.get("id")).startswith("job:"):
        if not wait:
            world.graphql("mutation($id: ID!) { cancelJob(id: $id) { id } }", id=made["id"], role=role)
        answer = world.graphql.finish(made["id"], role=role)
        return answer["errorCode"], json.dumps(answer)
    return None, json.dumps(answer)


def test_there_is_an_operation_for_every_field():
    fields = {
        (kind, name)
        for kind in {each.operation for each in OPERATIONS}
        for name in schema._schema.get_root_type(kind).fields
    }
    assert {(each.operation, each.name.value) for each in OPERATIONS} == fields


def test_each_role_reaches_what_the_manual_says_and_no_stranger_reaches_a_record(world):
    least, wrong = {role: set() for role in LADDER}, []
    for operation in OPERATIONS:
        name, private = operation.name.value, PRIVATE.intersection(variables_of(operation))
        for role in STRANGERS if private or operation.operation.value == "query" else ():
            code, seen = outcome(world, operation, role, wait=True)
            if CANARY in seen or (private and code not in ("NOT_FOUND", "FORBIDDEN") and name != "nodes"):
                wrong.append((name, role, seen))
        admitted = []
        for role in LADDER:
            code, seen = outcome(world, operation, role, wait=name in AWAITED)
            refused = code == "FORBIDDEN" or (code, role) == ("NOT_FOUND", "learner")
            # Once a role has done it, a higher one may find it done already.
            failed = code == "INTERNAL" or (refused if admitted else bool(code) and not refused)
            failed &= not (role == "teacher" and name in CURATING and code in ("NOT_FOUND", "BAD_INPUT"))
            if failed or (role == "reader" and CANARY in seen):
                wrong.append((name, role, seen))
            admitted += [] if refused else [role]
        least[admitted[0]].add(name)
    assert not wrong, "\n".join(map(str, wrong))
    rows = dict(re.findall(r"^\| (\w+) \| (`.*) \|$", MANUAL.read_text(encoding="utf-8"), re.MULTILINE))
    table = "\n".join(
        f"| {role} | {', '.join(f'`{name}`' for name in sorted(least[role]))} |" for role in LADDER
    )
    assert {role: set(re.findall(r"`(\w+)`", rows.get(role, ""))) for role in LADDER} == least, table


def test_no_field_lets_a_students_link_change_his_mastery(world, services):
    account = Tokens(services.state).caller(world.graphql.secrets["teacher"]).account
    link = Tokens(services.state).create_for_learner(account, world.ids["learner"], is_link=True)
    world.graphql.secrets["link"] = link[1]
    record = "{ learner { practice { nodes { id score } } } }"
    before = world.graphql(record, role="link")
    for operation in OPERATIONS:
        if operation.operation.value == "mutation" and not LOOKED_UP.keys() & set(variables_of(operation)):
            outcome(world, operation, "link", wait=True)
    assert world.graphql(record, role="link") == before


def test_a_learners_file_is_theirs_and_their_teachers(world):
    def status(role):
        headers = {"Authorization": f"Bearer {world.graphql.secrets[role]}"}
        return world.graphql.http.get(world.ids["file"], headers=headers).status_code

    assert [*map(status, ("teacher", "learner", "classmate", "stranger", "reader"))] == [
        200,
        200,
        404,
        404,
        403,
    ]


def test_generated_and_malformed_requests_cause_no_crash_and_no_leak(world, workspace):
    outcomes, faults, _ = fuzz(
        world, ("reader", "stranger", "classmate", "rival"), 300, 0, [str(workspace.root)]
    )
    assert faults == []
    assert min(outcomes[each] for each in ("answered", "BAD_INPUT", "INVALID_QUERY", "NOT_FOUND")) >= 10
    found = (fault for seed in range(10) for fault in fuzz(world, ("learner",), 60, seed)[1])
    assert any(fault.startswith(CANARY) for fault in found), "it cannot see a leak"
