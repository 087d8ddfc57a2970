import csv
import json
import subprocess
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest

from motion.choreography.composer import compose
from motion.choreography.request import CeilingError
from motion.music.synthesis import Piece
from motion.skeleton import JOINT_NAMES
from tests.conftest import need
from tests.motion.formats.test_reading import saved
from tests.motion.synthetic import dance

THREE = Path(__file__).parents[3] / "web" / "node_modules" / "three"
PIECE = Piece(form="AB")
SHEET = """Figure,Dance,Level,Timing,Cue,Impact,Followed by
Natural Turn,Waltz,Newcomer,123 123,<script>alert(1)</script>,low,Closed Change; Natural Turn; Skip; Telemark
Closed Change,Waltz,Newcomer,,,low,Natural Turn; Closed Change; Whisk; Skip
Whisk,Waltz,Bronze,123,,low,Natural Turn; Closed Change
Skip,Waltz,Newcomer,123,,high,Natural Turn; Closed Change
Telemark,Waltz,Gold,123,,low,Natural Turn
"""


@pytest.fixture
def song(tmp_path):
    (tmp_path / "tune.wav").write_bytes(PIECE.wav())
    return tmp_path / "tune.wav"


@pytest.fixture
def waltz(tmp_path, run, database):
    (tmp_path / "sheet.csv").write_text(SHEET)
    assert run("ingest", "syllabus", tmp_path / "sheet.csv", "--json").json["rejected"] == 0
    (tmp_path / "<i>waltz.wav").write_bytes(Piece(88, 3, "AB").wav())
    return tmp_path / "<i>waltz.wav"


def names_in(routine):
    return [step["name"] for phrase in routine["phrases"] for step in phrase["steps"]]


def test_a_song_becomes_motion_with_no_style_and_no_database(run, song, tmp_path):
    made = run("choreograph", song, "-o", tmp_path / "a.npz", "--json").json
    assert made["bpm"] == pytest.approx(PIECE.bpm, abs=0.3) and 0 < made["peak_load"] <= 100
    np.testing.assert_allclose(made["beats"], PIECE.edges[:-1], atol=0.04)
    first = np.load(tmp_path / "a.npz")
    assert len(first["joints"]) / first["fps"] == pytest.approx(made["seconds"], abs=0.05)

    again = run("routine", "redo", made["id"], 2, "-o", tmp_path / "b.npz", "--json").json
    changed = (
        np.flatnonzero((np.load(tmp_path / "b.npz")["joints"] != first["joints"]).any(axis=(1, 2)))
        / first["fps"]
    )
    assert again["phrases"][1]["start"] - 0.02 < changed[0] < changed[-1] < again["phrases"][1]["end"] + 0.02
    assert run("routine", "undo", made["id"], "--json").json["phrases"] == made["phrases"]

    easy = run(
        "choreograph", song, "--style", "popping", "--max-load", 55, "--include", "basic 3", "--json"
    ).json
    assert (easy["style"], easy["ceiling"]) == ("Pop", 55) and easy["peak_load"] <= 55
    for phrase in made["phrases"]:
        assert sum(step["counts"] for step in phrase["steps"]) == phrase["counts"]
        assert all((a["name"], a["cue"]) != (b["name"], b["cue"]) for a, b in pairwise(phrase["steps"]))
    assert "Pop basic 3" in run("routine", "export", easy["id"]).out
    assert [each["id"] for each in run("routine", "list", "--json").json] == [easy["id"], made["id"]]
    assert (tmp_path / "home" / "routines").exists() and not list(tmp_path.glob("home/db/*/password"))


def test_undo_goes_back_change_by_change_and_leaves_the_name(run, song, workspace):
    def phrases(*command):
        return run("routine", *command, "--json").json["phrases"]

    made, twin = (run("choreograph", song, "--seconds", 10, "--json").json for _ in range(2))
    assert (made["name"], twin["name"]) == ("tune", "tune (2)")
    second = phrases("redo", made["id"], 1)
    # Release 0.1.0 kept its one earlier version under a name with no number.
    [kept] = workspace.root.rglob("*.before")
    kept.rename(kept.with_name(kept.name.replace(".1.", ".")))
    third = phrases("redo", made["id"], 2)
    assert run("routine", "rename", made["id"], " Spring\n show ", "--json").json["name"] == "Spring show"
    assert [phrases("undo", made["id"]) for _ in range(2)] == [second, made["phrases"]]
    assert "no earlier version" in run("routine", "undo", made["id"]).err
    assert [phrases("restore", made["id"]) for _ in range(2)] == [second, third]
    phrases("undo", made["id"]), phrases("redo", made["id"], 1)
    assert "has been undone" in run("routine", "restore", made["id"]).err
    assert run("routine", "export", made["id"]).out.startswith("Spring show\n")
    assert "not a name" in run("routine", "rename", made["id"], " ").err


def test_with_no_style_given_a_calmer_one_is_tried_before_a_ceiling_is_refused(run, song, monkeypatch):
    def too_hard_but_for_jazz(song, request):
        if request.style != "Street Jazz":
            raise CeilingError("It is too hard.", "Raise the ceiling.")
        return compose(song, request)

    monkeypatch.setattr("teach.routines.from_recordings.compose", too_hard_but_for_jazz)
    made = run("choreograph", song, "--max-load", 60, "--json").json
    assert made["style"] == "Street Jazz" and "Street Jazz was chosen" in made["notes"][0]
    assert "too hard" in run("choreograph", song, "--max-load", 60, "--style", "House").err


def test_a_recording_is_continued(run, song, tmp_path):
    opening = saved(tmp_path / "take.npz", dance(counts=8, bpm=PIECE.bpm))
    made = run("choreograph", song, "--continue", opening, "-o", tmp_path / "a.npz", "--json").json
    given, danced = (
        np.load(opening)["joints"],
        np.load(tmp_path / "a.npz")["joints"][round(made["first_count"] * 60) :],
    )
    assert np.corrcoef(given[:200, 20, 1], danced[:200, 20, 1])[0, 1] > 0.95


def test_three_js_finds_our_joints_and_the_video_has_the_music(run, song, tmp_path):
    need("node")
    made = run("choreograph", song, "--seconds", 6, "-o", tmp_path / "a.npz", "--json").json
    song.unlink()
    joints = np.load(tmp_path / "a.npz")["joints"][:-1]
    for name, unit in (("a.bvh", 0.01), ("a.glb", 1), ("a.gltf", 1)):
        assert run("routine", "export", made["id"], "-o", tmp_path / name).code == 0
        script = Path(__file__).with_name("three_joints.mjs")
        played = subprocess.check_output(
            ["node", script, THREE, tmp_path / name, "60", str(len(joints)), *JOINT_NAMES]
        )
        np.testing.assert_allclose(np.array(json.loads(played)) * unit, joints, atol=0.003)
    run("routine", "export", made["id"], "-o", tmp_path / "a.mp4")
    with av.open(tmp_path / "a.mp4") as film:
        assert film.streams.video[0].frames == pytest.approx(180, abs=2)
        assert max(np.abs(frame.to_ndarray()).max() for frame in film.decode(audio=0)) > 0.1


def test_what_cannot_be_done_is_named_and_nothing_is_written(run, song, tmp_path):
    for options, words in (
        (("--max-load", 1, "--seconds", 6), "ceiling of 1"),
        (("--max-load", 101), "not a load"),
        (("--load-curve", "easy"), "not a list of loads"),
        (("--level", "Purple"), "no known place"),
        (("--include", 3), "belong to a style"),
        (("--style", "Lock", "--include", 3, "--avoid", 3), "both to be included and avoided"),
        (("-o", tmp_path / "a.fbx"), "cannot be written"),
    ):
        refused = run("choreograph", song, "-o", tmp_path / "a.bvh", *options)
        assert refused.code == 1 and words in refused.err
    assert "would be lost" in run("choreograph", (video := song.rename(tmp_path / "a.mp4")), "-o", video).err
    assert "no routine" in run("routine", "export", "../../workspace").err
    assert not (tmp_path / "a.bvh").exists() and run("routine", "list", "--json").json == []


def test_figures_follow_the_teachers_own_syllabus(run, waltz, song, tmp_path):
    run(
        "cypher",
        "--write",
        "MATCH (a:Move {name: 'Whisk'}) CREATE (a)-[:FOLLOWED_BY {allowed: false, sources: ['aistpp']}]->(a)",
    )
    made = run(
        "choreograph",
        waltz,
        "--style",
        "waltz",
        "--level",
        "bronze",
        "--include",
        "whisk",
        "--avoid",
        "Skip",
        "-o",
        tmp_path / "a.html",
        "--json",
    ).json
    allowed = {row["Figure"]: row["Followed by"].split("; ") for row in csv.DictReader(SHEET.splitlines())}
    again = run("routine", "redo", made["id"], 2, "--through", 3, "--json").json
    for names in map(names_in, (made, again)):
        assert all(after in allowed[before] for before, after in pairwise(names))
        assert "Whisk" in names and not {"Skip", "Telemark"} & set(names)
    assert names_in(again) != names_in(made) and again["phrases"][0] == made["phrases"][0]
    assert (made["metre"], sum(step["counts"] for phrase in made["phrases"] for step in phrase["steps"])) == (
        3,
        24,
    )
    assert made["notes"] == [
        "The syllabus gives no timing in counts for Closed Change, so 3 counts are assumed."
    ]
    page = (tmp_path / "a.html").read_text()
    assert "&lt;script&gt;" in page and "<script" not in page and "<i>" not in page
    assert "no motion to write" in run("choreograph", waltz, "--style", "Waltz", "-o", tmp_path / "a.bvh").err
    assert "3 beats to the bar, and this song has 4" in run("choreograph", song, "--style", "Waltz").err
    assert "need no syllabus" in run("choreograph", song, "--style", "Polka").err


@pytest.mark.one_engine
def test_steps_that_two_figures_share_are_explained(run, database, song, tmp_path):
    (tmp_path / "sheet.csv").write_text(
        "Figure,Dance,Timing,Followed by\nBasic,Cha Cha,234&1,Three Back\n"
        "Fan,Cha Cha,234&1,Basic\nThree Back,Cha Cha,4&1 2&3 4&1,Fan\n"
    )
    run("ingest", "syllabus", tmp_path / "sheet.csv")
    sheet = run("choreograph", song, "--style", "Cha Cha").out
    assert "The first steps of Three Back are the last of the figure before" in sheet and "from 6" in sheet


@pytest.mark.one_engine
def test_a_monotonous_routine_names_the_dead_ends(run, database, song, tmp_path):
    (tmp_path / "sheet.csv").write_text(
        "Figure,Dance,Level,Timing,Followed by\nWalk,Tango,Newcomer,S,Walk; Link\n"
        "Link,Tango,Newcomer,QQ,Chase\nChase,Tango,Gold,SS,Walk\n"
    )
    run("ingest", "syllabus", tmp_path / "sheet.csv")
    assert "no way out of Link." in run("choreograph", song, "--style", "Tango", "--level", "Newcomer").out


@pytest.mark.one_engine
def test_a_learners_level_ceiling_and_restrictions_hold(run, waltz, services):
    from motion.choreography.request import UnmetRequestError
    from teach.learners.roster import add_learner
    from teach.routines.making import Choreographer
    from teach.routines.options import RoutineOptions
    from teach.viewer import OWNER

    add_learner(services, OWNER, "Learner A", max_load=60, restrictions=["no jumps"])
    made = run("choreograph", waltz, "--style", "Waltz", "--learner", "learner a", "--json")
    assert set(names_in(made.json)) <= {"Natural Turn", "Closed Change"} and made.json["ceiling"] == 60
    assert "Learner A" not in made.out
    assert "cannot be held to the restriction" in run("choreograph", waltz, "--learner", "Learner A").err
    choreographer = Choreographer(services, OWNER)
    with pytest.raises(UnmetRequestError, match="cannot be held to the restriction"):
        choreographer.revise(made.json["id"], RoutineOptions("House"))
    again = choreographer.revise(made.json["id"], RoutineOptions("Waltz", level="Gold")).summary
    assert again.ceiling == 60 and "Skip" not in {step.name for each in again.phrases for step in each.steps}


@pytest.mark.one_engine
def test_a_redo_keeps_no_figure_that_a_new_restriction_rules_out(run, waltz):
    run("learner", "add", "Ana")
    made = run(
        "choreograph", waltz, "--style", "Waltz", "--learner", "Ana", "--include", "Skip", "--json"
    ).json
    skipping = [each["number"] for each in made["phrases"] if "Skip" in names_in({"phrases": [each]})]
    run("learner", "restrict", "Ana", "no jumps")
    other = next(each["number"] for each in made["phrases"] if [each["number"]] != skipping)
    assert "now ruled out would stay" in run("routine", "redo", made["id"], other).err


@pytest.mark.one_engine
def test_real_syllabi_outrank_the_starter_in_every_dance(run, database, services, shared_data, tmp_path):
    from ingest.syllabus.feed import starter_feed
    from kg.names import match_key

    services.ingest(starter_feed())
    run("ingest", "syllabus", sheet := shared_data / "syllabi" / "ballroom.csv")
    rows, catalogue = list(csv.DictReader(sheet.read_text().splitlines())), services.catalogue()
    (tmp_path / "any.wav").write_bytes(Piece().wav())
    for style in sorted({row["Dance"] for row in rows}):
        made = run(
            "choreograph",
            tmp_path / "any.wav",
            "--style",
            style,
            "--level",
            "Bronze",
            "--metre",
            3 if "Waltz" in style else 4,
            "--json",
        ).json
        steps = [step for phrase in made["phrases"] for step in phrase["steps"]]
        keys = [
            {match_key(name) for name in (entry.name, *entry.aliases)}
            for entry in (catalogue.get(step["move_id"]) for step in steps)
        ]
        allowed = {
            (match_key(row["Figure"]), match_key(after))
            for row in rows
            if row["Dance"] == style
            for after in row["Followed by"].split(";")
        }
        assert all(
            any((a, b) in allowed for a in before for b in after) for before, after in pairwise(keys)
        ), style
        assert {step["level"] for step in steps} <= {"Newcomer", "Bronze"} and sum(
            step["counts"] for step in steps
        ) >= 56


@pytest.mark.one_engine
def test_a_routine_is_its_own_accounts_alone(graphql, song, workspace):
    def finished(mutation, **options):
        return graphql.finish(
            next(iter(graphql(mutation, role="teacher", **options).values()))["id"], role="teacher"
        )

    def get(path, role):
        return graphql.http.get(path, headers={"Authorization": f"Bearer {graphql.secrets[role]}"})

    made = finished(
        'mutation ($song: Upload!) { choreograph(song: $song, wishes: {style: "House", seed: 4}, formats: [BVH]) { id } }',
        files={"song": song},
    )["result"]
    id = made["id"]
    assert get(made["files"][0], "teacher").text.startswith("HIERARCHY")
    assert finished(f'mutation {{ redoPhrase(id: "{id}", phrase: 1) {{ id }} }}')["result"]["revision"] == 1
    assert "phrases 1 to 4" in finished(f'mutation {{ redoPhrase(id: "{id}", phrase: 9) {{ id }} }}')["error"]
    assert (
        finished(f'mutation {{ reviseRoutine(id: "{id}", wishes: {{style: "Krump", bpm: 56}}) {{ id }} }}')[
            "status"
        ]
        == "DONE"
    )
    stale = finished(f'mutation {{ reviseRoutine(id: "{id}", wishes: {{}}, revision: 1) {{ id }} }}')
    assert "changed elsewhere" in stale["error"]
    shown = graphql(
        f'{{ node(id: "{id}") {{ ... on Routine {{ style bpm music motion phrases {{ steps {{ name }} }} }} }} }}',
        role="teacher",
    )["node"]
    assert (shown["style"], round(shown["bpm"]), len(shown["phrases"])) == ("Krump", 56, 2) and shown[
        "motion"
    ]["joints"]
    assert get(shown["music"], "teacher").content == song.read_bytes()

    assert get(shown["music"], "curator").status_code == get(made["files"][0], "curator").status_code == 404
    assert graphql(f'{{ routines {{ totalCount }} node(id: "{id}") {{ id }} }}') == {
        "routines": {"totalCount": 0},
        "node": None,
    }
    for asked in (
        "redoPhrase(id: ID, phrase: 1) { id }",
        "exportRoutine(id: ID, formats: [HTML]) { id }",
        "undoRoutine(id: ID) { id }",
        "restoreRoutine(id: ID) { id }",
        'renameRoutine(id: ID, name: "Mine") { id }',
        "deleteRoutine(id: ID)",
    ):
        for role, code in (("curator", "NOT_FOUND"), ("reader", "FORBIDDEN")):
            assert (
                graphql.ask(f"mutation {{ {asked.replace('ID', json.dumps(id))} }}", role=role)["errors"][0][
                    "extensions"
                ]["code"]
                == code
            )
    graphql(f'mutation {{ deleteRoutine(id: "{id}") }}', role="teacher")
    assert not [
        *workspace.root.rglob("*.wav"),
        *workspace.root.rglob("*.routine"),
        *workspace.root.rglob("*.before"),
    ]
