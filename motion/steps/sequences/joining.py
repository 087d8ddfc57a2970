"""Whether one figure can follow another, from how the first ends and the second starts."""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise, product

from motion.steps.chart import Role
from motion.steps.notation.alignments import alignment_name, wrapped
from motion.steps.pattern import Boundary, Figure, FloorPattern, Position

# A dancer makes up this many degrees of alignment without thinking, and this many by choice.
_EASY, _MOST = 50, 95
_CORNER = 90

# Positions that a couple changes between as it takes the first step: in body contact, and apart.
_IN_CONTACT = {
    Position.OUTSIDE: Position.CLOSED,
    Position.OUTSIDE_LEFT: Position.CLOSED,
    Position.FALLAWAY: Position.PROMENADE,
}
_APART = _IN_CONTACT | dict.fromkeys(
    (
        *(Position.OPEN, Position.PROMENADE, Position.FALLAWAY, Position.COUNTER_PROMENADE),
        *(Position.OPEN_PROMENADE, Position.OPEN_COUNTER_PROMENADE, Position.RIGHT_SIDE, Position.LEFT_SIDE),
    ),
    Position.CLOSED,
)


class Need(StrEnum):
    CORNER = "corner"
    # A charted variant of either figure, or another amount of turn.
    VARIANT = "variant"
    # Only some bars of either figure.
    PART = "part"
    # An ending in another position, which no chart gives.
    POSITION = "position"
    WEIGHT_CHANGE = "weight change"


@dataclass(frozen=True)
class Join:
    """`possible` is whether the whole figures join, as they are charted. If not, it is never predicted."""

    possible: bool
    needs: Need | None
    reason: str


@dataclass(frozen=True)
class _Way:
    """One way to start or end a figure, with its name, which is empty for the whole figure as charted."""

    boundary: Boundary
    name: str = ""
    need: Need | None = None


def join(
    before: Figure, after: Figure, names: tuple[str, str] = ("The first figure", "the next")
) -> Join | None:
    """None where a chart does not say how its figure ends or starts."""
    end, start = before.end, after.start
    if end is None or start is None:
        return None
    patterns = [figure.pattern for figure in (before, after) if figure.pattern]
    in_contact = any(pattern.technique.in_contact for pattern in patterns)
    travels = any(pattern.technique.travels for pattern in patterns)
    first, second = names
    ending = f"{first} ends {describe_end(end, solo=before.chart.solo)}"

    def fits(end: Boundary, start: Boundary) -> bool:
        return _wrong_foot(end, start) is None and _same_position(end, start, in_contact=in_contact)

    def gap(end: Boundary, start: Boundary) -> float:
        return (
            wrapped(end.facing - start.facing)
            if travels and end.facing is not None and start.facing is not None
            else 0
        )

    if fits(end, start) and abs(gap(end, start)) <= _EASY:
        return Join(True, None, f"{ending}, ready for {second}.")
    if fits(end, start) and abs(gap(end, start) - _CORNER) <= _EASY:
        facing = alignment_name((end.facing or 0) - _CORNER)
        return Join(
            True, Need.CORNER, f"{ending}. At a corner that is {facing} of the new line, ready for {second}."
        )
    possible = fits(end, start) and abs(gap(end, start)) <= _MOST
    ways = sorted(
        product(_ends(before), _starts(after)), key=lambda pair: sum(bool(way.name) for way in pair)
    )
    for last, opening in ways[1:]:
        if fits(last.boundary, opening.boundary) and abs(gap(last.boundary, opening.boundary)) <= _EASY:
            said = f"Dance {first}{last.name}, then {second}{opening.name}."
            return Join(possible, Need.PART if Need.PART in (last.need, opening.need) else Need.VARIANT, said)
    if role := _wrong_foot(end, start):
        whose = "the" if before.chart.solo or after.chart.solo else f"the {role}'s"
        reason = f"{first} ends with {whose} {end.free[role]} foot free"
        reason += f", and {second} starts with the {start.free[role]}."
        return Join(False, Need.WEIGHT_CHANGE, reason)
    if not fits(end, start):
        return Join(False, Need.POSITION, f"{ending}, and {second} starts {_in(start.position)}.")
    reason = (
        f"{ending}, and {second} starts {alignment_name(start.facing or 0)}. One needs more or less turn."
    )
    return Join(possible, Need.VARIANT, reason)


def describe_end(end: Boundary, *, solo: bool) -> str:
    """As in "with the leader's left foot free, in promenade, facing DW"."""
    foot = _foot(end, solo=solo)
    return ", ".join([f"with {foot} free" if foot else "with either foot free", *_setting(end)])


def describe_start(start: Boundary, *, solo: bool) -> str:
    foot = _foot(start, solo=solo)
    return ", ".join([f"with {foot}" if foot else "with either foot", *_setting(start)])


def _foot(boundary: Boundary, *, solo: bool) -> str | None:
    role = next((role for role in Role if role in boundary.free), None)
    whose = "the" if solo else f"the {role}'s"
    return f"{whose} {boundary.free[role]} foot" if role else None


def _setting(boundary: Boundary) -> list[str]:
    facing = [] if boundary.facing is None else [alignment_name(boundary.facing)]
    return ([_in(boundary.position)] if boundary.position else []) + facing


def _in(position: Position | None) -> str:
    if position in (Position.OUTSIDE, Position.OUTSIDE_LEFT):
        return str(position)
    return f"in {position}" if str(position).endswith("promenade") else f"in {position} position"


def _wrong_foot(end: Boundary, start: Boundary) -> Role | None:
    return next((role for role, foot in end.free.items() if start.free.get(role, foot) is not foot), None)


def _same_position(end: Boundary, start: Boundary, *, in_contact: bool) -> bool:
    if end.position is None or start.position is None:
        return True
    alike = _IN_CONTACT if in_contact else _APART
    return alike.get(end.position, end.position) is alike.get(start.position, start.position)


def _ends(figure: Figure) -> Iterator[_Way]:
    for each in (figure, *figure.variants):
        if each.end:
            yield _Way(each.end) if each is figure else _Way(each.end, f" ({each.chart.name})", Need.VARIANT)
    for step, boundary in _bar_lines(figure.pattern):
        yield _Way(boundary, f" up to step {step - 1}", Need.PART)


def _starts(figure: Figure) -> Iterator[_Way]:
    for each in (figure, *figure.variants):
        if each.start:
            yield (
                _Way(each.start)
                if each is figure
                else _Way(each.start, f" ({each.chart.name})", Need.VARIANT)
            )
    for step, boundary in _bar_lines(figure.pattern):
        yield _Way(boundary, f" from step {step}", Need.PART)


def _bar_lines(pattern: FloorPattern | None) -> Iterator[tuple[int, Boundary]]:
    """The number of each step that starts a later bar of the figure, and how the couple stands before it."""
    if pattern is None or pattern.technique.metre is None:
        return
    steps = next(iter(pattern.tracks.values())).steps
    for last, step in pairwise(steps):
        if step.beat % pattern.technique.metre == 0:
            moving = {
                role: own
                for role, track in pattern.tracks.items()
                for own in track.steps
                if own.beat == step.beat
            }
            free = {role: own.foot for role, own in moving.items()}
            yield (
                step.number,
                Boundary(
                    free, last.position, last.hold, last.facing + last.pivot if pattern.aligned else None
                ),
            )
