"""Page through searches, playlists and channels, so that a stopped command can go on."""

import datetime
import hashlib
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

import orjson

from ingest.youtube.addresses import Kind, Request
from ingest.youtube.api import PAGE_SIZE, DataApi, StalePageError
from ingest.youtube.video import Video
from kg.records import Notice, Rejection
from runtime.errors import NotFoundError
from runtime.files import write_atomically
from runtime.progress import task

SEARCH_RESULTS = 50
# YouTube's own limit for a playlist, and a stop for a server that never ends one.
MAX_PAGES = 400
RESUME_WITHIN = datetime.timedelta(days=7)


@dataclass(frozen=True)
class Place:
    """How far a request has come."""

    page_token: str = ""
    listed: int = 0
    finished: bool = False


@dataclass
class Batch:
    videos: list[Video] = field(default_factory=list)
    # The ids that YouTube left out of its answer: the videos are deleted or private.
    gone: list[str] = field(default_factory=list)
    remarks: list[Notice | Rejection] = field(default_factory=list)


class Bookmarks:
    """How far each request of one command has come, until that command ends well."""

    def __init__(self, folder: Path, command: object, today: datetime.date) -> None:
        for file in folder.glob("*.bookmarks"):
            if today - datetime.date.fromtimestamp(file.stat().st_mtime) > RESUME_WITHIN:
                file.unlink()
        self._file = folder / f"{hashlib.sha256(repr(command).encode()).hexdigest()[:16]}.bookmarks"
        saved = orjson.loads(self._file.read_bytes()) if self._file.exists() else {}
        self.places = defaultdict(Place, {request: Place(**place) for request, place in saved.items()})

    def save(self) -> None:
        write_atomically(self._file, orjson.dumps(self.places))

    def forget(self) -> None:
        self._file.unlink(missing_ok=True)


def fetch_requests(
    api: DataApi, requests: Sequence[Request], bookmarks: Bookmarks, limit: int | None, today: str
) -> Iterator[Batch]:
    """The bookmarks move on with each batch. Saving them is left to whoever stores the videos."""
    named = [request.value for request in requests if request.kind is Kind.VIDEO]
    for batch in fetch_videos(api, named, today):
        cause = "YouTube has no such video, or it is private. Check the address."
        yield replace(batch, remarks=[Rejection(f"video:{video_id}", None, cause) for video_id in batch.gone])
    for request in requests:
        if request.kind is Kind.VIDEO:
            continue
        start, hidden = bookmarks.places[str(request)], 0
        if start.listed:
            yield Batch(
                remarks=[Notice(f"{request} goes on after the {start.listed:,} videos of the last run.")]
            )
        try:
            for batch, place in _pages(api, request, start, limit, today):
                bookmarks.places[str(request)] = place
                hidden += len(batch.gone)
                yield batch
        except NotFoundError as error:
            yield Batch(remarks=[Rejection(str(request), None, str(error))])
        if hidden:
            yield Batch(remarks=[Notice(f"{request} lists deleted or private videos: {hidden:,} left out.")])


def fetch_videos(api: DataApi, ids: Sequence[str], today: str) -> Iterator[Batch]:
    for start in range(0, len(ids), PAGE_SIZE):
        wanted = ids[start : start + PAGE_SIZE]
        videos = api.list("videos", part="snippet,contentDetails,statistics", id=",".join(wanted)).videos(
            today
        )
        found = {video.id for video in videos}
        yield Batch(videos, [video_id for video_id in wanted if video_id not in found])


def _pages(
    api: DataApi, request: Request, place: Place, limit: int | None, today: str
) -> Iterator[tuple[Batch, Place]]:
    """Each page's videos in full, with the place after it. A list itself gives too little of each."""
    if place.finished:
        return
    if request.kind is Kind.SEARCH:
        limit = limit or SEARCH_RESULTS
        resource, parameters = "search", {"part": "snippet", "type": "video", "q": request.value}
    else:
        playlist = request.value if request.kind is Kind.PLAYLIST else _uploads_of(api, request)
        resource, parameters = "playlistItems", {"part": "contentDetails", "playlistId": playlist}
    limit = min(limit or MAX_PAGES * PAGE_SIZE, MAX_PAGES * PAGE_SIZE)
    resumed = bool(place.page_token)
    with task(f"Fetching {request}") as fetching:
        for _ in range(MAX_PAGES):
            if place.finished or place.listed >= limit:
                return
            size = min(PAGE_SIZE, limit - place.listed)
            try:
                page = api.list(resource, maxResults=size, pageToken=place.page_token, **parameters)
            except StalePageError:
                if not resumed:
                    raise
                place, resumed = Place(), False
                continue
            ids = list(dict.fromkeys(filter(None, (item.video_id for item in page.items[:size]))))
            # A search can go on giving tokens after its last result.
            finished = not page.next_page_token or not page.items
            place = replace(
                place,
                page_token=page.next_page_token,
                listed=place.listed + len(page.items),
                finished=finished,
            )
            yield next(fetch_videos(api, ids, today), Batch()), place
            fetching.total = min(page.page_info.total_results or limit, limit)
            fetching.advance(place.listed - fetching.done)


def _uploads_of(api: DataApi, request: Request) -> str:
    """A channel's own playlist costs a unit a page, where a search of the channel costs a search."""
    is_id = request.value.startswith("UC") and len(request.value) == 24
    by = "forUsername" if request.kind is Kind.USER else "id" if is_id else "forHandle"
    for channel in api.list("channels", part="contentDetails", **{by: request.value}).items:
        if uploads := channel.content_details.related_playlists.get("uploads"):
            return uploads
    raise NotFoundError("YouTube has no such channel.", "Check its @handle or address.")
