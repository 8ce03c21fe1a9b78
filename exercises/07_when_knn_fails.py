"""The key to 07_when_knn_fails."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from scipy.spatial import distance
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_utils.course.key_numbers import spelt
from course_utils.exercises import (
    AlsoRight,
    Criterion,
    Example,
    Exercise,
    Function,
    Label,
    Labels,
    Mistake,
    Model,
    Number,
    Numbers,
    Several,
    Value,
    Written,
)
from course_utils.exercises.declare import Method
from course_utils.exercises.fitting import cut, fitted, k_ignored, made_up, named, or_scaled_first
from course_utils.exercises.knn_week import KNN_WEEK
from course_utils.exercises.shared import as_percent, error_rate, known
from course_utils.exercises.wrong_tools import as_regressor
from course_utils.student.knn.failures.data import houses, made_up_trees, meadow, noisy_irises, tumour_split
from course_utils.student.knn.failures.threshold import THRESHOLDS
from course_utils.student.knn.failures.threshold import K as VOTERS

LESSON = replace(
    KNN_WEEK,
    objectives={**KNN_WEEK.objectives, 7: "Say where KNN fails, and what helps"},
    libraries=[*KNN_WEEK.libraries, "sklearn.feature_selection"],
    error_notes={
        **KNN_WEEK.error_notes,
        "argument 'weight'": "The setting is called `weights`, with an s.",
        "'metric' parameter": 'Write the name in small letters, with two t\'s: `metric="manhattan"`.',
        "Unknown label type": "A classifier predicts classes. For a number, use `KNeighborsRegressor`.",
        "2-dimensional container": 'Features must be a table, with two pairs of brackets: `trees[["age"]]`.',
    },
    model_parameters={
        **KNN_WEEK.model_parameters,
        "KNeighborsClassifier": ["n_neighbors", "metric", "p", "weights"],
        "KNeighborsRegressor": ["n_neighbors", "weights"],
    },
)

# The master takes these from here.
NUMBERS: dict[str, Any] = {
    "ks": [1, 15, 99],  # too few, about right and too many; each must be on the explorer's slider
    "error_pairs": [(0.31, 0.32), (0.01, 0.22), (0.11, 0.13)],  # it underfits, overfits, is about right
    "noise_columns": 100,
    "noise_choices": [0.95, 0.85, 0.6, 0.33],  # the third is the right one
    "shift_choices": [0.98, 0.8, 0.5, 0.15],  # the last is
    "stroke": [0, 10, 0, 0],
    "meadow_k": 25,
    "low_threshold": 0.2,
    "most_missed": 4,
    "old_age": 80,
    "height_choices": [15, 24, 33, 47],  # the mean of all, KNN's answer, the true height, a straight line's
    "tree_k": 4,
}
FEW, ENOUGH, MANY = NUMBERS["ks"]
NOISE, NOISE_CHOICES, SHIFT_CHOICES = (
    NUMBERS["noise_columns"],
    NUMBERS["noise_choices"],
    NUMBERS["shift_choices"],
)
STROKE, MEADOW_K, MOST_MISSED = NUMBERS["stroke"], NUMBERS["meadow_k"], NUMBERS["most_missed"]
OLD_AGE, HEIGHTS, TREE_K = NUMBERS["old_age"], NUMBERS["height_choices"], NUMBERS["tree_k"]
FEWEST_VOTES = math.ceil(NUMBERS["low_threshold"] * VOTERS)

SHIFTED_ACCURACY = 0.14  # what the digit explorer shows
TROUBLES = ("overfitting", "underfitting", "about right")
DIRECTIONS = ("up", "down", "same")
NOT_FITTED = "The model is made, but it has seen no rows yet. Call its `fit`."


def typed(mistake: str, answer: Any, message: str) -> Mistake:
    """A wrong prediction or reading."""
    return Mistake(mistake, message, lambda: answer)


def split_table(seed: int, rows: int, columns: int, classes: tuple[Any, ...], k: int) -> tuple[Any, ...]:
    return *cut(*made_up(seed, rows, (1, 3, 0.5, 2, 4)[:columns], classes), rows - 23), k


def errors(X_train: Any, X_test: Any, y_train: Any, y_test: Any, k: int) -> tuple[float, float]:
    knn = fitted(X_train, y_train, k)
    return error_rate(y_train, knn.predict(X_train)), error_rate(y_test, knn.predict(X_test))


def from_errors(change: Method) -> Method:
    return lambda *inputs: change(*errors(*inputs))


def cloud(seed: int, rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    table = np.random.RandomState(seed).normal(0, 2, (rows + 1, columns)).round(4)
    return table[1:], table[0]


def ratio(rows: Any, query: Any, metric: str = "euclidean") -> float:
    ranked = np.sort(distance.cdist([query], rows, metric)[0])
    return float(ranked[0] / ranked[-1])


def shifted(row: list[int], pixels: int) -> Any:
    return np.pad(row, (pixels, 0))[: len(row)]


def weight(wanted: Any, labels: list[Any], distances: list[float], worth: Method = lambda d: 1 / d) -> float:
    return float(worth(np.array(distances, float)) @ (np.array(labels) == wanted))


def first_vote(wanted: Any, labels: list[Any], distances: list[float]) -> float:
    return 1 / distances[labels.index(wanted)] if wanted in labels else 0


def shares(k: int, *votes: int) -> np.ndarray:
    """What `predict_proba` gives for rows with these votes for class 1."""
    return np.array([(k - count, count) for count in votes]) / k


def grove(seed: int, trees: int, new_age: float, k: int) -> tuple[Any, ...]:
    random = np.random.RandomState(seed)
    ages = random.uniform(2, 60, trees).round(2)
    return ages, (ages / 2 + random.uniform(0, 6, trees)).round(2), new_age, k


def regressor(X: Any, y: Any, k: int = TREE_K) -> KNeighborsRegressor:
    return KNeighborsRegressor(k).fit(X, y)


def by_gap(ages: Any, values: Any, new_age: float) -> Any:
    """The values, from that of the nearest tree to that of the farthest."""
    return values[abs(ages - new_age).argsort()]


def chosen(X: Any, y: Any, **changes: Any) -> KNeighborsClassifier:
    settings = {"n_neighbors": MEADOW_K, "metric": "manhattan", "weights": "distance", **changes}
    return KNeighborsClassifier(**settings).fit(X, y)


def closest(choices: list[float], figure: float) -> float:
    return min(choices, key=lambda choice: abs(choice - figure))


def noisy_accuracy() -> float:
    """As in the explorer: each flower in turn, among the others."""
    X, y = noisy_irises(NOISE)
    return round(float(np.mean(KNeighborsClassifier(5).fit(X, y).predict(None) == y)), 2)


def old_tree_height() -> float:
    trees = made_up_trees()
    return float(by_gap(trees["age"].to_numpy(), trees["height"].to_numpy(), OLD_AGE)[:3].mean())


def tumour_counts() -> tuple[dict[float, int], dict[float, int], int]:
    """The misses and the false alarms at each of the explorer's thresholds, and the malignant tumours."""
    X_train, X_test, y_train, y_test = tumour_split()
    model = make_pipeline(StandardScaler(), KNeighborsClassifier(VOTERS)).fit(X_train, y_train)
    share, malignant = model.predict_proba(X_test)[:, 1], y_test.to_numpy() == 1
    missed = {level: int(np.sum(share[malignant] < level)) for level in THRESHOLDS}
    alarms = {level: int(np.sum(share[~malignant] >= level)) for level in THRESHOLDS}
    return missed, alarms, int(malignant.sum())


MISSED, ALARMS, MALIGNANT = tumour_counts()
CLINIC = max(level for level in THRESHOLDS if MISSED[level] <= MOST_MISSED)

KEY = [
    Exercise(
        "predict_boundary",
        objective=5,
        parts=[
            Value(
                "shakiest_k",
                Number(),
                oracle=lambda: FEW,
                mistakes=[
                    typed(
                        "many_voters_shake",
                        k,
                        f"Among {k} voters, one stray plant is easily outvoted. When can a single stray "
                        "move the boundary? Watch for it in the explorer below.",
                    )
                    for k in (ENOUGH, MANY)
                ],
            ),
            Value(
                "best_k",
                Number(),
                oracle=lambda: ENOUGH,
                mistakes=[
                    typed(
                        "nearest_is_best",
                        FEW,
                        f"K = {FEW} follows the *training* plants closely, strays included. But what does it "
                        "tell a new plant that grows next to a stray?",
                    ),
                    typed(
                        "more_voters_are_better",
                        MANY,
                        f"{MANY} voters cover much of the meadow, so most of them grow far from the query. "
                        "Can they know which way the line bends just there?",
                    ),
                ],
            ),
        ],
        hints=[
            "Find a daisy deep among the clover. What does each K predict right beside it?",
            "Now picture a ring round the tip of a wave, wide enough to hold K plants. Who wins that vote?",
        ],
    ),
    Exercise(
        "name_trouble",
        objective=5,
        parts=[
            Value(
                "troubles",
                Labels(TROUBLES),
                oracle=lambda: ["underfitting", "overfitting", "about right"],
                mistakes=[
                    typed(
                        "over_for_under",
                        ["overfitting", "underfitting", "about right"],
                        "Two words have changed places. A model that *over*fits follows its training rows "
                        "too closely, so its training error is the tiny one.",
                    ),
                    *(
                        typed(
                            "small_gap_is_enough",
                            ["about right", "overfitting", third],
                            "The first model's two errors agree, but both are high: the third shows how "
                            "much better one can do. A small gap is not enough.",
                        )
                        for third in ("about right", "underfitting")
                    ),
                    *(
                        typed(
                            "judged_by_training_error",
                            ["underfitting", "about right", third],
                            "The second model shines only on rows that it has seen. Look at its test error.",
                        )
                        for third in ("about right", "overfitting")
                    ),
                ],
            )
        ],
        hints=[
            "Which model does far worse on the test rows than on its training rows?",
            "Of the other two, which does badly even on its training rows?",
        ],
    ),
    Exercise(
        "both_errors",
        objective=5,
        parts=[
            Function(
                "both_errors",
                Several((Number(), Number())),
                public=[
                    Example("two features and three neighbours", *split_table(1, 60, 2, (0, 1), 3)),
                    Example(
                        "five features and words as labels", *split_table(2, 84, 5, ("healthy", "sick"), 7)
                    ),
                    Example("one neighbour", *split_table(3, 54, 3, (1, 2), 1)),
                    Example("a test error below the training error", *split_table(4, 66, 3, (0, 1), 9)),
                ],
                hidden=[
                    split_table(11, 70, 4, (0, 1), 9),
                    split_table(12, 96, 2, ("early", "late"), 5),
                    split_table(13, 64, 3, (1, 2), 11),
                ],
                oracle=errors,
                error_notes={
                    "inconsistent numbers of samples": "`fit` and `score` each take some features, and "
                    "then the labels of those same rows."
                },
                also_right=[or_scaled_first(errors)],
                mistakes=[
                    known("accuracy_for_error", from_errors(lambda train, test: (1 - train, 1 - test))),
                    Mistake(
                        "errors_swapped",
                        "Those are the right two errors in the wrong order. The training error comes first.",
                        from_errors(lambda train, test: (test, train)),
                    ),
                    Mistake(
                        "one_accuracy_left",
                        "One of the two is still an accuracy. Take each score away from 1.",
                        from_errors(lambda train, test: (train, 1 - test)),
                    ),
                    named("scored_on_training", from_errors(lambda train, test: (train, train))),
                    Mistake(
                        "test_error_twice",
                        "Both are the test error. For the first, score the model on its training rows.",
                        from_errors(lambda train, test: (test, test)),
                    ),
                    Mistake(
                        "refitted_on_test",
                        "You fitted again on the test rows, so they are no longer unseen. Fit only once.",
                        lambda X, X2, y, y2, k: (errors(X, X2, y, y2, k)[0], errors(X2, X, y2, y, k)[0]),
                    ),
                    as_percent(errors),
                    *k_ignored(errors),
                    as_regressor(
                        lambda make, X, X_test, y, truth, k: [
                            1 - make(k).fit(X, y).score(*rows) for rows in ((X, y), (X_test, truth))
                        ]
                    ),
                ],
            )
        ],
        hints=[
            "Make a `KNeighborsClassifier` with `n_neighbors=k`, and fit it on `X_train` and `y_train`.",
            "An error rate is 1 minus a score. Score the training rows, and then the test rows.",
        ],
    ),
    Exercise(
        "predict_noise",
        objective=7,
        parts=[
            Value(
                "noisy_accuracy",
                Number(decimals=2),
                oracle=lambda: closest(NOISE_CHOICES, noisy_accuracy()),
                also_right=[AlsoRight(noisy_accuracy, "That is the explorer's own figure.")],
                mistakes=[
                    typed(
                        "noise_is_ignored",
                        NOISE_CHOICES[0],
                        "Many people expect that. But KNN never learns which columns matter: "
                        f"all {NOISE + 4} go "
                        "into every distance. See what that does in the explorer below.",
                    ),
                    typed(
                        "noise_cancels_out",
                        NOISE_CHOICES[1],
                        "It is worse than that. Differences are squared, so the random ones cannot cancel, "
                        f"and there are {NOISE / 4:.0f} of them to each real one. See for yourself below.",
                    ),
                    typed(
                        "nothing_is_left",
                        NOISE_CHOICES[3],
                        "The right direction, but too gloomy. The four real columns still tip the odds a "
                        "little. See how much in the explorer below.",
                    ),
                ],
            )
        ],
        hints=[
            "A squared distance is a sum with one term for each column.",
            f"Of the {NOISE + 4} terms, how many say anything about the species?",
        ],
    ),
    Exercise(
        "near_over_far",
        objective=7,
        parts=[
            Function(
                "near_over_far",
                Number(),
                public=[
                    Example(
                        "three rows of whole numbers", np.array([[9, 4], [3, 1], [2, 7]]), np.array([1, 2])
                    ),
                    Example("six columns of decimals", *cloud(1, 14, 6)),
                    Example("more columns than rows", *cloud(2, 25, 40)),
                ],
                hidden=[cloud(11, 9, 3), cloud(12, 20, 30), cloud(13, 16, 8)],
                oracle=ratio,
                mistakes=[
                    Mistake(
                        "far_over_near",
                        "That is upside down. The smallest distance goes on top, so the result is at most 1.",
                        lambda rows, query: 1 / ratio(rows, query),
                    ),
                    Mistake(
                        "no_root",
                        "You divided squared distances. They rank the same way, but their ratio differs.",
                        partial(ratio, metric="sqeuclidean"),
                    ),
                    known("no_squaring", partial(ratio, metric="cityblock")),
                    Mistake(
                        "example_used",
                        "Yours always gives 0.2. Use `rows` and `query`, not `points` and `spot`.",
                        lambda rows, query: 0.2,
                    ),
                    Mistake(
                        "query_ignored",
                        "Those distances are measured from zero. Subtract the query from the rows first.",
                        lambda rows, query: ratio(rows, 0 * query),
                    ),
                    Mistake(
                        "wrong_axis",
                        "You have one distance for each column. `axis=1` gives one for each row.",
                        lambda rows, query: ratio((rows - query).T, np.zeros(len(rows))),
                    ),
                    *(
                        Mistake(
                            "no_axis",
                            "Did you get one number in place of a distance for each row? "
                            "`np.linalg.norm` needs `axis=1`.",
                            method,
                            raises=raises,
                        )
                        for method, raises in [
                            (lambda rows, query: 1, ""),
                            (lambda rows, query: min(rows.std()), "float64' object is not iterable"),
                        ]
                    ),
                ],
            )
        ],
        hints=[
            "The cell above the exercise finds the distances. Use `rows` and `query` in place of its names.",
            "Give the distances a name. Then divide their `min` by their `max`.",
        ],
    ),
    Written(
        "keep_every_column",
        objective=7,
        rubric=[
            Criterion(
                1,
                "Every scaled column counts in the distance, so the 90 drown the 6, and the neighbours "
                "become close to random (or: all rows become about equally far away).",
                has="You saw that useless columns drown the useful ones in the distance.",
                lacks="KNN ignores nothing: every scaled column counts in the distance, so the 90 drown the "
                "6 and the neighbours are close to random.",
            ),
            Criterion(
                1,
                "Would drop or select columns, and compare the error with and without them on rows held "
                "back, such as by cross-validation.",
                has="You proposed a fair test of which columns to keep.",
                lacks="Say how you would settle it: compare the error with and without those columns on "
                "rows held back, as cross-validation does.",
            ),
        ],
    ),
    Exercise(
        "predict_shift",
        objective=7,
        parts=[
            Value(
                "shifted_accuracy",
                Number(decimals=2),
                oracle=lambda: closest(SHIFT_CHOICES, SHIFTED_ACCURACY),
                also_right=[AlsoRight(lambda: SHIFTED_ACCURACY, "That is the explorer's own figure.")],
                mistakes=[
                    typed(
                        "knn_sees_shapes",
                        SHIFT_CHOICES[0],
                        "That is how *you* would do, because you see shapes. KNN sees 144 separate numbers. "
                        "Watch what the shift does to its neighbours in the explorer below.",
                    ),
                    *(
                        typed(
                            "strokes_still_overlap",
                            accuracy,
                            "It is worse still. A stroke is only about two pixels wide, so an upright one "
                            "now lies where there was no ink. See for yourself below.",
                        )
                        for accuracy in SHIFT_CHOICES[1:3]
                    ),
                ],
            )
        ],
        hints=[
            "Look at the picture above. How many pixels wide is a stroke?",
            "Pick a dark pixel. What number will be in that place after the shift?",
        ],
    ),
    Exercise(
        "stroke_and_blank",
        objective=2,
        parts=[
            Value(
                name,
                Number(decimals=2),
                inputs=(STROKE, other),
                oracle=distance.sqeuclidean,
                mistakes=mistakes,
            )
            for name, other, mistakes in [
                (
                    "to_shifted",
                    [0, *STROKE[:-1]],
                    [
                        Mistake(
                            "root_taken", "You took the root. Stop one step earlier.", distance.euclidean
                        ),
                        known("no_squaring", distance.cityblock),
                        Mistake(
                            "same_ink_same_picture",
                            "The ink is the same, but not its place. Compare the first pixel with the "
                            "first, the second with the second, and so on. No square is negative.",
                            lambda a, b: 0,
                        ),
                        Mistake(
                            "one_pixel_counted",
                            "Two pixels differ: the one that the ink left, and the one that it moved to.",
                            lambda a, b: max(a) ** 2,
                        ),
                    ],
                ),
                (
                    "to_blank",
                    [0] * len(STROKE),
                    [Mistake("not_squared", "That is the difference. Square it.", distance.cityblock)],
                ),
            ]
        ],
        hints=[
            f"Write one picture under the other, and subtract in each of the {spelt(len(STROKE))} places.",
            f"Square the {spelt(len(STROKE))} differences and add them. Take no root.",
        ],
    ),
    Exercise(
        "shift_row",
        objective=7,
        parts=[
            Function(
                "shift_right",
                Numbers(),
                public=[
                    Example("a shift of two", [4, 16, 7, 2, 11], 2),
                    Example("a long shift in a long row", [1, 0, 0, 5, 13, 9, 1, 0, 8, 15, 3, 6], 7),
                    Example("no shift at all", [8, 3, 12], 0),
                    Example("a shift as long as the row", [6, 14, 2, 9], 4),
                ],
                hidden=[
                    ([2, 15, 0, 10, 7, 1, 13, 4], 3),
                    ([12, 0, 5, 16, 16, 3], 0),
                    ([7, 1, 0, 0, 9, 14, 6, 2, 11, 5], 5),
                    ([10, 4, 15], 3),
                ],
                oracle=shifted,
                error_notes={
                    "'int' and 'list'": "Only a list can be joined to a list. Write `[0]`, not `0`."
                },
                mistakes=[
                    Mistake(
                        "minus_zero",
                        "Nearly: it fails only when `pixels` is 0. `row[:-0]` means `row[:0]`, which is "
                        "empty. Count from the front, with `len(row) - pixels`.",
                        lambda row, pixels: [0] * pixels + row[:-pixels],
                    ),
                    Mistake(
                        "shifted_left",
                        "That moves the ink to the left. The zeros should come in at the front of the list.",
                        lambda row, pixels: row[pixels:] + [0] * pixels,
                    ),
                    Mistake(
                        "wrapped_round",
                        "What passes the right-hand end comes back on the left. Zeros should come in there.",
                        lambda row, pixels: np.roll(row, pixels),
                    ),
                    Mistake(
                        "row_grows",
                        "Your row grows. For each zero that comes in, one item must fall off the end.",
                        lambda row, pixels: [0] * pixels + row,
                    ),
                    Mistake(
                        "front_rubbed_out",
                        "That rubs out the first pixels, and moves nothing. Keep the *front* of the row.",
                        lambda row, pixels: [0] * pixels + row[pixels:],
                    ),
                    Mistake(
                        "end_rubbed_out",
                        "That rubs out the last pixels, and moves nothing. Put the zeros first.",
                        lambda row, pixels: row[: len(row) - pixels] + [0] * pixels,
                    ),
                    Mistake(
                        "fixed_cut",
                        "Yours always drops two items. Drop as many as there are zeros coming in.",
                        lambda row, pixels: [0] * pixels + row[:-2],
                    ),
                    Mistake(
                        "pixels_ignored",
                        "Yours always shifts by one. Shift by the `pixels` that the function is given.",
                        lambda row, pixels: shifted(row, 1),
                    ),
                ],
            )
        ],
        hints=[
            "The result has two parts: `pixels` zeros, and then all but the last `pixels` items of the row.",
            "The cell above the exercise makes each kind of part, and joins two lists.",
        ],
    ),
    Exercise(
        "predict_voters",
        objective=2,
        parts=[
            Value(
                "street_voters",
                Labels(tuple(houses().index), ordered=False),
                oracle=lambda: ["A", "B", "D"],
                mistakes=[
                    typed(
                        "same_voters",
                        ["A", "B", "C"],
                        "Those are the nearest for a bird. On foot, C is 7 blocks away. Is there a house "
                        "that looks farther, but needs no corner?",
                    ),
                    typed(
                        "signs_kept",
                        ["B", "D", "E"],
                        "A block west or south is still a block to walk. Drop the minus signs.",
                    ),
                    typed(
                        "corners_avoided",
                        ["A", "D", "F"],
                        "A corner costs nothing; only the blocks count. Count them for B and for F.",
                    ),
                ],
            )
        ],
        hints=[
            "For each house, count the blocks east or west of the star, and the blocks north or south.",
            "Add the two counts, and keep the three smallest totals.",
        ],
    ),
    Exercise(
        "manhattan",
        objective=2,
        parts=[
            Function(
                "manhattan",
                Number(),
                from_scratch=True,
                public=[
                    Example("one difference of each sign", [2, 9], [6, 2]),
                    Example(
                        "six features with decimals",
                        [0.5, -2.25, 7.1234, 3, -1.5, 4.2],
                        [-1.75, 4, 2.5, 8.6, -0.25, 1],
                    ),
                    Example("a row and itself", [3, 8, 5], [3, 8, 5]),
                ],
                hidden=[
                    ([14, -3, 60], [-9, 5, 41]),
                    ([1.25, 0.4, -6.5, 2.75, 9], [3.5, -0.85, -2, 0.1, 12.3]),
                    ([250, 17], [31, 480]),
                ],
                oracle=distance.cityblock,
                mistakes=[
                    Mistake(
                        "euclidean_for_manhattan",
                        "That is the straight line. The Manhattan distance has no squares and no root.",
                        distance.euclidean,
                    ),
                    Mistake(
                        "squared_for_abs",
                        "Squaring drops the minus sign, but it changes the size too. Use `abs`.",
                        distance.sqeuclidean,
                    ),
                    *(
                        Mistake(
                            "signs_kept",
                            "Your differences cancel each other out. Put `abs` round each before you add.",
                            lambda a, b, sign=sign: sign * np.subtract(a, b).sum(),
                        )
                        for sign in (1, -1)
                    ),
                    Mistake(
                        "abs_of_the_sum",
                        "You dropped the sign after adding, when some differences had already cancelled. "
                        "Put `abs` round each one.",
                        lambda a, b: abs(np.subtract(a, b).sum()),
                    ),
                    Mistake(
                        "returned_in_loop",
                        "Only the first feature counts. Is `return` inside the loop? Line it up with `for`.",
                        lambda a, b: abs(a[0] - b[0]),
                    ),
                    Mistake(
                        "total_overwritten",
                        "Only the last feature counts. Start the total at 0 once, above the loop. "
                        "Inside it, add each difference with `+=`.",
                        lambda a, b: abs(a[-1] - b[-1]),
                    ),
                    Mistake(
                        "lists_subtracted",
                        "Python cannot subtract one list from another. Pair their items up with `zip`.",
                        lambda a, b: a - b,
                        raises="'list' and 'list'",
                    ),
                    Mistake(
                        "two_features_only",
                        "That covers two features, as on the map. The lists can be longer, so use a loop.",
                        lambda a, b: distance.cityblock(a[:2], b[:2]),
                    ),
                ],
            )
        ],
        hints=[
            "Loop over `zip(a, b)`, as the cell above the exercise does with its two lists.",
            "Set `total = 0` before the loop. Inside it, `total += something` adds to the total. Return it "
            "after the loop.",
        ],
    ),
    Exercise(
        "weighted_vote",
        objective=2,
        parts=[
            Function(
                "weight_for",
                Number(),
                public=[
                    Example("a label that has no votes", "bike", ["bus", "bus"], [1, 6]),
                    Example("two votes out of three", "bus", ["bus", "bike", "bus"], [3, 4, 7]),
                    Example(
                        "seven neighbours at decimal distances",
                        "train",
                        ["car", "train", "bus", "train", "walk", "car", "train"],
                        [0.25, 0.3125, 0.9, 1.75, 2.2, 2.6, 3.15],
                    ),
                ],
                hidden=[
                    ("oak", ["ash", "oak", "oak", "elm", "oak"], [0.45, 0.8, 1.3, 2.75, 6]),
                    ("pear", ["pear", "plum", "fig", "pear", "pear", "plum"], [2, 3, 5, 9, 11, 12]),
                    ("jazz", ["folk", "pop", "folk"], [0.5, 1.5, 4]),
                ],
                oracle=weight,
                error_notes={
                    "'int' and 'list'": "Divide by one neighbour's distance, not by the whole list."
                },
                mistakes=[
                    Mistake(
                        "distance_for_weight",
                        "You added the distances, so the farthest has the most say. Add 1 / distance.",
                        partial(weight, worth=lambda d: d),
                    ),
                    Mistake(
                        "equal_votes",
                        "That counts each vote as 1. Here a vote is worth 1 / distance.",
                        partial(weight, worth=np.ones_like),
                    ),
                    Mistake(
                        "one_over_the_sum",
                        "You added the distances and then divided. Work out 1 / distance for each, then add.",
                        lambda wanted, labels, distances: 1 / weight(wanted, labels, distances, lambda d: d),
                        raises="division by zero",
                    ),
                    Mistake(
                        "label_ignored",
                        "That adds up every neighbour. Add only those whose label is `wanted`.",
                        lambda wanted, labels, distances: sum(1 / d for d in distances),
                    ),
                    Mistake(
                        "no_vote_counted",
                        "Yours always gives 0, so nothing reaches the total that you return. Does your `if` "
                        "compare *one* neighbour's label with `wanted`, written without quotes?",
                        lambda wanted, labels, distances: 0,
                    ),
                    Mistake(
                        "returned_at_first_match",
                        "Yours stops at the first vote. Is `return` inside the `if`? Line it up with `for`.",
                        first_vote,
                    ),
                    Mistake(
                        "fixed_label",
                        "Yours always adds up the buses. Use the `wanted` that the function is given.",
                        lambda wanted, labels, distances: weight("bus", labels, distances),
                    ),
                    Mistake(
                        "returned_in_loop",
                        "Yours stops at one neighbour. Is `return` inside the loop? Line it up with `for`.",
                        lambda wanted, labels, distances: weight(wanted, labels[:1], distances[:1]),
                    ),
                    Mistake(
                        "total_overwritten",
                        "Only the last of its votes counts. Add each weight to the total, with `+=`.",
                        lambda wanted, labels, distances: (
                            1 / dict(zip(labels, distances, strict=True)).get(wanted, np.inf)
                        ),
                    ),
                    Mistake(
                        "weights_sum_to_one",
                        "You divided by the total weight of all the neighbours, which gives a share. "
                        "Return the label's own total, with no division at the end.",
                        lambda wanted, labels, distances: (
                            weight(wanted, labels, distances) / sum(1 / d for d in distances)
                        ),
                    ),
                ],
            )
        ],
        hints=[
            "Loop over `zip(labels, distances)`, and keep a total as in exercise #manhattan.",
            "Inside the loop, an `if` with `==` tests whether this neighbour's label is `wanted`.",
        ],
    ),
    Exercise(
        "both_choices",
        objective=4,
        parts=[
            Value(
                "meadow_model",
                Model(),
                inputs=meadow(1),
                oracle=chosen,
                also_right=[
                    *(
                        AlsoRight(partial(chosen, metric=metric, p=p))
                        for metric, p in [("minkowski", 1), ("manhattan", 1), ("cityblock", 2), ("l1", 2)]
                    ),
                    AlsoRight(lambda X, y: make_pipeline(StandardScaler(), chosen(X, y)).fit(X, y)),
                ],
                mistakes=[
                    Mistake(
                        "still_euclidean",
                        "That model still measures in a straight line. Set `metric` too.",
                        partial(chosen, metric="minkowski"),
                    ),
                    Mistake(
                        "equal_votes",
                        "In that model every vote still counts the same. Set `weights` too.",
                        partial(chosen, weights="uniform"),
                    ),
                    Mistake(
                        "plain_model",
                        "That is plain KNN. Give `metric` and `weights` as well, with commas between.",
                        partial(fitted, k=MEADOW_K),
                    ),
                    Mistake(
                        "k_ignored",
                        "That model has the default of five neighbours. Set `n_neighbors`.",
                        partial(chosen, n_neighbors=5),
                    ),
                    Mistake(
                        "not_fitted",
                        NOT_FITTED,
                        lambda X, y: KNeighborsClassifier(MEADOW_K, metric="manhattan", weights="distance"),
                    ),
                    Mistake(
                        "fitted_on_test",
                        "That model has stored the test plants. They must stay unseen until you score it.",
                        lambda X, y: chosen(*meadow(0, 2000)),
                    ),
                ],
            )
        ],
        hints=[
            "All three settings go between the brackets of `KNeighborsClassifier`, each as `name=value`.",
            "The two new values are text, so they need quotes. Then call the model's `fit`.",
        ],
    ),
    Exercise(
        "predict_trade",
        objective=4,
        parts=[
            Value(
                "recall_goes",
                Label(DIRECTIONS),
                oracle=lambda: "up",
                mistakes=[
                    typed(
                        "lower_threshold_flags_fewer",
                        "down",
                        "A lower threshold is easier to reach. Every tumour that was flagged stays flagged, "
                        "so can fewer of the malignant ones be found?",
                    ),
                    typed(
                        "same_model_same_figures",
                        "same",
                        "The votes stay the same, but a malignant tumour with 4 of 9 was missed before. Is "
                        "it missed now?",
                    ),
                ],
            ),
            Value(
                "precision_goes",
                Label(DIRECTIONS),
                oracle=lambda: "down",
                mistakes=[
                    typed(
                        "more_flags_more_precise",
                        "up",
                        f"The newly flagged tumours got only {FEWEST_VOTES} to 4 of their 9 votes. Are most "
                        "of those likely to be malignant? Look at them in the explorer below.",
                    ),
                    typed(
                        "same_model_same_figures",
                        "same",
                        "Precision is a share of the flagged tumours, and doubtful ones have joined them.",
                    ),
                ],
            ),
        ],
        hints=[
            "Does a lower threshold flag more tumours, or fewer?",
            f"Think of the tumours with {FEWEST_VOTES} to 4 votes. "
            "A few are malignant, and the rest are benign.",
        ],
    ),
    Exercise(
        "read_threshold",
        objective=4,
        parts=[
            Value(
                "clinic_threshold",
                Number(decimals=2),
                oracle=lambda: CLINIC,
                mistakes=[
                    *(
                        typed(
                            "threshold_too_low",
                            threshold,
                            "That keeps the promise, but so does a higher threshold, with fewer false "
                            f"alarms. Missing exactly {MOST_MISSED} is allowed.",
                        )
                        for threshold in THRESHOLDS
                        if threshold < CLINIC
                    ),
                    *(
                        typed(
                            "threshold_too_high",
                            threshold,
                            f"That misses more than {MOST_MISSED}. "
                            "The missed ones are truly malignant, and not flagged.",
                        )
                        for threshold in THRESHOLDS
                        if threshold > CLINIC
                    ),
                ],
            ),
            Value(
                "false_alarms",
                Number(),
                oracle=lambda: ALARMS[CLINIC],
                mistakes=[
                    typed(
                        "misses_for_alarms",
                        MISSED[CLINIC],
                        "Those are the missed tumours. A false alarm is truly benign, and flagged.",
                    ),
                    typed(
                        "all_flagged",
                        MALIGNANT - MISSED[CLINIC] + ALARMS[CLINIC],
                        "Those are all the flagged tumours. Count only the benign ones.",
                    ),
                    *(
                        typed("other_threshold", count, "That is the count at another threshold.")
                        for count in sorted({*ALARMS.values()} - {ALARMS[CLINIC], MISSED[CLINIC]})
                    ),
                ],
            ),
        ],
        hints=[
            "Start at 0.5 and step down. The sentence under the picture says how many are missed.",
            f"Stop as soon as it is {MOST_MISSED} or fewer. The same sentence counts the false alarms.",
        ],
    ),
    Exercise(
        "flag_by_threshold",
        objective=4,
        parts=[
            Function(
                "flag",
                Numbers(),
                public=[
                    Example("a low threshold", shares(4, 1, 4, 0, 3), 0.2),
                    Example("a probability equal to the threshold", shares(4, 3, 2, 4), 0.75),
                    Example(
                        "probabilities close to the threshold",
                        shares(9, 9, 4, 0, 5, 3, 8, 1, 6, 4, 2, 7, 5),
                        0.442,
                    ),
                ],
                hidden=[
                    (shares(5, 2, 0, 5, 1, 3, 4, 2), 0.4),
                    (shares(7, 6, 1, 7, 5, 0, 4, 6, 2, 3), 0.8),
                    (shares(15, 1, 2, 14, 0, 8, 3), 0.1),
                ],
                oracle=lambda table, threshold: [row[1] >= threshold for row in table],
                error_notes={
                    "axis 1 with size 2": "The two columns are numbered 0 and 1, like their classes."
                },
                mistakes=[
                    Mistake(
                        "threshold_excluded",
                        "Nearly. A probability that equals the threshold is flagged too: *at least* is `>=`.",
                        lambda table, threshold: table[:, 1] > threshold,
                    ),
                    Mistake(
                        "other_class",
                        "You used column 0, which belongs to class 0. Columns are counted from 0.",
                        lambda table, threshold: table[:, 0] >= threshold,
                    ),
                    *(
                        Mistake(
                            "comparison_reversed",
                            "That flags the *low* probabilities. Turn it round: *at least* is `>=`.",
                            lambda table, threshold, below=below: below(table[:, 1], threshold),
                        )
                        for below in (np.less, np.less_equal)
                    ),
                    Mistake(
                        "row_for_column",
                        "`[1]` picks a row. To pick a column, put a colon and a comma before its number.",
                        lambda table, threshold: table[1] >= threshold,
                    ),
                    *(
                        Mistake(
                            "threshold_ignored",
                            "Yours always uses 0.5. Use the `threshold` that the function is given.",
                            lambda table, threshold, above=above: above(table[:, 1], 0.5),
                        )
                        for above in (np.greater, np.greater_equal)
                    ),
                    Mistake(
                        "if_on_a_column",
                        "`if` takes one True or False, and you gave it a whole column of them. "
                        "You need no `if`: return the comparison itself.",
                        lambda table, threshold: bool(table[:, 1] >= threshold),
                        raises="truth value of an array",
                    ),
                    Mistake(
                        "not_compared",
                        "That is the right column. One step is left: compare it with the threshold.",
                        lambda table, threshold: table[:, 1],
                    ),
                ],
            )
        ],
        hints=[
            "The cell above the exercise picks column 0 of its table. Which column do you need?",
            "Compare the whole column with `threshold`, and return the result. No loop is needed.",
        ],
    ),
    Written(
        "spam_threshold",
        objective=4,
        rubric=[
            Criterion(
                1,
                "A false alarm (real mail deleted) is the costlier mistake, so the threshold goes up.",
                has="You argued from the costlier mistake to a higher threshold.",
                lacks="Deleting real mail costs more than letting spam through, so the threshold should go "
                "up.",
            ),
            Criterion(
                1,
                "Precision for spam rises and recall falls, so more spam gets through.",
                has="You said what that does to precision and recall.",
                lacks="Give the price: precision for spam rises and recall falls, so more spam gets through.",
            ),
        ],
    ),
    Exercise(
        "predict_old_tree",
        objective=7,
        parts=[
            Value(
                "old_tree_height",
                Number(decimals=0),
                oracle=lambda: closest(HEIGHTS, old_tree_height()),
                mistakes=[
                    typed(
                        "mean_of_all",
                        HEIGHTS[0],
                        "That is about the mean of all 30 trees. However far away the query is, only the "
                        "nearest three are asked. Which are they?",
                    ),
                    typed(
                        "true_height_for_prediction",
                        HEIGHTS[2],
                        "A good guess at the tree, but KNN can only average three heights that it has "
                        "seen. Is any of them that large?",
                    ),
                    typed(
                        "trend_carried_on",
                        HEIGHTS[3],
                        "That carries the slope on, as linear regression would. KNN knows no slope: it "
                        "only averages three heights from the picture.",
                    ),
                ],
            )
        ],
        hints=[
            f"Which three trees in the picture are nearest in age to {OLD_AGE}?",
            "Read off their heights, and take a rough mean.",
        ],
    ),
    Exercise(
        "average_neighbours",
        objective=1,
        parts=[
            Function(
                "predict_height",
                Number(),
                from_scratch=True,
                public=[
                    Example(
                        "neighbours both younger and older",
                        np.array([35, 8, 21, 50, 27]),
                        np.array([22, 6, 13, 30, 18]),
                        25,
                        3,
                    ),
                    Example("many trees and decimal ages", *grove(1, 24, 31.4, 7)),
                    Example("a tree older than all the others", *grove(2, 8, 90, 2)),
                    Example(
                        "two gaps that are nearly the same",
                        np.array([12.44, 40.0, 12.78, 12.14]),
                        np.array([7.5, 24.25, 9.1, 6.3]),
                        12.606,
                        1,
                    ),
                ],
                hidden=[
                    grove(11, 15, 18.7, 4),
                    grove(12, 22, 44, 6),
                    grove(13, 9, 1, 3),
                    grove(14, 12, 29, 1),
                ],
                oracle=lambda ages, heights, age, k: regressor(ages[:, None], heights, k).predict([[age]])[0],
                mistakes=[
                    Mistake(
                        "signs_kept",
                        "That averages the youngest trees, whose gaps are the most negative. A gap has no "
                        "sign: rank `abs` of the differences from `new_age`.",
                        lambda ages, heights, age, k: heights[ages.argsort()[:k]].mean(),
                    ),
                    Mistake(
                        "signs_kept",
                        "That averages the oldest trees, whose gaps are the most negative. A gap has no "
                        "sign: rank `abs` of the differences from `new_age`.",
                        lambda ages, heights, age, k: heights[ages.argsort()[-k:]].mean(),
                    ),
                    Mistake(
                        "farthest",
                        "Those are the farthest trees. `np.argsort` puts the smallest gap first.",
                        lambda ages, heights, age, k: by_gap(ages, heights, age)[-k:].mean(),
                    ),
                    Mistake(
                        "ages_averaged",
                        "You found the right trees, but averaged their ages. Average their heights.",
                        lambda ages, heights, age, k: by_gap(ages, ages, age)[:k].mean(),
                    ),
                    Mistake(
                        "positions_averaged",
                        "That is the mean of the trees' positions. Use those to look up their heights.",
                        lambda ages, heights, age, k: abs(ages - age).argsort()[:k].mean(),
                    ),
                    Mistake(
                        "not_divided",
                        "That is the neighbours' total height. One step is left.",
                        lambda ages, heights, age, k: by_gap(ages, heights, age)[:k].sum(),
                    ),
                    Mistake(
                        "k_ignored",
                        "That is the mean of all the trees. Keep only the nearest `k`.",
                        lambda ages, heights, age, k: heights.mean(),
                    ),
                    Mistake(
                        "one_tree_only",
                        "That is one tree's height. `[k]` picks one item, and `[:k]` the first `k`.",
                        lambda ages, heights, age, k: by_gap(ages, heights, age)[k],
                    ),
                    Mistake(
                        "fixed_k",
                        "Yours always keeps two trees. Keep the `k` that the function is given.",
                        lambda ages, heights, age, k: by_gap(ages, heights, age)[:2].mean(),
                    ),
                    Mistake(
                        "not_ranked",
                        "Those are the first `k` trees of the table. Rank them by their gaps first.",
                        lambda ages, heights, age, k: heights[:k].mean(),
                    ),
                ],
            )
        ],
        hints=[
            "`ages - new_age` subtracts from every age at once, and `abs` works on a whole array too.",
            "Then follow the cell above the exercise, with the gaps for prices and `k` in place of 2.",
        ],
    ),
    Exercise(
        "height_regressor",
        objective=6,
        parts=[
            Value(
                "height_model",
                Model(),
                inputs=(made_up_trees()[["age"]], made_up_trees()["height"]),
                oracle=regressor,
                also_right=[
                    AlsoRight(
                        lambda X, y: make_pipeline(StandardScaler(), KNeighborsRegressor(TREE_K)).fit(X, y)
                    )
                ],
                mistakes=[
                    Mistake(
                        "k_ignored",
                        "That model has the default of five neighbours. Set `n_neighbors`.",
                        partial(regressor, k=5),
                    ),
                    Mistake("not_fitted", NOT_FITTED, lambda X, y: KNeighborsRegressor(TREE_K)),
                    Mistake(
                        "label_for_feature",
                        "That model works from the height. `fit` takes the features first, then the label.",
                        lambda X, y: regressor(y.to_frame(), X["age"]),
                    ),
                    named("label_in_features", lambda X, y: regressor(X.join(y), y)),
                ],
            )
        ],
        hints=[
            "Two steps: make the regressor with `n_neighbors`, then call its `fit`.",
            "`fit` takes the table of ages, and then the column of heights, with one pair of brackets.",
        ],
    ),
]
