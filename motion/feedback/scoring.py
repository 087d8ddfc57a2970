"""How alike two dances are, and the marks for each count."""

from collections.abc import Callable

import numpy as np

from motion.counts import FRAMES_PER_BEAT
from motion.feedback.faults.evidence import Evidence
from motion.feedback.faults.fault import Finding, Kind
from motion.feedback.limbs import TRUNK, Mask, mean_seen
from motion.feedback.pairing import Pairing
from motion.skeleton import Array

# The likeness below which two recordings are not one dance. A part of a dance must be more alike.
_SAME_DANCE, _SAME_PART = 0.57, 0.8
_LONG_PART_COUNTS = 32
# Two limbs that move less than this differ by noise alone.
_STILL_VARIANCE, _STILL_ON_CAMERA = 0.002, 0.008
# One dancer all but stands when the other's limbs vary this many times as much.
_STANDS_RATIO = 25
# An error of this size halves a count's score.
_HALF_MARKS_DEGREES = 32
MARKS_KEPT = {Kind.SKIPPED: 0, Kind.SIDE: 0.5, Kind.EARLY: 0.7, Kind.LATE: 0.7, Kind.BALANCE: 0.7}
MARKS_KEPT |= {Kind.ANGLE: 0.9, Kind.RANGE: 0.9, Kind.WEIGHT: 0.5}


def likeness_needed(evidence: Evidence) -> float:
    danced = evidence.alignment.danced
    share = max(danced.mean(), danced.sum() / FRAMES_PER_BEAT / _LONG_PART_COUNTS)
    return float(np.interp(share, [0.2, 0.8], [_SAME_PART, _SAME_DANCE]))


def likeness_of(evidence: Evidence, findings: list[Finding]) -> float:
    """Half for how the limbs' movements correlate, and half for how near the poses are."""
    pairing, opposite = evidence.pairing, evidence.opposite
    swapped = np.zeros(len(pairing.seen), bool)
    for finding in findings:
        swapped[finding.counts] |= finding.kind is Kind.SIDE and finding.limb is None

    def best(pick: Callable[[Pairing], Array | Mask]) -> Array:
        values = pick(pairing).astype(np.float32)
        values[swapped] = pick(opposite)[swapped]
        return values.reshape(-1, *values.shape[2:])[:, :TRUNK]

    seen = best(lambda each: each.seen) > 0
    if not seen.any():
        return 0
    own, asked = best(lambda each: each.student.directions), best(lambda each: each.reference.directions)
    own, asked = (each - mean_seen(each, seen[..., None], axis=0) for each in (own, asked))
    still = _STILL_ON_CAMERA if any(evidence.by_camera) else _STILL_VARIANCE
    shared, own_size, asked_size = (
        mean_seen((first * second).sum(axis=-1), seen, axis=0) + still
        for first, second in ((own, asked), (own, own), (asked, asked))
    )
    least, most = sorted(float(size[seen.any(axis=0)].mean()) - still for size in (own_size, asked_size))
    if most > max(_STANDS_RATIO * least, 2 * _STILL_VARIANCE):
        return 0
    correlation = (shared / np.sqrt(own_size * asked_size))[seen.any(axis=0)].mean()
    closeness = 1 - best(lambda each: each.errors)[seen].mean() / 100
    return max(0, float(correlation + closeness) / 2)


def count_scores(pairing: Pairing, findings: list[Finding]) -> Array:
    """NaN where no arm or leg was seen."""
    marks = 0.5 ** ((pairing.limb_errors / _HALF_MARKS_DEGREES) ** 2)[:, :-1]
    seen = pairing.limbs_seen[:, :-1]
    scores = np.where(seen.any(axis=1), 100 * mean_seen(marks, seen, axis=1), np.nan)
    for finding in findings:
        kept = MARKS_KEPT[finding.kind]
        scores[finding.counts] = scores[finding.counts] * kept if kept else 0
    return scores
