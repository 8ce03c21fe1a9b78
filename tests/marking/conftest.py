import shutil

import pytest

from course_utils.course.folder import Course
from tests.marking.simulated import graded_class


@pytest.fixture(scope="session")
def graded_once(tmp_path_factory):
    return graded_class(tmp_path_factory.mktemp("marking"))


@pytest.fixture
def course(graded_once, tmp_path):
    return Course(shutil.copytree(graded_once.root, tmp_path / "course"))
