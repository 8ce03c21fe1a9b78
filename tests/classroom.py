"""A tiny course, simulated students' notebooks and downloads for it, and the fixtures that use them."""

import json
import tempfile
import zipfile
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest
from sqlalchemy.orm import Session

from course_utils.course.folder import Course
from course_utils.course.storage import record_version
from course_utils.gradebook.grader_record import Record, Scored
from course_utils.gradebook.lateness import submitted_at
from course_utils.gradebook.stamps import Stamper
from course_utils.gradebook.writing import Writer, open_gradebook
from course_utils.intake.collect import collect
from course_utils.intake.ledger import read_receipt

LAB, PROJECT = "02_knn_classification", "06_project_milestone"
ROSTER = "student_id,name,team\n1,Ada King,Team 1\n2,Bob Wu,team 1\n3,Cy Ode,Team 2\n4,Di Roy,\n"


def notebook(answer="1", name="", student_id="", assignment=LAB):
    def cell(source, grade_id, **marks):
        marks = dict.fromkeys(["grade", "solution", "locked"], False) | marks
        metadata = {"nbgrader": {"grade_id": f"{grade_id}_{assignment[:2]}", "schema_version": 3, **marks}}
        return {
            "cell_type": "code",
            "source": source,
            "metadata": metadata,
            "outputs": [],
            "execution_count": None,
        }

    cells = [
        cell(f'student_name = "{name}"\nstudent_id = "{student_id}"', "who"),
        cell(f"x{assignment[:2]} = {answer}", "answer", solution=True),
        cell(f"assert x{assignment[:2]} == 1", "test", grade=True, points=8),
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def project(answer, *who):
    return notebook(answer, *who, assignment=PROJECT)


def make_course(root, config=""):
    for assignment in (LAB, PROJECT):
        (root / "source" / assignment).mkdir(parents=True, exist_ok=True)
        (root / "source" / assignment / f"{assignment}.ipynb").write_bytes(notebook(assignment=assignment))
    (root / "nbgrader_config.py").write_text(f"c = get_config()\n{config}\n")
    record_version(root)
    return Course(root)


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def answers(course, assignment=LAB):
    """What would be graded for each student: their answer, or the problem."""
    found = {}
    for student in course.students(assignment):
        folder = course.folder("submitted", student, assignment)
        found[student] = read_receipt(folder).problem
        if not found[student]:
            cells = json.loads((folder / f"{assignment}.ipynb").read_bytes())["cells"]
            found[student] = cells[1]["source"].partition(" = ")[2]
    return found


def give_mark(gradebook, master, student, item, score, comment=""):
    """Save a score and a comment as Formgrader does. A score of None is its Resolve button."""
    where = (master.path.stem, master.assignment, student)
    grade = gradebook.find_grade(item.id, *where)
    grade.manual_score, grade.needs_manual_grade = score, score is None and grade.auto_score is None
    if comment:
        gradebook.find_comment(item.commented[0], *where).manual_comment = comment
    gradebook.db.commit()


@cache
def empty_gradebook():
    """Starting one runs alembic, which takes a second."""
    with tempfile.TemporaryDirectory() as folder:
        with open_gradebook(make_course(Path(folder))):
            pass
        return Path(folder, "gradebook.db").read_bytes()


def store(course, records, assignment=LAB):
    """Write each student's record as the grader would."""
    if not (file := course.root / "gradebook.db").exists():
        file.write_bytes(empty_gradebook())
    with open_gradebook(course) as gradebook:
        writer, stamper = Writer(gradebook, course.master(assignment)), Stamper(course, assignment)
        for student, record in records.items():
            folder = course.folder("submitted", student, assignment)
            receipt = read_receipt(folder)
            writer.write(student, stamper.whole(student), record, receipt, submitted_at(folder, receipt))


def record_of(answer, assignment=LAB, **changes):
    """An answer that is a number is the score out of 8; any other awaits marking."""
    test, cell, score = (
        f"test_{assignment[:2]}",
        f"answer_{assignment[:2]}",
        answer if answer.isdigit() else None,
    )
    scored = Scored(test, "", "", "", 8, False, answer, answer, [cell], score and float(score))
    return Record([replace(scored, **changes)])


def grade(course, assignment=LAB):
    records = {}
    for student, answer in answers(course, assignment).items():
        problem = read_receipt(course.folder("submitted", student, assignment)).problem
        records[student] = Record(problem=problem) if problem else record_of(answer, assignment)
    store(course, records, assignment)


def snapshot(root):
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes())
        for path in root.rglob("*")
        if path.is_file() and path.name != ".course.lock"
    }


class Killed(BaseException):
    pass


@contextmanager
def killed_at(write):
    """Nothing is written from that write on, as after a real kill."""
    writes = iter(range(write))

    def mortal(real):
        def call(*arguments, **options):
            if next(writes, None) is None:
                raise Killed
            return real(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch, suppress(Killed):
        for owner, name in ((Path, "replace"), (Path, "unlink"), (Session, "commit")):
            patch.setattr(owner, name, mortal(getattr(owner, name)))
        yield


@pytest.fixture
def course(tmp_path):
    return make_course(tmp_path / "course")


@pytest.fixture
def marked():
    """In a test that uses this, whatever `hand_in` collects is also scored in the gradebook."""


@pytest.fixture
def hand_in(course, tmp_path, request):
    """Collect a zip of these files; returns each file's entry by name."""

    def run(files, assignment=LAB):
        found = collect(course, assignment, zipped(tmp_path / "download.zip", files))
        assert len(found) >= len(files)
        if "marked" in request.fixturenames:
            grade(course, assignment)
        return {entry.file: entry for entry in found}

    return run
