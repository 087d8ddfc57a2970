"""Uploaded files live in a private folder for as long as their job does."""

import re
import shutil
import tempfile
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from filelock import BaseFileLock, FileLock, Timeout
from starlette.datastructures import UploadFile

from runtime.errors import BadInputError, DanceKGError
from runtime.workspace import Workspace
from teach.viewer import Viewer

Result = TypeVar("Result")

# A lock lies beside its folder, whose files are a learner's to export.
_LOCK = "lock-"
# A newer folder may not be locked yet.
_NEW_SECONDS = 10


class UploadFolder:
    """It is locked while in use. A kill frees the lock, and so tells any replica to remove it."""

    def __init__(self, workspace: Workspace, viewer: Viewer) -> None:
        self.path = Path(tempfile.mkdtemp(prefix=viewer.folder_name + "-", dir=workspace.folder("uploads")))
        self._lock = _lock_of(self.path)
        self._lock.acquire()

    def remove(self) -> None:
        _remove(self.path, self._lock)


def remove_abandoned_uploads(workspace: Workspace) -> None:
    for path in workspace.folder("uploads").iterdir():
        with suppress(FileNotFoundError, Timeout):
            if time.time() - path.stat().st_mtime > _NEW_SECONDS:
                folder = path.with_name(path.name.removeprefix(_LOCK))
                lock = _lock_of(folder)
                lock.acquire(timeout=0)
                _remove(folder, lock)


def _lock_of(folder: Path) -> BaseFileLock:
    return FileLock(folder.with_name(_LOCK + folder.name), thread_local=False)


def _remove(folder: Path, lock: BaseFileLock) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    lock.release()
    Path(lock.lock_file).unlink(missing_ok=True)


def save_uploads(files: Sequence[object], folder: Path) -> list[Path]:
    """Each keeps its own name, which tells its format and is shown in messages."""
    paths = []
    for number, file in enumerate(files):
        if not isinstance(file, UploadFile):
            raise BadInputError("An Upload argument is not a file.", "Send it as a multipart request.")
        name = re.sub(r"[\x00-\x1f]", "", re.split(r"[/\\]", file.filename or "")[-1])
        path = folder / str(number) / (name.encode()[-200:].decode(errors="ignore").lstrip(". ") or "upload")
        path.parent.mkdir()
        file.file.seek(0)
        with path.open("wb") as copy:
            shutil.copyfileobj(file.file, copy)
        paths.append(path)
    return paths


def with_uploads(
    workspace: Workspace, viewer: Viewer, files: Sequence[object], work: Callable[[list[Path]], Result]
) -> Result:
    """For work that is done within its request."""
    folder = UploadFolder(workspace, viewer)
    try:
        return naming_uploads(work, save_uploads(files, folder.path))
    finally:
        folder.remove()


def naming_uploads(work: Callable[[list[Path]], Result], paths: list[Path]) -> Result:
    """Do `work`. An error names each upload as its sender knows it, and not by its place on the server."""
    try:
        return work(paths)
    except DanceKGError as error:
        for path in paths:
            error.cause = error.cause.replace(str(path), path.name)
        raise
