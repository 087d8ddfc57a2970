"""Run by test_parallel.py, in a network namespace of its own: the same work with and without Ray."""

import fcntl
import os
import re
import shutil
import socket
import struct
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

import numpy as np
import pytest

from ingest.recordings.aistpp import aistpp_feed
from ingest.recordings.files import Reading, motion_feeds
from kg.read.catalogue import Catalogue
from motion.choreography.figures import Split, Take
from motion.choreography.model import load_choreographer
from motion.choreography.training.evaluation import search_loss_weights
from motion.formats.aistpp import parse_name
from motion.learning.search import Method
from motion.load.training.runs import search_on_aistpp
from runtime.errors import BadInputError
from runtime.parallel import QUIET, SETTING, parallel_map
from runtime.workspace import Workspace
from tests.motion.synthetic import aistpp_pickle, dance

SET_FLAGS, UP = 0x8914, 1


def start_ray(folder):
    """As docs/reference/scaling.md says. Its processes end with this one, which is the first of their namespace."""
    assert [name for _, name in socket.if_nameindex()] == ["lo"] and os.getpid() == 1
    with socket.socket() as control:
        fcntl.ioctl(control, SET_FLAGS, struct.pack("16sH14x", b"lo", UP))
    (folder / "ray_bootstrap_config.yaml").write_text("{}")
    options = "--head --port 6379 --node-ip-address 127.0.0.1 --include-dashboard false --disable-usage-stats"
    sizes = "--num-cpus 2 --num-gpus 0 --object-store-memory 100000000"
    os.environ["HOME"] = str(folder)
    for arguments in ("get-auth-token --generate", f"start {options} {sizes}"):
        command = [Path(sys.executable).with_name("ray"), *arguments.split()]
        subprocess.run(command, env=os.environ | QUIET, check=True)


@mock.patch.multiple("motion.choreography.training.evaluation", CLIP_SECONDS=6, CLIPS_A_STYLE=2)
def work(folder, name):
    workspace = Workspace.open(folder / name)
    feeds = [aistpp_feed(folder / "motions", workspace)]
    feeds += motion_feeds(sorted(folder.glob("*.npz")), workspace, Catalogue(()), None, Reading())
    records = [re.sub(r"'added_at': '[^']*'", "", repr(record)) for feed in feeds for record in feed.records]
    assert sum("Rejection" in record for record in records) == 2
    takes = [
        Take(parse_name(file.stem), dance(seed)) for seed, file in enumerate(sorted(folder.glob("whole/*")))
    ]
    weights = search_loss_weights(load_choreographer(), Split(takes, [], []), Method.DE_LOG_SIGMOID, budget=2)
    settings = search_on_aistpp(folder / "whole", workspace.root / "load.json", "whale", 2, 2, 0)
    files = sorted(path.name for path in workspace.lasting_files())
    return records, files, weights, settings.settings, settings.fitness


def meet(folder):
    """Returns only once two processes are in it."""
    (folder / f"{os.getpid()}.met").touch()
    while len(list(folder.glob("*.met"))) < 2:
        time.sleep(0.05)
    return os.getpid()


def refuse(item):
    raise BadInputError(f"No {item}.", "Give another.")


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    start_ray(folder)
    (folder / "whole").mkdir()
    for dancer in (1, 2, 3):
        np.savez(folder / f"{dancer}.npz", joints=dance(dancer).joints, fps=60)
        for seed, kind in enumerate(("BM", "FM"), 2 * dancer):
            (folder / "whole" / f"gJS_s{kind}_cAll_d0{dancer}_mJS4_ch01.pkl").write_bytes(aistpp_pickle(seed))
    shutil.copytree(folder / "whole", folder / "motions")
    (folder / "motions" / "gHO_sBM_cAll_d19_mHO1_ch09.pkl").write_bytes(b"broken")
    (folder / "broken.npz").write_bytes(b"broken")

    alone = work(folder, "alone")
    os.environ[SETTING] = "127.0.0.1:6379"
    assert len(set(parallel_map(meet, [folder] * 2)) - {os.getpid()}) == 2
    # Imported by now, with the settings that keep it quiet.
    ray = sys.modules["ray"]
    # A search that did not use the cluster would also give the same result.
    with mock.patch.object(ray, "put", wraps=ray.put) as sent:
        for together, single in zip(work(folder, "together"), alone, strict=True):
            assert together == single, f"{together}\n{single}"
    assert sent.call_count == 4
    with pytest.raises(BadInputError, match=r"^No waltz\. Give another\.$"):
        list(parallel_map(refuse, ["waltz"]))
