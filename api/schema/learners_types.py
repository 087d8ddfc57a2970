"""What a learner's record holds. Resolvers return teach's own dataclasses, which have these attributes."""

from datetime import UTC, datetime
from typing import Annotated, Any

import strawberry

from api.schema.describing import argument, field
from teach.learners.ages import AgeBand
from teach.learners.mastery import Standing
from teach.learners.practice import NewResult
from teach.learners.records import Origin
from teach.lessons.curriculum import Ground
from teach.lessons.suggestions import Action
from teach.safety.restriction import Certainty

LearnerId = Annotated[strawberry.ID, argument("A learner's id, your own id for them, or their name.")]
OwnOrNamed = Annotated[
    strawberry.ID | None, argument("A learner's id, or your own id for them. Their token needs none.")
]
ClassId = Annotated[strawberry.ID, argument("A class's id or name.")]
RestrictionText = Annotated[str, argument("In the teacher's words.")]
Rest = Annotated[list[str] | None, argument("Body parts to rest, and demands or moves to leave out.")]
Gently = Annotated[list[str] | None, argument("Body parts, demands or moves to go gently on.")]
MoveName = Annotated[str, argument("A move's name, alias or id.")]

strawberry.enum(
    Certainty,
    name="RestrictionCertainty",
    description="PROPOSED was read from the words. UNSURE was not understood, and errs on the safe side.",
)
strawberry.enum(Standing, description="KNOWN is a mastery of 60 or more. FADING was known, and needs review.")
strawberry.enum(
    Origin,
    name="PracticeOrigin",
    description="PART is a video of part of a dance. ASSESSMENT is a teacher's word that moves are known.",
)
strawberry.enum(
    Action, name="NextAction", description="Mend a fault, review, go on with a move, or start one."
)
strawberry.enum(
    Ground,
    description="What a reason rests on: a fact of the graph or the records, "
    "an inference from levels, transitions and names, or the model's prediction.",
)


@strawberry.type(description="A move, as a learner's record or a chart names it.")
class NamedMove:
    id: strawberry.ID = field("The entity's id.")
    name: str = field("Its name.")
    style: str | None = field("Its style's name.")
    level: str | None = field("In the words of its syllabus.")


@strawberry.type(description="How well something is known today.")
class Mastery:
    value: float = field("From 0 to 100. It fades with time.")
    standing: Standing = field("What that means for a plan.")
    last_practised: datetime = field("When the newest result was danced.")
    times: int = field("How many results it rests on.")


@strawberry.type(description="A move that a learner has practised, and how well it is known.")
class MoveMastery(NamedMove, Mastery):
    pass


@strawberry.type(description="A restriction, and how the planner reads it.")
class Restriction:
    text: str = field("In the teacher's words.")
    rest: list[str] = field("Body parts to rest, and demands or moves to leave out.")
    gently: list[str] = field("Body parts to spare from strain, and demands or moves to take care in.")
    certainty: Certainty = field("Whether the teacher has confirmed `rest` and `gently`.")
    rules_out: list[str] = field("What follows from them. Empty if it rules nothing out.")
    summary: str = field("All of this in a few sentences.")


@strawberry.type(description="What a restriction can name, besides moves and skills.")
class RestrictionChoices:
    body_parts: list[str] = field("From the whole body to its small parts.")
    demands: list[str] = field("Such as jumps, spins and deep bends.")


@strawberry.type(description="A fault that was seen in a move.")
class SeenFault:
    id: strawberry.ID = field("The fault's id in the graph, if it has one there.")
    name: str = field("Its name.")
    cue: str | None = field("What the comparison of the video said of it.")


@strawberry.type(description="A fault that no good practice has mended yet.")
class OpenFault(SeenFault):
    move: strawberry.ID = field("The move in which it was seen.")
    move_name: str = field("That move's name.")
    seen_at: datetime = field("When it was last seen.")


@strawberry.type(description="A move of a practice record. It may since have left the graph.")
class PractisedMove:
    id: strawberry.ID = field("The entity's id.")
    name: str = field("Its name.")


@strawberry.type(description="One result of practice.")
class PracticeRecord:
    id: strawberry.ID = field("What `deletePractice` takes.")
    learner: strawberry.ID = field("Whose it is.")
    origin: Origin = field("Where it came from.")
    moves: list[PractisedMove] = field("In the order danced.")
    score: float = field("From 0 to 100.")
    faults: list[SeenFault] = field("What went wrong.")
    note: str = field("Free text, which the learner can read.")
    practised_at: datetime = field("When it was danced.")


@strawberry.type(description="One reason for a suggestion.")
class NextReason:
    text: str = field("A sentence.")
    ground: Ground = field("What it rests on.")


@strawberry.type(description="Something for a learner to do next.")
class NextMove(NamedMove):
    action: Action = field("What to do with the move.")
    score: float = field("From 0 to 1. It orders the list and is no probability.")
    load: float = field("From 0 to 100.")
    load_is_estimate: bool = field("False if it is scored from a recording.")
    needs_approval: bool = field("Whether the teacher has yet to approve it.")
    reasons: list[NextReason] = field("Why.")


@strawberry.type(description="A step on the way to a move.")
class PathStep(NamedMove):
    load: float = field("From 0 to 100.")
    load_is_estimate: bool = field("False if it is scored from a recording.")
    review: bool = field("Whether it was learned and only needs a reminder.")
    needs_approval: bool = field("Whether the teacher has yet to approve it.")
    why: str = field("Why it is on the path.")
    ground: Ground = field("INFERRED if it is no stated prerequisite.")


@strawberry.type(description="How much was held about a learner.")
class ErasedLearner:
    learner: strawberry.ID = field("The id that they had.")
    practice: int = field("Practice records.")
    plans: int = field("Saved plans.")
    tokens: int = field("Tokens scoped to them.")
    jobs: int = field("Jobs, with their results.")
    files: int = field("Uploads and outputs.")


@strawberry.type(description="A new token that is scoped to one learner.")
class LearnerToken:
    id: strawberry.ID = field("What `revokeToken` takes.")
    secret: str = field("The Bearer token. It cannot be shown again.")


@strawberry.input(description="A learner's details. In an update, what is left out stays as it is.")
class LearnerInput:
    name: str | None = field("Needed for a new learner. A nickname will do.", default=strawberry.UNSET)
    age_band: AgeBand | None = field("CHILD unless given.", default=strawberry.UNSET)
    external_id: str | None = field("Your own id for them, unique in your account.", default=strawberry.UNSET)
    max_load: float | None = field("20 to 100. Null gives the age band's ceiling.", default=strawberry.UNSET)
    restrictions: list[str] | None = field('Such as "no jumps" or "left knee".', default=strawberry.UNSET)

    def given(self) -> dict[str, Any]:
        """Null clears the two that can be empty, and leaves the others."""
        return {
            name: value
            for name, value in vars(self).items()
            if value is not strawberry.UNSET and (value is not None or name in ("external_id", "max_load"))
        }


@strawberry.input(description="One result of practice.")
class PracticeInput:
    moves: list[str] = field("One move, or up to 64 in the order danced.")
    score: float = field("From 0 to 100. From 60 up, a move counts as known.")
    learner: strawberry.ID | None = field("Their id, or your own id for them.", default=None)
    style: str | None = field("The moves' style, where a name is in several.", default=None)
    faults: list[str] | None = field("Faults' names or ids, or your own words.", default=None)
    note: str = field("Free text, which the learner can read.", default="")
    practised_at: datetime | None = field("When, if not now. UTC unless it has a zone.", default=None)
    idempotency_key: str | None = field("A retry with the same key records nothing more.", default=None)

    def result(self, learner: str) -> NewResult:
        at = self.practised_at and self.practised_at.replace(tzinfo=self.practised_at.tzinfo or UTC)
        faults = self.faults or ()
        return NewResult(
            learner, self.moves, self.score, self.style, faults, self.note, at, self.idempotency_key
        )
