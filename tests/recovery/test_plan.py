"""Which cells run, in what order, and when answers are looked at."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.recovery.plan import MAX_SECOND_LOOKS, Look, Run, make_plan
from course_utils.recovery.rebuild import rebuild
from tests.recovery.cells import IDS, MASTER, PLAIN, code, handed_in

GAP, TOTAL, TOP = Look("gap", 0), Look("pair", 0), Look("pair", 1)
REST = ["values", "pair", TOTAL, TOP]


def plan(cells, master=MASTER):
    """Our cells by id, their own by text, and the looks as they are."""
    return [
        (step.block.slot.id if step.block.slot else step.block.source) if isinstance(step, Run) else step
        for step in make_plan(rebuild(master, cells))
    ]


def test_a_declared_test_becomes_looks_and_idle_demos_are_left_out():
    assert plan(handed_in(gap="gap = 2")) == ["setup", "imports", "gap", GAP, *REST]


def test_a_plain_test_is_run():
    assert plan(handed_in(PLAIN), PLAIN) == ["double", "double_test"]


@pytest.mark.parametrize(
    ("edit", "runs"),
    [
        ({"gap": "gap = shown"}, ["demo"]),
        ({"gap": "shown = 1\ngap = shown"}, []),
        ({"imports": "def f(): return shown"}, ["demo"]),
        ({"demo": "shown = 6"}, ["demo"]),
        ({"gap": "gap = eval('shown')"}, ["demo", "own_data"]),
        ({"own_data": "print('mine')"}, []),
        ({"own_data": "mine = 2", "gap": "gap = mine"}, ["own_data"]),
    ],
)
def test_an_optional_cell_runs_only_if_it_may_matter(edit, runs):
    assert (
        list(dict.fromkeys(step for step in plan(handed_in(**edit)) if step in ("demo", "own_data"))) == runs
    )


def test_what_is_defined_further_down_runs_first_and_again_in_its_place():
    below = ["half = 0.5", "root = 5 ** half"]
    cells = handed_in(gap="gap = root", after={"end": list(map(code, below))})
    assert plan(cells) == ["setup", "imports", *below, "gap", GAP, *REST, *below]

    make_plan(rebuilt := rebuild(MASTER, cells))
    first, second = rebuilt.repairs
    assert "`root` is defined below" in first and "`half` is defined below" in second


def test_an_answer_further_down_runs_before_its_look():
    assert plan(handed_in(after={"end": [code("gap = 2")]}))[2:5] == ["gap", "gap = 2", GAP]


def test_given_data_wins_over_their_later_cell_of_the_same_name():
    cells = handed_in(gap="gap = values[0]", after={"end": [code("values = []")]})
    assert plan(cells)[2:5] == ["values", "gap", GAP]


def test_cells_that_need_each_other_do_not_loop():
    cells = handed_in(gap="gap = a", after={"end": [code("a = b"), code("b = a")]})
    assert plan(cells)[2:6] == ["b = a", "a = b", "gap", GAP]


def test_each_version_of_an_answer_gets_a_look_that_earns_nothing():
    aside = Look("gap", 0, counts=False)
    cells = handed_in(gap="gap = 1", after={"gap_test": [code("gap = 2")]})
    assert plan(cells) == ["setup", "imports", "gap", aside, GAP, "gap = 2", aside, *REST]
    many = handed_in(after={"gap": [code(f"gap = {n}") for n in range(9)]})
    assert plan(many).count(aside) == MAX_SECOND_LOOKS


CHAIN = ["a = 1", "b = a + 1", "c = a + b", "def f(): return c * 2", "gap = f()"]


@given(st.permutations(CHAIN), st.lists(st.sampled_from(IDS), min_size=len(CHAIN), max_size=len(CHAIN)))
def test_wherever_their_cells_stand_the_answer_is_ready_at_its_one_look(sources, places):
    after = {}
    for place, source in zip(places, sources, strict=True):
        after.setdefault(place, []).append(code(source))
    steps = plan(handed_in(after=after))
    assert [step for step in steps if isinstance(step, Look)] == [GAP, TOTAL, TOP]
    names = {}
    for step in steps[: steps.index(GAP)]:
        if step in CHAIN:
            exec(step, names)
    assert names["gap"] == 6
