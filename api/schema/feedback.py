"""Comparing a student with a reference, and the live balance warning."""

import asyncio
from pathlib import Path
from typing import Annotated

import strawberry
from strawberry.file_uploads import Upload
from strawberry.scalars import JSON

from api.context import Info
from api.schema.entities import StyleArgument
from api.schema.jobs import Job
from motion.feedback.live import MAX_FRAMES, balance_now, read_frames
from runtime.errors import BadInputError
from teach.feedback import Feedback, Options, give_feedback


@strawberry.type
class Balance:
    known: bool = strawberry.field(description="False in the air, out of view, or with too few frames.")
    warning: bool
    overhang: float | None = strawberry.field(
        description="Metres by which the weight has stayed past the support. Negative when over it."
    )
    direction: str | None
    cue: str | None


@strawberry.type
class FeedbackQueries:
    @strawberry.field(
        description="Whether a dancer is off balance now. Send a stream's last second each time."
    )
    async def balance(
        self,
        info: Info,
        frames: Annotated[
            JSON,
            strawberry.argument(
                description="Oldest first: each is null or a list of [x, y, z] or [x, y, z, visibility], "
                "such as MediaPipe's 33 world landmarks."
            ),
        ],
        fps: float,
    ) -> Balance:
        # Aliases can repeat one variable, so its frames count against the request's allowance.
        info.context.spend(min(len(frames), MAX_FRAMES) * 10 if isinstance(frames, list) else 0)
        return Balance(**vars(await asyncio.to_thread(lambda: balance_now(read_frames(frames, fps)))))


@strawberry.type
class FeedbackMutations:
    @strawberry.mutation(
        description="Score a student against an uploaded `reference`, or a `move` that has a recording. "
        "`bpm` and `music` are the reference's. Nothing is kept."
    )
    async def compare(
        self,
        info: Info,
        student: Upload,
        reference: Upload | None = None,
        move: str | None = None,
        style: StyleArgument = None,
        bpm: float | None = None,
        music: Upload | None = None,
        dancer: int | None = None,
        reference_dancer: int | None = None,
        fps: float | None = None,
    ) -> Job:
        if (reference is None) == (move is None):
            raise BadInputError("A comparison has one reference.", "Give either `reference` or `move`.")
        services = info.context.services

        def work(paths: list[Path]) -> Feedback:
            options = Options(bpm, None if music is None else paths[-1], style, dancer, reference_dancer, fps)
            return give_feedback(services, paths[0], paths[1] if move is None else move, options)

        files = [file for file in (student, reference, music) if file is not None]
        return Job.of(await info.context.start_job("compare", work, files))
