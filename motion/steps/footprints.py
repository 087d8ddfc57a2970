"""A floor pattern as an SVG picture of numbered footprints.

It needs no style sheet. The studio recolours it by class, and steps through it by `data-beat`.
"""

import cmath
import math
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from html import escape

from motion.steps.chart import Role
from motion.steps.notation.alignments import wrapped
from motion.steps.pattern import Action, FloorPattern, Foot, Step, Track
from motion.steps.placing.layout import heading

# The picture's unit is the centimetre.
_MARGIN = 26
_LEAST_WIDTH, _LEAST_HEIGHT = 190, 110
_PIXELS = 2.4
_LABEL_RADIUS = 4.4
# Nearer than this, in centimetres and degrees, a step lands on a print that is there already.
_SAME_PLACE, _SAME_WAY = 7, 24
_COLOURS = {Role.LEADER: ("#1f4e8c", "#dbe7f7"), Role.FOLLOWER: ("#b4441c", "#fbe3d6")}
_LABEL_SPOTS = (4.5, -4.5, 13.5, -13.5, 9j, -9j, 9 + 9j, 9 - 9j, -9 + 9j, -9 - 9j, 18j, -18j)
_GREY = "#6b7280"
# A left shoe whose toe points along x.
_SOLE = "M-2.5-3.1C1-3.9 4-5.3 7.5-4.2C11-3 12.6-.2 11.8 1.7C10.6 4.4 6 4.6 3 3.7C1 3.1-1 2.8-2.5 2.9Z"
_HEEL = "M-4.6-3.1H-8.6A3.1 3.1 0 0 0-8.6 3.1H-4.6Z"


@dataclass
class _Print:
    role: Role
    foot: Foot
    at: complex
    facing: float
    # None for a foot as it stands at the start.
    beat: float | None = None
    steps: list[Step] = field(default_factory=list)


def footprints_svg(pattern: FloorPattern, roles: Collection[Role] | None = None, title: str = "") -> str:
    """The line of dance runs to the right. A figure that has none starts with the leader facing up."""
    view = 0.0 if pattern.aligned else 90.0
    tracks = {role: track for role, track in pattern.tracks.items() if not roles or role in roles}
    prints: list[_Print] = []
    paths: list[str] = []
    for role, track in tracks.items():
        paths += _tread(role, track, view, prints)
    xs, ys = [each.at.real for each in prints], [each.at.imag for each in prints]
    width = max(_LEAST_WIDTH, max(xs) - min(xs) + 2 * _MARGIN)
    height = max(_LEAST_HEIGHT, max(ys) - min(ys) + 2 * _MARGIN)
    left, top = (max(xs) + min(xs) - width) / 2, (max(ys) + min(ys) - height) / 2
    name = escape("".join(filter(str.isprintable, title)) or "Footprints")
    return "".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" class="footprints" role="img" aria-label="{name}" '
            f'viewBox="{left:.0f} {top:.0f} {width:.0f} {height + 14:.0f}" width="{width * _PIXELS:.0f}" '
            f'height="{(height + 14) * _PIXELS:.0f}" font-family="system-ui, '
            f'sans-serif"><title>{name}</title>'
            f'<rect class="floor" x="{left:.0f}" y="{top:.0f}" width="100%" height="100%" fill="#fff"/>',
            *paths,
            *map(_shoe, sorted(prints, key=lambda each: -1 if each.beat is None else each.beat)),
            *_labels(prints),
            *_key(
                list(tracks) if len(pattern.tracks) > 1 else [], complex(left, top + height), width, pattern
            ),
            "</svg>",
        ]
    )


def _tread(role: Role, track: Track, view: float, prints: list[_Print]) -> list[str]:
    """Adds the role's prints. Returns the lines that its feet travel and turn along."""

    def on_page(x: float, y: float) -> complex:
        return (100 * complex(x, y) * heading(view)).conjugate()

    feet = {
        foot: _Print(role, foot, on_page(place.x, place.y), place.facing + view)
        for foot, place in ((Foot.LEFT, track.left), (Foot.RIGHT, track.right))
    }
    prints += feet.values()
    paths = []
    for step in track.steps:
        new = _Print(role, step.foot, on_page(step.x, step.y), step.facing + view, step.beat)
        lands = next((each for each in prints if _is_same(each, new, step)), new)
        if lands is new:
            prints.append(new)
        lands.steps.append(step)
        lines = _path(feet[step.foot].at, lands.at, feet[step.foot.other].at) + _arc(lands, step.pivot)
        if lines:
            paths.append(
                f'<path class="path {role}" data-beat="{step.beat:g}" d="{lines}" fill="none" '
                f'stroke="{_COLOURS[role][0]}" stroke-width=".55" stroke-opacity=".6" '
                'stroke-linecap="round"/>'
            )
        feet[step.foot] = lands
    return paths


def _is_same(old: _Print, new: _Print, step: Step) -> bool:
    stays = step.action in (Action.REPLACE, Action.HOLD, Action.HOP)
    turned = abs(wrapped(old.facing - new.facing)) > _SAME_WAY
    same_foot = (old.role, old.foot) == (new.role, new.foot)
    return same_foot and abs(old.at - new.at) < _SAME_PLACE and (stays or not turned)


def _path(start: complex, end: complex, standing: complex) -> str:
    """An arrow that bends in toward the standing foot, as a moving foot does."""
    if abs(end - start) < 30:
        return ""
    middle = (start + end) / 2
    bend = middle + 0.45 * (standing - middle)
    start, end = (point + 12 * (bend - point) / (abs(bend - point) or 1) for point in (start, end))
    return f"M{_xy(start)}Q{_xy(bend)} {_xy(end)}{_arrowhead(end, end - bend)}"


def _arc(shoe: _Print, degrees: float) -> str:
    """A turn on the foot, as an arrow round it from the toe."""
    if abs(degrees) < 20:
        return ""
    sweep = math.copysign(min(abs(degrees), 330), degrees)
    start, end = (shoe.at + 16 * heading(-shoe.facing - turn) for turn in (0, sweep))
    onward = (end - shoe.at) * (-1j if degrees > 0 else 1j)
    return f"M{_xy(start)}A16 16 0 {abs(sweep) > 180:d} {degrees < 0:d} {_xy(end)}{_arrowhead(end, onward)}"


def _arrowhead(tip: complex, way: complex) -> str:
    left, right = (tip - cmath.rect(3, cmath.phase(way) + spread) for spread in (0.45, -0.45))
    return f"M{_xy(left)}L{_xy(tip)}L{_xy(right)}"


def _shoe(shoe: _Print) -> str:
    """The right foot is dark and the left pale. One without weight has no heel. The start is dotted."""
    dark, pale = _COLOURS[shoe.role]
    weighted = shoe.beat is None or any(step.weight for step in shoe.steps)
    kind = "start" if shoe.beat is None else "weighted" if weighted else "touch"
    fill = dark if shoe.foot is Foot.RIGHT else pale
    timing = ' stroke-dasharray="1.2 1.2"' if shoe.beat is None else f' data-beat="{shoe.beat:g}"'
    return (
        f'<path class="shoe {shoe.role} {shoe.foot} {kind}"{timing} d="{_SOLE}{_HEEL if weighted else ""}" '
        f'transform="translate({_xy(shoe.at)}) rotate({-shoe.facing:.0f}) scale(1 {shoe.foot.side})" '
        f'fill="{fill}" fill-opacity="{0.3 if shoe.beat is None else 0.85}" stroke="{dark}" '
        'stroke-width=".6"/>'
    )


def _labels(prints: list[_Print]) -> Iterator[str]:
    """Each step's number, on its print or as near as the other numbers allow."""
    taken: list[complex] = []
    numbered = sorted(((each, step) for each in prints for step in each.steps), key=lambda pair: pair[1].beat)
    for shoe, step in numbered:
        spots = [shoe.at + heading(-shoe.facing) * offset for offset in _LABEL_SPOTS]
        spot = max(spots, key=lambda spot: min([2 * _LABEL_RADIUS, *(abs(spot - other) for other in taken)]))
        taken.append(spot)
        colour = _COLOURS[shoe.role][0]
        yield (
            f'<g class="number {shoe.role}" data-beat="{step.beat:g}" '
            f'data-until="{step.beat + step.beats:g}" '
            f'transform="translate({_xy(spot)})"><circle r="{_LABEL_RADIUS - 0.4:g}" fill="#fff" '
            f'stroke="{colour}" '
            f'stroke-width=".5"/><text y="1.9" font-size="5.4" font-weight="700" text-anchor="middle" '
            f'fill="{colour}">{step.number}</text></g>'
        )


def _key(roles: list[Role], corner: complex, width: float, pattern: FloorPattern) -> Iterator[str]:
    yield f'<g class="key" transform="translate({_xy(corner + 6 + 8j)})" font-size="5.2" fill="{_GREY}">'
    for at, role in enumerate(roles):
        colour = _COLOURS[role][0]
        yield f'<text class="{role}" x="{26 * at}" fill="{colour}" font-weight="700">{role.title()}</text>'
    yield f'<text x="{27 * len(roles)}">Solid: right foot. Dotted: start.</text>'
    if pattern.aligned and pattern.technique.travels:
        yield f'<text x="{width - 12:.0f}" text-anchor="end">Line of dance →</text>'
    yield "</g>"


def _xy(point: complex) -> str:
    return f"{point.real:.1f} {point.imag:.1f}"
