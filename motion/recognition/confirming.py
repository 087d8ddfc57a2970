"""Confirming a likely reference by lining the two up, since an embedding ignores the order of steps."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from motion.beats import find_beats, with_beats
from motion.clip import Motion, cut
from motion.feedback.aligning.pulse import Heard
from motion.feedback.faults.evidence import gather
from motion.feedback.scoring import likeness_needed, likeness_of_rhythm
from motion.recognition.signature import Signature, shortlist

_LONGEST_SECONDS = 120
# The share of the reference, or else of the recording, that must be found in the other, in order.
_IN_ORDER = 0.7
# Set with `benchmarks/reference_matching.py --dancers tuning`.
_EMBEDDING_WEIGHT, _LEAD_WEIGHT, _ENOUGH = 0.4, 0.6, 0.27
# The same steps at double time are often a move of their own. In logarithms of the tempi's ratio.
_SAME_TEMPO, _TEMPO_WEIGHT = 0.3, 0.6


def best_reference(
    motion: Motion,
    query: Signature,
    references: Sequence[Signature],
    moves: Sequence[str],
    load: Callable[[int], Motion],
) -> tuple[int, float] | None:
    """The index of the reference that shows the same move, and the confidence in that."""
    margins = {
        place: lined_up(motion, load(place)) + _EMBEDDING_WEIGHT * likeness + _LEAD_WEIGHT * lead - _ENOUGH
        for place, likeness, lead in shortlist(query, references, moves)
    }
    best = max(margins, key=margins.__getitem__, default=None)
    return None if best is None or margins[best] < 0 else (best, float(expit(15 * margins[best])))


def lined_up(motion: Motion, reference: Motion) -> float:
    """By how much their likeness passes that of one dance, or -1 if the steps come in another order."""
    motion, reference = (cut(each, 0, _LONGEST_SECONDS) for each in (motion, reference))
    reference, source = find_beats(reference)
    reference = reference if source else with_beats(reference, 120)
    evidence = gather(motion, reference, Heard())
    share = float(evidence.alignment.danced.mean())
    stretch = evidence.alignment.count_seconds * (reference.bpm or 120) / 60
    if share * max(1, float(np.ptp(evidence.times)) * stretch / motion.seconds) < _IN_ORDER:
        return -1
    other_tempo = _TEMPO_WEIGHT * max(0, abs(float(np.log(stretch))) - _SAME_TEMPO)
    return likeness_of_rhythm(evidence) - likeness_needed(evidence) - other_tempo
