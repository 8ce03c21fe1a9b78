"""What a team can ask for, and what that does to the target and the rows. Each change says what it did."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...tables.kinds import as_ticks, is_tick_box
from ...tables.messages import TableProblem, column_named, literal, name_key, quoted, rows
from ...words import counted
from .advice import MIN_CLASS_ROWS, is_measurement

USES = ("leave_out", "categories", "numbers")  # a column that is named twice gets the first


@dataclass(frozen=True)
class Repairs:
    """The changes that a team asked for. `open_project` explains each field."""

    numbers: Sequence[str] = ()
    categories: Sequence[str] = ()
    leave_out: Sequence[str] = ()
    gap_marks: Mapping[str, Any] = field(default_factory=dict)
    cut_target_at: Sequence[float] = ()
    drop_incomplete_rows: bool = False
    drop_rare_classes: bool = False


def asked_uses(repairs: Repairs, table: pd.DataFrame, target: str) -> dict[str, str]:
    """Return, for each column that the team named, the setting that names it."""
    asked: dict[str, str] = {}
    for use in USES:
        for name in getattr(repairs, use):
            asked.setdefault(column_named(name, table.columns, use), use)
        if target in asked:
            raise TableProblem(f"Take {literal(target)} out of {use}: it is the target, never a feature.")
    return asked


def with_gaps_marked(table: pd.DataFrame, marks: Mapping[str, Any], notes: list[str]) -> pd.DataFrame:
    """Return the table with a gap in place of each value that the team says stands for one."""
    table = table.copy()
    for given, mark in marks.items():
        name = column_named(given, table.columns, "gap_marks")
        is_mark = table[name].isin([*as_list(mark), *map(str, as_list(mark))])
        table[name] = table[name].mask(is_mark)
        notes.append(f'As you asked, I took {mark} for a gap in "{name}": {counted(is_mark.sum(), "row")}.')
    return table


def with_classes(table: pd.DataFrame, target: str, limits: Sequence[float], notes: list[str]) -> pd.DataFrame:
    """Return the rows that have a target, with the target as classes, cut at `limits` if any are given."""
    if is_tick_box(table[target]):
        notes.append(
            f'The target "{target}" has one value, so I read it as a tick box. A blank means not ticked.'
        )
        table = table.copy()
        table[target] = as_ticks(table[target])
    if (unlabelled := table[target].isna()).any():
        notes.append(
            f"I dropped {counted(unlabelled.sum(), 'row')} with no target: {rows(table.index[unlabelled])}."
        )
    table = table[~unlabelled].copy()
    table[target] = _as_classes(_cut(table[target], limits, notes) if len(limits) else table[target], notes)
    return table


def rows_kept(table: pd.DataFrame, target: str, repairs: Repairs, notes: list[str]) -> pd.Index:
    """Return the rows that are left after dropping those that the team asked to drop."""
    if repairs.drop_incomplete_rows and (incomplete := table.isna().any(axis=1)).any():
        notes.append(
            f"As you asked, I dropped {incomplete.sum():,} of {counted(len(table), 'row')} "
            f"for a missing value: {rows(table.index[incomplete])}."
        )
        table = table[~incomplete]
    sizes = table[target].value_counts()
    if repairs.drop_rare_classes and not is_measurement(table[target]) and (sizes < MIN_CLASS_ROWS).any():
        rare = sizes[sizes < MIN_CLASS_ROWS]
        table = table[~table[target].isin(rare.index)]
        notes.append(
            f"As you asked, I dropped {counted(rare.sum(), 'row')} of the rare {quoted(rare.index)}."
        )
    return table.index


def as_list(setting: Any) -> list[Any]:
    """Return a setting as a list. A beginner may well write one name or number without its brackets."""
    if setting is None or (isinstance(setting, str) and not setting):
        return []
    return list(setting) if np.iterable(setting) and not isinstance(setting, str) else [setting]


def _cut(values: pd.Series, limits: Sequence[float], notes: list[str]) -> pd.Series:
    if (
        not is_numeric_dtype(values)
        or not is_numeric_dtype(pd.Series(limits))
        or not np.isfinite(limits).all()
    ):
        raise TableProblem("cut_target_at needs a target of numbers, and a list of numbers such as [10, 20].")
    edges = sorted(set(limits))
    names = [f"below {edges[0]:.15g}"]
    names += [f"{low:.15g} to below {high:.15g}" for low, high in zip(edges, edges[1:], strict=False)]
    names += [f"{edges[-1]:.15g} or more"]
    notes.append(f"As you asked, I cut the target into the classes {quoted(names)}.")
    return pd.cut(values, [-np.inf, *edges, np.inf], right=False, labels=names).astype(object)


def _as_classes(labels: pd.Series, notes: list[str]) -> pd.Series:
    """Return the labels as whole numbers or text, which is what scikit-learn takes for classes."""
    if not is_numeric_dtype(labels):
        return one_spelling(labels, notes)
    if is_measurement(labels):
        return labels
    whole = (labels % 1 == 0).all() and labels.abs().max() < 2**53
    return labels.astype(int) if whole else labels.map("{:.15g}".format).astype(object)


def one_spelling(texts: pd.Series, notes: list[str]) -> pd.Series:
    """Merge spellings that differ only in letter case, spacing or a full stop into the commonest."""
    commonest: dict[str, str] = {}
    spelling = {
        text: commonest.setdefault(name_key(str(text)).removesuffix("."), str(text))
        for text in texts.value_counts().index
    }
    if merged := {text: usual for text, usual in spelling.items() if str(text) != usual}:
        notes.append(f'In "{texts.name}" I read {quoted(merged)} as {quoted(merged.values())}.')
    return texts.map(spelling).astype(object)
