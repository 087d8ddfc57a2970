"""Importing files, or seeing first what that would change."""

from collections.abc import Sequence
from typing import Annotated

import strawberry
from strawberry.file_uploads import Upload

from api.access.tokens import Role
from api.context import Info
from api.schema.arguments import Bpm, Dancer, Fps, Recordings
from api.schema.describing import argument, field
from api.schema.jobs import Job
from api.schema.notes import NotesCorrections
from runtime.errors import BadInputError
from teach.library.importing.file_kinds import FileKind
from teach.library.importing.uploads import ImportOptions, import_uploads

DryRun = Annotated[bool, argument("Change nothing. The result tells what would change, by name.")]
Restore = Annotated[bool, argument("Bring back what was deleted by hand of this source.")]
Style = Annotated[str | None, argument("The style of whatever in the files names none.")]
Credit = Annotated[str, argument("Who made the data, and its terms. Exports repeat it.")]
Move = Annotated[str | None, argument("The move that recordings show. They become its references.")]
New = Annotated[bool, argument("Add `move` or `style` if the graph lacks it.")]
File = Annotated[Upload, argument("It replaces an earlier version of itself.")]


@strawberry.input(description="An answer to one of the `questions` in a preview's result.")
class ImportAnswer:
    question: strawberry.ID = field("The question's `id`.")
    answer: bool = field("True for what its `yes` says, and false for its `no`.")


@strawberry.type
class IngestionMutations:
    @strawberry.mutation(
        description="Import syllabi, notes, books, lists of videos, captions, RDF and recordings, in any "
        "mixture. Nothing is fetched."
    )
    async def ingest(
        self,
        info: Info,
        files: Annotated[list[Upload], argument("Each replaces an earlier version of itself.")],
        kind: Annotated[FileKind | None, argument("What they all hold. By default each file tells.")] = None,
        style: Style = None,
        credit: Credit = "",
        move: Move = None,
        new: New = False,
        bpm: Bpm = None,
        dancer: Dancer = None,
        fps: Fps = None,
        restore: Restore = False,
        dry_run: DryRun = False,
        answers: Annotated[
            list[ImportAnswer] | None,
            argument("A question without one keeps the answer that the preview gave."),
        ] = None,
        replace: Annotated[
            bool, argument("Replace your last upload of each name, however unlike it is.")
        ] = False,
        corrections: Annotated[
            NotesCorrections | None, argument("Where a preview misunderstood notes.")
        ] = None,
    ) -> Job:
        given = {str(each.question): each.answer for each in answers or ()}
        options = ImportOptions(
            style,
            credit,
            move,
            new,
            bpm,
            dancer,
            fps,
            kind,
            restore,
            dry_run,
            given,
            replace,
            corrections=corrections.given() if corrections else None,
        )
        return await _start(info, files, options)

    @strawberry.mutation(description="Import a syllabus: a CSV or xlsx with a row for each figure.")
    async def ingest_syllabus(
        self, info: Info, file: File, style: Style = None, dry_run: DryRun = False
    ) -> Job:
        return await _start(info, [file], ImportOptions(style, kind=FileKind.SYLLABUS, dry_run=dry_run))

    @strawberry.mutation(
        description="Import a PDF, EPUB, DOCX, HTML, Markdown or text book. Unsure facts wait for review."
    )
    async def ingest_textbook(
        self, info: Info, file: File, style: Style = None, dry_run: DryRun = False
    ) -> Job:
        return await _start(info, [file], ImportOptions(style, kind=FileKind.BOOK, dry_run=dry_run))

    @strawberry.mutation(description="Import a zip of AIST++: its motions folder, with ignore_list.txt.")
    async def ingest_aistpp(self, info: Info, file: File, dry_run: DryRun = False) -> Job:
        return await _start(info, [file], ImportOptions(kind=FileKind.AISTPP, dry_run=dry_run))

    @strawberry.mutation(
        description="Add recordings to the graph. Their skeletons are kept, and no video is."
    )
    async def ingest_motion(
        self,
        info: Info,
        files: Recordings,
        move: Move = None,
        style: Style = None,
        new: New = False,
        bpm: Bpm = None,
        dancer: Dancer = None,
        fps: Fps = None,
        dry_run: DryRun = False,
    ) -> Job:
        options = ImportOptions(style, "", move, new, bpm, dancer, fps, FileKind.RECORDING, dry_run=dry_run)
        return await _start(info, files, options)


async def _start(info: Info, files: Sequence[object], options: ImportOptions) -> Job:
    services, caller = info.context.services, info.context.caller
    caller.require(Role.TEACHER)
    if not files:
        raise BadInputError("There is nothing to import.", "Give at least one file.")
    job = await info.context.start_job(
        "preview import" if options.dry_run else "import",
        lambda paths: import_uploads(services, paths, caller.viewer.account, options),
        files,
    )
    return Job.of(job)
