"""A body that is on the wrong side, off balance or turned away."""

from collections.abc import Iterator

import numpy as np

from motion.feedback import cues
from motion.feedback.balance import direction_of
from motion.feedback.faults.evidence import Evidence
from motion.feedback.faults.fault import Finding, Kind, lasting, runs
from motion.feedback.faults.verdicts import Verdicts
from motion.feedback.limbs import ACROSS, Mask
from motion.feedback.pairing import Pairing, least_against
from motion.skeleton import Array

# Set with `benchmarks/compare.py --dancers tuning`.
FACING_DEGREES, FACING_JOINS, FACING_BRIEF = 75, 0.95, 0.5
_PAIRS = {"arms": [0, 2], "legs": [1, 3]}
_LEAST_OVERHANG = 0.04  # metres


def wrong_side(evidence: Evidence, verdicts: Verdicts, free: Mask) -> Iterator[Finding]:
    for run in verdicts.runs(Kind.SIDE, free):
        gains = (evidence.pairing.limb_errors - evidence.opposite.limb_errors)[run].mean(axis=0)
        if swapped := [part for part, limbs in _PAIRS.items() if gains[limbs].mean() > 0]:
            limb = swapped[0] if len(swapped) == 1 else None
            yield Finding(run, Kind.SIDE, cues.wrong_side(limb), limb)


def off_balance(evidence: Evidence, verdicts: Verdicts, free: Mask) -> Iterator[Finding]:
    for run in verdicts.runs(Kind.BALANCE, free):
        overhang = evidence.overhang[run]
        if (metres := float(overhang.max())) > _LEAST_OVERHANG:
            yield Finding(
                run, Kind.BALANCE, cues.off_balance(direction_of(overhang.mean(axis=0))), amount=metres
            )


def facing_away(evidence: Evidence, free: Mask) -> Iterator[Finding]:
    def degrees_turned(pairing: Pairing) -> Array:
        turn = pairing.turn.mean(axis=1) * free
        # The camera's side is the turn that most counts agree on.
        sides = np.exp(1j * np.linspace(0, 2 * np.pi, 72, endpoint=False))
        camera = sides[(np.abs(np.angle(turn[:, None] / sides)) * np.abs(turn[:, None])).sum(axis=0).argmin()]
        return np.asarray(np.degrees(np.angle(turn / camera)) * (np.abs(turn) > 0.6))

    # Legs that are filmed alone are read as facing the camera.
    if any(evidence.by_camera) and not evidence.pairing.seen[..., ACROSS[0]].any():
        return
    pairings = [match.pairing for match in evidence.matches]
    away = least_against(pairings, lambda each: np.abs(degrees_turned(each))[:, None])
    away = away.min(axis=1)
    for run in runs(lasting(away, FACING_BRIEF) > FACING_DEGREES, away > FACING_DEGREES * FACING_JOINS):
        worst = float(max(degrees_turned(evidence.pairing)[run], key=abs))
        yield Finding(run, Kind.ANGLE, cues.facing(worst), "body", abs(worst))
