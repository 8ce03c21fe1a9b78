"""A score goes stale when what decides it changes, and only then."""

import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from course_utils.course.folder import Course
from course_utils.gradebook.stamps import Stamper
from course_utils.grading import workers
from course_utils.grading.whole_class import Summary, grade_class
from tests import tiny
from tests.tiny import FULL, NAME, Work, auto_scores, hand_in

KEY, MASTER, ORACLES = f"exercises/{NAME}.py", f"source/{NAME}/{NAME}.ipynb", "exercises/oracles.py"


@pytest.fixture
def edited(tmp_path):
    """Whether an edit outdates the scores, and whether it calls for a regrade."""
    tiny.make_course(tmp_path)
    cells = tiny.tiny_cells()
    cells[4:4] = [
        new_code_cell("%matplotlib inline\nscale = 10\nprint(scale)", metadata={"tags": ["demo"]}),
        new_code_cell("scaled = scale * len(open('rows.csv').read())"),
        new_markdown_cell("![A sketch](sketch.svg)"),
    ]
    tiny.write_master(tmp_path, NAME, cells)
    for name in ("rows.csv", "sketch.svg"):
        (tmp_path / "source" / NAME / name).write_text("1")
    (tmp_path / ORACLES).write_text('"""Ours."""\nHALF = Mistake("half", "Nearly.", abs, 0.5)\n')
    imports = "from course_utils.exercises import Criterion, Mistake\nfrom exercises.oracles import HALF\n"
    (tmp_path / KEY).write_text(imports + tiny.KEY)

    def stamps():
        stamper = Stamper(Course(tmp_path), NAME)
        return stamper.content("ann"), stamper.whole("ann")

    def edit(name, old, new):
        before, path = stamps(), tmp_path / name
        path.write_text(path.read_text().replace(old, new))
        return [was != now for was, now in zip(before, stamps(), strict=True)]

    return edit


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (KEY, "KEY = [", "# A comment\nKEY = [  # and another"),
        (KEY, '"Pythagoras."', '"Draw it.", "Pythagoras."'),
        (KEY, "2 points: says", "2 points: explains"),
        (KEY, '"2 points: says that far rows are less alike."', 'Criterion(2, "Far rows differ.")'),
        (KEY, "import Criterion, Mistake", "import Mistake"),
        (ORACLES, "Nearly.", "Almost."),
        (ORACLES, "Ours.", "Our oracles."),
        (MASTER, "Set `gap`", "Work out `gap`"),
        (MASTER, "shown = 5", "shown = 6"),
        (MASTER, "math.sqrt(5)", "math.sqrt(5)  # the root"),
        (MASTER, "math.sqrt(5)", "5 ** 0.5"),
        (MASTER, "[4, 5, 17]", "[4, 5, 17]  # three"),
        (MASTER, "print(scale)", "print(scale)  # ten"),
        (f"source/{NAME}/sketch.svg", "1", "2"),
    ],
)
def test_grades_stand_and_the_next_run_refreshes_the_records(edited, name, old, new):
    assert edited(name, old, new) == [False, True]


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (KEY, "7919.25", "7919.5"),
        (KEY, "from_scratch=True", "from_scratch=False"),
        (ORACLES, "0.5", "0.25"),
        (MASTER, '"points": 3', '"points": 4'),
        (MASTER, "[4, 5, 17]", "[4, 5, 18]"),
        (MASTER, "scale = 10", "scale = 11"),
        (f"source/{NAME}/rows.csv", "1", "2"),
    ],
)
def test_what_decides_a_score_outdates_it(edited, name, old, new):
    assert edited(name, old, new) == [True, True]


@pytest.mark.slow
def test_work_that_the_grader_failed_on_is_tried_again(tmp_path, monkeypatch):
    course = tiny.make_course(tmp_path)
    hand_in(course, "ann", Work(course))
    with monkeypatch.context() as patch:
        patch.setattr(workers, "grade_cells", lambda *_: 1 / 0)
        grade_class(course, NAME, trusted=True)
    assert "the grader failed on it" in tiny.standing_of(course, "ann").reason
    assert grade_class(course, NAME, trusted=True) == Summary(1, 0)
    assert auto_scores(course) == {"ann": FULL}
    assert grade_class(course, NAME, trusted=True) == Summary(0, 1)
