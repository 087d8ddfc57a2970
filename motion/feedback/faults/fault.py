"""A fault as its detector finds it."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
from scipy.ndimage import find_objects, label

from motion.feedback.limbs import Mask
from motion.skeleton import Array


class Kind(StrEnum):
    EARLY = "early"
    LATE = "late"
    ANGLE = "angle"
    RANGE = "range"
    SIDE = "side"
    SKIPPED = "skipped"
    BALANCE = "balance"
    WEIGHT = "weight"


@dataclass(frozen=True)
class Finding:
    counts: slice
    kind: Kind
    cue: str
    limb: str | None = None
    # Counts for early, late and skipped; degrees for angle; a share for range; metres for balance.
    amount: float | None = None


def runs(strong: Mask, weak: Mask | None = None) -> list[slice]:
    """The runs of weak counts that hold a strong one."""
    labels, _ = label(strong if weak is None else weak | strong)
    return [run for (run,) in find_objects(labels) if np.any(strong[run])]


def lasting(errors: Array, brief_weight: float) -> Array:
    """(counts, ...). An error that lasts into the next count weighs more than a brief one."""
    beside = np.concatenate([0 * errors[:1], errors, 0 * errors[:1]])
    held = np.minimum(errors, np.maximum(beside[:-2], beside[2:]))
    return np.asarray(brief_weight * errors + (1 - brief_weight) * held)
