"""Word documents. Pages are those that Word noted when it last laid the document out."""

import re
from dataclasses import replace
from pathlib import Path

from ingest.textbook.formats.package import Package, open_package
from ingest.textbook.manuscript import STRESS, UNSTRESS, Manuscript

_OFF = ("0", "false", "off")
_STRESSING = ("b", "i", "smallCaps")
# Old copies of a text box, moved text, and formatting as it was before a tracked change.
_UNREAD = {"Fallback", "moveFrom", "rPrChange", "pPrChange"}


def read_docx(path: Path, manuscript: Manuscript) -> None:
    with open_package(path) as package:
        if "docProps/core.xml" in package:
            told: dict[str, str] = {}
            package.parse(
                "docProps/core.xml", lambda *_: None, lambda text, around: told.update({around[-1]: text})
            )
            manuscript.title = told.get("title", "").strip()
        body = _Body(manuscript, *_styles(package))
        package.parse("word/document.xml", body.on_element, body.on_text, body.on_end)
    if body.page == 1:
        manuscript.blocks = [replace(block, page=None) for block in manuscript.blocks]


def _styles(package: Package) -> tuple[dict[str, str], set[str]]:
    """The English name of each style, which is the same in every language, and those that stress text."""
    names: dict[str, str] = {}
    stressing: set[str] = set()
    style = ""

    def on_element(tag: str, attributes: dict[str, str], around: list[str]) -> None:
        nonlocal style
        if tag == "style":
            style = attributes.get("styleId", "")
        elif tag == "name":
            names[style] = attributes.get("val", "")
        elif tag == "outlineLvl" and re.fullmatch("[0-5]", attributes.get("val", "")):
            names[style] = f"heading {int(attributes['val']) + 1}"
        elif tag in _STRESSING and attributes.get("val") not in _OFF:
            stressing.add(style)

    if "word/styles.xml" in package:
        package.parse("word/styles.xml", on_element)
    return names, stressing


class _Body:
    def __init__(self, manuscript: Manuscript, style_names: dict[str, str], stressing: set[str]) -> None:
        self._manuscript = manuscript
        self._style_names = style_names
        self._stressing = stressing | {"Strong", "Emphasis"}
        self._pieces: list[str] = []
        self._style = ""
        self._stressed = self._listed = self._just_turned = False
        self._cells = 0
        self.page = self._first_page = 1

    def on_element(self, tag: str, attributes: dict[str, str], around: list[str]) -> None:
        value = attributes.get("val", "")
        if not _UNREAD.isdisjoint(around):
            return
        if tag == "r":
            self._stressed = False
        elif (tag in _STRESSING and value not in _OFF) or (tag == "rStyle" and value in self._stressing):
            self._stressed = True
        elif tag == "pStyle":
            self._style = self._style_names.get(value, value).lower()
        elif tag == "numPr":
            self._listed = True
        elif tag == "tc":
            self._cells += 1
            self._pieces += [": " if self._cells == 2 else "; "] if self._pieces else []
        elif tag == "lastRenderedPageBreak" or (tag == "br" and attributes.get("type") == "page"):
            # Word notes a break that the writer typed a second time, where the next text starts.
            self.page += not (self._just_turned and tag != "br")
            self._just_turned = tag == "br"
        elif tag in ("br", "tab", "noBreakHyphen") and self._pieces:
            self._pieces.append("-" if tag == "noBreakHyphen" else " ")

    def on_text(self, text: str, around: list[str]) -> None:
        if around[-1] == "t" and _UNREAD.isdisjoint(around):
            if not self._pieces:
                self._first_page = self.page
            self._just_turned = False
            self._pieces.append(f"{STRESS}{text}{UNSTRESS}" if self._stressed else text)

    def on_end(self, tag: str) -> None:
        if tag == "p" and self._cells:
            self._pieces += [" "] if self._pieces else []
        elif tag in ("p", "tr"):
            heading = re.fullmatch(r"heading ?([1-6])", self._style)
            level = int(heading[1]) if heading else int(self._style == "title")
            if not self._style.startswith(("toc", "caption")):
                text = "".join(self._pieces).replace(" : ", ": ").replace(" ; ", "; ")
                self._manuscript.add(text, level, str(self._first_page), listed=self._listed or tag == "tr")
            self._pieces, self._style, self._listed, self._cells = [], "", False, 0
