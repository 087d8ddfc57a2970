"""Everything that is measured of a student against a reference, before any of it is called a fault."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from motion.clip import Motion, resample, sample
from motion.counts import FRAMES_PER_BEAT, count_times
from motion.feedback.aligning.alignment import Alignment, align
from motion.feedback.aligning.pulse import Heard
from motion.feedback.balance import balance_of, by_one_camera
from motion.feedback.copies import close_overlay
from motion.feedback.faults.footwork import Tread, treads_of
from motion.feedback.limbs import TRUNK, Mask, Poses, degrees_between, in_common, mean_seen, poses_of
from motion.feedback.pairing import INNER, OUTER, Pairing, by_count, pair, student_at
from motion.skeleton import Array, unit

_MAX_FPS = 60
_LEAST_STRETCH = 0.4
_WELL_INSIDE = 0.15  # metres
_IDLE_COUNTS, _IDLE_DEGREES, _WAIT_COUNTS = 2, 3, 4
# Another recording shows a right way to dance this reference when its limbs are usually this near.
_SAME_VERSION_DEGREES = 25
# A count repeats another when they differ by this share of how much the dance moves at all, and no limb is
# so far off that it may be meant.
_REPEATS, _REPEAT_SHARE, _REPEAT_LIMB_DEGREES = 2, 0.6, 40


@dataclass(frozen=True)
class Evidence:
    first_count: int
    # The reference's second at each frame of its beat grid.
    times: Array
    alignment: Alignment
    pairing: Pairing
    # The student where her pulse puts each count, and not where its poses fit best.
    on_pulse: Pairing
    # The student with the reference's mirror image, and with each further reference.
    opposite: Pairing
    others: list[Pairing]
    # The student with the reference's own repeats of each count, where it has any.
    repeats: list[Pairing]
    # Whether the student, and the reference, were seen by one camera.
    by_camera: tuple[bool, bool]
    # (references, counts): how far each reference's own timing is from the first's.
    their_lags: Array
    # (counts, frames, bearings): how much further than the reference's the student's weight is past the feet.
    overhang: Array
    # The student's footfalls, and the reference's.
    treads: list[list[Tread]]
    copy: bool

    @property
    def leeway(self) -> float:
        """A factor for limits. Further references show what may differ, so less has to be allowed unseen."""
        return 0.93 ** min(len(self.others), 2)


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

    def paired(poses: Poses, mirrored: bool = False, at: list[Poses] = moments) -> Pairing:
        return pair(at, poses.mirrored() if mirrored != alignment.mirrored else poses, alignment.danced)

    pulse = alignment.seconds - alignment.lag * alignment.count_seconds
    versions = [version for other in others if (version := _version(other, asked, times))]
    return Evidence(
        1 + int(kept.argmax()),
        times,
        alignment,
        paired(asked),
        paired(asked, at=[own.at(pulse * student.fps)]),
        paired(asked, mirrored=True),
        [paired(poses, its.mirrored) for poses, its in versions],
        [paired(poses) for poses in _repeats(asked)],
        (by_one_camera(student), by_one_camera(reference)),
        np.array([by_count(lag).mean(axis=1) for lag in (0 * times, *(its.lag for _, its in versions))]),
        _overhang(student, reference, times, alignment),
        treads_of(student, reference, times, alignment),
        bool(overlay and overlay.is_copy),
    )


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


def _repeats(asked: Poses) -> list[Poses]:
    """The reference with each count replaced by its closest repeat, then by the next closest."""
    front = asked.facing_front()
    counts = by_count(front.directions[:, : TRUNK + 1])
    rows = counts.reshape(len(counts), -1)
    nearness = rows @ rows.T - np.eye(len(rows)) * rows.shape[1]
    spread = degrees_between(counts, unit(counts.sum(axis=(0, 1)))).mean()
    found = []
    for twins in np.argsort(-nearness, axis=1).T[: min(_REPEATS, len(rows) - 1)]:
        apart = degrees_between(counts, counts[twins]).mean(axis=1)
        limbs = (apart[:, INNER] + apart[:, OUTER]) / 2
        alike = (apart.mean(axis=1) < _REPEAT_SHARE * spread) & (limbs.max(axis=1) < _REPEAT_LIMB_DEGREES)
        frames = by_count(np.arange(len(asked)))[twins].ravel()
        found.append(asked[frames].showing(np.repeat(alike, FRAMES_PER_BEAT)[:, None]))
    return found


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
