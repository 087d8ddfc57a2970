"""The load of a phrase: that of its hardest count, by the scorer that judges any recording."""

from collections.abc import Sequence

import numpy as np

from motion.choreography.timing import Span
from motion.clip import Motion
from motion.load.model import LoadModel
from motion.load.scoring import by_count, edges_of, tick_loads
from motion.load.windows import MIN_SECONDS, TICK_SECONDS
from motion.skeleton import Array

SKETCH_FPS = 30


def phrase_loads(motion: Motion, spans: Sequence[Span], scorer: LoadModel | None) -> tuple[Array, Array]:
    """Each phrase's hardest count, and its hardest moment.

    A file without beats is counted from other places, so ceilings are held against the moments. The first
    and last phrases answer for the time outside the counts too.
    """
    (ticks,), edges = tick_loads([motion], scorer), edges_of(motion)
    curve, firsts = by_count(ticks, edges)[:, 0], [span.first for span in spans]
    # A last count that the song cuts short has no score, and takes that of the one before.
    known = np.flatnonzero(np.isfinite(curve))
    loads = np.maximum.reduceat(np.interp(np.arange(spans[-1].end), known, curve[known]), firsts)
    starts = (edges[np.minimum(firsts[1:], len(edges) - 1).astype(int)] / TICK_SECONDS).astype(int)
    moments = np.maximum.reduceat(ticks[:, 0], [0, *starts.clip(max=len(ticks) - 1)])
    return loads.round(1), np.maximum(loads, moments).round(1)


def sketch_loads(sketches: Array, start: float, end: float, scorer: LoadModel | None) -> Array:
    """An estimate for each of (candidates, frames, 24, 3), between two of its seconds."""
    # One too short to score is danced to and fro.
    lacking = max(0, round(1.5 * MIN_SECONDS * SKETCH_FPS) - sketches.shape[1])
    sketches = np.pad(sketches, ((0, 0), (0, lacking), (0, 0), (0, 0)), "reflect")
    ticks = np.array(tick_loads([Motion(joints, SKETCH_FPS) for joints in sketches], scorer))[..., 0]
    first = max(0, min(round(start / TICK_SECONDS), ticks.shape[1] - 1))
    loads: Array = ticks[:, first : max(first + 1, round(end / TICK_SECONDS))].max(axis=1)
    return loads
