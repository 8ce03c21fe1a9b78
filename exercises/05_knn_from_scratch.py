"""The key of 05_knn_from_scratch.

Hidden inputs come in the same containers as the public ones, so a container never costs marks unseen.
"""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from scipy import stats
from scipy.spatial import distance
from sklearn import metrics
from sklearn.neighbors import KNeighborsClassifier, NearestNeighbors
from sklearn.preprocessing import StandardScaler

from course_utils.exercises import (
    Criterion,
    Example,
    Exercise,
    Function,
    Label,
    Labels,
    Mistake,
    Number,
    Numbers,
    Symptom,
    Table,
    Value,
    Written,
    shared,
)
from course_utils.exercises.declare import Method
from course_utils.exercises.knn_week import KNN_WEEK
from course_utils.exercises.shared import known
from course_utils.exercises.wrong_tools import MIN_MAX, by_min_max
from course_utils.student.knn.kept_rows import KeptRows

Scratch = partial(Function, from_scratch=True)
array = np.array

# Inputs


def floats(values: Any) -> Any:
    return array(values, dtype=float)


def words(text: str) -> Any:
    return array(text.split())


def table(seed: int, rows: int, columns: int) -> Any:
    return np.random.RandomState(seed).uniform(-4, 9, (rows, columns)).round(2)


def drawn(seed: int, rows: int, classes: list[Any]) -> Any:
    return np.random.RandomState(seed).choice(classes, rows)


def clusters(seed: int, rows: int, columns: int, classes: list[Any]) -> tuple[Any, Any]:
    random = np.random.RandomState(seed)
    centres = random.uniform(0, 10, (len(classes), columns))
    members = random.permutation(np.arange(rows) % len(classes))
    return (centres[members] + random.normal(0, 1, (rows, columns))).round(2), array(classes)[members]


def layers(seed: int, rows: int, columns: int, classes: list[Any]) -> tuple[Any, Any]:
    """Classes that only the last feature tells apart, and so plainly that one pass is always enough."""
    X, members = table(seed, rows, columns), np.arange(rows) % len(classes)
    X[:, -1] += 50 * members
    return X, array(classes)[members]


def with_queries(seed: int, rows: int, columns: int, classes: list[Any], queries: int, k: int) -> Any:
    return table(seed, rows, columns), drawn(seed, rows, classes), table(seed + 1, queries, columns), k


def as_distances(cases: list[Any]) -> list[Any]:
    return [(distance.cdist(X_query, X).round(4), y, k) for X, y, X_query, k in cases]


def predictions(seed: int, rows: int, classes: list[Any]) -> tuple[Any, Any]:
    y_true = drawn(seed, rows, classes)
    return y_true, np.where(np.arange(rows) % 2, y_true, drawn(seed + 1, rows, classes))


FIVE_ROWS = floats([[1, 1], [2, 5], [6, 2], [7, 7], [4, 0]])
# Chosen so that not even a mistaken method meets a tied vote.
WORDS, BINARY, OTHER_NUMBERS = "words as labels", "0 and 1 as labels", "other numbers as labels"
PUBLIC_KNN = [
    Example(WORDS, FIVE_ROWS, words("cat dog dog dog cat"), floats([[2, 1], [5, 6], [1, 3.5]]), 3),
    Example(BINARY, *with_queries(2, 15, 3, [0, 1], 8, 7)),
    Example(OTHER_NUMBERS, *with_queries(14921, 25, 5, [2, 6, 11], 4, 9)),
    Example("a single query", *with_queries(100, 9, 1, ["ferret", "rabbit"], 1, 1)),
]
HIDDEN_KNN = [
    with_queries(31, 30, 5, ["elm", "oak", "sycamore"], 7, 1),
    with_queries(47, 36, 2, [3, 7, 12], 5, 9),
    with_queries(60, 12, 1, ["no", "yes"], 1, 5),
    with_queries(70, 21, 4, [0, 1], 9, 3),
]
PETS = words("cat cat cat dog dog dog dog"), words("cat dog cat dog cat cat dog")
DIGITS = array([0, 0, 1, 1, 1, 2, 2, 2, 2]), array([0, 1, 1, 1, 2, 2, 1, 1, 2])
TREES = predictions(3, 41, ["ash", "elm", "oak", "yew"])
CODES = predictions(8, 23, [3, 7, 12])
COINS = array([1, 0, 1, 1, 0, 0, 1, 0, 1, 1, 0]), array([1, 1, 0, 1, 0, 1, 1, 0, 0, 0, 1])
ROUTES = predictions(100, 31, [4, 8, 15])
PUBLIC_BY_CLASS = [
    Example(WORDS, *PETS, "cat"),
    Example("three classes", *DIGITS, 1),
    Example(BINARY, *COINS, 1),
    Example("class 0 as the `label`", *COINS, 0),
    Example(OTHER_NUMBERS, *ROUTES, 8),
]
HIDDEN_BY_CLASS = [(*TREES, "oak"), (*CODES, 3), (*predictions(12, 30, [0, 1]), 0)]
# In any order of visiting, condensing keeps at most half of each of these; a test proves it.
PUBLIC_CONDENSE = [
    Example("words as labels and two features", *clusters(4, 66, 2, ["cat", "dog", "fox"])),
    Example("numbers as labels and four features", *layers(34, 24, 4, [2, 6, 11])),
]
HIDDEN_CONDENSE = [clusters(27, 48, 3, [3, 7, 12]), clusters(74, 40, 4, ["no", "yes"])]

# Oracles, and the methods behind the mistakes


def mismatches(a: Any, b: Any) -> int:
    return int(round(distance.hamming(a, b) * len(a)))


def scaled_by(fitted_on: Any, X_new: Any) -> Any:
    return StandardScaler().fit(fitted_on).transform(X_new)


def nearest(X: Any, query: Any, k: int) -> Any:
    return NearestNeighbors(n_neighbors=k).fit(X).kneighbors([query])[1][0]


def ranked(X: Any, query: Any, metric: str = "euclidean") -> Any:
    return distance.cdist([query], X, metric)[0].argsort()


def vote(labels: Any) -> Any:
    classes, codes = np.unique(labels, return_inverse=True)
    return classes[stats.mode(codes).mode]


def set_decides(tied_words: Method) -> Method:
    """`max(set(labels), key=labels.count)`. A set's order of words differs from one run to the next."""
    return lambda labels: max(
        tied_words(labels) if isinstance(labels[0], str) else set(labels), key=labels.count
    )


def piled_up(X: Any, y: Any, X_query: Any, k: int) -> list[Any]:
    """Each query's distances are added to those of the queries before it."""
    distances = distance.cdist(X_query, X)
    piles = [sorted(zip(distances[: n + 1].flat, cycle(y))) for n in range(len(X_query))]
    return [first_seen_vote([label for _, label in pile[:k]]) for pile in piles]


def rescaled_in_place(values: Any) -> Any:
    for at in range(len(values)):
        values[at] = (values[at] - values.mean()) / values.std()
    return values


def first_seen_vote(labels: Any) -> Any:
    return Counter(labels).most_common(1)[0][0]


def knn(X: Any, y: Any, X_query: Any, k: int, metric: str = "euclidean") -> Any:
    return KNeighborsClassifier(k, metric=metric).fit(X, y).predict(X_query)


def knn_on_distances(distances: Any, y: Any, k: int) -> Any:
    return knn(np.zeros((len(y), len(y))), y, distances, k, "precomputed")


def votes(distances: Any, y: Any, k: int) -> list[Any]:
    return [first_seen_vote(y[rows]) for rows in distances.argsort(axis=1)[:, :k]]


def from_rows(method: Method, metric: str = "euclidean", features: slice = slice(None)) -> Method:
    """A method that takes a table of distances, made to take the arguments of `knn_predict`."""
    return lambda X, y, X_query, k: method(distance.cdist(X_query[:, features], X[:, features], metric), y, k)


def confusion(y_true: Any, y_pred: Any, classes: list[Any]) -> Any:
    return metrics.confusion_matrix(y_true, y_pred, labels=classes)


def hart(X: Any, y: Any, passes: int = 100, inverted: bool = False) -> list[dict[str, int]]:
    """The rows that join the store, each with its pass, when rows are visited from the top."""
    distances = distance.cdist(X, X)
    store, steps = [0], [{"pass": 1, "row": 0}]
    for number in range(1, passes + 1):
        for row in range(len(X)):
            if row not in store and (y[store[distances[row, store].argmin()]] == y[row]) == inverted:
                store.append(row)
                steps.append({"pass": number, "row": row})
        if steps[-1]["pass"] < number:
            break
    return steps


def kept(X: Any, y: Any, **options: Any) -> list[int]:
    return [step["row"] for step in hart(X, y, **options)]


# The run that the widget replays, on made-up grains

_random = np.random.RandomState(1)
_kinds = _random.permutation(np.repeat([0, 1, 2], 50))
GRAINS = (array([[7.4, 3.8], [9.2, 3.1], [7.3, 2.2]])[_kinds] + _random.normal(0, 0.43, (150, 2))).round(2)
CROPS = words("barley oat rye")[_kinds]
STEPS = hart(GRAINS, CROPS)
FIRST_PASS = sum(step["pass"] == 1 for step in STEPS)
SHIPPED = {
    "condensing_trace": {
        "points": GRAINS.tolist(),
        "labels": CROPS.tolist(),
        "axes": ["grain length (mm)", "grain width (mm)"],
        "steps": STEPS,
        "passes": STEPS[-1]["pass"] + 1,
    }
}


def mislabelled(stored: int) -> int:
    store = [step["row"] for step in STEPS[:stored]]
    return int(np.sum(knn(GRAINS[store], CROPS[store], GRAINS, 1) != CROPS))


# Mistakes that several exercises share

FARTHEST = "Those are the *farthest* rows. The nearest have the smallest distances."
K_IGNORED = "The number of neighbours does not follow `k`. Use the argument, and no fixed number."
STORE_SIZE = "That is the size of the store. The question asks how many rows the store mislabels."
ONE_LABEL = (
    "Only one query gets a label. Start the list above the loop, append inside it, and `return` after it."
)
VOTING_MISTAKES = [
    ("farthest", FARTHEST, lambda distances, y, k: votes(-distances, y, k)),
    *[("k_ignored", K_IGNORED, lambda distances, y, k, n=n: votes(distances, y, n)) for n in (1, 3, 5, 999)],
    ("first_query_only", ONE_LABEL, lambda distances, y, k: votes(distances, y, k)[:1]),
    ("first_query_only", ONE_LABEL, lambda distances, y, k: votes(distances, y, k)[-1:]),
    (
        "rows_for_labels",
        "The row numbers are voting. Look up their labels in `y_train` first.",
        lambda distances, y, k: distances.argmin(axis=1),
    ),
]

LABELS_FIXED = Symptom(
    "labels_fixed",
    "It works only when the labels are 0 and 1, but they may be any words or whole numbers. "
    "Do not write 0 and 1 as labels in your code, "
    "and do not add labels up: compare and count those that you are given.",
    works_with=(BINARY,),
    fails_with=(WORDS, OTHER_NUMBERS),
)
LABEL_IGNORED = replace(
    LABELS_FIXED,
    message="It works for class 1, but the class may be any word or whole number. Compare with the "
    "argument `label`, not with 1. And the other classes are all that are `!= label`, not just 0.",
)
LABEL_AS_POSITION = replace(
    LABELS_FIXED,
    message="It works only when the classes are 0 and 1, but they may be any words or whole numbers. "
    "A label is not a position: `classes.index(label)` finds its row or column, "
    "and `len(classes)` is how many there are.",
)
ONE_QUERY_ONLY = dict.fromkeys(
    ["could not be broadcast", "arrays can be converted to Python scalars"],
    "Is all of `X_query` being used as one row? It is a table of queries: loop over it, "
    "and find the neighbours of one row at a time.",
)

ARRAY_FOR_LIST = Mistake(
    "array_for_list",
    "Your vote uses `.count`, which a list has and an array has not. Hand it `list(...)` of the labels.",
    lambda first, y, *rest: y.count(y[0]),
    raises="has no attribute 'count'",
)


def whole_numbers_only(method: Method, labels_at: int) -> list[Mistake]:
    """Counting with `np.bincount`, which refuses text with one error in a list and another in an array."""
    message = (
        "This works on whole-number labels but stops on text, and labels may be text. Something in it takes "
        "only numbers, as `int`, `np.bincount` and an array from `np.zeros` do. "
        "A `Counter` or a list takes text."
    )

    def counting_in(container: Method) -> Method:
        def attempt(*arguments: Any) -> Any:
            np.bincount(container(arguments[labels_at]))
            return method(*arguments)

        return attempt

    return [Mistake("whole_numbers_only", message, counting_in(kind), credit=0.75) for kind in (list, array)]


def class_share_mistakes(metric: Method, divisor_at: int) -> list[Mistake]:
    """For precision, which divides by a count in `y_pred` (1), and recall, by one in `y_true` (0)."""
    message = (
        "It is right until there is nothing to divide by. The prompt says what to return then. "
        "Test for that with `if`: NumPy divides by zero without an error, and gives `nan`."
    )

    def unguarded(number: Method) -> Method:
        def method(y_true: Any, y_pred: Any, label: Any) -> Any:
            rows = number(np.sum((y_true, y_pred)[divisor_at] == label))
            return metric(y_true, y_pred, label) * rows / rows

        return method

    return [
        # Dividing by a Python zero raises; dividing by a NumPy zero gives nan.
        *[Mistake("divides_by_zero", message, unguarded(number), credit=0.75) for number in (int, np.int64)],
        Mistake(
            "divided_by_all_rows",
            "You divided by the number of all the samples. Divide by the number in the group that the "
            "prompt names.",
            lambda y_true, y_pred, label: np.mean((y_true == label) & (y_pred == label)),
        ),
        Mistake(
            "all_hits_counted",
            "The top of your fraction counts the right predictions of every class. "
            "Count only those of `label`.",
            lambda *inputs: (
                np.sum(inputs[0] == inputs[1]) / rows
                if (rows := np.sum(inputs[divisor_at] == inputs[2]))
                else 0
            ),
        ),
        Mistake(
            "brackets_missing",
            "Python divides before it adds. Put brackets round the whole bottom of the fraction.",
            lambda *inputs: (
                np.sum(inputs[divisor_at] == inputs[2]) * (1 - metric(*inputs)) + (metric(*inputs) > 0)
            ),
        ),
        Mistake(
            "whole_array_tested",
            "`and` and `if` need a single `True` or `False`, and got a whole array of them. "
            "Join two arrays of comparisons with `&`, each in its own brackets.",
            lambda y_true, y_pred, label: (y_true == label) and (y_pred == label),
            raises="truth value of an array",
        ),
    ]


# The master takes these from here.
NUMBERS: dict[str, Any] = {"early_store": 4}

LESSON = KNN_WEEK
KEY = [
    Exercise(
        "euclidean",
        objective=2,
        parts=[
            Scratch(
                "euclidean_distance",
                Number(),
                public=[
                    Example("two features", floats([1, 2]), floats([4, 6])),
                    Example("three features", floats([5, 0, 2]), floats([3, 3, 8])),
                    Example("many features that have fractions", *table(20, 2, 14)),
                    Example("a single feature", floats([-2.5]), floats([1.25])),
                ],
                hidden=[tuple(table(seed, 2, columns)) for seed, columns in ((1, 1), (2, 4), (3, 13))],
                oracle=distance.euclidean,
                mistakes=[
                    *(m for m in shared.DISTANCE_MISTAKES if m.id != "no_squaring"),
                    Mistake(
                        "no_squaring",
                        "That is the sum of the plain differences. Square each one, add them all up, "
                        "and only then take one root, of the total.",
                        distance.cityblock,
                    ),
                    Mistake(
                        "two_features_only",
                        "Only the first two features count here. The rows may have any number of them.",
                        lambda a, b: distance.euclidean(a[:2], b[:2]),
                    ),
                    Mistake(
                        "return_in_loop",
                        "Only the first feature counts. A `return` inside a loop ends it on the first lap.",
                        lambda a, b: abs(a[0] - b[0]),
                    ),
                    Mistake(
                        "total_overwritten",
                        "Only the last feature counts. Start the total at 0 once, above the loop. "
                        "Inside it, add each square with `+=`.",
                        lambda a, b: abs(a[-1] - b[-1]),
                    ),
                    Mistake(
                        "signs_cancel",
                        "The differences were added before squaring, so plus and minus cancel. Square first.",
                        lambda a, b: abs(np.sum(a - b)),
                    ),
                    Mistake(
                        "halved_for_root",
                        "That is half of the squared distance. Python reads `** 1/2` as a power of 1, then a "
                        "division by 2. Use `math.sqrt`.",
                        lambda a, b: distance.sqeuclidean(a, b) / 2,
                    ),
                    Mistake(
                        "first_feature_missed",
                        "The first feature is left out. Positions in Python start at 0.",
                        lambda a, b: np.linalg.norm((a - b)[1:]),
                    ),
                    Mistake(
                        "added_for_subtracted",
                        "You added the two rows. A distance starts from their *differences*.",
                        lambda a, b: np.linalg.norm(a + b),
                    ),
                    Mistake(
                        "squared_too_soon",
                        "You squared each value and then subtracted. Subtract first, then square.",
                        lambda a, b: abs(np.sum(a**2 - b**2)) ** 0.5,
                    ),
                ],
            )
        ],
        hints=[
            "There are four steps: subtract, square, add up, take the root.",
            "Keep a running total in a loop over `zip(a, b)`, or let NumPy subtract the whole rows at once.",
        ],
    ),
    Exercise(
        "mismatch",
        objective=2,
        parts=[
            Scratch(
                "mismatch_distance",
                Number(),
                public=[
                    Example("words", words("red round small"), words("red long large")),
                    Example("words", words("yes no no yes"), words("no yes no no")),
                    Example("whole-number codes", array([1, 4, 2]), array([1, 9, 2])),
                    Example(
                        "a long row of words",
                        drawn(5, 14, ["north", "northeast", "south"]),
                        drawn(6, 14, ["north", "northeast", "south"]),
                    ),
                    Example("rows that are the same", words("round"), words("round")),
                ],
                hidden=[
                    (drawn(1, 12, ["a", "c", "g", "t"]), drawn(2, 12, ["a", "c", "g", "t"])),
                    (drawn(3, 7, [0, 5, 8]), drawn(4, 7, [0, 5, 8])),
                    (words("same"), words("same")),
                ],
                oracle=mismatches,
                mistakes=[
                    Mistake(
                        "matches_counted",
                        "You counted the features that agree. A distance grows as rows become *less* alike.",
                        lambda a, b: len(a) - mismatches(a, b),
                    ),
                    Mistake(
                        "share_for_count",
                        "That is the share of features that differ. The question asks how many.",
                        distance.hamming,
                    ),
                    Mistake(
                        "positions_ignored",
                        "You asked whether a value occurs anywhere in the other row. Compare place by place.",
                        lambda a, b: len(set(a) - set(b)),
                    ),
                    Mistake(
                        "last_feature_missed",
                        "The last feature is left out. Every feature is compared.",
                        lambda a, b: np.sum(a[:-1] != b[:-1]),
                    ),
                    Mistake(
                        "return_in_loop",
                        "Only the first feature counts. A `return` inside a loop ends it on the first lap.",
                        lambda a, b: a[0] != b[0],
                    ),
                    Mistake(
                        "every_pair",
                        "You compared every value with every other. "
                        "Use one loop, and compare place by place.",
                        lambda a, b: np.sum(a[:, None] != b),
                    ),
                ],
            )
        ],
        hints=[
            "Walk along both rows together, as in the last exercise, but compare instead of subtracting.",
            "`!=` gives `True` or `False`, and in a sum `True` counts as 1.",
        ],
    ),
    Exercise(
        "standardise",
        objective=3,
        parts=[
            Scratch(
                "z_scores",
                Numbers(),
                public=[
                    Example("evenly spread values", floats([1, 1, 7, 7])),
                    Example("evenly spread values", floats([4, 6, 8, 10, 12])),
                    Example("uneven values that have fractions", table(21, 1, 13)[0]),
                ],
                hidden=[(table(5, 1, 3)[0],), (100 * table(6, 1, 17)[0],)],
                oracle=shared.z_scores,
                mistakes=[
                    *shared.Z_SCORE_MISTAKES,
                    Mistake(
                        "brackets_missing",
                        "Python divides before it subtracts, so only the mean was divided. Use brackets.",
                        lambda values: values - values.mean() / values.std(),
                    ),
                    Mistake(
                        "min_max",
                        "That squeezes the values between 0 and 1. "
                        "A z-score uses the mean and the standard deviation.",
                        lambda values: (values - values.min()) / np.ptp(values),
                    ),
                    Mistake(
                        "changed_in_place",
                        "Your loop overwrites the values, so their mean and spread shift as it goes. "
                        "Work both out once, above the loop.",
                        rescaled_in_place,
                    ),
                ],
            )
        ],
        hints=[
            "Work out the mean and the standard deviation once, then use them on every value.",
            "`np.mean` and `np.std` are allowed, and `np.std` divides by n.",
        ],
    ),
    Exercise(
        "scale_new_rows",
        objective=3,
        parts=[
            Scratch(
                "scale_like",
                Table(),
                public=[
                    Example(
                        "a small table of whole numbers",
                        floats([[1, 100], [5, 300]]),
                        floats([[3, 400], [7, 150], [4, 200]]),
                    ),
                    Example("a larger table of fractions", table(22, 13, 5), table(23, 6, 5)),
                    Example("a single new row", table(24, 4, 3), table(25, 1, 3)),
                ],
                hidden=[(table(7, 12, 4), table(8, 5, 4)), (table(9, 6, 3), table(10, 1, 3))],
                oracle=scaled_by,
                mistakes=[
                    Mistake(
                        "scaler_refitted",
                        "You used the new rows' own mean and spread. Both must come from the training rows.",
                        lambda X, X_new: scaled_by(X_new, X_new),
                    ),
                    Mistake(
                        "scaled_before_split",
                        "The new rows helped to set the mean and spread. Only the training rows may.",
                        lambda X, X_new: scaled_by(np.vstack([X, X_new]), X_new),
                    ),
                    Mistake(
                        "columns_pooled",
                        "You took one mean and one spread for the whole table. Each column needs its own.",
                        lambda X, X_new: (X_new - X.mean()) / X.std(),
                    ),
                    Mistake(
                        "scaler_refitted",
                        "`z_scores` will not do here: it takes the mean and spread of whatever it is given. "
                        "Take both from `X_train`, one for each column.",
                        lambda X, X_new: stats.zscore(X_new, axis=None),
                    ),
                    Mistake("not_scaled", "The new rows came back unchanged.", lambda X, X_new: X_new),
                    known("sample_std", lambda X, X_new: (X_new - X.mean(0)) / X.std(0, ddof=1)),
                    known("variance_for_std", lambda X, X_new: (X_new - X.mean(0)) / X.var(0)),
                    Mistake(
                        "training_rows_scaled",
                        "Those are the training rows, scaled. Take their mean and spread, but scale `X_new`.",
                        lambda X, X_new: scaled_by(X, X),
                    ),
                    Mistake(
                        "wrong_axis",
                        "You took the mean and spread of each *row*. "
                        "Each column needs its own, which is `axis=0`.",
                        lambda X, X_new: (X_new - X.mean(1)) / X.std(1),
                    ),
                    Mistake(
                        "spread_of_new_rows",
                        "The spread comes from the new rows. Like the mean, it must come from `X_train`.",
                        lambda X, X_new: (X_new - X.mean(0)) / X_new.std(0),
                    ),
                    Mistake("min_max", MIN_MAX, lambda X, X_new: by_min_max(X, X_new)[1]),
                ],
            )
        ],
        hints=[
            "You need one mean and one standard deviation for each column, all from `X_train`.",
            "`axis=0` works for `std` as it does for `max`. A table minus a row subtracts it from every row.",
        ],
    ),
    Exercise(
        "neighbours",
        objective=1,
        parts=[
            Scratch(
                "nearest_rows",
                Numbers(),
                public=[
                    Example("two features", FIVE_ROWS, floats([5, 2.5]), 2),
                    Example("three features", table(11, 12, 3), floats([2, 1, 4]), 4),
                    Example("a larger table and a larger `k`", table(101, 30, 6), table(27, 1, 6)[0], 8),
                    Example("a query that is itself a training row", FIVE_ROWS, FIVE_ROWS[3], 3),
                    Example("one feature and one neighbour", table(28, 7, 1), floats([-1.5]), 1),
                ],
                hidden=[
                    (table(12, 40, 5), table(13, 1, 5)[0], 7),
                    (table(14, 9, 1), floats([2.5]), 1),
                    (table(15, 6, 2), table(15, 6, 2)[4], 5),
                ],
                oracle=nearest,
                mistakes=[
                    Mistake("farthest", FARTHEST, lambda X, query, k: ranked(X, query)[::-1][:k]),
                    Mistake("farthest", FARTHEST, lambda X, query, k: ranked(X, query)[-k:]),
                    *[
                        Mistake("k_ignored", K_IGNORED, lambda X, query, k, n=n: ranked(X, query)[:n])
                        for n in (1, 2, 3, 5, 999)
                    ],
                    Mistake(
                        "distances_for_rows",
                        "Those are the smallest distances. The question asks which rows they belong to.",
                        lambda X, query, k: np.sort(distance.cdist([query], X)[0])[:k],
                    ),
                    Mistake(
                        "nearest_skipped",
                        "The very nearest row is missing. Positions in Python start at 0.",
                        lambda X, query, k: ranked(X, query)[1 : k + 1],
                    ),
                    known("no_squaring", lambda X, query, k: ranked(X, query, "cityblock")[:k]),
                    Mistake(
                        "not_ranked",
                        "Those are just the first rows of the table. They should be in order of *distance*, "
                        "so look at what you sort. Distances that are already sorted have lost their rows.",
                        lambda X, query, k: range(k),
                    ),
                    Mistake(
                        "one_voter_short",
                        "One row is missing. `[:2]` already gives two items: those at positions 0 and 1.",
                        lambda X, query, k: ranked(X, query)[: k - 1],
                    ),
                    Mistake(
                        "nearest_not_first",
                        "Those are the right rows, in the order of the table. Put the nearest first.",
                        lambda X, query, k: sorted(ranked(X, query)[:k]),
                    ),
                    known(
                        "last_feature_missed",
                        lambda X, query, k: np.linalg.norm((X - query)[:, :-1], axis=1).argsort()[:k],
                    ),
                ],
            )
        ],
        hints=[
            "First make a list that holds the distance from the query to each training row.",
            "`np.argsort` turns that list into row numbers, nearest first. A slice keeps the first few.",
        ],
    ),
    Exercise(
        "vote",
        objective=1,
        parts=[
            Scratch(
                "majority_vote",
                Label(),
                public=[
                    Example(WORDS, ["dog", "cat", "fox", "cat", "cat", "dog"]),
                    Example(OTHER_NUMBERS, [7, 4, 4, 0, 4, 7, 9]),
                    Example(BINARY, [0, 1, 0, 1, 1]),
                    Example(BINARY, [1, 1, 0, 0, 1, 0, 0]),
                    Example(WORDS, ["cat", "dog", "dog"]),
                    Example(OTHER_NUMBERS, [5, 3, 5]),
                    Example("a single vote", ["fox"]),
                ],
                hidden=[
                    (["yew"],),
                    ([1, 0, 1, 1, 0],),
                    (["ash", "oak", "elm", "oak", "yew", "elm", "oak", "fir"],),
                    ([12, 3, 3, 7, 12, 7, 3, 3, 12],),
                ],
                oracle=vote,
                mistakes=[
                    Mistake(
                        "count_for_label",
                        "That is how many votes the winner got. Return the winning label itself.",
                        lambda labels: max(Counter(labels).values()),
                    ),
                    Mistake(
                        "largest_label",
                        "That is the label that sorts last. `max` compared the labels and not their counts.",
                        max,
                    ),
                    Mistake(
                        "first_label",
                        "That is just the first label. Every label in the list has a vote.",
                        lambda labels: labels[0],
                    ),
                    Mistake(
                        "position_for_label",
                        "That is the winner's position among the classes. Look up the label "
                        "at that position.",
                        lambda labels: np.unique(labels, return_counts=True)[1].argmax(),
                    ),
                    *whole_numbers_only(vote, 0),
                    Mistake(
                        "fewest_votes",
                        "That is the label with the *fewest* votes. Sorting puts the smallest count first.",
                        lambda labels: min(labels, key=labels.count),
                    ),
                ],
                symptoms=[LABELS_FIXED],
            )
        ],
        hints=[
            "Count first, then pick the label whose count is highest.",
            "A `Counter` has a method `most_common`. Print what it returns, and see which "
            "piece is the label.",
        ],
    ),
    Exercise(
        "tied_vote",
        objective=1,
        parts=[
            Scratch(
                "vote_with_ties",
                Label(),
                public=[
                    Example("a tie between two words", ["dog", "cat", "cat", "dog"]),
                    Example("a tie among three numbers", [9, 10, 2, 10, 2, 9]),
                    Example("a tie where a smaller label has fewer votes", [7, 5, 1, 5, 7]),
                    Example("a clear winner", ["cat", "fox", "fox"]),
                    Example("a tie between two numbers", [0, 1]),
                    Example("a tie between two numbers", [3, 8, 8, 3]),
                    Example("a clear winner", [2, 6, 0, 6, 2, 6]),
                ],
                hidden=[
                    (["yew", "oak", "elm", "ash", "elm", "oak", "yew"],),
                    ([16, 7, 7, 16, 3],),
                    ([0, 5, 5, 1, 5],),
                    (["no", "yes", "yes", "no"],),
                ],
                oracle=vote,
                mistakes=[
                    Mistake(
                        "tie_to_first_seen",
                        "Your tie goes to the label that was seen first, as with `most_common` and "
                        "`statistics.mode`. It should go to the smaller class.",
                        first_seen_vote,
                    ),
                    Mistake(
                        "tie_to_larger",
                        "Your tie goes to the larger class. It should go to the smaller.",
                        lambda labels: first_seen_vote(sorted(labels, reverse=True)),
                    ),
                    Mistake(
                        "smallest_label",
                        "That is the smallest label of all. Only labels with the most votes "
                        "are in the running.",
                        min,
                    ),
                    *whole_numbers_only(vote, 0),
                    *[
                        Mistake(
                            "set_decides",
                            "A set has no fixed order, so `max(set(labels), ...)` leaves a tie to chance. "
                            "`max` keeps the first of equals: give it the labels *sorted*.",
                            set_decides(partial(sorted, reverse=reverse)),
                        )
                        for reverse in (False, True)
                    ],
                ],
            )
        ],
        hints=[
            "Find the highest count, then collect every label that has that count.",
            "`min` and `sorted` work on text as well as on numbers.",
        ],
    ),
    Exercise(
        "predict",
        objective=1,
        parts=[
            Scratch(
                "knn_predict",
                Labels(),
                public=PUBLIC_KNN,
                hidden=HIDDEN_KNN,
                oracle=knn,
                mistakes=[
                    *[Mistake(name, text, from_rows(method)) for name, text, method in VOTING_MISTAKES],
                    known("no_squaring", from_rows(votes, "cityblock")),
                    known("last_feature_missed", from_rows(votes, features=slice(-1))),
                    Mistake(
                        "scored_on_training",
                        "You labelled the training rows. The rows to label are those of `X_query`.",
                        lambda X, y, X_query, k: from_rows(votes)(X, y, X, k),
                    ),
                    ARRAY_FOR_LIST,
                    *whole_numbers_only(from_rows(votes), 1),
                    Mistake(
                        "distances_pile_up",
                        "The distances of earlier queries are still in your list. "
                        "Start it afresh for each query, "
                        "inside the loop.",
                        piled_up,
                    ),
                ],
                error_notes=ONE_QUERY_ONLY,
                symptoms=[LABELS_FIXED],
            )
        ],
        hints=[
            "Loop over the rows of `X_query`, and append one label to a list on each lap.",
            "For one query: `nearest_rows` gives row numbers, `y_train` turns them into "
            "labels, and they vote.",
        ],
    ),
    Exercise(
        "confusion",
        objective=4,
        parts=[
            Scratch(
                "confusion_counts",
                Table(),
                public=[
                    Example(WORDS, *PETS, ["cat", "dog"]),
                    Example("classes that are out of order or have no samples", *DIGITS, [2, 0, 1, 5]),
                    Example(BINARY, *COINS, [0, 1]),
                    Example(OTHER_NUMBERS, *ROUTES, [4, 8, 15]),
                ],
                hidden=[(*TREES, ["oak", "ash", "yew", "elm"]), (*CODES, [3, 7, 12])],
                oracle=confusion,
                mistakes=[
                    known("transposed", lambda y_true, y_pred, classes: confusion(y_pred, y_true, classes)),
                    Mistake(
                        "classes_ignored",
                        "The rows and columns do not follow `classes`. Use that list, in its own order.",
                        lambda y_true, y_pred, classes: metrics.confusion_matrix(y_true, y_pred),
                    ),
                    Mistake(
                        "rows_shared",
                        "Every row is the same. `[[0] * n] * n` holds one list n times; make each row anew.",
                        lambda *inputs: [confusion(*inputs).sum(axis=0)] * len(inputs[2]),
                    ),
                    Mistake(
                        "set_not_counted",
                        "No entry goes above 1. Add one to an entry each time, and do not overwrite it.",
                        lambda *inputs: confusion(*inputs) > 0,
                    ),
                ],
                symptoms=[LABEL_AS_POSITION],
            )
        ],
        hints=[
            "Start from a square table of zeros, such as `np.zeros` makes, with one row for each class.",
            "Each pair from `zip(y_true, y_pred)` adds 1 to one entry. `classes.index` "
            "finds a label's place.",
        ],
    ),
    Exercise(
        "share_right",
        objective=4,
        parts=[
            Scratch(
                "accuracy",
                Number(),
                public=[
                    Example(WORDS, *PETS),
                    Example("numbers as labels", *DIGITS),
                    Example("numbers as labels", *ROUTES),
                    Example("a single prediction", words("cat"), words("cat")),
                ],
                hidden=[TREES, CODES, (words("yes"), words("yes"))],
                oracle=metrics.accuracy_score,
                mistakes=[
                    *shared.ACCURACY_MISTAKES,
                    Mistake(
                        "count_for_share",
                        "That is the number of right predictions. Accuracy is their share of all the rows.",
                        partial(metrics.accuracy_score, normalize=False),
                    ),
                ],
            )
        ],
        hints=[
            "Count the places where the two arrays agree.",
            "`==` compares two arrays place by place, and `True` counts as 1.",
        ],
    ),
    Exercise(
        "class_precision",
        objective=4,
        parts=[
            Scratch(
                "precision",
                Number(),
                public=[
                    *PUBLIC_BY_CLASS,
                    Example("a class that is never predicted", words("cat dog"), words("cat cat"), "dog"),
                ],
                hidden=[*HIDDEN_BY_CLASS, (array([4, 5, 5]), array([5, 5, 5]), 4)],
                oracle=shared.precision,
                mistakes=[*shared.PRECISION_MISTAKES, *class_share_mistakes(shared.precision, 1)],
                symptoms=[LABEL_IGNORED],
            )
        ],
        hints=[
            "You need two counts: the rows predicted as `label`, and those among them that "
            "truly are `label`.",
            "Test whether the first count is 0 before you divide by it.",
        ],
    ),
    Exercise(
        "class_recall",
        objective=4,
        parts=[
            Scratch(
                "recall",
                Number(),
                public=[
                    *PUBLIC_BY_CLASS,
                    Example("a class that has no samples", words("cat cat"), words("cat dog"), "dog"),
                ],
                hidden=[*HIDDEN_BY_CLASS, (array([5, 5, 5]), array([4, 5, 5]), 4)],
                oracle=shared.recall,
                mistakes=[*shared.RECALL_MISTAKES, *class_share_mistakes(shared.recall, 0)],
                symptoms=[LABEL_IGNORED],
            )
        ],
        hints=[
            "The top of the fraction is the same as for precision. Only the bottom changes.",
            "This time, start from the rows whose *true* class is `label`.",
        ],
    ),
    Exercise(
        "read_replay",
        objective=1,
        parts=[
            Value(
                name,
                Number(),
                inputs=(stored,),
                oracle=mislabelled,
                mistakes=[
                    Mistake("store_size", STORE_SIZE, lambda stored: stored),
                    Mistake(
                        "right_for_wrong",
                        "That is how many rows the store labels *rightly*. The question asks for the rest.",
                        lambda stored: len(GRAINS) - mislabelled(stored),
                    ),
                ],
            )
            for name, stored in (
                ("wrong_early", NUMBERS["early_store"]),
                ("wrong_after_first_pass", FIRST_PASS),
            )
        ],
        hints=[
            "The replay's sentence gives the pass, and how many rows the store mislabels.",
            "Move the slider on until the sentence first says pass 2, then go back by one.",
        ],
    ),
    Exercise(
        "condensing",
        objective=1,
        parts=[
            Scratch(
                "condense",
                KeptRows(),
                public=PUBLIC_CONDENSE,
                hidden=HIDDEN_CONDENSE,
                oracle=kept,
                mistakes=[
                    Mistake(
                        "single_pass",
                        "The rows that you keep still mislabel some training rows. Do you go on until a "
                        "whole pass adds nothing? And do you look up the nearest stored row's label in "
                        "`y[store]`, not in `y`?",
                        partial(kept, passes=1),
                    ),
                    Mistake(
                        "keeps_everything",
                        "Every row is kept, so nothing is condensed. A row joins only if "
                        "the store mislabels it.",
                        lambda X, y: range(len(X)),
                    ),
                    Mistake(
                        "keeps_too_many",
                        "More than half of the rows are kept. Is each row compared with the "
                        "store as it is at "
                        "that moment, and is the label that you look up the nearest *stored* row's?",
                        lambda X, y: range(len(X) - 1),
                    ),
                    Mistake(
                        "rows_for_indices",
                        "Those are the kept rows themselves. Return their row numbers, "
                        "which also find their labels.",
                        lambda X, y: X[kept(X, y)],
                    ),
                    Mistake(
                        "mask_for_indices",
                        "That is a yes or a no for every row. Return the numbers of the rows that are kept.",
                        lambda X, y: np.isin(range(len(X)), kept(X, y)),
                    ),
                    Mistake(
                        "rows_repeated",
                        "A row number appears more than once. A row joins the store only once.",
                        lambda X, y: [0, *kept(X, y)],
                    ),
                    Mistake(
                        "rule_inverted",
                        "All your kept rows have one label, so no row of another class ever joins. "
                        "Does your loop run at all? If it does, its test never lets such a row in. "
                        "A row joins when the *stored rows alone* give it the *wrong* label.",
                        partial(kept, inverted=True),
                    ),
                ],
            )
        ],
        hints=[
            "Use two loops: an outer `while` for the passes, and an inner `for` over the row numbers.",
            "Set a flag such as `changed` to `False` as each pass starts, and to `True` when a row joins.",
            "If `store` is a list of row numbers, `X[store]` and `y[store]` are a small training set.",
        ],
    ),
    Written(
        "what_is_kept",
        objective=1,
        rubric=[
            Criterion(
                1,
                "Kept rows lie mostly near the boundaries, because a row deep inside its class is already "
                "labelled rightly by a stored row.",
                has="You said where the kept rows lie, and why.",
                lacks="Most kept rows lie near the boundaries: a row deep inside its class is already "
                "labelled rightly by a stored one.",
            ),
            Criterion(
                1,
                "The wrongly labelled row is kept, since the store mislabels it, and so are some rows "
                "around it; the store grows and new queries near it are predicted wrongly.",
                has="You followed the wrongly labelled grain through to its effect on new queries.",
                lacks="Follow the wrongly labelled grain: the store gets it wrong, so it is kept, with some "
                "rows around it. New queries near it are then predicted wrongly.",
            ),
        ],
    ),
    Exercise(
        "all_distances",
        objective=2,
        parts=[
            Scratch(
                "distance_table",
                Table(),
                public=[
                    Example(
                        "a small table of whole numbers",
                        floats([[0, 0], [3, 0]]),
                        floats([[3, 4], [0, 4], [6, 8]]),
                    ),
                    Example("a larger table of fractions", table(29, 5, 7), table(30, 11, 7)),
                    Example("one query of one feature", table(32, 1, 1), table(33, 3, 1)),
                ],
                hidden=[(table(16, 4, 6), table(17, 9, 6)), (table(18, 1, 1), table(19, 5, 1))],
                oracle=distance.cdist,
                mistakes=[
                    known("no_root", partial(distance.cdist, metric="sqeuclidean")),
                    known("no_squaring", partial(distance.cdist, metric="cityblock")),
                    Mistake(
                        "tables_swapped",
                        "Rows and columns are swapped. Each query has a row, and each training row a column.",
                        lambda X_query, X: distance.cdist(X, X_query),
                    ),
                    Mistake(
                        "no_new_axis",
                        "The shapes do not fit together. Does `X_query` have a new axis in the middle, "
                        "as `baskets` has in the example?",
                        lambda X_query, X: X_query - X,
                        raises="could not be broadcast",
                    ),
                    Mistake(
                        "wrong_axis",
                        "You added along the training rows. Add along the features, which are the last axis.",
                        lambda X_query, X: np.linalg.norm(X_query[:, None] - X, axis=1),
                    ),
                ],
            )
        ],
        hints=[
            "Give `X_query` a new axis in the middle, so that its shape is (queries, 1, features).",
            "Subtracting `X_train` then gives every difference. Square, add along the last "
            "axis, take the root.",
        ],
    ),
    Exercise(
        "all_votes",
        objective=1,
        parts=[
            Scratch(
                "predict_from_distances",
                Labels(),
                public=[Example(case.about, *as_distances([case])[0]) for case in PUBLIC_KNN],
                hidden=as_distances(HIDDEN_KNN),
                oracle=knn_on_distances,
                mistakes=[
                    *[Mistake(*mistake) for mistake in VOTING_MISTAKES],
                    ARRAY_FOR_LIST,
                    *whole_numbers_only(votes, 1),
                    Mistake(
                        "queries_sliced",
                        "`[:k]` keeps the first `k` *queries*, "
                        "and all the rows vote. `[:, :k]` keeps `k` columns.",
                        lambda distances, y, k: votes(distances[:k], y, len(y)),
                    ),
                    Mistake(
                        "wrong_axis",
                        "You ranked each column. A query is a *row* of the table, so rank with `axis=1`.",
                        lambda distances, y, k: [
                            first_seen_vote(row) for row in y[distances.argsort(axis=0)[:, :k]]
                        ],
                    ),
                ],
                symptoms=[LABELS_FIXED],
            )
        ],
        hints=[
            "`np.argsort` with `axis=1` ranks every row of the table at once. Keep the first `k` columns.",
            "Indexing `y_train` with that table gives a table of labels. Each of its rows is one vote.",
        ],
    ),
]
