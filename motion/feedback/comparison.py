"""A student's recording against a reference: a score, and what to fix on which count."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from motion.clip import Motion
from motion.counts import FRAMES_PER_BEAT
from motion.feedback.advice import focus_of, went_well
from motion.feedback.aligning.pulse import Heard, TimedBy
from motion.feedback.faults.detection import find_faults
from motion.feedback.faults.evidence import Evidence, gather
from motion.feedback.faults.fault import Finding, Kind, runs
from motion.feedback.limbs import LIMBS, TRUNK, poses_of
from motion.feedback.pairing import INNER, OUTER, by_count
from motion.feedback.scoring import count_scores, likeness_needed, likeness_of
from motion.skeleton import JOINT_COUNT, Array, Joint
from runtime.errors import BadInputError, LimitError

MIN_SECONDS, MAX_MINUTES = 1.5, 10
WHOLE_BODY = "whole body"
# Fewer counts than this line up with too many places in a dance.
_COUNTS_TO_JUDGE = 4
# Within this much above the likeness needed, other dances are still common.
_DOUBTFUL_LIKENESS = 0.08
_OF_SHAPE = (Kind.ANGLE, Kind.RANGE, Kind.BALANCE)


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
    # In `Comparison.focus`: the first and last count of each other place with the same fault.
    also: tuple[tuple[int, int], ...] = field(default=(), kw_only=True)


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
    # Of what was seen, which is the share `coverage` of the reference's counts and limbs.
    score: float
    coverage: float
    same_dance: bool
    maybe_another_dance: bool
    likeness: float
    # The student's recording is the reference itself.
    copy: bool
    mirrored: bool
    # The student's speed over the reference's.
    tempo: float
    timed_by: TimedBy
    # The few things to work on, each where it is worst.
    focus: list[Fault]
    went_well: str | None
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
    if not seen.any():
        raise BadInputError(f"{whose} shows no person's hips or shoulders.", "Record one whole dancer.")
    if (in_view := seen.any(axis=1).sum() / motion.fps) < MIN_SECONDS:
        raise BadInputError(
            f"{whose} is too short: the dancer is in view for {in_view:.1f} s.",
            f"Record at least {MIN_SECONDS:g} s, and better a whole phrase.",
        )
    if not seen[:, :TRUNK].reshape(-1, 4, 2).all(axis=2).any():
        raise BadInputError(
            f"{whose} shows no whole arm or leg.", "Move the camera back until it shows the arms or the legs."
        )


def compare(
    student: Motion,
    reference: Motion,
    heard: Heard | None = None,
    others: Sequence[Motion] = (),
    drawn: bool = False,
) -> Comparison:
    """The counts are the reference's, so it needs beats. `others` are further recordings of its dance.

    A reference that is `drawn` from a chart knows the steps and their timing, and nothing of the shapes.
    """
    check_comparable(student, "The student's recording")
    check_comparable(reference, "The reference")
    if drawn:
        student = replace(student, confidence=student.confidence * (np.arange(JOINT_COUNT) < Joint.NECK))
        if not poses_of(student).seen[:, OUTER].any():
            raise BadInputError(
                "A chart has only steps, and the student's recording shows no whole leg.",
                "Film down to the feet, or give a recording as the reference.",
            )
    evidence = gather(student, reference, heard or Heard(), others)
    findings = [each for each in find_faults(evidence) if not (drawn and each.kind in _OF_SHAPE)]
    likeness = likeness_of(evidence, findings)
    margin = likeness - likeness_needed(evidence)
    scores = count_scores(evidence.pairing, findings)
    # Another dance may line up for a count or two by chance, and is told that it is another.
    enough = 1 if evidence.copy or margin < 0 else _COUNTS_TO_JUDGE
    if (judged := np.isfinite(scores).sum()) < min(enough, len(scores) / 2):
        raise BadInputError(
            f"The two recordings show the same limbs at the same time in {judged} of {len(scores)} counts.",
            f"Film at least {_COUNTS_TO_JUDGE} counts, showing arms or legs that the reference shows.",
        )

    same_dance, alignment = margin >= 0, evidence.alignment
    findings = findings if same_dance else []
    praise = went_well(evidence, findings, scores) if same_dance else None
    scores *= np.interp(margin, [-0.3, 0, 0.15], [0, 0.5, 1])
    counts = _counts(evidence, scores, student.seconds)
    return Comparison(
        score=round(float(np.nanmean(scores)), 1),
        coverage=round(_coverage(evidence), 2),
        same_dance=same_dance,
        # A chart names the feet: a natural turn in a mirror is a reverse turn.
        maybe_another_dance=margin < _DOUBTFUL_LIKENESS or (drawn and alignment.mirrored),
        likeness=round(likeness, 2),
        copy=evidence.copy and same_dance,
        mirrored=alignment.mirrored,
        tempo=round(float(np.median(np.diff(evidence.times))) * FRAMES_PER_BEAT / alignment.count_seconds, 2),
        timed_by=alignment.timed_by,
        focus=[_focus([_fault(each, counts) for each in group]) for group in focus_of(findings, scores)],
        went_well=praise,
        faults=[_fault(finding, counts) for finding in findings],
        counts=counts,
        unseen=_unseen(evidence),
        alignment=_in_step(evidence, student.seconds),
    )


def _counts(evidence: Evidence, scores: Array, length: float) -> list[Count]:
    alignment = evidence.alignment
    danced = np.flatnonzero(alignment.danced)
    firsts = np.arange(0, len(evidence.times), FRAMES_PER_BEAT)
    starts = np.interp(firsts, danced, alignment.seconds[danced])
    starts = np.where(alignment.filmed[firsts], starts, alignment.due[firsts])
    starts = np.maximum.accumulate(np.clip(starts, 0, length))
    rows = zip(scores.tolist(), starts.tolist(), by_count(evidence.times)[:, 0].tolist(), strict=True)
    return [
        Count(number, None if np.isnan(score) else round(score, 1), round(start, 2), round(time, 2))
        for number, (score, start, time) in enumerate(rows, start=evidence.first_count)
    ]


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


def _focus(faults: list[Fault]) -> Fault:
    return replace(faults[0], also=tuple(sorted((fault.count, fault.last_count) for fault in faults[1:])))


def _coverage(evidence: Evidence) -> float:
    """Counts that the student left out were seen. A limb that the reference hides is not asked for."""
    pairing, alignment = evidence.pairing, evidence.alignment
    shown = pairing.reference.seen
    asked = (shown[..., INNER] & shown[..., OUTER])[..., :-1]
    left_out = by_count(alignment.filmed & ~alignment.danced)[..., None]
    judged = (pairing.seen[..., INNER] & pairing.seen[..., OUTER])[..., :-1] | left_out
    return float(judged[asked].mean())


def _in_step(evidence: Evidence, length: float) -> list[tuple[float, float]]:
    """Every half count, at the moment when it was due. Following each lag would hide who is early or late."""
    alignment, times = evidence.alignment, evidence.times
    danced, filmed = np.flatnonzero(alignment.danced), np.flatnonzero(alignment.filmed)
    marks = np.unique(np.append(filmed[filmed % (FRAMES_PER_BEAT // 2) == 0], filmed[[0, -1]]))
    seconds = np.maximum.accumulate(np.clip(np.interp(marks, danced, alignment.due[danced]), 0, length))
    return list(zip(seconds.round(3).tolist(), times[marks].round(3).tolist(), strict=True))


def _unseen(evidence: Evidence) -> list[Unseen]:
    filmed, danced = (
        by_count(each).mean(axis=1) for each in (evidence.alignment.filmed, evidence.alignment.danced)
    )
    hidden = ~evidence.pairing.limbs_seen & (danced > 0.9)[:, None]
    first = evidence.first_count
    return [
        Unseen(first + run.start, first + run.stop - 1, name)
        for name, counts in ((WHOLE_BODY, filmed <= 0.5), *zip(LIMBS, hidden.T, strict=True))
        for run in runs(counts)
    ]
