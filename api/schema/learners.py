"""Reading learners and classes. Each is visible to its own account, and a learner to their own token."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from functools import cached_property
from typing import Annotated, Any, Concatenate, ParamSpec, TypeVar, cast

import strawberry

from api.access.limits import check_page
from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import StyleArgument
from api.schema.learners_types import (
    ClassId,
    Mastery,
    MoveMastery,
    NamedMove,
    NextMove,
    OpenFault,
    PracticeRecord,
    PractisedMove,
    Restriction,
)
from api.schema.relay import After, Connection, First, Node, Page, by_name, newest_first, resolves_nodes
from kg.names import fold
from runtime.errors import BadInputError
from teach.learners import classes, roster
from teach.learners.ages import AgeBand
from teach.learners.changes import changes_since
from teach.learners.practice import histories
from teach.lessons import guidance
from teach.lessons.audience import Audience
from teach.lessons.curriculum_cache import read_curriculum
from teach.services import Services
from teach.viewer import Viewer

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

# What reading one learner's whole record counts for, against a request's allowance of results.
RECORD_COST = 10


async def as_caller(
    info: Info,
    work: Callable[Concatenate[Services, Viewer, Arguments], Result],
    *arguments: Arguments.args,
    **options: Arguments.kwargs,
) -> Result:
    services, viewer = info.context.services, info.context.caller.viewer
    return await asyncio.to_thread(work, services, viewer, *arguments, **options)


def shown(info: Info, items: list[Any]) -> list[Any]:
    """Dataclasses in the place of the GraphQL type that has their attributes."""
    info.context.spend(len(items))
    return items


@strawberry.type(description="A student. Only their teacher's account and their own token can see them.")
class Learner(Node):
    record: strawberry.Private[roster.Learner]
    info: strawberry.Private[Info]
    name: str = field("As the teacher gave it.")
    external_id: str | None = field("The account's own id for them.")
    age_band: AgeBand = field("It sets the usual ceiling and the length of a lesson's items.")
    max_load: float | None = field("The ceiling that the teacher set, if she set one.")
    ceiling: float = field("The most load that a plan asks of them.")

    @classmethod
    def of(cls, info: Info, record: roster.Learner) -> "Learner":
        plain = {
            name: getattr(record, name) for name in ("id", "name", "external_id", "age_band", "max_load")
        }
        return cls(record=record, info=info, ceiling=record.ceiling, **plain)

    @cached_property
    def _reading(self) -> "asyncio.Future[list[guidance.Profile]]":
        self.info.context.spend(RECORD_COST)
        return asyncio.ensure_future(as_caller(self.info, guidance.profiles, [self.record]))

    async def _profile(self) -> guidance.Profile:
        # A field that fails cancels its siblings, but other fields may still wait for the same reading.
        return (await asyncio.shield(self._reading))[0]

    @strawberry.field(description="What they must not do.")
    async def restrictions(self, info: Info) -> list[Restriction]:
        return shown(info, (await self._profile()).restrictions) if self.record.restrictions else []

    @strawberry.field(description="The moves that need the teacher's approval, and have it.")
    async def approved(self, info: Info) -> list[PractisedMove]:
        catalogue = await info.context.catalogue()
        entries = (catalogue.get(catalogue.current_id(key)) for key in self.record.approved)
        return shown(info, [entry for entry in entries if entry])

    @strawberry.field(description="Every move that they have practised, by style and level.")
    async def mastery(self, info: Info, first: First = 200, after: After = None) -> Connection[MoveMastery]:
        page = Page.asked(info, first, after)
        mastery = {each.id: each for each in (await self._profile()).mastery}
        places = await asyncio.to_thread(
            lambda: guidance.places_in_order(read_curriculum(info.context.services), mastery)
        )
        place = places.__getitem__
        return page.of(sorted(places, key=place), lambda key: cast(MoveMastery, mastery[key]), place)

    @strawberry.field(description="The faults whose drills come into the next plan, the newest first.")
    async def faults(self, info: Info) -> list[OpenFault]:
        return shown(info, (await self._profile()).faults)

    @strawberry.field(description="Their results, the newest first.")
    async def practice(
        self, info: Info, first: First = 20, after: After = None
    ) -> Connection[PracticeRecord]:
        page = Page.asked(info, first, after)
        info.context.spend(RECORD_COST)
        history = (await as_caller(info, histories, [self.record]))[self.record.id]
        return page.of(
            history[::-1],
            lambda each: cast(PracticeRecord, each),
            lambda each: newest_first(each.practised_at, each.id),
        )

    @strawberry.field(description="What to do next, the best first: in `style`, or in the styles they dance.")
    async def next(self, info: Info, style: StyleArgument = None, first: First = 8) -> list[NextMove]:
        check_page(first)
        info.context.spend(10 * RECORD_COST)
        audience = Audience(info.context.caller.viewer, self.record)
        return shown(
            info, await asyncio.to_thread(guidance.next_moves, info.context.services, audience, style, first)
        )

    @strawberry.field(description="The classes that they are in. Empty for their own token.")
    async def classes(self, info: Info) -> list["DanceClass"]:
        info.context.spend(RECORD_COST)
        return [
            DanceClass.of(each)
            for each in await as_caller(info, classes.list_classes)
            if self.id in each.members
        ]


@strawberry.type(description="Learners who are taught together. Only their teacher's account can see it.")
class DanceClass(Node):
    record: strawberry.Private[classes.DanceClass]
    name: str = field("Unique in the account.")
    size: int = field("How many learners it has.")

    @classmethod
    def of(cls, record: classes.DanceClass) -> "DanceClass":
        return cls(record=record, id=strawberry.ID(record.id), name=record.name, size=len(record.members))

    @strawberry.field(description="Its learners, by name. There are at most 200.")
    async def members(self, info: Info) -> list[Learner]:
        info.context.spend(self.size)
        return [Learner.of(info, each) for each in await as_caller(info, classes.members_of, self.record)]


@strawberry.type(description="One learner's line of a progress chart.")
class ProgressRow:
    learner: Learner = field("Whose it is.")
    cells: list[Mastery | None] = field("One for each of the chart's moves. Null if never practised.")


@strawberry.type(description="Learners by moves.")
class ProgressChart:
    styles: list[str] = field("The names of the styles that these learners have practised.")
    moves: list[NamedMove] = field("The columns, by style and level. There are at most 300.")
    rows: Connection[ProgressRow] = field("The learners, by name.")


@strawberry.type(description="What has changed in your learners' records.")
class RecordChanges:
    learners: list[Learner] = field("Those who were added, or whose details changed.")
    practice: list[PracticeRecord] = field("The results that were recorded, whenever they were danced.")
    deleted_practice: list[strawberry.ID] = field("The results that were taken back.")
    learner_ids: list[strawberry.ID] = field("All your learners. One who is not here has been erased.")
    until: datetime = field("Give it as `since` next time.")
    has_more: bool = field("Whether to ask again at once. An answer holds about 1,000 results.")


@resolves_nodes("learner")
async def _learner(info: Info, text: str) -> Learner:
    return Learner.of(info, await as_caller(info, roster.find_learner, text))


@resolves_nodes("class")
async def _class(info: Info, text: str) -> DanceClass:
    return DanceClass.of(await as_caller(info, classes.find_class, text))


@strawberry.type
class LearnerQueries:
    @strawberry.field(description="One of your learners. With a learner's token, leave out `id`.")
    async def learner(
        self,
        info: Info,
        id: Annotated[
            strawberry.ID | None, argument("Their id, your own id for them, or their name.")
        ] = None,
    ) -> Learner:
        return await _learner(info, own_or(info, id))

    @strawberry.field(description="Your learners, by name.")
    async def learners(
        self,
        info: Info,
        search: Annotated[str, argument("Only those whose name holds this.")] = "",
        first: First = 50,
        after: After = None,
    ) -> Connection[Learner]:
        page = Page.asked(info, first, after)
        found = [
            each
            for each in await as_caller(info, roster.list_learners)
            if fold(search[:200]) in fold(each.name)
        ]
        return page.of(found, lambda each: Learner.of(info, each), by_name)

    @strawberry.field(description="For an app that keeps a copy: what has changed since a time.")
    async def changes(
        self,
        info: Info,
        since: Annotated[
            datetime | None, argument("The last answer's `until`. Without it, everything.")
        ] = None,
    ) -> RecordChanges:
        found = await as_caller(info, changes_since, since)
        info.context.spend(RECORD_COST + len(found.practice) + len(found.learners))
        learners: Any = [Learner.of(info, each) for each in found.learners]
        return cast(RecordChanges, replace(found, learners=learners))

    @strawberry.field(description="One of your classes.")
    async def dance_class(self, info: Info, id: ClassId) -> DanceClass:
        return await _class(info, id)

    @strawberry.field(description="Your classes, by name. A learner's token has none.")
    async def classes(self, info: Info, first: First = 50, after: After = None) -> Connection[DanceClass]:
        return Page.asked(info, first, after).of(
            await as_caller(info, classes.list_classes), DanceClass.of, by_name
        )

    @strawberry.field(
        description="Mastery of a style's figures, or without `style` of all that was practised."
    )
    async def progress(
        self,
        info: Info,
        class_id: Annotated[strawberry.ID | None, argument("A class, or else all your learners.")] = None,
        style: StyleArgument = None,
        first: Annotated[int, argument("How many learners.")] = 50,
        after: After = None,
    ) -> ProgressChart:
        page = Page.asked(info, first, after)
        chosen = page.of(await as_caller(info, classes.learners_in, class_id), lambda each: each, by_name)
        learners = chosen.nodes
        info.context.spend(len(learners) * RECORD_COST)
        chart = await as_caller(info, guidance.progress_chart, learners, style)
        rows = [
            ProgressRow(learner=Learner.of(info, learner), cells=shown(info, cells))
            for learner, cells in zip(learners, chart.cells, strict=True)
        ]
        return ProgressChart(styles=chart.styles, moves=shown(info, chart.moves), rows=chosen.holding(rows))


def own_or(info: Info, learner: str | None) -> str:
    """The learner who is named, or else the one whose token this is."""
    if (learner := learner or info.context.caller.viewer.learner) is None:
        raise BadInputError("No learner is named.", "Give a learner's id.")
    return learner
