"""Which of its draws each variant of a question is, so that releasing again keeps everyone's numbers."""

import re
from dataclasses import dataclass, field
from pathlib import Path

from .errors import CourseError
from .master import Master
from .storage import read_record, write_record

FILE = ".own-numbers.json"  # beside the master
EDITION_SIGN = "# Own numbers, edition "  # starts a line of a released set-up cell


@dataclass(frozen=True)
class Drawn:
    """For each variant of one question, which attempt at drawing it was kept."""

    draws: list[int]
    digest: str  # of the numbers that they give


@dataclass(frozen=True)
class DrawnNumbers:
    """What is stored beside a master that asks questions on own numbers."""

    term: int = 0  # raised to give everyone new numbers
    questions: dict[str, Drawn] = field(default_factory=dict)


def asks_own_numbers(master: Master) -> bool:
    """Whether any of the master's questions is on each student's own numbers."""
    return any("own_numbers(" in cell.source for cell in master.cells if cell.cell_type == "code")


def read_drawn(master: Master) -> DrawnNumbers:
    """Read the record of a master's draws. Without one, the term is that of the released notebook."""
    path = _path(master)
    if not path.is_file():
        return DrawnNumbers(_as_released(master)[1] if asks_own_numbers(master) else 0)
    return read_record(DrawnNumbers, path, "Restore it from a backup, or students' numbers may change.")


def write_drawn(master: Master, drawn: DrawnNumbers) -> None:
    """Store the record of a master's draws beside it."""
    write_record(_path(master), drawn)


def start_new_term(master: Master) -> None:
    """Make the next release draw new numbers for everyone."""
    if asks_own_numbers(master):
        write_drawn(master, DrawnNumbers(read_drawn(master).term + 1))


def editions_in(text: str) -> list[tuple[str, str]]:
    """Return the edition and the term that each set-up cell in the text states. It may state no term."""
    return re.findall(rf"{EDITION_SIGN}([\w-]+)(?:, term (\d+))?", text)


def require_released_numbers(master: Master, edition: str) -> None:
    """Stop if the record is lost, and drawing again has not given the numbers that students have."""
    if not _path(master).is_file() and _as_released(master)[0] not in ("", edition):
        raise CourseError(
            f"{_path(master)} is missing, and it says which numbers the students were given. Restore it from "
            f"git or a backup. If nobody has the notebook yet, delete release/{master.assignment} instead."
        )


def _as_released(master: Master) -> tuple[str, int]:
    """Return the edition and the term of the students' notebook, if there is one."""
    released = master.course_root / "release" / master.assignment / master.path.name
    editions = editions_in(released.read_text("utf-8", "replace")) if released.is_file() else []
    edition, term = editions[0] if editions else ("", "")
    return edition, int(term or 0)


def _path(master: Master) -> Path:
    return master.path.with_name(FILE)
