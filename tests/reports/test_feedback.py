from dataclasses import replace

from course_utils.reports.feedback import feedback_page
from course_utils.student.checks.verdict import Outcome, Verdict
from tests.reports.made_up import BLANK, NO_ROOT, RIGHT, TWO_DAYS_LATE, WRONG, Page, essay, exercise, student


def page_of(standing):
    return Page(feedback_page("An example", standing))


def test_a_page_has_the_score_the_answer_the_mistake_the_section_and_the_comment():
    page = page_of(
        student(1, exercise(1, RIGHT), exercise(2, NO_ROOT), essay(2.5, comment="Say which units."))
    )
    assert "Your score 4.5 out of 7" in page.text
    assert "answer = 2 That is the squared distance. Section to reread: Section 2" in page.text
    assert "Because of the units. From your marker: Say which units." in page.text
    assert "em" in page.tags
    for absent in ("Section 1", "rovisional", "Your answer: e1"):
        assert absent not in page.text


def test_the_costliest_section_comes_first():
    page = page_of(student(1, exercise(1, WRONG, points=1), exercise(2, BLANK, points=4)))
    advice = page.between("What to go over first", "At a glance")
    assert advice.index("Section 2") < advice.index("Section 1")


def test_a_total_with_an_unmarked_answer_is_called_provisional():
    text = page_of(student(1, exercise(1, RIGHT), essay(None))).text
    assert "Provisional total 2 out of 5" in text
    assert "1 answer, worth 3 points, is still with the marker" in text
    assert "Your score" not in text and "0 / 3" not in text and "reread" not in text.lower()


def test_a_late_penalty_is_explained():
    text = page_of(student(1, exercise(1, RIGHT), penalty=0.4, **TWO_DAYS_LATE)).text
    assert "1.6 out of 2" in text and "2 days late" in text and "cost 0.4 points" in text


def test_nothing_is_worded_for_a_live_notebook():
    text = page_of(student(1, exercise(1, BLANK), exercise(2, WRONG))).text
    assert "No answer was found." in text
    assert "right yet" not in text and "run that cell" not in text


def test_each_part_gets_its_own_remark():
    text = page_of(student(1, exercise(1, replace(RIGHT, part="mean"), replace(NO_ROOT, part="spread")))).text
    assert "Part marks 1 / 2" in text
    assert "mean: right. ✗ spread: a known mistake. That is the squared distance." in text


def test_a_marker_who_gives_full_marks_overrules_the_diagnosis():
    text = page_of(student(1, exercise(1, NO_ROOT, score=2))).text
    assert "Full marks" in text and "squared" not in text


def test_what_is_for_the_instructor_or_may_hold_a_hidden_input_is_left_out():
    verdict = Verdict("answer", Outcome.WRONG, "Off.", detail="SECRET")
    item = exercise(1, verdict, doubt="SECRET", earlier_marks=["SECRET"], needs_marking=True)
    standing = student(1, item, flags=["SECRET"], repairs=["SECRET"], reason="SECRET")
    assert "SECRET" not in feedback_page("An example", standing)


def test_a_huge_answer_is_cut_and_says_so():
    text = page_of(student(1, essay(3, "x" * 1_000_000))).text
    assert len(text) < 12_000 and "990,000 more characters are not shown" in text


def test_skipped_practice_is_not_held_against_full_marks():
    text = page_of(student(1, exercise(1, RIGHT), exercise(2, BLANK, points=0))).text
    assert "1 of 1 exercise fully right. Well done. You skipped 1 practice exercise" in text
    assert "go over first" not in text and "to reread" not in text


def test_a_time_that_the_lms_did_not_give_is_not_mentioned():
    assert "unknown" not in page_of(student(1, exercise(1, RIGHT), due=TWO_DAYS_LATE["due"])).text
