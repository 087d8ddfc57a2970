"""The review queue, merges and sources."""

import asyncio
from collections.abc import Callable
from dataclasses import replace
from operator import itemgetter
from typing import Annotated, Concatenate, ParamSpec, TypeVar

import strawberry

from api.access.tokens import Role
from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import Entity
from api.schema.ingestion import DryRun
from api.schema.jobs import Job
from api.schema.relay import After, Connection, First, Page
from kg.curation.review_queue import ReviewKind, ReviewStatus
from teach.library import curation, merging, offers
from teach.services import Services

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

strawberry.enum(
    ReviewKind, description="A new entity or link, two entities that may be one, or a school's offer."
)
strawberry.enum(ReviewStatus, description="Whether a curator has decided, and how.")

ReviewId = Annotated[int, argument("The review's `id`.")]


@strawberry.type(
    description="A fact or a merge that waits for a curator, and is not in the graph until accepted."
)
class Review:
    id: int = field("Its number, which no other item ever gets.")
    kind: ReviewKind = field("What sort of thing is proposed.")
    status: ReviewStatus = field("What was decided.")
    statement: str = field("What is proposed, in words.")
    reason: str = field("Why it is proposed.")
    evidence: str | None = field("The sentence it came from.")
    confidence: float = field("From 0 to 1.")
    source: str = field("The id of the source that proposed it, or the model.")
    head_id: strawberry.ID = field("The entity, the link's start, or the duplicate.")
    tail_id: strawberry.ID | None = field("The link's end, or what the duplicate joins.")

    @strawberry.field(description="For an offer: each entity and link that it holds, in words.")
    async def contents(self, info: Info) -> list[str]:
        return await _curate(info, offers.contents_of, self.id) if self.kind is ReviewKind.OFFER else []

    @strawberry.field(description="Those of its two ends that are in the graph.")
    async def entities(self, info: Info) -> list[Entity]:
        catalogue = await info.context.catalogue()
        return [Entity.of(end) for end in map(catalogue.get, (self.head_id, self.tail_id or "")) if end]


@strawberry.type(description="A property that gets another value.")
class PropertyChange:
    name: str = field("The property.")
    before: str | None = field("Its value as text, if it had one.")
    after: str | None = field("Its new value as text.")


@strawberry.type(description="Two entities that were made one.")
class Merge:
    merged_id: strawberry.ID = field("The one that went. This id still finds the other.")
    into_id: strawberry.ID = field("The one that stayed.")
    merged_name: str = field("What the one that went was called.")
    into_name: str = field("What the one that stayed was called.")
    changes: list[PropertyChange] = field("From `mergeEntities`: what the one that stays gains.")
    stands_alone: bool = field("From `unmergeEntity`: whether the other is in the graph again.")

    @classmethod
    def of(cls, merge: merging.Merge) -> "Merge":
        changes = [PropertyChange(**vars(each)) for each in merge.changes]
        return replace(cls(**vars(merge)), changes=changes)


@strawberry.type(description="Something that was ingested.")
class Source:
    id: strawberry.ID = field("Its kind, and a name: `syllabus:bronze.xlsx`.")
    credit: str = field("Who made the data, and its terms. Show it where you show the data.")
    entities: int = field("How many entities it speaks of.")
    links: int = field("How many links it asserts.")
    yours: bool = field("Whether your account brought it in.")
    in_library: bool = field("Whether everyone sees it, and not your school alone.")

    @classmethod
    def of(cls, source: curation.SourceSummary, account: str) -> "Source":
        return cls(
            id=strawberry.ID(source.id),
            credit=source.credit,
            entities=source.entities,
            links=source.links,
            yours=account in (source.school, source.uploader),
            in_library=source.school is None,
        )


@strawberry.type
class CurationQueries:
    @strawberry.field(description="The review queue, the likeliest first: the library's, or a teacher's own.")
    async def reviews(
        self,
        info: Info,
        status: Annotated[
            ReviewStatus, argument("Those that wait, or those that were decided.")
        ] = ReviewStatus.PENDING,
        kind: Annotated[ReviewKind | None, argument("Only of this kind.")] = None,
        first: First = 50,
        after: After = None,
    ) -> Connection[Review]:
        page = Page.asked(info, first, after)
        numbers = page.of(await _curate(info, curation.review_ranking, status, kind), itemgetter(1), tuple)
        items = await _curate(info, curation.numbered_reviews, numbers.nodes)
        return numbers.holding([Review(**vars(item)) for item in items])

    @strawberry.field(description="Entities that were merged, by hand or by an ingest, and can be parted.")
    async def merges(self, info: Info, first: First = 50, after: After = None) -> Connection[Merge]:
        page = Page.asked(info, first, after)
        return page.of(await _curate(info, merging.merges), Merge.of, lambda merge: (merge.merged_id,))

    @strawberry.field(description="Where the graph's facts come from.")
    async def sources(self, info: Info) -> list[Source]:
        found = await asyncio.to_thread(curation.sources, info.context.services)
        info.context.spend(len(found))
        return [Source.of(source, info.context.caller.account) for source in found]


@strawberry.type
class CurationMutations:
    @strawberry.mutation(description="Put the fact in the graph, or merge the two entities.")
    async def accept_review(self, info: Info, id: ReviewId) -> Review:
        return Review(**vars(await _curate(info, curation.accept, id)))

    @strawberry.mutation(description="It is never suggested again.")
    async def reject_review(self, info: Info, id: ReviewId) -> Review:
        return Review(**vars(await _curate(info, curation.reject, id)))

    @strawberry.mutation(description="Take back a rejection, so that the item waits again.")
    async def reopen_review(self, info: Info, id: ReviewId) -> Review:
        return Review(**vars(await _curate(info, curation.reopen, id)))

    @strawberry.mutation(description="`into` gains the names, further properties and links of `duplicate`.")
    async def merge_entities(
        self,
        info: Info,
        duplicate: Annotated[strawberry.ID, argument("The entity that goes.")],
        into: Annotated[strawberry.ID, argument("The one that keeps its id, name and values.")],
        dry_run: DryRun = False,
    ) -> Merge:
        return Merge.of(await _curate(info, merging.merge, duplicate, into, dry_run=dry_run))

    @strawberry.mutation(description="Undo a merge.")
    async def unmerge_entity(
        self,
        info: Info,
        merged_id: Annotated[strawberry.ID, argument("The merge's `mergedId`.")],
    ) -> Merge:
        return Merge.of(await _curate(info, merging.unmerge, merged_id))

    @strawberry.mutation(
        description="Take back all that one source said. A teacher can withdraw only her school's."
    )
    async def withdraw_source(
        self,
        info: Info,
        id: Annotated[strawberry.ID, argument("The source's `id`.")],
        dry_run: DryRun = False,
    ) -> Job:
        services, kind = info.context.services, "preview withdrawal" if dry_run else "withdraw"
        if services.school and not any(
            source.id == id and source.school for source in await _curate(info, curation.sources)
        ):
            info.context.caller.require(Role.CURATOR)
        return Job.of(
            await info.context.start_job(kind, lambda _: curation.withdraw(services, id, dry_run=dry_run))
        )


async def _curate(
    info: Info,
    act: Callable[Concatenate[Services, Arguments], Result],
    *arguments: Arguments.args,
    **named: Arguments.kwargs,
) -> Result:
    info.context.caller.require(Role.TEACHER)
    return await asyncio.to_thread(act, info.context.services, *arguments, **named)
