"""Make a notebook forgiving: unanswered names are blank, and common errors get a plain-words note."""

from collections.abc import Iterable
from typing import Any

from IPython import get_ipython
from IPython.display import display

from .cards import Card
from .diagnoses import note_on_error


def prepare(answer_names: Iterable[str]) -> None:
    shell = get_ipython()
    if shell is None:
        return
    for name in answer_names:
        shell.user_ns.setdefault(name, ...)
    if explain_error not in shell.events.callbacks["post_run_cell"]:
        shell.events.register("post_run_cell", explain_error)


def explain_error(result: Any) -> None:
    error = result and (result.error_before_exec or result.error_in_exec)
    if error and (note := note_on_error(str(error))):
        display(Card("What this error means", [note]))
