"""A teacher's first sitting, from an empty graph, with nothing but her own sheet, song and videos."""

import re

from playwright.sync_api import expect

from api.access.tokens import Tokens
from motion.formats.arrays import write_npz
from motion.music.synthesis import Piece
from tests.graphs import sheet
from tests.motion.feedback import injected_faults as inject
from tests.motion.pose.studio import solo, write_video
from tests.motion.synthetic import dance

# Levels and transitions, and no prerequisites.
SHEET = """Our studio's waltz syllabus

Figure;Dance;Level;Timing;Followed by
Closed Change;Waltz;Newcomer;123;Natural Turn, Reverse Turn, Whisk
Natural Turn;Waltz;Newcomer;123 123;Closed Change, Natural Turn
Reverse Turn;Waltz;Newcomer;123 123;Closed Change, Whisk, Telemark
Whisk;Waltz;Bronze;123;Chassé from Promenade
Chassé from Promenade;Waltz;Bronze;12&3;Natural Turn
Telemark;Waltz;Gold;123;Natural Turn
"""
STUDENT = "Student A"


def test_from_a_spreadsheet_to_the_drill_that_mends_a_fault(studio, page, services, tmp_path):
    (song := tmp_path / "Our waltz.wav").write_bytes(Piece(88, 3, "AB").wav())
    figure = dance(seed=1, counts=8, bpm=100, fps=20)
    (reference := tmp_path / "My whisk.npz").write_bytes(write_npz(figure))
    attempt = inject.misplaced(figure, first=5, limb="left arm", bearing=0, length=2).motion
    video = write_video(tmp_path / "phone.mp4", solo(attempt.joints), fps=20)

    def follow(name):
        page.get_by_role("link", name=name, exact=True).first.click()

    def press(name):
        page.get_by_role("button", name=name, exact=True).first.click()

    def find(text):
        studio.pick("Search", text)
        expect(page.get_by_role("heading", level=1)).to_have_text(re.compile(text, re.IGNORECASE))

    # She opens the link that the server printed, and imports her spreadsheet.
    page.goto(f"{studio.url}/#signin={Tokens(services.state).sign_in_code()}")
    expect(page.get_by_text("No styles yet")).to_be_visible()
    studio.check()
    follow("Import your syllabus")
    studio.drop("Drop a syllabus", sheet(tmp_path, SHEET))
    expect(page.get_by_role("region", name="New")).to_contain_text("Telemark")
    studio.check()
    press("Import")
    expect(page.get_by_role("region", name="What changed")).to_be_visible()

    # She sees what can follow a figure, and why.
    follow("Moves")
    waltz = page.get_by_role("link", name="Waltz 6 moves")
    expect(waltz).to_be_visible()
    studio.check()
    waltz.click()
    expect(page.get_by_role("region", name="Bronze").get_by_role("link")).to_have_count(2)
    studio.check()
    find("whisk")
    followers = page.get_by_role("region", name="What can follow").get_by_role("link")
    expect(followers).to_contain_text(["Chassé from PromenadeThe syllabus studio.csv allows it after Whisk."])
    follow("Add a recording")
    studio.drop("Drop a recording of Whisk", reference)
    press("Import")
    expect(page.get_by_role("region", name="What changed")).to_be_visible()
    find("whisk")
    expect(page.locator("canvas[data-drawn]")).to_be_visible()
    studio.check()

    # She gets a 45-minute lesson that leads a student to it.
    follow("Students")
    press("Add a student")
    page.get_by_label("Name").fill(STUDENT)
    page.get_by_label("Load ceiling").fill("55")
    studio.check()
    press("Add")
    page.get_by_role("link", name=STUDENT).click()
    press("Mark what they know already")
    known = page.get_by_role("dialog")
    known.get_by_label("Style").select_option(label="Waltz")
    known.get_by_label("Every figure up to").select_option("Newcomer")
    press("Mark as known")
    expect(known).to_have_count(0)
    find("whisk")
    follow("Plan a lesson")
    page.get_by_label("For", exact=True).select_option(label=STUDENT)
    lesson = page.get_by_role("list", name="Items of lesson 1")
    expect(page.get_by_text("45 of 45 minutes")).to_be_visible()
    expect(page.get_by_role("article").get_by_role("link", name=STUDENT)).to_be_visible()
    items = lesson.get_by_role("heading").all_inner_texts()
    assert "Whisk" in items and "Telemark" not in " ".join(items)
    loads = [int(text.lstrip("≈")) for text in lesson.get_by_role("img", name="Load").all_inner_texts()]
    assert len(loads) == len(items) and max(loads) <= 55
    studio.check()

    # She drops in a song, and gets a routine at his level.
    follow("Routines")
    studio.drop("Drop a song", song)
    page.get_by_role("combobox", name="Style").select_option(label="Waltz")
    page.get_by_role("combobox", name="Level").select_option("Newcomer")
    press("Make a routine")
    figures = page.get_by_role("region", name="Count sheet").get_by_role("link")
    expect(figures.nth(3)).to_be_visible()
    assert set(figures.all_inner_texts()) <= {"Closed Change", "Natural Turn", "Reverse Turn"}
    studio.check()

    # She drops in his phone video, and sees on which count he went wrong, with the drill that mends it.
    find("whisk")
    follow("Check a video")
    page.get_by_role("combobox", name="Student").select_option(label=STUDENT)
    studio.drop("Drop the student's video", video)
    studio.check()
    press("Compare")
    fault = page.get_by_role("region", name="What to fix").get_by_role("button", name="left arm").first
    fault.click(timeout=120_000)
    expect(page.get_by_role("slider", name="Position")).to_have_attribute(
        "aria-valuetext", re.compile("Count [56] of 8")
    )
    expect(page.get_by_role("region", name="What mends it")).to_contain_text("Freeze and check")
    studio.check()

    # The drill is in his next lesson, and the video in his record.
    follow("Plan the next lesson")
    expect(lesson).to_contain_text("Freeze and check")
    follow("Students")
    page.get_by_role("radio", name="Progress").check()
    expect(page.get_by_role("table")).to_contain_text("Whisk")
    studio.check()
    follow(STUDENT)
    expect(page.get_by_role("heading", level=1)).to_have_text(STUDENT)
    studio.check()


def test_every_view_has_an_empty_state_that_reads_in_the_dark(studio, page):
    page.emulate_media(color_scheme="dark")
    for view in (
        "search",
        "explore",
        "planner",
        "students",
        "choreography",
        "feedback",
        "import",
        "edit",
        "review",
        "jobs",
    ):
        studio.open(f"#/{view}")
        expect(page.get_by_role("heading", level=1)).to_be_visible()
        expect(page.locator(".waiting")).to_have_count(0)
        expect(page.get_by_role("alert")).to_have_count(0)
        studio.check()
