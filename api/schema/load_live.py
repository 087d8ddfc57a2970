"""Scoring a stream of frames as it is danced."""

from collections.abc import AsyncGenerator
from typing import Annotated
from weakref import WeakKeyDictionary

import strawberry
from strawberry.scalars import JSON

from api.batching import Batcher
from api.context import Backend, Info
from api.schema.describing import argument, field
from motion.feedback.live import MAX_FRAMES
from motion.load.live import Reading
from teach.load.serving import served_model
from teach.load.streams import IDLE_SECONDS, MAX_FPS, Latest, Stream, Streams, score_latest

StreamId = Annotated[strawberry.ID, argument("What `openLoadStream` returned.")]
# Aliases can repeat a push, so each counts against the request's allowance, as do its frames.
PUSH_COST = 200


class Live:
    def __init__(self) -> None:
        self.streams = Streams()
        self.scorer = Batcher[Latest, Reading](score_latest)


_live: WeakKeyDictionary[Backend, Live] = WeakKeyDictionary()


def _live_of(info: Info) -> Live:
    if info.context.backend not in _live:
        _live[info.context.backend] = Live()
    return _live[info.context.backend]


def _stream(info: Info, stream_id: str) -> Stream:
    return _live_of(info).streams.get(info.context.caller.id, stream_id)


@strawberry.type(description="The load of the last second of a stream.")
class LiveLoad:
    second: float = field("How far into the stream this is.")
    load: float | None = field(
        "From 0 to 100. Null until the whole dancer has been in view for about a second."
    )
    causes: list[str] = field("What makes it hard now, the strongest first.")

    @classmethod
    def of(cls, second: float, reading: Reading) -> "LiveLoad":
        return cls(second=second, load=reading.load, causes=reading.causes)

    @strawberry.field(description="What the score was trained on. Show it with the score.")
    def trained_on(self, info: Info) -> str:
        return served_model(info.context.services).trained_on


@strawberry.type
class LiveLoadMutations:
    @strawberry.mutation(
        description="Begin live scoring. Only this token can use the stream, on this server. "
        f"It ends after {IDLE_SECONDS} s without frames, and no frame is stored."
    )
    async def open_load_stream(
        self,
        info: Info,
        fps: Annotated[float, argument(f"Frames a second, up to {MAX_FPS}.")],
    ) -> strawberry.ID:
        return strawberry.ID(_live_of(info).streams.open(info.context.caller.id, fps).id)

    @strawberry.mutation(description="Add frames to a stream. Its subscribers get the same answer.")
    async def push_frames(
        self,
        info: Info,
        stream: StreamId,
        frames: Annotated[
            JSON,
            argument(
                f"Up to {MAX_FRAMES} new frames, oldest first: each is null or a list of "
                "[x, y, z] or [x, y, z, visibility], such as MediaPipe's 33 world landmarks."
            ),
        ],
    ) -> LiveLoad:
        info.context.spend(PUSH_COST + (min(len(frames), MAX_FRAMES) * 10 if isinstance(frames, list) else 0))
        found = _stream(info, stream)
        latest = found.add(frames, served_model(info.context.services))
        second = round(found.frames / found.fps, 3)
        reading = await _live_of(info).scorer.load(latest)
        found.publish(second, reading)
        return LiveLoad.of(second, reading)

    @strawberry.mutation(description="End a stream and its subscriptions. Always true.")
    async def close_load_stream(self, info: Info, stream: StreamId) -> bool:
        _live_of(info).streams.close(_stream(info, stream))
        return True


@strawberry.type
class LiveLoadSubscriptions:
    @strawberry.subscription(description="The load after each `pushFrames`, until the stream ends.")
    async def live_load(self, info: Info, stream: StreamId) -> AsyncGenerator[LiveLoad, None]:
        async for second, reading in _stream(info, stream).updates():
            yield LiveLoad.of(second, reading)
