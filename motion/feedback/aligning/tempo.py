"""How much longer the student's counts are than the reference's, by the movement alone."""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from motion.counts import FRAMES_PER_BEAT
from motion.feedback.aligning.differences import UNSEEN_DIFFERENCE, differences
from motion.feedback.limbs import Poses
from motion.skeleton import Array

_STRETCHES = np.geomspace(1 / 2.2, 2.6, 55)
_PROBE_COUNTS, _MAX_PROBES = 4, 10
_TEMPO_DOUBT = 0.3
_TOLD_APART = 0.03


def stretches_to_try(student: Poses, reference: Poses) -> list[float]:
    """Both have the frames of the reference's beat grid."""
    # A part of a dance is looked for in the whole, since most of the whole is not in the part.
    probed = [_fits(reference, student, _STRETCHES)]
    if len(student) < 0.85 * len(reference):
        probed.append(_fits(student, reference, 1 / _STRETCHES))
    doubts = [unlikeliness(stretch) for stretch in _STRETCHES]
    tried, by_length = [1.0], len(student) / len(reference)
    # In a dance of small or loose moves, the two lengths tell the tempo better than the probes do.
    for stretch in (by_length, *(float(_STRETCHES[((fits + 0.01) * doubts).argmin()]) for fits in probed)):
        new = all(abs(math.log(stretch / other)) > _TOLD_APART for other in tried)
        if new and _STRETCHES[0] <= stretch <= _STRETCHES[-1]:
            tried.append(stretch)
    return tried


def unlikeliness(stretch: float) -> float:
    """Where several tempi fit, as in a bounce or a held pose, the reference's own is likeliest."""
    return 1 + _TEMPO_DOUBT * math.log(stretch) ** 2


def _fits(probed: Poses, searched: Poses, stretches: Array) -> Array:
    """At each stretch, the mean difference between short probes and the places where they fit best."""
    fits_searched = max(FRAMES_PER_BEAT, len(searched) * 3 // 4)
    steps = np.arange(0, min(_PROBE_COUNTS * FRAMES_PER_BEAT, len(probed), fits_searched), 3)
    probes = min(_MAX_PROBES, len(probed) // (steps[-1] + 1))
    starts = np.linspace(0, len(probed) - steps[-1] - 1, probes).astype(int)
    rows = probed[(starts[:, None] + steps).ravel()]
    reach = round(steps[-1] * stretches.max()) + 1
    shifts = (steps * stretches[:, None]).round().astype(int)
    fits = []
    for side in (rows, rows.mirrored()):
        table = np.pad(differences(side, searched), ((0, 0), (3, reach)), constant_values=UNSEEN_DIFFERENCE)
        lines = sliding_window_view(table.reshape(probes, len(steps), -1), len(searched), axis=-1)
        fits.append([lines[:, np.arange(len(steps)), shift].mean(axis=1).min(axis=1) for shift in shifts])
    return np.asarray(np.min(fits, axis=0).mean(axis=1))
