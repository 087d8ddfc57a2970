"""Arguments and options that several groups of commands take."""

from pathlib import Path
from typing import Annotated

import typer

MoveArgument = Annotated[str, typer.Argument(help="A move's name, alias or id.")]
StyleOption = Annotated[str | None, typer.Option(help="Only this style, such as Waltz.")]
LimitOption = Annotated[int, typer.Option(min=1, help="How many to show.")]
ClassOption = Annotated[str | None, typer.Option("--class", help="A class's name or id.")]
DryRunFlag = Annotated[bool, typer.Option("--dry-run", help="List what would change, and change nothing.")]

Recordings = Annotated[list[Path], typer.Argument(help="Videos or motion files, or folders of them.")]
DancerOption = Annotated[
    int | None, typer.Option(min=1, help="Which dancer, counted from the picture's left.")
]
FpsOption = Annotated[float | None, typer.Option(help="Frames a second, for keypoints without times (30).")]
BpmOption = Annotated[float | None, typer.Option(help="The tempo. Count 1 is at the first frame.")]
MusicOption = Annotated[
    Path | None, typer.Option(help="An audio or video file that starts with the recording.")
]

Aistpp = Annotated[Path, typer.Argument(help="The AIST++ folder, or its motions.zip.")]
Output = Annotated[Path, typer.Option("--output", "-o", help="The file to write.")]
Seed = Annotated[int, typer.Option(min=0)]
