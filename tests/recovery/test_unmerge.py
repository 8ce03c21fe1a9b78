"""Merged cells come apart at our answer lines and around our prose."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.recovery.match import unmerged
from tests.recovery.cells import MASTER, RELEASED, code, handed_in, master_of, prose, text
from tests.recovery.cells import given as given_cell

GAP, PAIR = "# Your answer: gap\ngap = 2", "# Your answer: pair\ntotal = 9"
PROMPT = "### Exercise 1: gap (1 point)\nSet `gap`."


@pytest.mark.parametrize(
    "cell", [*handed_in(), code(""), code(f"import os\n{GAP}", "gap"), text(f"I quote: {PROMPT}")]
)
def test_a_single_cell_stays_whole(cell):
    assert unmerged(MASTER, cell) == [cell]


def test_two_answers_part_at_the_second_answer_line():
    assert unmerged(MASTER, code(f"{GAP}\n\n{PAIR}", "gap")) == [code(GAP, "gap"), code(PAIR, "pair")]


def test_the_merged_cells_id_goes_to_its_first_piece():
    assert unmerged(MASTER, code(f"values = [4, 5]\n\n{PAIR}", "values")) == [
        code("values = [4, 5]", "values"),
        code(PAIR, "pair"),
    ]


def test_the_set_up_cell_is_known_without_an_id():
    setup = RELEASED["setup"]
    assert unmerged(MASTER, code(f"{setup}\n{GAP}")) == [code(setup), code(GAP, "gap")]


@pytest.mark.parametrize("prompt", [PROMPT, "### Exercise 7: gap (2.5 points)\nSet `gap`."])
def test_a_prompt_of_any_release_becomes_markdown_again(prompt):
    assert unmerged(MASTER, code(f"{prompt}\n\n{GAP}")) == [text(prompt), code(GAP, "gap")]


def test_a_heading_that_serves_as_a_comment_stays_in_working_code():
    master = master_of(prose("title", "# Scaling"), given_cell("one", "a = 1"))
    assert unmerged(master, code("# Scaling\na = 2")) == [code("# Scaling\na = 2")]
    assert unmerged(master, text("# Scaling\na = 2")) == [text("# Scaling"), text("a = 2")]


@given(st.lists(st.sampled_from([*RELEASED.values(), GAP, PAIR, "mine = 1"])), st.sampled_from([code, text]))
def test_no_line_is_lost_doubled_or_moved(sources, kind):
    merged = "\n\n".join(sources)
    pieces = unmerged(MASTER, kind(merged))
    assert [line for piece in pieces for line in piece.source.splitlines() if line] == [
        line for line in merged.splitlines() if line
    ]
