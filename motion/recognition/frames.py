"""Square pictures of a dancer, each with her pose."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from motion.clip import sample
from motion.formats.retarget import fit_skeleton
from motion.learning.bones import bones_of
from motion.pose.frames import open_video
from motion.pose.landmarks import NAMES
from motion.pose.worker import sight_dancer
from motion.skeleton import JOINT_NAMES, Array

SIDE = 140
FRAMES_A_SECOND = 10
# The side of the square, as a multiple of the dancer's extent in the picture.
MARGIN = 1.25
# The ends of the bones, each left and then right.
ENDS = [
    JOINT_NAMES.index(f"{side}_{part}")
    for part in ("shoulder", "elbow", "wrist", "hip", "knee", "ankle")
    for side in ("left", "right")
]


@dataclass(frozen=True, eq=False)
class Frames:
    pictures: NDArray[np.uint8]  # (frames, side, side, 3)
    bones: Array  # (frames, 11, 3), y up and z towards the camera
    pixels: Array  # (frames, 12, 2): the column and row of each of ENDS
    seconds: Array


def square_around(pixels: Array, least: float) -> tuple[Array, float]:
    """The corner and the side of the crop of (points, 2), whose extent counts as `least` or more."""
    side = MARGIN * max(least, np.ptp(pixels, axis=0).max())
    return (pixels.min(axis=0) + pixels.max(axis=0) - side) / 2, side


def filmed_frames(
    video: Path, size: int = SIDE, square: Callable[[Array, float], tuple[Array, float]] = square_around
) -> Frames:
    """The pose detector finds the dancer and supplies the pose, so any video serves, without labels."""
    seen = sight_dancer(video)
    bones = bones_of(fit_skeleton(seen.metres * (1, -1, -1), NAMES)[0])
    ends = [NAMES.index(JOINT_NAMES[joint]) for joint in ENDS]
    usual = np.nanmedian(np.ptp(seen.pixels, axis=1).max(axis=1))
    found = []
    with open_video(video) as opened:
        for seconds, picture in opened.pictures(FRAMES_A_SECOND):
            place = np.array(np.interp(seconds, seen.seconds, np.arange(len(seen.seconds))))
            pixels, pose = sample(seen.pixels, place), sample(bones, place)
            if np.isfinite(pose).all() and np.isfinite(pixels).all():
                corner, side = square(pixels, usual)
                box = np.r_[corner, corner + side] * len(picture) / (seen.image_size or (0, len(picture)))[1]
                crop = Image.fromarray(picture).crop(tuple(box))
                small = np.asarray(crop.resize((size, size), Image.Resampling.BILINEAR))
                found.append((small, pose, (pixels[ends] - corner) * size / side, seconds))
    return Frames(*map(np.array, zip(*found, strict=True)))
