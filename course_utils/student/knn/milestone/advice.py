"""Find what in a table only the team can judge, and say what to do about it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...tables.kinds import gap_mark
from ...tables.messages import quoted, rows, some
from ...words import counted
from .elbow import FOLDS
from .split import TEST_SHARE

MIN_CLASS_ROWS = 8  # leaves a row for each fold after the test rows are taken
MAX_CLASSES = 50
IMBALANCE = 3


@dataclass(frozen=True)
class Finding:
    """A problem with a team's table, and its remedy.

    If it `stops` the work, KNN cannot run until it is mended. `setting` goes into the call to paste.
    """

    id: str
    problem: str
    remedy: str = ""
    stops: bool = True
    setting: dict[str, Any] = field(default_factory=dict)


def is_measurement(labels: pd.Series) -> bool:
    """Whether a target looks like an amount rather than a class."""
    if not is_numeric_dtype(labels):
        return False
    sizes = labels.value_counts()
    fractional = (labels.dropna() % 1 != 0).any()
    return bool(
        len(sizes) > MAX_CLASSES
        or (len(sizes) > (5 if fractional else 12) and (sizes.median() < MIN_CLASS_ROWS or sizes.min() == 1))
    )


def on_classes(labels: pd.Series) -> Iterator[Finding]:
    """Yield the gravest problem with the target's classes, if there is one."""
    sizes = labels.value_counts()
    small = sizes[sizes < MIN_CLASS_ROWS]
    listed = some(f'"{label}" has {counted(size, "row")}' for label, size in small.items())
    if labels.empty:
        yield Finding("no_rows", "No rows are left.", "Drop fewer, or choose a target that is filled in.")
    elif is_measurement(labels):
        middle = max(labels.median(), sizes.index.sort_values()[1])  # so that the low half is not empty
        yield Finding(
            "continuous_target",
            f'The target "{labels.name}" has {len(sizes):,} different numbers, so it looks continuous: an '
            "amount, not a class. A vote needs a few classes.",
            "Choose another target, or cut this one into bands at values that mean something in your "
            "project. The call below makes a low and a high half.",
            setting={"cut_target_at": [float(f"{middle:.6g}")]},
        )
    elif len(sizes) > MAX_CLASSES or (len(sizes) > 2 and sizes.max() == 1):
        yield Finding(
            "too_many_classes",
            f'The target "{labels.name}" has {len(sizes):,} different values, as names or IDs do.',
            f"Choose a column with a few classes (at most {MAX_CLASSES}), or merge classes in your file.",
        )
    elif len(sizes) < 2:
        yield Finding(
            "one_class",
            f'The target "{labels.name}" has one class: there is nothing to tell apart.',
            "Choose a column with two classes or more.",
        )
    elif sizes.min() == 1 or sizes.max() < MIN_CLASS_ROWS or len(sizes) > TEST_SHARE * len(labels):
        can_drop = len(sizes) - len(small) >= 2
        where = rows(labels.index[labels.isin(small.index)])
        offer = f" The call below drops each class of under {MIN_CLASS_ROWS} rows." if can_drop else ""
        yield Finding(
            "class_too_small",
            f"A class is too small to split into training and test rows: {listed} (see {where}).",
            "If that is a typing slip, mend it in your file. If the row is a second row of headings, delete "
            f"it. Otherwise collect more rows, or merge it with a similar class.{offer}",
            setting={"drop_rare_classes": True} if can_drop else {},
        )
    elif len(small):
        yield Finding(
            "small_class",
            f"Some classes are very small: {listed}. They may miss the test rows or some of the {FOLDS} "
            "folds, and will seldom win a vote.",
            "I kept them. If one is a typing slip, mend it in your file.",
            stops=False,
            setting={"drop_rare_classes": True} if len(sizes) - len(small) >= 2 else {},
        )
    elif sizes.max() >= IMBALANCE * sizes.min():
        yield Finding(
            "imbalance",
            f'The classes are imbalanced: "{sizes.idxmax()}" has {sizes.max():,} rows and "{sizes.idxmin()}" '
            f"has {sizes.min():,}. Big classes win most votes, more so as K grows.",
            f'Always answering "{sizes.idxmax()}" is already right '
            f"{sizes.max() / len(labels):.0%} of the time, "
            "so judge your model by the recall of the small classes as well as by its error.",
            stops=False,
        )


def on_features(features: pd.DataFrame, labels: pd.Series) -> Iterator[Finding]:
    """Yield warnings about `features`, the columns in use, before their gaps are filled."""
    numbers = features.select_dtypes("number")
    if marks := {name: mark for name in numbers if (mark := gap_mark(numbers[name])) is not None}:
        listed = some(
            f'{mark} in "{name}" ({counted(numbers[name].eq(mark).sum(), "row")})'
            for name, mark in marks.items()
        )
        yield Finding(
            "gap_marks",
            f"Some values lie far from all the others, and may stand for gaps: {listed}.",
            "I kept them as they are. Name those that cannot be real in gap_marks, and I will fill them.",
            stops=False,
            setting={"gap_marks": marks},
        )
    if names := [name for name in features if _gives_away(features[name].dropna(), labels)]:
        yield Finding(
            "gives_away",
            f"The target can be read straight off {quoted(names)}. If that is the answer in disguise, "
            "your error will be too good.",
            "Move it to leave_out, unless you would know it before you know the target.",
            stops=False,
        )


def _gives_away(values: pd.Series, labels: pd.Series) -> bool:
    """Whether no two classes overlap, as with marks below 50 for "fail" and from 50 up for "pass"."""
    labels = labels[values.index]
    if labels.nunique() < 2:
        return False
    if not is_numeric_dtype(values):
        return values.nunique() <= len(values) / 4 and labels.groupby(values).nunique().max() == 1
    spans = values.groupby(labels).agg(["min", "max"]).sort_values("min").to_numpy()
    return bool((spans[1:, 0] > spans[:-1, 1]).all())


def on_rows(table: pd.DataFrame) -> Iterator[Finding]:
    """Yield a warning if more than one row in twenty repeats an earlier row."""
    if (repeats := table.duplicated().sum()) > len(table) / 20:
        yield Finding(
            "repeated_rows",
            f"{repeats:,} of {counted(len(table), 'row')} repeat an earlier row. A test row with a twin "
            "among the training rows is too easy, and tied distances make the errors depend on the "
            "rows' order.",
            "If they are copies rather than real cases, remove them from your file.",
            stops=False,
        )
