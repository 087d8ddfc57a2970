"""Physical clean-up: bones of one length, feet where they were planted, and nothing under the floor."""

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.signal import find_peaks

from motion.choreography.streams import ARM_JOINTS, FEET
from motion.choreography.timing import FPS
from motion.reaching import covering, reach, steadied
from motion.skeleton import (
    BONE_LENGTHS,
    BONES,
    JOINT_COUNT,
    PARENTS,
    REST_OFFSETS,
    Array,
    Joint,
    frame_of,
    unit,
)

_HIPS = [Joint.LEFT_HIP, Joint.RIGHT_HIP]
_KNEES = [Joint.LEFT_KNEE, Joint.RIGHT_KNEE]
_ANKLES = [Joint.LEFT_ANKLE, Joint.RIGHT_ANKLE]
_THIGH, _SHIN, _FOOT = BONE_LENGTHS[[Joint.LEFT_KNEE, Joint.LEFT_ANKLE, Joint.LEFT_FOOT]]
# The bones from each of these joints turn as one: to the left, to the right and upwards.
_BLOCKS = (
    (Joint.LEFT_HIP, Joint.RIGHT_HIP, Joint.SPINE1),
    (Joint.LEFT_COLLAR, Joint.RIGHT_COLLAR, Joint.NECK),
)
# From wholly planted to free: the height of the ball of a foot, and its speed in metres a second.
_HEIGHTS, _SPEEDS = (0.04, 0.07), (0.35, 0.7)
# The most that the body sinks so that a leg can reach its foot.
_MOST_SINKING = 0.07
_SMOOTHING_FRAMES = 3
_SWING_FRAMES = 4
_HARDLY_BENT, _GIVE = 0.03, 0.006
# The change of velocity, in metres a frame, from which an arm's jolt is smoothed, and at which it wholly is.
_FLICK = (0.05, 0.09)
# The same for the whole body, whose quickest real movements are sharper.
_LURCH = (0.1, 0.14)
# How much higher or lower than it was recorded a leap may be, and the heights of a body in flight.
_LEAP_SCALES, _FEET_OFF, _HIPS_UP = (0.5, 1.8), 0.04, 0.92


def planted_share(feet: Array, velocity: Array) -> Array:
    """How surely each foot stands, between each frame of (frames, 2, 3) and the next: (frames - 1, 2)."""
    speed = np.linalg.norm(gaussian_filter1d(velocity[..., ::2], 1.5, axis=0), axis=-1) * FPS
    share = np.interp(feet[:-1, :, 1], _HEIGHTS, (1, 0)) * np.interp(speed, _SPEEDS, (1, 0))
    smooth: Array = gaussian_filter1d(share, 1.2, axis=0).astype(np.float32)
    return smooth


def rigid(joints: Array) -> Array:
    """The same poses as our skeleton can take them, so that an animation file holds them exactly."""
    bones = joints - joints[:, [0, *PARENTS[1:]]]
    for joint in (*_KNEES, *_ANKLES, *range(Joint.LEFT_ELBOW, JOINT_COUNT)):
        _swing_wide(bones[:, joint], 0.85 * BONE_LENGTHS[joint])
    bones = unit(bones) * BONE_LENGTHS[:, None]
    for block in _BLOCKS:
        (across, up), (rest_across, rest_up) = (
            (b[..., 0, :] - b[..., 1, :], 2 * b[..., 2, :] - b[..., 0, :] - b[..., 1, :])
            for b in (joints[:, block], REST_OFFSETS[list(block)])
        )
        _swing_wide(across, 0.85 * float(np.linalg.norm(rest_across)))
        now, rest = frame_of(across, up), frame_of(rest_across, rest_up)
        bones[:, block] = REST_OFFSETS[list(block)] @ rest @ now.swapaxes(1, 2)
    placed = joints.copy()
    for parent, child in BONES:
        placed[:, child] = placed[:, parent] + bones[:, child]
    return placed


def _swing_wide(vectors: Array, length: float) -> None:
    """A blend of opposite directions passes near zero, and would flip. It is pushed out the way it passes."""
    lost = 1 - np.linalg.norm(vectors, axis=-1) / length
    nearest, _ = find_peaks(lost, height=0.4, prominence=0.1)
    pushes = np.zeros_like(vectors)
    pushes[nearest] = length * lost[nearest, None] ** 2 * unit(vectors[nearest])
    vectors += gaussian_filter1d(pushes, _SWING_FRAMES, axis=0) * (2 * np.pi) ** 0.5 * _SWING_FRAMES


def _without_flicks(joints: Array) -> Array:
    """Where a join whips an arm round, it takes a little longer."""
    arms = joints[:, ARM_JOINTS]
    jolts = np.linalg.norm(np.diff(arms, 2, axis=0), axis=-1).reshape(-1, 3, 2).max(axis=1)
    if not (jolts > _FLICK[0]).any():
        return joints
    shares = np.pad(np.interp(jolts, _FLICK, (0, 1)), ((1, 1), (0, 0)))
    shares = np.tile(np.column_stack([_covering(side) for side in shares.T]), 3)[..., None]
    arms += shares * (gaussian_filter1d(arms, 2, axis=0, mode="nearest") - arms)
    return rigid(joints)


def without_lurches(joints: Array) -> Array:
    """Where any joint still jolts, the whole body takes a little longer. The two ends stay as they are."""
    jolts = np.linalg.norm(np.diff(joints, 2, axis=0), axis=-1).max(axis=1)
    if not (jolts > _LURCH[0]).any():
        return joints
    from_an_end = np.minimum(np.arange(len(joints)), np.arange(len(joints))[::-1])
    shares = _covering(np.pad(np.interp(jolts, _LURCH, (0, 1)), 1)) * np.interp(from_an_end, (1, 6), (0, 1))
    smooth = gaussian_filter1d(joints, 1.5, axis=0, mode="nearest")
    return above_the_floor(rigid(joints + shares[:, None, None].astype(np.float32) * (smooth - joints)))


def leaping_in_time(figures: Array, slowing: Array) -> Array:
    """Figures (figures, frames, 24, 3) that are to take `slowing` times as long as when they were recorded.

    Under gravity a leap's height goes with the square of its time, or it would float or be snatched down.
    """
    heights = figures[..., 1]
    flight = np.minimum(heights.min(axis=2) - _FEET_OFF, heights[..., Joint.PELVIS] - _HIPS_UP).clip(0)
    more = ((slowing**2).clip(*_LEAP_SCALES)[:, None] - 1) * gaussian_filter1d(
        flight, 0.7, axis=1, mode="nearest"
    )
    raised: Array = figures + more[..., None, None].astype(np.float32) * np.array([0, 1, 0], np.float32)
    return raised


def grounded(joints: Array, feet: Array, figures: Array) -> Array:
    """`joints` with the legs bent so that the balls of the feet are at `feet` (frames, 2, 3).

    The knees point as in `figures`, the frames before joining, because a blend can bend them backwards.
    """
    sole = unit(joints[:, FEET] - joints[:, _ANKLES]) * _FOOT
    joints = _without_flicks(rigid(joints))
    ankles = feet - sole
    ankles[..., 1] = np.maximum(ankles[..., 1], 0.01)
    ankles = feet - unit(feet - ankles) * _FOOT
    short = np.linalg.norm(ankles - joints[:, _HIPS], axis=-1) - 0.995 * (_THIGH + _SHIN)
    sinking = _covering((short * (feet[..., 1] < _HEIGHTS[1])).max(axis=1).clip(0, _MOST_SINKING))
    others = np.delete(joints[..., 1], _KNEES + _ANKLES + FEET, axis=1).min(axis=1)
    joints[..., 1] += (_covering((sinking - others).clip(0)) - sinking)[:, None]
    _reach(joints, ankles, _hinges(figures))
    joints[:, FEET] = joints[:, _ANKLES] + feet - ankles
    joints[..., 1] += _covering(-joints[..., 1].min(axis=1).clip(max=0))[:, None]
    return joints


def above_the_floor(joints: Array) -> Array:
    """Each frame raised by just what it needs, so that one which needs nothing stays as it is."""
    joints[..., 1] -= joints[..., 1].min(axis=1, keepdims=True).clip(max=0)
    return joints


def _covering(values: Array) -> Array:
    return covering(values, _SMOOTHING_FRAMES)


def _hinges(figures: Array) -> Array:
    """The axis about which each knee bends. A straight one hardly shows it, so the foot has a say."""
    hips, ankles = figures[:, _HIPS], figures[:, _ANKLES]
    own = np.cross(unit(ankles - hips), figures[:, _KNEES] - hips + 0.3 * (figures[:, FEET] - ankles))
    own /= np.linalg.norm(own, axis=-1, keepdims=True) + _HARDLY_BENT
    smooth: Array = gaussian_filter1d(own, _SMOOTHING_FRAMES, axis=0, mode="nearest")
    return smooth


def _reach(joints: Array, ankles: Array, hinges: Array) -> None:
    """Bends each knee about its hinge until the ankle is as near to `ankles` as the leg allows."""
    hips = joints[:, _HIPS]
    line = unit(ankles - hips)
    outward = steadied(np.cross(hinges, line), line, _SMOOTHING_FRAMES)
    # Near straight, a few millimetres of reach would snap a knee, so the foot gives those up instead.
    slack = (_THIGH + _SHIN - np.linalg.norm(ankles - hips, axis=-1, keepdims=True)).clip(0)
    easing = (slack - gaussian_filter1d(np.sqrt(slack), 1.5, axis=0, mode="nearest") ** 2).clip(-_GIVE, _GIVE)
    ankles = hips + line * (_THIGH + _SHIN - slack + easing)
    joints[:, _KNEES], joints[:, _ANKLES] = reach(hips, ankles, outward, _THIGH, _SHIN)
