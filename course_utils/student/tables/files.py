"""Find a team's file, and read its sheets as rows of cells, within the size limits."""

import io
import warnings
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PureWindowsPath
from typing import Any

from .delimited import SEPARATORS, NotATable, name_key, read_delimited
from .words import TableProblem, quoted

MAX_BYTES = 50_000_000
MAX_UNPACKED_BYTES = 250_000_000
MAX_ROWS = 100_000
MAX_COLUMNS = 1_000
MAX_CELLS = 5_000_000
ROOM_FOR_TITLES = 100
MAX_SCANNED = 50_000_000  # empty cells too: formatting can stretch a sheet far past its data

ENDINGS = (".csv", ".tsv", ".txt", ".xlsx", ".xlsm", ".xls")
SAVE_AGAIN = 'Open it in your spreadsheet program and save it as "CSV UTF-8" or as .xlsx, with no password.'

Cell = str | float  # a float is a number that Excel stored as one
Rows = dict[int, list[Cell]]  # by the row number that a spreadsheet shows; no empty rows


def locate(address: str, notes: list[str]) -> Path:
    """The file at `address`, or else the one file of that name beside the notebook."""
    address = address.strip().strip("\"'")
    if "://" in address:
        raise TableProblem(
            "That is a web address. Download the file, put it beside this notebook, and give its name."
        )
    if any(character < " " for character in address):
        raise TableProblem(
            "Python took a backslash in the file's path for a special character. "
            "Put the file beside this notebook and give only its name, or write the path with / signs."
        )
    if (path := Path(address).expanduser()).is_file():
        return path
    name = name_key(PureWindowsPath(address).name)
    nearby = sorted(file for file in Path().iterdir() if file.suffix.lower() in ENDINGS)
    alike = [file for file in nearby if name in (name_key(file.name), name_key(file.stem))]
    if len(alike) == 1:
        notes.append(f'There is no file "{address}", so I read "{alike[0]}", which is beside this notebook.')
        return alike[0]
    if path.is_dir():
        raise TableProblem(f'"{address}" is a folder. Add the name of the file.')
    drive = " Google Drive is there only after you choose Mount Drive in that panel."
    raise TableProblem(
        f'There is no file "{address}" where this notebook runs. In Colab, open the Files panel (the '
        "folder icon on the left) and upload it: Colab cannot see your computer, and forgets uploads "
        f"when a session ends.{drive * address.startswith('/content/drive')} "
        "In JupyterLab, put it in the notebook's folder. Then give just its name."
        + (f" The tables that I can see are {quoted(nearby)}." if nearby else "")
    )


def read_sheets(path: Path, notes: list[str]) -> tuple[dict[str, Rows], str]:
    """Each sheet by its name, and the separator. A CSV file is one sheet, ""; Excel has no separator."""
    with path.open("rb") as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise _too_big(f"{MAX_BYTES // 10**6} MB")
    if content.startswith((b"PK\3\4", b"\xd0\xcf\x11\xe0")):
        return _workbook(content, path.name), ""
    try:
        table = read_delimited(content)
        sheets = _collect([("", table.rows(trim=True))])
    except NotATable as error:
        raise TableProblem(f'"{path.name}" {error}') from None
    if table.separator != ",":
        notes.append(f"The columns are separated by {SEPARATORS[table.separator]}.")
    if table.encoding == "cp1252":
        notes.append('I read the text as Western European. If letters look wrong, save it as "CSV UTF-8".')
    return sheets, table.separator


def _workbook(content: bytes, name: str) -> dict[str, Rows]:
    try:
        with warnings.catch_warnings(action="ignore"):  # about styles, which do not matter here
            return _collect(_xlsx(content) if content.startswith(b"PK") else _xls(content))
    except TableProblem:
        raise
    except Exception:  # the readers fail in many ways on a damaged, locked or other kind of file
        raise TableProblem(
            f'"{name}" cannot be read as an Excel workbook. If it is a zip, unpack it first. {SAVE_AGAIN}'
        ) from None


def _xlsx(content: bytes) -> Iterator[tuple[str, Iterable[Sequence[Any]]]]:
    from openpyxl import load_workbook

    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(entry.file_size for entry in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise _too_big(f"{MAX_UNPACKED_BYTES // 10**6} MB when unpacked")
    for sheet in load_workbook(io.BytesIO(content), read_only=True, data_only=True).worksheets:
        sheet.reset_dimensions()  # the stated size is often wrong
        yield sheet.title, sheet.iter_rows(values_only=True)


def _xls(content: bytes) -> Iterator[tuple[str, Iterable[Sequence[Any]]]]:
    import pandas as pd

    sheets = pd.read_excel(io.BytesIO(content), None, header=None, dtype=object, na_filter=False)
    for name, sheet in sheets.items():
        yield name, sheet.to_numpy().tolist()


def _collect(sheets: Iterable[tuple[str, Iterable[Sequence[Any]]]]) -> dict[str, Rows]:
    collected: dict[str, Rows] = {}
    cells_before = scanned = 0
    for name, raw_rows in sheets:
        rows: Rows = {}
        width = 0
        for number, raw in enumerate(raw_rows, 1):
            if (scanned := scanned + max(len(raw), 20)) > MAX_SCANNED:
                raise _too_big(f"{MAX_SCANNED:,} cells, counting the empty ones")
            if _is_empty(raw):
                continue
            if not _is_empty(raw[MAX_COLUMNS:]):
                raise _too_big(f"{MAX_COLUMNS:,} columns")
            row = [cell.strip() if type(cell) is str else _cell(cell) for cell in raw[:MAX_COLUMNS]]
            if _is_empty(row):
                continue
            rows[number], width = row, max(width, len(row))
            if len(rows) > MAX_ROWS + ROOM_FOR_TITLES:
                raise _too_big(f"{MAX_ROWS:,} rows")
            if cells_before + len(rows) * width > MAX_CELLS:
                raise _too_big(f"{MAX_CELLS:,} cells")
        collected[name] = rows
        cells_before += len(rows) * width
    return collected


def _is_empty(cells: Sequence[Any]) -> bool:
    return cells.count("") == len(cells) or cells.count(None) == len(cells)


def _cell(value: Any) -> Cell:
    if isinstance(value, (int, float)) and not isinstance(value, bool):
        return float(value)
    return "" if value is None else str(value).strip()


def _too_big(limit: str) -> TableProblem:
    return TableProblem(
        f"The file has more than {limit}, which is the limit here. "
        "Save a smaller copy, with a random sample of the rows and only the columns that you need."
    )
