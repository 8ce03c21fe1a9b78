import csv
import math
import zipfile
from datetime import date
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from course_utils.student.tables import sheets
from course_utils.student.tables.column_types import number_in, typed
from course_utils.student.tables.loader import load_table
from course_utils.student.tables.messages import TableProblem

CLEAN = "length,mass,kind\n1.5,1200,a\n2.25,900,b\n-0.5,30,a\n"
VALUES = [[1.5, 1200, "a"], [2.25, 900, "b"], [-0.5, 30, "a"]]
HEADER = ["length", "mass", "kind"]


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def load(text, target="kind", encoding="utf-8", **options):
    Path("ours.csv").write_bytes(text.encode(encoding))
    return load_table("ours.csv", target, **options)


def column(cells, decimal=""):
    return typed(pd.DataFrame({"x": cells}, dtype=object), "y", decimal, False, [])["x"].tolist()


def workbook(**contents):
    book = Workbook()
    book.remove(book.active)
    for name, rows in contents.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("ours.xlsx")
    return "ours.xlsx"


def test_a_clean_file_needs_no_note():
    loaded = load(CLEAN)
    assert (loaded.table.to_numpy().tolist(), loaded.notes) == (VALUES, [])
    assert list(loaded.table.index) == [2, 3, 4]


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (CLEAN.replace(",", ";"), "semicolons"),
        (CLEAN.replace(",", "\t"), "tabs"),
        (CLEAN.replace(",", ";").replace(".", ","), "decimal comma"),
        ("length;mass;kind\n1,5;1.200;a\n2,25;900;b\n-0,5;30;a\n", "between thousands"),
        ('length,mass,kind\n"1,5",1200,a\n"2,25",900,b\n"-0,5",30,a\n', "decimal comma"),
        (CLEAN.replace("1200", '"1,200"'), "between thousands"),
        ("Our survey\nMade,in May,\n\n" + CLEAN, "above it"),
        ("sep=;\n" + CLEAN.replace(",", ";"), "row 1"),
        (CLEAN.replace("a\n2", "a\n\n,,\n2"), "2 empty rows"),
        ("".join(f",{line},\n" for line in CLEAN.split()), "2 empty columns"),
        (CLEAN.replace("kind\n", "kind\ncm,g,\n"), "units"),
        (CLEAN.replace("kind\n", "kind\ncm,g,class\n"), "row 2"),
        (CLEAN + "Total,2130,\n", "total"),
        (CLEAN + "\nSource: our own survey\n", "note"),
        (CLEAN.replace("a\n2", "a\nlength,mass,kind\n2"), "appear again"),
        (CLEAN.replace("kind\n", "kind\n-,-,\n"), "units"),
        (CLEAN.replace("kind\n", "kind\n---,—,--\n"), "units"),
        (CLEAN.replace(",", "  "), "spaces"),
        (CLEAN.replace(",", " ").replace(" a", ' "a"'), "spaces"),
        (CLEAN.replace(",", "\t").replace("\t900", "\t\t900"), "spaces"),
        ("kind\n\n" + CLEAN, "above it"),
        ("length,mass,kind\n$1.5,1200,a\n$2.25,900,b\n-$0.5,30,a\n", 'sign "$"'),
        (CLEAN.replace("-0.5", "(0.5)"), "as -5"),
        (CLEAN.replace("-0.5", "0.5-"), "as -5"),
    ],
)
def test_a_file_as_people_save_it_gives_the_same_table_and_says_what_was_done(text, told):
    loaded = load(text)
    assert loaded.table.to_numpy().tolist() == VALUES
    assert told in " ".join(loaded.notes)


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("kind", " KIND "),
        CLEAN.replace(",a", ",'a'").replace("900", "'900'"),
        CLEAN.replace("-0.5", "−0.5"),
        CLEAN.replace("1.5", "１．５"),
        CLEAN.replace("1200", "1.2E+03"),
    ],
)
def test_spellings_that_change_nothing(text):
    assert load(text).table.to_numpy().tolist() == VALUES


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_encodings(encoding):
    assert load(CLEAN.replace("kind", "Größe Art"), "größe_art", encoding).target == "Größe Art"


@pytest.mark.parametrize("spelling", ["NA", "n/a", "?", "-", "null", "None", "#DIV/0!", "inf"])
def test_a_missing_number_keeps_its_row(spelling):
    loaded = load(CLEAN.replace("900", spelling))
    assert loaded.table["mass"].isna().tolist() == [False, True, False]
    assert spelling in loaded.notes[0]


@pytest.mark.parametrize("label", ["None", "-", "unknown", "TRUE", "Total"])
def test_a_class_is_not_taken_for_something_else(label):
    assert load(CLEAN.replace(",a\n", f",{label}\n")).table["kind"].tolist() == [label, "b", label]


def test_a_first_row_of_gaps_with_a_class_is_kept():
    assert len(load("mass,kind\n-,-\n900,+\n30,-\n").table) == 3


def test_a_first_row_with_a_slip_is_not_taken_for_units():
    assert len(load("mass,kind\nheavy,a\n900,b\n30,a\n").table) == 3


@pytest.mark.parametrize(
    "cells", [["5 kg", "5 g"], ["5k", "500"], ["$5", "€5"], ["5%", 0.05], ["1A", "2A"], ["10²", "5"]]
)
def test_units_and_codes_are_not_read_as_numbers(cells):
    assert all(isinstance(cell, str) for cell in column(cells))


@pytest.mark.parametrize(("decimal", "value"), [(".", 1234), (",", 1.234)])
def test_an_ambiguous_number_is_asked_about(decimal, value):
    text = "mass;kind\n1,234;a\n12;b\n"
    with pytest.raises(TableProblem, match="could be 1234 or 1.234"):
        load(text)
    assert load(text, decimal=decimal).table["mass"].tolist() == [value, 12]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("length,mass,kind\n", "no rows of data"),
        (CLEAN.partition("\n")[2], "no row of column names"),
        (CLEAN.replace("kind", "kinds"), 'Did you mean "kinds"'),
        (CLEAN.replace("mass", "kind"), "Two columns"),
        (CLEAN.replace("2.25", "2,25"), "more cells than column names in row 3"),
        (CLEAN.replace(",b", ',"b'), "quote .* line 3"),
        ("\0\1\2", "not text"),
        ("PK\3\4 cut short", "Excel workbook"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(TableProblem, match=cause):
        load(text)


WORDS = "old,left,ill\nyoung,left,well\nold,right,ill\nyoung,right,well\nold,right,well\n"


@pytest.mark.parametrize("target", ["column 3", "ill"])
def test_a_first_row_of_words_is_not_taken_for_names(target):
    loaded = load(WORDS, target)
    assert (loaded.target, loaded.table.shape) == ("column 3", (5, 3))
    assert "no row of column names" in loaded.notes[0]


def test_without_names_the_target_is_asked_for_by_number():
    with pytest.raises(TableProblem, match='target="column 3" is the last'):
        load(WORDS, "diagnosis")


@pytest.mark.parametrize("first_id", [1, 11])
@pytest.mark.parametrize("classes", ["ab", "01"])
def test_a_number_in_the_data_is_not_taken_for_the_targets_name(first_id, classes):
    text = "".join(f"{first_id + n},{n}.5,{classes[n % 2]}\n" for n in range(30))
    with pytest.raises(TableProblem, match=f'no row of column names: it starts with "{first_id}", "0.5"'):
        load(text, "11")
    assert len(load(text, "column 3").table) == 30


def test_a_class_given_as_the_target_does_not_hide_the_names():
    with pytest.raises(TableProblem, match='The columns are "age", "side", "state"'):
        load("age,side,state\n" + WORDS, "ill")


ANSWERS = """\
1041,19,Sport,,4,2,2,bus
1187,23,,Music,5,1,3,bike
1203,21,Sport,Music,3,3,1,bus
1350,19,Sport,Music,1,4,5,bike
1422,30,Sport,Music,2,4,4,bus
"""
SURVEY_NAMES = "ID,Age,Hobbies,Music,Rate,Speed,Comfort,Travel\n"
QUESTIONS = 'Response ID,Your age?,Do you - Sport,Do you - Music,Rate - 1,Rate - 2,Rate - 3,"Bus, or bike?"\n'
IMPORT_IDS = ",".join(f'"{{""ImportId"":""QID{n}""}}"' for n in range(8)) + "\n"
SURVEY_MONKEY = (
    "ID,Age,Hobbies,,Rate,,,Travel\n,Open-Ended Response,Sport,Music,Price,Speed,Comfort,Response\n"
)
SPARSE_SURVEY_MONKEY = SURVEY_MONKEY.replace("Open-Ended Response", "")


@pytest.mark.parametrize(
    ("header", "target", "told"),
    [
        (SURVEY_NAMES + QUESTIONS, "Travel", "row 2"),
        (SURVEY_NAMES + QUESTIONS + IMPORT_IDS, "Travel", "row 3"),
        (SURVEY_MONKEY, "Travel", "row 2"),
        (SPARSE_SURVEY_MONKEY, "Travel", "row 2"),
        (SPARSE_SURVEY_MONKEY, "Music", "row 2"),
        (SPARSE_SURVEY_MONKEY, "Comfort", "row 2"),
    ],
)
def test_a_survey_tools_extra_headings_give_the_clean_table(header, target, told):
    clean = load(SURVEY_NAMES + ANSWERS, target).table.reset_index(drop=True)
    in_excel = workbook(Data=csv.reader((header + ANSWERS).splitlines()), Notes=[["About", "us"]])
    for loaded in (load(header + ANSWERS, target), load_table(in_excel, target)):
        pd.testing.assert_frame_equal(loaded.table.reset_index(drop=True), clean)
        assert f"I skipped {told}, which looks like more headings" in " ".join(loaded.notes)


def test_a_question_may_name_the_target():
    loaded = load(SURVEY_NAMES + QUESTIONS + IMPORT_IDS + ANSWERS, "Bus, or bike?")
    assert loaded.table[loaded.target].tolist() == ["bus", "bike", "bus", "bike", "bus"]


def test_a_misspelt_target_is_looked_for_in_a_row_of_names_with_blanks():
    with pytest.raises(TableProblem, match='Did you mean "Travel"'):
        load(SPARSE_SURVEY_MONKEY + ANSWERS, "Travle")


@pytest.mark.parametrize("first", ["Al,x,x", "Al,,"])
def test_a_first_row_of_a_name_and_ticks_is_kept(first):
    assert len(load(f"name,sport,kind\n{first}\nBo,x,\nCy,,x\nDi,x,x\n").table) == 4


@pytest.mark.parametrize(
    ("names", "target"),
    [("2019,2020,kind", "kind"), ("0,1,2", "2"), ("2019,2020,2021", "2021"), ("id,6,7", "7")],
)
def test_names_may_be_numbers(names, target):
    assert list(load(f"{names}\n5,6,2\n7,8,1\n", target).table) == names.split(",")


@pytest.mark.parametrize("text", ["full name\tkind\nAl Roe\ta\n", 'full name,kind\n"a b\nc d\ne f\ng h",a\n'])
def test_spaces_inside_cells_separate_nothing(text):
    assert list(load(text).table) == ["full name", "kind"]


def test_unnamed_and_repeated_columns_are_kept():
    assert list(load(",x,x,kind\n0,1,2,a\n1,3,4,b\n").table) == ["column 1", "x", "x (2)", "kind"]


@pytest.mark.parametrize("address", ["/content/ours.csv", r"C:\Users\me\ours.csv", "OURS.CSV", "ours"])
def test_a_path_from_elsewhere_finds_the_file_beside_the_notebook(address):
    Path("ours.csv").write_text(CLEAN)
    loaded = load_table(address, "kind")
    assert loaded.file_name == "ours.csv"
    assert loaded.table.to_numpy().tolist() == VALUES


@pytest.mark.parametrize(
    ("address", "advice"),
    [
        ("/content/gone.csv", 'upload it.*I can see are "ours.csv"'),
        ("/content/drive/MyDrive/gone.csv", "Mount Drive"),
        ("C:\new\table.csv", "backslash"),
        ("http://127.0.0.1/table.csv", "web address"),
        (".", "folder"),
    ],
)
def test_a_file_that_is_not_there(address, advice):
    Path("ours.csv").write_text(CLEAN)
    with pytest.raises(TableProblem, match=advice):
        load_table(address, "kind")


def test_the_sheet_with_the_target_is_read():
    data = [["Title"], [], [None, *HEADER], *([None, *row] for row in VALUES)]
    loaded = load_table(workbook(Notes=[["About", "us"]], Data=data, Blank=[]), "Kind")
    assert loaded.table.to_numpy().tolist() == VALUES
    assert 'the sheet "Data", and not "Notes"' in loaded.notes[0]


@pytest.mark.parametrize("notes", [[["kind", "the class"], ["mass", "in g"]], [["Name"], ["mass"], ["kind"]]])
def test_a_sheet_of_notes_that_names_the_target_is_passed_over(notes):
    name = workbook(Notes=notes, Data=[HEADER, *VALUES])
    assert load_table(name, "kind").table.to_numpy().tolist() == VALUES
    with pytest.raises(TableProblem, match='Did you mean "kind".*on the sheet "Data"'):
        load_table(name, "kinds")


def test_two_likely_sheets_are_asked_about():
    name = workbook(Tidy=[HEADER, *VALUES], Raw=[HEADER, *VALUES, *VALUES])
    with pytest.raises(TableProblem, match='More than one sheet.*sheet="Raw"'):
        load_table(name, "kind")
    assert len(load_table(name, "kind", sheet="tidy").table) == 3


def test_excel_cells_of_every_type():
    rows = [
        ["x", "flag", "day", "kind"],
        [1.234, True, date(2024, 1, 2), 0],
        ["2,5", False, None, 1],
        [0, False, None, 0],
    ]
    table = load_table(workbook(Data=rows), "kind").table
    assert table[["x", "flag", "kind"]].to_numpy().tolist() == [[1.234, 1, 0], [2.5, 0, 1], [0, 0, 0]]
    assert table["day"][2].startswith("2024-01-02")


def test_the_old_excel_format():
    assert (
        load_table(str(Path(__file__).with_name("old_format.xls")), "kind").table.to_numpy().tolist()
        == VALUES
    )


@pytest.mark.parametrize(
    ("limit", "size", "named"),
    [
        ("MAX_BYTES", 999, "MB"),
        ("MAX_ROWS", 9, "rows"),
        ("MAX_COLUMNS", 2, "columns"),
        ("MAX_CELLS", 99, "cells"),
    ],
)
def test_size_limits(monkeypatch, limit, size, named):
    monkeypatch.setattr(sheets, limit, size)
    with pytest.raises(TableProblem, match=rf"more than \d+ {named}"):
        load(CLEAN + "1,2,a\n" * 200)


def test_a_workbook_is_measured_before_it_is_unpacked(monkeypatch):
    monkeypatch.setattr(sheets, "MAX_UNPACKED_BYTES", 1000)
    with zipfile.ZipFile("ours.xlsx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("sheet.xml", " " * 2000)
    with pytest.raises(TableProblem, match="when unpacked"):
        load_table("ours.xlsx", "kind")


@given(st.floats(-1e12, 1e12), st.sampled_from(["", "{:,.2f}", "{:.3e}"]))
def test_numbers_are_read_back_with_either_decimal_mark(number, style):
    text = style.format(number) or repr(number)
    swapped = text.translate(str.maketrans(".,", ",."))
    assert number_in(text, ".") == number_in(swapped, ",") == float(text.replace(",", ""))


@given(st.lists(st.text("0123456789.,-()$e kg٣", max_size=6), min_size=1, max_size=4))
def test_no_cell_is_lost_or_made_infinite(cells):
    values = column(cells, ".")
    assert len(values) == len(cells)
    assert not any(isinstance(value, float) and math.isinf(value) for value in values)
    assert all(pd.notna(value) for cell, value in zip(cells, values, strict=True) if cell.isdigit())
