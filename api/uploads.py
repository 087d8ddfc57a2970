"""Uploaded files live in a private folder for as long as their job does."""

import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path

from starlette.datastructures import UploadFile

from runtime.errors import BadInputError, DanceKGError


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


def naming_uploads(work: Callable[[list[Path]], object], paths: list[Path]) -> object:
    """Do `work`. An error names each upload as its sender knows it, and not by its place on the server."""
    try:
        return work(paths)
    except DanceKGError as error:
        for path in paths:
            error.cause = error.cause.replace(str(path), path.name)
        raise
