"""Following long work."""

import asyncio

import strawberry
from strawberry.scalars import JSON

from api.context import Info
from api.jobs import JobState, JobStatus

strawberry.enum(JobStatus)


@strawberry.type(description="Work in the background. Only the token that started it can see it, for a week.")
class Job:
    id: strawberry.ID
    kind: str
    status: JobStatus
    stage: str | None = strawberry.field(description="What it is doing now.")
    progress: float | None = strawberry.field(description="The share of this stage that is done, if known.")
    result: JSON | None = strawberry.field(description="What the matching command prints with --json.")
    error: str | None = strawberry.field(description="The cause and the fix, if it failed.")

    @classmethod
    def of(cls, state: JobState) -> "Job":
        return cls(**vars(state))


@strawberry.type
class JobQueries:
    @strawberry.field(description="Ask again until its status is DONE or FAILED.")
    async def job(self, info: Info, id: strawberry.ID) -> Job:
        return Job.of(await asyncio.to_thread(info.context.jobs.get, info.context.caller, id))
