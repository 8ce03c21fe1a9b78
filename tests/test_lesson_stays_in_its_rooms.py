"""The machinery knows no lesson, so next week's can be added without editing it."""

import re

import pytest

from course_utils.course.paths import PACKAGE
from course_utils.course.settings import Policy

LESSONS_ROOMS = ("student/knn/", "demo/", "formats/version_1.py")
SHARED_BY_ITS_KEYS = [
    f"exercises/{name}.py"
    for name in ("knn_week", "shared", "known_mistakes", "fitting", "workflow", "by_hand", "wrong_tools")
]
PRODUCT_NAMES = r"knn-course|knn_week`?\|?"  # the package's own, and that of version 1's packed code
DEFAULTS = "|".join(Policy().extra_credit)  # a setting's default may name an assignment


@pytest.mark.slow
def test_nothing_else_names_it():
    files = [path for path in PACKAGE.rglob("*.*") if path.suffix != ".pyc" and "template" not in path.parts]
    naming = {
        path.relative_to(PACKAGE).as_posix()
        for path in files
        if re.search(
            r"(?i)neighbo|\biris|classified.?data|knn",
            re.sub(f"{PRODUCT_NAMES}|{DEFAULTS}", "", path.read_text("utf-8")),
        )
    }
    assert "student/knn/flowers.py" in naming
    assert [
        name for name in sorted(naming) if not name.startswith((*LESSONS_ROOMS, *SHARED_BY_ITS_KEYS))
    ] == []
