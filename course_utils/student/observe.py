"""Turn an answer into plain data, calling it first if it is a function. Nothing is judged here."""

import contextlib
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from types import FrameType
from typing import Any

from .plain import MAX_TEXT, to_plain, unpack_input

BORROWED = ("sklearn", "scipy")


def observe(answer: Any, calls: list[list[Any]] | None, from_scratch: bool = False) -> list[dict[str, Any]]:
    """One result per call, or one for the answer itself: a "value", or an "error" and its "text"."""
    if calls is None or not callable(answer):
        return [{**_attempt(lambda: answer, [], False), "called": False}]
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
        warnings.catch_warnings(action="ignore"),
    ):
        try:
            with _watching(libraries) if from_scratch else contextlib.nullcontext():
                returned = function(*arguments)
            result = {"value": to_plain(returned), "printed": listener.printed}
        except (Exception, SystemExit) as error:
            result = {"error": type(error).__name__, "text": _text_of(error)}
    return {**result, "borrowed": bool(libraries)}


def _text_of(error: BaseException) -> str:
    with contextlib.suppress(Exception):
        return str(error)[:MAX_TEXT]
    return ""


@contextlib.contextmanager
def _watching(libraries: set[str]) -> Iterator[None]:
    """Record calls into scikit-learn or SciPy, however they were imported or renamed."""
    importing = 0

    def on_event(frame: FrameType, event: str, callee: Any) -> None:
        nonlocal importing
        if frame.f_code.co_name in ("_find_and_load", "_handle_fromlist"):  # an import alone is no use
            importing += {"call": 1, "return": -1}.get(event, 0)
        elif not importing and event in ("call", "c_call"):
            module = frame.f_globals.get("__name__") if event == "call" else getattr(callee, "__module__", "")
            if (library := str(module).partition(".")[0]) in BORROWED:
                libraries.add(library)

    previous = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield
    finally:
        if sys.getprofile() is not on_event and sys.exception() is None:
            libraries.add("unwatched")
        sys.setprofile(previous)
