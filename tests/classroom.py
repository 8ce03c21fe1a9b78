"""A tiny course, and simulated students' notebooks and downloads for it."""

import json
import zipfile
from datetime import datetime

from course_utils.course.folder import Course
from course_utils.gradebook.standing import Item, Standing, Status
from course_utils.intake.receipt import read_receipt

LAB, PROJECT = "02_knn_classification", "06_project_milestone"


def notebook(answer="1", name="", student_id="", assignment=LAB):
    def cell(source, grade_id, **marks):
        metadata = {"nbgrader": {"grade_id": f"{grade_id}_{assignment[:2]}", "schema_version": 3, **marks}}
        return {"cell_type": "code", "source": source, "metadata": metadata, "outputs": []}

    cells = [
        cell(f'student_name = "{name}"\nstudent_id = "{student_id}"', "who"),
        cell(f"x{assignment[:2]} = {answer}", "answer", solution=True),
        cell(f"assert x{assignment[:2]} == 1", "test", grade=True, points=8),
    ]
    return json.dumps({"cells": cells, "metadata": {}, "nbformat": 4, "nbformat_minor": 4}, indent=1).encode()


def make_course(root, config=""):
    for assignment in (LAB, PROJECT):
        (root / "source" / assignment).mkdir(parents=True, exist_ok=True)
        (root / "source" / assignment / f"{assignment}.ipynb").write_bytes(notebook(assignment=assignment))
    (root / "nbgrader_config.py").write_text(f"c = get_config()\n{config}\n")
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


def standings(course, assignment):
    found = []
    for student, answer in answers(course, assignment).items():
        receipt = read_receipt(course.folder("submitted", student, assignment))
        score = float(answer) if answer[0].isdigit() else None
        status = Status.NEEDS_MARKING if score is None else Status.GRADED
        items = [Item("test", "", "", "", 8, score, False, answer, None)]
        if receipt.problem:
            status, items = Status.NEEDS_ATTENTION, []
        time = datetime.fromisoformat(receipt.submitted_at) if receipt.submitted_at else None
        name = receipt.name or student
        found.append(
            Standing(student, name, assignment, status, 8, receipt.problem, items, 0, time, receipt=receipt)
        )
    return found


def snapshot(root):
    return {
        path: (path.stat().st_mtime_ns, path.read_bytes())
        for path in root.rglob("*")
        if path.is_file() and path.name != ".course.lock"
    }
