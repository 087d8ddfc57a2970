"""Keep a small workspace of this release, and its backup, for later releases to open. Run it once a release:

python -m tests.releases.make
"""

import io
import os
import random
import subprocess
import sys
import tarfile
import tempfile
from importlib.metadata import version
from pathlib import Path

import numpy as np
import soundfile

from motion.music.synthesis import Piece
from tests.graphs import SYLLABUS
from tests.motion.synthetic import dance

# The rest is logs, locks, caches and passwords.
KEPT = (
    "workspace.json",
    "db/embedded/databases",
    "state/state.sqlite",
    "arrays",
    "models",
    "recordings",
    "routines",
)
COMMANDS = (
    ["ingest", "syllabus", "studio.csv"],
    ["ingest", "motion", "guess.npz", "--bpm", "120"],
    ["ingest", "motion", "whisk.npz", "--move", "Whisk", "--bpm", "120"],
    ["cypher", "--write", "MATCH (m:Move {name: 'Spin Turn'}) SET m.name = 'Natural Spin Turn'"],
    ["cypher", "--write", "CREATE (:Note {text: 'By hand', on: date('2027-01-02')})"],
    ["train", "--epochs", "2"],
    ["suggest", "--at-least", "0.05"],
    ["token", "create", "tutoring app", "--role", "teacher"],
    ["learner", "add", "Test Learner", "--age", "9", "--restriction", "no jumps"],
    ["class", "add", "Tuesday", "Test Learner"],
    ["learner", "practise", "Test Learner", "Closed Change", "--score", "80", "--note", "Steady"],
    ["plan", "Natural Spin Turn", "--learner", "Test Learner", "--save"],
    ["choreograph", "song.ogg", "--style", "House", "--seconds", "8"],
    ["backup", "backup.zip"],
    ["db", "stop"],
)


def write_inputs(folder):
    # Training needs more links than the tests' usual syllabus has.
    names = [f"{first} {second}" for first in ("Open", "Side", "Back", "Quick") for second in ("Walk", "Rock", "Link", "Swivel", "Twist", "Flick")]  # fmt: skip
    chance = random.Random(0)
    tango = "".join(f"{name},Tango,Bronze,QQS,,{'; '.join(chance.sample(names, 4))},,,\n" for name in names)
    (folder / "studio.csv").write_text(SYLLABUS + tango, encoding="utf-8")
    for seed, name in enumerate(("whisk", "guess")):
        np.savez(folder / f"{name}.npz", joints=dance(seed, counts=8, fps=30).joints, fps=30)
    samples, rate = soundfile.read(io.BytesIO(Piece(bpm=120, form="A").wav()))
    soundfile.write(folder / "song.ogg", samples, rate)


def anonymous(member):
    return member.replace(uid=0, gid=0, uname="", gname="", deep=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_inputs(folder)
        environment = {
            name: value for name, value in os.environ.items() if not name.startswith(("NEO4J_", "DANCEKG_"))
        }
        environment["DANCEKG_HOME"] = str(folder / "home")
        for arguments in COMMANDS:
            subprocess.run(
                [sys.executable, "-m", "dancekg", *arguments], cwd=folder, env=environment, check=True
            )
        with tarfile.open(Path(__file__).with_name(f"{version('dancekg')}.tar.xz"), "w:xz") as kept:
            for name in (*(f"home/{name}" for name in KEPT), "backup.zip", "studio.csv", "whisk.npz"):
                kept.add(folder / name, name, filter=anonymous)
