"""When one slip fails a later exercise too, the feedback sends the student to the slip first."""

import pytest
from nbformat.v4 import new_markdown_cell

from course_utils.grading.whole_class import grade_class
from course_utils.reports.write import page_path, write_feedback
from tests.reports.made_up import Page
from tests.tiny import NAME, Work, auto_scores, hand_in, tiny_cells, write_master

pytestmark = pytest.mark.slow

# The 1-point `gap` is wrong, and so is the 2-point `pair` in the next section.
PAIRS = {
    "direct": "total = gap**2 + 21\ntop = gap**2 + 12",
    "indirect": "square = gap**2\ntotal = square + 21\ntop = square + 12",
    "unrelated": "total = 46\ntop = 37",
}


def test_feedback_starts_with_the_cause_and_otherwise_with_the_greater_loss(course):
    cells = tiny_cells()
    later = next(at for at, cell in enumerate(cells) if cell.source.startswith("values ="))
    write_master(course.root, NAME, [*cells[:later], new_markdown_cell("## 2. Totals"), *cells[later:]])
    for student, pair in PAIRS.items():
        hand_in(course, student, Work(course).set("gap", "gap = 5").set("pair", pair))
    grade_class(course, NAME, trusted=True)
    write_feedback(course, NAME, list(PAIRS))

    first = {}
    for student, scores in auto_scores(course).items():
        assert (scores["gap_test"], scores["length_test"], scores["pair_test"]) == (0, 3, 0)
        page = Page(page_path(course, NAME, student).read_text("utf-8"))
        advice = page.between("What to go over first", "At a glance")
        first[student] = min(["Distance", "Totals"], key=advice.index)
    assert first == {"direct": "Distance", "indirect": "Distance", "unrelated": "Totals"}
