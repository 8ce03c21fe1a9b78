"""What a student waits for in each released notebook, and what setting a course up takes.

python benchmarks/notebooks.py
"""

import argparse
import os
import tempfile
import time
from datetime import datetime
from pathlib import Path
from statistics import median

import nbformat
from nbclient import NotebookClient
from timing import heading, row, run

from course_utils.course.folder import Course
from course_utils.course.master import Role
from course_utils.course.released_text import solved_source


def run_all(course: Course, name: str, imports_first: bool) -> dict[str, float]:
    """Seconds for each cell of the solved notebook in a real kernel, and for all of it."""
    master = course.master(name)
    notebook = nbformat.read(course.folder("release", name, master.path.name), as_version=4)
    solved = {cell.id: solved_source(cell) for cell in master.cells if cell.role is Role.ANSWER}
    for cell in notebook.cells:  # own numbers need an ID
        cell.source = solved.get(cell.id, cell.source).replace('student_id = ""', 'student_id = "sim001"')
    if imports_first:  # what the set-up cell then takes is its own cost
        imports = "import ipywidgets, matplotlib.pyplot, pandas, seaborn, sklearn.datasets, sklearn.neighbors"
        notebook.cells.insert(0, nbformat.v4.new_code_cell(imports))
    with tempfile.TemporaryDirectory() as empty:
        start = time.perf_counter()
        NotebookClient(notebook, resources={"metadata": {"path": empty}}).execute()
        seconds = {"all": time.perf_counter() - start}
    for cell in notebook.cells:
        if times := cell.metadata.get("execution"):
            begin, end = (
                datetime.fromisoformat(times[f"iopub.status.{state}"]) for state in ("busy", "idle")
            )
            seconds[cell.id] = (end - begin).total_seconds()
    return seconds


def main(repeats: int) -> None:
    os.environ.setdefault("COURSE_DATA", "absent")
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        heading("Command", "Wall, s")
        row(
            "`course --help`", f"{median(run(folder, ['course', '--help']).wall for _ in range(repeats)):.2f}"
        )
        for words in (["init", "."], ["release", "02"], ["release"], ["demo"]):
            row(f"`course {' '.join(words)}`", f"{run(folder, ['course', *words]).wall:.2f}")

        course = Course(folder)
        heading("Notebook", "Run all, s", "Set-up cell after the imports, ms", "Slowest check, ms")
        for name in course.assignments:
            whole = run_all(course, name, imports_first=False)["all"]
            runs = [run_all(course, name, imports_first=True) for _ in range(repeats)]
            cells = runs[0].keys() & runs[-1].keys()
            typical = {cell: 1000 * median(seconds[cell] for seconds in runs) for cell in cells}
            slowest = max(typical[cell.id] for cell in course.master(name).tests.values())
            row(f"`{name}`", f"{whole:.1f}", f"{typical['setup']:.0f}", f"{slowest:.0f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    main(parser.parse_args().runs)
