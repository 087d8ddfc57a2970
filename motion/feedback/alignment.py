"""Which moment of the student's recording shows each moment of the reference.

Three steps: the student's tempo; the route through the dance, with its side, skips and pauses; and the
lag of each frame behind the student's own steady pulse.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import binary_opening, median_filter

from motion.counts import FRAMES_PER_BEAT
from motion.feedback.limbs import Mask, Poses
from motion.feedback.warping import Route, cheapest_lags, cheapest_route
from motion.skeleton import Array

# The student's length of a count, over the reference's.
_STRETCHES = np.geomspace(1 / 2.2, 2.6, 55)
_PROBE_COUNTS, _MAX_PROBES = 4, 10
_ROUTE_STRIDES, _MAX_ROUTE_CELLS = (3, 6, 12), 12e6
_LAGS = np.arange(-18, 19)  # In half frames: three quarters of a count each way.
_PULSE_COUNTS = 17
# Differences are root mean squares between unit vectors: 0.1 is about 6 degrees.
_UNSEEN_DIFFERENCE = 0.6
# A part danced on the wrong side still lines up, at this much more.
_OTHER_SIDE_COST = 0.15
_VELOCITY_WEIGHT = 1.5
_MIRROR_DOUBT, _TEMPO_DOUBT = 0.98, 0.3
# Of half the reference's mean speed.
_STANDING_SPEED = 0.4


@dataclass(frozen=True)
class Alignment:
    """Each array has one value for each frame of the reference's beat grid."""

    mirrored: bool
    frames_per_count: float  # of the student's recording
    danced: Mask
    frames: Array  # of the student's recording
    lag: Array  # Counts behind the student's own steady pulse.
    gain: Array  # How much smaller the difference is at that lag than on the pulse.
    pauses: dict[int, float]  # The counts of time that the student let pass before a frame.


def align(student: Poses, reference: Poses, frames_per_count: float, by_length: float) -> Alignment:
    """`reference` is on its beat grid. `frames_per_count` is the student's, were the tempo the same.

    `by_length` is the length of the student's recording over the reference's.
    """
    student, reference = student.facing_front(), reference.facing_front()
    sides = [_with_velocity(side, 1) for side in (reference, reference.mirrored())]
    stretches_tried = [_stretch(student, reference, frames_per_count)]
    # In a dance of small or loose moves, the two lengths tell the tempo better than the probes do.
    if _STRETCHES[0] < by_length < _STRETCHES[-1] and abs(np.log(by_length / stretches_tried[0])) > 0.04:
        stretches_tried.append(by_length)
    attempts = {stretch: _attempt(student, sides, frames_per_count * stretch) for stretch in stretches_tried}
    best = min(attempts, key=lambda stretch: attempts[stretch].route.cost * _unlikeliness(stretch))
    route, mirrored, halves, half_frame, stride, standing = attempts[best]
    pulse, slope = _steady(route.columns * stride, route.stretches, stride)
    stretches = np.repeat(route.stretches, stride)
    danced = stretches >= 0

    near = np.clip(pulse.round().astype(int)[:, None] + _LAGS, 0, len(halves) - 1)
    same, other = (_differences_near(side, halves, near) for side in (sides[::-1] if mirrored else sides))
    timed = danced & ~np.repeat(standing[route.columns.astype(int)], stride)
    costs = np.minimum(same, other + _OTHER_SIDE_COST) * timed[:, None]
    rows = np.arange(len(near))
    chosen = cheapest_lags(costs, stretches)
    found = near[rows, chosen].astype(float)
    pulse, slope = _steady(found, stretches, 1)
    steady = np.clip((pulse - near[:, len(_LAGS) // 2]).round().astype(int) - _LAGS[0], 0, len(_LAGS) - 1)
    count = slope * FRAMES_PER_BEAT
    resumed = np.flatnonzero(danced)
    waits = np.diff(pulse[resumed]) / count - np.diff(resumed) / FRAMES_PER_BEAT
    return Alignment(
        mirrored,
        count * half_frame,
        danced,
        found * half_frame,
        (found - pulse) / count * danced,
        costs[rows, steady] - costs[rows, chosen],
        {int(resumed[at + 1]): float(waits[at]) for at in np.flatnonzero(waits > 0.5)},
    )


class _Attempt(NamedTuple):
    route: Route
    mirrored: bool
    halves: Poses  # The student, at two frames for each of the reference's.
    half_frame: float  # in frames of the student's recording
    stride: int
    standing: Mask  # for each column of the route


def _attempt(student: Poses, sides: list[Poses], frames_per_count: float) -> _Attempt:
    half_frame = frames_per_count / FRAMES_PER_BEAT / 2
    halves = _with_velocity(student.at(np.arange(0, len(student), half_frame)), 2)
    cells = len(sides[0]) * len(halves)
    stride = next((s for s in _ROUTE_STRIDES if cells / s**2 <= _MAX_ROUTE_CELLS), _ROUTE_STRIDES[-1])
    columns = halves.smoothed(2 * stride + 1)[::stride]
    rows = [side.smoothed(stride | 1)[stride // 2 :: stride] for side in sides]
    same, other = (_differences(side, columns) for side in rows)
    moving = np.minimum(_speed(columns) / max(float(_speed(rows[0]).mean()) / 2, 1e-3), 1)
    standing = binary_opening(moving < _STANDING_SPEED, np.ones(round(2.5 * FRAMES_PER_BEAT / stride)))
    standing |= ~columns.seen.any(axis=1)
    plain, mirror = (
        cheapest_route(
            np.minimum(first, second + _OTHER_SIDE_COST), moving, standing, stride / FRAMES_PER_BEAT
        )
        for first, second in ((same, other), (other, same))
    )
    mirrored = mirror.cost < plain.cost * _MIRROR_DOUBT - 1e-3
    return _Attempt(mirror if mirrored else plain, mirrored, halves, half_frame, stride, standing)


def _speed(poses: Poses) -> Array:
    return np.asarray(np.linalg.norm(poses.directions[..., 3:], axis=(1, 2)))


def _with_velocity(poses: Poses, span: int) -> Poses:
    """Velocity lines up two dancers who hold a shape differently but move alike."""
    frames = np.arange(len(poses))
    before, after = poses[np.maximum(frames - span, 0)], poses[np.minimum(frames + span, len(poses) - 1)]
    seen = poses.seen & before.seen & after.seen
    velocity = (after.directions - before.directions) * _VELOCITY_WEIGHT
    return Poses(np.concatenate([poses.directions, velocity], axis=-1) * seen[..., None], seen)


def _factors(first: Poses, second: Poses) -> tuple[Array, Array]:
    """Rows whose dot product is the squared distance over the segments that both show."""
    squares = [np.einsum("fsi,fsi->fs", poses.directions, poses.directions) for poses in (first, second)]
    return (
        np.hstack([first.directions.reshape(len(first), -1), squares[0], first.seen]),
        np.hstack([-2 * second.directions.reshape(len(second), -1), second.seen, squares[1]]),
    )


def _root_mean(squares: Array, segments: Array) -> Array:
    mean = np.maximum(squares, 0) / np.maximum(segments, 1)
    return np.where(segments > 3, np.sqrt(mean), np.float32(_UNSEEN_DIFFERENCE))


def _differences(rows: Poses, columns: Poses) -> Array:
    left, right = _factors(rows, columns)
    return _root_mean(left @ right.T, rows.seen.astype(np.float32) @ columns.seen.T.astype(np.float32))


def _differences_near(rows: Poses, columns: Poses, near: NDArray[np.intp]) -> Array:
    left, right = _factors(rows, columns)
    squares = np.stack([np.einsum("fi,fi->f", left, right[frames]) for frames in near.T], axis=1)
    return _root_mean(squares, (rows.seen[:, None] & columns.seen[near]).sum(axis=-1, dtype=np.float32))


def _stretch(student: Poses, reference: Poses, frames_per_count: float) -> float:
    """The tempo at which short probes of the reference best fit somewhere in the student's recording."""
    column = frames_per_count / FRAMES_PER_BEAT
    columns = student.at(np.arange(0, len(student), column))
    fits_student = max(FRAMES_PER_BEAT, len(columns) * 3 // 4)
    steps = np.arange(0, min(_PROBE_COUNTS * FRAMES_PER_BEAT, len(reference), fits_student), 3)
    probes = min(_MAX_PROBES, len(reference) // (steps[-1] + 1))
    starts = np.linspace(0, len(reference) - steps[-1] - 1, probes).astype(int)
    rows = reference[(starts[:, None] + steps).ravel()]
    reach = round(steps[-1] * _STRETCHES[-1]) + 1
    fits = []
    for side in (rows, rows.mirrored()):
        table = np.pad(_differences(side, columns), ((0, 0), (3, reach)), constant_values=_UNSEEN_DIFFERENCE)
        lines = sliding_window_view(table.reshape(probes, len(steps), -1), len(columns), axis=-1)
        shifts = (steps * _STRETCHES[:, None]).round().astype(int)
        fits.append([lines[:, np.arange(len(steps)), shift].mean(axis=1).min(axis=1) for shift in shifts])
    costs = (np.min(fits, axis=0).mean(axis=1) + 0.01) * [_unlikeliness(stretch) for stretch in _STRETCHES]
    return float(_STRETCHES[costs.argmin()])


def _unlikeliness(stretch: float) -> float:
    """Where several tempi fit, as in a bounce or a held pose, the reference's own is likeliest."""
    return 1 + _TEMPO_DOUBT * math.log(stretch) ** 2


def _steady(found: Array, stretches: NDArray[np.intp], stride: int) -> tuple[Array, float]:
    """From the half frame `found` for every `stride`th frame: an even pulse for all frames, and its slope.

    The pulse may drift over a few phrases, and starts afresh with each unbroken stretch of dancing.
    """
    frames = np.arange(len(found)) * stride + stride // 2
    slopes = [np.empty(0)]
    for counts in (2, 4, 6, 8, 10):
        span = counts * FRAMES_PER_BEAT // stride
        unbroken = (stretches[span:] == stretches[:-span]) & (stretches[span:] >= 0)
        slopes.append((found[span:] - found[:-span])[unbroken] / (span * stride))
    slope = float(np.median(every)) if len(every := np.concatenate(slopes)) else 2.0
    offsets = found - slope * frames
    window = _PULSE_COUNTS * FRAMES_PER_BEAT // stride
    for stretch in np.unique(stretches):
        own = offsets[stretches == stretch]
        drifts = len(own) > window
        offsets[stretches == stretch] = (
            median_filter(own, window, mode="mirror") if drifts else np.median(own)
        )
    return np.repeat(offsets, stride) + slope * np.arange(len(found) * stride), max(slope, 0.5)
