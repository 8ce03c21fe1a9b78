"""Read columns of cells as numbers or as text, and say what that involved."""

import math
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from .files import Cell
from .words import TableProblem, quoted

MISSING = {"", "?", "na", "n/a", "n.a.", "nan", "null", "<na>", "#n/a"}
# Among words these could be real classes, such as "none" beside "mild", or "-" beside "+".
MISSING_NUMBER = MISSING | {
    *("none", "nil", "missing", "unknown", "-", "--", "–", "—", ".", "..", "inf", "-inf"),
    *("#div/0!", "#value!", "#ref!", "#num!", "#name?", "#null!"),
}
TRUTH = {"true": 1.0, "false": 0.0}

_UNIT = re.compile(r"[$€£¥₹%]|(?<=\d) ?(?:°|[^\W\d_])[^\s.,()-]{0,9}$")
_MINUS = re.compile(r"\((.+)\)|(.+)-")  # as accountants write it
_GROUPING = " \u00a0\u202f'’"
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other}{_GROUPING}]\d{{3}})+|[1-9]\d?(?:[{other}]\d\d)+[{other}]\d{{3}})"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
_TO_PYTHON = {mark: str.maketrans(mark, ".", other + _GROUPING) for mark, other in (".,", ",.")}

Reading = dict[Cell, float]  # each different cell of a column, as a number


def is_number(cell: Cell) -> bool:
    """With either decimal mark, and with or without a unit. A missing number counts."""
    bare = _UNIT.sub("", cell).strip() or cell if isinstance(cell, str) else cell
    return any(number_in(spelling, mark) is not None for spelling in (cell, bare) for mark in _NUMBER)


def number_in(cell: Cell, decimal: str) -> float | None:
    """The number, NaN for a missing one, or None if the cell is text."""
    if isinstance(cell, float):
        return cell if math.isfinite(cell) else math.nan
    if not _NUMBER[decimal].fullmatch(cell):
        if cell.lower() in MISSING_NUMBER:
            return math.nan
        cell = unicodedata.normalize("NFKC", cell).replace("−", "-")
        if negative := _MINUS.fullmatch(cell):
            cell = "-" + (negative[1] or negative[2]).strip()
        if not _NUMBER[decimal].fullmatch(cell):
            return None
    number = float(cell.translate(_TO_PYTHON[decimal]))
    return number if math.isfinite(number) else math.nan


@dataclass(frozen=True)
class _Column:
    name: str
    cells: Sequence[Cell]
    readings: dict[str, Reading]  # by each decimal mark with which all the cells are numbers
    unit: str = ""


def read_columns(
    columns: Mapping[str, Sequence[Cell]], target: str, decimal: str, semicolons: bool, notes: list[str]
) -> dict[str, list[float] | list[str | None]]:
    """`decimal` is the mark that the student stated, or "" to tell it from the cells."""
    parsed = [_parsed(name, cells) for name, cells in columns.items()]
    proven = {next(iter(column.readings)) for column in parsed if len(column.readings) == 1}
    usual = decimal or (proven.pop() if len(proven) == 1 else "")
    read: dict[str, list[float] | list[str | None]] = {}
    remarks: dict[str, list[str]] = {}
    missing: set[str] = set()
    for column in parsed:
        if column.readings:
            mark = _decimal_mark(column, usual, semicolons)
            reading = column.readings[mark]
            done = _number_remarks(reading, mark) + [f'I left off the unit "{column.unit}"'] * bool(
                column.unit
            )
        elif column.name != target and (reading := _truths(column.cells)):
            done = ["I read true as 1 and false as 0"]
        else:
            texts = [f"{cell:.15g}" if isinstance(cell, float) else cell for cell in column.cells]
            read[column.name] = [None if text.lower() in MISSING else text for text in texts]
            missing.update(text for text in texts if text.lower() in MISSING)
            continue
        read[column.name] = [reading[cell] for cell in column.cells]
        missing.update(str(cell) for cell, number in reading.items() if math.isnan(number))
        for remark in done:
            remarks.setdefault(remark, []).append(column.name)
    notes += [f"{remark} in {quoted(names)}." for remark, names in remarks.items()]
    if spellings := sorted(missing - {""}):
        notes.append(f"I took {quoted(spellings)} to mean that a value is missing.")
    return read


def _parsed(name: str, cells: Sequence[Cell]) -> _Column:
    """A unit is left off only if every number has the same one: "5 kg" is not "5 g", nor "5k" 5."""
    if readings := _readings(cells):
        return _Column(name, cells, readings)
    texts = [str(cell) for cell in cells]
    units = {
        "".join(_UNIT.findall(text)).strip() for text in set(texts) if text.lower() not in MISSING_NUMBER
    }
    if len(units) == 1:
        bare = [text if text.lower() in MISSING_NUMBER else _UNIT.sub("", text).strip() for text in texts]
        if readings := _readings(bare):
            return _Column(name, bare, readings, units.pop())
    return _Column(name, cells, {})


def _readings(cells: Sequence[Cell]) -> dict[str, Reading]:
    readings = {}
    for mark in _NUMBER:
        reading: Reading = {}
        for cell in dict.fromkeys(cells):
            if (number := number_in(cell, mark)) is None:
                break
            reading[cell] = number
        else:
            if not all(map(math.isnan, reading.values())):
                readings[mark] = reading
    return readings


def _truths(cells: Sequence[Cell]) -> Reading:
    words = {cell: str(cell).lower() for cell in set(cells)}
    if set(words.values()) - MISSING_NUMBER not in ({"true"}, {"false"}, {"true", "false"}):
        return {}
    return {cell: TRUTH.get(word, math.nan) for cell, word in words.items()}


def _decimal_mark(column: _Column, usual: str, semicolons: bool) -> str:
    if len(column.readings) == 1:
        return next(iter(column.readings))
    point, comma = column.readings["."], column.readings[","]
    doubtful = next((str(cell) for cell in point if abs(point[cell] - comma[cell]) > 0), "")
    if not doubtful:
        return "."
    if usual or ("." in doubtful and not semicolons):
        return usual or "."
    raise TableProblem(
        f'In the column "{column.name}", "{doubtful}" could be {point[doubtful]:g} or {comma[doubtful]:g}. '
        f'Add decimal="." to open_project for the first, or decimal="," for the second.'
    )


def _number_remarks(reading: Reading, mark: str) -> list[str]:
    typed = "\n".join(
        cell for cell, number in reading.items() if isinstance(cell, str) and not math.isnan(number)
    )
    other = "," if mark == "." else "."
    remarks = {
        "I read a decimal comma, as in 1,5 for 1.5,": mark == "," and "," in typed,
        f'I read "{other}" as a mark between thousands': other in typed,
        "I read a number in brackets as negative": "(" in typed,
        "I read a minus after a number as its sign": "-\n" in typed + "\n",
    }
    return [remark for remark, applies in remarks.items() if applies]
