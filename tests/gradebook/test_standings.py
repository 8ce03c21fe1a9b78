"""Final standings: scores, marks, the roster, teams and lateness."""

import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import datetime
from pathlib import Path

import pytest

from course_utils.course.errors import CourseError
from course_utils.export.grades import export_into
from course_utils.gradebook.final_standings import final_standings
from course_utils.gradebook.standing import Status
from course_utils.gradebook.writing import open_gradebook
from course_utils.intake.collect import collect
from course_utils.student.checks.verdict import Outcome, Verdict
from tests.classroom import LAB, PROJECT, ROSTER, give_mark, make_course, notebook, project, record_of, store

pytestmark = pytest.mark.usefixtures("marked")


@pytest.fixture(autouse=True)
def roster(course):
    (course.root / "roster.csv").write_text(ROSTER)


def mark(course, student, score, comment="", assignment=PROJECT):
    with open_gradebook(course) as gradebook:
        [item] = record_of("...", assignment).items
        give_mark(gradebook, course.master(assignment), student, item, score, comment)


def scores(course, assignment=PROJECT):
    return {s.name: s.status if s.score is None else s.score for s in final_standings(course, assignment)}


ABSENT = dict.fromkeys(["Cy Ode", "Di Roy"], Status.NOT_SUBMITTED)


def test_the_roster_gives_names_and_shows_who_is_missing(course, hand_in):
    hand_in({"kingada_2_5_x.ipynb": notebook(5), "guest_3_6_x.ipynb": notebook(4)})  # Canvas's own numbers
    assert scores(course, LAB) == {"Ada King": 5, "guest": 4, "Bob Wu": Status.NOT_SUBMITTED} | ABSENT
    assert [s.flags for s in final_standings(course, LAB) if s.name == "guest"] == [
        ["is not on the roster; if they have joined the class, add them"]
    ]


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
    mark(course, "wubob-12", 6)
    assert scores(course) == {"Ada King": 6, "Bob Wu": 6} | ABSENT
    under = {s.marked_under or s.student_id for s in final_standings(course, PROJECT) if s.items}
    assert under == {"wubob-12"}


def test_different_notebooks_without_times_wait_for_a_choice(course, hand_in, tmp_path):
    hand_in({"kingada_11_4_x.ipynb": project(3), "wubob_12_5_x.ipynb": project(5)}, PROJECT)
    assert scores(course) == dict.fromkeys(["Ada King", "Bob Wu"], Status.NEEDS_ATTENTION) | ABSENT
    chosen = shutil.copy(next(course.folder("originals").rglob("kingada*")), tmp_path / "kingada-11.ipynb")
    collect(course, PROJECT, Path(chosen))
    assert scores(course) == {"Ada King": 3, "Bob Wu": 3} | ABSENT


@pytest.mark.parametrize(("later", "score"), [(project(5), 5), (b"%PDF", 3)])
def test_with_times_the_teams_latest_notebook_counts(course, hand_in, later, score):
    files = {
        "8-9 - Ada King - Jan 5, 2027 900 AM - x": project(3),
        "7-9 - Bob Wu - Jan 6, 2027 900 AM - x": later,
    }
    hand_in(files, PROJECT)
    assert scores(course) == {"Ada King": score, "Bob Wu": score} | ABSENT


def penalised(course, settings=""):
    return make_course(course.root, f"c.Course.late_penalty_per_day = 0.1\n{settings}")


def test_a_late_team_pays_although_its_first_copy_has_earned_nothing(course, hand_in):
    sent = ["8-9 - Ada King - Jan 5, 2027 900 AM - x", "7-9 - Bob Wu - Jan 8, 2027 900 AM - x"]
    hand_in(dict.fromkeys(sent, project("...")), PROJECT)
    mark(course, "bob-wu-7", 5)
    course = penalised(course, "c.Course.due = {'06': '2027-01-03'}")
    team = [(s.lateness, s.penalty, s.score) for s in final_standings(course, PROJECT) if s.items]
    assert team == [("2 days late", 1, 4)] * 2


@pytest.mark.parametrize("who", ["team-1-8", "Team 1", "Bob Wu"])
def test_a_teams_longest_extension_counts_whoever_it_names(course, hand_in, who):
    hand_in({"8-9 - Team 1 - Jan 8, 2027 900 AM - x": project(5)}, PROJECT)
    extensions = {who: "2027-01-07", "Ada King": "2027-01-05"}
    course = penalised(
        course, f"c.Course.due = {{'06': '2027-01-03'}}\nc.Course.extensions = {{'06': {extensions}}}"
    )
    assert scores(course) == {"Ada King": 4.5, "Bob Wu": 4.5} | ABSENT
    assert {s.lateness for s in final_standings(course, PROJECT) if not s.items} == {""}


def test_formgraders_due_date_counts_unless_the_settings_give_one(course, hand_in):
    hand_in({"8-9 - Ada King - Jan 5, 2027 900 AM - x": notebook(5)})
    with open_gradebook(course) as gradebook:
        gradebook.update_or_create_assignment(LAB, duedate=datetime(2027, 1, 5, 8))
    assert scores(penalised(course), LAB)["Ada King"] == 4.5
    assert scores(penalised(course, "c.Course.due = {'02': '2027-01-05'}"), LAB)["Ada King"] == 5


def test_a_standing_has_the_mark_and_the_comment_but_no_verdicts_detail(course, hand_in):
    hand_in({"kingada_11_4_x.ipynb": notebook(2)})
    verdict = Verdict(
        "x", Outcome.WRONG, "Off \ud83d.", detail="SECRET"
    )  # half an emoji, as a notebook may hold
    store(course, {"kingada-11": record_of("2", verdicts=[verdict])})
    mark(course, "kingada-11", 3, "Nearly.", LAB)
    [standing] = [each for each in final_standings(course, LAB) if each.items]
    [item] = standing.items
    assert (item.auto_score, item.score, item.comment) == (2, 3, "Nearly.")
    assert item.verdicts[0].message == verdict.message and "SECRET" not in repr(standing)


@pytest.mark.parametrize("record", ["{", "[]", '{"format": 1, "items": [{"id": 7}]}'])
def test_a_damaged_record_is_named(course, hand_in, record):
    hand_in({"kingada_11_4_x.ipynb": notebook(2)})
    with closing(sqlite3.connect(course.root / "gradebook.db")) as db, db:
        db.execute("UPDATE course_result SET record = ?", [record])
    with pytest.raises(CourseError, match=f"record of kingada-11 in {LAB} is damaged"):
        final_standings(course, LAB)


@pytest.mark.slow
def test_reading_results_imports_no_slow_library():
    modules = "course_utils.export.grades, course_utils.export.feedback_zip, course_utils.reports.write"
    code = f"import sys, {modules}; print(bool({{'nbgrader', 'pandas', 'sklearn'}} & {{*sys.modules}}))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "False"
