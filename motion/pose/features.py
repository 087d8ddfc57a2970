"""What the refiner is shown: points as a camera aimed at the hips would see them, at one size.

Camera and view axes are x right, y up and z towards the viewer, so a ray (x, y) points along (x, y, -1).
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from motion.clip import SEEN
from motion.pose.landmarks import NAMES, both
from motion.skeleton import Array, unit

FEATURES = 7 * len(NAMES) + 6
_HIPS = both("hip")
_BONE_STARTS = both("shoulder", "hip", "knee", "shoulder")
_BONE_ENDS = both("hip", "knee", "ankle", "elbow")
_BONE_METRES = np.repeat([0.5, 0.4, 0.4, 0.27], 2)
_BRIDGED_FRAMES = 8


@dataclass(frozen=True)
class Observed:
    """A point with confidence 0 is missing, whatever numbers stand in its place."""

    rays: Array  # (clips, frames, points, 2)
    metres: Array  # (clips, frames, points, 3), all zero for 2D keypoints
    confidence: Array  # (clips, frames, points)


def aimed_at(directions: Array) -> Array:
    """Rotations (..., 3, 3) from camera axes to those of a view along each direction (..., 3)."""
    back = unit(-directions)
    right = unit(np.stack([back[..., 2], 0 * back[..., 0], -back[..., 0]], axis=-1))
    return np.stack([right, np.cross(back, right), back], axis=-2)


def smoothed(values: Array, frames: int) -> Array:
    """The moving mean of (clips, frames, channels) over an odd number of frames."""
    sums, counted = (
        uniform_filter1d(each, frames, axis=1, mode="constant") for each in (values, np.ones_like(values))
    )
    return np.asarray(sums / counted)


def bridged(values: Array, present: NDArray[np.bool_]) -> tuple[Array, NDArray[np.intp]]:
    """(clips, frames, points, axes) with gaps crossed in straight lines, and the frames to a real value."""
    length = values.shape[1]
    now = np.arange(length)[:, None]
    before = np.maximum.accumulate(np.where(present, now, -(10**6)), axis=1)
    after = np.minimum.accumulate(np.where(present, now, 10**6)[:, ::-1], axis=1)[:, ::-1]
    start, end = np.where(before < 0, after, before), np.where(after >= length, before, after)
    share = ((now - start) / (end - start).clip(1)).clip(0, 1).astype(values.dtype)
    first, last = (np.take_along_axis(values, at.clip(0, length - 1)[..., None], 1) for at in (start, end))
    return first + (last - first) * share[..., None], np.minimum(now - before, after - now)


def describe(observed: Observed) -> tuple[Array, Array]:
    """Features (clips, frames, FEATURES), and each frame's view (clips, frames, 3, 3)."""
    present = observed.confidence > 0
    rays, metres = np.nan_to_num(observed.rays), np.nan_to_num(observed.metres)
    directions = np.concatenate([rays, -np.ones_like(rays[..., :1])], axis=-1)
    centre = bridged(directions[:, :, _HIPS], present[:, :, _HIPS])[0].mean(axis=2)
    view = aimed_at(centre)
    turned = directions @ view.mT
    flat = turned[..., :2] / (-turned[..., 2:]).clip(0.2)

    whole = present[:, :, _BONE_STARTS] & present[:, :, _BONE_ENDS]
    lengths = np.linalg.norm(flat[:, :, _BONE_STARTS] - flat[:, :, _BONE_ENDS], axis=-1)
    sums = smoothed(np.stack([(lengths * whole).sum(-1), (_BONE_METRES * whole).sum(-1)], axis=-1), 41)
    size = (sums[..., :1] / sums[..., 1:].clip(1e-6)).clip(1e-4)
    size = bridged(size[:, :, None], sums[..., 1:] > 0.05)[0][:, :, 0].astype(np.float32)

    points, distance = bridged(np.concatenate([flat / size[..., None], metres], axis=-1).clip(-3, 3), present)
    points = 2.5 * points * (distance <= _BRIDGED_FRAMES)[..., None]
    heading = unit(centre)[..., :2]
    features = [
        points.reshape(*points.shape[:2], -1),
        ~present,
        present & (observed.confidence < SEEN),
        (20 * np.diff(heading, axis=1, prepend=heading[:, :1]) / size).clip(-5, 5),
        (5 * (heading - smoothed(heading, 31)) / size).clip(-5, 5),
        4 * size.clip(max=1) - 1,
        np.broadcast_to(np.reshape(metres.any(axis=(1, 2, 3)), (-1, 1, 1)), size.shape),
    ]
    return np.concatenate(features, axis=-1, dtype=np.float32), view
