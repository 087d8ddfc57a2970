"""What a student's own page shows."""

import asyncio
from datetime import datetime

import strawberry

from api.access import links
from api.context import Info
from api.schema.describing import field
from api.schema.learners_types import Mastery, NamedMove, PractisedMove, SeenFault
from api.schema.relay import Node
from teach.home import takes


@strawberry.type(description="A new link to a student's own page. It cannot be shown again.")
class StudentLink:
    url: str = field("Whoever has it sees the student's records, and can send takes.")
    expires_at: datetime | None = field("When it stops working.")
    warning: str | None = field("Why a phone may not reach its address safely.")

    @strawberry.field(description="The link as a QR code: a data: address of an SVG picture.")
    def qr_code(self, root: strawberry.Parent[links.StudentLink]) -> str:
        return root.qr_code().svg_data_uri(light="white", omitsize=True)


@strawberry.type(description="A figure to practise at home.")
class WeekFigure(NamedMove):
    mastery: Mastery | None = field("Null if it was never practised.")
    tempo: int = field("Per cent of the usual tempo, to stay under the learner's ceiling.")
    gently: bool = field("Whether a restriction says to go gently with it.")


@strawberry.type(description="A drill to do at home.")
class WeekDrill:
    id: strawberry.ID | None = field("Null for one that is not in the graph.")
    name: str = field("Its name.")
    how: str = field("What to do.")
    why: str = field("Why it is set.")


@strawberry.type(
    description="A learner's practice for a week. Nothing in it is ruled out or needs supervision."
)
class Week:
    planned: bool = field("False when no saved plan covers this week, so that the figures are suggestions.")
    figures: list[WeekFigure] = field("The new ones first.")
    drills: list[WeekDrill] = field("Those that mend a fault first.")


@strawberry.type(description="Something to work on, and where in the take.")
class TakeCue:
    count: int = field("The first count, from 1.")
    last_count: int = field("The last count.")
    seconds: float = field("Into the video.")
    text: str = field("What to do.")


@strawberry.type(description="One count of a take.")
class TakeCount:
    count: int = field("From 1.")
    seconds: float = field("Into the video.")
    score: float | None = field("Null where the camera did not see the dancer.")


@strawberry.type(description="A take's comparison with its move's recording.")
class TakeCheck:
    summary: str = field("What was found, or why there is no score.")
    score: float | None = field(
        "Null for a copy of the reference, another dance, or no recording to compare with."
    )
    went_well: str | None = field("Something to praise.")
    cues: list[TakeCue] = field("The most important first.")
    counts: list[TakeCount] = field("Empty without a score.")
    faults: list[SeenFault] = field("What `answerTake` would record.")


@strawberry.type(description="A teacher's comment on a take.")
class TakeComment:
    id: strawberry.ID = field("What `deleteTakeComment` takes.")
    count: int | None = field("The count that it is about.")
    seconds: float | None = field("The moment of the video that it is about.")
    text: str = field("Her words.")
    written_at: datetime = field("When.")


@strawberry.type(description="A video that a student sent. Only they and their teacher's account can see it.")
class Take(Node):
    record: strawberry.Private[takes.Take]
    learner: strawberry.ID = field("Whose it is.")
    learner_name: str = field("Their name.")
    move: PractisedMove = field("What it shows.")
    message: str = field("The student's words.")
    sent_at: datetime = field("When it came in.")
    check: TakeCheck | None = field("Null until it has been checked.")
    answered_at: datetime | None = field("Null while it is in the teacher's inbox.")
    score: float | None = field("The teacher's, if she recorded one.")
    comments: list[TakeComment] = field("The oldest first.")

    @classmethod
    def of(cls, take: takes.Take) -> "Take":
        return cls(record=take, **{name: value for name, value in vars(take).items() if name != "file_key"})

    @strawberry.field(description="GET this path with your token. Null after 60 days.")
    async def file(self, info: Info) -> str | None:
        services, viewer = info.context.services, info.context.caller.viewer
        found = await asyncio.to_thread(takes.file_of, services, viewer, self.record)
        return f"/files/{self.record.file_key}" if found else None
