"""Turn an answer into plain data, calling it first if it is a function. Nothing is judged here."""

import contextlib
import dis
import io
import sys
import threading
import warnings
from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from types import CodeType, FrameType, FunctionType, MethodType, ModuleType
from typing import Any

from .json_values import MAX_TEXT, labels_of, to_plain, unpack_input

LIBRARIES = ("sklearn", "scipy")
_NOT_THE_STUDENTS = {*sys.stdlib_module_names, "course_utils", "numpy", "pandas", "matplotlib", "IPython"}
_LONGEST_COLLECTION = 50  # a longer one is data, and not a list of routines


class _Listener(io.TextIOBase):
    """Swallows what a function prints, and remembers that it did."""

    printed = False

    def write(self, text: str) -> int:
        self.printed = self.printed or bool(text.strip())
        return len(text)


class _Profiler:
    """Adds to `seen` each sign that the running code uses one of `LIBRARIES`, or hides from the watch."""

    def __init__(self, seen: set[str]) -> None:
        self.seen = seen
        self.importing: Counter[int] = Counter()  # by thread, how many imports are under way
        self.is_over = False

    def on_event(self, frame: FrameType, event: str, subject: Any) -> None:
        """Look at one call or return. This is the function for `sys.setprofile`."""
        if self.is_over:  # in a thread that outlived the call
            sys.setprofile(None)
        elif frame.f_code.co_name in ("_find_and_load", "_handle_fromlist"):  # an import alone is no use
            self.importing[threading.get_ident()] += {"call": 1, "return": -1}.get(event, 0)
        elif self.importing[threading.get_ident()]:
            return
        elif event in ("call", "c_call"):
            module = (
                frame.f_globals.get("__name__") if event == "call" else getattr(subject, "__module__", "")
            )
            if _package(module) in LIBRARIES:
                self.seen.add(_package(module))
            elif subject is sys.setprofile and frame.f_globals is not globals():
                self.seen.add("unwatched")
        elif frame.f_code.co_name == "import_module" and _is_borrowed(subject):
            self.seen.add("imported by name")


def observe(answer: Any, calls: list[list[Any]] | None, from_scratch: bool = False) -> list[dict[str, Any]]:
    """Return one result for each call, or one for the answer itself.

    A result has a "value", or an "error" and its "text".

    With `from_scratch`, its "borrowed" tells whether the function hands its work to scikit-learn or SciPy.
    A profiler sees calls by any name, but not compiled routines or threads that were already running.
    Reading the code sees those, but not a name that is put together as it runs. So both are used.
    """
    if calls is None or not callable(answer):
        labels = _attempt(labels_of, [answer], False).get("value")
        return [{**_attempt(lambda: answer, [], False), "called": False, "labels": labels}]
    return [_attempt(answer, unpack_input(arguments), from_scratch) for arguments in calls]


@contextlib.contextmanager
def watching(seen: set[str]) -> Iterator[None]:
    """Add to `seen` each of `LIBRARIES` that is called inside the block, here or in a new thread."""
    profiler = _Profiler(seen)
    on_event = profiler.on_event  # bound once, so that `is` knows it again
    previous, in_threads = sys.getprofile(), threading.getprofile()
    threading.setprofile(on_event)
    sys.setprofile(on_event)
    try:
        yield
    finally:
        if sys.getprofile() is not on_event and sys.exception() is None:
            seen.add("unwatched")
        sys.setprofile(previous)
        threading.setprofile(in_threads)
        profiler.is_over = True


def refers_to_library(answer: Any) -> bool:
    """Whether the answer's code, or any helper of the student's that it names, uses one of `LIBRARIES`."""
    waiting = [answer]
    visited = {}
    while waiting:
        value = waiting.pop()
        if id(value) not in visited:
            visited[id(value)] = value  # held, so that its id is not given out again
            with contextlib.suppress(Exception):  # a student's object may fail on any look
                if _is_borrowed(value):
                    return True
                waiting += _used_by(value)
    return False


def instructions(code: CodeType) -> Iterator[dis.Instruction]:
    """Yield the bytecode instructions of some code, and of all the code nested in it."""
    yield from dis.get_instructions(code)
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from instructions(inner)


def names_in(step: dis.Instruction) -> tuple[Any, ...]:
    """Return the names that an instruction loads or stores. Python 3.13 joins two instructions in one."""
    return step.argval if isinstance(step.argval, tuple) else (step.argval,)


def _attempt(function: Callable[..., Any], arguments: list[Any], from_scratch: bool) -> dict[str, Any]:
    """Call a function with its output and warnings silenced, and return the result as plain data."""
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


def _package(module: Any) -> str:
    return str(module).partition(".")[0]


def _is_borrowed(value: Any) -> bool:
    """Whether a value is a module, routine, class or object from one of `LIBRARIES`."""
    if isinstance(value, ModuleType):
        return _package(value.__name__) in LIBRARIES
    if type(value).__name__ == "ufunc":  # these do not say where they are from
        return vars(sys.modules.get("scipy.special", sys)).get(value.__name__) is value
    owners = (type(value).__module__, getattr(value, "__module__", "") if callable(value) else "")
    return type(value).__name__ == "fortran" or any(_package(owner) in LIBRARIES for owner in owners)


def _used_by(value: Any) -> list[Any]:
    """Return the values that this one holds or names, and so may hand its work to."""
    if isinstance(value, partial):
        return [value.func, *value.args, *value.keywords.values()]
    if isinstance(value, MethodType):
        return [value.__func__, value.__self__]
    if isinstance(value, (list, tuple, dict)):
        items = value.values() if isinstance(value, dict) else value
        return list(items) if len(items) <= _LONGEST_COLLECTION else []
    if isinstance(value, ModuleType):
        return []
    if _package(getattr(value, "__module__", "builtins")) in _NOT_THE_STUDENTS:
        return []
    if not isinstance(value, FunctionType):  # the student's own class, an instance of one, or a wrapper
        return [type(value), *getattr(value, "__dict__", {}).values()]
    names, imports = _names_read(value.__code__)
    return [
        *map(ModuleType, imports),
        *(value.__globals__.get(name) for name in names),
        *(value.__defaults__ or ()),
        *(value.__kwdefaults__ or {}).values(),
        *(cell.cell_contents for cell in value.__closure__ or ()),
    ]


@lru_cache(maxsize=256)
def _names_read(code: CodeType) -> tuple[set[str], set[str]]:
    """Return the global names that the code reads, and the modules that it both imports and uses."""
    outside: set[str] = set()
    read: set[str] = set()
    imported = {}  # for each name that an import sets, its module
    module = ""  # that of the import statement being read, if any
    for step in instructions(code):
        names = names_in(step)
        if step.opname == "IMPORT_NAME":
            module = step.argval
        elif step.opname.startswith("STORE") and module:
            imported[names[0]] = module
            read.update(names[1:])
        elif step.opname not in ("IMPORT_FROM", "SWAP", "POP_TOP", "EXTENDED_ARG"):
            module = ""
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                outside.add(step.argval)
            if "LOAD_FAST" in step.opname or step.opname == "LOAD_DEREF":
                read.update(names)
    return outside, {module for name, module in imported.items() if name in read | outside}
