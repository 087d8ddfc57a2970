"""Importing a syllabus."""

from pathlib import Path

import strawberry
from strawberry.file_uploads import Upload

from api.context import Info
from api.schema.jobs import Job
from ingest.syllabus.feed import syllabus_feed
from teach.ingesting import IngestSummary, ingest_uploads


@strawberry.type
class IngestionMutations:
    @strawberry.mutation(
        description="Import a CSV or xlsx. It replaces this token's last upload of that name."
    )
    async def ingest_syllabus(self, info: Info, file: Upload, style: str | None = None) -> Job:
        services, caller = info.context.services, info.context.caller

        def work(paths: list[Path]) -> IngestSummary:
            feed = syllabus_feed(paths[0], services.catalogue(), style)
            return ingest_uploads(services, [feed], caller.id)

        return Job.of(await info.context.start_job("ingest syllabus", work, [file]))
