"""Files that jobs make. Only the token that asked for one can download it."""

import shutil
import time
import uuid
from pathlib import Path

from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response

from api.jobs import KEPT_FOR
from api.tokens import Caller
from runtime.workspace import Workspace


def remove_old_files(workspace: Workspace) -> None:
    """Outputs past their time, and uploads that a killed server left behind."""
    for old in (*workspace.folder("outputs").glob("*/*"), *workspace.folder("uploads").iterdir()):
        if time.time() - old.stat().st_mtime > KEPT_FOR.total_seconds():
            shutil.rmtree(old)


def new_output(workspace: Workspace, caller: Caller, name: str) -> tuple[Path, str]:
    """Where to write a file called `name`, and the path at which the API then serves it."""
    remove_old_files(workspace)
    key = str(uuid.uuid4())
    return workspace.folder("outputs", caller.id, key) / name, f"/files/{key}"


def serve_output(workspace: Workspace, request: Request) -> Response:
    folder = workspace.folder("outputs") / request.user.id / str(request.path_params["key"])
    for file in folder.glob("*"):
        return FileResponse(file, filename=file.name)
    return JSONResponse({"errors": [{"message": "This token has no such file. Run the job again."}]}, 404)
