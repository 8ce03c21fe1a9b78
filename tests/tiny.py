"""A small course for the grader's tests, and ways to fill in and damage its notebook."""

import io
import json
import logging
import os
import shutil
import subprocess
import sys
from contextlib import chdir, redirect_stderr, redirect_stdout, suppress
from functools import lru_cache
from pathlib import Path
from unittest import mock

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from course_utils import cli
from course_utils.course.folder import Course
from course_utils.course.master import Role
from course_utils.course.numbering import without_numbers
from course_utils.course.released_text import solved_source
from course_utils.course.storage import record_version
from course_utils.course.supporting_files import OWN_PACKAGES
from course_utils.exercises.key import Key
from course_utils.gradebook.final_standings import final_standings
from course_utils.gradebook.writing import open_gradebook
from course_utils.release.build import build_release
from tests.conftest import ROOT

NAME = "90_tiny"
PLAIN = "91_plain"
FULL = {"gap_test": 1, "length_test": 3, "pair_test": 2, "why": None}
NONE = {"gap_test": 0, "length_test": 0, "pair_test": 0, "why": 0}
HIDDEN_INPUT = "7919.25"

KEY = """
from scipy.spatial.distance import euclidean, sqeuclidean
from course_utils.exercises import *
from course_utils.exercises.shared import known
from course_utils.exercises.knn_week import KNN_WEEK as LESSON

NO_ROOT = known("no_root", sqeuclidean)
KEY = [
    Exercise("gap", 2, [Value("gap", Number(decimals=2), inputs=([0, 0], [1, 2]), oracle=euclidean,
                              mistakes=[NO_ROOT])], ["Pythagoras."]),
    Exercise("length", 2, [Function("length", Number(), public=[([0, 0], [3, 4])],
                                    hidden=[([7919.25, 2, 3], [7, 7, 9.5])], oracle=euclidean,
                                    mistakes=[NO_ROOT], from_scratch=True)], ["A loop."]),
    Exercise("pair", 2, [Value("total", Number(), oracle=lambda: 26),
                         Value("top", Number(), oracle=lambda: 17)], ["Add."]),
    Written("why", 1, ["2 points: says that far rows are less alike."]),
]
"""


def marks(grade_id, grade=False, solution=False, locked=False, **more):
    flags = {"grade": grade, "solution": solution, "locked": locked, "task": False}
    return {"nbgrader": {"grade_id": grade_id, "schema_version": 3, **flags, **more}}


def answer(name, solution, before="", indent=""):
    lines = [indent + line for line in ["### BEGIN SOLUTION", *solution.splitlines(), "### END SOLUTION"]]
    return new_code_cell(before + "\n".join(lines), metadata=marks(name, solution=True))


def checks(name, points, visible, hidden):
    source = f"{visible}\n### BEGIN HIDDEN TESTS\n{hidden}\n### END HIDDEN TESTS"
    return new_code_cell(source, metadata=marks(f"{name}_test", grade=True, locked=True, points=points))


def exercise(name, points, names, *solution):
    call = f'("{name}", {names})'
    prompt = new_markdown_cell(f"### Exercise: {name}\n\nSet `{names}`.")
    return [prompt, answer(name, *solution), checks(name, points, f"check{call}", f"grade{call}")]


def tiny_cells():
    setup = f'from course_utils.notebook import connect\n\ncheck, hint, progress, grade = connect("{NAME}")'
    essay = "### BEGIN SOLUTION\nRows that lie far apart have less in common.\n### END SOLUTION"
    return [
        new_markdown_cell("# Tiny"),
        new_code_cell(setup, metadata=marks("setup", locked=True)),
        new_code_cell('student_name = ""\nstudent_id = ""', metadata=marks("identity")),
        new_code_cell("import math\n\nimport pandas as pd"),
        new_markdown_cell("## 1. Distance"),
        new_code_cell("shown = 5\nopen('demo-ran', 'w').close()", metadata={"tags": ["demo"]}),
        *exercise("gap", 1, "gap", "gap = math.sqrt(5)"),
        *exercise("length", 3, "length", "return math.dist(a, b)", "def length(a, b):\n", "    "),
        new_code_cell("values = [4, 5, 17]", metadata=marks("values", locked=True)),
        *exercise("pair", 2, "total, top", "total = sum(values)\ntop = max(values)"),
        new_code_cell("print('from the example')", metadata={"tags": ["own-data"]}),
        new_markdown_cell("### Written answer: why?"),
        new_markdown_cell(essay, metadata=marks("why", grade=True, solution=True, points=2)),
        new_markdown_cell("## Hand in"),
    ]


def plain_cells():
    return [
        new_markdown_cell("# An instructor's own notebook"),
        answer("double", "return 2 * x", "def double(x):\n", "    "),
        checks("double", 2, "assert double(1) == 2", "assert double(4321) == 8642"),
        new_markdown_cell("Count the words in `words.txt`."),
        answer("size", "size = len(open('words.txt').read().split())"),
        checks("size", 2, "assert size > 0", "2.0 if size == 3 else 0.5"),
    ]


def write_master(root, name, cells):
    (root / "source" / name).mkdir(parents=True, exist_ok=True)
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), root / "source" / name / f"{name}.ipynb")


def make_course(root, settings=""):
    write_master(root, NAME, tiny_cells())
    write_master(root, PLAIN, plain_cells())
    (root / "source" / PLAIN / "words.txt").write_text("one two three")
    (root / "exercises").mkdir()
    (root / "exercises" / f"{NAME}.py").write_text(KEY)
    (root / "nbgrader_config.py").write_text((ROOT / "nbgrader_config.py").read_text() + settings)
    record_version(root)
    return Course(root)


def _own_code(course):
    return tuple(path.read_bytes() for name in OWN_PACKAGES for path in course.root.glob(f"{name}/**/*.py"))


@lru_cache(maxsize=8)
def _released(master, own_code):
    """Built again only for another master, or after an edit to a key or a helper."""
    return nbformat.writes(build_release(Key(master)))


class Work:
    """A student's notebook. Every edit returns it, so edits chain."""

    def __init__(self, course, name=NAME, solved=True):
        self.name, master = name, course.master(name)
        self.notebook = json.loads(_released(master, _own_code(course)))
        self.cells = self.notebook["cells"]
        for cell in self.cells:
            cell["source"] = "".join(cell["source"])
        self.stubs = {cell["id"]: cell["source"] for cell in self.cells}
        for cell in master.cells:
            if solved and cell.role in (Role.ANSWER, Role.WRITTEN):
                self.set(cell.id, self.stubs[cell.id].splitlines()[0] + "\n" + solved_source(cell))

    def at(self, name):
        """By id, or by how the cell's text starts."""
        ids = [cell.get("id") for cell in self.cells]
        if name in ids:
            return ids.index(name)
        return next(at for at, c in enumerate(self.cells) if without_numbers(c["source"]).startswith(name))

    def __getitem__(self, name):
        return self.cells[self.at(name)]

    def set(self, name, source):
        self[name]["source"] = source
        return self

    def signed(self, student_id):
        """Questions on a student's own numbers show none until this is done."""
        return self.set("identity", self["identity"]["source"].replace('_id = ""', f'_id = "{student_id}"'))

    def blank(self, name):
        return self.set(name, self.stubs[name])

    def above(self, name, lines):
        return self.set(name, f"{lines}\n{self[name]['source']}")

    def below(self, name, lines):
        return self.set(name, f"{self[name]['source']}\n{lines}")

    def add(self, after, source, kind="code"):
        cell = new_code_cell(source) if kind == "code" else new_markdown_cell(source)
        self.cells.insert(self.at(after) + 1, cell)
        return self

    def copy(self, name, source=None, after=None):
        twin = {**self[name], "id": f"{name}-copy", "source": source or self[name]["source"]}
        self.cells.insert(self.at(after or name) + 1, twin)
        return self

    def delete(self, *names):
        for name in names:
            del self.cells[self.at(name)]
        return self

    def move(self, name, after):
        cell = self.cells.pop(self.at(name))
        self.cells.insert(self.at(after) + 1, cell)
        return self

    def retype(self, name, kind):
        self[name]["cell_type"] = kind
        return self

    def saved_by_colab(self):
        self.notebook["nbformat_minor"] = 0
        self.notebook["metadata"]["widgets"] = {"application/vnd.jupyter.widget-state+json": {"a": {}}}
        for cell in self.cells:
            cell["metadata"]["id"] = cell.pop("id", "new")
            cell["source"] = "\n".join(line.rstrip() for line in cell["source"].splitlines())
        badge = '<a href="https://colab.research.google.com/github/a/b" target="_parent"><img src="x"/></a>'
        self.cells.insert(0, {"cell_type": "markdown", "metadata": {"id": "view-in-github"}, "source": badge})
        return self

    def stripped(self, markers=False):
        for cell in self.cells:
            cell["metadata"] = {}
            cell.pop("id", None)
            if markers:
                lines = cell["source"].splitlines()
                cell["source"] = "\n".join(line for line in lines if "Your answer:" not in line)
        return self

    def __bytes__(self):
        return json.dumps(self.notebook).encode()


def hand_in(course, student, content, file_name=None, assignment=None):
    assignment = assignment or getattr(content, "name", NAME)
    folder = course.folder("submitted", student, assignment)
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    path = folder / (file_name or f"{assignment}.ipynb")
    path.write_bytes(bytes(content))
    return path


def standing_of(course, student, assignment=NAME):
    return next(one for one in final_standings(Course(course.root), assignment) if one.student_id == student)


def mark(course, student, cell, score, comment=None, assignment=NAME):
    """What Formgrader does when a marker types a score."""
    with open_gradebook(course) as gradebook:
        grade = gradebook.find_grade(cell, assignment, assignment, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            gradebook.find_comment(cell, assignment, assignment, student).manual_comment = comment
        gradebook.db.commit()


def auto_scores(course, assignment=NAME):
    with open_gradebook(course) as gradebook:
        return {
            handed.student_id: {grade.name: grade.auto_score for grade in handed.notebooks[0].grades}
            for handed in gradebook.assignment_submissions(assignment)
        }


def environment():
    return {**os.environ, "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])}


def command(folder, *words, ok=True):
    done = subprocess.run(words, cwd=folder, env=environment(), capture_output=True, text=True)
    assert (done.returncode == 0) == ok, done.stdout + done.stderr
    return done.stdout + done.stderr


def command_here(folder, program, *words, ok=True):
    """`command` for `course` and `nbgrader`, without the seconds that a new Python spends on imports."""
    said, status = io.StringIO(), 0
    with (
        chdir(folder),
        mock.patch.dict(os.environ, environment()),
        redirect_stdout(said),
        redirect_stderr(said),
    ):
        try:
            {"course": cli.main, "nbgrader": _nbgrader}[program](list(words))
        except SystemExit as stop:
            status = stop.code
    assert (not status) == ok, said.getvalue()
    return said.getvalue()


def _nbgrader(words):
    from jupyter_core.application import NoStart
    from nbgrader.apps.nbgraderapp import NbGraderApp
    from nbgrader.validator import Validator

    app = NbGraderApp.instance()
    # It would keep its hook for errors, and the streams that it found when it was imported.
    with mock.patch.object(sys, "excepthook"), mock.patch.object(Validator, "stream", sys.stdout):
        try:
            app.initialize(words)
            app.init_logging(logging.StreamHandler, [sys.stderr], color=False, subapps=True)
            with suppress(NoStart):  # how it ends after a subcommand
                app.start()
        finally:
            app.reset()
