"""The roster, teams, and feedback zips."""

import zipfile

import pytest

from course_utils.export.feedback_zip import zip_feedback
from course_utils.export.grades import export_into
from course_utils.gradebook.final_standings import final_standings
from course_utils.gradebook.standing import Status
from tests.classroom import LAB, PROJECT, notebook
from tests.intake.test_collect import choose

pytestmark = pytest.mark.usefixtures("marked")


@pytest.fixture(autouse=True)
def roster(course):
    rows = "student_id,name,team\n1,Ada King,Team 1\n2,Bob Wu,team 1\n3,Cy Ode,Team 2\n4,Di Roy,\n"
    (course.root / "roster.csv").write_text(rows)


def project(answer, *who):
    return notebook(answer, *who, assignment=PROJECT)


def scores(course, assignment=PROJECT):
    return {s.name: s.status if s.score is None else s.score for s in final_standings(course, assignment)}


ABSENT = dict.fromkeys(["Cy Ode", "Di Roy"], Status.NOT_SUBMITTED)


def test_the_roster_gives_names_and_shows_who_is_missing(course, hand_in):
    hand_in({"kingada_2_5_x.ipynb": notebook(5), "guest_3_6_x.ipynb": notebook(4)})  # Canvas's own numbers
    assert scores(course, LAB) == {"Ada King": 5, "guest": 4, "Bob Wu": Status.NOT_SUBMITTED} | ABSENT
    assert [s.flags for s in final_standings(course, LAB) if s.name == "guest"] == [["is not on the roster"]]


@pytest.mark.parametrize(
    ("name", "who"),
    [
        ("wubob_12_5_x.ipynb", ()),
        ("team1_12_5_x.ipynb", ()),
        ("Team 1_3_assignsubmission_file/x.ipynb", ("Cy Ode", "3")),
        ("Team 1/x.ipynb", ()),
        ("Untitled.ipynb", ("Ada King and Bob Wu", "1, 2")),
    ],
)
def test_a_teams_work_is_credited_to_each_member(course, hand_in, name, who):
    hand_in({name: project(7, *who)}, PROJECT)
    assert scores(course) == {"Ada King": 7, "Bob Wu": 7} | ABSENT


def test_a_member_keeps_their_id_and_gets_the_grade_in_the_lms(course, hand_in, tmp_path):
    hand_in({"kingada_11_4_x.ipynb": notebook()})
    hand_in({"wubob_12_5_x.ipynb": project(7)}, PROJECT)
    assert {"kingada-11", "wubob-12"} < {s.student_id for s in final_standings(course, PROJECT)}
    book = "Student,ID,SIS User ID,Section,Milestone (1)\nPoints Possible,,,,8\n"
    book += '"King, Ada",11,,A,{0}\n"Wu, Bob",12,,A,{0}\n'
    (tmp_path / "book.csv").write_text(book.format(""))
    export_into(course, [PROJECT], tmp_path / "book.csv", tmp_path / "up.csv")
    assert (tmp_path / "up.csv").read_text() == book.format(7)


def test_copies_from_teammates_are_marked_once(course, hand_in):
    hand_in({"kingada_11_4_x.ipynb": project("..."), "wubob_12_5_x.ipynb": project("...")}, PROJECT)
    assert scores(course)["Ada King"] is Status.NEEDS_MARKING
    copy = course.folder("submitted", "wubob-12", PROJECT, f"{PROJECT}.ipynb")
    copy.write_bytes(project(6))  # how the stand-in grader is told of a mark
    assert scores(course) == {"Ada King": 6, "Bob Wu": 6} | ABSENT
    under = {s.marked_under or s.student_id for s in final_standings(course, PROJECT) if s.items}
    assert under == {"wubob-12"}


def test_different_notebooks_without_times_wait_for_a_choice(course, hand_in, tmp_path):
    hand_in({"kingada_11_4_x.ipynb": project(3), "wubob_12_5_x.ipynb": project(5)}, PROJECT)
    assert scores(course) == dict.fromkeys(["Ada King", "Bob Wu"], Status.NEEDS_ATTENTION) | ABSENT
    choose(course, tmp_path, next(course.folder("originals").rglob("kingada*")), "kingada-11", PROJECT)
    assert scores(course) == {"Ada King": 3, "Bob Wu": 3} | ABSENT


@pytest.mark.parametrize(("later", "score"), [(project(5), 5), (b"%PDF", 3)])
def test_with_times_the_teams_latest_notebook_counts(course, hand_in, later, score):
    files = {
        "8-9 - Ada King - Jan 5, 2027 900 AM - x": project(3),
        "7-9 - Bob Wu - Jan 6, 2027 900 AM - x": later,
    }
    hand_in(files, PROJECT)
    assert scores(course) == {"Ada King": score, "Bob Wu": score} | ABSENT


def returned(course, tmp_path, assignment):
    for standing in final_standings(course, assignment):
        if standing.items:
            page = course.folder("feedback", standing.student_id, assignment, f"{assignment}.html")
            page.parent.mkdir(parents=True)
            page.write_text(standing.name)
    summary = zip_feedback(course, assignment, tmp_path / "feedback.zip")
    with zipfile.ZipFile(tmp_path / "feedback.zip") as archive:
        return {name: archive.read(name).decode() for name in archive.namelist()}, summary


@pytest.mark.parametrize(
    ("sent", "start"),
    [
        ("kingada_LATE_11_4_x.ipynb", "kingada_LATE_11_4_feedback-"),
        ("Ada King_9_assignsubmission_file_/x.ipynb", "Ada King_9_assignsubmission_file_feedback-"),
        ("8-9 - Ada King - Jan 5, 2027 900 AM - x.ipynb", "8-9 - Ada King - Jan 5, 2027 900 AM - feedback-"),
        ("8-9 - Ada King - Jan 5, 2027 900 AM/x.ipynb", "8-9 - Ada King - Jan 5, 2027 900 AM/feedback-"),
        ("Lab_1_attempt_2027-01-30-10-00-00_x.ipynb", "1-"),
    ],
)
def test_feedback_is_named_for_the_lms(course, hand_in, tmp_path, sent, start):
    hand_in({sent: notebook()})
    assert returned(course, tmp_path, LAB)[0] == {f"{start}{LAB}.html": "Ada King"}


def test_a_moodle_group_gets_one_page(course, hand_in, tmp_path):
    hand_in({"Team 1_3_assignsubmission_file/x.ipynb": project(7)}, PROJECT)
    pages, summary = returned(course, tmp_path, PROJECT)
    assert list(pages) == [f"Team 1_3_assignsubmission_file_feedback-{PROJECT}.html"] and not summary.left_out


def test_a_teammate_whom_the_lms_cannot_reach_is_listed(course, hand_in, tmp_path):
    hand_in({"wubob_12_5_x.ipynb": project(7)}, PROJECT)
    pages, summary = returned(course, tmp_path, PROJECT)
    assert pages[f"1-{PROJECT}.html"] == "Ada King" and "send it yourself" in summary.left_out[0]
