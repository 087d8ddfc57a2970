import json
import math

import numpy as np
import pytest

from motion.beats import with_beats
from motion.formats.reading import read_motion
from motion.formats.writing import writer_for
from motion.load.scoring import score_motion
from runtime.errors import BadInputError
from teach.load.moves import loads_in
from teach.load.ratings import read_ratings
from tests.motion.synthetic import aistpp_pickle, dance, standing

SYLLABUS = """Figure,Dance,Level,Type,Followed by
Box,Waltz,Newcomer,,Whisk
Whisk,Waltz,Bronze,,Box
Weave,Waltz,Bronze,,Fallaway
Fallaway,Waltz,Gold,,
Mystery,Waltz,,,Fallaway
Loner,Waltz,,,
Rise drill,Waltz,Newcomer,drill,
"""
DETAILS = (
    "score estimated basis trainedOn peak curve bpm hardest { count load } causes { name } recording { id }"
)


def saved(path, motion):
    path.write_bytes(writer_for(path, None)(motion))
    return path


@pytest.fixture
def waltz(run, services, tmp_path):
    (tmp_path / "waltz.csv").write_text(SYLLABUS)
    run("ingest", "syllabus", tmp_path / "waltz.csv")
    return {entry.name: entry.id for entry in services.catalogue() if entry.id.startswith("move:")}


@pytest.mark.one_engine
def test_a_move_without_a_recording_is_estimated_from_its_level_and_neighbours(services, waltz):
    found = loads_in(services).of_moves([*waltz.values(), "move:absent"])
    loads = {name: found.pop(move) for name, move in waltz.items()}
    assert not found and all(load.estimated for load in loads.values())
    order = ["Rise drill", "Box", "Whisk", "Weave", "Loner", "Fallaway", "Mystery"]
    assert sorted(loads, key=lambda name: loads[name].score) == order
    assert loads["Mystery"].basis == "its neighbours"


def test_recordings_and_their_move_carry_their_load(run, graphql, store, waltz, tmp_path):
    motions = [dance(0), dance(0, bpm=70)]
    for index, motion in enumerate(motions):
        run("ingest", "motion", saved(tmp_path / f"box{index}.npz", motion), "--move", "Box")
    scores = [score_motion(motion).score for motion in motions]
    rows = store.read("MATCH (r)-[:TEACHES]->(m:Move) RETURN r.load AS own, m.load AS move ORDER BY r.name")
    assert [row["own"] for row in rows] == pytest.approx(scores, abs=0.2)
    assert rows[0]["move"] == pytest.approx(np.mean(scores), abs=0.2)

    def load(move, fields=DETAILS):
        query = f"query($id: ID!) {{ node(id: $id) {{ ... on Entity {{ load {{ {fields} }} }} }} }}"
        return graphql(query, id=move, role="reader")["node"]["load"]

    box, whisk = load(waltz["Box"]), load(waltz["Whisk"])
    assert (box["score"], box["estimated"], box["basis"]) == (rows[0]["move"], False, "its 2 recordings")
    assert len(box["curve"]) == 16 and box["curve"] == load(box["recording"]["id"])["curve"]
    assert load(waltz["Box"], "tempoUnder(load: 100) { speed }") == {"tempoUnder": {"speed": 1}}
    assert (whisk["estimated"], whisk["curve"], whisk["hardest"]) == (True, None, [])
    assert "AIST++" in whisk["trainedOn"]
    assert load("style:waltz") is None

    run("cypher", "--write", "MATCH (m:Move {name: 'Box'}) SET m.load = 12")
    run("ingest", "motion", saved(tmp_path / "box3.npz", dance(2)), "--move", "Box")
    assert load(waltz["Box"])["score"] == 12


@pytest.mark.one_engine
def test_aistpp_moves_and_phrases_carry_their_load(run, store, tmp_path):
    for dancer in (1, 2):
        (tmp_path / f"gJS_sBM_cAll_d0{dancer}_mJS4_ch01.pkl").write_bytes(aistpp_pickle())
    run("ingest", "aistpp", tmp_path)
    rows = store.read("MATCH (e:Entity) WHERE NOT e:Style RETURN e.kind AS kind, e.load AS load")
    by_kind = {
        kind: [row["load"] for row in rows if row["kind"] == kind] for kind in (None, "recording", "phrase")
    }
    assert by_kind[None] * 2 == by_kind["recording"]
    first_phrase = score_motion(with_beats(read_motion(next(tmp_path.glob("*.pkl"))), 120), counts=(1, 8))
    assert first_phrase.score in by_kind["phrase"]


def test_the_command_scores_the_good_files_and_names_the_bad(run, tmp_path):
    good, still = saved(tmp_path / "$a_b$.npz", dance()), saved(tmp_path / "still.bvh", standing())
    (tmp_path / "bad.npz").write_text("no arrays")
    outcome = run(
        "load", good, still, tmp_path / "bad.npz", "--json", "--under", 45, "--plot", tmp_path / "l.png"
    )
    assert outcome.code == 1 and "bad.npz" in outcome.err
    first, second, third = json.loads(outcome.out)
    assert (first["file"], first["tempo_given"], len(first["curve"])) == (str(good), True, 16)
    assert (second["bpm"], second["tempo_given"], second["under"]["speed"]) == (None, False, 1)
    assert third["score"] is None
    assert (tmp_path / "l.png").read_bytes().startswith(b"\x89PNG")
    assert "from count 5" in run("load", good, "--counts", "5-8").out


@pytest.mark.parametrize(
    ("option", "value", "cause"),
    [
        ("--counts", "8-2", "do not rise"),
        ("--counts", "first", "no range"),
        ("--under", "nan", "not a load"),
        ("--bpm", "5", "not a dance tempo"),
        ("--plot", "load.exe", "no picture"),
    ],
)
def test_a_bad_option_names_its_cause(run, tmp_path, option, value, cause):
    outcome = run("load", saved(tmp_path / "a.npz", dance()), option, value)
    assert outcome.code == 1 and cause in outcome.err


@pytest.mark.one_engine
def test_an_upload_gets_the_commands_answer_and_a_plot(run, graphql, tmp_path):
    file = saved(tmp_path / "a.npz", dance())
    upload = "mutation($file: Upload!) { scoreLoad(file: $file, under: 50, plot: true) { id } }"
    result = graphql.finish(graphql(upload, files={"file": file})["scoreLoad"]["id"])["result"]
    plot = graphql.http.get(
        result.pop("plot"), headers={"Authorization": f"Bearer {graphql.secrets['curator']}"}
    )
    assert plot.content.startswith(b"\x89PNG")
    assert result == run("load", file, "--under", 50, "--json").json[0] | {"file": "a.npz"}


def ratings(tmp_path, text):
    (tmp_path / "ratings.csv").write_text(text)
    return [(r.difficulty, r.lf_hf, r.alpha) for r in read_ratings(tmp_path / "ratings.csv").rows]


def test_a_sheet_as_people_type_it_gives_the_clean_ones_parts(tmp_path):
    clean = ratings(tmp_path, "File,Rating,LF/HF,Alpha change\na.npz,3,2,-30\nb.npz,5,,\n")
    typed = "My study\n\nVIDEO;difficulty (0-10);lf / hf;Alpha change\na.npz;5;2,0;-0,3\n;;;\nb.npz;10;n/a;\nc.npz;;;\n"
    np.testing.assert_allclose(ratings(tmp_path, typed), clean)
    np.testing.assert_allclose(clean, [(0.6, 0.5, 0.5), (0.98, math.nan, math.nan)])
    others = ratings(tmp_path, "File,Level,Mental demand,Effort,Heart rate\na,Silver,,,\nb,,20,60,125\n")
    np.testing.assert_allclose(others, [(0.6, math.nan, math.nan), (0.4, 0.5, math.nan)])


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("File,Rating\na.npz,7\n", r"line 2: Its rating is '7'.*from 1 to 5"),
        ("File,NASA-TLX\na.npz,hard\n", "from 0 to 100"),
        ("File,Rating (0-10),Rating (1-5)\na.npz,5,5\n", "different scales"),
        ("File,Rating\n,3\n", "names no file"),
        ("File,Mood\na.npz,3\n", "rates no recording"),
    ],
)
def test_a_bad_sheet_names_its_cause(tmp_path, text, cause):
    with pytest.raises(BadInputError, match=cause):
        ratings(tmp_path, text)


@pytest.mark.parametrize(
    "heading", ["Rating 0-10", "Rating out of 10", "Rating [0-10]", "Rating （0 to 10）"]
)
def test_a_scale_is_read_however_it_is_written_and_other_columns_are_named(tmp_path, heading):
    [(difficulty, *_)] = ratings(tmp_path, f"File,Level,{heading},Mood\na.npz,1,10,calm\n")
    assert difficulty == pytest.approx(0.6)
    assert read_ratings(tmp_path / "ratings.csv").unread == ["Mood"]


def test_small_alpha_changes_are_shares_unless_the_heading_says_per_cent(tmp_path):
    assert ratings(tmp_path, "File,Alpha change\na,-0.3\nb,-1.0\n")[0][2] == pytest.approx(0.5)
    assert ratings(tmp_path, "File,Alpha change (%)\na,-0.3\n")[0][2] == pytest.approx(0.005)


def test_tuning_moves_scores_towards_the_ratings_and_says_so(run, tmp_path):
    files = [saved(tmp_path / f"{seed}.npz", dance(seed)) for seed in range(4)]
    (tmp_path / "mine.csv").write_text("File,NASA-TLX\n" + "".join(f"{file.name},0\n" for file in files))
    tuned = run(
        "load-model", "tune", tmp_path / "mine.csv", "-o", tmp_path / "mine.model", "--steps", 50, "--json"
    )
    assert tuned.json["error_after"] < tuned.json["error_before"]
    before, after = (
        run("load", files[0], "--json", *more).json[0] for more in ((), ("--model", tmp_path / "mine.model"))
    )
    assert after["score"] < before["score"] - 5
    assert after["trained_on"].startswith("Fine-tuned on 4 recordings (NASA-TLX) in mine.csv.")
