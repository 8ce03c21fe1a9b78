"""What in a table would spoil KNN, and what to do about it."""

import json
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...tables.column_types import number_in
from ...tables.messages import quoted, rows, some
from ...words import counted
from .elbow import FOLDS

MIN_CLASS_ROWS = 8  # leaves a row for each fold after the test rows are taken
MAX_CLASSES = 50
MAX_CATEGORIES = 20
IMBALANCE = 3
_AMOUNT = re.compile(r"[-−$€£¥₹]*[\d.,]+ ?[^\d\s]{0,10}")  # 5 kg, €5, 20°C
# "Patient ID", "row_no" and "userId", but not "width" or "acid"
_ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|no|nr|number|row|key|unnamed)($|[\W_]))|[a-z](ID|Id)$|^#$")


@dataclass(frozen=True)
class Finding:
    """If it `stops` the work, KNN cannot run until it is mended."""

    id: str
    problem: str
    remedy: str
    stops: bool = True


def check_up(table: pd.DataFrame, target: str) -> list[Finding]:
    """The findings that stop the work come first."""
    features, labels = table.drop(columns=target), table[target]
    if table.empty:
        return [
            Finding("no_rows", "No rows are left.", "Drop fewer: leave out the emptiest columns instead.")
        ]
    if features.columns.empty:
        return [Finding("no_features", "There is no feature.", "KNN needs a column besides the target.")]
    numeric = [name for name in features if is_numeric_dtype(features[name])]
    findings = [
        *_missing_values(table, target),
        *_text_columns(features.drop(columns=numeric)),
        *_classes(labels.dropna()),
        *_idle_columns(features[numeric], labels),
        *_repeated_rows(table),
    ]
    return sorted(findings, key=lambda finding: not finding.stops)


def is_measurement(labels: pd.Series) -> bool:
    """Whether a target looks like an amount rather than a class."""
    if not is_numeric_dtype(labels):
        return False
    sizes = labels.value_counts()
    fractional = (labels.dropna() % 1 != 0).any()
    return bool(
        len(sizes) > MAX_CLASSES
        or (len(sizes) > (5 if fractional else 12) and sizes.median() < MIN_CLASS_ROWS)
    )


def _setting(name: str, columns: Iterable[str]) -> str:
    """Words that can be pasted into the cell."""
    listed = ", ".join(json.dumps(column, ensure_ascii=False) for column in columns)
    return f"add {listed} to {name}=[...]"


def _missing_values(table: pd.DataFrame, target: str) -> Iterator[Finding]:
    gaps = table.isna()
    if not (incomplete := gaps.any(axis=1)).any():
        return
    by_column = gaps.sum().loc[lambda sizes: sizes > 0].sort_values(ascending=False, kind="stable")
    emptiest = [name for name, size in by_column.items() if size > len(table) / 5 and name != target]
    where = some(f'{size:,} in "{name}"' for name, size in by_column.items())
    yield Finding(
        "missing_values",
        f"Values are missing in {incomplete.sum():,} of {counted(len(table), 'row')} ({where}; see "
        f"{rows(table.index[incomplete])}). KNN cannot measure a distance across a gap.",
        "Fill them in, or set drop_incomplete_rows=True to drop those rows."
        + (f" To keep more rows, first {_setting('leave_out', emptiest)}." if emptiest else ""),
    )


def _text_columns(columns: pd.DataFrame) -> Iterator[Finding]:
    categories, names = [], []
    for name in columns:
        cells = columns[name].dropna().astype(str)
        different = cells.unique()
        words = min(([c for c in different if number_in(c, mark) is None] for mark in ".,"), key=len)
        if 0 < (odd := cells.isin(words)).sum() < len(cells) / 2:
            yield Finding(
                "text_among_numbers",
                f'"{name}" is mostly numbers, but holds {quoted(words, 3)} in {rows(cells.index[odd])}.',
                "In your file, write those cells like the other numbers, or empty them.",
            )
        elif len(different) > MAX_CATEGORIES and all(map(_AMOUNT.fullmatch, different)):
            yield Finding(
                "mixed_units",
                f'"{name}" holds numbers with units, or in mixed styles, such as {quoted(different, 4)}.',
                "In your file, convert them to one unit and keep just the numbers. "
                f"If they are codes, {_setting('leave_out', [name])}.",
            )
        elif len(different) <= min(MAX_CATEGORIES, len(cells) / 2):
            categories.append(name)
        else:
            names.append(name)
    if categories:
        yield Finding(
            "text_column",
            f"There are words in {quoted(categories)}, and a distance needs numbers.",
            f"To get a column of 0 or 1 for each word, {_setting('categories', categories)}. "
            "Or use leave_out. If they are amounts, such as 5 kg, keep just the numbers in your file.",
        )
    if names:
        yield Finding(
            "id_text",
            f"There are many different texts in {quoted(names)}, as with names, dates or IDs. "
            "KNN cannot measure a distance between those.",
            f"In open_project, {_setting('leave_out', names)}.",
        )


def _classes(labels: pd.Series) -> Iterator[Finding]:
    sizes = labels.value_counts()
    rare = sizes[sizes < MIN_CLASS_ROWS]
    if is_measurement(labels):
        yield Finding(
            "continuous_target",
            f'The target "{labels.name}" has {len(sizes):,} different numbers, so it looks continuous: an '
            "amount, not a class. A vote needs a few classes.",
            "Choose another target, or cut this one into bands at values that mean something in your "
            f"project. Adding cut_target_at=[{labels.median():.6g}] to open_project makes "
            "a low and a high half.",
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
            f'The target "{labels.name}" has {counted(len(sizes), "class", "classes")}: '
            "there is nothing to tell apart.",
            "Choose a column with two classes or more.",
        )
    elif len(rare):
        listed = some(f'"{label}" has {counted(size, "row")}' for label, size in rare.items())
        can_drop = len(sizes) - len(rare) >= 2
        yield Finding(
            "small_class",
            f"A class is too small to split: {listed}. Each needs {MIN_CLASS_ROWS}, to appear in the test "
            f"rows and in all {FOLDS} folds.",
            "If that is a typing slip, mend it in your file. Otherwise collect more rows, or merge it with "
            "a similar class" + (", or add drop_rare_classes=True to open_project." if can_drop else "."),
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


def _idle_columns(features: pd.DataFrame, labels: pd.Series) -> Iterator[Finding]:
    kinds = {
        "id_column": (
            _is_id,
            "seems to number the rows. Rows with close IDs are not alike, yet KNN will think so",
        ),
        "constant_column": (
            lambda values: values.nunique() == 1,
            "is the same in every row, so it tells nothing",
        ),
        "copy_of_target": (
            lambda values: _same_groups(values, labels),
            "matches the target one to one. If it is the answer in disguise, your error will be too good",
        ),
    }
    for kind, (applies, problem) in kinds.items():
        if names := [name for name in features if applies(features[name].dropna())]:
            subject = f"Each of {quoted(names)}" if len(names) > 1 else quoted(names)
            remedy = f"Unless it is a real measurement, {_setting('leave_out', names)}."
            yield Finding(kind, f"{subject} {problem}.", remedy, stops=False)


def _is_id(values: pd.Series) -> bool:
    if len(values) < 3 or (values % 1 != 0).any() or values.nunique() < 0.9 * len(values):
        return False
    unnamed = re.fullmatch(r"column \d+", str(values.name))
    return bool(
        unnamed or _ID_NAME.search(str(values.name)) or values.max() - values.min() < 1.2 * len(values)
    )


def _same_groups(values: pd.Series, labels: pd.Series) -> bool:
    classes = labels.nunique()
    return (
        1 < classes == values.nunique() < len(values)
        and len(set(zip(values, labels[values.index], strict=True))) == classes
    )


def _repeated_rows(table: pd.DataFrame) -> Iterator[Finding]:
    if (repeats := table.duplicated().sum()) > len(table) / 20:
        yield Finding(
            "repeated_rows",
            f"{repeats:,} of {counted(len(table), 'row')} repeat an earlier row. A test row with a twin "
            "among the training rows is too easy, and tied distances make the errors depend on the "
            "rows' order.",
            "If they are copies rather than real cases, remove them from your file.",
            stops=False,
        )
