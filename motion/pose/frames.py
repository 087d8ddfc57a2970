"""Upright pictures from a video file, with the time of each."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import av
import numpy as np
from av.container import InputContainer
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

from motion.pose.landmarks import FPS
from runtime.errors import BadInputError, LimitError

Picture = NDArray[np.uint8]

MAX_MINUTES = 20
MAX_SIDE = 8192
WORKING_SIDE = 1280
# Playlists and image sequences name other files and addresses, so only self-contained formats open.
_SELF_CONTAINED = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,flv,asf,ogg,gif",
    "protocol_whitelist": "none",
}


class Video:
    def __init__(self, container: InputContainer, name: str) -> None:
        self._container = container
        self._name = name
        stream = container.streams.best("video")
        if not isinstance(stream, av.VideoStream) or stream.codec_context is None:
            raise BadInputError(f"{name} holds no video that can be decoded.", "Export it as H.264 MP4.")
        self._stream = stream
        stream.thread_type = "AUTO"
        stream.codec_context.options = {"max_pixels": str(MAX_SIDE**2)}
        if max(stream.width, stream.height) > MAX_SIDE:
            raise LimitError(f"{name} is more than {MAX_SIDE} pixels across.", "Export it at 1080p.")
        # Browsers record WebM with no duration.
        self.seconds = container.duration / av.time_base if container.duration else None
        self._check_length(self.seconds or 0)

    def _check_length(self, seconds: float) -> None:
        if seconds > MAX_MINUTES * 60 + 1:
            raise LimitError(f"{self._name} is longer than {MAX_MINUTES} minutes.", "Trim it to one dance.")

    def pictures(self, rate: float = FPS) -> Iterator[tuple[float, Picture]]:
        """Seconds from the file's start, and RGB pictures of one size: at most about `rate` a second."""
        scaler = VideoReformatter()
        size: tuple[int, int] | None = None
        last_slot = -1
        for seconds, frame in self._frames():
            self._check_length(seconds)
            # The allowance keeps frames whose times were rounded down to a millisecond.
            slot = int(seconds * rate + 0.25)
            if slot <= last_slot:
                continue
            last_slot = slot
            size = size or self._working_size(frame)
            picture = scaler.reformat(frame, *size, format="rgb24", interpolation="AREA").to_ndarray()
            yield seconds, _upright(picture.astype(np.uint8, copy=False), frame)

    def _frames(self) -> Iterator[tuple[float, av.VideoFrame]]:
        start = (self._container.start_time or 0) / av.time_base
        read_to = seconds = 0.0
        for packet in self._container.demux():
            if packet.pts is not None and packet.time_base:
                read_to = max(read_to, float((packet.pts + (packet.duration or 0)) * packet.time_base))
            if packet.stream is not self._stream:
                continue
            try:
                frames = self._stream.decode(packet)
            except av.InvalidDataError:
                continue  # A damaged frame leaves a gap, like any frame without a dancer.
            for frame in frames:
                seconds = seconds + 1 / FPS if frame.pts is None else frame.time - start
                yield seconds, frame
        if self.seconds and read_to < self.seconds - 0.5:
            raise BadInputError(
                f"{self._name} is truncated: it stops at {seconds:.1f} s of {self.seconds:.1f} s.",
                "Copy it from the camera again.",
            )

    def _working_size(self, frame: av.VideoFrame) -> tuple[int, int]:
        width = frame.width * float(self._stream.sample_aspect_ratio or 1)
        shrink = min(1, WORKING_SIDE / max(width, frame.height))
        return max(2, round(width * shrink)), max(2, round(frame.height * shrink))


def _upright(picture: Picture, frame: av.VideoFrame) -> Picture:
    """Apply the display matrix, which can mirror as well as turn."""
    matrix = frame.side_data.get("DISPLAYMATRIX")
    if matrix is not None:
        (across, x_to_y), (y_to_x, down) = np.frombuffer(bytes(matrix), np.int32).reshape(3, 3)[:2, :2]
        if abs(x_to_y) > abs(across):
            picture, across, down = picture.swapaxes(0, 1), y_to_x, x_to_y
        picture = picture[:: -1 if down < 0 else 1, :: -1 if across < 0 else 1]
    return np.ascontiguousarray(picture)


@contextmanager
def open_video(path: Path) -> Iterator[Video]:
    try:
        with (
            path.open("rb") as file,
            av.open(file, "r", container_options=_SELF_CONTAINED, metadata_errors="ignore") as container,
        ):
            yield Video(container, path.name)
    except (av.FFmpegError, OSError) as error:
        raise BadInputError(
            f"{path.name} is truncated, damaged or not a video ({error.strerror}).",
            "Copy it from the camera again, or export it as MP4, MOV, WebM, MKV or AVI.",
        ) from error
