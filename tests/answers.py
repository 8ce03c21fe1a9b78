"""Hand answers to the real keys, and run a master's cells without a kernel."""

import warnings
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
    matplotlib.use("Agg")
    namespace = {}
    for cell in key_of(name).master.cells:
        if cell.cell_type == "code" and cell.role is not Role.TEST:
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
                exec(cell.source, namespace)
            pyplot.close("all")
    return namespace
