"""Decide what becomes of each column: numbers, categories, or nothing."""

from dataclasses import dataclass

import pandas as pd
from pandas.api.types import is_numeric_dtype

from ...tables.column_types import as_text
from ...tables.kinds import Kind, as_numbers, as_ticks, kind_of
from ...tables.messages import TableProblem, literal, quoted, rows
from .repairs import one_spelling

WHY_NOT = {
    Kind.ID: "rows with close IDs are not alike",
    Kind.DATES: "a date is not a measurement (its month, or an age, could be)",
    Kind.TEXT: "most rows differ, so there is no distance to measure",
    Kind.MIXED_UNITS: "convert it to one unit in your file to use it",
    Kind.CONSTANT: "it is the same in every row",
    Kind.EMPTY: "there is nothing in it",
}


@dataclass(frozen=True)
class Column:
    """The plan for one column.

    `use` is the setting of `open_project` that would name it. `remark` says why, or how it was read.
    """

    name: str
    kind: Kind
    use: str
    cells: pd.Series
    remark: str = ""


def planned(
    cells: pd.Series, labels: pd.Series, asked: str, in_use: dict[bytes, str], notes: list[str]
) -> Column:
    """Decide whether a column is used as numbers, used as categories or left out.

    `asked` is the use that the team chose, or "". `in_use` names the columns used so far, by their
    patterns (see `_groups` and `_order`); this column is added if it is used.
    """
    name, kind, remark = str(cells.name), kind_of(cells), ""
    if kind is Kind.TICK_BOX:
        remark = f"{quoted(map(as_text, cells.dropna()[:1]))} means ticked. A blank means not ticked."
        cells = as_ticks(cells)
    if not is_numeric_dtype(cells) and (asked == "categories" or kind is Kind.CATEGORIES):
        cells = one_spelling(cells, notes)
    pattern = _order(as_numbers(cells)) if kind is Kind.NUMBERS else _groups(cells)
    why_not = WHY_NOT.get(kind) or _why_not(cells, labels, in_use.get(pattern))
    usual = "leave_out" if why_not else "numbers" if kind is Kind.NUMBERS else "categories"
    use = asked or usual
    if use == "leave_out":
        return Column(name, kind, use, cells, why_not or "you asked")
    in_use.setdefault(pattern, name)
    in_use.setdefault(_groups(cells), name)
    if use != usual:
        remark = f"As you asked. {remark}"
    if use == "categories":
        return Column(name, kind, use, cells.map(as_text, na_action="ignore").astype(object), remark)
    numbers = as_numbers(cells)
    if numbers.isna().all():
        raise TableProblem(f"{literal(name)} holds no numbers. Move it to categories or to leave_out.")
    return Column(name, kind, use, numbers, f"{remark} {_how_read(cells, numbers)}".strip())


def _groups(cells: pd.Series) -> bytes:
    """Return a pattern of which rows share a value.

    It is the same for `S, C, S` and `Southampton, Cherbourg, Southampton`.
    """
    return pd.factorize(cells)[0].tobytes()


def _order(numbers: pd.Series) -> bytes:
    """Return a pattern of how the numbers rank the rows, up or down.

    It is the same for cm and inches, or for age and year of birth.
    """
    return min(numbers.rank().to_numpy().tobytes(), numbers.rank(ascending=False).to_numpy().tobytes())


def _why_not(cells: pd.Series, labels: pd.Series, twin: str | None) -> str:
    """Return the reason to leave the column out, or "". `twin` is a column in use that says the same."""
    if twin:
        return f'it says the same as "{twin}", which would then count twice'
    if _is_copy(cells.dropna(), labels):
        return "it is a copy of the target, so it would give the answer away"
    return "more than half of it is missing" if cells.isna().mean() > 0.5 else ""


def _is_copy(values: pd.Series, labels: pd.Series) -> bool:
    """Whether each class has a value of its own, but for a rare slip: `no, yes, yes` beside `0, 1, 1`."""
    if not 1 < values.nunique() <= min(2 * labels.nunique(), len(values) / 2):
        return False
    shares = pd.crosstab(labels[values.index].to_numpy(), values.to_numpy(), normalize="index")
    return len(shares) > 1 and shares.max(axis=1).min() >= 0.98 and shares.idxmax(axis=1).is_unique


def _how_read(cells: pd.Series, numbers: pd.Series) -> str:
    if is_numeric_dtype(cells):
        return ""
    first, slips = numbers.first_valid_index(), cells[numbers.isna()].dropna()
    remarks = []
    if cells[first] != as_text(numbers[first]):
        remarks.append(f'I read "{cells[first]}" as {numbers[first]:.15g}.')
    if len(slips):
        remarks.append(f"I took {quoted(slips.unique(), 3)} for a gap ({rows(slips.index)}).")
    return " ".join(remarks)
