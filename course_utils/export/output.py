"""What an export produces: a summary, and a file that is safe to open and replaces no instructor's file."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from ..course.errors import CourseError
from ..course.storage import write_whole

FEW = 5  # when more than this are left out for one reason, they share a line
MOODLE_ORDER = (
    "In Moodle, upload the grades before the feedback files. Otherwise download the worksheet afresh after "
    "them: Moodle skips each grade whose record has changed since."
)
TOTAL_HEADING = "total_of_100"
_OWN_HEADINGS = (b"so_far", TOTAL_HEADING.encode())


@dataclass
class Summary:
    """What a command that writes a file for the LMS has to tell the instructor."""

    written: int = 0  # grades or pages
    lines: list[str] = field(default_factory=list)  # what was filled, and how
    _omitted: dict[tuple[str, str], list[str]] = field(default_factory=dict)

    def leave_out(self, title: str, who: str, why: str) -> None:
        """Note that `who` was left out of the assignment or total called `title`, and why."""
        self._omitted.setdefault((title, why), []).append(who)

    @property
    def left_out(self) -> list[str]:
        """Lines that say who was left out and why. Many with one reason share a line, so others stand out."""
        lines = []
        for (title, why), people in sorted(self._omitted.items(), key=lambda entry: len(entry[1]) > FEW):
            if len(people) > FEW:
                lines.append([title, f"these {len(people)}", why, "; ".join(people)])
            else:
                lines += [[title, who, why] for who in people]
        return [": ".join(filter(None, line)) for line in lines]


def check_output(output: Path, *inputs: Path, suffix: str = "") -> None:
    """Refuse an `output` that is a folder or one of the `inputs`, or is not named like a CSV file."""
    if output.is_dir():
        raise CourseError(f"{output} is a folder. Give -o the name of a file.")
    for path in inputs:
        if output.exists() and path.exists() and output.samefile(path):
            raise CourseError(f"{output} is one of the files that are read. Give -o another name.")
    if output.suffix.lower() not in ("", ".csv", ".txt", suffix.lower()):
        raise CourseError(f"The grades are written as CSV. Give -o a name such as {output.stem}.csv.")


def require_own_export(output: Path) -> None:
    """Refuse to replace anything but an earlier export: forgetting --into must not cost a gradebook."""
    if output.is_file():
        with replacing(output), output.open("rb") as file:
            heading = file.readline(1000)
        if heading and not any(own in heading for own in _OWN_HEADINGS):
            raise CourseError(
                f"{output} is not an earlier export, so it was left alone. Give -o another name; "
                f"to fill it in, run `course export --into {output} -o upload.csv`."
            )


@contextmanager
def replacing(output: Path) -> Iterator[None]:
    """Turn a refusal to write `output` into advice.

    Windows refuses to replace a file that Excel has open, and says only that access is denied.
    """
    try:
        yield
    except PermissionError as error:
        raise CourseError(
            f"{output} could not be written. If Excel or another program has it open, close it there and "
            "try again; otherwise write to another name or folder."
        ) from error


def write_rows(output: Path, rows: Iterable[Sequence[str]]) -> None:
    """Write a CSV file with a byte-order mark, without which Excel shows Zoë as ZoÃ«."""
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    with replacing(output):
        write_whole(output, text.getvalue().encode("utf-8-sig", errors="replace"))


def as_text(text: str) -> str:
    """Return `text` on one line, in a form that no spreadsheet takes for a formula.

    `=1+1` gives `'=1+1`, and `x;@SUM(A1)` gives `x;'@SUM(A1)`: a spreadsheet may split at semicolons.
    """
    pieces = " ".join(text.split()).split(";")
    return ";".join(f"'{p}" if p.lstrip(' "').startswith(tuple("=+-@＝＋－＠")) else p for p in pieces)


def number(value: float | None) -> str:
    """Return `value` to at most two decimal places: 2.50 gives `2.5`, and None an empty string."""
    return "" if value is None else f"{round(value, 2) + 0.0:.2f}".rstrip("0").rstrip(".")
