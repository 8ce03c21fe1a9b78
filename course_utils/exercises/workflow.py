"""Made-up tables, and right and wrong ways through the five steps from a table to a test error."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from scipy.spatial.distance import cdist
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import StandardScaler

from .fitting import scaled_by_training
from .shared import error_rate, z_scores


def made_up(seed: int, rows: int, columns: int, classes: Sequence[Any]) -> tuple[pd.DataFrame, pd.Series]:
    """Return features in very different units, and their labels.

    A few values are far out, so that it matters on which rows the scaler is fitted.
    """
    random = np.random.RandomState(seed)
    codes = random.permutation(np.arange(rows) % len(classes))
    values = random.standard_t(2, (rows, columns)) + random.normal(0, 1, (len(classes), columns))[codes]
    values = (values + 10) * 10.0 ** (np.arange(columns) % 3)
    index = random.permutation(rows) + 100
    features = pd.DataFrame(values.round(2), index, [f"x{number}" for number in range(columns)])
    return features, pd.Series([classes[code] for code in codes], index, name="label")


def as_arrays(*tables: Any) -> tuple[np.ndarray, ...]:
    """Return each pandas table or column as a NumPy array."""
    return tuple(np.array(table.to_numpy().tolist()) for table in tables)


def labelled(features: pd.DataFrame, labels: pd.Series, name: str, position: int) -> tuple[pd.DataFrame, str]:
    """Return one table with the labels as a column at `position`, and that column's name."""
    table = features.copy()
    table.insert(position, name, labels)
    return table, name


def apart(table: pd.DataFrame, target: str) -> tuple[pd.DataFrame, pd.Series]:
    """Return a table's features and its target column."""
    return table.loc[:, table.columns != target], table[target]


def split(X: Any, y: Any, **changes: Any) -> list[Any]:
    """Split as the milestone asks, but for any `changes` to the options of `train_test_split`."""
    return list(train_test_split(X, y, **{"test_size": 0.25, "random_state": 42, "stratify": y, **changes}))


def reordered(pieces: Sequence[Any]) -> list[Any]:
    """Swap the middle two pieces of a split, to give `X_train, y_train, X_test, y_test`."""
    return [pieces[at] for at in (0, 2, 1, 3)]


# Wrong ways to scale a training table and a test table.
def by_all_rows(training: Any, test: Any) -> tuple[Any, Any]:
    """Scale both tables by the mean and spread of all their rows together."""
    scaled = z_scores(np.vstack([training, test]))
    return scaled[: len(training)], scaled[len(training) :]


def each_by_itself(training: Any, test: Any) -> tuple[Any, Any]:
    """Scale each table by its own mean and spread."""
    return z_scores(training), z_scores(test)


def unscaled(training: Any, test: Any) -> tuple[Any, Any]:
    """Scale neither table."""
    return training, test


def training_only(training: Any, test: Any) -> tuple[Any, Any]:
    """Scale the training table, and leave the test table as it is."""
    return z_scores(training), test


def by_sample_std(training: Any, test: Any) -> tuple[Any, Any]:
    """Scale both tables by the training rows, but with n - 1 in the standard deviation."""
    mean, spread = np.mean(training, axis=0), np.std(training, axis=0, ddof=1)
    return (training - mean) / spread, (test - mean) / spread


def split_scaled(X: Any, y: Any, scale: Any = scaled_by_training, **changes: Any) -> list[Any]:
    """Split, and then scale the two tables of features with `scale`."""
    training, test, *labels = split(np.asarray(X), np.asarray(y), **changes)
    return [*scale(training, test), *labels]


def model(k: int) -> Pipeline:
    """Return an unfitted pipeline of a scaler and KNN."""
    return Pipeline([("scale", StandardScaler()), ("vote", KNeighborsClassifier(k))])


def votes(scale: Any, X_train: Any, X_test: Any, y_train: Any, k: int) -> Any:
    """Return KNN's predictions after any way of scaling.

    The mistakes use this, as it is many times quicker than a pipeline.
    """
    training, test = scale(np.asarray(X_train), np.asarray(X_test))
    classes, codes = np.unique(np.asarray(y_train), return_inverse=True)
    nearest = cdist(test, training).argsort(axis=1)[:, :k]
    return classes[np.eye(len(classes))[codes[nearest]].sum(axis=1).argmax(axis=1)]


def fold_errors(scale: Any, X: Any, y: Any, k_values: Sequence[int]) -> Any:
    """Return each K's mean error over five stratified folds, each scaled with `scale`."""
    X, y = np.asarray(X), np.asarray(y)
    folds = list(StratifiedKFold(5).split(X, y))
    wrong = [[np.mean(votes(scale, X[a], X[b], y[a], k) != y[b]) for a, b in folds] for k in k_values]
    return np.mean(wrong, axis=1)


def near_best(k_values: Sequence[int], errors: Sequence[float], tolerance: float) -> Any:
    """Return the Ks whose error is within `tolerance` of the lowest."""
    return np.asarray(k_values)[np.asarray(errors) - np.min(errors) <= tolerance]


def judged(y_test: Any, pred: Any) -> tuple[Any, float]:
    """Return the confusion matrix and the error rate."""
    return confusion_matrix(y_test, pred), error_rate(y_test, pred)


def held_out(X: pd.DataFrame, y: pd.Series, rows: int) -> tuple[Any, ...]:
    """Return `X_train, X_test, y_train`, with the first `rows` rows as the test set."""
    return X.iloc[rows:], X.iloc[:rows], y.iloc[rows:]


def named(labels: tuple[list[int], list[int]], names: Sequence[str]) -> tuple[Any, Any]:
    """Turn true and predicted class numbers into names: a Series with an unusual index, and an array."""
    truth, predicted = ([names[code] for code in codes[::-1]] for codes in labels)
    return pd.Series(truth, index=range(500, 500 - len(truth), -1)), np.array(predicted)
