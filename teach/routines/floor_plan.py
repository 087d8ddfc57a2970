"""Where in the room each figure of a routine is danced, in words and as a drawing."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import groupby

from motion.steps.sequences.floorcraft import RoutedSegment
from motion.steps.sequences.room import Room
from teach.routines.summary import Step

_WALLS = 4
# A dance that stays in one place is drawn this many figures at a time.
_FIGURES_A_PLAN = 6


def on_the_floor(steps: Sequence[Step], route: Sequence[RoutedSegment]) -> list[Step]:
    placed = []
    for number, (step, routed) in enumerate(zip(steps, route, strict=True)):
        placement = routed.placement
        corner = number + 1 < len(route) and route[number + 1].side > routed.side
        remarks = ["into the corner"] * corner + [_turn(routed)] + ["small steps"] * (placement.size < 0.7)
        travels = placement.segment.pattern.technique.travels
        lap = 1 + (routed.side // _WALLS if travels else number // _FIGURES_A_PLAN)
        path = tuple((round(point.real, 2), round(point.imag, 2)) for point in placement.path.tolist())
        placed.append(replace(step, floorcraft=", ".join(filter(None, remarks)), lap=lap, path=path))
    return placed


def _turn(routed: RoutedSegment) -> str:
    """Less than an eighth is the leader's to steer, and is not written."""
    segment, extra = routed.placement.segment, routed.placement.extra_turn
    if abs(extra) < 45:
        return ""
    own, amount = segment.end.facing - segment.start.facing, Fraction(round(abs(extra) / 45), 8)
    if abs(own) < abs(extra):
        return f"curved {amount} to {'L' if extra > 0 else 'R'}"
    return f"{amount} {'more' if own * extra > 0 else 'less'} turn"


def floor_plans(room: Room, steps: Sequence[Step]) -> list[str]:
    """An SVG for each lap, in which the figures are numbered as they come in `steps`."""
    laps = groupby(enumerate(steps, 1), key=lambda numbered: numbered[1].lap)
    return [_plan(room, list(numbered)) for _, numbered in laps]


def _plan(room: Room, numbered: list[tuple[int, Step]]) -> str:
    pen, (first, _), (last, _) = room.length / 260, numbered[0], numbered[-1]
    lines, marks = [], []
    for number, step in numbered:
        points = [(x, round(room.width - y, 2)) for x, y in step.path]
        colour = ("#1c4e96", "#b0263e")[number % 2]
        lines.append(f'<polyline stroke="{colour}" points="{" ".join(f"{x},{y}" for x, y in points)}"/>')
        x, y = points[0]
        marks.append(f'<circle cx="{x}" cy="{y}" r="{6 * pen:.3f}" fill="{colour}"/>')
        marks.append(f'<text x="{x}" y="{y + 2.5 * pen:.3f}" fill="#fff">{number}</text>')
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {room.length:g} {room.width:g}" role="img" '
        f'aria-label="Figures {first} to {last}, from above">'
        f'<g fill="none" stroke-width="{1.3 * pen:.3f}" stroke-linejoin="round">'
        f'<rect width="{room.length:g}" height="{room.width:g}" stroke="#555"/>{"".join(lines)}</g>'
        f'<g font-size="{7 * pen:.3f}" font-family="sans-serif" text-anchor="middle">'
        f"{''.join(marks)}</g></svg>"
    )
