"""What jobs found, as types. Each is read from the same stored result that `Job.result` gives as JSON."""

from typing import Any

import strawberry

from api.schema.describing import field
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
    kind: Kind = field("What kind it is.")
    fault: str = field("Its name in the graph.")
    count: int = field("Its first count, from 1.")
    last_count: int = field("Its last count.")
    limb: str | None = field("The student's own, such as left arm.")
    cue: str = field("What to say.")
    amount: float | None = field("How far off it is. The unit depends on `kind`.")
    drill: str | None = field("The name of a drill that mends it.")
    student_seconds: float = field("Where it is in the student's recording.")
    reference_seconds: float = field("Where it is in the reference.")


@strawberry.type(description="One count of a comparison.")
class ComparedCount:
    count: int = field("From 1.")
    score: float | None = field("From 0 to 100. Null where the camera did not see the dancers.")
    student_seconds: float = field("Where it is in the student's recording.")
    reference_seconds: float = field("Where it is in the reference.")


@strawberry.type(description="A limb that was out of view, and so not judged.")
class UnseenLimb:
    count: int = field("The first count.")
    last_count: int = field("The last count.")
    limb: str = field("Which.")


@strawberry.type(description="A drill that mends a fault.")
class RemedyDrill:
    id: strawberry.ID = field("Its id in the graph, if it has one there.")
    name: str = field("Its name.")
    description: str | None = field("How to do it.")


@strawberry.type(description="What mends one kind of fault.")
class Remedy:
    kind: Kind = field("The kind of fault.")
    fault: str = field("Its name in the graph.")
    fault_id: strawberry.ID = field("Its id there.")
    drills: list[RemedyDrill] = field("The best first.")


@strawberry.type(description="What a comparison wrote into a learner's record.")
class RecordedAttempt:
    learner: strawberry.ID = field("Whose record.")
    move: strawberry.ID = field("The move that was danced.")
    mastery_before: float | None = field("Null if it was never practised.")
    mastery_after: float = field("From 0 to 100.")


@strawberry.type(description="A student's recording, compared with a reference.")
class Comparison:
    score: float = field("From 0 to 100, of what was seen.")
    coverage: float = field("The share of the dance that was seen, from 0 to 1.")
    summary: str = field("In a few sentences.")
    went_well: str | None = field("Something to praise.")
    student: str = field("The name of the student's file.")
    reference: str = field("The name of the reference.")
    same_dance: bool = field("False if it does not look like the reference's dance.")
    maybe_another_dance: bool = field("True if that is in doubt.")
    copy: bool = field("Whether it is the reference itself.")
    mirrored: bool = field("Whether it was danced as the mirror image.")
    bpm: float = field("The reference's tempo.")
    tempo: float = field("The student's speed over the reference's.")
    timed_by: TimedBy = field("What early and late are measured against.")
    focus: list[ComparisonFault] = field("The few faults to work on, the most important first.")
    faults: list[ComparisonFault] = field("All that were found.")
    counts: list[ComparedCount] = field("Each count of the reference.")
    unseen: list[UnseenLimb] = field("What was not judged.")
    practice: list[Remedy] = field("One for each kind of fault found.")
    recorded: RecordedAttempt | None = field("Set if it went into a learner's record.")
    not_recorded: str | None = field("Why it did not, if a learner was named.")


@strawberry.type(description="A row or file that was left out.")
class RejectedRow:
    file: str = field("The file, with its tab.")
    line: int | None = field("Null for a whole file.")
    cause: str = field("Why, and how to mend it.")


@strawberry.type(description="How many things an import changed.")
class ImportCounts:
    created: int = field("New ones.")
    updated: int = field("Those that differ.")
    unchanged: int = field("Those that stay as they are.")
    removed: int = field("Those that the source no longer has.")


@strawberry.type(description="A property that an import changes.")
class ImportedProperty:
    name: str = field("Such as level.")
    before: str | None = field("Null if it was not set.")
    after: str | None = field("Null if it is cleared.")


@strawberry.type(description="An entity or link that an import changes.")
class ImportChange:
    outcome: str = field("One of created, updated and removed.")
    text: str = field("The change in words.")
    id: strawberry.ID = field("The entity, or a link's head.")
    name: str = field("Its name.")
    entity_class: str = field("Its class.")
    style: str | None = field("Its style's name.")
    relation: str | None = field("Set for a link.")
    tail_id: strawberry.ID | None = field("A link's other end.")
    tail: str | None = field("That end's name.")
    properties: list[ImportedProperty] = field("What differs.")


@strawberry.type(description="What an import did with one source.")
class ImportedSource:
    source: strawberry.ID = field("What `withdrawSource` takes.")
    entities: ImportCounts = field("Its entities.")
    links: ImportCounts = field("Its links.")
    changes: list[ImportChange] = field("Up to 500 of each sort.")


@strawberry.type(description="Something that an import cannot be sure of.")
class ImportQuestion:
    id: strawberry.ID = field("What an answer names.")
    text: str = field("The question.")
    yes: str = field("What true means.")
    no: str = field("What false means.")
    answer: bool = field("The answer that was taken.")


@strawberry.type(description="How an uploaded file was read.")
class ImportedFile:
    file: str = field("Its name.")
    kind: FileKind = field("What it was taken for.")


@strawberry.type(description="What an import or a withdrawal changed, or in a dry run would change.")
class ImportReport(ImportCounts):
    dry_run: bool = field("True if nothing was changed.")
    rejected: int = field("Rows and files that were left out.")
    for_review: int = field("Facts that wait in the review queue.")
    rejections: list[RejectedRow] = field("What was left out, and why.")
    notices: list[str] = field("What else the teacher should know.")
    questions: list[ImportQuestion] = field("To answer otherwise, import again with `answers`.")
    sources: list[ImportedSource] = field("The changes, source by source.")

    @strawberry.field(description="Empty for a withdrawal.")
    def files(self, root: strawberry.Parent[_StoredObject]) -> list[ImportedFile]:
        return [*with_attributes(root.stored.get("files", []))]


@strawberry.type(description="What importing a class list does, in numbers. It names nobody.")
class ClassListReport:
    created: int = field("New learners.")
    updated: int = field("Learners whose details change.")
    unchanged: int = field("Learners whose details stay.")
    rejected: int = field("Rows that are left out, those in doubt included.")
    classes: list[str] = field("The classes that it names.")
    rejections: list[RejectedRow] = field("Each row that is left out.")
    notices: list[str] = field("What else the teacher should know.")


@strawberry.type(description="How demanding an uploaded recording is.")
class RecordingLoad:
    file: str = field("Its name.")
    score: float = field("From 0 to 100: the mean over its counts.")
    peak: float = field("The hardest count's load.")
    bpm: float | None = field("Its tempo, if it has one.")
    first_count: int = field("The count at which `curve` starts.")
    curve: list[float | None] = field("Each count's load. Null where it has no usable pose.")
    beats: list[float] = field("The second at which each of those counts starts.")
    hardest: list[HardCount] = field("The hardest counts.")
    causes: list[LoadCause] = field("What makes it hard.")
    under: Easing | None = field("Set if `under` was asked for.")
    trained_on: str = field("What the model learned from.")
    plot: str | None = field("The path of its picture, if one was asked for.")


@strawberry.type(description="A street style, and how likely it is.")
class StyleGuess:
    style: str = field("Its name.")
    confidence: float = field("From 0 to 1.")


@strawberry.type(description="What one recording shows.")
class Recognition:
    file: str = field("Its name.")
    style: str | None = field("Null when unsure.")
    confidence: float = field("In the style, from 0 to 1.")
    move: str | None = field("The move's name, if it matches a recording of one.")
    move_id: strawberry.ID | None = field("That move's id.")
    move_confidence: float | None = field("In the move, from 0 to 1.")
    reference: str | None = field("The recording that it matched.")
    street_styles: list[StyleGuess] = field("The likeliest first.")
    error: str | None = field("Why this file could not be used.")
