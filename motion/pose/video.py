"""From a video to the 3D motion of one dancer."""

from importlib import import_module
from pathlib import Path

from motion.clip import Motion
from motion.pose.coverage import require_steady_trunk
from motion.pose.landmarks import Sighting
from runtime.errors import BadInputError

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".qt", ".3gp", ".3g2", ".webm", ".mkv", ".avi", ".mts", ".m2ts", ".ts"}
    | {".mpg", ".mpeg", ".wmv", ".flv", ".ogv", ".gif"}
)


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def motion_from_video(path: Path, dancer: int | None = None) -> Motion:
    """`dancer` counts from the left of the picture, from 1. By default, the largest and most central."""
    return dancer_in(path, dancer)[1]


def dancer_in(path: Path, dancer: int | None) -> tuple[Sighting, Motion]:
    """A whole dancer or an upper body, and failing that a pair of legs."""
    try:
        sighting, motion = _read(path, dancer, legs=False)
        require_steady_trunk(sighting)
    except BadInputError as refusal:
        if dancer not in (None, 1):
            raise
        try:
            return _read(path, None, legs=True)
        except BadInputError:
            raise refusal from None
    return sighting, motion


def _read(path: Path, dancer: int | None, legs: bool) -> tuple[Sighting, Motion]:
    from motion.pose.worker import sight_dancer

    # This process would otherwise only wait.
    sighting = sight_dancer(path, dancer, lambda: import_module("motion.pose.refining"), legs)
    from motion.pose.refining import refine

    return sighting, refine(sighting)
