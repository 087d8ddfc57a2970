"""What the fault network is told of each limb on each count.

Every measure is a size, so none says which dance, side or direction it is. A count's *twins* are the other
counts on which the reference does nearly the same, on either side. They show how far each dancer differs
from herself, and what this student usually makes of that move.
"""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.special import softmax

from motion.counts import FRAMES_PER_BEAT
from motion.feedback.faults.evidence import Evidence, Match
from motion.feedback.limbs import LIMBS, TRUNK, Mask, mean_seen
from motion.feedback.pairing import INNER, OUTER, Pairing
from motion.skeleton import Array, unit

# Distances are between unit vectors: 0.1 is about 6°.
_FLOOR, _NO_TWIN, _TWIN_SOFTNESS = 0.03, 1.5, 0.07
# The share of a miss along a camera's line of sight that is put down to the camera.
_DEPTH_DOUBT = 0.5
_SHIFTS = (-6, -4, -2, 2, 4, 6)  # frames
_LEGS = [*LIMBS["left leg"], *LIMBS["right leg"]]
_OTHER_LIMB = [2, 3, 0, 1, 4]
_KINDS = np.eye(3)[[0, 1, 0, 1, 2]]


class _Limbs(NamedTuple):
    """(limbs, counts, frames, 2, 3): each limb's halves. The torso's second is the line of the whole body."""

    student: Array
    reference: Array


def features_of(evidence: Evidence, match: Match, counts: slice) -> Array:
    """(counts, limbs, features). Twins are looked for within `counts`."""
    seen = match.pairing.limbs_seen[counts].T
    limbs, on_pulse = (_limbs(each, counts, evidence.by_camera) for each in (match.pairing, match.on_pulse))
    twins = _Twins(limbs.reference, seen)
    lag = match.lag[counts].reshape(-1, 2, FRAMES_PER_BEAT // 2).mean(axis=-1).T
    whole_lag = lag.mean(axis=0)
    overhang = evidence.overhang[counts]
    depth = np.tensordot(np.array(evidence.by_camera, float), match.pairing.depth_shares[:, counts], 1)
    turn = match.pairing.turn[counts].mean(axis=1)
    sizes = [
        *_misses(limbs, twins, seen),
        *_repeats(limbs, twins),
        *_swings(limbs, twins),
        *_timing(on_pulse, twins),
        *(np.radians(each.limb_errors[counts].T) for each in (match.pairing, match.opposite)),
        np.abs(np.angle(turn * turn.sum().conj())),
        np.abs(whole_lag),
    ]
    others = [
        *_likeness(limbs, twins),
        *np.arcsinh(5 * lag),
        np.arcsinh(5 * (whole_lag - twins.mean_of(whole_lag))),
        10 * overhang.max(axis=1),
        10 * twins.mean_of(overhang.max(axis=1)),
        10 * (overhang - np.median(overhang, axis=0)).max(axis=1),
        depth.T,
        match.pairing.seen[counts][..., OUTER].mean(axis=1).T,
        *evidence.by_camera,
        *_KINDS.T[..., None],
    ]
    every = np.broadcast_arrays(*(np.log(size + _FLOOR) for size in sizes), *others)
    return np.stack(every, axis=-1).astype(np.float32).swapaxes(0, 1)


def _limbs(pairing: Pairing, counts: slice, by_camera: tuple[bool, bool]) -> _Limbs:
    seen, miss = pairing.seen[counts][..., None], pairing.misses[counts]
    own = pairing.student.directions[counts]
    for axis in pairing.depth_axes[list(by_camera), counts, :, None].astype(np.float32):
        own = own - _DEPTH_DOUBT / sum(by_camera) * (miss * axis).sum(axis=-1, keepdims=True) * axis

    def halves(directions: Array) -> Array:
        directions = np.where(seen, directions, mean_seen(directions, seen, axis=1)[:, None])
        both = np.stack([directions[:, :, INNER], directions[:, :, OUTER]], axis=3)
        both[:, :, -1, 1] = unit(2.5 * directions[:, :, TRUNK] - directions[:, :, _LEGS].sum(axis=2))
        return np.ascontiguousarray(np.moveaxis(both, 2, 0))

    return _Limbs(halves(unit(own)), halves(pairing.reference.directions[counts]))


class _Twins:
    """Tables are (limbs, counts, 2 × counts): against every count, then against its mirror image."""

    def __init__(self, reference: Array, seen: Mask) -> None:
        places = np.arange(seen.shape[1])
        # A fault spills into the counts beside it.
        apart = np.tile(np.abs(places[:, None] - places) > 1, 2)
        self._allowed = apart & np.hstack([seen, seen[_OTHER_LIMB]])[:, None] & seen[..., None]
        self.table = self.distances(reference, reference)
        body = mean_seen(self.table, self._allowed, axis=0)
        self._weights = softmax(-(self.table + body + 9 * ~self._allowed) / _TWIN_SOFTNESS, axis=-1)
        self._weights = self._weights.astype(np.float32)

    def distances(self, first: Array, second: Array) -> Array:
        rows, columns = (each.reshape(*each.shape[:2], -1) for each in (first, _both_sides(second)))
        squares = (rows**2).sum(-1)[..., None] + (columns**2).sum(-1)[:, None] - 2 * rows @ columns.mT
        return np.where(self._allowed, np.sqrt(squares.clip(0) / (2 * FRAMES_PER_BEAT)), _NO_TWIN)

    def usual(self, table: Array) -> Array:
        return np.asarray((self._weights * table).sum(axis=-1))

    def mean_of(self, by_count: Array) -> Array:
        return self.usual(np.tile(by_count, 2))

    def blend(self, limbs: Array) -> Array:
        """What `limbs` do on each count's twins."""
        sides = _both_sides(limbs)
        return np.asarray(self._weights @ sides.reshape(*sides.shape[:2], -1)).reshape(limbs.shape)


def _both_sides(limbs: Array) -> Array:
    return np.concatenate([limbs, limbs[_OTHER_LIMB] * np.array([-1, 1, 1], np.float32)], axis=1)


def _lengths(vectors: Array) -> Array:
    return np.asarray(np.sqrt(np.einsum("...i,...i->...", vectors, vectors)))


def _dots(first: Array, second: Array) -> Array:
    """(limbs, counts): the mean over the frames and halves."""
    return np.asarray(np.einsum("lcfhi,lcfhi->lc", first, second) / (2 * first.shape[2]))


def _size(limbs: Array) -> Array:
    return np.asarray(np.sqrt(_dots(limbs, limbs)))


def _later(values: Array, steps: int) -> Array:
    return values[:, (np.arange(values.shape[1]) + steps).clip(0, values.shape[1] - 1)]


def _shifted(limbs: Array, frames: int) -> Array:
    return _later(limbs.reshape(len(limbs), -1, 2, 3), frames).reshape(limbs.shape)


def _velocity(limbs: Array) -> Array:
    return _shifted(limbs, 1) - _shifted(limbs, -1)


def _misses(limbs: _Limbs, twins: _Twins, seen: Mask) -> list[Array]:
    """How far each half is off, how steadily, and how suddenly. Then less her habit, and less its twins'."""
    miss = limbs.student - limbs.reference
    habit = mean_seen(miss.mean(axis=2), seen[..., None, None], axis=1)[:, None, None]
    found = []
    for each in (miss, miss - habit, miss - twins.blend(miss)):
        offset = each.mean(axis=2)
        held = (offset + _later(offset, 1)) / 2
        around = (_later(offset, -1) + _later(offset, 2)) / 2
        vectors = (offset, held, held - around, offset - _later(offset, 1))
        frames = _lengths(each)
        for size in (*map(_lengths, vectors), frames.min(axis=2), frames.mean(axis=2)):
            found += [size[..., 0], size[..., 1]]
    return found


def _repeats(limbs: _Limbs, twins: _Twins) -> list[Array]:
    """Which of the two dancers leaves her own pattern."""
    own, asked = limbs
    tables = [
        twins.table,
        twins.distances(own, own),
        twins.distances(own, asked),
        twins.distances(asked, own),
    ]
    tables.append(twins.distances(own - asked, own - asked) + twins.table / 2)
    return [*map(twins.usual, tables), *(table.min(axis=-1) for table in tables)]


def _covariance(first: Array, second: Array, counts: int) -> Array:
    """About the middle position of so many counts."""

    def around(values: Array) -> Array:
        return np.asarray(uniform_filter1d(values, counts, axis=1, mode="nearest"))

    middles = (around(each.mean(axis=2, keepdims=True)) for each in (first, second))
    return around(_dots(first, second)) - _dots(*middles)


def _swings(limbs: _Limbs, twins: _Twins) -> list[Array]:
    four = [*limbs, *map(twins.blend, limbs)]
    spreads = [np.sqrt(_covariance(each, each, counts).clip(0)) for each in four for counts in (1, 3, 5)]
    return [*spreads, *(_size(_velocity(each)) for each in four)]


def _likeness(limbs: _Limbs, twins: _Twins) -> list[Array]:
    """How much of the reference's movement hers holds, and how much of her own on the twins."""
    return [
        np.tanh(_covariance(limbs.student, other, counts) / (_covariance(other, other, counts) + _FLOOR**2))
        for other in (limbs.reference, twins.blend(limbs.student))
        for counts in (1, 3, 5)
    ]


def _timing(on_pulse: _Limbs, twins: _Twins) -> list[Array]:
    """How well she would fit, a little sooner or later: the reference, and herself on the twins."""
    own, speed = on_pulse.student, _velocity(on_pulse.student)
    found = [_size(speed), *(np.sqrt(_covariance(own, own, counts).clip(0)) for counts in (1, 2))]
    for other in (on_pulse.reference, twins.blend(own)):
        for mine, theirs, shifts in ((own, other, _SHIFTS), (speed, _velocity(other), (-4, -2, 2, 4))):
            now = _size(mine - theirs)
            found += [now, *((_size(_shifted(mine, by) - theirs) + _FLOOR) / (now + _FLOOR) for by in shifts)]
    return found
