"""The network's three inputs, from the directions of eleven bones: joints, bones and velocities."""

from functools import cache

import numpy as np
from numpy.typing import NDArray
from scipy import fft

from motion.learning.bones import ARMS, BONE_COUNT, FPS, LEGS, channels, in_mirror
from motion.skeleton import Array

# Each point as a sum of bones, in metres from the middle of the hips.
_SHOULDERS = [{0: 0.52, 1: side * 0.18} for side in (1, -1)]
_ELBOWS = [point | {3 + side: 0.28} for side, point in enumerate(_SHOULDERS)]
_WRISTS = [point | {5 + side: 0.25} for side, point in enumerate(_ELBOWS)]
_KNEES = [{2: side * 0.09, bone: 0.4} for side, bone in ((1, 7), (-1, 8))]
_ANKLES = [point | {9 + side: 0.4} for side, point in enumerate(_KNEES)]
_REACH = np.array(
    [
        [point.get(b, 0) for b in range(BONE_COUNT)]
        for point in _SHOULDERS + _ELBOWS + _WRISTS + _KNEES + _ANKLES
    ],
    np.float32,
)
# Two moments nearer than this are one movement, not a repeat.
_REPEAT_FRAMES = FPS // 2
# A longer phrase is no easier for being danced again.
_LONGEST_PERIOD = 50
_RECURRENCES, _PERIODICITIES = 18, 12
_TRUNK = slice(0, 3)
# Periodicity looks past what is quicker than this, which is where a pose estimator's jitter lies.
_BLUR_FRAMES = 1.0
# Sums of channels: arms, legs, trunk and the whole body, each by direction, velocity and speed.
_GROUPS = np.kron(
    np.stack([np.eye(BONE_COUNT)[part].sum(axis=0) for part in (ARMS, LEGS, _TRUNK, slice(None))], axis=1),
    np.eye(3).repeat((3, 3, 1), axis=0),
).astype(np.float32)
# The widths of the joint, bone and velocity branches, which lie side by side in a frame's inputs.
BRANCHES = (3 * len(_REACH), 3 * BONE_COUNT, 4 * BONE_COUNT + _RECURRENCES + _PERIODICITIES)


def points_of(directions: Array) -> Array:
    """(..., 11, 3) -> (..., 10, 3): shoulders, elbows, wrists, knees and ankles, each left then right."""
    points: Array = _REACH @ directions
    return points


def inputs_of(bones: Array, *, and_mirrored: bool = False) -> Array:
    """(n, frames, 11, 3) -> (n, frames, inputs). The mirror images, if asked for, come after all n."""
    own = channels(bones)
    mirrored, flat = in_mirror(own), (*bones.shape[:2], -1)
    steady = np.broadcast_to(periodicity(own)[:, None], (*bones.shape[:2], _PERIODICITIES))
    repeats = np.concatenate([recurrence(own, mirrored), steady], axis=-1)
    return np.concatenate(
        [
            np.concatenate(
                [
                    2 * points_of(view[..., :3]).reshape(flat),
                    view[..., :3].reshape(flat),
                    view[..., 3:].reshape(flat),
                    repeats,
                ],
                axis=-1,
            )
            for view in (own, mirrored)[: 1 + and_mirrored]
        ]
    )


def hide_poses(inputs: Array) -> Array:
    """Leaves only the bones' speeds and how much the movement repeats."""
    kept = np.ones(sum(BRANCHES), np.float32)
    poses = BRANCHES[0] + BRANCHES[1]
    kept[: poses + 4 * BONE_COUNT] = np.r_[np.zeros(poses), np.tile((0, 0, 0, 1), BONE_COUNT)]
    return inputs * kept


def recurrence(own: Array, mirrored: Array) -> Array:
    """How little the movement repeats, on the same side or on the other, from channels: (n, frames, 18).

    For arms, legs and trunk in turn: each frame's distance to its nearest match and to the average frame;
    and the whole window's distance to itself at its best delay, on each side, and as a share of the average.
    """
    columns = []
    apart, pairs, firsts, sizes = _delays(own.shape[1])
    for part in (ARMS, LEGS, _TRUNK):
        one, other = (view[:, :, part, :6].reshape(*own.shape[:2], -1) for view in (own, mirrored))
        # |a - b|² = a·(-2b) + |a|² + |b|² in one product. A mirror changes no length.
        energy = np.einsum("nfi,nfi->nf", one, one)[..., None]
        rows = np.concatenate([one, energy, np.ones_like(energy)], axis=-1)
        others = (np.concatenate([-2 * v, np.ones_like(energy), energy], axis=-1) for v in (one, other))
        same, opposite = (rows @ np.ascontiguousarray(v.swapaxes(1, 2)) for v in others)
        # The matrices are symmetric, and numpy reduces over rows far faster than along them.
        nearest, usual = (np.minimum(same, opposite) + apart).min(axis=1), same.mean(axis=1)
        delayed = [
            (np.add.reduceat(d.reshape(len(d), -1).take(pairs, axis=1), firsts, axis=1) / sizes).min(axis=1)
            for d in (same, opposite)
        ]
        spread = usual.mean(axis=1)
        whole = [*delayed, spread, 10 * np.minimum(*delayed) / (spread + 0.05)]
        columns += [nearest, usual, *(np.broadcast_to(value[:, None], usual.shape) for value in whole)]
    distances: Array = np.log(np.stack(columns, axis=-1).clip(0) + 0.1)
    return distances


def periodicity(own: Array) -> Array:
    """Each group of channels' best correlation with its delayed self, on either side: (n, 12).

    Unlike the distances of `recurrence`, it hardly depends on how large the movement is.
    """
    frames = own.shape[1]
    size = fft.next_fast_len(2 * frames, real=True)
    spectrum = fft.rfft(own - own.mean(axis=1, keepdims=True), size, axis=1)
    blur = np.exp(-((2 * np.pi * _BLUR_FRAMES * fft.rfftfreq(size)) ** 2)).astype(np.float32)[:, None]
    same, opposite = (
        fft.irfft((spectrum.conj() * other).reshape(*other.shape[:2], -1) @ _GROUPS * blur, size, axis=1)
        for other in (spectrum, in_mirror(spectrum))
    )
    lags = np.arange(_REPEAT_FRAMES, min(_LONGEST_PERIOD, frames - _REPEAT_FRAMES))
    # A short overlap agrees by chance, so it counts for less.
    overlaps = (frames - lags + _REPEAT_FRAMES).astype(np.float32)[:, None]
    best = (np.maximum(same[:, lags], opposite[:, lags]) / overlaps).max(axis=1)
    # 0 for a correlation of a half, and for a group that hardly moves.
    variance = same[:, 0] / frames
    scaled: Array = 6 * (best - variance / 2) / (variance + 0.02)
    return scaled


@cache
def _delays(frames: int) -> tuple[Array, NDArray[np.intp], NDArray[np.intp], Array]:
    """A penalty on frames too near to be a repeat, and the cells of a frames × frames matrix by delay."""
    lags = np.arange(frames) - np.arange(frames)[:, None]
    cells = [np.flatnonzero(lags == lag) for lag in range(_REPEAT_FRAMES, frames - _REPEAT_FRAMES)]
    sizes = np.array([len(diagonal) for diagonal in cells])
    apart = np.where(np.abs(lags) < _REPEAT_FRAMES, 1e6, 0).astype(np.float32)
    return apart, np.concatenate(cells), sizes.cumsum() - sizes, sizes.astype(np.float32)
