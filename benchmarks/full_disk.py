"""Fill the workspace's disk while everything writes, then make room again and look for damage.

unshare --map-root-user --mount python benchmarks/full_disk.py [--db embedded|neo4j]

The disk is a small tmpfs, which only this process and its children see. It needs Linux.
"""

import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, suppress
from pathlib import Path

from benchmarks.trial import Trial, wait_until
from benchmarks.trial_client import RefusedError
from benchmarks.workbench import DANCEKG, argument_parser, sized

MEGABYTES = 256
NAMES_THE_CAUSE = re.compile(r"disk is full|no space left|not enough space", re.IGNORECASE)


def fill(ballast: Path, leaving: int) -> None:
    with ballast.open("ab") as file:
        if (size := shutil.disk_usage(ballast.parent).free - leaving) > 0:
            os.posix_fallocate(file.fileno(), file.tell(), size)


def refusals(trial: Trial, disk: Path) -> dict[str, str]:
    """Write in each way until it is refused."""
    said = {}
    for kind in trial.writes():
        try:
            for _ in range(20 if kind in ("uploads", "ingests") else sized(3000, 100)):
                trial.write(kind)
        except RefusedError as refusal:
            said[kind] = str(refusal).strip()
    for arguments in (["token", "create", "app"], ["backup", disk / "backup.zip"], ["search", "trial"]):
        done = subprocess.run([DANCEKG, *arguments], capture_output=True, text=True)
        if done.returncode:
            said[f"dancekg {arguments[0]}"] = done.stderr.strip()
    (disk / "backup.zip").unlink(missing_ok=True)
    return said


def write_in_each_way(trial: Trial) -> bool:
    with suppress(RefusedError):
        for kind in trial.writes():
            trial.write(kind)
        return True
    return False


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--db", default="embedded", choices=["embedded", "neo4j"])
    engine, faults = parser.parse_args().db, []
    with tempfile.TemporaryDirectory() as folder:
        disk = Path(folder, "disk")
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={MEGABYTES}m", "tmpfs", disk], check=True)
        try:
            trial = Trial(Path(folder), disk / "home", engine)
            with trial.running():
                wait_until(lambda: write_in_each_way(trial), "the first writes")
                for leaving, crash in ((300_000, False), (0, True))[: sized(2, 1)]:
                    print(f"With {leaving:,} bytes free{', and the database killed' * crash}:", flush=True)
                    fill(disk / "ballast", leaving)
                    try:
                        if crash:
                            trial.database().kill()
                        said = refusals(trial, disk)
                    finally:
                        (disk / "ballast").unlink()
                    for kind, message in said.items():
                        print(f"  {kind}: {message[-400:]}", flush=True)
                        # A client of the database itself, as Neo4j Browser is, hears only what that says.
                        if kind != "edits in Cypher" and (
                            "Traceback" in message or not NAMES_THE_CAUSE.search(message)
                        ):
                            faults.append(f"the error of {kind} does not name the cause")
                    faults += ["nothing was refused"] * (not said)
                    seconds = wait_until(lambda: write_in_each_way(trial), "writes to work again")
                    print(f"  With room again, every kind of write worked within {seconds:.0f} s.")
                faults += trial.faults()
            with closing(sqlite3.connect(disk / "home" / "state" / "state.sqlite")) as state:
                faults += [said for (said,) in state.execute("PRAGMA integrity_check") if said != "ok"]
        finally:
            subprocess.run(["umount", "--lazy", disk], check=True)
    print("Acknowledged:", ", ".join(f"{len(done):,} {kind}" for kind, done in trial.acknowledged.items()))
    print("Faults:", len(faults), *faults[:20], sep="\n  " if faults else " ")
    raise SystemExit(bool(faults))


if __name__ == "__main__":
    main()
