"""How the imports of an older master or key are rewritten."""

import importlib
from operator import attrgetter

import pytest

from course_utils.formats import version_1, version_2
from course_utils.formats.editor import with_moved_imports
from course_utils.formats.version_1 import upgraded_code, with_lesson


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
    once = with_lesson("KEY = []\n")
    assert once.endswith("LESSON = KNN_WEEK\n") and with_lesson(once) == once


@pytest.mark.parametrize("new", [*version_1.MOVED.values(), *version_2.MOVED.values()])
def test_everything_that_moved_is_where_the_last_step_says(new):
    module, _, name = with_moved_imports(f"course_utils.{new}", version_2.MOVED).rpartition(".")
    if name[0].isupper() or name == "known":
        assert attrgetter(name)(importlib.import_module(module))
    else:
        assert importlib.import_module(f"{module}.{name}")
