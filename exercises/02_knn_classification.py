"""The key to 02_knn_classification. Nothing here depends on the values in Classified Data."""

from collections.abc import Sequence
from functools import cache, partial
from io import StringIO
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn import metrics
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.preprocessing import StandardScaler, minmax_scale, scale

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
    Number,
    Numbers,
    Several,
    Table,
    Value,
    Written,
    by_hand,
)
from course_utils.exercises.fitting import (
    cut,
    k_ignored,
    made_up,
    named,
    or_scaled_first,
    outside_model,
    predictions,
    scaled_by_training,
)
from course_utils.exercises.knn_week import KNN_WEEK
from course_utils.exercises.shared import (
    ERROR_MISTAKES,
    PRECISION_MISTAKES,
    RECALL_MISTAKES,
    TRANSPOSED,
    Z_SCORE_MISTAKES,
    as_percent,
    error_rate,
    known,
    labels_behind,
    precision,
    recall,
    z_scores,
)
from course_utils.exercises.wrong_tools import as_regressor, cv_error_of, predicted_by, wrong_steps
from course_utils.student.knn.split_form import Split
from course_utils.student.knn.tumours import load_tumours

# The master takes these from here.
NUMBERS: dict[str, Any] = {
    "plum_lines": ["101,52,9.5,0", "102,61,14.0,1", "103,47,8.5,0", "104,66,15.5,1"],
    "weights": [41, 45, 46, 48, 55],  # the heaviest last
    "truly_ripe": [1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0, 1, 0, 0],
    "called_ripe": [1, 0, 1, 1, 0, 0, 1, 1, 0, 1, 0, 0, 1, 0],
    "spam": [[59, 15], [9, 44]],
    "faults": [[171, 9], [14, 6]],  # the matrix behind the report
    "small_k": 15,  # to read off the replay, which stops at 59
    "large_k": 59,
}
PLUMS = pd.read_csv(StringIO("\n".join([",weight,sugar,ripe", *NUMBERS["plum_lines"]])), index_col=0)
WEIGHTS, TRUE, PREDICTED = NUMBERS["weights"], NUMBERS["truly_ripe"], NUMBERS["called_ripe"]
SPAM, FAULTS = labels_behind(NUMBERS["spam"]), labels_behind(NUMBERS["faults"])
(_, FALSE_ALARMS), (MISSED, CAUGHT) = NUMBERS["spam"]
SMALL_K, LARGE_K = NUMBERS["small_k"], NUMBERS["large_k"]


def lesson_parts(X: Any, y: Any, training_rows: int) -> tuple[Any, Any, Any, Any]:
    """Arrays of features and Series of labels, as in the lesson. Both `y[i]` and `y.to_numpy()` work."""
    X_train, X_test, y_train, y_test = cut(X, y, training_rows)
    return X_train, X_test, pd.Series(y_train), pd.Series(y_test)


def as_frame(X: Any, y: Any) -> tuple[pd.DataFrame, pd.Series]:
    return pd.DataFrame(X).add_prefix("f"), pd.Series(y)


# Hidden inputs come in the same containers as public ones: what passes the check must not trip on them.
SMALL = lesson_parts(*made_up(5, 22, (1, 1), (0, 1)), 14)
WIDE = lesson_parts(*made_up(21, 70, (1, 1, 1, 1), ("no", "yes")), 45)
TALL = lesson_parts(*made_up(22, 60, (1, 1, 1), (3, 7)), 36)
# The public twins of those two: more rows, more features, small units and other labels.
WORDY = lesson_parts(*made_up(100, 44, (0.2, 0.2, 0.2, 0.2), ("sour", "sweet")), 28)
CODED = lesson_parts(*made_up(100, 24, (1, 1, 1), (2, 9)), 16)
WORDY_TABLE = as_frame(WORDY[1], WORDY[3])[0]
WIDE_TABLE = as_frame(WIDE[1], WIDE[3])[0]
CRATE = pd.DataFrame({"weight": [52, 61, 47, 66, 58, 43], "sugar": [9.5, 14.0, 8.5, 15.5, 12.0, 10.5]})


def separated(table: pd.DataFrame, label: str) -> tuple[Any, Any]:
    return table.loc[:, table.columns != label], table[label]


def split(X: Any, y: Any, test_size: float, seed: int, order: Sequence[int] = range(4)) -> list[Any]:
    parts = train_test_split(X, y, test_size=test_size, random_state=seed)
    return [parts[at] for at in order]


def split_with(size: float | None, reseeded: bool) -> Any:
    """The default or the lesson's size left in place, or another seed: all other seeds read alike."""
    return lambda X, y, test_size, seed: split(X, y, size or test_size, seed + reseeded)


def for_last(mistake: Mistake) -> Mistake:
    return known(mistake.id, lambda values: mistake.method(values)[-1])


def errors(X_train: Any, X_test: Any, y_train: Any, y_test: Any, max_k: int) -> Any:
    guesses = [predictions(X_train, X_test, y_train, k) for k in range(1, max_k + 1)]
    return np.mean(np.array(guesses) != np.asarray(y_test), axis=1)


def same_error(k: int | None) -> Any:
    """One K in every turn of the loop: `k`, or else `max_k`."""
    return lambda X, X_test, y, truth, last: [error_rate(truth, predictions(X, X_test, y, k or last))] * last


def no_brackets(method: Any) -> Mistake:
    return Mistake(
        "no_brackets",
        "Python divides before it adds or subtracts. Put brackets round the top, and round the bottom.",
        method,
    )


def precision_for_average(average: str) -> Mistake:
    return Mistake(
        "precision_column",
        "That is the average of the precision column. The question asks about recall.",
        partial(metrics.precision_score, average=average),
    )


def chosen_k(wrong: Sequence[int], slack: int = 2, step: int = 2) -> int:
    counts = np.asarray(wrong)
    return 1 + step * int(np.argmax(counts[::step] <= counts.min() + slack))


def cv_error(X: Any, y: Any, folds: int, k: int, prepare: Any = scaled_by_training) -> float:
    X, y = np.asarray(X), np.asarray(y)
    rates = [
        np.mean(predictions(*prepare(X[train], X[held]), y[train], k) != y[held])  # type: ignore[call-arg]
        for train, held in StratifiedKFold(folds).split(X, y)
    ]
    return float(np.mean(rates))


unscaled_cv_error = partial(cv_error, prepare=lambda *parts: parts)


@cache
def tumour_results(k: int, training: bool = False) -> tuple[Any, Any]:
    """The true and the predicted labels behind one point of the second replay."""
    X, y = separated(load_tumours(), "malignant")
    X_train, X_test, y_train, y_test = split(scale(X), y, 0.4, 6)
    rows, truth = (X_train, y_train) if training else (X_test, y_test)
    return truth, predictions(X_train, rows, y_train, k)


def clearest_feature() -> str:
    X, y = separated(load_tumours(), "malignant")
    return str(max(X.columns, key=lambda name: metrics.roc_auc_score(y, X[name])))


MACRO_RECALL = partial(metrics.recall_score, average="macro")
WEIGHTED_RECALL = partial(metrics.recall_score, average="weighted")

OWN_MATRIX, MATRIX_PARTS = by_hand.matrix(
    "my_matrix", ("sound", "damaged"), {"my_precision": ("precision", 1), "my_recall": ("recall", 1)}
)

LESSON = KNN_WEEK
KEY = [
    Exercise(
        "read_table",
        objective=6,
        parts=[
            Value(
                "plums",
                Table(),
                oracle=lambda: PLUMS,
                mistakes=[
                    Mistake(
                        "index_in_features",
                        "The plums' ID numbers have become a column, so KNN would treat them as a "
                        "measurement. Tell `read_csv` which column only names the rows.",
                        PLUMS.reset_index,
                    ),
                    Mistake(
                        "counted_from_one",
                        "The weights now name the rows. Python counts columns from 0.",
                        lambda: PLUMS.reset_index().set_index("weight"),
                    ),
                ],
            )
        ],
        hints=[
            "`pd.read_csv` takes `StringIO(plum_text)` in the place where it took `url`.",
            "Show your table. If it has a column called `Unnamed: 0`, reread what `index_col` does.",
        ],
    ),
    Exercise(
        "read_boxplots",
        objective=1,
        parts=[
            Value(
                "clearest_feature",
                Label(tuple(load_tumours().columns.drop("malignant"))),
                oracle=clearest_feature,
            )
        ],
        hints=[
            "Look at the coloured boxes, not at the whiskers or the numbers on the axis.",
            "In which panel is the gap between the two boxes largest, compared with the boxes' heights?",
        ],
    ),
    Exercise(
        "features_and_label",
        objective=3,
        parts=[
            Function(
                "features_and_label",
                Several((Table(), Labels())),
                public=[
                    Example("the label in the last column", PLUMS, "ripe"),
                    Example(
                        "the label in the first column",
                        CRATE.assign(box=[2, 1, 1, 3, 2, 3]).iloc[:, ::-1],
                        "box",
                    ),
                    Example(
                        "the label in the middle of a larger table",
                        WORDY_TABLE.assign(grade=np.arange(16) % 3)[["f0", "f1", "grade", "f2", "f3"]],
                        "grade",
                    ),
                ],
                hidden=[
                    (
                        pd.DataFrame({"a": [1.5, 2, 7], "kind": [3, 1, 2], "b": [4, 0, 9], "c": [8, 5, 6]}),
                        "kind",
                    ),
                    (WIDE_TABLE.assign(sold=np.arange(25) % 2), "sold"),
                ],
                oracle=separated,
                also_right=[AlsoRight(lambda table, label: separated(table.sort_index(axis=1), label))],
                mistakes=[
                    named("label_in_features", lambda table, label: (table, table[label])),
                    Mistake(
                        "label_assumed_last",
                        "You dropped the last column, but the label is not always last. Drop it by name.",
                        lambda table, label: (table.iloc[:, :-1], table[label]),
                    ),
                    Mistake(
                        "dropped_a_row",
                        "`drop` could not find that name. It looks among the *rows* unless you write "
                        "`columns=`. And it must be given `label`, without quotes, and work on `table`.",
                        lambda table, label: table.drop(label),
                        raises="not found in axis",
                    ),
                ],
            )
        ],
        hints=[
            "`label` holds the column's name, so write `label` without quotes.",
            "`drop(columns=...)` gives a table without a column, and square brackets pick one column out.",
        ],
    ),
    Exercise(
        "z_by_hand",
        objective=3,
        parts=[
            Value("weight_mean", Number(decimals=2), (WEIGHTS,), oracle=np.mean),
            Value(
                "weight_std",
                Number(decimals=2),
                (WEIGHTS,),
                oracle=np.std,
                mistakes=[known("sample_std", partial(np.std, ddof=1)), known("variance_for_std", np.var)],
            ),
            Value(
                "heaviest_z",
                Number(decimals=2),
                (WEIGHTS,),
                oracle=lambda values: z_scores(values)[-1],
                mistakes=[
                    *map(for_last, Z_SCORE_MISTAKES),
                    no_brackets(lambda w: w[-1] - np.mean(w) / np.std(w)),
                ],
            ),
        ],
        hints=[
            f"Find the mean, then write down how far each of the {spelt(len(WEIGHTS))} weights is from it.",
            "Square those gaps, take their mean, then its square root: that is the standard deviation.",
            "The z-score counts how many standard deviations fit into the gap "
            f"between {WEIGHTS[-1]} and the mean.",
        ],
    ),
    Exercise(
        "scale_features",
        objective=3,
        parts=[
            Function(
                "scale_features",
                Table(decimals=3),
                public=[
                    Example("a table of two features", CRATE),
                    Example("a larger table of four features", WORDY_TABLE),
                ],
                hidden=[(as_frame(*made_up(23, 9, (1, 300, 0.2), (0, 1)))[0],), (WIDE_TABLE,)],
                oracle=z_scores,
                mistakes=[
                    *Z_SCORE_MISTAKES,
                    named("not_scaled", lambda X: X),
                    Mistake(
                        "outside_scaler",
                        "That scaler has learnt another table. Make and fit a new one in the function.",
                        lambda X: StandardScaler().fit(PLUMS).transform(X),
                        raises="feature names should match",
                    ),
                    Mistake(
                        "min_max",
                        "That squeezes each feature between 0 and 1. The question asks for z-scores.",
                        minmax_scale,
                    ),
                ],
            )
        ],
        hints=[
            "Make a new `StandardScaler` inside the function. The one above has learnt another table.",
            "`fit` only learns the means and spreads. It is `transform` that gives the new table to return.",
        ],
    ),
    Exercise(
        "split_rows",
        objective=4,
        parts=[
            Function(
                "split_rows",
                Split(),
                public=[
                    Example("a test size of 0.4 and the seed 7", SMALL[0], SMALL[2], 0.4, 7),
                    Example("another test size, the seed 0 and words as labels", WORDY[0], WORDY[2], 0.15, 0),
                ],
                hidden=[(WIDE[1], WIDE[3], 0.2, 31), (TALL[0], TALL[2], 0.35, 0)],
                oracle=split,
                mistakes=[
                    *[
                        named("other_split", split_with(size, reseeded))
                        for size, reseeded in [(None, True), *product((0.25, 0.5), (False, True))]
                    ],
                    named("split_order", partial(split, order=(0, 2, 1, 3))),
                    named("split_order", partial(split, order=(1, 0, 3, 2))),
                    Mistake(
                        "train_size_for_test_size",
                        "The share that was meant for testing went to training.",
                        lambda X, y, size, seed: train_test_split(X, y, train_size=size, random_state=seed),
                    ),
                ],
            )
        ],
        hints=[
            "One call of `train_test_split` makes all four parts, already in the right order.",
            "Where the cell above has 0.5 and 101, use your function's own arguments.",
        ],
    ),
    Exercise(
        "fit_and_predict",
        objective=4,
        parts=[
            Function(
                "fit_and_predict",
                Labels(),
                public=[
                    Example("0 and 1 as labels", *SMALL[:3], 3),
                    Example("0 and 1 as labels", *SMALL[:3], 7),
                    Example("words as labels in a larger table", *WORDY[:3], 9),
                    Example("other numbers as labels", *CODED[:3], 1),
                ],
                hidden=[(*WIDE[:3], 9), (*TALL[:3], 1)],
                oracle=predictions,
                also_right=[or_scaled_first(predictions)],
                mistakes=[
                    *k_ignored(predictions),
                    outside_model(lambda _, X_test, *rest: X_test),
                    named("scored_on_training", lambda X, _, y, k: predictions(X, X, y, k)),
                    as_regressor(predicted_by),
                ],
            )
        ],
        hints=[
            "Three steps, as with every scikit-learn model: make it, `fit` it, `predict`.",
            "`fit` takes the training features and their labels. `predict` takes the test features alone.",
        ],
    ),
    Exercise(
        "matrix_by_hand",
        objective=4,
        parts=[
            Value(
                "plum_matrix",
                Table(),
                (TRUE, PREDICTED),
                oracle=metrics.confusion_matrix,
                mistakes=[
                    TRANSPOSED,
                    Mistake(
                        "class_1_first",
                        "The counts are right, but class 1 comes first. Start with the row and column of 0.",
                        partial(metrics.confusion_matrix, labels=[1, 0]),
                    ),
                ],
            )
        ],
        hints=[
            "Take the plums that are truly 0. The top row counts how many were called 0, and how many 1.",
            f"Do the same for those that are truly 1. Your four counts should add up to {len(TRUE)}.",
        ],
    ),
    Exercise(
        "precision_and_recall",
        objective=4,
        parts=[
            Value(
                "spam_precision",
                Number(decimals=3),
                (*SPAM, 1),
                oracle=precision,
                mistakes=[*PRECISION_MISTAKES, no_brackets(lambda *_: CAUGHT / FALSE_ALARMS + CAUGHT)],
            ),
            Value(
                "spam_recall",
                Number(decimals=3),
                (*SPAM, 1),
                oracle=recall,
                mistakes=[*RECALL_MISTAKES, no_brackets(lambda *_: CAUGHT / MISSED + CAUGHT)],
            ),
        ],
        hints=[
            "Both fractions have the same top: the spam that was called spam.",
            "Precision divides by everything *called* spam; recall by everything that *is* spam.",
        ],
    ),
    Exercise(
        "finish_report",
        objective=4,
        parts=[
            Value(
                "faulty_f1",
                Number(decimals=3),
                FAULTS,
                oracle=metrics.f1_score,
                mistakes=[
                    Mistake(
                        "plain_mean_for_f1",
                        "That is the plain mean of the two. The f1-score leans towards the lower one.",
                        lambda *labels: np.mean(
                            [metric(*labels) for metric in (metrics.precision_score, metrics.recall_score)]
                        ),
                    ),
                    known("other_class", partial(metrics.f1_score, pos_label=0)),
                ],
            ),
            Value(
                "macro_recall",
                Number(decimals=3),
                FAULTS,
                oracle=MACRO_RECALL,
                mistakes=[
                    Mistake(
                        "weighted_for_macro",
                        "That is the weighted average. In the macro average each class counts the same.",
                        WEIGHTED_RECALL,
                    ),
                    precision_for_average("macro"),
                ],
            ),
            Value(
                "weighted_recall",
                Number(decimals=3),
                FAULTS,
                oracle=WEIGHTED_RECALL,
                mistakes=[
                    Mistake(
                        "macro_for_weighted",
                        "That is the macro average. In the weighted one a class counts once for each row.",
                        MACRO_RECALL,
                    ),
                    precision_for_average("weighted"),
                    Mistake(
                        "divided_by_classes",
                        "You divided by the number of classes. Divide by the total support: all the rows.",
                        lambda *labels: WEIGHTED_RECALL(*labels) * len(labels[0]) / 2,
                    ),
                ],
            ),
        ],
        hints=[
            "The f1-score needs only the line of class 1. The averages need only `recall` and `support`.",
            "For the weighted average, multiply each recall by its support, add, and divide by all the rows.",
        ],
    ),
    Exercise(
        "elbow_loop",
        objective=5,
        parts=[
            Function(
                "elbow_errors",
                Numbers(decimals=3),
                public=[
                    Example("0 and 1 as labels", *SMALL, 3),
                    Example("words as labels in a larger table", *WORDY, 4),
                    Example("other numbers as labels", *CODED, 2),
                ],
                hidden=[(*WIDE, 3), (*TALL, 2)],
                oracle=errors,
                also_right=[or_scaled_first(errors)],
                mistakes=[
                    known("accuracy_for_error", lambda *inputs: 1 - errors(*inputs)),
                    as_percent(errors),
                    named("scored_on_training", lambda X, _, y, __, max_k: errors(X, X, y, y, max_k)),
                    *[
                        Mistake(
                            "stale_predictions",
                            "Every entry is the same, so the predictions never change. "
                            "Each turn of the loop needs its own K, its own `fit` and its own `predict`.",
                            same_error(k),
                        )
                        for k in (1, None)
                    ],
                    Mistake(
                        "max_k_ignored",
                        "Your loop asks for more neighbours than there are rows. Stop it at `max_k`.",
                        lambda X, X_test, y, y_test, _: errors(X, X_test, y, y_test, 59),
                        raises="Expected n_neighbors <=",
                    ),
                    Mistake(
                        "outside_predictions",
                        "Your labels and predictions differ in number. Are you comparing with `pred` from "
                        "the cells above? Call `predict` on this function's test rows, inside the loop.",
                        lambda X_train, X_test, y_train, y_test, _: np.zeros(500) != y_test,
                        raises="Lengths must match",
                    ),
                    Mistake(
                        "returned_early",
                        "Only K = 1 is there. A `return` inside the loop ends the function at once.",
                        lambda *inputs: errors(*inputs)[:1],
                    ),
                    named("k_ignored", same_error(5)),
                    Mistake(
                        "last_k_missed",
                        "The last K is missing. `range` stops one short of its second number.",
                        lambda *inputs: errors(*inputs)[:-1],
                    ),
                    Mistake(
                        "k_from_zero",
                        "Your loop starts at K = 0, and no neighbours means no vote. Start it at 1.",
                        lambda X_train, X_test, y_train, *_: predictions(X_train, X_test, y_train, 0),
                        raises="Got 0 instead",
                    ),
                    as_regressor(
                        lambda make, X, X_test, y, truth, max_k: [
                            np.mean(predicted_by(make, X, X_test, y, k) != truth) for k in range(1, max_k + 1)
                        ]
                    ),
                ],
            )
        ],
        hints=[
            "Start with an empty list. For each K, fit, predict, and append one error rate.",
            "The loop above stops at 59 because its `range` ends at 60. Where must yours end?",
            "Put `return` after the loop, lined up with `for`.",
        ],
    ),
    Exercise(
        "use_replay",
        objective=5,
        parts=[
            Value(
                "small_k_error",
                Number(decimals=3),
                tumour_results(SMALL_K),
                oracle=error_rate,
                mistakes=[
                    *ERROR_MISTAKES,
                    named(
                        "scored_on_training", lambda *_: error_rate(*tumour_results(SMALL_K, training=True))
                    ),
                ],
            ),
            Value(
                "large_k_recall",
                Number(decimals=3),
                (*tumour_results(LARGE_K), 1),
                oracle=recall,
                mistakes=RECALL_MISTAKES,
            ),
        ],
        hints=[
            "Use the second replay, of the tumours. Click the slider, then nudge it with the arrow keys.",
            "You want the *test* error at the first K, and the recall of class 1 at the second.",
        ],
    ),
    Exercise(
        "choose_k",
        objective=5,
        parts=[
            Function(
                "choose_k",
                Number(),
                public=[
                    Example("a curve that falls and levels off", [20, 22, 15, 11, 12, 11, 11, 12, 10]),
                    Example("a best count at a large K", [9, 8, 8, 7, 9, 5, 6, 5, 4, 6, 5]),
                    Example("K = 1 as the answer", [7, 9, 6]),
                    Example("a best count at an even K", [15, 9, 9, 6, 8, 7, 7]),
                    Example("a best count at an even K", [12, 4, 9, 5, 4]),
                    Example(
                        "the last K of a long list as the answer",
                        [33, 30, 29, 27, 26, 24, 23, 21, 20, 18, 17, 15, 12],
                    ),
                ],
                hidden=[
                    ([40, 44, 31, 33, 27, 30, 26, 24, 26, 24, 25, 24, 23, 22, 24],),
                    ([12, 12, 3, 4, 3],),
                    ([30, 28, 25, 22, 21, 19, 18, 16, 15],),
                    ([2, 5, 4, 6],),
                ],
                oracle=chosen_k,
                mistakes=[
                    Mistake(
                        "argmin_as_k",
                        "That is a position in the list, not a K. Positions count from 0, and K from 1.",
                        method,
                    )
                    for method in (lambda wrong: chosen_k(wrong) - 1, np.argmin)
                ]
                + [
                    Mistake(
                        "even_k",
                        "That can give an even K, and with two classes an even K can tie. Try odd ones only.",
                        partial(chosen_k, step=1),
                    ),
                    Mistake(
                        "lowest_crowned",
                        "That is the K with the very fewest errors, which may win by luck. "
                        "Take the first odd K that comes close enough.",
                        lambda wrong: np.argmin(wrong) + 1,
                    ),
                    Mistake(
                        "limit_excluded",
                        "A K that is exactly two rows worse than the best still counts as close enough.",
                        partial(chosen_k, slack=1),
                    ),
                    Mistake(
                        "best_of_odd_only",
                        "Your limit comes from the best *odd* K. The best count may belong to any K.",
                        lambda wrong: 2 * chosen_k(wrong[::2], step=1) - 1,
                    ),
                    Mistake(
                        "count_for_k",
                        "That is the number of wrong rows. Return the K that it belongs to.",
                        lambda wrong: wrong[chosen_k(wrong) - 1],
                    ),
                ],
            )
        ],
        hints=[
            "First work out the limit: the most wrong rows that you will accept. `min` helps.",
            "`range(1, 10, 2)` counts 1, 3, 5, 7, 9. Return as soon as a K is within the limit.",
            "`range` stops one short of its second number, and the last K, `len(wrong)`, must get its turn.",
        ],
    ),
    Exercise(
        "leak_free_error",
        objective=5,
        parts=[
            Function(
                "cross_validated_error",
                Number(decimals=3),
                public=[
                    Example(
                        "0 and 1 as labels, three folds and K = 3",
                        *as_frame(*made_up(47, 24, (1, 50), (0, 1))),
                        3,
                        3,
                    ),
                    Example(
                        "words as labels, two folds and K = 9",
                        *as_frame(*made_up(100, 45, (0.1, 30, 1), ("sour", "sweet"))),
                        2,
                        9,
                    ),
                ],
                hidden=[(*as_frame(*made_up(27, 53, (200, 1, 0.5), ("no", "yes"))), 2, 7)],
                oracle=cv_error,
                mistakes=[
                    known("accuracy_for_error", lambda *inputs: 1 - cv_error(*inputs)),
                    as_percent(cv_error),
                    named("not_scaled", unscaled_cv_error),
                    named("scaled_before_split", lambda X, *rest: unscaled_cv_error(scale(X), *rest), 0.5),
                    *k_ignored(cv_error),
                    Mistake(
                        "folds_ignored",
                        "That uses five folds, whatever `folds` is. Pass it on as `cv`.",
                        lambda X, y, _, k: cv_error(X, y, 5, k),
                    ),
                    *wrong_steps(cv_error_of),
                ],
            )
        ],
        hints=[
            "Put a scaler and a classifier in a *new* pipeline, and hand over `X` as it is, unscaled.",
            "`cross_val_score` gives one *accuracy* for each fold. Turn those into one error rate.",
        ],
    ),
    Exercise("own_matrix", 4, MATRIX_PARTS, by_hand.METRIC_HINTS, own_numbers=OWN_MATRIX),
    Written(
        "defend_k",
        objective=5,
        rubric=[
            Criterion(
                1,
                "Turns the gap into rows (0.002 of 500 is one row) and calls it luck or noise.",
                has="You saw that the gap between the two errors is small enough to be luck.",
                lacks="Turn the gap into rows: 0.002 of 500 is one row, which another shuffle could reverse.",
            ),
            Criterion(
                1,
                "K was picked on the test rows, so the lowest error is optimistic for new rows.",
                has="You saw that an error which was used to pick K is too hopeful for new rows.",
                lacks="K was picked on the test rows, so 0.046 is the luckiest of many tries. Expect new "
                "rows to fare worse.",
            ),
            Criterion(
                1,
                "Proposes cross-validation on the training rows with one final test, or an odd K from the "
                "flat stretch with a reason.",
                has="You proposed a sounder way to choose K.",
                lacks="Say what you would do instead: for example, cross-validate on the training rows, "
                "then use the test rows once.",
            ),
        ],
    ),
]
