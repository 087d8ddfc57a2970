"""From settings to services."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext

from dancekg.output import remark
from dancekg.settings import read_settings
from kg.local.server import LocalServer
from kg.store import Address
from runtime.workspace import Workspace
from teach.services import Services


def open_workspace() -> Workspace:
    settings = read_settings()
    return Workspace.open(settings.dancekg_home, settings.dancekg_state_url.get_secret_value() or None)


def local_server(workspace: Workspace, engine: str | None = None) -> LocalServer:
    """The server of this `engine`, or of the one that the workspace remembers."""
    engine = engine or workspace.recall("database") or "embedded"
    return LocalServer(workspace, engine, read_settings().dancekg_linger_seconds)


def choose_local_server(engine: str | None) -> LocalServer:
    """Make `engine` the workspace's database, once it has shown that it starts."""
    workspace = open_workspace()
    previous, chosen = local_server(workspace), local_server(workspace, engine)
    if chosen.engine is not previous.engine:
        previous.stop()
        with chosen.running():
            workspace.remember("database", chosen.engine.name)
        if previous.password_file.exists():
            remark(
                f"Each database has its own graph. The {previous.engine.name} one stays on disk, "
                f"and `dancekg db start {previous.engine.name}` goes back to it."
            )
    return chosen


def outside_database() -> Address | None:
    settings = read_settings()
    if settings.neo4j_uri is None:
        return None
    password = settings.neo4j_password.get_secret_value()
    return Address(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database)


@contextmanager
def open_services(*, to_restore: bool = False) -> Iterator[Services]:
    workspace = open_workspace()
    if not to_restore:
        workspace.require_whole()

    def database() -> AbstractContextManager[Address]:
        outside = outside_database()
        return nullcontext(outside) if outside else local_server(workspace).running()

    with closing(Services(workspace, database)) as services:
        yield services
