"""What is known of one video, whichever way it arrived."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from kg.statement import MAX_NAME_LENGTH

ID_PREFIX = "resource:youtube/"
# Each is several times what YouTube allows. The rest is cut off.
MAX_LENGTHS = {"title": MAX_NAME_LENGTH, "description": 20_000, "channel": 500, "tags": 500, "chapters": 2000}


@dataclass(frozen=True, slots=True)
class Cue:
    """A chapter's title or a caption, and when it starts."""

    seconds: int
    text: str


@dataclass(frozen=True, slots=True)
class Video:
    id: str
    title: str = ""
    description: str = ""
    channel: str = ""
    tags: tuple[str, ...] = ()
    chapters: tuple[Cue, ...] = ()
    # ISO dates. Only what came from the Data API has `fetched`.
    published: str = ""
    fetched: str = ""
    duration_seconds: int | None = None
    views: int | None = None
    # The id of the style that the user gave for videos that name none.
    assumed_style: str = ""

    def __post_init__(self) -> None:
        for name, length in MAX_LENGTHS.items():
            object.__setattr__(self, name, getattr(self, name)[:length])
        object.__setattr__(self, "tags", tuple(tag[:MAX_NAME_LENGTH] for tag in self.tags))

    @property
    def entity_id(self) -> str:
        return ID_PREFIX + self.id

    @property
    def url(self) -> str:
        return f"https://www.youtube.com/watch?v={self.id}"


def merged(videos: Iterable[Video]) -> list[Video]:
    """One for each id. A list may hold a video twice, and the API gives it in parts."""
    parts: dict[str, list[Video]] = {}
    for video in videos:
        parts.setdefault(video.id, []).append(video)
    return [_joined(same) if len(same) > 1 else same[0] for same in parts.values()]


def _joined(parts: list[Video]) -> Video:
    # The longest description goes first, because search results cut theirs short.
    parts = sorted(parts, key=lambda part: -len(part.description))
    known = {
        name: value
        for part in reversed(parts)
        for name in Video.__slots__
        if (value := getattr(part, name)) not in ("", (), None)
    }
    return replace(parts[0], **known)
