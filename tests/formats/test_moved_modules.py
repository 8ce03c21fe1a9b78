"""How the imports of a version 1 master or key are rewritten."""

import importlib
from operator import attrgetter

import pytest
from course_utils.course.version_1 import upgraded_code, upgraded_key

from course_utils.course import version_1


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "from course_utils.student.sketches import (\n    a,  # mine\n    b,\n)",
            "from course_utils.student.knn.sketches import (\n    a,  # mine\n    b,\n)",
        ),
        (
            "    from course_utils.student.palette import COLOURS, MARKERS  # look",
            "    from course_utils.student.widgets.palette import COLOURS, SHAPES as MARKERS  # look",
        ),
        (
            "%time x\nfrom course_utils.student import data, flowers as f",
            "%time x\nfrom course_utils.student.knn import classified_data as data, flowers as f",
        ),
        (
            "import course_utils.student.flowers\ncourse_utils.student.flowers.nine_flowers()",
            "import course_utils.student.knn.flowers\ncourse_utils.student.knn.flowers.nine_flowers()",
        ),
        (
            "from course_utils.exercises import *\nknown('percent', f)",
            "from course_utils.exercises import *\n"
            "from course_utils.exercises.shared import known\nknown('percent', f)",
        ),
        ("from course_utils.notebook import connect", "from course_utils.notebook import connect"),
    ],
)
def test_imports_follow_their_modules_once(old, new):
    assert upgraded_code(old) == new == upgraded_code(new)


def test_a_key_gets_its_lesson_once():
    once = upgraded_key("KEY = []\n")
    assert once.endswith("LESSON = KNN_WEEK\n") and upgraded_key(once) == once


@pytest.mark.parametrize("new", version_1._MOVED.values())
def test_everything_that_moved_is_where_the_upgrade_says(new):
    module, _, name = f"course_utils.{new}".rpartition(".")
    if name[0].isupper() or name == "known":
        assert attrgetter(name)(importlib.import_module(module))
    else:
        assert importlib.import_module(f"{module}.{name}")
