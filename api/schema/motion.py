"""Counting and converting recordings."""

from enum import Enum
from pathlib import Path
from typing import Annotated

import strawberry

from api.context import Info
from api.jobs.outputs import new_output
from api.schema.arguments import Bpm, Dancer, Fps, Music, Recording
from api.schema.describing import argument
from api.schema.jobs import Job
from motion.counts import PHRASE_COUNTS
from motion.formats.reading import read_motion
from teach.library.recording_files import Counted, convert_recording, count_recording


@strawberry.enum(description="A file on our skeleton of 24 joints, or a film of it.")
class MotionFormat(Enum):
    BVH = ".bvh"
    GLB = ".glb"
    CSV = ".csv"
    NPZ = ".npz"
    MP4 = ".mp4"


@strawberry.type
class MotionMutations:
    @strawberry.mutation(description="Cut a recording into counts and phrases: by tempo, music or movement.")
    async def count_motion(
        self,
        info: Info,
        file: Recording,
        bpm: Bpm = None,
        music: Music = None,
        phrase: Annotated[int, argument("The counts in a phrase.")] = PHRASE_COUNTS,
        dancer: Dancer = None,
        fps: Fps = None,
    ) -> Job:
        def work(paths: list[Path]) -> Counted:
            motion = read_motion(paths[0], dancer, fps)
            return count_recording(paths[0], motion, bpm, paths[1] if music else None, phrase)

        return Job.of(await info.context.start_job("count motion", work, [file, music] if music else [file]))

    @strawberry.mutation(
        description="Write a recording in another format. GET the result's `file` with your token."
    )
    async def convert_motion(
        self,
        info: Info,
        file: Recording,
        to: Annotated[MotionFormat, argument("The format to write.")],
        bpm: Bpm = None,
        music: Music = None,
        dancer: Dancer = None,
        fps: Fps = None,
    ) -> Job:
        workspace, caller = info.context.services.workspace, info.context.caller

        def work(paths: list[Path]) -> dict[str, object]:
            target, served_at = new_output(workspace, caller, paths[0].stem + to.value)
            converted = convert_recording(paths[0], target, dancer, fps, bpm, paths[1] if music else None)
            return vars(converted) | {"file": served_at}

        return Job.of(
            await info.context.start_job("convert motion", work, [file, music] if music else [file])
        )
