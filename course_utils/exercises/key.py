"""Load an assignment's answer key, and work its declarations out into questions."""

import copy
import pickle
import re
import runpy
import traceback
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from ..course.drawn_numbers import read_drawn, require_released_numbers
from ..course.errors import CourseError
from ..course.master import Master, Role, key_file
from ..course.rubric import Rubric
from ..course.storage import digest
from ..course.supporting_files import make_importable
from ..student.checks.forms import Model, Numbers, Table, WrongForm
from ..student.checks.json_values import pack_input
from ..student.checks.judge import Result, judge
from ..student.checks.observe import observe
from ..student.checks.questions import FormRules, Part, Question, Rival
from ..student.checks.targets import Raises, Readable, Target, leaves, seal, shape_of
from ..student.checks.verdict import Outcome, Verdict
from .declare import Exercise, Function, Lesson, Method, OwnNumbers, Value, Written
from .hand_work import judge_own, judge_typed
from .own_numbers import OwnQuestion

# What a check can confirm, a loop can find. So a typed answer with points is confirmed only if it is a
# fitted model, or has at least this many numbers.
UNGUESSABLE = 10
AnswerT = TypeVar("AnswerT", bound=Value | Function)
EXAMPLE_ID = "example"  # whose numbers a master is run on


class Key:
    """One assignment's answer key: what it declares, and the questions and verdicts that follow."""

    def __init__(self, master: Master) -> None:
        self.master = master
        self.path = key_file(master)
        make_importable(master.course_root)
        module = _run_key_file(self.path) if master.has_key or self.path.is_file() else {"KEY": []}
        self.lesson: Lesson = module.get("LESSON", Lesson())
        self.shipped: dict[str, Any] = module.get("SHIPPED", {})
        # Deleting an exercise's cells is all that it takes to drop it.
        in_master = {cell.id for cell in master.cells} | master.tests.keys()
        self.declarations: list[Exercise | Written] = [item for item in module["KEY"] if item.id in in_master]
        self.exercises = {item.id: item for item in self.declarations if isinstance(item, Exercise)}
        self.written = {item.id: item for item in self.declarations if isinstance(item, Written)}
        self._questions: dict[tuple[str, bool], Question] = {}
        self._judged: dict[tuple[str, int, str], Verdict] = {}
        self._unconfirmed: dict[str, Any] = {}  # by name, the answers whose check tells only the form
        self.numbers: dict[str, Any] = module.get("NUMBERS", {})
        self.own = {
            name: self._own_question(exercise, exercise.own_numbers)
            for name, exercise in self.exercises.items()
            if exercise.own_numbers
        }

    @property
    def edition(self) -> str:
        """A short digest that changes when anyone's own numbers do."""
        return "-".join(own.drawn.digest[:6] for own in self.own.values())

    @property
    def rubrics(self) -> dict[str, Rubric]:
        """Each written answer's rubric, by its cell's grade id."""
        return {cell: written.rubric for cell, written in self.written.items()}

    def worked_out(self) -> "Key":
        """Return a copy that is enough to grade with, once each question has been worked out.

        Pickled, the copy loads without the oracles' imports.
        """
        key = copy.copy(self)
        key.exercises = {name: replace(exercise, parts=[]) for name, exercise in self.exercises.items()}
        key.declarations = []
        key.lesson = replace(self.lesson, data_files={})
        return key

    def verdicts(
        self, exercise: str, results: Mapping[int, list[Result]], student_id: str
    ) -> dict[int, Verdict]:
        """Judge what was observed of some or all of an exercise's parts, as the grader does."""
        if own := self.own.get(exercise):
            return judge_own(own, own.variants.place_of(student_id), results)
        return {at: self._verdict(exercise, at, seen) for at, seen in results.items()}

    def question(self, exercise: str, *, hidden: bool) -> Question:
        """Return an exercise as the grader sees it or, without `hidden`, as it may be released."""
        if exercise not in self.exercises:
            raise CourseError(f"{self.path} declares no exercise {exercise!r}.")
        if (exercise, hidden) not in self._questions:
            declared = self.exercises[exercise]
            cell = self.master.tests[exercise]
            if own := self.own.get(exercise):
                parts = [
                    Part(part.name, part.form, [], weight=part.weight, shape=shape_of(right), rules=rules)
                    for part, right, rules in zip(own.parts, own.right(0), own.rules, strict=True)
                ]
            else:
                parts = [self._part(exercise, answer, hidden) for answer in declared.parts]
            hints = [self.master.with_numbers(hint) for hint in declared.hints]
            self._questions[exercise, hidden] = Question(
                exercise, cell.title, cell.points, parts, hints, own.variants if own else None
            )
        return self._questions[exercise, hidden]

    def _verdict(self, exercise: str, at: int, seen: list[Result]) -> Verdict:
        """Judge one part, or recall the verdict on the same results.

        Right answers give the same results however they are written, so most have been judged before.
        """
        case = (exercise, at, digest(pickle.dumps(seen)))
        if case not in self._judged:
            part = self.question(exercise, hidden=True).parts[at]
            verdict = judge(part, seen)
            is_confirmed = self.question(exercise, hidden=False).parts[at].targets
            if verdict.outcome is Outcome.WRONG and not is_confirmed:
                verdict = judge_typed(part, self._unconfirmed[part.name], seen)
            self._judged[case] = verdict
        return self._judged[case]

    def _part(self, exercise: str, answer: Value | Function, hidden: bool) -> Part:
        """Work one answer out, with the master's numbers in its messages, and the lesson's error notes."""
        answer = self._in_lesson(answer)
        part = _work_out(exercise, answer, hidden, graded=self.master.tests[exercise].points > 0)
        if isinstance(answer, Value) and not part.targets:
            self._unconfirmed[part.name] = _right_answer(answer)
        rivals = [replace(rival, message=self.master.with_numbers(rival.message)) for rival in part.rivals]
        symptoms = [replace(s, message=self.master.with_numbers(s.message)) for s in part.symptoms]
        # The part's own notes come first in order, and also win over the lesson's.
        notes = {**part.error_notes, **self.lesson.error_notes, **part.error_notes}
        return replace(part, rivals=rivals, symptoms=symptoms, error_notes=notes)

    def _own_question(self, exercise: Exercise, declared: OwnNumbers) -> OwnQuestion:
        parts = [self._in_lesson(part) for part in exercise.parts if isinstance(part, Value)]
        if len(parts) < len(exercise.parts):
            raise CourseError(f"{exercise.id}: on own numbers, every part is a Value.")
        drawn = read_drawn(self.master)
        return OwnQuestion(exercise.id, declared, parts, drawn.term, drawn.questions.get(exercise.id))

    def _in_lesson(self, answer: AnswerT) -> AnswerT:
        lesson = self.lesson
        return replace(answer, form=answer.form.in_lesson(lesson.label_prefixes, lesson.model_parameters))


def acting_as(answer: Value | Function, method: Method) -> Any:
    """Return what a student who uses `method` would hand to `check`."""
    return method if isinstance(answer, Function) else method(*answer.inputs)


def require_fit(key: Key) -> None:
    """Refuse a key that does not fit its master: neither a release nor a grade could be trusted."""
    refuse(key, _mismatches(key))
    if key.own:
        require_released_numbers(key.master, key.edition)


def refuse(key: Key, problems: Iterable[str]) -> None:
    """Raise one `CourseError` that lists the problems, if there are any."""
    if text := " ".join(dict.fromkeys(problems)):
        raise CourseError(f"{key.master.assignment}: {text}")


def _run_key_file(path: Path) -> dict[str, Any]:
    """Run a key's file, and return the names that it sets."""
    if not path.is_file():
        raise CourseError(f"The answer key {path} is missing.")
    try:
        module = runpy.run_path(str(path))
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(path)]
        where = f"{path}, line {lines[-1]}" if lines else path
        raise CourseError(f"{where}: {type(error).__name__}: {error}") from error
    declared = module.get("KEY")
    kinds = (Exercise, Written)
    if not isinstance(declared, (list, tuple)) or not all(isinstance(item, kinds) for item in declared):
        raise CourseError(f"{path} needs a list called KEY, of Exercise(...) and Written(...).")
    if not isinstance(module.get("LESSON", Lesson()), Lesson):
        raise CourseError(f"{path}: LESSON should be a Lesson(...).")
    return module


def _work_out(exercise: str, answer: Value | Function, hidden: bool, graded: bool) -> Part:
    """Run an answer's oracle and its other methods, and return a part that holds their results."""
    if isinstance(answer, Function):
        part = _function_part(exercise, answer, hidden)
    else:
        part = Part(answer.name, answer.form, [], weight=answer.weight)
    is_guarded = isinstance(answer, Value) and graded and not hidden  # it has points, and goes to students

    def targets(name: str, method: Method, raises: str | None = None) -> list[Target]:
        where = f"{exercise}, {answer.name}: {name}"
        return _targets(where, answer, method, part.calls, raises, whole=is_guarded)

    right = targets("the oracle", answer.oracle)
    if is_guarded and isinstance(answer, Value) and _is_guessable(answer):
        return _form_only(part, answer, right[0])
    rivals = [
        Rival("", other.note, 1, targets("another right way", other.method)) for other in answer.also_right
    ]
    rivals += [Rival(m.id, m.message, m.credit, targets(m.id, m.method, m.raises)) for m in answer.mistakes]
    return replace(part, targets=right, rivals=rivals)


def _function_part(exercise: str, answer: Function, hidden: bool) -> Part:
    """Return a function's part with its inputs packed, and no targets yet."""
    inputs = [*answer.public, *answer.hidden] if hidden else answer.public
    if not answer.public or not all(isinstance(arguments, tuple) for arguments in inputs):
        raise CourseError(f"{exercise}: public and hidden are lists of argument tuples, such as [([1, 2],)].")
    try:
        calls = [pack_input(list(arguments)) for arguments in inputs]
    except TypeError as error:
        raise CourseError(f"{exercise}: {error}.") from None
    return Part(
        answer.name,
        answer.form,
        targets=[],
        calls=calls,
        public=len(answer.public),
        from_scratch=answer.from_scratch,
        weight=answer.weight,
        error_notes=dict(answer.error_notes),
        about=[getattr(arguments, "about", "") for arguments in answer.public],
        symptoms=list(answer.symptoms),
    )


def _form_only(part: Part, answer: Value, right: Target) -> Part:
    """Return the part with rules for its form, and nothing from which the answer could be guessed."""
    rules = FormRules(is_share=any(mistake.id == "percent" for mistake in answer.mistakes))
    shape_tells_nothing = isinstance(answer.form, (Numbers, Table)) or getattr(answer.form, "ordered", False)
    return replace(part, shape=getattr(right, "shape", ...) if shape_tells_nothing else ..., rules=rules)


def _right_answer(answer: Value) -> Any:
    """Return the oracle's result, in the standard spelling of its form."""
    [result] = observe(acting_as(answer, answer.oracle), None)
    return answer.form.read_result(result)


def _is_guessable(answer: Value) -> bool:
    """Whether a loop could find the answer, if a check confirmed it."""
    if isinstance(answer.form, Model):
        return not answer.form.fitted
    return sum(isinstance(leaf, float) for leaf in leaves(_right_answer(answer))) < UNGUESSABLE


def _targets(
    where: str,
    answer: Value | Function,
    method: Method,
    calls: list[list[Any]] | None,
    raises: str | None,
    whole: bool,
) -> list[Target]:
    """Return a method's results as targets: readable for a function, and sealed for a value.

    `raises` is None for a right method, which must never fail. A mistaken function may fail on some
    inputs, or on all if `raises` has a piece of its error text.
    """
    results = observe(method, calls) if calls else observe(lambda: acting_as(answer, method), [[]])
    errors = [result for result in results if "error" in result]
    may_fail = calls and raises is not None and (raises or len(errors) < len(results))
    if errors and not may_fail:
        raise CourseError(f"{where} failed with {errors[0]['error']}: {errors[0]['text']}")
    targets: list[Target] = []
    for result, call in zip(results, calls or [[]], strict=True):
        if "error" in result:
            targets.append(Raises(result["error"], raises or ""))
            continue
        try:
            value = pack_input(answer.form.read(result["value"], call))
        except WrongForm as problem:
            raise CourseError(f"{where} gives {problem}, not {answer.form.expects}.") from None
        decimals = answer.form.decimals
        targets.append(Readable(value, decimals) if calls else seal(value, decimals, where, whole))
    return targets


def _mismatches(key: Key) -> Iterator[str]:
    """Yield each way in which a key and its master do not fit together."""
    master = key.master
    if any(re.search(r"^\s*### *(HASHED +)?AUTOTEST", cell.source, re.MULTILINE) for cell in master.cells):
        yield "AUTOTEST lines are not supported; write the asserts out."
    if master.has_key:
        yield from _unmatched_ids(key)
        yield from _repeated_names(key)
        yield from _faults_in_tests(key)


def _unmatched_ids(key: Key) -> Iterator[str]:
    tests = key.master.tests.keys()
    essays = {cell.id for cell in key.master.cells if cell.role is Role.WRITTEN}
    for name in sorted((tests - key.exercises.keys()) | (essays - key.written.keys())):
        yield f"{name} is in the master but is not declared in the key."
    for name in sorted((key.exercises.keys() - tests) | (key.written.keys() - essays)):
        yield f"{name} has no graded cell in the master. To drop it, delete all its cells."


def _repeated_names(key: Key) -> Iterator[str]:
    tested = [cell.graded_call[0] for cell in key.master.cells if cell.graded_call]
    declared = [item.id for item in key.declarations]
    for names in (tested, declared, key.master.answer_names):
        for name, count in Counter(names).items():
            if count > 1:
                yield f"{name} is used twice; rename one."


def _faults_in_tests(key: Key) -> Iterator[str]:
    for name, cell in key.master.tests.items():
        if name not in key.exercises:
            continue
        parts = key.exercises[name].parts
        names = [part.name for part in parts]
        if cell.graded_call != (name, names):
            yield f'{name}: the key expects grade("{name}", {", ".join(names)}).'
        elif not cell.source.split("END HIDDEN TESTS")[0].rstrip("# \n").endswith(")"):
            yield f"{name}: grade(...) must be the last thing in its cell."
        if cell.points and any(isinstance(part, Function) and not part.hidden for part in parts):
            yield f"{name}: a function that earns points needs hidden inputs."
