"""Courses, and the shapes and songs that their lessons are made with."""

import asyncio
from datetime import date
from typing import Annotated, cast

import strawberry

from api.context import Info
from api.schema.describing import argument, field
from api.schema.learners import as_caller, shown
from api.schema.planning import (
    Approved,
    Edited,
    ForAge,
    ForClass,
    ForLearner,
    Knows,
    KnowsLevel,
    MaxLoad,
    Minutes,
    for_audience,
    shown_plan,
)
from api.schema.planning_types import OwnSong, Plan
from teach.lessons import music
from teach.lessons import plan as plans
from teach.lessons.audience import Audience
from teach.lessons.courses.planning import CourseRequest, make_course, plan_again
from teach.lessons.planner import check_may_approve
from teach.lessons.saved import as_saved
from teach.lessons.shapes import own_shapes
from teach.lessons.shapes.shape import Holds, Only, Part

strawberry.enum(Holds, name="PartHolds", description="What a part of a lesson is filled with.")
strawberry.enum(Only, name="PartOnly", description="The lessons that have a part, where not all do.")

Style = Annotated[str, argument("A style's name, alias or id.")]
Title = Annotated[str, argument("The song's title.")]


@strawberry.type(description="A part of a lesson's shape, such as the barre.")
class LessonPart:
    name: str = field("Its heading.")
    holds: Holds = field("What it is filled with.")
    share: int = field("Its weight against the lesson's other parts, 1 to 100.")
    only: Only | None = field("Null if every lesson has it.")
    figures: list[str] = field("The figures that belong here, in order: words of their names, or demands.")
    how: str = field("An instruction, shown with its first figure.")
    ideas: list[str] = field("Each is “Name: what to do”. They are taken in turn.")


@strawberry.input(description="A part of a lesson's shape. The fields are those of `LessonPart`.")
class LessonPartInput:
    name: str = field("Its heading.")
    holds: Holds = field("What it is filled with.")
    share: int = field("1 to 100.")
    only: Only | None = field("Null if every lesson has it.", default=None)
    figures: list[str] | None = field("Words of figures' names, or demands such as jumps.", default=None)
    how: str = field("An instruction, shown with its first figure.", default="")
    ideas: list[str] | None = field("Each is “Name: what to do”.", default=None)

    def part(self) -> Part:
        return Part(
            self.name, self.holds, self.share, self.only, self.figures or (), self.how, self.ideas or ()
        )


@strawberry.type(description="The parts that a style's lessons have, in order.")
class LessonShape:
    style: str = field("The style's name.")
    is_own: bool = field("False for the usual shape of such a style.")
    parts: list[LessonPart] = field("In order.")


@strawberry.type
class CourseQueries:
    @strawberry.field(
        description="A course that leads to a level, to some figures or to a routine. `savePlan` keeps it."
    )
    async def course(
        self,
        info: Info,
        style: Annotated[str | None, argument("A style's name, alias or id.")] = None,
        to: Annotated[str | None, argument("The level to reach. Without an aim, the whole style.")] = None,
        figures: Annotated[list[str] | None, argument("Or the figures to reach.")] = None,
        routine: Annotated[
            strawberry.ID | None, argument("Or a saved routine whose figures to reach.")
        ] = None,
        lessons: Annotated[int | None, argument("At most 52. 8, unless `by` says otherwise.")] = None,
        minutes: Minutes = 60,
        starts: Annotated[date | None, argument("The first lesson's day. The others follow weekly.")] = None,
        by: Annotated[date | None, argument("A lesson a week, up to this day.")] = None,
        learner: ForLearner = None,
        class_id: ForClass = None,
        age_band: ForAge = None,
        shape: Annotated[str | None, argument("Such as wedding or medal, in place of the style's.")] = None,
        max_load: MaxLoad = None,
        knows: Knows = None,
        level: KnowsLevel = None,
        approved: Approved = None,
    ) -> Plan:
        request = CourseRequest(
            style=style,
            to=to,
            figures=figures or (),
            routine=routine,
            lessons=lessons,
            minutes=minutes,
            starts=starts,
            by=by,
            age_band=age_band,
            shape=shape,
            max_load=max_load,
            knows=knows or (),
            level=level,
            approved=approved or (),
        )
        services = info.context.services
        made = await for_audience(info, learner, class_id, lambda whom: make_course(services, whom, request))
        return shown_plan(info, made)

    @strawberry.field(description="A course with its remaining lessons planned again from today's records.")
    async def replan_course(
        self,
        info: Info,
        plan: Edited,
        after: Annotated[int, argument("How many of its lessons have been taught.")],
        again: Annotated[list[str] | None, argument("Figures to teach afresh, whatever their marks.")] = None,
        id: Annotated[strawberry.ID | None, argument("The saved plan that it is an edit of.")] = None,
    ) -> Plan:
        def replan(audience: Audience) -> plans.Plan:
            check_may_approve(audience, plan.approved or ())
            services = info.context.services
            return plan_again(services, as_saved(services, audience, id), plan.draft(), after, again or ())

        return shown_plan(info, await for_audience(info, plan.learner, plan.class_id, replan))

    @strawberry.field(description="The shape of a style's lessons: yours, or else the usual one.")
    async def lesson_shape(self, info: Info, style: Style) -> LessonShape:
        caller = info.context.caller
        viewer = caller.viewer if caller.has_records else None
        found = await asyncio.to_thread(own_shapes.shape_of_style, info.context.services, viewer, style)
        return cast(LessonShape, found)

    @strawberry.field(description="Your songs, by title.")
    async def songs(self, info: Info) -> list[OwnSong]:
        return shown(info, await as_caller(info, music.list_songs))


@strawberry.type
class CourseMutations:
    @strawberry.mutation(description="Give a style's lessons a shape of your own.")
    async def set_lesson_shape(
        self,
        info: Info,
        style: Style,
        parts: Annotated[list[LessonPartInput] | None, argument("Null goes back to the usual shape.")] = None,
    ) -> LessonShape:
        own = None if parts is None else [each.part() for each in parts]
        return cast(LessonShape, await as_caller(info, own_shapes.set_shape, style, own))

    @strawberry.mutation(description="Add a song for plans to name. It replaces one of the same title.")
    async def add_song(
        self,
        info: Info,
        title: Title,
        bpm: Annotated[float, argument("Its beats a minute.")],
        style: Annotated[str | None, argument("The style that it is for.")] = None,
    ) -> OwnSong:
        return cast(OwnSong, await as_caller(info, music.add_song, title, bpm, style))

    @strawberry.mutation(description="Remove a song from your list. It gives the title.")
    async def remove_song(self, info: Info, title: Title) -> str:
        await as_caller(info, music.remove_song, title)
        return title
