"""The key to 04_practice. The lesson page prints the answers to its four tasks, so those earn no points."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats
from scipy.spatial import distance
from sklearn import metrics
from sklearn.datasets import load_iris
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier

from course_utils.exercises import (
    AlsoRight,
    Criterion,
    Example,
    Exercise,
    Function,
    Label,
    Labels,
    Mistake,
    Number,
    Numbers,
    Value,
    Written,
    by_hand,
    shared,
)
from course_utils.exercises.declare import Method
from course_utils.exercises.knn_week import KNN_WEEK
from course_utils.exercises.shared import known
from course_utils.student.knn.flowers import nine_flowers

Point = tuple[float, float]

# The master takes these from here.
NUMBERS: dict[str, Any] = {
    "example_query": (4.7, 1.7),
    "query": (5.1, 1.75),
    "ks": [1, 3, 5],
    "matrix": [[238, 12], [12, 238]],
    "values": [4, 6, 8, 10, 12],
    "example_flower": [5.6, 4.4, 1.2, 0.4],
    "flower": [6.0, 2.9, 4.5, 1.5],
    "last_k": 15,
}

FLOWERS = nine_flowers()
SPECIES = ("setosa", "versicolor", "virginica")
PAGE_QUERY, OLD_QUERY = NUMBERS["query"], NUMBERS["example_query"]
ONLY_MEAN_DIVIDED = "Python divides before it subtracts, so only the mean was divided. Use brackets."
FARTHEST = "That starts from the farthest flowers. The nearest have the *smallest* distances."

# Distances


def on_table(method: Method) -> Method:
    return lambda table, query: method(table[["length", "width"]].to_numpy(), query)


squared_distances = on_table(shared.to_each(distance.sqeuclidean))
TABLE_MISTAKES = [
    replace(mistake, method=on_table(mistake.method))
    for mistake in [*shared.SQUARED_DISTANCE_MISTAKES, shared.RANKED_TOO_SOON]
]


def ranking(query: Point) -> list[str]:
    return list(FLOWERS.index[np.argsort(squared_distances(FLOWERS, query))])


def winners(names: list[str], ks: tuple[int, ...]) -> list[str]:
    return [FLOWERS.loc[names[:k], "species"].mode()[0] for k in ks]


def distances_part(name: str, query: Point, earlier: Point) -> Value:
    stale = Mistake(
        "earlier_query",
        "Those are the distances to an earlier query. Put in this one's length and width.",
        lambda table, query: squared_distances(table, earlier),
    )
    return Value(
        name,
        Numbers(entries=tuple(FLOWERS.index)),
        inputs=(FLOWERS, query),
        oracle=squared_distances,
        mistakes=[*TABLE_MISTAKES, stale],
    )


def vote_parts(nearest: str, predictions: str, query: Point, ks: tuple[int, ...]) -> list[Value]:
    return [
        Value(
            nearest,
            Labels(tuple(FLOWERS.index)),
            inputs=(ranking(query),),
            oracle=lambda names: names[: max(ks)],
            mistakes=[
                Mistake("farthest", FARTHEST, lambda names: names[::-1][: max(ks)]),
                Mistake(
                    "not_ranked",
                    "Those are the right flowers, in the order of their names. Put the nearest first.",
                    lambda names: sorted(names[: max(ks)]),
                ),
            ],
        ),
        Value(
            predictions,
            Labels(SPECIES, entries=tuple(map(str, ks))),
            inputs=(ranking(query),),
            oracle=lambda names: winners(names, ks),
            mistakes=[
                Mistake("farthest", FARTHEST, lambda names: winners(names[::-1], ks)),
                Mistake(
                    "k_ignored",
                    "You gave the nearest flower's species for every K. Count afresh among the nearest K.",
                    lambda names: winners(names, (1,)) * len(ks),
                ),
            ],
        ),
    ]


def petals(lengths: list[float], widths: list[float]) -> pd.DataFrame:
    """Always with the default index, so that `table["length"][0]` is as right unseen as in the check."""
    return pd.DataFrame({"length": lengths, "width": widths})


DISTANCE_HINTS = [
    "A squared distance is subtract, square, add, with no root.",
    "Copy the example at the top of this section, and change the query's two numbers.",
]
VOTE_HINTS = [
    "If your squared distances are a pandas column, its `.sort_values()` ranks them.",
    "Write each neighbour's species beside its name. For each K, count among the first K only.",
]

# Z-scores


def z_parts(mean: str, std: str, z: str, values: list[int]) -> list[Value]:
    inputs = (values,)
    median = Mistake(
        "median_for_mean", "That is the middle value. For the mean, add all and divide by n.", np.median
    )
    return [
        Value(
            mean,
            Number(decimals=2),
            inputs=inputs,
            oracle=np.mean,
            mistakes=[median] if np.median(values) != np.mean(values) else [],
        ),
        Value(
            std,
            Number(decimals=2),
            inputs=inputs,
            oracle=np.std,
            mistakes=[known("sample_std", stats.tstd), known("variance_for_std", np.var)],
        ),
        Value(
            z,
            Numbers(decimals=2),
            inputs=inputs,
            oracle=shared.z_scores,
            mistakes=[
                *shared.Z_SCORE_MISTAKES,
                Mistake("brackets_missing", ONLY_MEAN_DIVIDED, lambda x: x - np.mean(x) / np.std(x)),
                Mistake(
                    "signs_dropped",
                    "The minus signs are missing. A value below the mean has a negative z-score.",
                    lambda x: abs(shared.z_scores(x)),
                ),
            ],
            weight=2,
        ),
    ]


Z_HINTS = [
    "Find the mean first, then how far each value is from it.",
    "The variance is the mean of the squares of those gaps. The standard deviation is its root.",
    "Divide each gap by the standard deviation, and keep its sign.",
]

# Metrics


def on_matrix(method: Method) -> Method:
    return lambda matrix, *label: method(*shared.labels_behind(matrix), *label)


def matrix_mistakes(mistakes: list[Mistake]) -> list[Mistake]:
    return [replace(mistake, method=on_matrix(mistake.method)) for mistake in mistakes]


def metric(
    name: str, oracle: Method, mistakes: list[Mistake], *inputs: Any, typed: Sequence[float] = ()
) -> Value:
    """`typed` are the results of typing the right fraction without its brackets."""
    message = "A share cannot be above 1. Python divides before it adds, so put each sum in brackets."
    slips = [Mistake("brackets_missing", message, lambda *inputs, result=result: result) for result in typed]
    return Value(
        name,
        Number(decimals=3),
        inputs=inputs,
        oracle=on_matrix(oracle),
        mistakes=[*matrix_mistakes(mistakes), *slips],
    )


def precision_part(name: str, mistakes: list[Mistake], matrix: list[list[int]], label: int) -> Value:
    column = [row[label] for row in matrix]
    return metric(name, shared.precision, mistakes, matrix, label, typed=unbracketed(column, label))


def recall_part(name: str, mistakes: list[Mistake], matrix: list[list[int]], label: int) -> Value:
    return metric(name, shared.recall, mistakes, matrix, label, typed=unbracketed(matrix[label], label))


def unbracketed(line: list[int], label: int) -> list[float]:
    """What `hits / a + b` comes to, whichever cell of the row or column is typed first."""
    return [line[label] / first + sum(line) - first for first in line]


def overall_parts(accuracy: str, error: str, matrix: list[list[int]]) -> list[Value]:
    [[a, b], [c, d]], total = matrix, np.sum(matrix)
    counted = Mistake(
        "count_for_share",
        "That is the number of wrong predictions. The error rate is their share of all the predictions.",
        partial(metrics.zero_one_loss, normalize=False),
    )
    return [
        metric(
            accuracy,
            metrics.accuracy_score,
            shared.ACCURACY_MISTAKES,
            matrix,
            typed=[a + d / total, d + a / total],
        ),
        metric(
            error,
            shared.error_rate,
            [*shared.ERROR_MISTAKES, counted],
            matrix,
            typed=[b + c / total, c + b / total],
        ),
    ]


PAGE_MATRIX = NUMBERS["matrix"]
OVER_ALL = Mistake(
    "divided_by_all",
    "You divided by the whole matrix. Precision divides by one column, and recall by one row.",
    lambda y_true, y_pred, label: np.mean(np.equal(y_true, label) & np.equal(y_pred, label)),
)
PRECISION_MISTAKES = [*shared.PRECISION_MISTAKES, OVER_ALL]

# Iris

IRIS = load_iris()
X_TRAIN, X_TEST, Y_TRAIN, Y_TEST = train_test_split(IRIS.data, IRIS.target, test_size=0.2, random_state=0)
PAGE_FLOWER = [NUMBERS["flower"]]
ALL_KS = range(1, NUMBERS["last_k"] + 1)


@cache
def model(k: int) -> KNeighborsClassifier:
    return KNeighborsClassifier(n_neighbors=k).fit(X_TRAIN, Y_TRAIN)


@cache
def scores_by_k() -> list[float]:
    return [model(k).score(X_TEST, Y_TEST) for k in ALL_KS]


# Their own numbers

OWN_LEAVES, leaf_parts = by_hand.basket(
    "ABCDEFG", ("beech", "birch"), ("length", "width", "tree"), 30, ("my_leaves", "my_query")
)
OWN_FILTER, FILTER_PARTS = by_hand.matrix(
    "my_filter",
    ("real", "spam"),
    {
        "spam_accuracy": ("accuracy", 1),
        "spam_error": ("error rate", 1),
        "spam_precision": ("precision", 1),
        "spam_recall": ("recall", 1),
    },
)
OWN_BIRDS, BIRD_PARTS = by_hand.matrix(
    "my_birds",
    ("blackbird", "robin", "wren"),
    {"wren_precision": ("precision", 2), "robin_recall": ("recall", 1)},
)
OWN_JOURNEYS, JOURNEY_PARTS = by_hand.five_values("my_minutes", "my_mean", "my_std", "my_z")

LESSON = KNN_WEEK
KEY = [
    Exercise(
        "page_distances",
        objective=2,
        parts=[distances_part("page_squared", PAGE_QUERY, OLD_QUERY)],
        hints=DISTANCE_HINTS,
    ),
    Exercise(
        "page_votes",
        objective=2,
        parts=vote_parts("page_nearest", "page_predictions", PAGE_QUERY, tuple(NUMBERS["ks"])),
        hints=VOTE_HINTS,
    ),
    Exercise(
        "own_neighbours",
        objective=2,
        parts=leaf_parts("my_squared", "my_ranking", "my_predictions"),
        hints=by_hand.BASKET_HINTS,
        own_numbers=OWN_LEAVES,
    ),
    Exercise(
        "any_query",
        objective=2,
        parts=[
            Function(
                "squared_distances_to",
                Numbers(),
                public=[
                    Example("whole numbers", petals([4, 1, 7], [3, 4, 1]), (1, 2)),
                    Example("halves", petals([5.0, 2.5], [2.0, 0.5]), (4.5, 1.0)),
                    Example(
                        "long fractions in a longer table",
                        petals([1.4, 5.6, 3.9, 4.7, 6.1, 2.2], [0.3, 2.1, 1.2, 1.7, 2.3, 0.6]),
                        (4.27, 1.36),
                    ),
                ],
                hidden=[
                    (petals([6.3, 1.2, 4.4, 5.8], [2.4, 0.1, 1.3, 1.9]), (3.35, 0.85)),
                    (petals([61, 14, 39, 47, 52], [25, 3, 11, 16, 20]), (47, 16)),
                ],
                oracle=squared_distances,
                mistakes=[
                    *TABLE_MISTAKES,
                    Mistake(
                        "fixed_table",
                        "Your function measures the nine `flowers`, whatever it is given. Use `table`.",
                        lambda table, query: squared_distances(FLOWERS, query),
                    ),
                    *(
                        Mistake(
                            name,
                            f"Your function always measures from {fixed}. Use the `query` that it is given.",
                            lambda table, query, fixed=fixed: squared_distances(table, fixed),
                        )
                        for name, fixed in [("fixed_query", PAGE_QUERY), ("earlier_query", OLD_QUERY)]
                    ),
                ],
            )
        ],
        hints=[
            "Start from the example at the top of this section. What in it belongs to just one question?",
            "`table` takes the place of `flowers`, and two names take the place of the query's numbers.",
        ],
    ),
    Exercise(
        "page_metrics",
        objective=4,
        parts=[
            *overall_parts("page_accuracy", "page_error", PAGE_MATRIX),
            precision_part("page_precision", [shared.as_percent(shared.precision)], PAGE_MATRIX, 1),
            recall_part("page_recall", [shared.as_percent(shared.recall)], PAGE_MATRIX, 1),
        ],
        hints=by_hand.METRIC_HINTS,
    ),
    Exercise("own_filter", 4, FILTER_PARTS, by_hand.METRIC_HINTS, own_numbers=OWN_FILTER),
    Exercise("own_birds", 4, BIRD_PARTS, by_hand.METRIC_HINTS, own_numbers=OWN_BIRDS),
    Exercise(
        "any_matrix",
        objective=4,
        parts=[
            Function(
                "precision_of",
                Number(),
                public=[
                    Example("two classes", np.array([[6, 2], [4, 8]]), 1),
                    Example("three classes", np.array([[3, 1, 0], [2, 5, 1], [3, 0, 4]]), 0),
                    Example(
                        "four classes", np.array([[5, 1, 0, 2], [2, 8, 1, 1], [0, 3, 6, 4], [1, 0, 2, 6]]), 3
                    ),
                ],
                hidden=[
                    (np.array([[17, 6], [2, 30]]), 0),
                    (np.array([[9, 0, 2, 1], [3, 12, 0, 4], [1, 5, 7, 2], [0, 2, 1, 14]]), 3),
                ],
                oracle=on_matrix(shared.precision),
                mistakes=[
                    *matrix_mistakes(PRECISION_MISTAKES),
                    Mistake(
                        "fixed_class",
                        "Yours always gives the precision of class 1. Use the `label` that it is given.",
                        lambda matrix, label: on_matrix(shared.precision)(matrix, 1),
                    ),
                ],
            )
        ],
        hints=[
            "The top number is the cell whose row and column are both `label`.",
            "The bottom number is the total of one column. The cell above shows how to pick a column.",
        ],
    ),
    Exercise(
        "page_z_scores",
        objective=3,
        parts=z_parts("page_mean", "page_std", "page_z", NUMBERS["values"]),
        hints=Z_HINTS,
    ),
    Exercise("own_journeys", 3, JOURNEY_PARTS, Z_HINTS, own_numbers=OWN_JOURNEYS),
    Exercise(
        "any_value",
        objective=3,
        parts=[
            Function(
                "z_of_new",
                Number(),
                public=[
                    Example("whole numbers", 11, [3, 7]),
                    Example("whole numbers", 1, [2, 4, 9, 13]),
                    Example(
                        "long fractions and numbers below zero",
                        -0.37,
                        [0.82, -0.45, 0.13, 1.06, -0.71, 0.58, 0.29, 0.94, -0.2],
                    ),
                ],
                hidden=[
                    (0.35, [0.91, 0.64, 0.72, 1.23, 1.28, 0.59]),
                    (5200, [3100, 4500, 3800]),
                    (-4, [-9, 3, 0, 12, -1, 7, 7, 20]),
                ],
                oracle=lambda value, values: stats.zmap(value, values),
                mistakes=[
                    known("sample_std", lambda value, values: stats.zmap(value, values, ddof=1)),
                    known(
                        "variance_for_std", lambda value, values: stats.zmap(value, values) / np.std(values)
                    ),
                    known("not_divided", lambda value, values: value - np.mean(values)),
                    known("sign_flipped", lambda value, values: -stats.zmap(value, values)),
                    Mistake(
                        "scaler_refitted",
                        "You counted the new value in the mean and the standard deviation. "
                        "Both come from the training values alone.",
                        lambda value, values: stats.zmap(value, [*values, value]),
                    ),
                    Mistake(
                        "brackets_missing",
                        ONLY_MEAN_DIVIDED,
                        lambda value, values: value - np.mean(values) / np.std(values),
                    ),
                ],
            )
        ],
        hints=[
            "Work out the mean and the standard deviation of `training_values`, and give each a name.",
            "Then apply the formula at the top of this section to `value`. Mind the brackets.",
        ],
    ),
    Exercise(
        "page_flower",
        objective=6,
        parts=[
            Value(
                "page_species",
                Label(SPECIES),
                oracle=lambda: IRIS.target_names[model(5).predict(PAGE_FLOWER)],
            ),
            Value(
                "page_neighbour_distances",
                Numbers(decimals=2),
                oracle=lambda: model(5).kneighbors(PAGE_FLOWER)[0],
                mistakes=[
                    Mistake(
                        "rows_for_distances",
                        "Those are the neighbours' row numbers. `kneighbors` gives the distances first.",
                        lambda: model(5).kneighbors(PAGE_FLOWER)[1],
                    ),
                    Mistake(
                        "earlier_query",
                        "Those are the distances from `example`. Call `kneighbors` on `page_flower`.",
                        lambda: model(5).kneighbors([NUMBERS["example_flower"]])[0],
                    ),
                ],
            ),
        ],
        hints=[
            "Follow the example above, with `page_flower` in place of `example`.",
            "`predict` gives a class number, and `iris.target_names[...]` turns that into a name.",
        ],
    ),
    Exercise(
        "page_scores",
        objective=5,
        parts=[
            Value(
                "scores",
                Numbers(decimals=3),
                oracle=scores_by_k,
                also_right=[
                    AlsoRight(
                        lambda: [*scores_by_k()[:3], 29 / 30, *scores_by_k()[4:]],
                        "At K = 4 two distances tie, so 1.0 and your figure are both right.",
                    )
                ],
                mistakes=[
                    Mistake(
                        "scored_on_training",
                        "Those are scores on the training rows, which the model stored. Use the test rows.",
                        lambda: [model(k).score(X_TRAIN, Y_TRAIN) for k in ALL_KS],
                    ),
                    Mistake(
                        "k_ignored",
                        "Every score is that of K = 5. Make a new model inside the loop, with that turn's K.",
                        lambda: [scores_by_k()[4]] * len(ALL_KS),
                    ),
                    Mistake(
                        "last_k_missed",
                        "The last K is missing: `range` stops just before its second number.",
                        lambda: scores_by_k()[:-1],
                    ),
                    known("error_for_accuracy", lambda: 1 - np.array(scores_by_k())),
                    shared.as_percent(scores_by_k),
                ],
            )
        ],
        hints=[
            "Start with an empty list, `[]`, and loop with `for k in range(...)`.",
            "In the loop, make a model with `n_neighbors=k`, fit it, and `append` its test score.",
        ],
    ),
    Written(
        "which_mistake",
        objective=4,
        rubric=[
            Criterion(
                1,
                "Says that a real message sent to the spam folder lowers the precision, and that spam left "
                "in the inbox lowers its recall.",
                has="You matched each kind of error to the metric that it lowers.",
                lacks="Match the errors to the metrics: a real message in the spam folder lowers precision, "
                "and spam in the inbox lowers recall.",
            ),
            Criterion(
                1,
                "Picks one of the two and argues from what each kind of error costs the user. Either choice "
                "earns the point if the reason fits it.",
                has="You chose a metric, and argued from what each error would cost you.",
                lacks="Choose one metric, and argue from cost: which is worse for you, a lost message or "
                "some spam? Either choice can be right.",
            ),
        ],
    ),
]
