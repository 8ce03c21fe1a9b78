"""What a check says of the inside of a wrong function."""

import sys

import numpy as np
import pytest

from course_utils.student.checks.checker import assess
from course_utils.student.checks.forms import Number
from course_utils.student.checks.questions import Part, Question
from course_utils.student.checks.targets import Readable
from course_utils.student.checks.verdict import Outcome

prices = [5, 6]
START = 0


def told(function):
    """The total of a list, times a number. The second call is hidden."""
    part = Part("total", Number(), [Readable(6.0, 4), Readable(1554.0, 4)], calls=[[[1, 2], 2], [[777], 2]])
    [verdict] = assess(Question("total", "Total", 1, [part], []), (function,), clues=True)
    return verdict


def third(items):
    return items[2]


def test_an_unused_argument_and_the_notebooks_data_are_named():
    message = told(lambda values, times: np.sum(prices) * times + START).message
    assert "given `values`, which it never uses. It takes `prices` from elsewhere" in message


def test_an_argument_that_only_an_inner_scope_reads_is_used():
    assert "never uses" not in told(lambda values, times: sum(v + times for v in values)).message


def test_a_right_function_is_left_alone():
    verdict = told(lambda values, times: sum(values) * 2)
    assert (verdict.outcome, verdict.message, verdict.detail) == (Outcome.RIGHT, "", "")


def test_an_error_is_traced_to_its_line_and_into_a_helper():
    def total(values, times):
        return third(values) * times

    assert told(total).detail.endswith(
        "It stopped at `return third(values) * times`, where `values` was `[1, 2]`; `times` was `2`. "
        "That line led to `third`, and to its line `return items[2]`."
    )


def test_a_wrong_result_comes_with_its_working():
    def total(values, times):
        table, row, thing = np.ones((times, 3)), values * 4, object()
        return table.size + len(row) + bool(thing)

    tracer = sys.gettrace()
    assert told(total).detail.endswith(
        "When it ended, `table` had the shape `(2, 3)`; `row` was `[1, 2, 1, 2, 1, 2, …]` (8 items)."
    )
    assert sys.gettrace() is tracer


def test_a_hidden_call_is_never_looked_into():
    def total(values, times):
        first = values[0]
        return (first + values[-1]) * times

    verdict = told(total)
    assert verdict.outcome is Outcome.WRONG and "`first`" not in verdict.detail


@pytest.mark.parametrize(
    "function", [lambda values: values, lambda values, times: (yield values * times), max]
)
def test_a_function_whose_body_never_runs_has_no_working(function):
    verdict = told(function)
    assert verdict.credit == 0 and "\n" not in verdict.detail
