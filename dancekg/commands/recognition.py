"""Telling a recording's style and move, and training the models that do."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from dancekg.commands.options import Aistpp, DancerOption, FpsOption, Output, Recordings, Seed
from dancekg.output import JsonFlag, emit, remark, table
from dancekg.wiring import open_services

if TYPE_CHECKING:
    from teach.answers.recognition import Recognition

app = typer.Typer()
models_app = typer.Typer(help="Train the models that recognise dance.", no_args_is_help=True)
app.add_typer(models_app, name="recognition")

Backbone = Annotated[str, typer.Option(help="A DINOv2 model on the Hugging Face hub, or its folder.")]
_BACKBONE = "facebook/dinov2-small"


@app.command()
def recognize(
    files: Recordings,
    dancer: DancerOption = None,
    fps: FpsOption = None,
    model: Annotated[Path | None, typer.Option(help="A file from `dancekg recognition train`.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Tell the style and move of each recording, or say that it is unsure."""
    from ingest.recordings.files import Reading
    from motion.formats.reading import recordings_in
    from motion.recognition.recognizer import SHIPPED
    from teach.answers.recognition import recognize_files

    with open_services() as services:
        results = recognize_files(
            services, recordings_in(files), Reading(None, dancer, fps), model or SHIPPED
        )
    rows = [_row(result) for result in results if not result.error]
    if rows:
        emit(results, as_json, lambda: table(("file", "style", "confidence", "move"), rows))
    for result in results:
        if result.error:
            remark(f"Error: {result.file}: {result.error}")
    if len(rows) < len(results):
        raise typer.Exit(1)


def _row(result: "Recognition") -> tuple[object, ...]:
    if not result.style and not result.move:
        return result.file, "unsure", None, None
    like = f", like {result.reference}" if result.reference else ""
    move = result.move and f"{result.move} ({result.move_confidence:.0%}{like})"
    return result.file, result.style, f"{result.confidence:.0%}", move


@models_app.command()
def train(
    aistpp: Aistpp,
    other: Annotated[
        list[Path], typer.Option(help="Recordings that are not street dance, or a folder of them.")
    ],
    output: Output,
    unlabelled: Annotated[
        list[Path] | None, typer.Option(help="More motion of any kind, for pretraining.")
    ] = None,
    steps: Annotated[int, typer.Option(min=10)] = 1600,
    pretraining_steps: Annotated[int, typer.Option(min=0, help="Self-supervised. 0 leaves it out.")] = 600,
    windows: Annotated[
        int, typer.Option(min=250, max=200_000, help="Examples for the moment model.")
    ] = 16_000,
    relu: Annotated[bool, typer.Option("--relu", help="ReLU in place of the Mexican hat.")] = False,
    seed: Seed = 0,
    as_json: JsonFlag = False,
) -> None:
    """Train GCN-MHW and the moment model. `dancekg recognize --model` uses the result."""
    from motion.learning.layers import Activation
    from motion.learning.training.examples import aistpp_takes, general_takes
    from motion.recognition.training.run import Settings, train_recognizer
    from runtime.files import write_atomically

    settings = Settings(
        steps, pretraining_steps, Activation.RELU if relu else Activation.MEXICAN_HAT, windows, seed
    )
    unknown, extra, known = general_takes(other), general_takes(unlabelled or []), aistpp_takes(aistpp)
    write_atomically(output, train_recognizer(known, unknown, settings, extra).to_bytes())
    result = {"file": output, "sequences": len(known), "other": len(unknown), "unlabelled": len(extra)}
    emit(result, as_json, lambda: f"Wrote {output}, from {len(known):,} sequences of AIST++.")


@models_app.command()
def train_frames(
    output: Output,
    videos: Annotated[list[Path] | None, typer.Argument(help="Videos of people, or folders of them.")] = None,
    aistpp: Annotated[
        Path | None, typer.Option(help="Also learn from drawings of this AIST++ folder.")
    ] = None,
    drawings: Annotated[int, typer.Option(min=1, max=100_000, help="Each takes 140 kB of memory.")] = 12_000,
    steps: Annotated[int, typer.Option(min=10)] = 1600,
    backbone: Backbone = _BACKBONE,
    as_json: JsonFlag = False,
) -> None:
    """Train SE-ViT, which turns a frame into a pose embedding. The videos need no labels."""
    from motion.recognition.training.se_vit import train_se_vit

    frames = train_se_vit(videos or [], aistpp, drawings, steps, backbone, output)
    emit({"file": output, "frames": frames}, as_json, lambda: f"Wrote {output}, from {frames:,} frames.")


@models_app.command()
def embed_frames(
    video: Path,
    model: Annotated[Path, typer.Option(help="A file from `dancekg recognition train-frames`.")],
    output: Output,
    backbone: Backbone = _BACKBONE,
    as_json: JsonFlag = False,
) -> None:
    """Write a video's SE-ViT pose embeddings, ten a second, as .npz: seconds, embeddings, bones."""
    from motion.recognition.se_vit import embed_video

    frames = embed_video(video, model, backbone, output)
    emit({"file": output, "frames": frames}, as_json, lambda: f"Wrote {frames:,} embeddings to {output}.")
