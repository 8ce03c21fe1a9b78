"""A hurried instructor's slip costs no grade and no file."""

import pytest

from course_utils.course.errors import CourseError
from course_utils.export.grades import export_into, export_plain
from course_utils.gradebook.final_standings import final_standings
from tests.classroom import LAB, PROJECT, answers, make_course, notebook

pytestmark = pytest.mark.usefixtures("marked")

LATE = "Lab_aking_attempt_2027-02-09-10-00-00_work.ipynb"
ROSTER = "student_id,username,name,team\ns1,aking,Ada King,A\ns2,bwu,Bob Wu,A\n"


def extended(course, assignment, who):
    (course.root / "roster.csv").write_text(ROSTER)
    return make_course(
        course.root,
        f"c.Course.extensions = {{{assignment!r}: {{{who!r}: '2027-02-08'}}}}\n"
        "c.Course.late_penalty_per_day = 0.1",
    )


@pytest.mark.parametrize("who", ["aking", "AKing", "s1", "Ada King"])
def test_an_extension_finds_its_student_by_any_id_or_name(course, hand_in, who):
    hand_in({LATE: notebook(5)})
    ada = final_standings(extended(course, LAB, who), LAB)[0]
    assert (ada.lateness, ada.score) == ("1 day late", 4.5)


@pytest.mark.parametrize("who", ["s2", "A"])
@pytest.mark.parametrize(("assignment", "scores"), [(PROJECT, [4.5, 4.5]), (LAB, [5, None])])
def test_a_teammates_extension_counts_in_team_work_only(course, hand_in, assignment, scores, who):
    hand_in({LATE: notebook(5, assignment=assignment)}, assignment)
    assert [s.score for s in final_standings(extended(course, assignment, who), assignment)] == scores


@pytest.mark.parametrize(("who", "listed"), [("akign", True), ("s2", False)])
def test_the_export_lists_an_extension_that_fits_nobody(course, hand_in, tmp_path, who, listed):
    hand_in({LATE: notebook(5)})
    lines = export_plain(extended(course, LAB, who), [LAB], tmp_path / "out.csv").lines
    assert any(f"extension for {who!r}" in line for line in lines) == listed


def test_forgetting_into_leaves_the_gradebook_alone(course, hand_in, tmp_path):
    hand_in({LATE: notebook(5)})
    book = tmp_path / "gradebook.csv"
    book.write_text("Username,Lab 2\naking,\n")
    with pytest.raises(CourseError, match="--into"):
        export_plain(course, [LAB], book)
    assert book.read_text() == "Username,Lab 2\naking,\n"
    assert [export_plain(course, [LAB], tmp_path / "ours.csv").written for _ in range(2)] == [1, 1]
    with pytest.raises(CourseError, match=r"such as grades\.csv"):
        export_into(course, [LAB], book, tmp_path / "grades.xlsx")


def test_the_feedback_zip_is_not_taken_for_resubmissions(course, hand_in):
    folders = [f"{name}_{n}_assignsubmission_file" for n, name in enumerate(["Ada K", "Bob W", "Cy O"], 1)]
    hand_in({f"{folder}/work.ipynb": notebook(5) for folder in folders})
    with pytest.raises(CourseError, match="web page"):
        hand_in({f"{folder}_feedback.html": "<!doctype html><html></html>" for folder in folders})
    assert list(answers(course).values()) == ["5"] * 3
