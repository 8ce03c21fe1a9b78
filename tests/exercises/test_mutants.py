"""The check can see all that the grader can: no everyday slip passes the one and fails the other."""

import random
import re
from dataclasses import replace

import pytest

from course_utils.student.checks.judge import judge
from course_utils.student.checks.observe import observe
from tests.answers import key_of
from tests.exercises.functions import FUNCTIONS, imports_and_solutions
from tests.exercises.mutants import rewritten, wrapped

pytestmark = pytest.mark.slow
SLIPS_ON_A_MISTAKE = 3


def defined(source, name, namespace):
    # A slip can make a `while` endless, so each has a number of laps.
    source = re.sub(
        r"(?m)^( *)while (.*):$", r"\1laps = iter(range(20))\n\1while next(laps) + 1 and \2:", source
    )
    scope = dict(namespace)
    exec(source, scope)
    return scope[name]


def mutants_of(name, exercise, at):
    key, namespace = key_of(name), imports_and_solutions(name)
    declared = key.exercises[exercise].parts[at]
    cells = key.master.answers_for(key.master.tests[exercise])
    [solution] = [cell.source for cell in cells if f"def {declared.name}(" in cell.source]
    for source in rewritten(solution):
        yield source, defined(source, declared.name, namespace)
    yield from wrapped(defined(solution, declared.name, namespace), declared.public)
    chance = random.Random(exercise)
    for mistake in declared.mistakes:
        yield mistake.id, mistake.method
        for slip, method in chance.sample(list(wrapped(mistake.method, declared.public)), SLIPS_ON_A_MISTAKE):
            yield f"{mistake.id}, and {slip}", method


def credit_on(part, results):
    """As if the part had only as many inputs as there are results."""
    n = len(results)
    rivals = [replace(rival, targets=rival.targets[:n]) for rival in part.rivals if rival.credit]
    shorter = replace(part, calls=part.calls[:n], targets=part.targets[:n], rivals=rivals)
    return judge(replace(shorter, public=min(n, part.public)), results).credit


def is_let_down(part, answer):
    """Whether the check promises more than the grader gives. Most slips end at the first input."""
    results, promised = [], 0
    for call in part.calls:
        results += observe(answer, [call])
        credit = credit_on(part, results)
        if len(results) == part.public:
            promised = credit
        if credit == 0:
            break
    return credit < promised


@pytest.mark.parametrize(("name", "exercise", "at"), FUNCTIONS)
def test_no_slip_passes_the_check_and_fails_the_grade(name, exercise, at):
    part = key_of(name).question(exercise, hidden=True).parts[at]
    assert [slip for slip, answer in mutants_of(name, exercise, at) if is_let_down(part, answer)] == []


def test_there_are_enough_slips():
    counts = [len(list(mutants_of(*function))) for function in FUNCTIONS]
    assert min(counts) >= 30 and sum(counts) >= 4000, counts


def test_an_answer_that_returns_the_examples_own_results_is_let_down():
    part = key_of("01_knn_by_hand").question("measure_function", hidden=True).parts[0]
    by_heart = {tuple(part.calls[at]): part.targets[at].value for at in range(part.public)}
    assert is_let_down(part, lambda *arguments: by_heart.get(arguments, 0))
