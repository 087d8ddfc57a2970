"""From a chart's words to its figure: the floor pattern, the start and the end, and the problems."""

import cmath
import math

from motion.steps.chart import Chart, Role
from motion.steps.notation.alignments import wrapped
from motion.steps.notation.manner import footwork_of, rise_of, sway_of
from motion.steps.pattern import (
    Action,
    Boundary,
    Figure,
    FloorPattern,
    Foot,
    Place,
    Position,
    Problem,
    Step,
    Track,
)
from motion.steps.placing.facings import find_facings
from motion.steps.placing.layout import Placed, place
from motion.steps.placing.partnering import face_each_other, moments_of
from motion.steps.placing.reading import Reading, ReadStep
from motion.steps.placing.rows import read_part
from motion.steps.technique import Technique, technique_of

_MAX_NOTICES = 3
# Partners who are body to body cannot both go one of these ways, in degrees from their own front.
_SAME_WAY: dict[float | None, tuple[str, str]] = {
    0: ("forward", "back"),
    180: ("back", "forward"),
    90: ("to their left", "to the right"),
    -90: ("to their right", "to the left"),
}


def figure_of(chart: Chart, technique: Technique) -> Figure:
    readings = _read(chart, technique)
    pattern = _pattern(readings, technique) if _all_understood(readings) else None
    variants = tuple(figure_of(variant, technique) for variant in chart.variants)
    return Figure(chart, pattern, _start(readings), _end(readings), _problems(readings), variants)


def miscount(chart: Chart, style: str | None) -> str | None:
    """The first thing amiss in its words, feet or counts. For many charts at once, so none is laid out."""
    technique = technique_of([style or ""])
    for each in (chart, *chart.variants):
        if problems := _problems(_read(each, technique)):
            variant = "" if each is chart else f"In “{each.name}”: "
            return variant + problems[0].describe(each)
    return None


def _read(chart: Chart, technique: Technique) -> list[Reading]:
    readings = [read_part(part, technique) for part in chart.parts]
    for reading in readings:
        if reading.understood:
            find_facings(reading)
    if len(readings) == 2 and _all_understood(readings):
        _check_together(*readings)
    return readings


def _problems(readings: list[Reading]) -> tuple[Problem, ...]:
    problems = [problem for reading in readings for problem in reading.problems]
    return tuple(sorted(problems, key=lambda problem: not problem.stops_drawing))


def chart_notices(name: str, chart: Chart, style: str | None) -> list[str]:
    """For an import's report: what does not add up in the figure's chart, and on which step."""
    figure = figure_of(chart, technique_of([style or ""]))
    notices = []
    for each in (figure, *figure.variants):
        if problems := [problem.describe(each.chart) for problem in each.problems]:
            title = name if each is figure else f"{name} ({each.chart.name})"
            outcome = "needs a look" if each.pattern else "is kept as a table, and not drawn"
            more = f" There are {len(problems) - _MAX_NOTICES} more." * (len(problems) > _MAX_NOTICES)
            notices.append(f"The chart of {title} {outcome}. {' '.join(problems[:_MAX_NOTICES])}{more}")
    return notices


def _all_understood(readings: list[Reading]) -> bool:
    return all(reading.understood for reading in readings)


def _check_together(leader: Reading, follower: Reading) -> None:
    """Both must take as long. One may leave the last count unsaid only if their steps are the same."""
    his, hers = (reading.beats - reading.rest for reading in (leader, follower))
    alike = len(leader.steps) == len(follower.steps) and abs(leader.beats - follower.beats) < 0.01
    if not alike and (abs(his - hers) > 0.01 or abs(leader.beats - follower.beats) > 0.01):
        pairs = zip(leader.steps, follower.steps, strict=False)
        step = next((own for other, own in pairs if other.counts != own.counts), follower.steps[-1])
        follower.report(step.label, f"The counts add up to {hers:g} beats, and the leader's to {his:g}.")


def _pattern(readings: list[Reading], technique: Technique) -> FloorPattern | None:
    first, moments = readings[0], []
    if len(readings) == 2:
        face_each_other(*readings)
        moments = moments_of(readings[0], readings[1], technique)
        _check_opposite(readings[0], readings[1], technique)
    layout = place(readings, moments, technique)
    if layout.collision is not None:
        step = next(step for step in reversed(first.steps) if step.beat <= max(0, layout.collision) + 1e-3)
        first.report(
            step.label, "The partners would walk into each other. Check which way each steps and turns."
        )
    if not _all_understood(readings):
        return None
    tracks = {
        reading.role: _track(reading, points) for reading, points in zip(readings, layout.roles, strict=True)
    }
    aligned = any(reading.aligned for reading in readings)
    return FloorPattern(tracks, technique, first.beats, first.first_beat, first.position, first.hold, aligned)


def _check_opposite(leader: Reading, follower: Reading, technique: Technique) -> None:
    ways = {step.beat: _direction(step) for step in leader.steps if step.weight}
    for step in follower.steps if technique.in_contact else ():
        way = _direction(step)
        if step.position is Position.CLOSED and way in _SAME_WAY and ways.get(step.beat) == way:
            follower.report(
                step.label, "Both step {} in closed position. One of them goes {}.".format(*_SAME_WAY[way])
            )
    if leader.position is Position.CLOSED and leader.first_free is follower.first_free:
        cause = f"Both start with the {leader.first_free} foot. Face to face, partners use opposite feet."
        follower.report(follower.steps[0].label, cause, stops_drawing=False)


def _track(reading: Reading, placed: Placed) -> Track:
    steps: list[Step] = []
    for read, point in zip(reading.steps, placed.steps, strict=True):
        rise = rise_of(read.row.rise, steps[-1].rise_at_end if steps else 0.0)
        placement = read.placement
        steps.append(
            Step(
                number=len(steps) + 1,
                words=read.row,
                count=" ".join(
                    count.said.upper() if count.said in "sq" else count.said for count in read.counts
                ),
                beat=read.beat,
                beats=read.beats,
                foot=read.foot,
                action=read.action,
                weight=read.weight,
                x=point.real,
                y=point.imag,
                facing=read.facing,
                body=read.body,
                pivot=read.pivot,
                direction=_direction(read),
                rise=rise.landing,
                rise_at_end=rise.end,
                foot_rise=rise.foot_rise,
                sway=sway_of(read.row.sway),
                footwork=footwork_of(read.row.footwork),
                position=read.position,
                hold=read.hold,
                underarm=placement.underarm or read.turning.underarm,
                sprung=placement.sprung,
                lunge=placement.lunge,
                brush=placement.brush,
            )
        )
    left, right = (Place(point.real, point.imag, reading.facing) for point in (placed.left, placed.right))
    return Track(left, right, (reading.first_free or Foot.LEFT).other, reading.facing, tuple(steps))


def _direction(step: ReadStep) -> float | None:
    placement = step.placement
    way = complex(placement.forward, placement.outward * step.foot.side + placement.leftward)
    goes = way and step.action in (Action.STEP, Action.TOUCH, Action.KICK)
    return round(math.degrees(cmath.phase(way))) if goes else None


def _start(readings: list[Reading]) -> Boundary | None:
    if not (free := {reading.role: reading.first_free for reading in readings if reading.first_free}):
        return None
    first = readings[0]
    leads = first.role is Role.LEADER and first.understood
    facing = wrapped(first.facing) if leads and first.aligned else None
    return Boundary(free, first.position, first.hold, facing, _direction(first.steps[0]) if leads else None)


def _end(readings: list[Reading]) -> Boundary | None:
    first = readings[0]
    free = {reading.role: reading.last_free for reading in readings if reading.last_free}
    if not (first.understood and first.role is Role.LEADER):
        return Boundary(free) if free else None
    last = max((reading.steps[-1] for reading in readings if reading.understood), key=lambda step: step.beat)
    own = first.steps[-1]
    facing = wrapped(own.facing + own.pivot) if first.aligned else None
    return Boundary(free, last.position, last.hold, facing, _direction(own))
