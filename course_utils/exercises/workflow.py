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
    """Features in very different units, with a few far-out values, so that it matters who fits the scaler."""
    random = np.random.RandomState(seed)
    codes = random.permutation(np.arange(rows) % len(classes))
    values = random.standard_t(2, (rows, columns)) + random.normal(0, 1, (len(classes), columns))[codes]
    values = (values + 10) * 10.0 ** (np.arange(columns) % 3)
    index = random.permutation(rows) + 100
    features = pd.DataFrame(values.round(2), index, [f"x{number}" for number in range(columns)])
    return features, pd.Series([classes[code] for code in codes], index, name="label")


def as_arrays(*tables: Any) -> tuple[np.ndarray, ...]:
    return tuple(np.array(table.to_numpy().tolist()) for table in tables)


def labelled(features: pd.DataFrame, labels: pd.Series, name: str, position: int) -> tuple[pd.DataFrame, str]:
    table = features.copy()
    table.insert(position, name, labels)
    return table, name


def apart(table: pd.DataFrame, target: str) -> tuple[pd.DataFrame, pd.Series]:
    return table.loc[:, table.columns != target], table[target]


def split(X: Any, y: Any, **changes: Any) -> list[Any]:
    return list(train_test_split(X, y, **{"test_size": 0.25, "random_state": 42, "stratify": y, **changes}))


def reordered(pieces: Sequence[Any]) -> list[Any]:
    return [pieces[at] for at in (0, 2, 1, 3)]


# Wrong ways to scale a training table and a test table.
def by_all_rows(training: Any, test: Any) -> tuple[Any, Any]:
    scaled = z_scores(np.vstack([training, test]))
    return scaled[: len(training)], scaled[len(training) :]


def each_by_itself(training: Any, test: Any) -> tuple[Any, Any]:
    return z_scores(training), z_scores(test)


def unscaled(training: Any, test: Any) -> tuple[Any, Any]:
    return training, test


def training_only(training: Any, test: Any) -> tuple[Any, Any]:
    return z_scores(training), test


def by_sample_std(training: Any, test: Any) -> tuple[Any, Any]:
    mean, spread = np.mean(training, axis=0), np.std(training, axis=0, ddof=1)
    return (training - mean) / spread, (test - mean) / spread


def split_scaled(X: Any, y: Any, scale: Any = scaled_by_training, **changes: Any) -> list[Any]:
    training, test, *labels = split(np.asarray(X), np.asarray(y), **changes)
    return [*scale(training, test), *labels]


def model(k: int) -> Pipeline:
    return Pipeline([("scale", StandardScaler()), ("vote", KNeighborsClassifier(k))])


def votes(scale: Any, X_train: Any, X_test: Any, y_train: Any, k: int) -> Any:
    """KNN after any way of scaling. The mistakes use this, as it is many times quicker than a pipeline."""
    training, test = scale(np.asarray(X_train), np.asarray(X_test))
    classes, codes = np.unique(np.asarray(y_train), return_inverse=True)
    nearest = cdist(test, training).argsort(axis=1)[:, :k]
    return classes[np.eye(len(classes))[codes[nearest]].sum(axis=1).argmax(axis=1)]


def fold_errors(scale: Any, X: Any, y: Any, k_values: Sequence[int]) -> Any:
    X, y = np.asarray(X), np.asarray(y)
    folds = list(StratifiedKFold(5).split(X, y))
    wrong = [[np.mean(votes(scale, X[a], X[b], y[a], k) != y[b]) for a, b in folds] for k in k_values]
    return np.mean(wrong, axis=1)


def near_best(k_values: Sequence[int], errors: Sequence[float], tolerance: float) -> Any:
    return np.asarray(k_values)[np.asarray(errors) - np.min(errors) <= tolerance]


def judged(y_test: Any, pred: Any) -> tuple[Any, float]:
    return confusion_matrix(y_test, pred), error_rate(y_test, pred)


def held_out(X: pd.DataFrame, y: pd.Series, rows: int) -> tuple[Any, ...]:
    return X.iloc[rows:], X.iloc[:rows], y.iloc[rows:]


def named(labels: tuple[list[int], list[int]], names: Sequence[str]) -> tuple[Any, Any]:
    truth, predicted = ([names[code] for code in codes[::-1]] for codes in labels)
    return pd.Series(truth, index=range(500, 500 - len(truth), -1)), np.array(predicted)
