"""Exercises get their numbers and points from the master's cells."""

from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
import pytest
from hypothesis import given
from hypothesis import strategies as st
from nbformat.v4 import new_markdown_cell as prose

from course_utils.course.errors import CourseError
from course_utils.course.master import Role, read_master
from course_utils.course.numbering import reference_problems, without_numbers
from tests.tiny import answer, checks, marks


def master(*cells):
    notebook = nbformat.v4.new_notebook(
        cells=[prose(cell) if isinstance(cell, str) else cell for cell in cells]
    )
    with TemporaryDirectory() as root:
        (folder := Path(root, "source", "x")).mkdir(parents=True)
        nbformat.write(notebook, folder / "x.ipynb")
        return read_master(folder)


def exercise(heading, name, points=1):
    return [heading, answer(name, "x = 1"), checks(name, points, "", f'grade("{name}", x)')]


def texts(master):
    return [cell.source for cell in master.cells if cell.role is Role.TEXT]


def problems(master):
    return list(reference_problems(master.headings, [cell.source for cell in master.as_written]))


def test_numbers_points_and_references_are_filled_in():
    built = master(
        "## Exercise and health\n\nExercises #a and #c come before exercise #b.",
        *exercise("### Exercise: one\n\n```python\n# Exercise: a comment\n```", "a", 0.5),
        "#### Part two",
        checks("a2", 0.5, "", "assert x"),
        *exercise("### Warm-up", "warm", 3),
        *exercise("### Exercise", "c", 0),
        "### Written answer: why (9 points)",
        prose("Because.", metadata=marks("why", grade=True, solution=True, points=2)),
        *exercise("### Exercise: three (1 point)", "b", 2.5),
    )
    assert texts(built) == [
        "## Exercise and health\n\nExercises 1 and 2 come before exercise 3.",
        "### Exercise 1: one (1 point)\n\n```python\n# Exercise: a comment\n```",
        "#### Part two",
        "### Warm-up",
        "### Exercise 2 (practice, no points)",
        "### Written answer: why (2 points)",
        "### Exercise 3: three (2.5 points)",
    ]
    assert built.cells[-1].title == "Exercise 3: three" and problems(built) == []


def test_a_typed_number_stays_and_the_count_goes_on_from_it():
    built = master(
        *exercise("### Exercise 14b: a", "a"), *exercise("### Exercise: b", "b"), "See exercise 14."
    )
    assert texts(built)[:2] == ["### Exercise 14b: a (1 point)", "### Exercise 15: b (1 point)"]
    assert problems(built) == []


@pytest.mark.parametrize(
    ("heading", "text", "problem"),
    [
        ("### Exercise: a", "As in exercise #gone.", "“exercise #gone”, which is not in the master"),
        ("### Exercise: a", "As in exercise 1.", "Write “exercise #a”"),
        ("### Exercise 1: a", "By the rule of exercise 14, choose.", "“exercise 14”, which is not"),
        ("### Exercise: a", "### Exercise 1: twin", "two exercises have the number 1"),
    ],
)
def test_a_reference_that_could_go_stale_is_named(heading, text, problem):
    [found] = problems(master(*exercise(heading, "a"), text))
    assert problem in found


def test_an_exercise_of_another_book_may_be_cited():
    assert problems(master(*exercise("### Exercise: a", "a"), "See exercise 1 of the textbook.")) == []


@given(st.lists(st.sampled_from([0, 0.5, 1, 12, 1500]), min_size=2, max_size=6), st.data())
def test_prose_is_known_again_after_an_exercise_is_dropped(points, data):
    parts = [
        exercise(f"### Exercise: e{at}\n\nAs exercise #e{at}.", f"e{at}", p) for at, p in enumerate(points)
    ]
    dropped = data.draw(st.integers(0, len(parts) - 1))
    before, after = (
        texts(master(*sum(kept, []))) for kept in (parts, parts[:dropped] + parts[dropped + 1 :])
    )
    del before[dropped]
    assert [*map(without_numbers, before)] == [*map(without_numbers, after)]
    assert [text.split()[2] for text in after] == [f"{number + 1}:" for number in range(len(after))]


@pytest.mark.parametrize("points", [None, "two", -1])
def test_points_that_are_no_number_are_located(points):
    with pytest.raises(CourseError, match="test cell under 'Exercise: a' needs a number of points"):
        master(*exercise("### Exercise: a", "a", points))
