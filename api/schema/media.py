"""Pictures for the link model, and search between words, recordings and moves."""

import asyncio
from pathlib import Path
from typing import Annotated

import strawberry
from strawberry.file_uploads import Upload

from api.access.limits import check_page
from api.access.tokens import Role
from api.context import Info
from api.schema.arguments import Dancer, Fps, Recording
from api.schema.describing import argument, field
from api.schema.entities import Entity, StyleArgument
from api.schema.jobs import Job
from api.schema.predictions import Best
from runtime.errors import BadInputError
from teach.answers import retrieval


@strawberry.type(description="A recording that fits some words.")
class FoundRecording:
    recording: Entity = field("The recording.")
    score: float = field("Up to 1. It orders the results and is no probability.")


@strawberry.type(description="A move that a recording looks like.")
class FoundMove:
    move: Entity = field("The move.")
    score: float = field("Up to 1. It orders the results and is no probability.")
    recorded: bool = field(
        "Whether the move has recordings. If not, the match is a loose one, by description."
    )


@strawberry.type
class MediaQueries:
    @strawberry.field(description="The recordings that best fit some words, unlabelled ones included.")
    async def find_recordings(
        self,
        info: Info,
        text: Annotated[str, argument("A style, a move or a description.")],
        first: Best = 10,
    ) -> list[FoundRecording]:
        check_page(first)
        info.context.spend(first)
        found = await asyncio.to_thread(retrieval.find_recordings, info.context.services, text, first)
        catalogue = await info.context.catalogue()
        return [
            FoundRecording(recording=Entity.of(entry), score=each.score)
            for each in found
            if (entry := catalogue.get(each.id))
        ]

    @strawberry.field(description="The moves that a recording in the graph looks most like.")
    async def find_moves(
        self,
        info: Info,
        recording: Annotated[str, argument("A recording's or phrase's name or id.")],
        first: Best = 10,
    ) -> list[FoundMove]:
        check_page(first)
        info.context.spend(first)
        found = await asyncio.to_thread(retrieval.find_moves, info.context.services, recording, first)
        catalogue = await info.context.catalogue()
        return [
            FoundMove(move=Entity.of(entry), score=each.score, recorded=each.recorded)
            for each in found
            if (entry := catalogue.get(each.id))
        ]


@strawberry.type
class MediaMutations:
    @strawberry.mutation(description="Find the moves that an uploaded recording looks like. It is not kept.")
    async def find_moves_in_file(
        self, info: Info, file: Recording, first: Best = 10, dancer: Dancer = None, fps: Fps = None
    ) -> Job:
        check_page(first)
        services = info.context.services

        def work(paths: list[Path]) -> object:
            return retrieval.find_moves_in_file(services, paths[0], first, dancer, fps)

        return Job.of(await info.context.start_job("find moves", work, [file]))

    @strawberry.mutation(
        description="Add pictures for the next training. Only their vectors are kept. For curators."
    )
    async def add_pictures(
        self,
        info: Info,
        files: Annotated[list[Upload], argument("JPEG, PNG or WebP pictures, or videos.")],
        of: Annotated[str | None, argument("What they show. Otherwise each file's name tells.")] = None,
        style: StyleArgument = None,
        clear: Annotated[bool, argument("First forget the pictures of `of`.")] = False,
    ) -> Job:
        info.context.caller.require(Role.CURATOR)
        services = info.context.services

        def work(paths: list[Path]) -> object:
            from teach.library.pictures import add_pictures

            report = add_pictures(services, paths, of, style, clear=clear)
            if report.rejections and not report.added + report.unchanged:
                raise BadInputError("No picture could be used.", report.rejections[0])
            return report

        return Job.of(await info.context.start_job("add pictures", work, files))
