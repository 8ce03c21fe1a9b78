"""Simulated students: one's notebook, or what an instructor would fetch from Canvas for a class of them."""

import csv
import zipfile
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..course.folder import Course
from ..course.master import Master
from .copier import copied, in_own_words
from .homework import id_of, name_of, released, worked

# With damage, these things befall one student in every CYCLE, by the student's number.
CYCLE = 24
RESUBMITS, LATE, CUT_SHORT, SENDS_PDF, ABSENT, COPIES = 3, 5, 8, 10, 12, 19
CANVAS_POINTS = 100


@dataclass(frozen=True)
class Download:
    """The three files that an instructor would fetch from Canvas."""

    zip: Path
    roster: Path
    gradebook: Path


def simulated_notebook(course: Course, assignment: str, seed: int, damage: bool = False) -> bytes:
    """Return one student's notebook, with right answers, mistakes and blanks.

    With `damage` the answers are the same, in a mistreated file.
    """
    return worked(released(course, assignment), course.master(assignment), seed, damage)


def simulated_download(
    course: Course, assignment: str, size: int, folder: Path, damage: bool = True
) -> Download:
    """Write the download for students 1 to `size` into `folder`.

    Without `damage`, each student hands in one sound notebook under its own name.
    """
    folder.mkdir(parents=True, exist_ok=True)
    download = Download(folder / "submissions.zip", folder / "roster.csv", folder / "canvas_gradebook.csv")
    master, release = course.master(assignment), released(course, assignment)
    numbers = range(1, size + 1)
    with zipfile.ZipFile(download.zip, "w") as archive:
        for number in numbers:
            late = "_LATE" if damage and number % CYCLE == LATE else ""
            owner = f"{name_of(number).replace(' ', '').lower()}{late}_{_canvas_id(number)}"
            for attempt, (name, content) in enumerate(_attempts(release, master, number, damage)):
                member = zipfile.ZipInfo(f"{owner}_{500_000 + 10 * number + attempt}_{name}")
                archive.writestr(member, content, zipfile.ZIP_DEFLATED)

    people = [[name_of(number), _canvas_id(number), id_of(number)] for number in numbers]
    _write_table(download.roster, [["name", "student_id"], *([name, own] for name, _, own in people)])
    heading = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", f"{assignment} (4321)"]
    points = ["    Points Possible", "", "", "", "", f"{CANVAS_POINTS:.2f}"]
    rows = [[*person, person[-1], "Simulated section", ""] for person in people]
    _write_table(download.gradebook, [heading, points, *rows])
    return download


def _attempts(release: bytes, master: Master, number: int, damage: bool) -> Iterator[tuple[str, bytes]]:
    """Yield the name and content of each file that one student uploads, the earliest first."""
    stem, notebook = master.path.stem, worked(release, master, number, damage)
    event = number % CYCLE if damage else None
    if event == COPIES - 1:
        notebook = in_own_words(notebook)
    elif event == COPIES:
        original = in_own_words(worked(release, master, number - 1, damage))
        notebook = copied(original, master, number - 1, number)
    if event == RESUBMITS:
        yield f"{stem}.ipynb", worked(release, master, number, damage, finished=0.5)
        yield f"{stem}-1.ipynb", notebook
    elif event == CUT_SHORT:
        yield f"{stem}.ipynb", notebook[: len(notebook) // 2]
    elif event == SENDS_PDF:
        yield f"{stem}.pdf", b"%PDF-1.4\n% Stands for a notebook that was printed, not downloaded.\n%%EOF\n"
    elif event != ABSENT:
        names = [f"{stem}.ipynb", f"Copy of {stem}.ipynb", f"{stem} (1).ipynb"]
        yield names[number % len(names) if damage else 0], notebook


def _canvas_id(number: int) -> str:
    return str(7000 + number)


def _write_table(path: Path, rows: Iterable[list[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
