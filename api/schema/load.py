"""The cognitive load of moves, recordings and uploads."""

import asyncio
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import strawberry

from api.context import Info
from api.outputs import new_output
from api.schema.arguments import Bpm, Dancer, Fps, Music, Recording
from api.schema.jobs import Job
from kg.catalogue import Entry
from motion.load import scoring
from motion.load.model import load_model
from motion.load.plot import plot_loads
from runtime.errors import BadInputError
from teach import library
from teach.load import entity_load
from teach.load_reports import Options, check_load, ease_recording, score_file, score_recording

if TYPE_CHECKING:
    from api.schema.entities import Entity

# The results that each counts as, against a request's allowance.
DETAIL_COST, EASING_COST = 40, 500
LazyEntity = Annotated["Entity", strawberry.lazy("api.schema.entities")]


@strawberry.type(description="One of the hardest counts of a recording.")
class HardCount:
    count: int = strawberry.field(description="From 1.")
    second: float = strawberry.field(description="When it starts.")
    load: float = strawberry.field(description="From 0 to 100.")
    causes: list[str] = strawberry.field(description="The names of what makes it hard, the strongest first.")


@strawberry.type(description="Something that makes a movement hard. It is measured on the movement itself.")
class LoadCause:
    name: str = strawberry.field(
        description="One of coordination, speed, turns, balance, changes of level and novelty."
    )
    strength: float = strawberry.field(description="From 0 to 100, over its worst quarter of the counts.")
    counts: list[int] = strawberry.field(description="The few counts on which it is strongest.")
    meaning: str = strawberry.field(description="The cause in a sentence.")


@strawberry.type(description="The fastest tempo at which no count is above a load.")
class Easing:
    load: float = strawberry.field(description="The load that was asked for.")
    reached: bool = strawberry.field(description="False if even this speed, the slowest tried, is above it.")
    speed: float = strawberry.field(description="As a share of the recorded speed, from 0.3 to 1.")
    bpm: float | None = strawberry.field(description="As a tempo, if the recording has one.")
    peak: float = strawberry.field(description="The hardest count's load at this speed.")


@strawberry.type(
    description="How demanding a movement is to dance. It is no measurement of a mind, nor of physical risk. "
    "A move's details are those of `recording`, and are null or empty for an estimate."
)
class Load:
    entry: strawberry.Private[Entry]
    score: float = strawberry.field(description="From 0, for standing, to 100.")
    estimated: bool = strawberry.field(description="True if no recording of it was scored.")
    basis: str = strawberry.field(description="Where the score comes from, such as `its 12 recordings`.")

    @strawberry.field(description="What the score was trained on. Show it with the score.")
    def trained_on(self) -> str:
        return load_model().trained_on

    @strawberry.field(description="The recording that the details are of: a teacher's newest, if any.")
    async def recording(self, info: Info) -> LazyEntity | None:
        from api.schema.entities import Entity

        found = await _recorded(self, info)
        return Entity.of(found.entry) if found else None

    @strawberry.field(description="The load of each count. Null for a count with no usable pose.")
    async def curve(self, info: Info) -> list[float | None] | None:
        return details.curve if (details := await _details(self, info)) else None

    @strawberry.field(description="The load of the hardest count.")
    async def peak(self, info: Info) -> float | None:
        return details.peak if (details := await _details(self, info)) else None

    @strawberry.field(description="The recording's tempo. Without one, a count is half a second.")
    async def bpm(self, info: Info) -> float | None:
        return details.bpm if (details := await _details(self, info)) else None

    @strawberry.field(description="Up to three counts, the hardest first.")
    async def hardest(self, info: Info) -> list[HardCount]:
        details = await _details(self, info)
        return [HardCount(**vars(count)) for count in details.hardest] if details else []

    @strawberry.field(description="The causes that stand out, the strongest first.")
    async def causes(self, info: Info) -> list[LoadCause]:
        details = await _details(self, info)
        return [LoadCause(**vars(cause)) for cause in details.causes] if details else []

    @strawberry.field(description="How far to slow the recording so that no count is above a load.")
    async def tempo_under(
        self, info: Info, load: Annotated[float, strawberry.argument(description="Above 0, up to 100.")]
    ) -> Easing | None:
        check_load(load)
        if not (details := await _details(self, info)) or not (found := await _recorded(self, info)):
            return None
        info.context.spend(EASING_COST + 2 * len(details.curve))
        return Easing(**vars(await asyncio.to_thread(ease_recording, info.context.services, found, load)))


async def _recorded(load: Load, info: Info) -> library.Recording | None:
    if load.estimated:
        return None
    return next(iter(await asyncio.to_thread(library.recordings_of, info.context.services, load.entry)), None)


async def _details(load: Load, info: Info) -> scoring.Load | None:
    if not (found := await _recorded(load, info)):
        return None
    info.context.spend(DETAIL_COST)
    return await asyncio.to_thread(score_recording, info.context.services, found)


async def load_of(info: Info, entry: Entry) -> Load | None:
    found = await asyncio.to_thread(entity_load, info.context.services, entry)
    return (
        Load(entry=entry, score=found.score, estimated=found.estimated, basis=found.basis) if found else None
    )


@strawberry.type
class LoadMutations:
    @strawberry.mutation(
        description="Score a recording count by count. The result is one item of `dancekg load`, "
        "with `plot`, a path to download. The files are not kept."
    )
    async def score_load(
        self,
        info: Info,
        file: Recording,
        bpm: Bpm = None,
        music: Music = None,
        dancer: Dancer = None,
        fps: Fps = None,
        counts: Annotated[
            list[int] | None, strawberry.argument(description="Only from one count to another, as [9, 16].")
        ] = None,
        under: Annotated[
            float | None, strawberry.argument(description="Find the tempo at which no count is above this.")
        ] = None,
        plot: Annotated[bool, strawberry.argument(description="Draw the curve as a PNG.")] = False,
    ) -> Job:
        if counts is not None and len(counts) != 2:
            raise BadInputError("`counts` is not a first and a last count.", "Give two, as [9, 16].")
        options = Options(bpm, None, dancer, fps, (counts[0], counts[1]) if counts else None, under)
        workspace, caller = info.context.services.workspace, info.context.caller

        def work(paths: list[Path]) -> object:
            result = score_file(paths[0], replace(options, music=None if music is None else paths[-1]))
            address = None
            if plot:
                picture, address = new_output(workspace, caller, "load.png")
                picture.write_bytes(plot_loads([(paths[0].name, result)], "png", under))
            return asdict(result) | {"file": paths[0].name, "plot": address}

        files = [file] if music is None else [file, music]
        return Job.of(await info.context.start_job("load", work, files, learner=caller.learner))
