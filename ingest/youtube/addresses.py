"""What a user means by an address, an id or a search."""

import re
from dataclasses import dataclass
from enum import StrEnum
from urllib.parse import parse_qs, unquote, urlsplit

from runtime.errors import BadInputError

VIDEO_ID = re.compile(r"[A-Za-z0-9_-]{11}")
_CHANNEL_ID = re.compile(r"UC[A-Za-z0-9_-]{22}")
_PLAYLIST_ID = re.compile(r"(?:PL|UU|FL|OL)[A-Za-z0-9_-]{16,}")
_ADDRESS = re.compile(
    r"(?:https?://)?(?:[\w-]+\.)?(?:youtube(?:-nocookie)?\.com|(?P<short>youtu\.be))/", re.IGNORECASE
)


class Kind(StrEnum):
    VIDEO = "video"
    PLAYLIST = "playlist"
    CHANNEL = "channel"
    USER = "user"
    SEARCH = "search"


@dataclass(frozen=True)
class Request:
    kind: Kind
    # An id, a channel's @handle, or the words to search for.
    value: str

    def __str__(self) -> str:
        return f"{self.kind}:{self.value}"


def video_id_in(text: str) -> str | None:
    """The id itself, or the one in any of YouTube's addresses for a video."""
    if VIDEO_ID.fullmatch(text):
        return text
    request = _request_in_address(text)
    return request.value if request and request.kind is Kind.VIDEO else None


def request_of(source: str) -> Request:
    """Nothing that could be a mistyped file name is sent to YouTube."""
    source = source.strip()
    prefix, _, value = (part.strip() for part in source.partition(":"))
    if prefix.lower() in list(Kind) and value:
        kind = Kind(prefix.lower())
        request = Request(kind, value)
        if kind is not Kind.SEARCH and _ADDRESS.match(value):
            return request_of(value)
        if kind is not Kind.VIDEO or VIDEO_ID.fullmatch(value):
            return request
    elif found := _request_in_address(source):
        return found
    elif _CHANNEL_ID.fullmatch(source) or re.fullmatch(r"@[\w.-]+", source):
        return Request(Kind.CHANNEL, source)
    elif _PLAYLIST_ID.fullmatch(source):
        return Request(Kind.PLAYLIST, source)
    elif VIDEO_ID.fullmatch(source) and source[1:] != source[1:].lower():
        return Request(Kind.VIDEO, source)
    # The query of a pasted address may hold a key.
    raise BadInputError(
        f"{source.partition('?')[0]!r} is neither a file nor a YouTube video, playlist or channel.",
        "Check the path or the address. For a channel give its @handle, and for a search 'search:WORDS'.",
    )


def _request_in_address(address: str) -> Request | None:
    host = _ADDRESS.match(address)
    if host is None:
        return None
    parts = urlsplit("/" + address[host.end() :].lstrip("/"))
    query = {name: values[0] for name, values in parse_qs(parts.query).items()}
    first, second, *_ = [*filter(None, unquote(parts.path).split("/")), "", ""]
    in_path = first if host["short"] else second if first in ("v", "embed", "shorts", "live") else ""
    video = query.get("v", in_path).partition("&")[0]
    if VIDEO_ID.fullmatch(video) and video != "videoseries":
        return Request(Kind.VIDEO, video)
    if "list" in query:
        return Request(Kind.PLAYLIST, query["list"])
    if "search_query" in query:
        return Request(Kind.SEARCH, query["search_query"])
    if first.startswith("@"):
        return Request(Kind.CHANNEL, first)
    return Request(Kind(first), second) if first in ("channel", "user") and second else None
