"""On honest, undamaged work our scores are those of bare nbgrader with a real kernel."""

import shutil

import pytest

from course_utils.course.create import init_course
from course_utils.course.folder import Course
from course_utils.demo.students import simulated_notebook
from course_utils.grading.whole_class import grade_class
from tests.answers import NAMES
from tests.tiny import PLAIN, Work, auto_scores, command, hand_in, make_course


def both_ways(course, name, tmp_path):
    bare = shutil.copytree(course.root, tmp_path / "bare")
    (bare / "nbgrader_config.py").write_text("")
    command(bare, "nbgrader", "generate_assignment", name, "--force")
    command(bare, "nbgrader", "autograde", name)
    grade_class(course, name, trusted=True)
    return auto_scores(course, name), auto_scores(Course(bare), name)


@pytest.mark.parametrize("name", NAMES)
def test_the_weeks_notebooks(name, tmp_path):
    init_course(tmp_path / "ours")
    course = Course(tmp_path / "ours")
    hand_in(course, "solved", Work(course, name))
    hand_in(course, "blank", Work(course, name, solved=False))
    for seed in (1, 2):
        hand_in(course, f"simulated-{seed}", simulated_notebook(course, name, seed), assignment=name)

    ours, bare = both_ways(course, name, tmp_path)

    # Bare nbgrader knows a blank essay only by its own stub, so it leaves ours to the marker.
    tests = {cell.id: cell.points for cell in course.master(name).tests.values()}
    for student in ours:
        assert {cell: ours[student][cell] for cell in tests} == {cell: bare[student][cell] for cell in tests}
    assert tests.items() <= bare["solved"].items()
    assert not any(bare["blank"].values()) and set(ours["blank"].values()) == {0}
    assert any(ours[f"simulated-{seed}"] != ours["solved"] for seed in (1, 2))


def test_an_instructors_own_notebook(tmp_path):
    course = make_course(tmp_path / "ours")
    hand_in(course, "solved", Work(course, PLAIN))
    hand_in(course, "blank", Work(course, PLAIN, solved=False))
    hand_in(
        course, "partly", Work(course, PLAIN).set("double", "double = lambda x: 2").set("size", "size = 1")
    )
    ours, bare = both_ways(course, PLAIN, tmp_path)
    assert ours == bare and ours["partly"] == {"double_test": 0, "size_test": 0.5}
