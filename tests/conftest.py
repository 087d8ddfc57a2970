import json
import os
import re
import shutil
import socket
import threading
import time
from contextlib import closing, nullcontext
from dataclasses import dataclass
from pathlib import Path

import httpx
import pytest
from hypothesis import HealthCheck, settings

import cypher
from kg.local.server import LocalServer
from kg.store import Store
from runtime.workspace import Workspace
from teach.services import Services
from teach.state.opening import open_state

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

IN_CI = bool(os.environ.get("CI"))


def need(*programs):
    """Skip where a program is missing, except in CI, which must have them all."""
    if missing := [program for program in programs if not shutil.which(program)]:
        (pytest.fail if IN_CI else pytest.skip)(f"needs {' and '.join(missing)} on the PATH")


@pytest.fixture(autouse=True)
def own_workspace(tmp_path, monkeypatch):
    """No test can reach the developer's own workspace or database."""
    for name in [name for name in os.environ if name.startswith(("NEO4J_", "DANCEKG_"))]:
        if name != "DANCEKG_TEST_DATA":
            monkeypatch.delenv(name)
    monkeypatch.setenv("DANCEKG_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("DANCEKG_LINGER_SECONDS", "0")


@pytest.fixture(scope="session")
def shared_data():
    folder = Path(os.environ.get("DANCEKG_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("the real data sets are absent: set DANCEKG_TEST_DATA")
    return folder


@pytest.fixture(scope="session")
def database_servers(tmp_path_factory):
    """Start a real server of an engine when first asked, and keep it for the whole run."""
    workspace = Workspace.open(tmp_path_factory.mktemp("databases"))
    started = {}

    def server(engine):
        if engine == "neo4j":
            need("java", "mvn")
        if engine not in started:
            local = LocalServer(workspace, engine)
            lease = local.running()
            lease.__enter__()
            started[engine] = (local, lease)
        return started[engine][0]

    yield server
    for local, lease in started.values():
        lease.__exit__(None, None, None)
        local.stop()


def pytest_collection_modifyitems(items):
    def engine(item):
        return item.callspec.params.get("database") if hasattr(item, "callspec") else None

    items[:] = [
        item for item in items if not (item.get_closest_marker("one_engine") and engine(item) == "neo4j")
    ]
    # Together at the start, they fall to one worker, and the other never has to start Neo4j.
    items.sort(key=lambda item: not re.search("neo4j|api_speed|ingest_speed", item.name))


@pytest.fixture(params=["embedded", "neo4j"])
def database(request, database_servers):
    """The address of an empty database, once for each engine unless the test is marked `one_engine`."""
    return empty(database_servers(request.param).address())


def empty(address):
    with Store.connect(address) as store:
        store.write("MATCH (node) DETACH DELETE node")
        # Its indexes stay, so the next connection need not make them again.
        store.write(cypher.query("set_schema_version"), version=max(cypher.migrations()))
    return address


def settings_for(address):
    return {
        f"NEO4J_{name.upper()}": getattr(address, name)
        for name in ("uri", "username", "password", "database")
    }


@pytest.fixture(scope="session")
def shared_cache(tmp_path_factory):
    """One for all workers, so that the starter's descriptions are encoded once."""
    own = tmp_path_factory.getbasetemp()
    (folder := (own.parent if "PYTEST_XDIST_WORKER" in os.environ else own) / "cache").mkdir(exist_ok=True)
    return folder


def share_cache(home, cache):
    workspace = Workspace.open(home)
    if not (home / "cache").exists():
        (home / "cache").symlink_to(cache)
    return workspace


@pytest.fixture(scope="session")
def empty_state(tmp_path_factory):
    """Copying it is quicker than running every migration for each test."""
    workspace = Workspace.open(tmp_path_factory.mktemp("state"))
    open_state(workspace).dispose()
    return workspace.root / "state" / "state.sqlite"


@pytest.fixture
def workspace(tmp_path):
    return Workspace.open(tmp_path / "home")


@pytest.fixture
def services(workspace, database, empty_state):
    if not (state := workspace.folder("state") / empty_state.name).exists():
        shutil.copy(empty_state, state)
    with closing(Services(workspace, lambda: nullcontext(database))) as services:
        yield services


@pytest.fixture
def store(services):
    return services.store


@dataclass
class Outcome:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)


@pytest.fixture
def run(request, capsys, monkeypatch):
    """The command line, in this process. It uses the test's `database`, if the test has one."""
    from dancekg.cli import main

    if "database" in request.fixturenames:
        for name, value in settings_for(request.getfixturevalue("database")).items():
            monkeypatch.setenv(name, value)

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stopped:
            main([str(argument) for argument in arguments])
        return Outcome(stopped.value.code, *capsys.readouterr())

    return run


class GraphQLClient:
    def __init__(self, http, tokens):
        self.http = http
        self.secrets = {role: tokens.create(role, role)[1] for role in ("reader", "teacher", "curator")}

    def __call__(self, query, **options):
        """The data of an answer that has no errors."""
        answer = self.ask(query, **options)
        assert "errors" not in answer, answer["errors"]
        return answer["data"]

    def ask(self, query, role="curator", files=None, **variables):
        """`files` maps a variable to a path, or to a list of paths."""
        headers = {"Authorization": f"Bearer {self.secrets[role]}"}
        if not files:
            return self.http.post(
                "/graphql", json={"query": query, "variables": variables}, headers=headers
            ).json()
        places = {}
        for name, value in files.items():
            several = isinstance(value, list)
            variables[name] = [None] * len(value) if several else None
            places |= {f"{name}.{n}": path for n, path in enumerate(value)} if several else {name: value}
        form = {
            "operations": json.dumps({"query": query, "variables": variables}),
            "map": json.dumps({place: [f"variables.{place}"] for place in places}),
        }
        parts = {place: (path.name, path.read_bytes()) for place, path in places.items()}
        return self.http.post("/graphql", data=form, files=parts, headers=headers).json()

    def finish(self, job_id, role="curator"):
        """Wait for a job, and return its status, result and error."""
        for _ in range(6000):
            job = self(
                "query($id: ID!) { job(id: $id) { status result error errorCode } }", id=job_id, role=role
            )["job"]
            if job["status"] in ("DONE", "FAILED", "CANCELLED"):
                return job
            time.sleep(0.05)
        pytest.fail("the job did not finish")


@pytest.fixture
def server_options():
    from api.options import ServerOptions

    return ServerOptions(requests_per_second=10_000)


@pytest.fixture
def graphql(services, server_options, monkeypatch):
    """A client of the real server, over HTTP on loopback."""
    from api.access.tokens import Tokens
    from api.server import make_server

    monkeypatch.setattr("kg.read.live_graph.MAX_AGE_SECONDS", 0)
    monkeypatch.setattr("api.access.admission.TRUSTED_SECONDS", 0)
    server = make_server(services, server_options)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        with httpx.Client(base_url=url, timeout=120, trust_env=False) as http:
            http.get("/healthz")
            yield GraphQLClient(http, Tokens(services.state))
        server.should_exit = True
        thread.join()
