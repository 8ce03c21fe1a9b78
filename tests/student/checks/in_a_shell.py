"""Run as a script, by any Python: sessions of cells come in as JSON, and each one's last card goes out."""

import contextlib
import io
import json
import math
import sys

from IPython.core.interactiveshell import InteractiveShell

from course_utils.student.checks import cell_errors, cell_runs, checker
from course_utils.student.checks.checker import Released
from course_utils.student.checks.forms import Number
from course_utils.student.checks.questions import Part, Question
from course_utils.student.checks.targets import Readable, seal


def value(name, right):
    return Part(name, Number(), [seal(right, 4, "salt")])


GAP = Part("gap", Number(), [Readable(math.hypot(3, 4), 4)], calls=[[[0, 0], [3, 4]]], from_scratch=True)
QUESTIONS = [
    Question("one", "First", 1, [value("distance_to_a", 49.0)], ["A nudge."]),
    Question("two", "Second", 1, [value("low", 1.0), value("high", 2.0)], []),
    Question("own", "Third", 1, [GAP], []),
]

if __name__ == "__main__":
    shell, cards, last = InteractiveShell.instance(), [], []
    checker.display = cell_errors.display = cards.append
    for cells in json.load(sys.stdin):
        shell.reset()
        cell_runs.runs.clear()
        cards[:] = ["no card"]
        tools = Released(QUESTIONS, {}, {}).connect("")
        shell.user_ns.update(zip(("check", "hint", "progress"), tools, strict=False))
        with contextlib.redirect_stdout(io.StringIO()):
            for cell in cells:
                shell.run_cell(cell)
        last.append(str(cards[-1]))
    print(json.dumps(last))
