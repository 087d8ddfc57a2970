"""The tables as they are now. Each change to them needs a file in migrations/versions."""

import sqlalchemy as sa

metadata = sa.MetaData()

tokens = sa.Table(
    "tokens",
    metadata,
    sa.Column("id", sa.String(16), primary_key=True),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("role", sa.String(16), nullable=False),
    sa.Column("digest", sa.String(64), nullable=False, unique=True),
    sa.Column("created_at", sa.DateTime, nullable=False),
    sa.Column("account", sa.String(16), nullable=False, server_default=""),
    sa.Column("learner_id", sa.String(64)),
    sa.Column("revoked", sa.Boolean, nullable=False, server_default=sa.false()),
    # Set while the row is a sign-in code and not yet a token. In seconds since 1970, as `heartbeat` is.
    sa.Column("redeem_by", sa.Float),
)

jobs = sa.Table(
    "jobs",
    metadata,
    sa.Column("id", sa.String(32), primary_key=True),
    sa.Column("owner", sa.String(16), nullable=False),
    sa.Column("kind", sa.Text, nullable=False),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("result", sa.JSON),
    sa.Column("error", sa.Text),
    sa.Column("created_at", sa.DateTime, nullable=False),
    sa.Column("learner_id", sa.String(64)),
    sa.Column("stage", sa.Text),
    sa.Column("progress", sa.Float),
    sa.Column("error_code", sa.String(32)),
    sa.Column("heartbeat", sa.Float, nullable=False, server_default="0"),
    sa.Index("jobs_of_owner", "owner", "created_at"),
)

reviews = sa.Table(
    "reviews",
    metadata,
    sa.Column("id", sa.Integer, primary_key=True),
    sa.Column("key", sa.Text, nullable=False, unique=True),
    sa.Column("kind", sa.String(16), nullable=False),
    sa.Column("status", sa.String(16), nullable=False),
    sa.Column("source", sa.Text, nullable=False),
    sa.Column("reason", sa.Text, nullable=False),
    sa.Column("confidence", sa.Float, nullable=False),
    sa.Column("head_id", sa.Text, nullable=False),
    sa.Column("tail_id", sa.Text, nullable=False),
    sa.Column("fact", sa.JSON),
    # A number that a curator noted down must never come to mean another item.
    sqlite_autoincrement=True,
)
