"""The committed example under autograded/ is what the grader writes today.

After a change, renew it with `python -m tests.grading.test_example`.
"""

import json
import tempfile
from pathlib import Path

import pytest

from course_utils.course.create import init_course
from course_utils.course.folder import Course
from course_utils.course.storage import write_whole
from course_utils.demo.students import simulated_notebook
from course_utils.grading.whole_class import grade_class
from tests.conftest import ROOT
from tests.tiny import hand_in

STUDENT, NAME = "simulated-example", "02_knn_classification"
EXAMPLE = Path("autograded", STUDENT, NAME, f"{NAME}.ipynb")


def graded_example(folder):
    init_course(folder)
    course = Course(folder)
    hand_in(course, STUDENT, simulated_notebook(course, NAME, seed=20, damage=True), assignment=NAME)
    grade_class(course, NAME, trusted=True)
    return json.dumps(json.loads((folder / EXAMPLE).read_bytes()), indent=1) + "\n"  # so that git shows lines


@pytest.mark.slow
def test_the_example_is_not_stale(tmp_path):
    assert graded_example(tmp_path) == (ROOT / EXAMPLE).read_text()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        write_whole(ROOT / EXAMPLE, graded_example(Path(scratch)))
