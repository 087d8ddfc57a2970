"""Counts and phrases: motion on its beat grid, where a move is the same at any tempo."""

import numpy as np

from motion.clip import Motion, sample
from motion.skeleton import Array
from runtime.errors import BadInputError

FRAMES_PER_BEAT = 12
PHRASE_COUNTS = 8
MIN_BPM, MAX_BPM = 30, 300
# The last count is kept when the recording holds this much of it.
_ENOUGH_OF_A_COUNT = 0.75


def check_tempo(bpm: float) -> None:
    if not MIN_BPM <= bpm <= MAX_BPM:
        raise BadInputError(
            f"{bpm:g} beats a minute is not a dance tempo.", f"Give one from {MIN_BPM} to {MAX_BPM}."
        )


def beat_grid(bpm: float, seconds: float, first_beat: float = 0) -> Array:
    """The start of each count at a steady tempo: at least two, however short the recording."""
    check_tempo(bpm)
    counts = int((seconds - first_beat) * bpm / 60 + 1 - _ENOUGH_OF_A_COUNT)
    return first_beat + np.arange(max(2, counts)) * 60 / bpm


def count_edges(motion: Motion) -> Array:
    """The second at which each count starts, then the end of the last: (counts + 1,)."""
    if motion.beats is None:
        raise BadInputError("The motion has no beats.", "Give its tempo or its music.")
    edges = np.append(motion.beats, 2 * motion.beats[-1] - motion.beats[-2])
    held = edges[:-1] + _ENOUGH_OF_A_COUNT * np.diff(edges) <= motion.seconds
    return edges[: max(1, int(held.sum())) + 1]


def count_times(motion: Motion, frames_per_beat: int = FRAMES_PER_BEAT) -> Array:
    """The second that each frame of the beat grid shows: (counts, frames_per_beat)."""
    edges = count_edges(motion)
    times: Array = edges[:-1, None] + np.diff(edges)[:, None] * np.arange(frames_per_beat) / frames_per_beat
    return times


def joints_by_count(motion: Motion, frames_per_beat: int = FRAMES_PER_BEAT) -> Array:
    """(counts, frames_per_beat, 24, 3)."""
    return sample(motion.joints, count_times(motion, frames_per_beat) * motion.fps)
