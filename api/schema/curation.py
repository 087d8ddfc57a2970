"""The review queue, merges and sources."""

import asyncio
from collections.abc import Callable
from typing import Concatenate, ParamSpec, TypeVar

import strawberry

from api.context import Info
from api.limits import check_page
from api.schema.jobs import Job
from api.tokens import Role
from kg.review_queue import ReviewKind, ReviewStatus
from teach import curation
from teach.services import Services

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

strawberry.enum(ReviewKind)
strawberry.enum(ReviewStatus)


@strawberry.type(
    description="A fact or a merge that waits for a curator, and is not in the graph until accepted."
)
class Review:
    id: int
    kind: ReviewKind
    status: ReviewStatus
    statement: str = strawberry.field(description="What is proposed, in words.")
    reason: str
    evidence: str | None = strawberry.field(description="The sentence it came from.")
    confidence: float
    source: str
    head_id: strawberry.ID
    tail_id: strawberry.ID | None


@strawberry.type
class Merge:
    merged_id: strawberry.ID
    into_id: strawberry.ID


@strawberry.type(description="Something that was ingested.")
class Source:
    id: strawberry.ID
    credit: str = strawberry.field(
        description="Who made the data, and its terms. Show it where you show the data."
    )
    entities: int
    links: int


@strawberry.type
class CurationQueries:
    @strawberry.field(description="The likeliest first. For curators.")
    async def reviews(
        self,
        info: Info,
        status: ReviewStatus = ReviewStatus.PENDING,
        kind: ReviewKind | None = None,
        first: int = 50,
        offset: int = 0,
    ) -> list[Review]:
        check_page(first, offset)
        return [
            Review(**vars(item))
            for item in await _curate(info, curation.reviews, status, kind, first, offset)
        ]

    @strawberry.field(description="Entities that were merged, by a curator or by an ingest. For curators.")
    async def merges(self, info: Info) -> list[Merge]:
        return [Merge(**vars(merge)) for merge in await _curate(info, curation.merges)]

    @strawberry.field(description="Where the graph's facts come from.")
    async def sources(self, info: Info) -> list[Source]:
        return [
            Source(**vars(source))
            for source in await asyncio.to_thread(curation.sources, info.context.services)
        ]


@strawberry.type
class CurationMutations:
    @strawberry.mutation(description="Put the fact in the graph, or merge the two entities. For curators.")
    async def accept_review(self, info: Info, id: int) -> Review:
        return Review(**vars(await _curate(info, curation.accept, id)))

    @strawberry.mutation(description="It is never suggested again. For curators.")
    async def reject_review(self, info: Info, id: int) -> Review:
        return Review(**vars(await _curate(info, curation.reject, id)))

    @strawberry.mutation(
        description="`into` gains the names, properties and links of `duplicate`. For curators."
    )
    async def merge_entities(self, info: Info, duplicate: strawberry.ID, into: strawberry.ID) -> Merge:
        return Merge(**vars(await _curate(info, curation.merge, duplicate, into)))

    @strawberry.mutation(description="Undo a merge. For curators.")
    async def unmerge_entity(self, info: Info, merged_id: strawberry.ID) -> Merge:
        return Merge(**vars(await _curate(info, curation.unmerge, merged_id)))

    @strawberry.mutation(description="Take back all that one source said. For curators.")
    async def withdraw_source(self, info: Info, id: strawberry.ID) -> Job:
        info.context.caller.require(Role.CURATOR)
        services = info.context.services
        return Job.of(await info.context.start_job("withdraw", lambda _: curation.withdraw(services, id)))


async def _curate(
    info: Info,
    act: Callable[Concatenate[Services, Arguments], Result],
    *arguments: Arguments.args,
    **named: Arguments.kwargs,
) -> Result:
    info.context.caller.require(Role.CURATOR)
    return await asyncio.to_thread(act, info.context.services, *arguments, **named)
