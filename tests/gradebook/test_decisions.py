"""What a person decided stays, or waits for them with the earlier mark in view."""

import json
import sqlite3
from contextlib import closing

import pytest

from course_utils.course.folder import Course
from course_utils.formats import version_2
from course_utils.gradebook.final_standings import final_standings
from course_utils.gradebook.grader_record import Record
from course_utils.gradebook.standing import Status
from course_utils.gradebook.writing import open_gradebook, register
from course_utils.reports.write import write_feedback
from tests.classroom import LAB, PROJECT, ROSTER, give_mark, notebook, project, record_of, store

ADA = "kingada-11"


@pytest.fixture
def regrade(course, hand_in):
    """Stores what the grader found for Ada's answer, and returns her one item."""
    hand_in({"kingada_11_4_x.ipynb": notebook()})

    def run(answer="8", points=8, **changes):
        found = {"max_score": points, "work": answer, "digest": f"{answer} of {points}", **changes}
        store(course, {ADA: record_of(answer, **found)})
        return item_of(course)

    return run


def item_of(course):
    return final_standings(course, LAB)[0].items[0]


def mark(course, score, comment=""):
    with open_gradebook(course) as gradebook:
        give_mark(gradebook, course.master(LAB), ADA, item_of(course), score, comment)


@pytest.mark.parametrize(("answer", "overrule"), [("8", 0), ("0", 2), ("an essay", 5)])
@pytest.mark.parametrize("change", [{"points": 9}, {"work": "# done", "digest": "# done"}])
def test_a_mark_waits_in_view_and_comes_back(course, regrade, answer, overrule, change):
    regrade(answer)
    mark(course, overrule, "Copied.")
    for _ in range(2):
        item = regrade(answer, **change)
        assert item.needs_marking and f"Mark: {overrule} of 8 points" in item.earlier_marks
        assert item.comment == ("Copied." if "points" in change else "")
    report = write_feedback(course, LAB).report.read_text("utf-8")
    assert f"Mark: {overrule} of 8 points" in report and ("Copied." in report or item.comment)
    item = regrade(answer)
    assert (item.score, item.comment, item.needs_marking, item.earlier_marks) == (
        overrule,
        "Copied.",
        False,
        [],
    )


def test_a_comment_alone_waits_too(course, regrade):
    regrade("8")
    mark(course, None, "See me.")
    item = regrade("7")
    assert item.needs_marking and item.earlier_marks == ["Comment: See me.", "The answer was: 8"]


def test_an_overrule_that_a_person_gave_up_holds_no_later_answer(course, regrade):
    regrade("8")
    mark(course, 0)
    assert regrade("7").needs_marking and regrade("6").needs_marking
    mark(course, None)
    assert not regrade("6").needs_marking and not regrade("5").needs_marking
    assert regrade("8").score == 0 and regrade("6").needs_marking


def test_an_accepted_hold_stays_accepted_and_masks_nothing(course, regrade):
    assert regrade("3", doubt="It stopped at 0x7f01.").needs_marking
    mark(course, None)
    store(course, {ADA: Record(problem="the disk is full", try_again=True)})
    item = regrade("3", doubt="It stopped at 0x7f99.")
    assert (item.score, item.needs_marking, item.by_person) == (3, False, False)
    assert regrade("3", doubt="It stopped.", auto_score=4).needs_marking
    item = regrade("3", auto_score=8)
    assert (item.score, item.needs_marking) == (8, False)


def test_a_new_doubt_is_not_taken_for_accepted(course, regrade):
    regrade("3")
    assert regrade("3", doubt="It stopped.").needs_marking


def test_marks_come_back_with_an_exercise_that_was_only_released_without(course, regrade):
    regrade("8")
    mark(course, 1, "Copied.")
    path = course.master(LAB).path
    whole = json.loads(path.read_bytes())
    for edition in (whole | {"cells": whole["cells"][:1]}, whole):
        path.write_text(json.dumps(edition))
        with open_gradebook(course) as gradebook:
            register(gradebook, Course(course.root).master(LAB))
    assert final_standings(course, LAB)[0].status is Status.NOT_GRADED
    item = regrade("8")
    assert (item.score, item.comment) == (1, "Copied.")


def test_what_version_1_stored_shows_holds_and_is_restored(course, regrade):
    with_no_work = regrade("8", work="")
    note = "Mark: 0.5 (set aside: the answer or its points have changed; the answer was: 1)"
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db, db:
        db.execute("DROP TABLE course_set_aside")
        db.execute("CREATE TABLE course_earlier_mark (assignment, student, cell, note)")
        db.execute("INSERT INTO course_earlier_mark VALUES (?, ?, ?, ?)", [LAB, ADA, with_no_work.id, note])
        db.execute("UPDATE grade SET needs_manual_grade = 1")
    version_2.upgrade_grades(course)
    assert item_of(course).earlier_marks == [note]
    assert regrade("8", work="").needs_marking
    mark(course, 2)
    assert regrade("8", points=9).earlier_marks == [note, "Mark: 2 of 8 points"]
    assert regrade("8").score == 2


@pytest.mark.usefixtures("marked")
@pytest.mark.parametrize("sends_again", [False, True])
def test_a_teammates_resubmission_does_not_shake_off_an_overrule(course, hand_in, sends_again):
    (course.root / "roster.csv").write_text(ROSTER)

    def overrule(student, score):
        with open_gradebook(course) as gradebook:
            give_mark(gradebook, course.master(PROJECT), student, record_of("8", PROJECT).items[0], score)

    def team():
        return [each for each in final_standings(Course(course.root), PROJECT) if each.items]

    hand_in({"8-9 - Ada King - Jan 5, 2027 900 AM - x": project(8)}, PROJECT)
    overrule("ada-king-8", 0)
    hand_in({"7-9 - Bob Wu - Jan 6, 2027 900 AM - x": project(7)}, PROJECT)
    if sends_again:
        hand_in({"8-9 - Ada King - Jan 7, 2027 900 AM - x": project(7)}, PROJECT)
    assert [(each.score, each.items[0].earlier_marks[1][:7]) for each in team()] == [(None, "Mark: 0")] * 2
    overrule("bob-wu-7", 6)
    assert [each.score for each in team()] == [6, 6]
