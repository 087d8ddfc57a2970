"""The folder that holds everything outside the graph."""

import hashlib
import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy
from numpy.typing import NDArray

from runtime.errors import BadInputError, NotFoundError
from runtime.files import write_atomically

FORMAT_VERSION = 1


class Workspace:
    def __init__(self, root: Path, state_url: str | None = None) -> None:
        self.root = root.expanduser().resolve()
        # The PostgreSQL that holds the state. Without one, it is in a file here.
        self.state_url = state_url
        self._manifest = self.root / "workspace.json"

    @classmethod
    def open(cls, root: Path, state_url: str | None = None) -> "Workspace":
        """Make the workspace if it is new, and refuse one that a later release wrote."""
        workspace = cls(root, state_url)
        workspace.root.mkdir(mode=0o700, parents=True, exist_ok=True)
        version = workspace.recall("format")
        if version is None:
            workspace.remember("format", FORMAT_VERSION)
        elif version > FORMAT_VERSION:
            raise BadInputError(
                f"The workspace {workspace.root} has format {version}, from a later release.",
                "Upgrade DanceKG.",
            )
        return workspace

    def folder(self, *names: str) -> Path:
        folder = self.root.joinpath(*names)
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    def recall(self, key: str) -> Any:
        return self._remembered().get(key)

    def remember(self, key: str, value: object) -> None:
        write_atomically(self._manifest, json.dumps(self._remembered() | {key: value}, indent=2).encode())

    def put_arrays(self, arrays: Mapping[str, NDArray[Any]]) -> str:
        """Store named arrays, and return the address that their content gives them."""
        content = safetensors.numpy.save({name: np.asarray(a, order="C") for name, a in arrays.items()})
        address = hashlib.sha256(content).hexdigest()[:32]
        if not self._array_file(address).exists():
            write_atomically(self._array_file(address), content)
        return address

    def get_arrays(self, address: str) -> dict[str, NDArray[Any]]:
        # An address comes from the graph, where anyone who edits it can type a path.
        if not address.isalnum() or not self._array_file(address).exists():
            raise NotFoundError(
                f"The workspace holds no arrays at {address}.", "Ingest the recording into this workspace."
            )
        return safetensors.numpy.load_file(self._array_file(address))

    def _array_file(self, address: str) -> Path:
        return self.root / "arrays" / address[:2] / f"{address}.safetensors"

    def _remembered(self) -> dict[str, Any]:
        return json.loads(self._manifest.read_bytes()) if self._manifest.exists() else {}
