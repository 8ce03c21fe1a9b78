"""Read a CSV file, and change some of its cells while every other byte stays as it is."""

import io
from collections.abc import Callable, Collection
from itertools import islice
from pathlib import Path

from ..course.errors import CourseError
from ..student.tables.delimited import WORKBOOK_STARTS, Delimited, NotATable, Row

MAX_BYTES = 20_000_000
MAX_TITLE_ROWS = 50


class CsvFile:
    """A CSV file in any common encoding and separator. `rows` holds its cells, with spaces tidied."""

    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise CourseError(f"There is no file {path}.")
        if path.stat().st_size > MAX_BYTES:
            raise CourseError(f"{path} is larger than {MAX_BYTES // 10**6} MB, too large for a class list.")
        content = path.read_bytes()
        if content.startswith(WORKBOOK_STARTS):
            raise CourseError(f'{path} is a workbook or a zip, not CSV. Save the table as "CSV UTF-8".')
        try:
            self._file = Delimited(content)
            self._read = list(self._file.rows())
        except NotATable as error:
            raise CourseError(f"{path} {error}") from None
        self.separator, self.encoding = self._file.separator, self._file.encoding
        self.rows: list[Row] = [[_trimmed(cell) for cell in row or [""]] for _, row in self._read]

    def header(self, accepts: Callable[[Row], bool]) -> int | None:
        """Return the index of the first row near the top that `accepts` takes, or None."""
        return next((at for at, row in enumerate(self.rows[:MAX_TITLE_ROWS]) if accepts(row)), None)

    def cell(self, row: int, column: int | None) -> str:
        """Return a cell's text, which is empty if the row has no such column."""
        return self.rows[row][column] if column is not None and column < len(self.rows[row]) else ""

    def line(self, row: int) -> int:
        """Return the line of the file on which a row starts, counting from 1."""
        return self._read[row][0].start + 1

    def with_cells(self, values: dict[tuple[int, int], str], kept: Collection[int] | None = None) -> bytes:
        """Return the file's `kept` columns, with these (row, column) cells replaced.

        The values must hold no quotes.
        """
        lines = io.StringIO(self._file.text, newline="").readlines()
        texts = ["".join(lines[span.start : span.stop]) for span, _ in self._read]
        changes: dict[int, dict[int, str]] = {}
        for (row, column), value in values.items():
            changes.setdefault(row, {})[column] = value
        rows_to_rewrite = changes if kept is None else range(len(texts))
        for row in rows_to_rewrite:
            texts[row] = self._rewritten(row, texts[row], changes.get(row, {}), kept)
        return self._file.byte_order_mark + "".join(texts).encode(self._file.encoding)

    def _rewritten(self, row: int, text: str, changes: dict[int, str], kept: Collection[int] | None) -> str:
        """Return a row's `text` with its changed cells, keeping its quotes and its line ending."""
        gap = self.separator
        typed = text.rstrip("\r\n")
        # A cell holds as many separators as it was typed with, which tells where in the row it ends.
        pieces = iter(typed.split(gap))
        cells = [gap.join(islice(pieces, cell.count(gap) + 1)) for cell in self._read[row][1]]
        for column, value in changes.items():
            cells += [""] * (column + 1 - len(cells))  # a row that stops short
            needs_quotes = cells[column].lstrip(" ").startswith('"') or gap in value
            cells[column] = f'"{value}"' if needs_quotes else value
        cells = [cell for column, cell in enumerate(cells) if kept is None or column in kept]
        return gap.join(cells) + text[len(typed) :]


def _trimmed(cell: str) -> str:
    return " ".join(cell.replace("\u200b", "").replace("\ufeff", "").split())
