"""Turn answers and inputs into plain JSON data, which can cross a process boundary without pickle."""

import inspect
import numbers
import re
import sys
from collections.abc import KeysView, Mapping, ValuesView
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd

MAX_ITEMS = 200_000
MAX_DEPTH = 8
MAX_TEXT = 500
STEP_WIDTH = 6  # entries in each of `_steps`; the grader refuses a model with any other number
BLANK = {"kind": "blank"}
_ARRAYS = (np.ndarray, pd.Series, pd.DataFrame, pd.Index, pd.api.extensions.ExtensionArray)


class _TooBig(Exception):
    """The answer has more than `MAX_ITEMS` items, or is nested deeper than `MAX_DEPTH`."""


class _Converter:
    """Turns one answer into plain data, counting its items as it goes."""

    def __init__(self) -> None:
        self.items_left = MAX_ITEMS

    def convert(self, value: Any, depth: int) -> Any:
        """Return a value as plain data. `depth` is how many lists it stands inside."""
        self.items_left -= 1
        if self.items_left < 0 or depth > MAX_DEPTH:
            raise _TooBig
        if value is ...:
            return BLANK
        if value is None or type(value) is float:
            return value
        if isinstance(value, str):
            return str.__getitem__(value, slice(MAX_TEXT))  # a true str, whatever a subclass overrides
        if type(value) is list:  # the usual case, before the slower tests
            return [self.convert(item, depth + 1) for item in value]
        if isinstance(value, (int, numbers.Integral, np.bool_)):
            return int(value) if int(value).bit_length() < 64 else float("inf")
        if isinstance(value, (numbers.Real, Decimal)):
            return float(value)
        return self._convert_object(value, depth)

    def _convert_object(self, value: Any, depth: int) -> Any:
        """Convert an array, a collection or a model. Of anything else, only the type's name is kept."""
        if isinstance(value, _ARRAYS):
            if np.size(value) > self.items_left:
                raise _TooBig
            return self.convert(np.asarray(value).tolist(), depth)
        if isinstance(value, (list, tuple, range, KeysView, ValuesView)):
            return [self.convert(item, depth + 1) for item in value]
        if isinstance(value, (set, frozenset)):
            return {"kind": "set", "items": self.convert(sorted(value, key=str), depth)}
        if isinstance(value, Mapping):
            return {"kind": "dict", "items": self.convert(list(value.items()), depth)}
        if _is_estimator(value):
            return {"kind": "model", "steps": self.convert(_steps(value), depth)}
        return {"kind": "other", "type": type(value).__name__}


def to_plain(answer: Any) -> Any:
    """Return an answer as numbers, text, None and lists. Anything else becomes a dict that has a "kind"."""
    try:
        return _Converter().convert(answer, 0)
    except _TooBig:
        return {"kind": "other", "type": "value too large to check"}


def labels_of(answer: Any) -> list[Any] | None:
    """Return the labels of a dict, a Series, or a table of one row or one column."""
    if isinstance(answer, pd.DataFrame):
        answer = answer.squeeze()
    return list(answer.keys()) if isinstance(answer, (Mapping, pd.Series)) else None


def pack_input(value: Any) -> Any:
    """Return an argument for a student's function as plain data that remembers its type."""
    if isinstance(value, (pd.DataFrame, pd.Series, np.ndarray, tuple, Mapping, set, frozenset)):
        return _pack_with_type(value)
    if isinstance(value, list):
        return [pack_input(item) for item in value]
    if isinstance(value, np.generic):
        return pack_input(value.item())
    if isinstance(value, float):
        return round(value, 8)  # the last digits differ between machines, and a release must not
    if value is None or isinstance(value, (int, str)):
        return value
    raise TypeError(
        f"an input must be numbers, text, collections, arrays or tables, not {type(value).__name__}"
    )


def unpack_input(packed: Any) -> Any:
    """Undo `pack_input`, with a fresh copy each time, in case a function changes its arguments.

    Equal values in it are one object, so `label is wanted` does the same in the check and in the grader.
    """
    seen: dict[str, Any] = {}

    def unpack(value: Any) -> Any:
        if isinstance(value, list):
            return [unpack(item) for item in value]
        if isinstance(value, str):
            return sys.intern(str(value))
        if not isinstance(value, dict):
            return seen.setdefault(repr(value), value)
        if value["type"] == "frame":
            return pd.DataFrame(dict(unpack(value["columns"])), index=value["index"])
        if value["type"] == "series":
            return pd.Series(unpack(value["items"]), index=value["index"], name=value["name"])
        if value["type"] == "array":
            return np.array(value["items"])
        return {"tuple": tuple, "dict": dict, "set": set}[value["type"]](unpack(value["items"]))

    return unpack(packed)


def _pack_with_type(value: Any) -> dict[str, Any]:
    """Pack a table, an array, a tuple, a mapping or a set, none of which JSON would give back as it was."""
    if isinstance(value, pd.DataFrame):
        columns = [[name, pack_input(value[name].tolist())] for name in value.columns]
        return {"type": "frame", "columns": columns, "index": value.index.tolist()}
    if isinstance(value, pd.Series):
        items = pack_input(value.tolist())
        return {"type": "series", "items": items, "index": value.index.tolist(), "name": value.name}
    if isinstance(value, np.ndarray):
        return {"type": "array", "items": pack_input(value.tolist())}
    if isinstance(value, tuple):
        return {"type": "tuple", "items": pack_input(list(value))}
    if isinstance(value, Mapping):
        return {"type": "dict", "items": [pack_input(list(pair)) for pair in value.items()]}
    return {"type": "set", "items": pack_input(sorted(value, key=str))}


def _is_estimator(value: Any) -> bool:
    base = sys.modules.get("sklearn.base")
    return base is not None and isinstance(value, base.BaseEstimator)


def _steps(model: Any) -> list[list[Any]]:
    """List each step of a model or pipeline: its class, settings, and what it recalls of its training."""
    return [
        [
            type(step).__name__,
            _settings(step) if _is_estimator(step) else [],
            _rows_seen(step),
            getattr(step, "n_features_in_", 0),
            round(abs(getattr(step, "_fit_X", np.zeros(0))).sum(), 2),  # tells tables of one size apart
            round(_targets_seen(step), 2),
        ]
        for _, step in getattr(model, "steps", [("", model)])
    ]


def _targets_seen(step: Any) -> float:
    """Return a number that shows which target went with which training row.

    It does not depend on the rows' order or on the classes' names.
    """
    if not hasattr(step, "_fit_X") or getattr(step, "_y", None) is None:
        return 0
    rows = np.asarray(abs(step._fit_X).sum(axis=1)).ravel()
    targets = np.asarray(step._y).reshape(len(rows), -1)[:, 0]
    if hasattr(step, "classes_"):
        return float(np.linalg.norm(np.bincount(targets, rows)))
    return float(np.mean(targets * rows))


def _rows_seen(step: Any) -> Any:
    if hasattr(step, "tree_"):
        return step.tree_.n_node_samples[0]
    return getattr(step, "n_samples_fit_", getattr(step, "n_samples_seen_", 0))


def _settings(step: Any) -> list[str]:
    """List a step's settings: `Ridge(alpha=2.0)` gives `["alpha=2"]`.

    Defaults are left out, as they differ between versions.
    """

    def text(value: Any) -> str:
        if isinstance(value, numbers.Real):
            return f"{float(value):.10g}"
        return re.sub(r"\s+| at 0x\w+", "", str(value))

    defaults = inspect.signature(type(step).__init__).parameters
    return [
        f"{name}={text(value)}"
        for name, value in sorted(step.get_params(deep=False).items())
        if name not in defaults or text(value) != text(defaults[name].default)
    ]
