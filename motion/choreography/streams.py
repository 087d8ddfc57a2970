"""A figure as two streams that can be danced apart: the body with its legs, and the arms on its chest."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from motion.choreography.figures import ALONG_THE_FLOOR, COUNTS, FRAMES_A_COUNT
from motion.choreography.model import Vocabulary
from motion.skeleton import REST_JOINTS, Array, Joint, frame_of, unit

BODY, ARMS = 0, 1
ARM_JOINTS = slice(Joint.LEFT_ELBOW, None)
_SHOULDERS = [Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER] * 3
HANDS = [Joint.LEFT_HAND, Joint.RIGHT_HAND]
FEET = [Joint.LEFT_FOOT, Joint.RIGHT_FOOT]
_BODY_JOINTS = [
    *(Joint.PELVIS, Joint.HEAD, Joint.LEFT_SHOULDER, Joint.RIGHT_SHOULDER),
    *(Joint.LEFT_KNEE, Joint.RIGHT_KNEE, Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE, *FEET),
]
# At a join, a velocity counts as the distance that it covers in this share of a count.
_MOMENTUM = 0.2
# A hand this low bears weight, or is about to.
_HAND_DOWN = 0.25
_ARM = 0.8


def chest_of(joints: Array) -> Array:
    across = joints[..., Joint.LEFT_SHOULDER, :] - joints[..., Joint.RIGHT_SHOULDER, :]
    return frame_of(across, joints[..., Joint.NECK, :] - joints[..., Joint.SPINE1, :])


def arms_of(joints: Array) -> Array:
    """Elbows, wrists and hands from their shoulders, along the chest's axes: (..., 6, 3)."""
    arms: Array = (joints[..., ARM_JOINTS, :] - joints[..., _SHOULDERS, :]) @ chest_of(joints)
    return arms


def _streams_of(joints: Array) -> tuple[Array, Array]:
    return joints[..., _BODY_JOINTS, :] - joints[..., :1, :] * ALONG_THE_FLOOR, arms_of(joints)


def moment(frames: Array, frames_a_count: float) -> Array:
    """What must agree at a join, from (..., 2, 24, 3) neighbouring frames: (2 streams, ..., numbers).

    The squared distance between two moments is a mean over joints, in square metres.
    """
    step = frames[..., 1, :, :] - frames[..., 0, :, :]
    body, arms = _streams_of(frames)
    rows = []
    for poses, change in ((body, step[..., _BODY_JOINTS, :]), (arms, np.diff(arms, axis=-3)[..., 0, :, :])):
        both = np.concatenate([poses.mean(axis=-3), change * frames_a_count * _MOMENTUM], axis=-1)
        row = np.zeros((*both.shape[:-2], len(_BODY_JOINTS), 6), np.float32)
        row[..., : both.shape[-2], :] = both / np.sqrt(both.shape[-2])
        rows.append(row.reshape(*row.shape[:-2], -1))
    return np.array(rows)


def gaps(ones: Array, others: Array) -> Array:
    """Distances between rows: (..., m, numbers) and (..., n, numbers) -> (..., m, n)."""
    squares = (ones**2).sum(axis=-1)[..., None] + (others**2).sum(axis=-1)[..., None, :]
    distances: Array = np.sqrt((squares - 2 * ones @ others.swapaxes(-1, -2)).clip(0))
    return distances


STANDING = moment(np.array([REST_JOINTS, REST_JOINTS]), 1)


@dataclass(frozen=True, eq=False)
class Streams:
    """What the search knows of each token of a vocabulary. A first axis of 2 is for BODY and ARMS."""

    vocabulary: Vocabulary
    arms: Array
    chests: Array
    # (2, tokens, numbers), and the same after one count and after two.
    starts: Array
    ends: dict[int, Array]
    # (2, tokens, tokens), by the counts danced of the first.
    joins: dict[int, Array]
    # (tokens, 3), by the counts danced.
    travel: dict[int, Array]
    # (2, tokens): metres a count.
    pace: Array
    # (2, tokens, tokens): how unlike two tokens are in character, whichever side they are danced to.
    unlikeness: Array
    # (2, tokens, tokens): above 0 where two tokens work the same side of the body.
    same_side: Array
    # (tokens, tokens): how unlike two trunks are carried, and so how badly one's arms would suit the other.
    misfit: Array
    # (tokens, tokens): metres between two tokens' arms.
    arm_gaps: Array
    # The arms of these carry the body, and are never exchanged.
    on_hands: NDArray[np.bool_]
    # The share of each token that is spent off the floor.
    flight: Array
    # (tokens, FRAMES - 1): the mean speed of all joints, in metres a count.
    speeds: Array
    # The sharpest acceleration of any joint, or of a hand held out from the chest, in metres a count squared.
    jolt: Array

    def figures(self, tokens: NDArray[np.intp]) -> Array:
        """(figures, 2) tokens of body and arms -> (figures, FRAMES, 24, 3)."""
        joints = self.vocabulary.joints[tokens[:, BODY]]
        arms = self.arms[tokens[:, ARMS]] @ self.chests[tokens[:, BODY]].swapaxes(-1, -2)
        joints[:, :, ARM_JOINTS] = joints[:, :, _SHOULDERS] + arms
        return joints


@lru_cache(maxsize=10)
def streams_of(vocabulary: Vocabulary) -> Streams:
    joints, tokens = vocabulary.joints, len(vocabulary.joints)
    last = {counts: counts * FRAMES_A_COUNT for counts in range(1, COUNTS + 1)}
    starts = moment(joints[:, :2], FRAMES_A_COUNT)
    ends = {counts: moment(joints[:, end - 1 : end + 1], FRAMES_A_COUNT) for counts, end in last.items()}
    body, arms = _streams_of(joints)
    steps = np.diff(joints[:, :, _BODY_JOINTS], axis=1), np.diff(arms, axis=1)
    chests = chest_of(joints)
    # Which way is up as the chest sees it, how the chest swings, and how high and how lively the body is.
    swing = np.einsum("tfij,tfik->tfjk", chests[:, :-4:4], chests[:, 4::4])[..., (0, 0, 1), (1, 2, 2)]
    carriage = np.hstack(
        [part.reshape(tokens, -1) for part in (chests[:, ::4, 1], swing, 2 * joints[:, ::4, Joint.PELVIS, 1])]
    ) / np.sqrt(np.float32(8))
    reached = np.concatenate([joints, _ARM * chests.swapaxes(-1, -2)], axis=2)
    paths = arms[:, ::4].reshape(tokens, -1) / np.sqrt(np.float32(8 * 6))
    characters, sides = zip(*map(_traits, (body, arms), steps, [vocabulary] * 2), strict=True)
    return Streams(
        vocabulary,
        arms,
        chests,
        starts,
        ends,
        {counts: gaps(end, starts) for counts, end in ends.items()},
        {counts: joints[:, end, Joint.PELVIS] * ALONG_THE_FLOOR for counts, end in last.items()},
        np.array([np.linalg.norm(step, axis=-1).mean(axis=(1, 2)) * FRAMES_A_COUNT for step in steps]),
        np.array([gaps(rows, rows) for rows in characters]),
        np.array([rows @ rows.T for rows in sides]),
        gaps(carriage, carriage),
        gaps(paths, paths),
        joints[:, :, HANDS, 1].min(axis=(1, 2)) < _HAND_DOWN,
        (joints[..., 1].min(axis=2) > 0.08).mean(axis=1),
        np.linalg.norm(np.diff(joints, axis=1), axis=-1).mean(axis=2) * FRAMES_A_COUNT,
        np.linalg.norm(np.diff(reached, 2, axis=1), axis=-1).max(axis=(1, 2)) * FRAMES_A_COUNT**2,
    )


def _traits(poses: Array, steps: Array, vocabulary: Vocabulary) -> tuple[Array, Array]:
    """Each joint's usual height, reach and speeds: what both sides share, and how they differ."""
    reach = np.linalg.norm(poses * ALONG_THE_FLOOR, axis=-1), np.abs(unit(poses)[..., 0])
    speeds = np.linalg.norm(steps * ALONG_THE_FLOOR, axis=-1), np.abs(steps[..., 1])
    rows = np.hstack([values.mean(axis=1) for values in (poses[..., 1], *reach, *speeds)])
    return _standardised(rows + rows[vocabulary.mirrors]), _standardised(rows - rows[vocabulary.mirrors])


def _standardised(rows: Array) -> Array:
    """Scaled so that the usual distance between two rows is 1."""
    scaled: Array = (rows - rows.mean(axis=0)) / (rows.std(axis=0) + 1e-4) / (2 * rows.shape[1]) ** 0.5
    return scaled
