"""Changing learners, classes and their records. A learner's own token can only practise and export."""

import asyncio
from datetime import datetime
from pathlib import Path
from typing import Annotated, cast

import strawberry

from api.access.tokens import Tokens
from api.context import Info
from api.jobs.outputs import new_output
from api.schema.describing import argument
from api.schema.entities import StyleArgument
from api.schema.jobs import Job
from api.schema.learners import DanceClass, Learner, as_caller, own_or, shown
from api.schema.learners_types import (
    ClassId,
    ErasedLearner,
    Gently,
    LearnerId,
    LearnerInput,
    LearnerToken,
    MoveName,
    OwnOrNamed,
    PracticeInput,
    PracticeRecord,
    Rest,
    RestrictionText,
)
from teach.learners import classes, practice, privacy, roster
from teach.learners.fields import require_teacher
from teach.lessons.guidance import mark_known
from teach.safety.rulings import restrict

Learners = Annotated[list[strawberry.ID] | None, argument("Learners' ids.")]


async def _record(info: Info, results: list[PracticeInput]) -> list[PracticeRecord]:
    new = [each.result(own_or(info, each.learner)) for each in results]
    return shown(info, await as_caller(info, practice.record_practice, new))


@strawberry.type
class LearnerMutations:
    @strawberry.mutation(description="With an `externalId`, a repeated request gives the same learner.")
    async def add_learner(
        self, info: Info, input: Annotated[LearnerInput, argument("Their details.")]
    ) -> Learner:
        return Learner.of(info, await as_caller(info, roster.add_learner, **{"name": ""} | input.given()))

    @strawberry.mutation(
        description="Change a learner's details. `restrictions` replaces the whole list, "
        "so `addRestriction` and `liftRestriction` are safer where two people may be editing."
    )
    async def update_learner(
        self, info: Info, id: LearnerId, input: Annotated[LearnerInput, argument("What to change.")]
    ) -> Learner:
        return Learner.of(info, await as_caller(info, roster.change_learner, id, **input.given()))

    @strawberry.mutation(
        description="Add one restriction, or correct the one with these words. "
        "With `rest` or `gently`, even empty, they take the place of what the words were read as."
    )
    async def add_restriction(
        self, info: Info, learner: LearnerId, text: RestrictionText, rest: Rest = None, gently: Gently = None
    ) -> Learner:
        return Learner.of(info, await as_caller(info, restrict, learner, text, rest, gently))

    @strawberry.mutation(description="End one restriction. An older class list does not bring it back.")
    async def lift_restriction(self, info: Info, learner: LearnerId, text: RestrictionText) -> Learner:
        return Learner.of(info, await as_caller(info, roster.change_learner, learner, lift=[text]))

    @strawberry.mutation(
        description="Allow a learner pointe work, a lift, an inversion or a supervised move."
    )
    async def approve_move(
        self,
        info: Info,
        learner: LearnerId,
        move: MoveName,
        style: StyleArgument = None,
        approved: Annotated[bool, argument("False takes the approval back.")] = True,
    ) -> Learner:
        return Learner.of(info, await as_caller(info, roster.set_approval, learner, move, approved, style))

    @strawberry.mutation(
        description="Record a result. A sequence is also counted in the graph, without a name."
    )
    async def record_practice(
        self,
        info: Info,
        moves: Annotated[list[str], argument("One move, or up to 64 in the order danced.")],
        score: Annotated[float, argument("From 0 to 100. From 60 up, a move counts as known.")],
        learner: OwnOrNamed = None,
        style: StyleArgument = None,
        faults: Annotated[list[str] | None, argument("Faults' names or ids, or your own words.")] = None,
        note: Annotated[str, argument("Free text, which the learner can read.")] = "",
        practised_at: Annotated[
            datetime | None, argument("When, if not now. UTC unless it has a zone.")
        ] = None,
        idempotency_key: Annotated[
            str | None, argument("A retry with the same key records nothing more.")
        ] = None,
    ) -> PracticeRecord:
        result = PracticeInput(
            moves=moves,
            score=score,
            learner=learner,
            style=style,
            faults=faults,
            note=note,
            practised_at=practised_at,
            idempotency_key=idempotency_key,
        )
        return (await _record(info, [result]))[0]

    @strawberry.mutation(description="Record up to 500 results, of any of your learners: all, or none.")
    async def record_practices(
        self, info: Info, results: Annotated[list[PracticeInput], argument("Each as for `recordPractice`.")]
    ) -> list[PracticeRecord]:
        return await _record(info, results)

    @strawberry.mutation(
        description="Record what a learner knew before: some moves, or a style up to a level."
    )
    async def mark_known(
        self,
        info: Info,
        learner: LearnerId,
        moves: Annotated[list[str] | None, argument("Moves' names or ids.")] = None,
        style: StyleArgument = None,
        level: Annotated[str | None, argument("All of the style's figures up to and at this level.")] = None,
    ) -> PracticeRecord:
        return cast(PracticeRecord, await as_caller(info, mark_known, learner, moves or (), style, level))

    @strawberry.mutation(description="Take back a result that was recorded by mistake.")
    async def delete_practice(
        self, info: Info, id: Annotated[strawberry.ID, argument("The record's id.")]
    ) -> strawberry.ID:
        await as_caller(info, practice.delete_practice, id)
        return id

    @strawberry.mutation(description="A token for an app, which sees and scores one learner and no others.")
    async def create_learner_token(
        self,
        info: Info,
        learner: LearnerId,
        days: Annotated[float | None, argument("It expires after this many days.")] = None,
    ) -> LearnerToken:
        viewer, found = info.context.caller.viewer, await as_caller(info, roster.find_learner, learner)
        require_teacher(viewer, "make a token")
        tokens = Tokens(info.context.services.state)
        token, secret = await asyncio.to_thread(tokens.create_for_learner, viewer.account, found.id, days)
        return LearnerToken(id=strawberry.ID(token.id), secret=secret)

    @strawberry.mutation(description="Zip all that is held about a learner. The result's `file` is its path.")
    async def export_learner(self, info: Info, id: OwnOrNamed = None) -> Job:
        services, caller = info.context.services, info.context.caller
        found = await as_caller(info, roster.find_learner, own_or(info, id))

        def work(_: list[Path]) -> object:
            archive, address = new_output(services.workspace, caller, privacy.EXPORT_NAME, found.id)
            return vars(privacy.export_learner(services, caller.viewer, found.id, archive)) | {
                "file": address
            }

        return Job.of(await info.context.start_job(privacy.EXPORT_JOB, work, learner=found.id))

    @strawberry.mutation(
        description="Erase a learner for good, with their practice, plans, tokens, jobs and files."
    )
    async def erase_learner(self, info: Info, id: LearnerId) -> ErasedLearner:
        return cast(ErasedLearner, await as_caller(info, privacy.erase_learner, id))


@strawberry.type
class ClassMutations:
    @strawberry.mutation(description="Make a class.")
    async def add_class(
        self, info: Info, name: Annotated[str, argument("Unique in your account.")], members: Learners = None
    ) -> DanceClass:
        return DanceClass.of(await as_caller(info, classes.add_class, name, members or ()))

    @strawberry.mutation(description="Rename a class, or change who is in it.")
    async def update_class(
        self,
        info: Info,
        id: ClassId,
        name: Annotated[str | None, argument("Its new name.")] = None,
        add: Learners = None,
        remove: Learners = None,
    ) -> DanceClass:
        return DanceClass.of(await as_caller(info, classes.change_class, id, name, add or (), remove or ()))

    @strawberry.mutation(description="Delete a class. Its learners and its saved plans stay.")
    async def delete_class(self, info: Info, id: ClassId) -> strawberry.ID:
        return strawberry.ID((await as_caller(info, classes.delete_class, id)).id)
