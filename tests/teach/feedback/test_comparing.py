from dataclasses import replace

import av
import numpy as np
import pytest

from ingest.syllabus.feed import starter_feed
from motion.clip import cut, mirror
from motion.feedback.faults.fault import Kind
from motion.formats.arrays import write_npz
from motion.music.synthesis import RATE, Piece
from teach.feedback.drills import remedies
from tests.graphs import feed, move
from tests.motion.feedback import injected_faults as inject
from tests.motion.feedback.test_comparison import LEGS, without
from tests.motion.feedback.test_footwork import BOX, OTHER_BOX, danced
from tests.motion.pose.studio import SIZE, solo
from tests.motion.synthetic import dance, retake, standing

COMPARE = """mutation($student: Upload!, $reference: Upload, $move: String) {
  compare(student: $student, reference: $reference, move: $move, bpm: 120) { id }
}"""


@pytest.fixture
def save(tmp_path):
    def save(name, motion):
        (tmp_path / name).write_bytes(write_npz(replace(motion, beats=None)))
        return tmp_path / name

    return save


@pytest.fixture
def files(save):
    student = inject.misplaced(dance(seed=1, bpm=100), 9, "left arm", 1).motion
    return save("student.npz", student), save("teacher.npz", dance(seed=1))


def test_two_files_get_cues_and_drills_and_start_no_database(run, files, monkeypatch):
    monkeypatch.setattr("kg.local.server.LocalServer.running", lambda _: pytest.fail("a database started"))
    result = run("compare", *files, "--json").json
    (fault,) = result["faults"]
    assert (fault["count"], fault["kind"], fault["limb"]) == (9, "angle", "left arm")
    assert (fault["fault"], fault["drill"]) == ("Misplaced limb", "Freeze and check")
    assert 80 < result["score"] < 100
    text = run("compare", *files).out
    assert fault["cue"] in text
    assert result["practice"][0]["drills"][0]["description"] in text


def test_another_dance_says_so(run, files, save):
    outcome = run("compare", save("other.npz", dance(seed=5)), files[1])
    assert "does not look like the reference's dance" in outcome.out


def test_a_held_pose_needs_no_tempo(run, save):
    pose = save("pose.npz", standing())
    assert run("compare", pose, pose, "--json").json["score"] == 100


def test_a_bad_file_is_named_with_its_cause(run, files, save, tmp_path):
    (tmp_path / "cut.npz").write_bytes(files[0].read_bytes()[:2000])
    for path, cause in (
        (save("short.npz", standing(1)), "short.npz is too short"),
        (tmp_path / "cut.npz", "cut.npz"),
        (tmp_path / "absent.bvh", "absent.bvh"),
    ):
        for pair in ((path, files[1]), (files[0], path)):
            outcome = run("compare", *pair)
            assert outcome.code == 1
            assert cause in outcome.err


def test_every_kind_has_the_same_drills_with_and_without_the_graph(services):
    shipped = remedies(None)
    assert set(shipped) == set(Kind)
    assert all(
        remedy.drills and all(drill.description for drill in remedy.drills) for remedy in shipped.values()
    )
    assert remedies(services) == shipped
    services.ingest(starter_feed())
    assert remedies(services) == shipped

    with services.changing_graph():
        services.store.write("MATCH (fault:Fault {name: 'Wrong side'}) SET fault.name = 'Other foot'")
        services.store.write("MATCH ()-[link:CORRECTS]->(:Fault {name: 'Misplaced limb'}) DELETE link")
    edited = remedies(services)
    assert (edited[Kind.SIDE].fault, edited[Kind.ANGLE].drills) == ("Other foot", [])


@pytest.mark.one_engine
def test_a_learner_is_set_no_drill_that_a_restriction_rules_out(run, services, files):
    services.ingest(starter_feed())
    run("learner", "add", "Ana", "--restriction", "sprained ankle")
    free, injured = (
        run("compare", *files, "--bpm", 120, *whose, "--json").json["practice"]
        for whose in ((), ("--learner", "Ana", "--practised", "Running Man"))
    )
    assert all(each["drills"] for each in free) and injured
    assert not any(each["drills"] for each in injured)


def test_a_move_with_a_recording_is_a_reference(run, database, files, tmp_path):
    (tmp_path / "moves.csv").write_text("Figure,Dance\nSway,Folk\nHop,Folk\n")
    assert run("ingest", "syllabus", tmp_path / "moves.csv").code == 0
    assert run("ingest", "motion", files[1], "--move", "Sway", "--bpm", 120).code == 0
    result = run("compare", files[0], "sway", "--json").json
    assert (result["reference"], [fault["count"] for fault in result["faults"]]) == (
        "Sway (Folk): teacher",
        [9],
    )
    assert "Hop (Folk) has no recording" in run("compare", files[0], "Hop").err
    assert "No move is called 'Swey'" in run("compare", files[0], "Swey").err


@pytest.mark.one_engine
def test_a_move_with_only_a_chart_is_judged_on_its_steps(run, services, save):
    def chart(role, steps):
        return f"{role}:\nCount | Step\n" + "".join(
            f"{n % 3 + 1} | {step}\n" for n, step in enumerate(steps * 3)
        )

    follower = [*BOX[3:], *BOX[:3]]
    services.ingest(feed(move("Box", chart=chart("Leader", BOX) + chart("Follower", follower))))

    def result(take):
        return run("compare", save("take.npz", take), "Box", "--json").json

    own_arms = inject.misplaced(danced(follower * 3, 80), 5, "left arm", 1, length=4).motion
    clean = result(own_arms)
    assert (clean["faults"], clean["mirrored"], clean["coverage"]) == (
        [],
        False,
        pytest.approx(0.5, abs=0.03),
    )
    assert clean["reference"].endswith("the follower's chart") and "only the steps" in clean["summary"]
    slip = result(danced([*BOX, *BOX, *BOX[:2], "LF closes to RF without weight", *OTHER_BOX[:3]], 80))
    assert slip["reference"].endswith("the leader's chart")
    assert [(fault["kind"], fault["count"]) for fault in slip["faults"]] == [("weight", 15), ("side", 16)]
    assert "no whole leg" in run("compare", save("top.npz", without(LEGS)), "Box").err


@pytest.mark.one_engine
def test_a_chart_danced_on_the_other_foot_is_not_recorded(run, services, save):
    rows = "".join(f"{n % 3 + 1} | {step}\n" for n, step in enumerate(BOX * 3))
    services.ingest(feed(move("Box", chart=f"Leader:\nCount | Step\n{rows}")))
    run("learner", "add", "Student A")
    take = inject.misplaced(danced(BOX * 3, 80), 5, "left leg", 1).motion

    def result(motion):
        return run("compare", save("take.npz", motion), "Box", "--learner", "Student A", "--json").json

    assert result(take)["recorded"]
    other = result(mirror(take))
    assert (other["mirrored"], other["not_recorded"]) == (True, "It may be another dance.")


@pytest.mark.one_engine
def test_a_part_earns_a_part_and_a_copy_earns_nothing(run, database, files, save, tmp_path):
    (tmp_path / "moves.csv").write_text("Figure,Dance\nSway,Folk\n")
    run("ingest", "syllabus", tmp_path / "moves.csv")
    run("learner", "add", "Student A")

    def attempt(motion):
        options = ("--bpm", 120, "--learner", "Student A", "--practised", "Sway", "--json")
        return run("compare", save("take.npz", motion), files[1], *options).json

    whole = retake(seed=1, bpm=100)
    copied = attempt(mirror(cut(dance(seed=1), 1, 7)))
    assert (copied["recorded"], copied["not_recorded"]) == (None, "It is a copy of the reference.")
    masteries = [attempt(cut(whole, 0, end))["recorded"]["mastery_after"] for end in (4.8, 4.8, 9.6, 4.8)]
    assert masteries[:2] == pytest.approx([55, 55], abs=2)
    assert 80 < masteries[2] == pytest.approx(masteries[3], abs=0.5)


@pytest.mark.one_engine
def test_a_fault_stays_open_until_a_take_shows_it_mended(run, database, files, save, tmp_path):
    (tmp_path / "moves.csv").write_text("Figure,Dance\nSway,Folk\n")
    run("ingest", "syllabus", tmp_path / "moves.csv")
    run("learner", "add", "Student A")

    def attempt(motion):
        """Whether lateness leads the result, and whether it is open afterwards."""
        options = ("--bpm", 120, "--learner", "Student A", "--practised", "Sway", "--json")
        result = run("compare", save("take.npz", motion), files[1], *options).json
        assert result["recorded"] and result["score"] > 70
        leads = "late" in [fault["kind"] for fault in result["focus"]]
        return leads, "Dragging behind the beat" in run("learner", "show", "Student A").out

    whole = retake(seed=1, bpm=100)
    late = worse = inject.off_time(whole, 14, late=True).motion
    for count, limb in ((1, "left arm"), (2, "left leg"), (5, "right arm"), (8, "right leg")):
        worse = inject.misplaced(worse, count, limb, 3, length=4).motion
    assert attempt(late) == (True, True)
    assert attempt(cut(whole, 0, 7.2)) == (False, True)
    assert attempt(worse) == (False, True)
    assert attempt(whole) == (False, False)


def filmed_to_music(path, joints, song_start):
    """The dancer starts at once, when the song has played for `song_start` seconds."""
    sound = Piece(120, lead_in=0).sound()[round(song_start * RATE) :][: round(len(joints) / 15 * RATE)]
    with av.open(path, "w") as container:
        video = container.add_stream("libx264", 15, {"preset": "ultrafast"}, width=SIZE[0], height=SIZE[1])
        audio = container.add_stream("aac", RATE, layout="mono")
        for picture in solo(joints):
            container.mux(video.encode(av.VideoFrame.from_ndarray(picture)))
        frame = av.AudioFrame.from_ndarray(sound.astype(np.float32)[None], "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux(video.encode() + audio.encode(frame) + audio.encode())
    return path


def test_a_shared_song_times_a_video_and_the_reference_is_read_once(run, tmp_path, monkeypatch):
    joints = dance(counts=10, fps=15).joints
    teacher = filmed_to_music(tmp_path / "teacher.mp4", joints, 2)
    student = filmed_to_music(tmp_path / "student.mp4", joints, 2.2)
    result = run("compare", student, teacher, "--json").json
    (fault,) = result["faults"]
    assert (result["timed_by"], fault["kind"]) == ("song", "late")
    assert fault["amount"] == pytest.approx(0.4, abs=0.08)

    np.savez(tmp_path / "take.npz", joints=joints, fps=15)
    monkeypatch.setattr("motion.pose.worker.sight_dancer", lambda *_, **__: pytest.fail("it was read again"))
    assert run("compare", tmp_path / "take.npz", teacher, "--json").json["score"] > 70


def test_compare_by_upload(graphql, files):
    started = graphql(COMPARE, role="teacher", files={"student": files[0], "reference": files[1]})
    result = graphql.finish(started["compare"]["id"], role="teacher")["result"]
    assert [(f["count"], f["kind"], f["drill"]) for f in result["faults"]] == [
        (9, "angle", "Freeze and check")
    ]
    assert (result["student"], result["bpm"]) == ("student.npz", 120)
    assert result["dancers"] is None

    assert "one reference" in graphql.ask(COMPARE, files={"student": files[0]})["errors"][0]["message"]
    # Through the API a name is never a path on the server.
    started = graphql(COMPARE, files={"student": files[0]}, move=str(files[1]))
    assert "No move is called" in graphql.finish(started["compare"]["id"])["error"]


def test_live_balance(graphql):
    ask = "query($frames: JSON!) { balance(frames: $frames, fps: 30) { known warning direction } }"
    upright = standing(1).joints
    leaning = upright + upright[..., 1:2] * np.array([0, 0, 0.3])
    answers = [
        graphql(ask, role="reader", frames=joints.tolist())["balance"] for joints in (upright, leaning)
    ]
    assert answers == [
        {"known": True, "warning": False, "direction": None},
        {"known": True, "warning": True, "direction": "forward"},
    ]
    assert graphql.ask(ask, frames=[[1, 2]])["errors"][0]["extensions"]["code"] == "BAD_INPUT"
