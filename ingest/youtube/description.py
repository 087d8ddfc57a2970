"""The parts of a video's description: chapters, the items of a list, and sentences."""

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum

from ingest.youtube.video import MAX_DESCRIPTION_LENGTH, Video

# Below these, a channel repeats the same words under every video.
OPENING_LINES = 3
_WORDS_IN_AN_ITEM = 8

_TAG = re.compile(r"</?(li|br|p|ul|ol|div|a|b|i|em|strong|span)\b[^<>]{0,500}(?:>|$)", re.IGNORECASE)
_TIME = re.compile(
    r"(?<![\d:])(?:(\d{1,2}):)?(\d{1,3}):([0-5]\d)(?![\d:]|\s?(?:[ap]\.?m|h|uhr)\b)", re.IGNORECASE
)
_LINK = re.compile(r"https?://\S+|www\.\S+|youtu\.be/\S+", re.IGNORECASE)
_HANDLE = re.compile(r"[#@]\w+")
_BULLET = re.compile(r"(?:[^\w\s\"“'(]+|\d{1,2}[.)])\s*")
_SENTENCE_END = re.compile(r"(?<=[^\W\d][.!?])\s+")
# What such a line names is in another video, or is no dancing at all.
_ELSEWHERE = re.compile(
    r"\b(?:(?:next|previous|last|other|more|related|earlier) (?:\w+ )?"
    r"(?:video|lesson|tutorial|week|time|class)"
    r"|(?:not|never|\w+n['’]t) (?:\w+ )?(?:cover|teach|show|includ)\w*"
    r"|subscribe|check out|see also|watch (?:also|next|our|my)|playlist|prerequisite|already know|follow us)"
    r"|^\W*(?:music|songs?|tracks?|tags|keywords|location|venue|filmed)\b[^:]{0,15}(?::|\bby\b)",
    re.IGNORECASE,
)


class Place(StrEnum):
    TITLE = "title"
    CHAPTER = "chapter"
    ITEM = "list"
    SENTENCE = "description"
    CAPTION = "captions"


@dataclass(frozen=True, slots=True)
class Line:
    place: Place
    text: str
    seconds: int | None = None


def without_markup(description: str) -> str:
    """Lists kept on web pages hold descriptions in HTML. YouTube's own never hold a tag."""

    def replacement(tag: re.Match[str]) -> str:
        name = tag[1].lower()
        if name == "li" and not tag[0].startswith("</"):
            return "\n- "
        return "\n" if name in ("br", "p", "ul", "ol", "div") else ""

    text = description[:MAX_DESCRIPTION_LENGTH]
    text = html.unescape(_TAG.sub(replacement, text)) if _TAG.search(text) else text
    return "\n".join(" ".join(line.split()) for line in text.splitlines()).strip()


def lines_of(video: Video) -> Iterator[Line]:
    """What the video says of itself, without its advertisements for other things."""
    yield Line(Place.TITLE, video.title)
    yield from (Line(Place.CHAPTER, chapter.text, chapter.seconds) for chapter in video.chapters)
    lines = video.description.splitlines()
    advertising = False
    for text, following in zip(lines, [*lines[1:], ""], strict=False):
        advertising = bool(text) and (advertising or (text.endswith(":") and bool(_ELSEWHERE.search(text))))
        if advertising:
            continue
        if chapters := list(_chapters(text, video.duration_seconds)):
            yield from chapters
        elif len(_LINK.sub("", text).split()) <= _WORDS_IN_AN_ITEM and (
            _LINK.search(text)
            or (_LINK.fullmatch(following) and not _BULLET.match(text) and text[-1:] != ".")
        ):
            continue
        else:
            yield from _items_and_sentences(_HANDLE.sub("", _LINK.sub("", text)).strip())


def _chapters(text: str, duration: int | None) -> Iterator[Line]:
    """ "1:05 Whisk", "Whisk - 1:05", "1:05-2:10 Whisk", or a row of them on one line."""
    times = list(_TIME.finditer(text))
    if not times:
        return
    between = _TIME.sub("\0", text).split("\0")
    time_first = not re.search(r"[^\W\d]", between[0]) or bool(
        re.search(r"[^\W\d]", between[-1]) and len(times) > 1
    )
    titles = between[1:] if time_first else between[:-1]
    if len(times) == 1:
        titles = [" ".join(between)]
    elif len(times) == 2 and between[1].strip() in ("-", "–", "to"):
        times, titles = times[:1], [f"{between[0]} {between[2]}"]
    for time, title in zip(times, titles, strict=True):
        hours, minutes, seconds = (int(part or 0) for part in time.groups())
        start = 3600 * hours + 60 * minutes + seconds
        if duration is None or start <= duration:
            yield Line(Place.CHAPTER, title.strip(" -–—:|,()[]"), start)


def _items_and_sentences(text: str) -> Iterator[Line]:
    bullet = _BULLET.match(text)
    for sentence in _SENTENCE_END.split(text[bullet.end() :] if bullet else text):
        if sentence and not _ELSEWHERE.search(sentence):
            short = len(sentence.split()) <= _WORDS_IN_AN_ITEM and sentence == text and text[-1] not in ".!?"
            yield Line(Place.ITEM if bullet or short else Place.SENTENCE, sentence)
