"""Limbs that are misplaced or move too little."""

from collections.abc import Iterator

from motion.feedback import cues
from motion.feedback.faults.fault import Finding, Kind
from motion.feedback.faults.verdicts import Verdicts
from motion.feedback.limbs import LIMBS, Mask
from motion.feedback.pairing import Pairing

# However sure the network is, less than this is not worth a word.
_LEAST_DEGREES, _MOST_SHARE = 15, 0.85


def too_small(pairing: Pairing, verdicts: Verdicts, free: Mask) -> Iterator[Finding]:
    for limb, name in enumerate(LIMBS):
        for run in verdicts.runs(Kind.RANGE, free, limb):
            own, asked = (swings[run.start, limb] for swings in pairing.swings(run.stop - run.start))
            # Within one count, a small swing may only be a late one.
            if (share := float(own / max(asked, 1))) < _MOST_SHARE and run.stop - run.start > 1:
                yield Finding(run, Kind.RANGE, cues.too_small(name, share), name, share)


def misplaced(pairing: Pairing, verdicts: Verdicts, free: Mask, small: list[Finding]) -> Iterator[Finding]:
    for limb, (name, segments) in enumerate(LIMBS.items()):
        unexplained = free.copy()
        for finding in small:
            unexplained[finding.counts] &= finding.limb != name
        for run in verdicts.runs(Kind.ANGLE, unexplained, limb):
            worst = run.start + int(pairing.limb_offsets[run, limb].argmax())
            seen = pairing.seen[worst][:, segments].all(axis=1)
            own, asked = (
                p.directions[worst, seen][:, segments] for p in (pairing.student, pairing.reference)
            )
            if (degrees := float(pairing.limb_errors[worst, limb])) > _LEAST_DEGREES:
                yield Finding(run, Kind.ANGLE, cues.misplaced(name, own, asked), name, degrees)
