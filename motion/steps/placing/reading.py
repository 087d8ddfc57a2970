"""One role's steps as they are worked out, stage by stage, before they have a place on the floor."""

from dataclasses import dataclass, field

from motion.steps.chart import Role, Row
from motion.steps.notation.alignments import Alignment, Bearings
from motion.steps.notation.counts import Count
from motion.steps.notation.placements import Placement
from motion.steps.notation.turns import Turning
from motion.steps.pattern import Action, Foot, Hold, Position, Problem


@dataclass(slots=True)
class ReadStep:
    """A step before it has a place on the floor. Later stages fill in what has a default."""

    row: Row
    # The row's number as the chart gives it, and this step's own.
    label: str
    number: int
    placement: Placement
    counts: list[Count]
    # A row's turn and alignment are kept with its last step. `in_row` is how many steps the row has.
    in_row: int = 1
    turning: Turning = field(default_factory=Turning)
    bearings: Bearings = field(default_factory=Bearings)
    position: Position | None = None
    hold: Hold | None = None
    action: Action = Action.STEP
    foot: Foot = Foot.LEFT
    weight: float = 1.0
    beat: float = 0.0
    beats: float = 1.0
    facing: float = 0.0
    body: float = 0.0
    pivot: float = 0.0
    # The way that it travels in the room, where the chart says.
    moving: float | None = None


@dataclass
class Reading:
    role: Role
    steps: list[ReadStep] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    # What the opening words say.
    position: Position | None = None
    hold: Hold | None = None
    alignment: Alignment | None = None
    # The foot that is free before the first step and after the last. None if unknown, or if either is.
    first_free: Foot | None = None
    last_free: Foot | None = None
    beats: float = 0.0
    first_beat: float = 0.0
    # The beats of `beats` that are not counted, and only fill the last bar.
    rest: float = 0.0
    # Before the first step, and whether that is an alignment in the room.
    facing: float = 0.0
    aligned: bool = False

    @property
    def understood(self) -> bool:
        return not any(problem.stops_drawing for problem in self.problems)

    def report(self, step: str | None, cause: str, *, stops_drawing: bool = True) -> None:
        self.problems.append(Problem(self.role, step, cause, stops_drawing))
