"""07_when_knn_fails: right and wrong answers as students write them, and the figures in its prose."""

import subprocess

import numpy as np
import pytest

from course_utils.exercises import Function, Model
from course_utils.student.checks.verdict import Outcome
from tests.answers import key_of, solutions
from tests.conftest import ROOT
from tests.exercises.figures_07 import SECTIONS
from tests.exercises.student_code import calls_of, clear_cut, marked

NAME = "07_when_knn_fails"
FIT = "knn = KNeighborsClassifier(k).fit(X_train, y_train)\n"
MEADOW = "meadow_model = KNeighborsClassifier(25, {}).fit(X_train, y_train)"
LOOP = "total = 0\nfor label, d in zip(labels, distances):\n    if label == wanted:\n        "

FAIR = [
    ("predict_noise", "noisy_accuracy = 0.59"),
    ("predict_voters", "street_voters = {'d', 'b', 'a'}"),
    ("predict_trade", "recall_goes, precision_goes = 'Up', 'DOWN'"),
    ("predict_old_tree", "old_tree_height = 23.8"),
    (
        "both_errors",
        FIT + "return [np.mean(knn.predict(X) != y) for X, y in [(X_train, y_train), (X_test, y_test)]]",
    ),
    ("near_over_far", "import math\nd = sorted(math.dist(row, query) for row in rows)\nreturn d[0] / d[-1]"),
    ("shift_row", "return ([0] * pixels + row)[: len(row)]"),
    ("shift_row", "for _ in range(pixels):\n    row.insert(0, 0)\n    row.pop()\nreturn row"),
    ("manhattan", "return np.abs(np.array(a) - np.array(b)).sum()"),
    ("weighted_vote", "return sum(1 / distances[i] for i in range(len(labels)) if labels[i] == wanted)"),
    ("both_choices", MEADOW.format("p=1, weights='distance'")),
    ("both_choices", MEADOW.format("metric='cityblock', weights='distance', algorithm='brute'")),
    ("flag_by_threshold", "return [1 if row[1] >= threshold else 0 for row in probabilities]"),
    ("flag_by_threshold", "return probabilities[:, 1:] >= threshold"),
    ("average_neighbours", "return sum(h for _, h in sorted(zip(abs(ages - new_age), heights))[:k]) / k"),
    (
        "height_regressor",
        "height_model = KNeighborsRegressor(4).fit(trees[['age']].values, trees[['height']])",
    ),
]
WRONG = [
    (
        "both_errors",
        FIT + "return knn.score(X_train, y_train), knn.score(X_test, y_test)",
        "accuracy_for_error",
    ),
    ("near_over_far", "d = np.linalg.norm(rows - query)\nreturn min(d) / max(d)", "no_axis"),
    ("near_over_far", "d = np.linalg.norm(rows - query)\nreturn d.min() / d.max()", "no_axis"),
    ("near_over_far", "d = np.linalg.norm(points - spot, axis=1)\nreturn min(d) / max(d)", "example_used"),
    ("shift_row", "return [0] * pixels + row[:-pixels]", "minus_zero"),
    ("shift_row", "return row[-pixels:] + row[:-pixels]", "wrapped_round"),
    ("shift_row", "return [0] * pixels + row[: len(row) - 2]", "fixed_cut"),
    ("manhattan", "for x, y in zip(a, b):\n    return abs(x - y)", "returned_in_loop"),
    ("manhattan", "return abs(a - b)", "lists_subtracted"),
    ("weighted_vote", LOOP + "total = 1 / d\nreturn total", "total_overwritten"),
    ("weighted_vote", LOOP + "total += 1 / d\n    return total", "returned_in_loop"),
    ("weighted_vote", LOOP + "total += 1 / d\n        return total\nreturn 0", "returned_at_first_match"),
    ("weighted_vote", LOOP + "total += d\nreturn 1 / total", "one_over_the_sum"),
    ("both_choices", MEADOW.format("weights='distance'"), "still_euclidean"),
    ("flag_by_threshold", "return probabilities[:, 1] > threshold", "threshold_excluded"),
    (
        "flag_by_threshold",
        "if probabilities[:, 1] >= threshold:\n    return True\nreturn False",
        "if_on_a_column",
    ),
    ("average_neighbours", "return np.mean(heights[np.argsort(ages - new_age)[:k]])", "signs_kept"),
    ("average_neighbours", "return np.mean(heights[np.argsort(new_age - ages)[:k]])", "signs_kept"),
    (
        "height_regressor",
        "height_model = KNeighborsRegressor(4).fit(trees, trees['height'])",
        "label_in_features",
    ),
]


def verdicts_on(exercise, code):
    example = {"points": np.array([[4, 5], [1, 3], [7, 9]]), "spot": np.array([1, 1])}
    return marked(NAME, {**solutions(NAME), **example}, exercise, code)


@pytest.mark.parametrize(("exercise", "code"), FAIR)
def test_a_fair_answer_is_right(exercise, code):
    assert {verdict.outcome for verdict in verdicts_on(exercise, code)} == {Outcome.RIGHT}


@pytest.mark.parametrize(("exercise", "code", "mistake"), WRONG)
def test_a_wrong_answer_is_named(exercise, code, mistake):
    [verdict] = verdicts_on(exercise, code)
    assert (verdict.mistake, verdict.credit) == (mistake, 0)


def test_only_functions_and_models_carry_points():
    key = key_of(NAME)
    for name, exercise in key.exercises.items():
        typed = not all(isinstance(part, Function) or isinstance(part.form, Model) for part in exercise.parts)
        assert typed == (key.master.tests[name].points == 0), name


def test_no_graded_input_has_a_tie():
    for X_train, X_test, y_train, _, k in calls_of(NAME, "both_errors"):
        assert clear_cut(X_train, np.vstack([X_train, X_test]), [k])
        assert k % 2 == 1 and len(set(y_train)) == 2
    for ages, _, new_age, _ in calls_of(NAME, "average_neighbours"):
        assert clear_cut(ages[:, None], [[new_age]], range(1, len(ages)))


@pytest.mark.parametrize("assert_its_figures", SECTIONS)
def test_the_prose_is_true(assert_its_figures):
    assert_its_figures()


@pytest.mark.slow
def test_the_prose_is_true_on_colabs_versions(colab_python):
    arguments = [colab_python, "-B", "-m", "tests.exercises.figures_07"]
    run = subprocess.run(arguments, cwd=ROOT, capture_output=True, text=True)
    assert (run.stderr, run.stdout.split()) == ("", [section.__name__ for section in SECTIONS])
