"""Where the fault network is sure enough of a fault to tell the student."""

from dataclasses import dataclass

import numpy as np

from motion.feedback.faults.evidence import Evidence, Match
from motion.feedback.faults.fault import Kind, lasting, runs
from motion.feedback.faults.network import log_odds
from motion.feedback.limbs import Mask, mean_seen
from motion.skeleton import Array

# In log-odds, set on dancers whom the network was trained without. A fault of two counts must pass the first.
SURE, JOINS, CORE = -0.9, -1.4, 1
# One count alone is often chance. A long fault is more to be wrong about, and a real one is plain.
BRIEF, PER_DOUBLING, LONG_COUNTS = 1.0, 1.5, 16
# A fault ends where its odds fall to this share of the way from JOINS to their peak.
EDGE_SHARE = 0.35
# The best of several references flatters her. This is added for each further one, up to two.
PER_REFERENCE = 0.7
# For two counts running, this much is a fault whatever the network says: in an exact dancer, and in any.
GLARING_DEGREES, GLARING_COUNTS = (25, 65), (0.2, 0.5)
# Between the two, the limit grows by so many times her usual error.
PER_USUAL = 3
_LEAST_GAIN_DEGREES = 3
_PLAIN = 4


@dataclass(frozen=True)
class Verdicts:
    # As `log_odds` gives them, against the reference that suits each count best.
    odds: dict[Kind, Array]

    @classmethod
    def of(cls, evidence: Evidence) -> "Verdicts":
        first, *others = (_with_the_glaring(log_odds(evidence, match), match) for match in evidence.matches)
        favour = PER_REFERENCE * min(len(others), 2)
        least = {kind: np.fmin.reduce([first[kind], *(other[kind] for other in others)]) for kind in first}
        return cls({kind: np.where(np.isnan(first[kind]), -np.inf, least[kind] + favour) for kind in first})

    def runs(self, kind: Kind, free: Mask, limb: int | None = None) -> list[slice]:
        """Among the counts that are `free`."""
        odds = np.where(free, self.odds[kind] if limb is None else self.odds[kind][:, limb], -np.inf)
        told = np.zeros(len(odds), bool)
        # Doubtful counts beside a fault must not drag it down with them.
        for least in (JOINS, JOINS + CORE):
            for run in runs(odds > least):
                kept = _trimmed(odds, run)
                told[kept] |= _sure(odds[kept])
        return runs(told)


def _with_the_glaring(odds: dict[Kind, Array], match: Match) -> dict[Kind, Array]:
    """The network learned from professionals, and a beginner's take may be like none of theirs."""
    pairing, lag = match.pairing, match.lag.mean(axis=1)
    gain = mean_seen(match.on_pulse.limb_errors - pairing.limb_errors, pairing.limbs_seen, axis=1)
    angles = zip(pairing.limb_offsets.T, pairing.limbs_seen.T, strict=True)
    glaring = {Kind.ANGLE: np.stack([_glaring(*limb, GLARING_DEGREES) for limb in angles], axis=1)}
    for kind, off in ((Kind.EARLY, -lag), (Kind.LATE, lag)):
        # The lag must explain the poses, or a misplaced limb would pass for bad timing.
        glaring[kind] = _glaring(off, np.asarray(pairing.limbs_seen.any(axis=1)), GLARING_COUNTS) & (
            gain > _LEAST_GAIN_DEGREES
        )
    return odds | {
        kind: np.where(at, np.maximum(odds[kind], _PLAIN), odds[kind]) for kind, at in glaring.items()
    }


def _glaring(errors: Array, seen: Mask, limits: tuple[float, float]) -> Mask:
    usual = np.median(np.abs(errors[seen])) if seen.any() else 0
    return np.asarray(lasting(errors * seen, 0) > min(limits[0] + PER_USUAL * usual, limits[1]))


def _trimmed(odds: Array, run: slice) -> slice:
    edge = JOINS + EDGE_SHARE * (odds[run].max() - JOINS)
    first, last = (run.start + np.flatnonzero(odds[run] > edge)[[0, -1]]).tolist()
    return slice(first, last + 1)


def _sure(odds: Array) -> bool:
    more = BRIEF if len(odds) == 1 else PER_DOUBLING * np.log2(min(len(odds), LONG_COUNTS) / 2)
    return bool(odds.mean() > SURE + more)
