import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from course_utils.student.tables.delimited import SEPARATORS, NotATable, find_header, name_key, read_delimited

ROWS = [["Name", "ID", "Größe"], ["King, Jr.", "1", "1,5"], ["Muñoz", "2", "2,25"], ["Zoë", "3", "0,5"]]


def saved(rows, separator=",", encoding="utf_8", ending="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue().encode(encoding)


@pytest.mark.parametrize("separator", SEPARATORS)
@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_rows(separator, encoding, ending):
    content = saved(ROWS, separator, encoding, ending)
    table = read_delimited(content)
    assert (list(table.rows()), table.separator) == (ROWS, separator)
    assert table.text.encode(table.encoding) == content


@given(st.text(st.characters(categories=["L", "N", "S", "M"]), min_size=1, max_size=6))
@example("−0.5")
@example("José")
@example("李明")
def test_utf_8_is_never_taken_for_a_code_page(name):
    rows = [["name", "id"], [name, "1"], ["x", "2"]]
    assert list(read_delimited(saved(rows)).rows()) == rows


@given(
    st.lists(
        st.lists(st.text('ab1 ,."', max_size=6), min_size=3, max_size=3),
        min_size=1,
        max_size=8,
    ),
    st.sampled_from(list(SEPARATORS)),
)
def test_what_a_spreadsheet_writes_is_read_back(body, separator):
    rows = [["x", "y", "z"], *body]
    assert list(read_delimited(saved(rows, separator)).rows()) == rows


@pytest.mark.parametrize(
    "above", [[], [["Week 5"]], [["Week 5", "", ""], [], ["", "", ""]], [["sep=", ""]], [["ID"], []]]
)
def test_the_header_is_found_below_titles(above):
    assert find_header(above + ROWS) == len(above)
    assert find_header(above + ROWS, lambda row: "ID" in row) == len(above)


@pytest.mark.parametrize("separator", SEPARATORS)
def test_a_cell_may_hold_several_lines(separator):
    rows = [*ROWS, ["Good, clear work;\nsee me, please", "4", "1"]]
    assert list(read_delimited(saved(rows, separator)).rows()) == rows


def test_no_header():
    assert find_header([[], ["", " "]]) is None
    assert find_header(ROWS, lambda row: "Grade" in row) is None


def test_excel_may_name_the_separator():
    assert read_delimited(b"sep=;\na,b;c\n1,2,3\n4,5,6\n7,8,9\n").separator == ";"


@pytest.mark.parametrize("rest", [3, 100_000])
def test_an_open_quote_does_not_swallow_rows(rest):
    with pytest.raises(NotATable, match="line 2"):
        list(read_delimited(b'a,b\n1,"x\n' + b"2,y\n" * rest).rows())


def test_a_binary_file_is_refused():
    with pytest.raises(NotATable, match="CSV UTF-8"):
        read_delimited(bytes(range(256)))


def test_names_match_whatever_their_case_and_spacing():
    assert name_key(" Target\u00a0 CLASS ") == name_key("target_class") != name_key("target")
