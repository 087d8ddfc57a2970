"""A comparison as a teacher gets it: named faults, their drills, and what was recorded."""

from dataclasses import dataclass
from typing import Any

from motion.feedback.aligning.pulse import TimedBy
from motion.feedback.comparison import WHOLE_BODY, Comparison, Fault
from teach.feedback.drills import Remedy


@dataclass(frozen=True)
class Recorded:
    learner: str
    move: str
    mastery_before: float | None
    mastery_after: float


@dataclass(frozen=True)
class NamedFault(Fault):
    fault: str
    drill: str | None


@dataclass(frozen=True)
class Feedback(Comparison):
    summary: str
    student: str
    reference: str
    bpm: float
    # One for each kind of fault found, those of the `focus` first.
    practice: list[Remedy]
    # For a learner: her id, and what went into her record, or else why nothing did.
    learner: str | None = None
    recorded: Recorded | None = None
    not_recorded: str | None = None
    # The `student` and the `reference`, ready to be played, if they were asked for.
    dancers: dict[str, dict[str, Any]] | None = None

    def describe(self) -> str:
        parts = [self.summary]
        if self.went_well and self.faults:
            parts.append(f"Went well: {self.went_well}")
        names = {remedy.kind: remedy for remedy in self.practice}
        for number, fault in enumerate(self.focus, start=1):
            remedy = names[fault.kind]
            lines = [
                f"{number}. {remedy.fault}. {where(fault)}, at {fault.student_seconds:.1f} s: {fault.cue}"
            ]
            if remedy.drills and all(earlier.kind != fault.kind for earlier in self.focus[: number - 1]):
                lines.append(
                    f"Practise “{remedy.drills[0].name}”. {remedy.drills[0].description or ''}".rstrip()
                )
            parts.append("\n   ".join(lines))
        led = {(fault.kind, fault.limb) for fault in self.focus}
        if rest := [fault for fault in self.faults if (fault.kind, fault.limb) not in led]:
            parts.append("\n".join(["For later:", *(f"   {where(fault)}: {fault.cue}" for fault in rest)]))
        return "\n\n".join(parts)


def where(fault: Fault) -> str:
    """Such as "Counts 3–4 (also 11)"."""

    def span(first: int, last: int) -> str:
        return str(first) if first == last else f"{first}–{last}"

    also = f" (also {', '.join(span(*each) for each in fault.also)})" if fault.also else ""
    word = "Count" if fault.count == fault.last_count else "Counts"
    return f"{word} {span(fault.count, fault.last_count)}{also}"


def summary_of(comparison: Comparison, from_a_chart: bool) -> str:
    # A half goes up, as on the studio's dial.
    sentences = [f"Score {int(comparison.score + 0.5)} of 100."]
    if not comparison.same_dance:
        return f"{sentences[0]} This does not look like the reference's dance, so no faults are listed."
    found = len(comparison.faults)
    amount = {0: "No faults", 1: "1 fault"}.get(found, f"{found} faults")
    judged, total = sum(count.score is not None for count in comparison.counts), len(comparison.counts)
    sentences.append(f"{amount} in {total if judged == total else f'the {judged} seen of {total}'} counts.")
    if comparison.copy:
        sentences.append("This is a copy of the reference.")
    if comparison.maybe_another_dance:
        sentences.append("It may be another dance.")
    if comparison.timed_by is not TimedBy.MOVEMENT:
        shared = comparison.timed_by is TimedBy.SONG
        sentences.append(f"Timed by {'the song that both hear' if shared else 'the music in the video'}.")
    if abs(comparison.tempo - 1) >= 0.05:
        sentences.append(f"Danced at {comparison.tempo:.0%} of the reference's tempo.")
    if comparison.mirrored:
        sentences.append("Danced as the reference's mirror image.")
    hidden = list(dict.fromkeys(each.limb for each in comparison.unseen if each.limb != WHOLE_BODY))
    if from_a_chart:
        sentences.append("Against a chart, only the steps and their timing are judged.")
        hidden = [limb for limb in hidden if limb.endswith("leg")]
    if hidden:
        sentences.append(f"Not judged while out of view: {', '.join(hidden)}.")
    return " ".join(sentences)
