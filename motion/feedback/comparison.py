"""A student's recording against a reference: a score, and what to fix on which count."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from motion.clip import Motion, resample, sample
from motion.counts import FRAMES_PER_BEAT, count_times
from motion.feedback.alignment import Alignment, align
from motion.feedback.balance import balance_of
from motion.feedback.faults import Finding, Kind, find_faults, runs
from motion.feedback.limbs import LIMBS, TRUNK, Mask, Poses, mean_seen, poses_of
from motion.feedback.pairing import Pairing, by_count, pair, student_at
from motion.skeleton import Array
from runtime.errors import BadInputError, LimitError

MIN_SECONDS, MAX_MINUTES = 1.5, 10
# The likeness below which two recordings are not one dance. A part of a dance must be more alike.
SAME_DANCE, _SAME_PART = 0.57, 0.8
# Two limbs that move less than this differ by noise alone.
_STILL_VARIANCE = 0.002
# One dancer all but stands when the other's limbs vary this many times as much.
_STANDS_RATIO = 25
# Fewer counts than this line up with too many places in a dance.
_COUNTS_TO_JUDGE = 6
_MAX_FPS = 60
_WELL_INSIDE = 0.15  # metres
_IDLE_COUNTS, _IDLE_DEGREES, _WAIT_COUNTS = 2, 3, 4
# An error of this size halves a count's score.
_HALF_MARKS_DEGREES = 32
_MARKS_KEPT = {Kind.SKIPPED: 0, Kind.SIDE: 0.5, Kind.EARLY: 0.7, Kind.LATE: 0.7, Kind.BALANCE: 0.7}
_MARKS_KEPT |= {Kind.ANGLE: 0.9, Kind.RANGE: 0.9}


@dataclass(frozen=True)
class Fault:
    count: int
    last_count: int
    kind: Kind
    limb: str | None
    cue: str
    amount: float | None
    student_seconds: float
    reference_seconds: float


@dataclass(frozen=True)
class Count:
    count: int
    # None where the camera did not see the dancers.
    score: float | None
    student_seconds: float
    reference_seconds: float


@dataclass(frozen=True)
class Unseen:
    count: int
    last_count: int
    limb: str


@dataclass(frozen=True)
class Comparison:
    score: float
    same_dance: bool
    likeness: float
    mirrored: bool
    # The student's speed over the reference's.
    tempo: float
    faults: list[Fault]
    counts: list[Count]
    unseen: list[Unseen]
    # Pairs of the student's and the reference's seconds that go together, both rising.
    alignment: list[tuple[float, float]]


def check_comparable(motion: Motion, whose: str) -> None:
    if motion.seconds > MAX_MINUTES * 60:
        raise LimitError(
            f"{whose} lasts {motion.seconds / 60:.1f} minutes, and a comparison takes at most {MAX_MINUTES}.",
            "Cut it down to one dance.",
        )
    seen = poses_of(motion).seen
    in_view = seen.any(axis=1).sum() / motion.fps
    if not in_view:
        raise BadInputError(f"{whose} shows no person's hips or shoulders.", "Record one whole dancer.")
    if in_view < MIN_SECONDS:
        raise BadInputError(
            f"{whose} is too short: the dancer is in view for {in_view:.1f} s.",
            f"Record at least {MIN_SECONDS:g} s, and better a whole phrase.",
        )
    limbs = seen[:, :TRUNK].reshape(-1, 2, 2, 2).any(axis=(1, 3))
    for half, frames in zip(("arms", "legs"), limbs.sum(axis=0), strict=True):
        if frames / motion.fps < in_view / 4:
            raise BadInputError(
                f"{whose} shows only half a body: the {half} are not in view.",
                "Record the dancer from head to feet.",
            )


def compare(student: Motion, reference: Motion) -> Comparison:
    """The counts are the reference's, so it needs beats. The student's are not used."""
    check_comparable(student, "The student's recording")
    check_comparable(reference, "The reference")
    student = resample(student, min(student.fps, _MAX_FPS))
    times = count_times(reference)
    asked = poses_of(reference).at(times.ravel() * reference.fps)
    kept = _danced_counts(asked)
    asked, times = asked[np.repeat(kept, FRAMES_PER_BEAT)], times[kept].ravel()
    first_count = 1 + int(kept.argmax())
    count_seconds = float(np.median(np.diff(times))) * FRAMES_PER_BEAT

    own = poses_of(student)
    alignment = align(own, asked, count_seconds * student.fps, student.seconds / reference.seconds)
    sides = (asked.mirrored(), asked) if alignment.mirrored else (asked, asked.mirrored())
    moments = student_at(own, alignment)
    pairing, opposite = (pair(moments, side, alignment.danced) for side in sides)
    findings = find_faults(pairing, opposite, alignment, _overhang(student, reference, times, alignment))
    likeness = _likeness(pairing, opposite, findings)
    needed = float(np.interp(alignment.danced.mean(), [0.2, 0.8], [_SAME_PART, SAME_DANCE]))
    scores = _scores(pairing, findings) * np.interp(likeness - needed, [-0.3, 0, 0.15], [0, 0.5, 1])
    if (judged := np.isfinite(scores).sum()) < min(_COUNTS_TO_JUDGE, len(scores) / 2):
        raise BadInputError(
            f"The two recordings show the same limbs at the same time in {judged} of {len(scores)} counts.",
            "Film both from head to feet, for the whole dance.",
        )

    danced = np.flatnonzero(alignment.danced)
    starts = np.interp(np.arange(0, len(times), FRAMES_PER_BEAT), danced, alignment.frames[danced])
    starts = np.clip(starts, 0, student.frames) / student.fps
    counts = [
        Count(number, None if np.isnan(score) else round(score, 1), round(start, 2), round(time, 2))
        for number, (score, start, time) in enumerate(
            zip(scores.tolist(), starts.tolist(), by_count(times)[:, 0].tolist(), strict=True),
            start=first_count,
        )
    ]
    same_dance = likeness >= needed
    return Comparison(
        round(float(np.nanmean(scores)), 1),
        same_dance,
        round(likeness, 2),
        alignment.mirrored,
        round(count_seconds * student.fps / alignment.frames_per_count, 2),
        [_fault(finding, counts) for finding in findings if same_dance],
        counts,
        _unseen(pairing, alignment, first_count),
        _in_step(alignment, student.fps, times),
    )


def counted_from_first_move(motion: Motion) -> Motion:
    """Without the beats of a wait before the dance. A short hold is taken to be part of it."""
    times = count_times(motion)
    first = int(_danced_counts(poses_of(motion).at(times.ravel() * motion.fps)).argmax())
    return replace(motion, beats=times[first:, 0]) if _WAIT_COUNTS <= first < len(times) - 1 else motion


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
    overhang, doubt = (sample(values, alignment.frames) for values in (own.overhang, own.doubt))
    allowed, asked_doubt = (sample(values, times * reference.fps) for values in (asked.overhang, asked.doubt))
    if alignment.mirrored:
        allowed, asked_doubt = (np.roll(values[:, ::-1], 1, axis=1) for values in (allowed, asked_doubt))
    added = overhang - np.maximum(allowed, -_WELL_INSIDE) - np.maximum(doubt, asked_doubt) / 2
    known = sample(asked.known.astype(np.float32), times * reference.fps) > 0.99
    return by_count(added * (overhang > doubt) * (known & alignment.danced)[:, None])


def _likeness(pairing: Pairing, opposite: Pairing, findings: list[Finding]) -> float:
    """Half for how the limbs' movements correlate, and half for how near the poses are."""
    swapped = np.zeros(len(pairing.seen), bool)
    for finding in findings:
        swapped[finding.counts] |= finding.kind is Kind.SIDE and finding.limb is None

    def best(pick: Callable[[Pairing], Array | Mask]) -> Array:
        values = pick(pairing).astype(np.float32)
        values[swapped] = pick(opposite)[swapped]
        return values.reshape(-1, *values.shape[2:])[:, :TRUNK]

    seen = best(lambda each: each.seen) > 0
    if not seen.any():
        return 0
    own, asked = (
        directions - mean_seen(directions, seen[..., None], axis=0)
        for directions in (
            best(lambda each: each.student.directions),
            best(lambda each: each.reference.directions),
        )
    )
    shared, own_size, asked_size = (
        mean_seen((first * second).sum(axis=-1), seen, axis=0) + _STILL_VARIANCE
        for first, second in ((own, asked), (own, own), (asked, asked))
    )
    least, most = sorted(float(size.mean()) - _STILL_VARIANCE for size in (own_size, asked_size))
    if most > max(_STANDS_RATIO * least, 2 * _STILL_VARIANCE):
        return 0
    correlation = (shared / np.sqrt(own_size * asked_size))[seen.any(axis=0)].mean()
    closeness = 1 - best(lambda each: each.errors)[seen].mean() / 100
    return max(0, float(correlation + closeness) / 2)


def _scores(pairing: Pairing, findings: list[Finding]) -> Array:
    marks = 0.5 ** ((pairing.limb_errors / _HALF_MARKS_DEGREES) ** 2)[:, :-1]
    seen = pairing.limbs_seen[:, :-1]
    scores = np.where(seen.any(axis=1), 100 * mean_seen(marks, seen, axis=1), np.nan)
    for finding in findings:
        kept = _MARKS_KEPT[finding.kind]
        scores[finding.counts] = scores[finding.counts] * kept if kept else 0
    return scores


def _fault(finding: Finding, counts: list[Count]) -> Fault:
    first, last = counts[finding.counts.start], counts[finding.counts.stop - 1]
    amount = None if finding.amount is None else round(float(finding.amount), 2)
    return Fault(
        first.count,
        last.count,
        finding.kind,
        finding.limb,
        finding.cue,
        amount,
        first.student_seconds,
        first.reference_seconds,
    )


def _in_step(alignment: Alignment, fps: float, times: Array) -> list[tuple[float, float]]:
    """Every half count, on the student's steady pulse. Following each lag would hide who is early or late."""
    pulse = (alignment.frames - alignment.lag * alignment.frames_per_count) / fps
    marks = np.append(np.arange(0, len(times), FRAMES_PER_BEAT // 2), len(times) - 1)
    danced = np.flatnonzero(alignment.danced)
    seconds = np.maximum.accumulate(np.interp(marks, danced, pulse[danced]))
    return list(zip(seconds.round(3).tolist(), times[marks].round(3).tolist(), strict=True))


def _unseen(pairing: Pairing, alignment: Alignment, first_count: int) -> list[Unseen]:
    hidden = ~pairing.limbs_seen & (by_count(alignment.danced).mean(axis=1, keepdims=True) > 0.9)
    return [
        Unseen(first_count + run.start, first_count + run.stop - 1, name)
        for limb, name in enumerate(LIMBS)
        for run in runs(hidden[:, limb])
    ]
