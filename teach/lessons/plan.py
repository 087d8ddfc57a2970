"""A plan as it is written and stored (`Draft`), and as it is shown once checked (`Plan`)."""

from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum

from teach.learners.ages import AgeBand
from teach.lessons.curriculum import Ground, Resource

FEWEST_MINUTES, MOST_MINUTES = 10, 240
MOST_LESSONS = 52
MOST_ITEMS = 4000
MOST_MOVES_AN_ITEM = 32
LONGEST_TEXT = 2000


class Section(StrEnum):
    WARM_UP = "warm_up"
    REVIEW = "review"
    NEW = "new"
    COMBINATION = "combination"
    ACTIVITY = "activity"
    BREAK = "break"
    COOL_DOWN = "cool_down"

    @property
    def heading(self) -> str:
        return "New material" if self is Section.NEW else self.value.replace("_", "-").capitalize()


@dataclass(frozen=True)
class DraftItem:
    section: Section
    minutes: int
    # An item with moves and no name is called after its moves.
    name: str = ""
    # In the order in which they are danced.
    moves: list[str] = field(default_factory=list)
    lesson: int = 1
    why: str = ""
    ground: Ground = Ground.KNOWN
    # The teacher's own words, or what to do in an item that has no move.
    note: str = ""
    # The heading that it stands under, such as Barre. Without one, its section's.
    part: str = ""


@dataclass(frozen=True)
class Course:
    """What a course leads to: its `figures`, or else its style up to a level, or else all of the style."""

    style: str
    to: str | None = None
    figures: list[str] = field(default_factory=list)
    # The name of a shipped shape, in place of the style's own.
    shape: str | None = None
    # The day of the first lesson. The others follow weekly.
    starts: date | None = None
    # How many lessons had been taught when the rest were last planned.
    done: int = 0


@dataclass(frozen=True)
class Draft:
    """It names no student: who sits out, and why, is worked out whenever it is shown."""

    target: str
    minutes: int
    items: list[DraftItem]
    title: str = ""
    max_load: float | None = None
    knows: list[str] = field(default_factory=list)
    approved: list[str] = field(default_factory=list)
    # For a plan that is for no learner and no class.
    age_band: AgeBand | None = None
    course: Course | None = None


@dataclass(frozen=True)
class OwnSong:
    title: str
    bpm: float
    metre: int | None = None
    style: str | None = None


@dataclass(frozen=True)
class Music:
    """A style's beats in a bar and in a minute, and the teacher's songs that fit, the slowest first."""

    metre: int | None
    slowest: int | None
    fastest: int | None
    songs: list[OwnSong]


@dataclass(frozen=True, kw_only=True)
class Item(DraftItem):
    load: float
    load_is_estimate: bool
    is_drill: bool
    # Per cent of the usual tempo. It is below 100 where that keeps the load under the ceiling.
    tempo: int
    timing: str | None
    description: str | None
    cues: list[str]
    watch_for: list[str]
    resources: list[Resource]
    # The moves that wait for the teacher's approval.
    needs_approval: list[str]
    sits_out: list[str]
    goes_gently: list[str]


class ProblemKind(StrEnum):
    PREREQUISITE = "prerequisite"
    TRANSITION = "transition"
    LOAD = "load"
    MINUTES = "minutes"
    RESTRICTION = "restriction"
    APPROVAL = "approval"
    MISSING_MOVE = "missing_move"


@dataclass(frozen=True)
class Problem:
    kind: ProblemKind
    message: str
    lesson: int
    # Its place in the plan's items, from 0, unless it is the whole lesson's.
    item: int | None = None


@dataclass(frozen=True)
class Plan:
    title: str
    summary: str
    target: str
    target_name: str
    minutes: int
    lessons: int
    # How many lessons of this length the target takes, if it can be reached.
    lessons_needed: int | None
    reaches_target: bool
    ceiling: float
    peak_load: float
    items: list[Item]
    problems: list[Problem]
    notes: list[str]
    max_load: float | None
    knows: list[str]
    approved: list[str]
    age_band: AgeBand | None
    course: Course | None
    # Set by whoever knows the records: its music, its id once saved, and whom it is for.
    music: Music | None = None
    id: str | None = None
    revision: int | None = None
    learner: str | None = None
    class_id: str | None = None
    made_for: str | None = None
