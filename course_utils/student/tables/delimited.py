"""Turn the bytes of a CSV file into rows, as people really save it. Quick commands import this: no pandas."""

import contextlib
import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

from bs4 import UnicodeDammit

# In order of preference: a comma is also a decimal mark and part of a name, so it wins no draw.
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "vertical bars", ",": "commas"}
ENCODINGS = ["utf-8", "windows-1252", "utf-16le", "utf-16be"]  # the last two need a byte-order mark
WORKBOOK_STARTS = (b"PK\3\4", b"\xd0\xcf\x11\xe0")
SAMPLE_ROWS = 200

Row = list[str]


class NotATable(ValueError):
    """A file cannot be read as a table. The text says why, and follows its name: f"{name} {error}"."""


class Delimited:
    """A CSV file. Its bytes are `byte_order_mark + text.encode(encoding)`."""

    def __init__(self, content: bytes) -> None:
        decoded = UnicodeDammit(content or b"\n", user_encodings=ENCODINGS[:2])  # it takes b"" for a failure
        self.text, self.encoding = decoded.unicode_markup or "", decoded.original_encoding or ""
        if self.encoding not in ENCODINGS or decoded.contains_replacement_characters or "\0" in self.text:
            raise NotATable('is not text that can be read. Save it from your spreadsheet as "CSV UTF-8".')
        self.byte_order_mark = content.removesuffix(self.text.encode(self.encoding))
        self.separator = find_separator(self.text)

    def rows(self) -> Iterator[tuple[range, Row]]:
        """Yield each row's line numbers, from 0, and its cells. Titles and empty rows are included."""
        return _split(self.text, self.separator)


def find_separator(text: str) -> str:
    r"""Return the separator that Excel's `sep=` line names, else the one that splits the most rows alike.

    >>> find_separator("mass;kind\n1,5;a\n2,25;b")
    ';'
    """
    if (named := re.match(r'"?sep=(.)', text, re.IGNORECASE)) and named[1] in SEPARATORS:
        return named[1]

    def rows_alike(separator: str) -> int:
        widths: Counter[int] = Counter()
        rows = (row for _, row in _split(text[:1_000_000], separator) if any(row))
        with contextlib.suppress(NotATable):  # `Delimited.rows` says what is wrong
            for row in islice(rows, SAMPLE_ROWS):
                if len(row) > 1:
                    widths[len(row)] += 1
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=rows_alike)
    return best if rows_alike(best) else ","


def _split(text: str, separator: str) -> Iterator[tuple[range, Row]]:
    # Only the strict reader notices an unclosed quote, but it refuses the space in `"King" ,7` too.
    text = re.sub(rf'" +(?=[{separator}\r\n]|\Z)', '"', text)
    csv.field_size_limit(max(csv.field_size_limit(), len(text)))  # an LMS puts whole essays in a cell
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = 0
    try:
        for row in reader:
            yield range(line, reader.line_num), row
            line = reader.line_num
    except csv.Error:
        raise NotATable(f'has a stray or unclosed quote (") on line {line + 1}.') from None
