"""A piece of music as a dancer counts it."""

from dataclasses import dataclass, field

import numpy as np

from motion.counts import PHRASE_COUNTS, beat_grid
from motion.skeleton import Array

MEL_BANDS = 40


@dataclass(frozen=True)
class Section:
    """The counts from `start` up to `end`, as positions in `Song.beats`. Repeats share a label."""

    start: int
    end: int
    label: str


@dataclass(frozen=True, eq=False)
class Song:
    """`beats` holds the second at which each count starts, from count 1, which begins a bar.

    `metre` is the beats in a bar. `sections` cover every count, and start where a phrase does.
    `energy` is (counts,), from 0 to 1, with 0.5 for the song's usual. `mel` is (counts, MEL_BANDS), in
    decibels. `pickup` holds the beats heard before count 1.
    """

    seconds: float
    beats: Array
    metre: int
    sections: tuple[Section, ...]
    energy: Array
    mel: Array
    pickup: Array = field(default_factory=lambda: np.empty(0))

    @classmethod
    def on_grid(cls, bpm: float, seconds: float, metre: int = 4, first_count: float = 0) -> "Song":
        """A steady tempo with no sound: one section, at the usual energy."""
        beats = beat_grid(bpm, seconds, first_count)
        counts = len(beats)
        whole = (Section(0, counts, "A"),)
        return cls(seconds, beats, metre, whole, np.full(counts, 0.5), np.zeros((counts, MEL_BANDS)))

    @property
    def counts(self) -> int:
        return len(self.beats)

    @property
    def first_count(self) -> float:
        return float(self.beats[0])

    @property
    def bpm(self) -> float:
        """The mean over the usual beats, which is finer than their median."""
        gaps = np.diff(self.beats)
        usual = np.quantile(gaps, 0.5, method="lower")
        return 60 / float(gaps[np.abs(gaps / usual - 1) < 0.1].mean())

    @property
    def edges(self) -> Array:
        """The second at which each count starts, then the end of the last: (counts + 1,)."""
        return np.append(self.beats, 2 * self.beats[-1] - self.beats[-2])

    @property
    def phrase_counts(self) -> int:
        return phrase_counts(self.metre)

    def section_at(self, count: int) -> Section:
        return next((section for section in self.sections if count < section.end), self.sections[-1])


def phrase_counts(metre: int) -> int:
    """Eight in two or four time, and otherwise two bars, or one long one."""
    return PHRASE_COUNTS if PHRASE_COUNTS % metre == 0 else metre * (2 if metre < 6 else 1)
