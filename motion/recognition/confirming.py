"""Confirming a likely reference by lining the two up, since an embedding ignores the order of steps."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from motion.beats import find_beats, with_beats
from motion.clip import Motion, cut
from motion.feedback.aligning.pulse import Heard
from motion.feedback.faults.detection import find_faults
from motion.feedback.faults.evidence import gather
from motion.feedback.scoring import likeness_needed, likeness_of
from motion.recognition.signature import Signature, shortlist

_LONGEST_SECONDS = 120
# The share of the reference, or else of the recording, that must be found in the other, in order.
_IN_ORDER = 0.7
_EMBEDDING_WEIGHT, _ENOUGH = 0.25, 0.113


def best_reference(
    motion: Motion, query: Signature, references: Sequence[Signature], load: Callable[[int], Motion]
) -> tuple[int, float] | None:
    """The index of the reference that shows the same move, and the confidence in that."""
    margins = {
        index: lined_up(motion, load(index)) + _EMBEDDING_WEIGHT * margin - _ENOUGH
        for index, margin in shortlist(query, references)
    }
    best = max(margins, key=margins.__getitem__, default=None)
    return None if best is None or margins[best] < 0 else (best, float(expit(15 * margins[best])))


def lined_up(motion: Motion, reference: Motion) -> float:
    """By how much their likeness passes that of one dance, or -1 if the steps come in another order."""
    motion, reference = (cut(each, 0, _LONGEST_SECONDS) for each in (motion, reference))
    reference, source = find_beats(reference)
    evidence = gather(motion, reference if source else with_beats(reference, 120), Heard())
    alignment = evidence.alignment
    share = float(alignment.danced.mean())
    danced_seconds = (
        share * float(np.ptp(evidence.times)) * alignment.count_seconds * (reference.bpm or 120) / 60
    )
    if max(share, danced_seconds / motion.seconds) < _IN_ORDER:
        return -1
    return likeness_of(evidence, find_faults(evidence)) - likeness_needed(evidence)
