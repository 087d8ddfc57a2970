import http.server
import threading

import av
import numpy as np
import pytest

from motion.pose import frames
from motion.pose.frames import open_video
from runtime.errors import BadInputError, LimitError
from tests.motion.pose.studio import write_video

UPRIGHT = np.zeros((48, 64, 3), np.uint8)
UPRIGHT[:24, :32, 0] = UPRIGHT[:24, 32:, 1] = 255


def read(path):
    with open_video(path) as video:
        seconds, pictures = zip(*video.pictures(), strict=True)
    return np.array(seconds), np.array(pictures)


def noise(count):
    return np.random.default_rng(0).integers(0, 255, (count, 48, 64, 3), np.uint8)


@pytest.mark.parametrize("mirror", [False, True])
@pytest.mark.parametrize("turn", [0, 90, 180, 270])
def test_pictures_come_as_a_player_shows_them(tmp_path, turn, mirror):
    stored = np.rot90(UPRIGHT[:, ::-1] if mirror else UPRIGHT, -turn // 90)
    _, pictures = read(write_video(tmp_path / "a.mov", [stored] * 3, turn=turn, mirror=mirror))
    assert np.abs(pictures[0].astype(int) - UPRIGHT).mean() < 10


@pytest.mark.parametrize(
    ("name", "codec"),
    [
        ("a.mov", "libx265"),
        ("a.webm", "libvpx"),
        ("a.mkv", "libx264"),
        ("a.avi", "libx264"),
        ("a.ts", "libx264"),
    ],
)
def test_every_frame_of_common_formats_is_read_from_time_zero(tmp_path, name, codec):
    seconds, _ = read(write_video(tmp_path / name, [UPRIGHT] * 30, codec=codec))
    assert seconds == pytest.approx(np.arange(30) / 30, abs=0.002)


def test_a_fast_camera_is_thinned_and_a_varying_one_keeps_its_times(tmp_path):
    assert len(read(write_video(tmp_path / "fast.mp4", [UPRIGHT] * 240, fps=120))[0]) in (60, 61)
    times = np.cumsum([0] + [0.04, 0.1, 0.05] * 5)
    seconds, _ = read(write_video(tmp_path / "varying.mp4", [UPRIGHT] * 16, seconds=times))
    assert seconds == pytest.approx(times, abs=0.002)


@pytest.mark.parametrize(
    ("name", "options"), [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {})]
)
def test_a_truncated_file_is_named_as_such(tmp_path, name, options):
    path = write_video(tmp_path / name, noise(90), **options)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(BadInputError, match="truncated"):
        read(path)


def test_sound_that_outlasts_the_picture_is_no_truncation_and_sound_alone_is_refused(tmp_path):
    def write(path, pictures):
        with av.open(str(path), "w") as container:
            sound = container.add_stream("aac", 8000, layout="mono")
            if pictures:
                video = container.add_stream("libx264", 30, width=64, height=48)
                for frame in [*map(av.VideoFrame.from_ndarray, pictures), None]:
                    container.mux(video.encode(frame))
            silence = av.AudioFrame.from_ndarray(np.zeros((1, 24000), np.float32), "fltp", "mono")
            silence.sample_rate, silence.pts = 8000, 0
            container.mux([*sound.encode(silence), *sound.encode()])
        return path

    assert len(read(write(tmp_path / "both.mp4", [UPRIGHT] * 30))[0]) == 30
    with pytest.raises(BadInputError, match="no video"):
        read(write(tmp_path / "sound.mp4", []))


def test_a_long_video_is_refused_before_it_is_decoded(tmp_path):
    path = write_video(tmp_path / "a.mkv", [UPRIGHT] * 2, seconds=[0, 60 * frames.MAX_MINUTES + 9])
    with pytest.raises(LimitError, match="longer than"), open_video(path):
        pass


@pytest.mark.parametrize("name", ["list.m3u8", "list.mp4"])
def test_a_playlist_opens_no_other_file_or_address(tmp_path, monkeypatch, name):
    monkeypatch.chdir(tmp_path)
    other = write_video(tmp_path / "other.ts", [UPRIGHT] * 30)
    requests = []

    class Recorder(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            requests.append(self.path)

    with http.server.HTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        hls = "#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\n{}\n#EXT-X-ENDLIST\n"
        address = f"http://127.0.0.1:{server.server_port}/other.ts"
        for playlist in (hls.format(other), hls.format(address), "ffconcat version 1.0\nfile other.ts\n"):
            (tmp_path / name).write_text(playlist)
            with pytest.raises(BadInputError, match="not a video"):
                read(tmp_path / name)
        server.shutdown()
    assert not requests
