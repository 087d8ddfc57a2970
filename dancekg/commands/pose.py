"""Checking what the camera saw, and training the pose refiner."""

from pathlib import Path
from typing import Annotated

import typer

from dancekg.commands.options import Aistpp, DancerOption
from dancekg.output import JsonFlag, emit

app = typer.Typer(help="Check the pose found in a video, or train the pose refiner.", no_args_is_help=True)


@app.command()
def preview(
    video: Path,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .png or .jpg to write.")],
    dancer: DancerOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Draw whom the camera followed and the 3D pose, and say which joints it saw."""
    from motion.pose.preview import preview

    result = preview(video, output, dancer)
    emit(result, as_json, result.describe)


@app.command()
def train(
    aistpp: Aistpp,
    output: Annotated[Path, typer.Option("--output", "-o", help="The .safetensors file to write.")],
    steps: Annotated[int, typer.Option(min=1)] = 3250,
    clips: Annotated[int, typer.Option(min=1, max=4096, help="The clips in each step.")] = 48,
    seconds: Annotated[
        float | None, typer.Option(min=1, help="Stop after this long; run again to go on.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Train the refiner on AIST++, corrupted as a camera and a pose detector would."""
    from motion.pose.training.run import train_refiner

    result = train_refiner(aistpp, output, steps, seconds, clips)
    emit(result, as_json, result.describe)
