"""Fine-tuning the load model on a teacher's or a researcher's own sheet."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from motion.formats.reading import read_motion
from motion.learning.bones import BONE_FPS, FPS
from motion.load.model import LoadModel, load_model
from motion.load.training.evaluation import Windows
from motion.load.training.examples import RatedTake, longest_stretch
from motion.load.windows import PHRASE_FRAMES, TICK_FRAMES
from runtime.errors import BadInputError, DanceKGError
from runtime.files import write_atomically
from runtime.progress import track
from teach.load.ratings import read_ratings

# With fewer, the network would give every dance the score of these.
MIN_RECORDINGS = 4


@dataclass(frozen=True)
class Tuned:
    file: str
    recordings: int
    # The mean error in points, on a quarter of the recordings, of a trial run that left them out.
    held_out: int
    error_before: float
    error_after: float
    trained_on: str
    unread_columns: list[str]

    def describe(self) -> str:
        verdict = "" if self.error_after < self.error_before else " It did not help: rate more recordings."
        if self.unread_columns:
            verdict += f"\nColumns that were not read: {', '.join(self.unread_columns)}."
        return (
            f"Wrote {self.file}. Try it by `dancekg load --model`, and adopt it by `dancekg load-model "
            f"serve`.\nIn a trial that left out "
            f"{self.held_out} of your {self.recordings} recordings, the error on those went from "
            f"{self.error_before:.1f} to {self.error_after:.1f} points.{verdict}"
        )


def tune_on_sheet(sheet: Path, output: Path, start: Path | None, steps: int, seed: int) -> Tuned:
    model, read = load_model(start), read_ratings(sheet)
    ratings = read.rows
    files = sorted({rating.file for rating in ratings})
    if len(files) < MIN_RECORDINGS:
        raise BadInputError(
            f"{sheet.name} rates only {len(files)} of the {MIN_RECORDINGS} recordings that tuning needs.",
            "Rate more, both easy and hard ones.",
        )
    if output.exists() and any(output.samefile(given) for given in (sheet, *files) if given.exists()):
        raise BadInputError(f"{output.name} is also an input, which would be lost.", "Give another name.")
    bones = {}
    for file in track(files, "Reading recordings"):
        try:
            bones[file] = longest_stretch(read_motion(file))
        except DanceKGError as error:
            raise BadInputError(
                f"{file.name}: {error.cause.removeprefix(f'{file.name}: ')}", error.fix
            ) from error
    takes = [RatedTake(str(r.file), bones[r.file], r.difficulty, r.lf_hf, r.alpha) for r in ratings]
    kinds = ", ".join(sorted(frozenset().union(*(rating.given for rating in ratings)), key=str.lower))
    trained_on = (
        f"Fine-tuned on {len(files)} recordings ({kinds}) in {sheet.name}. Before that: {model.trained_on}"
    )

    from motion.load.training.fitting import fine_tune

    held = {str(files[i]) for i in np.random.default_rng(seed).permutation(len(files))[: len(files) // 4]}
    trial = fine_tune(model, [take for take in takes if take.name not in held], trained_on, steps, seed)
    left_out = [take for take in takes if take.name in held]
    write_atomically(output, fine_tune(model, takes, trained_on, steps, seed).to_bytes())
    return Tuned(
        str(output),
        len(files),
        len(held),
        _error(model, left_out),
        _error(trial, left_out),
        trained_on,
        read.unread,
    )


def _error(model: LoadModel, takes: Sequence[RatedTake]) -> float:
    shortest = min(len(take.bones[:: BONE_FPS // FPS]) for take in takes)
    windows = Windows.of(takes, min(PHRASE_FRAMES, shortest - shortest % TICK_FRAMES))
    return windows.fit(windows.scored_by(model.scores)).mae
