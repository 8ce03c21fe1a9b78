"""A form for a condensed training set. Which rows are kept depends on the order, so it reads properties."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.distance import cdist

from ..checks.forms import Form, Numbers, WrongForm
from ..checks.json_values import unpack_input


@dataclass(frozen=True)
class KeptRows(Form):
    """An answer that lists the rows of the arguments `(X, y)` to keep, by number."""

    expects = "a list of row numbers: whole numbers from 0 to `len(X) - 1`"
    shows_examples = False

    def read(self, value: Any, arguments: list[Any]) -> Any:
        """Return the name of the answer's first fault, or "condensed" if it has none."""
        X, y = map(np.asarray, unpack_input(arguments))
        if isinstance(value, dict) and value.get("kind") == "set":
            value = value.get("items")
        if _holds_rows(value, X):
            return "rows"
        numbers = Numbers().read(value, [])
        if not numbers or not all(number.is_integer() and 0 <= number < len(X) for number in numbers):
            raise WrongForm(value)
        return _first_fault(np.array(numbers, dtype=int), X, y)


def _first_fault(kept: np.ndarray, X: np.ndarray, y: np.ndarray) -> str:
    """Return the name of the first thing that is wrong with the kept row numbers, or "condensed"."""
    if len(kept) == len(X) and set(kept) == {0, 1}:
        return "mask"
    if len(set(kept)) < len(kept):
        return "repeats"
    if len(set(y[kept])) == 1:
        return "one class"
    if len(kept) == len(X):
        return "all"
    if len(kept) > len(X) / 2:
        return "too many"
    nearest = kept[cdist(X, X[kept]).argmin(axis=1)]
    return "condensed" if np.array_equal(y[nearest], y) else "mislabels"


def _holds_rows(value: Any, X: np.ndarray) -> bool:
    """Whether the value starts with a row of `X`, as `X[kept]` and the pair `X[kept], y[kept]` do."""
    rows = X.tolist()
    while isinstance(value, list) and value:
        if value in rows:
            return True
        value = value[0]
    return False
