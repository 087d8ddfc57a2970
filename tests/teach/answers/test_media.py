"""Pictures, search across modalities and freezing, on a real database with the real encoders."""

import io
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import av
import numpy as np
import pytest
from PIL import Image

from gnn.data import pictures
from gnn.data.benchmark_folder import read_benchmark
from gnn.data.export import graph_of
from gnn.model.settings import Settings
from gnn.training.alignment import train_projections
from ingest.recordings.arrays import store_recording
from kg.ontology import MOVE, RESOURCE, Relation
from kg.records import Entity, Feed, Link, Source, SourceKind
from motion import clip
from teach.answers.link_model import material_of
from teach.library.merging import merge, unmerge
from teach.training.links import train
from tests.motion.synthetic import dance, standing

MOVES = [
    Entity(MOVE, name, style, properties={"level": level})
    for name, style, level in [
        ("Cross Body Lead", "Salsa", "Bronze"),
        ("Pirouette", "Ballet", "Gold"),
        ("Shuffle Ball Change", "Tap", "Bronze"),
    ]
]


def ingest(services, name, records, kind=SourceKind.MOTION):
    services.ingest(Feed(Source(kind, name), records))


def take(services, name, motion):
    properties = {"kind": "recording", "arrays": store_recording(services.workspace, motion)}
    return Entity(RESOURCE, name, properties=properties, id=f"resource:motion/{name}")


def photo(colour, kind="PNG"):
    content = io.BytesIO()
    Image.new("RGB", (64, 48), colour).save(content, kind)
    return content.getvalue()


def images(services):
    graph = graph_of(material_of(services))
    rows = graph.modalities.get("image", ())
    return {key: row for key, row in zip(graph.ids, rows, strict=False) if row.any()}


@pytest.fixture
def studio(services):
    """Each move has two recordings, whose names say nothing."""
    ingest(services, "syllabus", MOVES, SourceKind.SYLLABUS)
    for seed, move in enumerate(MOVES, 1):
        takes = [take(services, f"IMG_{seed}{bpm}", dance(seed, bpm=bpm)) for bpm in (110, 125)]
        ingest(services, move.name, [*takes, *(Link(each, Relation.TEACHES, move) for each in takes)])
    return services


@pytest.mark.one_engine
def test_words_find_an_unlabelled_recording_and_a_recording_finds_its_move(
    studio, run, graphql, tmp_path, monkeypatch
):
    monkeypatch.setattr(pictures, "shared_model", lambda *_: pytest.fail("there is no picture to encode"))
    train(studio, Settings(epochs=1))
    stranger = clip.turn(dance(2, bpm=100), 90)
    ingest(studio, "later", [take(studio, "IMG_9", stranger), take(studio, "still", standing())])
    found = run("find-recordings", "a pirouette", "--limit", 3, "--json").json
    assert {each["name"] for each in found} == {"IMG_2110", "IMG_2125", "IMG_9"}
    assert run("find-recordings", "quarterly tax returns", "--json").json == []
    answer = graphql("""{
        findRecordings(text: "tap shuffle", first: 1) { recording { name } }
        findMoves(recording: "IMG_9", first: 1) { move { name } recorded }
    }""")
    assert answer["findRecordings"][0]["recording"]["name"].startswith("IMG_3")
    assert answer["findMoves"] == [{"move": {"name": "Pirouette"}, "recorded": True}]

    np.savez(file := tmp_path / "mine.npz", joints=stranger.joints, fps=stranger.fps)
    assert run("find-moves", file, "--json").json[0]["name"] == "Pirouette"
    job = graphql("mutation($f: Upload!) { findMovesInFile(file: $f) { id } }", files={"f": file})
    assert graphql.finish(job["findMovesInFile"]["id"])["result"][0]["name"] == "Pirouette"
    assert "holds no motion" in run("find-moves", "still").err
    assert "no file" in run("find-moves", tmp_path / "absent.npz").err
    assert "no words" in run("find-recordings", " ").err


def test_every_modality_of_a_workspaces_graph_is_aligned(studio, run, tmp_path):
    for name, colour in (("Pirouette", "red"), ("cross-body lead", "blue")):
        (tmp_path / f"{name}.png").write_bytes(photo(colour))
        assert run("pictures", tmp_path / f"{name}.png", "--json").json["added"] == 1
    phrase = Entity(
        RESOURCE,
        "Phrase",
        properties={"kind": "phrase", "recording": "resource:motion/IMG_1110", "first_count": 1},
    )
    seen = [
        Link(MOVES[0], Relation.FOLLOWED_BY, MOVES[1], seen={"2026-01-01": 9}),
        Link(MOVES[2], Relation.FOLLOWED_BY, MOVES[1]),
    ]
    ingest(studio, "seen", [phrase, *seen])
    graph = graph_of(material_of(studio))
    assert {name: rows.any(1).sum() for name, rows in graph.modalities.items()} == {
        "text": graph.size,
        "skeleton": 7,
        "image": 2,
    }

    assert train_projections(graph, Settings(alignment_steps=10)).keys() == {
        f"{modality}.{part}" for modality in graph.modalities for part in ("weight", "bias")
    }


@pytest.mark.one_engine
def test_pictures_are_matched_by_name_encoded_once_and_bad_ones_named(
    studio, run, graphql, tmp_path, monkeypatch
):
    (folder := tmp_path / "media").mkdir()
    with av.open(folder / "IMG_1110.mp4", "w") as container:
        stream = container.add_stream("mpeg4", 10, width=64, height=48)
        for shade in range(20):
            container.mux(
                stream.encode(av.VideoFrame.from_ndarray(np.full((48, 64, 3), 12 * shade, np.uint8)))
            )
        container.mux(stream.encode())
    for name, content in (
        ("Pirouette.JPG", photo("red", "JPEG")),
        ("Salsa.png", b"not one"),
        ("holiday.png", photo("blue")),
    ):
        (folder / name).write_bytes(content)
    report = run("pictures", folder, "--json").json
    assert [rejection.split(":")[0] for rejection in report["rejections"]] == ["Salsa.png", "holiday.png"]
    assert images(studio).keys() == {"resource:motion/IMG_1110", MOVES[1].key}
    assert np.dot(*images(studio).values()) < 0.95

    monkeypatch.setattr(pictures, "shared_model", lambda *_: pytest.fail("it was encoded before"))
    assert run("pictures", folder / "IMG_1110.mp4", "--json").json["unchanged"] == 1
    mutation = 'mutation($f: [Upload!]!) { addPictures(files: $f, of: "Tap") { id } }'
    files = {"f": [folder / "Pirouette.JPG"]}
    assert (
        graphql.ask(mutation, role="teacher", files=files)["errors"][0]["extensions"]["code"] == "FORBIDDEN"
    )
    assert graphql.finish(graphql(mutation, files=files)["addPictures"]["id"])["result"]["added"] == 1
    assert run("pictures", "--of", "Pirouette", "--clear").code == 0
    assert images(studio).keys() == {"resource:motion/IMG_1110", "style:tap"}


@pytest.mark.one_engine
def test_pictures_follow_a_merge_and_its_undoing(services, run, tmp_path):
    kept, double = (Entity(MOVE, name, "Salsa") for name in ("Enchufla", "Plug In"))
    ingest(services, "syllabus", [kept, double], SourceKind.SYLLABUS)
    (tmp_path / "Plug In.png").write_bytes(photo("red"))
    run("pictures", tmp_path / "Plug In.png")
    merge(services, double.key, kept.key)
    assert images(services).keys() == {kept.key}
    unmerge(services, double.key)
    assert images(services).keys() == {double.key}
    merge(services, double.key, kept.key)
    run("pictures", "--of", kept.key, "--clear")
    assert images(services) == {}


@pytest.mark.one_engine
def test_thumbnails_are_fetched_once_and_only_when_asked(services, run, monkeypatch):
    asked = []

    class Thumbnails(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            self.send_response(404 if "gone" in self.path else 200)
            self.end_headers()
            self.wfile.write(photo("green", "JPEG"))

    videos = [
        Entity(RESOURCE, key, properties={"kind": "video"}, id=f"resource:youtube/{key}")
        for key in ("abcdefghijk", "gone-gone-1")
    ]
    with HTTPServer(("127.0.0.1", 0), Thumbnails) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        monkeypatch.setenv("YOUTUBE_THUMBNAIL_URL", f"http://127.0.0.1:{server.server_port}/vi")
        ingest(services, "videos", videos, SourceKind.YOUTUBE)
        assert (images(services), asked) == ({}, [])
        first, second = (run("pictures", "--thumbnails", "--json").json for _ in range(2))
        server.shutdown()
    assert (first["added"], len(first["rejections"]), second["added"], second["unchanged"]) == (1, 1, 0, 1)
    assert asked.count("/vi/abcdefghijk/hqdefault.jpg") == 1
    assert images(services).keys() == {videos[0].id}


@pytest.mark.one_engine
def test_a_frozen_graph_keeps_its_counts_and_skeletons_and_gives_no_name_away(studio, run, tmp_path):
    figures = [Entity(MOVE, f"Turn\t{letter}", "Waltz") for letter in "ABCDEFGH"]
    links = [Link(one, Relation.FOLLOWED_BY, other, seen={"": 2}) for one in figures for other in figures]
    ingest(studio, "waltz", [*figures, *links])
    one, other = (run("freeze", tmp_path / name, "--json").json for name in ("one", "other"))
    assert one == other and one["train"] + one["valid"] + one["test"] == 64 + 11 + 6
    assert "not empty" in run("freeze", tmp_path / "one").err
    benchmark = read_benchmark(tmp_path / "one", studio.workspace)
    graph = benchmark.graph
    assert set(graph.counts[graph.edges[:, 1] == graph.relation_number(Relation.FOLLOWED_BY)]) == {2}
    assert graph.modalities["skeleton"].any(1).tolist() == (~graph.modalities["text"].any(1)).tolist()
    takes = np.flatnonzero(graph.modalities["skeleton"].any(1))
    nearest = graph.alike[takes, graph.alikeness[takes].argmax(1)]
    assert nearest.tolist() == takes[[1, 0, 3, 2, 5, 4]].tolist()
    assert {frozenset(edge) for edge in graph.edges[:, ::2]}.isdisjoint(
        map(frozenset, benchmark.test.edges[:, ::2])
    )
    ingest(studio, "more", [Link(figures[0], Relation.PREREQUISITE_OF, figures[1])])
    assert run("freeze", tmp_path / "later", "--json").json["fingerprint"] != one["fingerprint"]
