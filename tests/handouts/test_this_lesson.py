"""The hand-outs of the lesson that comes with the course."""

import re

import pytest

from course_utils.course.create import init_course
from course_utils.course.folder import Course
from course_utils.course.master import Role
from course_utils.course.released_text import solutions_of
from course_utils.course.rubric import texts_of
from course_utils.exercises import Function
from course_utils.handouts.write import write_handouts
from tests.answers import NAMES, key_of
from tests.handouts.lesson import page, words

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    root = tmp_path_factory.mktemp("course")
    init_course(root)
    write_handouts(Course(root), root / "out")
    return root / "out"


@pytest.mark.parametrize("name", NAMES)
def test_a_page_has_every_exercise_and_no_secret(out, name):
    key, path = key_of(name), out / "solutions" / f"{name}.html"
    body = page(path)
    graded = [cell for cell in key.master.cells if cell.role in (Role.TEST, Role.WRITTEN)]
    assert len(body.select(".solved")) == len(graded)
    code = "".join(block.text for block in body.select("pre.solution"))
    answers = [cell for cell in key.master.cells if cell.role is Role.ANSWER]
    assert all(solution.strip() in code for cell in answers for solution in solutions_of(cell))
    assert len(body.select(".working")) == len(key.own)
    rubrics = [text for written in key.written.values() for text in texts_of(written.rubric) if text]
    text = words(path)
    assert [secret for secret in (*rubrics, "grade(", "BEGIN ") if secret in text] == []
    for part in (p for e in key.exercises.values() for p in e.parts if isinstance(p, Function)):
        shown = [each.text for each in body.select(".answer p code") if each.text.startswith(f"{part.name}(")]
        public = [digits(part.name + str(call)) for call in part.public]
        assert all(digits(call) in public for call in shown)


def digits(text):
    """`2.0` and NumPy's `2.` are both `2`."""
    return [float(number) for number in re.findall(r"(?<![\w.])\d+\.?\d*", text)]


def test_the_quiz_is_for_paper(out):
    text = words(out / "quiz/version-A.html")
    assert "10 minutes" in text and "Student ID" in text
    assert not re.search(r"_|`|\*|Python|cell", text)


def test_nothing_is_cut_off_on_a_phone(out, browser):
    too_wide = """() => [...document.querySelectorAll('html, body *')]
      .filter(part => part.clientWidth && part.scrollWidth > part.clientWidth + 1)
      .map(part => part.textContent.slice(0, 80))"""
    paths = sorted(out.rglob("*.html"))
    assert len(paths) > len(NAMES)
    with browser.new_page(viewport={"width": 390, "height": 844}) as tab:
        for path in paths:
            tab.goto(path.as_uri())
            assert tab.evaluate(too_wide) == [], path.name


@pytest.mark.parametrize("paper", ["A4", "Letter"])
def test_a_version_prints_on_one_side(out, browser, paper):
    tab = browser.new_page()
    complaints = []
    tab.on("console", lambda message: complaints.append(message.text))
    tab.goto((out / "quiz/version-A.html").as_uri())
    assert len(re.findall(rb"/Type /Page\b", tab.pdf(format=paper))) == 1
    assert complaints == []
    tab.close()
