"""The page, by keyboard alone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests import tiny
from tests.marking.simulated import ESSAYS, MARKUP, STUDENTS, item_of, resubmit, served, shared
from tests.tiny import command_here

ADA, BOB, ZOE, WILL = STUDENTS


@pytest.fixture
def tabs(browser):
    """Opens a page in one browser profile. No script may fail, nor break the security policy."""
    context, errors = browser.new_context(viewport={"width": 1280, "height": 720}), []
    context.on("weberror", lambda error: errors.append(error.error))
    context.on("console", lambda said: "Content Security" in said.text and errors.append(said.text))

    def opened(address):
        page = context.new_page()
        page.goto(address)
        page.locator("#answer").wait_for()
        return page

    yield opened
    context.close()
    assert not errors


@pytest.fixture
def page(course, tabs):
    with served(course) as address:
        yield tabs(address)


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def saved(page):
    page.locator("#saved", has_text="Every mark").wait_for()


def whose(page):
    return next(s for s, essay in ESSAYS.items() if page.inner_text("#answer").startswith(essay[:5]))


def find(page, words):
    press(page, "/")
    page.keyboard.type(words)
    press(page, "Enter")


def test_ticks_comments_skip_undo_and_search(course, page):
    order = []
    for keys in ("1 2 c O k Enter", "s", "c ArrowDown Enter Escape 2 Enter", "Enter"):
        order.append(whose(page))
        press(page, keys)
    assert whose(page) == order[1] and len(set(order)) > 2
    saved(page)
    items = [item_of(course, student) for student in order]
    assert [(item.score, item.comment) for item in items] == [(2, "Ok"), (None, ""), (0.5, "Ok"), (0, "")]


def test_undo_and_the_way_back(course, page):
    first = whose(page)
    press(page, "1 Enter u")
    saved(page)
    assert whose(page) == first and item_of(course, first).score is None
    find(page, "zoe dowd")
    press(page, "t 9 Enter")
    expect(page.locator("#problem")).to_have_text("Type a score from 0 to 2.")
    press(page, "1 . 2 Enter ArrowLeft")
    find(page, "cherries")
    expect(page.locator("#state")).to_have_text("1.2 of 2")
    assert "Zoë" not in page.inner_text("body")
    press(page, "n")
    assert "Zoë O'Dowd" in page.text_content("#heading")
    saved(page)
    assert item_of(course, ZOE).score == 1.2


def test_students_text_is_inert_and_their_outputs_stand_beside_it(page):
    find(page, "bananas")
    assert MARKUP in page.inner_text("#answer") and page.evaluate("window.ran") is None
    expect(page.locator("#outputs")).to_contain_text("has 150 rows")
    for part in ("#outputs img", "#model", "#lines", "#save"):
        expect(page.locator(part)).to_be_in_viewport()


def test_the_rubric_is_edited_midway_and_the_edit_undone(course, page):
    first = whose(page)
    press(page, "1 Enter e 1")
    press(page, "Tab " * 8 + "Enter - 1 Tab N o Enter")
    saved(page)
    assert item_of(course, first).score == 1 and page.locator("#lines label").count() == 3
    press(page, "u")
    saved(page)
    assert item_of(course, first).score == 1.5 and page.locator("#lines label").count() == 2


def test_held_scores_are_settled_together_and_any_score_overruled(course, page):
    def held():
        saved(page)
        return {
            (i.score, i.needs_marking, i.by_person)
            for i in (item_of(course, s, "pair_test") for s in STUDENTS[2:])
        }

    press(page, "Enter Enter Enter Enter")
    expect(page.locator("#held")).to_contain_text("lacks this exercise")
    press(page, "g Enter")
    assert held() == {(0, False, False)} and page.is_visible("#finished")
    press(page, "u")
    assert held() == {(0, True, False)}
    press(page, "g 2 Enter")
    assert held() == {(2, False, True)}
    press(page, "[")
    find(page, "quill")
    press(page, "1 Enter")
    saved(page)
    assert item_of(course, ADA, "length_test").score == 1


def test_a_failed_save_stops_the_marker_until_it_is_saved(course, page):
    first = whose(page)
    page.route("**/marks?*", lambda route: route.abort())
    press(page, "1 Enter")
    page.locator("#failure").wait_for()
    press(page, "Enter Escape Escape 1")
    expect(page.locator("#failure")).to_be_visible()
    assert page.title().startswith("NOT SAVED") and item_of(course, first).score is None
    page.unroute("**/marks?*")
    press(page, "Tab Enter")
    saved(page)
    assert item_of(course, first).score == 1.5


def test_a_page_that_is_out_of_date_says_so_and_reloads(course, page):
    find(page, "apples")
    resubmit(course, ADA, "Apples again.")
    press(page, "1 Enter")
    expect(page.locator("#failure")).to_contain_text("changed since")
    with page.expect_navigation():
        press(page, "Tab Enter")
    saved(page)
    find(page, "again")
    expect(page.locator("#held")).to_contain_text("You gave 1.5")


def test_an_assistant_closes_the_tab_sends_a_file_and_a_conflict_is_settled(course, tabs):
    [(file, _)] = shared(course, "ann")
    page = tabs(file.as_uri())
    first = whose(page)
    press(page, "1 Enter")
    second = whose(page)
    press(page, "2 c H i")
    page.close()
    page = tabs(file.as_uri())
    assert (whose(page), page.input_value("#comment")) == (second, "Hi")
    with page.expect_download() as download:
        press(page, "Enter d")
    download.value.save_as(back := course.root / download.value.suggested_filename)
    assert page.evaluate("window.ran") is None

    tiny.mark(course, first, "why", 0.25)
    for said in ("1 saved; 1 for you to settle", "2 already in the gradebook"):
        assert said in command_here(course.root, "course", "mark", "90", "--merge", str(back))
    assert (item_of(course, second).score, item_of(course, second).comment) == (0.5, "Hi")
    with served(course) as address:
        page = tabs(address)
        find(page, ESSAYS[first][:5])
        press(page, "Tab Enter Enter")  # "Use ann's mark", then save
        saved(page)
    item = item_of(course, first)
    assert (item.score, item.marker, item.needs_marking) == (1.5, "ann", False)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_axe_finds_nothing(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.route("**/marks?*", lambda route: route.abort())
    steps = ["1", "e", "Escape /", "Escape ?", "Escape [", "g", "Enter"]
    for keys in steps if scheme == "light" else ["1", "[", "g Enter"]:
        press(page, keys)
        results = Axe().run(page)
        assert not results.violations_count, f"{keys}: {results.generate_report()}"
