"""Counts that are missing, early or late."""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.ndimage import binary_dilation

from motion.counts import FRAMES_PER_BEAT
from motion.feedback import cues
from motion.feedback.aligning.pulse import TimedBy
from motion.feedback.faults.evidence import Evidence
from motion.feedback.faults.fault import Finding, Kind, lasting, runs
from motion.feedback.limbs import Mask, mean_seen
from motion.feedback.pairing import Pairing, by_count
from motion.skeleton import Array

# Set with `benchmarks/compare.py --dancers tuning`. A count is stood through when the limbs swing this
# share of what the reference's do, and those swing enough.
STILL_SHARE, MOVING_DEGREES, BRIEF_MOVING_DEGREES = 0.3, 3, 10
# A lag must pass a limit that grows with the student's usual one. Its neighbours join at a share of that.
LAG_COUNTS, LAG_PER_USUAL, LAG_JOINS = 0.17, 1.2, 0.9
LAG_BRIEF, LAG_ENDS = 0.68, 1.3
LAG_GAIN, GAIN_PER_DEGREE = 0.07, 0.005
THEIR_LAG_SHARE = 0.6
DELAY_COUNTS, DELAY_SECONDS = 0.2, 0.1
_SIDE_BY_SIDE_COUNTS = 3


def skipped(evidence: Evidence) -> Iterator[Finding]:
    alignment = evidence.alignment
    still, asked = _still(evidence.pairing, evidence.others, 1)
    # The best fit of the poses borrows movement from beside a standstill, and her pulse does not.
    if len(still) > 1:
        stands, _ = _still(evidence.on_pulse, evidence.others, 2)
        still |= np.append(stands, False) | np.append(False, stands)
    missing = by_count(alignment.filmed & ~alignment.danced).mean(axis=1)
    # Much of the first count and the last may be the reference's own wait.
    missing[[0, -1]] = np.floor(missing[[0, -1]])
    for run in runs(still | (missing > 0.5)):
        length = run.stop - run.start
        # A small move that comes a little sooner or later leaves one count still.
        if length > 1 or missing[run.start] > 0.5 or asked[run.start] > BRIEF_MOVING_DEGREES:
            yield Finding(run, Kind.SKIPPED, cues.skipped(length), amount=length)


def _still(pairing: Pairing, others: list[Pairing], counts: int) -> tuple[Mask, Array]:
    """For each run of so many counts: whether she stands through it, and how far the references swing."""

    def seen(each: Pairing) -> Mask:
        return np.asarray(sliding_window_view(each.limbs_seen, counts, axis=0).all(axis=-1))

    own, asked = (mean_seen(swings, seen(pairing), axis=1) for swings in pairing.swings(counts))
    for other in others:
        theirs = mean_seen(other.swings(counts)[1], seen(other), axis=1)
        asked = np.where(seen(other).any(axis=1), np.minimum(asked, theirs), asked)
    return (own < STILL_SHARE * asked) & (asked > MOVING_DEGREES), asked


def paused(evidence: Evidence, free: Mask) -> Iterator[Finding]:
    beside_a_skip = binary_dilation(~free)
    for frame, counts in evidence.alignment.pauses.items():
        count = min(round(frame / FRAMES_PER_BEAT), len(free) - 1)
        if not beside_a_skip[count]:
            yield Finding(slice(count, count + 1), Kind.LATE, cues.paused(counts), amount=counts)


def off_time(evidence: Evidence, free: Mask) -> Iterator[Finding]:
    alignment = evidence.alignment
    judged = free & evidence.pairing.limbs_seen.any(axis=1)
    if not judged.any():
        return
    lag, delay, gain = (
        by_count(each).mean(axis=1) for each in (alignment.lag, alignment.delay, alignment.gain)
    )
    usual = float(np.quantile(np.abs(lag[judged]), 0.3))
    behind = (lag + delay)[judged]
    throughout = float(np.median(behind))
    least = max(DELAY_COUNTS, DELAY_SECONDS / alignment.count_seconds)
    if alignment.timed_by is not TimedBy.MOVEMENT and np.mean(behind * np.sign(throughout) > least) > 0.7:
        first, last = np.flatnonzero(judged)[[0, -1]].tolist()
        kind, counts = (Kind.LATE if throughout > 0 else Kind.EARLY), abs(throughout)
        yield Finding(slice(first, last + 1), kind, cues.off_the_music(counts, throughout > 0), amount=counts)
        return

    # To be off her own pulse but nearer to the music is no fault, and neither is what a reference does.
    lag = lag + delay - np.clip(lag + delay, *np.sort([0, np.median(delay[judged])]))
    lag -= THEIR_LAG_SHARE * np.clip(lag, evidence.their_lags.min(axis=0), evidence.their_lags.max(axis=0))
    limit = np.full(len(lag), LAG_COUNTS * evidence.leeway + LAG_PER_USUAL * usual)
    limit[np.flatnonzero(judged)[[0, -1]]] *= LAG_ENDS
    # The other moment must explain much of the difference, or a misplaced limb would pass for bad timing.
    left = mean_seen(evidence.pairing.limb_errors, evidence.pairing.limbs_seen, axis=1)
    few_limbs = evidence.pairing.limbs_seen.sum(axis=1) < 3
    shows = gain > (LAG_GAIN + GAIN_PER_DEGREE * left) * (1 + few_limbs)
    found = []
    for kind, off in ((Kind.EARLY, -lag * judged), (Kind.LATE, lag * judged)):
        held = np.maximum(lasting(off, 0), LAG_BRIEF * off)
        for run in runs((held > limit) & shows, off > limit * LAG_JOINS):
            counts = float(off[run].max())
            cue = cues.off_time(counts, late=kind is Kind.LATE)
            found.append((float(off[run].sum()), Finding(run, kind, cue, amount=counts)))
    for size, finding in found:
        # Nobody can act on "rushing" beside "dragging", and one is often the way back from the other.
        if not any(more > size and _at_odds(finding, other) for more, other in found):
            yield finding


def _at_odds(first: Finding, second: Finding) -> bool:
    gap = max(first.counts.start - second.counts.stop, second.counts.start - first.counts.stop)
    return first.kind is not second.kind and gap < _SIDE_BY_SIDE_COUNTS
