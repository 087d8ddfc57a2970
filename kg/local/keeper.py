"""A small process that runs the server while it is wanted, restarts it after a crash, and then stops it."""

import contextlib
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
from filelock import Timeout

from kg.local.run_folder import RunFolder
from runtime.files import has_room

POLL_SECONDS = 0.2
STOP_SECONDS = 60
# A server that keeps dying is tried again no more often than this.
RESTART_SECONDS = 3
FULL_BYTES = 2**20


def start_server(run: RunFolder) -> psutil.Process:
    with contextlib.suppress(OSError):
        # It says why the server died.
        shutil.copyfile(run.log, run.log.with_suffix(".previous.log"))
    with run.log.open("wb") as log:
        server = subprocess.Popen(
            run.launch().command, cwd=run.home, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
    run.record_process("server", server.pid)
    return psutil.Process(server.pid)


def stop_process(process: psutil.Process) -> None:
    with contextlib.suppress(psutil.NoSuchProcess):
        process.terminate()
        deadline = time.monotonic() + STOP_SECONDS
        while process.status() != psutil.STATUS_ZOMBIE:
            if time.monotonic() > deadline:
                process.kill()
            time.sleep(0.02)


def keep(run: RunFolder) -> None:
    linger = run.launch().linger_seconds
    server = run.process("server") or start_server(run)
    started = wanted = time.monotonic()
    was_full = False
    try:
        while run.log.exists():
            was_full |= shutil.disk_usage(run.home).free < FULL_BYTES
            time.sleep(POLL_SECONDS)
            # While a command holds `control` it is waiting for the start, and reports a failure itself.
            with contextlib.suppress(Timeout), run.control.acquire(timeout=0):
                now = time.monotonic()
                # In this order: `db start` pins the server just before it gives up its lease.
                if run.lease_holders() or run.pin.exists():
                    wanted = now
                elif now - wanted >= linger:
                    stop_process(server)
                    run.forget_process("keeper")
                    return
                # Both servers need a restart to get over a write that found no room.
                is_broken = was_full or run.process("server") is None
                if is_broken and now - started > RESTART_SECONDS and has_room(run.home):
                    stop_process(server)
                    server, started, was_full = start_server(run), now, False
    finally:
        stop_process(server)


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    keep(RunFolder(Path(sys.argv[1])))
