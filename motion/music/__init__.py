"""The sound of any audio or video file, and its beats."""

from pathlib import Path

import av
import numpy as np

from motion.clip import MAX_SECONDS
from motion.skeleton import Array
from runtime.errors import BadInputError
from runtime.files import require_file
from runtime.progress import task

MAX_MEGABYTES = 8192
ANALYSIS_RATE = 22_050
# Playlists name other files and addresses, so only self-contained formats open.
_SELF_CONTAINED = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,mp3,wav,w64,flac,aac,aiff,caf,ac3,amr",
    "protocol_whitelist": "none",
}
_HOP = 256


def read_sound(path: Path, rate: int, layout: str, seconds: float = MAX_SECONDS) -> Array:
    """Up to `seconds` from the start, as (channels, samples)."""
    require_file(path, MAX_MEGABYTES)
    resampler = av.AudioResampler("fltp", layout, rate)
    blocks: list[Array] = []
    samples = 0
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=_SELF_CONTAINED, metadata_errors="ignore") as container,
        ):
            for frame in container.decode(audio=0) if container.streams.audio else ():
                frame.pts = None
                for block in resampler.resample(frame):
                    blocks.append(block.to_ndarray().astype(np.float32, copy=False))
                    samples += block.samples
                if samples >= seconds * rate:
                    break
    except (av.FFmpegError, ValueError) as error:
        raise BadInputError(
            f"{path.name} is damaged, or is not music.", "Export it as MP3 or WAV."
        ) from error
    if not blocks:
        raise BadInputError(f"{path.name} holds no sound.", "Give the music's file, or its tempo (bpm).")
    return np.concatenate(blocks, axis=1)[:, : round(seconds * rate)]


def music_beats(path: Path, seconds: float = MAX_SECONDS) -> Array:
    """The second of each beat in the first `seconds` of the music."""
    from librosa.beat import beat_track

    with task("Finding the music's beats"):
        # A short dance is judged with more of its music, which makes the tempo surer.
        sound = read_sound(path, ANALYSIS_RATE, "mono", max(seconds, 30))[0]
        beats = np.empty(0)
        if len(sound) > ANALYSIS_RATE and np.abs(sound).max() > 1e-4:
            _, beats = beat_track(y=sound, sr=ANALYSIS_RATE, hop_length=_HOP, trim=False, units="time")
    beats = beats[beats < seconds]
    if len(beats) < 2:
        raise BadInputError(
            f"{path.name} has no beat while the dance lasts.", "Give the tempo (bpm) instead."
        )
    return beats
