"""Hand answers to the real keys, and run a master's cells without a kernel."""

import warnings
from contextlib import chdir
from functools import cache

import matplotlib
from matplotlib import pyplot

from course_utils.course.master import Role, read_master
from course_utils.exercises.key import Key
from course_utils.student.checks.checker import assess
from tests.conftest import ROOT

NAMES = sorted(path.parent.name for path in ROOT.glob("source/*/*.ipynb"))


@cache
def key_of(name):
    return Key(read_master(ROOT / "source" / name))


def verdicts(name, exercise, *answers, hidden=True):
    return assess(key_of(name).question(exercise, hidden=hidden), answers)


def run_master(name):
    """The names that the master's code leaves behind. Files that it saves go to the working folder."""
    return _run(name, lambda cell: cell.source if cell.role is not Role.TEST else "")


@cache
def solutions(name):
    """The same from the set-up, given and answer cells alone, on the stand-in data. Do not change them."""
    with chdir(ROOT):
        return _run(
            name, lambda cell: cell.source if cell.role in (Role.SETUP, Role.GIVEN, Role.ANSWER) else ""
        )


def _run(name, source_of):
    matplotlib.use("Agg")
    namespace = {}
    for cell in key_of(name).master.cells:
        if cell.cell_type == "code":
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
                exec(source_of(cell), namespace)
            pyplot.close("all")
    return namespace
