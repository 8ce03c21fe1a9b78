"""Wrong functions, as beginners write them, are told what is wrong."""

import json
from pathlib import Path

import pytest

from course_utils.course.released_text import released_source
from course_utils.student.checks.cell_runs import CellRun
from course_utils.student.checks.clues import stray_inputs
from course_utils.student.checks.judge import judge
from course_utils.student.checks.observe import observe
from tests.answers import NAMES, key_of, solutions, verdicts
from tests.exercises.functions import FUNCTIONS, imports_and_solutions

SCRATCH = "05_knn_from_scratch"
REGRESSOR = "__import__('sklearn').neighbors.KNeighborsRegressor"
MIN_MAX = "__import__('sklearn').preprocessing.MinMaxScaler"
PERCENT = "np.round(100 * np.sum(truths == label) / len(truths), 1)"
BLOCKS = Path(__file__).with_name("learners_functions.txt").read_text("utf-8").split("\n== ")[1:]
CASES = [(*map(str.strip, block.split("\n")[0].split("|")), block.partition("\n")[2]) for block in BLOCKS]


def told(name, exercise, source, hidden=False):
    scope = dict(imports_and_solutions(name))
    exec(source, scope)
    [part] = key_of(name).exercises[exercise].parts
    return verdicts(name, exercise, scope[part.name], hidden=hidden)[0]


@pytest.mark.parametrize(("exercise", "cause", "words", "source"), CASES, ids=[case[1] for case in CASES])
def test_the_check_and_the_feedback_name_the_cause(exercise, cause, words, source):
    found = told(SCRATCH, exercise, source)
    assert found.credit < 1 and words in found.message and "the dots" not in found.message
    assert words or f"`{found.part}(" in found.detail
    assert told(SCRATCH, exercise, source, hidden=True).message == found.message


def test_is_for_equals_does_the_same_in_the_check_and_after_the_trip_to_the_sandbox():
    def weight_for(wanted, labels, distances):
        return sum(1 / distance for label, distance in zip(labels, distances, strict=True) if label is wanted)

    for hidden in (False, True):
        [part] = key_of("07_when_knn_fails").question("weighted_vote", hidden=hidden).parts
        calls = json.loads(json.dumps(part.calls)) if hidden else eval(repr(part.calls))
        assert judge(part, observe(weight_for, calls)).credit == 1


def test_most_have_their_cause_named():
    assert len(CASES) >= 40 and sum(bool(words) for _, _, words, _ in CASES) / len(CASES) >= 0.85


def test_a_vote_that_gives_none_is_shown_the_input():
    [source] = [source for _, cause, _, source in CASES if cause == "needs more than half"]
    found = told(SCRATCH, "vote", source)
    assert "'fox', 'cat', 'cat', 'dog'])` gave `None`" in found.detail and "missing" not in found.message


@pytest.mark.parametrize(
    ("name", "exercise", "old", "new", "words"),
    [
        ("01_knn_by_hand", "measure_function", "return (", "return round(0 + (", "but for rounding"),
        ("02_knn_classification", "fit_and_predict", "Classifier(k)", "Classifier", "round brackets"),
        ("02_knn_classification", "scale_features", "Scaler()", "Scaler", "round brackets"),
        ("02_knn_classification", "leak_free_error", ".mean()", ".mean", "round brackets"),
        ("02_knn_classification", "fit_and_predict", "KNeighbors", "KNeighbours", "American spelling"),
        (
            "02_knn_classification",
            "elbow_loop",
            "model.predict(X_test) != y_test",
            "np.abs(model.predict(X_test) - y_test)",
            "It works with 0 and 1 as labels, but not with words as labels",
        ),
        ("02_knn_classification", "fit_and_predict", "KNeighborsClassifier", REGRESSOR, "takes a vote"),
        ("06_project_milestone", "predict", "KNeighborsClassifier", REGRESSOR, "takes a vote"),
        ("06_project_milestone", "scale", "StandardScaler", MIN_MAX, "smallest and largest value"),
        ("03_nearest_neighbors", "find_mistakes", "range(len(y_true))", "y_true.index", "`range(len(...))`"),
        (
            "03_nearest_neighbors",
            "name_a_flower",
            "    knn =",
            "    a, b, c, d = flower\n    knn =",
            "fixed size",
        ),
        (SCRATCH, "standardise", "    return", "    if not values: return []\n    return", "`len(...) == 0`"),
        (SCRATCH, "class_precision", "np.mean(truths == label) if len(truths) else 0", PERCENT, "percentage"),
        (
            "07_when_knn_fails",
            "weighted_vote",
            "return total",
            "return total / sum(1 / d for d in distances)",
            "share",
        ),
        ("03_nearest_neighbors", "score_a_model", "Classifier(k)", "Classifier", "round brackets"),
        ("06_project_milestone", "elbow", "    errors = []\n", "    errors = PILE\n", "earlier calls"),
        (
            "06_project_milestone",
            "evaluate",
            "confusion_matrix(y_test, pred),",
            "pd.crosstab(y_test, pred),",
            "never predicted",
        ),
    ],
)
def test_a_slip_in_another_notebook_is_named(name, exercise, old, new, words):
    master = key_of(name).master
    [cell] = master.answers_for(master.tests[exercise])
    source = cell.source.replace(old, new)
    if "round(" in new:
        source = source.replace("** 2\n", "** 2, 2)\n")
    assert words.lower() in told(name, exercise, f"PILE = []\n{source}").message.lower()


@pytest.mark.parametrize("name", NAMES)
def test_nothing_in_an_untouched_cell_is_taken_for_a_misspelling(name):
    key = key_of(name)
    for exercise, test in key.master.tests.items():
        for cell in key.master.answers_for(test):
            run = CellRun(released_source(key.master, cell))
            assert not any(
                run.misspelling(p.name, key.master.answer_names) for p in key.exercises[exercise].parts
            )


@pytest.mark.parametrize(("name", "exercise", "at"), FUNCTIONS)
def test_no_solution_would_be_told_that_it_ignores_an_argument_or_reads_the_notebook(name, exercise, at):
    function = solutions(name)[key_of(name).exercises[exercise].parts[at].name]
    assert stray_inputs(function) == ""
