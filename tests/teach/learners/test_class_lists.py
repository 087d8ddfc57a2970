from datetime import date

import openpyxl
import pytest

CLEAN = "Name,Age,Class,Restrictions\nZoë Ash,9,Juniors,no jumps; asthma\nBen Birch,34,Adults,\n"
BORN = date.today().year - 10


def imported(run, path, content, *more):
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return run("class", "import", path, *more, "--json")


def roll(run, *more):
    return [
        (each["name"], each["age_band"], each["restrictions"])
        for each in run("learner", "list", *more, "--json").json
    ]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.replace(",", "\t").encode("utf-16"),
        "Spring register\n\nFIRST NAME;Surname;age;Group;Injuries;Medical notes;Phone\nZoë;Ash;9 yrs;Juniors;no jumps;asthma;1\n;;;;;;\nBen;Birch;Adult;Adults;none;;2\n".encode(
            "cp1252"
        ),
        f"Student,DOB,Class,Restrictions\nZoë Ash,21/03/{BORN},Juniors,no jumps; asthma\nBen Birch,4 May 1990,Adults,-\n",
    ],
)
def test_a_list_as_people_save_it_gives_the_same_students(run, tmp_path, content):
    assert imported(run, tmp_path / "list.csv", content).json["created"] == 2
    assert roll(run) == [("Ben Birch", "adult", []), ("Zoë Ash", "child", ["no jumps", "asthma"])]
    assert [name for name, *_ in roll(run, "--class", "juniors")] == ["Zoë Ash"]
    assert imported(run, tmp_path / "again.csv", CLEAN).json["unchanged"] == 2


def test_totals_paperwork_and_parents_are_not_taken_for_students_details(run, tmp_path):
    sheet = (
        "Name,Age,Class,Medical consent,Terms & conditions,Health insurance no.,Medical notes,Max load\n"
        "Zoë Ash,9,Juniors,Yes,accepted,12345,asthma,n/a\nBen Birch,8,Juniors.,,,,,\nTotal,2,,,,,,\n"
    )
    report = imported(run, tmp_path / "list.csv", sheet).json
    assert (report["rejected"], report["classes"]) == (0, ["Juniors"])
    assert roll(run) == [("Ben Birch", "child", []), ("Zoë Ash", "child", ["asthma"])]
    assert "Medical consent" in report["notices"][0]
    refused = imported(run, tmp_path / "list.csv", "Name (student),Name (parent)\nCy Wu,Pat Wu\n")
    assert "'Name (parent)' would be read as the student's own. Head it 'Parent'" in refused.err


def test_each_tab_is_a_class_and_two_emmas_stay_two(run, tmp_path):
    book = openpyxl.Workbook()
    for tab in ("Monday", "Friday"):
        for row in (["Name", "Email"], ["Emma", "x"], ["Ben Birch", "y"]):
            (book[tab] if tab in book else book.create_sheet(tab)).append(row)
    book.save(tmp_path / "register.xlsx")
    for created in (3, 0):
        report = run("class", "import", tmp_path / "register.xlsx", "--json").json
        assert (report["created"], report["rejected"], report["classes"]) == (
            created,
            0,
            ["Monday", "Friday"],
        )
    assert "neither read nor stored: Email" in report["notices"][0]
    assert "More than one learner is called 'Emma'" in run("learner", "edit", "Emma", "--age", 8).err


def test_a_second_import_updates_by_id_and_lifts_no_restriction(run, tmp_path):
    imported(run, tmp_path / "a.csv", "ID,Name,Age,Restrictions\n7,Zoe,12,left knee\n")
    assert imported(run, tmp_path / "a.csv", "ID,Name,Age,Restrictions\n7,Zoe Ash,13,\n").json["updated"] == 1
    assert roll(run) == [("Zoe Ash", "teen", ["left knee"])]


def test_bad_rows_are_named_and_the_rest_is_loaded(run, tmp_path):
    rows = "Name,Age,Max load\nAl,9,\nBo,tall,\n,8,\nCy,9,5\nAl,9,\nDi,-4,\n"
    report = imported(run, tmp_path / "list.csv", rows, "--class", "Monday").json
    assert report["created"] == 1 and [each["line"] for each in report["rejections"]] == [3, 4, 5, 6, 7]
    for content, words in (
        ("Name\n", "No student"),
        ("a,b\n1,2\n", "no header"),
        ("Name,Timing\nWhisk,123\n", "syllabus"),
    ):
        assert words in imported(run, tmp_path / "bad.csv", content).err
