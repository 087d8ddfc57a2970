"""Recordings, in a form that a browser can play."""

import asyncio
from typing import Annotated

import strawberry
from strawberry.scalars import JSON

from api.access.tokens import Role
from api.context import Info
from api.schema.describing import argument, field
from api.schema.entities import Entity, StyleArgument
from api.schema.relay import After, Connection, First, Page, descending
from api.schema.search import find_entry
from motion.formats.playable import playable
from teach.library import recording_changes, recordings

# About ten motions a request.
MOTION_COST = 2000


@strawberry.type(description="A dancer's recorded motion.")
class Recording:
    stored: strawberry.Private[recordings.Recording]
    entity: Entity = field("Its entity, whose properties hold its tempo and credit.")

    @strawberry.field(
        description="`fps`, `seconds`, `beats` (or null) and `joints`: base64 of little-endian int16, "
        "frames × 24 × 3 in SMPL's order with y up, in steps of `unit` metres. -32768 is a missing point. "
        "`guessed` is null, or base64 of 3 bytes a frame with a bit set for each joint that was not seen."
    )
    async def motion(self, info: Info) -> JSON:
        info.context.spend(MOTION_COST)
        return JSON(await asyncio.to_thread(lambda: playable(self.stored.motion(info.context.services))))


@strawberry.type
class RecordingQueries:
    @strawberry.field(
        description="The recordings of a move or a style. A move's first is the reference that students are "
        "compared with. A recording gives itself."
    )
    async def recordings(
        self,
        info: Info,
        of: Annotated[str, argument("A name, alias or id.")],
        style: StyleArgument = None,
        first: First = 20,
        after: After = None,
    ) -> Connection[Recording]:
        page, entry = Page.asked(info, first, after), await find_entry(info, of, style=style)
        found = await asyncio.to_thread(recordings.recordings_of, info.context.services, entry)
        return page.of(
            found,
            lambda stored: Recording(stored=stored, entity=Entity.of(stored.entry)),
            lambda stored: (*descending(*stored.precedence), stored.entry.id),
        )


@strawberry.type
class RecordingMutations:
    @strawberry.mutation(
        description="Make a recording its move's reference. Until one is chosen, the newest is. "
        "`deleteEntity` removes one."
    )
    async def choose_reference(
        self,
        info: Info,
        recording: Annotated[strawberry.ID, argument("The recording's id.")],
    ) -> Entity:
        info.context.caller.require(Role.TEACHER)
        services = info.context.services
        return Entity.of(await asyncio.to_thread(recording_changes.choose_reference, services, recording))
