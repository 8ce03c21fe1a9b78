import shutil

import pytest

from course_utils.course import create as scaffold
from course_utils.course.errors import CourseError
from course_utils.course.folder import CONFIG
from course_utils.demo.folder import fresh_course
from course_utils.gradebook.database import gradebook_file
from tests.conftest import ROOT


def test_an_earlier_demo_is_replaced(tmp_path):
    fresh_course(tmp_path / "demo")
    (earlier := tmp_path / "demo/submitted/simulatedstudent01-7001").mkdir(parents=True)
    assert fresh_course(tmp_path / "demo").assignment("02") == "02_knn_classification"
    assert not earlier.exists()


def test_a_folder_that_no_demo_made_is_left_alone(tmp_path):
    (tmp_path / "gradebook.db").write_text("marks")
    with pytest.raises(CourseError, match="no demo made it"):
        fresh_course(tmp_path)
    assert [path.name for path in tmp_path.iterdir()] == ["gradebook.db"]


def test_a_demo_folder_that_has_since_taken_other_work_is_left_alone(tmp_path):
    fresh_course(tmp_path)
    (work := tmp_path / "submitted/s123").mkdir(parents=True)
    with pytest.raises(CourseError, match="s123"):
        fresh_course(tmp_path)
    assert work.exists()


def test_the_instructors_settings_cannot_lead_the_demo_to_their_gradebook(tmp_path, monkeypatch):
    checkout = tmp_path / "checkout"
    shutil.copytree(ROOT / "source", checkout / "source")
    own = f"c.CourseDirectory.db_url = 'sqlite:///{checkout.as_posix()}/real.db'\n"
    (checkout / CONFIG).write_text((ROOT / CONFIG).read_text() + own)
    monkeypatch.setattr(scaffold, "TEMPLATE", checkout)
    course = fresh_course(tmp_path / "demo")
    assert gradebook_file(course) == course.root / "gradebook.db"
    assert "nbgrader_hooks.Grade" in (course.root / CONFIG).read_text()
