"""A course that was stored at any version opens whole. Never regenerate a `stored_*` course: migrate it."""

import shutil
import sqlite3
from contextlib import closing

import pytest

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.export.grades import export_plain
from course_utils.formats.upgrade import upgrade
from course_utils.gradebook.answers_shown import answers_shown
from course_utils.gradebook.final_standings import final_standings
from course_utils.gradebook.grader_record import Record
from course_utils.grading.whole_class import grade_class
from course_utils.intake.ledger import Fate, entries
from course_utils.release.pipeline import release
from tests.conftest import ROOT
from tests.formats.commands import stored_week
from tests.tiny import NAME, Work, hand_in, standing_of


def upgraded(stored, tmp_path):
    root = shutil.copytree(ROOT / "tests" / stored, tmp_path / "course")
    (root / "nbgrader_config.py").write_text("")
    with closing(sqlite3.connect(root / "gradebook.db")) as gradebook:
        gradebook.executescript((root / "gradebook.sql").read_text())
    upgrade(root)
    return root


def test_marks_attempts_and_scores_survive_a_regrade(tmp_path):
    root = upgraded("stored_v1", tmp_path)
    for regrade in (False, True):
        if regrade:
            grade_class(Course(root), NAME, force=True, trusted=True)
        standing = standing_of(Course(root), "simulated1")
        gap, *_, essay = standing.items
        assert (standing.score, gap.verdicts[0].mistake, essay.comment) == (6.5, "no_root", "Say why.")
        assert "0.5" in essay.earlier_marks[0] and standing.submitted_at.hour == 10
        assert {entry.fate for entry in entries(Course(root), NAME)} == {Fate.GRADED, Fate.SUPERSEDED}


@pytest.mark.slow
def test_own_numbers_ticks_and_excuses_survive_a_regrade(tmp_path):
    root = upgraded("stored_v2", tmp_path)
    for regrade in (False, True):
        course = Course(root)
        for name in course.assignments if regrade else ():
            grade_class(course, name, force=True, trusted=True)
        standing = standing_of(course, "simulated1")
        essay = standing.items[-1]
        assert (standing.score, essay.score, essay.comment) == (6.25, 1.25, "Say why.")
        assert [told.good for told in essay.told] == [True, False] and "0.5" in essay.earlier_marks[0]
        assert standing_of(course, "simulated2").excused
        [own] = standing_of(course, "simulated1", "95_own").items
        assert (own.score, own.verdicts[0].mistake, own.doubt) == (1, "doubled", "")
        assert "[65, 83, 26]" in own.numbers[0]


def stored_marks(root):
    with closing(sqlite3.connect(root / "gradebook.db")) as gradebook:
        grades = "SELECT id, auto_score, manual_score, needs_manual_grade FROM grade"
        return set(gradebook.execute(grades)), set(
            gradebook.execute("SELECT id, manual_comment FROM comment")
        )


@pytest.mark.slow
def test_the_whole_week_upgrades_releases_and_regrades_with_equal_grades(sandbox, tmp_path):
    root = stored_week(tmp_path / "course")
    marks, numbers = stored_marks(root), {path: path.read_bytes() for path in root.glob("source/*/.own-*")}
    upgrade(root)
    course = Course(root)
    assert len(release(course, course.assignments)) == 7
    for name in course.assignments:
        assert grade_class(course, name, force=True).graded == 3

    export_plain(Course(root), course.assignments, tmp_path / "grades.csv")
    assert (tmp_path / "grades.csv").read_bytes() == (root / "grades.csv").read_bytes()
    assert stored_marks(root) == marks
    assert len(numbers) == 3 and all(path.read_bytes() == before for path, before in numbers.items())
    ticked = final_standings(Course(root), "01_knn_by_hand")[2].items[-1]
    assert [told.good for told in ticked.told] == [True, False] and "Give a reason" in ticked.comment


@pytest.mark.slow
def test_working_that_version_2_sent_out_cannot_be_handed_in(sandbox, tmp_path):
    root, name, student = stored_week(tmp_path / "course"), "01_knn_by_hand", "simulatedstudent01-7001"
    upgrade(root)
    for sender in (student, "newcomer"):
        hand_in(Course(root), sender, Work(Course(root), name).signed("sim001"))
    grade_class(Course(root), name)
    for sender in (student, "newcomer"):
        [own] = [item for item in standing_of(Course(root), sender, name).items if item.numbers]
        assert answers_shown(Course(root), name).came_before(sender, own) and own.needs_marking


def test_a_newer_format_is_refused():
    with pytest.raises(CourseError, match="newer release"):
        Record.from_json('{"format": 2}')
