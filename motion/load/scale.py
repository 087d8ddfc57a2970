"""The fixed scale of the labels, which estimates share. It imports nothing, so plans start quickly."""

# The paper's weights: difficulty, coordination entropy, LF/HF and alpha change.
DIFFICULTY, COORDINATION, LF_HF, ALPHA = 0.4, 0.3, 0.2, 0.1
# The middle of AIST++'s tempi, and what doubling a tempo adds to the difficulty.
USUAL_BPM, PER_DOUBLING = 105, 0.35
# The coordination of AIST++'s average window.
_USUAL_COORDINATION = 0.54


def level_difficulty(rank: float) -> float:
    """From the rank of a level, 1 to 5. The lowest leaves room for a slow tempo to count."""
    return 0.22 + 0.19 * (rank - 1)


def usual_load(rank: float) -> float:
    """The label of a move of this level, at the usual tempo and coordination."""
    parts = DIFFICULTY * level_difficulty(rank) + COORDINATION * _USUAL_COORDINATION
    return 100 * parts / (DIFFICULTY + COORDINATION)
