"""The tempo at which a dance falls under a given load."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cache

import numpy as np

from motion.clip import Motion
from motion.load.model import LoadModel, load_model
from motion.load.scoring import by_count, edges_of, span_of
from motion.load.windows import usable_bones

# Shares of the recorded speed, fastest first. The network learned nothing much slower than the last.
SPEEDS = [percent / 100 for percent in range(100, 29, -5)]


@dataclass(frozen=True)
class Easing:
    # The load that no count is to pass.
    load: float
    # False if even the slowest speed leaves a count above it. The rest is then for that speed.
    reached: bool
    # The share of the recorded speed, its tempo if the recording has one, and the hardest count's load there.
    speed: float
    bpm: float | None
    peak: float


def ease_under(
    motion: Motion, load: float, model: LoadModel | None = None, counts: tuple[int, int] | None = None
) -> Easing:
    """The dance is slowed and scored again, until its hardest count is at or under `load`."""
    edges, bpm = edges_of(motion), motion.bpm
    span = span_of(counts, len(edges) - 1)
    edges = edges[span.start : span.stop + 1]
    model = model or load_model()

    @cache
    def peak_at(speed: float) -> float:
        ticks = model.tick_scores([usable_bones(motion, speed)])[0]
        return round(float(np.nanmax(by_count(ticks, edges / speed))), 1)

    index = 0 if peak_at(1) <= load else bisect_left(SPEEDS, True, key=lambda s: peak_at(s) <= load)
    speed = SPEEDS[min(index, len(SPEEDS) - 1)]
    return Easing(load, index < len(SPEEDS), speed, bpm and round(bpm * speed, 1), peak_at(speed))
