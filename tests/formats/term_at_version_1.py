"""Run by version 1's own code: make a course, edit an exercise, and grade and mark all six notebooks.

Usage: python term_at_version_1.py FOLDER
"""

import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path


def old(module, name):
    return getattr(import_module(f"course_utils.{module}"), name)


def edit(path, before, after):
    assert before in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(before, after, 1), "utf-8")


root = Path(sys.argv[1])
old("scaffold", "init_course")(root)
edit(root / "source/03_nearest_neighbors/03_nearest_neighbors.ipynb", '"points": 1,', '"points": 5,')
edit(root / "exercises/03_nearest_neighbors.py", "has not seen any flowers yet", "has met no flowers")
course = old("course", "Course")(root)

# One warm parent serves all six, as starting one takes longer than the grading.
with closing(old("grading.launchers", "launcher_for")(course, True)) as launcher:
    for name in course.assignments:
        download = old("demo.students", "simulated_download")(course, name, 4, root.parent / name)
        old("lms.collect", "collect")(course, name, download.zip)
        stamper = old("stamps", "Stamper")(course, name)
        stamps = {student: stamper.whole(student) for student in course.students(name)}
        old("grading.workers", "grade_and_store")(course, name, stamps, launcher, old("progress", "silent"))

with old("grading.gradebook", "open_gradebook")(course) as gradebook:
    for name in course.assignments:
        for number, handed in enumerate(gradebook.assignment_submissions(name)):
            for grade in handed.notebooks[0].grades:
                overruled = number == 0 and grade.auto_score == grade.max_score == 2
                if grade.needs_manual_grade or overruled:
                    grade.manual_score, grade.needs_manual_grade = 0.5 * number, False
    gradebook.db.commit()
old("lms.export", "export_plain")(course, course.assignments, root.parent / "before.csv")
