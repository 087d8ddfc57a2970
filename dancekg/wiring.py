"""From settings to services. Nothing heavy is imported before it is needed, so --help is instant."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext
from typing import TYPE_CHECKING

from dancekg.output import remark

if TYPE_CHECKING:
    from kg.local.server import LocalServer
    from kg.store import Address
    from runtime.workspace import Workspace
    from teach.services import Services


def open_workspace() -> Workspace:
    from dancekg.settings import read_settings
    from runtime.workspace import Workspace

    settings = read_settings()
    return Workspace.open(settings.dancekg_home, settings.dancekg_state_url.get_secret_value() or None)


def local_server(workspace: Workspace, engine: str | None = None) -> LocalServer:
    """The server of this `engine`, or of the one that the workspace remembers."""
    from dancekg.settings import read_settings
    from kg.local.server import LocalServer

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
    from dancekg.settings import read_settings
    from kg.store import Address

    settings = read_settings()
    if settings.neo4j_uri is None:
        return None
    password = settings.neo4j_password.get_secret_value()
    return Address(settings.neo4j_uri, settings.neo4j_username, password, settings.neo4j_database)


@contextmanager
def open_services(*, to_restore: bool = False) -> Iterator[Services]:
    from teach.services import Services

    workspace = open_workspace()
    if not to_restore:
        workspace.require_whole()

    def database() -> AbstractContextManager[Address]:
        outside = outside_database()
        return nullcontext(outside) if outside else local_server(workspace).running()

    with closing(Services(workspace, database)) as services:
        yield services
