"""Choosing figures as a leader does: round the room, through its corners, and never into a wall.

It is a beam search. Each figure may be turned a little more or less, or danced with smaller steps.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import product

import numpy as np

from motion.skeleton import Array
from motion.steps.body.timeline import Points
from motion.steps.sequences.room import Room
from motion.steps.sequences.segments import Placement, Segment

# The segments so far, by the count on which each starts.
Chain = Mapping[int, str]
# The segments that may start on a count, after a chain, each with what it costs to choose it.
Choices = Callable[[int, Chain], Mapping[str, float]]

_TURNS, _SIZES = np.array(list(product((0, -22.5, 22.5, -45, 45, 90), (1, 0.75, 0.55)))).T
_WIDTH, _POINTS = 14, 10
# How far a body reaches beyond its feet, and how far from the wall a travelling couple likes to be.
_ARMS, _LANE = 0.85, 1.9
_INTO_A_WALL = 1000


@dataclass(frozen=True)
class RoutedSegment:
    """A segment in the room. `side` counts the walls that were begun before the one that it goes along."""

    key: str
    count: int
    placement: Placement
    side: int


@dataclass(frozen=True, eq=False)
class _Way:
    """A way of dancing up to some count. `facing` and `opening` are as in `Stand`."""

    cost: float
    place: complex
    facing: float
    opening: float
    side: int
    before: "_Way | None" = None
    # The last segment's key, its first count, its rotation and its adjustment.
    last: tuple[str, int, float, int] | None = None

    @cached_property
    def chain(self) -> Chain:
        return {**self.before.chain, self.last[1]: self.last[0]} if self.before and self.last else {}

    def history(self) -> list["_Way"]:
        ways, way = [], self
        while way.before:
            ways.append(way)
            way = way.before
        return ways[::-1]


class Floorcraft:
    def __init__(self, segments: Mapping[str, Segment]) -> None:
        self._segments, self._index = segments, {key: place for place, key in enumerate(segments)}
        every = list(segments.values())
        self._travels = every[0].pattern.technique.travels
        self._counts = [round(segment.pattern.beats) for segment in every]
        self._starts, self._ends = (
            np.array([(stand.facing, stand.opening) for stand in stands])
            for stands in zip(*((segment.start, segment.end) for segment in every), strict=True)
        )
        self._aligned = np.array([segment.follows_the_room for segment in every])
        self._paths, self._reaches, self._efforts = map(np.array, zip(*map(_adjusted, every), strict=True))

    def route(
        self, room: Room, start: int, end: int, choices: Choices, caution: float = 0
    ) -> list[RoutedSegment]:
        """The best way found to fill these counts, if any. `caution` is more metres from the walls."""
        lane = min(_LANE, room.width / 3)
        place = complex(lane, lane) if self._travels else complex(room.length, room.width) / 2
        ways: dict[int, list[_Way]] = {start: [_Way(0, place, np.nan, 0, 0)]}
        for count in range(start, end):
            kept = _best(ways.pop(count, []))
            options = [(way, *choice) for way in kept for choice in choices(count, way.chain).items()]
            for key, way in self._danced(options, count, room, lane, caution) if options else ():
                ways.setdefault(count + self._counts[self._index[key]], []).append(way)
        return [self._routed(way) for best in _best(ways.get(end, []))[:1] for way in best.history()]

    def _danced(
        self, options: list[tuple[_Way, str, float]], count: int, room: Room, lane: float, caution: float
    ) -> list[tuple[str, _Way]]:
        """Each option in its few best adjustments. Arrays are (options, adjustments, points)."""
        chosen = np.array([self._index[key] for _, key, _ in options])
        costs, facings, openings, sides = np.array(
            [(w.cost + cost, w.facing, w.opening, w.side) for w, _, cost in options]
        ).T
        starts = self._starts[chosen]
        # Where the two positions differ, the partners share the turn into the new one.
        rotations = facings + _wrapped(openings - starts[:, 1]) / 2 - starts[:, 0]
        rotations = np.where(np.isnan(facings), 0, rotations)
        places = np.array([way.place for way, _, _ in options])[:, None, None]
        paths = places + self._paths[chosen] * np.exp(1j * np.radians(rotations))[:, None, None]
        off_centre = paths - complex(room.length, room.width) / 2
        spare = np.minimum(
            room.length / 2 - np.abs(off_centre.real), room.width / 2 - np.abs(off_centre.imag)
        )
        spare -= self._reaches[chosen][:, None] + caution
        costs = costs[:, None] + self._efforts[chosen] + _INTO_A_WALL * -spare.min(axis=2).clip(max=0)
        costs += 2 * (0.4 - spare[..., -1]).clip(0) ** 2
        if self._travels:
            courses = rotations[:, None] + _TURNS * 0.6
            courses = np.where(
                self._aligned[chosen, None], courses, np.degrees(np.angle(paths[..., -1] - places[..., 0]))
            )
            more, new_sides = _round_the_room(off_centre, courses, sides[:, None], room, lane)
        else:
            more, new_sides = 0.15 * np.abs(off_centre[..., -1]) ** 2, np.zeros_like(costs)
        costs += more
        ends = rotations[:, None] + _TURNS + self._ends[chosen, :1]
        found = []
        for row, adjustments in enumerate(costs.argsort(axis=1)[:, : 3 if self._travels else 1].tolist()):
            before, key, _ = options[row]
            for at in adjustments:
                place, opening, last = (
                    paths[row, at, -1],
                    self._ends[chosen[row], 1],
                    (key, count, rotations[row], at),
                )
                found.append(
                    (
                        key,
                        _Way(costs[row, at], place, ends[row, at], opening, new_sides[row, at], before, last),
                    )
                )
        return found

    def _routed(self, way: _Way) -> RoutedSegment:
        assert way.before and way.last
        key, count, rotation, at = way.last
        adjusted = float(rotation), float(_TURNS[at]), float(_SIZES[at])
        return RoutedSegment(
            key, count, Placement(self._segments[key], complex(way.before.place), *adjusted), int(way.side)
        )


def _adjusted(segment: Segment) -> tuple[Points, Array, Array]:
    """For each adjustment some points of the path, how far the dancers reach from them, and its cost."""
    some = np.linspace(0, len(segment.beats) - 1, _POINTS).round().astype(int)
    paths = np.array([segment.path(turn, size)[some] for turn, size in zip(_TURNS, _SIZES, strict=True)])
    spread = np.abs(segment.bodies - segment.bodies.mean(axis=0)).max(axis=0)
    # A figure that turns takes an eighth more or less in its stride. A straight one has to curve.
    turn = abs(segment.end.facing - segment.start.facing)
    efforts = (_TURNS / 45) ** 2 * (0.8 + 90 / (turn + 45)) + 3 * (_SIZES < 1) * (1 - _SIZES) ** 0.5
    return paths, np.maximum(spread[some], spread.mean()) + _ARMS, efforts


def _round_the_room(
    paths: Points, courses: Array, sides: Array, room: Room, lane: float
) -> tuple[Array, Array]:
    """What it costs to leave the line of dance, and the wall that each then goes along.

    `paths` are from the room's centre. `courses` are the lines of dance that the figures take for granted.
    """
    sides = sides + (_wrapped(courses - 90 * sides) > 50)
    along = paths * (-1j) ** (sides % 4).astype(int)[..., None]
    to_the_wall = np.where(sides % 2, room.length, room.width)[..., None] / 2
    astray = ((along.imag + to_the_wall - lane) ** 2).mean(axis=2)
    backward = (along.real[..., 0] - along.real[..., -1]).clip(0)
    return 1.5 * (_wrapped(courses - 90 * sides) / 45) ** 2 + 1.2 * astray + 4 * backward, sides


def _best(ways: list[_Way]) -> list[_Way]:
    """The cheapest that differ, so that the beam is not one way many times."""
    kept: dict[object, _Way] = {}
    for way in sorted(ways, key=lambda way: way.cost):
        place = round(way.place.real / 0.8), round(way.place.imag / 0.8)
        kept.setdefault((way.last and way.last[0], way.side, place, way.facing // 45), way)
        if len(kept) == _WIDTH:
            break
    return list(kept.values())


def _wrapped(degrees: Array) -> Array:
    return (degrees + 180) % 360 - 180
