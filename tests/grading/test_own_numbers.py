"""Questions on a student's own numbers: whose numbers count, what follows from a slip, and what is held."""

import csv
import shutil

import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.exercises import own_numbers
from course_utils.exercises.key import Key
from course_utils.export.grades import export_plain
from course_utils.gradebook.standing import Status
from course_utils.grading.whole_class import grade_class
from course_utils.intake.collect import collect
from course_utils.release.pipeline import release
from course_utils.reports.write import page_path, write_feedback
from tests.classroom import zipped
from tests.tiny import Work, answer, checks, hand_in, make_course, marks, standing_of, write_master

NAME = "95_own"
KEY = """
from course_utils.exercises import *

def draw(random):
    return {"sides": random.sample(range(11, 99), 3)}

KEY = [Exercise("sums", 1, [
    Value("squares", Numbers(), oracle=lambda sides: [s * s for s in sides],
          mistakes=[Mistake("doubled", "You doubled.", lambda sides: [2 * s for s in sides])]),
    Value("total", Number(), oracle=lambda sides: sum(s * s for s in sides),
          follows=Follows(["squares"], lambda squares, sides: sum(squares))),
], [], own_numbers=OwnNumbers(draw, lambda sides: [f"{s} times {s} is {s * s}." for s in sides]))]
"""
SOLUTION = "squares = [side**2 for side in sides]\ntotal = sum(squares)"


def cells(solution=SOLUTION):
    setup = f'from course_utils.notebook import connect, own_numbers\ncheck, hint, progress, grade = connect("{NAME}")'
    call = '("sums", squares, total)'
    return [
        new_markdown_cell("# Own"),
        new_code_cell(setup, metadata=marks("setup", locked=True)),
        new_code_cell('student_name = ""\nstudent_id = ""', metadata=marks("identity")),
        new_markdown_cell("### Exercise: squares"),
        new_code_cell('sides = own_numbers("sums")', metadata=marks("numbers", locked=True)),
        answer("sums", solution),
        checks("sums", 2, f"check{call}", f"grade{call}"),
    ]


@pytest.fixture
def course(sandbox, tmp_path, monkeypatch):
    monkeypatch.setattr(own_numbers, "VARIANTS", 200)
    make_course(tmp_path)
    write_master(tmp_path, NAME, cells())
    (tmp_path / "exercises" / f"{NAME}.py").write_text(KEY)
    return Course(tmp_path)


def sides_of(course, student_id):
    variants = Key(Course(course.root).master(NAME)).own["sums"].variants
    return variants.drawn[variants.place_of(student_id)][0]


def work(course, typed, numbers_of=None, squares=lambda sides: [s * s for s in sides], name=""):
    values = squares(sides_of(course, numbers_of or typed))
    notebook = Work(course, NAME).set("identity", f'student_name = "{name}"\nstudent_id = "{typed}"')
    return notebook.set("sums", f"squares = {values}\ntotal = {sum(values)}")


def graded(course, works=()):
    for student, notebook in dict(works).items():
        hand_in(course, student, notebook)
    grade_class(Course(course.root), NAME)
    return {student: standing_of(course, student, NAME).items[0] for student in course.students(NAME)}


def outcomes(items):
    return {student: "held" if item.needs_marking else item.score for student, item in items.items()}


@pytest.mark.slow
def test_one_slip_costs_once_and_a_classmates_answers_earn_nothing(course):
    items = graded(
        course,
        {
            "ann": work(course, " S 100", "s100"),
            "formula": Work(course, NAME).set("identity", "student_id = 4711"),
            "doubler": work(course, "s3", squares=lambda sides: [2 * s for s in sides]),
            "slipped": work(course, "s4", squares=lambda sides: [sides[0] ** 2, sides[1] ** 2, 7]),
            "made-up": work(course, "s5", squares=lambda sides: [1, 2, sides[2] ** 2]),
            "copier": work(course, "s6", "s100"),
            "blank": Work(course, NAME, solved=False),
        },
    )
    assert outcomes(items) == {
        "ann": 2,
        "formula": 2,
        "doubler": 1,
        "slipped": 1,
        "made-up": "held",
        "copier": "held",
        "blank": 0,
    }
    assert (
        items["doubler"].verdicts[0].mistake == "doubled"
        and "follows" in items["doubler"].verdicts[1].message
    )
    assert {student: item.fits for student, item in items.items() if item.fits} == {"copier": ["ann"]}
    assert (items["copier"].auto_score, items["made-up"].auto_score) == (0, 0)
    assert "would earn 2." in items["copier"].doubt and items["copier"].doubt.endswith("`ann`")
    assert "far off" in items["made-up"].doubt and "would be 1." in items["made-up"].doubt

    write_feedback(course, NAME)
    sides, page = sides_of(course, "s3"), page_path(course, NAME, "doubler").read_text()
    assert str(sides) in page and f"is {sides[0] ** 2}." in page and "You doubled." in page
    assert "Your numbers, for the ID s3" in page
    assert "ann" not in page_path(course, NAME, "copier").read_text().partition("<body>")[2].split()


def test_with_a_roster_an_id_counts_if_it_is_the_senders_or_near_it_and_unused(course, tmp_path):
    names = {
        "Ann": "s100200",
        "Bob": "s300400",
        "Cy": "s500600",
        "Di": "s500601",
        "Eve": "s700800",
        "Flo": "s900100",
    }
    (course.root / "roster.csv").write_text(
        "name,student_id\n" + "".join(f"{n} X,{i}\n" for n, i in names.items())
    )
    sent = {
        "Ann": work(course, "S100200"),
        "Bob": work(course, "s100200"),  # Ann's
        "Cy": work(course, "s500601"),  # near, but Di's, who sends nothing
        "Eve": work(course, "s708000"),  # a slip of the fingers
        "Flo": work(course, "", "s900100"),
    }
    files = {
        f"{name} X_{at}_assignsubmission_file/x.ipynb": bytes(w)
        for at, (name, w) in enumerate(sent.items(), 1)
    }
    collect(course, NAME, zipped(tmp_path / "in.zip", files))
    items = graded(course)
    assert outcomes(items) == {"ann-x": 2, "bob-x": "held", "cy-x": "held", "eve-x": 2, "flo-x": 2}
    assert "another student's" in items["bob-x"].doubt

    files["Eve X_4_assignsubmission_file/x.ipynb"] = bytes(work(course, "someone-else"))
    collect(course, NAME, zipped(tmp_path / "in.zip", files))
    assert "nor near it" in graded(course)["eve-x"].doubt


def test_with_no_roster_a_shared_id_holds_the_sender_and_not_its_owner(course):
    assert outcomes(graded(course, {"x": work(course, "s100"), "y": work(course, "s200")})) == {
        "x": 2,
        "y": 2,
    }
    hand_in(course, "s100", work(course, "s100"))
    hand_in(course, "z", work(course, "s200"))
    assert standing_of(course, "x", NAME).status is Status.NOT_GRADED
    assert outcomes(graded(course)) == {"s100": 2, "x": "held", "y": "held", "z": "held"}


def test_an_answer_that_changes_after_its_feedback_is_held(course):
    wrong = work(course, "s1", squares=lambda sides: [1, 2, 3])
    graded(course, {"ann": wrong, "bob": work(course, "s2")})
    write_feedback(course, NAME)
    items = graded(course, {"ann": work(course, "s1"), "bob": work(course, "s2").saved_by_colab()})
    assert outcomes(items) == {"ann": "held", "bob": 2} and "since feedback" in items["ann"].doubt


def test_it_is_the_value_that_must_not_change_wherever_it_is_set(course):
    def from_above(student_id, squares):
        notebook = work(course, student_id).set("sums", "squares = mine\ntotal = sum(mine)")
        return notebook.add("numbers", f"mine = {squares}")

    graded(course, {"ann": from_above("s1", [1, 2, 3]), "bob": work(course, "s2")})
    write_feedback(course, NAME)
    right = "[side**2 for side in sides]"
    again = {"ann": from_above("s1", right), "bob": from_above("s2", right)}
    assert outcomes(graded(course, again)) == {"ann": "held", "bob": 2}
    write_feedback(course, NAME)  # which must not make the late answer count as the first
    grade_class(course, NAME, force=True)
    assert outcomes(graded(course)) == {"ann": "held", "bob": 2}


def test_an_answer_that_arrives_after_the_working_for_its_id_went_to_anyone_is_held(course):
    graded(course, {"early": Work(course, NAME, solved=False).signed("s100")})
    write_feedback(course, NAME)
    items = graded(course, {"s100": work(course, "s100"), "late": work(course, "s2")})
    assert outcomes(items) == {"early": 0, "s100": "held", "late": 2}
    assert "gave the working" in items["s100"].doubt
    write_feedback(course, NAME)
    grade_class(course, NAME, force=True)
    assert outcomes(graded(course))["s100"] == "held"


def test_a_copy_shows_in_the_export_though_its_owner_hands_in_later(course):
    assert "no classmate" in graded(course, {"copier": work(course, "s6", "s100")})["copier"].doubt
    assert graded(course, {"ann": work(course, "s100")})["copier"].fits == ["ann"]
    export_plain(Course(course.root), [NAME], course.root / "grades.csv")
    rows = csv.DictReader((course.root / "grades.csv").read_text("utf-8-sig").splitlines())
    assert {row["student_id"]: row["similar_to"] for row in rows} == {"ann": "copier", "copier": "ann"}


def test_an_answer_that_was_recorded_and_now_fails_is_held(course):
    lost = work(course, "s1").set("sums", "squares = scratch\ntotal = sum(scratch)")
    assert outcomes(graded(course, {"ann": lost})) == {"ann": 0}
    lost["sums_test"]["outputs"] = [{"data": {"text/plain": "● Recorded\nThe form is fine."}}]
    assert "says Recorded" in graded(course, {"ann": lost})["ann"].doubt


def test_a_labelled_answer_is_read_by_its_labels_in_the_sandbox(course):
    key = course.root / "exercises" / f"{NAME}.py"
    key.write_text(KEY.replace("Numbers(),", "Numbers(entries=('a', 'b', 'c')),"))
    labelled = (
        "import pandas as pd\nsquares = (pd.Series(sides, list('ABC')) ** 2)[::-1]\ntotal = sum(squares)"
    )
    assert outcomes(graded(course, {"ann": work(course, "s1").set("sums", labelled)})) == {"ann": 2}


def test_a_lost_record_of_the_numbers_is_made_again_from_the_release(course):
    [done] = release(course, [NAME], new_numbers=True)
    record, released = course.folder("source", NAME, ".own-numbers.json"), done.notebook.read_text("utf-8")
    stored, notebook = record.read_bytes(), work(course, "s1")
    record.unlink()
    assert outcomes(graded(course, {"ann": notebook.delete("setup")})) == {"ann": 2}
    release(Course(course.root), [NAME])
    assert record.read_bytes() == stored

    record.unlink()
    shutil.rmtree(course.root / ".course-cache")
    done.notebook.write_text(released.replace(", term 1", ""), "utf-8")  # as version 2 wrote it
    with pytest.raises(CourseError, match="own-numbers.json is missing"):
        grade_class(Course(course.root), NAME, force=True)
    with pytest.raises(CourseError, match="own-numbers.json is missing"):
        release(Course(course.root), [NAME])


def test_wrong_work_with_no_set_up_cell_may_be_on_another_terms_numbers(course):
    earlier = work(course, "s1").set("sums", "squares = [121, 144, 169]\ntotal = 1").delete("setup")
    assert "set-up cell is gone" in graded(course, {"ann": earlier})["ann"].doubt


def test_marks_lost_on_numbers_that_they_were_shown_are_held(course):
    saved = work(course, "s1", "s9")
    saved["numbers"]["outputs"] = [{"data": {"text/plain": "Your numbers, for the ID s9\n`sides` is [1]"}}]
    computed = work(course, "", "s8").set("identity", "student_id = 's' + '8'")
    earlier = work(course, "s7")
    key = course.root / "exercises" / f"{NAME}.py"
    assert set(outcomes(graded(course, {"saved": saved, "computed": computed})).values()) == {"held"}
    key.write_text(KEY.replace("range(11, 99)", "range(12, 99)"))
    assert "other numbers" in graded(course, {"earlier": earlier})["earlier"].doubt


@pytest.mark.slow
def test_releasing_again_keeps_the_numbers_and_a_new_term_changes_them(course):
    def everyones():
        return [sides_of(course, f"s{number}") for number in range(20)]

    release(course, [NAME])
    before, key = everyones(), course.root / "exercises" / f"{NAME}.py"
    # For half of the students this mistake gives the right answer, so their numbers would not be drawn now.
    often_right = 'Mistake("odd", "", lambda sides: [s * s + sides[0] % 2 for s in sides]), '
    key.write_text(KEY.replace("mistakes=[", f"mistakes=[{often_right}"))
    release(Course(course.root), [NAME])
    assert everyones() == before
    release(Course(course.root), [NAME], new_numbers=True)
    assert all(now != then and now[0] % 2 for now, then in zip(everyones(), before, strict=True))

    hand_in(course, "ann", work(course, "s1"))
    with pytest.raises(CourseError, match="handed in on the present numbers"):
        release(Course(course.root), [NAME], new_numbers=True)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (
            "[2 * s for s in sides]",
            "[s**2 for s in sides]",
            "the right answer and doubled gave the same squares",
        ),
        ("random.sample(range(11, 99), 3)", "[random.randint(11, 99)] * 3", "two entries of squares tied"),
        ("sum(s * s for s in sides)", "sides[3]", "sums, total: a method fails on .*IndexError"),
    ],
)
def test_unfair_numbers_are_refused(course, old, new, cause):
    (course.root / "exercises" / f"{NAME}.py").write_text(KEY.replace(old, new))
    with pytest.raises(CourseError, match=cause):
        release(course, [NAME])


def test_every_variant_is_as_long_as_the_first(course):
    (course.root / "exercises" / f"{NAME}.py").write_text(KEY.replace("range(11, 99)", "range(3, 140)"))
    assert len({len(str(max(sides))) for [sides] in Key(course.master(NAME)).own["sums"].variants.drawn}) == 1


def test_a_solution_that_fails_for_one_student_is_refused(course):
    write_master(course.root, NAME, cells(f"{SOLUTION} + (sides == {sides_of(course, 's1')})"))
    with pytest.raises(CourseError, match="must work on any student's numbers"):
        release(Course(course.root), [NAME])


@pytest.mark.slow
def test_in_a_kernel_it_asks_for_an_id_and_notices_a_change(course, tmp_path):
    [done] = release(course, [NAME])
    setup = nbformat.read(done.notebook, as_version=4).cells[2].source
    show, check = 'sides = own_numbers("sums")', 'check("sums", {}, 1)'.format
    steps = {
        f"{setup}\n{show}": "need your student ID",
        check([1, 2, 3]): "need your student ID",
        f"student_id = 'S 1'\n{check([1, 2, 3])}": "not seen your numbers",
        show: f"for the ID s1\n`sides` is {sides_of(course, 's1')}",
        check([1, 2]): "should be a list of 3 items",
        f"student_id = 's1'\n{check([1, 2, 3])}": "Recorded",
        "student_id = 's2'\nprogress()": "0 of 1 checked exercises done\n△ Your ID has changed",
        f"student_id = 's2'\n{check([1, 2, 3])}": "ID has changed",
        f"{show}\nprogress()": "Not checked",
        f"{check([1, 2, 3])}  # as before": "Recorded",
        check([4, 5, 6]): "Recorded",
    }
    notebook = nbformat.v4.new_notebook(cells=[*map(new_code_cell, steps)])
    NotebookClient(notebook, kernel_name="python3", resources={"metadata": {"path": str(tmp_path)}}).execute()
    for cell, words in zip(notebook.cells, steps.values(), strict=True):
        assert words in cell.outputs[-1].data["text/plain"]
    warned = [cell.source for cell in notebook.cells if "same as before your student ID" in str(cell.outputs)]
    assert warned == [f"{check([1, 2, 3])}  # as before"]


def test_feedback_gives_no_working_for_a_classmates_numbers_or_another_terms(course):
    def has_working(student):
        write_feedback(Course(course.root), NAME)
        return " times " in page_path(course, NAME, student).read_text("utf-8")

    (course.root / "roster.csv").write_text("student_id,login\ns100,ann\ns777,bob\n")
    graded(course, {"ann": work(course, "s100"), "bob": work(course, "s100")})
    assert has_working("ann") and not has_working("bob")
    (course.root / "exercises" / f"{NAME}.py").write_text(KEY.replace("range(11, 99)", "range(12, 99)"))
    graded(course)
    assert not has_working("ann")
