"""A throwaway workspace with a server, each way to write to it, and a record of what was acknowledged."""

import json
import random
import socket
import subprocess
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path

import httpx
import psutil
import sqlalchemy

from api.access.tokens import Tokens
from benchmarks.trial_client import Client, RefusedError
from benchmarks.trial_school import School
from benchmarks.workbench import DANCEKG, command, work_in, write_syllabus
from dancekg.wiring import local_server, open_workspace
from kg.local.run_folder import RunFolder
from kg.store import Store
from runtime.errors import DanceKGError
from teach.state.opening import open_state
from teach.state.tables import practice

PATIENCE_SECONDS = 120
EDIT = (
    "MATCH (s:Entity {id: 'style:trial'}) CREATE (:Entity:Move {id: $id, name: $id})-[:BELONGS_TO_STYLE]->(s)"
)
PRACTISE = """mutation($key: String!) {
    recordPractice(learner: "Trial", moves: ["Practised"], score: 70, note: $key, idempotencyKey: $key) {
        id } }"""


def wait_until(condition: Callable[[], object], what: str) -> float:
    started = time.monotonic()
    while not condition():
        if time.monotonic() - started > PATIENCE_SECONDS:
            raise SystemExit(f"Gave up waiting for {what}.")
        time.sleep(0.02)
    return time.monotonic() - started


class Trial:
    def __init__(self, folder: Path, home: Path, engine: str) -> None:
        work_in(home)
        self.folder, self.engine = folder, engine
        self.workspace = open_workspace()
        self.acknowledged: dict[str, list] = {kind: [] for kind in self.writes()}
        self.server: subprocess.Popen | None = None
        self.ingesting: psutil.Popen | None = None
        self._numbers = count()
        # Each file that an ingest was started on, and its figures.
        self._sheets: dict[Path, list[tuple[str, str]]] = {}
        self._unfinished: Path | None = None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self._port = probe.getsockname()[1]

    def writes(self) -> dict[str, Callable[[], object]]:
        return {
            "edits in Cypher": self._edit,
            "edits by GraphQL": self._create,
            "practice records": self._practise,
            "writes of a school": lambda: self._school.write(),
            "uploads": self._upload,
            "ingests": self._ingest,
        }

    def write(self, kind: str) -> None:
        try:
            self.acknowledged[kind].append(self.writes()[kind]())
        except (DanceKGError, httpx.TransportError) as error:
            raise RefusedError(str(error)) from error

    @contextmanager
    def running(self) -> Iterator[None]:
        try:
            command("db", "start", self.engine)
            command("cypher", "--write", "CREATE (:Entity:Style {id: 'style:trial', name: 'Trial'})")
            self._http = httpx.Client(base_url=f"http://127.0.0.1:{self._port}", timeout=120, trust_env=False)
            self._owner = Client(self._http, command("token", "owner").strip(), lambda: self.server)
            teacher = Tokens(open_state(self.workspace)).create("teacher", "teacher")[1]
            self._school = School(self._owner.with_token(teacher))
            # Without `home` it writes to the last byte of the disk, as Neo4j Browser would.
            with Store.connect(replace(local_server(self.workspace).address(), home=None)) as self._store:
                self.start_server()
                self._owner.post('mutation { addLearner(input: {name: "Trial"}) { id } }')
                self._owner.post('mutation { createEntity(name: "Practised", style: "Trial") { id } }')
                yield
        finally:
            for process in filter(None, (self.server, self.ingesting)):
                with suppress(psutil.NoSuchProcess):
                    process.kill()
                process.wait()
            command("db", "stop")

    def start_server(self) -> None:
        with (self.folder / "server.log").open("a") as log:
            self.server = subprocess.Popen([DANCEKG, "serve", "--port", str(self._port)], stderr=log)
        wait_until(self.is_ready, "the server")

    def is_ready(self) -> bool:
        if self.server.poll() is not None:
            raise SystemExit(f"The server ended:\n{(self.folder / 'server.log').read_text()[-2000:]}")
        with suppress(httpx.TransportError):
            if self._http.get("/readyz").is_success:
                return True
        time.sleep(0.2)
        return False

    def database(self) -> psutil.Process | None:
        """The one that this trial's `db start` began, or that its keeper has begun since."""
        return RunFolder(self.workspace.root / "db" / self.engine).process("server")

    def faults(self) -> list[str]:
        """After restarting everything: what was acknowledged and is missing, and what is not sound."""
        self.server.kill()
        self.server.wait()
        command("db", "stop")
        command("db", "start")
        self.start_server()
        with Store.connect(local_server(self.workspace).address()) as store:
            rows = store.read(
                "MATCH (m:Move) OPTIONAL MATCH (m)-[:BELONGS_TO_STYLE]->(s) RETURN m.name AS m, s.name AS s"
            )
            indexed = "UNWIND $ids AS id MATCH (m:Entity {id: id}) RETURN count(m) AS found"
            edits = self.acknowledged["edits in Cypher"]
            unindexed = len(edits) - store.read(indexed, ids=edits)[0]["found"]
        moves = Counter((row["m"], row["s"]) for row in rows)
        sheets = self.acknowledged["uploads"] + self.acknowledged["ingests"]
        expected = [(name, "Trial") for name in edits + self.acknowledged["edits by GraphQL"]]
        expected += [figure for sheet in sheets for figure in self._sheets[sheet]]
        faults = [f"{figure} is there {moves[figure]} times" for figure in expected if moves[figure] != 1]
        faults += [f"half an edit: {name}" for name, style in moves if name.startswith("move:") and not style]
        faults += [f"{unindexed} edits are not found by their id"] * bool(unindexed)
        with open_state(self.workspace).connect() as state:
            keys = Counter(state.scalars(sqlalchemy.select(practice.c.note)))
        faults += [
            f"practice {key} is there {keys[key]} times"
            for key in self.acknowledged["practice records"]
            if keys[key] != 1
        ]
        faults += self._school.faults(self.acknowledged["writes of a school"], self._owner)
        if done := self.acknowledged["ingests"]:
            # With --restore the files are compared with the graph itself, and not with the ledger alone.
            again = json.loads(command("ingest", "syllabus", *done, "--restore", "--json"))
            faults += [
                f"a second ingest {k} {again[k]}" for k in ("created", "updated", "removed") if again[k]
            ]
        doctor = subprocess.run([DANCEKG, "doctor", "--json"], capture_output=True, text=True)
        faults += [
            f["problem"]
            for f in json.loads(doctor.stdout)
            if f["severity"] == "error" or "repeated" in f["check"]
        ]
        return faults

    def _edit(self) -> str:
        """As in Neo4j Browser: two elements in one transaction."""
        name = f"move:trial/{random.randbytes(8).hex()}"
        self._store.write(EDIT, id=name)
        return name

    def _create(self) -> str:
        name = random.randbytes(8).hex()
        self._owner.post(
            'mutation($name: String!) { createEntity(name: $name, style: "Trial") { id } }', name=name
        )
        return name

    def _practise(self) -> str:
        """After a failure it is sent again with the same key, as an app would."""
        key = str(len(self.acknowledged["practice records"]))
        self._owner.post(PRACTISE, key=key)
        return key

    def _upload(self) -> Path:
        sheet = self._new_sheet()
        self._owner.run_job("ingestSyllabus(file: $file)", sheet.name, sheet.read_bytes())
        return sheet

    def _ingest(self) -> Path:
        """After a failure the same file is tried again, as a user would."""
        sheet = self._unfinished = self._unfinished or self._new_sheet()
        arguments = [DANCEKG, "ingest", "syllabus", sheet]
        self.ingesting = psutil.Popen(arguments, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
        said = self.ingesting.communicate()[1]
        if self.ingesting.returncode:
            raise RefusedError(said)
        self._unfinished = None
        return sheet

    def _new_sheet(self) -> Path:
        number = next(self._numbers)
        sheet = self.folder / f"syllabus-{number}.csv"
        self._sheets[sheet] = write_syllabus(sheet, 100, random.Random(number))
        return sheet
