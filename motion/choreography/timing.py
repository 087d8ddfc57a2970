"""Where figures fall in a song: its phrases, the beats that each figure spans, and the time around them."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from motion.choreography.figures import COUNTS
from motion.music.song import Song
from motion.skeleton import Array

FPS = 60
# The recordings run from 80 to 135 beats a minute. Above this, two beats are danced as one count.
HALF_TIME_BPM = 150
# Below this, half time would be slow motion.
SLOWEST_BPM = 50


@dataclass(frozen=True)
class Slot:
    """The place of one figure. `beats` and `times` mark its one or two counts, and its end."""

    beats: tuple[int, ...]
    times: tuple[float, ...]

    @property
    def counts(self) -> int:
        return len(self.times) - 1

    @property
    def bpm(self) -> float:
        return 60 * self.counts / (self.times[-1] - self.times[0])


@dataclass(frozen=True)
class Span:
    """The beats of one phrase, from `first` up to `end`."""

    first: int
    end: int
    section: str


def phrase_spans(song: Song) -> list[Span]:
    return [
        Span(first, min(first + song.phrase_counts, section.end), section.label)
        for section in song.sections
        for first in range(section.start, section.end, song.phrase_counts)
    ]


def slots_of(song: Song, edges: Array, span: Span, half_time: bool, start: int = 0) -> list[Slot]:
    """For the span's beats from `start` on. In an odd metre, every bar starts a figure."""
    group = song.phrase_counts if song.metre % 3 and song.metre % 2 == 0 else song.metre
    stride = 2 if half_time else 1
    slots = []
    for bar in range(span.first, span.end, group):
        first, end = max(bar, start), min(bar + group, span.end)
        marks = [first, *(beat for beat in range(bar, end, stride) if beat > first), end]
        for index in range(0, len(marks) - 1 if first < end else 0, COUNTS):
            beats = marks[index : index + COUNTS + 1]
            slots.append(Slot(tuple(beats), tuple(edges[beats].tolist())))
    return slots


def usual_slots(song: Song, half_time: bool) -> list[Slot]:
    """Those of a whole phrase on a steady beat."""
    edges = np.arange(song.phrase_counts + 1) * 60 / song.bpm
    return slots_of(song, edges, Span(0, song.phrase_counts, ""), half_time)


def slots_between(start: float, end: float, count_seconds: float, *, leading: bool) -> list[Slot]:
    """Figures that cover the time before count 1, up to which they lead, or the time after the last."""
    if end - start < 0.5 / FPS:
        return []
    figures = int(np.ceil((end - start) / (COUNTS * count_seconds)))
    times = np.arange(COUNTS * figures + 1) * count_seconds
    times = times + (end - times[-1] if leading else start)
    return [Slot((), tuple(times[a : b + 1].tolist())) for a, b in pairwise(range(0, len(times), COUNTS))]


def frame_at(second: float) -> int:
    return round(second * FPS)
