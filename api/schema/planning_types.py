"""A plan, as it is shown and as it is sent back after an edit."""

import asyncio
from dataclasses import replace
from datetime import date, datetime

import strawberry

from api.context import Info
from api.schema.describing import field
from api.schema.relay import Node
from teach.learners.ages import AgeBand
from teach.lessons import plan as plans
from teach.lessons.curriculum import Ground
from teach.lessons.plan import Draft, DraftItem, ProblemKind, Section
from teach.lessons.printing import page_of

strawberry.enum(Section, name="LessonSection", description="The part of a lesson that an item is in.")
strawberry.enum(ProblemKind, name="PlanProblemKind", description="The rule that a plan breaks.")


@strawberry.type(description="A video, recording or passage that teaches a move.")
class PlanResource:
    id: strawberry.ID = field("The entity's id.")
    name: str = field("Its title.")
    kind: str | None = field("Such as video, recording or passage.")
    url: str | None = field("Its web address, if it has one.")
    start_seconds: float | None = field("Where in a video the move starts.")
    end_seconds: float | None = field("Where it ends.")
    file: str | None = field("For an uploaded video: GET this path with your token.")


@strawberry.type(description="One thing to do in a lesson.")
class PlanItem:
    lesson: int = field("The lesson that it is in, from 1.")
    section: Section = field("What kind of item it is.")
    part: str = field("The heading that it stands under, such as Barre.")
    is_drill: bool = field("Whether its move is a drill.")
    name: str = field("A move's name, a combination's moves, or a heading such as Warm-up.")
    minutes: int = field("How long it takes.")
    moves: list[strawberry.ID] = field("The moves that are danced, in order.")
    load: float = field("From 0 to 100, at its tempo.")
    load_is_estimate: bool = field("False only if every move's load is scored from a recording.")
    tempo: int = field("Per cent of the usual tempo. Below 100 where that keeps the load under the ceiling.")
    why: str = field("Why it is in the plan.")
    ground: Ground = field("INFERRED if it is there as groundwork, and is no stated prerequisite.")
    note: str = field("What to do, or the teacher's own words.")
    description: str | None = field("The move's description.")
    timing: str | None = field("As a teacher speaks it.")
    cues: list[str] = field("What to say.")
    watch_for: list[str] = field("The move's common faults, each with its cue.")
    resources: list[PlanResource] = field("Where to see or read more.")
    needs_approval: list[strawberry.ID] = field("Those of its moves that wait for the teacher's approval.")
    sits_out: list[str] = field("The names of those whose restrictions rule it out.")
    goes_gently: list[str] = field("The names of those who may do it, with care.")


@strawberry.type(description="Something that must be put right before a plan is taught.")
class PlanProblem:
    kind: ProblemKind = field("The rule.")
    message: str = field("In a teacher's words.")
    lesson: int = field("The lesson, from 1.")
    item: int | None = field("The place in `items`, from 0, unless the problem is the whole lesson's.")


@strawberry.type(description="One of a teacher's own songs.")
class OwnSong:
    title: str = field("As she gave it.")
    bpm: float = field("Its beats a minute.")
    style: strawberry.ID | None = field("The style that she added it for.")


@strawberry.type(description="The music for a plan's style.")
class PlanMusic:
    metre: int | None = field("Beats in a bar.")
    slowest: int | None = field("The style's least beats a minute.")
    fastest: int | None = field("And its most.")
    songs: list[OwnSong] = field("Those of your songs that fit, the slowest first.")


@strawberry.type(description="What a course leads to: its `figures`, or else its style up to a level.")
class Course:
    style: strawberry.ID = field("The style's id.")
    to: str | None = field("The level. Null with `figures`, or for the whole style.")
    figures: list[strawberry.ID] = field("The figures that were asked for.")
    shape: str | None = field("A shipped shape that was asked for, in place of the style's own.")
    starts: date | None = field("The first lesson's day.")
    done: int = field("How many lessons had been taught when the rest were last planned.")


@strawberry.type(description="A lesson or a term, checked against today's syllabus and records.")
class Plan:
    id: strawberry.ID | None = field("Set once it is saved.")
    revision: int | None = field("How often it has been saved. Give it to `savePlan`.")
    title: str = field("The teacher's own, or else the target's name.")
    summary: str = field("When the target is reached.")
    target: strawberry.ID = field("The move that it leads to.")
    target_name: str = field("That move's name.")
    learner: strawberry.ID | None = field("The learner that it is for.")
    class_id: strawberry.ID | None = field("The class that it is for.")
    made_for: str | None = field("That learner's or class's name.")
    minutes: int = field("The length of each lesson.")
    lessons: int = field("How many lessons it has.")
    lessons_needed: int | None = field(
        "The fewest that reach the target: 0 if it is known, null if none can."
    )
    reaches_target: bool = field("Whether the target is in it.")
    ceiling: float = field("The most load that an item may have.")
    peak_load: float = field("The most load that an item has.")
    items: list[PlanItem] = field("All its lessons' items, in order.")
    problems: list[PlanProblem] = field("A new plan has none but approvals that are still to be given.")
    notes: list[str] = field("What it assumes, and each restriction that it keeps to.")
    max_load: float | None = field("The ceiling that was asked for.")
    knows: list[strawberry.ID] = field("The moves that it takes as known, apart from the records.")
    approved: list[strawberry.ID] = field("The moves that are approved for this plan.")

    age_band: AgeBand | None = field("The age that was asked for, where it is for no learner or class.")
    course: Course | None = field("Null for a plan that leads to one move.")
    music: PlanMusic | None = field("Null if neither the style's tempo nor a song for it is known.")

    @strawberry.field(description="A page to print. It loads and runs nothing.")
    async def html(self, root: strawberry.Parent[plans.Plan], info: Info) -> str:
        return await asyncio.to_thread(page_of, info.context.services, root)


@strawberry.type(description="A saved plan in a list. `savedPlan` opens it.")
class SavedPlan(Node):
    name: str = field("Its title.")
    learner: strawberry.ID | None = field("The learner that it is for.")
    class_id: strawberry.ID | None = field("The class that it is for.")
    made_for: str | None = field("That learner's or class's name.")
    saved_at: datetime = field("When it was last saved.")


@strawberry.input(description="An item of an edited plan. Its load and cues follow from its moves.")
class PlanItemInput:
    section: Section = field("The part of the lesson.")
    minutes: int = field("1 to 240.")
    name: str = field("Leave it empty to call the item after its moves.", default="")
    moves: list[str] | None = field("Ids, in the order danced.", default=None)
    lesson: int = field("From 1.", default=1)
    why: str = field("Why it is in the plan.", default="")
    ground: Ground = field("What `why` rests on.", default=Ground.KNOWN)
    note: str = field("Your own words.", default="")
    part: str = field("Its heading. Leave it empty for its section's.", default="")


@strawberry.input(description="A course's aim, as `Plan.course` gave it.")
class CourseInput:
    style: strawberry.ID = field("The style's id.")
    to: str | None = field("The level.", default=None)
    figures: list[strawberry.ID] | None = field("The figures' ids.", default=None)
    shape: str | None = field("A shipped shape's name.", default=None)
    starts: date | None = field("The first lesson's day.", default=None)
    done: int = field("Lessons up to this one are past, and have no problems.", default=0)

    def course(self) -> plans.Course:
        return replace(plans.Course(**vars(self)), figures=[*map(str, self.figures or ())])


@strawberry.input(description="A plan as it was edited. The fields are those of `Plan`.")
class PlanInput:
    target: strawberry.ID = field("The move that it leads to.")
    minutes: int = field("The length of each lesson.")
    items: list[PlanItemInput] = field("In order.")
    title: str = field("Leave it empty to call the plan after its target.", default="")
    learner: strawberry.ID | None = field("The learner that it is for.", default=None)
    class_id: strawberry.ID | None = field("The class that it is for.", default=None)
    max_load: float | None = field("A ceiling, which can only lower a learner's own.", default=None)
    knows: list[strawberry.ID] | None = field("Moves to take as known.", default=None)
    approved: list[strawberry.ID] | None = field("Moves that the teacher approves.", default=None)
    age_band: AgeBand | None = field("Where it is for no learner or class.", default=None)
    course: CourseInput | None = field("For a course.", default=None)

    def draft(self) -> Draft:
        items = [replace(DraftItem(**vars(item)), moves=item.moves or []) for item in self.items]
        knows, approved = [*map(str, self.knows or ())], [*map(str, self.approved or ())]
        course = self.course.course() if self.course else None
        return Draft(
            self.target,
            self.minutes,
            items,
            self.title,
            self.max_load,
            knows,
            approved,
            self.age_band,
            course,
        )
