"""Between a school and the library: offering to it, and going back to what it says."""

import asyncio
from typing import Annotated

import strawberry

from api.access.tokens import Role
from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import Entity
from api.schema.relay import After, Connection, First, Page, by_name
from kg.curation.review_queue import ReviewStatus
from runtime.errors import BadInputError
from teach.library import offers, reverting
from teach.services import Services


@strawberry.type(description="A copy of a source or a figure that your school has offered to the library.")
class Offer:
    id: int = field("Its number in the curators' review queue.")
    status: ReviewStatus = field("What a curator decided.")
    subject: strawberry.ID = field("The id of the source or the figure.")
    name: str = field("The file's name, or the figure's.")
    contents: list[str] = field("All that the curators see: each entity and link.")


@strawberry.type(description="An entity of the library that your school has deleted for itself.")
class DeletedEntity:
    id: strawberry.ID = field("What `revertEntity` takes.")
    label: str = field("Its name, with its style.")


@strawberry.type
class SchoolQueries:
    @strawberry.field(description="What your school has offered to the library, the newest first.")
    async def offers(self, info: Info, first: First = 50, after: After = None) -> Connection[Offer]:
        found = await asyncio.to_thread(offers.offers, _teachers(info))
        return Page.asked(info, first, after).of(
            found, lambda offer: Offer(**vars(offer)), lambda offer: (-offer.id,)
        )

    @strawberry.field(description="What your school has deleted of the library. Everyone else still has it.")
    async def deleted_entities(
        self, info: Info, first: First = 50, after: After = None
    ) -> Connection[DeletedEntity]:
        services = _teachers(info)
        found = await asyncio.to_thread(reverting.deleted_from_library, services)
        label = (await asyncio.to_thread(services.library.catalogue)).label
        return Page.asked(info, first, after).of(
            found, lambda entry: DeletedEntity(id=strawberry.ID(entry.id), label=label(entry)), by_name
        )


@strawberry.type
class SchoolMutations:
    @strawberry.mutation(
        description="Send the curators a copy of a source or a figure. Everyone sees it once they accept."
    )
    async def offer_to_library(
        self,
        info: Info,
        source: Annotated[strawberry.ID | None, argument("A source's id.")] = None,
        figure: Annotated[strawberry.ID | None, argument("A move's id or name.")] = None,
        dry_run: Annotated[
            bool, argument("Send nothing, and tell what would be sent. Its `id` is 0.")
        ] = False,
    ) -> Offer:
        services = _teachers(info)
        if (source is None) == (figure is None):
            raise BadInputError("An offer is of one thing.", "Give either `source` or `figure`.")
        make = offers.draft_of_figure if source is None else offers.draft_of_source
        draft = await asyncio.to_thread(make, services, source or figure or "")
        if dry_run:
            return Offer(**vars(await asyncio.to_thread(draft.as_offer)))
        return Offer(**vars(await asyncio.to_thread(offers.send, services, draft, info.context.caller.name)))

    @strawberry.mutation(description="Take back an offer that is not accepted yet.")
    async def withdraw_offer(self, info: Info, id: Annotated[int, argument("The offer's `id`.")]) -> Offer:
        return Offer(**vars(await asyncio.to_thread(offers.withdraw_offer, _teachers(info), id)))

    @strawberry.mutation(
        description="Undo your school's edits and deletions of an entity of the library. Your own links stay."
    )
    async def revert_entity(self, info: Info, id: Annotated[strawberry.ID, argument("Its id.")]) -> Entity:
        return Entity.of(await asyncio.to_thread(reverting.revert, _teachers(info), id))


def _teachers(info: Info) -> Services:
    info.context.caller.require(Role.TEACHER)
    return info.context.services
