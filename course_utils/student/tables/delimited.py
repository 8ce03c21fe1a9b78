"""Split a CSV file into rows as people really save it, and find the row of column names."""

import contextlib
import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

from charset_normalizer import from_bytes

# In order of preference: a comma is also a decimal mark and part of a name, so it wins no draw.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas"}
# What spreadsheets write, in order of preference: a table has too few words to be judged by its language.
ENCODINGS = ["utf_8", "utf_16", "cp1252"]
SAMPLE_ROWS = 200

Row = list[str]


class NotATable(ValueError):
    """The text says why, and reads on from the file's name: f"{name} {error}"."""


@dataclass(frozen=True)
class Delimited:
    """`text` has no byte-order mark; encoding it with `encoding` puts back one that the file had."""

    text: str
    separator: str
    encoding: str

    def rows(self, trim: bool = False) -> Iterator[Row]:
        """Every row, title and empty rows included. With `trim`, a quote may follow a separator's space."""
        reader = _reader(self.text, self.separator, trim)
        line = 0
        try:
            for row in reader:
                line = reader.line_num
                yield row
        except csv.Error:
            raise NotATable(f'has a stray or unclosed quote (") on line {line + 1}.') from None


def read_delimited(content: bytes) -> Delimited:
    matches = from_bytes(content, cp_isolation=ENCODINGS, threshold=math.inf, preemptive_behaviour=False)
    match = min(matches, key=lambda match: ENCODINGS.index(match.encoding), default=None)
    if match is None or "\0" in (text := str(match)):
        raise NotATable('is not text that can be read. Save it from your spreadsheet as "CSV UTF-8".')
    encoding = "utf_8_sig" if match.bom and match.encoding == "utf_8" else match.encoding
    return Delimited(text, find_separator(text), encoding)


def find_separator(text: str) -> str:
    """The one that Excel's `sep=` line names, else the one that splits the most rows alike."""
    if (named := re.match(r'"?sep=(.)', text, re.IGNORECASE)) and named[1] in SEPARATORS:
        return named[1]

    def rows_alike(separator: str) -> int:
        widths: Counter[int] = Counter()
        rows = filter(any, _reader(text[:1_000_000], separator, trim=True))
        with contextlib.suppress(csv.Error):  # `Delimited.rows` says what is wrong
            for row in islice(rows, SAMPLE_ROWS):
                widths[len(row)] += len(row) > 1
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=rows_alike)
    return best if rows_alike(best) else ","


def find_header(rows: Sequence[Row], is_header: Callable[[Row], bool] | None = None) -> int | None:
    """The position of the column names: the first row that is about as full as the rows below it.

    Given `is_header`, only the rows that it accepts count. None if there is no such row.
    """
    filled = {at: count for at, row in enumerate(rows[:SAMPLE_ROWS]) if (count := filled_cells(row))}
    usual = sorted(filled.values())[len(filled) // 2] if filled else 0
    candidates = [at for at in filled if is_header is None or is_header(rows[at])]
    # One name may be missing: pandas writes none above its row numbers.
    full = [at for at in candidates if filled[at] >= max(usual - 1, min(usual, 2))]
    return next(iter(full or candidates), None)


def filled_cells(row: Row) -> int:
    return sum(bool(cell.strip()) for cell in row)


def name_key(name: str) -> str:
    """A column's name without what people vary: letter case, spaces, underscores, composed accents."""
    return re.sub(r"[\s_\u200b\ufeff]+", "", unicodedata.normalize("NFKC", name)).casefold()


def _reader(text: str, separator: str, trim: bool) -> Any:
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=trim, strict=True)
