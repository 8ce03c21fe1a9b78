import re
import subprocess

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.exercises import shared
from course_utils.release.build import build_release
from course_utils.student.checks.verdict import Outcome
from course_utils.student.knn.drill_problems import KINDS, pose
from course_utils.student.knn.drills import drills, read_number
from course_utils.student.knn.mistakes import MISTAKES
from tests.answers import key_of
from tests.conftest import ROOT
from tests.jupyterlab import errors

seeds = st.integers(0, 2**32)
every_kind = pytest.mark.parametrize("kind", KINDS)


def from_the_screen(question, table):
    """The right answer and the notebooks' own named mistakes, from only what a student is shown."""
    table = np.array(table)
    if "distance" in question:
        answer = ((table[0] - table[1]) ** 2).sum() ** 0.5
        return answer, {mistake.id: mistake.method(*table) for mistake in shared.DISTANCE_MISTAKES}
    if found := re.search(r"z-score of (\d+)", question):
        values, at = table[0], list(table[0]).index(int(found[1]))
        answer = (values[at] - values.mean()) / values.std()
        return answer, {mistake.id: mistake.method(values)[at] for mistake in shared.Z_SCORE_MISTAKES}
    name, label = re.search(r"What is the ([a-z ]+?)(?: of class (\d))?,", question).groups()
    at = int(label or 0)
    answer, mistakes = {
        "accuracy": (table.trace() / table.sum(), shared.ACCURACY_MISTAKES),
        "error rate": (1 - table.trace() / table.sum(), shared.ERROR_MISTAKES),
        "precision": (table[at, at] / table[:, at].sum(), shared.PRECISION_MISTAKES),
        "recall": (table[at, at] / table[at].sum(), shared.RECALL_MISTAKES),
    }[name]
    inputs = [*shared.labels_behind(table), *([at] if label else [])]
    return answer, {mistake.id: mistake.method(*inputs) for mistake in mistakes}


@every_kind
@given(seed=seeds)
def test_the_answer_is_right_and_no_named_mistake_gives_it(kind, seed):
    problem = pose(kind, np.random.default_rng(seed))
    answer, mistakes = from_the_screen(problem.question, problem.table)
    for decimals in (3 if kind == "metrics" else 2, 4, 12):
        assert problem.verdict(round(answer, decimals)).outcome is Outcome.RIGHT
        for name, result in mistakes.items():
            verdict = problem.verdict(round(float(result), decimals))
            assert (verdict.mistake, verdict.message) == (name, MISTAKES[name])
    assert problem.verdict(answer + 0.02).outcome is not Outcome.RIGHT


@every_kind
@given(seed=seeds)
def test_the_working_ends_in_an_answer_that_is_accepted(kind, seed):
    problem = pose(kind, np.random.default_rng(seed))
    last_number = problem.working[-1].split()[-1].removesuffix(".")
    assert problem.verdict(read_number(last_number)).outcome is Outcome.RIGHT


@every_kind
def test_the_numbers_are_fresh(kind):
    random = np.random.default_rng(0)
    assert len({pose(kind, random).table.to_csv() for _ in range(30)}) >= 28


@pytest.mark.parametrize(
    ("text", "number"),
    [("3", 3), (" .5 ", 0.5), ("2.", 2), ("−1.25", -1.25), ("+0,75", 0.75), ("3 / 4", 0.75), ("75 %", 75)],
)
def test_numbers_are_read_as_people_type_them(text, number):
    assert read_number(text) == number


@pytest.mark.parametrize("text", ["", "-", "1/0", "nan", "inf", "2**3", "1+1", "abs(1)", "1.2.3", "9" * 400])
def test_anything_else_is_not_a_number(text):
    assert read_number(text) is None


@pytest.mark.slow
@given(st.text() | st.text("0123456789.,/-% "))
def test_no_text_upsets_the_reader(text):
    number = read_number(text)
    assert number is None or np.isfinite(number)


def test_the_working_is_offered_only_after_a_number_has_been_tried():
    panel = drills(seed=1)
    for text in ("", "<b>no idea</b>"):
        panel.box.value = text
        panel.check.click()
        panel.show.click()
        assert "Type one number" in panel.feedback.value
        assert (panel.show.disabled, panel.working.value) == (True, "")
    panel.box.value = str(panel.problem.mistakes["no_root"])
    assert MISTAKES["no_root"] in panel.feedback.value
    assert panel.working.value == ""
    panel.show.click()
    assert panel.problem.working[-1] in panel.working.value


def test_new_numbers_start_afresh():
    panel = drills("z-scores", seed=1)
    before = panel.question.value
    panel.box.value = "100"
    panel.show.click()
    panel.new.click()
    assert panel.question.value != before
    assert (panel.box.value, panel.feedback.value, panel.working.value) == ("", "", "")
    assert panel.show.disabled


def test_a_problem_counts_once_and_only_if_solved_before_the_working():
    panel = drills("metrics", seed=2)
    panel.box.value = f"{panel.problem.answer:.3f}".replace(".", ",")
    panel.check.click()
    assert panel.solved == 1
    assert "Right" in panel.feedback.value and "not in a code cell" in panel.feedback.value
    panel.new.click()
    panel.box.value = "-1"
    panel.show.click()
    panel.box.value = f"{panel.problem.answer:.3f}"
    assert "Right" in panel.feedback.value
    assert panel.solved == 1


def test_an_unknown_kind_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="'distances', 'z-scores', 'metrics', not 'votes'"):
        drills("votes")


@pytest.mark.slow
def test_the_drills_work_on_colabs_versions(colab_python):
    script = (
        "from course_utils.student.knn.drills import KINDS, drills\n"
        "panel = drills(seed=3)\n"
        "for panel.kind.value in KINDS:\n"
        "    panel.box.value = f'{panel.problem.answer:.3f}'\n"
        "    panel.show.click()\n"
        "    print(panel.solved, 'The working' in panel.working.value)\n"
    )
    run = subprocess.run([colab_python, "-B", "-c", script], cwd=ROOT, capture_output=True, text=True)
    assert (run.stdout, run.stderr) == ("1 True\n2 True\n3 True\n", "")


@pytest.mark.slow
def test_a_student_drills_in_jupyterlab(run_in_lab):
    cells = build_release(key_of("04_practice")).cells
    page = run_in_lab([cell for cell in cells if cell.id == "setup" or cell.source == "drills()"])
    panel = page.locator(".jp-OutputArea .widget-vbox")
    box, show = panel.get_by_label("Answer"), panel.get_by_role("button", name="Show the working")

    def solve(asking):
        question = panel.locator("b", has_text=asking).inner_text()
        rows = [row.split("\t")[1:] for row in panel.locator("tr").all_inner_texts()[1:]]
        return from_the_screen(question, np.array(rows, dtype=int))

    answer, mistakes = solve("Euclidean distance")
    assert show.is_disabled()
    box.press_sequentially(f"{mistakes['no_root']:g}")
    panel.get_by_role("button", name="Check").click()
    panel.get_by_text(MISTAKES["no_root"]).wait_for()
    show.click()
    panel.get_by_text("Take the root").wait_for()
    panel.get_by_role("button", name="New numbers").click()
    panel.get_by_text("Take the root").wait_for(state="detached")
    assert box.input_value() == ""

    for solved, (kind, asking) in enumerate([("z-scores", "z-score"), ("metrics", "matrix")], 1):
        panel.get_by_label("Practise").select_option(kind)
        answer, _ = solve(asking)
        panel.get_by_text("✓ Right").wait_for(state="detached")
        box.fill(f"{answer:.3f}")
        box.press("Enter")
        panel.get_by_text(f"Solved on your own: {solved}").wait_for()
        panel.get_by_text("✓ Right").wait_for()
    assert errors(page) == []
