"""A routine written down: what the command prints, the API serves and the count sheet shows."""

import re
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from motion.steps.sequences.room import Room
from teach.routines.options import RoutineOptions

MAX_NAME = 100


class Kind(StrEnum):
    MOTION = "motion"
    FIGURES = "figures"


@dataclass(frozen=True)
class Step:
    """`count` is where it begins, from 1 in its phrase. It may run on into the next.

    A figure that was drawn has the `variant` of its chart, its `path` as points of the room, the `lap` of the
    room that it is in, and in `floorcraft` how it is fitted in.
    """

    count: int
    counts: int
    start: float
    end: float
    name: str
    cue: str = ""
    timing: str = ""
    level: str | None = None
    move_id: str | None = None
    variant: str = ""
    floorcraft: str = ""
    lap: int | None = None
    path: tuple[tuple[float, float], ...] = ()


@dataclass(frozen=True)
class Phrase:
    """`first_beat` is a place in the summary's `counts`. `repeats` is the earlier phrase that it equals."""

    number: int
    first_beat: int
    counts: int
    start: float
    end: float
    section: str
    energy: float
    load: float
    steps: tuple[Step, ...]
    repeats: int | None = None


@dataclass(frozen=True)
class RoutineSummary:
    """`beats` has the second of every beat heard, and `counts` those from count 1 on.

    `ceiling` is the load that was asked for, or that the level stands for. `revision` counts the changes.
    Without a `name`, it goes by its song's. It has a `room` if its figures were drawn.
    """

    id: str
    song: str
    style: str
    kind: Kind
    seconds: float
    bpm: float
    metre: int
    first_count: float
    peak_load: float
    ceiling: float | None
    notes: tuple[str, ...]
    phrases: tuple[Phrase, ...]
    beats: tuple[float, ...]
    wishes: RoutineOptions
    changed_at: datetime
    revision: int = 0
    name: str = ""
    room: Room | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", self.name or title_of(self.song))

    @property
    def counts(self) -> tuple[float, ...]:
        return self.beats[self.beats.index(self.first_count) :]

    @property
    def facts(self) -> str:
        level = f", {self.wishes.level}" if self.wishes.level else ""
        ceiling = "" if self.ceiling is None else f" under a ceiling of {self.ceiling:g}"
        return (
            f"{self.style}{level}: {len(self.phrases)} phrases at {self.bpm:.0f} beats a minute, "
            f"{self.metre} to the bar, with count 1 at {self.first_count:.2f} s. "
            f"The peak load is {self.peak_load:.0f}{ceiling}."
        )


def title_of(song: str) -> str:
    return re.sub(r"\.\w{2,4}$", "", song).replace("_", " ")[:MAX_NAME]


def clock(seconds: float) -> str:
    return f"{int(seconds // 60)}:{int(seconds % 60):02}"
