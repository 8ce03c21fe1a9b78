"""Oracles and named mistakes that several notebooks use."""

from typing import Any

import numpy as np
from scipy import stats
from scipy.spatial import distance
from sklearn import metrics

from .declare import Method, Mistake
from .known_mistakes import known as known

# Each takes two rows; the oracle is `scipy.spatial.distance.euclidean`.
DISTANCE_MISTAKES = [
    known("no_root", distance.sqeuclidean),
    known("no_squaring", distance.cityblock),
    known("root_of_unsquared", lambda a, b: distance.cityblock(a, b) ** 0.5),
    known("last_feature_missed", lambda a, b: distance.euclidean(list(a)[:-1], list(b)[:-1])),
]


def z_scores(values: Any) -> Any:
    """Return the z-scores of a list, or of each column of a table."""
    return stats.zscore(np.asarray(values, dtype=float))


def _centred(values: Any) -> Any:
    table = np.asarray(values, dtype=float)
    return table - table.mean(axis=0)


Z_SCORE_MISTAKES = [
    known("sample_std", lambda values: stats.zscore(np.asarray(values, dtype=float), ddof=1)),
    known("variance_for_std", lambda values: _centred(values) / np.asarray(values).var(axis=0)),
    known("not_divided", _centred),
    known("sign_flipped", lambda values: -z_scores(values)),
]


def as_percent(oracle: Method) -> Mistake:
    """Return the mistake of giving the oracle's share as a percentage."""
    return known("percent", lambda *inputs: 100 * np.asarray(oracle(*inputs)))


def error_rate(y_true: Any, y_pred: Any) -> float:
    """Return the share of predictions that are wrong."""
    return float(metrics.zero_one_loss(y_true, y_pred))


def precision(y_true: Any, y_pred: Any, label: Any) -> float:
    """Return the share of the rows predicted as `label` that truly have it, or 0 if there are none."""
    return float(metrics.precision_score(y_true, y_pred, labels=[label], average=None, zero_division=0)[0])


def recall(y_true: Any, y_pred: Any, label: Any) -> float:
    """Return the share of the rows that truly have `label` that are predicted so, or 0 if there are none."""
    return precision(y_pred, y_true, label)


def _of_other_class(metric: Method) -> Mistake:
    """Return the mistake of working the metric out for another class than the one asked for."""

    def method(y_true: Any, y_pred: Any, label: Any) -> Any:
        return metric(y_true, y_pred, next((other for other in sorted(set(y_true)) if other != label), label))

    return known("other_class", method)


# These take (y_true, y_pred), and the last two a label as well.
ACCURACY_MISTAKES = [known("error_for_accuracy", error_rate), as_percent(metrics.accuracy_score)]
ERROR_MISTAKES = [known("accuracy_for_error", metrics.accuracy_score), as_percent(error_rate)]
TRANSPOSED = known("transposed", lambda y_true, y_pred: metrics.confusion_matrix(y_pred, y_true))
PRECISION_MISTAKES = [
    known("recall_for_precision", recall),
    _of_other_class(precision),
    as_percent(precision),
]
RECALL_MISTAKES = [known("precision_for_recall", precision), _of_other_class(recall), as_percent(recall)]


def labels_behind(matrix: Any) -> tuple[list[int], list[int]]:
    """Return a `y_true` and a `y_pred` that have this confusion matrix."""
    cells = [cell for cell, count in np.ndenumerate(matrix) for _ in range(count)]
    return [true for true, _ in cells], [predicted for _, predicted in cells]


def to_each(metric: Method) -> Method:
    """Turn a method for two rows into one that takes (rows, query) and gives a list."""
    return lambda rows, query: [metric(row, query) for row in rows]


# This and the list below take (rows, query); the oracle is `to_each(distance.sqeuclidean)`.
RANKED_TOO_SOON = Mistake(
    "ranked_too_soon",
    "Those are the right numbers, but sorted. Keep the order of the table, so that each stays with its row.",
    lambda rows, query: sorted(to_each(distance.sqeuclidean)(rows, query)),
)
SQUARED_DISTANCE_MISTAKES = [
    Mistake(
        "root_taken",
        "You took the square root. The question asks for the *squared* distance, so stop one step earlier.",
        to_each(distance.euclidean),
    ),
    known("no_squaring", to_each(distance.cityblock)),
    known("last_feature_missed", to_each(lambda a, b: distance.sqeuclidean(a[:-1], b[:-1]))),
    Mistake(
        "sum_squared",
        "You added the differences and then squared the sum. Square each one before you add.",
        to_each(lambda a, b: np.subtract(a, b).sum() ** 2),
    ),
]
