"""Counting and converting recordings."""

from enum import Enum
from pathlib import Path

import strawberry
from strawberry.file_uploads import Upload

from api.context import Info
from api.outputs import new_output
from api.schema.jobs import Job
from motion.counts import PHRASE_COUNTS
from motion.reading import read_motion
from teach.recordings import Counted, convert_recording, count_recording


@strawberry.enum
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
        file: Upload,
        bpm: float | None = None,
        music: Upload | None = None,
        phrase: int = PHRASE_COUNTS,
        dancer: int | None = None,
        fps: float | None = None,
    ) -> Job:
        def work(paths: list[Path]) -> Counted:
            motion = read_motion(paths[0], dancer, fps)
            return count_recording(paths[0], motion, bpm, paths[1] if music else None, phrase)

        return Job.of(await info.context.start_job("count motion", work, [file, music] if music else [file]))

    @strawberry.mutation(
        description="The result's `file` is a path on this server: GET it with the same token."
    )
    async def convert_motion(
        self,
        info: Info,
        file: Upload,
        to: MotionFormat,
        bpm: float | None = None,
        music: Upload | None = None,
        dancer: int | None = None,
        fps: float | None = None,
    ) -> Job:
        workspace, caller = info.context.services.workspace, info.context.caller

        def work(paths: list[Path]) -> dict[str, object]:
            target, served_at = new_output(workspace, caller, paths[0].stem + to.value)
            converted = convert_recording(paths[0], target, dancer, fps, bpm, paths[1] if music else None)
            return vars(converted) | {"file": served_at}

        return Job.of(
            await info.context.start_job("convert motion", work, [file, music] if music else [file])
        )
