"""The parts of videos that show a move."""

import asyncio
from typing import Annotated

import strawberry
from strawberry.file_uploads import Upload

from api.access.tokens import Role
from api.context import Info
from api.schema.describing import argument, field
from api.schema.editing import Named
from api.schema.jobs import Job
from api.schema.search import find_entry
from teach.library import clips

Start = Annotated[float | None, argument("Where it starts, in seconds.")]
End = Annotated[float | None, argument("Where it ends, in seconds.")]
Title = Annotated[str | None, argument("A name for a video that is new.")]


@strawberry.type(description="The part of a video that shows a move.")
class Clip:
    video_id: strawberry.ID = field("The video's entity.")
    name: str = field("The video's title.")
    url: str | None = field("For a video on the web: an address that opens at the start.")
    file: str | None = field("For an uploaded one: GET this path with your token.")
    start_seconds: float | None = field("Null from the video's start.")
    end_seconds: float | None = field("Null up to the video's end.")


@strawberry.type
class ClipQueries:
    @strawberry.field(description="A move's clips, those of the most believed source first.")
    async def clips(self, info: Info, move: Named) -> list[Clip]:
        entry, graph = await find_entry(info, move), await info.context.graph()
        found = await asyncio.to_thread(clips.clips_of, graph, entry.id)
        info.context.spend(len(found))
        return [Clip(**vars(clip)) for clip in found]


@strawberry.type
class ClipMutations:
    @strawberry.mutation(description="Give a move a clip, or a clip new times. Nothing is fetched.")
    async def add_clip(
        self,
        info: Info,
        move: Named,
        video: Annotated[str, argument("A video's address, or a clip's `videoId`.")],
        start: Start = None,
        end: End = None,
        title: Title = None,
    ) -> Clip:
        info.context.caller.require(Role.TEACHER)
        services = info.context.services
        return Clip(**vars(await asyncio.to_thread(clips.add_clip, services, move, video, start, end, title)))

    @strawberry.mutation(description="Keep a video of up to 20 minutes in your school, as a move's clip.")
    async def upload_clip(
        self,
        info: Info,
        move: Named,
        file: Annotated[Upload, argument("MP4, MOV, WebM, MKV or AVI.")],
        start: Start = None,
        end: End = None,
        title: Title = None,
    ) -> Job:
        services = info.context.services
        return Job.of(
            await info.context.start_job(
                "upload clip",
                lambda paths: clips.upload_clip(services, move, paths[0], start, end, title),
                [file],
            )
        )

    @strawberry.mutation(description="Take a clip from a move. An uploaded video goes with its last clip.")
    async def remove_clip(
        self,
        info: Info,
        move: Named,
        video: Annotated[strawberry.ID, argument("The clip's `videoId`.")],
    ) -> Clip:
        info.context.caller.require(Role.TEACHER)
        return Clip(**vars(await asyncio.to_thread(clips.remove_clip, info.context.services, move, video)))
