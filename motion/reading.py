"""The one door for recordings of every format."""

from pathlib import Path

from motion.clip import Motion
from motion.formats.aistpp import motion_from_smpl, unpickle_arrays
from runtime.files import require_file

MOTION_SUFFIXES = frozenset({".pkl"})
MAX_MEGABYTES = 500


def read_motion(path: Path) -> Motion:
    require_file(path, MAX_MEGABYTES)
    return motion_from_smpl(unpickle_arrays(path.read_bytes()))
