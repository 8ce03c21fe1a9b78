"""Make a notebook forgiving: unanswered names are blank, and common errors get a plain-words note."""

from collections.abc import Iterable
from typing import Any

from IPython import get_ipython
from IPython.display import display

from .cards import Card
from .diagnoses import SLIPS

NOTES = {
    "ellipsis": "Something here is still the dots `...`. Finish and run the exercise that it comes from.",
    "expected 2d array": (
        "scikit-learn wants a table of rows, even for one row, and you gave it a flat list. "
        "Use two pairs of brackets, as in `[[1.0, 2.0]]`."
    ),
    "leading zeros in decimal": f"Is there a decimal comma? {SLIPS['decimal_comma']}",
    "is not fitted yet": "This model or scaler has not seen any data. Call its `fit` first.",
    "is not defined": (
        "Python does not know that name. Check its spelling, and put quotes round text. "
        "If the name comes from a cell above, run the notebook again from the top."
    ),
}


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
    if notes := [note for sign, note in NOTES.items() if error and sign in str(error).lower()]:
        display(Card("What this error means", notes[:1]))
