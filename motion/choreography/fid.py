"""The kinetic and geometric features of the AIST++ papers, for motion at 60 frames a second.

They keep the published definitions, oddities included, so that figures can be set beside others'.
"""

from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d
from scipy.spatial.distance import pdist

from motion.skeleton import Array, Joint, unit

FPS = 60
# The published thresholds are multiples of these lengths, in metres.
_UPPER_ARM, _SHOULDERS, _HIPS = 0.2568, 0.3908, 0.1192
# The geometric features take any motion to have this frame rate.
_ASSUMED_FPS = 120


def kinetic_features(joints: Array, corrected: bool = False) -> Array:
    """For each joint, its energy along the floor and upwards, and its acceleration: (72,).

    A misplaced bracket makes the published acceleration mostly a distance from the start.
    """
    joints = joints - joints[0, Joint.PELVIS]
    velocity = np.diff(joints, axis=0) * FPS
    earlier = velocity[:-1] if corrected else joints[1:-1] - joints[:-2] * FPS
    energy = (_averaged(velocity) ** 2).mean(axis=0)
    acceleration = np.linalg.norm(_averaged((velocity[1:] - earlier) * FPS), axis=-1).mean(axis=0)
    return np.stack([energy[:, 0] + energy[:, 2], energy[:, 1], acceleration], axis=-1).ravel()


def _averaged(values: Array) -> Array:
    """Over the frames that there are within two of each."""
    present = uniform_filter1d(np.ones(len(values), values.dtype), 5, mode="constant")
    averaged: Array = uniform_filter1d(values, 5, axis=0, mode="constant") / present[:, None, None]
    return averaged


def geometric_features(joints: Array) -> Array:
    """The share of frames in which each of 32 relations between joints holds (Müller et al. 2005)."""
    at, velocity = joints[1:].swapaxes(0, 1), np.diff(joints, axis=0).swapaxes(0, 1) * _ASSUMED_FPS
    heights = at[..., 1] - at[..., 1].min(axis=0)
    root, belly, chest, neck = Joint.PELVIS, Joint.SPINE1, Joint.SPINE3, Joint.NECK
    spine = at[root] - at[neck]

    def along(vector: Array, direction: Array) -> Array:
        lengths: Array = (vector * unit(direction)).sum(axis=-1)
        return lengths

    def angle(one: Array, other: Array) -> Array:
        degrees: Array = np.degrees(np.arccos(along(unit(one), other).clip(-1, 1)))
        return degrees

    def normal(first: int, second: int, third: int) -> Array:
        return np.cross(at[third] - at[first], at[second] - at[first])

    def moves(joint: int, origin: int, towards: int) -> Array:
        return along(velocity[joint] - velocity[origin], at[towards] - at[origin])

    speed = np.linalg.norm(velocity, axis=-1)
    relations = []
    for side, other in (("RIGHT", "LEFT"), ("LEFT", "RIGHT")):
        hip, knee, ankle, shoulder, elbow, wrist = (
            Joint[f"{side}_{part}"] for part in ("HIP", "KNEE", "ANKLE", "SHOULDER", "ELBOW", "WRIST")
        )
        far_hip, far_foot, far_wrist = (Joint[f"{other}_{part}"] for part in ("HIP", "FOOT", "WRIST"))
        relations += [
            along(velocity[wrist] - velocity[neck], normal(neck, hip, far_hip)) > 1.8 * _UPPER_ARM,
            along(at[wrist] - at[neck], at[neck] - at[chest]) > 0.2 * _UPPER_ARM,
            moves(chest, belly, chest) > 1.8 * _UPPER_ARM,
            angle(at[shoulder] - at[elbow], at[wrist] - at[elbow]) < 110,
            moves(far_wrist, wrist, root) > 1.4 * _UPPER_ARM,
            speed[wrist] > 2.5 * _UPPER_ARM,
            along(at[ankle] - at[root], normal(root, far_hip, far_foot)) > 0.38 * _UPPER_ARM,
            heights[ankle] > 1.2 * _UPPER_ARM,
            angle(at[hip] - at[knee], at[ankle] - at[knee]) < 110,
            speed[ankle] > 2.5 * _UPPER_ARM,
            angle(spine, at[elbow] - at[shoulder]) > 25,
            angle(spine, at[knee] - at[hip]) > 50,
            heights[wrist] < 1.2 * _UPPER_ARM,
        ]

    def across(part: str) -> Array:
        line: Array = at[Joint[f"RIGHT_{part}"]] - at[Joint[f"LEFT_{part}"]]
        return line

    lean = along(at[root] - at[Joint.RIGHT_ANKLE], normal(Joint.RIGHT_ANKLE, neck, Joint.LEFT_ANKLE))
    relations += [
        along(across("WRIST"), across("SHOULDER")) > 2.5 * _SHOULDERS,
        moves(Joint.RIGHT_WRIST, Joint.LEFT_WRIST, Joint.RIGHT_WRIST) > 1.4 * _UPPER_ARM,
        along(across("ANKLE"), across("HIP")) > 2.1 * _HIPS,
        lean > 0.5 * _UPPER_ARM,
        np.abs(angle(spine, np.array([0.0, 1, 0])) - 90) < 20,
        speed[root] > 2.3 * _UPPER_ARM,
    ]
    shares: Array = np.mean(relations, axis=1)
    return shares


@dataclass(frozen=True, eq=False)
class Reference:
    """The features (sequences, features) of real dance, by which all others are z-scored."""

    features: Array

    def _scored(self, features: Array) -> Array:
        scores: Array = (features - self.features.mean(axis=0)) / (self.features.std(axis=0) + 1e-10)
        return scores.astype(np.float64)

    def fid(self, features: Array) -> float:
        """The Fréchet distance between Gaussians fitted to the two sets."""
        real, other = self._scored(self.features), self._scored(features)
        centred = (other - other.mean(axis=0)) / np.sqrt(len(other) - 1)
        spread = np.cov(real, rowvar=False)
        # This symmetric matrix has the eigenvalues of the product of the two covariances.
        shared = np.sqrt(np.linalg.eigvalsh(centred @ spread @ centred.T).clip(0)).sum()
        return float((other.mean(axis=0) ** 2).sum() + spread.trace() + (centred**2).sum() - 2 * shared)

    def diversity(self, features: Array) -> float:
        return float(pdist(self._scored(features)).mean())
