"""A workspace to try things in: the starter curriculum, the street basics, a model and a routine."""

from dataclasses import dataclass
from pathlib import Path

from gnn.training.run import TrainingReport
from ingest.recordings.generated import generated_feed
from ingest.syllabus.feed import starter_feed
from motion.music.synthesis import Piece
from runtime.files import write_atomically
from teach.library.importing.feeds import IngestSummary, ingest_feeds
from teach.routines.exports import export
from teach.routines.making import Choreographer
from teach.routines.options import RoutineOptions
from teach.services import Services
from teach.training.links import train
from teach.viewer import OWNER

SONG_NAME = "Demo tune.wav"


@dataclass(frozen=True)
class DemoRoutine:
    id: str
    style: str
    bpm: float
    peak_load: float
    files: list[str]


@dataclass(frozen=True)
class Demo:
    """`routine` is None once its owner has deleted it."""

    ingest: IngestSummary
    training: TrainingReport
    routine: DemoRoutine | None

    def describe(self) -> str:
        lines = [self.ingest.describe(), self.training.describe()]
        if routine := self.routine:
            lines.append(
                f"A {routine.style} routine to a synthesised tune is saved as {routine.id}, "
                f"with its files in {Path(routine.files[0]).parent}."
            )
        return "\n".join(lines)


def prepare_demo(services: Services) -> Demo:
    """Each step returns at once when nothing has changed."""
    ingested = ingest_feeds(services, [starter_feed()])
    ingest_feeds(services, [generated_feed(services.workspace)])
    return Demo(ingested, train(services), _routine(services))


def _routine(services: Services) -> DemoRoutine | None:
    workspace, choreographer = services.workspace, Choreographer(services, OWNER)
    folder = workspace.folder("demo")
    song, *files = (folder / name for name in (SONG_NAME, "routine.bvh", "routine.html"))
    if not song.exists():
        write_atomically(song, Piece().wav())
    if workspace.recall("demo_routine") is None:
        workspace.remember("demo_routine", choreographer.make(song, RoutineOptions("House")).summary.id)
    if workspace.recall("demo_routine") not in choreographer.store.ids():
        return None
    saved = choreographer.store.load(workspace.recall("demo_routine"))
    export(choreographer.store, saved, [file for file in files if not file.exists()])
    summary = saved.summary
    return DemoRoutine(summary.id, summary.style, summary.bpm, summary.peak_load, [*map(str, (song, *files))])
