"""Previewing and importing a class list."""

import asyncio
from pathlib import Path
from typing import Annotated, cast

import strawberry
from strawberry.file_uploads import Upload

from api.access.tokens import Role
from api.context import Info
from api.jobs.uploads import with_uploads
from api.schema.describing import argument, field
from api.schema.job_results import ClassListReport
from api.schema.jobs import Job
from teach.learners.ages import AgeBand
from teach.learners.class_lists import Outcome, import_class_list

strawberry.enum(
    Outcome, name="ListedStudentOutcome", description="A student IN_DOUBT is left out until you answer."
)


@strawberry.type(description="A learner whom a row of a class list is, or may be.")
class LearnerCandidate:
    id: strawberry.ID = field("What an answer takes.")
    name: str = field("As it is stored.")
    age_band: AgeBand = field("As it is stored.")
    classes: list[str] = field("The names of their classes.")
    restrictions: list[str] = field("In the teacher's words.")


@strawberry.type(description="One student of a class list, and what importing it would do.")
class ListedStudent:
    row: str = field("Their line, such as 7, or Monday:7 in a file with several tabs.")
    name: str = field("As the list gives it.")
    age_band: AgeBand | None = field("Null if the list gives no age.")
    classes: list[str] = field("The classes that the list puts them in.")
    restrictions: list[str] = field("Those that the list gives.")
    outcome: Outcome = field("What would happen.")
    matches: list[LearnerCandidate] = field("The learner whom they are, or all whom they may be.")
    changes: list[str] = field("What would change, in sentences.")
    kept: list[str] = field("What would stay although the list says otherwise.")


@strawberry.type(description="What importing a class list would do.")
class ClassListPreview:
    report: ClassListReport = field("The counts and remarks.")
    students: list[ListedStudent] = field("In the order of the list.")


@strawberry.input(description="Who a row of a class list is.")
class RowAnswer:
    row: str = field("A `ListedStudent`'s `row`.")
    learner: strawberry.ID | None = field("A learner's id, or null for someone new.", default=None)


ListFile = Annotated[Upload, argument("A CSV or xlsx table with a row for each student.")]
ClassName = Annotated[str | None, argument("The class of the rows that name none.")]
Answers = Annotated[list[RowAnswer] | None, argument("For rows that are in doubt, or wrongly matched.")]


@strawberry.type
class ClassListMutations:
    @strawberry.mutation(description="What `importClassList` would do. Nothing is changed or kept.")
    async def preview_class_list(
        self, info: Info, file: ListFile, class_name: ClassName = None, answers: Answers = None
    ) -> ClassListPreview:
        info.context.caller.require(Role.TEACHER)
        services, viewer = info.context.services, info.context.caller.viewer

        def work(paths: list[Path]) -> object:
            return import_class_list(services, viewer, paths[0], class_name, _by_row(answers), dry_run=True)

        return cast(
            ClassListPreview, await asyncio.to_thread(with_uploads, services.workspace, viewer, [file], work)
        )

    @strawberry.mutation(description="Add or update learners and classes from a class list.")
    async def import_class_list(
        self, info: Info, file: ListFile, class_name: ClassName = None, answers: Answers = None
    ) -> Job:
        services, viewer = info.context.services, info.context.caller.viewer

        def work(paths: list[Path]) -> object:
            return import_class_list(services, viewer, paths[0], class_name, _by_row(answers)).report

        return Job.of(await info.context.start_job("import class list", work, [file]))


def _by_row(answers: list[RowAnswer] | None) -> dict[str, str | None]:
    return {answer.row: answer.learner for answer in answers or ()}
