from dataclasses import replace

import numpy as np
import pytest

from motion import clip
from motion.formats.retarget import retarget
from motion.formats.rigs import COCO_17
from motion.learning.bones import bone_directions
from motion.recognition.confirming import best_reference
from motion.recognition.recognizer import load_recognizer
from motion.recognition.signature import phrase_embeddings, signature_of
from motion.recognition.windows import windows_of
from motion.skeleton import Joint
from runtime.errors import BadInputError
from tests.motion.synthetic import dance, keypoints, standing


def signature(motion):
    return signature_of(windows_of(motion), load_recognizer())


def likeness(one, other):
    return signature(one).embedding @ signature(other).embedding


@pytest.mark.parametrize(
    ("change", "tolerance"),
    [
        (lambda motion: clip.turn(motion, 140), 1e-3),
        (clip.mirror, 1e-3),
        (lambda motion: clip.rescale(motion, 0.6), 1e-3),
        (lambda motion: clip.resample(motion, 25), 0.03),
        (lambda motion: retarget(keypoints(motion) * 100, COCO_17, motion.fps), 0.03),
    ],
    ids=["turned", "mirrored", "rescaled", "25 fps", "COCO"],
)
def test_the_way_a_dance_was_recorded_changes_neither_embedding_nor_style(change, tolerance):
    motion = dance(3)
    before, after = (load_recognizer().weigh(windows_of(m)).probabilities() for m in (motion, change(motion)))
    assert likeness(motion, change(motion)) > 1 - tolerance
    assert after.sum(axis=1) == pytest.approx(before.sum(axis=1), abs=2 * tolerance)


def test_longer_arms_give_the_same_bones():
    motion = dance()
    joints = motion.joints.copy()
    joints[:, Joint.LEFT_WRIST] += joints[:, Joint.LEFT_WRIST] - joints[:, Joint.LEFT_ELBOW]
    assert bone_directions(replace(motion, joints=joints)) == pytest.approx(bone_directions(motion), abs=1e-4)


def test_standing_before_and_after_the_dance_is_left_out():
    motion = dance(5)
    waiting = replace(
        motion, joints=np.pad(motion.joints, ((600, 600), (0, 0), (0, 0)), "edge"), confidence=None
    )
    assert likeness(motion, waiting) > 0.95


def test_a_gap_splits_the_windows_and_empties_its_phrase():
    motion = dance(counts=24)
    joints = motion.joints.copy()
    joints[270:450] = np.nan
    broken = replace(motion, joints=joints)
    stretches = windows_of(broken)
    assert len(stretches) == 2 and all(np.isfinite(windows).all() for windows in stretches)
    assert phrase_embeddings(broken, load_recognizer()).any(axis=1).tolist() == [True, False, True]


def test_a_recording_that_cannot_be_judged_names_its_cause():
    motion = dance()
    waist_up, flickering = np.ones((motion.frames, 24)), motion.joints.copy()
    waist_up[:, [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]] = 0.1
    flickering[::60] = np.nan
    for bad, cause in (
        (clip.cut(motion, 0, 1), "lasts 1.0 s"),
        (replace(motion, confidence=waist_up), "legs are out of view"),
        (replace(motion, joints=flickering), "never in view"),
    ):
        with pytest.raises(BadInputError, match=cause):
            windows_of(bad)


def matched(motion, references):
    found = best_reference(
        motion, signature(motion), list(map(signature, references)), references.__getitem__
    )
    return found and found[0]


def test_a_reference_matches_its_move_at_another_tempo():
    references = [dance(seed) for seed in range(4)]
    assert [matched(dance(seed, bpm=100, fps=30), references) for seed in range(5)] == [0, 1, 2, 3, None]
    assert matched(standing(), references) is None


def test_of_two_mirror_images_the_reference_on_the_same_side_wins():
    left, right = dance(2), clip.mirror(dance(2))
    assert matched(dance(2, bpm=110), [left, right]) == 0
    assert matched(clip.mirror(dance(2, bpm=110)), [left, right]) == 1
    assert matched(right, [left]) == 0


@pytest.mark.parametrize("order", [(1, 0, 3, 2), (2, 3, 0, 1), (3, 2, 1, 0)])
def test_the_same_steps_in_another_order_are_another_move(order):
    parts = np.split(dance(2).joints, 4)
    other = clip.Motion(np.concatenate([parts[part] for part in order]), 60)
    assert matched(other, [dance(2)]) is None
    assert matched(other, [dance(2), other]) == 1
