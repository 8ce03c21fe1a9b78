"""The text that counts as each answer, when a person should look, and when a mark still stands."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.recovery.answers import find_answers
from course_utils.recovery.rebuild import rebuild
from tests.recovery.cells import MASTER, PLAIN, RELEASED, code, handed_in, text

ESSAY = "Far rows are not alike."
SOLVED = {"gap": "gap = math.sqrt(5)", "pair": "total = sum(values)\ntop = 5", "why": ESSAY}


def answers(cells, master=MASTER):
    return find_answers(rebuild(master, cells))


def said(cells):
    return {name: (answer.text, answer.doubt) for name, answer in answers(cells).items()}


def test_an_untouched_notebook_has_blank_answers_and_no_doubts():
    assert said(handed_in()) == dict.fromkeys(["gap_test", "pair_test", "why"], ("", ""))


def test_each_answer_is_their_text_without_our_line():
    assert said(handed_in(**SOLVED | {"gap": "# Your answer: gap\ngap = 2"})) == {
        "gap_test": ("gap = 2", ""),
        "pair_test": (SOLVED["pair"], ""),
        "why": (ESSAY, ""),
    }


@pytest.mark.parametrize(
    ("where", "source", "counts"),
    [
        ("end", "gap = 2", True),
        ("end", "print(gap)", False),
        ("gap", "gap = (", True),
        ("end", "gap = (", False),
    ],
)
def test_their_own_cell_counts_if_it_sets_the_name_or_is_a_broken_try_nearby(where, source, counts):
    rebuilt = rebuild(MASTER, handed_in(after={where: [code(source)]}))
    assert find_answers(rebuilt)["gap_test"].text == (source if counts else "")
    assert len(rebuilt.repairs) == (1 if counts else 0)
    assert all("Exercise 1: gap" in note and "student's own" in note for note in rebuilt.repairs)


def test_a_plain_tests_names_come_from_the_masters_solution():
    cells = [*handed_in(PLAIN), code("other = 1"), code("double = abs")]
    assert answers(cells, PLAIN)["double_test"].text == "double = abs"


@pytest.mark.parametrize("where", ["ask_why", "why"])
def test_words_beside_the_essays_cell_are_the_essay_and_code_is_not(where):
    assert said(handed_in(after={where: [text(ESSAY), code("a = 1")]}))["why"] == (ESSAY, "")


@pytest.mark.parametrize(
    ("cell", "doubted"),
    [
        (text(ESSAY), True),
        (text("My notes"), False),
        (code(f"a = 1  # {ESSAY}"), False),
        (code("a = 1\n" + "# rows that lie far apart have less in common\n" * 2), True),
    ],
)
def test_a_blank_essay_is_doubted_if_there_is_prose_elsewhere(cell, doubted):
    doubt = "The answer cell is blank, but they wrote text elsewhere in the notebook."
    assert said([cell, *handed_in()])["why"] == ("", doubt if doubted else "")


def test_an_exercise_is_missing_only_if_all_its_cells_are():
    assert said(handed_in(gap=None, gap_test=None, ask_gap=None))["gap_test"][1].startswith(
        "Their notebook lacks"
    )
    assert said(handed_in(gap=None))["gap_test"] == ("", "")


@pytest.mark.parametrize(
    ("where", "source", "name"),
    [
        ("values", "values.append(1)", "values"),
        ("values", "sum = 0", "sum"),
        ("values", "other = 0", ""),
        ("imports", "values = []", ""),  # the given cell sets it again
        ("end", "values.append(1)", ""),
    ],
)
def test_a_cell_above_that_spoils_what_the_answer_needs_is_named(where, source, name):
    doubt = name and f"Another cell of theirs changes `{name}`; they may have run it after this one."
    assert said(handed_in(**SOLVED, after={where: [code(source)]}))["pair_test"][1] == doubt


def changed_digests(before, after):
    return {name for name, answer in answers(before).items() if answer.digest != answers(after)[name].digest}


@pytest.mark.parametrize(
    ("edit", "changed"),
    [
        ({"why": "Far rows\nare  not alike. "}, set()),
        ({"why": "Far rows are alike."}, {"why"}),
        ({"gap": "gap = 2"}, {"gap_test"}),
        ({"demo": "shown = 6"}, set()),
    ],
)
def test_a_digest_changes_with_its_own_answers_words(edit, changed):
    assert changed_digests(handed_in(**SOLVED), handed_in(**SOLVED | edit)) == changed


def test_an_essays_digest_follows_saved_results_but_not_their_numbering():
    def saved(result, count):
        outputs = [{"data": {"text/plain": result}, "execution_count": count}]
        return [replace(cell, outputs=outputs) for cell in handed_in(**SOLVED)]

    assert changed_digests(saved("0.2", 1), saved("0.2", 9)) == set()
    assert changed_digests(saved("0.2", 1), saved("0.3", 1)) == {"why"}


@given(st.permutations(handed_in(**SOLVED | {"gap": f"{RELEASED['gap']}\ngap = 2"})))
def test_the_order_of_the_cells_changes_no_answer(cells):
    assert said(cells) == {
        "gap_test": ("gap = ...\ngap = 2", ""),
        "pair_test": (SOLVED["pair"], ""),
        "why": (ESSAY, ""),
    }
