import contextlib
import io
import os
import re
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.datasets import load_iris, load_wine

from course_utils.student.knn.milestone import opening
from course_utils.student.knn.milestone.opening import open_project
from course_utils.student.knn.milestone.repairs import USES
from course_utils.student.knn.milestone.split import split_positions
from course_utils.student.tables.messages import literal

ROWS = 60
NOISE = np.random.RandomState(0).normal(size=(3, ROWS)).round(3)
WITH_GAP = np.where(np.arange(ROWS) == 4, np.nan, NOISE[2])


def table(**columns):
    return pd.DataFrame({"a": NOISE[0], "b": NOISE[1], "kind": ["x", "y"] * (ROWS // 2), **columns})


@pytest.fixture
def shown(monkeypatch, tmp_path):
    """Each check-up, in order."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(opening, "display", (check_ups := []).append)
    return check_ups


@pytest.fixture
def opened(shown):
    def open_table(frame, **options):
        frame.to_csv("ours.csv", index=False)
        project = open_project("ours.csv", "kind", **options)
        return project, " ".join(repr(shown[-1]).split())

    return open_table


def pasted(call):
    exec(call, names := {"open_project": open_project})
    return names["project"]


@pytest.mark.parametrize("load", [load_iris, load_wine])
def test_a_sound_table_is_kept_as_it_is(opened, load):
    frame = load(as_frame=True).frame.rename(columns={"target": "kind"})
    project, _ = opened(frame)
    pd.testing.assert_frame_equal(project.table, frame)
    assert project.warnings == []


SCATTERED = np.random.RandomState(1).choice(10**5, ROWS, replace=False)


@pytest.mark.parametrize(
    ("name", "cells", "kind", "done"),
    [
        ("c", WITH_GAP, "numbers", "Gaps filled with the median"),
        ("c", ["north", "South", "south", "east", "east"] * 12, "categories", '0 or 1 for "South", "north"'),
        ("c", [None, "north", "south", "south"] * 15, "categories", 'the commonest, "south"'),
        ("c", ["0", "1", "2", "3+", "0"] * 12, "categories", "0 or 1"),
        ("c", ["1A", "2A", "3A"] * 20, "categories", '0 or 1 for "3A", "2A"'),
        ("c", ["x", None, None] * 20, "tick box", '0 or 1 for "ticked"'),
        ("c", [None] + ["Sport"] * 59, "tick box", "scaling would exaggerate"),
        ("c", ["Sport", None] * 30, "tick box", "copy of the target"),
        ("c", NOISE[0] * 2.54, "numbers", 'it says the same as "a"'),
        ("c", 2000 - NOISE[1], "numbers", 'it says the same as "b"'),
        ("c", ["1O", *map(str, NOISE[2][1:])], "numbers", 'I took "1O" for a gap (row 2)'),
        ("c", [f"{n}.5 g" for n in range(ROWS)], "numbers", 'I read "0.5 g" as 0.5'),
        ("amount paid", SCATTERED, "numbers", "Kept."),
        ("number of visits", SCATTERED, "numbers", "Kept."),
        ("c", [f"{n} {'kg' if n % 2 else 'lb'}" for n in range(ROWS)], "mixed units", "Left out"),
        ("c", [f"bird {n}" for n in range(ROWS)], "text or codes", "Left out"),
        ("c", [f"PC {n}" if n % 4 == 0 else str(n) for n in SCATTERED], "text or codes", "Left out"),
        ("c", pd.date_range("2024-01-01", periods=ROWS), "dates", "Left out"),
        ("c", [f"2024-01-{n % 20 + 1:02}T10:00:00" for n in range(ROWS)], "dates", "Left out"),
        ("Timestamp", 46082 + NOISE[2], "dates", "Left out"),
        ("c", range(100, 100 + 10 * ROWS, 10), "ID", "Left out"),
        *((name, SCATTERED, "ID", "Left out") for name in ("RollNo", "userid", "Patient", "empid")),
        ("customer_id", np.arange(ROWS) // 3, "ID", "Left out"),
        ("c", 7, "one value", "Left out"),
        ("c", None, "empty", "Left out"),
        ("c", np.where(np.arange(ROWS) < 50, np.nan, NOISE[2]), "numbers", "more than half"),
        ("c", [0, 1] * 30, "numbers", "copy of the target"),
        ("c", [None, "yes"] + ["no", "yes"] * 29, "categories", "copy of the target"),
        ("c", ["usual"] * 58 + ["odd"] * 2, "categories", "scaling would exaggerate"),
    ],
)
def test_a_column_needs_no_setting_and_costs_no_row(opened, shown, name, cells, kind, done):
    project, _ = opened(table(**{name: cells}))
    line = shown[-1].lines[-1]
    assert (line.column, line.kind) == (name, kind) and done in line.done
    features = project.table.drop(columns="kind")
    assert len(features) == ROWS and np.isfinite(features.to_numpy()).all() and not project.warnings
    assert (list(features) == ["a", "b"]) == line.done.startswith("Left out")


@pytest.mark.parametrize(
    ("columns", "finding", "stops"),
    [
        ({"kind": NOISE[2]}, "continuous_target", True),
        ({"kind": np.arange(ROWS) // 2 + 18}, "continuous_target", True),
        ({"kind": [f"bird {n}" for n in range(ROWS)]}, "too_many_classes", True),
        ({"kind": "x"}, "one_class", True),
        ({"kind": ["x", "y"] * 29 + ["x", "z"]}, "class_too_small", True),
        ({"kind": ["x", "y"] * 29 + ["z"] * 2}, "small_class", False),
        ({"kind": ["x"] * 50 + ["y"] * 10}, "imbalance", False),
        ({"c": [0, 0, 0, *(80 + 9 * NOISE[2][3:])]}, "gap_marks", False),
        ({"c": [999, 999, *(80 + 9 * NOISE[2][2:])]}, "gap_marks", False),
        ({"c": NOISE[2] + [0, 20] * 30}, "gives_away", False),
        ({"a": [1, 2, 3] * 20, "b": [1, 2, 3, 4, 5] * 12}, "repeated_rows", False),
    ],
)
def test_each_fault_gets_its_own_advice_which_works_when_followed(opened, shown, columns, finding, stops):
    project, _ = opened(table(**columns))
    assert [(found.id, found.stops) for found in shown[-1].findings] == [(finding, stops)]
    assert (project.rows is None) == stops
    if shown[-1].findings[0].setting:
        project = pasted(re.sub(r"# (?=\w+=)", "", shown[-1].call))
        assert project.rows is not None and not project.warnings


@pytest.mark.parametrize("tick", [["Sport"], ["✓"], [1], [True], ["Yes", "yes"]])
@pytest.mark.parametrize("ticked_in_five", [1, 4])
def test_a_tick_box_is_1_where_it_is_ticked(opened, tick, ticked_in_five):
    is_ticked = np.arange(ROWS) % 5 < ticked_in_five
    frame = table(c=pd.Series(np.resize(tick, ROWS), dtype=object).where(is_ticked))
    project, said = opened(frame, drop_incomplete_rows=True)
    assert project.table["c is ticked"].tolist() == is_ticked.tolist()
    assert "A blank means not ticked" in said


def test_a_tick_box_may_be_the_target(opened):
    project, said = opened(table(kind=["Sport", None] * 30))
    assert project.table["kind"].tolist() == ["ticked", "not ticked"] * 30
    assert "A blank means not ticked" in said


PORTS, TOWNS = ["S", "C", "Q", "S", None] * 12, ["Southampton", "Cherbourg", "Cobh", "Southampton", None] * 12


def test_of_two_columns_that_say_the_same_one_counts_unless_both_are_asked_for(opened):
    project, said = opened(table(port=PORTS, town=TOWNS))
    assert 'Left out: it says the same as "port"' in said
    pd.testing.assert_frame_equal(project.table, opened(table(port=PORTS))[0].table)
    for setting in ({"leave_out": "port"}, {"categories": "town"}):
        assert "town is Cobh" in opened(table(port=PORTS, town=TOWNS), **setting)[0].table


def test_numbers_are_kept_before_words_and_each_measurement_counts(opened):
    frame = table(town=["Ayr", "Ely", "Rye"] * 20, people=[46, 20, 4] * 20, height=[9, 26, 12] * 20)
    assert list(opened(frame)[0].table) == ["a", "b", "people", "height", "kind"]


def test_headings_that_could_be_data_are_named_as_a_cause(opened):
    headings = pd.DataFrame({"a": [2025], "b": [2026], "kind": ["Response"]})
    project, said = opened(pd.concat([headings, table()]))
    assert project.rows is None and "see row 2" in said and "second row of headings, delete it" in said


def test_rows_are_dropped_only_for_want_of_a_target_or_when_asked(opened):
    frame = table(c=WITH_GAP, kind=[None, "y"] + ["x", "y"] * 29)
    project, said = opened(frame)
    assert len(project.table) == 59 and "no target: row 2" in said
    project, said = opened(frame, drop_incomplete_rows=True)
    assert len(project.table) == 58 and "missing value: row 6" in said


def test_the_test_rows_have_no_say_in_the_training_rows(opened):
    frame = table(c=WITH_GAP, d=[None, "north", "south", "south", "east", "west"] * 10)
    training, test = split_positions(frame["kind"])
    before = opened(frame)[0].table
    frame.loc[test, ["c", "d"]] = [50.0, "moon"]
    after = opened(frame)[0].table
    pd.testing.assert_frame_equal(before.iloc[training], after.iloc[training])
    assert before["c"][4] == np.nanmedian(WITH_GAP[training])
    assert not after.iloc[test].filter(like="d is").to_numpy().any()


def test_of_many_values_only_the_common_and_telling_get_a_column(opened):
    towns = ["Cork", "Ely", "Ayr", "Ayr", "Bath", "Bath"] * 20
    frame = pd.concat([table(), table()]).assign(town=["Rye", *towns[1:]], a=np.arange(120) % 7)
    assert set(opened(frame)[0].table.filter(like="town")) == {"town is Cork", "town is Ely"}


QUESTION = (
    'On a scale of 1 to 5, how "happy" are you with C:\\new, <b>$5 or $6</b> and it\'s price, ' * 2 + "é?"
)


def awkward():
    return table(
        **{QUESTION: ["no", "yes", "<i>"] * 20, "id": range(ROWS), "c": WITH_GAP, "alive": [0, 1] * 30}
    )


@pytest.mark.parametrize("width", [0, 40])
def test_the_call_can_be_pasted_from_either_form_and_says_the_same(opened, shown, width):
    more = {f"m{n}": np.roll(NOISE[2], n + 1) for n in range(width)}
    frame = awkward().assign(port=PORTS, town=TOWNS, box=["x", None, None, None] * 15, **more)
    project, _ = opened(frame, decimal=".")
    first = shown[-1]
    plain = repr(first)[repr(first).index("# Your table") :]
    for call in (plain, BeautifulSoup(first._repr_html_(), "html.parser").pre.text):
        pd.testing.assert_frame_equal(pasted(call).table, project.table)
        assert shown[-1] == first


def test_a_name_moved_to_another_list_overrules_the_check_up(opened):
    project, said = opened(awkward(), numbers=["ID", "alive"], leave_out=[QUESTION, "c"])
    assert list(project.table) == ["a", "b", "id", "alive", "kind"]
    assert 'read straight off "alive"' in said


def test_a_long_name_in_a_message_can_be_pasted(opened, shown):
    opened(awkward(), leave_out=[QUESTION[:-9]])
    assert f"{literal(QUESTION)}?" in repr(shown[-1])


def test_the_plain_text_holds_what_the_html_does_and_names_stay_text(opened, shown):
    _, said = opened(awkward().assign(kind=["x"] * 50 + ["<u>"] * 10))
    page = BeautifulSoup(shown[-1]._repr_html_(), "html.parser")
    assert not page.find_all(["b", "i", "u"]) and "tex2jax_ignore" in page.div["class"]
    assert page.get_text(" ").replace("•", "-").split() == said.replace("What to do: ", "").split()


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
        ({"gap_marks": ["a"]}, "curly brackets"),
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


@settings(max_examples=30)
@given(
    st.lists(CELLS.filter(lambda cell: cell != '"'), min_size=1, max_size=20), st.sampled_from(["", *USES])
)
def test_any_column_ends_in_finite_numbers_or_a_message(cells, use):
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()) as said:
        table(c=np.resize(cells, ROWS)).to_csv(path := Path(folder, "ours.csv"), index=False)
        project = open_project(path, "kind", decimal=".", **{use: "c"} if use else {})
    if project.rows is None:
        assert "holds no numbers" in said.getvalue()
    else:
        assert len(project.table) == ROWS and np.isfinite(project.table.drop(columns="kind")).all(axis=None)
