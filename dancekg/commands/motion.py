"""`dancekg motion`: count, chart, convert and download recordings."""

from pathlib import Path
from typing import Annotated

import typer

from dancekg.commands.options import BpmOption, DancerOption, FpsOption, MusicOption
from dancekg.output import JsonFlag, emit

app = typer.Typer(help="Count, chart, convert or download recordings.", no_args_is_help=True)

RecordingArgument = Annotated[
    Path, typer.Argument(help="A video, a motion file or a folder of OpenPose frames.")
]
AISTPP_RELEASE = "https://github.com/google/aistplusplus_dataset/releases/download/v1.0"


@app.command()
def counts(
    recording: RecordingArgument,
    bpm: BpmOption = None,
    music: MusicOption = None,
    phrase: Annotated[int, typer.Option(help="Counts in a phrase.")] = 8,
    dancer: DancerOption = None,
    fps: FpsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Cut a recording into counts and phrases: by a tempo, its music, or else its movement."""
    from motion.formats.reading import read_motion
    from teach.library.recording_files import count_recording

    counted = count_recording(recording, read_motion(recording, dancer, fps), bpm, music, phrase)
    emit(counted, as_json, counted.describe)


@app.command()
def chart(
    recording: RecordingArgument,
    bpm: BpmOption = None,
    music: MusicOption = None,
    phrase: Annotated[int, typer.Option(min=1, help="Counts in a phrase.")] = 8,
    dancer: DancerOption = None,
    fps: FpsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Draft a step chart from a recording."""
    from motion.beats import with_beats
    from motion.formats.reading import read_motion
    from motion.steps.transcribing import chart_of

    draft = chart_of(with_beats(read_motion(recording, dancer, fps), bpm, music, recording), phrase)
    emit({"chart": draft.text(), "steps": draft.parts[0].rows}, as_json, draft.text)


@app.command()
def convert(
    recording: RecordingArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="A .bvh, .glb, .csv, .npz or .mp4 file.")],
    bpm: BpmOption = None,
    music: MusicOption = None,
    dancer: DancerOption = None,
    fps: FpsOption = None,
    as_json: JsonFlag = False,
) -> None:
    """Write a recording on our skeleton, in another format."""
    from teach.library.recording_files import convert_recording

    done = convert_recording(recording, output, dancer, fps, bpm, music)
    emit(done, as_json, lambda: f"Wrote {done.file}: {done.seconds:.1f} s at {done.fps:g} frames a second.")


@app.command("train-faults")
def train_faults(
    aistpp: Annotated[Path, typer.Argument(help="The AIST++ folder, or its motions.zip.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The .safetensors file to write.")],
    examples: Annotated[int, typer.Option(min=1)] = 25_000,
    steps: Annotated[int, typer.Option(min=10)] = 4500,
    as_json: JsonFlag = False,
) -> None:
    """Train the network that tells a fault from a dancer's own variation."""
    from motion.feedback.training.run import train_faults

    result = train_faults(aistpp, output, examples, steps)
    emit(result, as_json, result.describe)


@app.command("download-aistpp")
def download_aistpp(
    folder: Path,
    keypoints: Annotated[bool, typer.Option("--keypoints", help="Also keypoints3d.zip (834 MB).")] = False,
    release: Annotated[str, typer.Option("--from", help="The address of a mirror.")] = AISTPP_RELEASE,
    as_json: JsonFlag = False,
) -> None:
    """Download the AIST++ motions (306 MB, CC BY 4.0) and their ignore list."""
    from teach.library.recording_files import download_aistpp

    files = download_aistpp(folder, release, keypoints=keypoints)
    emit(files, as_json, lambda: f"Downloaded. Next: dancekg ingest aistpp {folder}")
