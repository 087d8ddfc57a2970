"""What a student is compared with: a file, or a move's recordings or chart, with counts and music."""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

import numpy as np
import safetensors.numpy

from kg.ontology import MOVE
from kg.read.catalogue import Entry
from motion.beats import BeatSource, find_beats, with_beats
from motion.clip import Motion
from motion.feedback.aligning.hearing import Sound
from motion.feedback.comparison import MAX_MINUTES, check_comparable
from motion.feedback.faults.evidence import counted_from_first_move
from motion.formats.reading import read_motion
from motion.pose.video import is_video
from runtime.errors import NotFoundError
from runtime.files import write_atomically
from runtime.workspace import Workspace
from teach.library.recordings import recordings_of
from teach.services import Services

MAX_OTHERS = 3
KEPT_DAYS = 7
# A held pose shows no beat, and is counted in seconds.
_STILL_BPM = 60


@dataclass(frozen=True)
class Reference:
    name: str
    motion: Motion
    sound: Sound
    # Further recordings of the move, which show how far it may be danced differently.
    others: tuple[Motion, ...] = ()
    drawn: bool = False


def reference_file(
    workspace: Workspace,
    file: Path,
    dancer: int | None,
    fps: float | None,
    bpm: float | None,
    music: Path | None,
) -> Reference:
    motion = _read_once(workspace, file, dancer) if is_video(file) else read_motion(file, dancer, fps)
    check_comparable(motion, file.name)
    motion, source = _counted(motion, bpm, music, file)
    return Reference(file.name, motion, Sound.of(music or file, motion.seconds, source))


def references_of_move(
    services: Services, name: str, style: str | None, bpm: float | None, music: Path | None
) -> list[Reference]:
    """Its recording, or else each role of its chart."""
    catalogue = services.catalogue()
    try:
        move = catalogue.find(name, MOVE, style)
    except NotFoundError as error:
        raise NotFoundError(
            f"The reference is neither a file nor a move. {error.cause}", error.fix
        ) from error
    found = []
    for recording in recordings_of(services, move):
        # One that was ingested from another workspace has no arrays here.
        with suppress(NotFoundError):
            found.append((recording, recording.motion(services)))
        if len(found) > MAX_OTHERS:
            break
    if not found:
        return _from_chart(services, move, bpm)
    (first, motion), *others = found
    name = f"{catalogue.label(move)}: {first.entry.name}"
    check_comparable(motion, name)
    motion, source = _counted(motion, bpm, music)
    sound = Sound.stored_in(services.workspace.get_arrays(first.arrays))
    if music:
        sound = Sound.of(music, motion.seconds, source)
    elif bpm is not None:
        sound = replace(sound, on_the_beat=False)
    short = tuple(other for _, other in others if other.seconds <= MAX_MINUTES * 60)
    return [Reference(name, motion, sound, short)]


def _from_chart(services: Services, move: Entry, bpm: float | None) -> list[Reference]:
    # Drawing takes many modules, which a comparison with a recording should not wait for.
    from teach.charts.drawn import drawn_motion

    label = services.catalogue().label(move)
    if (drawn := drawn_motion(services, move, bpm=bpm)) is None:
        raise NotFoundError(
            f"{label} has no recording in this workspace, and no chart that can be drawn.",
            "Import a recording of that move, give it a chart, or give a file as the reference.",
        )
    whose = {role: f"the {role}'s" if len(drawn.dancers) > 1 else "its" for role in drawn.dancers}
    return [
        Reference(f"{label}: {whose[role]} chart", motion, Sound(on_the_beat=True), drawn=True)
        for role, motion in drawn.dancers.items()
    ]


def _counted(
    motion: Motion, bpm: float | None, music: Path | None, file: Path | None = None
) -> tuple[Motion, BeatSource | None]:
    motion, source = find_beats(motion, bpm, music, file)
    if source is None:
        return with_beats(motion, _STILL_BPM), None
    found_here = source in (BeatSource.SOUND, BeatSource.MOVEMENT)
    return counted_from_first_move(motion) if found_here else motion, source


def _read_once(workspace: Workspace, video: Path, dancer: int | None) -> Motion:
    """The skeleton is kept under the video's digest, so only someone who has the video can get it."""
    if not video.is_file():
        return read_motion(video, dancer)
    folder = workspace.folder("cache", "references")
    for old in folder.iterdir():
        with suppress(FileNotFoundError):
            if time.time() - old.stat().st_mtime > KEPT_DAYS * 86_400:
                old.unlink()
    with video.open("rb") as content:
        digest = hashlib.file_digest(content, "sha256").hexdigest()
    kept = folder / f"{digest}-{dancer or 0}-{version('dancekg')}.safetensors"
    with suppress(FileNotFoundError):
        arrays = safetensors.numpy.load(kept.read_bytes())
        return Motion(arrays["joints"], arrays["fps"].item(), arrays["confidence"])
    motion = read_motion(video, dancer)
    arrays = {"joints": motion.joints, "fps": np.array([motion.fps]), "confidence": motion.confidence}
    write_atomically(
        kept, safetensors.numpy.save({name: np.ascontiguousarray(a) for name, a in arrays.items()})
    )
    return motion
