"""How unlike two poses are: the root mean square between their segments' directions. 0.1 is about 6°."""

import numpy as np
from numpy.typing import NDArray

from motion.feedback.limbs import Poses
from motion.signals import sliding_products
from motion.skeleton import Array

# Between poses that show too few of the same segments.
UNSEEN_DIFFERENCE = 0.6
_FEWEST_SEGMENTS = 3


def differences(rows: Poses, columns: Poses) -> Array:
    """(rows, columns)."""
    left, right = _factors(rows, columns)
    return _root_mean(left @ right.T, rows.seen.astype(np.float32) @ columns.seen.T.astype(np.float32))


def differences_near(rows: Poses, columns: Poses, near: NDArray[np.intp]) -> Array:
    """Between each row and the columns that `near` (rows, n) names."""
    left, right = _factors(rows, columns)
    squares = np.stack([np.einsum("fi,fi->f", left, right[frames]) for frames in near.T], axis=1)
    return _root_mean(squares, (rows.seen[:, None] & columns.seen[near]).sum(axis=-1, dtype=np.float32))


def differences_by_shift(first: Poses, second: Poses) -> tuple[Array, Array]:
    """For each shift of `sliding_products`: the difference over the whole overlap, and the segments in it."""
    segments = sliding_products(first.seen.astype(float), second.seen.astype(float)).round()
    squares = sliding_products(*(factor.astype(float) for factor in _factors(first, second)))
    return _root_mean(squares, segments), segments


def _factors(first: Poses, second: Poses) -> tuple[Array, Array]:
    """Rows whose dot product is the squared distance over the segments that both show."""
    squares = [np.einsum("fsi,fsi->fs", poses.directions, poses.directions) for poses in (first, second)]
    return (
        np.hstack([first.directions.reshape(len(first), -1), squares[0], first.seen]),
        np.hstack([-2 * second.directions.reshape(len(second), -1), second.seen, squares[1]]),
    )


def _root_mean(squares: Array, segments: Array) -> Array:
    mean = np.maximum(squares, 0) / np.maximum(segments, 1)
    return np.where(segments >= _FEWEST_SEGMENTS, np.sqrt(mean), np.float32(UNSEEN_DIFFERENCE))
