from playwright.sync_api import expect

from api.access.tokens import Tokens
from tests.graphs import sheet


def test_a_sign_in_link_works_once_and_signing_out_ends_its_token(studio, page, services):
    link = f"{studio.url}/#signin={Tokens(services.state).sign_in_code()}"
    page.goto(link)
    expect(page.get_by_role("link", name="Students")).to_be_visible()
    assert "signin" not in page.url
    secret = page.evaluate("localStorage.getItem('dancekg.token')")

    page.get_by_role("button", name="Menu").click()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert page.evaluate("localStorage.length") == 0
    page.goto(link)
    expect(page.get_by_role("alert")).to_contain_text("used already")
    studio.check()

    for token in (secret, studio.secrets["reader"]):
        expect(page.get_by_role("alert")).to_be_visible()
        page.get_by_label("Token").fill(f" {token} ")
        with page.expect_response("**/graphql") as answer:
            page.get_by_role("button", name="Sign in").click()
        assert answer.value.status == (401 if token == secret else 200)
    expect(page.get_by_role("link", name="Map", exact=True)).to_be_visible()
    expect(page.get_by_role("link", name="Students")).to_have_count(0)
    assert all("401" in error for error in studio.errors)
    studio.errors.clear()


def test_search_works_by_keyboard_and_forgives_a_typo(studio, page, run, tmp_path):
    run("ingest", "syllabus", sheet(tmp_path))
    studio.open("#/nowhere")
    expect(page.get_by_text("This link leads nowhere")).to_be_visible()

    page.keyboard.press("/")
    page.keyboard.type("natral turn waltz")
    expect(page.get_by_role("option").first).to_contain_text("Natural Turn")
    studio.check()
    page.keyboard.press("Enter")
    expect(page).to_have_url(f"{studio.url}/#/move/move:waltz/natural-turn")


def test_a_sheet_with_no_style_is_still_on_the_home_page_and_the_map(studio, page, run, tmp_path):
    run("ingest", "syllabus", sheet(tmp_path, "Figure,Followed by\nBox,Underarm Turn\nUnderarm Turn,Box\n"))
    studio.open("#/")
    expect(page.get_by_role("region", name="Moves without a style").get_by_role("link")).to_have_count(2)
    page.get_by_role("link", name="Map", exact=True).click()
    expect(page.locator("canvas")).to_have_attribute("data-settled", "2")
