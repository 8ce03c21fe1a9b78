"""What holds for both kinds of page: text stays text, nothing is loaded, and they fit a phone."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from playwright.sync_api import expect

from course_utils.gradebook.standing import Status
from course_utils.intake.ledger import Entry, Fate
from course_utils.reports.class_report import class_report
from course_utils.reports.feedback import feedback_page
from tests.reports.made_up import NO_ROOT, RIGHT, Page, essay, exercise, student

PIECES = [
    "<script>",
    "</pre>",
    "<img src=x onerror=f()>",
    '" onclick="',
    "</title>",
    "`",
    "*a",
    "<!--",
    "{{ 1 }}",
]


def pages_full_of(text):
    verdict = replace(NO_ROOT, part=text, message=text, mistake=text)
    labels = dict.fromkeys(("title", "section", "objective", "answer", "error", "comment", "doubt"), text)
    items = exercise(1, verdict, RIGHT, **labels), essay(None, text, earlier_marks=[text])
    graded = student(1, *items, name=text, flags=[text], repairs=[text])
    ungraded = student(2, student_id=text, status=Status.NEEDS_ATTENTION, reason=text, cause=text)
    report = class_report(text, [graded, ungraded], [Entry(text, Fate.ATTENTION, "", text)], {text: text})
    return [feedback_page(text, graded), feedback_page(text, ungraded), report]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join))
def test_text_stays_text(text):
    for page in map(Page, pages_full_of(text)):
        assert not {"script", "img"} & set(page.tags)
        assert not [name for name in page.attributes if name.startswith(("on", "src", "style"))]
    assert text in Page(pages_full_of(text)[0]).text


@pytest.fixture
def phone(browser):
    page = browser.new_page(viewport={"width": 360, "height": 740})
    yield page
    page.close()


def test_pages_are_styled_under_their_policy_and_fit_a_phone(phone, tmp_path):
    complaints = []
    phone.on("console", lambda message: complaints.append(message.text))
    for at, html in enumerate(pages_full_of("unbroken" * 30)):
        (path := tmp_path / f"{at}.html").write_text(html, encoding="utf-8")
        phone.goto(path.as_uri())
        phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
        assert phone.evaluate("getComputedStyle(document.querySelector('.lead')).borderRadius") == "8px"
        assert phone.evaluate("document.documentElement.scrollWidth") <= 360
    assert not complaints


def test_a_students_matrix_and_code_fit_a_phone(phone):
    matrix = (
        "               predicted sound  predicted damaged\n"
        "truly sound                 84                 23\n"
        "truly damaged                4                 74"
    )
    code = "my_precision = my_matrix.loc['truly damaged', 'predicted damaged'] / my_matrix.to_numpy().sum()"
    item = exercise(1, NO_ROOT, answer=code, numbers=[matrix], working=["74 / 97"])
    phone.set_content(feedback_page("An example", student(1, item)))
    phone.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    for text in ("predicted sound", "my_precision"):
        assert phone.locator("pre", has_text=text).evaluate("pre => pre.scrollWidth <= pre.clientWidth"), text
    expect(phone.locator(".own-numbers pre")).to_have_css("white-space", "pre")


def test_the_policy_would_stop_a_script(phone, tmp_path):
    html = pages_full_of("text")[0].replace("</main>", "<script>document.title = 'ran'</script></main>")
    (path := tmp_path / "page.html").write_text(html, encoding="utf-8")
    phone.goto(path.as_uri())
    assert phone.title() == "Feedback: text"


def test_the_report_on_600_is_no_longer_than_on_12(phone):
    heights = []
    for size in (12, 600):
        standings = [student(n, exercise(1, NO_ROOT if n % 2 else RIGHT), essay(None)) for n in range(size)]
        phone.goto("about:blank")
        phone.set_content(class_report("An example", standings, []))
        heights.append(phone.evaluate("document.documentElement.scrollHeight"))
    assert heights[1] <= heights[0]
