"""Following long work."""

import asyncio
from collections.abc import AsyncGenerator
from contextlib import suppress
from datetime import datetime
from typing import Annotated, Any, cast

import strawberry
from strawberry.scalars import JSON

from api.context import Info
from api.jobs.outputs import outputs_in
from api.jobs.runner import JobState, JobStatus
from api.schema.describing import argument, field
from api.schema.job_results import (
    ClassListReport,
    Comparison,
    ImportReport,
    Recognition,
    RecordingLoad,
    with_attributes,
)
from api.schema.relay import After, Connection, First, Node, Page, newest_first, resolves_nodes
from api.schema.routine_types import Routine, routine_store
from runtime.errors import NotFoundError

strawberry.enum(JobStatus, description="A job ends as DONE, FAILED or CANCELLED.")

JobId = Annotated[strawberry.ID, argument("The id that the mutation returned.")]
POLL_SECONDS = 0.2
RESULT_COST = 200
_IMPORTS = ("import", "preview import", "withdraw", "preview withdrawal")


@strawberry.type(description="A file that a job made.")
class JobFile:
    name: str = field("Such as routine.mp4.")
    path: str = field("GET it with your token.")


@strawberry.type(
    description="Work in the background. Only the account that started it can see it, for a week."
)
class Job(Node):
    kind: str = field("Such as compare or train.")
    status: JobStatus = field("How far it is.")
    created_at: datetime = field("When it was submitted.")
    stage: str | None = field("What it is doing now.")
    progress: float | None = field("The share of this stage that is done, if known.")
    error: str | None = field("The cause and the fix, if it failed.")
    error_code: str | None = field("One of the codes of `extensions.code`, if it failed.")

    @classmethod
    def of(cls, state: JobState) -> "Job":
        return cls(**vars(state))

    async def _stored(self, info: Info) -> Any:
        if self.status is not JobStatus.DONE:
            return None
        # A result can hold a whole dance.
        info.context.spend(RESULT_COST)
        return await asyncio.to_thread(info.context.jobs.result, info.context.caller.viewer, self.id)

    async def _typed(self, info: Info, *kinds: str) -> Any:
        return with_attributes(await self._stored(info)) if self.kind in kinds else None

    @strawberry.field(description="What the matching command prints with --json, once it is DONE.")
    async def result(self, info: Info) -> JSON | None:
        return JSON(await self._stored(info))

    @strawberry.field(description="The result of `compare`.")
    async def comparison(self, info: Info) -> Comparison | None:
        return cast(Comparison | None, await self._typed(info, "compare"))

    @strawberry.field(description="The result of `ingest` and its kin, and of `withdrawSource`.")
    async def import_report(self, info: Info) -> ImportReport | None:
        return cast(ImportReport | None, await self._typed(info, *_IMPORTS))

    @strawberry.field(description="The result of `importClassList`.")
    async def class_list_report(self, info: Info) -> ClassListReport | None:
        return cast(ClassListReport | None, await self._typed(info, "import class list"))

    @strawberry.field(description="The result of `scoreLoad`.")
    async def load(self, info: Info) -> RecordingLoad | None:
        return cast(RecordingLoad | None, await self._typed(info, "load"))

    @strawberry.field(description="The result of `recognize`: one for each file.")
    async def recognitions(self, info: Info) -> list[Recognition] | None:
        return cast(list[Recognition] | None, await self._typed(info, "recognize"))

    @strawberry.field(description="The routine that it made, changed or exported, as that is now.")
    async def routine(self, info: Info) -> Routine | None:
        if self.kind in ("choreograph", "redo phrase", "export routine") and (
            made := await self._stored(info)
        ):
            with suppress(NotFoundError):
                return Routine.of(await asyncio.to_thread(routine_store(info).summary, made["id"]))
        return None

    @strawberry.field(description="The files that it made, once it is DONE.")
    async def files(self, info: Info) -> list[JobFile]:
        if self.kind in ("compare", *_IMPORTS):
            # These make none, and their results are the largest to read.
            return []
        workspace, viewer = info.context.services.workspace, info.context.caller.viewer
        found = await asyncio.to_thread(outputs_in, workspace, viewer, await self._stored(info))
        return [JobFile(name=file.name, path=path) for path, file in found.items()]


async def _state(info: Info, job_id: str) -> JobState:
    return await asyncio.to_thread(info.context.jobs.get, info.context.caller.viewer, job_id)


@resolves_nodes("job")
async def _job(info: Info, job_id: str) -> Job:
    return Job.of(await _state(info, job_id))


@strawberry.type
class JobQueries:
    @strawberry.field(description="One of your jobs. The subscription of this name follows it to its end.")
    async def job(self, info: Info, id: JobId) -> Job:
        return await _job(info, id)

    @strawberry.field(description="Your jobs, the newest first.")
    async def jobs(self, info: Info, first: First = 20, after: After = None) -> Connection[Job]:
        page, viewer = Page.asked(info, first, after), info.context.caller.viewer
        states = await asyncio.to_thread(info.context.jobs.newest, viewer)
        info.context.spend(len(states) // 100)
        return page.of(states, Job.of, lambda job: newest_first(job.created_at, job.id))


@strawberry.type
class JobMutations:
    @strawberry.mutation(description="A running job stops within moments, unless it ends first.")
    async def cancel_job(self, info: Info, id: JobId) -> Job:
        return Job.of(await asyncio.to_thread(info.context.jobs.cancel, info.context.caller.viewer, id))


@strawberry.type
class JobSubscriptions:
    @strawberry.subscription(description="A job now, and after each change until it ends.")
    async def job(self, info: Info, id: JobId) -> AsyncGenerator[Job, None]:
        last = None
        while last is None or not last.finished:
            await asyncio.sleep(POLL_SECONDS if last else 0)
            if (state := await _state(info, id)) != last:
                last = state
                yield Job.of(state)
