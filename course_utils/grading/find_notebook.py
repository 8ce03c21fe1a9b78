"""Find the notebook in a folder under `submitted/`, whatever it is called."""

from pathlib import Path

from ..course.errors import Unreadable
from ..course.folder import Course
from ..gradebook.fingerprints import handed_in, head
from ..intake.receipt import read_receipt
from ..intake.submission import SubmittedCell, check_assignment, read_cells
from ..recovery.rebuild import rebuild


def pick_notebook(
    course: Course, assignment: str, student: str
) -> tuple[list[SubmittedCell], tuple[str, ...]]:
    """Its cells, and what had to be repaired to get them."""
    folder = course.folder("submitted", student, assignment)
    if problem := read_receipt(folder).problem:
        raise Unreadable(problem)
    master, others = course.master(assignment), course.readable_masters()
    found: dict[Path, list[SubmittedCell]] = {}
    causes: dict[Path, str] = {}
    for path in handed_in(folder):
        try:
            cells = read_cells(head(path))
            check_assignment(cells, master, others)
            found[path] = cells
        except (Unreadable, OSError) as cause:
            causes[path] = f"{path.name}: {cause}"
    if not found:
        raise Unreadable(next(iter(causes.values()), "the folder holds no file (links are not followed)"))

    if len(found) > 1:  # copies that are untouched, or the same, leave no doubt
        work = {
            tuple(b.source for b in rebuild(master, cells).blocks if b.theirs): path
            for path, cells in found.items()
        }
        worked = [path for text, path in work.items() if text] or [*work.values()]
        if len(worked) > 1:
            names = " and ".join(path.name for path in worked)
            raise Unreadable(
                f"{names} hold different work; move all but one out of {folder.relative_to(course.root)}"
            )
        found = {worked[0]: found[worked[0]]}
    [(path, cells)] = found.items()
    repairs = [] if path.name == master.path.name else [f"The notebook was called {path.name}."]
    repairs += [f"Ignored {cause}." for other, cause in causes.items() if other.suffix == ".ipynb"]
    return cells, tuple(repairs)
