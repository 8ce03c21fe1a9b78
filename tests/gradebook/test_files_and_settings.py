"""The gradebook's file, times of handing in, and the settings that name assignments."""

import shutil
from datetime import UTC, datetime

import pytest

from course_utils.course.errors import CourseError
from course_utils.gradebook.database import advice_for_formgrader
from course_utils.gradebook.final_standings import final_standings
from course_utils.gradebook.lateness import submitted_at
from course_utils.gradebook.writing import open_gradebook
from course_utils.intake.collect import collect
from course_utils.intake.ledger import Receipt
from tests.classroom import LAB, PROJECT, grade, make_course, notebook, zipped


@pytest.mark.slow
@pytest.mark.parametrize("name", ["What is this?", "week%20one"])
def test_a_folders_name_is_no_url(tmp_path, name):
    course = make_course(tmp_path / "courses" / name)
    collect(course, LAB, zipped(tmp_path / "d.zip", {"kingada_11_4_x.ipynb": notebook(5)}))
    with open_gradebook(course):
        grade(course)
    assert [each.score for each in final_standings(course, LAB)] == [5]
    assert list(course.root.parent.iterdir()) == [course.root]
    advised = make_course(course.root, advice_for_formgrader(course).rpartition(": ")[2])
    assert advised.db_url and not advice_for_formgrader(advised)
    assert [each.score for each in final_standings(advised, LAB)] == [5]


def test_an_empty_gradebook_is_refused_once_work_has_been_graded(course, hand_in):
    hand_in({"kingada_11_4_x.ipynb": notebook(5)})
    (course.root / "gradebook.db").touch()
    assert "only collected" in final_standings(course, LAB)[0].reason
    shutil.copytree(course.folder("submitted"), course.folder("autograded"))
    for use in (lambda: final_standings(course, LAB), lambda: open_gradebook(course).__enter__()):
        with pytest.raises(CourseError, match="0 bytes.*backup"):
            use()
    assert (course.root / "gradebook.db").read_bytes() == b""


@pytest.mark.parametrize(
    ("text", "hour"),
    [
        ("2015-02-02 14:58:23.000000 America/Los_Angeles\n", 22),
        ("2015-02-02 14:58:23 UTC", 14),
        ("2015-02-02 14:58:23 CET", 13),
        ("2015-02-02 14:58:23 +0200", 12),
        ("2015-02-02T14:58:23Z", 14),
        ("2015-02-02 2:58:23 PM", 14),
        ("2015-02-02 14:58:23 Middle/Earth", None),
        ("yesterday", None),
    ],
)
def test_nbgraders_timestamps(tmp_path, text, hour):
    (tmp_path / "timestamp.txt").write_text(text)
    assert submitted_at(tmp_path, Receipt()) == (hour and datetime(2015, 2, 2, hour, 58, 23, tzinfo=UTC))


@pytest.mark.parametrize("name", ["6", "06", PROJECT])
def test_team_work_is_named_like_any_assignment(tmp_path, name):
    course = make_course(tmp_path, f"c.Course.team_assignments = [{name!r}]")
    assert (course.is_team_work(PROJECT), course.is_team_work(LAB)) == (True, False)


def test_only_the_default_may_name_team_work_that_the_course_lacks(course, tmp_path):
    shutil.rmtree(course.folder("source", PROJECT))
    assert not course.is_team_work(LAB)
    with pytest.raises(CourseError, match="No assignment starts with '7'"):
        make_course(tmp_path / "other", "c.Course.team_assignments = ['7']").is_team_work(LAB)
