"""Refuse a master or a key that would confuse a student or a marker, or give an answer away."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nbformat import NotebookNode

from ..course.errors import CourseError
from ..course.key_numbers import read_numbers
from ..course.master import Role
from ..course.numbering import reference_problems
from ..course.released_text import PACKED_SIGN, solutions_of
from ..course.rubric import are_levels, criterion_in, texts_of
from ..exercises.declare import Exercise, Function, Value
from ..exercises.key import Key, acting_as, refuse, require_fit
from ..student.checks.judge import judge
from ..student.checks.observe import observe
from ..student.checks.questions import Part
from ..student.checks.verdict import Outcome
from ..student.words import counted
from .pack import unpack

_REGIONS = {
    "SOLUTION": ((Role.ANSWER, Role.WRITTEN), "Autograded answer or Manually graded answer"),
    "HIDDEN TESTS": ((Role.TEST,), "Autograded tests"),
}
# A shorter solution, such as `k = 5`, could be in any notebook by chance.
MIN_TELLING = 30


def audit(key: Key) -> None:
    """Raise a CourseError for slips in a master or its key that would confuse a student or a marker."""
    refuse(key, _cells_of_the_wrong_kind(key))
    require_fit(key)
    refuse(key, [*_numbering_slips(key), *_own_numbers_slips(key), *_rubrics_for_other_points(key)])
    refuse(key, (problem for exercise in key.exercises.values() for problem in _confusions(key, exercise)))


def require_no_leak(key: Key, release: NotebookNode) -> None:
    """Raise a CourseError if a release, or its packed cell, holds a solution or anything `never_shown`."""
    texts = [cell.source for cell in release.cells]
    texts += [text for source in texts if PACKED_SIGN in source for text in unpack(source).values()]
    require_absent(key, [*never_shown(key), *_solutions(key)], texts, "the release")


def require_absent(key: Key, secrets: Iterable[tuple[str, str]], texts: Iterable[str], where: str) -> None:
    """Raise a CourseError if the texts hold a secret, however spaced. A secret is a (name, text) pair."""
    shown = _squeezed("\n".join(texts))
    for what, secret in secrets:
        if _squeezed(secret) in shown:
            raise CourseError(
                f"{key.master.assignment}: {where} would give away {what}: {secret.strip()[:60]!r}."
            )


def never_shown(key: Key) -> Iterator[tuple[str, str]]:
    """Yield a name and the text of each thing that students may not see, even after the deadline."""
    for delimiter in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"):
        for end in ("BEGIN", "END"):
            yield "a region that is not closed, or is in the wrong kind of cell", f"# {end} {delimiter}"
    for written in key.written.values():
        for line in texts_of(written.rubric):
            if len(line) >= MIN_TELLING:
                yield f"the rubric of {written.id}", line
    yield from _hidden_inputs(key)


def _cells_of_the_wrong_kind(key: Key) -> Iterator[str]:
    """Yield a problem for each solution or hidden test in a kind of cell that would not hide it."""
    for cell in key.master.cells:
        for region, (roles, kind) in _REGIONS.items():
            if f"# BEGIN {region}" in cell.source and cell.role not in (*roles, Role.TASK):
                yield (
                    f"a cell under {cell.title!r} has BEGIN {region} but is the wrong kind of cell. "
                    f"In the Create Assignment panel, set its type to {kind}."
                )


def _numbering_slips(key: Key) -> Iterator[str]:
    """Return the faulty references to exercises in the master, the rubrics, the hints and the diagnoses."""
    texts = [cell.source for cell in key.master.as_written]
    texts += [line for written in key.written.values() for line in texts_of(written.rubric)]
    for exercise in key.exercises.values():
        texts += exercise.hints
        texts += [mistake.message for part in exercise.parts for mistake in part.mistakes]
        texts += [s.message for part in exercise.parts if isinstance(part, Function) for s in part.symptoms]
    return reference_problems(key.master.headings, texts)


def _own_numbers_slips(key: Key) -> Iterator[str]:
    """Yield what the master lacks for its own-number questions, and a badly written `NUMBERS` in the key."""
    code = "\n".join(cell.source for cell in key.master.cells if cell.cell_type == "code")
    for name in key.own:
        if not re.search(rf"""own_numbers\(["']{name}["']\)""", code):
            yield f'{name} is on own numbers, so a given cell must call own_numbers("{name}").'
    if key.own and not re.search(r"(?m)^student_id = ", code):
        yield 'own numbers follow from an ID, so the master needs a cell with student_id = "".'
    if key.numbers != read_numbers(key.path):
        yield f"write NUMBERS once in {key.path.name}, as a plain dict that starts a line."


def _rubrics_for_other_points(key: Key) -> Iterator[str]:
    """Yield a problem for each rubric that gives out other points than its cell has.

    Lines of `1 point: ...` add up; lines of `2 points: ...`, `1 point: ...` may also be levels.
    """
    for cell in key.master.cells:
        rubric = key.written[cell.id].rubric if cell.id in key.written else ()
        worth = [max(found.points, 0) for found in map(criterion_in, rubric) if found]  # less is a deduction
        adds_up = round(sum(worth), 4) == cell.points or are_levels(rubric, cell.points)
        if worth and len(worth) == len(rubric) and not adds_up:
            yield (
                f"the rubric of {cell.id} gives out {counted(sum(worth), 'point')}, but its cell has "
                f"{cell.points:g}. Change the rubric in {key.path.name}."
            )


def _confusions(key: Key, exercise: Exercise) -> Iterator[str]:
    """Yield the diagnoses of an exercise that would fail, in the student's check or in the grader."""
    for hidden in (False, True):
        for answer, part in zip(exercise.parts, key.question(exercise.id, hidden=hidden).parts, strict=True):
            if part.targets:
                for problem in _part_confusions(answer, part):
                    yield f"{exercise.id}, {part.name}: {problem}"


def _part_confusions(answer: Value | Function, part: Part) -> Iterator[str]:
    """Yield the reasons why a part's symptoms or named mistakes would not be diagnosed."""
    yield from _symptom_slips(part)
    yield from _indistinct_mistakes(answer, part)


def _symptom_slips(part: Part) -> Iterator[str]:
    """Yield a problem for each symptom that lacks examples, or names one that is not public."""
    for symptom in part.symptoms:
        if not symptom.works_with or not symptom.fails_with:
            yield f"the symptom {symptom.id} needs examples that it works with, and some that it fails with."
        for about in (*symptom.works_with, *symptom.fails_with):
            if about not in part.about:
                yield f"the symptom {symptom.id} names {about!r}, but no public Example says that."


def _indistinct_mistakes(answer: Value | Function, part: Part) -> Iterator[str]:
    """Yield a problem for each named mistake that is taken for the right answer, another mistake, or none."""
    for mistake in answer.mistakes:
        results = observe(acting_as(answer, mistake.method), part.calls)
        others = replace(part, rivals=[rival for rival in part.rivals if rival.id != mistake.id])
        unnamed = judge(others, results)  # the verdict if this mistake had no name
        if unnamed.outcome is Outcome.RIGHT:
            yield f"the public inputs cannot tell the mistake {mistake.id} from the right answer."
        elif judge(part, results).mistake == mistake.id:
            continue  # of two that are alike, the later one is refused
        elif unnamed.mistake and any(rival.id == unnamed.mistake for rival in others.rivals):
            yield f"the public inputs cannot tell the mistakes {unnamed.mistake} and {mistake.id} apart."
        else:
            yield f"the mistake {mistake.id} is not recognised from its own result."


def _solutions(key: Key) -> Iterator[tuple[str, str]]:
    """Yield a name and the code of each solution that is long enough to be recognised."""
    for cell in key.master.cells:
        for secret in solutions_of(cell):
            code = "\n".join(line for line in secret.splitlines() if not line.lstrip().startswith("#"))
            if len(_squeezed(code)) >= MIN_TELLING and cell.role is not Role.TEST:
                yield f"the solution of {cell.id}", code


def _hidden_inputs(key: Key) -> Iterator[tuple[str, str]]:
    for exercise in key.exercises:
        for part in key.question(exercise, hidden=True).parts:
            for call in (part.calls or [])[part.public :]:
                if len(repr(call)) >= MIN_TELLING:
                    yield f"a hidden input of {exercise}", repr(call)


def _squeezed(text: str) -> str:
    return "".join(text.split())
