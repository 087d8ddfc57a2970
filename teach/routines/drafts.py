"""What the two ways of making a routine both hand back."""

from dataclasses import dataclass, field

from motion.choreography.routine import Routine
from motion.clip import Motion
from motion.music.song import Song
from motion.steps.sequences.room import Room
from teach.routines.summary import Phrase, Step


@dataclass(frozen=True, eq=False)
class Draft:
    style: str
    phrases: tuple[Phrase, ...]
    ceiling: float | None
    notes: tuple[str, ...]
    routine: Routine | None = None
    drawn: dict[str, Motion] = field(default_factory=dict)
    room: Room | None = None


def times_of(song: Song, first: int, counts: int) -> tuple[float, float]:
    edges = song.edges
    end = min(float(edges[min(first + counts, song.counts)]), song.seconds)
    return round(float(edges[first]), 3), round(end, 3)


def phrase_at(
    song: Song, number: int, first: int, counts: int, load: float, steps: list[Step], repeats: int | None
) -> Phrase:
    energy = round(float(song.energy[first : first + counts].mean()), 2)
    section, times = song.section_at(first).label, times_of(song, first, counts)
    # Rounded down, so that a load under its ceiling is never shown above it.
    return Phrase(number, first, counts, *times, section, energy, int(load * 10) / 10, tuple(steps), repeats)
