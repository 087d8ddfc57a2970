"""Motion that is drawn from a chart, and a chart that is drafted from motion."""

import asyncio
from collections.abc import Mapping
from typing import Annotated, Any, cast

import strawberry
from strawberry.scalars import JSON

from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import StyleArgument
from api.schema.recordings import MOTION_COST
from api.schema.search import find_entry
from kg.ontology import MOVE
from motion.clip import Motion
from motion.formats.playable import playable
from teach.charts import drawn


@strawberry.type(description="One role's motion. Both of a couple are on one floor.")
class Dancer:
    role: str = field("leader or follower. A solo's dancer is the leader.")
    own: strawberry.Private[Motion]

    @classmethod
    def all_of(cls, dancers: Mapping[Any, Motion]) -> list["Dancer"]:
        return [cls(role=str(role), own=motion) for role, motion in sorted(dancers.items(), reverse=True)]

    @strawberry.field(description="In the form of a recording's.")
    async def motion(self, info: Info) -> JSON:
        info.context.spend(round(3 * self.own.seconds))
        return JSON(await asyncio.to_thread(playable, self.own, centred=False))


@strawberry.type(description="A word of the timing, as a teacher counts it aloud.")
class Call:
    second: float = field("When its step lands.")
    word: str = field("Such as 1, and, slow or quick.")


@strawberry.type(description="A figure drawn from its step chart. It shows the chart, and is no recording.")
class DrawnMotion:
    bpm: float = field("Beats a minute.")
    dancers: list[Dancer] = field("The leader first.")
    calls: list[Call] = field("In their order.")
    variants: list[str] = field("The names of the chart's variants that can be drawn.")


@strawberry.type
class DrawnMotionQueries:
    @strawberry.field(description="A move danced from its chart. Null if it has none that can be drawn.")
    async def drawn_motion(
        self,
        info: Info,
        move: Annotated[str, argument("A name, alias or id.")],
        style: StyleArgument = None,
        variant: Annotated[str | None, argument("One of its `variants`.")] = None,
        bpm: Annotated[float | None, argument("By default, its style's usual.")] = None,
    ) -> DrawnMotion | None:
        entry = await find_entry(info, move, MOVE, style)
        info.context.spend(MOTION_COST // 4)
        found = await asyncio.to_thread(drawn.drawn_motion, info.context.services, entry, variant, bpm)
        if found is None:
            return None
        calls = cast(list[Call], found.calls)
        return DrawnMotion(
            bpm=found.bpm, dancers=Dancer.all_of(found.dancers), calls=calls, variants=found.variants
        )

    @strawberry.field(
        description="The steps that a recording shows, as a chart's text, for a teacher to check and save."
    )
    async def draft_chart(
        self,
        info: Info,
        of: Annotated[str, argument("A recording, a phrase, or a move that has a recording.")],
        style: StyleArgument = None,
    ) -> str:
        entry = await find_entry(info, of, style=style)
        info.context.spend(MOTION_COST)
        return (await asyncio.to_thread(drawn.draft_chart, info.context.services, entry)).text()
