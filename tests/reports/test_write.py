from dataclasses import replace
from urllib.parse import quote

import nbformat
import pytest
from traitlets.config import Config

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.gradebook.standing import Status
from course_utils.reports import write
from tests.reports.made_up import RIGHT, exercise, student

NAME = "01_example"


@pytest.fixture
def course(tmp_path):
    (folder := tmp_path / "source" / NAME).mkdir(parents=True)
    cells = [nbformat.v4.new_markdown_cell("# An example")]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), folder / "work.ipynb")
    return Course(tmp_path, Config())


@pytest.fixture
def standings(monkeypatch):
    standings = [
        student(1, exercise(1, RIGHT)),
        student(2, exercise(1, RIGHT), student_id="no #2"),
        student(3, status=Status.NEEDS_ATTENTION, reason="the file is empty"),
        student(4, status=Status.NOT_SUBMITTED),
    ]
    monkeypatch.setattr(write, "final_standings", lambda *_: standings)
    return standings


def pages_in(course):
    return {path.parts[-3]: path.read_text("utf-8") for path in course.root.glob(f"feedback/*/{NAME}/*.html")}


def test_all_who_handed_in_get_a_page_to_which_the_report_links(course, standings):
    written = write.write_feedback(course, NAME)
    assert written == write.Written(3, course.root / "reports" / f"{NAME}.html")
    assert set(pages_in(course)) == {"sim001", "no #2", "sim003"}
    for student_id in pages_in(course):
        assert f'href="../feedback/{quote(student_id)}/{NAME}/work.html"' in written.report.read_text("utf-8")


def test_no_stale_page_survives_and_nothing_else_is_removed(course, standings):
    write.write_feedback(course, NAME)
    kept = [course.root / "feedback/sim001" / name for name in (f"{NAME}/notes.pdf", "02_other/work.html")]
    for path in (*kept, course.root / "feedback/sim001" / NAME / "old name.html"):
        path.parent.mkdir(exist_ok=True)
        path.write_text("earlier")
    standings[0] = replace(standings[0], status=Status.NEEDS_ATTENTION, items=[], reason="the file is empty")
    del standings[1]
    write.write_feedback(course, NAME)
    assert len(list(course.root.glob(f"feedback/*/{NAME}/*.html"))) == 2
    assert "could not be graded" in pages_in(course)["sim001"]
    assert all(path.is_file() for path in kept)


def test_one_student_can_be_chosen_without_touching_the_others(course, standings):
    assert write.write_feedback(course, NAME, ["sim001"]).pages == 1
    assert write.write_feedback(course, NAME, ["sim003"]).pages == 1
    assert set(pages_in(course)) == {"sim001", "sim003"}
    with pytest.raises(CourseError, match="sim999"):
        write.write_feedback(course, NAME, ["sim999"])
