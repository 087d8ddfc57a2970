"""AIST++'s poses as a camera would see them."""

from pathlib import Path

import numpy as np
from scipy.spatial.transform import Rotation

from motion.formats.aistpp import parse_name, read_sequence
from motion.learning.bones import bones_of
from motion.learning.dataset import open_data_set
from motion.recognition.frames import ENDS, SIDE, Frames, square_around
from motion.recognition.training.bodies import photograph
from motion.skeleton import Array, Joint, mirrored, turned
from runtime.errors import BadInputError
from runtime.progress import track

# In metres, from the eyes to the toes: what the detector's points span on a dancer who stands.
_USUAL_EXTENT = 1.55


def rendered_frames(
    aistpp: Path, count: int, rng: np.random.Generator, folds: tuple[int, ...] = (0, 1, 2)
) -> Frames:
    """About `count` poses of the dancers in `folds`."""
    with open_data_set(aistpp) as data:
        files = [
            f for f in data.files if f.name not in (data.ignored or ()) and parse_name(f.name).fold in folds
        ]
        if not files:
            raise BadInputError(f"{aistpp.name} holds no usable sequence.", "Give the whole data set.")
        each, found = -(-count // len(files)), []
        for index in track(rng.permutation(len(files))[: -(-count // each)], "Drawing AIST++"):
            joints = read_sequence(files[index].content(), parse_name(files[index].name)).joints
            for pose in joints[rng.integers(len(joints), size=each)]:
                pose, pixels = _seen(pose, rng)
                found.append((photograph(pose, pixels, SIDE, rng), bones_of(pose[None])[0], pixels[ENDS], 0))
    return Frames(*map(np.array, zip(*found, strict=True)))


def _seen(pose: Array, rng: np.random.Generator) -> tuple[Array, Array]:
    """Mostly from the front, by a camera that is nearly level: the pose, and its pixels in the crop."""
    pose = mirrored(pose) if rng.random() < 0.5 else pose
    pose = turned(pose - pose[Joint.PELVIS], rng.normal(0, 0.25 if rng.random() < 0.75 else 1.2))
    view = Rotation.from_rotvec(rng.normal((0.05, 0, 0), (0.07, 0, 0.015))).apply(pose)
    distance = rng.uniform(3, 7)
    flat = view[:, :2] * (1, -1) * distance / (distance - view[:, 2:])
    eyes = flat[Joint.HEAD] - (0, 0.06)
    corner, side = square_around(np.vstack([flat, eyes]), _USUAL_EXTENT * rng.uniform(0.9, 1.05))
    zoom, shift = rng.normal(1, 0.04), rng.normal(0, 0.015, 2)
    return pose, SIDE * (((flat - corner) / side - 0.5) * zoom + 0.5 + shift)
