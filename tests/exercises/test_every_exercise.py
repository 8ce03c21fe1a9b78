"""Every declared exercise: the master's solution passes, a blank fails, and each mistake is told apart."""

import re
from dataclasses import replace

import pytest

from course_utils.course.master import Role
from course_utils.exercises import Function
from course_utils.exercises.key import acting_as
from course_utils.student.checks.checker import assess
from course_utils.student.checks.judge import points_earned
from course_utils.student.checks.verdict import Outcome
from tests.answers import NAMES, key_of, solutions

EXERCISES = [(name, exercise) for name in NAMES for exercise in key_of(name).master.tests]


@pytest.mark.parametrize(("name", "exercise"), EXERCISES)
def test_right_blank_and_each_mistake(name, exercise):
    parts = key_of(name).exercises[exercise].parts
    question = key_of(name).question(exercise, hidden=True)
    right = [solutions(name)[part.name] for part in parts]  # written apart from the key's oracles
    assert {verdict.outcome for verdict in assess(question, right)} == {Outcome.RIGHT}
    # What bare nbgrader takes as the cell's score.
    assert solutions(name)["grade"](exercise, *right) == key_of(name).master.tests[exercise].points
    assert solutions(name)["grade"](exercise, *[...] * len(parts)) == 0

    for blank in ([...] * len(parts), [(lambda *_: ...) if isinstance(p, Function) else ... for p in parts]):
        found = assess(question, blank)
        assert {verdict.outcome for verdict in found} == {Outcome.BLANK}
        assert points_earned(question, found) == 0

    # Mistakes are built on scikit-learn and SciPy, which a student may be told not to use.
    question = replace(question, parts=[replace(part, from_scratch=False) for part in question.parts])
    for at, part in enumerate(parts):
        for mistake in part.mistakes:
            answers = [*right[:at], acting_as(part, mistake.method), *right[at + 1 :]]
            found = assess(question, answers)
            assert (found[at].mistake, found[at].message) == (mistake.id, mistake.message)
            assert found[at].credit == mistake.credit < 1
            assert [verdict.outcome for verdict in found].count(Outcome.RIGHT) == len(parts) - 1


@pytest.mark.parametrize("name", NAMES)
def test_each_notebook_has_the_same_frame(name):
    key = key_of(name)
    cells = key.master.cells
    assert "identity" in [cell.id for cell in cells]
    assert 1 <= sum(cell.role is Role.WRITTEN for cell in cells) <= 2
    assert all(written.rubric for written in key.written.values())
    assert all(len(exercise.hints) >= 2 for exercise in key.exercises.values())
    sections = re.findall(
        r"^## (.+)", "\n".join(c.source for c in cells if c.role is Role.TEXT), re.MULTILINE
    )
    assert sections[-2:] == ["Takeaways", "Hand in"]
    assert '"output_type"' not in key.master.path.read_text(encoding="utf-8")


def test_the_week_as_a_whole():
    questions = [key_of(name).question(exercise, hidden=True) for name, exercise in EXERCISES]
    assert sum(question.points > 0 for question in questions) >= 60

    core = [name for name in NAMES if not name.startswith("05")]
    minutes = [
        re.search(r"\*\*Time:\*\* about (\d+) minutes", key_of(n).master.cells[0].source) for n in core
    ]
    assert sum(int(found[1]) for found in minutes) <= 240

    on_hidden_inputs = sum(q.points for q in questions if all(part.calls for part in q.parts))
    assert on_hidden_inputs > sum(key_of(name).master.max_score for name in NAMES) / 2
