"""Making, changing and exporting routines."""

import asyncio
import re
from collections.abc import Callable
from enum import Enum
from pathlib import Path
from typing import Annotated

import strawberry
from strawberry.file_uploads import Upload

from api.context import Info
from api.jobs.outputs import new_output
from api.schema.describing import argument, field
from api.schema.jobs import Job
from api.schema.relay import After, Connection, First, Page, resolves_nodes
from api.schema.routine_types import Routine, RoutineId, RoutineWishesInput, routine_store
from teach.routines.exports import report, routine_files
from teach.routines.making import Choreographer, read_opening
from teach.routines.options import RoutineOptions
from teach.routines.store import SavedRoutine
from teach.routines.styles import offers
from teach.routines.summary import Kind


@strawberry.enum(
    description="HTML and TXT are the count sheet. The others hold motion, and MP4 the music too. "
    "For a couple, BVH, NPZ and CSV each give two files: the leader's, then the follower's."
)
class RoutineFormat(Enum):
    BVH = ".bvh"
    GLB = ".glb"
    GLTF = ".gltf"
    NPZ = ".npz"
    CSV = ".csv"
    MP4 = ".mp4"
    HTML = ".html"
    TXT = ".txt"


Formats = Annotated[
    list[RoutineFormat] | None,
    argument("The result's `files` has a path for each: GET it with the same token."),
]


@strawberry.type(description="A style that a routine can be made in.")
class RoutineStyle:
    name: str = field("Give it as the `style` of a routine.")
    kind: Kind = field("What a routine in it holds.")
    levels: list[str] = field("From the lowest.")
    id: strawberry.ID | None = field("Its id, if the graph has it.")


@resolves_nodes("routine")
async def _routine(info: Info, routine_id: str) -> Routine:
    summary = await asyncio.to_thread(routine_store(info).summary, routine_id)
    info.context.spend(len(summary.phrases))
    return Routine.of(summary)


@strawberry.type
class ChoreographyQueries:
    @strawberry.field(description="The recorded styles, and then those whose syllabus has transitions.")
    async def routine_styles(self, info: Info) -> list[RoutineStyle]:
        found = await asyncio.to_thread(offers, info.context.services)
        info.context.spend(len(found))
        return [RoutineStyle(**vars(offer)) for offer in found]

    @strawberry.field(description="One of your routines.")
    async def routine(self, info: Info, id: RoutineId) -> Routine:
        return await _routine(info, id)

    @strawberry.field(description="Your routines, the last changed first.")
    async def routines(self, info: Info, first: First = 20, after: After = None) -> Connection[Routine]:
        page, store = Page.asked(info, first, after), routine_store(info)
        return await asyncio.to_thread(
            lambda: page.of(
                store.by_age(), lambda each: Routine.of(store.summary(each[1])), lambda each: each
            )
        )


def _targets(formats: list[RoutineFormat] | None, name: str = "routine") -> list[Path]:
    stem = re.sub(r"[^\w ()'-]+", " ", name).strip()[:50] or "routine"
    return [Path(stem + each.value) for each in dict.fromkeys(formats or ())]


async def _start(
    info: Info,
    kind: str,
    make: Callable[[Choreographer, list[Path]], SavedRoutine],
    formats: list[RoutineFormat] | None,
    files: tuple[Upload, ...] = (),
) -> Job:
    """A job whose result is the routine that `make` gives, and the paths of its files."""
    services, caller = info.context.services, info.context.caller
    choreographer = Choreographer(services, caller.viewer)

    def work(paths: list[Path]) -> dict[str, object]:
        made, served = make(choreographer, paths), []
        for file, content in routine_files(
            choreographer.store, made, _targets(formats, made.summary.name)
        ).items():
            target, path = new_output(services.workspace, caller, file.name)
            target.write_bytes(content)
            served.append(path)
        return report(made.summary, served)

    return Job.of(await info.context.start_job(kind, work, files))


@strawberry.type
class ChoreographyMutations:
    @strawberry.mutation(description="Make a routine for a song, and save it with a copy of the sound.")
    async def choreograph(
        self,
        info: Info,
        song: Annotated[Upload, argument("An audio or video file.")],
        wishes: Annotated[RoutineWishesInput | None, argument("The style, limits and corrections.")] = None,
        opening: Annotated[Upload | None, argument("A recording to begin with, and to continue.")] = None,
        learner: Annotated[
            strawberry.ID | None, argument("Keep to this learner's ceiling and restrictions.")
        ] = None,
        formats: Formats = None,
    ) -> Job:
        asked = wishes.checked() if wishes else RoutineOptions()

        def make(choreographer: Choreographer, paths: list[Path]) -> SavedRoutine:
            given = read_opening(paths[1] if opening else None)
            return choreographer.make(paths[0], asked, given, learner, _targets(formats))

        files = (song, opening) if opening else (song,)
        return await _start(info, "choreograph", make, formats, files)

    @strawberry.mutation(description="Make a routine again, to the same song and under the same id.")
    async def revise_routine(
        self,
        info: Info,
        id: RoutineId,
        wishes: Annotated[RoutineWishesInput, argument("These replace the old ones.")],
        formats: Formats = None,
        revision: Annotated[
            int | None, argument("The one that you saw. If it has changed, the job fails.")
        ] = None,
    ) -> Job:
        asked = wishes.checked()
        return await _start(
            info, "choreograph", lambda each, _: each.revise(id, asked, _targets(formats), revision), formats
        )

    @strawberry.mutation(description="Make one phrase again, while the rest stays.")
    async def redo_phrase(
        self,
        info: Info,
        id: RoutineId,
        phrase: Annotated[int, argument("Its number, from 1.")],
        through: Annotated[int | None, argument("Also those up to this one.")] = None,
        seed: Annotated[int | None, argument("Without one, each redo differs.")] = None,
        formats: Formats = None,
    ) -> Job:
        await _routine(info, id)
        return await _start(
            info,
            "redo phrase",
            lambda each, _: each.redo(id, phrase, through, seed, _targets(formats)),
            formats,
        )

    @strawberry.mutation(description="Write a saved routine as files.")
    async def export_routine(
        self,
        info: Info,
        id: RoutineId,
        formats: Annotated[list[RoutineFormat], argument("The result's `files` has a path for each.")],
    ) -> Job:
        await _routine(info, id)
        return await _start(info, "export routine", lambda each, _: each.store.load(id), formats)

    @strawberry.mutation(description="Go one change further back, up to 20.")
    async def undo_routine(self, info: Info, id: RoutineId) -> Routine:
        return Routine.of(await asyncio.to_thread(routine_store(info).undo, id))

    @strawberry.mutation(description="Bring back the change that was last undone.")
    async def restore_routine(self, info: Info, id: RoutineId) -> Routine:
        return Routine.of(await asyncio.to_thread(routine_store(info).restore, id))

    @strawberry.mutation(description="Give a routine another name.")
    async def rename_routine(
        self,
        info: Info,
        id: RoutineId,
        name: Annotated[str, argument("Up to 100 characters.")],
    ) -> Routine:
        return Routine.of(await asyncio.to_thread(routine_store(info).rename, id, name))

    @strawberry.mutation(description="Delete a routine, and the copy of its song. It gives the id.")
    async def delete_routine(self, info: Info, id: RoutineId) -> strawberry.ID:
        await asyncio.to_thread(routine_store(info).delete, id)
        return id
