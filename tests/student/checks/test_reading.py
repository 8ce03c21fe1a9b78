"""Every fair spelling of an answer reads the same, and is compared at the prompt's rounding."""

from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from course_utils.student.checks.forms import Label, Labels, Model, Number, Numbers, Table
from course_utils.student.checks.json_values import MAX_ITEMS, pack_input, to_plain, unpack_input
from course_utils.student.checks.targets import ENTRYWISE, Readable, seal
from course_utils.student.checks.verdict import Outcome
from tests.student.checks.parts import read, value_part, verdict

NUMBERS = st.floats(-1e4, 1e4) | st.integers(-80_000, 80_000).map(lambda n: n / 8000)  # many exact halves
DECIMALS = st.integers(1, 4)
ROWS = [
    list,
    tuple,
    np.array,
    pd.Series,
    pd.Index,
    pd.array,
    pd.DataFrame,
    pd.Categorical,
    lambda row: np.array([row]),
    lambda row: np.array(row, dtype=object),
    lambda row: list(np.array(row)),
    lambda row: dict(enumerate(row)),
    lambda row: dict(enumerate(row)).values(),
]
SCALARS = [int, float, np.int8, np.uint64, np.float32, np.longdouble, Decimal, Fraction, np.array, pd.Series]
SPECIES = Label(("setosa", "virginica"), prefixes=("iris",))


@given(st.lists(NUMBERS, min_size=1, max_size=8))
def test_numbers_read_the_same_in_every_container(row):
    assert [read(Numbers(), container(row)) for container in ROWS] == [row] * len(ROWS)


@given(st.lists(st.text("abc", min_size=1), min_size=1, max_size=8))
def test_labels_read_the_same_in_every_container(row):
    assert [read(Labels(), container(row)) for container in ROWS] == [row] * len(ROWS)


@pytest.mark.parametrize("container", [list, np.array, pd.DataFrame, lambda rows: tuple(map(np.array, rows))])
def test_a_table_reads_the_same_in_every_container(container):
    assert read(Table(), container([[1, 2.5, 3], [4, 5, 6]])) == [[1, 2.5, 3], [4, 5, 6]]


@pytest.mark.parametrize("scalar", SCALARS)
def test_every_scalar_type_reads_the_same(scalar):
    assert (read(Number(), scalar(7)), read(Label(), scalar(7))) == (7.0, "7")


@pytest.mark.parametrize(
    "name", ["Setosa", " SETOSA ", "Iris-setosa", np.str_("setosa"), np.array(["setosa"])]
)
def test_a_species_may_be_spelt_in_any_case(name):
    assert read(SPECIES, name) == "setosa"


@pytest.mark.parametrize("name", ["training_set", "Training-set", "the training set", "training sets"])
def test_a_name_may_have_an_article_a_plural_or_other_gaps(name):
    assert read(Label(("training set", "test set")), name) == "training set"


def test_a_loose_spelling_never_stands_for_another_option():
    assert read(Labels(("A", "row", "rows")), ["a", "rows", "row"]) == ["a", "rows", "row"]
    assert verdict(value_part(Label(("1", "2")), "1"), -1).credit == 0


def test_order_counts_only_where_the_form_says():
    assert verdict(value_part(Labels(ordered=False), ["a", "b"]), {"b", "a"}).credit == 1
    assert verdict(value_part(Labels(), ["a", "b"]), ["b", "a"]).credit == 0


def test_a_model_is_known_by_its_k_and_its_training_table():
    X, y = np.eye(4), [0, 0, 1, 1]
    part = value_part(Model(), KNeighborsClassifier(3).fit(X, y))
    models = [KNeighborsClassifier(3).fit(X, y), KNeighborsClassifier(1).fit(X, y), KNeighborsClassifier(3)]
    assert [verdict(part, model).credit for model in models] == [1, 0, 0]
    assert verdict(part, KNeighborsClassifier(3).fit(2 * X, y)).credit == 0


@pytest.mark.parametrize("kind", [KNeighborsClassifier, KNeighborsRegressor])
def test_a_model_is_known_by_its_targets_in_any_order_of_rows(kind):
    X, y = np.diag([1.0, 2, 4, 8]), np.array([0, 0, 1, 1])
    part = value_part(Model(), kind(3).fit(X, y))
    assert verdict(part, kind(3).fit(X[::-1], y[::-1])).credit == 1
    assert verdict(part, kind(3).fit(X, y[[0, 2, 1, 3]])).credit == 0
    if kind is KNeighborsClassifier:
        assert verdict(part, kind(3).fit(X, ["pear", "pear", "apple", "apple"])).credit == 1


@given(st.lists(NUMBERS, min_size=1, max_size=8), st.sampled_from([1, ENTRYWISE + 1]), DECIMALS)
@example([0.125, 0.375, 2.675], ENTRYWISE, 2)
def test_the_prompts_rounding_or_none_is_right(row, repeats, decimals):
    row = row * repeats
    part = value_part(Numbers(decimals=decimals), row)
    for answer in (row, [round(number, decimals) for number in row], np.round(row, decimals)):
        assert verdict(part, answer).outcome is Outcome.RIGHT


@given(NUMBERS, DECIMALS, st.integers(1, 6))
def test_more_decimals_than_asked_are_right(number, decimals, more):
    assert verdict(value_part(Number(decimals=decimals), number), round(number, decimals + more)).credit == 1


@given(NUMBERS, DECIMALS, st.sampled_from([-1.2, 1.2]))
def test_over_one_unit_in_the_last_place_is_wrong(number, decimals, units):
    assert verdict(value_part(Number(decimals=decimals), number), number + units / 10**decimals).credit == 0


@given(st.lists(st.tuples(NUMBERS, st.floats(-2, 2)), min_size=1, max_size=ENTRYWISE), DECIMALS)
def test_a_sealed_and_a_readable_target_agree(pairs, decimals):
    right = [number for number, _ in pairs]
    answer = [number + units / 10**decimals for number, units in pairs]
    assert seal(right, decimals, "salt").misses(answer) == Readable(right, decimals).misses(answer)


@given(st.integers(0, ENTRYWISE))
def test_one_wrong_entry_spoils_a_long_sealed_list(at):
    right = np.arange(ENTRYWISE + 1) / 7
    assert verdict(value_part(Numbers(), right), right + (np.arange(len(right)) == at) / 100).credit == 0


def test_a_seal_does_not_show_its_answer():
    sealed = repr(seal([1234.5678, "virginica"], 4, "salt"))
    assert "5678" not in sealed and "virginica" not in sealed


@pytest.mark.parametrize(
    "form, right, answer, outcome, mistake",
    [
        (Number(), 0.95, ..., Outcome.BLANK, ""),
        (Number(), 0.95, None, Outcome.BLANK, ""),
        (Numbers(), [1, 2], [..., ...], Outcome.BLANK, ""),
        (Number(), 0.95, (0, 95), Outcome.MISTAKE, "decimal_comma"),
        (Numbers(), [0.5, 1.5], [0, 5, 1, 5], Outcome.MISTAKE, "decimal_comma"),
        (SPECIES, "setosa", 0, Outcome.MISTAKE, "number_for_name"),
        (Number(), 0.95, "high", Outcome.FORM, ""),
        (Numbers(), [0.5, 1.5], [0.5], Outcome.FORM, ""),
        (Number(), 0.95, 0.5, Outcome.WRONG, ""),
    ],
)
def test_each_kind_of_miss_has_its_outcome(form, right, answer, outcome, mistake):
    found = verdict(value_part(form, right), answer)
    assert (found.outcome, found.mistake, found.credit) == (outcome, mistake, 0)


def test_the_wrong_entry_of_a_short_list_is_pointed_out():
    assert "entry 2," in verdict(value_part(Numbers(), [1, 2, 3]), [1, 9, 3]).detail


@pytest.mark.parametrize(
    "huge", [range(10**12), np.broadcast_to(0, (10**6, 10**6)), [0] * (MAX_ITEMS + 1)], ids=type
)
def test_a_huge_answer_is_refused_unread(huge):
    assert to_plain(huge) == {"kind": "other", "type": "value too large to check"}


@pytest.mark.parametrize(
    "argument",
    [
        [1, "a"],
        (1, (2.5,)),
        np.eye(2),
        pd.Series([1], index=[5], name="y"),
        pd.DataFrame({"a": [1.5], "b": "x"}),
    ],
)
def test_an_input_keeps_its_type_when_packed(argument):
    assert repr(unpack_input(pack_input(argument))) == repr(argument)
