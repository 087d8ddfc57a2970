"""The `dancekg` command."""

import atexit
import gc
import io
import sys

import typer

from dancekg.commands import (
    ask,
    backup,
    choreography,
    choreography_training,
    courses,
    curation,
    database,
    export,
    feedback,
    graph,
    ingest,
    learners,
    learners_classes,
    load,
    media,
    models,
    motion,
    planning,
    pose,
    recognition,
    serving,
    steps,
    teaching,
    tokens,
)
from dancekg.output import remark, showing_progress
from runtime.errors import DanceKGError

app = typer.Typer(
    help="A knowledge graph for teaching dance.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
app.add_typer(serving.app)
app.add_typer(teaching.app)
app.add_typer(steps.app)
app.add_typer(planning.app)
app.add_typer(courses.app)
app.add_typer(learners_classes.progress_app)
app.add_typer(graph.app)
app.add_typer(ask.app)
app.add_typer(export.app)
app.add_typer(backup.app)
app.add_typer(models.app)
app.add_typer(media.app)
app.add_typer(curation.app)
app.add_typer(recognition.app)
app.add_typer(load.app)
app.add_typer(feedback.app)
app.add_typer(choreography.app)
app.add_typer(ingest.app, name="ingest")
app.add_typer(planning.plans_app, name="plans")
app.add_typer(courses.shape_app, name="shape")
app.add_typer(courses.songs_app, name="songs")
app.add_typer(learners.app, name="learner")
app.add_typer(learners_classes.app, name="class")
app.add_typer(motion.app, name="motion")
app.add_typer(pose.app, name="pose")
app.add_typer(choreography_training.app, name="choreography")
app.add_typer(database.app, name="db")
app.add_typer(tokens.app, name="token")


def _skip_last_collection() -> None:
    """It takes 0.2 s to free what the system frees anyway. But Triton, of torch, prints all that is left."""
    if "triton" in sys.modules:
        gc.unfreeze()
    else:
        gc.freeze()


def main(arguments: list[str] | None = None) -> None:
    # An ingest makes millions of small containers, none in a cycle.
    gc.set_threshold(200_000)
    atexit.register(_skip_last_collection)
    for stream in (sys.stdout, sys.stderr):
        # Windows gives redirected output a code page that lacks our arrows and accents.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=stream.errors)
    try:
        with showing_progress():
            app(arguments, prog_name="dancekg")
    except DanceKGError as error:
        remark(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        remark(f"Error: {error}. Check the path, its permissions and the free disk space.")
        sys.exit(1)
