"""Faults of any size, length and suddenness, put into a real take to learn from.

The benchmark puts in its own, by other code.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy.ndimage import gaussian_filter1d
from scipy.spatial.transform import Rotation

from motion.clip import Motion, sample
from motion.feedback.faults.fault import Kind
from motion.feedback.limbs import LIMBS
from motion.skeleton import Array, Joint, facing, mirrored, turned, unit

Random = np.random.Generator
_PARTS = {"arm": ("SHOULDER", "ELBOW", "WRIST", "HAND"), "leg": ("HIP", "KNEE", "ANKLE", "FOOT")}
_CHAINS = [
    [Joint[f"{side.upper()}_{part}"] for part in _PARTS[limb]]
    for side, limb in map(str.split, list(LIMBS)[:-1])
]
_TORSO = len(_CHAINS)
_ENDS = [chain[2] for chain in _CHAINS]
_UPPER_BODY = [joint for joint in Joint if joint >= Joint.NECK]
# Metres by which wrists and ankles must move for a teacher to see it.
_SHOWS, _SWINGS = 0.08, 0.16


@dataclass(frozen=True)
class Slip:
    motion: Motion
    kind: Kind
    # In counts from 0: where it is at its full size, or near enough to be told.
    start: float
    stop: float
    # Indexes of LIMBS, for a fault of some limbs only.
    limbs: tuple[int, ...] = ()


class _Span:
    """A stretch of a take whose beats are even. `subtlety` scales the smallest fault."""

    def __init__(self, take: Motion, start: float, stop: float, subtlety: float, random: Random) -> None:
        assert take.beats is not None
        self.take, self.start, self.stop, self.subtlety, self.random = take, start, stop, subtlety, random
        self.count_frames = (take.beats[1] - take.beats[0]) * take.fps
        self.places = (np.arange(take.frames) - take.beats[0] * take.fps) / self.count_frames
        self.during = (self.places >= start) & (self.places < stop)

    def size(self, least: float, most: float) -> float:
        """Mostly near the least, where the line is drawn."""
        least *= self.subtlety
        return float(least * (most / least) ** (self.random.random() ** 2))

    def share(self, ramp: float | None = None) -> Array:
        before, after = self.random.uniform(0.2, 0.7, 2) if ramp is None else (ramp, ramp)
        edges = [self.start - before, self.start, self.stop, self.stop + after]
        return np.asarray(gaussian_filter1d(np.interp(self.places, edges, [0, 1, 1, 0]), 1))

    def limbs(self) -> tuple[int, ...]:
        limb = int(self.random.choice(4, p=[0.3, 0.2, 0.3, 0.2]))
        return (limb, (limb + 2) % 4) if self.random.random() < 0.2 else (limb,)

    def slip(self, joints: Array, kind: Kind, limbs: tuple[int, ...] = (), shows: float = 0) -> Slip | None:
        moved = np.linalg.norm((_shape(joints) - _shape(self.take.joints))[self.during][:, _ENDS], axis=-1)
        if np.nan_to_num(moved).mean() <= shows * self.subtlety:
            return None
        return Slip(replace(self.take, joints=joints), kind, self.start, self.stop, limbs)


def with_a_slip(take: Motion, start: float, stop: float, subtlety: float, random: Random) -> Slip | None:
    """None where the fault that was drawn would not show."""
    makers: dict[Callable[[_Span], Slip | None], float] = {_misplaced: 6, _too_small: 5}
    if stop - start < 8:
        makers |= {_off_time: 6, _other_side: 2, _stands: 1.5, _leans: 1.5, _bends: 0.7}
    odds = np.array(list(makers.values()))
    make = list(makers)[random.choice(len(odds), p=odds / odds.sum())]
    return make(_Span(take, start, stop, subtlety, random))


def with_other_arms(takes: list[Motion], random: Random) -> list[Motion]:
    """Arms with another reach and place, alike in every take: a new dance, and no fault."""
    gain, pull = np.exp(random.normal(0.1, 0.35)), random.normal(0, 0.25, (3, 3))
    every = [take.joints.copy() for take in takes]
    for limb, side in ((0, 1), (2, -1)):
        middle = np.nan_to_num(unit(_bones(every[0], limb))).mean(axis=0)
        for joints in every:
            swing = (unit(_bones(joints, limb)) - middle) * gain * np.exp(random.normal(0, 0.07))
            _point(joints, limb, middle + pull * (side, 1, 1) + swing)
    return [replace(take, joints=joints) for take, joints in zip(takes, every, strict=True)]


def with_poor_depth(take: Motion, random: Random) -> Motion:
    """As in a real video, where a limb is flattened and wanders towards the camera, and a fault with it."""
    joints, error = take.joints.copy(), random.uniform(0, 0.3)
    for limb, chain in enumerate(_CHAINS):
        bones = unit(np.diff(joints[:, chain], axis=1))
        wander = gaussian_filter1d(random.normal(size=bones.shape), 7, axis=0) * 5 + random.normal(
            0, 0.4, (3, 3)
        )
        bones[..., 2] *= random.uniform(0.6, 1)
        bones += wander * (0.25, 0.25, 1) * error / (1 + limb % 2)
        _point(joints, limb, turned(bones, -facing(joints)[:, None]))
    return replace(take, joints=np.where(np.isnan(joints), take.joints, joints))


def _shape(joints: Array) -> Array:
    return turned(joints - joints[:, :1], -np.nan_to_num(facing(joints))[:, None])


def _rotated(points: Array, pivot: Array, rotations: Array) -> Array:
    matrices = Rotation.from_rotvec(np.nan_to_num(rotations)).as_matrix()
    return np.asarray(pivot[:, None] + (points - pivot[:, None]) @ matrices.mT)


def _misplaced(span: _Span) -> Slip | None:
    joints, limbs, share = span.take.joints.copy(), span.limbs(), span.share()[:, None]
    half = span.random.random() < 0.35
    radians = np.radians(span.size(27, 60) if limbs[0] % 2 and not half else span.size(40, 100))
    # The pull stays fixed in the room, or turns with the dancer.
    pull, front = span.random.normal(size=3), facing(joints) * span.random.integers(2)
    for limb in limbs:
        pivot, *moved = _CHAINS[limb][half:]
        along = turned(unit(joints[:, _CHAINS[limb][2]] - joints[:, pivot]), -front)
        across = np.cross(np.nan_to_num(along[span.during]).mean(axis=0), pull)
        axis = turned(unit(np.cross(along, across)), front)
        joints[:, moved] = _rotated(joints[:, moved], joints[:, pivot], axis * radians * share)
        pull = pull * (1, -1, -1)
    return span.slip(joints, Kind.ANGLE, limbs)


def _bones(joints: Array, limb: int) -> Array:
    return turned(np.diff(joints[:, _CHAINS[limb]], axis=1), -facing(joints)[:, None])


def _point(joints: Array, limb: int, directions: Array) -> None:
    """Points a limb's bones along `directions`, which are from the dancer's own front."""
    chain, lengths = _CHAINS[limb], np.linalg.norm(_bones(joints, limb), axis=-1, keepdims=True)
    bones = turned(unit(directions) * lengths, facing(joints)[:, None])
    joints[:, chain[1:]] = joints[:, chain[:1]] + bones.cumsum(axis=1)


def _too_small(span: _Span) -> Slip | None:
    joints, lost, limbs = span.take.joints.copy(), span.size(0.45, 0.9) * span.share()[:, None, None], []
    for limb in range(4) if span.random.random() < 0.1 else span.limbs():
        bones = _bones(joints, limb)
        if np.sqrt(bones[span.during, :2].sum(axis=1).var(axis=0).sum()) > _SWINGS * span.subtlety:
            _point(joints, limb, unit(bones) * (1 - lost) + unit(bones[span.during].mean(axis=0)) * lost)
            limbs.append(limb)
    return span.slip(joints, Kind.RANGE, tuple(limbs)) if span.stop - span.start > 2.5 else None


def _off_time(span: _Span) -> Slip | None:
    late, counts = span.random.random() < 0.5, span.size(0.3, min(0.25 * (span.stop - span.start + 1), 1))
    behind = counts * span.share(span.random.uniform(0.5, 1.1)) * (1 if late else -1)
    if span.stop - span.start > 3.5 and span.random.random() < 0.5:
        # She slides further and further off, and then recovers.
        worst = span.random.uniform(span.start + 1, span.stop - 1)
        edges = [span.start - 1, span.start, worst, span.stop, span.stop + 0.7]
        behind = np.interp(span.places, edges, [0, 0.25, 2 * counts, 0.25, 0]) * (1 if late else -1)
    joints = sample(span.take.joints, np.arange(span.take.frames) - behind * span.count_frames)
    return span.slip(joints, Kind.LATE if late else Kind.EARLY, shows=_SHOWS)


def _other_side(span: _Span) -> Slip | None:
    joints, share = span.take.joints, span.share()[:, None, None]
    change = joints[:, :1] + turned(mirrored(_shape(joints)), facing(joints)[:, None]) - joints
    if span.random.random() < 0.3:
        pair = span.random.integers(2)
        change[:, ~np.isin(list(Joint), _CHAINS[pair] + _CHAINS[pair + 2])] = 0
    return span.slip(joints + change * share, Kind.SIDE, shows=2 * _SHOWS)


def _stands(span: _Span) -> Slip | None:
    joints = span.take.joints
    share = span.share() * (span.places >= span.start) * span.random.uniform(0.9, 1)
    held = joints + (joints[span.during][0] - joints) * share[:, None, None]
    return span.slip(held, Kind.SKIPPED, shows=_SHOWS)


def _leans(span: _Span) -> Slip | None:
    joints = span.take.joints
    if (joints[span.during, Joint.HEAD, 1] < 1).any():
        return None
    left, right = joints[:, Joint.LEFT_ANKLE], joints[:, Joint.RIGHT_ANKLE]
    axis = unit((left - right)[span.during].mean(axis=0) * (1, 0, 1)) * span.random.choice([-1, 1])
    rotations = (
        turned(axis, span.random.normal(0, 0.4)) * np.radians(span.size(14, 25)) * span.share()[:, None]
    )
    return span.slip(_rotated(joints, (left + right) / 2 * (1, 0, 1), rotations), Kind.BALANCE)


def _bends(span: _Span) -> Slip | None:
    joints = span.take.joints.copy()
    axis = unit(span.random.normal(size=3) * (1, 0, 1))
    rotations = axis * np.radians(span.size(25, 50)) * span.share()[:, None]
    joints[:, _UPPER_BODY] = _rotated(joints[:, _UPPER_BODY], joints[:, 0], rotations)
    return span.slip(joints, Kind.ANGLE, (_TORSO,))
