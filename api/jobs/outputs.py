"""Files that jobs make. Only the account that asked for one can download it."""

import re
import shutil
import time
import uuid
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, Response

from api.access.tokens import Caller
from api.jobs.runner import KEPT_FOR
from runtime.errors import NotFoundError
from runtime.workspace import Workspace
from teach.home.takes import VIDEO_KEPT_FOR
from teach.learners.privacy import texts_in
from teach.viewer import TAKES_FOLDER, Viewer

# A printable sheet is HTML that holds users' text. Should a browser show one, it can run nothing.
_INERT = {"Content-Security-Policy": "sandbox", "Cache-Control": "private, no-store"}
_SERVED_AT = re.compile(r"/files/([0-9a-f-]{36})")


def remove_old_outputs(workspace: Workspace) -> None:
    for pattern, kept_for in (("*/*/*", KEPT_FOR), (f"*/*/{TAKES_FOLDER}/*", VIDEO_KEPT_FOR)):
        for folder in workspace.folder("outputs").glob(pattern):
            # Another replica may be removing it too.
            with suppress(FileNotFoundError):
                if (
                    folder.name != TAKES_FOLDER
                    and time.time() - folder.stat().st_mtime > kept_for.total_seconds()
                ):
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
    if file := _output(workspace, request.user.viewer, request.path_params["key"]):
        return FileResponse(file, filename=file.name, headers=_INERT)
    raise NotFoundError("This account has no such file, or it is no longer kept.", "Run the job again.")


def outputs_in(workspace: Workspace, viewer: Viewer, result: object) -> dict[str, Path]:
    """The files that a job's result names, by the path at which each is served."""
    named = filter(None, map(_SERVED_AT.fullmatch, texts_in(result)))
    return {path[0]: file for path in named if (file := _output(workspace, viewer, path[1]))}


def _output(workspace: Workspace, viewer: Viewer, key: str) -> Path | None:
    own = viewer.outputs(workspace)
    for folder in [own] if viewer.learner else own.parent.glob("*"):
        for file in (*folder.glob(f"{key}/*"), *folder.glob(f"{TAKES_FOLDER}/{key}/[!.]*")):
            return file
    return None
