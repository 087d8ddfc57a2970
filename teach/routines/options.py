"""What a teacher asks of a routine, in her own words."""

import re
from dataclasses import dataclass

from kg.levels import level_height
from motion.choreography.request import Request
from motion.learning.labels import STYLES
from motion.music.analysis import Corrections
from motion.steps.sequences.room import Room
from runtime.errors import BadInputError, LimitError

MAX_SEED = 2**31 - 1
MAX_LISTED = 1000


@dataclass(frozen=True)
class RoutineOptions:
    """With `figures`, a style that has recordings is arranged from its syllabus instead."""

    style: str | None = None
    level: str | None = None
    max_load: float | None = None
    load_curve: tuple[float, ...] = ()
    include: tuple[str, ...] = ()
    avoid: tuple[str, ...] = ()
    seed: int = 0
    repeat: bool = True
    figures: bool = False
    bpm: float | None = None
    metre: int | None = None
    first_count: float | None = None
    seconds: float | None = None
    room: str | None = None

    def __post_init__(self) -> None:
        check_seed(self.seed)
        if max(map(len, (self.load_curve, self.include, self.avoid))) > MAX_LISTED:
            raise LimitError(f"A list of moves or loads holds at most {MAX_LISTED}.", "Shorten it.")
        if self.level is not None and level_height(self.level) is None:
            raise BadInputError(
                f"The level {self.level!r} has no known place on the scale.",
                "Use Beginner, Intermediate or Advanced; or Newcomer, Bronze, Silver or Gold.",
            )
        self.ceilings(1)
        if self.style is None and (self.include or self.avoid or self.figures):
            raise BadInputError("Moves and figures belong to a style, and none was given.", "Give the style.")
        self.corrections()
        Room.parse(self.room)

    def corrections(self) -> Corrections:
        return Corrections(self.bpm, self.metre, self.first_count, self.seconds)

    def ceilings(self, phrases: int) -> tuple[float, ...]:
        """The highest load in each phrase, or nothing if there is no limit."""
        if self.max_load is None and not self.load_curve:
            return ()
        # Loads are read and checked alike in every style.
        request = Request(STYLES[0], max_load=self.max_load, load_curve=self.load_curve)
        return tuple(request.ceilings(phrases).tolist())


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise BadInputError(f"{seed} is not a seed.", f"Give a whole number from 0 to {MAX_SEED}.")


def read_loads(text: str) -> tuple[float, ...]:
    try:
        return tuple(map(float, re.findall(r"[^\s,;]+", text)))
    except ValueError as error:
        raise BadInputError(f"{text!r} is not a list of loads.", "Give numbers, such as 45,70,50.") from error
