"""The files through which commands and the keeper agree on whether the server should run."""

import json
import os
import uuid
from dataclasses import asdict, dataclass
from pathlib import Path

import psutil
from filelock import BaseFileLock, FileLock, Timeout

from kg.local.engine import Ports
from runtime.files import write_atomically


@dataclass(frozen=True)
class Launch:
    command: list[str]
    ports: Ports
    linger_seconds: float


class RunFolder:
    def __init__(self, home: Path) -> None:
        self.home = home
        self.log = home / "server.log"
        self._folder = home / "run"
        self._folder.mkdir(parents=True, exist_ok=True)
        # Present between `db start` and `db stop`.
        self.pin = self._folder / "pinned"
        # Held while the server starts or stops.
        self.control = FileLock(self._folder / "control.lock")

    def take_lease(self) -> BaseFileLock:
        """The server runs while any lease is held. The system releases that of a killed command."""
        lease = FileLock(self._folder / f"{os.getpid()}-{uuid.uuid4().hex}.lease", thread_local=False)
        lease.acquire()
        return lease

    def lease_holders(self) -> list[int]:
        """The ids of the processes that use the server. Call it with `control` held."""
        holders = []
        for path in self._folder.glob("*.lease"):
            try:
                with FileLock(path, timeout=0):
                    pass
                path.unlink(missing_ok=True)
            except Timeout:
                holders.append(int(path.name.partition("-")[0]))
        return holders

    def save_launch(self, launch: Launch) -> None:
        write_atomically(self._folder / "launch.json", json.dumps(asdict(launch)).encode())

    def launch(self) -> Launch:
        fields = json.loads((self._folder / "launch.json").read_bytes())
        return Launch(**fields | {"ports": Ports(**fields["ports"])})

    def record_process(self, role: str, pid: int) -> None:
        record = [pid, psutil.Process(pid).create_time(), str(self.home)]
        write_atomically(self._folder / f"{role}.json", json.dumps(record).encode())

    def process(self, role: str) -> psutil.Process | None:
        """The living "server" or "keeper" of this very folder, not of one that it was copied from."""
        try:
            pid, started, home = json.loads((self._folder / f"{role}.json").read_bytes())
            process = psutil.Process(pid)
            same = abs(process.create_time() - started) < 2 and home == str(self.home)
            return process if same and process.status() != psutil.STATUS_ZOMBIE else None
        except (FileNotFoundError, psutil.Error):
            return None

    def has_died(self, role: str) -> bool:
        return (self._folder / f"{role}.json").exists() and self.process(role) is None

    def forget_process(self, role: str) -> None:
        (self._folder / f"{role}.json").unlink(missing_ok=True)
