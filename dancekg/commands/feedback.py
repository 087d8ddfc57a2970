"""`dancekg compare`: what a student should fix, and on which count."""

from pathlib import Path
from typing import Annotated

import typer

from dancekg.commands.options import DancerOption, FpsOption, StyleOption
from dancekg.output import JsonFlag, emit, remark
from dancekg.wiring import local_server, open_services, outside_database
from teach.viewer import OWNER

app = typer.Typer()


@app.command()
def compare(
    student: Annotated[Path, typer.Argument(help="The student's video or motion file.")],
    reference: Annotated[
        str, typer.Argument(help="A video, a motion file, or a move with a recording or a chart.")
    ],
    style: StyleOption = None,
    bpm: Annotated[float | None, typer.Option(help="The reference's tempo, from its first frame.")] = None,
    music: Annotated[Path | None, typer.Option(help="The music, starting with the reference.")] = None,
    dancer: DancerOption = None,
    reference_dancer: Annotated[int | None, typer.Option(min=1, help="The same, in the reference.")] = None,
    fps: FpsOption = None,
    learner: Annotated[str | None, typer.Option(help="Whose record gets the score and the faults.")] = None,
    practised: Annotated[
        str | None, typer.Option(help="For a learner: the move in a reference file.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Score a student against a reference, with a cue and a drill for each fault."""
    from teach.feedback.comparing import Options, give_feedback, reference_argument

    model, attempt = reference_argument(reference), None
    with open_services() as services:
        if learner is not None:
            from teach.feedback.attempts import Attempt

            move = practised or (model if isinstance(model, str) else None)
            attempt = Attempt.find(services, OWNER, learner, move, style)
        options = Options(bpm, music, style, dancer, reference_dancer, fps, attempt)
        has_graph = bool(outside_database()) or local_server(services.workspace).password_file.exists()
        feedback = give_feedback(services, student, model, options, has_graph)
    emit(feedback, as_json, feedback.describe)
    if attempt:
        remark(attempt.outcome(feedback))
