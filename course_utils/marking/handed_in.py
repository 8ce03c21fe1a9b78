"""What the page needs from the notebook itself: the outputs that were saved, and the name that was typed."""

from collections.abc import Callable
from typing import Any

from ..course.errors import Unreadable
from ..course.folder import Course
from ..course.master import Master, Role
from ..grading.harmless_output import saved_outputs
from ..intake.find_notebook import pick_notebook
from ..intake.submission import SubmittedCell, identity
from ..recovery.rebuild import rebuild
from .hide_names import Known


def cells_of(course: Course, assignment: str, student: str) -> list[SubmittedCell]:
    try:
        return pick_notebook(course, assignment, student)[0]
    except Unreadable:
        return []


def typed_identity(cells: list[SubmittedCell]) -> Known:
    name, typed_id = identity(cells)
    return Known(frozenset([name]), frozenset(typed_id.replace(",", " ").split()))


def has_saved_outputs(master: Master) -> bool:
    return any(cell.role is Role.OWN_DATA for cell in master.cells)


def outputs_in(
    course: Course, master: Master, cells: list[SubmittedCell], hide: Callable[[str], str]
) -> list[dict[str, Any]]:
    """Only what the student saved: the grader's own run may show a hidden input."""
    found, at, title = [], 0, ""
    for block in rebuild(master, cells).blocks if cells and has_saved_outputs(master) else []:
        if block.slot:
            at, title = master.cells.index(block.slot), block.slot.section
        if block.role is Role.OWN_DATA or block.saved_outputs:
            parts = [
                {"text": hide(output["text"])} if "text" in output else {"png": output["data"]["image/png"]}
                for output in saved_outputs(block.saved_outputs, course.limits.output_kb * 1000)
            ]
            found.append({"at": at, "title": title, "parts": parts})
    return found
