"""Counts that are missing, early or late."""

from collections.abc import Iterator

import numpy as np
from scipy.ndimage import binary_dilation

from motion.counts import FRAMES_PER_BEAT
from motion.feedback import cues
from motion.feedback.aligning.pulse import TimedBy
from motion.feedback.faults.evidence import Evidence
from motion.feedback.faults.fault import Finding, Kind, runs
from motion.feedback.faults.verdicts import Verdicts
from motion.feedback.limbs import Mask
from motion.feedback.pairing import by_count

DELAY_COUNTS, DELAY_SECONDS = 0.2, 0.1
_LEAST_COUNTS, _FAR_COUNTS = 0.08, 0.5
_SIDE_BY_SIDE_COUNTS = 3


def skipped(evidence: Evidence, verdicts: Verdicts) -> Iterator[Finding]:
    """Counts that she leaves out, or stands through."""
    alignment = evidence.alignment
    missing = by_count(alignment.filmed & ~alignment.danced).mean(axis=1)
    gone = missing > 0.5
    # The first count alone, or the last, may be the reference's own wait.
    gone[[0, -1]] &= np.pad(gone, 1)[[2, -3]]
    for run in verdicts.runs(Kind.SKIPPED, ~gone):
        gone[run] = True
    for run in runs(gone):
        yield Finding(run, Kind.SKIPPED, cues.skipped(run.stop - run.start), amount=run.stop - run.start)


def paused(evidence: Evidence, free: Mask) -> Iterator[Finding]:
    beside_a_skip = binary_dilation(~free)
    for frame, counts in evidence.alignment.pauses.items():
        count = min(round(frame / FRAMES_PER_BEAT), len(free) - 1)
        if not beside_a_skip[count]:
            yield Finding(slice(count, count + 1), Kind.LATE, cues.paused(counts), amount=counts)


def off_time(evidence: Evidence, verdicts: Verdicts, free: Mask) -> Iterator[Finding]:
    alignment = evidence.alignment
    judged = free & evidence.pairing.limbs_seen.any(axis=1)
    if not judged.any():
        return
    behind = by_count(alignment.lag + alignment.delay).mean(axis=1)[judged]
    throughout = float(np.median(behind))
    least = max(DELAY_COUNTS, DELAY_SECONDS / alignment.count_seconds)
    if alignment.timed_by is not TimedBy.MOVEMENT and np.mean(behind * np.sign(throughout) > least) > 0.7:
        first, last = np.flatnonzero(judged)[[0, -1]].tolist()
        kind, counts = (Kind.LATE if throughout > 0 else Kind.EARLY), abs(throughout)
        yield Finding(slice(first, last + 1), kind, cues.off_the_music(counts, throughout > 0), amount=counts)
        return

    lag, found = evidence.matches[0].lag.mean(axis=1), []
    for kind, off in ((Kind.EARLY, -lag), (Kind.LATE, lag)):
        told = np.zeros(len(lag), bool)
        for run in verdicts.runs(kind, judged):
            told[run] = off[run].max() > _LEAST_COUNTS
        # One who is far off got there by degrees, and those counts belong to it.
        for run in runs(told & (off > _FAR_COUNTS), judged & (off > DELAY_COUNTS)):
            told[run] = True
        for run in runs(told):
            counts = float(off[run].max())
            finding = Finding(run, kind, cues.off_time(counts, late=kind is Kind.LATE), amount=counts)
            found.append((float(off[run].sum()), finding))
    for size, finding in found:
        # Nobody can act on "rushing" beside "dragging", and one is often the way back from the other.
        if not any(more > size and _at_odds(finding, other) for more, other in found):
            yield finding


def _at_odds(first: Finding, second: Finding) -> bool:
    gap = max(first.counts.start - second.counts.stop, second.counts.start - first.counts.stop)
    return first.kind is not second.kind and gap < _SIDE_BY_SIDE_COUNTS
