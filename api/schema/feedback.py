"""Comparing a student with a reference, and the live balance warning."""

import asyncio
from pathlib import Path
from typing import Annotated

import strawberry
from strawberry.file_uploads import Upload
from strawberry.scalars import JSON

from api.context import Info
from api.schema.arguments import Bpm, Dancer, Fps, Music, Recording
from api.schema.describing import argument, field
from api.schema.entities import StyleArgument
from api.schema.jobs import Job
from motion.feedback.live import MAX_FRAMES, balance_now, read_frames
from runtime.errors import BadInputError
from teach.feedback.attempts import Attempt
from teach.feedback.comparing import Options, give_feedback
from teach.feedback.result import Feedback


@strawberry.type(description="Whether a dancer's weight is over the feet.")
class Balance:
    known: bool = field("False in the air, out of view, or with too few frames.")
    warning: bool = field("Whether the weight has stayed past the support.")
    overhang: float | None = field(
        "Metres by which the weight has stayed past the support. Negative when over it."
    )
    direction: str | None = field("Which way the dancer is falling, such as forward.")
    cue: str | None = field("What to say to the dancer, with a warning.")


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
            argument(
                "Oldest first: each is null or a list of [x, y, z] or [x, y, z, visibility], "
                "such as MediaPipe's 33 world landmarks."
            ),
        ],
        fps: Annotated[float, argument("Frames a second.")],
    ) -> Balance:
        # Aliases can repeat one variable, so its frames count against the request's allowance.
        info.context.spend(min(len(frames), MAX_FRAMES) * 10 if isinstance(frames, list) else 0)
        return Balance(**vars(await asyncio.to_thread(lambda: balance_now(read_frames(frames, fps)))))


@strawberry.type
class FeedbackMutations:
    @strawberry.mutation(
        description="Score a student against an uploaded `reference`, or a `move` that has a recording or a "
        "chart. `bpm` and `music` are the reference's. The files are not kept."
    )
    async def compare(
        self,
        info: Info,
        student: Recording,
        reference: Annotated[Upload | None, argument("A video or motion file of how it should go.")] = None,
        move: Annotated[str | None, argument("Or a move: its newest recording, or else its chart.")] = None,
        style: StyleArgument = None,
        bpm: Bpm = None,
        music: Music = None,
        dancer: Dancer = None,
        reference_dancer: Dancer = None,
        fps: Fps = None,
        learner: Annotated[
            strawberry.ID | None, argument("Whose record gets the score, and whose next plan the drills.")
        ] = None,
        practised: Annotated[str | None, argument("For a learner: the move that `reference` shows.")] = None,
        with_joints: Annotated[
            bool, argument("Put both skeletons in the result as `dancers`. They last as long as the job.")
        ] = False,
    ) -> Job:
        if (reference is None) == (move is None):
            raise BadInputError("A comparison has one reference.", "Give either `reference` or `move`.")
        services, viewer = info.context.services, info.context.caller.viewer
        attempt = await asyncio.to_thread(Attempt.find, services, viewer, learner, practised or move, style)
        whose = attempt.learner.id if attempt else viewer.learner

        def work(paths: list[Path]) -> Feedback:
            song = None if music is None else paths[-1]
            options = Options(bpm, song, style, dancer, reference_dancer, fps, attempt, with_joints, viewer)
            return give_feedback(services, paths[0], paths[1] if move is None else move, options)

        files = [file for file in (student, reference, music) if file is not None]
        return Job.of(await info.context.start_job("compare", work, files, learner=whose))
