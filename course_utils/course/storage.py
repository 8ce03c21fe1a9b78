"""Write files so that a kill leaves the old one or the new one, and store records as versioned JSON."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from .errors import CourseError

FORMAT = 1
T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """A file to write to, which takes the place of `path` once it is complete."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.part")
    draft.unlink(missing_ok=True)
    try:
        yield draft
        draft.replace(path)
    except OSError as error:
        if error.errno and not error.filename:  # a failed write, as on a full disk, names no file
            error.filename = str(path)
        raise
    finally:
        draft.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes | str) -> None:
    with drafted(path) as draft:
        draft.write_bytes(content.encode(errors="replace") if isinstance(content, str) else content)


def write_if_changed(path: Path, content: bytes) -> None:
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content)


def to_json(record: Any) -> str:
    """A dataclass, with the version of the format."""
    return json.dumps({"format": FORMAT, **vars(record)}, default=vars)


def from_json(kind: type[T], stored: str | bytes, name: object) -> T:
    """The dataclass that `to_json` stored in the place called `name`. ValueError if it is damaged."""
    values = json.loads(stored)
    if not isinstance(values, dict) or not isinstance(version := values.pop("format", None), int):
        raise ValueError("it states no format")
    if version > FORMAT:
        raise CourseError(f"{name} was written by a newer release of the course tools. Upgrade them.")
    return _adapter(kind).validate_python(values)


def read_record(kind: type[T], path: Path) -> T:
    """An empty one if there is no such file."""
    try:
        return from_json(kind, path.read_bytes(), path) if path.is_file() else kind()
    except ValueError:
        raise CourseError(
            f"{path} is damaged. Move it away, then collect the downloads again, oldest first."
        ) from None


def write_record(path: Path, record: Any) -> None:
    write_if_changed(path, to_json(record).encode())
