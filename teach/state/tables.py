"""The tables as they are now. Each change to them needs a file in migrations/versions."""

import sqlalchemy as sa

from runtime.state.database import metadata


def _learner_id(*, primary_key: bool = False, nullable: bool = False, index: bool = False) -> sa.Column[str]:
    """The row goes when its learner is erased."""
    key = sa.ForeignKey("learners.id", ondelete="CASCADE")
    return sa.Column(
        "learner_id", sa.String(64), key, primary_key=primary_key, nullable=nullable, index=index
    )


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
    sa.Column("expires_at", sa.DateTime),
    # It came with a backup, and may have been revoked since. The operator can turn it on.
    sa.Column("suspended", sa.Boolean, nullable=False, server_default=sa.false()),
    # It is in a student's own hands, and not an app's.
    sa.Column("is_link", sa.Boolean, nullable=False, server_default=sa.false()),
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


learners = sa.Table(
    "learners",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    sa.Column("account", sa.String(16), nullable=False),
    sa.Column("external_id", sa.Text),
    sa.Column("name", sa.Text, nullable=False),
    sa.Column("age_band", sa.String(16), nullable=False),
    sa.Column("max_load", sa.Float),
    sa.Column("restrictions", sa.JSON, nullable=False),
    sa.Column("approved", sa.JSON, nullable=False),
    sa.Column("created_at", sa.DateTime, nullable=False),
    sa.Column("changed_at", sa.DateTime),
    # A digest of the details that they were added with, by which a repeated request is known.
    sa.Column("added_as", sa.String(64)),
    # Digests of what class lists have said of them, and of lifted restrictions. No list says these again.
    sa.Column("listed", sa.JSON, nullable=False, server_default="[]"),
    # One byte of a digest of their date of birth: it tells namesakes apart, and does not give the date.
    sa.Column("birth_check", sa.String(2)),
    # The teacher's own word on what restrictions rule out.
    sa.Column("rulings", sa.JSON, nullable=False, server_default="[]"),
    sa.UniqueConstraint("account", "external_id", name="one_external_id"),
)

# A digest of each erased learner's id, so that an older backup does not bring them back.
erasures = sa.Table("erasures", metadata, sa.Column("digest", sa.String(64), primary_key=True))

classes = sa.Table(
    "classes",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    sa.Column("account", sa.String(16), nullable=False, index=True),
    sa.Column("name", sa.Text, nullable=False),
)

class_members = sa.Table(
    "class_members",
    metadata,
    sa.Column("class_id", sa.String(64), sa.ForeignKey("classes.id", ondelete="CASCADE"), primary_key=True),
    _learner_id(primary_key=True, index=True),
)

practice = sa.Table(
    "practice",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    _learner_id(),
    sa.Column("key", sa.Text),
    sa.Column("origin", sa.String(16), nullable=False),
    sa.Column("moves", sa.JSON, nullable=False),
    sa.Column("is_sequence", sa.Boolean, nullable=False),
    sa.Column("score", sa.Float, nullable=False),
    sa.Column("faults", sa.JSON, nullable=False),
    sa.Column("note", sa.Text, nullable=False),
    sa.Column("practised_at", sa.DateTime, nullable=False),
    sa.Column("recorded_at", sa.DateTime),
    sa.UniqueConstraint("learner_id", "key", name="one_idempotency_key"),
)

# For apps that keep a copy of the results.
deleted_practice = sa.Table(
    "deleted_practice",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    _learner_id(index=True),
    sa.Column("deleted_at", sa.DateTime, nullable=False),
)

plans = sa.Table(
    "plans",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    sa.Column("account", sa.String(16), nullable=False, index=True),
    _learner_id(nullable=True, index=True),
    sa.Column("class_id", sa.String(64), sa.ForeignKey("classes.id", ondelete="SET NULL")),
    sa.Column("title", sa.Text, nullable=False),
    sa.Column("draft", sa.JSON, nullable=False),
    sa.Column("saved_at", sa.DateTime, nullable=False),
    sa.Column("revision", sa.Integer, nullable=False, server_default="1"),
)

# Whom a routine was made for, and who was in a plan's class when the class was deleted.
made_for = sa.Table(
    "made_for",
    metadata,
    sa.Column("work_id", sa.String(64), primary_key=True),
    _learner_id(primary_key=True, index=True),
)

lesson_shapes = sa.Table(
    "lesson_shapes",
    metadata,
    sa.Column("account", sa.String(16), primary_key=True),
    sa.Column("style_id", sa.Text, primary_key=True),
    sa.Column("parts", sa.JSON, nullable=False),
)

songs = sa.Table(
    "songs",
    metadata,
    sa.Column("account", sa.String(16), primary_key=True),
    sa.Column("title", sa.Text, primary_key=True),
    sa.Column("bpm", sa.Float, nullable=False),
    sa.Column("metre", sa.Integer),
    sa.Column("style_id", sa.Text),
)

takes = sa.Table(
    "takes",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    _learner_id(index=True),
    sa.Column("move_id", sa.Text, nullable=False),
    sa.Column("move_name", sa.Text, nullable=False),
    sa.Column("message", sa.Text, nullable=False),
    sa.Column("sent_at", sa.DateTime, nullable=False),
    sa.Column("file_key", sa.String(36), nullable=False),
    sa.Column("findings", sa.JSON),
    sa.Column("answered_at", sa.DateTime),
)

take_comments = sa.Table(
    "take_comments",
    metadata,
    sa.Column("id", sa.String(64), primary_key=True),
    sa.Column(
        "take_id", sa.String(64), sa.ForeignKey("takes.id", ondelete="CASCADE"), nullable=False, index=True
    ),
    _learner_id(),
    sa.Column("count", sa.Integer),
    sa.Column("seconds", sa.Float),
    sa.Column("text", sa.Text, nullable=False),
    sa.Column("written_at", sa.DateTime, nullable=False),
)
