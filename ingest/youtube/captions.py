"""Caption files, and which video each belongs to."""

import html
import re
from collections.abc import Mapping
from pathlib import Path

import pysubs2

from ingest.youtube.video import Cue
from runtime.errors import BadInputError
from runtime.files import read_text, require_file

CAPTION_SUFFIXES = {".vtt", ".srt"}
MAX_MEGABYTES = 20

_ID = r"[A-Za-z0-9_-]{11}"


def read_captions(path: Path) -> list[Cue]:
    """Each line once, although automatic captions show it again while the next one appears."""
    require_file(path, MAX_MEGABYTES)
    # pysubs2 would take the time of each word for the start of a caption.
    text = re.sub(r"<[^<>\n]*>", "", "\n".join(read_text(path).splitlines()))
    try:
        events = pysubs2.SSAFile.from_string(text, format_=path.suffix.lower()[1:]).events
    except (pysubs2.Pysubs2Error, ValueError):
        events = []
    cues: list[Cue] = []
    shown: list[str] = []
    for event in events:
        lines = list(filter(None, (html.unescape(line).strip() for line in event.plaintext.splitlines())))
        rolled_on = shown[-1:] == lines[:1] or shown == lines
        new = [line for line in lines if line not in shown] if rolled_on else lines
        cues += [Cue(event.start // 1000, " ".join(new))] if new else []
        shown = lines or shown
    if not cues:
        raise BadInputError(f"{path.name} holds no captions.", "Download it again, as WebVTT or SRT.")
    return cues


def stem_of(path: Path) -> Path:
    """What "Whisk.en-GB.vtt" and "Whisk.info.json" have in common."""
    return path.with_name(re.sub(r"\.(?:info|[a-z]{2,3}(?:-\w+)*)$", "", path.stem) or path.stem)


def video_ids_for(path: Path, by_stem: Mapping[Path, str]) -> list[str]:
    """The ids that a caption file may belong to: its info file's, then any that ends its name."""
    named = re.findall(rf"(?<![A-Za-z0-9])({_ID})\]?$", stem_of(path).name)
    return [*filter(None, [by_stem.get(stem_of(path))]), *named]
