"""Oracles, made-up tables and messages for exercises in which the student fits a scikit-learn model."""

from typing import Any

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler

from .declare import AlsoRight, Method, Mistake

MESSAGES = {
    "k_ignored": "Your model has the same K whatever it is asked for. Pass K on as `n_neighbors`.",
    "not_scaled": "The features are not scaled, so the one with the largest numbers decides each distance.",
    "scored_on_training": (
        "That comes from the training rows, which the model has already seen. Judge it on rows held back."
    ),
    "stale_predictions": (
        "Those predictions come from an earlier model. After each new `fit`, call `predict` again."
    ),
    "label_in_features": "The label is among the features, so the model could just read off the answer.",
    "scaled_before_split": (
        "The scaler saw all the rows, so the held-back ones leaked into its mean and spread. "
        "It must learn from training rows only."
    ),
    "other_split": (
        "That is a different split from the one asked for. Give `train_test_split` the stated "
        "`test_size` and `random_state`, and no other option. Without a seed, each run differs."
    ),
    "split_order": (
        "The parts are in the wrong order. `train_test_split` gives both parts of the features first, "
        "then both parts of the labels, and training comes before test."
    ),
}


def named(mistake: str, method: Method, credit: float = 0) -> Mistake:
    """Return a mistake with its message from `MESSAGES`."""
    return Mistake(mistake, MESSAGES[mistake], method, credit)


def k_ignored(oracle: Method) -> list[Mistake]:
    """Return the mistakes of copying the lesson's K = 1, and of leaving the default 5 in place.

    The oracle's last argument must be K.
    """
    return [named("k_ignored", lambda *inputs, k=k: oracle(*inputs[:-1], k)) for k in (1, 5)]


def fitted(X_train: Any, y_train: Any, k: int) -> KNeighborsClassifier:
    """Return a KNN classifier that is fitted on these rows."""
    return KNeighborsClassifier(k).fit(np.asarray(X_train), np.asarray(y_train))


def outside_model(rows_of: Method) -> Mistake:
    """Return the mistake of asking the notebook's own model, and not a new one.

    `rows_of` picks from the function's inputs the rows that it asks about.
    """
    return Mistake(
        "outside_model",
        "The model and the rows come from different tables, so one of them is from the cells above. "
        "Make and fit a new model inside the function, and give it only the function's arguments.",
        lambda *inputs: fitted(np.eye(10), range(10), 1).predict(np.asarray(rows_of(*inputs))),
        raises="is expecting",
    )


def predictions(X_train: Any, X_test: Any, y_train: Any, k: int) -> Any:
    """Return the labels that KNN predicts for the test rows."""
    return fitted(X_train, y_train, k).predict(np.asarray(X_test))


def scaled_by_training(X_train: Any, X_test: Any) -> tuple[Any, Any]:
    """Return both tables, standardised by the mean and spread of the training rows."""
    scaler = StandardScaler().fit(X_train)
    return scaler.transform(X_train), scaler.transform(X_test)


def or_scaled_first(oracle: Method) -> AlsoRight:
    """Accept scaling first, as a scaler fitted on the training rows is never wrong.

    The oracle must take `(X_train, X_test, ...)`.
    """
    return AlsoRight(
        lambda X_train, X_test, *rest: oracle(*scaled_by_training(X_train, X_test), *rest),
        "You also scaled, learning from the training rows only. That was not asked for, and it is sound.",
    )


def made_up(seed: int, rows: int, units: tuple[float, ...], classes: tuple[Any, ...]) -> tuple[Any, Any]:
    """Return the features and labels of overlapping classes. `units` stretches each feature."""
    random = np.random.RandomState(seed)
    members = random.permutation(np.arange(rows) % len(classes))
    features = random.normal(0.8 * members[:, None], 1, (rows, len(units)))
    return (features * units).round(2), np.array(classes)[members]


def cut(X: Any, y: Any, training_rows: int) -> tuple[Any, Any, Any, Any]:
    """Return `X_train, X_test, y_train, y_test`, without shuffling."""
    return X[:training_rows], X[training_rows:], y[:training_rows], y[training_rows:]
