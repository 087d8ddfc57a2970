"""Where the partners stand to each other through a figure, and how they hold."""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass

from motion.steps.notation.alignments import wrapped
from motion.steps.pattern import Action, Hold, Position
from motion.steps.placing.reading import Reading, ReadStep
from motion.steps.technique import Technique

# How far the follower may face from what a position asks, in degrees, and still be in it.
_WITHIN, _WITHIN_UNNAMED = 68, 46
_CONTRADICTS = 100
# In promenade the bodies stay this much nearer to facing each other than the feet.
_PROMENADE_TWIST = 25
_PIVOT = 135
_EPSILON = 1e-3


@dataclass(frozen=True, slots=True)
class Stance:
    """The follower as the leader sees her: the way that she faces, and metres ahead (real) and left."""

    facing: float
    apart: complex
    in_contact: complex | None = None
    hold: Hold = Hold.CLOSED

    def offset(self, technique: Technique) -> complex:
        if technique.in_contact and self.in_contact:
            return self.in_contact
        # Dances of small steps are danced nearer together.
        return self.apart * (0.85 if technique.stride < 0.41 and abs(self.apart) > 0.8 else 1)


STANCES = {
    Position.CLOSED: Stance(180, 0.48, 0.35 - 0.065j),
    Position.OUTSIDE: Stance(180, 0.32 - 0.36j, 0.25 - 0.25j),
    Position.OUTSIDE_LEFT: Stance(180, 0.32 + 0.36j, 0.22 + 0.29j),
    Position.PROMENADE: Stance(90, 0.30 - 0.40j, 0.22 - 0.33j),
    Position.FALLAWAY: Stance(90, 0.30 - 0.40j, 0.22 - 0.33j),
    Position.COUNTER_PROMENADE: Stance(-90, 0.35 + 0.38j, 0.28 + 0.28j),
    Position.OPEN: Stance(180, 0.9, hold=Hold.LEFT_TO_RIGHT),
    Position.OPEN_PROMENADE: Stance(90, 0.48 - 0.48j, hold=Hold.RIGHT_TO_LEFT),
    Position.OPEN_COUNTER_PROMENADE: Stance(-90, 0.48 + 0.48j, hold=Hold.LEFT_TO_RIGHT),
    Position.FAN: Stance(-90, 0.42 + 0.95j, hold=Hold.LEFT_TO_RIGHT),
    Position.RIGHT_SIDE: Stance(0, -0.62j, hold=Hold.RIGHT_TO_LEFT),
    Position.LEFT_SIDE: Stance(0, 0.62j, hold=Hold.LEFT_TO_RIGHT),
    Position.RIGHT_SHADOW: Stance(0, 0.3 - 0.38j, hold=Hold.LEFT_TO_LEFT),
    Position.LEFT_SHADOW: Stance(0, 0.2 + 0.48j, hold=Hold.LEFT_TO_RIGHT),
    Position.TANDEM: Stance(0, 0.55, hold=Hold.NONE),
    Position.TANDEM_BEHIND: Stance(0, -0.55, hold=Hold.NONE),
}
PROMENADES = (Position.PROMENADE, Position.FALLAWAY)
_IN_HOLD = (Position.CLOSED, Position.PROMENADE, Position.COUNTER_PROMENADE)


@dataclass(frozen=True, slots=True)
class Moment:
    """The couple at the start, or as either of them lands a step."""

    beat: float
    position: Position | None
    hold: Hold
    # The way that the leader would face in exactly that position.
    facing: float
    # Whether the chart names the position here. If not, it is the one from before.
    named: bool
    # Both land and pivot in closed hold, with their feet together as the axis.
    pivots: bool = False


def face_each_other(leader: Reading, follower: Reading) -> None:
    """Settles the opening position, and turns a role that has no alignments to stand in it."""
    position = leader.position or follower.position
    if leader.aligned and follower.aligned:
        position = position or min(
            _IN_HOLD, key=lambda each: abs(_misfit(each, leader.facing, follower.facing))
        )
    else:
        first = leader.steps[0].position or follower.steps[0].position
        if position is None and first:
            between = follower.steps[0].facing - follower.facing - leader.steps[0].facing + leader.facing
            turns_into_it = between and abs(_misfit(first, 0, 180 + between)) <= _WITHIN
            position = Position.CLOSED if turns_into_it else first
        position = position or Position.CLOSED
        if follower.aligned:
            _turn_whole(leader, follower.facing - STANCES[position].facing - leader.facing)
        else:
            _turn_whole(follower, leader.facing + STANCES[position].facing - follower.facing)
    leader.position = follower.position = position
    leader.hold = follower.hold = leader.hold or follower.hold or STANCES[position].hold


def _turn_whole(reading: Reading, degrees: float) -> None:
    reading.facing += degrees
    for step in reading.steps:
        step.facing += degrees
        step.body += degrees
        step.moving = None if step.moving is None else step.moving + degrees


def moments_of(leader: Reading, follower: Reading, technique: Technique) -> list[Moment]:
    """Also gives each step the couple's position and hold."""
    last, hold = leader.position or Position.CLOSED, leader.hold or Hold.CLOSED
    facing = leader.facing + _misfit(last, leader.facing, follower.facing) / 2
    moments = [Moment(-1.0, last, hold, facing, named=True)]
    landings: defaultdict[float, list[ReadStep]] = defaultdict(list)
    for step in (*leader.steps, *follower.steps):
        landings[round(step.beat, 4)].append(step)
    misfits: list[tuple[Position, ReadStep, float]] = []
    for beat, steps in sorted(landings.items()):
        facings = list(zip(_facings(leader, beat), _facings(follower, beat), strict=True))
        said = [step.position for step in steps if step.position]
        named = next((each for each in said if each is not Position.CLOSED), said[0] if said else None)
        if named:
            misfits.append((named, steps[0], min(abs(_misfit(named, *each)) for each in facings)))
        position, facing = _position(named, last, facings, technique)
        underarm = any(step.placement.underarm or step.turning.underarm for step in steps)
        given = next((step.hold for step in steps if step.hold), None)
        hold = given or _hold(hold, last, position, underarm, technique)
        pivoting = [step.pivot for step in steps if step.action is Action.STEP and abs(step.pivot) >= _PIVOT]
        pivots = len(pivoting) == 2 and pivoting[0] * pivoting[1] > 0 and hold is Hold.CLOSED
        moments.append(Moment(beat, position, hold, facing, named is not None, pivots))
        last = position or last
        for step in steps:
            step.position, step.hold = position, hold
    _check_positions(misfits, {moment.position for moment in moments}, leader, follower)
    for reading, way in ((leader, -1), (follower, 1)):
        for step in reading.steps:
            if step.position in PROMENADES and technique.in_contact and step.body == step.facing:
                step.body += way * _PROMENADE_TWIST
    return moments


def _facings(reading: Reading, beat: float) -> tuple[float, float, float]:
    """A chart may name the position of the bodies or of the feet, as the step lands or as it ends."""
    at = bisect_right(reading.steps, beat + _EPSILON, key=lambda step: step.beat) - 1
    step = reading.steps[at]
    ending = step.facing + step.pivot
    if step.beat > beat - _EPSILON:
        return step.body, step.facing, ending
    # Between two steps of its own, a body is part of the way round.
    following = reading.steps[at + 1].body if at + 1 < len(reading.steps) else ending
    return step.body + (following - step.body) * (beat - step.beat) / step.beats, step.facing, ending


def _position(
    named: Position | None, last: Position, facings: list[tuple[float, float]], technique: Technique
) -> tuple[Position | None, float]:
    """The named position if they face as it asks, else the one from before, else what their hold allows."""
    # An outside step lasts for that step only.
    carried = Position.CLOSED if last in (Position.OUTSIDE, Position.OUTSIDE_LEFT) else last
    choices = [(named, _WITHIN)] if named else [(carried, _WITHIN_UNNAMED)]
    if technique.in_contact and STANCES[named or last].hold is Hold.CLOSED:
        choices += [(position, _WITHIN_UNNAMED) for position in _IN_HOLD]
    for position, within in choices:
        for leader, follower in facings:
            if abs(misfit := _misfit(position, leader, follower)) <= within:
                return position, leader + misfit / 2
    return None, facings[0][0]


def _check_positions(
    misfits: list[tuple[Position, ReadStep, float]],
    reached: set[Position | None],
    leader: Reading,
    follower: Reading,
) -> None:
    """Turns that are given are drawn as they are. Without any, the way into a position would be a guess."""
    turns = any(
        step.facing != each.facing or step.pivot for each in (leader, follower) for step in each.steps
    )
    for position, step, misfit in misfits:
        # A position may be named a step before it is reached.
        if position not in reached and misfit > (_CONTRADICTS if turns else _WITHIN):
            cause = f"The turns given do not bring the partners into {position} position. Check each role's."
            leader.report(step.label, cause, stops_drawing=not turns)
            return


def _misfit(position: Position, leader: float, follower: float) -> float:
    return wrapped(follower - leader - STANCES[position].facing)


def _hold(
    hold: Hold, last: Position, position: Position | None, underarm: bool, technique: Technique
) -> Hold:
    """The hold goes on, unless the new position cannot be danced in it."""
    if hold is Hold.CLOSED and (underarm or (position is None and not technique.in_contact)):
        return Hold.LEFT_TO_RIGHT
    if position is None or position is last or hold in (Hold.NONE, Hold.DOUBLE, Hold.RIGHT_TO_RIGHT):
        return hold
    usual = STANCES[position].hold
    return (
        hold if usual is Hold.CLOSED and not technique.in_contact and position is Position.CLOSED else usual
    )
