"""Telling a student what to fix: a comparison with a reference, and a drill for each fault."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING

from motion.clip import Motion
from motion.feedback.aligning.hearing import listen
from motion.feedback.aligning.pulse import Heard
from motion.feedback.comparison import Comparison, Fault, check_comparable, compare
from motion.feedback.faults.fault import Kind
from motion.formats.playable import playable
from motion.formats.reading import MOTION_SUFFIXES, read_motion
from runtime.errors import BadInputError
from runtime.progress import task
from teach.feedback.drills import Remedy, remedies
from teach.feedback.references import Reference, reference_file, references_of_move
from teach.feedback.result import Feedback, NamedFault, summary_of
from teach.lessons.curriculum_cache import read_curriculum
from teach.services import Services
from teach.viewer import Viewer

if TYPE_CHECKING:
    # It imports SQLAlchemy, which comparing two files should not wait for.
    from teach.feedback.attempts import Attempt

_MIRROR_DOUBT, _UNSEEN_DOUBT = 0.01, 0.15


@dataclass(frozen=True)
class Options:
    # The reference's tempo or music, and the style of a reference given by a move's name.
    bpm: float | None = None
    music: Path | None = None
    style: str | None = None
    dancer: int | None = None
    reference_dancer: int | None = None
    fps: float | None = None
    # The learner and the move whose record gets the result.
    attempt: "Attempt | None" = None
    with_joints: bool = False
    # Who asks. A student's restrictions hold for his drills even when nothing is recorded.
    viewer: Viewer | None = None


def reference_argument(text: str) -> Path | str:
    """A path where it exists or looks like one, or else a move's name."""
    path = Path(text)
    return path if path.suffix.lower() in MOTION_SUFFIXES or (text and path.exists()) else text


def give_feedback(
    services: Services, student: Path, reference: Path | str, options: Options, has_graph: bool = True
) -> Feedback:
    """`reference` is a file or a move. Without a graph, two files are compared and no database starts."""
    with ThreadPoolExecutor(1) as meanwhile:
        known = meanwhile.submit(lambda: _remedies(services, options) if has_graph else remedies(None))
        references = _references(services, reference, options)
        own = read_motion(student, options.dancer, options.fps)
        check_comparable(own, student.name)
        heard = listen(own, student, references[0].sound)
        with task("Comparing"):
            comparison, asked = _closest(own, references, heard)
        by_kind = known.result()

    def named(fault: Fault) -> Fault:
        remedy = by_kind[fault.kind]
        return NamedFault(
            **vars(fault), fault=remedy.fault, drill=remedy.drills[0].name if remedy.drills else None
        )

    faults, focus = ([named(fault) for fault in each] for each in (comparison.faults, comparison.focus))
    kinds = dict.fromkeys(fault.kind for fault in (*focus, *faults))
    feedback = Feedback(
        **vars(replace(comparison, faults=faults, focus=focus)),
        summary=summary_of(comparison, asked.drawn),
        student=student.name,
        reference=asked.name,
        bpm=round(asked.motion.bpm or 0, 1),
        practice=[by_kind[kind] for kind in kinds],
        dancers={"student": playable(own), "reference": playable(asked.motion)}
        if options.with_joints
        else None,
    )
    return options.attempt.record(services, feedback) if options.attempt else feedback


def _remedies(services: Services, options: Options) -> dict[Kind, Remedy]:
    from teach.lessons.audience import Audience

    attempt = options.attempt
    whose = Audience(attempt.viewer, attempt.learner) if attempt else Audience.find(services, options.viewer)
    group = whose.group(services, read_curriculum(services))
    return remedies(services, group.suits_all if group.dancers[0].is_restricted else None)


def _references(services: Services, reference: Path | str, options: Options) -> list[Reference]:
    if isinstance(reference, str):
        return references_of_move(services, reference, options.style, options.bpm, options.music)
    dancer, fps = options.reference_dancer, options.fps
    return [reference_file(services.workspace, reference, dancer, fps, options.bpm, options.music)]


def _closest(student: Motion, references: list[Reference], heard: Heard) -> tuple[Comparison, Reference]:
    """Of a chart's roles, the one that she dances. The other may not line up with her at all."""
    results, refusal = [], None
    for each in references:
        try:
            results.append((compare(student, each.motion, heard, each.others, each.drawn), each))
        except BadInputError as error:
            refusal = error
    if refusal and not results:
        raise refusal
    return max(results, key=lambda pair: _fit(pair[0]))


def _fit(comparison: Comparison) -> float:
    """One role's steps are often the other's in a mirror, or from another bar on."""
    unseen = sum(count.score is None for count in comparison.counts)
    return comparison.likeness - _MIRROR_DOUBT * comparison.mirrored - _UNSEEN_DOUBT * unseen
