"""Remember which cells have run, to tell what became of each exercise's answer."""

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


@dataclass(frozen=True)
class CellRun:
    """One run of a cell. Its source is searched as text, since it may not be valid Python."""

    source: str
    failed: bool = False

    @property
    def names(self) -> list[str]:
        """The names that the cell's unindented lines set, with `def` or `=`."""
        definitions = [function or variables for function, variables in _SETS.findall(self.source)]
        return re.findall(r"\w+", " ".join(definitions))

    def misspelling(self, name: str, answer_names: Collection[str]) -> str:
        """Return the name that this cell set in place of `name`, if it looks like a slip of the pen."""
        others = {other.lower(): other for other in self.names if other not in answer_names}
        # Beside the right name, a like one is more often a step of the working.
        close = get_close_matches(name.lower(), others, n=1, cutoff=0.9 if name in self.names else 0.75)
        return others[close[0]] if close else ""

    def if_attempted(self, verdict: Verdict, answer_names: Collection[str]) -> Verdict:
        """Turn a blank verdict into advice, if the cell shows that there was an attempt.

        An answer that seems blank may stand under a misspelt name, or beside dots that were left in.
        """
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
        """Whether the cell uses the operator `^`, which beginners take for a power."""
        try:
            return any(isinstance(node, ast.BitXor) for node in ast.walk(ast.parse(self.source)))
        except (SyntaxError, ValueError):
            return False


runs: deque[CellRun] = deque(maxlen=2000)


def answer_line(cell_id: str, cell_type: str) -> str:
    """Return the line that heads an answer cell, by which the cell is known even without its metadata."""
    return f"# Your answer: {cell_id}" if cell_type == "code" else f"<!-- Your answer: {cell_id} -->"


def track_start(info: Any) -> None:
    """Record a cell as it starts, so that a check inside an answer cell does not go by its last run."""
    runs.append(CellRun(info.raw_cell or ""))


def track_answer_cells(result: Any) -> None:
    """Record a cell that has finished, and whether it failed."""
    if result and result.info:
        runs.append(CellRun(result.info.raw_cell or "", failed=not result.success))


def answer_cell(exercise: str, names: Collection[str]) -> str:
    """Return the text of the exercise's answer cell as last run, or else of a cell that set its names."""
    for run in reversed(runs):
        if exercise in ANSWER_LINE.findall(run.source):
            return run.source
    return latest_run(exercise, names).source


def latest_run(exercise: str, names: Collection[str]) -> CellRun:
    """Return the last run of the exercise's answer cell, or of a later cell that set one of its names.

    A later cell that failed does not count: it may be a try-out, since deleted.
    """
    relevant = []  # the newest first, each with whether it is of the answer cell
    for run in reversed(runs):
        is_marked = exercise in ANSWER_LINE.findall(run.source)
        if is_marked or _sets_any(run, names):
            relevant.append((run, is_marked))
    if not any(is_marked for _, is_marked in relevant):
        return relevant[0][0] if relevant else CellRun("")
    failed = {run.source for run, _ in relevant if run.failed}
    return next(run for run, is_marked in relevant if is_marked or run.source not in failed)


def _sets_any(run: CellRun, names: Collection[str]) -> bool:
    is_mentioned = any(name in run.source for name in names)  # quicker than finding what the cell sets
    return is_mentioned and not set(names).isdisjoint(run.names)
