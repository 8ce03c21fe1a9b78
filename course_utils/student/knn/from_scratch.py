"""For KNN from scratch: a picture of numbered neighbours, and a race against scikit-learn."""

from collections.abc import Callable, Mapping
from time import perf_counter
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
from sklearn.neighbors import KNeighborsClassifier

from ..checks.json_values import BLANK
from ..checks.observe import observe
from ..checks.verdict import Card
from ..widgets.palette import COLOURS, SHAPES


def show_neighbours(X: np.ndarray, y: np.ndarray, query: np.ndarray, k: int) -> None:
    """Plot rows of two features with their row numbers, and join the query to its `k` nearest."""
    _, axes = plt.subplots(figsize=(5.6, 3.8), layout="constrained")
    for row in KNeighborsClassifier(k).fit(X, y).kneighbors([query])[1][0]:
        axes.plot(*np.transpose([query, X[row]]), color="grey", linewidth=1, zorder=0)
    for name, colour, shape in zip(np.unique(y), COLOURS, SHAPES, strict=False):
        axes.scatter(X[y == name, 0], X[y == name, 1], color=colour, marker=shape, s=70, label=name)
    axes.scatter(query[0], query[1], color="black", marker="*", s=160, label="query")
    for row, point in enumerate(X):
        axes.annotate(f"row {row}", point, xytext=(0, -16), textcoords="offset points", ha="center")
    axes.set(xlabel="width (cm)", ylabel="height (cm)", title=f"The {k} nearest rows", aspect="equal")
    axes.margins(0.2)
    axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    plt.show()


def race(runners: Mapping[str, Callable[..., Any]], X: Any, y: Any, X_query: Any, k: int) -> Card:
    """Time functions that are called like `knn_predict`, and compare their labels with scikit-learn's."""
    start = perf_counter()
    expected = KNeighborsClassifier(k).fit(X, y).predict(X_query).tolist()
    lines = [f"scikit-learn: {_since(start)}."]
    lines += [f"`{name}`: {_lap(runner, (X, y, X_query), k, expected)}." for name, runner in runners.items()]
    return Card(f"{len(X_query)} queries, {len(X)} training rows, K = {k}", lines)


def _lap(runner: Callable[..., Any], tables: tuple[Any, ...], k: int, expected: list[Any]) -> str:
    """Time one function, and return in words how it did."""
    start = perf_counter()
    [result] = observe(lambda: runner(*map(np.array, tables), k), [[]])
    labels = result.get("value")
    if runner is ... or labels == BLANK:
        return "not written yet"
    if not isinstance(labels, list) or len(labels) != len(expected):
        return "does not give one label for each query yet; see what the checks above say"
    same = sum(label == right for label, right in zip(labels, expected, strict=True))
    return f"{_since(start)}, and agrees with scikit-learn on {same} of {len(expected)} queries"


def _since(start: float) -> str:
    return f"{1000 * (perf_counter() - start):.0f} ms"
