"""Reading the files that users bring, and writing ours so that a kill never leaves half of one."""

import os
import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from runtime.errors import BadInputError, LimitError, UnavailableError

# What reading a member of a damaged or encrypted archive can raise.
ZIP_DAMAGE = (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError)
# A database that runs out of room in mid-commit hides the cause, and Neo4j then stops until restarted.
RESERVE_MEGABYTES = 32


def has_room(folder: Path, needed: int = 0) -> bool:
    return shutil.disk_usage(folder).free >= needed + RESERVE_MEGABYTES * 2**20


def require_room(folder: Path, needed: int = 0) -> None:
    if not has_room(folder, needed):
        raise UnavailableError(
            "The workspace's disk is full.",
            f"Make {needed // 2**20 + RESERVE_MEGABYTES:,} MB or more free on it, then try again.",
        )


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """What the block writes appears at `path` whole or not at all, readable by its owner alone."""
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor, partial = tempfile.mkstemp(dir=path.parent, prefix=".writing-")
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        Path(partial).replace(path)
    except BaseException:
        Path(partial).unlink(missing_ok=True)
        raise
    if os.name == "posix":
        # The new name survives a power cut only once its folder is synced too.
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as file:
        file.write(content)


def require_file(path: Path, max_megabytes: int) -> None:
    if not path.is_file():
        raise BadInputError(f"There is no file at {path}.", "Check the path.")
    if path.stat().st_size > max_megabytes * 2**20:
        raise LimitError(f"{path.name} is larger than {max_megabytes} MB.", "Split it into smaller files.")


def read_text(path: Path) -> str:
    """The text of a file that is in Unicode or in Windows' Western encoding."""
    from bs4.dammit import UnicodeDammit

    decoded = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    if (text and decoded.contains_replacement_characters) or "\0" in text.strip("\0"):
        raise BadInputError(f"{path.name} is not text in a known encoding.", "Save it as UTF-8.")
    return text


def open_zip(path: Path, max_megabytes: int) -> zipfile.ZipFile:
    """An archive such as an .xlsx or .epub, refused if it would unpack to more than `max_megabytes`."""
    try:
        archive = zipfile.ZipFile(path)
    except zipfile.BadZipFile as error:
        raise BadInputError(
            f"{path.name} is damaged, cut short or protected by a password.", "Save or download it again."
        ) from error
    if sum(member.file_size for member in archive.infolist()) > max_megabytes * 2**20:
        archive.close()
        raise LimitError(
            f"{path.name} unpacks to more than {max_megabytes} MB.", "Split it into smaller files."
        )
    return archive


def files_in(paths: Iterable[Path], suffixes: Collection[str]) -> list[Path]:
    """The given files, with each folder replaced by its visible files that end in one of `suffixes`."""
    files: list[Path] = []
    for path in paths:
        if not path.is_dir():
            files.append(path)
            continue
        found = [
            file
            for file in sorted(path.rglob("*"))
            if file.suffix.lower() in suffixes and not file.name.startswith((".", "~$")) and file.is_file()
        ]
        if not found:
            kinds = ", ".join(sorted(suffixes))
            raise BadInputError(f"{path} holds no {kinds} file.", "Name the file itself, or another folder.")
        files += found
    return files
