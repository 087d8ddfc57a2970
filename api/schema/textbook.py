"""Importing a book."""

from pathlib import Path

import strawberry
from strawberry.file_uploads import Upload

from api.context import Info
from api.schema.jobs import Job
from teach.ingesting import IngestSummary, ingest_uploads


@strawberry.type
class TextbookMutations:
    @strawberry.mutation(
        description="Import a PDF, EPUB, DOCX, HTML, Markdown or text book. Unsure facts wait for review."
    )
    async def ingest_textbook(self, info: Info, file: Upload, style: str | None = None) -> Job:
        services, caller = info.context.services, info.context.caller

        def work(paths: list[Path]) -> IngestSummary:
            from ingest.textbook.feed import textbook_feeds
            from ingest.textbook.knowledge import Knowledge

            knowledge = Knowledge.read(services.store, services.catalogue())
            feeds = textbook_feeds(paths, knowledge, services.workspace, style)
            return ingest_uploads(services, feeds, caller.id)

        return Job.of(await info.context.start_job("ingest textbook", work, [file]))
