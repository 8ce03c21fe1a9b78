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
    """The number, NaN for a missing one, or None if the cell is text.

    >>> number_in("1.200,5", ","), number_in("1,5", "."), number_in("n/a", "."), number_in("(5)", ".")
    (1200.5, None, nan, -5.0)
    """
    if isinstance(cell, str):
        matches = _NUMBER[decimal].fullmatch
        if not (matches(text := cell) or matches(text := _MINUS.sub(r"-\1\2", cell.translate(_PLAIN)))):
            return math.nan if cell.lower() in MISSING_NUMBER else None
        cell = float(text.translate(_TO_PYTHON[decimal]))
    return cell if math.isfinite(cell) else math.nan


def is_number(cell: Cell) -> bool:
    """With either decimal mark: `1,5`, `$1.50` and `n/a` are; `1A` and `$` are not."""
    return any(number_in(_bare(cell), mark) is not None for mark in _NUMBER)


def as_text(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def typed(cells: pd.DataFrame, target: str, decimal: str, semicolons: bool, notes: list[str]) -> pd.DataFrame:
    """`decimal` is the mark that the student stated, or "" to tell it from the cells."""
    different = {name: cells[name].unique().tolist() for name in cells}
    readings = {name: _readings(different[name]) for name in cells}
    proven = {mark for marks in readings.values() if len(marks) == 1 for mark in marks}
    usual = decimal or (proven.pop() if len(proven) == 1 else "")
    table, remarks, missing = {}, defaultdict(list), set[Cell]()
    for name, spellings in different.items():
        if readings[name]:
            mark = _decimal_mark(name, readings[name], usual, semicolons)
            table[name] = cells[name].map(readings[name][mark])
            for remark in _remarks(readings[name][mark], mark):
                remarks[remark].append(name)
        elif name != target and _are_truths(spellings):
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


def _are_truths(cells: list[Cell]) -> bool:
    words = {str(cell).lower() for cell in cells} - MISSING_NUMBER
    return bool(words) and words <= set(TRUTH)


def _bare(cell: Cell) -> Cell:
    return _SIGN.sub("", cell) or cell if isinstance(cell, str) else cell


def _readings(cells: list[Cell]) -> dict[str, Reading]:
    """By each decimal mark with which all the cells are numbers, with the same sign or none.

    >>> _readings(["$1,200", "$9"])
    {'.': {'$1,200': 1200.0, '$9': 9.0}, ',': {'$1,200': 1.2, '$9': 9.0}}
    >>> _readings(["$5", "€5"]), _readings(["1A", "2A"])
    ({}, {})
    """
    filled = [text for text in map(str, cells) if text.lower() not in MISSING_NUMBER]
    signs = {"".join(map(str.strip, _SIGN.findall(text))) for text in filled}
    readings = {}
    for mark in _NUMBER if len(signs) == 1 else ():
        reading: Reading = {}
        for cell in cells:
            if (number := number_in(cell if signs == {""} else _bare(cell), mark)) is None:
                break
            reading[cell] = number
        else:
            readings[mark] = reading
    return readings


def _decimal_mark(name: str, readings: dict[str, Reading], usual: str, semicolons: bool) -> str:
    """`1,234` follows the other columns, or is asked about. So is `1.234`, among semicolons."""
    if len(readings) == 1:
        return next(iter(readings))
    point, comma = readings["."], readings[","]
    doubtful = next((str(cell) for cell in point if abs(point[cell] - comma[cell]) > 0), "")
    if usual or not doubtful or ("." in doubtful and not semicolons):
        return usual or "."
    raise TableProblem(
        f'In the column "{name}", "{doubtful}" could be {point[doubtful]:g} or {comma[doubtful]:g}. '
        'Add decimal="." to the settings in this cell for the first, or decimal="," for the second.'
    )


def _remarks(reading: Reading, mark: str) -> list[str]:
    numbers = [cell for cell, number in reading.items() if isinstance(cell, str) and not math.isnan(number)]
    text = "".join(numbers)
    other, sign = "," if mark == "." else ".", _SIGN.search(text)
    remarks = {
        "I read a decimal comma, as in 1,5 for 1.5,": mark == "," and "," in text,
        f'I read "{other}" as a mark between thousands': other in text,
        "I read (5) or 5- as -5": any(map(_MINUS.match, numbers)),
        f'I left off the sign "{sign and sign[0].strip()}"': sign,
    }
    return [remark for remark, applies in remarks.items() if applies]
