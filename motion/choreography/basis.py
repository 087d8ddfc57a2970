"""A few hundred numbers for a figure, in place of its frames."""

from dataclasses import dataclass

import numpy as np

from motion.choreography.figures import FRAMES
from motion.skeleton import JOINT_COUNT, Array, mirrored

# What a figure is known by, in quantising and in prediction.
FEATURE_SIZE = 96
# An error of the pelvis moves every joint, and makes the feet slide.
_PELVIS_WEIGHT = 3


@dataclass(frozen=True, eq=False)
class Basis:
    """The principal components of figures and their mirror images. `axes` is (components, row)."""

    mean: Array
    axes: Array

    @classmethod
    def fit(cls, figures: Array, components: int) -> "Basis":
        rows = np.concatenate([_flattened(figures), _flattened(mirrored(figures))])
        mean = rows.mean(axis=0)
        rows -= mean
        _, axes = np.linalg.eigh(rows.T @ rows)
        return cls(mean, axes[:, ::-1][:, :components].T.copy())

    def codes(self, figures: Array) -> Array:
        codes: Array = (_flattened(figures) - self.mean) @ self.axes.T
        return codes

    def features(self, figures: Array) -> Array:
        return self.codes(figures)[:, :FEATURE_SIZE]

    def figures(self, codes: Array) -> Array:
        return _unflattened(codes @ self.axes + self.mean)


def _flattened(figures: Array) -> Array:
    """(figures, FRAMES, 24, 3) as rows: the pelvis's place, and each other joint's from the pelvis."""
    rows = figures.copy()
    rows[:, :, 1:] -= rows[:, :, :1]
    rows[:, :, 0] *= _PELVIS_WEIGHT
    return rows.reshape(len(rows), -1)


def _unflattened(rows: Array) -> Array:
    figures = rows.reshape(len(rows), FRAMES, JOINT_COUNT, 3).copy()
    figures[:, :, 0] /= _PELVIS_WEIGHT
    figures[:, :, 1:] += figures[:, :, :1]
    return figures
