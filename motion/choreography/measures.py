"""How well motion at 60 frames a second keeps the beat and obeys physics, and how new it is."""

from collections.abc import Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import argrelmin

from motion.choreography.fid import FPS
from motion.choreography.figures import facing_front
from motion.clip import Motion
from motion.counts import PHRASE_COUNTS, joints_by_count
from motion.skeleton import Array, Joint, mirrored

# Metres a second: below this mean joint speed, the dancer pauses.
PAUSE = 0.25
# A ball of the foot this near to the floor is on it.
ON_THE_FLOOR = 0.05
_FEET = [Joint.LEFT_FOOT, Joint.RIGHT_FOOT]


def body_speed(joints: Array) -> Array:
    speed: Array = np.linalg.norm(np.diff(joints, axis=0), axis=-1).mean(axis=1) * FPS
    return speed


def beat_alignment(motion: Motion, shifts: Sequence[float] = (0,)) -> float:
    """The mean over beats of exp(-d²/18), d in frames to the nearest slowest moment. Shifts are in counts."""
    assert motion.beats is not None
    (accents,) = argrelmin(gaussian_filter1d(body_speed(motion.joints), 5))
    beats = (motion.beats[:, None] + np.multiply(shifts, np.diff(motion.beats).mean())).ravel() * FPS
    gaps = np.abs(beats[beats < motion.frames, None] - accents).min(axis=1, initial=np.inf)
    return float(np.exp(-(gaps**2) / 18).mean())


def pausing(motion: Motion) -> float:
    """The share of frames. Smoothing keeps the capture's noise from passing for movement."""
    return float((body_speed(gaussian_filter1d(motion.joints, 1, axis=0)) < PAUSE).mean())


def foot_sliding(motion: Motion) -> float:
    """Metres a second along the floor, of the balls of feet that are on it."""
    feet = motion.joints[:, _FEET]
    down = np.maximum(feet[1:, :, 1], feet[:-1, :, 1]) < ON_THE_FLOOR
    speeds = np.linalg.norm(np.diff(feet, axis=0)[..., ::2], axis=-1) * FPS
    return float(speeds[down].mean()) if down.any() else 0.0


def jerk(motion: Motion) -> float:
    """The mean size of a joint's third derivative, in metres a second cubed."""
    return float(np.linalg.norm(np.diff(motion.joints, 3, axis=0), axis=-1).mean() * FPS**3)


class Repertoire:
    """Recorded dance and its mirror image, to be searched from every count."""

    def __init__(self, motions: Sequence[Motion]) -> None:
        takes = [_by_count(motion) for motion in motions]
        takes += [mirrored(take) for take in takes]
        self._counts = np.concatenate(takes).reshape(sum(map(len, takes)), -1)
        self._left = np.concatenate([np.arange(len(take), 0, -1) for take in takes])
        self._sizes = (self._counts**2).sum(axis=1)

    def distances(self, motion: Motion, counts: int = PHRASE_COUNTS) -> Array:
        """From each run of `counts` to the nearest recorded one: root mean square metres a joint."""
        own = _by_count(motion)
        rows = own.reshape(len(own), -1)
        squares = (rows**2).sum(axis=1)[:, None] + self._sizes - 2 * rows @ self._counts.T
        starts = np.flatnonzero(self._left >= counts)
        sums = sum(squares[count::counts][: len(rows) // counts, starts + count] for count in range(counts))
        nearest: Array = np.sqrt(np.min(sums, axis=1).clip(0) / (counts * rows.shape[1] / 3))
        return nearest


def _by_count(motion: Motion) -> Array:
    """Poses from the pelvis, so that neither place nor tempo makes a phrase new."""
    joints = joints_by_count(Motion(facing_front(motion.joints), motion.fps, beats=motion.beats), 6)
    poses: Array = joints - joints[..., :1, :]
    return poses
