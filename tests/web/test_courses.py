from playwright.sync_api import expect

from ingest.syllabus.feed import starter_feed


def test_a_teacher_spares_an_injury_and_teaches_a_course(studio, services):
    services.ingest(starter_feed())
    page = studio.open("#/students")
    dialog = page.get_by_role("dialog")

    def press(name, role="button"):
        page.get_by_role(role, name=name, exact=True).first.click()

    press("Add a student")
    dialog.get_by_label("Name").fill("Ana")
    dialog.get_by_label("Restrictions").fill("sprained ankle")
    expect(dialog.get_by_text("Rest: ankles.")).to_be_visible()
    press("Add")
    page.get_by_role("link", name="Ana").click()
    press("Check sprained ankle")
    dialog.get_by_label("Go gently").select_option("Ankles")
    expect(dialog.get_by_role("status")).to_contain_text("Go gently: ankles.")
    expect(dialog.get_by_role("status")).not_to_contain_text("Rest")
    studio.check()
    press("Confirm")
    expect(page.get_by_text("Confirmed")).to_be_visible()

    press("Lessons", "link")
    # The student's page has a Style too, and stays until the planner has loaded.
    expect(page.get_by_role("combobox", name="Target move")).to_be_visible()
    page.get_by_label("Style").select_option(label="Waltz")
    studio.pick("Target move", "Natural Turn")
    expect(page.get_by_role("heading", name="Natural Turn (Waltz)")).to_be_visible()
    press("A course", "radio")
    page.get_by_label("Up to", exact=True).select_option("Newcomer")
    page.get_by_label("For", exact=True).select_option(label="Ana")
    expect(page.get_by_text("Left out for a restriction: Natural Spin Turn.")).to_be_visible()

    press("Your songs")
    dialog.get_by_label("Title").fill("Our waltz")
    dialog.get_by_label("Beats a minute").fill("86")
    press("Add the song")
    expect(dialog.get_by_role("button", name="Remove Our waltz")).to_be_visible()
    press("Close")
    expect(page.get_by_text("Your songs that fit: Our waltz (86).")).to_be_visible()
    press("Change the lesson's shape")
    dialog.get_by_role("button", name="Remove The hold").click()
    studio.check()
    press("Save the shape")
    expect(page.get_by_role("heading", name="The hold")).to_have_count(0)

    press("Save")
    page.wait_for_url("**/#/planner/plan:*")
    press("Mark the lesson")
    dialog.get_by_label("Left Foot Closed Change").select_option("Not yet")
    studio.check()
    press("Record for 1 student")
    expect(page.get_by_text("2 marks recorded.")).to_be_visible()
    press("Plan the rest again")
    expect(page.get_by_text("It has not stuck yet")).to_be_visible()
    studio.check()
    press("Print")
    expect(page.frame_locator(".planner-page").locator("section")).to_have_count(8)
