"""What a student calls in a notebook: `check`, `hint`, `progress` and `own_numbers`."""

import os
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from types import CodeType, FunctionType
from typing import Any

from IPython import get_ipython
from IPython.display import display

from ..words import plain_id
from .cell_errors import prepare
from .cell_runs import CellRun, answer_cell, latest_run
from .clues import form_problems, with_clues
from .diagnoses import CARET
from .judge import judge, outcome_of_call
from .observe import observe
from .questions import Part, Question
from .variants import ID_CHANGED, NEEDS_ID, NOT_SHOWN, OLD_ANSWERS
from .verdict import Card, Outcome, Verdict, overall, stopped_card, summary, verdict_card

DONE = (Outcome.RIGHT, Outcome.RECORDED)
NO_RUN = CellRun("")


class Checker:
    """Check one notebook's exercises, and remember their outcomes and the hints shown."""

    def __init__(
        self, titles: Mapping[str, str], question: Callable[[str], Question], default_id: str = ""
    ) -> None:
        self._default_id = default_id
        self._shown_for: dict[str, str] = {}  # the ID whose numbers each exercise showed
        self._recorded_for: dict[tuple[str, str], int] = {}  # whose numbers each answer was first given on
        self._titles = titles
        self._question = question
        self._verdicts: dict[str, list[Verdict]] = {}
        # At each exercise's last check: its answer cell's text, and the functions that the cell used.
        self._code_checked: dict[str, tuple[str, dict[str, CodeType]]] = {}
        self._last_checked = next(iter(titles), "")  # the first exercise, until one is checked
        self._hints_shown: Counter[str] = Counter()

    def check(self, exercise: str = "", *answers: Any) -> None:
        """Say whether the answers are right and, if not, why."""
        if not self._knows(exercise):
            return
        question = self._question(exercise)
        if len(answers) != len(question.parts):
            names = ", ".join(part.name for part in question.parts)
            display(Card("This check has been changed", [f'Write it as `check("{exercise}", {names})`.']))
            return
        if question.variants and (notice := self._numbers_notice(exercise)):
            self._verdicts[exercise] = [Verdict(part.name, Outcome.BLANK) for part in question.parts]
            display(notice)
            return
        run = self._latest_run(exercise)
        others = [part for other in self._titles if other != exercise for part in self._question(other).parts]
        assessed = assess(question, answers, clues=True, others=others, run=run)
        verdicts = [self._with_cell_clues(run, verdict) for verdict in assessed]
        self._remember_check(exercise, _wrong_if_failed(run, verdicts))
        outcome = overall(self._verdicts[exercise])

        footer = ""
        if outcome not in DONE and question.hints:
            footer = f'For a hint, run `hint("{exercise}")` in a new cell.'
        elif question.variants and outcome is Outcome.RECORDED:
            footer = f"It is marked on the numbers for the ID `{self.student_id()}`."
            self._warn_of_old_answers(exercise, answers, question.variants.place_of(self.student_id()))
        if run.failed:
            card = stopped_card([v for v in verdicts if v.outcome not in (*DONE, Outcome.BLANK)])
        else:
            card = verdict_card(verdicts, footer)
        display(card)
        if outcome not in DONE and os.environ.get("NBGRADER_VALIDATING"):
            print(card, file=sys.stderr)  # nbgrader fails a cell that writes to stderr

    def own_numbers(self, exercise: str) -> Any:
        """Show and return this student's numbers for an exercise. With no ID yet, each is `...`."""
        if not self._knows(exercise) or not (variants := self._question(exercise).variants):
            return ...
        if not (typed := self.student_id()):
            display(NEEDS_ID)
            return variants.values([...] * len(variants.names))
        if self._shown_for.get(exercise) != typed:
            self._verdicts.pop(exercise, None)
        self._shown_for[exercise] = typed
        display(variants.card(typed))
        return variants.values(variants.drawn[variants.place_of(typed)])

    def student_id(self) -> str:
        """Return the ID that is typed in the notebook, or else the default one."""
        shell = get_ipython()
        return plain_id(shell and shell.user_ns.get("student_id")) or self._default_id

    def hint(self, exercise: str = "") -> None:
        """Show one more hint each time."""
        if exercise == "":
            example = f'Put its name in the brackets, in quotes, as in `hint("{self._last_checked}")`.'
            display(
                Card("A hint for which exercise?", [example, "Each exercise's `check` line has its name."])
            )
            return
        if not self._knows(exercise):
            return
        hints = self._question(exercise).hints
        shown = min(self._hints_shown[exercise] + 1, len(hints))
        self._hints_shown[exercise] = shown
        lines = [f"{number}. {text}" for number, text in enumerate(hints[:shown], 1)]
        if shown < len(hints):
            lines.append("Run this cell again for the next one.")
        display(Card(f"Hint {shown} of {len(hints)}", lines))

    def progress(self) -> None:
        """List the latest outcome of each check."""
        done = sum(self.standing(exercise)[1] in DONE for exercise in self._titles)
        lines = [f"{self._progress_words(exercise)}: {title}" for exercise, title in self._titles.items()]
        colour = "#009E73" if done == len(self._titles) else "#0072B2"
        display(Card(f"{done} of {len(self._titles)} checked exercises done", lines, colour))

    def standing(self, exercise: str) -> tuple[str, Outcome | None]:
        """Return an exercise's title, and the outcome of its latest check if that still holds."""
        run = self._latest_run(exercise)
        verdicts = self._verdicts.get(exercise)
        needs_new_check = self._answer_has_changed(exercise) and not run.failed
        if not verdicts or needs_new_check or self._id_has_changed(exercise):
            return self._titles[exercise], None
        return self._titles[exercise], overall(_wrong_if_failed(run, verdicts))

    def _remember_check(self, exercise: str, verdicts: list[Verdict]) -> None:
        """Keep a check's verdicts, and the code that they are true of."""
        source = answer_cell(exercise, self._names(exercise))
        helpers = set(re.findall(r"\w+", source)) - set(self._names(exercise))
        self._code_checked[exercise] = source, _functions_among(helpers)
        self._verdicts[exercise] = verdicts
        self._last_checked = exercise

    def _warn_of_old_answers(self, exercise: str, answers: tuple[Any, ...], place: int) -> None:
        """Show a warning if the same answers were first given for another variant than the one at `place`."""
        first_place = self._recorded_for.setdefault((exercise, repr(answers)), place)
        if first_place != place:
            display(OLD_ANSWERS)

    def _numbers_notice(self, exercise: str) -> Card | None:
        """Return the card to show in place of a check, unless the student has seen their ID's numbers."""
        if not (typed := self.student_id()):
            return NEEDS_ID
        if exercise not in self._shown_for:
            return NOT_SHOWN
        return None if self._shown_for[exercise] == typed else ID_CHANGED

    def _answer_has_changed(self, exercise: str) -> bool:
        """Whether the answer cell, or a function that it uses, was edited and run after the check."""
        if exercise not in self._code_checked:
            return False
        source, helpers = self._code_checked[exercise]
        return source != answer_cell(exercise, self._names(exercise)) or helpers != _functions_among(helpers)

    def _id_has_changed(self, exercise: str) -> bool:
        return exercise in self._shown_for and self._shown_for[exercise] != self.student_id()

    def _progress_words(self, exercise: str) -> str:
        if self._id_has_changed(exercise):
            return "△ Your ID has changed, so do this again"
        if self._latest_run(exercise).failed:
            return "✗ Stopped with an error"
        if self._answer_has_changed(exercise):
            return "△ Changed, so run its check again"
        return summary(self._verdicts[exercise]) if exercise in self._verdicts else "○ Not checked"

    def _latest_run(self, exercise: str) -> CellRun:
        return latest_run(exercise, self._names(exercise))

    def _names(self, exercise: str) -> list[str]:
        return [part.name for part in self._question(exercise).parts]

    def _with_cell_clues(self, run: CellRun, verdict: Verdict) -> Verdict:
        """Add to a verdict what only the text of the answer cell can show."""
        if verdict.outcome is Outcome.BLANK and run.source:
            known = [name for exercise in self._titles for name in self._names(exercise)]
            return run.if_attempted(verdict, known)
        if verdict.outcome is Outcome.WRONG and CARET not in verdict.message and run.has_caret():
            return replace(verdict, message=f"{verdict.message} {CARET}")
        return verdict

    def _knows(self, exercise: Any) -> bool:
        """Whether there is such an exercise. If not, show the names that there are."""
        if isinstance(exercise, str) and exercise in self._titles:
            return True
        names = ", ".join(f'`"{name}"`' for name in self._titles)
        display(Card("There is no exercise of that name", [f"Give one of these, in quotes: {names}."]))
        return False


class Released:
    """What a released notebook's set-up cell calls. `course_utils.notebook` is its twin for masters.

    It is made once, so running the set-up cell again keeps the progress so far.
    """

    def __init__(
        self, questions: list[Question], shipped: dict[str, Any], error_notes: dict[str, str]
    ) -> None:
        self._questions = questions
        self._shipped = shipped
        self._error_notes = error_notes
        by_id = {question.id: question for question in questions}
        self._checker = Checker({question.id: question.title for question in questions}, by_id.__getitem__)

    def connect(self, assignment: str) -> tuple[Callable[..., Any], ...]:
        """Prepare the notebook, and return `check`, `hint`, `progress` and `grade`.

        Only the instructor can grade, so here `grade` only checks.
        """
        prepare((part.name for question in self._questions for part in question.parts), self._error_notes)
        return self._checker.check, self._checker.hint, self._checker.progress, self._checker.check

    def own_numbers(self, exercise: str) -> Any:
        """Show and return this student's numbers for an exercise."""
        return self._checker.own_numbers(exercise)

    def shipped(self, assignment: str, name: str) -> Any:
        """Return plain data that the answer key made at release."""
        return self._shipped[name]


def assess(
    question: Question,
    answers: tuple[Any, ...],
    clues: bool = False,
    others: Sequence[Part] = (),
    run: CellRun = NO_RUN,
) -> list[Verdict]:
    """Observe and judge each answer in this process. With `clues`, also look into a wrong function.

    `others` are the notebook's other parts, which that function may call. `run` is that of the answer cell.
    """
    verdicts = []
    for part, answer in zip(question.parts, answers, strict=True):
        results = observe(answer, part.calls, part.from_scratch)
        verdict = judge(part, results)
        if verdict.outcome is Outcome.RECORDED:
            problem = next(form_problems(part, results[0], run), "")
            if problem:
                verdict = Verdict(part.name, Outcome.FORM, problem)
        if clues:
            verdict = with_clues(verdict, part, answer, results, partial(_example_if_right, others, answer))
        verdicts.append(verdict)
    return verdicts


def _example_if_right(parts: Sequence[Part], caller: Any, name: str) -> str:
    """Describe a call of the student's function `name`, or return "" unless it passes its own check.

    The function is judged afresh, since it may have been edited after its check.
    """
    for part in parts:
        if part.name == name and part.calls:
            results = observe(caller.__globals__[name], part.calls, part.from_scratch)
            if judge(part, results).outcome is Outcome.RIGHT:
                return outcome_of_call(part, results[0], 0)
    return ""


def _wrong_if_failed(run: CellRun, verdicts: list[Verdict]) -> list[Verdict]:
    """Count no part as done if the answer cell failed.

    The cell's names then keep older answers, which are not what would be handed in.
    """
    return [Verdict(v.part, Outcome.WRONG) if run.failed and v.outcome in DONE else v for v in verdicts]


def _functions_among(names: Iterable[str]) -> dict[str, CodeType]:
    """Return the code of each of these names that is a function in the notebook."""
    shell = get_ipython()
    values = {name: shell.user_ns.get(name) for name in names} if shell else {}
    return {name: value.__code__ for name, value in values.items() if isinstance(value, FunctionType)}
