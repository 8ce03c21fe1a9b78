"""A student's process can send anything. Only well-formed plain data gets past here."""

from dataclasses import dataclass, field, replace
from typing import Any

from ..student.checks.json_values import MAX_DEPTH
from .watch import Cause, Stopped


@dataclass(frozen=True)
class Error:
    """The student's process chose these words, so they may carry a hidden input."""

    name: str
    text: str


@dataclass(frozen=True)
class Reply:
    text: str = ""
    result: str | None = None
    pictures: list[str] = field(default_factory=list)
    error: Error | None = None
    passed_over: list[Error] = field(default_factory=list)  # of lines that need what the grader lacks
    results: list[dict[str, Any]] = field(default_factory=list)
    stopped: Cause | None = None


def read_reply(raw: Any, calls: int | None, most_text: int) -> Reply:
    """`calls` is how many results an observation should have; None for a cell."""
    match raw:
        case {"outputs": {"text": str(text), "result": str() | None as result, "pictures": list(pictures)}}:
            reply = Reply(
                text=text[: most_text + 100],
                result=result and result[:most_text],
                pictures=[picture for picture in pictures if isinstance(picture, str)],
                passed_over=_errors(raw.get("passed_over")),
            )
        case _:
            raise Stopped(Cause.CRASH)
    match raw:
        case {"error": error} if errors := _errors([error]):
            return replace(reply, error=errors[0])
        case {"results": results} if calls and _complete(results, calls):
            return replace(reply, results=results)
        case {"passed_over": _} if calls is None:
            return reply
    raise Stopped(Cause.CRASH)


def _errors(raw: Any) -> list[Error]:
    errors = []
    for error in raw if isinstance(raw, list) else ():
        match error:
            case {"name": str(name), "text": str(text)} if name:
                errors.append(Error(name[:100], text[:1000]))
    return errors


def _complete(results: Any, calls: int) -> bool:
    if not isinstance(results, list) or not results or not all(map(_is_result, results)):
        return False
    return len(results) == (1 if "called" in results[0] else calls)


def _is_result(result: Any) -> bool:
    match result:
        case {"value": value}:
            return "error" not in result and _is_plain(value, MAX_DEPTH + 2)
        case {"error": str(), "text": str()}:
            return True
    return False


def _is_plain(value: Any, depth: int) -> bool:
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
            width = 2 if value["kind"] == "dict" else 5
            return all(isinstance(row, list) and len(row) == width for row in rows) and _is_plain(rows, depth)
    return False
