"""The key to 03_nearest_neighbors."""

from functools import partial
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.datasets import load_iris, load_wine
from sklearn.feature_selection import f_classif
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler, scale

from course_utils.course.key_numbers import ordinal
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
    Table,
    Value,
    Written,
)
from course_utils.exercises.fitting import (
    cut,
    fitted,
    k_ignored,
    made_up,
    named,
    or_scaled_first,
    outside_model,
    predictions,
    scaled_by_training,
)
from course_utils.exercises.knn_week import KNN_WEEK
from course_utils.exercises.shared import as_percent, known, labels_behind, precision, recall
from course_utils.exercises.wrong_tools import MIN_MAX, as_regressor, by_min_max, predicted_by, wrong_steps
from course_utils.student.knn.flowers import all_flowers
from course_utils.student.knn.widgets.scaling import scaling_data

# The master takes these from here.
NUMBERS: dict[str, Any] = {
    "petal_k": 7,
    "field_test": [[19, 2, 0], [1, 23, 7], [0, 3, 15]],
    "playground_query": (5.25, 1.55),
    "playground_k": 27,
    "dog_k": 4,
    "wine_k": 3,
}
PETAL_K, DOG_K, WINE_K = NUMBERS["petal_k"], NUMBERS["dog_k"], NUMBERS["wine_k"]

IRIS = load_iris()
MEASUREMENTS = tuple(name.removesuffix(" (cm)") for name in IRIS.feature_names)
IRIS_TRAIN, IRIS_TEST, IRIS_Y_TRAIN, IRIS_Y_TEST = train_test_split(
    IRIS.data, IRIS.target, test_size=0.2, random_state=0
)
WINE_X, WINE_Y = load_wine(return_X_y=True)
WINE = train_test_split(WINE_X, WINE_Y, test_size=0.3, random_state=0, stratify=WINE_Y)
FIELD_TEST = labels_behind(NUMBERS["field_test"])
PLAYGROUND_QUERY, PLAYGROUND_K = NUMBERS["playground_query"], NUMBERS["playground_k"]

# Hidden inputs are arrays, like the public ones and the lesson's: `std` and `[i]` differ in pandas.
SMALL = cut(*made_up(3, 22, (1, 1), (0, 1)), 14)
WIDE = cut(*made_up(31, 70, (1, 1, 1, 1), ("elm", "oak")), 47)
BED = made_up(18, 12, (1, 1), (0, 1, 2))
FIELD = made_up(2, 40, (1, 1, 1), (0, 1, 2, 3))
# The public twins of the hidden tables: more rows, more features, small units and other labels.
WORDY = cut(*made_up(100, 46, (0.2, 0.2, 0.2, 0.2), ("shade", "sun")), 29)
MEADOW = made_up(104, 30, (0.2, 0.2, 0.2), (0, 1, 2, 3))
MEADOW_NAMES = np.array(["vetch", "clover", "yarrow", "sorrel"])
UNEVEN_CODED = cut(*made_up(101, 44, (0.1, 40, 1, 300), (2, 8)), 28)
BED_NAMES, FIELD_NAMES = np.array(["daisy", "poppy", "tulip"]), np.array(["rye", "oat", "rice", "maize"])
UNEVEN = cut(*made_up(21, 18, (1, 100), ("red", "white")), 10)
UNEVEN_WIDE = cut(*made_up(2, 60, (500, 1, 0.3, 20), ("elm", "oak")), 36)
UNEVEN_TALL = cut(*made_up(1, 55, (0.5, 1, 80), (4, 9)), 30)


def score(x_train: Any, x_test: Any, y_train: Any, y_test: Any, k: int) -> float:
    return float(metrics.accuracy_score(y_test, predictions(x_train, x_test, y_train, k)))


def species(x_train: Any, y_train: Any, names: Any, flower: Any, k: int) -> Any:
    return names[predictions(x_train, [flower], y_train, k)[0]]


def ranking(x_train: Any, flower: Any) -> Any:
    return cdist([flower], x_train)[0].argsort()


def voters(x_train: Any, y_train: Any, flower: Any, k: int) -> Any:
    return y_train[ranking(x_train, flower)[:k]]


def wrong_positions(y_true: Any, y_pred: Any) -> Any:
    return np.flatnonzero(np.asarray(y_true) != np.asarray(y_pred))


def of_class(metric: Any, label: int) -> Any:
    return lambda y_true, y_pred, _: metric(y_true, y_pred, label)


def playground_votes(name: str) -> int:
    flowers = all_flowers()
    nearest = ranking(flowers[["length", "width"]], PLAYGROUND_QUERY)[:PLAYGROUND_K]
    return int((flowers["species"][nearest] == name).sum())


def playground_reach() -> float:
    return float(np.sort(cdist([PLAYGROUND_QUERY], all_flowers()[["length", "width"]])[0])[PLAYGROUND_K - 1])


def dog_distance(unit: str, scaled: bool, rank: int = DOG_K) -> float:
    dogs, _, new_dog = scaling_data(unit)
    distances = cdist(*(scaled_by_training(dogs, new_dog) if scaled else (dogs, new_dog)))
    return float(np.sort(distances, None)[rank - 1])


def dog_before(scaled: bool) -> Mistake:
    return Mistake(
        "one_dog_short",
        f"That is the {ordinal(DOG_K - 1)}-nearest dog. "
        f"Raise K, so that the table has a {ordinal(DOG_K)} row.",
        lambda: dog_distance("pounds", scaled, rank=DOG_K - 1),
    )


def scaled_together(train: Any, test: Any) -> Any:
    return np.split(scale(np.vstack([train, test])), [len(train)])


def scaling_mistakes(then: Any) -> list[Mistake]:
    """The wrong ways to scale a split. `then` takes both parts and an exercise's other inputs."""

    def after(prepare: Any) -> Any:
        return lambda train, test, *rest: then(*prepare(np.asarray(train), np.asarray(test)), *rest)

    return [
        named("not_scaled", then),
        named("scaled_before_split", after(scaled_together)),
        Mistake(
            "scaler_refitted",
            "The scaler was fitted again on the test rows, so the two parts are measured with different "
            "rulers. Fit it once, on the training rows; the test rows only get `transform`.",
            after(lambda train, test: (scale(train), scale(test))),
        ),
        Mistake(
            "test_not_scaled",
            "The training rows are scaled but the test rows are not. Both must go through the same scaler.",
            after(lambda train, test: (scale(train), test)),
        ),
    ]


def scaled_predictions(x_train: Any, x_test: Any, y_train: Any, k: int) -> Any:
    return predictions(*scaled_by_training(x_train, x_test), y_train, k)


def wine_matrix(x_train: Any, x_test: Any, y_train: Any, y_test: Any, k: int = WINE_K) -> Any:
    return metrics.confusion_matrix(y_test, predictions(x_train, x_test, y_train, k))


def scaled_wine_matrix(x_train: Any, x_test: Any, y_train: Any, y_test: Any, k: int = WINE_K) -> Any:
    return metrics.confusion_matrix(y_test, scaled_predictions(x_train, x_test, y_train, k))


FLAT_LIST = Mistake(
    "flat_list",
    "scikit-learn wants a table of rows, even for one flower, and you gave it a flat list. "
    "Put the flower inside another list.",
    lambda x_train, y_train, *rest: fitted(x_train, y_train, 1).predict(rest[-2]),
    raises="Expected 2D array",
)

LESSON = KNN_WEEK
KEY = [
    Exercise(
        "read_pair_plot",
        objective=6,
        parts=[
            Value(
                "weakest_feature",
                Label(MEASUREMENTS),
                oracle=lambda: MEASUREMENTS[f_classif(IRIS.data, IRIS.target)[0].argmin()],
            )
        ],
        hints=[
            "Look at the four panels on the diagonal. Each shows one measurement on its own.",
            "In which of them do the three humps lie most on top of each other?",
        ],
    ),
    Exercise(
        "petal_model",
        objective=4,
        parts=[
            Value(
                "petal_model",
                Model(),
                (IRIS_TRAIN[:, 2:], IRIS_Y_TRAIN),
                oracle=partial(fitted, k=PETAL_K),
                also_right=[
                    AlsoRight(
                        lambda x, y: make_pipeline(StandardScaler(), KNeighborsClassifier(PETAL_K)).fit(x, y)
                    ),
                ],
                mistakes=[
                    Mistake(
                        "k_ignored",
                        "That model has the default of five neighbours. Set `n_neighbors`.",
                        partial(fitted, k=5),
                    ),
                    Mistake(
                        "not_fitted",
                        "The model is made, but it has not seen any flowers yet. Call its `fit`.",
                        lambda x, y: KNeighborsClassifier(PETAL_K),
                    ),
                    Mistake(
                        "fitted_on_test",
                        "That model has stored the test flowers. They must stay unseen until you score it.",
                        lambda x, y: fitted(IRIS_TEST[:, 2:], IRIS_Y_TEST, PETAL_K),
                    ),
                    Mistake(
                        "all_features",
                        "That model has all four measurements. Give it the petals alone.",
                        lambda x, y: fitted(IRIS_TRAIN, y, PETAL_K),
                    ),
                    Mistake(
                        "sepals_for_petals",
                        "That model has stored the sepals, the first two columns. Give it `petal_train`.",
                        lambda x, y: fitted(IRIS_TRAIN[:, :2], y, PETAL_K),
                    ),
                ],
            )
        ],
        hints=[
            "Two steps: make the classifier, then fit it.",
            "The flowers are the same ones in the same order, so their labels are still `y_train`.",
        ],
    ),
    Exercise(
        "score_a_model",
        objective=4,
        parts=[
            Function(
                "knn_score",
                Number(decimals=3),
                public=[
                    Example("0 and 1 as labels", *SMALL, 3),
                    Example("0 and 1 as labels", *SMALL, 7),
                    Example("words as labels in a larger table", *WORDY, 9),
                    Example("other numbers as labels", *UNEVEN_CODED, 1),
                ],
                hidden=[(*WIDE, 9), (*WIDE, 1), (*UNEVEN_TALL, 11)],
                oracle=score,
                also_right=[or_scaled_first(score)],
                mistakes=[
                    named("scored_on_training", lambda x, _, y, __, k: score(x, x, y, y, k)),
                    known("error_for_accuracy", lambda *inputs: 1 - score(*inputs)),
                    as_percent(score),
                    *k_ignored(score),
                    outside_model(lambda _, x_test, *rest: x_test),
                    as_regressor(lambda make, x, x_test, y, truth, k: make(k).fit(x, y).score(x_test, truth)),
                ],
            )
        ],
        hints=[
            "Make a new model inside the function, with `k` neighbours.",
            "`fit` gets one pair of features and labels, and `score` gets the other pair.",
        ],
    ),
    Exercise(
        "name_a_flower",
        objective=4,
        parts=[
            Function(
                "name_flower",
                Label(),
                public=[
                    Example("two measurements and three species", *BED, BED_NAMES, [0.4, 0.9], 3),
                    Example("two measurements and three species", *BED, BED_NAMES, [1.5, 1.2], 7),
                    Example(
                        "three measurements and four species", *MEADOW, MEADOW_NAMES, [0.74, 0.28, 0.03], 9
                    ),
                    Example("a measurement below zero", *MEADOW, MEADOW_NAMES, [-0.36, 0.14, -0.27], 1),
                ],
                hidden=[
                    (*FIELD, FIELD_NAMES, [2.6, 2.1, 2.9], 9),
                    (*FIELD, FIELD_NAMES, [0.7, 1.1, 0.6], 1),
                    (*FIELD, FIELD_NAMES, [-0.6, 0.1, -0.2], 7),
                ],
                oracle=species,
                also_right=[
                    AlsoRight(lambda x, y, names, flower, k: names[scaled_predictions(x, [flower], y, k)[0]])
                ],
                mistakes=[
                    FLAT_LIST,
                    outside_model(lambda *inputs: [inputs[-2]]),
                    Mistake(
                        "number_for_name",
                        "That is the class number. The question asks for its name, which is in `names`.",
                        lambda x, y, _, flower, k: predictions(x, [flower], y, k)[0],
                    ),
                    Mistake(
                        "outside_names",
                        "That is an iris name, but the check asks about other flowers. Look in `names`.",
                        lambda x, y, _, *rest: species(x, y, np.resize(IRIS.target_names, 4), *rest),
                    ),
                    *k_ignored(species),
                ],
            )
        ],
        hints=[
            "`predict` takes a list of flowers and gives a list of class numbers, even for one flower.",
            "Take the first class number, and use it as a position in `names`.",
        ],
    ),
    Exercise(
        "who_voted",
        objective=1,
        parts=[
            Function(
                "neighbour_labels",
                Labels(),
                public=[
                    Example("numbers as labels", *BED, [0.4, 0.9], 3),
                    Example("numbers as labels", *BED, [1.5, 1.2], 4),
                    Example(
                        "words as labels in a larger table",
                        MEADOW[0],
                        MEADOW_NAMES[MEADOW[1]],
                        [0.26, -0.04, 0.33],
                        8,
                    ),
                ],
                hidden=[(*FIELD, [1.4, 0.8, 1.3], 8), (FIELD[0], FIELD_NAMES[FIELD[1]], [0.2, 2.0, 1.1], 6)],
                oracle=voters,
                also_right=[
                    AlsoRight(
                        lambda x, y, flower, k: voters(scale(x), y, scaled_by_training(x, [flower])[1][0], k)
                    )
                ],
                mistakes=[
                    FLAT_LIST,
                    outside_model(lambda *inputs: [inputs[-2]]),
                    Mistake(
                        "positions_for_labels",
                        "Those are the neighbours' positions in the training set. Look up their labels.",
                        lambda x, _, flower, k: ranking(x, flower)[:k],
                    ),
                    Mistake(
                        "farthest",
                        "Those are the farthest rows. The neighbours have the *smallest* distances.",
                        lambda x, y, flower, k: y[ranking(x, flower)[::-1][:k]],
                    ),
                    Mistake(
                        "distances_for_positions",
                        "You looked up labels with distances. `kneighbors` gives two tables, and the "
                        "positions are the second.",
                        lambda x, y, flower, k: y[cdist([flower], x)],
                        raises="must be of integer",
                    ),
                    *k_ignored(voters),
                ],
            )
        ],
        hints=[
            "`kneighbors` hands back two things. You need the second.",
            "Each has one row for each flower that you asked about. Use that row to pick from `y_train`.",
        ],
    ),
    Exercise(
        "find_mistakes",
        objective=4,
        parts=[
            Function(
                "wrong_positions",
                Numbers(),
                public=[
                    Example(
                        "numbers as labels", np.array([0, 2, 1, 1, 2, 0, 1]), np.array([0, 1, 1, 1, 2, 0, 2])
                    ),
                    Example(
                        "words as labels",
                        np.array(["fig", "fig", "yew", "fig"]),
                        np.array(["yew", "fig", "fig", "fig"]),
                    ),
                    Example("a long array with many mistakes", MEADOW[1], MEADOW[1][::-1]),
                ],
                hidden=[
                    (FIELD[1], np.roll(FIELD[1], 1)),
                    (np.array(["oak", "elm", "elm", "ash"]), np.array(["elm", "elm", "ash", "oak"])),
                ],
                oracle=wrong_positions,
                mistakes=[
                    Mistake(
                        "right_for_wrong",
                        "Those are the positions where the model is right. You want the others.",
                        lambda y_true, y_pred: np.flatnonzero(y_true == y_pred),
                    ),
                    Mistake(
                        "mask_for_positions",
                        "That is a `True` or `False` for every row. One step is left: where are the `True`s?",
                        np.not_equal,
                    ),
                    Mistake(
                        "counted_from_one",
                        "Each position is one too high. Python counts from 0.",
                        lambda *labels: wrong_positions(*labels) + 1,
                    ),
                ],
            )
        ],
        hints=[
            "Loop over `range(len(y_true))`, and compare the two labels at each position.",
            "Or let NumPy do it: `np.where` lists the positions at which a comparison is true.",
        ],
    ),
    Exercise(
        "three_classes",
        objective=4,
        parts=[
            Value(
                f"versicolor_{metric.__name__}",
                Number(decimals=3),
                (*FIELD_TEST, 1),
                oracle=metric,
                mistakes=[
                    known(f"{other.__name__}_for_{metric.__name__}", other),
                    known("other_class", of_class(metric, 0)),
                    known("other_class", of_class(metric, 2)),
                    as_percent(metric),
                ],
            )
            for metric, other in [(precision, recall), (recall, precision)]
        ],
        hints=[
            "Both fractions start from the cell where versicolor's row and column cross.",
            "Precision divides by all the flowers *called* versicolor, recall by all that *are* versicolor.",
        ],
    ),
    Exercise(
        "use_playground",
        objective=1,
        parts=[
            Value(
                "virginica_votes",
                Number(),
                ("virginica",),
                oracle=playground_votes,
                mistakes=[known("other_class", lambda _: playground_votes("versicolor"))],
            ),
            Value(
                "last_distance",
                Number(decimals=3),
                oracle=playground_reach,
                mistakes=[known("no_root", lambda: playground_reach() ** 2)],
            ),
        ],
        hints=[
            "Click a slider, then nudge it with the arrow keys until it shows the value that you want.",
            "The bars count the votes. In the table, find the row whose rank is K; grey rows do not vote.",
        ],
    ),
    Exercise(
        "scale_both",
        objective=3,
        parts=[
            Function(
                "scale_both",
                Several((Table(), Table()), decimals=3),
                public=[
                    Example(
                        "a small table",
                        np.array([[1.0, 200], [2, 600], [6, 700]]),
                        np.array([[4.0, 300], [8, 400]]),
                    ),
                    Example("a larger table of four features", *UNEVEN_CODED[:2]),
                    Example("a single test row", MEADOW[0][1:], MEADOW[0][:1]),
                ],
                hidden=[UNEVEN_WIDE[:2], (UNEVEN_TALL[0], UNEVEN_TALL[1][:1])],
                oracle=scaled_by_training,
                mistakes=[
                    *scaling_mistakes(lambda train, test: (train, test)),
                    Mistake(
                        "outside_scaler",
                        "That scaler has learnt another table. Make and fit a new one in the function.",
                        lambda train, test: scaled_by_training(np.eye(10), test),
                        raises="StandardScaler is expecting",
                    ),
                    known(
                        "sample_std",
                        lambda train, test: [
                            part * (1 - 1 / len(train)) ** 0.5 for part in scaled_by_training(train, test)
                        ],
                    ),
                    Mistake("min_max", MIN_MAX, by_min_max),
                ],
            )
        ],
        hints=[
            "You need one new scaler, one `fit` and two calls of `transform`.",
            "`fit_transform` includes a `fit`, so it must never be given the test rows.",
        ],
    ),
    Exercise(
        "use_explorer",
        objective=3,
        parts=[
            Value(
                "unscaled_distance",
                Number(decimals=2),
                oracle=lambda: dog_distance("pounds", scaled=False),
                mistakes=[
                    Mistake(
                        "other_unit",
                        "That is the distance with weight in kilograms. Change the unit first.",
                        lambda: dog_distance("kilograms", scaled=False),
                    ),
                    dog_before(scaled=False),
                ],
            ),
            Value(
                "scaled_distance",
                Number(decimals=2),
                oracle=lambda: dog_distance("pounds", scaled=True),
                mistakes=[
                    named("not_scaled", lambda: dog_distance("pounds", scaled=False)),
                    dog_before(scaled=True),
                ],
            ),
        ],
        hints=[
            f"The table lists K dogs, so raise K until it has a {ordinal(DOG_K)} row.",
            "Read the last column of that row, once with the box unticked and once with it ticked.",
        ],
    ),
    Exercise(
        "wine_matrix",
        objective=6,
        parts=[
            Value(
                "wine_matrix",
                Table(),
                tuple(WINE),
                oracle=scaled_wine_matrix,
                mistakes=[
                    *scaling_mistakes(wine_matrix),
                    named("stale_predictions", partial(wine_matrix, k=5)),
                    known("transposed", lambda *parts: scaled_wine_matrix(*parts).T),
                    named("scored_on_training", lambda x, _, y, __: scaled_wine_matrix(x, x, y, y)),
                    Mistake(
                        "k_ignored",
                        "That is the matrix for five neighbours. Set `n_neighbors`.",
                        partial(scaled_wine_matrix, k=5),
                    ),
                ],
            )
        ],
        hints=[
            "Make a new scaled model, fit it on the training wines, and get *new* predictions from it.",
            "`confusion_matrix` takes the true labels first and the predictions second.",
        ],
    ),
    Exercise(
        "whole_recipe",
        objective=6,
        parts=[
            Function(
                "scaled_knn",
                Labels(),
                public=[
                    Example("words as labels and K = 3", *UNEVEN[:3], 3),
                    Example("numbers as labels, four features and K = 9", *UNEVEN_CODED[:3], 9),
                ],
                hidden=[(*UNEVEN_WIDE[:3], 7), (*UNEVEN_TALL[:3], 9)],
                oracle=scaled_predictions,
                mistakes=[
                    *scaling_mistakes(predictions),
                    *k_ignored(scaled_predictions),
                    *wrong_steps(predicted_by),
                ],
            )
        ],
        hints=[
            "Three steps: scale both parts with what the training rows teach, fit, predict.",
            "A pipeline does the scaling for you, in `fit` and again in `predict`.",
        ],
    ),
    Written(
        "why_wine",
        objective=3,
        rubric=[
            Criterion(
                1,
                "Distance is ruled by the feature with the widest spread, which for wine is proline.",
                has="You saw that proline, with the widest spread, rules the unscaled distance.",
                lacks="Name the cause: the feature with the widest spread rules the distance, and for wine "
                "that is proline.",
            ),
            Criterion(
                1,
                "The iris features share a unit and have similar spreads, so none drowns the others.",
                has="You explained why iris gains little: none of its features drowns the others.",
                lacks="Explain iris too: its features share a unit and have similar spreads, so scaling "
                "changes little.",
            ),
            Criterion(
                1,
                "The test rows stand for unseen data, so they must not shape the scaler (a leak), or: both "
                "parts must be measured with the same mean and std.",
                has="You said why the scaler is fitted on the training rows only.",
                lacks="The test rows stand for unseen data, so they must have no say in the scaler's mean "
                "and spread.",
            ),
        ],
    ),
]
