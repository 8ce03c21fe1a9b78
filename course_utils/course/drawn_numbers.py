"""Which of its draws each variant of a question is, so that releasing again keeps everyone's numbers."""

from dataclasses import dataclass, field
from pathlib import Path

from .errors import CourseError
from .master import Master
from .storage import from_json, write_record

FILE = ".own-numbers.json"  # beside the master
EDITION_SIGN = "# Own numbers, edition "  # starts a line of a released set-up cell


@dataclass(frozen=True)
class Drawn:
    draws: list[int]
    digest: str  # of the numbers that they give


@dataclass(frozen=True)
class DrawnNumbers:
    term: int = 0  # raised to give everyone new numbers
    questions: dict[str, Drawn] = field(default_factory=dict)


def asks_own_numbers(master: Master) -> bool:
    return any("own_numbers(" in cell.source for cell in master.cells if cell.cell_type == "code")


def read_drawn(master: Master) -> DrawnNumbers:
    path = _path(master)
    try:
        return from_json(DrawnNumbers, path.read_bytes(), path) if path.is_file() else DrawnNumbers()
    except ValueError:
        raise CourseError(
            f"{path} is damaged. Restore it from a backup, or students' numbers may change."
        ) from None


def write_drawn(master: Master, drawn: DrawnNumbers) -> None:
    write_record(_path(master), drawn)


def start_new_term(master: Master) -> None:
    """The next release draws new numbers for everyone."""
    if asks_own_numbers(master):
        write_drawn(master, DrawnNumbers(read_drawn(master).term + 1))


def _path(master: Master) -> Path:
    return master.path.with_name(FILE)
