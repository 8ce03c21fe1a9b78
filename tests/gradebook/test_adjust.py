"""Excuses, zeros, days late and grace, for simulated students. Scores are out of 8."""

import pytest

from tests.classroom import LAB, PROJECT, ROSTER, notebook, project
from tests.instructor import configure, exported, run

pytestmark = pytest.mark.usefixtures("marked")
LATE_POLICY = ('c.Course.due = {"02": "2027-01-30 10:00"}', "c.Course.late_penalty_per_day = 0.25")
BOOK = "Student,ID,SIS User ID,Section,Lab 2 (8)\nPoints Possible,,,,8\n"
BOOK += "Ada King,11,1,A,{}\nBob Wu,12,2,A,{}\nCy Ode,13,3,A,{}\nDi Roy,14,4,A,{}\n"


@pytest.fixture
def root(course, hand_in, marked):
    """Ada has 6, Bob sent a PDF, and Cy and Di sent nothing."""
    (course.root / "roster.csv").write_text(ROSTER)
    hand_in({"kingada_11_501_w.ipynb": notebook(6), "wubob_12_502_w.pdf": b"%PDF"})
    return course.root


def scores(root, assignment="02"):
    rows = exported(root, assignment)
    return [rows[name]["score"] for name in ("Ada King", "Bob Wu", "Cy Ode", "Di Roy")]


@pytest.mark.parametrize("who", ["kingada-11", "1", "'King, Ada'"])
def test_a_student_is_named_by_id_roster_id_or_name(root, who):
    run(root, f"adjust 02 {who} --excuse --reason ill")
    row = exported(root)["Ada King"]
    assert (row["score"], row["status"], row["so_far"]) == ("", "excused", "6")
    assert row["note"].endswith(": ill")


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("3 Nobody --excuse", "No student fits 'Nobody'"),
        ("3 1 --zero", "handed in"),
        ("3 --days-late 2", "has not handed in"),
        ("3 --withdraw", "nothing to withdraw"),
        ("3 --zero --excuse", "one of"),
        ("--zero", "--everyone"),
        ("--everyone --excuse", "name the students"),
        ("3 --zero --reason ' '", "--reason"),
    ],
)
def test_a_refusal_changes_nothing(root, words, cause):
    assert cause in run(root, f"adjust 02 --reason why {words}", ok=False)
    assert not list(root.rglob("adjustments.json"))


def test_a_zero_for_everyone_spares_the_excused_and_what_could_not_be_graded(root):
    run(root, "adjust 02 4 --excuse --reason ill")
    assert "Left alone: Bob Wu" in run(root, "adjust 02 --everyone --zero --reason closed")
    assert scores(root) == ["6", "", "0", ""]
    (root / "book.csv").write_text(BOOK.format("", "", "", ""))
    run(root, "export --into book.csv -o up.csv")
    assert (root / "up.csv").read_text() == BOOK.format(6, "", 0, "EX")
    run(root, "adjust 02 --everyone --withdraw --reason reopened")
    assert scores(root) == ["6", "", "", ""] and exported(root)["Di Roy"]["status"] == "excused"


def test_a_file_with_no_sign_for_excused_is_left_alone(root):
    run(root, "adjust 02 1 --excuse --reason ill")
    (root / "book.csv").write_text(book := "Name,Lab 2\nAda King,\n")
    assert "enter it yourself" in run(root, "export --into book.csv -o up.csv")
    assert (root / "up.csv").read_text() == book


def test_a_zero_lapses_when_anything_arrives(root, hand_in):
    run(root, "adjust 02 2 3 4 --zero --reason closed")
    assert scores(root) == ["6", "0", "0", "0"]
    hand_in({"odecy_13_503_w.ipynb": notebook(5), "roydi_14_504_w.ipynb": b"{"})
    assert scores(root) == ["6", "0", "5", ""] and "lapsed" in exported(root)["Cy Ode"]["note"]


def test_nobody_gets_a_zero_for_work_that_may_be_theirs(course, hand_in):
    (course.root / "roster.csv").write_text("id,name\n1,Jo Smith\n2,Jo Smith\n")
    hand_in({"smithjo_11_501_w.ipynb": notebook(6)})
    assert run(course.root, "adjust 02 --everyone --zero --reason closed").count("may be theirs") == 2
    assert "Give the id" in run(course.root, "adjust 02 'Jo Smith' --excuse --reason ill", ok=False)


def test_teammates_get_no_zero_for_want_of_a_roster(course, hand_in):
    hand_in({"ada_1_5_w.ipynb": project(4)}, PROJECT)
    assert "names the teams" in run(course.root, "adjust 06 --everyone --zero --reason closed", ok=False)


def test_every_reason_stays_on_record_and_off_the_students_pages(root):
    run(root, "adjust 02 1 2 --excuse --reason '<b>bereaved;=1+1'")
    run(root, "feedback 02")
    assert all("excused" in page.read_text() for page in root.glob("feedback/*/*/*.html"))
    run(root, "adjust 02 1 --withdraw --reason mistaken")
    run(root, "feedback 02")
    row, report = exported(root)["Ada King"], (root / "reports" / f"{LAB}.html").read_text()
    assert row["score"] == "6" and "bereaved;'=1+1" in row["note"] and "mistaken" in row["note"]
    assert "&lt;b&gt;bereaved" in report and "mistaken" in report
    pages = [page.read_text() for page in root.glob("feedback/*/*/*.html")]
    assert len(pages) == 2 and not any("bereaved" in page or "mistaken" in page for page in pages)


def test_days_late_are_the_teams_and_an_excuse_is_not(course, root, hand_in):
    configure(course, *LATE_POLICY)
    hand_in({"kingada_LATE_11_601_w.ipynb": project(8)}, PROJECT)
    run(root, "adjust 06 'Bob Wu' --days-late 2 --reason log")
    assert scores(root, "06")[:2] == ["4", "4"]
    run(root, "adjust 06 'Bob Wu' --days-late 1 --reason recount")
    run(root, "adjust 06 'Ada King' --excuse --reason ill")
    assert scores(root, "06")[:2] == ["", "6"] and "replaced" in exported(root, "06")["Bob Wu"]["note"]


def test_grace_forgives_only_what_falls_within_it(course, hand_in):
    configure(course, *LATE_POLICY)
    (course.root / "roster.csv").write_text(ROSTER)
    times = ["10-15-00", "10-15-01", "10-50-00", "09-00-00"]
    hand_in({f"Lab_{n}_attempt_2027-01-30-{t}_w.ipynb": notebook(8) for n, t in enumerate(times, 1)})
    run(course.root, "adjust 02 3 --grace-minutes 60 --reason accommodation")
    run(course.root, "adjust 02 --everyone --grace-minutes 15 --reason outage")
    assert scores(course.root) == ["8", "6", "8", "8"]


@pytest.mark.parametrize(
    ("until", "score", "lateness"), [("02-01", "4.5", "1 day late"), ("02-09", "6", "on time")]
)
@pytest.mark.parametrize("extension_first", [True, False])
def test_an_extension_is_taken_off_the_days_late(course, root, until, score, lateness, extension_first):
    extension = f'c.Course.extensions = {{"02": {{"Ada King": "2027-{until} 10:00"}}}}'
    configure(course, *LATE_POLICY, *[extension] * extension_first)
    said = run(root, "adjust 02 'Ada King' --days-late 3 --reason log")
    configure(course, extension)
    row = exported(root)["Ada King"]
    assert (row["score"], row["lateness"]) == (score, lateness)
    assert ("The extension of Ada King" in said) == extension_first


def test_an_export_names_late_work_that_has_cost_nothing_yet(course, root, hand_in):
    def is_named():
        return "no late penalty was taken from the work of Cy Ode" in run(root, "export 02 -o grades.csv")

    hand_in({"odecy_LATE_13_503_w.ipynb": notebook(8)})
    assert not is_named()
    configure(course, *LATE_POLICY)
    assert is_named()
    run(root, "adjust 02 'Cy Ode' --days-late 1 --reason log")
    assert "no late penalty" not in run(root, "export 02 -o grades.csv")


def test_an_export_counts_the_work_of_which_the_lms_says_nothing(course, hand_in):
    configure(course, *LATE_POLICY)
    hand_in({"Ada King_31_assignsubmission_file_w.ipynb": notebook(8)})
    assert "no late penalty was taken from 1 submission" in run(course.root, "export 02 -o grades.csv")
