"""The load of a recording or of many phrases, count by count.

The network reads real time and never sees the beats: they only say which moments make up a count. A count's
load depends on at most CONTEXT_SECONDS before and after it, and mostly on the nearer half of that.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from motion.clip import Motion
from motion.counts import beat_grid, count_edges
from motion.load.causes import CAUSES, Cause, measures_of, named_causes, names_at, strengths_of
from motion.load.model import LoadModel, load_model
from motion.load.windows import TICK_SECONDS, measure, no_usable_pose, usable_bones
from motion.skeleton import Array
from runtime.errors import BadInputError

HARDEST = 3
# A recording without beats is counted in half seconds.
UNCOUNTED_BPM = 120


@dataclass(frozen=True)
class HardCount:
    count: int
    second: float
    load: float
    causes: list[str]


@dataclass(frozen=True)
class Load:
    # From 0 to 100: the mean over the time that has a usable pose, and the hardest count's.
    score: float
    peak: float
    first_count: int
    # The load of each count, or None where it has no usable pose, and the second at which it starts.
    curve: list[float | None]
    beats: list[float]
    bpm: float | None
    hardest: list[HardCount]
    causes: list[Cause]
    trained_on: str


def score_motion(
    motion: Motion, model: LoadModel | None = None, counts: tuple[int, int] | None = None
) -> Load:
    """`counts` are the first and the last to report, from 1. They are still scored among their neighbours."""
    model, bones, edges = model or load_model(), usable_bones(motion), edges_of(motion)
    span = span_of(counts, len(edges) - 1)
    ticks = model.tick_scores([bones])[0]
    curve = by_count(ticks, edges)[span, 0]
    score = mean_load(curve if counts else ticks)
    if score is None or np.isnan(curve).all():
        raise no_usable_pose(motion)
    strengths = strengths_of(by_count(measure([bones], measures_of, len(CAUSES))[0], edges))[span]
    beats, first = edges[span].round(3).tolist(), span.start + 1
    hardest = [
        HardCount(first + i, beats[i], _tenths(curve[i]), names_at(strengths[i])) for i in _peaks(curve)
    ]
    return Load(
        score=score,
        peak=hardest[0].load,
        first_count=first,
        curve=listed(curve),
        beats=beats,
        bpm=motion.bpm and round(motion.bpm, 1),
        hardest=hardest,
        causes=named_causes(strengths, first),
        trained_on=model.trained_on,
    )


def span_of(counts: tuple[int, int] | None, length: int) -> slice:
    first, last = counts or (1, length)
    if last > length:
        raise BadInputError(f"The recording has no count {last}.", f"Give counts from 1 to {length}.")
    return slice(first - 1, last)


def count_loads(motions: Sequence[Motion], model: LoadModel | None = None) -> list[Array]:
    """Only the curve of each, NaN where it has none: the same as `score_motion` gives, in one batch."""
    ticks = tick_loads(motions, model)
    return [by_count(own, edges_of(motion))[:, 0] for own, motion in zip(ticks, motions, strict=True)]


def score_phrases(phrases: Array, bpm: float, model: LoadModel | None = None) -> Array:
    """Joints on the beat grid (n, counts, frames a beat, 24, 3), danced at a tempo -> (n, counts)."""
    counts, frames = phrases.shape[1:3]
    beats = np.arange(counts) * 60 / bpm
    motions = [Motion(p.reshape(-1, *p.shape[2:]), frames * bpm / 60, beats=beats) for p in phrases]
    return np.array(count_loads(motions, model)).reshape(len(phrases), counts)


def tick_loads(motions: Sequence[Motion], model: LoadModel | None = None) -> list[Array]:
    """(ticks, 1) for each."""
    return (model or load_model()).tick_scores([usable_bones(motion) for motion in motions])


def edges_of(motion: Motion) -> Array:
    if motion.beats is None:
        motion = replace(motion, beats=beat_grid(UNCOUNTED_BPM, motion.seconds))
    return count_edges(motion)


def by_count(ticks: Array, edges: Array) -> Array:
    """(ticks, columns) -> (counts, columns): the mean over each count, or NaN if most of it has no score."""
    # The last frames make no whole tick, and take the score of the one before them.
    ticks = np.concatenate([ticks, ticks[-1:]])
    known = np.isfinite(ticks[:, :1])
    totals = np.concatenate([np.zeros((1, ticks.shape[1] + 1)), np.hstack([np.nan_to_num(ticks), known])])
    times = np.arange(len(totals)) * TICK_SECONDS
    sums = np.stack([np.diff(np.interp(edges, times, column)) for column in totals.cumsum(axis=0).T], axis=1)
    enough = sums[:, -1:] * TICK_SECONDS >= np.diff(edges)[:, None] / 2
    return np.where(enough, sums[:, :-1] / np.maximum(sums[:, -1:], 1e-9), np.nan)


def mean_load(loads: Array) -> float | None:
    return _tenths(np.nanmean(loads)) if np.isfinite(loads).any() else None


def listed(curve: Array) -> list[float | None]:
    return [None if np.isnan(load) else _tenths(load) for load in curve]


def _peaks(curve: Array) -> list[int]:
    """From the harder half of the counts, three or more apart: nearer ones would name a passage twice."""
    peaks: list[int] = []
    for index in np.argsort(-curve, kind="stable")[: -(-np.isfinite(curve).sum() // 2)].tolist():
        if all(abs(index - peak) > 2 for peak in peaks):
            peaks.append(index)
        if len(peaks) == HARDEST:
            break
    return peaks


def _tenths(load: float | np.floating) -> float:
    return round(float(load), 1)
