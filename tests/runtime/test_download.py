import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

CONTENT = bytes(range(256)) * 1000


@pytest.fixture
def mirror():
    ranges = []

    class BreaksOffOnce(BaseHTTPRequestHandler):
        def do_GET(self):
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            first_try = self.path.endswith(".zip") and not ranges
            ranges.extend([start] * self.path.endswith(".zip"))
            self.send_response(206 if start else 200)
            self.send_header("Content-Length", len(CONTENT) - start)
            self.end_headers()
            self.wfile.write(CONTENT[start : 100_000 if first_try else None])

    with HTTPServer(("127.0.0.1", 0), BreaksOffOnce) as server:
        threading.Thread(target=server.serve_forever).start()
        yield f"http://127.0.0.1:{server.server_port}", ranges
        server.shutdown()


def test_a_broken_download_is_never_taken_for_whole_and_goes_on(run, mirror, tmp_path):
    url, ranges = mirror
    command = ("motion", "download-aistpp", tmp_path / "aistpp", "--from", url, "--json")
    assert "goes on where it stopped" in run(*command).err
    assert not (tmp_path / "aistpp" / "motions.zip").exists()
    assert len(run(*command).json) == 2
    assert (ranges, (tmp_path / "aistpp" / "motions.zip").read_bytes()) == ([0, 100_000], CONTENT)
