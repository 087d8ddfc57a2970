"""Where the floor is and how the dancer crosses it, as far as one camera can tell."""

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import uniform_filter1d

from motion.pose.landmarks import FPS
from motion.skeleton import Array, frame_of

_LEVELLING_SECONDS = 10
# How far each cue is trusted, as its usual error in metres.
_STEP_ERROR = 0.012
_PLANTED_FOOT_ERROR = 0.003
_PICTURE_ERROR = {0: 0.06, 2: 0.3}  # Across the picture, and in depth.


def level_axes(up: Array) -> Array:
    """(frames, 3, 3) whose columns are the floor's axes in the camera's. A camera tilts only slowly."""
    steady = uniform_filter1d(up, round(_LEVELLING_SECONDS * FPS), axis=0, mode="reflect")
    return frame_of(np.array([1, 0, 0], up.dtype), steady)


def camera_position(joints: Array, rays: Array, weights: Array) -> Array:
    """The shift (frames, 3) that puts `joints` (frames, n, 3) on their `rays` (frames, n, 2).

    NaN where too few have any weight.
    """
    rays = np.nan_to_num(rays).astype(np.float64)
    # A point is on its ray when x + ray_x * z and y + ray_y * z are both zero.
    rows = np.concatenate([np.broadcast_to(np.eye(2), (*rays.shape, 2)), rays[..., None]], axis=-1)
    normal = np.einsum("fn,fnai,fnaj->fnij", weights, rows, rows)
    shift = np.linalg.solve(
        normal.sum(axis=1) + 1e-9 * np.eye(3), -np.einsum("fnij,fnj->fi", normal, joints)[..., None]
    )[..., 0]
    return np.where(((weights > 0).sum(axis=1) >= 4)[:, None] & (shift[:, 2:] < 0), shift, np.nan)


def path_on_floor(placed: Array, steps: Array, feet: Array, planted: Array) -> Array:
    """The pelvis's path (frames, 3) at height 0, starting from the origin.

    It weighs three cues, all along the floor's axes: where the picture `placed` the pelvis (NaN if it did
    not), the `steps` that the movement suggests, and that `feet` (frames, n, 3; from the pelvis) stay still
    while `planted` (frames, n; from 0 to 1).
    """
    holds = planted[1:] ** 4 / _PLANTED_FOOT_ERROR**2 / feet.shape[1]
    stiffness = holds.sum(axis=1) + _STEP_ERROR**-2
    pushes = steps[1:] / _STEP_ERROR**2 - np.einsum("fn,fni->fi", holds, np.diff(feet, axis=0))
    path = np.zeros((len(placed), 3))
    for axis, error in _PICTURE_ERROR.items():
        pull = np.where(np.isfinite(placed[:, axis]), error**-2, 1e-6)
        before, after = np.pad(stiffness, (1, 0)), np.pad(stiffness, (0, 1))
        forces = pull * np.nan_to_num(placed[:, axis]) - np.diff(np.pad(pushes[:, axis], 1))
        path[:, axis] = solveh_banded(np.stack([-before, pull + before + after]), forces)
    moved: Array = path - path[0]
    return moved
