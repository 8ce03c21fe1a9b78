import statistics

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from course_utils.student.checks.judge import points_earned
from course_utils.student.knn.flowers import nine_flowers
from tests.answers import key_of, run_master, verdicts

NAME = "04_practice"
SQUARED = [14.436, 0.058, 0.018, 0.026, 0.2, 0.05, 0.068, 0.01, 0.074]
MINUTES = pd.Series([12, 15, 17, 26, 45])
FLOWERS = nine_flowers()


def row_by_row(table, query):
    return [(row["length"] - query[0]) ** 2 + (row["width"] - query[1]) ** 2 for _, row in table.iterrows()]


def by_position(table, query):
    return [
        (table["length"][i] - query[0]) ** 2 + (table["width"][i] - query[1]) ** 2 for i in range(len(table))
    ]


def with_a_scaler(value, training_values):
    return StandardScaler().fit(np.reshape(training_values, (-1, 1))).transform([[value]])


FAIR = [
    ("twin_distances", [SQUARED]),
    ("twin_distances", [pd.DataFrame({"d": row_by_row(FLOWERS, (4.94, 1.58))})]),
    (
        "twin_votes",
        [
            pd.Series(SQUARED, index=FLOWERS.index).nsmallest(7).index,
            ("Virginica", "Iris-versicolor", "VERSICOLOR", "virginica"),
        ],
    ),
    ("page_votes", [["F9", "F3", "F4", "F6", "F8"], ["virginica", "versicolour", "virginica"]]),
    ("any_query", [row_by_row]),
    ("any_query", [by_position]),
    ("any_query", [lambda table, query: ((table[["length", "width"]] - query) ** 2).sum(axis=1)]),
    ("any_query", [lambda table, query: np.hypot(table.length - query[0], table.width - query[1]) ** 2]),
    ("twin_metrics", [0.861, 0.139, 0.839, 0.671]),
    ("twin_metrics", [199 / 231, 1 - 199 / 231, np.float64(47 / 56), 0.6714]),
    ("three_classes", [0.621, 0.579]),
    ("any_matrix", [lambda matrix, label: matrix[label][label] / sum(row[label] for row in matrix)]),
    ("any_matrix", [lambda matrix, label: (np.diag(matrix) / matrix.sum(axis=0))[label]]),
    ("page_z_scores", [8, 2.83, [-1.41, -0.71, 0, 0.71, 1.41]]),
    ("twin_z_scores", [23, 11.95, (MINUTES - 23) / 11.95]),
    ("twin_z_scores", [23.0, MINUTES.std(ddof=0), StandardScaler().fit_transform(MINUTES.to_frame())]),
    ("any_value", [lambda value, values: (value - statistics.mean(values)) / statistics.pstdev(values)]),
    ("any_value", [with_a_scaler]),
    ("page_flower", [np.array(["versicolor"]), [0.2, 0.33, 0.37, 0.44, 0.47]]),
]

MISTAKEN = [
    ("twin_distances", [np.sqrt(SQUARED)], ["root_taken"]),
    ("twin_distances", [row_by_row(FLOWERS, (5.1, 1.75))], ["earlier_query"]),
    ("twin_distances", [pd.Series(SQUARED).sort_values()], ["ranked_too_soon"]),
    ("any_query", [lambda table, query: row_by_row(FLOWERS, query)], ["fixed_table"]),
    ("any_query", [lambda table, query: row_by_row(table, (4.94, 1.58))], ["fixed_query"]),
    ("page_metrics", [95.2, 0.952, (0, 952), 0.952], ["percent", "accuracy_for_error", "decimal_comma", ""]),
    ("twin_metrics", [0.861, 0.139, 0.671, 0.839], ["", "", "recall_for_precision", "precision_for_recall"]),
    ("twin_metrics", [0.861, 0.139, 152 / 175, 152 / 161], ["", "", "other_class", "other_class"]),
    ("three_classes", [18 / 22, 22 / 97], ["recall_for_precision", "divided_by_all"]),
    ("any_matrix", [lambda matrix, at: matrix[at, at] / matrix[at].sum()], ["recall_for_precision"]),
    ("twin_z_scores", [17, 142.8, MINUTES - 23], ["median_for_mean", "variance_for_std", "not_divided"]),
    ("twin_z_scores", [23, MINUTES.std(), (MINUTES - 23) / MINUTES.std()], ["", "sample_std", "sample_std"]),
    ("any_value", [lambda x, values: (x - np.mean(values)) / pd.Series(values).std()], ["sample_std"]),
    ("any_value", [lambda x, values: x - np.mean(values) / np.std(values)], ["brackets_missing"]),
    ("any_value", [lambda x, values: with_a_scaler(x, [*values, x])], ["scaler_refitted"]),
    ("page_flower", [np.array([1]), [0.2, 0.33, 0.37, 0.44, 0.47]], ["number_for_name", ""]),
    ("twin_metrics", [152 + 47 / 231, 23 + 9 / 231, 47 / 9 + 47, 47 / 47 + 23], ["brackets_missing"] * 4),
    ("twin_metrics", [0.861, 32, 0.839, 0.671], ["", "count_for_share", "", ""]),
    ("three_classes", [18 / 2 + 9 + 18, 22 / 7 + 22 + 9], ["brackets_missing"] * 2),
    ("any_matrix", [lambda matrix, label: matrix[1, 1] / matrix[:, 1].sum()], ["fixed_class"]),
    ("twin_z_scores", [23, 11.95, MINUTES - 23 / MINUTES.std(ddof=0)], ["", "", "brackets_missing"]),
    ("twin_z_scores", [23, 11.95, [0.92, 0.67, 0.5, 0.25, 1.84]], ["", "", "signs_dropped"]),
    ("page_flower", ["versicolor", [0.32, 0.49, 0.66, 0.73, 0.79]], ["", "earlier_query"]),
    ("page_scores", [[29 / 30] * 15], ["k_ignored"]),
]


@pytest.fixture(scope="module")
def master():
    return run_master(NAME)


@pytest.mark.parametrize(("exercise", "answers"), FAIR)
def test_a_fair_spelling_earns_full_marks(exercise, answers):
    assert {verdict.credit for verdict in verdicts(NAME, exercise, *answers)} == {1}


@pytest.mark.parametrize("hidden", [False, True])
@pytest.mark.parametrize(("exercise", "answers", "mistakes"), MISTAKEN)
def test_a_typical_slip_is_named_and_costs_only_its_part(exercise, answers, mistakes, hidden):
    found = [(v.mistake, v.credit) for v in verdicts(NAME, exercise, *answers, hidden=hidden)]
    assert found == [(mistake, 0 if mistake else 1) for mistake in mistakes]


def test_swapping_precision_and_recall_keeps_half_the_marks():
    question = key_of(NAME).question("twin_metrics", hidden=True)
    swapped = verdicts(NAME, "twin_metrics", 0.861, 0.139, 0.671, 0.839)
    assert points_earned(question, swapped) == question.points / 2


def test_only_what_the_page_does_not_print_earns_points():
    for exercise, cell in key_of(NAME).master.tests.items():
        assert (cell.points == 0) == exercise.startswith("page_")


@pytest.mark.parametrize("algorithm", ["kd_tree", "brute"])
def test_either_side_of_the_tie_at_k_4_is_right(master, algorithm):
    models = [KNeighborsClassifier(k, algorithm=algorithm) for k in range(1, 16)]
    fitted = [model.fit(master["x_train"], master["y_train"]) for model in models]
    scores = [model.score(master["x_test"], master["y_test"]) for model in fitted]
    assert verdicts(NAME, "page_scores", scores)[0].credit == 1


def test_the_four_tasks_give_the_pages_numbers(master):
    page = {
        "page_squared": [16.0925, 0.1825, 0.0125, 0.0225, 0.4225, 0.0425, 0.0925, 0.0725, 0.0025],
        "page_accuracy": 0.952,
        "page_error": 0.048,
        "page_precision": 0.952,
        "page_recall": 0.952,
        "page_std": 2.8284,
        "page_z": [-1.4142, -0.7071, 0, 0.7071, 1.4142],
        "distances": [[0.3162, 0.4899, 0.6557, 0.7348, 0.7937]],
        "page_neighbour_distances": [[0.2, 0.3317, 0.3742, 0.4359, 0.469]],
        "scores": [0.9667 if k in (2, 3, 5) else 1 for k in range(1, 16)],
    }
    assert {name: np.round(master[name], 4).tolist() for name in page} == page
    assert master["page_predictions"] == ["virginica", "versicolor", "virginica"]
    assert master["page_species"] == "versicolor"
