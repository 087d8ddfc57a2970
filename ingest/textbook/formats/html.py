"""HTML and Markdown. The parser streams its events, so no tree is built and nothing linked is opened."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from lxml import etree
from markdown_it import MarkdownIt

from ingest.textbook.manuscript import STRESS, UNSTRESS, Manuscript
from runtime.errors import LimitError
from runtime.files import read_text

MAX_DEPTH = 2000
_BLOCKS = {"p", "div", "li", "tr", "dl", "dt", "blockquote", "pre", "section", "article", "table", "ul", "ol"}
_LEVELS = {f"h{level}": level for level in range(1, 7)}
_UNREAD = {
    "script",
    "style",
    "nav",
    "noscript",
    "template",
    "svg",
    "figcaption",
    "select",
    "button",
    "footer",
}
_UNREAD_CLASS = re.compile(
    r"\b(?:\w*caption\w*|floatcap\w*|fig(?:center|left|right)|sidenote|fnanchor|headerlink|mw-editsection)\b"
)
_STRESSING = {"i", "em", "b", "strong", "dfn", "dt", "u"}
_STRESSING_STYLE = re.compile(r"italic|bold|small-?caps|\bsm?cap|\bsc\b")
_PAGE_CLASS = re.compile(r"page-?(?:num|no|break)")
_PAGE_ID = re.compile(r"(?:page|pg)[_-]?0*(\d{1,4}|[ivxlc]{1,7})", re.IGNORECASE)
_FRONT_MATTER = re.compile(r"\A---\r?\n(\w+:.{0,5000}?)\n---\r?\n", re.DOTALL)


def read_html(path: Path, manuscript: Manuscript) -> None:
    HtmlReader(manuscript).read(read_text(path))


def read_markdown(path: Path, manuscript: Manuscript) -> None:
    text = read_text(path).replace("\xa0", " ")
    if front := _FRONT_MATTER.match(text):
        fields = {name: value.strip(" \r\"'") for name, value in re.findall(r"(?m)^(\w+):(.*)", front[1])}
        manuscript.title, manuscript.author = fields.get("title", ""), fields.get("author", "")
        text = text[front.end() :]
    # Writers put one entry on each line and expect to see it so.
    text = re.sub(r"(?m)^(?=\*\*[^*\n]{1,60}\*\*(?:(?<=:\*\*)|:| ?[—–(]| -))", "\n", text)
    HtmlReader(manuscript).read(MarkdownIt("commonmark").enable("table").render(text))


@dataclass(frozen=True, slots=True)
class _Open:
    """What holds inside an element."""

    unread: bool = False
    stressed: bool = False
    level: int = 0
    listed: bool = False
    in_row: bool = False
    # "title" or "page", where the text is not the book's but tells one of these.
    tells: str = ""


class HtmlReader:
    """An lxml parser target. One reader takes all the files of a book, so that pages run on."""

    def __init__(self, manuscript: Manuscript) -> None:
        self._manuscript = manuscript
        self._open = [_Open()]
        self._pieces: list[str] = []
        self._page: str | None = None
        self._first: tuple[_Open, str | None] | None = None
        self._told = ""
        self._cells = 0

    def read(self, html: str) -> None:
        parser = etree.HTMLParser(target=self, encoding="utf-8", no_network=True, huge_tree=True)  # type: ignore[arg-type]
        # XHTML may close any element in its opening tag, and HTML would read on to the end of the file.
        parser.feed(re.sub(r"<(?:title|script|style)\b[^<>]*/>", "", html).encode() or b" ")
        parser.close()

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            raise LimitError(
                f"{self._manuscript.file_name} nests more than {MAX_DEPTH:,} elements.",
                "Save it as plain text.",
            )
        outer, classes = self._open[-1], attributes.get("class", "")
        if page := _PAGE_ID.fullmatch(attributes.get("id") or attributes.get("name", "")):
            self._page = page[1]
        roles = f"{classes} {attributes.get('epub:type')} {attributes.get('role')}"
        if turns_page := tag in ("span", "a", "hr") and _PAGE_CLASS.search(roles):
            self._turn_page(attributes.get("title") or attributes.get("aria-label", ""))
        if tag in ("td", "th", "dd"):
            self._cells += self._first is not None
            if self._first:
                self._pieces.append(": " if self._cells == 1 else "; ")
        elif tag == "br" or (outer.in_row and tag in _BLOCKS and tag != "tr"):
            self._pieces.append("\n")
        elif tag in _BLOCKS or tag in _LEVELS or tag == "hr":
            self._flush()
        stresses = tag in _STRESSING or _STRESSING_STYLE.search(f"{classes} {attributes.get('style', '')}")
        self._open.append(
            _Open(
                outer.unread or tag in _UNREAD or bool(_UNREAD_CLASS.search(classes)),
                outer.stressed or bool(stresses),
                _LEVELS.get(tag, outer.level),
                outer.listed or tag in ("li", "tr", "dt"),
                outer.in_row or tag in ("td", "th", "dd"),
                "page" if turns_page else "title" if tag == "title" else outer.tells,
            )
        )
        if tag in _LEVELS and outer.in_row:
            # A table with headings in it only lays the page out.
            self._flush()
            self._open = [_Open(it.unread, it.stressed, it.level) for it in self._open]

    def end(self, tag: str) -> None:
        closed = self._open.pop() if len(self._open) > 1 else self._open[0]
        if closed.tells and not self._open[-1].tells:
            if closed.tells == "page":
                self._turn_page(self._told)
            elif not closed.unread:
                self._manuscript.title = self._manuscript.title or " ".join(self._told.split())
            self._told = ""
        if (
            tag == "tr"
            or (not closed.in_row and tag != "dt" and (tag in _BLOCKS or tag in _LEVELS))
            or tag == "dd"
        ):
            self._flush()

    def data(self, text: str) -> None:
        inside = self._open[-1]
        if inside.tells:
            self._told += text[: max(500 - len(self._told), 0)]
        elif not inside.unread and (self._first or text.strip()):
            self._first = self._first or (inside, self._page)
            self._pieces.append(f"{STRESS}{text}{UNSTRESS}" if inside.stressed else text)

    def close(self) -> None:
        self._flush()

    def _turn_page(self, label: str) -> None:
        if number := re.search(r"\d+|\b[ivxlc]+\b", label):
            self._page = number[0]

    def _flush(self) -> None:
        if self._first:
            inside, page = self._first
            self._manuscript.add("".join(self._pieces), inside.level, page, listed=inside.listed)
        self._pieces, self._first, self._cells = [], None, 0
