"""Each charted figure's start, end and whole, as vectors: what was understood of it, and its own words."""

import math
import re
import zlib
from collections.abc import Collection, Sequence
from itertools import pairwise

import numpy as np

from gnn.data.graph import Array
from gnn.data.similarity import unit_rows
from motion.steps.chart import Role, Row
from motion.steps.pattern import Boundary, Figure, Foot, Position

START, END, WHOLE = range(3)
_POSITIONS = list(Position)
FEET, FACING, DIRECTION = slice(0, 2), slice(2, 4), slice(4, 6)
POSITION = slice(6, 6 + len(_POSITIONS))
UNDERSTOOD = slice(0, POSITION.stop)
WORDS = slice(POSITION.stop, POSITION.stop + 512)
# Of the WHOLE, in place of what is understood of a start or an end.
SIZES = slice(0, 5)
CHART_WIDTH = 3 * WORDS.stop
# From the first or last step inwards.
_STEP_WEIGHTS = (1.0, 0.5)
_WORDED_COLUMNS = ("step", "alignment", "position", "hold", "footwork")


def chart_vectors(figures: Collection[Figure]) -> Array:
    """(figures, CHART_WIDTH). What a chart does not say is 0."""
    vectors = np.zeros((len(figures), CHART_WIDTH), np.float32)
    for parts, figure in zip(parts_of(vectors), figures, strict=True):
        parts[START, UNDERSTOOD], parts[END, UNDERSTOOD] = _understood(figure.start), _understood(figure.end)
        parts[WHOLE, SIZES] = _sizes(figure)
        for part in figure.chart.parts:
            for side, rows in ((START, part.rows), (END, part.rows[::-1])):
                for row, weight in zip(rows, _STEP_WEIGHTS, strict=False):
                    parts[side, _places(f"{part.role} {weight}", row, _WORDED_COLUMNS)] += weight
            for row in part.rows:
                parts[WHOLE, _places("", row, (*_WORDED_COLUMNS, "count", "turn"))] = 1
    return vectors


def parts_of(vectors: Array) -> Array:
    """(figures, 3, width): each one's START, END and WHOLE."""
    return vectors.reshape(-1, 3, WORDS.stop)


def _understood(boundary: Boundary | None) -> Array:
    vector = np.zeros(UNDERSTOOD.stop, np.float32)
    if boundary is None:
        return vector
    feet = [{Foot.LEFT: -1, Foot.RIGHT: 1, None: 0}[boundary.free.get(role)] for role in Role]
    vector[FEET] = unit_rows(np.array([feet]))
    for part, degrees in ((FACING, boundary.facing), (DIRECTION, boundary.direction)):
        if degrees is not None:
            vector[part] = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    if boundary.position is not None:
        vector[POSITION.start + _POSITIONS.index(boundary.position)] = 1
    return vector


def _sizes(figure: Figure) -> Array:
    """Its length, how varied its steps and counts are, how far it turns, and its number of positions."""
    rows = [row for part in figure.chart.parts for row in part.rows]
    tracks = [track.steps for track in figure.pattern.tracks.values()] if figure.pattern else []
    turns = [sum(abs(after.facing - before.facing) for before, after in pairwise(steps)) for steps in tracks]
    sizes = [
        len(rows) / max(len(figure.chart.parts), 1),
        len({row.step.casefold() for row in rows}),
        sum("&" in row.count or "a" in row.count for row in rows),
        max(turns, default=0) / 90,
        len({step.position for steps in tracks for step in steps}),
    ]
    return np.log1p(sizes)


def _places(context: str, row: Row, columns: Sequence[str]) -> list[int]:
    """Of a row's words, in a hashed bag."""
    return [
        WORDS.start + zlib.crc32(f"{context} {column} {word}".encode()) % (WORDS.stop - WORDS.start)
        for column in columns
        for word in re.findall(r"\w+", getattr(row, column).casefold())
    ]
