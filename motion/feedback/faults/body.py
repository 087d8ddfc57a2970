"""A body that is on the wrong side, off balance or turned away."""

from collections.abc import Iterator

import numpy as np

from motion.feedback import cues
from motion.feedback.balance import direction_of
from motion.feedback.faults.evidence import Evidence
from motion.feedback.faults.fault import Finding, Kind, lasting, runs
from motion.feedback.limbs import Mask
from motion.feedback.pairing import Pairing, least_against
from motion.skeleton import Array

# Set with `benchmarks/compare.py --dancers tuning`.
SIDE_SHARE, SIDE_DEGREES = 0.6, 6
OVERHANG_METRES, OVERHANG_JOINS, OVERHANG_BRIEF, OVERHANG_PER_USUAL = 0.12, 0.9, 0.65, 0.3
FACING_DEGREES, FACING_JOINS, FACING_BRIEF = 75, 0.95, 0.5
_PAIRS = {None: [0, 1, 2, 3], "arms": [0, 2], "legs": [1, 3]}


def wrong_side(evidence: Evidence, free: Mask) -> Iterator[Finding]:
    pairing, opposite = evidence.pairing, evidence.opposite
    seen = pairing.limbs_seen & opposite.limbs_seen
    errors = least_against([pairing, *evidence.others], lambda each: each.limb_errors)
    free = free.copy()
    for name, limbs in _PAIRS.items():
        this, other = (each[:, limbs].mean(axis=1) for each in (errors, opposite.limb_errors))
        better = free & seen[:, limbs].all(axis=1) & (other < SIDE_SHARE * this)
        degrees = SIDE_DEGREES * (2 if name else 1)
        for run in runs(better & (this - other > 1.5 * degrees), better & (this - other > degrees)):
            free[run] = False
            gains = (errors - opposite.limb_errors)[run].mean(axis=0)
            alone = [part for part in ("arms", "legs") if gains[_PAIRS[part]].mean() > 0]
            limb = name or (alone[0] if len(alone) == 1 else None)
            yield Finding(run, Kind.SIDE, cues.wrong_side(limb), limb)


def off_balance(evidence: Evidence, free: Mask) -> Iterator[Finding]:
    held = np.median(evidence.overhang, axis=1)
    worst = held.max(axis=1) * free
    limit = OVERHANG_METRES + OVERHANG_PER_USUAL * np.median(worst)
    for run in runs(lasting(worst, OVERHANG_BRIEF) > limit, worst > limit * OVERHANG_JOINS):
        direction = direction_of(held[run].mean(axis=0))
        yield Finding(run, Kind.BALANCE, cues.off_balance(direction), amount=float(worst[run].max()))


def facing_away(evidence: Evidence, free: Mask) -> Iterator[Finding]:
    def degrees_turned(pairing: Pairing) -> Array:
        turn = pairing.turn.mean(axis=1) * free
        # The camera's side is the turn that most counts agree on.
        sides = np.exp(1j * np.linspace(0, 2 * np.pi, 72, endpoint=False))
        camera = sides[(np.abs(np.angle(turn[:, None] / sides)) * np.abs(turn[:, None])).sum(axis=0).argmin()]
        return np.asarray(np.degrees(np.angle(turn / camera)) * (np.abs(turn) > 0.6))

    away = least_against(
        [evidence.pairing, *evidence.others], lambda each: np.abs(degrees_turned(each))[:, None]
    )
    away = away.min(axis=1)
    for run in runs(lasting(away, FACING_BRIEF) > FACING_DEGREES, away > FACING_DEGREES * FACING_JOINS):
        worst = float(max(degrees_turned(evidence.pairing)[run], key=abs))
        yield Finding(run, Kind.ANGLE, cues.facing(worst), "body", abs(worst))
