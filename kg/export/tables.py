"""CSV: a table each of entities, links and sources."""

import codecs
import csv
import re
from collections.abc import Iterable, Sequence
from typing import IO

from kg.export.snapshot import Rows, Snapshot
from runtime.progress import track

# Where the separator is set to a semicolon or a tab, a spreadsheet starts new cells inside ours.
_FORMULA_START = re.compile(r"""(?:^|(?<=[;\t\r\n]))(?=[ "]*[=+\-@＝＋－＠])""")


def write_entities(snapshot: Snapshot, file: IO[bytes]) -> None:
    _write_rows(file, ("id", "class"), snapshot.entities, "Writing entities")


def write_links(snapshot: Snapshot, file: IO[bytes]) -> None:
    _write_rows(file, ("head", "relation", "tail"), snapshot.links, "Writing links")


def write_sources(snapshot: Snapshot, file: IO[bytes]) -> None:
    _write(file, ("source", "credit"), snapshot.credits.items())


def _write_rows(file: IO[bytes], own: Sequence[str], rows: Rows, doing: str) -> None:
    names = sorted(rows.types, key=lambda name: (name != "name", name))
    headings = [f"property {name}" if name in own else name for name in names]
    lines = ([*ends, *map(properties.get, names)] for *ends, properties in track(rows, doing))
    _write(file, (*own, *headings), lines)


def _write(file: IO[bytes], headings: Sequence[str], lines: Iterable[Sequence[object]]) -> None:
    # Without the mark, Excel misreads accents.
    writer = csv.writer(codecs.getwriter("utf-8-sig")(file))
    writer.writerow(map(_cell, headings))
    writer.writerows(map(_cell, line) for line in lines)


def _cell(value: object) -> object:
    if isinstance(value, list):
        value = "; ".join(map(str, value))
    if isinstance(value, bool):
        return str(value).lower()
    return _FORMULA_START.sub("'", value) if isinstance(value, str) else value
