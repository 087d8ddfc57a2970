"""Recognising uploaded recordings, and adding them to the graph."""

from dataclasses import replace
from pathlib import Path

import strawberry
from strawberry.file_uploads import Upload

from api.context import Info
from api.schema.jobs import Job
from runtime.errors import BadInputError
from teach.ingesting import IngestSummary, ingest_feeds


@strawberry.type
class RecognitionMutations:
    @strawberry.mutation(description="Tell the style and move of videos or recordings. Nothing is kept.")
    async def recognize(
        self, info: Info, files: list[Upload], dancer: int | None = None, fps: float | None = None
    ) -> Job:
        services = info.context.services

        def work(paths: list[Path]) -> object:
            from ingest.motion import Reading
            from teach.recognition import recognize_files

            results = recognize_files(services, paths, Reading(None, dancer, fps))
            if results and all(result.error for result in results):
                raise BadInputError(f"{paths[0].name} cannot be recognised.", str(results[0].error))
            return [replace(result, file=path.name) for result, path in zip(results, paths, strict=True)]

        return Job.of(await info.context.start_job("recognize", work, files))

    @strawberry.mutation(
        description="Add videos or recordings to the graph. With `move`, they become its references. "
        "`new` adds a move or style that the graph lacks."
    )
    async def ingest_motion(
        self,
        info: Info,
        files: list[Upload],
        move: str | None = None,
        style: str | None = None,
        new: bool = False,
        bpm: float | None = None,
        dancer: int | None = None,
        fps: float | None = None,
    ) -> Job:
        services = info.context.services

        def work(paths: list[Path]) -> IngestSummary:
            from ingest.motion import Reading
            from teach.recognition import recording_feeds

            return ingest_feeds(
                services, recording_feeds(services, paths, Reading(bpm, dancer, fps), move, style, new)
            )

        return Job.of(await info.context.start_job("ingest motion", work, files))

    @strawberry.mutation(description="Import a zip of AIST++: its motions folder, with ignore_list.txt.")
    async def ingest_aistpp(self, info: Info, file: Upload) -> Job:
        services = info.context.services

        def work(paths: list[Path]) -> IngestSummary:
            from teach.recognition import aistpp_feeds

            return ingest_feeds(services, aistpp_feeds(services, paths))

        return Job.of(await info.context.start_job("ingest aistpp", work, [file]))
