"""What the sandbox is asked to do, and its replies. Only well-formed plain data gets back out."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..student.checks.json_values import MAX_DEPTH, STEP_WIDTH
from ..student.checks.variants import Variants
from .watch import Cause, Stopped

MAX_ENTRIES = 1000


@dataclass(frozen=True)
class Execute:
    """A request to run a cell's statements one by one."""

    code: str
    statements: int
    skip: frozenset[int] = frozenset()
    strict: bool = False  # any error ends the cell; else it costs only its statement
    shown: bool = False  # a person will see its result and pictures
    number: int = 0  # the n of `Out[n]`
    careful: bool = False  # wait after each statement, so that a passed limit is blamed on the right one


@dataclass(frozen=True)
class Observe:
    """A request for a name's value as plain data or, with `calls`, for what it returns for each."""

    name: str
    calls: list[list[Any]] | None
    from_scratch: bool


Step = Execute | Observe


@dataclass(frozen=True)
class Workspace:
    """What a notebook's process is given to work with."""

    files: Mapping[str, Path] = field(default_factory=dict)  # copied into the working folder, by their names
    downloads: Mapping[str, bytes] = field(default_factory=dict)  # found by name, at any path or address
    shipped: Mapping[str, Any] = field(default_factory=dict)  # what the set-up cell's `shipped` gives
    checks: Mapping[str, list[Observe]] = field(default_factory=dict)  # how `check` observes, by exercise
    student_id: str = ""
    own_numbers: Mapping[str, Variants] = field(default_factory=dict)  # by exercise, with theirs alone
    # Be a student's machine, not a grader: this package is absent, and a missing file is an error.
    is_rehearsal: bool = False


@dataclass(frozen=True)
class Error:
    """A statement's exception. The student's process chose the words, so they may carry a hidden input."""

    statement: int
    name: str
    text: str
    lacking: bool  # it may well have worked for the student, who had a network, a Drive and other packages


@dataclass(frozen=True)
class Observed:
    """The reply to an `Observe`."""

    results: list[dict[str, Any]] = field(default_factory=list)  # one for each call; none if it was stopped
    lacking: bool = False  # a call met a stand-in, or missed a file or a package
    stopped: Cause | None = None
    reached: int = 0  # the call that was stopped


@dataclass(frozen=True)
class Checked:
    """What a `check` that the student wrote was given."""

    statement: int
    exercise: str
    parts: list[Observed]


@dataclass(frozen=True)
class Executed:
    """The reply to an `Execute`."""

    text: str = ""
    result: str | None = None
    pictures: list[str] = field(default_factory=list)
    errors: list[Error] = field(default_factory=list)
    stood_in: list[int] = field(default_factory=list)  # statements that got a made-up value
    checks: list[Checked] = field(default_factory=list)
    stops: dict[int, Cause] = field(default_factory=dict)  # by statement


def read_executed(raw: Any, checks: Mapping[str, list[Observe]], most_text: int) -> Executed:
    """Return a cell's reply, cut to size. One of any other shape counts as a crash."""
    match raw:
        case {
            "outputs": {"text": str(text), "result": str() | None as result, "pictures": list(pictures)},
            "errors": list(errors),
            "stood_in": list(stood_in),
            "checks": list(checked),
        }:
            return Executed(
                text[: most_text + 100],
                result and result[:most_text],
                [picture for picture in pictures if isinstance(picture, str)],
                [_error(error) for error in errors[:MAX_ENTRIES]],
                [at for at in stood_in if isinstance(at, int)],
                [_checked(check, checks) for check in checked[-MAX_ENTRIES:]],
            )
    raise Stopped(Cause.CRASH)


def read_observed(raw: Any, asked: Observe) -> Observed:
    """Return the reply to `asked`. One of any other shape counts as a crash."""
    match raw:
        case {"results": results, "lacking": bool(lacking)} if _complete(results, len(asked.calls or [[]])):
            return Observed(results, lacking)
    raise Stopped(Cause.CRASH)


def _error(raw: Any) -> Error:
    match raw:
        case {"statement": int(at), "name": str(name), "text": str(text), "lacking": bool(lacking)}:
            return Error(at, name[:100], text[:1000], lacking)
    raise Stopped(Cause.CRASH)


def _checked(raw: Any, checks: Mapping[str, list[Observe]]) -> Checked:
    match raw:
        case {"statement": int(at), "exercise": str(exercise), "parts": list(parts)}:
            if parts and len(parts) == len(asked := checks.get(exercise, [])):
                return Checked(at, exercise, list(map(read_observed, parts, asked)))
    raise Stopped(Cause.CRASH)


def _complete(results: Any, calls: int) -> bool:
    """Whether there is a well-formed result for each call, or one for a value that was not called."""
    if not isinstance(results, list) or not results or not all(map(_is_result, results)):
        return False
    return len(results) == (1 if "called" in results[0] else calls)


def _is_result(result: Any) -> bool:
    match result:
        case {"value": value}:
            return "error" not in result and _is_plain([value, result.get("labels")], MAX_DEPTH + 3)
        case {"error": str(), "text": str()}:
            return True
    return False


def _is_plain(value: Any, depth: int) -> bool:
    """Whether the value is such as `to_plain` gives, and is nested no deeper than `depth`."""
    match value:
        case None | float() | str() | {"kind": "blank"} | {"kind": "other", "type": str()}:
            return True
        case int():
            return value.bit_length() < 64
        case list():
            return depth > 0 and all(_is_plain(item, depth - 1) for item in value)
        case {"kind": "set", "items": list(rows)}:
            return _is_plain(rows, depth)
        case {"kind": "dict", "items": list(rows)} | {"kind": "model", "steps": list(rows)}:
            width = 2 if value["kind"] == "dict" else STEP_WIDTH
            return all(isinstance(row, list) and len(row) == width for row in rows) and _is_plain(rows, depth)
    return False
