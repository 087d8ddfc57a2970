"""Sheets as schools keep them: with ticks, mangled counts and videos, and beside their class lists."""

import datetime

import openpyxl
import pytest

from runtime.errors import BadInputError
from tests.graphs import nodes, sheet
from tests.ingest.syllabus.test_syllabus import read

VIDEO = "resource:youtube/aaaaaaaaaa1"


def workbook(folder, *rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    book.save(folder / "studio.xlsx")
    return folder / "studio.xlsx"


@pytest.mark.parametrize(
    "text",
    [
        "Name,Dance,Level,DOB,Injuries\nPupil One,Waltz,Bronze,2016-03-04,scoliosis",
        "Name,Dance,Injuries\nPupil One,Waltz,scoliosis",
        "Name;Level;Date of birth\nPupil One;Bronze;4.3.2016",
        "Name,Dance,Level,Notes\nPupil One,Waltz,Bronze,one@example.org",
        "Name,Dance,Level\nPupil One,Waltz,Bronze\nPupil Two,Waltz,Gold\nPupil Three,Jive,Gold",
        "Student,Figure,Dance,Timing\nPupil One,Whisk,Waltz,123",
        "Name,Dance,Skills,Parent's phone\nPupil One,Waltz,Balance,555",
        "Name,Level,Notes\nOne,Bronze,ring 07700 900123 if late\nTwo,Bronze,",
        "Name,Dance,Description\nOne,Waltz,\nTwo,Waltz,Asthma (inhaler in bag)",
        "Name\nEmma\nOlivia\nNoah",
        "Name,Dance\nOluwaseun,Ballet",
        "Name,Dance\nEmma Cross,Ballet\nOluwaseun Ade,Ballet",
        "Name,Dance,Level\nAoife,Tap,2\nJack B,Tap,2\nMia Rose Hall,Tap,3\n美咲,Tap,1\nZoë,Tap,1",
        "Name,Dance,Skills,Next,Needs supervision\nEmma,Ballet,Balance,Grade 2,yes\nNoah,Ballet,,,",
        "Name,Type,Lead,Follow\nEmma,Adult,,x\nNoah,Adult,x,",
    ],
)
def test_a_class_list_is_refused(tmp_path, text):
    with pytest.raises(BadInputError, match=r"list of students.*class import"):
        read(sheet(tmp_path, text))


@pytest.mark.parametrize(
    "text",
    [
        "Name,Dance,Notes\nBanga Turn,Semba,count 1 2 3 4 5 6 7 8 9 10 11; hard on sore knees",
        "Figure,Dance,Age,Injuries\nBanga,Semba,12+,hard on knees",
        "Name,Dance,Level\nNatural Turn,Waltz,1\nReverse Turn,Waltz,1\nHover Corte,Waltz,2",
        "Name\nBasic 1\nSaida Mulher\nVirgula\nEstrela\nBalanço\nCasamento",
        "Name,Dance,Timing\nVirgula,Kizomba,123\nEstrela,Kizomba,",
        "Name,Dance,Description\nVirgula,Kizomba,A comma.\nEstrela,Kizomba,A star.",
        "Figure,Dance\nVirgula,Kizomba\nEstrela,Kizomba",
    ],
)
def test_a_syllabus_is_not_taken_for_a_class_list(tmp_path, text):
    assert len(read(sheet(tmp_path, text)).described()) == text.count("\n")


@pytest.mark.parametrize(
    ("marks", "needed"),
    [
        (["✓", "✔️", "*", "⚠", "x", "?", True], [True] * 7),
        (["✓", "✗", "-", "☐", False, "No"], [True, False, False, False, False, False]),
        (["✗", None], [True, False]),
    ],
)
def test_any_mark_under_supervision_asks_for_it(tmp_path, marks, needed):
    rows = [[f"Dip {number}", mark] for number, mark in enumerate(marks)]
    claims = read(workbook(tmp_path, ["Figure", "Needs spotter?"], *rows)).claims
    assert [claim.get("supervision", False) for claim in claims.values()] == needed


@pytest.mark.parametrize(
    ("column", "cell", "value"),
    [
        ("Metre", datetime.date(2026, 3, 4), "3/4"),
        ("Metre", datetime.date(2026, 8, 6), "6/8"),
        ("Metre", "04-Mar", "3/4"),
        ("Timing", datetime.date(2003, 1, 2), "1-2-3"),
        ("Timing", datetime.date(2003, 2, 1), "1-2-3"),
        ("Timing", datetime.date(2026, 7, 19), None),
    ],
)
def test_what_a_spreadsheet_turned_into_a_date_is_turned_back(tmp_path, column, cell, value):
    statement = read(workbook(tmp_path, ["Figure", "Dance", column], ["Giro", "Vals", cell]))
    assert statement.claims["move:vals/giro"].get(column.lower()) == value
    assert "line 2: the spreadsheet turned" in statement.notices[0]


@pytest.mark.parametrize(
    ("header", "cells", "span"),
    [
        (["Video"], ["https://youtu.be/aaaaaaaaaa1?t=42"], (42, None)),
        (["Notes"], ["See youtube.com/watch?v=aaaaaaaaaa1&t=1m5s."], (65, None)),
        (["Link", "Start", "End"], ["https://youtu.be/aaaaaaaaaa1", "0:35", "1:10"], (35, 70)),
        (["Link", "Start", "End"], ["https://youtu.be/aaaaaaaaaa1", "00:35:00", "01:10:00"], (35, 70)),
        (["Video", "Start"], ["https://youtu.be/aaaaaaaaaa1", "Closed hold"], (None, None)),
        (["Video"], ['=HYPERLINK("https://youtu.be/aaaaaaaaaa1?t=7","Watch")'], (7, None)),
    ],
)
def test_a_row_gives_its_figure_a_clip(tmp_path, header, cells, span):
    statement = read(workbook(tmp_path, ["Figure", "Dance", *header], ["Guapea", "Casino", *cells]))
    link = statement.claims[f"{VIDEO}\tTEACHES\tmove:casino/guapea"]
    assert (link.get("start_seconds"), link.get("end_seconds")) == span
    assert statement.claims[VIDEO]["url"] == "https://www.youtube.com/watch?v=aaaaaaaaaa1"


def test_a_clip_that_ends_before_it_starts_is_rejected_and_its_figure_kept(tmp_path):
    text = "Figure,Dance,Video,Start,End\nGuapea,Casino,https://example.org/a.mp4,1:10,0:35"
    statement = read(sheet(tmp_path, text))
    assert "line 2: The clip '1:10 to 0:35' does not end after it starts" in str(statement.rejections[0])
    assert statement.described() == {"move:casino/guapea"}


@pytest.mark.one_engine
def test_the_rows_order_is_kept_and_a_new_row_is_the_only_news(run, store, tmp_path):
    def ingest(*names):
        path = sheet(tmp_path, "Figure,Dance\n" + "".join(f"{name},Casino\n" for name in names))
        result = run("ingest", "syllabus", path, "--json").json
        moves = [node for node in nodes(store).values() if "row_order" in node]
        assert tuple(node["name"] for node in sorted(moves, key=lambda node: node["row_order"])) == names
        return result["updated"], result["notices"]

    ingest("Guapea", "Enchufla", "Al Medio")
    assert ingest("Basic", "Guapea", "Enchufla", "Al Medio") == (0, [])
    updated, [notice] = ingest("Basic", "Enchufla", "Guapea", "Al Medio")
    assert (updated, "new order" in notice) == (2, True)
