import statistics

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from course_utils.student.checks.judge import points_earned
from course_utils.student.checks.observe import observe
from course_utils.student.knn.flowers import nine_flowers
from tests.answers import key_of, run_master, verdicts

NAME = "04_practice"
SQUARED = [16.0925, 0.1825, 0.0125, 0.0225, 0.4225, 0.0425, 0.0925, 0.0725, 0.0025]
VALUES = pd.Series([4, 6, 8, 10, 12])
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
    ("page_distances", [SQUARED]),
    ("page_distances", [pd.DataFrame({"d": row_by_row(FLOWERS, (5.1, 1.75))})]),
    (
        "page_votes",
        [
            pd.Series(SQUARED, index=FLOWERS.index).nsmallest(5).index,
            ("Virginica", "Iris-versicolor", "VIRGINICA"),
        ],
    ),
    ("page_votes", [["F9", "F3", "F4", "F6", "F8"], ["virginica", "versicolour", "virginica"]]),
    ("any_query", [row_by_row]),
    ("any_query", [by_position]),
    ("any_query", [lambda table, query: ((table[["length", "width"]] - query) ** 2).sum(axis=1)]),
    ("any_query", [lambda table, query: np.hypot(table.length - query[0], table.width - query[1]) ** 2]),
    ("page_metrics", [0.952, 0.048, 0.952, 0.952]),
    ("page_metrics", [476 / 500, 1 - 476 / 500, np.float64(238 / 250), 0.952]),
    ("any_matrix", [lambda matrix, label: matrix[label][label] / sum(row[label] for row in matrix)]),
    ("any_matrix", [lambda matrix, label: (np.diag(matrix) / matrix.sum(axis=0))[label]]),
    ("page_z_scores", [8, 2.83, [-1.41, -0.71, 0, 0.71, 1.41]]),
    ("page_z_scores", [8, 2.828, (VALUES - 8) / 2.828]),
    ("page_z_scores", [8.0, VALUES.std(ddof=0), StandardScaler().fit_transform(VALUES.to_frame())]),
    ("any_value", [lambda value, values: (value - statistics.mean(values)) / statistics.pstdev(values)]),
    ("any_value", [with_a_scaler]),
    ("page_flower", [np.array(["versicolor"]), [0.2, 0.33, 0.37, 0.44, 0.47]]),
]

MISTAKEN = [
    ("page_distances", [np.sqrt(SQUARED)], ["root_taken"]),
    ("page_distances", [row_by_row(FLOWERS, (4.7, 1.7))], ["earlier_query"]),
    ("page_distances", [pd.Series(SQUARED).sort_values()], ["ranked_too_soon"]),
    ("any_query", [lambda table, query: row_by_row(FLOWERS, query)], ["fixed_table"]),
    ("any_query", [lambda table, query: row_by_row(table, (5.1, 1.75))], ["fixed_query"]),
    ("page_metrics", [95.2, 0.952, (0, 952), 0.952], ["percent", "accuracy_for_error", "decimal_comma", ""]),
    ("any_matrix", [lambda matrix, at: matrix[at, at] / matrix[at].sum()], ["recall_for_precision"]),
    ("page_z_scores", [8, 8, VALUES - 8], ["", "variance_for_std", "not_divided"]),
    ("page_z_scores", [8, VALUES.std(), (VALUES - 8) / VALUES.std()], ["", "sample_std", "sample_std"]),
    ("any_value", [lambda x, values: (x - np.mean(values)) / pd.Series(values).std()], ["sample_std"]),
    ("any_value", [lambda x, values: x - np.mean(values) / np.std(values)], ["brackets_missing"]),
    ("any_value", [lambda x, values: with_a_scaler(x, [*values, x])], ["scaler_refitted"]),
    ("page_flower", [np.array([1]), [0.2, 0.33, 0.37, 0.44, 0.47]], ["number_for_name", ""]),
    (
        "page_metrics",
        [238 + 238 / 500, 12 + 12 / 500, 238 / 12 + 238, 238 / 238 + 12],
        ["brackets_missing"] * 4,
    ),
    ("page_metrics", [0.952, 24, 0.952, 0.952], ["", "count_for_share", "", ""]),
    ("any_matrix", [lambda matrix, label: matrix[1, 1] / matrix[:, 1].sum()], ["fixed_class"]),
    ("page_z_scores", [8, 2.83, VALUES - 8 / VALUES.std(ddof=0)], ["", "", "brackets_missing"]),
    ("page_z_scores", [8, 2.83, [1.41, 0.71, 0, 0.71, 1.41]], ["", "", "signs_dropped"]),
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


def on_own_numbers(exercise, answers_from):
    """The verdicts on what one student makes of their numbers."""
    own = key_of(NAME).own[exercise]
    place = own.variants.place_of("s1")
    answers = answers_from(np.array(*own.variants.drawn[place]), own.right(place))
    seen = {at: observe(answer, None) for at, answer in enumerate(answers)}
    return [*key_of(NAME).verdicts(exercise, seen, "s1").values()]


@pytest.mark.parametrize(
    ("exercise", "answers_from", "mistakes"),
    [
        ("own_filter", lambda _, right: np.round(right, 3), ["", "", "", ""]),
        (
            "own_filter",
            lambda m, right: [*right[:2], m[0, 0] / m[:, 0].sum(), m[0, 0] / m[0].sum()],
            ["", "", "other_class", "other_class"],
        ),
        (
            "own_birds",
            lambda m, _: [m[2, 2] / m[2].sum(), m[1, 1] / m.sum()],
            ["recall_for_precision", "divided_by_all"],
        ),
        ("own_journeys", lambda x, right: [np.median(x), *right[1:]], ["median_for_mean", "", ""]),
        (
            "own_journeys",
            lambda x, _: [x.mean(), x.var(), x - x.mean()],
            ["", "variance_for_std", "not_divided"],
        ),
    ],
)
def test_a_slip_on_their_own_numbers_is_named_and_costs_only_its_part(exercise, answers_from, mistakes):
    found = [(verdict.mistake, verdict.credit) for verdict in on_own_numbers(exercise, answers_from)]
    assert found == [(mistake, 0 if mistake else 1) for mistake in mistakes]


def test_swapping_precision_and_recall_keeps_half_the_marks():
    question = key_of(NAME).question("own_filter", hidden=True)
    swapped = on_own_numbers("own_filter", lambda _, right: [*right[:2], right[3], right[2]])
    assert [verdict.mistake for verdict in swapped] == [
        "",
        "",
        "recall_for_precision",
        "precision_for_recall",
    ]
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
