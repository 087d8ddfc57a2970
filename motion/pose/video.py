"""From a video to the 3D motion of one dancer."""

from pathlib import Path

import numpy as np

from motion.clip import Motion, sample
from motion.pose.landmarks import FPS, NAMES
from motion.pose.worker import sight_dancer
from motion.retarget import retarget

VIDEO_SUFFIXES = frozenset(
    {".mp4", ".m4v", ".mov", ".qt", ".3gp", ".3g2", ".webm", ".mkv", ".avi", ".mts", ".m2ts", ".ts"}
    | {".mpg", ".mpeg", ".wmv", ".flv", ".ogv", ".gif"}
)


def motion_from_video(path: Path, dancer: int | None = None) -> Motion:
    """`dancer` counts from the left of the picture, from 1. By default, the largest and most central."""
    seen = sight_dancer(path, dancer)
    places = np.interp(np.arange(0, seen.seconds[-1], 1 / FPS), seen.seconds, np.arange(len(seen.seconds)))
    return retarget(sample(seen.metres, places) * (1, -1, -1), NAMES, FPS, sample(seen.confidence, places))
