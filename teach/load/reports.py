"""The load of a user's own files, and of the graph's recordings, count by count."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from ingest.recordings.arrays import load_recording
from motion.beats import BeatSource, find_beats
from motion.formats.reading import read_motion
from motion.load.model import LoadModel
from motion.load.scoring import Load, score_motion
from motion.load.tempo import Easing, ease_under
from runtime.errors import BadInputError, DanceKGError, NotFoundError
from runtime.progress import track
from teach.library.recordings import Recording
from teach.load.serving import served_model
from teach.services import Services


def check_load(load: float) -> None:
    if not 0 < load <= 100:
        raise BadInputError(f"{load:g} is not a load.", "Give one above 0, up to 100.")


def parse_counts(text: str | None) -> tuple[int, int] | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"\s*(\d{1,6})(?:\s*(?:-|–|to|:|\.\.)\s*(\d{1,6}))?\s*", text)):
        raise BadInputError(f"{text!r} is no range of counts.", "Give one such as 9-16.")
    return int(found[1]), int(found[2] or found[1])


@dataclass(frozen=True)
class Options:
    bpm: float | None = None
    music: Path | None = None
    dancer: int | None = None
    fps: float | None = None
    # Only these counts, from 1, both ends included.
    counts: tuple[int, int] | None = None
    # Also find the tempo at which no count is above this load.
    under: float | None = None

    def __post_init__(self) -> None:
        if self.under is not None:
            check_load(self.under)
        if self.counts and not 1 <= self.counts[0] <= self.counts[1]:
            raise BadInputError("The counts do not rise from 1 or more.", "Give a range such as 9 to 16.")


@dataclass(frozen=True)
class FileLoad(Load):
    file: str
    # False when the counts were guessed from the sound or the movement. The score does not depend on them.
    tempo_given: bool
    under: Easing | None


@dataclass(frozen=True)
class Refused:
    file: str
    error: str
    score: None = None
    curve: None = None


def score_files(files: Sequence[Path], options: Options, model: LoadModel) -> list[FileLoad | Refused]:
    """A file that cannot be used is `Refused`, and the others are still scored."""
    results: list[FileLoad | Refused] = []
    for file in track(files, "Scoring"):
        try:
            results.append(score_file(file, options, model))
        except DanceKGError as error:
            results.append(Refused(str(file), str(error).removeprefix(f"{file.name}: ")))
    return results


def score_file(file: Path, options: Options, model: LoadModel) -> FileLoad:
    motion, source = find_beats(
        read_motion(file, options.dancer, options.fps), options.bpm, options.music, file
    )
    given = source in (BeatSource.TEMPO, BeatSource.MUSIC, BeatSource.FILE)
    load = score_motion(motion, model, options.counts)
    under = None if options.under is None else ease_under(motion, options.under, model, options.counts)
    return FileLoad(**vars(load), file=str(file), tempo_given=given, under=under)


def score_recording(services: Services, recording: Recording) -> Load | None:
    """Of a recording or phrase in the graph. None if this workspace lacks it, or it has no usable pose."""

    model = served_model(services)

    def score() -> Load | None:
        try:
            return score_motion(
                load_recording(services.workspace, recording.arrays), model, _counts(recording)
            )
        except (NotFoundError, BadInputError):
            return None

    return services.cached(("load of", recording, model), score)


def ease_recording(services: Services, recording: Recording, load: float) -> Easing:
    motion = load_recording(services.workspace, recording.arrays)
    return ease_under(motion, load, served_model(services), _counts(recording))


def _counts(recording: Recording) -> tuple[int, int] | None:
    return (recording.counts.start + 1, recording.counts.stop) if recording.counts else None
