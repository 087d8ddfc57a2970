import pytest

from motion.formats.writing import writer_for
from motion.load.model import LoadModel, load_model
from motion.load.scoring import score_motion
from teach.lessons.curriculum_cache import read_curriculum
from tests.motion.synthetic import dance

SYLLABUS = "Figure,Dance,Level\nBox,Waltz,Newcomer\nWhisk,Waltz,Bronze\n"
LOAD = "query($name: String!) { entity(name: $name) { load { score peak trainedOn } } }"
PUSH = "mutation($id: ID!, $frames: JSON!) { pushFrames(stream: $id, frames: $frames) { load trainedOn } }"


@pytest.fixture
def lenient(tmp_path):
    """A model that finds everything easier."""
    shipped = load_model()
    weights = shipped.weights | {"head.2.bias": shipped.weights["head.2.bias"] - 1}
    (tmp_path / "lenient").write_bytes(LoadModel(shipped.design, weights, "Our ratings.").to_bytes())
    return tmp_path / "lenient"


@pytest.fixture
def recording(tmp_path):
    file = tmp_path / "box.npz"
    file.write_bytes(writer_for(file, None)(dance()))
    return file


@pytest.mark.one_engine
def test_a_schools_model_scores_for_her_alone(run, graphql, services, lenient, recording, tmp_path):
    (tmp_path / "waltz.csv").write_text(SYLLABUS)
    run("ingest", "syllabus", tmp_path / "waltz.csv")
    run("ingest", "motion", recording, "--move", "Box")
    tuned = score_motion(dance(), load_model(lenient))
    box = services.catalogue().find("Box").id
    [school] = [
        token["account"] for token in run("token", "list", "--json").json if token["name"] == "teacher"
    ]

    def seen(role):
        stream = graphql("mutation { openLoadStream(fps: 60) }", role=role)["openLoadStream"]
        live = graphql(PUSH, role=role, id=stream, frames=dance().joints[:120].tolist())["pushFrames"]
        return graphql(LOAD, role=role, name="Box")["entity"]["load"], live

    def planned(scope):
        return read_curriculum(scope).loads[box].score

    before = seen("teacher")
    assert planned(services.for_school(school)) == before[0]["score"] > tuned.score + 5
    assert run("load-model", "serve", lenient, "--school", school, "--json").json["rescored"] >= 2
    hers, live = seen("teacher")
    assert hers == {"score": tuned.score, "peak": tuned.peak, "trainedOn": "Our ratings."}
    assert live["load"] < before[1]["load"] and live["trainedOn"] == "Our ratings."
    upload = "mutation($file: Upload!) { scoreLoad(file: $file) { id } }"
    job = graphql(upload, role="teacher", files={"file": recording})["scoreLoad"]["id"]
    assert graphql.finish(job, "teacher")["result"]["score"] == tuned.score
    assert (planned(services.for_school(school)), planned(services)) == (tuned.score, before[0]["score"])
    assert seen("reader") == seen("curator") == before

    run("load-model", "serve", "--remove", "--school", school)
    assert seen("teacher") == before
    run("load-model", "serve", lenient, "--library")
    assert seen("reader")[0] == hers and run("load", recording, "--json").json[0]["score"] == tuned.score
    run("cypher", "--write", "MATCH (m:Move {name: 'Box'}) SET m.load = 99")
    assert seen("reader")[0]["score"] == 99


@pytest.mark.one_engine
def test_serving_refuses_an_unclear_request_and_a_file_that_is_no_model(run, services, lenient, recording):
    for arguments, cause in (
        ((lenient,), "whom the model is for"),
        (("--library",), "what to serve"),
        ((lenient, "--school", "../nobody"), "no account"),
        ((recording, "--library"), "not a load model"),
    ):
        outcome = run("load-model", "serve", *arguments)
        assert outcome.code == 1 and cause in outcome.err
    assert not list(services.workspace.root.glob("models/load/*"))
