"""From version 1 to version 2."""

import json
import re
from dataclasses import replace

from ..course.folder import Course
from ..course.master import Master, key_file
from ..course.storage import digest_of_all
from .editor import Editor, with_moved_imports

MOVED = {
    "student.cards": "student.checks.cards",
    "student.checker": "student.checks.checker",
    "student.class_plots": "student.knn.class_plots",
    "student.data": "student.knn.classified_data",
    "student.delimited": "student.tables.delimited",
    "student.diagnoses": "student.checks.diagnoses",
    "student.drills": "student.knn.drills",
    "student.first_aid": "student.checks.cell_errors",
    "student.flowers": "student.knn.flowers",
    "student.forms": "student.checks.forms",
    "student.judge": "student.checks.judge",
    "student.kept_rows": "student.knn.kept_rows",
    "student.marker": "student.checks.answer_line",
    "student.milestone.advice": "student.knn.milestone.advice",
    "student.milestone.cells": "student.tables.column_types",
    "student.milestone.elbow": "student.knn.milestone.elbow",
    "student.milestone.files": "student.tables.sheets",
    "student.milestone.forms": "student.knn.milestone.forms",
    "student.milestone.guard": "student.knn.milestone.guard",
    "student.milestone.loader": "student.tables.loader",
    "student.milestone.opening": "student.knn.milestone.opening",
    "student.milestone.pictures": "student.knn.milestone.pictures",
    "student.milestone.pieces": "student.knn.milestone.pieces",
    "student.milestone.project": "student.knn.milestone.project",
    "student.milestone.repairs": "student.knn.milestone.repairs",
    "student.milestone.results": "student.knn.milestone.results_file",
    "student.milestone.words": "student.tables.messages",
    "student.observe": "student.checks.observe",
    "student.palette": "student.widgets.palette",
    "student.plain": "student.checks.json_values",
    "student.problems": "student.knn.drill_problems",
    "student.released": "student.checks.released",
    "student.sheet": "student.checks.questions",
    "student.sketches": "student.knn.sketches",
    "student.split_form": "student.knn.split_form",
    "student.targets": "student.checks.targets",
    "student.tumours": "student.knn.tumours",
    "student.verdict": "student.checks.verdict",
    "student.widgets.condensing": "student.knn.widgets.condensing",
    "student.widgets.drawing": "student.widgets.chart",
    "student.widgets.elbow": "student.knn.widgets.elbow",
    "student.widgets.neighbours": "student.knn.widgets.neighbours",
    "student.widgets.playground": "student.knn.widgets.playground",
    "student.widgets.regions": "student.knn.widgets.regions",
    "student.widgets.scaling": "student.knn.widgets.scaling",
    "student.workbench": "student.knn.from_scratch",
    "student.widgets.controls.Panel": "student.widgets.panel.Panel",
    "student.palette.MARKERS": "student.widgets.palette.SHAPES",
    "student.diagnoses.MISTAKES": "student.knn.mistakes.MISTAKES",
    "exercises.known": "exercises.shared.known",
    "exercises.declare.known": "exercises.shared.known",
    "exercises.OBJECTIVES": "exercises.knn_week.OBJECTIVES",
    "exercises.declare.OBJECTIVES": "exercises.knn_week.OBJECTIVES",
}
_IMPORT_OF_ALL = re.compile(r"(?m)^([ \t]*)from course_utils\.exercises import \*")
_LESSON = """

# The objectives, Classified Data, and that a model is checked by its K.
from course_utils.exercises.knn_week import KNN_WEEK  # noqa: E402

LESSON = KNN_WEEK
"""
_LEFT_BY_THE_MILESTONE = "knn_results*.json"


def upgrade_lesson(course: Course, editor: Editor) -> None:
    """Rewrite imports, and state in each key and master what version 1 took for granted."""
    for master in course.readable_masters():
        content, key = master.path.read_bytes(), key_file(master)
        if key.is_file():
            editor.rewrite_module(key, with_lesson)
        elif not master.has_key and re.search(rb"(?i)classified(%20|[ _+-])?data", content):
            editor.write(key, f"KEY = []{_LESSON}".encode())  # every notebook was given Classified Data
        if b"knn_results" in content:
            notebook = json.loads(content)
            notebook["metadata"].setdefault("course", {}).setdefault("writes", [_LEFT_BY_THE_MILESTONE])
            editor.write_notebook(master.path, notebook)
    editor.rewrite_all_code(upgraded_code)


def with_lesson(key: str) -> str:
    """Return a key's code with a LESSON, which was always this week's."""
    return key if re.search(r"(?m)^LESSON\b", key) else key.rstrip() + _LESSON


def upgraded_code(code: str) -> str:
    """Return code with its imports rewritten, and with the names that `import *` no longer brings."""
    for name in ("OBJECTIVES", "known"):
        if re.search(rf"\b{name}[(\[.]", code) and not re.search(rf"import {name}\b", code):
            code = _IMPORT_OF_ALL.sub(rf"\g<0>\n\1from course_utils.exercises import {name}", code)
    return with_moved_imports(code, MOVED)


def digest_of_tests(master: Master) -> str:
    """Return what version 1 put in a stamp for this master, its key and its files."""
    fields = ("id", "role", "cell_type", "source", "points", "locked", "section", "title")
    cells = [", ".join(f"{name}={getattr(cell, name)!r}" for name in fields) for cell in master.as_written]
    listed = ", ".join(f"Cell({cell})" for cell in cells)
    as_tuple = f"({listed},)" if len(cells) == 1 else f"({listed})"
    text = "\n".join(cell.source for cell in master.as_written)
    files = replace(master, writes=[_LEFT_BY_THE_MILESTONE]).files_named_in(text)
    if master.has_key and key_file(master).is_file():
        files.insert(0, key_file(master))
    return digest_of_all([as_tuple, *(path.read_bytes() for path in files)])
