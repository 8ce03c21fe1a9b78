"""Tables as people save them."""

import csv
import io
import re
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from course_utils.cli import main
from course_utils.course.errors import CourseError
from course_utils.export.lms_grade_file import LmsGradeFile
from course_utils.people.csv_file import CsvFile
from course_utils.people.roster import read_roster

CLEAN = "student_id,name,team\n007,Zoë King,A\n8,Bob Wu,\n"


def people(course, content):
    (course.root / "roster.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return [(person.ids, person.name, person.team) for person in read_roster(course).people]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        CLEAN.encode("cp1252"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "sep=;\r\n" + CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Class list,,\nName,\n\n" + CLEAN + ",,\n\nExported: today\n",
        CLEAN + CLEAN,
        f"```\n{CLEAN}```\n",
        'Group , Last Name, First Name, Student Number\nA, "King", Zoë ,007\nN/A,Wu,Bob,8',
    ],
)
def test_rosters_as_they_are_saved(course, content):
    assert people(course, content) == [(("007",), "Zoë King", "A"), (("8",), "Bob Wu", "")]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "column names"),
        ("7,Ada\n", "column names"),
        (CLEAN + "7,Cy Ode,B\n", "lines 2 and 4"),
        (CLEAN + '9,"Cy,B\n', "line 4"),
        (b"PK\x03\x04", "workbook"),
    ],
)
def test_a_bad_roster_is_explained(course, content, cause):
    with pytest.raises(CourseError, match=cause):
        people(course, content)


@given(
    st.lists(st.lists(st.text('ab é,"\n', max_size=6), min_size=4, max_size=4), min_size=1, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    st.integers(0, 3),
)
def test_changing_a_cell_changes_no_other_byte(rows, separator, quoting, encoding, column):
    def saved(value):
        text = io.StringIO()
        last = [value if at == column else "z" for at in range(4)]
        csv.writer(text, delimiter=separator, quoting=quoting).writerows([list("hijk"), *rows, last])
        return text.getvalue().encode(encoding)

    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "table.csv")).write_bytes(saved(""))
        table = CsvFile(path)
    assert [[cell.replace(" ", "") for cell in row] for row in table.rows[1:-1]] == [
        ["".join(cell.split()) for cell in row] for row in rows
    ]
    assert table.with_cells({(len(rows) + 1, column): "2,5"}) == saved("2,5")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-be", "utf-16-le"])
def test_a_changed_row_keeps_its_own_quotes_spaces_and_line_ends(tmp_path, encoding):
    text = '\ufeffa,b,c,d\r\n "King,\n""Z""" ,5" disk,{}, x \r\rWu{}'
    (tmp_path / "table.csv").write_bytes(text.format('""', "").encode(encoding))
    table = CsvFile(tmp_path / "table.csv")
    changed = table.with_cells({(1, 2): "7", (3, 3): "9", (3, 2): "8,5"})
    assert changed == text.format('"7"', ',,"8,5",9').encode(encoding)
    assert table.line(3) == 5


PIECES = ["Student", "ID", "Section", "SIS User ID", "Identifier", "Grade", "Maximum grade", "Participant 1"]
PIECES += ["Points Possible", "A (1)", "A [Total Pts: 5 Score] |1", "A Points Grade", "1,5", "10", "", '"']


@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=7), max_size=5))
def test_any_gradebook_is_read_or_explained(rows):
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, "book.csv")).write_text("\n".join(",".join(row) for row in rows))
        try:
            book = LmsGradeFile(path)
            assert all((book.maximum(column) or 1) > 0 for column in book.columns)
        except CourseError as error:
            assert "book.csv" in str(error)


@pytest.mark.parametrize("row", ["Total,2,", ",TOTAL:,2", "Total: 2 students,,", "Number of students,2,"])
def test_a_total_is_nobody(course, row):
    assert people(course, f"{CLEAN}{row}\n") == people(course, CLEAN)


def test_a_student_may_be_called_like_a_total(course):
    assert len(people(course, f"{CLEAN}9,Total,\n10,Count Basie,\n")) == 4


def test_a_guessed_encoding_is_owned_up_to(course, monkeypatch):
    roster = "student_id,name\n1,Łukasz Wójcik\n2,Bob Wu\n"
    monkeypatch.chdir(course.root)

    def said(encoding):
        people(course, roster.encode(encoding))
        return CliRunner().invoke(main, ["export", "02", "-o", "grades.csv"]).output

    assert re.search(r'roster.csv .* Windows-1252 .*: £ukasz Wójcik\. .*"CSV UTF-8"', said("cp1250"))
    assert "Windows" not in said("utf-8") + said("utf-16")
