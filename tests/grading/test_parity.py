"""On honest, undamaged work our scores are those of bare nbgrader with a real kernel."""

import shutil
from itertools import cycle

import pytest

from course_utils.course.create import init_course
from course_utils.course.folder import Course
from course_utils.course.released_text import solved_source
from course_utils.demo.slips import slips_for
from course_utils.grading.whole_class import grade_class
from tests.answers import NAMES
from tests.tiny import PLAIN, Work, auto_scores, command_here, hand_in, make_course

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("ignore::sqlalchemy.exc.SAWarning:nbgrader")]


def both_ways(course, name, tmp_path, ours_only):
    bare = shutil.copytree(course.root, tmp_path / "bare")
    (bare / "nbgrader_config.py").write_text("")
    command_here(bare, "nbgrader", "generate_assignment", name, "--force")
    command_here(bare, "nbgrader", "autograde", name)
    for student, work in ours_only.items():
        hand_in(course, student, work)
    grade_class(course, name, trusted=True)
    return auto_scores(course, name), auto_scores(Course(bare), name)


def mixed_work(course, name):
    """Right, wrong and blank answers in one notebook, since each notebook costs a kernel."""
    master, work, kinds = course.master(name), Work(course, name).signed("mixed"), {}
    graded = [test for test in master.tests.values() if test.points]
    # From the end, so that few answers build on a spoilt one.
    for test, kind in zip(reversed(graded), cycle(["blank", "wrong", "right"]), strict=False):
        cell = master.answers_for(test)[-1]
        if kind == "blank":
            work.blank(cell.id)
        elif kind == "wrong" and (slips := slips_for(name, cell)):
            work.set(cell.id, slips[0].applied_to(solved_source(cell)))
        else:
            kind = "right"
        kinds.setdefault(kind, []).append(test)
    return work, kinds


@pytest.mark.parametrize("name", NAMES)
def test_the_weeks_notebooks(name, tmp_path):
    init_course(tmp_path / "ours")
    course = Course(tmp_path / "ours")
    work, kinds = mixed_work(course, name)
    hand_in(course, "mixed", work)
    ours_only = {"solved": Work(course, name).signed("solved"), "blank": Work(course, name, solved=False)}

    ours, bare = both_ways(course, name, tmp_path, ours_only)

    # Bare nbgrader knows a blank essay only by its own stub, so it leaves ours to the marker.
    tests = {cell.id: cell.points for cell in course.master(name).tests.values()}
    assert {cell: ours["mixed"][cell] for cell in tests} == {cell: bare["mixed"][cell] for cell in tests}
    assert any(bare["mixed"][test.id] == test.points for test in kinds["right"])
    assert any(bare["mixed"][test.id] < test.points for test in kinds["wrong"])
    assert not any(bare["mixed"][test.id] for test in kinds["blank"])
    assert tests.items() <= ours["solved"].items() and set(ours["blank"].values()) == {0}


def test_an_instructors_own_notebook(tmp_path):
    course = make_course(tmp_path / "ours")
    hand_in(course, "solved", Work(course, PLAIN))
    hand_in(course, "blank", Work(course, PLAIN, solved=False))
    hand_in(
        course, "partly", Work(course, PLAIN).set("double", "double = lambda x: 2").set("size", "size = 1")
    )
    ours, bare = both_ways(course, PLAIN, tmp_path, {})
    assert ours == bare and ours["partly"] == {"double_test": 0, "size_test": 0.5}
