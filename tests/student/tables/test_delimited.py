import csv
import io

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from course_utils.student.tables import delimited
from course_utils.student.tables.delimited import SEPARATORS, Delimited, NotATable

ROWS = [["Name", "ID", "Größe"], ["King, Jr.", "1", "1,5"], ["Muñoz", "2", "2,25"], ["Zoë", "3", "0,5"]]


def saved(rows, separator=",", encoding="utf_8", ending="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue().encode(encoding)


def rows_of(content):
    return [row for _, row in Delimited(content).rows()]


@pytest.mark.parametrize("separator", SEPARATORS)
@pytest.mark.parametrize("encoding", ["utf_8", "utf_8_sig", "utf_16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_every_way_of_saving_gives_the_same_rows(separator, encoding, ending):
    content = saved(ROWS, separator, encoding, ending)
    table = Delimited(content)
    assert (rows_of(content), table.separator) == (ROWS, separator)
    assert table.byte_order_mark + table.text.encode(table.encoding) == content


@given(st.text(st.characters(categories=["L", "N", "S", "M"]), min_size=1, max_size=6))
@example("−0.5")
@example("José")
@example("李明")
def test_utf_8_is_never_taken_for_a_code_page(name):
    rows = [["name", "id"], [name, "1"], ["x", "2"]]
    assert rows_of(saved(rows)) == rows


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
    unspaced = [[cell.replace(" ", "") for cell in row] for row in rows_of(saved(rows, separator))]
    assert unspaced == [[cell.replace(" ", "") for cell in row] for row in rows]


@pytest.mark.parametrize("separator", SEPARATORS)
def test_a_cell_may_hold_several_lines(separator):
    rows = [*ROWS, ["Good, clear work;\nsee me, please", "4", "1"]]
    assert rows_of(saved(rows, separator)) == rows


def test_excel_may_name_the_separator():
    assert Delimited(b"sep=;\na,b;c\n1,2,3\n4,5,6\n7,8,9\n").separator == ";"


@pytest.mark.parametrize("rest", [3, 100_000])
def test_an_open_quote_does_not_swallow_rows(rest):
    with pytest.raises(NotATable, match="line 2"):
        rows_of(b'a,b\n1,"x\n' + b"2,y\n" * rest)


def test_a_binary_file_is_refused():
    with pytest.raises(NotATable, match="CSV UTF-8"):
        Delimited(bytes(range(256)))


def test_a_row_knows_its_lines():
    spans = [list(lines) for lines, _ in Delimited(b'a,b\r\n\r\n"x\ny",1\r2,3').rows()]
    assert spans == [[0], [1], [2, 3], [4]]


def test_spaces_around_a_quoted_cell_are_no_part_of_it():
    assert rows_of(b'a,b\n "King, Jr." , "7" ') == [["a", "b"], ["King, Jr.", "7"]]


def test_a_cell_may_hold_a_whole_essay():
    assert rows_of(b"a,b\n1," + b"x" * 200_000)[1] == ["1", "x" * 200_000]


@pytest.mark.parametrize(("encoding", "mark"), [("utf_8", b""), ("utf_8_sig", b"\xef\xbb\xbf")])
def test_beautiful_soup_may_keep_text_where_later_versions_keep_bytes(monkeypatch, encoding, mark):
    class AsInVersion412(delimited.UnicodeDammit):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.markup = self.unicode_markup

    monkeypatch.setattr(delimited, "UnicodeDammit", AsInVersion412)
    content = saved(ROWS, encoding=encoding)
    assert (rows_of(content), Delimited(content).byte_order_mark) == (ROWS, mark)
