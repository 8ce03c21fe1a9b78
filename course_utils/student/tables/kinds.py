"""Tell what a column holds: numbers, categories, IDs, dates or free text."""

import re
from collections import Counter
from enum import StrEnum

import numpy as np
import pandas as pd
from pandas.api.types import is_numeric_dtype

from .column_types import number_in
from .messages import name_key

FEW = 12  # different values
NEARLY_ALL = 0.9
TICKED, NOT_TICKED = "ticked", "not ticked"

_AMOUNT = re.compile(r"([-−]?)([$€£¥₹]?) ?([-+−]?[\d.,]*\d) ?([^\d]{0,12})")  # 5 kg, €5, 20°C
_UNIT = (2, 4)  # the groups of _AMOUNT that come before and after the number
_DATE = re.compile(r"\d{1,4}[-/. ](\d\d?|[^\W\d]{3,9})[-/. ]\d{1,4}(\b|T).*|[^\W\d]{3,9} \d\d?,? \d{4}")
_DATE_NAMES = ("timestamp", "date", "startdate", "enddate")  # Excel may save a date as 46082.4
_GAP_MARK = re.compile(r"-?0|-[19]|-?99+")
_WHO = "user|case|sample|record|row|roll|serial|patient|student|customer|client|subject|participant|passenger"
# "Patient ID", "userId" and "roll no", but not "width" or "amount paid"
_SAYS_ID = re.compile(rf"(?i:(^|[\W_])id($|[\W_])|({_WHO})[\W_]?(id|no|nr|number|code)\b)|[a-z](ID|Id)$")
# "Patient", "empid" and "ticket no", but not "number of visits" or "price index"
_HINTS_AT_ID = re.compile(
    rf"(?i:(^|[\W_])(no|nr|number|key|code|ref)\.?$|^unnamed|^({_WHO}|#|column 1|index|phone)$"
    r"|(?<!pa|ac|ip|lu|qu|ol|_b| b)id$)|[a-z](No|Nr|Number|Key|Code)$"
)


class Kind(StrEnum):
    """What a column holds. The value is the word that a student sees."""

    NUMBERS = "numbers"
    CATEGORIES = "categories"
    TICK_BOX = "tick box"
    ID = "ID"
    DATES = "dates"
    TEXT = "text or codes"
    MIXED_UNITS = "mixed units"
    CONSTANT = "one value"
    EMPTY = "empty"


def kind_of(column: pd.Series) -> Kind:
    """Return what the column holds.

    A word among numbers is taken for a slip, unless it is one of a few values that repeat.

    >>> [kind_of(pd.Series(cells)).value for cells in (["1", "2", "3+"] * 9, ["1", "2"] * 9 + ["tow"])]
    ['categories', 'numbers']
    """
    if is_tick_box(column):
        return Kind.TICK_BOX
    cells = column.dropna()
    different = cells.nunique()
    if different < 2:
        return Kind.CONSTANT if different else Kind.EMPTY
    is_varied = different > min(FEW, len(cells) / 2)
    if is_varied and _SAYS_ID.search(str(column.name)):
        return Kind.ID
    if is_varied and name_key(str(column.name)) in _DATE_NAMES:
        return Kind.DATES
    if is_numeric_dtype(cells):
        return Kind.ID if _are_id_numbers(cells) else Kind.NUMBERS
    return _kind_of_text(cells, different, is_varied)


def is_tick_box(column: pd.Series) -> bool:
    """Whether the column has blanks, and one value in all its other rows: `Sport`, blank, `sport`."""
    return column.hasnans and len({name_key(str(cell)) for cell in column.dropna().unique()}) == 1


def as_ticks(column: pd.Series) -> pd.Series:
    """Return a tick box as two categories, with no gaps."""
    return column.notna().map({True: TICKED, False: NOT_TICKED}).astype(object)


def as_numbers(column: pd.Series) -> pd.Series:
    """Return as numbers the cells that have the commonest unit, or none. The other cells become gaps.

    >>> as_numbers(pd.Series(["5 kg", "1,5 kg", "3 lb", "heavy"])).tolist()
    [5.0, 1.5, nan, nan]
    """
    if is_numeric_dtype(column):
        return column.astype(float)
    amounts = {cell: found for cell in column.dropna().unique() if (found := _AMOUNT.fullmatch(cell))}
    units = Counter(found.group(*_UNIT) for found in amounts.values())
    usual = max(units, key=units.__getitem__, default=None)
    digits = {cell: found[1] + found[3] for cell, found in amounts.items() if found.group(*_UNIT) == usual}

    def read_with(mark: str) -> dict[str, float]:
        return {
            cell: number for cell, text in digits.items() if (number := number_in(text, mark)) is not None
        }

    return column.map(max(read_with("."), read_with(","), key=len)).astype(float)


def gap_mark(column: pd.Series) -> int | None:
    """Return the value, such as 0, -1 or 999, that seems to stand for a gap, or None.

    It is the lowest or the highest value, it repeats, and it lies well apart from the measurements.

    >>> gap_mark(pd.Series([0, 0, *range(60, 90)])), gap_mark(pd.Series([0, 0, *range(1, 30)]))
    (0, None)
    """
    values = np.unique(column.dropna())
    if len(values) <= FEW:
        return None
    steps = np.diff(values)
    far = max(5 * np.median(steps), (column[column > values[0]].median() - values[0]) / 10)
    ends = [(values[0], steps[0] > far), (values[-1], steps[-1] > abs(values[-2]))]
    for end, is_apart in ends:
        if is_apart and _GAP_MARK.fullmatch(f"{end:.15g}") and 1 < column.eq(end).sum() < len(column) / 2:
            return int(end)
    return None


def _kind_of_text(cells: pd.Series, different: int, is_varied: bool) -> Kind:
    """Return the kind of a column of text, which has no gaps and `different` different values."""
    slips = cells[as_numbers(cells).isna()]
    if len(slips) <= (1 - NEARLY_ALL) * len(cells) and (is_varied or (len(slips) and slips.is_unique)):
        return Kind.NUMBERS
    sample = cells.head(200)
    if is_varied and sample.map(_DATE.fullmatch).notna().mean() >= NEARLY_ALL:
        return Kind.DATES
    if is_varied and _are_amounts(sample):
        return Kind.MIXED_UNITS
    if different > len(cells) / 2:
        return Kind.ID if cells.is_unique and " " not in "".join(sample) else Kind.TEXT
    return Kind.CATEGORIES


def _are_amounts(cells: pd.Series) -> bool:
    """Whether the cells are amounts: `5 kg, 11 lb, 7 kg`. Seats `5A, 11B, 7C, 2D` have too many endings."""
    amounts = list(map(_AMOUNT.fullmatch, cells))
    return all(amounts) and len({found.group(*_UNIT) for found in amounts if found}) <= 3


def _are_id_numbers(cells: pd.Series) -> bool:
    """Whether the numbers are whole, nearly unique, and named like an ID or evenly spaced (10, 20, 30)."""
    if len(cells) < 3 or (cells % 1 != 0).any() or cells.nunique() < NEARLY_ALL * len(cells):
        return False
    steps = np.diff(np.unique(cells))
    return bool(_HINTS_AT_ID.search(str(cells.name)) or np.mean(steps == steps.min()) >= 0.8)
