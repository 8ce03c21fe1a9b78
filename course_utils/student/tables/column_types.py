"""Read each column as numbers or as text, and say what that involved."""

import math
import re
from collections import defaultdict

import pandas as pd

from .messages import TableProblem, quoted

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "#n/a"}
# Among words these could be real classes, such as "none" beside "mild", or "-" beside "+".
MISSING_NUMBER = MISSING | {
    *("none", "nil", "missing", "unknown", "-", "--", "–", "—", ".", "..", "inf", "-inf"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}
TRUTH = {"true": 1.0, "false": 0.0}

_SIGN = re.compile(r"\s?[$€£¥₹%]\s?")  # what a spreadsheet's number formats add
_MINUS = re.compile(r"^\((.+)\)$|^(.+)-$")  # as accountants write it
_PLAIN = str.maketrans("−－．，\u00a0\u202f'’", "--.,    ")
# pandas' `thousands=","` reads 1,5 as 15, so the groups of digits are checked here.
_NUMBER = {
    mark: re.compile(
        rf"[-+]?((\d+|[1-9]\d{{0,2}}([{other} ]\d{{3}})+|[1-9]\d?([{other}]\d\d)+[{other}]\d{{3}})"
        rf"([{mark}]\d*)?|[{mark}]\d+)([eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PYTHON = {mark: str.maketrans(mark, ".", other + " ") for mark, other in (".,", ",.")}

Cell = str | float  # a float is a number that Excel stored as one
Reading = dict[Cell, float]  # each different cell of a column, as a number


def number_in(cell: Cell, decimal: str) -> float | None:
    """Return the cell's number, NaN for a missing number, or None if the cell is text.

    >>> number_in("1.200,5", ","), number_in("1,5", "."), number_in("n/a", "."), number_in("(5)", ".")
    (1200.5, None, nan, -5.0)
    """
    if isinstance(cell, str):
        text = cell
        if not _NUMBER[decimal].fullmatch(text):
            text = _MINUS.sub(r"-\1\2", cell.translate(_PLAIN))
            if not _NUMBER[decimal].fullmatch(text):
                return math.nan if cell.lower() in MISSING_NUMBER else None
        cell = float(text.translate(_TO_PYTHON[decimal]))
    return cell if math.isfinite(cell) else math.nan


def is_number(cell: Cell) -> bool:
    """Whether the cell is a number with either decimal mark: `1,5`, `$1.50` or `n/a`, not `1A` or `$`."""
    return any(number_in(_without_sign(cell), mark) is not None for mark in _NUMBER)


def as_text(cell: Cell) -> str:
    """Return the cell as text: 5.0 gives `5`."""
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def typed(cells: pd.DataFrame, target: str, decimal: str, semicolons: bool, notes: list[str]) -> pd.DataFrame:
    """Return the table with each column as numbers or as text, and add to `notes` what that involved.

    `decimal` is the mark that the student stated, or "" to tell it from the cells.
    """
    different = {name: cells[name].unique().tolist() for name in cells}
    readings = {name: _readings(different[name]) for name in cells}
    # A column that can be read with only one mark shows which mark the file uses.
    proven = {mark for marks in readings.values() if len(marks) == 1 for mark in marks}
    usual = decimal or (proven.pop() if len(proven) == 1 else "")
    table = {}
    remarks = defaultdict(list)  # the columns that each remark is about
    missing: set[Cell] = set()
    for name, spellings in different.items():
        if readings[name]:
            mark = _decimal_mark(name, readings[name], usual, semicolons)
            table[name] = cells[name].map(readings[name][mark])
            for remark in _remarks(readings[name][mark], mark):
                remarks[remark].append(name)
        elif name != target and _are_true_or_false(spellings):
            table[name] = cells[name].astype(str).str.lower().map(TRUTH)
            remarks["I read true as 1 and false as 0"].append(name)
        else:
            texts = cells[name].map(as_text)
            table[name] = texts.mask(texts.str.lower().isin(MISSING))
        missing.update(cells[name][table[name].isna()])
    notes += [f"{remark} in {quoted(names)}." for remark, names in remarks.items()]
    if gaps := sorted(map(str, missing - {""})):
        notes.append(f"I took {quoted(gaps)} to mean that a value is missing.")
    return pd.DataFrame(table)


def _are_true_or_false(cells: list[Cell]) -> bool:
    words = {str(cell).lower() for cell in cells} - MISSING_NUMBER
    return bool(words) and words <= set(TRUTH)


def _without_sign(cell: Cell) -> Cell:
    """Return the cell without its currency or percent sign, unless the sign is all that it holds."""
    if not isinstance(cell, str):
        return cell
    return _SIGN.sub("", cell) or cell


def _readings(cells: list[Cell]) -> dict[str, Reading]:
    """Return the cells as numbers, for each decimal mark that can read them all.

    The cells must all have the same currency or percent sign, or none.

    >>> _readings(["$1,200", "$9"])
    {'.': {'$1,200': 1200.0, '$9': 9.0}, ',': {'$1,200': 1.2, '$9': 9.0}}
    >>> _readings(["$5", "€5"]), _readings(["1A", "2A"])
    ({}, {})
    """
    filled = [text for text in map(str, cells) if text.lower() not in MISSING_NUMBER]
    signs = {"".join(map(str.strip, _SIGN.findall(text))) for text in filled}
    if len(signs) != 1:
        return {}
    readings = {}
    for mark in _NUMBER:
        reading: Reading = {}
        for cell in cells:
            if (number := number_in(cell if signs == {""} else _without_sign(cell), mark)) is None:
                break
            reading[cell] = number
        else:
            readings[mark] = reading
    return readings


def _decimal_mark(name: str, readings: dict[str, Reading], usual: str, semicolons: bool) -> str:
    """Return the column's decimal mark.

    An ambiguous `1,234` follows `usual`, the other columns' mark; without one, the student is asked.
    The same goes for `1.234` in a file that is separated by semicolons.
    """
    if len(readings) == 1:
        [mark] = readings
        return mark
    point, comma = readings["."], readings[","]
    doubtful = next((str(cell) for cell in point if abs(point[cell] - comma[cell]) > 0), "")
    if usual or not doubtful or ("." in doubtful and not semicolons):
        return usual or "."
    raise TableProblem(
        f'In the column "{name}", "{doubtful}" could be {point[doubtful]:g} or {comma[doubtful]:g}. '
        'Add decimal="." to the settings in this cell for the first, or decimal="," for the second.'
    )


def _remarks(reading: Reading, mark: str) -> list[str]:
    """Return what to tell the student about how a column's numbers were read."""
    numbers = [cell for cell, number in reading.items() if isinstance(cell, str) and not math.isnan(number)]
    text = "".join(numbers)
    thousands = "," if mark == "." else "."
    remarks = []
    if mark == "," and "," in text:
        remarks.append("I read a decimal comma, as in 1,5 for 1.5,")
    if thousands in text:
        remarks.append(f'I read "{thousands}" as a mark between thousands')
    if any(map(_MINUS.match, numbers)):
        remarks.append("I read (5) or 5- as -5")
    if sign := _SIGN.search(text):
        remarks.append(f'I left off the sign "{sign[0].strip()}"')
    return remarks
