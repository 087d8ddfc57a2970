"""The load of a phrase: that of its hardest count, by the scorer that judges any recording."""

from collections.abc import Sequence

import numpy as np

from motion.choreography.timing import Span
from motion.clip import Motion
from motion.load.scoring import count_loads, tick_loads
from motion.load.windows import MIN_SECONDS, TICK_SECONDS
from motion.skeleton import Array

SKETCH_FPS = 30


def phrase_loads(motion: Motion, spans: Sequence[Span]) -> Array:
    (curve,) = count_loads([motion])
    # A last count that the song cuts short has no score, and takes that of the one before.
    known = np.flatnonzero(np.isfinite(curve))
    curve = np.interp(np.arange(spans[-1].end), known, curve[known])
    loads: Array = np.maximum.reduceat(curve, [span.first for span in spans]).round(1)
    return loads


def sketch_loads(sketches: Array, start: float, end: float) -> Array:
    """An estimate for each of (candidates, frames, 24, 3), between two of its seconds."""
    # One too short to score is danced to and fro.
    lacking = max(0, round(1.5 * MIN_SECONDS * SKETCH_FPS) - sketches.shape[1])
    sketches = np.pad(sketches, ((0, 0), (0, lacking), (0, 0), (0, 0)), "reflect")
    ticks = np.array(tick_loads([Motion(joints, SKETCH_FPS) for joints in sketches]))[..., 0]
    # A count lasts about two ticks.
    first = max(0, min(round(start / TICK_SECONDS), ticks.shape[1] - 2))
    ticks = ticks[:, first : max(first + 2, round(end / TICK_SECONDS))]
    loads: Array = (ticks[:, 1:] + ticks[:, :-1]).max(axis=1) / 2
    return loads
