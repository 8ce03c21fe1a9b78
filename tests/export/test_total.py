"""One grade from several assignments, for simulated students. Each assignment is out of 8."""

import pytest

from tests.classroom import LAB, PROJECT, ROSTER, notebook, project
from tests.instructor import configure, exported, run

pytestmark = pytest.mark.usefixtures("marked")
NAMES = ("Ada King", "Bob Wu", "Cy Ode", "Di Roy")


@pytest.fixture
def root(course, hand_in, marked):
    """The lab came through Canvas and the project by e-mail, so the ids differ. Di sent nothing."""
    (course.root / "roster.csv").write_text(ROSTER)
    labs = {"kingada_11_501": 8, "wubob_12_502": "...", "odecy_13_503": 4}
    hand_in({f"{sender}_w.ipynb": notebook(score) for sender, score in labs.items()})
    hand_in({"Team 1/w.ipynb": project(4)}, PROJECT)
    return course.root


def totals(root):
    rows = exported(root, "--total")
    assert sorted(rows) == list(NAMES)
    return [rows[name]["total_of_100"] for name in NAMES]


def test_it_is_blank_until_every_part_is_final_or_settled(root):
    assert totals(root) == ["75", "", "", ""]
    rows = exported(root, "--total")
    assert f"{LAB}: needs marking" in rows["Bob Wu"]["note"]
    assert rows["Cy Ode"]["note"] == f"{PROJECT}: not submitted"
    run(root, "adjust 02 2 4 --excuse --reason ill")
    run(root, "adjust 06 4 --excuse --reason ill")
    run(root, "adjust 06 --everyone --zero --reason closed")
    assert totals(root) == ["75", "50", "25", ""]
    (root / "book.csv").write_text(
        book := "Student,ID,SIS User ID,Section,Week 6 (8)\nPoints Possible,,,,20\n"
        + "".join(f"{name},1{n},{n},A,\n" for n, name in enumerate(NAMES, 1))
    )
    assert "--column" in run(root, "export --total --into book.csv -o up.csv", ok=False)
    run(root, "export --total --into book.csv --column 'week 6' -o up.csv")
    assert (root / "up.csv").read_text() == book.replace("A,\n", "A,{}\n").format(15, 10, 5, "EX")


@pytest.mark.parametrize(
    ("setting", "expected"),
    [
        ('weights = {"02": 3, "06": 1}', ["87.5", "", "", ""]),
        ('weights = {"06": 1}', ["50", "50", "", ""]),
        ('extra_credit = {"06": 10}', ["105", "", "50", ""]),
        ('extra_credit = {"02": 10}', ["60", "", "", ""]),
    ],
)
def test_weights_and_extra_credit(course, root, setting, expected):
    configure(course, f"c.Course.{setting}")
    assert totals(root) == expected


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        (['weights = {"03": 1}'], "c.Course.weights: No assignment"),
        (['weights = {"02": -1}'], "cannot be"),
        (['weights = {"02": 0}'], "no assignment counts"),
        (['weights = {"02": 1, "2": 1}'], "twice"),
        (['weights = {"02": 1}', 'extra_credit = {"02": 1}'], "Keep one"),
    ],
)
def test_a_wrong_weight_is_named(course, hand_in, settings, cause):
    hand_in({"ada_1_5_w.ipynb": notebook(2)})
    configure(course, *(f"c.Course.{setting}" for setting in settings))
    assert cause in run(course.root, "export --total -o x.csv", ok=False)


def test_without_a_roster_into_a_moodle_worksheet_of_its_own(course, hand_in):
    sent = "{}_assignsubmission_file/w.ipynb".format
    hand_in({sent("Ada King_1"): notebook(8), sent("Bob Wu_2"): notebook(4)})
    hand_in({sent("Ada King_3"): project(4)}, PROJECT)
    run(course.root, "adjust 06 'Bob Wu' --zero --reason closed")
    book = (
        "Identifier,Full name,Grade,Maximum Grade\nParticipant 5,Bob Wu,{},10\nParticipant 6,Ada King,{},10\n"
    )
    (course.root / "book.csv").write_text(book.format("", ""))
    run(course.root, "export --total --into book.csv -o up.csv")
    assert (course.root / "up.csv").read_text() == book.format(2.5, 7.5)
