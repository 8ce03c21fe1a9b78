"""Know an answer cell by its first line, and remember its runs, to tell what became of an answer."""

import ast
import re
from collections import deque
from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches
from typing import Any

from .verdict import Outcome, Verdict

ANSWER_LINE = re.compile(r"^(?:#|<!--) Your answer: ([\w.-]+)(?: -->)?[ \t]*$\n?", re.MULTILINE)
_SETS = re.compile(r"^(?:def +(\w+)|(\w[\w, ]*)=(?!=))", re.MULTILINE)
_CODE_BELOW_DOTS = re.compile(r"^( +)return \.\.\..*\n(?:[ \t]*(?:#.*)?\n)*\1[^\s#]", re.MULTILINE)


def answer_line(cell_id: str, cell_type: str) -> str:
    return f"# Your answer: {cell_id}" if cell_type == "code" else f"<!-- Your answer: {cell_id} -->"


@dataclass(frozen=True)
class CellRun:
    """Read as text, since it may not be valid Python."""

    source: str
    failed: bool = False

    @property
    def names(self) -> list[str]:
        return re.findall(r"\w+", " ".join(map(" ".join, _SETS.findall(self.source))))

    def misspelling(self, name: str, answer_names: Collection[str]) -> str:
        """What this cell set in place of `name`, if that looks like a slip of the pen."""
        others = {other.lower(): other for other in self.names if other not in answer_names}
        # Beside the right name, a like one is more often a step of the working.
        close = get_close_matches(name.lower(), others, n=1, cutoff=0.9 if name in self.names else 0.75)
        return others[close[0]] if close else ""

    def if_attempted(self, verdict: Verdict, answer_names: Collection[str]) -> Verdict:
        """An answer that seems blank may stand under a misspelt name, or beside dots that were left in."""
        if verdict.outcome is not Outcome.BLANK:
            return verdict
        name = verdict.part
        if typed := self.misspelling(name, answer_names):
            message = (
                f"Your cell sets `{typed}`, but the check looks for `{name}`. Spelling and capitals count."
            )
        elif _CODE_BELOW_DOTS.search(self.source):
            message = "Delete the line `return ...`. A function ends there, so your code below it never runs."
        elif re.search(rf"(?ms)^{name} *=(?! *\.\.\.).*^{name} *= *\.\.\.", self.source):
            message = f"Delete the line `{name} = ...`. It runs after your answer, and replaces it."
        else:
            return verdict
        return replace(verdict, outcome=Outcome.FORM, message=message)

    def has_caret(self) -> bool:
        try:
            return any(isinstance(node, ast.BitXor) for node in ast.walk(ast.parse(self.source)))
        except (SyntaxError, ValueError):
            return False


runs: deque[CellRun] = deque(maxlen=2000)


def track_start(info: Any) -> None:
    """A check in the answer cell itself must not go by that cell's last run."""
    runs.append(CellRun(info.raw_cell or ""))


def track_answer_cells(result: Any) -> None:
    if result and result.info:
        runs.append(CellRun(result.info.raw_cell or "", failed=not result.success))


def answer_cell(exercise: str, names: Collection[str]) -> str:
    """The text of the exercise's answer cell when it last ran, or else of a cell that set its names."""
    marked = (run for run in reversed(runs) if exercise in ANSWER_LINE.findall(run.source))
    return (next(marked, None) or latest_run(exercise, names)).source


def latest_run(exercise: str, names: Collection[str]) -> CellRun:
    """Of the exercise's answer cell, or of a later cell that set one of its names.

    A later cell that failed does not count: it may be a try-out, since deleted.
    """
    about = [
        (run, is_marked)
        for run in reversed(runs)
        if (is_marked := exercise in ANSWER_LINE.findall(run.source))
        or (any(name in run.source for name in names) and set(names) & set(run.names))
    ]
    if not any(is_marked for _, is_marked in about):
        return about[0][0] if about else CellRun("")
    failed = {run.source for run, _ in about if run.failed}
    return next(run for run, is_marked in about if is_marked or run.source not in failed)
