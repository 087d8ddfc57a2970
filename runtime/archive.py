"""A backup's file: a zip whose last member, manifest.json, has its format and each member's SHA-256."""

import calendar
import hashlib
import io
import json
import os
import shutil
import time
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from runtime.errors import BadInputError
from runtime.files import ZIP_DAMAGE, replacing
from runtime.progress import track

FORMAT_VERSION = 1
MANIFEST = "manifest.json"
_PRODUCT = "DanceKG backup"
_CHUNK = 2**20


class Packer:
    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.checksums: dict[str, str] = {}
        # What else the manifest is to say.
        self.facts: dict[str, Any] = {}

    def add(self, name: str, file: IO[bytes], *, compress: bool = False) -> None:
        digest = hashlib.sha256()
        # Outputs expire by their age, so a file keeps its time.
        changed = time.gmtime(os.fstat(file.fileno()).st_mtime)[:6]
        member = zipfile.ZipInfo(name, max(changed, (1980, 1, 1, 0, 0, 0)))
        member.compress_type = zipfile.ZIP_DEFLATED if compress else zipfile.ZIP_STORED
        with self._archive.open(member, "w", force_zip64=True) as packed:
            while chunk := file.read(_CHUNK):
                digest.update(chunk)
                packed.write(chunk)
        self.checksums[name] = digest.hexdigest()


@contextmanager
def packing(path: Path) -> Iterator[Packer]:
    with replacing(path) as file, zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        packer = Packer(archive)
        yield packer
        manifest = {"is": _PRODUCT, "format": FORMAT_VERSION, **packer.facts, "sha256": packer.checksums}
        archive.writestr(MANIFEST, json.dumps(manifest, indent=1))


class Archive:
    def __init__(self, archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
        self._archive = archive
        self.facts = manifest
        self.sizes = {name: archive.getinfo(name).file_size for name in manifest["sha256"]}

    def lines(self, name: str) -> Iterator[bytes]:
        with self._archive.open(name) as member:
            yield from io.BufferedReader(member, _CHUNK)  # type: ignore[type-var]

    def unpack(self, name: str, path: Path) -> None:
        with self._archive.open(name) as member, replacing(path) as file:
            shutil.copyfileobj(member, file, _CHUNK)
        changed = calendar.timegm(self._archive.getinfo(name).date_time)
        os.utime(path, (changed, changed))


@contextmanager
def checked_archive(path: Path) -> Iterator[Archive]:
    """An archive of a known format, every byte of which has been read and found as it was written."""
    if not path.is_file():
        raise BadInputError(f"There is no file at {path}.", "Check the path.")
    with path.open("rb") as file:
        try:
            archive = _checked(zipfile.ZipFile(file), path)
        except (*ZIP_DAMAGE, KeyError, TypeError, ValueError) as error:
            raise damaged(path) from error
        yield archive


def damaged(path: Path) -> BadInputError:
    return BadInputError(
        f"{path.name} is damaged, cut short or not a backup of DanceKG.", "Copy it again, or use another."
    )


def _checked(archive: zipfile.ZipFile, path: Path) -> Archive:
    manifest = json.loads(archive.read(MANIFEST))
    if manifest["is"] != _PRODUCT:
        raise damaged(path)
    if manifest["format"] > FORMAT_VERSION:
        raise BadInputError(
            f"{path.name} has format {manifest['format']}, from a later release.", "Upgrade DanceKG."
        )
    for name, checksum in track(dict(manifest["sha256"]).items(), "Checking the backup"):
        digest = hashlib.sha256()
        with archive.open(name) as member:
            while chunk := member.read(_CHUNK):
                digest.update(chunk)
        if digest.hexdigest() != checksum:
            raise damaged(path)
    return Archive(archive, manifest)
