"""A move's steps, for a person to read and for a program, and as files."""

from dataclasses import dataclass
from pathlib import Path

from kg.ontology import MOVE
from kg.read.catalogue import Entry
from motion.steps.chart import Role, Row
from motion.steps.footprints import footprints_svg
from motion.steps.pattern import Action, Figure, Foot, Step
from motion.steps.sequences.joining import describe_end, describe_start
from runtime.errors import BadInputError, NotFoundError
from teach.charts.figures import figure_for, variant_of
from teach.services import Services


@dataclass(frozen=True)
class ListedStep:
    """Of a chart that is not drawn, each row is listed, with its words alone."""

    number: int
    count: str
    words: Row
    foot: Foot | None = None
    action: Action | None = None
    weight: float | None = None
    beat: float | None = None
    x: float | None = None
    y: float | None = None
    facing: float | None = None
    pivot: float | None = None


@dataclass(frozen=True)
class MoveSteps:
    id: str
    name: str
    variant: str | None
    variants: list[str]
    drawn: bool
    starts: str | None
    ends: str | None
    problems: list[str]
    leader: list[ListedStep]
    follower: list[ListedStep]


@dataclass(frozen=True)
class ChartedMove:
    """`figure` is the variant that was asked for, and `roles` are those that it has and were asked for."""

    entry: Entry
    label: str
    figure: Figure
    roles: list[Role]
    variants: list[str]

    def steps(self) -> MoveSteps:
        figure, solo = self.figure, self.figure.chart.solo
        leader, follower = (listed_steps(figure, role) if role in self.roles else [] for role in Role)
        return MoveSteps(
            self.entry.id,
            self.entry.name,
            figure.chart.name or None,
            self.variants,
            figure.pattern is not None,
            describe_start(figure.start, solo=solo) if figure.start else None,
            describe_end(figure.end, solo=solo) if figure.end else None,
            [problem.describe(figure.chart) for problem in figure.problems],
            leader,
            follower,
        )


def charted_move(
    services: Services,
    move: str,
    style: str | None = None,
    variant: str | None = None,
    role: Role | None = None,
) -> ChartedMove:
    catalogue = services.catalogue()
    entry = catalogue.find(move, MOVE, style)
    label = catalogue.label(entry)
    if (whole := figure_for(services, entry.id)) is None:
        raise NotFoundError(
            f"{label} has no step chart.",
            "Type one on its page in the studio, or import a sheet of its steps.",
        )
    figure = variant_of(whole, variant)
    roles = [part.role for part in figure.chart.parts if role in (None, part.role) or figure.chart.solo]
    if role and not roles:
        raise NotFoundError(f"The chart of {label} has no steps for the {role}.", "Leave the role out.")
    return ChartedMove(entry, label, figure, roles, [each.chart.name for each in whole.variants])


def listed_steps(figure: Figure, role: Role) -> list[ListedStep]:
    if figure.pattern:
        steps = figure.pattern.tracks[role].steps
        return [
            _listed(step, whole_row=sum(other.words is step.words for other in steps) == 1) for step in steps
        ]
    part = figure.chart.part(role)
    return [ListedStep(number, row.count, row) for number, row in enumerate(part.rows if part else (), 1)]


def step_files(
    services: Services, charted: ChartedMove, path: Path, bpm: float | None = None
) -> dict[Path, bytes]:
    """What to write for a path that ends in .svg, for footprints, or in a motion's ending."""
    figure = charted.figure
    if figure.pattern is None:
        causes = " ".join(each.describe(figure.chart) for each in figure.problems if each.stops_drawing)
        raise BadInputError(f"{charted.label} cannot be drawn. {causes}", "Mend its chart.")
    if path.suffix.lower() == ".svg":
        return {path: footprints_svg(figure.pattern, charted.roles, charted.label).encode()}
    # Bodies and their file formats take a while to import, and footprints need neither.
    from motion.counts import check_tempo
    from motion.formats.writing import ENDINGS, motion_files
    from motion.steps.dancing import dance
    from teach.charts.drawn import usual_tempo

    if path.suffix.lower() not in ENDINGS:
        raise BadInputError(
            f"{path.name} cannot be written.", f"End its name in one of .svg, {', '.join(ENDINGS)}."
        )
    check_tempo(bpm := usual_tempo(services, charted.entry) if bpm is None else bpm)
    dancers = dance(figure.pattern, bpm)
    return motion_files(path, {str(role): dancers[role] for role in charted.roles})


def _listed(step: Step, *, whole_row: bool) -> ListedStep:
    count = step.words.count if whole_row else step.count
    beat, x, y, facing, pivot = (
        round(value, 3) + 0.0 for value in (step.beat, step.x, step.y, step.facing, step.pivot)
    )
    return ListedStep(
        step.number, count, step.words, step.foot, step.action, step.weight, beat, x, y, facing, pivot
    )
