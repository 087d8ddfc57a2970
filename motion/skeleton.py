"""The one skeleton that every recording is carried onto: 24 joints in SMPL's order.

Axes: x to the dancer's left, y up, z forward. The rest pose is a T.
"""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.floating[Any]]


class Joint(IntEnum):
    PELVIS = 0
    LEFT_HIP = 1
    RIGHT_HIP = 2
    SPINE1 = 3
    LEFT_KNEE = 4
    RIGHT_KNEE = 5
    SPINE2 = 6
    LEFT_ANKLE = 7
    RIGHT_ANKLE = 8
    SPINE3 = 9
    LEFT_FOOT = 10
    RIGHT_FOOT = 11
    NECK = 12
    LEFT_COLLAR = 13
    RIGHT_COLLAR = 14
    HEAD = 15
    LEFT_SHOULDER = 16
    RIGHT_SHOULDER = 17
    LEFT_ELBOW = 18
    RIGHT_ELBOW = 19
    LEFT_WRIST = 20
    RIGHT_WRIST = 21
    LEFT_HAND = 22
    RIGHT_HAND = 23


JOINT_NAMES = tuple(joint.name.lower() for joint in Joint)
JOINT_COUNT = len(JOINT_NAMES)
PARENTS = (-1, 0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 9, 12, 13, 14, 16, 17, 18, 19, 20, 21)
BONES = tuple((parent, child) for child, parent in enumerate(PARENTS) if parent >= 0)
LEFT_RIGHT_PAIRS = tuple(
    (index, JOINT_NAMES.index(name.replace("left", "right")))
    for index, name in enumerate(JOINT_NAMES)
    if name.startswith("left")
)
_OPPOSITE = dict(LEFT_RIGHT_PAIRS) | {right: left for left, right in LEFT_RIGHT_PAIRS}
# Indexing the joint axis with this swaps left and right.
MIRROR_ORDER = [_OPPOSITE.get(index, index) for index in range(JOINT_COUNT)]

STATURE = 1.72
# Fractions of stature, rounded from the usual anthropometric segment tables. The ball of the foot is at 0.
_PROPORTIONS = {
    "pelvis": (0, 0.55, 0),
    "spine1": (0, 0.61, -0.01),
    "spine2": (0, 0.68, -0.01),
    "spine3": (0, 0.72, 0),
    "neck": (0, 0.84, -0.02),
    "head": (0, 0.885, 0.005),
    "hip": (0.05, 0.505, 0),
    "knee": (0.055, 0.27, 0),
    "ankle": (0.055, 0.035, -0.025),
    "foot": (0.065, 0, 0.045),
    "collar": (0.045, 0.79, -0.02),
    "shoulder": (0.105, 0.805, -0.025),
    "elbow": (0.265, 0.805, -0.035),
    "wrist": (0.41, 0.805, -0.035),
    "hand": (0.46, 0.805, -0.035),
}
REST_JOINTS: Array = np.array(
    [
        np.multiply(_PROPORTIONS[name.split("_")[-1]], (-1 if name.startswith("right") else 1, 1, 1))
        for name in JOINT_NAMES
    ],
    np.float32,
) * np.float32(STATURE)
# From each joint's parent to it; zero for the pelvis.
REST_OFFSETS: Array = REST_JOINTS - REST_JOINTS[[0, *PARENTS[1:]]]
BONE_LENGTHS: Array = np.linalg.norm(REST_OFFSETS, axis=-1)


def forward_kinematics(
    rotations: Array, root: Array, offsets: Array = REST_OFFSETS, parents: Sequence[int] = PARENTS
) -> Array:
    """Joint positions (frames, joints, 3).

    `rotations` (frames, joints, 3, 3) are each relative to the parent, and `root` is (frames, 3).
    `offsets` is (joints, 3), or (frames, joints, 3) for a rig whose joints also slide.
    """
    turned = {0: rotations[:, 0]}
    positions = np.empty(rotations.shape[:3], rotations.dtype)
    positions[:, 0] = root
    for joint, parent in enumerate(parents[1:], start=1):
        reach = np.einsum("...ij,...j->...i", turned[parent], offsets[..., joint, :])
        positions[:, joint] = positions[:, parent] + reach
        if joint in parents:
            turned[joint] = turned[parent] @ rotations[:, joint]
    return positions


def facing(joints: Array) -> Array:
    """The angle about y by which hips and shoulders are turned from facing +z: (..., 24, 3) -> (...)."""
    across = (
        joints[..., Joint.LEFT_HIP, :]
        - joints[..., Joint.RIGHT_HIP, :]
        + joints[..., Joint.LEFT_SHOULDER, :]
        - joints[..., Joint.RIGHT_SHOULDER, :]
    )
    angle: Array = np.arctan2(-across[..., 2], across[..., 0])
    return angle


def turned(points: Array, radians: Array | float) -> Array:
    """`points` (..., 3) turned about y, to the dancer's left. `radians` broadcasts against (...)."""
    cos, sin = np.cos(radians), np.sin(radians)
    x, y, z = points[..., 0], points[..., 1], points[..., 2]
    return np.stack([cos * x + sin * z, y, cos * z - sin * x], axis=-1).astype(points.dtype, copy=False)


def mirrored(joints: Array) -> Array:
    """(..., 24, 3) as a mirror shows it."""
    return joints[..., MIRROR_ORDER, :] * np.array([-1, 1, 1], joints.dtype)


def unit(vectors: Array) -> Array:
    """(..., 3) scaled to length 1. A zero vector stays zero."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Array = vectors / np.maximum(lengths, 1e-9)[..., None]
    return scaled


def frame_of(left: Array, up: Array) -> Array:
    """Rotations (..., 3, 3) whose columns are left, up and forward: `up` exactly, `left` as near as fits."""
    up = unit(up)
    forward = unit(np.cross(left, up))
    return np.stack([np.cross(up, forward), up, forward], axis=-1)
