import subprocess
import sys
from importlib.util import find_spec

import pytest


@pytest.mark.skipif(not find_spec("triton"), reason="This torch has no Triton.")
def test_a_command_that_imported_triton_ends_without_a_report_of_leaks():
    # A server freezes what it has imported.
    code = "import gc, triton; gc.freeze(); from dancekg.cli import main; main(['--help'])"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
