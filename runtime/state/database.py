"""Open the state, in the workspace's SQLite file or in PostgreSQL, migrated to this release."""

import sqlite3
from pathlib import Path

import sqlalchemy as sa
from filelock import FileLock
from sqlalchemy.engine import ExceptionContext

from runtime.errors import BadInputError, DatabaseError, UnavailableError
from runtime.workspace import Workspace

MIGRATIONS = Path(__file__).with_name("migrations")
# Any number will do, as long as every replica takes the same one.
_MIGRATION_LOCK = 0x444B47
_URL_FIX = "Set DANCEKG_STATE_URL to postgresql://USER:PASSWORD@HOST/DATABASE, or unset it."


def open_state(workspace: Workspace) -> sa.Engine:
    folder = workspace.folder("state")
    with FileLock(folder / "migration.lock"):
        if workspace.state_url:
            return migrated(_postgresql(workspace.state_url))
        return migrated(sqlite_file(folder / "state.sqlite"))


def sqlite_file(path: Path) -> sa.Engine:
    engine = _engine(sa.URL.create("sqlite", database=str(path)), timeout=30)

    @sa.event.listens_for(engine, "connect")
    def configure(connection: sqlite3.Connection, _: object) -> None:
        # Readers never wait for a writer, each commit is synced, and what is erased is overwritten.
        for setting in (
            "journal_mode = WAL",
            "synchronous = FULL",
            "secure_delete = ON",
            "foreign_keys = ON",
        ):
            connection.execute(f"PRAGMA {setting}")

    return engine


def newest_format() -> str:
    return max(file.name.partition("_")[0] for file in (MIGRATIONS / "versions").glob("*.py"))


def format_of(connection: sa.Connection) -> str:
    if not sa.inspect(connection).has_table("alembic_version"):
        return ""
    return connection.scalar(sa.text("SELECT version_num FROM alembic_version")) or ""


def migrated(engine: sa.Engine) -> sa.Engine:
    with engine.connect() as connection:
        version = format_of(connection)
        if version > newest_format():
            raise UnavailableError(
                f"The state in {engine.url.database} has format {version}, from a later release.",
                "Upgrade DanceKG.",
            )
        if version < newest_format():
            _upgrade(connection)
    return engine


def _upgrade(connection: sa.Connection) -> None:
    # Alembic takes long to import, and is rarely needed.
    from alembic import command, config

    if connection.dialect.name == "sqlite":
        # A table is altered by copying and dropping it, which must not cascade.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        # Python's sqlite3 would commit each CREATE TABLE alone, and a kill would leave half a migration.
        connection.exec_driver_sql("BEGIN")
    else:
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_MIGRATION_LOCK)))
    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    command.upgrade(settings, "head")
    connection.commit()
    connection.invalidate()


def _postgresql(address: str) -> sa.Engine:
    try:
        url = sa.make_url(address)
    except (sa.exc.ArgumentError, ValueError) as error:
        raise BadInputError("The address of the state cannot be read.", _URL_FIX) from error
    if url.get_backend_name() not in ("postgresql", "postgres"):
        raise BadInputError(f"The state cannot be kept in {url.get_backend_name()}.", _URL_FIX)
    try:
        # Times are stored in UTC without a zone, and the server converts them to that of the session.
        options = f"{url.query.get('options', '')} -c timezone=UTC"
        return _engine(url.set(drivername="postgresql+psycopg"), connect_timeout=10, options=options)
    except ImportError as error:
        raise UnavailableError(
            "PostgreSQL needs psycopg, which is not installed.",
            'In DanceKG\'s folder, run: pip install ".[postgres]"',
        ) from error


def _engine(url: sa.URL, **connect_args: object) -> sa.Engine:
    is_remote = url.drivername != "sqlite"
    engine = sa.create_engine(url, connect_args=connect_args, hide_parameters=True, pool_pre_ping=is_remote)
    sa.event.listen(engine, "handle_error", _explained)
    return engine


def _explained(context: ExceptionContext) -> Exception | None:
    error, said = context.sqlalchemy_exception, str(context.original_exception).partition("\n")[0]
    if context.is_pre_ping:
        return None
    if isinstance(error, sa.exc.DataError):
        return BadInputError(f"A value cannot be stored: {said}.", "Correct or shorten it.")
    if not isinstance(error, sa.exc.OperationalError):
        return None
    if context.dialect.name == "sqlite":
        return UnavailableError(
            f"The workspace's state file failed: {said}.", "Check the free disk space, then try again."
        )
    return DatabaseError(
        f"PostgreSQL failed: {said}.", "Check that it runs, its free disk space and DANCEKG_STATE_URL."
    )
