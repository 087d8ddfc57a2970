"""From figures to one motion: the path that minimises the loss, which closes joins and marks the beat."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.interpolate import PchipInterpolator
from scipy.linalg import solveh_banded
from scipy.ndimage import gaussian_filter1d

from motion.choreography.figures import ALONG_THE_FLOOR, FRAMES, FRAMES_A_COUNT, Indices
from motion.choreography.grounding import above_the_floor, grounded, planted_share, rigid, without_lurches
from motion.choreography.loss import SECONDS, LossWeights, near_a_beat
from motion.choreography.streams import FEET
from motion.choreography.timing import FPS, Slot
from motion.skeleton import Array, Joint

# How many times more a planted foot minds being moved than another joint does.
_GRIP = 3000
_PINNED = 1e7
# The time over which one figure's velocity gives way to the next one's.
_HANDOVER_SECONDS = 0.04
# A planted foot that is further than this from its next place steps there, in this time and this high.
_STEP_METRES, _STEP_SECONDS, _STEP_HEIGHT = 0.07, 0.26, 0.06
# Beyond this many metres from the centre, each figure leans back to it by this share of the excess.
_STAGE, _HOMING, _MOST_HOMING = 0.6, 0.15, 0.25
_FADE_SECONDS = 0.4
# All of a jolt taken from the join would only move it to the next frame.
_PACE_KEPT = 0.6


@dataclass(frozen=True, eq=False)
class Stretch:
    """The frames from `first` up to `end`. `before` and `after` are two or more fixed ones around it."""

    first: int
    end: int
    before: Array | None = None
    after: Array | None = None


def danced(figures: Array, slots: Sequence[Slot], stretch: Stretch, weights: LossWeights) -> Array:
    """The stretch's frames, in which each of `figures` (slots, FRAMES, 24, 3) fills its slot."""
    pins = {
        index: frames for index, frames in ((0, stretch.before), (-1, stretch.after)) if frames is not None
    }
    # One fixed frame on each side joins the solution.
    times = np.arange(stretch.first - (0 in pins), stretch.end + (-1 in pins)) / FPS
    slot, counts = _places(slots, times)
    target = _sampled(figures, slot, counts * FRAMES_A_COUNT)
    joins = np.flatnonzero(np.diff(slot))
    velocity = _velocities(target, joins, stretch)
    planted = planted_share(target[:, FEET], velocity[:, FEET])
    lean = _place(target, joins, planted, stretch)
    velocity += lean[:, None]
    fixed = {index: frames[-1 - index] for index, frames in pins.items()}
    lift = _step_across(target, joins, planted, fixed)
    if fixed:
        # Left to the solution, a gap at a fixed frame would be closed with a jolt.
        meeting = _meeting(target, fixed)
        target += meeting
        velocity += np.diff(meeting, axis=0)

    scale = (SECONDS * FPS) ** 2 / weights.pose
    keep = np.full(len(velocity), weights.continuity * scale)
    slow = weights.beat * scale * near_a_beat(counts[:-1] + np.diff(counts).clip(0) / 2)
    joints = _solved(target, velocity, keep, slow, fixed)
    feet = joints[:, FEET]
    for side, foot in enumerate(FEET):
        down = planted[:, side]
        feet[:, side, ::2] = _solved(
            target[:, foot, ::2],
            velocity[:, foot, ::2] * (1 - down[:, None]),
            keep + _GRIP * down**4 * (SECONDS * FPS) ** 2,
            slow,
            {index: frame[foot, ::2] for index, frame in fixed.items()},
        )
    feet[..., 1] = np.maximum(feet[..., 1] * (1 - np.vstack([planted, planted[-1:]])), lift)
    joints = grounded(joints, feet, target)
    if fixed:
        joints = joints + _meeting(joints, fixed)
        joints = above_the_floor(rigid(joints + _keeping_pace(joints, pins)))
    return without_lurches(joints)[int(0 in pins) : len(joints) - (-1 in pins)]


def sketched(figures: Array, slots: Sequence[Slot], weights: LossWeights, fps: int) -> Array:
    """Many candidates (candidates, slots, FRAMES, 24, 3), joined roughly and in place, to be judged."""
    slot, counts = _places(slots, np.arange(slots[0].times[0], slots[-1].times[-1], 1 / fps))
    target = _sampled(np.moveaxis(figures, 0, 2), slot, counts * FRAMES_A_COUNT)
    target -= target[:, :, :1] * ALONG_THE_FLOOR
    velocity = np.diff(target, axis=0)
    _bridge(velocity, np.flatnonzero(np.diff(slot)))
    scale = np.full(len(velocity), (SECONDS * fps) ** 2 / weights.pose)
    slow = weights.beat * scale * near_a_beat(counts[:-1] + np.diff(counts).clip(0) / 2)
    return _solved(target, velocity, weights.continuity * scale, slow, {}).swapaxes(0, 1)


def between(sketches: Array, before: Array | None, after: Array | None, fps: int) -> Array:
    """Sketches (candidates, frames, 24, 3) with the finished frames that lie on either side of them."""
    pieces = [sketches.swapaxes(0, 1)]
    fixed = {}
    for index, frames in ((0, before), (-1, after)):
        if frames is not None:
            frames = (frames - frames[:, :1] * ALONG_THE_FLOOR)[:: FPS // fps, None].repeat(len(sketches), 1)
            pieces.insert(len(pieces) * -index, frames)
            fixed[index] = frames[-1 - index]
    own = int(before is not None)
    pieces[own] = pieces[own] + _meeting(pieces[own], fixed, fps)
    return np.concatenate(pieces).swapaxes(0, 1)


def _places(slots: Sequence[Slot], times: Array) -> tuple[Indices, Array]:
    """Each frame's slot and its counts into it. Uneven beats change the pace smoothly."""
    marks = np.array([time for slot in slots for time in slot.times[:-1]] + [slots[-1].times[-1]])
    starts = np.cumsum([0] + [slot.counts for slot in slots[:-1]])
    counts = PchipInterpolator(marks, np.arange(len(marks)))(times)
    slot = (np.searchsorted(starts, counts, side="right") - 1).clip(0)
    return slot, counts - starts[slot]


def _sampled(figures: Array, slot: Indices, frames: Array) -> Array:
    """By the cubic through the four nearest frames of each figure."""
    first = (np.floor(frames).astype(int) - 1).clip(0, FRAMES - 4)
    x = (frames - first).astype(np.float32)
    weights = np.vander(x, 4) @ np.linalg.inv(np.vander(np.arange(4, dtype=np.float32)))
    nearest = figures[slot[:, None], first[:, None] + np.arange(4)]
    values: Array = weights[:, None] @ nearest.reshape(len(x), 4, -1)
    return values.reshape(len(x), *figures.shape[2:])


def _bridge(velocity: Array, joins: Indices) -> None:
    """The leap from one figure to the next is no movement of either."""
    last = len(velocity) - 1
    before, after = np.where(joins > 0, joins - 1, 1), np.where(joins < last, joins + 1, last - 1)
    velocity[joins] = (velocity[before.clip(0, last)] + velocity[after.clip(0, last)]) / 2


def _velocities(target: Array, joins: Indices, stretch: Stretch) -> Array:
    """The figures' own, in metres a frame, handed over smoothly at each join and at each fixed end."""
    velocity = np.diff(target, axis=0)
    _bridge(velocity, joins)
    width = _HANDOVER_SECONDS * FPS
    at_join = np.zeros(len(velocity), np.float32)
    at_join[joins] = 1
    share = (gaussian_filter1d(at_join, 1.5 * width) * 4.5 * width).clip(max=1)[:, None, None]
    velocity += share * (gaussian_filter1d(velocity, width, axis=0, mode="nearest") - velocity)
    fade = _eased(1 - np.arange(len(velocity)) / (4 * width))[:, None, None]
    if stretch.before is not None:
        velocity += fade * (np.diff(stretch.before[-2:], axis=0) - velocity)
    if stretch.after is not None:
        velocity += fade[::-1] * (np.diff(stretch.after[:2], axis=0) - velocity)
    return velocity


def _shift(ending: Array, starting: Array, planted: Array) -> Array:
    """Moves the pose `starting` onto `ending`: by the foot that stands, or else by the whole body."""
    whole = (ending - starting).mean(axis=0)
    feet = (ending - starting)[FEET]
    misses = np.linalg.norm((feet - whole) * ALONG_THE_FLOOR, axis=1)
    side = (planted - misses).argmax()
    shift: Array = (whole + planted[side] * (feet[side] - whole)) * ALONG_THE_FLOOR
    return shift


def homing(place: Array) -> Array:
    """How far a figure that ends at `place` leans back to the centre."""
    away = max(float(np.linalg.norm(place)), _STAGE)
    return -place / away * min(_HOMING * (away - _STAGE), _MOST_HOMING)


def _place(target: Array, joins: Indices, planted: Array, stretch: Stretch) -> Array:
    """Moves each figure to where the last one ended. Gives the drift, a frame, that keeps them on stage."""
    drift = np.zeros((len(target) - 1, 3), np.float32)
    ending = None if stretch.before is None else stretch.before[-1]
    for first, end in zip([0, *(joins + 1)], [*(joins + 1), len(target)], strict=True):
        figure = target[first:end]
        if ending is not None:
            figure += _shift(ending, figure[0], planted[max(first - 1, 0)])
        if stretch.after is None:
            step = homing(figure[-1, Joint.PELVIS] * ALONG_THE_FLOOR) / max(len(figure), FPS // 2)
            figure += np.arange(len(figure))[:, None, None] * step
            drift[first:end] = step
        ending = figure[-1]
    if stretch.after is not None:
        miss = _shift(stretch.after[0], target[-1], planted[-1])
        if stretch.before is None:
            target += miss
        else:
            target += np.linspace(0, 1, len(target))[:, None, None] * miss
            drift += miss / len(drift)
    return drift


def _step_across(target: Array, joins: Indices, planted: Array, fixed: dict[int, Array]) -> Array:
    """Frees a planted foot that a join would drag, and gives the height (frames, 2) of its step."""
    frames = round(_STEP_SECONDS * FPS)
    arc = np.sin(np.linspace(0, np.pi, frames)) ** 2
    lift = np.zeros((len(target), 2), np.float32)
    # A step lands on its join, except where the frames before it are fixed.
    moves = [(join + 3 - frames, target[join], target[join + 1]) for join in joins]
    moves += [(index * frames % len(target), frame, target[index]) for index, frame in fixed.items()]
    for first, one, other in moves:
        far = np.linalg.norm((one - other)[FEET] * ALONG_THE_FLOOR, axis=1) > _STEP_METRES
        if 0 <= first <= len(target) - frames:
            for side in np.flatnonzero(far):
                down = planted[first : first + frames - 1, side]
                if down.min() > 0.3:
                    down *= 1 - (3 * arc[:-1]).clip(max=1)
                    lift[first : first + frames, side] = _STEP_HEIGHT * arc
    return lift


def _meeting(joints: Array, fixed: dict[int, Array], fps: int = FPS) -> Array:
    """What to add to `joints` so that they ease into their fixed first or last frame."""
    frames = np.arange(len(joints))
    length = min(_FADE_SECONDS * fps, frames[-1])
    added = np.zeros_like(joints)
    for index, frame in fixed.items():
        added += np.multiply.outer(_eased(1 - np.abs(frames - frames[index]) / length), frame - joints[index])
    return added


def _keeping_pace(joints: Array, pins: dict[int, Array]) -> Array:
    """What to add to `joints` so that they leave or reach their fixed frames at those frames' velocity."""
    away = np.arange(len(joints), dtype=np.float32)
    shape = (away * np.exp((1 - away) / (_HANDOVER_SECONDS * FPS)) * _eased(away[::-1] / 8))[:, None, None]
    added = np.zeros_like(joints)
    if 0 in pins:
        added += shape * (2 * pins[0][-1] - pins[0][-2] - joints[1])
    if -1 in pins:
        added += shape[::-1] * (2 * pins[-1][0] - pins[-1][1] - joints[-2])
    return _PACE_KEPT * added


def _solved(target: Array, velocity: Array, keep: Array, slow: Array, fixed: dict[int, Array]) -> Array:
    """The x with the least sum of |x - target|² + keep |Δx - velocity|² + slow |Δx|², at its fixed frames."""
    rows = target.reshape(len(target), -1).astype(np.float64)
    bands = np.ones((2, len(rows)))
    bands[0, 1:] = -(keep + slow)
    bands[1] += np.convolve(keep + slow, (1, 1))
    for index, frame in fixed.items():
        bands[1, index] += _PINNED
        rows[index] += _PINNED * frame.ravel().astype(np.float64)
    pull = keep[:, None] * velocity.reshape(len(velocity), -1)
    rows[:-1] -= pull
    rows[1:] += pull
    solution: Array = solveh_banded(bands, rows, check_finite=False)
    return solution.reshape(target.shape).astype(np.float32, order="C")


def _eased(share: Array) -> Array:
    share = share.clip(0, 1).astype(np.float32)
    return share * share * (3 - 2 * share)
