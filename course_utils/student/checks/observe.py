"""Turn an answer into plain data, calling it first if it is a function. Nothing is judged here."""

import contextlib
import io
import warnings
from collections.abc import Callable
from typing import Any

from .borrowing import refers_to_library, watching
from .json_values import MAX_TEXT, labels_of, to_plain, unpack_input


def observe(answer: Any, calls: list[list[Any]] | None, from_scratch: bool = False) -> list[dict[str, Any]]:
    """One result per call, or one for the answer itself: a "value", or an "error" and its "text"."""
    if calls is None or not callable(answer):
        labels = _attempt(labels_of, [answer], False).get("value")
        return [{**_attempt(lambda: answer, [], False), "called": False, "labels": labels}]
    return [_attempt(answer, unpack_input(arguments), from_scratch) for arguments in calls]


class _Listener(io.TextIOBase):
    """Swallows what a function prints, and remembers that it did."""

    printed = False

    def write(self, text: str) -> int:
        self.printed = self.printed or bool(text.strip())
        return len(text)


def _attempt(function: Callable[..., Any], arguments: list[Any], from_scratch: bool) -> dict[str, Any]:
    listener: Any = _Listener()
    libraries: set[str] = set()
    with (
        contextlib.redirect_stdout(listener),
        contextlib.redirect_stderr(listener),
        warnings.catch_warnings(),
    ):
        warnings.resetwarnings()  # scikit-learn sets each filter anew for each fold and each search
        warnings.simplefilter("ignore")
        try:
            with watching(libraries) if from_scratch else contextlib.nullcontext():
                returned = function(*arguments)
            result = {"value": to_plain(returned), "printed": listener.printed}
        except (Exception, SystemExit) as error:
            result = {"error": type(error).__name__, "text": _text_of(error)}
    return {**result, "borrowed": bool(libraries) or (from_scratch and refers_to_library(function))}


def _text_of(error: BaseException) -> str:
    with contextlib.suppress(Exception):
        return str(error)[:MAX_TEXT].encode(errors="replace").decode()  # a lone surrogate cannot be shown
    return ""
