import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

import pytest

from ingest.syllabus.feed import syllabus_feed

SYLLABUS = """Figure,Dance
Natural Turn,Waltz
Whisk,Waltz
Wing,Waltz
Weave from PP,Waltz
Basic Weave,Waltz
Natural Turn,Quickstep
"""


class StandInApi(BaseHTTPRequestHandler):
    """The Data API's four lists, with its paging, its omissions and its refusals."""

    def do_GET(self):
        api, address = self.server, urlsplit(self.path)
        resource, parameters = address.path.rpartition("/")[2], dict(parse_qsl(address.query))
        api.calls.append((address.path, parameters))
        if scripted := api.script.pop(len(api.calls), None):
            status, body = scripted
        elif self.headers["X-goog-api-key"] != api.key:
            status, body = api.refusal(400, "keyInvalid")
        else:
            status, body = getattr(self, resource.lower())(parameters)
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(status)
        self.send_header("Content-Length", len(content))
        self.send_header("Location", "/youtube/v3/elsewhere")
        self.end_headers()
        self.wfile.write(content)

    def videos(self, parameters):
        known = self.server.videos
        return 200, {"items": [known[id] for id in parameters["id"].split(",") if id in known]}

    def channels(self, parameters):
        name = parameters.get("forHandle") or parameters.get("forUsername") or parameters["id"]
        uploads = self.server.channels.get(name)
        found = {"items": [{"contentDetails": {"relatedPlaylists": {"uploads": uploads}}}]}
        return 200, found if uploads else {"pageInfo": {"totalResults": 0}}

    def playlistitems(self, parameters):
        if parameters["playlistId"] not in self.server.playlists:
            return self.server.refusal(404, "playlistNotFound")
        ids = self.server.playlists[parameters["playlistId"]]
        return self.page([{"contentDetails": {"videoId": id}} for id in ids], parameters)

    def search(self, parameters):
        found = [
            id for id, video in self.server.videos.items() if parameters["q"] in video["snippet"]["title"]
        ]
        return self.page([{"id": {"videoId": id}} for id in found], parameters)

    def page(self, items, parameters):
        start = int(parameters.get("pageToken", 0))
        end = start + int(parameters["maxResults"])
        return 200, {"items": items[start:end]} | ({"nextPageToken": str(end)} if end < len(items) else {})

    def log_message(self, *_):
        pass


class ApiServer(ThreadingHTTPServer):
    key = "AIza-a-key-for-tests"

    def __init__(self):
        super().__init__(("127.0.0.1", 0), StandInApi)
        self.videos, self.playlists, self.channels, self.calls = {}, {}, {}, []
        # The answers to give instead, by the number of the call.
        self.script = {}

    def add(self, title, description=""):
        id = f"Video{len(self.videos):06}"
        snippet = {"title": title, "description": description, "publishedAt": "2024-02-01T10:00:00Z"}
        details = {"contentDetails": {"duration": "PT4M35S"}, "statistics": {"viewCount": "1200"}}
        self.videos[id] = {"id": id, "snippet": snippet, **details}
        return id

    @staticmethod
    def refusal(status, reason, message=""):
        return status, {"error": {"message": message, "errors": [{"reason": reason}]}}


@pytest.fixture(autouse=True)
def api(monkeypatch):
    """Every test has it, so that none can reach YouTube."""
    with ApiServer() as server:
        monkeypatch.setenv("YOUTUBE_API_URL", f"http://127.0.0.1:{server.server_port}/youtube/v3")
        monkeypatch.setenv("YOUTUBE_API_KEY", server.key)
        monkeypatch.setattr("ingest.youtube.api.FIRST_WAIT_SECONDS", 0)
        thread = threading.Thread(target=server.serve_forever, args=(0.005,))
        thread.start()
        yield server
        server.shutdown()
        thread.join()


class Graph:
    def __init__(self, store):
        self.store = store

    def videos(self):
        rows = self.store.read("MATCH (video:Resource) RETURN properties(video) AS video")
        return {row["video"]["id"][-11:]: row["video"] for row in rows}

    def links(self, relation="TEACHES"):
        """The start of each link, by its video and its other end."""
        rows = self.store.read(
            f"MATCH (video:Resource)-[link:{relation}]->(other) "
            "RETURN video.id AS video, other.id AS other, link.start_seconds AS start"
        )
        return {(row["video"][-11:], row["other"].partition(":")[2]): row["start"] for row in rows}


@pytest.fixture
def graph(services, tmp_path):
    """A graph with a few figures."""
    (tmp_path / "figures.csv").write_text(SYLLABUS)
    services.ingest(syllabus_feed(tmp_path / "figures.csv", services.catalogue()))
    return Graph(services.store)
