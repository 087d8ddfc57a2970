"""Two servers on one Neo4j, one PostgreSQL and one folder answer as a single process does."""

import copy
import io
import os
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager

import httpx
import numpy as np
import pytest
from filelock import FileLock

from api.access.tokens import Tokens
from runtime.workspace import Workspace
from teach.state.opening import open_state
from tests import postgres
from tests.conftest import GraphQLClient
from tests.graphs import SYLLABUS, sheet, snapshot
from tests.motion.synthetic import dance

INGEST = "mutation($file: Upload!) { job: ingestSyllabus(file: $file) { id } }"
CONVERT = "mutation($file: Upload!) { job: convertMotion(file: $file, to: NPZ) { id } }"
PRACTISE = """mutation($key: String!) {
    recordPractice(learner: "Ada", moves: ["Whisk"], score: 70, note: $key, idempotencyKey: $key) { id } }"""


def eventually(condition):
    deadline = time.monotonic() + 60
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return result


@contextmanager
def replicas(workspace, address):
    environment = os.environ | {
        "DANCEKG_HOME": str(workspace.root),
        "DANCEKG_STATE_URL": workspace.state_url,
        # Through the driver's routing, as for a cluster.
        "NEO4J_URI": address.uri.replace("bolt://", "neo4j://"),
        "NEO4J_PASSWORD": address.password,
    }
    with ExitStack() as running:
        servers, clients = [], []
        for _ in range(2):
            command = [sys.executable, "-m", "dancekg", "serve", "--port", "0"]
            servers.append(
                running.enter_context(
                    subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True)
                )
            )
            running.callback(servers[-1].kill)
        for server in servers:
            url = next(
                found[1] for line in server.stderr if (found := re.search(r"(http://\S+)/graphql", line))
            )
            threading.Thread(target=server.stderr.read, daemon=True).start()
            clients.append(running.enter_context(httpx.Client(base_url=url, timeout=120, trust_env=False)))
        one = GraphQLClient(clients[0], Tokens(open_state(workspace)))
        other = copy.copy(one)
        other.http = clients[1]
        yield one, other


def a_day(one, other, workspace, folder):
    """Whatever is begun on `one` is read or ended on `other`."""
    seen = {}

    def ingest(first, second, file):
        job = second.finish(first(INGEST, files={"file": file})["job"]["id"])
        return job["status"], job["error"], job["result"]["created"]

    tango = sheet(
        folder, "Figure,Dance,Followed by\nWalk,Tango,Rock Turn\nRock Turn,Tango,Walk\n", "tango.csv"
    )
    with ThreadPoolExecutor() as pool:
        seen["ingests"] = list(pool.map(ingest, (one, other), (other, one), (sheet(folder, SYLLABUS), tango)))
        for client in (one, other):
            eventually(lambda client=client: "errors" not in client.ask('{ a: entity(name: "Whisk") { id } b: entity(name: "Walk") { id } }'))  # fmt: skip
        one('mutation { addLearner(input: {name: "Ada"}) { id } }')
        # Each record is sent to both at once, as an app's retry might be.
        sent = [(client, str(key)) for key in range(6) for client in (one, other)]
        ids = list(pool.map(lambda each: each[0](PRACTISE, key=each[1])["recordPractice"]["id"], sent))
    assert ids[::2] == ids[1::2]
    records = other('{ learner(id: "Ada") { practice { nodes { note } } } }')["learner"]["practice"]["nodes"]
    seen["practice"] = sorted(record["note"] for record in records)

    token = one('mutation { createLearnerToken(learner: "Ada") { id secret } }')["createLearnerToken"]
    one.secrets["learner"] = token["secret"]
    seen["own record"] = other("{ learner { name } }", role="learner")
    one("mutation($id: ID!) { revokeToken(id: $id) }", id=token["id"])
    seen["revoked"] = eventually(lambda: other.ask("{ learner { name } }", role="learner").get("errors"))

    np.savez(folder / "dance.npz", joints=dance().joints, fps=60)
    made = other.finish(one(CONVERT, files={"file": folder / "dance.npz"})["job"]["id"])["result"]["file"]
    own, strangers = (
        other.http.get(made, headers={"Authorization": f"Bearer {one.secrets[role]}"})
        for role in ("curator", "teacher")
    )
    seen["file"] = np.load(io.BytesIO(own.content))["joints"].tobytes(), strangers.status_code

    with FileLock(workspace.root / "graph.lock"):
        jobs = [one(INGEST, files={"file": tango})["job"]["id"] for _ in range(2)]
        other("mutation($id: ID!) { cancelJob(id: $id) { id } }", id=jobs[1])
    seen["cancelled"] = [one.finish(job)["status"] for job in jobs]
    return seen


@pytest.mark.parametrize("database", ["neo4j"], indirect=True)
def test_two_replicas_give_the_result_of_one_process(graphql, store, workspace, tmp_path, request):
    def graph():
        # An upload's source is told apart by its sender, whose account is random.
        return [
            {key: said | {"sources": len(said["sources"])} for key, said in part.items()}
            for part in snapshot(store)
        ]

    alone, alone_graph = a_day(graphql, graphql, workspace, tmp_path), graph()
    assert alone["cancelled"] == ["DONE", "CANCELLED"] and len(alone["practice"]) == 6
    assert alone["file"][1] == 404 and [job[0] for job in alone["ingests"]] == ["DONE", "DONE"]

    store.write("MATCH (n) DETACH DELETE n")
    shared = Workspace.open(tmp_path / "shared", postgres.new_database(request))
    with replicas(shared, store.address) as (one, other):
        assert a_day(one, other, shared, tmp_path) == alone
    assert graph() == alone_graph
    assert not list(shared.root.glob("state/*.sqlite"))
