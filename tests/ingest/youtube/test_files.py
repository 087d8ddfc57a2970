import datetime
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ingest.youtube import values
from ingest.youtube.captions import read_captions
from ingest.youtube.files import read_videos
from ingest.youtube.video import Cue, Video, merged
from runtime.errors import BadInputError

WHISK = Video("Video000001", "Waltz Whisk", published="2024-02-13", duration_seconds=275, views=1200)
ENTRY = {
    "id": WHISK.id,
    "title": "Waltz Whisk",
    "upload_date": "20240213",
    "duration": 275.0,
    "view_count": 1200,
}
ROLLING_CAPTIONS = """WEBVTT

00:00:05.000 --> 00:00:07.000 align:start
now<00:00:05.500><c> the</c><00:00:06.000><c> whisk</c>

00:00:07.000 --> 00:00:07.010
now the whisk

01:10.000 --> 01:12.000
now the whisk
&amp; the wing
"""


@pytest.fixture
def read(tmp_path):
    def read(name, content):
        (tmp_path / name).write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
        return read_videos(tmp_path / name, "2027-01-02")

    return read


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "a.csv",
            "youtube_id,title,upload_date,duration,view_count\nVideo000001,Waltz Whisk,2024-02-13,275,1200",
        ),
        (
            "a.csv",
            "Mine\n\nTITLE;Link;Date;Length;Views\n Waltz  Whisk;youtu.be/Video000001;13.02.2024;4:35;1.200",
        ),
        (
            "a.csv",
            'Content,Video title,Video publish time,Duration,Views\nTotal,,,,9\nVideo000001,Waltz Whisk,"Feb 13, 2024",PT4M35S,1.2K',
        ),
        ("a.info.json", ENTRY | {"url": "https://media.example/1", "webpage_url": WHISK.url}),
        ("a.json", [ENTRY | {"title": "Waltz\xa0Whisk\0", "tags": float("nan")}]),
        (
            "a.json",
            {
                "_type": "playlist",
                "title": "Mine",
                "entries": [{"_type": "playlist", "entries": [ENTRY, None]}],
            },
        ),
        ("a.jsonl", f"{json.dumps(ENTRY)}\r\n\r\n{json.dumps(ENTRY)}\r\n"),
    ],
)
def test_every_form_gives_the_same_video(read, name, content):
    file = read(name, content)
    assert (merged(file.listed + file.infos), file.rejections, file.notices) == ([WHISK], [], [])


def test_bad_rows_are_named_and_the_rest_is_read(read):
    file = read("a.csv", "ID,Title,Date\n#NAME?,A,\nVideo000001,,\nVideo000002,B,01/02/2024")
    assert [rejection.line for rejection in file.rejections] == [2, 3]
    assert file.listed == [Video("Video000002", "B")]
    assert "line 4: '01/02/2024' may have its day or its month first" in file.notices[0].text


def test_other_dates_of_the_column_settle_the_order(read):
    file = read("a.csv", "ID,Title,Date\nVideo000001,A,01/02/2024\nVideo000002,B,12/25/2024")
    assert [video.published for video in file.listed] == ["2024-01-02", "2024-12-25"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('[{"id": "Video000001", "tit', "cut short"),
        ("[" * 100_000, "not JSON"),
        ("", "not JSON"),
        ([{"name": "something else"}], "holds no video"),
        ({"error": {"message": "Quota exceeded."}}, "refusal by the API .Quota exceeded"),
        ({"kind": "youtube#videoListResponse", "items": [7]}, "not shaped like"),
    ],
    ids=["cut", "nested", "empty", "other", "refusal", "misshapen"],
)
def test_an_unusable_file_gets_its_cause(read, content, cause):
    with pytest.raises(BadInputError, match=cause):
        read("a.json", content)


KEYS = st.sampled_from(
    [*ENTRY, "url", "tags", "chapters", "start_time", "entries", "items", "snippet", "error"]
)
LEAVES = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12) | st.just(WHISK.id)
JSON = st.recursive(
    LEAVES, lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner), max_leaves=9
)


@given(JSON | st.dictionaries(KEYS, JSON).map(lambda changes: ENTRY | changes))
def test_any_json_gives_whole_videos_or_a_cause(tmp_path, document):
    (tmp_path / "a.json").write_text(json.dumps(document))
    try:
        file = read_videos(tmp_path / "a.json", "2027-01-02")
    except BadInputError as error:
        assert "a.json" in error.cause
    else:
        assert all(video.title and len(video.id) == 11 for video in file.listed + file.infos)


@given(st.integers(0, 10**10), st.sampled_from([",", ".", " ", "\u202f", "'", ""]))
def test_counts_are_read_however_they_are_grouped(count, mark):
    assert values.count_of(f"{count:,}".replace(",", mark)) == count


@given(
    st.dates(datetime.date(2005, 1, 1), datetime.date(2040, 1, 1)),
    st.sampled_from(["%Y%m%d", "%Y/%m/%d", "%d.%m.%Y", "%d %B %Y", "%b %d, %Y", "%Y-%m-%dT23:59:00Z"]),
)
def test_dates_are_read_however_they_are_spelled(date, spelling):
    text = date.strftime(spelling)
    assert values.date_of(text, values.day_comes_first([text])) == str(date)


def test_rolling_captions_are_read_once(tmp_path):
    (tmp_path / "a.vtt").write_text(ROLLING_CAPTIONS)
    (tmp_path / "a.srt").write_text("1\n00:00:05,000 --> 00:00:07,000\n<i>now the</i>\nwhisk\n")
    assert read_captions(tmp_path / "a.vtt") == [Cue(5, "now the whisk"), Cue(70, "& the wing")]
    assert read_captions(tmp_path / "a.srt") == [Cue(5, "now the whisk")]


def test_a_folder_from_yt_dlp_needs_no_key(run, graph, api, tmp_path, monkeypatch):
    monkeypatch.delenv("YOUTUBE_API_KEY")
    folder = tmp_path / "videos"
    folder.mkdir()
    chapters = [{"start_time": 65.0, "title": "Wing"}]
    (folder / "Lesson 1.2.info.json").write_text(json.dumps(ENTRY | {"chapters": chapters}))
    (folder / "Lesson 1.2.en-GB.vtt").write_text(ROLLING_CAPTIONS)
    (folder / "Another [Video000002].en.vtt").write_text(ROLLING_CAPTIONS)
    (folder / "cut.info.json").write_text('{"id": ')
    summary = run("ingest", "youtube", folder, "--json").json
    assert [each["file"] for each in summary["rejections"]] == [
        "cut.info.json",
        "Another [Video000002].en.vtt",
    ]
    assert graph.links() == {(WHISK.id, "waltz/whisk"): 5, (WHISK.id, "waltz/wing"): 65}
    assert graph.videos()[WHISK.id]["aliases"] == [] and api.calls == []


def test_a_list_follows_its_file_and_a_performance_teaches_nothing(run, graph, tmp_path):
    lesson = {"url": "https://youtu.be/Video000001", "title": "Natural Turn", "labels": ["Wing"]}
    final = {
        "url": "youtu.be/Video000002",
        "title": "Waltz final",
        "description": "- Whisk\n- Wing\n- Basic Weave",
    }
    (tmp_path / "list.json").write_text(json.dumps([lesson, final]))
    assert run("ingest", "youtube", tmp_path / "list.json", "--style", "quickstep").code == 0
    assert graph.links().keys() == {("Video000001", "quickstep/natural-turn")}
    assert len(graph.links("RELATED_TO")) == 3
    (tmp_path / "list.json").write_text(json.dumps([final]))
    run("ingest", "youtube", tmp_path / "list.json")
    assert graph.videos().keys() == {"Video000002"}


def test_an_unchanged_list_is_linked_again_once_the_graph_has_its_figure(run, graph, tmp_path):
    (tmp_path / "list.csv").write_text("Title,ID\nWaltz Back Lock,Video000001")
    (tmp_path / "more.csv").write_text("Figure,Dance\nBack Lock,Waltz")
    run("ingest", "youtube", tmp_path / "list.csv")
    assert graph.links() == {}
    run("ingest", "syllabus", tmp_path / "more.csv")
    run("ingest", "youtube", tmp_path / "list.csv")
    assert graph.links() == {("Video000001", "waltz/back-lock"): None}


def test_recorded_answers_and_info_files_agree(shared_data):
    folder = shared_data / "youtube"
    files = [read_videos(path, "2027-01-02") for path in sorted(folder.glob("api-tango/0*.json"))]
    answered = {video.id: video for video in merged(video for file in files for video in file.answers)}
    [info] = read_videos(folder / "info-json" / "s6iptZdCcG0.info.json", "2027-01-02").infos
    same = answered[info.id]
    assert (same.title, same.channel, same.published, same.tags) == (
        info.title,
        info.channel,
        info.published,
        info.tags,
    )
    assert same.duration_seconds == 219 and not any("&quot;" in video.title for video in answered.values())
    assert len(read_videos(folder / "tango-videos.csv", "").listed) == 2423
    assert read_captions(folder / "youtube_dl.vtt")[0] == Cue(286, "yeah")
