"""The key to the project milestone. Every exercise is a function, marked on hidden tables."""

from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.model_selection import cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from course_utils.exercises import (
    Criterion,
    Example,
    Exercise,
    Function,
    Labels,
    Mistake,
    Model,
    Number,
    Numbers,
    Several,
    Table,
    Written,
)
from course_utils.exercises.fitting import scaled_by_training
from course_utils.exercises.knn_week import KNN_WEEK
from course_utils.exercises.shared import error_rate, known, labels_behind
from course_utils.exercises.workflow import (
    apart,
    as_arrays,
    by_all_rows,
    by_sample_std,
    each_by_itself,
    fold_errors,
    held_out,
    judged,
    labelled,
    made_up,
    model,
    named,
    near_best,
    reordered,
    split,
    split_scaled,
    training_only,
    unscaled,
    votes,
)
from course_utils.exercises.wrong_tools import MIN_MAX, by_min_max, cv_error_of, predicted_by, wrong_steps
from course_utils.student.knn.milestone.forms import Piece, Pieces

PAGE_ORDER_CREDIT = 0.5


def page_order(message: str, method: Any) -> Mistake:
    return Mistake("scaled_before_split", f"{message} It earns half the marks.", method, PAGE_ORDER_CREDIT)


FRUIT = pd.DataFrame(
    {
        "grams": [150, 170, 140, 130, 185, 160, 155, 175, 120, 190, 145, 165],
        "width": [7.1, 7.6, 6.9, 5.8, 6.6, 7.3, 7.0, 6.4, 6.5, 7.9, 6.0, 7.4],
    }
)
KINDS = pd.Series(["pear" if row in (3, 4, 7, 10) else "apple" for row in FRUIT.index], name="fruit")
TO_SPLIT = [made_up(1, 30, 3, ["low", "mid", "high"]), made_up(2, 21, 4, [0, 1])]
PIECES = tuple(Piece(name) for name in ("X_train", "X_test", "y_train", "y_test"))
SPLIT_EXAMPLES = [
    Example("words as labels", FRUIT, KINDS),
    Example("numbers as labels and shuffled row names", *made_up(5, 20, 4, [2, 5, 9])),
]
STRATIFIED = tuple([part.tolist() for part in split(X, y)[2:]] for X, y in SPLIT_EXAMPLES)
PLAIN = tuple([part.tolist() for part in split(X, y, stratify=None)[2:]] for X, y in SPLIT_EXAMPLES)

OTHER_SPLIT = (
    "These are not the rows asked for. Compare your test size, seed and `stratify` with the question's. "
    "Without a seed, the rows change on every run."
)
SPLIT_ORDER = "The four pieces are in another order. Both parts of `X` come first, then both parts of `y`."
SCALER_REFITTED = (
    "The scaler was fitted again on the test rows, so the two tables are measured with different rulers. "
    "It learns once, from the training rows."
)
NOT_SCALED = "The features are not scaled, so the one with the biggest numbers decides every distance."
K_IGNORED = "Your model has the same K whatever it is asked for. Pass on the K that your function was given."

LESSON = KNN_WEEK
KEY = [
    Exercise(
        "features",
        objective=6,
        parts=[
            Function(
                "features_and_target",
                Several((Piece("X"), Piece("y"))),
                public=[
                    Example("the target in the last column", *labelled(FRUIT[:4], KINDS[:4], "fruit", 2)),
                    Example(
                        "the target in the first column",
                        *labelled(FRUIT[4:7], pd.Series([1, 0, 1], [4, 5, 6]), "ripe", 0),
                    ),
                    Example(
                        "a larger table, with column names much like the target's",
                        *labelled(*made_up(6, 12, 5, ["no", "yes"]), "x", 3),
                    ),
                    Example(
                        "a target with a space in its name",
                        *labelled(FRUIT[7:], KINDS[7:], "kind of fruit", 1),
                    ),
                ],
                hidden=[
                    labelled(*made_up(3, 7, 4, ["a", "b", "c"]), "TARGET CLASS", 2),
                    labelled(*made_up(4, 5, 3, [2, 7]), "x", 0),
                ],
                oracle=apart,
                mistakes=[
                    Mistake(
                        "label_in_features",
                        "The target is still among the features, so the model would be handed the answer. "
                        "Note that `drop` gives back a new table and leaves the old one as it was.",
                        lambda table, target: (table, table[target]),
                    ),
                    Mistake(
                        "index_in_features",
                        "The row numbers have become a feature. They say nothing about a row, "
                        "so keep them out.",
                        lambda table, target: apart(table.reset_index(), target),
                    ),
                    Mistake(
                        "target_by_position",
                        "You took the last column for the target, but it can be anywhere. Go by its name.",
                        lambda table, target: (table.iloc[:, :-1], table.iloc[:, -1]),
                    ),
                    Mistake(
                        "target_first",
                        "The two are the wrong way round. Return the features first.",
                        lambda table, target: apart(table, target)[::-1],
                    ),
                    Mistake(
                        "dropped_a_row",
                        "`drop` could not find that name. It looks among the *rows* unless you write "
                        "`columns=`. And it must be given `target`, without quotes.",
                        lambda table, target: table.drop(target),
                        raises="not found in axis",
                    ),
                ],
            )
        ],
        hints=[
            "`target` holds a column's name, so use it without quotes.",
            "Square brackets pick one column. A DataFrame's `drop` method, with `columns=`, "
            "gives all the rest.",
        ],
    ),
    Exercise(
        "split",
        objective=6,
        parts=[
            Function(
                "split_rows",
                Pieces(PIECES, (*STRATIFIED, *PLAIN)),
                public=SPLIT_EXAMPLES,
                hidden=TO_SPLIT,
                oracle=split,
                mistakes=[
                    Mistake(
                        "not_stratified",
                        "The split is not stratified, so a small class could be missing from the test rows. "
                        "Tell `train_test_split` which labels to keep in proportion.",
                        partial(split, stratify=None),
                    ),
                    Mistake("other_split", OTHER_SPLIT, partial(split, random_state=101)),
                    Mistake("split_order", SPLIT_ORDER, lambda X, y: reordered(split(X, y))),
                    Mistake(
                        "percent_for_share",
                        "A whole number as `test_size` counts rows. Give the share as a fraction of 1.",
                        lambda X, y: split(FRUIT, KINDS, test_size=25),
                        raises="test_size=25",
                    ),
                    Mistake(
                        "stratify_true",
                        "`stratify` takes the labels to keep in proportion, not `True`.",
                        partial(split, stratify=True),
                        raises="'stratify' parameter",
                    ),
                ],
            )
        ],
        hints=[
            "One call to `train_test_split` does it, and it gives the four pieces in the right order.",
            "It needs the features, the labels, and three settings: `test_size`, "
            "`random_state` and `stratify`.",
        ],
    ),
    Exercise(
        "scale",
        objective=3,
        parts=[
            Function(
                "split_and_scale",
                Pieces(PIECES, STRATIFIED, decimals=3),
                public=SPLIT_EXAMPLES,
                hidden=TO_SPLIT,
                oracle=split_scaled,
                mistakes=[
                    page_order(
                        "The scaler saw every row, so the test rows leaked into "
                        "its mean and spread. Split first, and let it learn from the training rows alone.",
                        partial(split_scaled, scale=by_all_rows),
                    ),
                    Mistake("scaler_refitted", SCALER_REFITTED, partial(split_scaled, scale=each_by_itself)),
                    Mistake(
                        "not_scaled",
                        "These are the raw features. `transform` gives back a new table: return that one.",
                        partial(split_scaled, scale=unscaled),
                    ),
                    Mistake(
                        "test_not_scaled",
                        "The training rows are scaled, but the test rows are still in their old units.",
                        partial(split_scaled, scale=training_only),
                    ),
                    known("sample_std", partial(split_scaled, scale=by_sample_std)),
                    Mistake("other_split", OTHER_SPLIT, partial(split_scaled, stratify=None)),
                    Mistake("split_order", SPLIT_ORDER, lambda X, y: reordered(split_scaled(X, y))),
                    Mistake("min_max", MIN_MAX, partial(split_scaled, scale=by_min_max)),
                ],
            )
        ],
        hints=[
            "Start with the same split as in Exercise #split, seed included. You may call your `split_rows`.",
            "A `StandardScaler` learns with `fit` and converts with `transform`.",
            "Call `fit` once, on the training features. Call `transform` twice, once for each table.",
        ],
    ),
    Exercise(
        "model",
        objective=4,
        parts=[
            Function(
                "make_model",
                Model(fitted=False),
                public=[
                    Example("K = 3", 3),
                    Example("K = 8", 8),
                ],
                hidden=[(1,), (27,)],
                oracle=model,
                mistakes=[
                    Mistake("not_scaled", NOT_SCALED, KNeighborsClassifier),
                    *[
                        Mistake("k_ignored", K_IGNORED, lambda k, fixed=fixed: model(fixed))
                        for fixed in (1, 3, 5, 7)
                    ],
                    Mistake(
                        "step_not_made",
                        "`StandardScaler` is only the name of a kind of scaler. "
                        "Round brackets after it make one.",
                        lambda k: make_pipeline(StandardScaler, KNeighborsClassifier(k)),
                    ),
                    Mistake(
                        "steps_reversed",
                        "The steps run from left to right, and the rows must be scaled before they vote.",
                        lambda k: make_pipeline(KNeighborsClassifier(k), StandardScaler()),
                    ),
                    Mistake(
                        "other_model",
                        "That is still the example's logistic regression. The last step should be KNN.",
                        lambda k: make_pipeline(StandardScaler(), LogisticRegression()),
                    ),
                    Mistake(
                        "steps_in_a_list",
                        "`make_pipeline` takes its steps one after the other, with no square brackets.",
                        lambda k: make_pipeline([StandardScaler(), KNeighborsClassifier(k)]),
                    ),
                    *wrong_steps(lambda make, k: make(k)),
                ],
            )
        ],
        hints=[
            "Follow the logistic regression pipeline above, and change its last step.",
            "`KNeighborsClassifier` takes K as `n_neighbors`. Each step needs its own round brackets.",
        ],
    ),
    Exercise(
        "elbow",
        objective=5,
        parts=[
            Function(
                "cv_errors",
                Numbers(decimals=3),
                public=[
                    Example("arrays, and 0 and 1 as labels", *as_arrays(*made_up(12, 30, 2, [0, 1])), [1, 7]),
                    Example(
                        "a DataFrame, and words as labels", *made_up(116, 40, 4, ["cold", "warm"]), [9, 3]
                    ),
                ],
                hidden=[
                    (*made_up(10, 45, 4, ["no", "yes"]), [9]),
                    (*as_arrays(*made_up(13, 60, 3, [3, 8])), [11, 3]),
                ],
                oracle=lambda X, y, ks: [1 - cross_validate(model(k), X, y)["test_score"].mean() for k in ks],
                mistakes=[
                    page_order(
                        "The scaler saw all the rows before they were cut into folds, "
                        "so each held-out fold leaked into it. "
                        "Cross-validate the whole pipeline on the raw rows.",
                        partial(fold_errors, by_all_rows),
                    ),
                    Mistake("not_scaled", NOT_SCALED, partial(fold_errors, unscaled)),
                    known("accuracy_for_error", lambda *inputs: 1 - fold_errors(scaled_by_training, *inputs)),
                    known("percent", lambda *inputs: 100 * fold_errors(scaled_by_training, *inputs)),
                    Mistake(
                        "k_ignored",
                        "Every error is the one for K = 5. Make a new model inside the loop, "
                        "with that turn's K.",
                        lambda X, y, ks: fold_errors(scaled_by_training, X, y, [5] * len(ks)),
                    ),
                    Mistake(
                        "scored_on_training",
                        "The model was scored on the rows that it had stored, "
                        "where each row is its own nearest "
                        "neighbour. Cross-validation scores rows that were held out.",
                        lambda X, y, ks: [np.mean(votes(each_by_itself, X, X, y, k) != y) for k in ks],
                    ),
                    Mistake(
                        "returned_early",
                        "Only the first K has an error. Is `return` inside the loop? It belongs after it.",
                        lambda X, y, ks: fold_errors(scaled_by_training, X, y, ks[:1]),
                    ),
                    *wrong_steps(lambda make, X, y, ks: [cv_error_of(make, X, y, 5, k) for k in ks]),
                ],
            )
        ],
        hints=[
            "Start an empty list, loop over `k_values`, and append one number in each turn.",
            "In each turn, give `cross_val_score` a pipeline for that K, the rows, the labels and `cv=5`.",
            "It gives five accuracies. You need their mean, turned into an error.",
        ],
    ),
    Exercise(
        "choose",
        objective=5,
        parts=[
            Function(
                "choose_k",
                Number(),
                public=[
                    Example(
                        "a curve that levels off",
                        [1, 3, 5, 7, 9, 11],
                        [0.2, 0.14, 0.11, 0.12, 0.1, 0.115],
                        0.025,
                    ),
                    Example("a small tolerance", [2, 4, 6, 8], [0.3, 0.22, 0.25, 0.21], 0.005),
                    Example("an error exactly at the limit", [1, 6, 11], [0.75, 0.5, 0.25], 0.25),
                    Example("the first K as the answer", [3, 5, 7], [0.11, 0.1, 0.3], 0.02),
                    Example(
                        "long fractions in a longer list",
                        [1, 2, 3, 5, 8, 13, 21],
                        [0.31, 0.26, 0.19, 0.17, 0.1349, 0.1338, 0.1312],
                        0.003,
                    ),
                ],
                hidden=[
                    ([1, 2, 3, 4, 5, 6, 7], [0.4, 0.41, 0.33, 0.27, 0.3, 0.22, 0.24], 0.06),
                    ([5, 15, 25, 35], [0.5, 0.25, 0.125, 0.125], 0.125),
                    ([3, 9, 27], [0.09, 0.08, 0.2], 0.03),
                    ([10, 20, 30, 40, 50], [0.3, 0.21, 0.205, 0.2, 0.2], 0.001),
                ],
                oracle=lambda *inputs: near_best(*inputs).min(),
                mistakes=[
                    Mistake(
                        "chased_minimum",
                        "That is the K with the very lowest error. "
                        "A smaller K within the tolerance is as good.",
                        lambda ks, errors, tolerance: ks[np.argmin(errors)],
                    ),
                    Mistake(
                        "argmin_as_k",
                        "That is the position of the lowest error in the list, which is not a K. "
                        "Look the K up in `k_values`, and remember the tolerance.",
                        lambda ks, errors, tolerance: np.argmin(errors),
                    ),
                    Mistake(
                        "position_as_k",
                        "You found the right entry, but returned its position. Look its K up in `k_values`.",
                        lambda ks, *rest: ks.index(near_best(ks, *rest).min()),
                    ),
                    Mistake(
                        "counted_as_k",
                        "Position plus one is K only if the list goes 1, 2, 3. Look the K up in `k_values`.",
                        lambda ks, *rest: ks.index(near_best(ks, *rest).min()) + 1,
                    ),
                    Mistake(
                        "limit_left_out",
                        "An error exactly at the limit is good enough too. Look at your comparison.",
                        lambda ks, errors, tolerance: near_best(ks, errors, tolerance - 1e-9).min(),
                    ),
                    Mistake(
                        "largest_k",
                        "That is the last K within the tolerance. The elbow is the first.",
                        lambda *inputs: near_best(*inputs).max(),
                    ),
                ],
            )
        ],
        hints=[
            "First work out the highest error that still counts as good enough. `min` will help.",
            "`zip` walks through two lists side by side. "
            "Stop at the first K whose error is at or below your limit.",
        ],
    ),
    Exercise(
        "predict",
        objective=4,
        parts=[
            Function(
                "fit_and_predict",
                Labels(),
                public=[
                    Example("words as labels and K = 3", *held_out(*made_up(13, 26, 2, ["no", "yes"]), 6), 3),
                    Example(
                        "numbers as labels, three classes and K = 7",
                        *held_out(*made_up(718, 54, 5, [2, 5, 8]), 16),
                        7,
                    ),
                ],
                hidden=[
                    (*held_out(*made_up(10, 60, 5, ["red", "green", "blue"]), 15), 1),
                    (*held_out(*made_up(11, 70, 3, [4, 9]), 20), 9),
                ],
                oracle=lambda X_train, X_test, y_train, k: model(k).fit(X_train, y_train).predict(X_test),
                mistakes=[
                    page_order(
                        "The scaler saw the test rows too, so they leaked into the model. "
                        "Let it learn from the training rows alone.",
                        partial(votes, by_all_rows),
                    ),
                    Mistake("scaler_refitted", SCALER_REFITTED, partial(votes, each_by_itself)),
                    Mistake("not_scaled", NOT_SCALED, partial(votes, unscaled)),
                    Mistake(
                        "k_ignored", K_IGNORED, lambda X, test, y, k: votes(scaled_by_training, X, test, y, 5)
                    ),
                    Mistake(
                        "scored_on_training",
                        "These are predictions for the training rows. Predict the test rows.",
                        lambda X, test, y, k: votes(scaled_by_training, X, X, y, k),
                    ),
                    *wrong_steps(predicted_by),
                ],
            )
        ],
        hints=[
            "A pipeline has `fit` and `predict`, like any model, and it does the scaling for you.",
            "Make a pipeline for this K, fit it on the two training pieces, "
            "and predict from the test features.",
        ],
    ),
    Exercise(
        "evaluate",
        objective=4,
        parts=[
            Function(
                "evaluate",
                Several((Table(), Number()), decimals=3),
                public=[
                    Example(
                        "arrays of numbers",
                        *as_arrays(*map(pd.Series, labels_behind([[3, 1, 0], [0, 2, 1], [2, 0, 1]]))),
                    ),
                    Example("a Series of words", *named(labels_behind([[2, 0], [1, 2]]), ["apple", "pear"])),
                    Example(
                        "a class that is never predicted",
                        *named(labels_behind([[6, 0, 1], [2, 0, 1], [0, 0, 3]]), ["apple", "pear", "plum"]),
                    ),
                ],
                hidden=[
                    named(labels_behind([[7, 2, 0], [1, 5, 3], [4, 0, 9]]), ["cat", "dog", "emu"]),
                    named(labels_behind([[11, 0], [6, 0]]), ["no", "yes"]),
                ],
                oracle=judged,
                mistakes=[
                    known("transposed", lambda y_test, pred: judged(pred, y_test)),
                    known("accuracy_for_error", lambda *both: (judged(*both)[0], accuracy_score(*both))),
                    known("percent", lambda *both: (judged(*both)[0], 100 * error_rate(*both))),
                    Mistake(
                        "count_for_rate",
                        "That is the number of wrong rows. The error rate is their share of all the rows.",
                        lambda y_test, pred: (judged(y_test, pred)[0], np.sum(y_test != pred)),
                    ),
                    Mistake(
                        "series_by_position",
                        "After a split, `y_test[0]` looks for the row *named* 0, which may be gone. "
                        "Compare the two whole with `!=`, or walk through them with `zip`.",
                        lambda y_test, pred: (y_test[0], judged(y_test, pred))[1],
                        raises="0",
                    ),
                    Mistake(
                        "class_left_out",
                        "A class that is never predicted has lost its column, as with `pd.crosstab`. "
                        "`confusion_matrix` keeps it, as a column of zeros.",
                        lambda y_test, pred: (pd.crosstab(np.array(y_test), pred), error_rate(y_test, pred)),
                    ),
                ],
            )
        ],
        hints=[
            "`confusion_matrix` takes the true labels first.",
            "Comparing two arrays with `!=` gives True for each wrong row, "
            "and the mean of that is their share.",
        ],
    ),
    Written(
        "why_this_k",
        objective=5,
        rubric=[
            Criterion(
                1,
                "Names the chosen K and its cross-validated error, as in the saved output. Give this point "
                "only if that output is headed TEAM'S FILE, not BUNDLED EXAMPLE.",
                has="You gave your K and its cross-validated error, from your own table.",
                lacks="Give your K and its cross-validated error, as your saved output shows them. That "
                "output must come from your team's file, not the bundled example.",
            ),
            Criterion(
                1,
                "Describes the shape of their own curve: where it falls, flattens or rises.",
                has="You described the shape of your curve.",
                lacks="Describe your own curve: where does it fall, flatten or rise?",
            ),
            Criterion(
                1,
                "Weighs the choice against other values of K, without chasing one or two rows. An even K "
                "with two classes loses nothing.",
                has="You weighed your K against smaller and larger ones.",
                lacks="Say why this K beats a smaller and a larger one. A gap of one or two rows is too "
                "small to be the reason.",
            ),
            Criterion(
                1,
                "Says why the test rows had no part in the choice.",
                has="You said why the test rows had no say.",
                lacks="Say why the test rows had no say: a K picked to suit them would make the test error "
                "look too good.",
            ),
        ],
    ),
    Written(
        "our_results",
        objective=6,
        rubric=[
            Criterion(
                1,
                "The saved outputs are headed TEAM'S FILE, not BUNDLED EXAMPLE, and show the elbow, the "
                "confusion matrix and the classification report.",
                has="Your saved outputs show the elbow, the matrix and the report for your own table.",
                lacks="The saved outputs must show the elbow, the confusion matrix and the report for your "
                "team's file. Run every cell with it in place, then save.",
            ),
            Criterion(
                1,
                "Says what a row and the target are, what the check-up changed or warned of (if anything), "
                "and whether they agree.",
                has="You said what your table holds, and weighed up the check-up's findings.",
                lacks="Say what one row is, what you predict, and what you make of anything that the "
                "check-up changed or warned of.",
            ),
            Criterion(
                1,
                "Gives the test error, and compares it with always answering the commonest class.",
                has="You set your test error beside that of always answering the commonest class.",
                lacks="Give your test error, and compare it with always answering the commonest class.",
            ),
            Criterion(
                1,
                "Reads the matrix the right way round, and quotes one precision or recall with its meaning.",
                has="You read the matrix correctly, and explained a precision or a recall.",
                lacks="Name the commonest mistake (rows are the true classes, columns the predicted ones), "
                "and say what one precision or recall means.",
            ),
            Criterion(
                1,
                "Draws a fair conclusion for the project. A poor model, honestly reported, loses nothing.",
                has="Your conclusion is fair to your results.",
                lacks="End with a verdict that your numbers support: is the model good enough for your "
                "project's purpose?",
            ),
        ],
    ),
]
