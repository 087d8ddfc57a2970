"""Whether a take is the reference itself: trimmed, mirrored, cropped, sped up or encoded anew."""

from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d, minimum_filter1d

from motion.feedback.aligning.differences import differences_by_shift, differences_near
from motion.feedback.limbs import Poses

_FPS = 30
_SHORTEST_SECONDS = 1.3
# A good dancer repeats the poses as closely as a copy does, but not each small tremor between them.
_NEAR, _SAME, _SAME_DETAIL = 0.15, 0.01, 0.9


class Overlay(NamedTuple):
    # The student's second at which the reference starts.
    start: float
    # Nine frames in ten differ by less than this.
    difference: float
    # The correlation of the movements that take under a quarter of a second.
    detail: float

    @property
    def is_copy(self) -> bool:
        return self.difference < _SAME or self.detail > _SAME_DETAIL


def close_overlay(student: Poses, fps: float, reference: Poses, reference_fps: float) -> Overlay | None:
    """Where the two, each played at its own speed, all but coincide."""
    own = student.at(np.arange(0, len(student) - 1, 2 * fps / _FPS)).facing_front()
    asked = reference.at(np.arange(0, len(reference) - 1, reference_fps / _FPS)).facing_front()
    found = []
    for side in (asked, asked.mirrored()):
        unlike, segments = differences_by_shift(side[::2], own)
        best = int(np.where(segments >= segments.max() / 2, unlike, np.inf).argmin())
        if unlike[best] > 2 * _NEAR:
            continue
        for start in (best - len(side[::2]) + 1 + np.linspace(-0.5, 0.5, 9)) * 2 / _FPS:
            places = (start + np.arange(len(side)) / _FPS) * fps
            inside = (places >= 0) & (places <= len(student) - 1)
            there, here = student.at(places[inside]).facing_front(), side[inside]
            both = (there.seen & here.seen).any(axis=1)
            if both.sum() >= _SHORTEST_SECONDS * _FPS:
                gaps = differences_near(here, there, np.arange(len(here))[:, None])[both]
                found.append((float(np.quantile(gaps, 0.9)), float(start), here, there))
    difference, start, *poses = min(found, key=lambda fit: fit[0], default=(np.inf, 0, own, own))
    # A detector misjudges the depth of half a body, and so its poses, more than its tremors.
    overlay = Overlay(start, difference, _detail(*poses)) if found else None
    is_half = not own.seen.any(axis=0).all()
    return overlay if overlay and (difference < _NEAR or (is_half and overlay.is_copy)) else None


def _detail(first: Poses, second: Poses) -> float:
    seen = minimum_filter1d(first.seen & second.seen, 15, axis=0)[..., None]
    one, other = (
        (gaussian_filter1d(each.directions, 1, axis=0) - gaussian_filter1d(each.directions, 3, axis=0)) * seen
        for each in (first, second)
    )
    return float((one * other).sum() / (np.linalg.norm(one) * np.linalg.norm(other) + 1e-9))
