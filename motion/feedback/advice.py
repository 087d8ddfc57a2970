"""What to say first: the few faults that matter most, and one thing that went well."""

from collections import defaultdict

import numpy as np

from motion.feedback.aligning.pulse import TimedBy
from motion.feedback.faults.evidence import Evidence
from motion.feedback.faults.fault import Finding, Kind, runs
from motion.feedback.pairing import by_count
from motion.feedback.scoring import MARKS_KEPT
from motion.skeleton import Array

MAX_FOCUS = 3
_GOOD_SCORE, _GOOD_COUNTS = 75, 3
_IN_TIME_COUNTS = 0.12


def focus_of(findings: list[Finding], scores: Array) -> list[list[Finding]]:
    """Findings of one kind and limb are one thing to work on. The costliest things and findings are first."""

    def cost(finding: Finding) -> float:
        return float(np.nansum(100 * (2 - MARKS_KEPT[finding.kind]) - scores[finding.counts]))

    groups = defaultdict(list)
    for finding in sorted(findings, key=cost, reverse=True):
        groups[finding.kind, finding.limb].append(finding)
    return sorted(groups.values(), key=lambda group: -sum(map(cost, group)))[:MAX_FOCUS]


def went_well(evidence: Evidence, findings: list[Finding], scores: Array) -> str | None:
    """Only what was measured: a take with nothing good in it gets no praise."""
    good = scores >= _GOOD_SCORE
    for finding in findings:
        good[finding.counts] = False
    if good[np.isfinite(scores)].all():
        return "Every count that was seen matches the reference."
    best = max(runs(good), key=lambda run: float(scores[run].sum()), default=slice(0, 0))
    if best.stop - best.start >= _GOOD_COUNTS:
        first, last = evidence.first_count + best.start, evidence.first_count + best.stop - 1
        return f"Counts {first}–{last} match the reference well."
    alignment = evidence.alignment
    off = np.abs(by_count(alignment.lag + alignment.delay).mean(axis=1))[np.isfinite(scores)]
    in_time = not any(finding.kind in (Kind.EARLY, Kind.LATE, Kind.SKIPPED) for finding in findings)
    if in_time and np.median(off) < _IN_TIME_COUNTS:
        by_herself = alignment.timed_by is TimedBy.MOVEMENT
        return "You keep a steady pulse." if by_herself else "You keep time with the music."
    if not any(finding.kind in (Kind.SKIPPED, Kind.SIDE) for finding in findings):
        return "You dance the moves in their order, and leave none out."
    return None
