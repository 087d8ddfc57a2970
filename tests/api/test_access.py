import time
import zipfile

import pytest
from graphql import get_introspection_query
from neo4j.exceptions import ServiceUnavailable

from api.access.limits import MAX_REQUEST_MEGABYTES
from tests.graphs import SYLLABUS, feed, follows, sheet

pytestmark = pytest.mark.one_engine

UPLOAD = "mutation($file: Upload!) { ingestSyllabus(file: $file) { id } }"


def code_of(answer):
    return answer["errors"][0]["extensions"]["code"]


def test_no_request_is_answered_without_a_living_token(graphql, run):
    def status(**headers):
        return graphql.http.post("/graphql", json={"query": "{ __typename }"}, headers=headers).status_code

    made = run("token", "create", "tutor", "--json").json
    assert (status(), status(Authorization="Bearer dkg_guess")) == (401, 401)
    assert graphql.http.get("/graphql", params={"query": "{ __typename }"}).status_code == 401
    assert status(Authorization=f"Bearer {made['token']}") == 200
    assert made["token"] not in run("token", "list", "--json").out
    run("token", "revoke", made["id"])
    assert status(Authorization=f"Bearer {made['token']}") == 401
    assert status(Authorization=f"Bearer {run('token', 'owner').out.strip()}") == 200
    assert graphql.http.get("/healthz").json() == {"status": "ok"}


def test_a_token_is_not_stored(graphql, workspace):
    stored = b"".join(file.read_bytes() for file in workspace.root.rglob("*") if file.is_file())
    assert graphql.secrets["reader"].encode() not in stored


def test_a_reader_neither_curates_nor_starts_a_job(graphql, tmp_path):
    for query in (
        "{ reviews { totalCount } }",
        "{ merges { totalCount } }",
        "mutation { acceptReview(id: 1) { id } }",
        "mutation { rejectReview(id: 1) { id } }",
        'mutation { mergeEntities(duplicate: "a", into: "b") { intoId } }',
        'mutation { unmergeEntity(mergedId: "a") { intoId } }',
        'mutation { withdrawSource(id: "a") { id } }',
    ):
        assert code_of(graphql.ask(query, role="reader")) == "FORBIDDEN", query
    assert code_of(graphql.ask(UPLOAD, role="reader", files={"file": sheet(tmp_path)})) == "FORBIDDEN"


def test_an_upload_is_a_job_of_its_own_token_and_leaves_no_file(graphql, workspace, tmp_path):
    def upload(text):
        job = graphql(UPLOAD, role="teacher", files={"file": sheet(tmp_path, text)})["ingestSyllabus"]["id"]
        return job, graphql.finish(job, role="teacher")

    job, done = upload(SYLLABUS)
    assert (done["status"], done["result"]["rejected"]) == ("DONE", 0)
    assert (
        code_of(graphql.ask("query($id: ID!) { job(id: $id) { id } }", id=job, role="curator")) == "NOT_FOUND"
    )
    upload("Figure,Dance,Followed by\nWhisk,Waltz,Whisk\n")
    moves = graphql("{ entities(classes: [MOVE]) { nodes { name } } }", role="teacher")["entities"]
    assert moves["nodes"] == [{"name": "Whisk"}]
    failed = upload("Colour\nred\n")[1]
    assert failed["status"] == "FAILED"
    assert failed["error"].startswith("studio.csv has no header row")
    empty = "mutation($file: Upload!) { ingestAistpp(file: $file) { id } }"
    zipfile.ZipFile(tmp_path / "none.zip", "w").close()
    job = graphql(empty, files={"file": tmp_path / "none.zip"})["ingestAistpp"]["id"]
    assert graphql.finish(job)["error"].startswith("none.zip holds no")
    time.sleep(0.2)
    assert list(workspace.folder("uploads").iterdir()) == []


def test_queries_past_a_limit_are_refused(graphql):
    doubling = "".join(f"fragment f{n} on Query {{ ...f{n + 1} ...f{n + 1} }}" for n in range(50))
    for query in (
        '{ entity(id: "a") ' + "{ styles " * 16 + "{ id }" + "}" * 17,
        "{ a " * 3000 + "}" * 3000,
        "{ search(text: " + "[" * 2000 + "]" * 2000 + ") { score } }",
        "{ " + "__typename " * 6000 + "}",
        "{ __typename } fragment unused on Query { " + "__typename " * 4000 + "}",
        "{ " + " ".join(f'a{n}: search(text: "x") {{ score }}' for n in range(60)) + " }",
        f"{{ ...f0 }} {doubling} fragment f50 on Query {{ __typename }}",
        '{ search(text: "x", first: 1001) { score } }',
    ):
        assert code_of(graphql.ask(query)) == "LIMIT_EXCEEDED", query[:60]
    assert "__schema" in graphql(get_introspection_query())


def test_nested_lists_cannot_multiply_without_end(graphql, services):
    services.ingest(feed(*(follows(f"A{a}", f"A{b}") for a in range(15) for b in range(15))))
    query = '{ entity(name: "A1") ' + "{ neighbours { nodes { entity " * 3 + "{ id }" + "}}}" * 3 + "}"
    assert "20,000 results" in graphql.ask(query)["errors"][0]["message"]


def test_a_large_or_malformed_body_is_refused_and_never_a_crash(graphql):
    def status(content, kind="application/json"):
        headers = {"Authorization": f"Bearer {graphql.secrets['curator']}", "Content-Type": kind}
        return graphql.http.post("/graphql", content=content, headers=headers).status_code

    large = b" " * (MAX_REQUEST_MEGABYTES * 2**20 + 1)
    assert (status(large), status(iter([large]))) == (413, 413)
    for body in (
        b"",
        b"{",
        b"[]",
        b"7",
        b"[" * 100_000,
        b'{"query": 7}',
        b"\xff",
        b'{"query": "{a}", "variables": 1}',
    ):
        assert status(body) == 400, body[:30]
    assert status(b"--x\r\nbroken", "multipart/form-data; boundary=x") == 400
    assert status(b"{}", "text/plain") == 400


def test_an_unexpected_failure_tells_the_caller_nothing(graphql, monkeypatch):
    monkeypatch.setattr("kg.read.catalogue.Catalogue.search", lambda *_: {}["/secret/path"])
    answer = graphql.ask('{ search(text: "x") { score } }')
    assert code_of(answer) == "INTERNAL"
    assert "secret" not in str(answer)


@pytest.mark.parametrize("name", ["../../escape.csv", "..", "a" * 400 + ".csv"])
def test_an_uploads_name_cannot_leave_its_folder(tmp_path, name):
    from io import BytesIO

    from starlette.datastructures import UploadFile

    from api.jobs.uploads import save_uploads

    [path] = save_uploads([UploadFile(BytesIO(b"text"), filename=name)], tmp_path)
    assert (path.resolve().parent, path.read_bytes()) == (tmp_path / "0", b"text")


def test_an_outage_does_not_tell_the_caller_where_the_database_is(graphql, services, monkeypatch):
    def lost(*_, **__):
        raise ServiceUnavailable

    assert services.store.read("RETURN 1")
    monkeypatch.setattr("neo4j.BoltDriver.session", lost)
    answer = graphql.ask('{ search(text: "x") { score } }')
    assert code_of(answer) == "UNAVAILABLE"
    assert "bolt:" not in str(answer)
