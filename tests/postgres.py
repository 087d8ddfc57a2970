"""A real PostgreSQL on loopback, for the tests that import these fixtures."""

import os
import shutil
import socket
import subprocess
import tempfile
import uuid
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psycopg

from tests.conftest import need

PASSWORD = "a-test-password"


@contextmanager
def running_postgres():
    # Debian keeps the server's programs off the PATH.
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    if not debian:
        need("initdb")
    programs = Path(debian[-1] if debian else shutil.which("initdb")).parent
    # PostgreSQL refuses to run as root.
    user = "nobody" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder, socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
        probe.close()
        Path(folder, "password").write_text(PASSWORD)
        if user:
            shutil.chown(folder, user)

        def call(program, *arguments):
            command = [programs / program, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        call(
            "initdb",
            "-U",
            "dancekg",
            "-A",
            "scram-sha-256",
            "--pwfile=password",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        )
        # A zone far from UTC shows any time that is converted by mistake.
        settings = f"-h 127.0.0.1 -p {port} -k '' -c timezone=Asia/Tokyo"
        call("pg_ctl", "-l", "log", "-o", settings, "start")
        try:
            yield f"postgresql://dancekg:{PASSWORD}@127.0.0.1:{port}", call
        finally:
            call("pg_ctl", "-m", "immediate", "stop")


@cache
def _server(config):
    server = running_postgres()
    started = server.__enter__()
    config.add_cleanup(lambda: server.__exit__(None, None, None))
    return started


def new_database(request):
    """The URL of an empty database, on a server that lasts for the whole run."""
    url, name = _server(request.config)[0], f"test_{uuid.uuid4().hex}"
    with psycopg.connect(f"{url}/postgres", autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
    return f"{url}/{name}"


def restart(request):
    _server(request.config)[1]("pg_ctl", "-l", "log", "-m", "immediate", "restart")
