"""Make the students' notebook from a master, and put it through every check."""

import logging
from concurrent.futures import ThreadPoolExecutor

import nbformat
from nbformat import NotebookNode
from nbgrader.preprocessors import ComputeChecksums

from ..course.drawn_numbers import Drawn
from ..course.folder import Course
from ..course.locked_master import locked_master
from ..course.master import Master, Role
from ..course.released_text import released_source
from ..exercises.key import Key
from ..grading.grader import Grader
from ..grading.self_test import keep_grader, kept_grader, require_full_marks, require_no_marks_for_blank
from ..sandbox.launcher import Launcher
from .audit import audit, require_no_leak
from .pack import packed_setup
from .rehearse import rehearse, require_solved_for_everyone

COLAB = "https://colab.research.google.com"
UPLOAD = (
    f"**To open this notebook in Colab:** go to [colab.research.google.com]({COLAB}), choose "
    "*File → Upload notebook* and pick this file. **In JupyterLab:** drag the file into the file list "
    "and double-click it."
)
BADGE = (
    f"[![Open in Colab]({COLAB}/assets/colab-badge.svg)]({COLAB}/github/{{path}})\n\n"
    "In Colab, first choose *File → Save a copy in Drive*, or your work will not be kept."
)


def checked_build(
    course: Course, master: Master, badge: str, launcher: Launcher
) -> tuple[bytes, dict[str, Drawn]]:
    """Return the students' notebook and the own numbers drawn for it, once every check has passed.

    `badge` is the `colab_folder` of `build_release`. The tested grader is cached for grading.
    """
    kept = kept_grader(course, master.assignment)
    key = Key(master)
    audit(key)
    grader = Grader.of(key, launcher, course.limits)
    notebook = build_release(key, badge)
    require_no_leak(key, notebook)
    with ThreadPoolExecutor(1) as beside:
        rehearsal = beside.submit(rehearse, grader, notebook)
        require_full_marks(grader)
        require_no_marks_for_blank(grader)
        require_solved_for_everyone(grader)
        rehearsal.result()
    keep_grader(grader, kept)
    content = f"{nbformat.writes(notebook)}\n".encode(errors="replace")
    return content, {name: own.drawn for name, own in key.own.items()}


def build_release(key: Key, colab_folder: str = "") -> NotebookNode:
    """Return the students' notebook, unchecked.

    `colab_folder` is where the published tree will be, as `owner/repo/blob/branch`.
    """
    master = key.master
    notebook = locked_master(master)
    code = [released_source(master, cell) for cell in master.cells if cell.cell_type == "code"]
    for cell, node in zip(master.cells, notebook.cells, strict=True):
        node.source = released_source(master, cell)
        if cell.role is Role.SETUP:
            node.source = packed_setup(key, node.source, code)
            node.metadata.update(cellView="form", jupyter={"source_hidden": True})
        elif cell.role in (Role.ANSWER, Role.WRITTEN):
            node.pop("attachments", None)
    path = f"{colab_folder}/{master.assignment}/{master.path.name}"
    opening = BADGE.format(path=path) if colab_folder else UPLOAD
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(opening, id="opening", metadata={"id": "opening"}))
    # With nbgrader's own log, a line for each cell would bury the result in Formgrader's dialog.
    return ComputeChecksums(log=logging.getLogger(__name__)).preprocess(notebook, {})[0]
