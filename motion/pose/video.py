"""From a video to the 3D motion of one dancer."""

from importlib import import_module
from pathlib import Path

from motion.clip import Motion
from motion.pose.coverage import require_steady_trunk

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".qt", ".3gp", ".3g2", ".webm", ".mkv", ".avi", ".mts", ".m2ts", ".ts"}
    | {".mpg", ".mpeg", ".wmv", ".flv", ".ogv", ".gif"}
)


def is_video(path: Path) -> bool:
    return path.suffix.lower() in VIDEO_SUFFIXES


def motion_from_video(path: Path, dancer: int | None = None) -> Motion:
    """`dancer` counts from the left of the picture, from 1. By default, the largest and most central."""
    from motion.pose.worker import sight_dancer

    # This process would otherwise only wait.
    sighting = sight_dancer(path, dancer, meanwhile=lambda: import_module("motion.pose.refining"))
    from motion.pose.refining import refine

    motion = refine(sighting)
    require_steady_trunk(sighting)
    return motion
