"""The Data API's answers, fresh or saved in a file."""

import html
import re
from typing import Any

from pydantic import BaseModel, ConfigDict, Field
from pydantic.alias_generators import to_camel

from ingest.youtube.addresses import VIDEO_ID
from ingest.youtube.values import date_of, seconds_of
from ingest.youtube.video import Video


class _Part(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel)


class _Reference(_Part):
    video_id: str = ""


class _Snippet(_Part):
    title: str = ""
    description: str = ""
    published_at: str = ""
    channel_title: str = ""
    video_owner_channel_title: str = ""
    tags: tuple[str, ...] = ()
    resource_id: _Reference = _Reference()


class _Details(_Part):
    duration: str = ""
    video_id: str = ""
    video_published_at: str = ""
    related_playlists: dict[str, str] = {}


class _Statistics(_Part):
    view_count: int | None = Field(default=None, lt=2**53)


class Item(_Part):
    """A video, a search result, an item of a playlist or a channel."""

    kind: str = ""
    id: str | _Reference = ""
    snippet: _Snippet = _Snippet()
    content_details: _Details = _Details()
    statistics: _Statistics = _Statistics()

    @property
    def video_id(self) -> str | None:
        own = self.id.video_id if isinstance(self.id, _Reference) else self.id
        found = self.content_details.video_id or self.snippet.resource_id.video_id or own
        return found if VIDEO_ID.fullmatch(found) else None

    def video(self, fetched: str) -> Video | None:
        snippet, details = self.snippet, self.content_details
        # An item of a playlist gives the playlist's channel, and the day on which it was added.
        listed = bool(details.video_id or snippet.resource_id.video_id)
        if self.video_id is None or (listed and snippet.title in ("Deleted video", "Private video")):
            return None
        published = details.video_published_at if listed else snippet.published_at
        return Video(
            self.video_id,
            title=html.unescape(snippet.title) if isinstance(self.id, _Reference) else snippet.title,
            description=snippet.description,
            channel=snippet.video_owner_channel_title if listed else snippet.channel_title,
            tags=snippet.tags,
            published=date_of(published) if published else "",
            fetched=fetched,
            duration_seconds=seconds_of(details.duration or "0") or None,
            views=self.statistics.view_count,
        )


class _PageInfo(_Part):
    total_results: int | None = None


class Answer(_Part):
    items: list[Item] = []
    next_page_token: str = ""
    page_info: _PageInfo = _PageInfo()

    def videos(self, fetched: str) -> list[Video]:
        return [video for item in self.items if (video := item.video(fetched))]


class _Reason(_Part):
    reason: str = ""


class Failure(_Part):
    message: str = ""
    errors: list[_Reason] = []
    details: list[_Reason] = []

    @property
    def reasons(self) -> set[str]:
        return {each.reason for each in (*self.errors, *self.details)} - {""}

    @property
    def text(self) -> str:
        return re.sub(r"<[^<>]*>", "", self.message).rstrip(". ")


class Refusal(_Part):
    error: Failure


def is_answer(document: Any) -> bool:
    return isinstance(document, dict) and (
        str(document.get("kind")).startswith("youtube#") or "snippet" in document or "pageInfo" in document
    )
