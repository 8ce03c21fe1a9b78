from contextlib import closing

import pytest

from course_utils.exercises.key import Key
from course_utils.grading.grader import Grader
from course_utils.grading.pipeline import grade_cells
from course_utils.intake.submission import read_cells
from course_utils.sandbox.back_ends import launcher_for
from course_utils.sandbox.inside.confine import obstacle
from tests.conftest import needs
from tests.tiny import make_course

TIGHT = """
c.Limits.cell_cpu_seconds = 1.5
c.Limits.cell_wait_seconds = 1.5
c.Limits.memory_mb = 500
c.Limits.disk_mb = 5
"""


@pytest.fixture(scope="module")
def shared_course(tmp_path_factory):
    return make_course(tmp_path_factory.mktemp("course"), TIGHT)


@pytest.fixture(scope="module")
def grade(shared_course):
    """Grades one notebook in the sandbox, with a warm parent that the module's tests share."""
    needs(not obstacle(), f"no sandbox: {obstacle()}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("INSTRUCTORS_TOKEN", "a secret")
        launcher = launcher_for(shared_course.limits, shared_course.private_folders, trusted=False)

    def grade_work(work):
        grader = Grader.of(Key(shared_course.master(work.name)), launcher, shared_course.limits)
        return grade_cells(grader, read_cells(bytes(work)))

    with closing(launcher):
        yield grade_work


@pytest.fixture
def scores(grade):
    return lambda work: {item.id: item.auto_score for item in grade(work).record.items}


@pytest.fixture
def course(tmp_path):
    needs(not obstacle(), f"no sandbox: {obstacle()}")
    return make_course(tmp_path)
