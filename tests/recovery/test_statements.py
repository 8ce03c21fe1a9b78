"""What a cell's statements bind and need, read without running them."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.course.statements import MAX_CELL_CHARACTERS, MAX_MAGICS, read_code


def texts(source):
    return [statement.text for statement in read_code(source).statements]


@pytest.mark.parametrize(
    ("source", "binds", "needs", "needs_later"),
    [
        ("a = b + c", "a", "b c", ""),
        ("a = a + 1", "a", "a", ""),
        ("a += b", "a", "a b", ""),
        ("a, (b, *c) = d", "a b c", "d", ""),
        ("import numpy.linalg, pandas as pd", "numpy pd", "", ""),
        ("from math import *", "*", "", ""),
        ("for row in rows: last = row", "row last", "rows", ""),
        ("a = [x * k for x in xs]", "a", "k xs", ""),
        ("a = [x for x in x]", "a", "x", ""),
        ("table.loc[at] = 0", "table", "table at", ""),
        ("model.fit(X)", "model", "model X", ""),
        ("model.predict(X)", "", "model X", ""),
        ("table.dropna(inplace=True)", "table", "table", ""),
        ("def f(x):\n    y = x\n    return g(y)", "f", "", "g"),
        ("def f(k=k): return k", "f", "", "k"),
        ("def f():\n    global n\n    n = 1", "f", "", "n"),
        ("f = lambda x: x + n", "f", "", "n"),
        ("class A(Base):\n    size = n\n    def f(self): return m", "A", "Base n", "m"),
    ],
)
def test_the_names_that_a_statement_binds_and_needs(source, binds, needs, needs_later):
    [found] = read_code(source).statements
    assert [found.binds, found.needs, found.needs_later] == [
        set(names.split()) for names in (binds, needs, needs_later)
    ]


@pytest.mark.parametrize(
    ("source", "kinds"),
    [
        ("a = 1", []),
        ("a = '...'", []),
        ("from math import pi", ["is_import"]),
        ("a = ...", ["is_unfinished"]),
        ("def f(): raise NotImplementedError()", ["is_unfinished"]),
        ("a = eval('b')", ["may_need_anything"]),
        ("def f(): return globals()", ["may_need_anything"]),
    ],
)
def test_kinds_of_statement(source, kinds):
    [found] = read_code(source).statements
    assert [
        kind for kind in ("is_import", "is_unfinished", "may_need_anything") if getattr(found, kind)
    ] == kinds


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('a=( 1 );  b = "x"  # why', ["a = 1", "b = 'x'"]),
        ("# only a comment", []),
        ("# first\n%%time\na = 1", ["a = 1"]),
        ("%time a = 1", ["a = 1"]),
        ("!ls\npip install x\n%pip install y\na = 1", ["pass", "pass", "pass", "a = 1"]),
        ("if a:\n    !ls", ["if a:\n    pass"]),
        ("a = (1\n!= 2)\n%time b = 1", ["a = 1 != 2", "b = 1"]),
        ("%cd x", ["get_ipython().run_line_magic('cd', 'x')"]),
    ],
)
def test_layout_and_magics_are_read_away(source, expected):
    assert texts(source) == expected


def test_a_print_that_only_a_newer_python_reads_does_not_cost_the_cell():
    assert texts('print(f"{row["a"]}")\nb = 1')[1:] == ["b = 1"]


@pytest.mark.parametrize(
    ("source", "error"),
    [
        ("a = 1\ndef f(:", "Python cannot read line 2 of the cell"),
        ("#" * (MAX_CELL_CHARACTERS + 1), "The cell is longer than"),
        ("%cd x\n" * (MAX_MAGICS + 1), "Python cannot read line 1"),
        ("a = " + "-" * 100_000 + "1", "Python cannot read"),
        ("a = 1\0", "Python cannot read"),
    ],
    ids=["syntax", "too long", "too many magics", "too deep", "null"],
)
def test_a_cell_that_cannot_be_read_says_why(source, error):
    found = read_code(source)
    assert found.error.startswith(error) and not found.statements and not found.python


PIECES = [*"a=()[]:'\"\\#%!?\n\t ", "def ", "if ", "f'{", "%%time", "%time ", "pip install ", "\ud800"]


@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_an_error_or_python_that_reads_the_same_again(source):
    found = read_code(source)
    assert read_code(found.python).statements == found.statements
    assert not (found.error and found.python)
