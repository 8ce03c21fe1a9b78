from hypothesis import given
from hypothesis import strategies as st

from course_utils.gradebook.standing import Status
from course_utils.intake.ledger import Entry, Fate
from course_utils.reports import tally
from course_utils.reports.class_report import class_report
from tests.reports.made_up import (
    BLANK,
    NO_ROOT,
    PERCENT,
    RIGHT,
    TWO_DAYS_LATE,
    Page,
    essay,
    exercise,
    student,
)


def report_of(standings, entries=()):
    return Page(class_report("An example", standings, list(entries)))


def ten_students():
    """Six miss exercise 2, three miss exercise 3 and one misses exercise 1."""
    return [
        student(
            n,
            exercise(1, PERCENT if n == 9 else RIGHT),
            exercise(2, NO_ROOT if n < 5 else BLANK if n == 5 else RIGHT),
            exercise(3, NO_ROOT if n < 3 else RIGHT),
        )
        for n in range(10)
    ]


def test_the_report_leads_with_what_to_reteach():
    page = report_of(ten_students())
    lead = page.between("What do I reteach on Monday?", "Before you return")
    first = lead.partition("Then")[0]
    assert first.startswith(" Start with “Section 2”")
    assert "6 of 10" in first and "Exercise 2" in first and "1 of them left" in first
    assert "5 were told: That is the squared distance." in lead
    assert "Then “Section 3” 3 of 10" in lead and "Section 1" not in lead


def test_an_exercise_that_nobody_could_do_may_itself_be_at_fault():
    assert "check the question" in report_of([student(n, exercise(1, NO_ROOT)) for n in range(5)]).text
    assert "check the question" not in report_of(ten_students()).text


def test_a_class_that_did_well_has_nothing_to_reteach():
    text = report_of([student(n, exercise(1, RIGHT)) for n in range(3)]).text
    assert "Nothing stands out" in text and "Nothing needs attention" in text


def test_one_poor_essay_among_the_unmarked_does_not_speak_for_the_class():
    standings = [student(n, essay(None if n else 0)) for n in range(12)]
    assert "Nothing stands out" in report_of(standings).text


def test_a_mistake_counts_each_student_once_and_names_them():
    listed = report_of(ten_students()).between("The commonest mistakes", "Scores")
    first, _, second = listed.partition("1 of 10 percent")
    assert "5 of 10 no_root" in first and "In Exercise 2; Exercise 3" in first
    assert [n for n in range(10) if f"Student {n:02}" in first] == [0, 1, 2, 3, 4]
    assert "Simulated Student 09" in second


def test_results_by_exercise_and_by_objective():
    page = report_of(ten_students())
    assert "class average 40% 4 full marks 5 known mistake 1 not attempted" in page.text
    weakest = "Aim 21 exercise 40% of the marks · 6 students under half Aim 3"
    assert page.between("weakest first ", "By exercise").startswith(weakest)


def test_exercises_without_points_still_show_what_was_hard():
    text = report_of([student(n, exercise(1, NO_ROOT, points=0), max_score=0) for n in range(2)]).text
    assert "Start with “Section 1”" in text


def test_work_that_was_not_graded_is_listed_and_is_never_a_zero():
    standings = [
        student(1, exercise(1, RIGHT), essay(3), flags=["a cell only waited"], **TWO_DAYS_LATE),
        student(2, exercise(1, RIGHT), essay(None, earlier_marks=["2 points"])),
        student(3, status=Status.NEEDS_ATTENTION, reason="the file is empty", faulty_files=["empty.ipynb"]),
        student(4, status=Status.NOT_SUBMITTED),
        student(5, status=Status.NOT_GRADED),
    ]
    entries = [
        Entry("empty.ipynb", Fate.ATTENTION, "sim003", "the file is empty"),
        Entry("stray.ipynb", Fate.ATTENTION, "", "nothing says whose it is"),
        Entry(".DS_Store", Fate.CLUTTER),
    ]
    page = report_of(standings, entries)
    to_do = page.between("Before you return", "Scores")
    for line in (
        "The file is emptySimulated Student 03",
        "1 file in the download to look at stray.ipynb",
        "1 submission not graded yet",
        "1 answer to mark Run course mark",
        "Earlier: 2 points",
        "2 days late Simulated Student 01",
        "A cell only waitedSimulated Student 01",
        "1 student handed in nothing Simulated Student 04",
    ):
        assert line.replace(" ", "") in to_do.replace(" ", "")
    assert "The 2 totals run from 2 to 5. Of these, 1 is provisional" in page.text
    assert all(entry.file in page.text for entry in entries)


def test_a_teams_notebook_is_queued_for_marking_once():
    team = [student(n, essay(None), marked_under="team-blue") for n in (1, 2, 3)]
    to_do = report_of(team).between("Before you return", "Scores")
    assert "1 answer to mark" in to_do and "team-blue" in to_do


def test_namesakes_stay_two():
    text = report_of([student(n, exercise(1, NO_ROOT), name="Simulated Twin") for n in (1, 2)]).text
    assert "Simulated Twin (sim001)" in text and "Simulated Twin (sim002)" in text


def test_a_class_with_nothing_graded_says_so():
    assert "too soon to say" in report_of([]).text


@given(st.lists(st.integers(-10, 120), min_size=1, max_size=20))
def test_every_total_falls_in_its_own_band(scores):
    bands = tally.distribution([student(1, exercise(1, RIGHT, points=1, score=s / 100)) for s in scores])
    wanted = [min(max(score, 0) // 10, 9) for score in scores]
    assert [band.count for band in bands] == [wanted.count(band) for band in range(10)]


def test_a_command_in_a_note_is_set_as_code():
    broken = student(
        1, status=Status.NEEDS_ATTENTION, reason="<b>*x*.ipynb is damaged; run `course grade 02`"
    )
    html = class_report("An example", [broken], [])
    assert "&lt;b&gt;*x*.ipynb is damaged; run <code>course grade 02</code>" in html


def test_an_excused_student_is_not_chased():
    excused = student(2, status=Status.NOT_SUBMITTED, excused=True)
    text = report_of([student(1, exercise(1, RIGHT)), excused]).text
    assert "2 students: 1 graded · 1 excused" in text and "handed in nothing" not in text


def test_skipped_practice_is_no_reason_to_reteach():
    standings = [
        student(n, exercise(1, BLANK, points=0), exercise(2, NO_ROOT if n < 3 else RIGHT)) for n in range(9)
    ]
    advice = report_of(standings).between("What do I reteach", "Before you return")
    assert "Start with “Section 2”" in advice and "Section 1" not in advice
