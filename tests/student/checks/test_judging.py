"""Judging gives a verdict on anything at all, and marks only for a right result."""

import math
import sys
import warnings
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.student.checks.forms import Label, Labels, Model, Number, Numbers, Several, Table
from course_utils.student.checks.judge import points_earned
from course_utils.student.checks.questions import Part, Question, Rival
from course_utils.student.checks.targets import Readable, seal
from course_utils.student.checks.verdict import Outcome, Verdict, verdict_card
from tests.student.checks.parts import function_part, verdict

RIGHT = [
    (Number(), 61.8034),
    (Numbers(), [61.8034, 27.1828]),
    (Table(), [[61.8034], [27.1828]]),
    (Label(), "wombat"),
    (Labels(ordered=False), ["numbat", "wombat"]),
    (Model(), [["KNeighborsClassifier", "3", 4.0, 4.0, 4.0]]),
    (Several((Number(), Label())), [61.8034, "wombat"]),
]
TOTAL = function_part(Number(), sum, ([1, 2],), ([3, 4, 5],), ([10],), public=2)


def always_equal(base):
    """An instance that equals everything, and stays itself through any conversion."""
    stays = ["__str__", "__getitem__", "__float__", "__int__", "strip", "lower", "removeprefix"]
    methods = dict.fromkeys(stays, lambda self, *_: self)
    methods |= {"__eq__": lambda *_: True, "__ne__": lambda *_: False, "__hash__": lambda _: 0}
    return type("Agreeable", (base,), methods)()


class Unreadable(list):
    def __iter__(self):
        raise RuntimeError("no")


class Unprintable(Exception):
    def __str__(self):
        raise RuntimeError("no")


def recursive():
    loop = []
    loop += [loop, loop]
    return loop


def raising(error):
    def function(*arguments):
        raise error

    return function


ODD = [
    *[math.nan, math.inf, -math.inf, 1e308, 10**4000, -(10**400), Fraction(10**400), Decimal("sNaN"), 1j],
    *["\ud800", "x" * 10**6, b"bytes", pd.NA, pd.NaT, np.datetime64("2020"), object(), int, np, None, ...],
    *[[[1], [2, 3]], [[[[1]]], 2], [[]], {}, {1: {2: 3}}, {"kind": "model"}, {1, "a"}, np.empty((0, 3))],
    *[recursive(), Unreadable([1]), iter([1]), np.ma.masked, pd.DataFrame(), np.zeros(2, "i4,f4")],
    *map(always_equal, (object, str, float, int, list, dict)),
]
ANYTHING = st.recursive(
    st.integers(0, len(ODD) - 1).map(ODD.__getitem__) | st.floats() | st.integers() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.tuples(inner, inner) | st.dictionaries(st.text(), inner),
    max_leaves=6,
)


def assert_earns_nothing_and_can_be_shown(part, answer):
    found = verdict(part, answer)
    assert found.credit == 0 and found.message
    assert verdict_card([found])._repr_html_().encode()


def assert_wrong_in_every_form(value):
    for form, right in RIGHT:
        assert_earns_nothing_and_can_be_shown(Part("answer", form, [seal(right, 4, "salt")]), value)
        function = Part("answer", form, [Readable(right, 4)], calls=[[]])
        assert_earns_nothing_and_can_be_shown(function, lambda: value)


@pytest.mark.parametrize("at", range(len(ODD)))
def test_an_odd_value_gets_a_verdict_and_no_marks(at):
    for value in (ODD[at], [ODD[at]] * 2, [61.8034, ODD[at]]):
        assert_wrong_in_every_form(value)


@pytest.mark.slow
@given(ANYTHING)
def test_any_nesting_of_odd_values_gets_a_verdict_and_no_marks(value):
    assert_wrong_in_every_form(value)


@pytest.mark.parametrize(
    "function",
    [
        raising(ValueError("\ud800 `<b>`")),
        raising(Unprintable()),
        raising(MemoryError()),
        lambda values: sys.exit(1),
        lambda values: (lambda f: f(f))(lambda f: f(f)),
        lambda: 3,
    ],
)
def test_a_function_that_stops_is_wrong(function):
    assert_earns_nothing_and_can_be_shown(TOTAL, function)
    assert "stopped with an error" in verdict(TOTAL, function).message


def test_the_stop_button_still_interrupts_a_check():
    with pytest.raises(KeyboardInterrupt):
        verdict(TOTAL, raising(KeyboardInterrupt()))


def test_prints_warnings_and_changed_arguments_cost_nothing(capsys):
    def noisy(values):
        print("adding")
        print("still adding", file=sys.stderr)
        warnings.warn("careful", stacklevel=1)
        return sum(values.pop() for _ in range(len(values)))

    with warnings.catch_warnings(action="error"):
        assert [verdict(TOTAL, noisy).credit for _ in range(2)] == [1, 1]
    assert capsys.readouterr() == ("", "")


@pytest.mark.parametrize(
    "answer, outcome, words",
    [
        (..., Outcome.BLANK, "Replace the dots"),
        (lambda values: ..., Outcome.BLANK, "Replace the dots"),
        (raising(NotImplementedError()), Outcome.BLANK, "Replace the dots"),
        (lambda values: [], Outcome.FORM, "a list of 0 items"),
        (3, Outcome.FORM, "should be a function"),
        (lambda values: None, Outcome.FORM, "`return` missing"),
        (lambda values: print(sum(values)), Outcome.MISTAKE, "prints its result"),
        (max, Outcome.WRONG, "`answer([1, 2])` gave `2`. It should give `3`."),
    ],
)
def test_an_unfinished_function_is_told_why(answer, outcome, words):
    found = verdict(TOTAL, answer)
    assert found.outcome is outcome and words in f"{found.message} {found.detail}"


def test_a_hidden_input_stays_out_of_the_message():
    found = verdict(TOTAL, lambda values: sum(values) if len(values) > 1 else raising(ValueError(values))())
    assert found.credit == 0 and "10" in found.detail and "10" not in found.message


def test_a_mistakes_credit_needs_the_hidden_inputs_too():
    rival = Rival("doubled", "Twice too big.", 0.5, [Readable(6.0, 4), Readable(20.0, 4)])
    part = function_part(Number(), sum, ([1, 2],), ([10],), rivals=[rival])
    found = [verdict(part, answer) for answer in (lambda values: 2 * sum(values), lambda values: 6)]
    assert [(each.mistake, each.credit) for each in found] == [("doubled", 0.5), ("doubled", 0)]


def test_parts_share_the_points_by_weight():
    question = Question("q", "Q", 2, [Part("a", Number(), [], weight=3), Part("b", Number(), [])], [])
    verdicts = [Verdict("a", Outcome.RIGHT, credit=1), Verdict("b", Outcome.WRONG)]
    assert points_earned(question, verdicts) == 1.5
