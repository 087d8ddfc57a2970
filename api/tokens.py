"""Who may call the API. Only a token's digest is stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

import sqlalchemy as sa

from runtime.errors import AccessError, BadInputError, NotFoundError
from runtime.files import write_atomically
from runtime.state.tables import tokens
from runtime.workspace import Workspace


class Role(StrEnum):
    """Each can do all that those before it can."""

    READER = "reader"
    TEACHER = "teacher"
    CURATOR = "curator"

    def covers(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


@dataclass(frozen=True)
class Caller:
    id: str
    name: str
    role: Role

    def require(self, role: Role) -> None:
        if not self.role.covers(role):
            raise AccessError(
                f"This needs a {role} token, and yours is a {self.role}'s.",
                f"Ask for one: dancekg token create NAME --role {role}",
            )


class Tokens:
    def __init__(self, state: sa.Engine) -> None:
        self._state = state

    def create(self, name: str, role: str) -> tuple[Caller, str]:
        """The new caller and its secret, which cannot be shown again."""
        if role not in list(Role):
            raise BadInputError(f"There is no role {role!r}.", f"Choose one of: {', '.join(Role)}.")
        caller, secret = Caller(secrets.token_hex(4), name, Role(role)), f"dkg_{secrets.token_urlsafe(32)}"
        row = vars(caller) | {"digest": _digest(secret), "created_at": datetime.now(UTC)}
        with self._state.begin() as connection:
            connection.execute(tokens.insert(), row)
        return caller, secret

    def caller(self, secret: str) -> Caller | None:
        return next(iter(self._callers(tokens.c.digest == _digest(secret))), None)

    def all(self) -> list[Caller]:
        return self._callers(sa.true())

    def revoke(self, token_id: str) -> None:
        with self._state.begin() as connection:
            if not connection.execute(tokens.delete().filter_by(id=token_id)).rowcount:
                raise NotFoundError(
                    f"No token has the id {token_id!r}.", "`dancekg token list` shows the ids."
                )

    def owner_secret(self, workspace: Workspace) -> str:
        """A curator's token for whoever can read the workspace, who could make one anyway."""
        file = workspace.root / "owner.token"
        if not file.exists() or self.caller(file.read_text()) is None:
            write_atomically(file, self.create("owner", Role.CURATOR)[1].encode())
        return file.read_text()

    def _callers(self, condition: sa.ColumnElement[bool]) -> list[Caller]:
        with self._state.connect() as connection:
            rows = connection.execute(sa.select(tokens).where(condition).order_by(tokens.c.created_at))
            return [Caller(row.id, row.name, Role(row.role)) for row in rows]


def _digest(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
