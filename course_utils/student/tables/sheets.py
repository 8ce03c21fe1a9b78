"""Read a file's sheets as rows of cells, within the size limits."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import median_high
from typing import Any

import pandas as pd

from .column_types import Cell
from .delimited import SAMPLE_ROWS, SEPARATORS, WORKBOOK_STARTS, Delimited, NotATable
from .messages import TableProblem

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
ROOM_FOR_TITLES = 100
MAX_SCANNED = 50_000_000  # empty cells too: formatting can stretch a sheet far past its data

_WORD = re.compile(r"""'[^']*'(?!\S)|"[^"]*"|\S+""")

Sheet = dict[int, list[Cell]]  # by the row number that a spreadsheet shows; no empty rows


def read_sheets(path: Path, notes: list[str]) -> tuple[dict[str, Sheet], str]:
    """Return each sheet by its name, and the separator.

    A CSV file is one sheet, named "". A workbook's separator is "".
    """
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    _check_limit(len(content) / 10**6, MAX_BYTES / 10**6, "MB")
    if content.startswith(WORKBOOK_STARTS):
        return _read_workbook(content, path.name), ""
    try:
        table = Delimited(content)
        spaced = _split_at_spaces(table)
        sheets = _collect([("", spaced or (row for _, row in table.rows()))])
    except NotATable as error:
        raise TableProblem(f'"{path.name}" {error}') from None
    if spaced or table.separator != ",":
        notes.append(f"The columns are separated by {'spaces' if spaced else SEPARATORS[table.separator]}.")
    if table.encoding == "windows-1252":
        notes.append('I read the text as Western European. If letters look wrong, save it as "CSV UTF-8".')
    return sheets, table.separator


def _split_at_spaces(table: Delimited) -> Iterable[list[str]] | None:
    """Return the rows split at spaces, if they are like `AAT  0.49 0.29 cp`, or else None.

    In such a file no separator splits the rows, or tabs only line them up.
    """
    lines = table.text.splitlines()
    sample = list(filter(str.strip, lines[:SAMPLE_ROWS]))
    widths = [len(_WORD.findall(line)) for line in sample]
    if not sample or median_high(widths) < 2:
        return None
    unquoted = re.sub(r'"[^"]*"', "x", "\n".join(sample)).split("\n")  # a quoted cell may span lines
    is_unsplit = sum(table.separator in line for line in unquoted) < len(unquoted) / 2
    is_lined_up = table.separator == "\t" and len(set(widths)) == 1 and re.search("\t\t|  ", "".join(sample))
    if not (is_unsplit or is_lined_up):
        return None
    return ([word.strip('"') for word in _WORD.findall(line)] for line in lines)


def _read_workbook(content: bytes, name: str) -> dict[str, Sheet]:
    try:
        if content.startswith(b"PK"):
            unpacked = sum(entry.file_size for entry in zipfile.ZipFile(io.BytesIO(content)).infolist())
            _check_limit(unpacked / 10**6, MAX_UNPACKED_BYTES / 10**6, "MB when unpacked")
        # The warnings are about styles, which do not matter here.
        with warnings.catch_warnings(action="ignore"), pd.ExcelFile(io.BytesIO(content)) as file:
            return _collect((sheet, _excel_rows(file, sheet)) for sheet in file.sheet_names)
    except TableProblem:
        raise
    except Exception:  # the readers fail in many ways on a damaged, locked or other kind of file
        raise TableProblem(
            f'"{name}" cannot be read as an Excel workbook. If it is a zip, unpack it first. '
            'Open it in your spreadsheet program and save it as "CSV UTF-8" or as .xlsx, with no password.'
        ) from None


def _excel_rows(file: pd.ExcelFile, sheet: str) -> Iterable[Sequence[Any]]:
    if file.engine != "openpyxl":
        return file.parse(sheet, header=None, dtype=object, na_filter=False).to_numpy().tolist()
    # `parse` would pad every row out to the farthest stray cell before a limit could be checked.
    file.book[sheet].reset_dimensions()  # the stated size is often wrong
    return file.book[sheet].values


def _collect(sheets: Iterable[tuple[str, Iterable[Sequence[Any]]]]) -> dict[str, Sheet]:
    """Return the named sheets without their empty rows, stopping as soon as a size limit is passed."""
    collected: dict[str, Sheet] = {}
    cells_before = scanned = 0
    for name, rows in sheets:
        sheet = collected.setdefault(name, {})
        width = 0
        for number, raw in enumerate(rows, 1):
            scanned += max(len(raw), 20)
            _check_limit(scanned, MAX_SCANNED, "cells, counting the empty ones")
            if not _is_empty(raw[MAX_COLUMNS:]):
                _check_limit(len(raw), MAX_COLUMNS, "columns")
            if not _is_empty(raw) and not _is_empty(row := list(map(_as_cell, raw[:MAX_COLUMNS]))):
                sheet[number] = row
                width = max(width, len(row))
                _check_limit(len(sheet) - ROOM_FOR_TITLES, MAX_ROWS, "rows")
                _check_limit(cells_before + len(sheet) * width, MAX_CELLS, "cells")
        cells_before += len(sheet) * width
    return collected


def _is_empty(cells: Sequence[Any]) -> bool:
    """Whether the cells are all "" or all None."""
    return len(cells) in (cells.count(""), cells.count(None))


def _as_cell(value: Any) -> Cell:
    if type(value) in (int, float):
        return float(value)
    text = "" if value is None else str(value).strip()
    if text[:1] == "'" == text[-1] and text.count("'") == 2:  # as Weka quotes
        return text[1:-1]
    return text


def _check_limit(size: float, most: float, what: str) -> None:
    if size > most:
        raise TableProblem(
            f"The file has more than {most:,.0f} {what}, which is the limit here. "
            "Save a smaller copy, with a random sample of the rows and only the columns that you need."
        )
