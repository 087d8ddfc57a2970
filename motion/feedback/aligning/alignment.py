"""Which moment of the student's recording shows each moment of the reference.

Three steps: the student's tempo; the route through the dance, with its side, skips and pauses; and the
lag of each frame behind the moment when it was due.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.ndimage import binary_opening

from motion.counts import FRAMES_PER_BEAT
from motion.feedback.aligning.differences import differences, differences_near
from motion.feedback.aligning.pulse import (
    Heard,
    Stretches,
    TimedBy,
    Track,
    by_beats,
    by_song,
    rejoined,
    steady_pulse,
)
from motion.feedback.aligning.tempo import stretches_to_try, unlikeliness
from motion.feedback.aligning.warping import Route, cheapest_lags, cheapest_route
from motion.feedback.copies import Overlay
from motion.feedback.limbs import Mask, Poses
from motion.skeleton import Array

_HALVES = 2 * FRAMES_PER_BEAT
_ROUTE_STRIDES, _MAX_ROUTE_CELLS = (3, 6, 12), 12e6
# How far from the pulse a moment is looked for, in counts. The route shows how far is needed.
_LEAST_REACH, _MOST_REACH = 0.75, 3
# A part danced on the wrong side still lines up, at this much more.
_OTHER_SIDE_COST = 0.15
# What it costs to be over a count and a half from where the dance is expected.
_ELSEWHERE_COST = 0.04
_VELOCITY_WEIGHT = 1.5
_MIRROR_DOUBT = 0.98
# Of half the reference's mean speed.
_STANDING_SPEED = 0.4


@dataclass(frozen=True)
class Alignment:
    """Each array has one value for each frame of the reference's beat grid. Times are the student's."""

    mirrored: bool
    count_seconds: float
    # A frame that is not filmed lies before the recording starts or after it ends.
    filmed: Mask
    danced: Mask
    seconds: Array
    timed_by: TimedBy
    due: Array
    # Counts behind the student's own steady pulse, and those by which that pulse is behind the music.
    lag: Array
    delay: Array
    pauses: dict[int, float]  # The counts of time that the student let pass before a frame.


class _Attempt(NamedTuple):
    route: Route
    mirrored: bool
    halves: Poses  # The student, at two frames for each of the reference's.
    count_seconds: float
    stride: int
    standing: Mask  # for each column of the route


def align(
    student: Poses, fps: float, reference: Poses, times: Array, heard: Heard, overlay: Overlay | None = None
) -> Alignment:
    """`reference` is on its beat grid, whose frames show its seconds `times`."""
    student, reference = student.facing_front(), reference.facing_front()
    count = float(np.median(np.diff(times))) * FRAMES_PER_BEAT
    sides = [_with_velocity(side, 1) for side in (reference, reference.mirrored())]
    on_grid = student.at(np.arange(0, len(student), count * fps / FRAMES_PER_BEAT))
    start = overlay.start if overlay else heard.song_start
    copy = overlay and overlay.is_copy
    attempts = {
        stretch: _attempt(student, fps, sides, count * stretch, None if start is None else times + start)
        for stretch in ([1.0] if copy else stretches_to_try(on_grid, reference))
    }
    best = min(attempts, key=lambda stretch: attempts[stretch].route.cost * unlikeliness(stretch))
    route, mirrored, halves, unit, stride, standing = attempts[best]
    own_side, other_side = sides[::-1] if mirrored else sides

    # From here on, the student's time is in counts of the length `unit`.
    places = np.arange(len(times)) / FRAMES_PER_BEAT
    coarse, path = places[stride // 2 :: stride], route.columns * stride / _HALVES
    speed = _speed(own_side)
    weights = np.clip(speed / max(float(speed.mean()), 1e-6), 0.05, 1)
    track = Track(coarse, path, weights[stride // 2 :: stride], 1 / best)
    stretches = rejoined(track, route.stretches)
    line = steady_pulse(track, np.where(route.stretches < 0, -1, stretches))
    strays = np.abs(path - line.times)[route.stretches >= 0].max()
    reach = round(_HALVES * np.clip(strays + 0.25, _LEAST_REACH, _MOST_REACH))
    pulse: Array = np.repeat(line.times - line.slope * coarse, stride) + line.slope * places
    stretches, filmed = _within(np.repeat(stretches, stride), pulse, len(halves) / _HALVES)
    danced = stretches >= 0
    timed = danced & ~np.repeat(standing[route.columns.astype(int)], stride)

    near = np.rint(pulse * _HALVES).astype(int)[:, None] + np.arange(-reach, reach + 1)
    same, other = (
        differences_near(side, halves, near.clip(0, len(halves) - 1)) for side in (own_side, other_side)
    )
    chosen = cheapest_lags(np.minimum(same, other + _OTHER_SIDE_COST) * timed[:, None], stretches)
    found = near[np.arange(len(near)), chosen] / _HALVES
    pulse, slope, *_ = steady_pulse(Track(places, found, weights, 1 / best), stretches)
    timed_by, due = _by_music(pulse * unit, stretches, times, count, heard)
    resumed = np.flatnonzero(danced)
    waits = np.diff(pulse[resumed]) / slope - np.diff(resumed) / FRAMES_PER_BEAT
    return Alignment(
        mirrored,
        slope * unit,
        filmed,
        danced,
        found * unit,
        timed_by,
        due,
        (found - pulse) / slope * danced,
        (pulse - due / unit) / slope * danced,
        {int(resumed[at + 1]): float(waits[at]) for at in np.flatnonzero(waits > 0.5)},
    )


def _by_music(
    pulse: Array, stretches: Stretches, times: Array, count: float, heard: Heard
) -> tuple[TimedBy, Array]:
    if heard.song_start is not None:
        if (due := by_song(pulse, stretches, times + heard.song_start, count)) is not None:
            return TimedBy.SONG, due
    elif heard.beats is not None:
        places = np.arange(len(times)) / FRAMES_PER_BEAT
        if (due := by_beats(pulse, stretches, places, heard.beats, heard.on_the_beat)) is not None:
            return TimedBy.MUSIC, due
    return TimedBy.MOVEMENT, pulse


def _within(stretches: Stretches, pulse: Array, length: float) -> tuple[Stretches, Mask]:
    """Without what the recording cannot hold, and which frames it holds.

    An opening or an ending is left out only if the recording had time for all of it.
    """
    filmed = (pulse > -1 / _HALVES) & (pulse < length)
    danced = np.flatnonzero((stretches >= 0) & filmed)
    if not len(danced):
        return stretches, stretches >= 0
    for edge in (slice(0, danced[0]), slice(danced[-1] + 1, None)):
        filmed[edge] = (~filmed[edge]).sum() < min(filmed[edge].sum(), FRAMES_PER_BEAT / 2)
    filmed[danced[0] : danced[-1]] = True
    return np.where(filmed, stretches, -1), filmed


def _attempt(
    student: Poses, fps: float, sides: list[Poses], count_seconds: float, expected: Array | None
) -> _Attempt:
    halves = _with_velocity(student.at(np.arange(0, len(student), count_seconds * fps / _HALVES)), 2)
    cells = len(sides[0]) * len(halves)
    stride = next((s for s in _ROUTE_STRIDES if cells / s**2 <= _MAX_ROUTE_CELLS), _ROUTE_STRIDES[-1])
    columns = halves.smoothed(2 * stride + 1)[::stride]
    rows = [side.smoothed(stride | 1)[stride // 2 :: stride] for side in sides]
    same, other = (differences(side, columns) for side in rows)
    elsewhere: Array | float = 0
    if expected is not None:
        counts = (np.arange(len(columns)) * stride / _HALVES).astype(np.float32)
        near = (expected[stride // 2 :: stride, None] / count_seconds).astype(np.float32)
        elsewhere = (np.abs(counts - near) > 1.5) * np.float32(_ELSEWHERE_COST)
    moving = np.minimum(_speed(columns) / max(float(_speed(rows[0]).mean()) / 2, 1e-3), 1)
    standing = binary_opening(moving < _STANDING_SPEED, np.ones(round(2.5 * FRAMES_PER_BEAT / stride)))
    standing |= ~columns.seen.any(axis=1)
    plain, mirror = (
        cheapest_route(
            np.minimum(first, second + _OTHER_SIDE_COST) + elsewhere,
            moving,
            standing,
            stride / FRAMES_PER_BEAT,
        )
        for first, second in ((same, other), (other, same))
    )
    mirrored = mirror.cost < plain.cost * _MIRROR_DOUBT - 1e-3
    return _Attempt(mirror if mirrored else plain, mirrored, halves, count_seconds, stride, standing)


def _speed(poses: Poses) -> Array:
    return np.asarray(np.linalg.norm(poses.directions[..., 3:], axis=(1, 2)))


def _with_velocity(poses: Poses, span: int) -> Poses:
    """Velocity lines up two dancers who hold a shape differently but move alike."""
    frames = np.arange(len(poses))
    before, after = poses[np.maximum(frames - span, 0)], poses[np.minimum(frames + span, len(poses) - 1)]
    seen = poses.seen & before.seen & after.seen
    velocity = (after.directions - before.directions) * _VELOCITY_WEIGHT
    return Poses(np.concatenate([poses.directions, velocity], axis=-1) * seen[..., None], seen)
