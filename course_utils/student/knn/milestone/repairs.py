"""The changes to a table that a team can ask for. Each says what it did."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...tables.messages import TableProblem, quoted, rows
from ...tables.names import column_named, name_key
from ...words import counted
from .advice import MAX_CATEGORIES, MIN_CLASS_ROWS, is_measurement


@dataclass(frozen=True)
class Repairs:
    leave_out: Sequence[str] = ()
    categories: Sequence[str] = ()
    cut_target_at: Sequence[float] = ()
    drop_incomplete_rows: bool = False
    drop_rare_classes: bool = False


def repaired(table: pd.DataFrame, target: str, repairs: Repairs, notes: list[str]) -> pd.DataFrame:
    if unwanted := _features(repairs.leave_out, table, target, "leave_out"):
        table = table.drop(columns=unwanted)
        notes.append(f"As you asked, I left out {quoted(unwanted)}.")
    if repairs.drop_incomplete_rows and (incomplete := table.isna().any(axis=1)).any():
        notes.append(
            f"As you asked, I dropped {incomplete.sum():,} of {counted(len(table), 'row')} "
            "for a missing value: "
            f"{rows(table.index[incomplete])}."
        )
        table = table[~incomplete]
    labels = (
        _cut(table[target], repairs.cut_target_at, notes) if len(repairs.cut_target_at) else table[target]
    )
    table = table.copy()
    table[target] = _as_classes(labels, notes)
    sizes = table[target].value_counts()
    if repairs.drop_rare_classes and not is_measurement(table[target]) and (sizes < MIN_CLASS_ROWS).any():
        rare = sizes[sizes < MIN_CLASS_ROWS]
        table = table[~table[target].isin(rare.index)]
        notes.append(
            f"As you asked, I dropped {counted(rare.sum(), 'row')} of the rare {quoted(rare.index)}."
        )
    wanted = [name for name in repairs.categories if name not in repairs.leave_out]
    for name in _features(wanted, table, target, "categories"):
        table = _as_indicators(table, name, notes)
    return table


def as_list(setting: Any) -> list[Any]:
    """A beginner may well write one name or number without its brackets."""
    if setting is None or (isinstance(setting, str) and not setting):
        return []
    return list(setting) if np.iterable(setting) and not isinstance(setting, str) else [setting]


def _features(names: Sequence[str], table: pd.DataFrame, target: str, setting: str) -> list[str]:
    columns = list(dict.fromkeys(column_named(name, table.columns, setting) for name in names))
    if target in columns:
        raise TableProblem(f'Take "{target}" out of {setting}: it is the target, so it is never a feature.')
    return columns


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
    """Whole numbers or text, which is what scikit-learn takes for classes."""
    if not is_numeric_dtype(labels):
        return _one_spelling(labels, notes)
    if labels.isna().any() or is_measurement(labels):
        return labels
    whole = (labels % 1 == 0).all() and labels.abs().max() < 2**53
    return labels.astype(int) if whole else labels.map("{:.15g}".format).astype(object)


def _one_spelling(texts: pd.Series, notes: list[str]) -> pd.Series:
    """Spellings that differ only in letter case, spacing or a full stop become the commonest of them."""
    commonest: dict[str, str] = {}
    spelling = {
        text: commonest.setdefault(name_key(str(text)).removesuffix("."), str(text))
        for text in texts.value_counts().index
    }
    if merged := {text: usual for text, usual in spelling.items() if str(text) != usual}:
        notes.append(f'In "{texts.name}" I read {quoted(merged)} as {quoted(merged.values())}.')
    return texts.map(spelling).astype(object)


def _as_indicators(table: pd.DataFrame, name: str, notes: list[str]) -> pd.DataFrame:
    values = table[name] if is_numeric_dtype(table[name]) else _one_spelling(table[name], notes)
    if values.nunique() > MAX_CATEGORIES:
        raise TableProblem(
            f'"{name}" has {values.nunique():,} different values, and the limit for categories is '
            f"{MAX_CATEGORIES}. Move it to leave_out."
        )
    indicators = pd.get_dummies(values, name, " is ", drop_first=values.nunique() == 2, dtype=float)
    indicators.loc[values.isna()] = np.nan
    if taken := [column for column in indicators if column in table]:
        raise TableProblem(f'Rename the column {quoted(taken)}: the categories of "{name}" need that name.')
    notes.append(f'As you asked, I turned "{name}" into 0 or 1 for {quoted(indicators.columns)}.')
    return pd.concat([table.drop(columns=name), indicators], axis=1)
