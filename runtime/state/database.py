"""Open the workspace's SQLite database, migrated to this release."""

from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock

from runtime.errors import UnavailableError
from runtime.workspace import Workspace

MIGRATIONS = Path(__file__).with_name("migrations")


def open_state(workspace: Workspace) -> sa.Engine:
    folder = workspace.folder("state")
    url = sa.URL.create("sqlite", database=str(folder / "state.sqlite"))
    engine = sa.create_engine(url, connect_args={"timeout": 30})
    newest = max(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("*.py"))
    with FileLock(folder / "migration.lock"), engine.begin() as connection:
        version = _version(connection)
        if version > newest:
            raise UnavailableError(
                f"{url.database} has format {version}, from a later release.", "Upgrade DanceKG."
            )
        if version < newest:
            _upgrade(connection)
    return engine


def _version(connection: sa.Connection) -> str:
    if not sa.inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""


def _upgrade(connection: sa.Connection) -> None:
    # Alembic takes long to import, and is rarely needed.
    from alembic import command, config

    # Python's sqlite3 would commit each CREATE TABLE alone, and a kill would leave half a migration.
    connection.exec_driver_sql("BEGIN")
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")
