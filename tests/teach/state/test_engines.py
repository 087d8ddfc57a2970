from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from api.access.tokens import Tokens
from runtime.errors import BadInputError
from runtime.state.database import metadata
from runtime.workspace import Workspace
from teach.state.opening import open_state
from teach.state.tables import tokens
from tests import postgres


def test_sqlite_syncs_each_commit_and_lets_readers_past_a_writer(workspace):
    state = open_state(workspace)
    Tokens(state).create("before", "reader")
    with state.connect() as writer, state.connect() as reader:
        assert writer.exec_driver_sql("PRAGMA synchronous").scalar() == 2
        assert writer.exec_driver_sql("PRAGMA foreign_keys").scalar() == 1
        writer.exec_driver_sql("BEGIN EXCLUSIVE")
        writer.execute(tokens.delete())
        reader.exec_driver_sql("PRAGMA busy_timeout = 0")
        assert reader.scalars(sa.select(tokens.c.name)).all() == ["before"]


def test_replicas_that_start_together_migrate_postgresql_once(request, tmp_path):
    url = postgres.new_database(request)
    with ThreadPoolExecutor() as pool:
        engines = list(pool.map(lambda name: open_state(Workspace.open(tmp_path / name, url)), "abc"))
    with engines[0].connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    assert not list(tmp_path.rglob("*.sqlite"))


def test_postgresql_keeps_utc_refuses_nul_and_may_crash_between_requests(request, tmp_path):
    state = open_state(Workspace.open(tmp_path, postgres.new_database(request)))
    secret = Tokens(state).create("app", "reader")[1]
    with pytest.raises(BadInputError, match="NUL"):
        Tokens(state).create("a\0b", "reader")
    postgres.restart(request)
    assert Tokens(state).caller(secret).name == "app"
    with state.connect() as connection:
        created = connection.scalar(sa.select(tokens.c.created_at)).replace(tzinfo=UTC)
    assert abs((datetime.now(UTC) - created).total_seconds()) < 3600


def test_a_bad_address_is_explained_without_its_password(request, run, monkeypatch):
    url = postgres.new_database(request)
    for address, cause in (
        (url.replace(postgres.PASSWORD, "wrong-secret"), "password authentication failed"),
        (url.replace("postgresql", "mysql"), "cannot be kept in mysql"),
        ("wrong-secret", "cannot be read"),
    ):
        monkeypatch.setenv("DANCEKG_STATE_URL", address)
        refused = run("token", "list")
        assert refused.code == 1 and cause in refused.err and "DANCEKG_STATE_URL" in refused.err
        assert "wrong-secret" not in refused.err and postgres.PASSWORD not in refused.err
