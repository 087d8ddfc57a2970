"""From joint positions to the joint rotations that animation formats store."""

import numpy as np

from motion.skeleton import JOINT_COUNT, PARENTS, REST_OFFSETS, Array, Joint, frame_of, unit
from runtime.errors import BadInputError

# For the upper bone of each limb, the axis about which the joint below it bends.
_HINGES: dict[int, tuple[int, int, int]] = {
    Joint.LEFT_HIP: (1, 0, 0),
    Joint.RIGHT_HIP: (1, 0, 0),
    Joint.LEFT_SHOULDER: (0, -1, 0),
    Joint.RIGHT_SHOULDER: (0, 1, 0),
}
# The sine of the bend at which a limb's own plane starts to decide its twist.
_STRAIGHT = 0.2


def joint_rotations(joints: Array) -> Array:
    """Rotations (frames, 24, 3, 3), each relative to its parent, that pose our skeleton as `joints`."""
    if not np.isfinite(joints).all():
        raise BadInputError(
            "The recording has gaps, which an animation file cannot hold.",
            "Write .npz or .csv, or cut out the part in which the dancer is in view.",
        )
    joints = joints.astype(np.float64)
    world = np.tile(np.eye(3), (len(joints), JOINT_COUNT, 1, 1))
    local = world.copy()
    for joint, parent in enumerate(PARENTS):
        above = world[:, max(parent, 0)].copy()
        children = [child for child, its_parent in enumerate(PARENTS) if its_parent == joint]
        bones, rest = joints[:, children] - joints[:, [joint]], REST_OFFSETS[children].astype(np.float64)
        if len(children) > 1:
            world[:, joint] = _best_fit(rest, bones)
        elif children:
            world[:, joint] = _swing(unit(above @ rest[0]), unit(bones[:, 0])) @ above
        else:
            world[:, joint] = above
        if joint in _HINGES:
            below = unit(joints[:, PARENTS.index(children[0])] - joints[:, children[0]])
            hinge, bend = np.array(_HINGES[joint], float), np.cross(unit(bones[:, 0]), below)
            sharpness = np.linalg.norm(bend, axis=-1, keepdims=True) / _STRAIGHT
            axis = world[:, joint] @ hinge + unit(bend) * sharpness**4
            world[:, joint] = frame_of(axis, bones[:, 0]) @ frame_of(hinge, rest[0]).T
        local[:, joint] = above.transpose(0, 2, 1) @ world[:, joint]
    return local


def _best_fit(rest: Array, bones: Array) -> Array:
    """The rotations that carry `rest` (bones, 3) nearest to `bones` (frames, bones, 3)."""
    left, _, right = np.linalg.svd(bones.transpose(0, 2, 1) @ rest)
    left[..., 2] *= np.linalg.det(left @ right)[:, None]
    rotations: Array = left @ right
    return rotations


def _swing(start: Array, end: Array) -> Array:
    """The shortest turns between unit vectors (frames, 3), as two reflections."""
    # The nudge gives opposite vectors a way round.
    halfway = unit(start + end + 1e-7 * np.cross(start, (0.3, 0.5, 0.8)))
    first, second = (np.eye(3) - 2 * normal[:, :, None] * normal[:, None] for normal in (start, halfway))
    turns: Array = second @ first
    return turns
