"""Running a benchmark without most of the cost of starting: imports, a database, and a process for each command."""

import io
import json
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path


def run_script(script, arguments, environment, log, lent=None):
    """As `python SCRIPT ARGUMENTS` would, in a process that has its libraries imported already."""
    os.environ.clear()
    os.environ.update(environment)
    with log.open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    sys.argv = [str(script), *arguments]
    if lent:
        borrow(*lent)
    runpy.run_path(str(script), run_name="__main__")


def borrow(address, status, cache):
    """The benchmark's workspace gets the tests' database and cache, and its commands run in this process."""
    # Only now, because it reads the arguments as it is imported.
    from benchmarks import workbench
    from dancekg.cli import main
    from tests.conftest import empty, settings_for, share_cache

    work_in = workbench.work_in

    def work_in_borrowed(home):
        work_in(home)
        empty(address)
        share_cache(Path(home), cache)
        os.environ.update(settings_for(address))

    def command(*arguments):
        if arguments[0] == "db":
            return json.dumps(status)
        with redirect_stdout(io.StringIO()) as printed:
            try:
                main([*map(str, arguments)])
            except SystemExit as stopped:
                assert not stopped.code, arguments
        return printed.getvalue()

    workbench.work_in, workbench.command = work_in_borrowed, command
