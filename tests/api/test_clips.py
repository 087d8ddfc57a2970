import io

import av
import numpy as np
import pytest

from api.access.tokens import Tokens
from tests.graphs import feed, move

pytestmark = pytest.mark.one_engine

FIELDS = "videoId name url file startSeconds endSeconds"
CLIPS = f'{{ clips(move: "Whisk") {{ {FIELDS} }} }}'
ADD = f"""mutation($video: String!, $start: Float, $end: Float) {{
    addClip(move: "Whisk", video: $video, start: $start, end: $end) {{ {FIELDS} }} }}"""
UPLOAD = """mutation($move: ID!, $file: Upload!, $start: Float) {
    uploadClip(move: $move, file: $file, start: $start, end: 1.5) { id } }"""
REMOVE = "mutation($move: ID!, $video: ID!) { removeClip(move: $move, video: $video) { name } }"


def phone_video(path, seconds=2):
    """Bright on its left, with sound, and with the place where it was filmed."""
    with av.open(str(path), "w") as film:
        film.metadata["location"] = "+51.5000-000.1000/"
        video, audio = film.add_stream("mpeg4", 20), film.add_stream("aac", 44_100, layout="mono")
        video.width, video.height = 160, 120
        picture = np.zeros((120, 160, 3), np.uint8)
        picture[:, :80] = 220
        sound = av.AudioFrame.from_ndarray(np.zeros((1, 44_100 * seconds), np.float32), "fltp", "mono")
        sound.sample_rate, sound.pts = 44_100, 0
        for _ in range(20 * seconds):
            film.mux(video.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        film.mux([*video.encode(), *audio.encode(sound), *audio.encode()])
    return path


@pytest.fixture(autouse=True)
def waltz(graphql, services):
    services.ingest(feed(move("Whisk"), move("Wing")))
    graphql.secrets["rival"] = Tokens(services.state).create("rival", "teacher")[1]


def test_a_clip_from_an_address_is_her_schools(graphql):
    added = graphql(ADD, role="teacher", video="https://youtu.be/aaaaaaaaaa1?t=35", end=70)["addClip"]
    assert (added["url"], added["endSeconds"]) == ("https://www.youtube.com/watch?v=aaaaaaaaaa1&t=35", 70)
    moved = graphql(ADD, role="teacher", video=added["videoId"], start=40)["addClip"]
    assert graphql(CLIPS, role="teacher")["clips"] == [moved]
    assert (moved["startSeconds"], moved["endSeconds"]) == (40, None)
    assert graphql(CLIPS, role="rival")["clips"] == []


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"video": "javascript:alert(1)"}, "not a web address"),
        ({"video": "https://example.org/a.mp4", "start": 9, "end": 3}, "does not end after"),
        ({"video": "https://example.org/a.mp4", "start": -1}, "no video has"),
    ],
)
def test_a_bad_clip_is_refused(graphql, given, cause):
    assert cause in graphql.ask(ADD, role="teacher", **given)["errors"][0]["message"]


def test_an_upload_is_kept_for_her_school_until_its_last_clip_goes(graphql, workspace, tmp_path):
    def upload(name):
        job = graphql(
            UPLOAD, role="teacher", files={"file": phone_video(tmp_path / "Ann.mov")}, move=name, start=0.5
        )
        return graphql.finish(job["uploadClip"]["id"], "teacher")

    def fetch(role):
        return graphql.http.get(clip["file"], headers={"Authorization": f"Bearer {graphql.secrets[role]}"})

    assert upload("Whisk")["status"] == upload("Wing")["status"] == "DONE"
    [clip] = graphql(CLIPS, role="teacher")["clips"]
    assert (clip["name"], clip["startSeconds"], clip["endSeconds"]) == ("Ann", 0.5, 1.5)
    with av.open(io.BytesIO(fetch("teacher").content)) as film:
        assert [stream.codec_context.name for stream in film.streams] == ["h264", "aac"]
        assert ("location" in film.metadata, round(film.duration / av.time_base)) == (False, 2)
    assert [fetch(role).status_code for role in ("rival", "curator")] == [404, 404]
    assert graphql.http.get(clip["file"]).status_code == 401

    graphql(REMOVE, role="teacher", move="Whisk", video=clip["videoId"])
    assert fetch("teacher").status_code == 200
    graphql('mutation { deleteEntity(id: "Wing") }', role="teacher")
    assert (fetch("teacher").status_code, list(workspace.folder("clips").rglob("*.mp4"))) == (404, [])
