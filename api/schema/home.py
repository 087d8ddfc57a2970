"""A student's own page: his link, his week, and the takes that he sends his teacher."""

import asyncio
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Annotated, cast

import strawberry
from strawberry.file_uploads import Upload

from api.access import links
from api.context import Info
from api.jobs.uploads import with_uploads
from api.schema.describing import argument
from api.schema.entities import StyleArgument
from api.schema.home_types import StudentLink, Take, Week
from api.schema.learners import RECORD_COST, as_caller, own_or
from api.schema.learners_types import LearnerId, MoveName, OwnOrNamed
from api.schema.relay import After, Connection, First, Page, newest_first, resolves_nodes
from runtime.errors import LimitError
from teach.home import takes
from teach.home.week import week_of

TakeId = Annotated[strawberry.ID, argument("A take's id.")]


@resolves_nodes("take")
async def _take(info: Info, take_id: str) -> Take:
    return Take.of(await as_caller(info, takes.find_take, take_id))


@strawberry.type
class HomeQueries:
    @strawberry.field(description="What a learner has to practise at home this week.")
    async def week(self, info: Info, learner: OwnOrNamed = None) -> Week:
        info.context.spend(20 * RECORD_COST)
        return cast(Week, await as_caller(info, week_of, own_or(info, learner)))

    @strawberry.field(description="When a learner's link expires. Null if they have none that works.")
    async def student_link_expiry(self, info: Info, learner: OwnOrNamed = None) -> datetime | None:
        return await as_caller(info, links.link_expiry, own_or(info, learner))

    @strawberry.field(description="One take.")
    async def take(self, info: Info, id: TakeId) -> Take:
        return await _take(info, id)

    @strawberry.field(description="The takes that were sent, the newest first. A learner sees their own.")
    async def takes(
        self,
        info: Info,
        learner: Annotated[strawberry.ID | None, argument("Only this learner's.")] = None,
        answered: Annotated[bool | None, argument("False gives the teacher's inbox.")] = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Take]:
        page = Page.asked(info, first, after)
        info.context.spend(RECORD_COST)
        return page.of(
            await as_caller(info, takes.list_takes, learner, answered),
            Take.of,
            lambda take: newest_first(take.sent_at, take.id),
        )


@strawberry.type
class HomeMutations:
    @strawberry.mutation(description="Make the link to a student's own page. Their earlier link ends.")
    async def create_student_link(
        self,
        info: Info,
        learner: LearnerId,
        address: Annotated[
            str, argument("Where their phone finds this server, such as https://dance.example.")
        ],
        days: Annotated[float, argument("How long it works.")] = links.USUAL_DAYS,
    ) -> StudentLink:
        return cast(StudentLink, await as_caller(info, links.create_link, learner, address, days))

    @strawberry.mutation(description="End a student's link, within a second. Returns the learner's id.")
    async def end_student_link(self, info: Info, learner: LearnerId) -> strawberry.ID:
        return strawberry.ID(await as_caller(info, links.end_link, learner))

    @strawberry.mutation(
        description="Send the teacher a video. Its `check` follows. Mastery does not change."
    )
    async def send_take(
        self,
        info: Info,
        file: Annotated[Upload, argument("A video, or a motion file.")],
        move: MoveName,
        style: StyleArgument = None,
        message: Annotated[str, argument("For the teacher.")] = "",
        learner: OwnOrNamed = None,
    ) -> Take:
        from teach.home.checking import check_take

        services, viewer, whose = info.context.services, info.context.caller.viewer, own_or(info, learner)

        def add(paths: list[Path]) -> takes.Take:
            return takes.add_take(services, viewer, whose, move, style, message, paths[0])

        take = await asyncio.to_thread(with_uploads, services.workspace, viewer, [file], add)
        # With too many jobs waiting, the take still arrives, and the teacher judges it by eye.
        with suppress(LimitError):
            await info.context.start_job(
                "check take", lambda _: check_take(services, viewer, take), learner=take.learner
            )
        return Take.of(take)

    @strawberry.mutation(description="Comment on a take: on a count, on a moment, or on the whole.")
    async def comment_on_take(
        self,
        info: Info,
        id: TakeId,
        text: Annotated[str, argument("What the student should know.")],
        count: Annotated[int | None, argument("From 1.")] = None,
        seconds: Annotated[float | None, argument("Into the video.")] = None,
    ) -> Take:
        return Take.of(await as_caller(info, takes.comment_on_take, id, text, count, seconds))

    @strawberry.mutation(description="Take back a comment.")
    async def delete_take_comment(
        self, info: Info, id: TakeId, comment: Annotated[strawberry.ID, argument("The comment's id.")]
    ) -> Take:
        return Take.of(await as_caller(info, takes.delete_comment, id, comment))

    @strawberry.mutation(description="Take it out of the inbox. A `score` goes into the learner's record.")
    async def answer_take(
        self,
        info: Info,
        id: TakeId,
        score: Annotated[float | None, argument("From 0 to 100. Without one, nothing is recorded.")] = None,
        with_faults: Annotated[
            bool, argument("Record the check's faults too, which brings their drills.")
        ] = True,
    ) -> Take:
        return Take.of(await as_caller(info, takes.answer_take, id, score, with_faults))

    @strawberry.mutation(description="Delete a take, with its video and comments. Its score stays recorded.")
    async def delete_take(self, info: Info, id: TakeId) -> strawberry.ID:
        return strawberry.ID((await as_caller(info, takes.delete_take, id)).id)
