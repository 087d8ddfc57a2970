"""What the two recordings hear, by which a student's timing is judged."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from motion.beats import BeatSource, find_beats
from motion.clip import Motion
from motion.feedback.aligning.pulse import Heard
from motion.pose.video import is_video
from runtime.errors import BadInputError

if TYPE_CHECKING:
    from motion.music.matching import Soundprint


@dataclass(frozen=True)
class Sound:
    """What is kept of a reference's music."""

    soundprint: "Soundprint | None" = None
    # A typed tempo or the movement gives counts that may lie anywhere between the music's beats.
    on_the_beat: bool = False

    @classmethod
    def of(cls, file: Path, seconds: float, source: BeatSource | None) -> "Sound":
        """`file` is the reference's music, or its own video. `source` is where its counts came from."""
        soundprint = _soundprint(file, seconds) if is_video(file) or source is BeatSource.MUSIC else None
        return cls(soundprint, source in (BeatSource.MUSIC, BeatSource.SOUND, BeatSource.FILE))

    @classmethod
    def stored_in(cls, arrays: Mapping[str, NDArray[Any]]) -> "Sound":
        return cls(arrays.get("soundprint"), bool(arrays.get("on_the_beat", False)))

    @property
    def arrays(self) -> dict[str, NDArray[Any]]:
        if self.soundprint is None:
            return {}
        return {"soundprint": self.soundprint, "on_the_beat": np.array(self.on_the_beat)}


def listen(student: Motion, recording: Path, reference: Sound) -> Heard:
    """The reference's song in the student's video, or else the beats of her own music."""
    if reference.soundprint is not None and is_video(recording):
        from motion.music.matching import song_start

        own = _soundprint(recording, student.seconds)
        if own is not None and (start := song_start(reference.soundprint, own)) is not None:
            return Heard(song_start=start)
    counted, source = find_beats(student, recording=recording)
    if source in (BeatSource.FILE, BeatSource.SOUND):
        return Heard(beats=counted.beats, on_the_beat=reference.on_the_beat)
    return Heard()


def _soundprint(file: Path, seconds: float) -> "Soundprint | None":
    from motion.music.matching import read_soundprint

    with suppress(BadInputError):
        return read_soundprint(file, seconds)
    return None
