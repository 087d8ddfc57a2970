"""A routine, and what one is asked for with."""

import asyncio
from dataclasses import asdict
from datetime import datetime
from typing import Annotated, Any, cast

import strawberry
from strawberry.scalars import JSON

from api.context import Info
from api.schema.describing import argument, field
from api.schema.drawn_motion import Dancer
from api.schema.relay import Node
from motion.formats.playable import playable
from teach.routines.options import RoutineOptions
from teach.routines.store import RoutineStore
from teach.routines.summary import Kind, RoutineSummary

strawberry.enum(
    Kind, name="RoutineKind", description="MOTION is danced from recordings. FIGURES is from a syllabus."
)
RoutineId = Annotated[strawberry.ID, argument("The id of one of your routines.")]
_MOVES = "Figures by name or id. In a recorded style, the numbers of its basic moves."


@strawberry.type(description="What a routine is asked for with.")
class RoutineWishes:
    style: str | None = field(default=None, description="A name or id. Without one, the tempo chooses.")
    level: str | None = field(default=None, description="The highest, such as Beginner or Bronze.")
    max_load: float | None = field(default=None, description="No phrase's load is above this, from 0 to 100.")
    load_curve: list[float] = field(default=(), description="Ceilings from the first phrase to the last.")
    include: list[str] = field(default=(), description=_MOVES)
    avoid: list[str] = field(default=(), description=_MOVES)
    seed: int = field(default=0, description="Another seed gives another routine.")
    repeat: bool = field(default=True, description="Dance a section that returns as it was.")
    figures: bool = field(default=False, description="Arrange a recorded style's syllabus instead.")
    bpm: float | None = field(default=None, description="Corrects the tempo.")
    metre: int | None = field(default=None, description="Corrects the beats in a bar.")
    first_count: float | None = field(default=None, description="Corrects the second of count 1.")
    seconds: float | None = field(default=None, description="Dance only this much of the song.")
    room: str | None = field(default=None, description="For figures: 12x8 in metres, or 40x25 ft.")


@strawberry.input(description="What to ask of a routine. All of it is optional.")
class RoutineWishesInput(RoutineWishes):
    def checked(self) -> RoutineOptions:
        lists: dict[str, Any] = {
            name: tuple(getattr(self, name)) for name in ("load_curve", "include", "avoid")
        }
        return RoutineOptions(**vars(self) | lists)


@strawberry.type(description="One figure, or a few counts of movement.")
class RoutineStep:
    count: int = field("Where it begins, from 1 in its phrase.")
    counts: int = field("Its length. It may run on into the next phrase.")
    start: float = field("The second of the song at which it begins.")
    end: float = field("The second at which it ends.")
    name: str = field("The figure's name, or the movement in words.")
    cue: str = field("The syllabus's cue, or the basic move that this is part of.")
    timing: str = field("As the syllabus gives it, such as SQQ.")
    level: str | None = field("The figure's level.")
    move_id: strawberry.ID | None = field("The figure's id in the graph.")
    variant: str = field("The variant of its chart, or the part of it, that is danced.")
    floorcraft: str = field("How it is fitted into the room, such as with less turn.")
    lap: int | None = field("The floor plan that it is on, from 1: one for each lap of the room.")
    path: list[list[float]] = field("The dancers' way over the floor, as x and y in the room.")


@strawberry.type(description="In metres. x runs along a long wall, down the line of dance, and y inward.")
class Room:
    length: float = field("Along x.")
    width: float = field("Along y.")


@strawberry.type(description="Eight counts, or six in three time.")
class RoutinePhrase:
    number: int = field("From 1.")
    first_beat: int = field("Its first count's position in the routine's `counts`.")
    counts: int = field("Its length. The last phrase may be short.")
    start: float = field("The second of the song at which it begins.")
    end: float = field("The second at which it ends.")
    section: str = field("A letter, which sections that sound alike share.")
    energy: float = field("The music's, from 0 to 1, where 0.5 is the song's usual.")
    load: float = field("An estimate of how demanding it is, from 0 to 100.")
    steps: list[RoutineStep] = field("What begins in it.")
    repeats: int | None = field("The earlier phrase that it repeats.")


@strawberry.type(description="A saved routine. Only its own account can see it.")
class Routine(Node):
    name: str = field("At first, the song's.")
    song: str = field("The name of the song's file.")
    style: str = field("The style's name.")
    kind: Kind = field("Whether it is danced from recordings, or is a syllabus's figures.")
    seconds: float = field("Its length.")
    bpm: float = field("Beats a minute.")
    metre: int = field("Beats in a bar.")
    first_count: float = field("The second of count 1.")
    beats: list[float] = field("The second of every beat heard.")
    counts: list[float] = field("The beats from count 1 on.")
    peak_load: float = field("The highest load of a phrase.")
    ceiling: float | None = field("The load that was asked for, or that the level stands for.")
    notes: list[str] = field("What was chosen or assumed.")
    changed_at: datetime = field("When this version was made.")
    revision: int = field("How many changes led to this version.")
    summary: strawberry.Private[RoutineSummary]

    @classmethod
    def of(cls, summary: RoutineSummary) -> "Routine":
        own = {
            name: value for name, value in vars(summary).items() if name not in ("phrases", "wishes", "room")
        }
        return cls(**own, counts=list(summary.counts), summary=summary)

    @strawberry.field(description="What it was asked for with.")
    def wishes(self) -> RoutineWishes:
        return RoutineWishes(**asdict(self.summary.wishes))

    @strawberry.field(description="In their order.")
    def phrases(self, info: Info) -> list[RoutinePhrase]:
        info.context.spend(sum(1 + len(phrase.steps) for phrase in self.summary.phrases))
        return cast(list[RoutinePhrase], self.summary.phrases)

    @strawberry.field(
        description="The dance in the song's time, in the form of a recording's. Figures: `dancers`."
    )
    async def motion(self, info: Info) -> JSON | None:
        if self.kind is Kind.FIGURES:
            return None
        info.context.spend(round(5 * self.seconds))

        def read() -> JSON | None:
            routine = routine_store(info).load(self.id).routine
            return JSON(playable(routine.motion)) if routine else None

        return await asyncio.to_thread(read)

    @strawberry.field(description="The room, if its figures were drawn from their charts.")
    def room(self) -> Room | None:
        return cast(Room | None, self.summary.room)

    @strawberry.field(
        description="Each role's motion in the room and the song's time. Empty unless it has a `room`."
    )
    async def dancers(self, info: Info) -> list[Dancer]:
        if not self.summary.room:
            return []
        info.context.spend(round(5 * self.seconds))
        return Dancer.all_of((await asyncio.to_thread(routine_store(info).load, self.id)).drawn)

    @strawberry.field(description="The song, as a path on this server: GET it with the same token.")
    async def music(self, info: Info) -> str:
        info.context.spend(200)
        return f"/files/{await asyncio.to_thread(routine_store(info).serve_music, self.id)}"

    @strawberry.field(description="Whether `undoRoutine` has a version to go back to.")
    async def can_undo(self, info: Info) -> bool:
        return await asyncio.to_thread(routine_store(info).can_undo, self.id)

    @strawberry.field(description="Whether `restoreRoutine` has an undone change to bring back.")
    async def can_restore(self, info: Info) -> bool:
        return await asyncio.to_thread(routine_store(info).can_restore, self.id)


def routine_store(info: Info) -> RoutineStore:
    return RoutineStore(info.context.services.workspace, info.context.caller.viewer)
