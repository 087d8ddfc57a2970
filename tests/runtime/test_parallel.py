import os
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

from runtime.errors import DanceKGError
from runtime.parallel import SETTING, parallel_map
from tests.conftest import need

ROOT = Path(__file__).parents[2]


def test_two_ray_workers_give_the_result_of_one_process():
    need("unshare")
    # Ray's native code can look for a route to a public address, so its network has only loopback.
    isolated = ["unshare", "--map-root-user", "--net", "--pid", "--fork", "--kill-child", "--mount-proc"]
    # The paths of Ray's sockets must be short.
    with tempfile.TemporaryDirectory(dir="/tmp") as folder:
        done = subprocess.run(
            [*isolated, sys.executable, Path(__file__).with_name("on_ray.py"), folder],
            env=os.environ | {"RAY_TMPDIR": folder, "PYTHONPATH": str(ROOT), "OMP_NUM_THREADS": "1"},
            capture_output=True,
            text=True,
            timeout=600,
        )
    assert done.returncode == 0, done.stdout + done.stderr


def test_a_cluster_that_is_not_there_is_explained_and_never_started(monkeypatch):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address, cause in (("local", "HOST:PORT"), (f"127.0.0.1:{closed.getsockname()[1]}", "No Ray")):
            monkeypatch.setenv(SETTING, address)
            with pytest.raises(DanceKGError, match=cause):
                list(parallel_map(abs, [1]))
    assert "ray" not in sys.modules
