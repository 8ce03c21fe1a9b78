"""Make a notebook forgiving: unanswered names are blank, and common errors get a plain-words note."""

import re
from collections.abc import Iterable, Mapping
from typing import Any

from IPython import get_ipython
from IPython.display import display

from .cell_runs import CellRun, track_answer_cells, track_start
from .diagnoses import CARET, PERCENT_SIGN, note_on_error
from .verdict import Card

_lessons_notes: dict[str, str] = {}


def prepare(answer_names: Iterable[str], error_notes: Mapping[str, str]) -> None:
    """Set each unanswered name to `...`, and have IPython record cell runs and explain errors."""
    _lessons_notes.update(error_notes)
    shell = get_ipython()
    if shell is None:
        return
    for name in answer_names:
        shell.user_ns.setdefault(name, ...)
    hooks = [
        ("pre_run_cell", track_start),
        ("post_run_cell", explain_error),
        ("post_run_cell", track_answer_cells),
    ]
    for event, hook in hooks:
        if hook not in shell.events.callbacks[event]:
            shell.events.register(event, hook)


def explain_error(result: Any) -> None:
    """Show a note under a cell that failed with a common error. IPython calls this after each cell."""
    error = result and (result.error_before_exec or result.error_in_exec)
    if not error:
        return
    notes = [note_on_error(f"{type(error).__name__}: {error}", _lessons_notes)]
    if isinstance(error, SyntaxError) and re.search(r"\d *% *(#|$)", error.text or ""):
        notes = [PERCENT_SIGN]
    if result.info and CellRun(result.info.raw_cell or "").has_caret():
        notes.append(CARET)
    if notes := list(dict.fromkeys(filter(None, notes))):
        display(Card("What this error means", notes))
