"""Turn an answer into plain data, calling it first if it is a function. Nothing is judged here."""

import contextlib
import dis
import io
import sys
import warnings
from collections.abc import Callable, Iterator
from itertools import pairwise
from types import FrameType
from typing import Any

from .json_values import MAX_TEXT, to_plain, unpack_input

BORROWED = ("sklearn", "scipy")
COMPILED_TREE = "cKDTree"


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
        return str(error)[:MAX_TEXT].encode(errors="replace").decode()  # a lone surrogate cannot be shown
    return ""


@contextlib.contextmanager
def _watching(libraries: set[str]) -> Iterator[None]:
    """Record calls into scikit-learn or SciPy, however they were imported or renamed."""
    importing = 0
    seen: set[int] = set()

    def on_event(frame: FrameType, event: str, callee: Any) -> None:
        nonlocal importing
        if frame.f_code.co_name in ("_find_and_load", "_handle_fromlist"):  # an import alone is no use
            importing += {"call": 1, "return": -1}.get(event, 0)
        elif not importing and event in ("call", "c_call"):
            module = frame.f_globals.get("__name__") if event == "call" else getattr(callee, "__module__", "")
            if (library := str(module).partition(".")[0]) in BORROWED:
                libraries.add(library)
            elif id(frame.f_code) not in seen:
                seen.add(id(frame.f_code))
                if _uses_compiled_tree(frame):
                    libraries.add("scipy")

    previous = sys.getprofile()
    sys.setprofile(on_event)
    try:
        yield
    finally:
        if sys.getprofile() is not on_event and sys.exception() is None:
            libraries.add("unwatched")
        sys.setprofile(previous)


def _uses_compiled_tree(frame: FrameType) -> bool:
    """SciPy's compiled k-d tree runs no Python that a profiler could see, so look for it in the caller."""
    tree = getattr(sys.modules.get("scipy.spatial"), COMPILED_TREE, ...)
    if tree is ...:
        return False
    names = {n for n in frame.f_code.co_names if n == COMPILED_TREE or frame.f_globals.get(n) is tree}
    if not names:
        return False
    steps = list(dis.get_instructions(frame.f_code))
    names |= {
        alias.argval
        for step, alias in pairwise(steps)
        if step.argval == COMPILED_TREE and "IMPORT" in step.opname
    }
    return any(
        "LOAD" in step.opname and "CONST" not in step.opname and step.argval in names for step in steps
    )
