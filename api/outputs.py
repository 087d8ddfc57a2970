"""Files that jobs make. Only the account that asked for one can download it."""

import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response

from api.jobs import KEPT_FOR
from api.tokens import Caller
from runtime.errors import NotFoundError
from runtime.workspace import Workspace

# A printable sheet is HTML that holds users' text. Should a browser show one, it can run nothing.
_INERT = {"Content-Security-Policy": "sandbox", "Cache-Control": "private, no-store"}


def remove_old_outputs(workspace: Workspace) -> None:
    for folder in workspace.folder("outputs").glob("*/*/*"):
        # Another replica may be removing it too.
        with suppress(FileNotFoundError):
            if time.time() - folder.stat().st_mtime > KEPT_FOR.total_seconds():
                shutil.rmtree(folder)


def new_output(
    workspace: Workspace, caller: Caller, name: str, learner: str | None = None
) -> tuple[Path, str]:
    """Where to write a file called `name`, and the path at which the API then serves it.

    A file about a `learner` is erased with them.
    """
    key = str(uuid.uuid4())
    folder = replace(caller.viewer, learner=caller.learner or learner).outputs(workspace) / key
    folder.mkdir(mode=0o700, parents=True)
    return folder / name, f"/files/{key}"


def serve_output(workspace: Workspace, request: Request) -> Response:
    own, key = request.user.viewer.outputs(workspace), request.path_params["key"]
    for file in own.glob(f"{key}/*") if request.user.learner else own.parent.glob(f"*/{key}/*"):
        return FileResponse(file, filename=file.name, headers=_INERT)
    raise NotFoundError("This account has no such file, or it is over a week old.", "Run the job again.")
