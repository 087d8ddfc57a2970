"""The one motion type, checked once, and the plain ways to change it."""

from dataclasses import dataclass, replace

import numpy as np

from motion.skeleton import JOINT_COUNT, MIRROR_ORDER, Array, mirrored, turned
from runtime.errors import BadInputError, LimitError

# Of a song or a routine, and of a recording, which may be a whole class.
MAX_SECONDS, MAX_RECORDING_SECONDS = 30 * 60, 65 * 60
MIN_FPS, MAX_FPS = 5, 1000
# A joint below this confidence was guessed, not seen, and no feedback speaks of it.
SEEN = 0.5


@dataclass(frozen=True, eq=False, init=False)
class Motion:
    """One dancer, in metres, y up, with the floor at 0.

    `joints` is (frames, 24, 3), NaN where a point is missing. `confidence` is (frames, 24), from 0 to 1,
    and 0 where a point is missing. `beats` holds the second at which each count starts, when known.
    """

    joints: Array
    fps: float
    confidence: Array
    beats: Array | None

    def __init__(
        self, joints: Array, fps: float, confidence: Array | None = None, beats: Array | None = None
    ) -> None:
        joints = np.asarray(joints, np.float32)
        confidence = np.ones(joints.shape[:2]) if confidence is None else np.asarray(confidence)
        beats = None if beats is None else np.asarray(beats, np.float64)
        _check(joints, fps, confidence, beats)
        if not np.isfinite(joints).all():
            present = np.isfinite(joints).all(axis=-1, keepdims=True)
            joints = np.where(present, joints, np.float32("nan"))
            confidence = confidence * np.squeeze(present, axis=-1)
        object.__setattr__(self, "joints", joints)
        object.__setattr__(self, "fps", float(fps))
        object.__setattr__(self, "confidence", confidence.astype(np.float32, copy=False))
        object.__setattr__(self, "beats", beats)

    @property
    def frames(self) -> int:
        return len(self.joints)

    @property
    def seconds(self) -> float:
        return self.frames / self.fps

    @property
    def bpm(self) -> float | None:
        return None if self.beats is None else 60 / float(np.median(np.diff(self.beats)))


def _check(joints: Array, fps: float, confidence: Array, beats: Array | None) -> None:
    problems = []
    if joints.shape[1:] != (JOINT_COUNT, 3) or not len(joints):
        problems.append(f"its joints have the shape {joints.shape}, not frames × {JOINT_COUNT} × 3")
    if not MIN_FPS <= fps <= MAX_FPS:
        problems.append(f"its frame rate, {fps:g}, is not between {MIN_FPS} and {MAX_FPS}")
    if confidence.shape != joints.shape[:2] or not ((confidence >= 0) & (confidence <= 1)).all():
        problems.append("its confidence is not one number from 0 to 1 for each joint of each frame")
    if beats is not None and not (
        beats.ndim == 1 and len(beats) > 1 and np.isfinite(beats).all() and (np.diff(beats) > 0).all()
    ):
        problems.append("its beats are not two or more rising times")
    if problems:
        raise BadInputError(f"The motion cannot be used: {'; '.join(problems)}.", "Export it again.")
    check_length(len(joints) / fps)


def check_length(seconds: float) -> None:
    if seconds > MAX_RECORDING_SECONDS:
        raise LimitError(
            f"The recording lasts {seconds / 60:.0f} minutes, "
            f"and the limit is {MAX_RECORDING_SECONDS // 60}.",
            "Cut it into shorter parts.",
        )


def sample(values: Array, positions: Array) -> Array:
    """`values` (frames, ...) at fractional frame `positions` of any shape, held at both ends."""
    positions = np.clip(positions, 0, len(values) - 1)
    before, after = np.floor(positions).astype(int), np.ceil(positions).astype(int)
    share = (positions - before).astype(values.dtype).reshape(positions.shape + (1,) * (values.ndim - 1))
    start = values[before]
    blended: Array = start + share * (values[after] - start)
    return blended


def at_times(motion: Motion, seconds: Array, fps: float, beats: Array | None = None) -> Motion:
    """A motion whose frames show `motion` at the given times."""
    positions = seconds * motion.fps
    return Motion(sample(motion.joints, positions), fps, sample(motion.confidence, positions), beats)


def resample(motion: Motion, fps: float) -> Motion:
    if fps == motion.fps:
        return motion
    return at_times(motion, np.arange(max(1, round(motion.seconds * fps))) / fps, fps, motion.beats)


def cut(motion: Motion, start: float, end: float) -> Motion:
    """The part between two times, with the beats that fall in it."""
    first, last = max(0, round(start * motion.fps)), round(end * motion.fps)
    beats = None
    if motion.beats is not None:
        frames = np.round(motion.beats * motion.fps)
        inside = motion.beats[(frames >= first) & (frames < last)] - first / motion.fps
        beats = inside if len(inside) > 1 else None
    return Motion(motion.joints[first:last], motion.fps, motion.confidence[first:last], beats)


def mirror(motion: Motion) -> Motion:
    return replace(motion, joints=mirrored(motion.joints), confidence=motion.confidence[:, MIRROR_ORDER])


def turn(motion: Motion, degrees: float) -> Motion:
    """Turned about the vertical axis, to the dancer's left."""
    return replace(motion, joints=turned(motion.joints, np.radians(degrees)))


def rescale(motion: Motion, factor: float) -> Motion:
    return replace(motion, joints=motion.joints * factor)


def on_the_floor(joints: Array) -> Array:
    """`joints` raised or lowered so that the floor, where the lowest joint usually rests, is at 0."""
    lowest = np.fmin.reduce(joints[..., 1], axis=1)
    lowest = lowest[np.isfinite(lowest)]
    floor = np.quantile(lowest, 0.25) if len(lowest) else 0
    return joints - np.array([0, floor, 0], joints.dtype)
