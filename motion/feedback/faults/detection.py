"""The faults in an aligned pair. A count gets the one explanation that accounts for most."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import maximum_filter1d

from motion.feedback.faults.body import facing_away, off_balance, wrong_side
from motion.feedback.faults.evidence import Evidence
from motion.feedback.faults.fault import Finding
from motion.feedback.faults.footwork import footwork, treads_of
from motion.feedback.faults.limbs import misplaced, too_small
from motion.feedback.faults.timing import off_time, paused, skipped
from motion.feedback.faults.verdicts import Verdicts

_SAME_DEGREES = 2


def find_faults(evidence: Evidence) -> list[Finding]:
    free = np.ones(len(evidence.pairing.errors), bool)
    verdicts, found = Verdicts.of(evidence), []

    def explain(findings: Iterator[Finding]) -> None:
        for finding in list(findings):
            found.append(finding)
            free[finding.counts] = False

    explain(skipped(evidence, verdicts))
    found += paused(evidence, free)
    own, asked = treads_of(evidence.student, evidence.reference, evidence.times, evidence.alignment)
    # Where both feet land at once, chance lists one or the other, even of the very same legs.
    differs = maximum_filter1d(evidence.pairing.limb_errors.max(axis=1), 3) > _SAME_DEGREES
    explain(footwork(own, asked, free & differs))
    explain(wrong_side(evidence, verdicts, free))
    found += off_balance(evidence, verdicts, free)
    found += off_time(evidence, verdicts, free)
    small = list(too_small(evidence.pairing, verdicts, free))
    found += [*small, *misplaced(evidence.pairing, verdicts, free, small), *facing_away(evidence, free)]
    return sorted(found, key=lambda finding: finding.counts.start)
