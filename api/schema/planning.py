"""Paths and lesson plans. For nobody in particular, a reader may ask too."""

import asyncio
from collections.abc import Callable
from typing import Annotated, TypeVar, cast

import strawberry

from api.access.tokens import Role
from api.context import Info
from api.schema.describing import argument
from api.schema.entities import StyleArgument
from api.schema.learners import as_caller, shown
from api.schema.learners_types import (
    Gently,
    MoveName,
    PathStep,
    Rest,
    Restriction,
    RestrictionChoices,
    RestrictionText,
)
from api.schema.planning_types import Plan, PlanInput, SavedPlan
from api.schema.relay import After, Connection, First, Page, resolves_nodes
from teach.learners.ages import AgeBand
from teach.lessons import plan as plans
from teach.lessons import saved
from teach.lessons.audience import Audience
from teach.lessons.guidance import learning_path, levels_of
from teach.lessons.planner import Request, check_may_approve, check_plan, make_plan
from teach.safety.rulings import choices, explain

Result = TypeVar("Result")

ForLearner = Annotated[strawberry.ID | None, argument("A learner's id, or your own id for them.")]
ForClass = Annotated[strawberry.ID | None, argument("A class's id, in place of a learner.")]
PlanId = Annotated[strawberry.ID, argument("A saved plan's id.")]
Edited = Annotated[PlanInput, argument("The whole plan.")]
Minutes = Annotated[int, argument("The length of a lesson, 10 to 240.")]
ForAge = Annotated[AgeBand | None, argument("Their age, where no learner or class is named.")]
MaxLoad = Annotated[float | None, argument("A ceiling, which can only lower a learner's own.")]
Knows = Annotated[list[str] | None, argument("Moves to take as known.")]
KnowsLevel = Annotated[str | None, argument("Take the style as known up to and at this level.")]
Approved = Annotated[list[str] | None, argument("Moves that the teacher approves for this plan.")]

# What one plan counts for, against a request's allowance of results.
PLAN_COST = 1000


async def for_audience(
    info: Info, learner: str | None, class_id: str | None, work: Callable[[Audience], Result]
) -> Result:
    services, caller = info.context.services, info.context.caller
    info.context.spend(PLAN_COST)
    viewer = caller.viewer if caller.has_records else None
    return await asyncio.to_thread(lambda: work(Audience.find(services, viewer, learner, class_id)))


def shown_plan(info: Info, plan: plans.Plan) -> Plan:
    info.context.spend(len(plan.items))
    return cast(Plan, plan)


@resolves_nodes("plan")
async def _saved(info: Info, text: str) -> SavedPlan:
    return SavedPlan(**vars(await as_caller(info, saved.find_plan, text)))


@strawberry.type
class PlanningQueries:
    @strawberry.field(description="A lesson or a term that leads to a move. IMPOSSIBLE says why none can.")
    async def plan(
        self,
        info: Info,
        move: MoveName,
        style: StyleArgument = None,
        minutes: Minutes = 45,
        lessons: Annotated[int, argument("How many lessons, at most 52.")] = 1,
        learner: ForLearner = None,
        class_id: ForClass = None,
        max_load: MaxLoad = None,
        knows: Knows = None,
        level: KnowsLevel = None,
        approved: Approved = None,
        age_band: ForAge = None,
    ) -> Plan:
        request = Request(
            move, minutes, style, lessons, max_load, knows or (), level, approved or (), age_band
        )
        services = info.context.services
        return shown_plan(
            info, await for_audience(info, learner, class_id, lambda whom: make_plan(services, whom, request))
        )

    @strawberry.field(description="An edited plan, with its loads and whatever it now breaks.")
    async def check_plan(
        self,
        info: Info,
        plan: Edited,
        id: Annotated[strawberry.ID | None, argument("The saved plan that it is an edit of.")] = None,
    ) -> Plan:
        def check(audience: Audience) -> plans.Plan:
            audience = saved.as_saved(info.context.services, audience, id)
            check_may_approve(audience, plan.approved or ())
            return check_plan(info.context.services, audience, plan.draft())

        return shown_plan(info, await for_audience(info, plan.learner, plan.class_id, check))

    @strawberry.field(
        description="The shortest sound way to a move, in teaching order. Empty if it is known."
    )
    async def learning_path(
        self,
        info: Info,
        move: MoveName,
        style: StyleArgument = None,
        learner: ForLearner = None,
        class_id: ForClass = None,
    ) -> list[PathStep]:
        services = info.context.services
        return shown(
            info,
            await for_audience(
                info, learner, class_id, lambda whom: learning_path(services, whom, move, style)
            ),
        )

    @strawberry.field(description="The levels of a style's figures, the lowest first.")
    async def levels(
        self, info: Info, style: Annotated[str, argument("A style's name, alias or id.")]
    ) -> list[str]:
        return shown(info, await asyncio.to_thread(levels_of, info.context.services, style))

    @strawberry.field(description="What a restriction would rule out. Nothing is stored.")
    async def read_restriction(
        self, info: Info, text: RestrictionText, rest: Rest = None, gently: Gently = None
    ) -> Restriction:
        return cast(Restriction, await asyncio.to_thread(explain, info.context.services, text, rest, gently))

    @strawberry.field(description="The body parts and demands that a restriction can name.")
    async def restriction_choices(self, info: Info) -> RestrictionChoices:
        return cast(RestrictionChoices, await asyncio.to_thread(choices, info.context.services))

    @strawberry.field(description="Open a saved plan. It is checked again.")
    async def saved_plan(self, info: Info, id: PlanId) -> Plan:
        info.context.spend(PLAN_COST)
        return shown_plan(info, await as_caller(info, saved.open_plan, id))

    @strawberry.field(description="Your saved plans, the newest first. A learner's token sees only theirs.")
    async def saved_plans(
        self,
        info: Info,
        learner: ForLearner = None,
        class_id: ForClass = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[SavedPlan]:
        page = Page.asked(info, first, after)
        return page.of(
            await as_caller(info, saved.plans_for, learner, class_id),
            lambda each: SavedPlan(**vars(each)),
            lambda each: (-each.saved_at.timestamp(), each.id),
        )


@strawberry.type
class PlanningMutations:
    @strawberry.mutation(description="Save a plan, even one that has problems.")
    async def save_plan(
        self,
        info: Info,
        plan: Edited,
        id: Annotated[strawberry.ID | None, argument("The saved plan to replace.")] = None,
        revision: Annotated[
            int | None, argument("The one that was edited. CONFLICT says that someone has saved it since.")
        ] = None,
    ) -> Plan:
        info.context.caller.require(Role.TEACHER)
        services = info.context.services
        return shown_plan(
            info,
            await for_audience(
                info,
                plan.learner,
                plan.class_id,
                lambda whom: saved.save_plan(services, whom, plan.draft(), id, revision),
            ),
        )

    @strawberry.mutation(description="Delete a saved plan.")
    async def delete_plan(self, info: Info, id: PlanId) -> strawberry.ID:
        return strawberry.ID((await as_caller(info, saved.delete_plan, id)).id)
