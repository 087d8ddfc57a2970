"""Student and reference side by side: the same counts, facing the same way."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from motion.counts import FRAMES_PER_BEAT
from motion.feedback.aligning.alignment import Alignment
from motion.feedback.limbs import LIMBS, Mask, Poses, degrees_between, mean_seen
from motion.skeleton import Array

Element = TypeVar("Element", bound=np.generic)

# A limb may run this many frames ahead of the body or behind it, and still be in its place.
_SLACK = (0, -1, 1)
_ONE_HALF_WEIGHT = 0.85
# Each limb's inner and outer segment. The torso is both.
INNER, OUTER = np.array([(segments[0], segments[-1]) for segments in LIMBS.values()]).T


@dataclass(frozen=True)
class Pairing:
    """The poses are (counts, frames a count, ...), with the reference facing front."""

    student: Poses
    reference: Poses
    # (counts, frames, segments): in degrees, and whether both dancers show the segment.
    errors: Array
    seen: Mask
    # (counts, frames): as a complex number, how far the student is turned from the reference, to the left.
    turn: Array
    # (2, counts, frames, 3): the z axis of the student's recording and of the reference's.
    depth_axes: Array

    @cached_property
    def limbs_seen(self) -> Mask:
        """(counts, limbs): in view for most of the count."""
        return np.asarray((self.seen[..., INNER] & self.seen[..., OUTER]).mean(axis=1) > 0.5)

    @cached_property
    def limb_errors(self) -> Array:
        """(counts, limbs), in degrees."""
        return by_limb(mean_seen(self.errors, self.seen, axis=1)) * self.limbs_seen

    @cached_property
    def misses(self) -> Array:
        """(counts, frames, segments, 3): from each of the reference's directions to the student's."""
        return np.asarray((self.student.directions - self.reference.directions) * self.seen[..., None])

    @cached_property
    def offsets(self) -> Array:
        """(counts, segments, 3): the part of each miss that keeps its direction through the count."""
        return mean_seen(self.misses, self.seen[..., None], axis=1)

    @cached_property
    def limb_offsets(self) -> Array:
        """(counts, limbs), in degrees."""
        return by_limb(degrees_of(self.offsets)) * self.limbs_seen

    @cached_property
    def depth_shares(self) -> Array:
        """(2, counts, limbs): how much of each error lies along each recording's z axis, from 0 to 1."""
        along = (np.einsum("cfsi,rcfi->rcfs", self.misses, self.depth_axes) ** 2).sum(axis=2)
        whole = (self.misses**2).sum(axis=(1, 3))
        return np.asarray(
            (along[..., INNER] + along[..., OUTER]) / (whole[:, INNER] + whole[:, OUTER] + 1e-9)
        )

    @cached_property
    def usual_error(self) -> float:
        """How far apart the limbs mostly are: by a loose copy, by free styling, or by the camera."""
        errors = self.limb_errors[self.limbs_seen]
        return float(np.median(errors)) if errors.size else 0

    def swings(self, counts: int = 1) -> tuple[Array, Array]:
        """(windows, limbs): the degrees by which the student's limbs stray from their middle in each run of
        so many counts, and the reference's."""

        def swing(poses: Poses) -> Array:
            sums = (poses.directions * self.seen[..., None]).sum(axis=1)
            middle = sliding_window_view(sums, counts, axis=0).sum(axis=-1) / np.maximum(frames, 1)[..., None]
            spread = np.maximum(1 - (middle**2).sum(axis=-1), 0) * (frames > 0)
            return np.asarray(np.degrees(np.sqrt((spread[:, INNER] + spread[:, OUTER]) / 2)))

        frames = sliding_window_view(self.seen.sum(axis=1), counts, axis=0).sum(axis=-1)
        return swing(self.student), swing(self.reference)


def degrees_of(misses: Array) -> Array:
    """The angle between two unit vectors that are so far apart."""
    return np.asarray(np.degrees(2 * np.arcsin(np.minimum(np.linalg.norm(misses, axis=-1) / 2, 1))))


def by_limb(errors: Array) -> Array:
    """From (..., segments). One half of a limb that is far off counts nearly as much as both."""
    inner, outer = errors[..., INNER], errors[..., OUTER]
    return np.asarray(np.maximum(np.maximum(inner, outer) * _ONE_HALF_WEIGHT, (inner + outer) / 2))


def least_against(pairings: Sequence[Pairing], measure: Callable[[Pairing], Array]) -> Array:
    """Of a measure (counts, limbs) against the first reference, and each other that shows the limb."""
    least = measure(pairings[0])
    for other in pairings[1:]:
        least = np.where(other.limbs_seen, np.minimum(least, measure(other)), least)
    return least


def by_count(values: NDArray[Element]) -> NDArray[Element]:
    return values.reshape(-1, FRAMES_PER_BEAT, *values.shape[1:])


def student_at(student: Poses, fps: float, alignment: Alignment) -> list[Poses]:
    """At the aligned moments, then a little before and after."""
    frame = alignment.count_seconds / FRAMES_PER_BEAT
    return [student.at((alignment.seconds + slack * frame) * fps) for slack in _SLACK]


def pair(moments: list[Poses], reference: Poses, danced: Mask) -> Pairing:
    front = -np.angle(reference.heading())
    turn = moments[0].heading() * reference.heading().conj() * danced
    # Turning each frame on its own would blame the limbs for every twist of the shoulders.
    steady = uniform_filter1d(turn, FRAMES_PER_BEAT // 2 + 1, mode="nearest")
    turns = np.stack([front - np.angle(steady), front])
    moments = [moment.turned(turns[0]) for moment in moments]
    reference = reference.turned(front)
    errors = np.min([degrees_between(moment.directions, reference.directions) for moment in moments], axis=0)
    seen = moments[0].seen & reference.seen & danced[:, None]
    student, reference = (
        Poses(by_count(poses.directions), by_count(poses.seen)) for poses in (moments[0], reference)
    )
    depth_axes = np.stack(
        [by_count(each) for each in np.stack([np.sin(turns), 0 * turns, np.cos(turns)], -1)]
    )
    return Pairing(student, reference, by_count(errors), by_count(seen), by_count(turn), depth_axes)
