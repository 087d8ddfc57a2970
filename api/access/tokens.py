"""Who may call the API. Only a token's digest is stored."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from enum import StrEnum
from typing import Any

import sqlalchemy as sa

from runtime.errors import AccessError, BadInputError, NotFoundError
from runtime.files import write_atomically
from runtime.state.database import exclusive
from runtime.workspace import Workspace
from teach.learners.privacy import refuse_if_erased
from teach.state.tables import tokens
from teach.viewer import OWNER, Viewer

SIGN_IN_MINUTES = 30
LONGEST_DAYS = 3650


class Role(StrEnum):
    """Each can do all that those before it can."""

    READER = "reader"
    LEARNER = "learner"
    TEACHER = "teacher"
    CURATOR = "curator"

    def covers(self, other: "Role") -> bool:
        return _RANKS[self] >= _RANKS[other]


_RANKS = {role: rank for rank, role in enumerate(Role)}


@dataclass(frozen=True)
class Caller:
    id: str
    name: str
    role: Role
    account: str
    learner: str | None = None
    revoked: bool = False
    suspended: bool = False
    expires_at: datetime | None = None
    # A student's own link, as against a token that an app holds for him.
    is_link: bool = False

    @property
    def standing(self) -> str:
        """ "revoked", "expired", "off" or "valid"."""
        expired = self.expires_at is not None and self.expires_at <= datetime.now(UTC)
        return "revoked" if self.revoked else "expired" if expired else "off" if self.suspended else "valid"

    def require(self, role: Role) -> None:
        if not self.role.covers(role):
            raise AccessError(
                f"This needs a {role}'s token, and yours is a {self.role}'s.",
                "Ask whoever runs this server for one.",
            )

    @property
    def has_records(self) -> bool:
        return self.role.covers(Role.LEARNER)

    @property
    def viewer(self) -> Viewer:
        """A plain reader is refused, even one whose account has learners."""
        if not self.has_records:
            self.require(Role.TEACHER)
        return Viewer(self.account, self.learner, may_score=not self.is_link)


class Tokens:
    def __init__(self, state: sa.Engine) -> None:
        self._state = state

    def create(
        self, name: str, role: str, *, account: str | None = None, days: float | None = None
    ) -> tuple[Caller, str]:
        """The new caller and its secret, which cannot be shown again. It joins `account`, or starts one."""
        roles = [each for each in Role if each is not Role.LEARNER]
        if role not in roles:
            raise BadInputError(
                f"A token cannot have the role {role!r}.", f"Choose one of: {', '.join(roles)}."
            )
        if account not in (None, OWNER.account) and not self._callers(tokens.c.account == account):
            raise NotFoundError(f"There is no account {account!r}.", "`dancekg token list` shows them.")
        token_id = secrets.token_hex(8)
        caller = Caller(token_id, name, Role(role), account or token_id, expires_at=_expiry(days))
        with self._state.begin() as connection:
            return caller, _add(connection, caller)

    def create_for_learner(
        self, account: str, learner: str, days: float | None = None, *, is_link: bool = False
    ) -> tuple[Caller, str]:
        """A learner has one link, so a new one ends the last."""
        # An operator can list tokens, so a child's name is not put on one.
        name = "student's link" if is_link else "learner"
        caller = Caller(
            secrets.token_hex(8),
            name,
            Role.LEARNER,
            account,
            learner,
            expires_at=_expiry(days),
            is_link=is_link,
        )
        with exclusive(self._state, account) as connection:
            refuse_if_erased(connection, learner)
            if is_link:
                connection.execute(_ending_link(learner))
            return caller, _add(connection, caller)

    def caller(self, secret: str) -> Caller | None:
        return next(iter(self._valid(tokens.c.digest == _digest(secret))), None)

    def valid(self, account: str) -> list[Caller]:
        return self._valid(tokens.c.account == account)

    def link_of(self, learner: str) -> Caller | None:
        return next(iter(self._valid(tokens.c.learner_id == learner, tokens.c.is_link)), None)

    def end_link(self, learner: str) -> None:
        with self._state.begin() as connection:
            connection.execute(_ending_link(learner))

    def enable(self, token_id: str | None = None) -> int:
        """Turn on one token that a restore left off, or all of them. Returns how many."""
        off = tokens.update().where(tokens.c.suspended, ~tokens.c.revoked).values(suspended=False)
        with self._state.begin() as connection:
            count = connection.execute(off if token_id is None else off.filter_by(id=token_id)).rowcount
        if token_id is not None and not count:
            raise NotFoundError(f"No token that is off has the id {token_id!r}.", "List the tokens to see.")
        return count

    def all(self) -> list[Caller]:
        return self._callers()

    def revoke(self, token_id: str, *, account: str | None = None) -> None:
        """The row stays, so that its account can be given a new token."""
        wanted = tokens.update().filter_by(id=token_id, **({"account": account} if account else {}))
        with self._state.begin() as connection:
            if not connection.execute(wanted.values(revoked=True)).rowcount:
                raise NotFoundError(f"No token has the id {token_id!r}.", "List the tokens to see their ids.")

    def owner_secret(self, workspace: Workspace) -> str:
        """A curator's token for whoever can read the workspace, who could make one anyway."""
        file = workspace.root / "owner.token"
        if not file.exists() or self.caller(file.read_text()) is None:
            write_atomically(file, self.create("owner", Role.CURATOR, account=OWNER.account)[1].encode())
        return file.read_text()

    def sign_in_code(self) -> str:
        """Good for one `redeem`, soon, and for nothing else. So it can stand in a link."""
        caller = Caller(secrets.token_hex(8), "owner's browser", Role.CURATOR, OWNER.account)
        with self._state.begin() as connection:
            connection.execute(tokens.delete().where(tokens.c.redeem_by < time.time()))
            return _add(connection, caller, redeem_by=time.time() + SIGN_IN_MINUTES * 60)

    def redeem(self, code: str) -> str | None:
        secret = _new_secret()
        waiting = tokens.update().where(tokens.c.digest == _digest(code), tokens.c.redeem_by > time.time())
        with self._state.begin() as connection:
            changed = connection.execute(waiting.values(digest=_digest(secret), redeem_by=None)).rowcount
        return secret if changed else None

    def _valid(self, *conditions: sa.ColumnElement[bool]) -> list[Caller]:
        return [each for each in self._callers(*conditions) if each.standing == "valid"]

    def _callers(self, *conditions: sa.ColumnElement[bool]) -> list[Caller]:
        wanted = sa.select(tokens).where(tokens.c.redeem_by.is_(None), *conditions)
        with self._state.connect() as connection:
            return [*map(_caller, connection.execute(wanted.order_by(tokens.c.created_at)))]


def _caller(row: sa.Row[Any]) -> Caller:
    role = Role.LEARNER if row.learner_id else Role(row.role)
    expires_at = row.expires_at and row.expires_at.replace(tzinfo=UTC)
    return Caller(
        row.id,
        row.name,
        role,
        row.account,
        row.learner_id,
        row.revoked,
        row.suspended,
        expires_at,
        row.is_link,
    )


def _add(connection: sa.Connection, caller: Caller, redeem_by: float | None = None) -> str:
    secret = _new_secret()
    row = tokens.insert().values(
        id=caller.id,
        name=caller.name,
        role=caller.role.value,
        account=caller.account,
        learner_id=caller.learner,
        digest=_digest(secret),
        redeem_by=redeem_by,
        created_at=datetime.now(UTC),
        expires_at=caller.expires_at,
        is_link=caller.is_link,
    )
    connection.execute(row)
    return secret


def _ending_link(learner: str) -> sa.Update:
    return tokens.update().filter_by(learner_id=learner, is_link=True).values(revoked=True)


def _expiry(days: float | None) -> datetime | None:
    if days is not None and not 0 < days <= LONGEST_DAYS:
        raise BadInputError(
            f"A token cannot last {days:g} days.", f"Give more than 0, and at most {LONGEST_DAYS:,}."
        )
    return None if days is None else datetime.now(UTC) + timedelta(days=days)


def _new_secret() -> str:
    return f"dkg_{secrets.token_urlsafe(32)}"


def _digest(secret: str) -> str:
    # A secret is 256 random bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
