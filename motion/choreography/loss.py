"""The loss of pose, continuity and beat terms. Training descends it, and `joining` minimises it exactly."""

from dataclasses import dataclass

import numpy as np

from motion.skeleton import Array

# How near to a beat, in counts, movement costs.
_ACCENT_WIDTH = 0.1
# Velocities count as the distance that they cover in this time, which puts the terms on one scale.
SECONDS = 0.15


@dataclass(frozen=True)
class LossWeights:
    """pose |x - target|² + continuity |v - target's v|² + beat |v|² near a beat. Only the ratios matter.

    The defaults are the best that differential evolution found.
    """

    pose: float = 1.0
    continuity: float = 9.7
    beat: float = 0.08


def near_a_beat(counts: Array) -> Array:
    """1 on a whole count, and 0 between counts."""
    nearness: Array = np.exp(-0.5 * ((counts - np.round(counts)) / _ACCENT_WIDTH) ** 2)
    return nearness
