"""Ticks, typed scores and rubric edits, through regrades and beside Formgrader."""

import pytest

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.exercises.key import Key
from course_utils.gradebook.writing import open_gradebook
from course_utils.marking.forms import Changes
from course_utils.marking.server import OutOfDate
from course_utils.release.audit import audit, require_no_leak
from course_utils.release.build import build_release
from course_utils.reports.write import page_path, write_feedback
from tests import tiny
from tests.marking.simulated import RUBRIC, STUDENTS, Marker, edit_key, item_of, regrade, resubmit, work_of
from tests.tiny import NAME, hand_in

pytestmark = pytest.mark.slow
ADA, BOB, ZOE, WILL = STUDENTS
NEW_LINE = {
    "id": "abc",
    "points": -0.5,
    "looks_for": "rambles",
    "has": "Be brief.",
    "lacks": "Nice and short.",
}


def feedback(course, student):
    write_feedback(Course(course.root), NAME)
    return page_path(course, NAME, student).read_text("utf-8")


def test_a_mark_is_nbgraders_own_and_the_student_is_told_each_line(course):
    Marker(course).give(ADA, [1, 0], comment="Close.")
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade("why", NAME, NAME, ADA)
        assert (grade.manual_score, grade.needs_manual_grade) == (1.5, False)
        assert gradebook.find_comment("why", NAME, NAME, ADA).manual_comment == "Close."
    page = feedback(course, ADA)
    assert "You linked distance to likeness." in page and "Give an example." in page
    assert "Your example helps." not in page and "less alike" not in page


def test_a_rubric_edit_moves_ticked_scores_and_no_typed_one(course):
    marker = Marker(course)
    for student in (ADA, BOB):
        marker.give(student, [1, 0])
    marker.give(ZOE, [1, 0], typed=1.5)
    tiny.mark(course, BOB, "why", 1)
    for points in (1, 0.25):  # the first is the very score that was typed in Formgrader
        marker.make_worth(points, 0.5)
    assert [item_of(course, student).score for student in (ADA, BOB, ZOE)] == [0.25, 1, 1.5]
    assert item_of(course, ZOE).told and not item_of(course, BOB).told


def test_an_added_line_says_nothing_of_earlier_answers_and_stays_once_ticked(course):
    marker = Marker(course)
    marker.give(ADA, [1, 1])
    before = marker.question()["lines"]
    marker.edit([*before, NEW_LINE])
    marker.give(BOB, [0, 0, 1])
    assert len(item_of(course, ADA).told) == 2
    bobs = item_of(course, BOB)
    assert (bobs.score, bobs.told[-1].text, bobs.told[-1].good) == (0, "Be brief.", False)
    with pytest.raises(OutOfDate, match="cannot be removed"):
        marker.edit(before)


def test_ticks_are_set_aside_with_their_answer_and_come_back_at_todays_worth(course):
    Marker(course).give(ADA, [1, 0])
    resubmit(course, ADA, "Another answer.")
    marker = Marker(course)
    assert (
        not marker.answer(ADA)["mark"]["ticks"] and "Mark: 1.5 of 2 points" in marker.answer(ADA)["earlier"]
    )
    marker.give(ADA, [0, 1])
    marker.make_worth(1, 0.5)
    resubmit(course, ADA)
    item = item_of(course, ADA)
    assert (item.score, [line.good for line in item.told]) == (1, [True, False])


def test_a_mark_for_an_answer_that_has_changed_waits_beside_the_new_one(course):
    marker = Marker(course)
    resubmit(course, ADA, "Another answer.")
    with pytest.raises(OutOfDate, match="changed since"):
        marker.give(ADA, [1, 1], comment="Good.")
    item = item_of(course, ADA)
    assert item.score is None and "You gave 2" in item.earlier_marks[0] and not item.comment


def test_a_mark_from_formgrader_is_not_overwritten_unseen(course):
    marker = Marker(course)
    tiny.mark(course, ADA, "why", 1)
    with pytest.raises(OutOfDate, match="marked elsewhere"):
        marker.give(ADA, [1, 1])
    assert (item_of(course, ADA).score, item_of(course, ADA).needs_marking) == (1, True)
    Marker(course).give(ADA, typed=1.0)
    assert not item_of(course, ADA).needs_marking


def test_sending_a_mark_again_does_no_harm(course):
    marker = Marker(course)
    for change in [marker.change(ADA, [1, 1], comment="Good.")] * 2:
        marker.session.save(Changes(changes=[change]))
    assert (item_of(course, ADA).score, item_of(course, ADA).needs_marking) == (2, False)


def test_marks_given_while_the_class_is_graded_are_kept(course):
    marker = Marker(course)

    def marking_meanwhile(results, *_):
        for result, student in zip(results, STUDENTS, strict=True):
            marker.give(student, [1, 0])
            yield result

    regrade(course, force=True, progress=marking_meanwhile)
    assert [item_of(course, student).score for student in STUDENTS] == [1.5] * 4


def test_the_key_can_be_reordered_reworded_and_reweighted(course):
    marker = Marker(course)
    marker.give(ADA, [1, 0])
    marker.edit([line | {"lacks": "Edited here."} for line in marker.question()["lines"]])
    changed = """[Criterion(1, "gives an example", lacks="Give an example."),
        Criterion(1, "says far rows are not much alike", has="New words.")]"""
    edit_key(course, RUBRIC, changed)
    assert item_of(course, ADA).score == 1.5  # and so not stale
    regrade(course, BOB)
    item = item_of(course, ADA)
    assert (item.score, [line.text for line in item.told]) == (1, ["Edited here.", "New words."])


def test_a_plain_rubric_is_ticked_and_stays_hidden(course):
    edit_key(course, RUBRIC, '["2 points: a full reason.", "1 point: half a reason.", "Be kind."]')
    marker = Marker(course)
    assert [line["level"] for line in marker.question()["lines"]] == [True, True]
    assert marker.question()["notes"] == ["Be kind."]
    marker.give(ADA, [0, 1])
    assert item_of(course, ADA).score == 1 and "a reason" not in feedback(course, ADA)


def test_release_checks_the_points_and_the_words_for_students(course):
    edit_key(course, "Criterion(0.5", "Criterion(1")
    key = Key(course.master(NAME))
    with pytest.raises(CourseError, match="rubric of why gives out 2.5 points"):
        audit(key)
    release = build_release(key)
    release.cells[0].source += "You linked distance to likeness."
    with pytest.raises(CourseError, match="give away the rubric"):
        require_no_leak(key, release)


def test_a_teams_work_is_marked_once(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write('c.Course.team_assignments = ["90"]\n')
    hand_in(course, BOB, work_of(course, ADA))
    (course.folder("submitted", BOB, NAME) / "timestamp.txt").write_text("2027-02-05 23:00:00 UTC")
    (course.folder("submitted", ADA, NAME) / "timestamp.txt").write_text("2027-02-04 23:00:00 UTC")
    regrade(course, ADA, BOB)
    marker = Marker(course)
    assert len(marker.question()["answers"]) == 3
    marker.give(ADA, [1, 1])
    assert item_of(course, ADA).score == item_of(course, BOB).score == 2
