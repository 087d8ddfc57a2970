"""Running a benchmark without most of the cost of starting: imports, a database, and a process for each command."""

import io
import os
import runpy
import sys
from contextlib import redirect_stdout
from pathlib import Path

from dancekg.cli import main
from tests.conftest import empty, settings_for, share_cache


def run_script(script, arguments, environment, log, lent=None):
    """As `python SCRIPT ARGUMENTS` would, in a process that has its libraries imported already."""
    os.environ.clear()
    os.environ.update(environment)
    with log.open("w") as file:
        for stream in (1, 2):
            os.dup2(file.fileno(), stream)
    sys.argv = [str(script), *arguments]
    # Only now, because it reads the arguments as it is imported.
    from benchmarks import workbench

    workbench.command = command
    if lent:
        borrow(workbench, *lent)
    runpy.run_path(str(script), run_name="__main__")


def command(*arguments):
    with redirect_stdout(io.StringIO()) as printed:
        try:
            main([*map(str, arguments)])
        except SystemExit as stopped:
            assert not stopped.code, arguments
    return printed.getvalue()


def borrow(workbench, address, cache):
    """The benchmark's workspace gets the tests' database and cache."""
    work_in = workbench.work_in

    def work_in_borrowed(home):
        work_in(home)
        share_cache(Path(home), cache)
        os.environ.update(settings_for(empty(address)))

    workbench.work_in = work_in_borrowed
    workbench.command = lambda *arguments: "" if arguments[0] == "db" else command(*arguments)
