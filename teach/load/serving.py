"""Which load model a school is served: its own, or else the library's, or else the shipped one."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from runtime.workspace import Workspace

if TYPE_CHECKING:
    from motion.load.model import LoadModel
    from teach.services import Services


@dataclass(frozen=True)
class Tuning:
    """A served model's file, as it is now. It is the key of whatever is remembered of its scores."""

    file: Path
    changed: int


def served_file(workspace: Workspace, school: str | None) -> Path:
    return workspace.root / "models" / "load" / f"{f'school-{school}' if school else 'library'}.safetensors"


def tuning_of(workspace: Workspace, school: str | None) -> Tuning | None:
    for file in (served_file(workspace, school), served_file(workspace, None)):
        try:
            return Tuning(file, file.stat().st_mtime_ns)
        except FileNotFoundError:
            continue
    return None


def model_of(tuning: Tuning | None) -> "LoadModel":
    # A plan that reads only stored loads should not wait for scipy.
    from motion.load.model import load_model

    return load_model(tuning.file if tuning else None)


def served_model(services: "Services") -> "LoadModel":
    return model_of(tuning_of(services.workspace, services.school))
