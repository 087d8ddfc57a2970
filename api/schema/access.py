"""Who the caller is, and the tokens of their account."""

import asyncio
from datetime import datetime
from typing import Annotated

import strawberry

from api.access.tokens import Caller, Role, Tokens
from api.context import Info
from api.schema.describing import argument, field
from api.schema.relay import After, Connection, First, Page, by_name

strawberry.enum(Role, description="Each role can do all that those before it can.")


@strawberry.type(description="A token, without its secret.")
class Token:
    id: strawberry.ID = field("What `revokeToken` takes.")
    name: str = field("Who or what it is for.")
    role: Role = field("What it may do.")
    learner_id: strawberry.ID | None = field("The learner that it is scoped to.")
    expires_at: datetime | None = field("Null if it lasts until it is revoked.")

    @classmethod
    def of(cls, caller: Caller) -> "Token":
        learner = strawberry.ID(caller.learner) if caller.learner else None
        return cls(
            id=strawberry.ID(caller.id),
            name=caller.name,
            role=caller.role,
            learner_id=learner,
            expires_at=caller.expires_at,
        )


@strawberry.type
class AccessQueries:
    @strawberry.field(description="The token that this request carries.")
    def viewer(self, info: Info) -> Token:
        return Token.of(info.context.caller)

    @strawberry.field(description="The valid tokens of your account, your learners' included. For teachers.")
    async def tokens(self, info: Info, first: First = 50, after: After = None) -> Connection[Token]:
        info.context.caller.require(Role.TEACHER)
        found = await asyncio.to_thread(_tokens(info).valid, info.context.caller.account)
        return Page.asked(info, first, after).of(sorted(found, key=by_name), Token.of, by_name)


@strawberry.type
class AccessMutations:
    @strawberry.mutation(description="End this token, or as a teacher any other of your account.")
    async def revoke_token(
        self, info: Info, id: Annotated[strawberry.ID, argument("The token's id.")]
    ) -> strawberry.ID:
        caller = info.context.caller
        if id != caller.id:
            caller.require(Role.TEACHER)
        await asyncio.to_thread(_tokens(info).revoke, id, account=caller.account)
        return id


def _tokens(info: Info) -> Tokens:
    return Tokens(info.context.services.state)
