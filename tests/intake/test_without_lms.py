"""Files that no LMS has named."""

import tempfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from course_utils.intake.collect import collect
from course_utils.intake.ledger import Fate, entries
from tests.classroom import LAB, PROJECT, answers, make_course, notebook, snapshot, zipped
from tests.intake.test_collect import choose

ADA, BOB = ("Ada King", "s100"), ("Bob Wu", "s200")


def first_path(entry):
    return entry.cause.partition("(")[2].partition(", ")[0]


@pytest.mark.parametrize(
    ("one", "other", "ids"),
    [
        ("ada/x.ipynb", "bob/x.ipynb", ["ada", "bob"]),
        ("Monday group/Ada King/x.ipynb", "Monday group/Bob/deep/x.ipynb", ["ada-king", "bob"]),
        (f"submitted/ada/{LAB}/{LAB}.ipynb", f"submitted/bob/{LAB}/{LAB}.ipynb", ["ada", "bob"]),
        ("ada/hw_1_2_final.ipynb", "bob/hw_1_2_final.ipynb", ["ada", "bob"]),
        (f"Ada King - {LAB}.ipynb", f"late/Copy of {LAB}_bob v2 (1).ipynb", ["ada-king", "bob"]),
        ("Team 1/x.ipynb", "Team 2/x.ipynb", ["team-1", "team-2"]),
        ("student_01.ipynb", "student_02.ipynb", ["student_01", "student_02"]),
        ("John Smith/x.ipynb", "John Smith (2)/x.ipynb", ["john-smith", "john-smith-2"]),
    ],
)
def test_folders_and_file_names_say_whose_it_is(course, hand_in, one, other, ids):
    hand_in({one: notebook(0), other: notebook(1)})
    assert answers(course) == {ids[0]: "0", ids[1]: "1"}


def test_names_typed_inside_are_enough_and_namesakes_stay_two(course, hand_in):
    hand_in(
        {f"Drive/{LAB}.ipynb": notebook(1, *ADA), f"Drive/{LAB}(1).ipynb": notebook(2, "Ada King", "s101")}
    )
    assert answers(course) == {"s100": "1", "s101": "2"}


def test_a_roster_links_a_file_name_to_its_student(course, hand_in):
    (course.root / "roster.csv").write_text("student_id,name\ns100,Ada King\ns200,Bob Wu\n")
    hand_in({"King, Ada.ipynb": notebook(1), "s200.ipynb": notebook(2, *ADA), "Bob Wu.pdf": b"%PDF"})
    assert answers(course) == {"s100": "1", "s200": "2"}


def test_the_lms_wins_over_a_name_typed_inside(course, hand_in):
    found = hand_in({"kingada_1_5_x.ipynb": notebook(1, *ADA), "wubob_2_6_x.ipynb": notebook(2, *ADA)})
    assert answers(course) == {"kingada-1": "1", "wubob-2": "2"}
    assert "that of kingada-1" in found["wubob_2_6_x.ipynb"].cause


@pytest.mark.parametrize("first", ["kingada_1_5_x.ipynb", "ada/x.ipynb", f"{LAB}.ipynb"])
def test_a_name_typed_inside_never_supersedes(course, hand_in, tmp_path, first):
    hand_in({first: notebook(1, *ADA)})
    (entry,) = hand_in({f"{LAB}.ipynb": notebook(2, *ADA)}).values()
    assert entry.fate is Fate.ATTENTION and answers(course) == {entry.student_id: "1"}
    choose(course, tmp_path, first_path(entry), entry.student_id)
    assert answers(course) == {entry.student_id: "2"}
    assert Fate.ATTENTION not in {entry.fate for entry in entries(course, LAB)}


def test_a_stray_file_in_an_lms_download_does_not_displace_it(course, hand_in):
    found = hand_in({"kingada_1_5_x.ipynb": notebook(1, *ADA), "Ada King.ipynb": notebook(2, *ADA)})
    assert answers(course) == {"kingada-1": "1"} and found["Ada King.ipynb"].fate is Fate.ATTENTION


def test_a_clash_is_settled_by_naming_the_other_student(course, hand_in, tmp_path):
    found = hand_in({"one.ipynb": notebook(1, *ADA), "two.ipynb": notebook(2, *ADA)})
    assert {entry.fate for entry in found.values()} == {Fate.ATTENTION}
    assert "course collect" in answers(course)["s100"]
    choose(course, tmp_path, first_path(found["two.ipynb"]), "s200")
    assert answers(course) == {"s100": "1", "s200": "2"}


def test_a_notebook_under_the_wrong_id_can_be_moved(course, hand_in, tmp_path):
    hand_in({f"{LAB}.ipynb": notebook(1, "", "typo")})
    choose(course, tmp_path, next(course.folder("originals").rglob("*.ipynb")), "s100")
    assert answers(course) == {"s100": "1"}


def test_the_same_unusual_file_name_again_is_a_resubmission(course, hand_in):
    hand_in({"petals.ipynb": notebook(1, *ADA)})
    hand_in({"petals.ipynb": notebook(2, *ADA)})
    assert answers(course) == {"s100": "2"}


def test_a_nameless_notebook_waits_until_it_is_named(course, hand_in, tmp_path):
    found = hand_in({"Untitled.ipynb": notebook(4), "data/iris.csv": b"1,2", "notes.pdf": b"%PDF"})
    assert [entry.fate for entry in found.values()] == [Fate.ATTENTION, Fate.CLUTTER, Fate.ATTENTION]
    assert answers(course) == {}
    choose(course, tmp_path, next(course.folder("originals").rglob("*.ipynb")), "ada")
    assert answers(course) == {"ada": "4"}
    assert next(e for e in entries(course, LAB) if e.file == "Untitled.ipynb").fate is Fate.SUPERSEDED


def test_one_students_folder_can_be_given_by_itself(course, hand_in, tmp_path):
    hand_in({"ada/x.ipynb": notebook(1), "bob/x.ipynb": notebook(1)})
    (tmp_path / "ada").mkdir()
    (tmp_path / "ada" / "petals.ipynb").write_bytes(notebook(2))
    collect(course, LAB, tmp_path / "ada")
    assert answers(course) == {"ada": "2", "bob": "1"}


ROSTER = "student_id,name\ns100,Ada King\ns200,Bob Wu\n"


@pytest.mark.parametrize("folder", ["{}", "submission_470{}", "#{}"])
def test_folders_named_by_submission_number_give_one_id(course, hand_in, folder):
    (course.root / "roster.csv").write_text(ROSTER)
    for assignment, numbers in ((LAB, (1, 2)), (PROJECT, (3, 1))):
        ada, bob = map(folder.format, numbers)
        files = {
            f"{ada}/x.ipynb": notebook(1, *ADA, assignment),
            f"{ada}/x.pdf": b"%PDF",
            f"{bob}/x.ipynb": notebook(2, "", "S200", assignment),
        }
        assert Fate.ATTENTION not in {entry.fate for entry in hand_in(files, assignment).values()}
        assert answers(course, assignment) == {"s100": "1", "s200": "2"}


def test_a_numbered_folder_can_be_sent_again_but_displaces_no_other(course, hand_in):
    (course.root / "roster.csv").write_text(ROSTER)
    hand_in({"4711/x.ipynb": notebook(1, *ADA)})
    hand_in({"4711/x.ipynb": notebook(2, *ADA)})
    (borrowed,) = hand_in({"4712/x.ipynb": notebook(3, *ADA)}).values()
    assert answers(course) == {"s100": "2"} and borrowed.fate is Fate.ATTENTION


def test_a_number_on_the_roster_is_an_id_whatever_is_typed(course, hand_in):
    (course.root / "roster.csv").write_text(ROSTER + "300,Cy Ode\n")
    hand_in({"300/x.ipynb": notebook(1, *ADA)})
    assert answers(course) == {"300": "1"}


def test_a_number_that_became_an_id_keeps_its_resubmission(course, hand_in):
    hand_in({"4711/x.ipynb": notebook(1, *ADA)})
    (course.root / "roster.csv").write_text(ROSTER)
    hand_in({"4711/x.ipynb": notebook(2, *ADA)})
    assert answers(course) == {"4711": "2"}


def test_a_name_that_two_students_share_is_not_guessed_at(course, hand_in):
    hand_in({"one.ipynb": notebook(1, *ADA), "two.ipynb": notebook(2, "Ada King", "s101")})
    (entry,) = hand_in({"aking.ipynb": notebook(3, "Ada King")}).values()
    assert answers(course) == {"s100": "1", "s101": "2"}
    assert entry.fate is Fate.ATTENTION and "nothing says whose" in entry.cause


def test_a_word_that_assignments_share_names_nobody(course, hand_in):
    for name in ("03_trees_by_hand", "04_trees"):
        course.folder("source", name).mkdir()
        course.folder("source", name, "draft.ipynb").touch()
    hand_in({"Trees2 - Ada Hand.ipynb": notebook(1)})
    assert answers(course) == {"ada-hand": "1"}


PATHS = st.builds(
    "{}{}.ipynb".format,
    st.sampled_from(["", "", "ada/", "Bob Wu/", "late/", "7/", "Ada King_1_assignsubmission_file/"]),
    st.sampled_from([LAB, "ada", "Ada King", "petals", "s200", "final (1)", "wubob_2_6_x"]),
)
CONTENTS = st.just(b"{") | st.builds(
    lambda answer, who: notebook(answer, *who),
    st.integers(1, 3),
    st.sampled_from([ADA, BOB, ("", ""), ("Ada King", ""), ("", "s200")]),
)


@pytest.mark.slow
@pytest.mark.parametrize("roster", ["student_id,name\n", ROSTER], ids=["nobody listed", "roster"])
@given(st.lists(st.dictionaries(PATHS, CONTENTS, min_size=1, max_size=5), min_size=1, max_size=3))
def test_any_downloads_are_accounted_for_kept_and_repeatable(roster, downloads):
    with tempfile.TemporaryDirectory() as scratch:
        course = make_course(Path(scratch, "course"))
        (course.root / "roster.csv").write_text(roster)
        for files in downloads:
            path = zipped(Path(scratch, "download.zip"), files)
            found = collect(course, LAB, path)
            before = snapshot(course.root)
            assert [entry.file for entry in found] == sorted(files)
            assert all(entry.cause or entry.fate is Fate.GRADED for entry in found)
            assert set(files.values()) <= {content for _, content in before.values()}
            graded = [entry.student_id for entry in entries(course, LAB) if entry.fate is Fate.GRADED]
            assert sorted(graded) == [student for student, text in answers(course).items() if text.isdigit()]
            assert collect(course, LAB, path) == found
            assert snapshot(course.root) == before
