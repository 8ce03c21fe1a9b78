"""The zip of feedback pages."""

import zipfile

import pytest

from course_utils.export.feedback_zip import zip_feedback
from course_utils.gradebook.final_standings import final_standings
from tests.classroom import LAB, PROJECT, ROSTER, notebook, project

pytestmark = pytest.mark.usefixtures("marked")


@pytest.fixture(autouse=True)
def roster(course):
    (course.root / "roster.csv").write_text(ROSTER)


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
