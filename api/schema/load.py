"""The cognitive load of uploads."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import strawberry

from api.context import Info
from api.jobs.outputs import new_output
from api.schema.arguments import Bpm, Dancer, Fps, Music, Recording
from api.schema.describing import argument
from api.schema.jobs import Job
from motion.load.plot import plot_loads
from runtime.errors import BadInputError
from teach.load.reports import Options, score_file
from teach.load.serving import served_model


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
        counts: Annotated[list[int] | None, argument("Only from one count to another, as [9, 16].")] = None,
        under: Annotated[float | None, argument("Find the tempo at which no count is above this.")] = None,
        plot: Annotated[bool, argument("Draw the curve as a PNG.")] = False,
    ) -> Job:
        if counts is not None and len(counts) != 2:
            raise BadInputError("`counts` is not a first and a last count.", "Give two, as [9, 16].")
        options = Options(bpm, None, dancer, fps, (counts[0], counts[1]) if counts else None, under)
        workspace, caller = info.context.services.workspace, info.context.caller

        model = served_model(info.context.services)

        def work(paths: list[Path]) -> object:
            result = score_file(paths[0], replace(options, music=None if music is None else paths[-1]), model)
            address = None
            if plot:
                picture, address = new_output(workspace, caller, "load.png")
                picture.write_bytes(plot_loads([(paths[0].name, result)], "png", under))
            return asdict(result) | {"file": paths[0].name, "plot": address}

        files = [file] if music is None else [file, music]
        return Job.of(await info.context.start_job("load", work, files, learner=caller.learner))
