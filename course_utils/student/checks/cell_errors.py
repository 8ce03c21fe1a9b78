"""Make a notebook forgiving: unanswered names are blank, and common errors get a plain-words note."""

from collections.abc import Iterable, Mapping
from typing import Any

from IPython import get_ipython
from IPython.display import display

from .answer_line import ANSWER_LINE
from .cards import Card
from .diagnoses import note_on_error

# Answer cells whose latest run failed, so that their names may still hold an older answer.
stopped_cells: set[str] = set()
_lessons_notes: dict[str, str] = {}


def prepare(answer_names: Iterable[str], error_notes: Mapping[str, str]) -> None:
    _lessons_notes.update(error_notes)
    shell = get_ipython()
    if shell is None:
        return
    for name in answer_names:
        shell.user_ns.setdefault(name, ...)
    for hook in (explain_error, track_answer_cells):
        if hook not in shell.events.callbacks["post_run_cell"]:
            shell.events.register("post_run_cell", hook)


def explain_error(result: Any) -> None:
    error = result and (result.error_before_exec or result.error_in_exec)
    if error and (note := note_on_error(str(error), _lessons_notes)):
        display(Card("What this error means", [note]))


def track_answer_cells(result: Any) -> None:
    for cell in ANSWER_LINE.findall(result.info.raw_cell or "") if result and result.info else ():
        (stopped_cells.discard if result.success else stopped_cells.add)(cell)
