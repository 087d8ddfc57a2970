"""A file as a book: its title, and its sections without the matter around them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from ingest.textbook.formats.docx import read_docx
from ingest.textbook.formats.epub import read_epub
from ingest.textbook.formats.html import read_html, read_markdown
from ingest.textbook.formats.pdf import read_pdf
from ingest.textbook.formats.plain import read_plain
from ingest.textbook.manuscript import Block, Manuscript
from ingest.textbook.wording import is_title, title_case
from runtime.errors import BadInputError
from runtime.files import require_file

# Each reader, and the largest file in megabytes. Pictures make the first three large.
_FORMATS: dict[str, tuple[Callable[[Path, Manuscript], None], int]] = {
    ".pdf": (read_pdf, 500),
    ".epub": (read_epub, 500),
    ".docx": (read_docx, 500),
    **dict.fromkeys((".html", ".htm", ".xhtml"), (read_html, 30)),
    **dict.fromkeys((".md", ".markdown"), (read_markdown, 5)),
    **dict.fromkeys((".txt", ".text"), (read_plain, 10)),
}
SUFFIXES = tuple(_FORMATS)

_GUTENBERG_START = re.compile(
    r"\*\*\* ?START OF TH\w+ PROJECT GUTENBERG|\*END\*\W*THE SMALL PRINT", re.IGNORECASE
)
_GUTENBERG_END = re.compile(r"(?:\*\*\* ?)?END OF (?:TH\w+ )?PROJECT GUTENBERG", re.IGNORECASE)
_GUTENBERG_FIELD = r"\b{}: (.+?)(?= [A-Z][a-z]+(?: [Dd]ate)?: |$)"
_PRODUCERS = re.compile(
    r"(?:Produced|E-?text prepared) by |\W?Transcriber.?s.? Notes?: |.{0,200}(?:pgdp\.net|Project Gutenberg)"
)
_APPARATUS = re.compile(
    r"(?:table of )?contents|(?:general |subject )?index|bibliography|references|copyright|acknowledge?ments"
    r"|(?:list of )?(?:\w+ )?(?:illustrations|plates)|transcriber.?s? notes?",
    re.IGNORECASE,
)
_CHAPTER = re.compile(
    r"(?:chapter|part|lesson|unit) (?:\d+|[ivxlc]+|one|two|three|four|five|six|seven|eight|nine|ten)\b[.:]?",
    re.IGNORECASE,
)
_PAGE_AT_END = re.compile(r"(?:,|\w+\W+\w+) \d+\.?$")
# Headings that only their look gives away rank below all marked ones.
_UNMARKED = 7


@dataclass(eq=False)
class Section:
    heading: str
    level: int
    parent: "Section | None" = None
    paragraphs: list[Block] = field(default_factory=list)
    children: list["Section"] = field(default_factory=list)

    def lineage(self) -> Iterator["Section"]:
        """Itself, then each section that holds it."""
        section: Section | None = self
        while section is not None:
            yield section
            section = section.parent


@dataclass(frozen=True)
class Book:
    title: str
    author: str
    # In reading order. The first has no heading, and holds the rest.
    sections: list[Section]


def check_file(path: Path) -> None:
    if path.suffix.lower() not in _FORMATS:
        raise BadInputError(
            f"{path.name} is not a kind of book that can be read.",
            f"Save it as one of {', '.join(SUFFIXES)}.",
        )
    require_file(path, _FORMATS[path.suffix.lower()][1])
    if not path.stat().st_size:
        raise BadInputError(f"{path.name} has no text: the file is empty.", "Download the whole book again.")


def read_book(path: Path) -> Book:
    check_file(path)
    manuscript = Manuscript(path.name)
    read, _ = _FORMATS[path.suffix.lower()]
    read(path, manuscript)
    blocks = list(_mended(_with_headings(_without_page_lists(_without_gutenberg(manuscript)))))
    sections = _sections(blocks)
    if not any(section.paragraphs for section in sections):
        raise BadInputError(f"{path.name} has no text to read.", "Check that it is the whole book.")
    first = blocks[0].text if blocks[0].level and not _CHAPTER.match(blocks[0].text) else ""
    return Book(title_case(manuscript.title or first or path.stem)[:200], manuscript.author[:200], sections)


def _without_gutenberg(manuscript: Manuscript) -> list[Block]:
    blocks = manuscript.blocks
    start = next((at for at, block in enumerate(blocks) if _GUTENBERG_START.search(block.text)), None)
    end = next((at for at, block in enumerate(blocks) if _GUTENBERG_END.match(block.text)), None)
    if start is None:
        return blocks[:end]
    if end is None and "START OF" in blocks[start].text:
        raise BadInputError(
            f"{manuscript.file_name} is cut short: it lacks Project Gutenberg's closing line.",
            "Download it again.",
        )
    for block in blocks[: start + 1]:
        if title := re.search(_GUTENBERG_FIELD.format("Title"), block.text):
            manuscript.title = title[1]
        if author := re.search(_GUTENBERG_FIELD.format("Author"), block.text):
            manuscript.author = author[1]
    return [block for block in blocks[start + 1 : end] if not _PRODUCERS.match(block.text)]


def _without_page_lists(blocks: list[Block]) -> list[Block]:
    """Contents that have no heading show themselves by rows that end in rising page numbers."""
    kept: list[Block] = []
    for numbered, run in groupby(blocks, lambda block: block.listed and block.text[-1].isdecimal()):
        rows = list(run)
        pages = [int(re.findall(r"\d+", row.text[-5:])[-1]) for row in rows] if numbered else []
        if len(set(pages)) < 5 or pages != sorted(pages):
            kept += rows
    return kept


def _with_headings(blocks: list[Block]) -> Iterator[Block]:
    """Many files show a heading only by capitals, bold type or a line of its own."""
    for block, following in zip(blocks, [*blocks[1:], None], strict=False):
        text = block.text
        if block.level or block.listed or len(text) > 100 or following is None:
            yield block
        elif (chapter := _CHAPTER.match(text)) and (chapter.end() == len(text) or is_title(text)):
            yield replace(block, level=_UNMARKED if not _PAGE_AT_END.search(text, chapter.end()) else 0)
        elif _PAGE_AT_END.search(text) or text[-1] in ",;" or text[0] in '([“"' or len(text) < 3:
            yield block
        elif text.replace(" No. ", "").isupper():
            yield replace(block, level=_UNMARKED + (1 if block.space_above > 2 else 2 + text[0].isdigit()))
        elif len(following.text) > 40 and not following.text[0].isdigit() and _stands_out(block):
            yield replace(block, level=_UNMARKED + (1 if block.space_above > 2 else 3))
        else:
            yield block


def _stands_out(block: Block) -> bool:
    words = block.text.rstrip(".:")
    if len(words.split()) > 6 or re.search(r"^(?:Fig|Plate|Photo)\b|[:—;!?]|\.”| [–-] |[^\d]\. ", words):
        return False
    name = words.lstrip("0123456789. ")
    stressed = bool(block.stressed) and block.stressed[0][1] - block.stressed[0][0] >= len(name)
    return stressed or (words == block.text and name[:1].isupper())


def _mended(blocks: Iterator[Block]) -> Iterator[Block]:
    """Join "Chapter IV" to its name, and the halves of a sentence that a picture parted."""
    held = None
    for block in blocks:
        if held is None:
            held = block
        elif held.level and _CHAPTER.fullmatch(held.text) and (block.level or _may_name_chapter(block.text)):
            held = replace(held, text=f"{held.text} {block.text}")
        elif _runs_on(held, block):
            shift = len(held.text) + 1
            stressed = held.stressed + tuple((start + shift, end + shift) for start, end in block.stressed)
            held = replace(held, text=f"{held.text} {block.text}", stressed=stressed)
        else:
            yield held
            held = block
    if held:
        yield held


def _may_name_chapter(text: str) -> bool:
    return len(text) < 80 and is_title(text)


def _runs_on(first: Block, second: Block) -> bool:
    if first.level or second.level or first.listed or second.listed or not 40 < len(first.text) < 5000:
        return False
    opens_entry = bool(second.stressed) and second.stressed[0][0] == 0
    return (
        (first.text[-1].isalpha() or first.text[-1] in ",;") and second.text[0].islower() and not opens_entry
    )


def _without_apparatus(blocks: list[Block]) -> Iterator[Block]:
    """Contents, indexes and their like end at a heading of their own rank, or where prose starts."""
    apparatus = inner = None
    for block in blocks:
        if block.level and _APPARATUS.fullmatch(block.text.strip(" .:")):
            apparatus, inner = block, None
        elif apparatus is None or 0 < block.level <= apparatus.level:
            apparatus = None
            yield block
        elif block.level:
            inner = block
        elif len(block.text) > 200 and len(re.findall(r"\d+", block.text)) < 2 and not block.listed:
            apparatus = None
            yield from (inner, block) if inner else (block,)


def _sections(blocks: list[Block]) -> list[Section]:
    sections = [Section("", 0)]
    for block in _without_apparatus(blocks):
        if block.level:
            parent = next(section for section in sections[-1].lineage() if section.level < block.level)
            sections.append(Section(block.text[:300].rstrip(" .:"), block.level, parent))
            parent.children.append(sections[-1])
        else:
            sections[-1].paragraphs.append(block)
    return sections
