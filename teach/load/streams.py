"""Streams of frames that are scored live. Their last seconds are held in this process and never stored."""

import asyncio
import secrets
import time
from collections.abc import AsyncGenerator, Sequence
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from motion.cleanup import mended
from motion.clip import MIN_FPS
from motion.feedback.live import frame_values, motion_of
from motion.load.live import Reading, readings
from motion.load.model import LoadModel
from motion.load.windows import PHRASE_SECONDS
from motion.skeleton import Array
from runtime.errors import BadInputError, LimitError, NotFoundError

# A stream holds at most 260 kB, so all of them at most 130 MB.
MAX_FPS = 120
MAX_STREAMS, MAX_STREAMS_A_TOKEN = 500, 50
IDLE_SECONDS = 60


@dataclass(frozen=True, eq=False)
class Latest:
    """A stream's last seconds, (frames, points, 3 or 4), or None if it has shown no dancer yet."""

    values: Array | None
    fps: float
    model: LoadModel


def score_latest(batch: Sequence[Latest]) -> list[Reading]:
    found: dict[Latest, Reading] = {}
    for model in {latest.model for latest in batch}:
        own = [latest for latest in batch if latest.model is model]
        motions = [None if each.values is None else motion_of(each.values, each.fps) for each in own]
        found |= zip(own, readings([motion and mended(motion) for motion in motions], model), strict=True)
    return [found[latest] for latest in batch]


class Stream:
    def __init__(self, owner: str, fps: float) -> None:
        self.id, self.owner, self.fps = f"stream:{secrets.token_hex(12)}", owner, fps
        self.frames, self.closed = 0, False
        self._values: Array | None = None
        self._used_at = time.monotonic()
        self._update: tuple[float, Reading] | None = None
        self._changed = asyncio.Event()

    @property
    def seconds_left(self) -> float:
        return 0 if self.closed else self._used_at + IDLE_SECONDS - time.monotonic()

    def add(self, frames: object, model: LoadModel) -> Latest:
        new = frame_values(frames, self.fps)
        held = self._values
        if not new.shape[1]:
            new = np.full((len(new), *(held.shape[1:] if held is not None else (0, 3))), np.nan, np.float32)
        if held is not None and held.shape[1:] != new.shape[1:]:
            raise BadInputError(
                f"These frames have the shape {new.shape[1:]}, and the stream's have {held.shape[1:]}.",
                "Open another stream for another rig.",
            )
        if new.shape[1]:
            joined = new if held is None else np.concatenate([held, new])
            self._values = joined[-round(PHRASE_SECONDS * self.fps) :].copy()
        self.frames += len(new)
        self._used_at = time.monotonic()
        return Latest(self._values, self.fps, model)

    def publish(self, second: float, reading: Reading) -> None:
        self._update = (second, reading)
        self._wake()

    def close(self) -> None:
        self.closed, self._values = True, None
        self._wake()

    async def updates(self) -> AsyncGenerator[tuple[float, Reading], None]:
        """Until it ends. A slow listener gets the newest update and misses the rest, so none queue up."""
        sent = None
        while True:
            if self._update is not None and self._update is not sent:
                sent = self._update
                yield sent
            elif self.seconds_left <= 0:
                return
            else:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._changed.wait(), self.seconds_left)

    def _wake(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()


class Streams:
    """For one event loop. An owner is the id of a token."""

    def __init__(self) -> None:
        self._open: dict[str, Stream] = {}

    def open(self, owner: str, fps: float) -> Stream:
        if not MIN_FPS <= fps <= MAX_FPS:
            raise BadInputError(f"`fps` is {fps:g}.", f"Give a frame rate from {MIN_FPS} to {MAX_FPS}.")
        if sum(stream.owner == owner for stream in self._open.values()) >= MAX_STREAMS_A_TOKEN:
            raise LimitError(f"This token has {MAX_STREAMS_A_TOKEN} streams open.", "Close one.")
        if len(self._open) >= MAX_STREAMS:
            raise LimitError(f"The server has {MAX_STREAMS} streams open.", "Try again in a minute.")
        stream = Stream(owner, fps)
        self._open[stream.id] = stream
        self._close_when_idle(stream)
        return stream

    def get(self, owner: str, stream_id: str) -> Stream:
        stream = self._open.get(stream_id)
        if stream is None or stream.owner != owner:
            raise NotFoundError(
                f"This token has no such stream. One ends after {IDLE_SECONDS} s without frames.",
                "Open another.",
            )
        return stream

    def close(self, stream: Stream) -> None:
        self._open.pop(stream.id, None)
        stream.close()

    def _close_when_idle(self, stream: Stream) -> None:
        if stream.seconds_left > 0:
            asyncio.get_running_loop().call_later(stream.seconds_left, self._close_when_idle, stream)
        else:
            self.close(stream)
