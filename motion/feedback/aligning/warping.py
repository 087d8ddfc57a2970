"""Cheapest paths through tables of differences, whose rows are the reference and columns the student."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from motion.feedback.limbs import Mask
from motion.skeleton import Array

# In the unit of the differences, for each row; a break costs its difference held for one count.
_UNEVEN_COST = 0.3
_BREAK_COST, _BREAK_PER_USUAL = 0.15, 0.6
_PAUSE_COST = 0.03
_SKIP_MARGIN, _SKIP_PER_USUAL = 0.1, 0.3
_UNEXPLAINED_COST, _UNEXPLAINED_COUNTS = 0.5, 4
_EDGE_SHARE = 0.9
_STANDING_MARGIN = 0.15
_LAG_STEP_COST = 0.035
_LAG_COST = 0.001


@dataclass(frozen=True)
class Route:
    cost: float
    columns: Array
    # For each row, the number of the unbroken stretch of dancing that holds it, or -1 where it is skipped.
    stretches: NDArray[np.intp]


def cheapest_route(differences: Array, moving: Array, standing: Mask, counts_per_row: float) -> Route:
    """A steady student moves two columns a row, and may start and end anywhere, skip rows and pause.

    `moving` is 0 to 1 for each column. Leaving movement unexplained has a cost; standing about has none.
    A student who is `standing`, or out of view, may be letting any row go by. Rows before the recording
    starts and after it ends cost little, however unlike it they are.
    """
    rows, columns = differences.shape
    nearest = differences.min(axis=1)
    # Either recording may hold much that the other does not.
    usual = float(min(np.median(nearest), np.median(differences.min(axis=0))))
    margin = _SKIP_MARGIN + _SKIP_PER_USUAL * usual
    skips = np.maximum(nearest, usual) + np.float32(margin)
    differences = np.where(standing, np.minimum(differences, usual + _STANDING_MARGIN), differences)
    opening = (_BREAK_COST + _BREAK_PER_USUAL * usual) / counts_per_row
    # Three columns of padding let every step be a slice.
    unexplained = np.pad(moving, (3, 0)).cumsum(dtype=np.float32) * (_UNEXPLAINED_COST / 2)
    waiting = unexplained + np.arange(columns + 3, dtype=np.float32) * (_PAUSE_COST / 2)
    most = _UNEXPLAINED_COST * _UNEXPLAINED_COUNTS / counts_per_row
    lead_in, lead_out = unexplained, unexplained[-1] - unexplained
    late_start = np.append(0, skips.cumsum() + opening * _EDGE_SHARE).astype(np.float32)
    unfilmed = np.arange(rows, dtype=np.float32) * (usual + margin)
    long_lead_in = np.minimum(lead_in, most)

    def starting(row: int) -> Array:
        return np.asarray(np.minimum(long_lead_in + late_start[row], lead_in + unfilmed[row]))

    danced, skipped = np.full((2, rows, columns + 3), np.inf, np.float32)
    danced[0, 3:] = differences[0] + starting(0)[3:]
    for row in range(1, rows):
        before = danced[row - 1]
        either = np.minimum(before, skipped[row - 1])
        best = np.minimum(before[:-3], before[2:-1]) + _UNEVEN_COST
        np.minimum(best, either[1:-2], out=best)
        np.minimum(best, (np.minimum.accumulate(either - waiting) + waiting + opening)[1:-2], out=best)
        np.minimum(best, starting(row)[3:], out=best)
        np.add(best, differences[row], out=danced[row, 3:])
        np.add(np.minimum(before + opening, skipped[row - 1]), skips[row], out=skipped[row])

    ends = np.stack([danced[-1], skipped[-1] - opening * (1 - _EDGE_SHARE)]) + np.minimum(lead_out, most)
    cut_off = danced + lead_out + unfilmed[::-1, None]
    if cut_off.min() < ends.min():
        skipping, (last, column) = 0, map(int, np.unravel_index(cut_off.argmin(), cut_off.shape))
    else:
        last, (skipping, column) = rows - 1, map(int, np.unravel_index(ends.argmin(), ends.shape))
    path, stretches, stretch = np.full(rows, column - 3.0), np.full(rows, -1), 0
    for row in range(last, -1, -1):
        path[: row + 1] = column - 3
        before, gone = danced[row - 1], skipped[row - 1]
        if skipping:
            skipping = bool(gone[column] <= before[column] + opening)
            continue
        stretches[row] = stretch
        either = np.minimum(before[: column - 1], gone[: column - 1])
        resumed = int((either - waiting[: column - 1]).argmin())
        cost, step = min(
            (either[column - 2], 2),
            (before[column - 1] + _UNEVEN_COST, 1),
            (before[column - 3] + _UNEVEN_COST, 3),
            (either[resumed] - waiting[resumed] + waiting[column - 2] + opening, column - resumed),
        )
        if not row or starting(row)[column] <= cost:
            break
        resumes = step == 2 or cost < before[column - step] + _UNEVEN_COST or step > 3
        column -= step
        skipping = resumes and bool(gone[column] < before[column])
        stretch += skipping or step > 3
    return Route(float(min(ends.min(), cut_off.min())) / rows, path, stretches)


def cheapest_lags(differences: Array, stretches: NDArray[np.intp]) -> NDArray[np.intp]:
    """The column of each row, where the middle one is no lag. The lag changes little within a stretch."""
    rows, columns = differences.shape
    lags = np.arange(columns) - columns // 2
    change = np.abs(lags[:, None] - lags)
    steps = np.where(change <= 2, _LAG_STEP_COST * change**1.5, np.inf).astype(np.float32)
    totals = differences + (_LAG_COST * np.abs(lags)).astype(np.float32)
    joined = np.append(False, stretches[1:] == stretches[:-1])
    for row in range(1, rows):
        if joined[row]:
            totals[row] += (totals[row - 1] + steps).min(axis=1)
    chosen = totals.argmin(axis=1)
    for row in range(rows - 1, 0, -1):
        if joined[row]:
            chosen[row - 1] = (totals[row - 1] + steps[chosen[row]]).argmin()
    return np.asarray(chosen)
