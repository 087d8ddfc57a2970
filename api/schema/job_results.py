"""What jobs found, as types. Each is read from the same stored result that `Job.result` gives as JSON."""

from typing import Any

import strawberry

from api.schema.learners_types import told
from api.schema.load_types import Easing, HardCount, LoadCause
from motion.feedback.aligning.pulse import TimedBy
from motion.feedback.faults.fault import Kind
from runtime.errors import UnavailableError
from teach.library.importing.file_kinds import FileKind

strawberry.enum(FileKind, description="What an imported file holds.")
strawberry.enum(Kind, name="ComparisonFaultKind", description="The kinds of fault that a comparison finds.")
strawberry.enum(
    TimedBy, description="A song that both recordings hear, the take's own music, or the movement."
)


def with_attributes(stored: Any) -> Any:
    """A JSON value whose objects have their keys as attributes, to stand for the types below."""
    if isinstance(stored, list):
        return [*map(with_attributes, stored)]
    return _StoredObject(stored) if isinstance(stored, dict) else stored


class _StoredObject:
    def __init__(self, stored: dict[str, Any]) -> None:
        self.stored = stored

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name not in self.stored:
            raise UnavailableError(
                f"This job's result has no {name}.", "An earlier release ran it: run it again."
            )
        return with_attributes(self.stored[name])


@strawberry.type(description="A difference from the reference.")
class ComparisonFault:
    kind: Kind = told("What kind it is.")
    fault: str = told("Its name in the graph.")
    count: int = told("Its first count, from 1.")
    last_count: int = told("Its last count.")
    limb: str | None = told("The student's own, such as left arm.")
    cue: str = told("What to say.")
    amount: float | None = told("How far off it is. The unit depends on `kind`.")
    drill: str | None = told("The name of a drill that mends it.")
    student_seconds: float = told("Where it is in the student's recording.")
    reference_seconds: float = told("Where it is in the reference.")


@strawberry.type(description="One count of a comparison.")
class ComparedCount:
    count: int = told("From 1.")
    score: float | None = told("From 0 to 100. Null where the camera did not see the dancers.")
    student_seconds: float = told("Where it is in the student's recording.")
    reference_seconds: float = told("Where it is in the reference.")


@strawberry.type(description="A limb that was out of view, and so not judged.")
class UnseenLimb:
    count: int = told("The first count.")
    last_count: int = told("The last count.")
    limb: str = told("Which.")


@strawberry.type(description="A drill that mends a fault.")
class RemedyDrill:
    id: strawberry.ID = told("Its id in the graph, if it has one there.")
    name: str = told("Its name.")
    description: str | None = told("How to do it.")


@strawberry.type(description="What mends one kind of fault.")
class Remedy:
    kind: Kind = told("The kind of fault.")
    fault: str = told("Its name in the graph.")
    fault_id: strawberry.ID = told("Its id there.")
    drills: list[RemedyDrill] = told("The best first.")


@strawberry.type(description="What a comparison wrote into a learner's record.")
class RecordedAttempt:
    learner: strawberry.ID = told("Whose record.")
    move: strawberry.ID = told("The move that was danced.")
    mastery_before: float | None = told("Null if it was never practised.")
    mastery_after: float = told("From 0 to 100.")


@strawberry.type(description="A student's recording, compared with a reference.")
class Comparison:
    score: float = told("From 0 to 100, of what was seen.")
    coverage: float = told("The share of the dance that was seen, from 0 to 1.")
    summary: str = told("In a few sentences.")
    went_well: str | None = told("Something to praise.")
    student: str = told("The name of the student's file.")
    reference: str = told("The name of the reference.")
    same_dance: bool = told("False if it does not look like the reference's dance.")
    maybe_another_dance: bool = told("True if that is in doubt.")
    copy: bool = told("Whether it is the reference itself.")
    mirrored: bool = told("Whether it was danced as the mirror image.")
    bpm: float = told("The reference's tempo.")
    tempo: float = told("The student's speed over the reference's.")
    timed_by: TimedBy = told("What early and late are measured against.")
    focus: list[ComparisonFault] = told("The few faults to work on, the most important first.")
    faults: list[ComparisonFault] = told("All that were found.")
    counts: list[ComparedCount] = told("Each count of the reference.")
    unseen: list[UnseenLimb] = told("What was not judged.")
    practice: list[Remedy] = told("One for each kind of fault found.")
    recorded: RecordedAttempt | None = told("Set if it went into a learner's record.")
    not_recorded: str | None = told("Why it did not, if a learner was named.")


@strawberry.type(description="A row or file that was left out.")
class RejectedRow:
    file: str = told("The file, with its tab.")
    line: int | None = told("Null for a whole file.")
    cause: str = told("Why, and how to mend it.")


@strawberry.type(description="How many things an import changed.")
class ImportCounts:
    created: int = told("New ones.")
    updated: int = told("Those that differ.")
    unchanged: int = told("Those that stay as they are.")
    removed: int = told("Those that the source no longer has.")


@strawberry.type(description="A property that an import changes.")
class ImportedProperty:
    name: str = told("Such as level.")
    before: str | None = told("Null if it was not set.")
    after: str | None = told("Null if it is cleared.")


@strawberry.type(description="An entity or link that an import changes.")
class ImportChange:
    outcome: str = told("One of created, updated and removed.")
    text: str = told("The change in words.")
    id: strawberry.ID = told("The entity, or a link's head.")
    name: str = told("Its name.")
    entity_class: str = told("Its class.")
    style: str | None = told("Its style's name.")
    relation: str | None = told("Set for a link.")
    tail_id: strawberry.ID | None = told("A link's other end.")
    tail: str | None = told("That end's name.")
    properties: list[ImportedProperty] = told("What differs.")


@strawberry.type(description="What an import did with one source.")
class ImportedSource:
    source: strawberry.ID = told("What `withdrawSource` takes.")
    entities: ImportCounts = told("Its entities.")
    links: ImportCounts = told("Its links.")
    changes: list[ImportChange] = told("Up to 500 of each sort.")


@strawberry.type(description="Something that an import cannot be sure of.")
class ImportQuestion:
    id: strawberry.ID = told("What an answer names.")
    text: str = told("The question.")
    yes: str = told("What true means.")
    no: str = told("What false means.")
    answer: bool = told("The answer that was taken.")


@strawberry.type(description="How an uploaded file was read.")
class ImportedFile:
    file: str = told("Its name.")
    kind: FileKind = told("What it was taken for.")


@strawberry.type(description="What an import or a withdrawal changed, or in a dry run would change.")
class ImportReport(ImportCounts):
    dry_run: bool = told("True if nothing was changed.")
    rejected: int = told("Rows and files that were left out.")
    for_review: int = told("Facts that wait in the review queue.")
    rejections: list[RejectedRow] = told("What was left out, and why.")
    notices: list[str] = told("What else the teacher should know.")
    questions: list[ImportQuestion] = told("To answer otherwise, import again with `answers`.")
    sources: list[ImportedSource] = told("The changes, source by source.")

    @strawberry.field(description="Empty for a withdrawal.")
    def files(self, root: strawberry.Parent[_StoredObject]) -> list[ImportedFile]:
        return [*with_attributes(root.stored.get("files", []))]


@strawberry.type(description="What importing a class list does, in numbers. It names nobody.")
class ClassListReport:
    created: int = told("New learners.")
    updated: int = told("Learners whose details change.")
    unchanged: int = told("Learners whose details stay.")
    rejected: int = told("Rows that are left out, those in doubt included.")
    classes: list[str] = told("The classes that it names.")
    rejections: list[RejectedRow] = told("Each row that is left out.")
    notices: list[str] = told("What else the teacher should know.")


@strawberry.type(description="How demanding an uploaded recording is.")
class RecordingLoad:
    file: str = told("Its name.")
    score: float = told("From 0 to 100: the mean over its counts.")
    peak: float = told("The hardest count's load.")
    bpm: float | None = told("Its tempo, if it has one.")
    first_count: int = told("The count at which `curve` starts.")
    curve: list[float | None] = told("Each count's load. Null where it has no usable pose.")
    beats: list[float] = told("The second at which each of those counts starts.")
    hardest: list[HardCount] = told("The hardest counts.")
    causes: list[LoadCause] = told("What makes it hard.")
    under: Easing | None = told("Set if `under` was asked for.")
    trained_on: str = told("What the model learned from.")
    plot: str | None = told("The path of its picture, if one was asked for.")


@strawberry.type(description="A street style, and how likely it is.")
class StyleGuess:
    style: str = told("Its name.")
    confidence: float = told("From 0 to 1.")


@strawberry.type(description="What one recording shows.")
class Recognition:
    file: str = told("Its name.")
    style: str | None = told("Null when unsure.")
    confidence: float = told("In the style, from 0 to 1.")
    move: str | None = told("The move's name, if it matches a recording of one.")
    move_id: strawberry.ID | None = told("That move's id.")
    move_confidence: float | None = told("In the move, from 0 to 1.")
    reference: str | None = told("The recording that it matched.")
    street_styles: list[StyleGuess] = told("The likeliest first.")
    error: str | None = told("Why this file could not be used.")
