"""Similar work reaches the class report and the plain export, and nothing that a student or the LMS gets."""

import csv
import re
from dataclasses import replace

from course_utils.export.grades import export_into, export_plain
from course_utils.gradebook.standing import Status
from course_utils.reports.class_report import class_report
from course_utils.reports.write import write_feedback
from course_utils.similar.groups import similar_work
from tests.alike import CODE, NOTHING, prose, with_others, writer
from tests.classroom import LAB, ROSTER, notebook, record_of, store
from tests.reports.made_up import RIGHT, WRONG, Page, exercise, student


def report(planted, size=30):
    standings = with_others(planted, size)
    return class_report("Example", standings, [], similar=similar_work(standings, NOTHING))


def section(html):
    return Page(html).between("Similar work", "For the record")


def test_with_nothing_alike_there_is_no_section():
    assert "Similar work" not in report([])


def test_the_shared_passage_is_marked_on_both_sides_and_the_rest_is_not():
    html = report([writer(at, f"{prose(99)} {prose(at, 1)}") for at in (0, 1)])
    assert re.findall("<mark>(.*?)</mark>", html) == [prose(99)] * 2
    assert "Simulated Student 00 and Simulated Student 01" in section(html) and prose(1, 1) in html


def test_each_kind_of_evidence_has_its_reason_and_none_accuses():
    same = [exercise(1, RIGHT, answer=CODE), exercise(2, WRONG, answer="x = 4.27")]
    fitting = exercise(3, WRONG, answer="y = 0.5", fits=["sim001"])
    ids = {"own_cell_ids": ["3f9a1c07"]}
    text = section(report([writer(0, None, *same, fitting, **ids), writer(1, prose(0), *same, **ids)]))
    for reason in ("far more wording", "few others wrote", "same wrong answer", "same random id"):
        assert reason in text
    assert "Student 00 gave in “Exercise 3” is wrong for their own numbers, but right for Simulated" in text
    assert not re.search("(?i)cheat|plagiar|copied|suspect", text)


def test_a_classmate_who_handed_in_nothing_has_an_empty_side():
    item = exercise(1, WRONG, answer="x = [2.24, 3.61, 5.1]", fits=["sim001"])
    html = report([writer(0, None, item), student(1, status=Status.NOT_SUBMITTED)])
    assert "No answer has been graded" in section(html)


def test_students_text_and_names_are_inert():
    text = f'{prose(0)} </blockquote><script>alert(1)</script> <img src=x style="color: red">'
    item = exercise(1, WRONG, answer="x = [2.24, 3.61, 5.1]  # <img src=x>", fits=["sim001"])
    page = Page(report([writer(0, text, item, name="<img src=x>"), writer(1, text)]))
    assert "<script>alert(1)</script>" in page.text
    assert not {"script", "img"} & set(page.tags) and "style" not in page.attributes


def test_a_crowd_of_copies_is_one_group_with_a_few_comparisons():
    html = report([writer(at, prose(0)) for at in range(100)], 100)
    assert section(html).count("A group of 100 students") == 1 and html.count("<blockquote>") == 6
    assert "100 answers are largely one text" in html


def test_many_pairs_are_all_named_but_only_the_first_are_quoted():
    html = report([writer(at, prose(at // 2)) for at in range(80)], 80)
    assert html.count("far more wording") == 40 and html.count("<blockquote>") == 60


def test_only_the_instructor_is_told(course, hand_in, tmp_path):
    (course.root / "roster.csv").write_text(ROSTER)
    people = {"1": "Ada King", "2": "Bob Wu", "3": "Cy Ode"}
    hand_in({f"{name}.ipynb": notebook(number, name, number) for number, name in people.items()})
    ada, bob, cy = course.students(LAB)
    (book := tmp_path / "book.csv").write_text(
        f"Student,ID,SIS User ID,{LAB} (1)\nAda King,71,1,\nBob Wu,72,2,\n"
    )

    def outputs(ids):
        shared = replace(record_of("6"), own_cell_ids=ids)
        store(course, {ada: shared, bob: shared, cy: record_of("6")})
        written = write_feedback(course, LAB)
        html = written.report.read_text(encoding="utf-8")
        plain = export_plain(course, [LAB], tmp_path / "grades.csv")
        filled = export_into(course, [LAB], book, tmp_path / "upload.csv")
        for said in (written.notices, plain.lines, filled.lines):
            assert ("2 students is unusually alike" in " ".join(said)) == bool(ids)
        with open(tmp_path / "grades.csv", encoding="utf-8-sig", newline="") as file:
            *columns, last = zip(*csv.reader(file), strict=True)
        sent = [path.read_bytes() for path in [tmp_path / "upload.csv", *course.root.glob("feedback/*/*/*")]]
        return html, dict(zip(columns[0], last, strict=True)), [columns, *sent]

    (_, _, before), (html, similar, after) = outputs([]), outputs(["3f9a1c07"])
    assert "Ada King and Bob Wu" in section(html)
    assert similar == {"student_id": "similar_to", ada: bob, bob: ada, cy: "", "4": ""}
    assert before == after and len(after) == 5


def test_a_notebook_that_is_the_same_throughout_is_called_so():
    def says_so(second):
        planted = [
            writer(at, prose(0), exercise(1, RIGHT, answer=code)) for at, code in enumerate([CODE, second])
        ]
        return "All 2 of their answers are the same" in section(report(planted))

    assert says_so(CODE) and not says_so("answer = 1")
