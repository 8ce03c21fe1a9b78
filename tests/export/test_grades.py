"""Grade files. Scores are out of 8."""

import csv
import doctest
from pathlib import Path

import pytest

from course_utils.course.errors import CourseError
from course_utils.export import lms_grade_file
from course_utils.export.grades import export_into, export_plain
from tests.classroom import LAB, PROJECT, make_course, notebook

pytestmark = pytest.mark.usefixtures("marked")

# Two simulated namesakes with 6 and 1 points, one who awaits marking, and one whose file is a PDF.
WORK = [notebook(6, "John Smith", "s1"), notebook(1, "John Smith", "s2"), notebook("..."), b"%PDF"]
NAMES = ["John Smith", "John Smith", "Zoë King, Jr.", "Di Wu"]
SENT = {
    "Canvas": lambda n, name: f"x_1{n}_90{n}_w.ipynb",
    "Moodle": lambda n, name: f"{name}_1{n}_assignsubmission_file/w.ipynb",
    "Blackboard": lambda n, name: f"Lab 2_u{n}_attempt_2027-01-30-10-00-00_w.ipynb",
    "Brightspace": lambda n, name: f"1{n}-77 - {name} - Dec 5, 2026 1149 AM - w.ipynb",
}
# `{0}` and `{1}` are the cells to fill.
BOOKS = {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Quiz 2 (7),Lab 2: KNN Classification (8),Current Score\n"
        ",,,,,,Manual Posting,\n"
        "    Points Possible,,,,,5.00,20.00,(read only)\n"
        '"Smith, John",12,s2,u2,A,4.50,{1},90.00\n"Smith, John",11,s1,u1,A,EX,{0},\n'
        '"King, Jr., Zoë",13,s3,u3,A,,,\n"Wu, Di",14,s4,u4,A,,,\n"Away, Ed",15,s5,u5,A,,,\n'
        '"Student, Test",99,,abc,A,,,\n'
    ),
    "Moodle": (
        '\ufeffIdentifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
        '"Last modified (grade)","Feedback comments"\r\n'
        '"Participant 12","John Smith",u2@example.org,Submitted,{1},20.00,Yes,-,"two\nlines ""here"""\r\n'
        '"Participant 11","John Smith",u1@example.org,Submitted,{0},20.00,Yes,-,\r\n'
        '"Participant 13","Zoë King, Jr.",u3@example.org,Submitted,,20.00,Yes,-,\r\n'
        '"Participant 14","Di Wu",u4@example.org,Submitted,,20.00,Yes,-,\r\n'
        '"Participant 15","Ed Away",u5@example.org,"No submission",,20.00,Yes,-,'
    ),
    "Blackboard": (
        '"Last Name","First Name","Username","Total [Total Pts: up to 1,020 Score] |1",'
        '"KNN classification [Total Pts: 20 Score] |2"\r\n'
        '"Smith","John","u2","","{1}"\r\n"Smith","John","u1","","{0}"\r\n'
        '"King, Jr.","Zoë","u3","","Needs Grading"\r\n"Wu","Di","u4","",""\r\n"Away","Ed","u5","",""\r\n'
    ),
    "Brightspace": (
        "OrgDefinedId,Last Name,First Name,Homework 2 Points Grade <Numeric MaxPoints:20 Weight:5>,"
        "End-of-Line Indicator\r\n"
        '#s2,Smith,John,{1},#\r\n#s1,Smith,John,{0},#\r\n#s3,"King, Jr.",Zoë,,#\r\n'
        "#s4,Wu,Di,,#\r\n#s5,Away,Ed,,#\r\n"
    ),
}
# Canvas gets back only the column that was filled.
FILLED = BOOKS | {
    "Canvas": (
        "Student,ID,SIS User ID,SIS Login ID,Section,Lab 2: KNN Classification (8)\n"
        ",,,,,Manual Posting\n    Points Possible,,,,,20.00\n"
        '"Smith, John",12,s2,u2,A,{1}\n"Smith, John",11,s1,u1,A,{0}\n'
        '"King, Jr., Zoë",13,s3,u3,A,\n"Wu, Di",14,s4,u4,A,\n"Away, Ed",15,s5,u5,A,\n'
        '"Student, Test",99,,abc,A,\n'
    )
}


def download(lms):
    return {SENT[lms](n, name): work for n, (name, work) in enumerate(zip(NAMES, WORK, strict=True), 1)}


@pytest.fixture
def fill(course, tmp_path):
    def run(text, assignments=(LAB,), column="", encoding="utf-8"):
        (tmp_path / "book.csv").write_bytes(text.encode(encoding))
        summary = export_into(course, assignments, tmp_path / "book.csv", tmp_path / "up.csv", column)
        assert (tmp_path / "book.csv").read_bytes() == text.encode(encoding)
        return (tmp_path / "up.csv").read_bytes().decode(encoding), summary

    return run


@pytest.mark.parametrize("lms", BOOKS)
def test_only_final_grades_are_filled_in_and_scaled(hand_in, fill, lms):
    hand_in(download(lms))
    filled, summary = fill(BOOKS[lms].format("", ""))
    assert filled == FILLED[lms].format("15", "2.5")
    assert summary.written == 2 and "8 points scaled to 20" in summary.lines[0]
    for line, cause in zip(
        sorted(summary.left_out, key=lambda line: line.split(": ")[2]),
        ["PDF", "needs marking", "Away"],
        strict=True,
    ):
        assert cause in line


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_separator_decimal_comma_and_encoding_stay(hand_in, fill, encoding):
    hand_in(download("Canvas"))
    book, filled = (
        each["Canvas"].replace(", ", " ").replace(",", ";").replace(".", ",").replace("\n", "\r")
        for each in (BOOKS, FILLED)
    )
    assert fill(book.format("", ""), encoding=encoding)[0] == filled.format("15", "2,5")


def test_a_translated_moodle_worksheet(hand_in, fill):
    hand_in(download("Moodle"))
    book = (
        'ID,"Vollständiger Name",Status,Bewertung,Bestwertung,"Kann geändert werden","Zuletzt geändert"\n'
        'Teilnehmer/in12,"John Smith",Abgegeben,{},"20,00",Ja,-\n'
    )
    assert fill(book.format(""))[0] == book.format('"2,5"')


def test_excused_stays_and_a_replaced_grade_is_told(hand_in, fill):
    hand_in(download("Canvas"))
    filled, summary = fill(BOOKS["Canvas"].format("EX", "3.00"))
    assert filled == FILLED["Canvas"].format("EX", "2.5")
    assert any("excused" in line for line in summary.left_out)
    assert any("3.00 is replaced by 2.5" in line for line in summary.lines)


def test_moodle_takes_nothing_above_the_maximum_and_a_true_zero_is_written(hand_in, fill):
    hand_in({SENT["Moodle"](1, "John Smith"): notebook(9), SENT["Moodle"](2, "John Smith"): notebook(0)})
    assert fill(BOOKS["Moodle"].format("", ""))[0] == BOOKS["Moodle"].format("20", "0")


def test_a_moodle_worksheet_finds_its_own_assignment(hand_in, fill):
    hand_in(download("Moodle"))
    hand_in({"John Smith_55_assignsubmission_file/w.ipynb": notebook(8, assignment=PROJECT)}, PROJECT)
    assert fill(BOOKS["Moodle"].format("", ""), [PROJECT, LAB])[0] == BOOKS["Moodle"].format("15", "2.5")
    with pytest.raises(CourseError, match="participant numbers"):
        fill(BOOKS["Moodle"].format("", ""), [PROJECT])


def test_namesakes_are_never_guessed_and_a_roster_settles_them(course, hand_in, fill):
    hand_in({SENT["Brightspace"](n, "John Smith"): notebook(score) for n, score in [(1, 6), (2, 1)]})
    empty = BOOKS["Brightspace"].format("", "")
    filled, summary = fill(empty)
    assert filled == empty and "john-smith-11 as login" in summary.left_out[0]
    roster = "student_id,name,login\ns1,John Smith,john-smith-11\ns2,John Smith,john-smith-12\n"
    (course.root / "roster.csv").write_text(roster)
    assert fill(empty)[0] == BOOKS["Brightspace"].format("15", "2.5")


def test_a_namesake_listed_under_a_fuller_name_does_not_take_the_others_row(hand_in, fill):
    hand_in({SENT["Brightspace"](2, "John Smith"): WORK[1]})
    book = BOOKS["Brightspace"].format("", "").replace("#s2,Smith,John", "#s2,Smith,John Paul")
    assert fill(book)[0] == book


def test_brightspaces_maximum_is_found_in_a_retyped_heading(hand_in, fill):
    hand_in(download("Brightspace"))
    book = BOOKS["Brightspace"].replace("MaxPoints:", "Max Points: ")
    assert fill(book.format("", ""))[0] == book.format("15", "2.5")


def test_a_namesake_missing_from_the_gradebook_takes_nobodys_row(hand_in, fill):
    hand_in({"wudi_77_5_w.ipynb": notebook(8, "Di Wu", "s4")})
    assert fill(BOOKS["Canvas"].format("", ""))[1].written == 0


def test_brightspace_with_the_username_before_the_name(hand_in, fill):
    hand_in({SENT["Brightspace"](n, f"s{n} John Smith"): notebook(score) for n, score in [(1, 6), (2, 1)]})
    assert fill(BOOKS["Brightspace"].format("", ""))[0] == BOOKS["Brightspace"].format("15", "2.5")


def canvas(*titles, cells=""):
    columns = "".join(f",{title} ({n})" for n, title in enumerate(titles, 100) if title)
    points = ",8" * columns.count(",")
    return f"Student,ID,SIS User ID,Section{columns}\nPoints Possible,,,{points}\nAda,1,,A{cells}\n"


def upload(*titles, cells):
    """Without the columns that have no grade."""
    grades = cells.split(",")[1:]
    kept = (grade and title for title, grade in zip(titles, grades, strict=False))
    return canvas(*kept, cells="".join(f",{grade}" for grade in grades if grade))


@pytest.fixture
def two_assignments(hand_in):
    hand_in({"ada_1_5_w.ipynb": notebook(2)})
    hand_in({"ada_1_6_w.ipynb": notebook(6, assignment=PROJECT)}, PROJECT)


@pytest.mark.usefixtures("two_assignments")
@pytest.mark.parametrize(
    ("titles", "cells"),
    [
        ([PROJECT, LAB], ",6,2"),
        (["Quiz 2", "KNN 2", "Week 2 project milestone"], ",,2,6"),
        (["Lab 6", "Lab 02", "Lab 12"], ",6,2"),
        (["Classification exam", "Week 6 KNN classification"], ",,2"),
    ],
)
def test_columns_are_matched_by_number_and_words(fill, titles, cells):
    assert fill(canvas(*titles), [LAB, PROJECT])[0] == upload(*titles, cells=cells)


@pytest.mark.usefixtures("two_assignments")
@pytest.mark.parametrize(
    ("titles", "cells"),
    [(["Lab 2", "Homework 2"], ""), (["Essay", "Poster"], ""), (["Lab 2", "Essay"], ",7")],
)
def test_a_doubtful_column_stops_the_export_until_it_is_named(fill, tmp_path, titles, cells):
    with pytest.raises(CourseError, match=rf"{titles[0]} \(100\); {titles[1]}.*ASSIGNMENT.*--column"):
        fill(canvas(*titles, cells=cells), [LAB, PROJECT])
    assert not (tmp_path / "up.csv").exists()
    assert fill(canvas(*titles, cells=cells), column=titles[0].lower())[0] == upload(*titles, cells=",2")


def test_a_lone_column_with_another_title_is_not_guessed_at(hand_in, fill):
    hand_in({"ada_1_5_w.ipynb": notebook(2)})
    with pytest.raises(CourseError, match="no column whose title fits.*--column"):
        fill(canvas("Essay"))
    assert fill(canvas("Essay"), column="Essay")[0] == canvas("Essay", cells=",2")


def test_the_example_of_likeness_is_true():
    assert doctest.testmod(lms_grade_file) == (0, 1)


@pytest.mark.usefixtures("two_assignments")
@pytest.mark.parametrize("plain", [True, False])
def test_an_assignment_with_two_notebooks_is_refused_alone(course, tmp_path, plain):
    course.folder("source", LAB, "second.ipynb").write_bytes(notebook())
    (book := tmp_path / "book.csv").write_text(canvas(LAB, PROJECT))
    course, output = make_course(course.root), tmp_path / "out.csv"

    def export(*names):
        return export_plain(course, names, output) if plain else export_into(course, names, book, output)

    with pytest.raises(CourseError, match="holds 2 notebooks"):
        export(LAB)
    assert not output.exists()
    summary = export(LAB, PROJECT)
    [refusal] = summary.left_out
    assert summary.written == 1 and refusal.startswith(LAB) and "holds 2 notebooks" in refusal
    if plain:
        assert [row[2:4] for row in csv.reader(output.read_text().splitlines()[1:])] == [[PROJECT, "6"]]
    else:
        assert output.read_text() == upload(LAB, PROJECT, cells=",,6")


@pytest.mark.usefixtures("two_assignments")
@pytest.mark.parametrize(("book", "column"), [(canvas(LAB), LAB), (BOOKS["Moodle"].format("", ""), "")])
def test_a_refused_assignments_column_is_not_given_to_another(course, tmp_path, book, column):
    course.folder("source", LAB, "second.ipynb").write_bytes(notebook())
    (path := tmp_path / "book.csv").write_text(book, encoding="utf-8")
    with pytest.raises(CourseError, match="ASSIGNMENT argument"):
        export_into(make_course(course.root), [LAB, PROJECT], path, tmp_path / "out.csv", column)


@pytest.mark.parametrize("maximum", ["0", "", "1.000", "lots"])
def test_an_unusable_maximum_is_named(hand_in, fill, maximum):
    hand_in(download("Canvas"))
    with pytest.raises(CourseError, match="maximum"):
        fill(BOOKS["Canvas"].replace("20.00", maximum).format("", ""))


def test_the_input_is_never_overwritten(course, tmp_path):
    (book := tmp_path / "book.csv").write_text(canvas(LAB))
    with pytest.raises(CourseError, match="another name"):
        export_into(course, [LAB], book, tmp_path / "course" / ".." / "book.csv")


def test_the_plain_file_has_no_false_zero_and_no_formula(course, hand_in, tmp_path):
    (course.root / "roster.csv").write_text("id,name\n77,=1+1\n78,x;@SUM(A1)\n")
    hand_in({name: work for name, work in download("Moodle").items() if "_12_" not in name})
    summary = export_plain(course, [LAB], tmp_path / "grades.csv")
    with open(tmp_path / "grades.csv", encoding="utf-8-sig", newline="") as file:
        rows = [(row["name"], row["score"], row["max_score"], row["status"]) for row in csv.DictReader(file)]
    assert rows == [
        ("'=1+1", "", "8", "not submitted"),
        ("x;'@SUM(A1)", "", "8", "not submitted"),
        ("Di Wu", "", "8", "needs attention"),
        ("John Smith", "6", "8", "graded"),
        ("Zoë King, Jr.", "", "8", "needs marking"),
    ]
    assert (summary.written, len(summary.left_out)) == (1, 4)


def test_a_cell_that_canvas_would_discard_is_not_reported_as_filled(hand_in, fill):
    hand_in(download("Canvas"))
    filled, summary = fill(BOOKS["Canvas"].format("N/A", ""))
    assert filled == FILLED["Canvas"].format("N/A", "2.5") and summary.written == 1
    assert any("x-11): N/A in Canvas" in line for line in summary.left_out)


def test_moodle_is_to_get_the_grades_before_the_feedback(hand_in, fill):
    hand_in(download("Moodle"))
    assert "grades before the feedback" in fill(BOOKS["Moodle"].format("", ""))[1].lines[-1]


def test_a_points_row_is_the_maximum_and_no_student(hand_in, fill):
    hand_in({"Ada King/w.ipynb": notebook(6)})
    book = "Last Name,First Name,Email Address,Lab 2\nDate,,,Jan 30\nPoints,,,20\nKing,Ada,a@example.org,{}\n"
    filled, summary = fill(book.format(""))
    assert filled == book.format(15) and not summary.left_out


def test_the_plain_file_opens_in_excel_and_replaces_one_that_did_not(course, hand_in, tmp_path):
    hand_in(download("Moodle"))
    (output := tmp_path / "grades.csv").write_text("student_id,name,so_far\n")
    for _ in range(2):
        export_plain(course, [LAB], output)
        assert output.read_bytes().startswith("\ufeffstudent_id,".encode())


def test_a_file_that_is_held_open_is_named_and_no_draft_is_left(course, hand_in, tmp_path, monkeypatch):
    def held(*_):
        raise PermissionError(13, "Access is denied")

    hand_in(download("Moodle"))
    export_plain(course, [LAB], output := tmp_path / "out" / "grades.csv")
    monkeypatch.setattr(Path, "replace", held)
    with pytest.raises(CourseError, match="grades.csv could not be written. If Excel"):
        export_plain(course, [LAB], output)
    assert list(output.parent.iterdir()) == [output]
