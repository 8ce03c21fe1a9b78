"""Which master cell each submitted cell is, and what is said of the damage."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.course.master import text_id
from course_utils.recovery.match import match_cells, same_text
from tests.recovery.cells import IDS, MASTER, RELEASED, code, handed_in, stripped, text


def sources(matched):
    return {name: cell.source for name, cell in matched.slots.items()}


@pytest.mark.parametrize(
    ("other", "same"),
    [
        ("a = 1  \n\n\nb = 2\n", True),
        ("# Your answer: gap\na = 1\nb = 2", True),
        ("a = 1\n b = 2", False),
        ("a = 1\nb = 2  # mine", False),
    ],
)
def test_only_what_editors_strip_is_no_change(other, same):
    assert same_text("a = 1\nb = 2", other) is same


def test_an_untouched_notebook_fills_every_slot():
    matched = match_cells(MASTER, handed_in())
    assert (sources(matched), matched.after, matched.repairs) == (RELEASED, {}, [])


def test_without_metadata_cells_are_known_by_their_text():
    matched = match_cells(MASTER, stripped(handed_in()))
    assert sources(matched) == RELEASED
    [note] = matched.repairs
    assert "metadata was missing" in note


@pytest.mark.parametrize(
    ("cell", "slot"),
    [(text("### Exercise 9: gap (4 points)\nSet `gap`."), "ask_gap"), (code('_PACKED = "abc"'), "setup")],
)
def test_a_cell_of_another_release_finds_its_slot(cell, slot):
    assert match_cells(MASTER, [cell]).slots == {slot: cell}


def test_their_own_cells_are_kept_by_the_cell_that_they_follow():
    first, second = code("a = 1"), text("A note.")
    matched = match_cells(MASTER, [first, *handed_in(after={"gap": [second]})])
    assert (matched.after, matched.repairs) == ({"": [(first, None)], "gap": [(second, None)]}, [])


@pytest.mark.parametrize(
    "cell",
    [
        code(" \n"),
        text("How to open this.", "opening"),
        text('<a href="https://colab.research.google.com/github/a/b"><img src="x"/></a>'),
        text("Prose since dropped.", text_id("Prose since dropped.")),
    ],
)
def test_boilerplate_is_not_their_work(cell):
    assert match_cells(MASTER, [cell, *handed_in()]).after == {}


def test_the_first_of_two_copies_takes_the_slot():
    copy = code("gap = 3", "gap")
    matched = match_cells(MASTER, handed_in(gap="gap = 2", after={"gap_test": [copy]}))
    [(cell, original)] = matched.after["gap_test"]
    assert (sources(matched)["gap"], cell, original.id) == ("gap = 2", copy, "gap")
    [note] = matched.repairs
    assert "gap was copied" in note


def test_a_pasted_answer_line_yields_to_the_cells_own_id():
    pasted = code("# Your answer: gap\ntotal = 9", "gap", "pair")
    matched = match_cells(MASTER, handed_in(pair=None, after={"ask_pair": [pasted]}))
    assert matched.slots["pair"] == pasted and not matched.repairs


@pytest.mark.parametrize(
    ("cells", "repair"),
    [
        (handed_in()[::-1], "had been moved"),
        (handed_in(values=None, gap_test=None, demo=None, imports=None), "master: gap_test, values."),
        (
            [replace(cell, cell_type="raw") if "gap" in cell.labels else cell for cell in handed_in()],
            "gap had been turned into another type",
        ),
        (handed_in(ask_gap=None, gap=f"{RELEASED['ask_gap']}\n\n{RELEASED['gap']}"), "Merged cells"),
    ],
)
def test_each_damage_gets_its_one_note(cells, repair):
    [note] = match_cells(MASTER, cells).repairs
    assert repair in note


@given(st.lists(st.sampled_from(IDS), unique=True), st.booleans())
def test_any_cells_in_any_order_find_their_own_slots(names, strip):
    by_id = dict(zip(IDS, stripped(handed_in()) if strip else handed_in(), strict=True))
    matched = match_cells(MASTER, [by_id[name] for name in names])
    assert (sources(matched), matched.after) == ({name: RELEASED[name] for name in names}, {})
