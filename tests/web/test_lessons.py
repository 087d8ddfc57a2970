import json
import zipfile

from playwright.sync_api import expect

from ingest.syllabus.feed import syllabus_feed
from tests.graphs import SYLLABUS, sheet

LIFT = "<b>Star</b> Lift,Waltz,Bronze,123,,Whisk,Spin Turn,,\n"


def test_a_teacher_follows_a_student_and_edits_a_lesson(studio, services, tmp_path):
    services.ingest(syllabus_feed(sheet(tmp_path, SYLLABUS + LIFT), services.catalogue()))
    page = studio.open("#/students")

    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).click()

    press("Import a class list")
    studio.drop(
        "Drop a class list", sheet(tmp_path, "Name,Age,Class\nAna,30,Tuesday\nBen,15,Tuesday\n", "list.csv")
    )
    press("Import 2 students")
    expect(page.get_by_text("2 students added")).to_be_visible()

    press("Progress", "radio")
    page.get_by_label("Style").select_option(label="Waltz")
    page.get_by_role("button", name="Ben, Closed Change: not begun").press("ArrowUp")
    page.keyboard.press("Enter")
    press("Record")
    expect(page.get_by_role("button", name="Ana, Closed Change: 75, known")).to_be_focused()
    studio.check()

    press("Ana", "link")
    expect(page.get_by_text("What it needs is learned: Closed Change.").first).to_be_visible()
    studio.pick("Move to reach", "star lift")
    expect(page.locator(".students-path b a")).to_have_text(["Natural Turn", "Spin Turn", "<b>Star</b> Lift"])
    studio.check()

    press("Plan towards it", "link")
    page.get_by_role("spinbutton", name="Minutes").fill("60")
    expect(page.get_by_text("60 of 60 minutes")).to_be_visible()
    problems = page.locator(".planner-problems li")
    expect(problems).to_have_text(["<b>Star</b> Lift is a lift, and needs the teacher's approval."])
    press("Approve <b>Star</b> Lift")
    expect(problems).to_have_count(0)
    page.get_by_role("button", name="Move Spin Turn earlier").press("Enter")
    page.keyboard.press("Enter")
    expect(problems).to_have_text(["Spin Turn needs Natural Turn first."])
    expect(page.get_by_role("button", name="Move Spin Turn earlier")).to_be_focused()
    press("Edit Warm-up")
    minutes = page.get_by_role("dialog").get_by_label("Minutes")
    minutes.fill(str(int(minutes.input_value()) + 5))
    press("Done")
    expect(problems.last).to_have_text("The lesson takes 65 minutes, 5 over its 60.")
    studio.check()
    press("Save")
    page.wait_for_url("**/#/planner/plan:*")
    page.reload()
    expect(problems).to_have_count(2)
    page.emulate_media(media="print")
    expect(page.get_by_role("button")).to_have_count(0)
    expect(page.get_by_role("heading", name="Recap")).to_be_visible()
    page.emulate_media(media="screen")

    press("Remove Recap")
    press("Ana", "link")
    with page.expect_download() as download:
        press("Export")
    record = json.loads(zipfile.ZipFile(download.value.path()).read("record.json"))
    assert (record["learner"]["name"], len(record["practice"]), len(record["plans"])) == ("Ana", 1, 1)
    press("Erase")
    press("Erase for good")
    expect(page.locator(".students-cards b")).to_have_text(["Ben"])
    studio.check()
    page.go_back()
    expect(page.get_by_role("alert")).to_have_text("That plan was deleted, or is another teacher's.")
    press("All plans", "link")
    expect(page.get_by_text("No plans yet")).to_be_visible()
    expect(page.get_by_text("are not saved yet")).to_have_count(0)
