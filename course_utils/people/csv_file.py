"""A CSV file whose cells can be changed while every other byte stays as it is."""

import codecs
import re
from collections.abc import Callable
from pathlib import Path

from ..course.errors import CourseError
from ..student.tables.delimited import NotATable, Row, read_delimited

MAX_BYTES = 20_000_000
MAX_TITLE_ROWS = 50


class Table:
    def __init__(self, path: Path) -> None:
        self.path = path
        if not path.is_file():
            raise CourseError(f"There is no file {path}.")
        if path.stat().st_size > MAX_BYTES:
            raise CourseError(
                f"{path} is larger than {MAX_BYTES // 1_000_000} MB, too large for a class list."
            )
        content = path.read_bytes()
        if content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise CourseError(
                f'{path} is a workbook or a zip, not CSV. Export or save the table as "CSV UTF-8".'
            )
        try:
            source = read_delimited(content)
        except NotATable as error:
            raise CourseError(f"{path} {error}") from None
        self.separator, self._text = source.separator, source.text
        big_endian = content.startswith(codecs.BOM_UTF16_BE)
        self._mark, self._encoding = ("\ufeff", "utf_16_be") if big_endian else ("", source.encoding)
        self._spans: list[list[tuple[int, int]]] = []
        self.rows: list[Row] = []  # trimmed
        self._split()

    def header(self, accepts: Callable[[Row], bool]) -> int | None:
        return next((at for at, row in enumerate(self.rows[:MAX_TITLE_ROWS]) if accepts(row)), None)

    def cell(self, row: int, column: int | None) -> str:
        return self.rows[row][column] if column is not None and column < len(self.rows[row]) else ""

    def line(self, row: int) -> int:
        return len(re.findall(r"\r\n?|\n", self._text[: self._spans[row][0][0]])) + 1

    def with_cells(self, values: dict[tuple[int, int], str]) -> bytes:
        """The file with these (row, column) cells replaced. The values hold no quotes."""
        pieces, done = [self._mark], 0
        widths: dict[int, int] = {}
        for (row, column), value in sorted(values.items()):
            spans = self._spans[row]
            start, end = spans[column] if column < len(spans) else (spans[-1][1], spans[-1][1])
            quoted = self._text[start:end].lstrip(" ").startswith('"') or self.separator in value
            padding = self.separator * (column + 1 - widths.get(row, len(spans)))  # a row that stops short
            widths[row] = max(column + 1, len(spans))
            pieces += [self._text[done:start], padding, f'"{value}"' if quoted else value]
            done = end
        return "".join([*pieces, self._text[done:]]).encode(self._encoding)

    def _split(self) -> None:
        # The csv module cannot say where in the text a cell lies.
        gap = re.escape(self.separator)
        cell = re.compile(rf'(?: *"((?:[^"]++|"")*+)" *|(?! *")([^{gap}\r\n]*))({gap}|\r\n?|\n|\Z)')
        at, ending = 0, "\n"
        while at < len(self._text) or ending == self.separator:
            if ending != self.separator:
                self.rows.append([])
                self._spans.append([])
            found = cell.match(self._text, at)
            self._spans[-1].append((at, found.start(3) if found else at))
            if not found:
                line = self.line(len(self.rows) - 1)
                raise CourseError(f'{self.path} has a stray or unclosed quote (") on line {line}.')
            value = found[2] if found[1] is None else found[1].replace('""', '"')
            self.rows[-1].append(" ".join(value.replace("\u200b", "").replace("\ufeff", "").split()))
            at, ending = found.end(), found[3]
