import asyncio

import pytest

from api.batching import Batcher
from motion.load.model import load_model
from motion.load.scoring import score_motion
from runtime.errors import BadInputError, LimitError, NotFoundError
from teach.load import streams
from teach.load.streams import Streams, score_latest
from tests.api.sockets import socket_to
from tests.motion.synthetic import dance, standing

OPEN = "mutation { openLoadStream(fps: 30) }"
PUSH = (
    "mutation($stream: ID!, $frames: JSON!) { pushFrames(stream: $stream, frames: $frames) { second load } }"
)
CLOSE = "mutation($stream: ID!) { closeLoadStream(stream: $stream) }"
FOLLOW = "subscription($stream: ID!) { liveLoad(stream: $stream) { second load } }"
DANCE = dance(counts=8, fps=30)
FRAMES = DANCE.joints.tolist()


@pytest.mark.one_engine
def test_a_subscriber_follows_the_pushed_frames_until_the_stream_is_closed(graphql):
    stream = graphql(OPEN, role="reader")["openLoadStream"]
    with socket_to(graphql, "reader") as socket:
        updates, loads = socket.follow(FOLLOW, stream=stream), []
        for frames in ([None] * 15, FRAMES[:15], FRAMES[15:], [None] * 30):
            pushed = graphql(PUSH, role="reader", stream=stream, frames=frames)["pushFrames"]
            assert next(updates)["data"]["liveLoad"] == pushed
            loads.append(pushed["load"])
        graphql(CLOSE, role="reader", stream=stream)
        assert list(updates) == []
    assert loads == [None, None, pytest.approx(score_motion(DANCE, counts=(7, 8)).score, abs=2), None]
    assert pushed["second"] == 5.5


@pytest.mark.one_engine
def test_no_other_token_can_use_a_stream(graphql):
    stream = graphql(OPEN, role="reader")["openLoadStream"]
    with socket_to(graphql, "curator") as socket:
        followed = next(socket.follow(FOLLOW, stream=stream))
    for answer in (
        followed,
        graphql.ask(PUSH, stream=stream, frames=FRAMES[:3]),
        graphql.ask(CLOSE, stream=stream),
    ):
        assert answer["errors"][0]["extensions"]["code"] == "NOT_FOUND"


def test_updates_that_arrive_together_are_scored_in_one_batch_as_they_would_be_alone():
    async def scenario():
        streams, sizes = Streams(), []
        scorer = Batcher(lambda batch: sizes.append(len(batch)) or score_latest(batch))
        latest = [
            streams.open("app", 30).add(frames, load_model())
            for frames in (FRAMES, [None], standing().joints.tolist())
        ]
        together = await asyncio.gather(*map(scorer.load, latest))
        assert sizes == [3]
        assert together == [score_latest([one])[0] for one in latest]

    asyncio.run(scenario())


def test_streams_are_bounded_in_number_memory_and_idle_time(monkeypatch):
    monkeypatch.setattr(streams, "MAX_STREAMS_A_TOKEN", 2)
    monkeypatch.setattr(streams, "MAX_STREAMS", 3)
    monkeypatch.setattr(streams, "IDLE_SECONDS", 0.05)

    async def scenario():
        streams = Streams()
        with pytest.raises(BadInputError, match="5 to 120"):
            streams.open("one", 500)
        stream, *_ = (streams.open(owner, 30) for owner in ("one", "one", "two"))
        for owner, cause in (("one", "This token has 2"), ("three", "The server has 3")):
            with pytest.raises(LimitError, match=cause):
                streams.open(owner, 30)
        assert [len(stream.add(FRAMES, load_model()).values) for _ in range(3)] == [120] * 3
        with pytest.raises(BadInputError, match="another rig"):
            stream.add([FRAMES[0][:17]], load_model())
        assert [update async for update in stream.updates()] == []
        await asyncio.sleep(0.06)
        with pytest.raises(NotFoundError):
            streams.get("one", stream.id)
        streams.open("three", 30)

    asyncio.run(scenario())
