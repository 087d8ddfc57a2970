import pytest

from api.access.tokens import Tokens
from teach.viewer import OWNER
from tests.graphs import SYLLABUS, sheet

INGEST = """mutation($files: [Upload!]!, $dryRun: Boolean! = false, $restore: Boolean! = false) {
    ingest(files: $files, dryRun: $dryRun, restore: $restore) { id } }"""
WITHDRAW = "mutation($id: ID!) { withdrawSource(id: $id) { id } }"
TURTLE = """@prefix : <http://example.org/> . @prefix rdfs: <http://www.w3.org/2000/01/rdf-schema#> .
:jig a :DanceStyle ; rdfs:label "Slip Jig" ."""


def ingest(graphql, *files, role="teacher", **options):
    job = graphql(INGEST, role=role, files={"files": list(files)}, **options)["ingest"]
    done = graphql.finish(job["id"], role)
    assert done["status"] == "DONE", done["error"]
    return done["result"]


def test_one_mutation_takes_a_mixture_and_previews_it(graphql, tmp_path):
    def ids():
        return {
            node["id"]
            for node in graphql("{ entities { nodes { id } } }", role="teacher")["entities"]["nodes"]
        }

    files = [
        sheet(tmp_path, "Title,URL\nHow to dance the waltz whisk,https://youtu.be/abcdefghijk", "videos.csv"),
        sheet(tmp_path, TURTLE, "irish.ttl"),
        sheet(tmp_path, SYLLABUS + "Wing,Waltz,Silver,123,,Wisk,,,\n"),
    ]
    preview = ingest(graphql, *files, dryRun=True)
    assert ids() == set()
    assert [file["kind"] for file in preview["files"]] == ["video_list", "rdf", "syllabus"]
    assert [(each["file"], each["line"]) for each in preview["rejections"]] == [("studio.csv", 10)]
    changes = [change for source in preview["sources"] for change in source["changes"]]
    assert any(change["relation"] == "TEACHES" and change["tail"] == "Whisk" for change in changes)

    assert ingest(graphql, *files) == preview | {"dry_run": False}
    assert {"style:slip-jig", "resource:youtube/abcdefghijk"} <= ids()


@pytest.mark.one_engine
def test_an_upload_is_its_accounts_whichever_token_sends_it(graphql, services, tmp_path):
    tokens = Tokens(services.state)
    laptop, graphql.secrets["laptop"] = tokens.create("laptop", "teacher")
    graphql.secrets["phone"] = tokens.create("phone", "teacher", account=laptop.account)[1]

    def source_of(text, role):
        return ingest(graphql, sheet(tmp_path, text), role=role)["sources"][0]["source"]

    assert source_of(SYLLABUS, "laptop") == "syllabus:studio.csv"
    assert source_of(SYLLABUS, "curator") == "syllabus:studio.csv"
    assert source_of(SYLLABUS + "Wing,Waltz,,,,,,,\n", "phone") == "syllabus:studio.csv"
    assert graphql("{ sources { yours inLibrary } }", role="phone")["sources"] == [
        {"yours": True, "inLibrary": False},
        {"yours": False, "inLibrary": True},
    ]

    refused = graphql.ask(WITHDRAW, role="teacher", id="syllabus:studio.csv")
    assert refused["errors"][0]["extensions"]["code"] == "FORBIDDEN"
    job = graphql(WITHDRAW, role="laptop", id="syllabus:studio.csv")["withdrawSource"]
    assert graphql.finish(job["id"], "laptop")["result"]["removed"] == 2


@pytest.mark.one_engine
def test_only_the_owner_takes_over_what_the_command_line_read(graphql, services, run, tmp_path):
    graphql.secrets["owner"] = Tokens(services.state).create("laptop", "curator", account=OWNER.account)[1]
    run("ingest", "syllabus", sheet(tmp_path))
    sources = [
        ingest(graphql, sheet(tmp_path), role=role)["sources"][0]["source"] for role in ("curator", "owner")
    ]
    assert sources == ["syllabus:studio.csv (2)", "syllabus:studio.csv"]

    job = graphql(INGEST, files={"files": [sheet(tmp_path), sheet(tmp_path / "other")]})["ingest"]
    assert "Two files are called studio.csv" in graphql.finish(job["id"])["error"]
