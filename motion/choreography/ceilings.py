"""Holding a finished motion to its load ceilings, or naming the one that cannot be kept."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np

from motion.choreography.arranging import Arranger, Part
from motion.choreography.loads import phrase_loads
from motion.choreography.request import CeilingError, UnmetRequestError, move_name
from motion.choreography.timing import Span
from motion.clip import Motion
from motion.learning.labels import STYLES
from motion.skeleton import Array

# How far below its ceiling a phrase is aimed, and how much further after each miss.
MARGIN = 1.0
# In each round, how many phrases on either side of one that is too hard are chosen again with it. What
# surrounds a phrase adds to its load.
_REACHES = (0, 0, 1, 1, 2, 2, 0)
# When the easiest loop is this far above a ceiling, nothing will keep it.
_HOPELESS = 2


def within_ceilings(
    ceilings: Array,
    dance: Callable[[], Motion],
    parts: Mapping[int, Part],
    spans: Sequence[Span],
    arranger: Arranger,
) -> tuple[Motion, Array]:
    """Dances, scores the finished motion, and has the phrases that are too hard chosen again."""
    free = {index: part.origin or part for index, part in parts.items() if not (part.origin or part).move}
    lowest = np.full(len(spans), np.inf)
    for reach in _REACHES:
        motion = dance()
        by_phrase, loads = phrase_loads(motion, spans, arranger.scorer)
        lowest = np.minimum(lowest, loads)
        over = np.flatnonzero(loads > ceilings).tolist()
        if not over:
            return motion, by_phrase
        excesses = {}
        for index in over:
            width = max(reach, index not in free)
            for other in free.keys() & range(index - width, index + width + 1):
                excesses[free[other]] = loads[index] - ceilings[index]
        if not excesses or arranger.easiest_load > ceilings[over].min() + _HOPELESS:
            break
        for part, excess in excesses.items():
            part.aim, part.tokens = min(part.aim, part.sketch_load - excess - MARGIN), None
    worst = max(over, key=lambda index: lowest[index] - ceilings[index])
    found = f"a load of {loads[worst]:.1f}, above the ceiling of {ceilings[worst]:.3g}."
    raise _refusal(STYLES[arranger.vocabulary.style], worst + 1, parts.get(worst), found)


def _refusal(style: str, phrase: int, part: Part | None, found: str) -> UnmetRequestError:
    if part is None:
        return UnmetRequestError(
            f"Phrase {phrase}, which is to stay as it is, has {found}", "Raise the ceiling."
        )
    if move := (part.origin or part).move:
        return CeilingError(
            f"{move_name(style, move)}, which is to be included, has {found}",
            "Raise the ceiling, or leave the move out.",
        )
    return CeilingError(
        f"The easiest {style} found for phrase {phrase} has {found}",
        "Raise the ceiling, or choose a calmer style or a slower song.",
    )
