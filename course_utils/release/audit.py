"""Refuse a key that does not fit its master, or whose inputs cannot tell its mistakes apart."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ..course.errors import CourseError
from ..course.master import Role
from ..exercises.declare import Exercise, Function, Value
from ..exercises.key import Key, acting_as
from ..exercises.shared import OBJECTIVES
from ..student.checks.judge import judge
from ..student.checks.observe import observe
from ..student.checks.questions import Part
from ..student.checks.verdict import Outcome

_REGIONS = {
    "SOLUTION": ((Role.ANSWER, Role.WRITTEN), "Autograded answer or Manually graded answer"),
    "HIDDEN TESTS": ((Role.TEST,), "Autograded tests"),
}


def audit(key: Key) -> None:
    _refuse(key, _cells_of_the_wrong_kind(key))
    require_fit(key)
    _refuse(key, (problem for exercise in key.exercises.values() for problem in _confusions(key, exercise)))


def require_fit(key: Key) -> None:
    _refuse(key, _mismatches(key))


def _refuse(key: Key, problems: Iterator[str]) -> None:
    if text := " ".join(dict.fromkeys(problems)):
        raise CourseError(f"{key.master.assignment}: {text}")


def _cells_of_the_wrong_kind(key: Key) -> Iterator[str]:
    for cell in key.master.cells:
        for region, (roles, kind) in _REGIONS.items():
            if f"# BEGIN {region}" in cell.source and cell.role not in (*roles, Role.TASK):
                yield (
                    f"a cell under {cell.title!r} has BEGIN {region} but is the wrong kind of cell. "
                    f"In the Create Assignment panel, set its type to {kind}."
                )


def _mismatches(key: Key) -> Iterator[str]:
    master = key.master
    if any(re.search(r"^\s*### *(HASHED +)?AUTOTEST", cell.source, re.MULTILINE) for cell in master.cells):
        yield "AUTOTEST lines are not supported; write the asserts out."
    if not master.has_key:
        return
    essays = {cell.id for cell in master.cells if cell.role is Role.WRITTEN}
    for name in sorted((master.tests.keys() - key.exercises.keys()) | (essays - key.written.keys())):
        yield f"{name} is in the master but is not declared in the key."
    for name in sorted((key.exercises.keys() - master.tests.keys()) | (key.written.keys() - essays)):
        yield f"{name} is declared in the key but has no graded cell in the master."
    tested = [cell.graded_call[0] for cell in master.cells if cell.graded_call]
    for names in (tested, [item.id for item in key.declarations], master.answer_names):
        yield from (
            f"{name} is used twice; rename one." for name, count in Counter(names).items() if count > 1
        )
    for item in key.declarations:
        if item.objective not in OBJECTIVES:
            yield f"{item.id}: the objective must be one of {list(OBJECTIVES)}."
    for name, cell in master.tests.items():
        if exercise := key.exercises.get(name):
            names = [part.name for part in exercise.parts]
            if cell.graded_call != (name, names):
                yield f'{name}: the key expects grade("{name}", {", ".join(names)}).'
            elif not cell.source.split("END HIDDEN TESTS")[0].rstrip("# \n").endswith(")"):
                yield f"{name}: grade(...) must be the last thing in its cell."
            if cell.points and any(isinstance(part, Function) and not part.hidden for part in exercise.parts):
                yield f"{name}: a function that earns points needs hidden inputs."


def _confusions(key: Key, exercise: Exercise) -> Iterator[str]:
    for hidden in (False, True):
        for answer, part in zip(exercise.parts, key.question(exercise.id, hidden=hidden).parts, strict=True):
            if part.targets:
                yield from (f"{exercise.id}, {part.name}: {text}" for text in _part_confusions(answer, part))


def _part_confusions(answer: Value | Function, part: Part) -> Iterator[str]:
    for mistake in answer.mistakes:
        results = observe(acting_as(answer, mistake.method), part.calls)
        others = replace(part, rivals=[rival for rival in part.rivals if rival.id != mistake.id])
        without = judge(others, results)
        if without.outcome is Outcome.RIGHT:
            yield f"the public inputs cannot tell the mistake {mistake.id} from the right answer."
        elif any(rival.id == without.mistake != "" for rival in others.rivals):
            yield f"the public inputs cannot tell the mistakes {mistake.id} and {without.mistake} apart."
        elif judge(part, results).mistake != mistake.id:
            yield f"the mistake {mistake.id} is not recognised from its own result."
