"""A step chart: its words, and what was understood of them."""

import asyncio
from typing import Annotated, cast

import strawberry

from api.context import Info
from api.schema.describing import argument, field
from api.schema.editing import DanceRole
from kg.read.catalogue import Entry
from motion.steps import chart as words
from motion.steps import pattern
from motion.steps.footprints import footprints_svg
from motion.steps.pattern import Figure
from motion.steps.sequences import joining
from motion.steps.sequences.joining import describe_end, describe_start
from teach.charts.drawn import usual_tempo

Need = joining.Need
strawberry.enum(Need, name="JoinNeed", description="What it takes to dance one figure after another.")
strawberry.enum(pattern.Foot, description="A dancer's own left or right.")
strawberry.enum(pattern.Action, name="StepAction", description="What a foot does.")
strawberry.enum(pattern.Position, name="DancePosition", description="Where the follower is, from the leader.")
strawberry.enum(pattern.Hold, name="HandHold", description="The leader's hand is named first.")


@strawberry.type(description="One foot's action, placed on the floor that both roles share.")
class ChartStep:
    number: int = field("From 1, as on the footprints.")
    count: str = field("As it is spoken.")
    beat: float = field("When the foot lands, from the figure's first step.")
    beats: float = field("Until the next step.")
    foot: pattern.Foot = field("The foot that acts.")
    action: pattern.Action = field("What it does.")
    weight: float = field("The share of the weight on it afterwards: 1, 0.5 or 0.")
    x: float = field("Metres down the line of dance.")
    y: float = field("Metres toward the centre.")
    facing: float = field("Degrees to the left of the line of dance. A whole turn adds 360.")
    pivot: float = field("Degrees turned to the left after landing.")
    position: pattern.Position | None = field("Null in a solo, and between two positions.")
    hold: pattern.Hold | None = field("Null in a solo.")


@strawberry.type(description="A row in its source's own words. An empty cell is ''.")
class ChartRow:
    number: str = field("Such as 3 or 3-5.")
    count: str = field("Such as 2, 4&1 or S.")
    beats: str = field("Its beat value, such as 1/2.")
    step: str = field("What the foot does.")
    turn: str = field("Such as 3/8 between 4-5.")
    alignment: str = field("Such as backing DC.")
    moving: str = field("The way that it travels.")
    rise: str = field("Rise and fall.")
    sway: str = field("L or R.")
    footwork: str = field("Such as HT.")
    position: str = field("Such as closed or PP.")
    hold: str = field("Such as left to right.")
    note: str = field("Any other column.")
    steps: list[ChartStep] = field("What was understood: three for a chassé. Empty if not drawn.")


@strawberry.type(description="What one role dances. A solo is the leader's.")
class ChartPart:
    role: DanceRole = field("Whose it is.")
    start: str = field("Its opening words, such as 'closed position, facing DW'.")
    rows: list[ChartRow] = field("In their order.")
    notes: list[str] = field("Remarks under the table.")


@strawberry.type(description="How a figure starts or ends. What its chart does not say is null.")
class ChartBoundary:
    leader_foot: pattern.Foot | None = field("The foot that is free.")
    follower_foot: pattern.Foot | None = field("The foot that is free.")
    position: pattern.Position | None = field("The couple's.")
    hold: pattern.Hold | None = field("The couple's.")
    facing: float | None = field("The leader's, in degrees to the left of the line of dance.")
    text: str = field("Such as 'with the leader's left foot free, in promenade'.")

    @classmethod
    def of(cls, boundary: pattern.Boundary, text: str) -> "ChartBoundary":
        return cls(
            leader_foot=boundary.free.get(words.Role.LEADER),
            follower_foot=boundary.free.get(words.Role.FOLLOWER),
            position=boundary.position,
            hold=boundary.hold,
            facing=boundary.facing,
            text=text,
        )


@strawberry.type(description="Something in a chart that is not understood, or does not add up.")
class ChartProblem:
    role: DanceRole = field("In whose part.")
    step: str | None = field("The row's number. Null for the whole part.")
    text: str = field("The role, the step and the cause.")
    stops_drawing: bool = field("Whether the chart is a table only because of it.")


@strawberry.type(description="A figure's steps for each role.")
class Chart:
    figure: strawberry.Private[Figure]
    move: strawberry.Private[Entry]
    name: str = field("A variant's name. The usual figure may have none.")
    solo: bool = field("Whether it is danced alone.")
    drawn: bool = field("Whether every step was understood, and so has a place on the floor.")
    beats: float | None = field("Its length, if it is drawn.")

    @classmethod
    def of(cls, figure: Figure, move: Entry) -> "Chart":
        chart, placed = figure.chart, figure.pattern
        beats = placed.beats if placed else None
        return cls(
            figure=figure, move=move, name=chart.name, solo=chart.solo, drawn=bool(placed), beats=beats
        )

    @strawberry.field(description="All of it, variants included, as `setChart` takes it.")
    def text(self) -> str:
        return self.figure.chart.text()

    @strawberry.field(description="The usual tempo of the move's style, in beats a minute.")
    async def bpm(self, info: Info) -> float:
        return await asyncio.to_thread(usual_tempo, info.context.services, self.move)

    @strawberry.field(description="The leader's first.")
    def parts(self, info: Info) -> list[ChartPart]:
        info.context.spend(sum(len(part.rows) for part in self.figure.chart.parts))
        return [_part(part, self.figure) for part in self.figure.chart.parts]

    @strawberry.field(description="Null if the chart does not say.")
    def start(self) -> ChartBoundary | None:
        start = self.figure.start
        return ChartBoundary.of(start, describe_start(start, solo=self.solo)) if start else None

    @strawberry.field(description="Null if the chart does not say.")
    def end(self) -> ChartBoundary | None:
        end = self.figure.end
        return ChartBoundary.of(end, describe_end(end, solo=self.solo)) if end else None

    @strawberry.field(description="Empty for a chart that adds up.")
    def problems(self, info: Info) -> list[ChartProblem]:
        info.context.spend(len(self.figure.problems))
        return [
            ChartProblem(
                role=DanceRole(each.role.value),
                step=each.step,
                text=each.describe(self.figure.chart),
                stops_drawing=each.stops_drawing,
            )
            for each in self.figure.problems
        ]

    @strawberry.field(description="Other ways to dance it, such as its first half or its other side.")
    def variants(self, info: Info) -> list["Chart"]:
        info.context.spend(len(self.figure.variants))
        return [Chart.of(each, self.move) for each in self.figure.variants]

    @strawberry.field(
        description="The floor pattern as an SVG document. Null if it is not drawn, or lacks that role."
    )
    def footprints(
        self,
        info: Info,
        role: Annotated[DanceRole | None, argument("By default, both.")] = None,
    ) -> str | None:
        placed = self.figure.pattern
        roles = [each for each in (placed.tracks if placed else ()) if role is None or each == role.value]
        if not (placed and roles):
            return None
        info.context.spend(5 * sum(len(placed.tracks[each].steps) for each in roles))
        return footprints_svg(placed, roles, f"Footprints of {self.name or self.move.name}")


def _part(part: words.Part, figure: Figure) -> ChartPart:
    steps = figure.pattern.tracks[part.role].steps if figure.pattern else ()
    rows = [
        ChartRow(
            **{name: getattr(row, name) for name in words.HEADINGS},
            steps=cast(list[ChartStep], [step for step in steps if step.words is row]),
        )
        for row in part.rows
    ]
    return ChartPart(role=DanceRole(part.role.value), start=part.start, rows=rows, notes=list(part.notes))
