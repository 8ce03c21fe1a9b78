import pytest

from course_utils.student.checks.cell_runs import CellRun
from course_utils.student.checks.verdict import Outcome, Verdict

BLANK = Verdict("gap", Outcome.BLANK, "Replace the dots.")


@pytest.mark.parametrize(
    ("source", "advice"),
    [
        ("def gap(a):\n    return ...\n\n    # mine\n    return a", "Delete the line `return ...`"),
        ("gap = 2.24\ngap = ...", "Delete the line `gap = ...`"),
        ("Gap = 2.24", "Your cell sets `Gap`"),
        ("def gap(a):\n    return ...\n    # a note\n\nprint(gap(1))", "Replace the dots"),
        ("def gap(a):\n    b = a\n    return ...", "Replace the dots"),
        ("gap = ...", "Replace the dots"),
    ],
)
def test_an_attempt_that_seems_blank_is_told_why(source, advice):
    assert CellRun(source).if_attempted(BLANK, ["gap"]).message.startswith(advice)
