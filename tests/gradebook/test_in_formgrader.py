"""Holds, earlier marks and the buttons, in a real Formgrader."""

import pytest

from course_utils.course.folder import Course
from course_utils.gradebook.standing import Status
from course_utils.gradebook.writing import open_gradebook
from course_utils.grading.whole_class import grade_class
from tests import tiny
from tests.jupyterlab import jupyterlab
from tests.tiny import NAME, Work, hand_in, mark, standing_of

pytestmark = pytest.mark.slow

ESSAY = (
    "The **error** is $\\frac{1}{n}\\sum_i [y_i \\ne \\hat y_i]$:\n\n| K | error |\n|--|--:|\n| 11 | 0.048 |"
)
SETTINGS = """
c.Course.team_assignments = ["90"]
c.Course.due = {"90": "2027-02-05"}
c.CourseDirectory.db_url = "sqlite:///gradebook.db"
"""
PENALTY = "c.Course.late_penalty_per_day = 0.1\n"


def test_a_marker_settles_holds_and_presses_the_buttons(browser, tmp_path):
    course = tiny.make_course(tmp_path / "What is this?", SETTINGS + PENALTY)
    (course.root / "roster.csv").write_text("student_id,team\nann,Team 1\nbob,Team 1\ncut,\n")
    work = Work(course).set("why", ESSAY).delete("### Exercise: pair", "pair", "pair_test")
    hand_in(course, "team1", work)
    grade_class(course, NAME, trusted=True)
    mark(course, "team1", "gap_test", 0)
    hand_in(course, "team1", work.below("gap", "# <b>done</b>")).with_name("timestamp.txt").write_text(
        "2027-02-05 23:00:00 America/Los_Angeles"
    )
    hand_in(course, "cut", b"%PDF", "work.pdf")
    grade_class(course, NAME, trusted=True)
    with open_gradebook(course) as gradebook:
        submission = gradebook.find_submission_notebook(NAME, NAME, "team1").id

    with jupyterlab(course.root, env={"PATH": tiny.environment()["PATH"]}) as lab:
        page = lab.visit(browser, "lab")  # which sets the cookies that Formgrader needs
        page.goto(f"{lab.address}formgrader/submissions/{submission}/")
        page.wait_for_function("document.querySelector('input#gap_test').placeholder == 1")
        assert page.get_by_text("Mark: 0 of 1 point").is_visible()
        assert page.locator(".nbgrader_cell math mfrac").is_visible()
        assert page.locator(".nbgrader_cell td").all_inner_texts() == ["11", "0.048"]
        page.screenshot(path=tmp_path / "holds.png", full_page=True)
        resolve = page.locator(".mark-graded:visible")
        assert resolve.count() == 2  # the changed answer and the doubt, but not the essay
        for cell in ("gap_test", "pair_test"):
            button = page.locator(f".nbgrader_cell:has(input#{cell}) .mark-graded")
            button.click()
            button.wait_for(state="hidden")
        mark(course, "team1", "why", 2, "A **good** use of $\\sqrt{x^2}$.")
        grade_class(Course(course.root), NAME, force=True, trusted=True)
        standing = standing_of(course, "ann")
        assert (standing.status, standing.score) == (Status.GRADED, 5.4)
        assert [item.by_person for item in standing.items] == [False, False, False, True]

        def press(button, student):
            page.goto(f"{lab.address}formgrader/manage_submissions/{NAME}")
            page.locator("tr", has_text=student).locator(f"td.{button} a").click()
            return page.locator(".modal-body").text_content()

        def feedback():
            assert "Traceback" not in press("generate-feedback", "team1")
            return [course.folder("feedback", s, NAME, f"{NAME}.html").read_text() for s in ("ann", "bob")]

        assert all("Handing in late cost" in text for text in feedback())
        config = course.root / "nbgrader_config.py"
        config.write_text(config.read_text().replace(PENALTY, ""))
        assert not any("Handing in late cost" in text for text in feedback())
        said = press("autograde", "cut")
        assert "the file is a PDF" in said and "Traceback" not in said
        page.goto(course.folder("feedback", "ann", NAME, f"{NAME}.html").as_uri())
        assert page.locator(".comment math msqrt").is_visible()
        page.screenshot(path=tmp_path / "feedback.png", full_page=True)
    assert [path.name for path in tmp_path.iterdir() if path.suffix != ".png"] == [course.root.name]
