"""An MP4 of a dancer or a couple, with the music."""

import io
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from pathlib import Path

import av
import numpy as np
from av.audio.stream import AudioStream
from PIL import Image
from scipy.ndimage import gaussian_filter1d

from motion.cleanup import fill_gaps
from motion.clip import Motion, resample
from motion.formats.drawing import PALETTE, TO_YUV, YUV_ZERO, draw_dancers, side_view
from motion.music.sound import read_sound
from motion.skeleton import Array, Joint
from runtime.progress import track

FPS = 30
SIZE = (854, 480)
SOUND_RATE = 44_100
# Both have a fixed quality. To aim at a rate, x264 weighs each frame first, and AAC codes it several times.
_VIDEO_OPTIONS = {"preset": "ultrafast", "qp": "28", "threads": "1"}
# About 128 kbit/s for a song.
_SOUND_OPTIONS = {"aac_coder": "fast", "flags": "+qscale", "global_quality": "236"}
_COLOUR_PLANES = (PALETTE @ TO_YUV.T + YUV_ZERO).T[1:].round().astype(np.uint8)


def write_mp4(dancers: Sequence[Motion], music: Path | None = None, walls: Array | None = None) -> bytes:
    """`walls` (2, 3) are opposite corners of the room that they dance in."""
    joints = np.stack([resample(dancer, FPS).joints for dancer in dancers], axis=1)
    # The camera drifts after the dancers.
    path = np.nan_to_num(fill_gaps(joints[:, :, Joint.PELVIS], len(joints)).mean(axis=1))
    centres = gaussian_filter1d(path, FPS / 2, axis=0, mode="nearest")
    pictures = draw_dancers(joints, SIZE, side_view(joints), centres, walls)
    frames = map(_video_frame, track(pictures, "Drawing the video", len(joints)))
    file = io.BytesIO()
    # The encoders release the interpreter, so they work while the next second is drawn.
    with av.open(file, "w", "mp4") as container, ThreadPoolExecutor(2) as pool:
        video = container.add_stream("libx264", FPS, _VIDEO_OPTIONS)
        (video.width, video.height), video.pix_fmt = SIZE, "yuv420p"
        audio = container.add_stream("aac", SOUND_RATE, _SOUND_OPTIONS) if music else None
        container.start_encoding()
        sound = pool.submit(_sound_packets, audio, music, dancers[0].seconds) if audio and music else None
        packets: list[av.Packet[av.VideoStream] | av.Packet[AudioStream]] = []
        encoding = None
        for second in _seconds(frames):
            packets += encoding.result() if encoding else ()
            encoding = pool.submit(lambda batch: [p for frame in batch for p in video.encode(frame)], second)
        packets += [*(encoding.result() if encoding else ()), *video.encode()]
        packets += sound.result() if sound else ()
        container.mux(sorted(packets, key=lambda packet: (packet.dts or 0) * (packet.time_base or 0)))
    return file.getvalue()


def _seconds(frames: Iterator[av.VideoFrame]) -> Iterator[list[av.VideoFrame]]:
    while second := list(islice(frames, FPS)):
        yield second


def _video_frame(picture: Image.Image) -> av.VideoFrame:
    """Looking each plane up from the palette is several times quicker than converting colours."""
    halved = picture.resize((SIZE[0] // 2, SIZE[1] // 2), Image.Resampling.NEAREST).tobytes()
    planes = b"".join([picture.tobytes(), *map(halved.translate, map(bytes, _COLOUR_PLANES))])
    return av.VideoFrame.from_numpy_buffer(np.frombuffer(planes, np.uint8).reshape(-1, SIZE[0]), "yuv420p")


def _sound_packets(audio: AudioStream, music: Path, seconds: float) -> list["av.Packet[AudioStream]"]:
    sound = np.ascontiguousarray(read_sound(music, SOUND_RATE, "stereo", seconds))
    frame = av.AudioFrame.from_ndarray(sound, "fltp", "stereo")
    frame.sample_rate, frame.pts = SOUND_RATE, 0
    return [*audio.encode(frame), *audio.encode()]
