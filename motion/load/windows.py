"""A recording as the short, overlapping windows that are scored. They run on the clock, not on the beat."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.ndimage import gaussian_filter1d

from motion.clip import SEEN, Motion, sample
from motion.learning.bones import BONE_FPS, FPS, bone_directions
from motion.skeleton import Array, Joint, unit
from runtime.errors import BadInputError

# A tick is the time that one score covers: about half a count at 110 beats a minute.
TICK_FRAMES = 4
TICK_SECONDS = TICK_FRAMES / FPS
# A window lasts 8 s. Streams and causes look at 4 s, which is about a phrase of eight counts.
WINDOW_TICKS, PHRASE_TICKS = 30, 15
PHRASE_FRAMES = PHRASE_TICKS * TICK_FRAMES
CONTEXT_SECONDS, PHRASE_SECONDS = WINDOW_TICKS * TICK_SECONDS, PHRASE_TICKS * TICK_SECONDS
MIN_TICKS = 4
MIN_SECONDS = MIN_TICKS * TICK_SECONDS
_SMOOTHING_SECONDS = 0.035
_WINDOWS_AT_ONCE = 48
_PAIRS = [[Joint.LEFT_KNEE, Joint.RIGHT_KNEE], [Joint.LEFT_ELBOW, Joint.RIGHT_ELBOW]]
_SHARE_SEEN = 0.3
_LEG = (Joint.LEFT_HIP, Joint.LEFT_KNEE, Joint.LEFT_ANKLE, Joint.LEFT_FOOT)
_CLEARLY = 0.4


def smoothed(bones: Array) -> Array:
    """(frames, 11, 3) at BONE_FPS, without what is too quick for FPS to hold."""
    return unit(gaussian_filter1d(bones, _SMOOTHING_SECONDS * BONE_FPS, axis=0, mode="nearest", radius=2))


def usable_bones(motion: Motion, speed: float = 1) -> Array:
    """(frames, 11, 3) at FPS, danced at a share of the recorded speed.

    NaN where a bone is missing, or where both legs or both arms were only guessed.
    """
    bones = smoothed(bone_directions(motion))
    if forwardness(motion) < -_CLEARLY:
        bones[..., 0] *= -1
    seconds = np.arange(0, len(bones), speed * BONE_FPS / FPS) / BONE_FPS
    bones = bones[:: BONE_FPS // FPS] if speed == 1 else unit(sample(bones, seconds * BONE_FPS))
    # One of a pair is enough: from the side, the near limb hides the far one.
    seen = (motion.confidence[:, _PAIRS] >= SEEN).any(axis=-1).all(axis=-1)
    if not seen.all():
        share = gaussian_filter1d(seen.astype(np.float32), 0.5 * motion.fps, mode="nearest")
        bones[sample(share, seconds * motion.fps) < _SHARE_SEEN] = np.nan
    return bones


def forwardness(motion: Motion) -> float:
    """How far toes and knees point to the front that the body's left and right imply, from -2 to 2.

    It is negative when a script has mirrored the points and kept their names, which no real body can do.
    """
    joints = motion.joints[:: max(1, motion.frames // 100)]
    hips, knees, ankles, feet = (joints[:, left : left + 2] for left in _LEG)
    left, thigh, shin = unit(hips[:, :1] - hips[:, 1:]), unit(knees - hips), unit(ankles - knees)
    bends = np.cross(thigh, shin) + np.cross(unit(feet - ankles), shin)
    return float(np.nan_to_num(bends * left).sum(axis=-1).mean())


def by_tick(values: Array) -> Array:
    """(windows, frames, ...) -> (windows, ticks, ...)."""
    means: Array = values.reshape(len(values), -1, TICK_FRAMES, *values.shape[2:]).mean(axis=2)
    return means


def measure(
    recordings: Sequence[Array],
    measures: Callable[[Array], Array],
    columns: int = 1,
    ticks: int = PHRASE_TICKS,
) -> list[Array]:
    """Each recording's bones -> (ticks, columns), NaN where there is no usable pose.

    `measures` maps windows (n, frames, 11, 3) of up to `ticks` to (n, ticks, columns). Where windows overlap,
    the one that has a tick nearer its middle counts for more.
    """
    places: dict[int, list[tuple[int, int]]] = {}
    for index, bones in enumerate(recordings):
        for start, length in _windows_in(bones, ticks):
            places.setdefault(length, []).append((index, start))
    # The last column sums the weights.
    sums = [np.zeros((len(bones) // TICK_FRAMES, columns + 1), np.float32) for bones in recordings]
    for length, spots in places.items():
        taper = np.hanning(length + 2)[1:-1, None].astype(np.float32)
        for first in range(0, len(spots), _WINDOWS_AT_ONCE):
            batch = spots[first : first + _WINDOWS_AT_ONCE]
            windows = np.stack(
                [recordings[i][s * TICK_FRAMES : (s + length) * TICK_FRAMES] for i, s in batch]
            )
            values = measures(windows).reshape(len(batch), length, columns)
            weighted = np.concatenate([values, np.ones_like(values[..., :1])], axis=-1) * taper
            for (index, start), window in zip(batch, weighted, strict=True):
                sums[index][start : start + length] += window
    with np.errstate(invalid="ignore"):
        return [total[:, :-1] / total[:, -1:] for total in sums]


def _windows_in(bones: Array, ticks: int) -> list[tuple[int, int]]:
    """The first tick and the length of each window. Gaps are left out, not bridged."""
    windows = []
    for start, end in stretches_of(bones):
        length = min(end - start, ticks)
        windows += [(first, length) for first in (*range(start, end - length, ticks // 2), end - length)]
    return windows


def stretches_of(bones: Array) -> list[tuple[int, int]]:
    """The first tick of each unbroken stretch that is long enough to score, and the tick after its last."""
    ticks = len(bones) // TICK_FRAMES
    whole = np.isfinite(bones[: ticks * TICK_FRAMES].sum(axis=(1, 2))).reshape(ticks, TICK_FRAMES).all(axis=1)
    bounds = np.flatnonzero(np.diff(whole, prepend=False, append=False)).reshape(-1, 2).tolist()
    return [(start, end) for start, end in bounds if end - start >= MIN_TICKS]


def no_usable_pose(motion: Motion) -> BadInputError:
    return BadInputError(
        f"It is too short: it lasts {motion.seconds:.2f} s, and a load needs {MIN_SECONDS:.1f} s."
        if motion.seconds < MIN_SECONDS
        else f"The whole body is never in view for {MIN_SECONDS:.1f} s on end, so there is no load to score.",
        "Record the whole dancer, from head to feet, for 4 seconds or more.",
    )
