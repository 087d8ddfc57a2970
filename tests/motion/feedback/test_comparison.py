from dataclasses import replace

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from motion.beats import with_beats
from motion.clip import Motion, cut, mirror, resample, rescale, turn
from motion.feedback.comparison import compare
from motion.feedback.faults.evidence import counted_from_first_move
from motion.formats.reading import read_motion
from motion.formats.retarget import retarget
from motion.formats.rigs import COCO_17
from motion.skeleton import Joint
from runtime.errors import BadInputError, LimitError
from tests.motion.feedback import injected_faults as inject
from tests.motion.synthetic import dance, keypoints, retake, standing

REFERENCE = dance(seed=1)
SLOWER = dance(seed=1, bpm=100, fps=30)
LEFT_ARM = [Joint.LEFT_ELBOW, Joint.LEFT_WRIST, Joint.LEFT_HAND]
LEGS = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
UPPER_BODY = [joint for joint in Joint if joint >= Joint.NECK]


def waiting(motion, before, after):
    """The dancer stands in the first pose, and later in the last."""
    frames = (round(before * motion.fps), round(after * motion.fps))
    return Motion(np.pad(motion.joints, (frames, (0, 0), (0, 0)), "edge"), motion.fps)


def without(joints, motion=SLOWER):
    confidence = motion.confidence.copy()
    confidence[:, joints] = 0
    return replace(motion, confidence=confidence)


def told(result):
    return [(fault.kind, fault.count, fault.last_count, fault.limb) for fault in result.faults]


@settings(max_examples=25)
@given(
    seed=st.integers(0, 99),
    bpm=st.integers(60, 170),
    fps=st.sampled_from([15, 25, 30, 120]),
    degrees=st.integers(0, 359),
    size=st.floats(0.5, 1.3),
    mirrored=st.booleans(),
    idle=st.tuples(st.floats(0, 6), st.floats(0, 6)),
)
def test_the_same_dance_has_no_faults_however_it_is_recorded(seed, bpm, fps, degrees, size, mirrored, idle):
    student = rescale(turn(waiting(dance(seed, bpm=bpm, fps=fps), *idle), degrees), size)
    result = compare(mirror(student) if mirrored else student, dance(seed))
    assert (result.faults, result.mirrored, result.same_dance) == ([], mirrored, True)
    assert result.score > 97
    assert result.tempo == pytest.approx(bpm / 120, abs=0.02)
    assert result.counts[4].student_seconds == pytest.approx(idle[0] + 4 * 60 / bpm, abs=0.1)


def test_a_wait_in_the_reference_is_not_judged():
    waits = with_beats(waiting(REFERENCE, 3, 3), 120)
    for reference, first in ((waits, 7), (counted_from_first_move(waits), 1)):
        result = compare(SLOWER, reference)
        assert (result.faults, len(result.counts)) == ([], 16)
        assert (result.counts[0].count, result.counts[0].reference_seconds) == (first, 3)


def test_another_rig_is_no_fault():
    result = compare(retarget(keypoints(SLOWER), COCO_17, 30), REFERENCE)
    assert result.faults == []
    assert result.score > 95


def test_a_student_who_dances_it_three_times_is_judged_once():
    result = compare(Motion(np.tile(SLOWER.joints, (3, 1, 1)), 30), REFERENCE)
    assert (result.faults, len(result.counts)) == ([], 16)


def test_a_long_dance_is_followed_through_a_drifting_tempo():
    reference = dance(seed=2, counts=480, fps=30)
    frames = np.cumsum(1 + 0.04 * np.sin(np.linspace(0, 2 * np.pi, reference.frames))).astype(int)
    result = compare(Motion(reference.joints[frames.clip(max=reference.frames - 1)], 30), reference)
    assert result.faults == []
    assert result.score > 95


@pytest.mark.parametrize("seed", range(2, 6))
def test_another_dance_scores_low_and_gets_no_cues(seed):
    result = compare(dance(seed), REFERENCE)
    assert (result.same_dance, result.faults) == (False, [])
    assert result.score < 30


def test_standing_still_scores_nothing():
    assert compare(standing(8), REFERENCE).score < 5


@pytest.mark.parametrize(
    ("injected", "words"),
    [
        (inject.off_time(SLOWER, 6, late=True, shows=0), "of a count late"),
        (inject.off_time(SLOWER, 6, late=False, shows=0), "of a count early"),
        (inject.misplaced(SLOWER, 9, "left arm", 1), "your left arm"),
        (inject.misplaced(SLOWER, 9, "right leg", 2), "your right leg"),
        (inject.too_small(SLOWER, 5, "right arm", swings=0), "Your right arm goes only"),
        (inject.other_side(SLOWER, 4, shows=0), "other"),
        (inject.stands_through(SLOWER, 11, shows=0), "missing"),
        (inject.leaves_out(SLOWER, 7, shows=0), "These 2 counts are missing"),
        (inject.leans(SLOWER, 5, backward=True), "tips backward"),
        (inject.leans(SLOWER, 5, backward=False), "tips forward"),
    ],
    ids=lambda value: getattr(value, "kind", ""),
)
def test_a_fault_is_told_on_its_count_and_limb(injected, words):
    result = compare(turn(replace(injected.motion, beats=None), 130), REFERENCE)
    (fault,) = [fault for fault in result.faults if fault.kind == injected.kind]
    assert abs(fault.count - injected.counts[0]) <= 1
    assert abs(fault.last_count - injected.counts[-1]) <= 1
    assert injected.limb in (None, fault.limb)
    assert words in fault.cue
    assert all(abs(other.count - fault.count) <= 2 for other in result.faults)
    assert 60 < result.score < 99


def test_left_and_right_are_the_students_own():
    student = mirror(inject.misplaced(SLOWER, 9, "left arm", 1).motion)
    assert told(compare(student, REFERENCE)) == [("angle", 9, 10, "right arm")]


def test_an_arm_held_low_throughout_is_told_to_go_higher():
    held = standing(4)
    joints = held.joints.copy()
    reach = joints[:, LEFT_ARM, 0] - joints[:, [Joint.LEFT_SHOULDER], 0]
    joints[:, LEFT_ARM, :2] -= reach[..., None] * [1 - np.cos(np.pi / 4), np.sin(np.pi / 4)]
    (fault,) = compare(replace(held, joints=joints), with_beats(held, 60)).faults
    assert (fault.count, fault.last_count, fault.cue) == (1, 4, "Take your left arm about 45° higher.")


def test_facing_the_wrong_way_is_told():
    joints = SLOWER.joints.copy()
    joints[108:180] = turn(SLOWER, 90).joints[108:180]
    (fault,) = compare(replace(SLOWER, joints=joints), REFERENCE).faults
    assert (fault.count, fault.last_count, fault.limb) == (7, 10, "body")
    assert "90° to your right" in fault.cue


def test_a_stop_in_the_middle_is_one_fault():
    frames = np.concatenate([np.arange(144), np.full(54, 144), np.arange(144, SLOWER.frames)])
    (fault,) = compare(Motion(SLOWER.joints[frames], 30), REFERENCE).faults
    assert (fault.kind, fault.count) == ("late", 9)
    assert "3 counts" in fault.cue


@pytest.mark.parametrize(("start", "end", "outside"), [(0, 4.8, (9, 16)), (2.4, 9.6, (1, 4))])
def test_counts_outside_the_clip_are_unseen(start, end, outside):
    result = compare(cut(retake(seed=1, bpm=100, fps=30), start, end), REFERENCE)
    assert (result.faults, result.copy) == ([], False)
    assert [(each.count, each.last_count, each.limb) for each in result.unseen] == [(*outside, "whole body")]
    assert result.coverage == pytest.approx(1 - (outside[1] - outside[0] + 1) / 16, abs=0.02)
    assert result.score > 97


def test_an_ending_that_the_student_stands_through_is_skipped():
    assert told(compare(waiting(cut(SLOWER, 0, 7.2), 0, 3), REFERENCE)) == [("skipped", 13, 16, None)]


def test_a_wait_before_a_part_of_the_dance_is_no_skip():
    assert compare(waiting(cut(SLOWER, 4.8, 9.6), 2, 0), REFERENCE).faults == []


@settings(max_examples=40)
@given(
    seed=st.integers(0, 99),
    counts=st.sampled_from([16, 64]),
    start=st.floats(0, 0.7),
    length=st.floats(0.27, 1),
    fps=st.sampled_from([24, 30, 60]),
    mirrored=st.booleans(),
    hidden=st.sampled_from([[], LEGS, [*LEGS, Joint.LEFT_HIP, Joint.RIGHT_HIP, Joint.PELVIS], UPPER_BODY]),
)
@example(seed=1, counts=64, start=0, length=1, fps=24, mirrored=True, hidden=[])
def test_a_copy_gets_no_fault_however_it_is_cut(seed, counts, start, length, fps, mirrored, hidden):
    reference = dance(seed, counts)
    start *= reference.seconds
    part = without(hidden, resample(cut(reference, start, start + length * reference.seconds), fps))
    result = compare(mirror(part) if mirrored else part, reference)
    assert (result.faults, result.copy, result.mirrored, result.tempo) == ([], True, mirrored, 1)
    assert result.score > 97
    for count in result.counts:
        own = count.reference_seconds - start
        assert count.student_seconds == pytest.approx(np.clip(own, 0, part.seconds), abs=0.07)
        assert (count.score is None) == (not 0 < own + 0.25 < part.seconds) or min(
            abs(own + 0.25 - end) for end in (0, part.seconds)
        ) < 0.1


@pytest.mark.parametrize(("seed", "first"), [(0, 7), (3, 4)])
def test_both_counts_of_a_standstill_are_told(seed, first):
    student = inject.stands_through(dance(seed, bpm=100, fps=30), first).motion
    assert ("skipped", first, first + 1, None) in told(compare(student, dance(seed)))


def test_a_held_count_does_not_hide_a_small_range():
    reference, student = (inject.stands_through(dance(seed=1, bpm=bpm), 6).motion for bpm in (120, 100))
    student = inject.too_small(student, 5, "left arm", swings=0).motion
    assert ("range", "left arm") in [(fault.kind, fault.limb) for fault in compare(student, reference).faults]


@pytest.mark.parametrize("speed", [0.6, 0.9, 1.04, 1.5])
def test_a_copy_is_known_at_another_speed(speed):
    part = cut(REFERENCE, 1, 7)
    played = resample(Motion(part.joints, part.fps * speed), 30)
    assert compare(mirror(played), REFERENCE).copy
    assert not compare(retake(seed=1, bpm=120 * speed), REFERENCE).copy


@pytest.mark.parametrize(("hidden", "limb"), [(LEGS, "left arm"), (UPPER_BODY, "right leg")])
def test_half_a_body_is_judged_on_that_half(hidden, limb):
    student = inject.misplaced(inject.misplaced(SLOWER, 9, "left arm", 1).motion, 9, "right leg", 2).motion
    result = compare(without(hidden, student), REFERENCE)
    assert told(result) == [("angle", 9, 10, limb)]
    assert result.coverage == pytest.approx(0.5, abs=0.02)


def test_three_things_lead_and_one_went_well():
    student = dance(seed=1, counts=32, bpm=100)
    for count, limb in ((2, "left arm"), (6, "right arm"), (10, "right leg"), (14, "right arm")):
        student = inject.misplaced(student, count, limb, 1).motion
    result = compare(inject.stands_through(student, 19, shows=0).motion, dance(seed=1, counts=32))
    assert len(result.faults) > len(result.focus) == 3
    assert result.focus[0].kind == "skipped"
    assert [len(each.also) for each in result.focus if each.limb == "right arm"] == [1]
    assert result.went_well.endswith("–32 match the reference well.")


def test_what_another_reference_does_is_no_fault():
    student = inject.misplaced(inject.misplaced(SLOWER, 9, "left arm", 1).motion, 4, "right leg", 2).motion
    other = mirror(inject.misplaced(dance(seed=1, bpm=110), 9, "left arm", 1).motion)
    assert told(compare(student, REFERENCE, others=[other, dance(seed=2)])) == [("angle", 4, 5, "right leg")]


def test_a_limb_that_is_wrong_for_half_the_dance_is_not_taken_for_a_free_one():
    student = inject.misplaced(SLOWER, 3, "left arm", 1, length=7).motion
    assert told(compare(student, REFERENCE)) == [("angle", 3, 9, "left arm")]


@pytest.mark.parametrize("hidden_in", ["student", "reference"])
def test_nothing_is_said_of_a_limb_that_was_not_seen(hidden_in):
    student = inject.misplaced(SLOWER, 9, "left arm", 1).motion
    motions = {"student": student, "reference": REFERENCE}
    confidence = motions[hidden_in].confidence.copy()
    confidence[len(confidence) * 7 // 16 : len(confidence) * 11 // 16, LEFT_ARM] = 0.3
    motions[hidden_in] = replace(motions[hidden_in], confidence=confidence)
    result = compare(**motions)
    assert result.faults == []
    assert [(each.count, each.last_count, each.limb) for each in result.unseen] == [(8, 11, "left arm")]


def test_counts_out_of_view_are_neither_skipped_nor_scored():
    joints = SLOWER.joints.copy()
    joints[108:180] = np.nan
    result = compare(Motion(joints, 30), REFERENCE)
    assert result.faults == []
    assert [count.count for count in result.counts if count.score is None] == [7, 8, 9, 10]
    assert result.score > 97


@pytest.mark.parametrize(
    ("student", "cause"),
    [
        (cut(SLOWER, 0, 1), "too short"),
        (without(list(Joint)), "no person"),
        (
            without([Joint.NECK, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, Joint.LEFT_WRIST, Joint.RIGHT_WRIST]),
            "no whole arm or leg",
        ),
    ],
)
def test_bad_input_gets_its_cause(student, cause):
    with pytest.raises(BadInputError, match=cause):
        compare(student, REFERENCE)


def test_a_recording_past_the_limit_is_refused():
    with pytest.raises(LimitError, match="at most 10"):
        compare(standing(601, fps=5), REFERENCE)


@settings(max_examples=40)
@given(st.floats(1.6, 8), st.floats(1.6, 8), st.integers(30, 300), st.integers(5, 60), st.floats(0, 0.5))
def test_any_two_lengths_and_gaps_give_a_result_or_its_cause(own, asked, bpm, fps, gap):
    joints = resample(cut(dance(seed=2), 0, 2 * own), fps).joints.copy()
    joints[: int(gap * len(joints)), LEFT_ARM] = np.nan
    try:
        result = compare(Motion(joints, fps), with_beats(cut(REFERENCE, 0, asked), bpm))
    except BadInputError as error:
        assert "the same limbs at the same time" in error.cause
        return
    assert 0 <= result.score <= 100
    assert all(1 <= fault.count <= fault.last_count <= len(result.counts) for fault in result.faults)


def test_real_recordings_match_themselves_and_not_each_other(shared_data):
    names = sorted(path for path in (shared_data / "bvh").glob("*.bvh") if "kinect" not in path.name)[:4]
    for path in names:
        motion = read_motion(path)
        result = compare(mirror(turn(resample(waiting(motion, 2, 1), 25), 70)), with_beats(motion))
        assert (path.name, result.faults) == (path.name, [])
        assert result.score > 95
    assert not compare(read_motion(names[0]), with_beats(dance())).same_dance


def test_a_glimpse_of_the_student_is_too_little_to_judge():
    joints = dance(bpm=100).joints.copy()
    joints[95:] = np.nan
    with pytest.raises(BadInputError, match="of 16 counts"):
        compare(Motion(joints, 60), dance())
