"""From the points that one camera saw to a motion on the floor."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.special import expit

from motion.clip import Motion
from motion.formats.retarget import with_our_bones
from motion.pose.coverage import evenly_timed, joint_confidence, require_dancer, with_guessed_hips
from motion.pose.features import Observed, describe
from motion.pose.landmarks import FPS, MIRRORED, NAMES, Sighting, both
from motion.pose.network import FEET, WEIGHTS, Estimate, estimate, load_refiner
from motion.pose.travel import camera_position, level_axes, path_on_floor
from motion.skeleton import MIRROR_ORDER, Array, Joint, unit
from runtime.errors import BadInputError

# A phone's main lens, as a share of the picture's longer side.
_FOCAL_LENGTH = 0.8
_NEARLY_ALWAYS = 0.9
_CHUNK, _OVERLAP = 900, 60  # frames
_LIMB_POINTS = both("shoulder", "elbow", "wrist", "knee", "ankle")
_LIMB_JOINTS = [Joint[NAMES[point].upper()] for point in _LIMB_POINTS]
_FLIP = np.array([-1, 1, 1], np.float32)


def refine(sighting: Sighting, weights: Path = WEIGHTS) -> Motion:
    """30 frames a second, with x across the picture and z towards the camera."""
    sighting = evenly_timed(sighting)
    require_dancer(sighting.confidence)
    sighting = with_guessed_hips(_right_way_up(sighting))
    rays = _rays(sighting)
    arrays = (rays, sighting.metres * (1, -1, -1), sighting.confidence)
    observed = [array.astype(np.float32) for array in arrays]
    chunks = []
    for start in range(0, len(rays), _CHUNK):
        first = max(0, start - _OVERLAP)
        chunk = _estimate(
            Observed(*(part[None, first : start + _CHUNK + _OVERLAP] for part in observed)), weights
        )
        chunks.append([part[start - first :][:_CHUNK] for part in chunk])
    joints, up, steps, clearance, planted = map(np.concatenate, zip(*chunks, strict=True))

    confidence, lost = joint_confidence(sighting.confidence)
    joints = with_our_bones(joints)
    joints -= joints[:, :1]
    level = level_axes(up * (confidence[:, :1] + 1e-4))
    placed = camera_position(joints[:, _LIMB_JOINTS], rays[:, _LIMB_POINTS], confidence[:, _LIMB_JOINTS])
    joints = joints @ level
    placed, steps = (np.einsum("fi,fij->fj", vectors, level) for vectors in (placed, steps))
    root = path_on_floor(placed, steps * ~lost[:, :1], joints[:, FEET], expit(planted) * confidence[:, FEET])
    root[:, 1] = np.maximum(clearance[:, 0], 0) - joints[..., 1].min(axis=1)
    return Motion(np.where(lost[..., None], np.nan, joints + root[:, None]), FPS, confidence)


def _right_way_up(sighting: Sighting) -> Sighting:
    """A phone with its rotation locked films sideways, and its file does not say so."""
    shoulders, ankles = (sighting.pixels[:, both(part)].mean(axis=1) for part in ("shoulder", "ankle"))
    body = unit(shoulders - ankles)
    body = body[np.isfinite(body).all(axis=1)]
    for cos, sin in ((0, 1), (-1, 0), (0, -1)):
        turn = np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])
        if ((body @ turn[:2, :2])[:, 1] < -0.8).sum() > _NEARLY_ALWAYS * len(body):
            size = np.array(sighting.image_size or (0, 0))
            pixels = (sighting.pixels - size / 2) @ turn[:2, :2] + size / 2
            return replace(sighting, pixels=pixels, metres=sighting.metres @ turn)
    return sighting


def _rays(sighting: Sighting) -> Array:
    pixels = np.where(sighting.confidence[..., None] > 0, sighting.pixels, np.nan)
    if sighting.image_size:
        centre, focal = np.array(sighting.image_size) / 2, _FOCAL_LENGTH * max(sighting.image_size)
    else:
        # With no picture to go by, take it that the camera looks at the dancer from about four metres.
        centre = np.nanmedian(pixels[:, both("hip")], axis=(0, 1))
        extent = np.fmax.reduce(pixels, axis=1) - np.fmin.reduce(pixels, axis=1)
        focal = 2.6 * float(np.nanmedian(extent.max(axis=1)))
    if not focal > 0:
        raise BadInputError("All the keypoints lie in one place.", "Export them again.")
    rays: Array = (pixels - centre) * (1, -1) / focal
    return rays


def _estimate(observed: Observed, weights: Path) -> Estimate:
    """One clip's frames, in camera axes: the mean of what the refiner makes of it and of its mirror image."""
    pair = Observed(
        np.concatenate([observed.rays, observed.rays[:, :, MIRRORED] * _FLIP[:2]]),
        np.concatenate([observed.metres, observed.metres[:, :, MIRRORED] * _FLIP]),
        np.concatenate([observed.confidence, observed.confidence[:, :, MIRRORED]]),
    )
    features, views = describe(pair)
    joints, up, step, clearance, planted = estimate(features, load_refiner(weights))
    up, step = (((two[0] + two[1] * _FLIP)[:, None] @ views[0])[:, 0] / 2 for two in (up, step))
    return Estimate(
        (joints[0] + joints[1][:, MIRROR_ORDER] * _FLIP) @ views[0] / 2,
        up,
        step,
        clearance.mean(axis=0),
        (planted[0] + planted[1][:, [1, 0, 3, 2]]) / 2,
    )
