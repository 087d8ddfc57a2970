"""Reading and editing step charts, and joining one figure to another."""

import asyncio
from typing import Annotated

import strawberry

from api.access.tokens import Role
from api.context import Info
from api.schema.chart_types import Chart, Need
from api.schema.describing import argument, field
from api.schema.entities import StyleArgument
from api.schema.search import find_entry
from kg.ontology import MOVE
from kg.read.catalogue import Entry
from teach.charts import editing, transitions
from teach.charts.figures import figure_for

Move = Annotated[str, argument("A move's name, alias or id.")]
_TEXT = "A line 'Leader:', then 'Count | Step | Turn' and a line such as '1 | LF fwd |' for each step."

# The results that reading a chart counts as, and how many characters of new text count as one more.
CHART_COST, CHARACTERS_A_RESULT = 20, 4


@strawberry.type(description="What two charts say of dancing one figure after the other.")
class Join:
    possible: bool = field("Whether the whole figures join. If not, none is predicted.")
    needs: Need | None = field("Null if they join as they are, down one side.")
    reason: str = field("In a dancer's words.")


@strawberry.type
class ChartQueries:
    @strawberry.field(description="A move's step chart. Null if it has none.")
    async def chart(self, info: Info, move: Move, style: StyleArgument = None) -> Chart | None:
        return await _chart_of(info, await find_entry(info, move, MOVE, style))

    @strawberry.field(description="The chart that a text would give a move. Nothing is saved.")
    async def preview_chart(
        self,
        info: Info,
        move: Move,
        text: Annotated[str, argument(_TEXT)],
        style: StyleArgument = None,
    ) -> Chart:
        entry = await find_entry(info, move, MOVE, style)
        info.context.spend(CHART_COST + len(text) // CHARACTERS_A_RESULT)
        return Chart.of(
            await asyncio.to_thread(editing.preview_chart, info.context.services, entry, text), entry
        )

    @strawberry.field(description="Whether one move can follow another. Null if either has no chart.")
    async def join(self, info: Info, before: Move, after: Move, style: StyleArgument = None) -> Join | None:
        first, second = [await find_entry(info, name, MOVE, style) for name in (before, after)]
        info.context.spend(2 * CHART_COST)
        found = await asyncio.to_thread(transitions.join, await info.context.graph(), first.id, second.id)
        return Join(**vars(found)) if found else None


@strawberry.type
class ChartMutations:
    @strawberry.mutation(description="Give a move its chart. One that does not add up is kept too.")
    async def set_chart(
        self,
        info: Info,
        move: Move,
        text: Annotated[str, argument(f"{_TEXT} Empty text removes the chart.")],
    ) -> Chart | None:
        info.context.caller.require(Role.TEACHER)
        return await _chart_of(
            info, await asyncio.to_thread(editing.set_chart, info.context.services, move, text)
        )


async def _chart_of(info: Info, entry: Entry) -> Chart | None:
    info.context.spend(CHART_COST)
    figure = await asyncio.to_thread(figure_for, info.context.services, entry.id)
    return Chart.of(figure, entry) if figure else None
