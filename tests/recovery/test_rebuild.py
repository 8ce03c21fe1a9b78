"""The graded notebook is the master plus the student's source text."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.course.released_text import PACKED_SIGN
from course_utils.recovery.rebuild import rebuild, words_of
from course_utils.release.pack import _LOADER
from tests.recovery.cells import IDS, MASTER, PLAIN, RELEASED, code, handed_in, text


def blocks_of(cells, master=MASTER):
    return rebuild(master, cells).blocks


def in_slot(blocks, name):
    [block] = [block for block in blocks if block.slot and block.slot.id == name]
    return block


def layout(blocks):
    """Our cells by id, and all others by their text."""
    return [block.slot.id if block.slot else block.source for block in blocks]


def theirs(blocks):
    return [block.source for block in blocks if block.theirs]


@pytest.mark.parametrize("cells", [handed_in(), []])
def test_an_untouched_or_empty_notebook_is_the_master_with_its_stubs(cells):
    blocks = blocks_of(cells)
    assert (layout(blocks), theirs(blocks)) == (IDS, [])
    assert in_slot(blocks, "gap").source == "# Your answer: gap\ngap = ..."
    assert 'grade("gap", gap)' in in_slot(blocks, "gap_test").source


@pytest.mark.parametrize("name", ["gap", "why", "demo", "own_data"])
def test_their_text_replaces_a_cell_that_is_theirs_to_change(name):
    blocks = blocks_of(handed_in(**{name: "mine = 1"}))
    assert (layout(blocks), in_slot(blocks, name).source, theirs(blocks)) == (IDS, "mine = 1", ["mine = 1"])


def test_our_imports_outlive_their_cell():
    assert layout(blocks_of(handed_in(imports="import os")))[1:3] == ["import math", "imports"]


@pytest.mark.parametrize(
    ("name", "source", "expected"),
    [
        ("values", "values = [1]\nmine = 2", ["values", "mine = 2"]),
        ("gap_test", 'gap = 2\ncheck("gap", 1)\nassert True', ["gap = 2\ncheck('gap', 1)", "gap_test"]),
        ("setup", '_PACKED = "x"\n_unpack()\nimport knn_week\nimport os', ["setup", "import os"]),
        ("ask_why", f"{RELEASED['ask_why']}\nMy words.", ["ask_why", "My words."]),
    ],
)
def test_what_they_add_to_a_cell_of_ours_becomes_a_cell_beside_it(name, source, expected):
    blocks, at = blocks_of(handed_in(**{name: source})), IDS.index(name)
    assert layout(blocks) == [*IDS[:at], *expected, *IDS[at + 1 :]]
    assert in_slot(blocks, name).source == MASTER.cells[at].source


def test_nothing_in_the_packed_cell_is_taken_for_theirs():
    packed = _LOADER.format(sign=PACKED_SIGN, payload="x", body=RELEASED["setup"])
    assert theirs(blocks_of(handed_in(setup=packed))) == []


def test_their_cell_in_place_of_a_deleted_answer_comes_after_its_stub():
    blocks = blocks_of(handed_in(gap=None, after={"ask_gap": [code("gap = 2")]}))
    assert layout(blocks)[3:7] == ["ask_gap", "gap", "gap = 2", "gap_test"]


@pytest.mark.parametrize(
    ("source", "statements"),
    [("```python\ngap = 2\n```", ["gap = 2"]), ("gap", []), ("other = 2", []), ("The gap is wide.", [])],
)
def test_markdown_runs_only_if_it_sets_an_answer(source, statements):
    [block] = [block for block in blocks_of([*handed_in(), text(source)]) if block.theirs]
    assert [statement.text for statement in block.statements] == statements


def test_a_stub_is_silenced_only_for_a_name_that_they_answered():
    blocks = blocks_of(handed_in(gap="gap = 2\ngap = ...", after={"ask_pair": [code("top = 5")]}))
    assert [statement.text for statement in in_slot(blocks, "gap").statements] == ["gap = 2"]
    assert [statement.text for statement in in_slot(blocks, "pair").statements] == ["total = ..."]


def test_nbgraders_stub_is_silenced_too():
    assert in_slot(blocks_of(handed_in(PLAIN), PLAIN), "double").skip == set()
    cells = handed_in(PLAIN, after={"ask": [code("double = lambda x: 2 * x")]})
    assert in_slot(blocks_of(cells, PLAIN), "double").skip == {0}


def test_saved_outputs_are_kept_for_own_data_cells_alone():
    blocks = blocks_of([replace(cell, outputs=[{"text": "3.0"}]) for cell in handed_in()])
    assert layout(block for block in blocks if block.saved_outputs) == ["own_data"]


def test_our_answer_line_and_stub_are_not_their_words():
    assert words_of(in_slot(blocks_of(handed_in(why=f"{RELEASED['why']}\nMine.")), "why")) == "Mine."


SOURCES = st.none() | st.sampled_from([*RELEASED.values(), "", "gap = 2", "values = 1", "3.0", "def f(:"])


@given(st.dictionaries(st.sampled_from(IDS), SOURCES), st.randoms(use_true_random=False))
def test_whatever_they_do_every_cell_is_there_in_order_and_the_locked_ones_are_ours(edits, random):
    cells = handed_in(**edits)
    random.shuffle(cells)
    ours = [block for block in blocks_of(cells) if block.slot]
    assert layout(ours) == IDS
    for block in ours:
        assert not block.slot.locked or (block.source, block.theirs) == (block.slot.source, False)
