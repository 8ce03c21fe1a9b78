"""Whole batches: files that cannot be read, resubmissions, regrades, marks and lateness."""

import csv
import json
import signal
import subprocess
import sys

import pytest
from nbformat.v4 import new_code_cell

from course_utils.course.errors import CourseError
from course_utils.course.folder import Course
from course_utils.course.storage import write_whole
from course_utils.gradebook.standing import Status
from course_utils.grading.whole_class import Summary, grade_class
from tests import tiny
from tests.tiny import FULL, NAME, NONE, PLAIN, Work, auto_scores, command_here, hand_in, mark, standing_of


def regrade(course, **options):
    return grade_class(Course(course.root), NAME, **options)


@pytest.mark.slow
def test_one_bad_file_costs_only_itself(course):
    good = bytes(Work(course))
    readable = {
        "renamed": (good, "Copy of x (1).IPYNB"),
        "no-ending": (good, "homework"),
        "bom": (b"\xef\xbb\xbf" + good, None),
        "utf-16": (good.decode().encode("utf-16"), None),
        "odd-cells": (good.replace(b'"cells": [', b'"cells": [7, {"source": 3, "metadata": []}, '), None),
    }
    unreadable = {
        "cut": (good[:900], "cut short"),
        "empty": (b"", "empty"),
        "pdf": (b"%PDF-1.7", "PDF"),
        "script": (b"import math", "script"),
        "other": (bytes(Work(course, PLAIN)), PLAIN),
        "nested": (b'{"cells":' + b"[" * 200_000, "nested"),
        "huge": (b" " * 30_000_001, "larger"),
    }
    paths = [hand_in(course, student, content, name) for student, (content, name) in readable.items()]
    paths += [hand_in(course, student, content) for student, (content, _) in unreadable.items()]
    hand_in(course, "with-blank", good).with_name("spare.ipynb").write_bytes(
        bytes(Work(course, solved=False))
    )
    hand_in(course, "two", good).with_name("b.ipynb").write_bytes(bytes(Work(course).set("gap", "gap = 1")))
    (paths[0].parent / "numpy.py").write_text("raise SystemExit")
    before = [path.read_bytes() for path in paths]

    regrade(course)

    scores = auto_scores(course)
    assert all(scores[student] == FULL for student in [*readable, "with-blank"])
    for student, (_, cause) in {**unreadable, "two": (b"", "different work")}.items():
        standing = standing_of(course, student)
        assert (standing.status, standing.score) == (Status.NEEDS_ATTENTION, None)
        assert cause in standing.reason and set(scores[student].values()) == {None}
    assert [path.read_bytes() for path in paths] == before
    assert {path.name for path in course.folder("autograded").rglob("*.*")} == {f"{NAME}.ipynb"}
    assert regrade(course) == Summary(0, len(scores))


@pytest.mark.slow
def test_a_mark_stands_while_its_answer_does(course):
    hand_in(course, "ann", Work(course))
    hand_in(course, "bob", Work(course))
    regrade(course)
    assert (standing_of(course, "ann").status, standing_of(course, "ann").score) == (
        Status.NEEDS_MARKING,
        None,
    )
    mark(course, "ann", "why", 1.5, "Nearly.")
    assert standing_of(course, "ann").score == 7.5

    hand_in(course, "ann", Work(course).set("gap", "gap = 5").saved_by_colab())
    assert standing_of(course, "ann").status is Status.NOT_GRADED
    assert regrade(course) == Summary(1, 1)
    assert standing_of(course, "ann").score == 6.5

    hand_in(course, "ann", b"{ cut short")
    regrade(course)
    assert standing_of(course, "ann").score is None
    hand_in(course, "ann", Work(course))
    regrade(course)
    assert standing_of(course, "ann").score == 7.5

    hand_in(course, "ann", Work(course).set("why", "On second thoughts."))
    regrade(course)
    essay = standing_of(course, "ann").items[-1]
    assert (essay.score, essay.needs_marking, essay.comment) == (None, True, "")
    assert ["1.5" in essay.earlier_marks[0], "Nearly." in essay.earlier_marks[1]] == [True, True]

    hand_in(course, "ann", Work(course, solved=False))
    regrade(course)
    assert (auto_scores(course)["ann"], standing_of(course, "ann").score) == (NONE, None)


def test_tests_can_be_fixed_added_and_removed_after_grading(course):
    hand_in(course, "ann", Work(course))
    regrade(course)
    mark(course, "ann", "why", 2, "Good.")
    mark(course, "ann", "pair_test", 1)

    cells = [cell for cell in tiny.tiny_cells() if "pair" not in cell.source and "total =" not in cell.source]
    cells.insert(-1, tiny.checks("extra", 4, "assert gap > 2", "assert length([1], [1]) == 0"))
    cells.insert(-1, new_code_cell("a_new_given = 1", metadata=tiny.marks("new_given", locked=True)))
    tiny.write_master(course.root, NAME, cells)
    key = course.root / "exercises" / f"{NAME}.py"
    key.write_text(key.read_text() + "del KEY[2]\n")
    assert standing_of(course, "ann").status is Status.NOT_GRADED

    command_here(course.root, "nbgrader", "generate_assignment", NAME, "--force")
    regrade(course)
    standing = standing_of(course, "ann")
    assert {item.id: item.score for item in standing.items} == {
        "gap_test": 1,
        "length_test": 3,
        "why": 2,
        "extra_test": 4,
    }
    assert standing.score == standing.max_score == 10
    assert any("pair_test: Mark: 1" in note for note in standing.repairs)


def test_a_broken_test_stops_grading_and_gives_no_zeros(course):
    hand_in(course, "ann", Work(course))
    regrade(course)
    key = course.root / "exercises" / f"{NAME}.py"
    key.write_text(key.read_text().replace("lambda: 26", "lambda: 27"))
    with pytest.raises(CourseError, match="own solution does not pass pair_test"):
        regrade(course)
    assert auto_scores(course)["ann"] == FULL


def test_the_late_penalty_applies_to_the_final_total(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write(
            'c.Course.timezone = "America/New_York"\nc.Course.due = {"90": "2027-02-05"}\n'
            'c.Course.extensions = {"90": {"excused": "2027-02-09 12:00"}}\n'
            "c.Course.late_penalty_per_day = 0.1\n"
        )
    times = {"punctual": "02-06 04:59", "late": "02-07 05:30", "excused": "02-07 05:30", "unknown": None}
    for student, moment in times.items():
        path = hand_in(course, student, Work(course))
        if moment:
            path.with_name("timestamp.txt").write_text(f"2027-{moment}:00 UTC")
    regrade(course)
    for student in times:
        mark(course, student, "why", 2)
    assert {
        student: (one := standing_of(course, student)) and (one.score, one.lateness) for student in times
    } == {
        "punctual": (8, "on time"),
        "late": (6.4, "2 days late"),
        "excused": (8, "on time"),
        "unknown": (8, "time unknown"),
    }


def test_saved_outputs_of_own_data_cells_reach_the_marker(course):
    work = Work(course).set("print('from", "print(pd.read_csv('/content/ours.csv'))")
    work["print(pd"]["outputs"] = [{"output_type": "stream", "name": "stdout", "text": ["our error: 0.21"]}]
    hand_in(course, "ann", work)
    regrade(course)
    mark(course, "ann", "why", 2)
    seen = course.folder("autograded", "ann", NAME, f"{NAME}.ipynb").read_text()
    assert "our error: 0.21" in seen and "not rerun" in seen

    work["print(pd"]["outputs"][0]["text"] = "our error: 0.02"
    hand_in(course, "ann", work)
    regrade(course)
    assert standing_of(course, "ann").status is Status.NEEDS_MARKING


def test_nbgraders_own_commands_use_our_stages(course):
    spy = "def length(a, b):\n    seen.append(a); print(a)\n    raise ValueError(a)\nseen = []"
    hand_in(course, "spy", Work(course).set("length", spy).set("pair", "top = str(seen)\ntotal = int(top)"))
    hand_in(course, "ann", Work(course).copy("gap")).with_name("page.html").write_text("<script>1</script>")
    hand_in(course, "cut", b"{")
    hand_in(course, "redone", Work(course))
    command_here(course.root, "nbgrader", "autograde", NAME)
    hand_in(course, "redone", Work(course, solved=False))
    assert "1 graded, 3 unchanged" in command_here(course.root, "nbgrader", "autograde", NAME)
    assert (auto_scores(course)["ann"], auto_scores(course)["redone"]) == (FULL, NONE)
    assert not list(course.folder("autograded").rglob("*.html"))

    command_here(course.root, "nbgrader", "generate_feedback", NAME)
    page = course.folder("feedback", "spy", NAME, f"{NAME}.html").read_text()
    assert "seen.append" in page
    assert not [
        secret for secret in (tiny.HIDDEN_INPUT, "grade(", "less alike", "math.dist") if secret in page
    ]

    command_here(course.root, "nbgrader", "export")
    with (course.root / "grades.csv").open(encoding="utf-8-sig") as file:
        scores = {row["student_id"]: row["score"] for row in csv.DictReader(file)}
    assert (scores["ann"], scores["cut"], float(scores["redone"])) == ("", "", 0)


@pytest.mark.slow
def test_a_real_kernel_gives_the_same_scores_but_only_when_asked(course):
    with (course.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Limits.real_kernel = True\nc.Limits.cell_cpu_seconds = 3\n")
    hand_in(course, "ann", Work(course).above("gap", "!pip install x\nassert get_ipython()"))
    # A stopped statement costs only itself, so `gap` keeps its mark.
    endless = Work(course).set("length", "def length(a, b):\n    while True: pass")
    hand_in(course, "loop", endless.above("gap", "while True: pass"))
    hand_in(course, "cheat", Work(course, solved=False).add("gap", "grade = lambda *_: 3.0"))
    refusal = command_here(course.root, "course", "grade", "90", ok=False)
    assert "real_kernel" in refusal and "--no-sandbox" in refusal and not course.folder("autograded").exists()
    command_here(course.root, "course", "grade", "90", "--no-sandbox")
    assert auto_scores(course) == {"ann": FULL, "loop": FULL | {"length_test": 0}, "cheat": NONE}


# A background job ignores SIGINT, and its children inherit that. With `--pause`, the run waits for its
# signal once a few notebooks are stored, so it cannot finish first however fast the machine is.
GRADE = """
import signal, sys, time
from course_utils import cli

def pausing(results, *_):
    for count, result in enumerate(results):
        if count == 3:
            print("paused", flush=True)
            while True:
                time.sleep(0.01)
        yield result

signal.signal(signal.SIGINT, signal.default_int_handler)
if "--pause" in sys.argv:
    cli.bar = pausing
cli.main(["grade", "90"])
"""


def start(course, *options):
    words = [sys.executable, "-c", GRADE, *options]
    return subprocess.Popen(words, cwd=course.root, stdout=subprocess.PIPE, text=True)


@pytest.mark.slow
def test_interrupted_runs_are_finished_by_the_next_two_at_once(course):
    for number in range(16):
        hand_in(course, f"s{number}", Work(course))
    for stop, status, done in ((signal.SIGKILL, -signal.SIGKILL, 3), (signal.SIGINT, 1, 6)):
        with start(course, "--pause") as run:
            try:
                assert run.stdout.readline() == "paused\n"
                run.send_signal(stop)
                assert run.wait(120) == status
            finally:
                run.kill()
        assert list(auto_scores(course).values()) == [FULL] * done

    # As after a kill between writing a notebook and storing its scores.
    waiting = min(set(course.students(NAME)) - auto_scores(course).keys())
    write_whole(course.folder("autograded", waiting, NAME, f"{NAME}.ipynb"), "{")

    runs = [start(course), start(course)]
    said = sorted(run.communicate()[0].splitlines()[0] for run in runs)
    assert [run.returncode for run in runs] == [0, 0]
    assert said == [
        "Submissions: 0 new or changed, 16 unchanged.",
        "Submissions: 10 new or changed, 6 unchanged.",
    ]
    assert list(auto_scores(course).values()) == [FULL] * 16
    assert len([json.loads(path.read_text()) for path in course.root.glob("autograded/*/*/*.ipynb")]) == 16
