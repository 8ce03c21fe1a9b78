"""Every declared exercise: the master's solution passes, a blank fails, and each mistake is told apart."""

import re
from dataclasses import replace
from itertools import takewhile

import pytest

from course_utils.course.master import Role
from course_utils.exercises import Function
from course_utils.exercises.key import EXAMPLE_ID, acting_as
from course_utils.student.checks.checker import assess
from course_utils.student.checks.judge import points_earned
from course_utils.student.checks.observe import observe
from course_utils.student.checks.verdict import Outcome
from tests.answers import NAMES, key_of, solutions

EXERCISES = [(name, exercise) for name in NAMES for exercise in key_of(name).master.tests]
OWN = [(name, exercise) for name, exercise in EXERCISES if exercise in key_of(name).own]


@pytest.mark.parametrize(("name", "exercise"), OWN)
@pytest.mark.slow
def test_right_blank_and_each_mistake_on_own_numbers(name, exercise):
    key = key_of(name)
    own, parts = key.own[exercise], key.exercises[exercise].parts
    right = [solutions(name)[part.name] for part in parts]

    def judged(answers):
        seen = {at: observe(answer, None) for at, answer in enumerate(answers)}
        return [*key.verdicts(exercise, seen, EXAMPLE_ID).values()]

    assert {verdict.outcome for verdict in judged(right)} == {Outcome.RIGHT}
    assert {verdict.outcome for verdict in judged([...] * len(parts))} == {Outcome.BLANK}
    assert solutions(name)["grade"](exercise, *right) == key.master.tests[exercise].points
    assert solutions(name)["grade"](exercise, *[...] * len(parts)) == 0

    numbers = own.variants.drawn[own.variants.place_of(EXAMPLE_ID)]
    for at, part in enumerate(parts):
        for mistake in part.mistakes:
            found = judged([*right[:at], mistake.method(*numbers), *right[at + 1 :]])
            assert (found[at].mistake, found[at].message) == (mistake.id, mistake.message)
            assert found[at].credit == mistake.credit < 1
            assert [verdict.outcome for verdict in found].count(Outcome.RIGHT) == len(parts) - 1


@pytest.mark.parametrize(("name", "exercise"), OWN)
def test_a_question_on_own_numbers_comes_after_practice_of_its_kind(name, exercise):
    key = key_of(name)
    earlier = takewhile(lambda other: other != exercise, key.master.tests)
    practice = [key.exercises[other] for other in earlier if not key.master.tests[other].points]
    practised = {(each.objective, type(part.form)) for each in practice for part in each.parts}
    graded = key.exercises[exercise]
    assert {(graded.objective, type(part.form)) for part in graded.parts} <= practised


@pytest.mark.parametrize("name", NAMES)
def test_each_notebook_says_what_is_practice(name):
    master = key_of(name).master
    opening = " ".join(cell.source for cell in master.cells[:2])
    has_practice = not all(cell.points for cell in master.tests.values())
    assert re.search(r"practice.*no points" if has_practice else r"Every exercise .* carries points", opening)


@pytest.mark.parametrize("name", NAMES)
def test_at_most_one_aside_mentions_the_lesson_page(name):
    key = key_of(name)
    texts = [cell.source for cell in key.master.cells if cell.role is not Role.SETUP]
    for exercise in key.exercises.values():
        texts += exercise.hints
        for part in exercise.parts:
            texts += [*(m.message for m in part.mistakes), *(other.note for other in part.also_right)]
            texts += [symptom.message for symptom in getattr(part, "symptoms", ())]
    sign = r"(?i)\blesson\b|the page's|companion notes"
    assert len([found for text in texts for found in re.findall(sign, text)]) <= 1


@pytest.mark.parametrize(("name", "exercise"), [each for each in EXERCISES if each not in OWN])
@pytest.mark.slow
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
    assert (len(questions), sum(question.points > 0 for question in questions)) == (95, 59)

    core = [name for name in NAMES if not name.startswith(("05", "07"))]
    minutes = [
        re.search(r"\*\*Time:\*\* about (\d+) minutes", key_of(n).master.cells[0].source) for n in core
    ]
    assert sum(int(found[1]) for found in minutes) <= 240

    on_hidden_inputs = sum(q.points for q in questions if all(part.calls for part in q.parts))
    assert on_hidden_inputs > sum(key_of(name).master.max_score for name in NAMES) / 2
