"""Everything that is measured of a student against a reference, before any of it is called a fault."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from motion.clip import Motion, resample, sample
from motion.counts import FRAMES_PER_BEAT, count_times
from motion.feedback.aligning.alignment import Alignment, align
from motion.feedback.aligning.pulse import Heard
from motion.feedback.balance import balance_of, by_one_camera
from motion.feedback.copies import close_overlay
from motion.feedback.limbs import Mask, Poses, in_common, mean_seen, poses_of
from motion.feedback.pairing import Pairing, by_count, pair, student_at
from motion.skeleton import Array

_MAX_FPS = 60
_LEAST_STRETCH = 0.4
_WELL_INSIDE = 0.15  # metres
_IDLE_COUNTS, _IDLE_DEGREES, _WAIT_COUNTS = 2, 3, 4
# Another recording shows a right way to dance this reference when its limbs are usually this near.
_SAME_VERSION_DEGREES = 25


@dataclass(frozen=True)
class Match:
    """The student beside one reference."""

    pairing: Pairing
    # The student where her pulse puts each count, and not where its poses fit best.
    on_pulse: Pairing
    # The student with the reference's mirror image.
    opposite: Pairing
    # (counts, frames): the counts by which she is behind.
    lag: Array


@dataclass(frozen=True)
class Evidence:
    student: Motion
    reference: Motion
    first_count: int
    # The reference's second at each frame of its beat grid.
    times: Array
    alignment: Alignment
    # With the reference, then with each further recording of its dance.
    matches: list[Match]
    copy: bool

    @property
    def pairing(self) -> Pairing:
        return self.matches[0].pairing

    @property
    def opposite(self) -> Pairing:
        return self.matches[0].opposite

    @cached_property
    def by_camera(self) -> tuple[bool, bool]:
        """Whether the student, and the reference, were seen by one camera."""
        return by_one_camera(self.student), by_one_camera(self.reference)

    @cached_property
    def overhang(self) -> Array:
        """(counts, bearings): how much further than the reference's the student's weight is past the feet."""
        return np.asarray(
            np.median(_overhang(self.student, self.reference, self.times, self.alignment), axis=1)
        )


def gather(student: Motion, reference: Motion, heard: Heard, others: Sequence[Motion] = ()) -> Evidence:
    student = resample(student, min(student.fps, _MAX_FPS))
    own, whole = in_common(poses_of(student), poses_of(reference))
    times = count_times(reference)
    kept = _danced_counts(whole.at(times.ravel() * reference.fps))
    times = times[kept].ravel()
    asked = whole.at(times * reference.fps)

    overlay = close_overlay(own, student.fps, whole, reference.fps)
    alignment = align(own, student.fps, asked, times, heard, overlay)
    if not (overlay and overlay.is_copy) and alignment.danced.sum() > FRAMES_PER_BEAT:
        # A copy may have been sped up or slowed down.
        stretch = np.polyfit(times[alignment.danced], alignment.seconds[alignment.danced], 1)[0]
        overlay = close_overlay(own, student.fps * max(stretch, _LEAST_STRETCH), whole, reference.fps)
    moments = student_at(own, student.fps, alignment)

    def matched(poses: Poses, mirrored: bool, lag: Array) -> Match:
        sides = [poses, poses.mirrored()][:: -1 if mirrored != alignment.mirrored else 1]
        on_pulse = own.at((alignment.seconds - lag * alignment.count_seconds) * student.fps)
        return Match(
            pair(moments, sides[0], alignment.danced),
            pair([on_pulse], sides[0], alignment.danced),
            pair(moments, sides[1], alignment.danced),
            by_count(lag),
        )

    # To be off her own pulse but nearer to the music is no fault.
    behind = alignment.lag + alignment.delay
    lag = behind - np.clip(behind, *np.sort([0, np.median(alignment.delay[alignment.danced])]))
    versions = [version for other in others if (version := _version(other, asked, times))]
    matches = [
        matched(asked, False, lag),
        *(matched(poses, its.mirrored, lag - its.lag) for poses, its in versions),
    ]
    copy = bool(overlay and overlay.is_copy)
    return Evidence(student, reference, 1 + int(kept.argmax()), times, alignment, matches, copy)


def counted_from_first_move(motion: Motion) -> Motion:
    """Without the beats of a wait before the dance. A short hold is taken to be part of it."""
    times = count_times(motion)
    first = int(_danced_counts(poses_of(motion).at(times.ravel() * motion.fps)).argmax())
    return replace(motion, beats=times[first:, 0]) if _WAIT_COUNTS <= first < len(times) - 1 else motion


def _version(other: Motion, asked: Poses, times: Array) -> tuple[Poses, Alignment] | None:
    """Another recording on the reference's beat grid, unless it is danced too differently."""
    poses, _ = in_common(poses_of(other), asked)
    alignment = align(poses, other.fps, asked, times, Heard())
    moments = student_at(poses, other.fps, alignment)
    pairing = pair(moments, asked.mirrored() if alignment.mirrored else asked, alignment.danced)
    if not pairing.limbs_seen.any() or pairing.usual_error > _SAME_VERSION_DEGREES:
        return None
    return moments[0].showing(alignment.danced[:, None]), alignment


def _danced_counts(poses: Poses) -> Mask:
    """All but a wait before the dance or after it."""
    directions, seen = by_count(poses.directions), by_count(poses.seen)
    spread = np.maximum(1 - (mean_seen(directions, seen[..., None], axis=1) ** 2).sum(axis=-1), 0)
    swing = np.degrees(np.sqrt(mean_seen(spread, np.asarray(seen.any(axis=1)), axis=1)))
    moving = np.flatnonzero(swing >= min(_IDLE_DEGREES, np.quantile(swing, 0.9) / 3))
    kept = np.ones(len(swing), bool)
    if moving[0] >= _IDLE_COUNTS:
        kept[: moving[0]] = False
    if len(kept) - 1 - moving[-1] >= _IDLE_COUNTS:
        kept[moving[-1] + 1 :] = False
    return kept


def _overhang(student: Motion, reference: Motion, times: Array, alignment: Alignment) -> Array:
    """Dancers leave their support on purpose, so only what the student adds to the reference counts."""
    own, asked = balance_of(student), balance_of(reference)
    overhang, doubt = (
        sample(values, alignment.seconds * student.fps) for values in (own.overhang, own.doubt)
    )
    allowed, asked_doubt = (sample(values, times * reference.fps) for values in (asked.overhang, asked.doubt))
    if alignment.mirrored:
        allowed, asked_doubt = (np.roll(values[:, ::-1], 1, axis=1) for values in (allowed, asked_doubt))
    added = overhang - np.maximum(allowed, -_WELL_INSIDE) - np.maximum(doubt, asked_doubt) / 2
    known = sample(asked.known.astype(np.float32), times * reference.fps) > 0.99
    return by_count(added * (overhang > doubt) * (known & alignment.danced)[:, None])
