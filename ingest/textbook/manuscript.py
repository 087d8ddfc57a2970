"""What every format is read into: headings and paragraphs, with their pages and stressed words."""

import re
import unicodedata
from dataclasses import dataclass, field

from runtime.errors import LimitError

MAX_CHARACTERS = 10_000_000
MAX_BLOCKS = 200_000
# Readers put these around italic, bold and small-capital text.
STRESS, UNSTRESS = "\ue000", "\ue001"
_MARKS = re.compile(f"([{STRESS}{UNSTRESS}])")
_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\u00ad\u200b\ufeff\ufffe\ud800-\udfff]")

Span = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Block:
    text: str
    # A heading's depth, from 1. Body text has 0.
    level: int = 0
    page: str | None = None
    stressed: tuple[Span, ...] = ()
    # Blank lines above it, which is how plain text ranks its headings.
    space_above: int = 0
    # A table row, a list item or one line of several, which is no heading however short.
    listed: bool = False


@dataclass
class Manuscript:
    file_name: str
    title: str = ""
    author: str = ""
    blocks: list[Block] = field(default_factory=list)
    _characters: int = 0

    def add(
        self, marked: str, level: int = 0, page: str | None = None, space_above: int = 0, listed: bool = False
    ) -> None:
        self._characters += len(marked)
        if self._characters > MAX_CHARACTERS or len(self.blocks) >= MAX_BLOCKS:
            raise LimitError(
                f"{self.file_name} has more than {MAX_CHARACTERS:,} characters or {MAX_BLOCKS:,} paragraphs.",
                "Split it into volumes.",
            )
        text, stressed = _unmark(marked)
        if any(map(str.isalnum, text)):
            self.blocks.append(Block(text, level, page, stressed, space_above, listed))


def _unmark(marked: str) -> tuple[str, tuple[Span, ...]]:
    """The text with single spaces, and where its stressed parts lie."""
    marked = unicodedata.normalize("NFC", _INVISIBLE.sub("", marked))
    marked = re.sub(r"-{2,}", "—", " ".join(marked.split()))
    pieces: list[str] = []
    spans: list[Span] = []
    length = depth = stressed_to = 0
    for piece in _MARKS.split(marked):
        if piece in (STRESS, UNSTRESS):
            depth = depth + 1 if piece == STRESS else max(depth - 1, 0)
            continue
        piece = piece.lstrip() if not pieces or pieces[-1].endswith(" ") else piece
        if piece.strip() and depth:
            start, end = length + len(piece) - len(piece.lstrip()), length + len(piece.rstrip())
            # Word processors cut one stressed phrase into several runs.
            spans.append(
                (
                    spans.pop()[0]
                    if spans and start - stressed_to <= 1 and not _ends_phrase(pieces)
                    else start,
                    end,
                )
            )
            stressed_to = end
        if piece:
            pieces.append(piece)
            length += len(piece)
    return "".join(pieces).rstrip(), tuple(spans)


def _ends_phrase(pieces: list[str]) -> bool:
    return not (pieces[-1][-1].isalnum() or pieces[-1][-1] in " -'’")
