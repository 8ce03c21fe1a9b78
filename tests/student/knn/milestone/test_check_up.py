import contextlib
import io
import os
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris, load_wine

from course_utils.student.knn.milestone.advice import check_up
from course_utils.student.knn.milestone.opening import open_project

ROWS = 60
NOISE = np.random.RandomState(0).normal(size=(3, ROWS)).round(3)
WITH_GAP = np.where(np.arange(ROWS) == 4, np.nan, NOISE[2])


def table(**columns):
    return pd.DataFrame({"a": NOISE[0], "b": NOISE[1], "kind": ["x", "y"] * (ROWS // 2), **columns})


@pytest.fixture
def opened(tmp_path, capsys):
    def open_table(frame, **options):
        frame.to_csv(tmp_path / "ours.csv", index=False)
        project = open_project(tmp_path / "ours.csv", "kind", **options)
        return project, " ".join(capsys.readouterr().out.split())

    return open_table


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_a_sound_table_draws_no_advice(load):
    assert check_up(load(as_frame=True).frame, "target") == []


@pytest.mark.parametrize(
    ("columns", "finding", "stops"),
    [
        ({"c": WITH_GAP}, "missing_values", True),
        ({"c": ["north", "south", "east"] * 20}, "text_column", True),
        ({"c": [f"bird {n}" for n in range(ROWS)]}, "id_text", True),
        ({"c": ["1O", *map(str, NOISE[2][1:])]}, "text_among_numbers", True),
        ({"c": [f"{n} {'kg' if n % 2 else 'lb'}" for n in range(ROWS)]}, "mixed_units", True),
        ({"c": [f"{n} g" for n in range(ROWS)]}, "mixed_units", True),
        ({"c": ["1A", "2A", "3A"] * 20}, "text_column", True),
        ({"kind": NOISE[2]}, "continuous_target", True),
        ({"kind": np.arange(ROWS) // 2 + 18}, "continuous_target", True),
        ({"kind": [f"bird {n}" for n in range(ROWS)]}, "too_many_classes", True),
        ({"kind": "x"}, "one_class", True),
        ({"kind": ["x", "y"] * 29 + ["z"] * 2}, "small_class", True),
        ({"kind": ["x"] * 50 + ["y"] * 10}, "imbalance", False),
        ({"c": range(101, 101 + ROWS)}, "id_column", False),
        ({"PatientID": np.arange(ROWS) ** 2}, "id_column", False),
        ({"c": 7}, "constant_column", False),
        ({"c": [0, 1] * 30}, "copy_of_target", False),
        ({"a": [1, 2, 3] * 20, "b": [1, 2, 3, 4, 5] * 12}, "repeated_rows", False),
    ],
)
def test_each_fault_gets_its_own_advice_and_no_other(columns, finding, stops):
    assert [(found.id, found.stops) for found in check_up(table(**columns), "kind")] == [(finding, stops)]


@pytest.mark.parametrize(
    ("columns", "repair", "shape"),
    [
        ({"c": WITH_GAP}, {"drop_incomplete_rows": True}, (59, 4)),
        ({"c": ["north", "South", "south", "east", "east"] * 12}, {"categories": ["C"]}, (60, 6)),
        ({"c": [f"bird {n}" for n in range(ROWS)]}, {"leave_out": "c"}, (60, 3)),
        ({"kind": NOISE[2]}, {"cut_target_at": [0]}, (60, 3)),
        ({"kind": ["x", "y"] * 29 + ["z"] * 2}, {"drop_rare_classes": True}, (58, 3)),
    ],
)
def test_the_advice_names_a_setting_that_mends_the_fault(opened, columns, repair, shape):
    project, said = opened(table(**columns))
    assert project.rows is None and "STOP" in said and f"{next(iter(repair))}=" in said
    project, said = opened(table(**columns), **repair)
    assert project.table.shape == shape and "As you asked" in said and "TEAM'S FILE: ours.csv" in said


def test_rows_are_named_as_the_spreadsheet_numbers_them(opened):
    assert "see row 6" in opened(table(c=WITH_GAP))[1]


def test_a_gap_in_a_category_stays_a_gap(opened):
    project, said = opened(table(c=[None, "north", "south"] + ["north"] * 57), categories=["c"])
    assert project.rows is None and "missing in 1 of 60 rows" in said


def test_spellings_of_one_class_are_merged_aloud(opened):
    project, said = opened(table(kind=["X", "y.", "ｘ", "y"] + ["x", "y"] * 28))
    assert project.table["kind"].value_counts().to_dict() == {"x": 30, "y": 30}
    assert '"X"' in said and '"y."' in said


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"leave_out": ["kind"]}, "it is the target"),
        ({"leave_out": ["a", "b"]}, "no feature"),
        ({"categories": ["colour"]}, 'no column "colour"'),
        ({"categories": ["a"]}, "limit for categories"),
        ({"cut_target_at": [1]}, "needs a target of numbers"),
        ({"drop_incomplete_rows": "False"}, "without quotes"),
        ({"decimal": "comma"}, "decimal must be"),
    ],
)
def test_a_wrong_setting_is_explained(opened, options, cause):
    project, said = opened(table(), **options)
    assert project.rows is None and cause in said


def test_a_missing_file_never_falls_back_on_the_example(tmp_path, capsys):
    project = open_project(tmp_path / "gone.csv", "kind")
    project.show_elbow()
    said = capsys.readouterr().out
    assert project.errors == [] and "not ready" in said and "EXAMPLE" not in said


CELLS = st.sampled_from(["", "1", "2.5", "1,234", "NA", "a", "B", "kind", "5 kg", "true", '"', " ", "Total"])


@given(
    st.lists(st.lists(CELLS, max_size=4), max_size=8), st.sampled_from(",;\t"), st.booleans(), st.booleans()
)
def test_any_file_ends_in_words_and_not_in_a_traceback(rows, separator, has_header, repairs):
    rows = [["a", "b", "kind"]] * has_header + rows
    options = (
        {"categories": ["a"], "drop_incomplete_rows": True, "drop_rare_classes": True} if repairs else {}
    )
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as said:
        path = Path(folder, "ours.csv")
        path.write_text(os.linesep.join(separator.join(row) for row in rows))
        open_project(path, "kind", **options)
    assert "STOP: " in said.getvalue()
