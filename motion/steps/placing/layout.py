"""Where each foot lands. Points on the floor are complex numbers: x + yj.

A chart gives each step's direction and no length. So both roles are placed together, by least squares:
each step as near as can be to an ordinary one in its direction, and the couple as near as can be to
its position. That gives the long step on the outside of a turn and the short one on the inside.
"""

import cmath
import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise, product

import numpy as np

from motion.steps.chart import Role
from motion.steps.pattern import Action, Foot, Hold, Position
from motion.steps.placing.partnering import PROMENADES, STANCES, Moment
from motion.steps.placing.reading import Reading, ReadStep
from motion.steps.technique import Technique

# Metres between the middles of two closed feet, and the nearest and furthest that partners come.
FEET_APART = 0.13
NEAREST_IN_CONTACT, NEAREST, ARMS_REACH = 0.31, 0.42, 1.25
# An ankle is this far behind its footprint, and at least this far from one of the partner's.
_INSTEP, _ANKLES_APART = 0.11, 0.17
_SIDE_STEP = 0.72
_AHEAD = {Action.CROSS_IN_FRONT: 0.17, Action.CROSS_BEHIND: -0.17}
_COLLIDING = 0.2
_SLIP = 0.08
_PIVOTING = 0.12
# A step may be bent this far from its words, and be this much shorter or longer than an ordinary one.
_BEND = math.radians(25)
_SHORTEST, _LONGEST = 0.35, 1.5
_RIGID, _FIRM, _LOOSE = 30.0, 2.5, 0.15
_ROUNDS, _PENALTY, _YIELD = 90, 30.0, 0.1
_SIDES_SETTLE, _FEET_SETTLE = 5, 45

# A point as a weighted sum of footprints, plus a constant.
Sum = tuple[dict[int, float], complex]


@dataclass
class Placed:
    """A role's two opening footprints and one for each step."""

    left: complex
    right: complex
    steps: list[complex]


@dataclass
class Layout:
    roles: list[Placed]
    # The first beat on which no length of step keeps the partners apart.
    collision: float | None


@dataclass
class _System:
    size: int = 0
    # Each sum should be near nothing, and counts by its weight.
    wishes: list[tuple[Sum, float]] = field(default_factory=list)
    # Each sum must lie in a sector: its middle and half width in radians, its least and most length.
    limits: list[tuple[Sum, tuple[float, float, float, float]]] = field(default_factory=list)
    # Each sum should be at least this long, on the side on which the limits leave it.
    gaps: list[tuple[Sum, float]] = field(default_factory=list)

    def footprint(self, anchor: int, offset: complex, weight: float, *, way: float | None = None) -> int:
        """With a `way`, in radians, it is a step that may be bent from that, and be longer or shorter."""
        self.size += 1
        reach = {self.size - 1: 1.0, anchor: -1.0}
        self.wishes.append(((reach, -offset), weight))
        if way is not None:
            length = abs(offset)
            shortest = max(_SHORTEST * length, min(length, 1.3 * FEET_APART))
            self.limits.append(((reach, 0j), (way, _BEND, shortest, _LONGEST * length)))
        return self.size - 1


@dataclass
class _Dancer:
    opening: dict[Foot, int]
    footprints: list[int] = field(default_factory=list)
    # Where the body is at the start and after each step, and when.
    bodies: list[Sum] = field(default_factory=list)
    beats: list[float] = field(default_factory=list)
    # Each foot's footprint and the way that it points, at the same moments.
    stances: list[dict[Foot, tuple[int, float]]] = field(default_factory=list)


def place(readings: Sequence[Reading], moments: Sequence[Moment], technique: Technique) -> Layout:
    """The first role's body starts at the origin."""
    system = _System()
    dancers = [_walk(reading, technique, system) for reading in readings]
    system.wishes.append((dancers[0].bodies[0], _RIGID))
    gaps = _keep_together(dancers[0], dancers[1], moments, technique, system) if moments else []
    if moments and technique.in_contact:
        _keep_feet_apart(dancers[0], dancers[1], moments, system)
    points = _solve(system)
    if system.gaps and _collision(moments, gaps, points) is not None:
        # Feet that brush are better than bodies that meet.
        points = _solve(replace(system, gaps=[]))
    roles = [
        Placed(
            points[each.opening[Foot.LEFT]],
            points[each.opening[Foot.RIGHT]],
            [points[at] for at in each.footprints],
        )
        for each in dancers
    ]
    return Layout(roles, _collision(moments, gaps, points))


def _collision(moments: Sequence[Moment], gaps: Sequence[Sum], points: Sequence[complex]) -> float | None:
    for moment, (factors, constant) in zip(moments, gaps, strict=True):
        gap = constant + sum(points[at] * each for at, each in factors.items())
        if not moment.pivots and abs(gap) < _COLLIDING:
            return moment.beat
    return None


def heading(degrees: float) -> complex:
    return cmath.rect(1, math.radians(degrees))


def _walk(reading: Reading, technique: Technique, system: _System) -> _Dancer:
    free = reading.first_free or Foot.LEFT
    feet = {free.other: system.size}
    system.size += 1
    opening = _opening_offset(reading, technique) * heading(reading.facing)
    feet[free] = system.footprint(feet[free.other], opening, _RIGID)
    dancer = _Dancer(dict(feet), bodies=[_over(feet[free.other], free.other, reading.facing)], beats=[-1.0])
    dancer.stances.append({foot: (feet[foot], reading.facing) for foot in Foot})
    before: ReadStep | None = None
    for step in reading.steps:
        action, foot = step.action, step.foot
        lifted = before is not None and before.action is Action.KICK
        if step.placement.slips:
            way = _reach(step, reading.role, technique)
            feet[foot] = system.footprint(feet[foot], _SLIP * way / abs(way), _RIGID)
        elif action not in (Action.REPLACE, Action.HOLD, Action.HOP) or (action is Action.REPLACE and lifted):
            stretches = action is Action.STEP
            offset = _reach(step, reading.role, technique)
            # A Moving column is followed only as far as the step may bend from its words.
            worded = _reach(replace(step, moving=None), reading.role, technique)
            if stretches and before and not step.placement.forward and step.facing == before.facing:
                # Out of a cross, a foot goes sideways along its own line, or a row of voltas would drift.
                shift = _AHEAD.get(before.action, 0) * heading(step.facing)
                offset, worded = offset - shift, worded - shift
            middle = cmath.phase(worded) if stretches else None
            feet[foot] = system.footprint(feet[foot.other], offset, 1 if stretches else _RIGID, way=middle)
        if action not in (Action.HOLD, Action.HOP):
            before = step
        dancer.footprints.append(feet[foot])
        dancer.beats.append(step.beat)
        dancer.stances.append(dancer.stances[-1] | {foot: (feet[foot], step.facing)})
        if step.weight == 0.5 or (action in _AHEAD and technique.in_contact):
            dancer.bodies.append(({feet[foot]: 0.35, feet[foot.other]: 0.65}, 0j))
        else:
            standing = foot if step.weight else foot.other
            dancer.bodies.append(_over(feet[standing], standing, step.facing))
    return dancer


def _over(footprint: int, foot: Foot, facing: float) -> Sum:
    return {footprint: 1.0}, -0.5j * FEET_APART * foot.side * heading(facing)


def _opening_offset(reading: Reading, technique: Technique) -> complex:
    """The free foot stands beside the other, unless the first step needs it to be away."""
    first = reading.steps[0]
    side = 1j * (reading.first_free or Foot.LEFT).side
    if first.placement.action is Action.REPLACE and first.placement.forward:
        return side * FEET_APART + first.placement.forward * technique.stride
    if first.placement.action is Action.CLOSE and reading.position is Position.FAN:
        return side * FEET_APART + 0.8 * technique.stride * (reading.role is Role.FOLLOWER)
    if first.placement.action in (Action.REPLACE, Action.CLOSE) and not first.placement.in_place:
        return side * (FEET_APART + 0.5 * technique.stride)
    return side * FEET_APART


def _reach(step: ReadStep, role: Role, technique: Technique) -> complex:
    """From the standing foot to where an ordinary step with these words lands."""
    placement, side = step.placement, step.foot.side
    if ahead := _AHEAD.get(placement.action):
        return complex(ahead, -0.7 * FEET_APART * side) * heading(step.facing)
    across = placement.outward * side + placement.leftward
    if placement.action in (Action.CLOSE, Action.REPLACE) or not (placement.forward or across):
        return 1j * FEET_APART * side * heading(step.facing)
    stride = technique.stride * placement.size * (0.7 if step.beats < 0.9 else 1.0)
    stride *= 0.75 if step.weight < 1 else 1.0
    travel = complex(placement.forward, across * _SIDE_STEP) * stride
    track = 0 if placement.in_cbmp or placement.slips or placement.outward < 0 else 1j * FEET_APART * side
    facing = step.facing if step.position in PROMENADES else step.body
    if step.moving is not None and _allows(travel * heading(facing), step.moving):
        return abs(travel) * heading(step.moving) + track * heading(facing) * 0.5
    if step.position in PROMENADES:
        # The feet make a V, and the couple travels along its middle.
        middle = 45 if role is Role.LEADER else -45
        if placement.forward > 0.5 or (across * middle > 0 and placement.forward >= 0):
            return (abs(travel) + abs(track) / 2) * heading(facing + middle)
        if placement.forward < -0.5:
            return -abs(travel) * heading(facing + middle)
    return (travel + track) * heading(facing)


def _allows(travel: complex, moving: float) -> bool:
    """A Moving column refines a step's words. It is not believed against them."""
    return abs(cmath.phase(travel / heading(moving))) < math.radians(50)


def _keep_together(
    leader: _Dancer, follower: _Dancer, moments: Sequence[Moment], technique: Technique, system: _System
) -> list[Sum]:
    """Returns the way from his body to hers at each moment."""
    nearest = NEAREST_IN_CONTACT if technique.in_contact else NEAREST
    gaps: list[Sum] = []
    for moment in moments:
        his, hers = (
            each.bodies[bisect_right(each.beats, moment.beat + 1e-3) - 1] for each in (leader, follower)
        )
        gaps.append(gap := _mixed(hers, 1, his, -1))
        if moment.pivots and technique.in_contact:
            system.wishes.append((_less(gap, _PIVOTING * heading(moment.facing)), 2 * _FIRM))
            continue
        if moment.position:
            wanted = STANCES[moment.position].offset(technique) * heading(moment.facing)
            system.wishes.append((_less(gap, wanted), _firmness(moment, technique)))
        system.limits.append(
            (gap, (0, math.pi, nearest, math.inf if moment.hold is Hold.NONE else ARMS_REACH))
        )
    for (before, earlier), (after, moment) in pairwise(zip(gaps, moments, strict=True)):
        # A couple in closed hold turns as one, and the partners do not pass each other.
        if not all(each.pivots or (each.position and each.hold is Hold.CLOSED) for each in (earlier, moment)):
            # Partners who meet head on pass right side to right side.
            halfway = _less(_mixed(before, 0.5, after, 0.5), 0.01j * heading(earlier.facing))
            system.limits.append((halfway, (0, math.pi, 0.95 * nearest, math.inf)))
    return gaps


def _keep_feet_apart(leader: _Dancer, follower: _Dancer, moments: Sequence[Moment], system: _System) -> None:
    """No ankle is put where one of the partner's stands."""
    pairs: dict[tuple[tuple[int, float], ...], None] = {}
    for moment in moments:
        stances = (
            each.stances[bisect_right(each.beats, moment.beat + 1e-3) - 1] for each in (leader, follower)
        )
        if moment.hold is Hold.CLOSED:
            pairs |= dict.fromkeys(product(*(stance.values() for stance in stances)))
    for (his, his_way), (hers, her_way) in pairs:
        between = {hers: 1.0, his: -1.0}, _INSTEP * (heading(his_way) - heading(her_way))
        system.gaps.append((between, _ANKLES_APART))


def _firmness(moment: Moment, technique: Technique) -> float:
    in_frame = moment.hold is Hold.CLOSED
    if moment.beat < 0 or (in_frame and technique.in_contact):
        return _FIRM
    return max(_LOOSE, 0.8 * (in_frame + moment.named))


def _less(point: Sum, offset: complex) -> Sum:
    return point[0], point[1] - offset


def _mixed(one: Sum, share: float, other: Sum, other_share: float) -> Sum:
    factors = {at: factor * share for at, factor in one[0].items()}
    for at, factor in other[0].items():
        factors[at] = factors.get(at, 0.0) + factor * other_share
    return factors, one[1] * share + other[1] * other_share


def _solve(system: _System) -> list[complex]:
    """Least squares within the limits, by ADMM. The limits yield a little, so that it always settles."""
    wishes, wished = _matrix([each for each, _ in system.wishes], system.size)
    limits, constants = _matrix([each for each, _ in (*system.limits, *system.gaps)], system.size)
    weights = np.array([weight for _, weight in system.wishes]) ** 2
    normal, pull = wishes.T @ (weights[:, None] * wishes), _times(wishes.T, -weights * wished)
    points = _as_complex(np.linalg.solve(normal, _as_pairs(pull)))
    if not system.limits:
        return list(map(complex, points))
    sectors = [sector for _, sector in system.limits] + [(0, math.pi, 0, math.inf)] * len(system.gaps)
    middle, width, least, most = np.array(sectors).T
    axis = np.exp(1j * middle)
    inverse = np.linalg.inv(normal + _PENALTY * limits.T @ limits)
    base, response = _times(inverse, pull), _PENALTY * inverse @ limits.T
    strain = np.zeros(len(middle), complex)
    for done in range(_ROUNDS):
        if done == _FEET_SETTLE:
            least[len(system.limits) :] = [length for _, length in system.gaps]
        if done in (_SIDES_SETTLE, _FEET_SETTLE):
            # Partners who could pass on either side would swap sides for ever, so they keep this one.
            rings = (width == math.pi) & (least > 0)
            reached = _times(limits, points) + constants
            axis[rings], width[rings] = np.exp(1j * np.angle(reached[rings])), math.pi / 2.5
        tried = (_times(limits, points) + constants + strain) / axis
        allowed = np.clip(abs(tried), least, most) * np.exp(1j * np.clip(np.angle(tried), -width, width))
        strain = (1 - _YIELD) * (tried - allowed) * axis
        points = base + _times(response, tried * axis - 2 * strain - constants)
    return list(map(complex, points))


def _matrix(sums: Sequence[Sum], size: int) -> tuple[np.ndarray, np.ndarray]:
    factors = np.zeros((len(sums), size))
    for row, (weights, _) in enumerate(sums):
        for at, weight in weights.items():
            factors[row, at] = weight
    return factors, np.array([constant for _, constant in sums], complex)


def _times(matrix: np.ndarray, points: np.ndarray) -> np.ndarray:
    """A real matrix times complex points, without making the matrix complex."""
    return _as_complex(matrix @ _as_pairs(points))


def _as_pairs(points: np.ndarray) -> np.ndarray:
    return points.view(float).reshape(-1, 2)


def _as_complex(pairs: np.ndarray) -> np.ndarray:
    return np.ascontiguousarray(pairs).view(complex)[:, 0]
