"""How things are stored: files that a kill cannot leave half written, versioned JSON, and digests."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from pydantic import TypeAdapter

from .errors import CourseError

VERSION = 3  # of a course folder and its gradebook; `formats/` brings older ones up to it
VERSION_FILE = ".lesson-version"  # that of the masters and keys, which git keeps with them
FORMAT = 1  # of each JSON record
_COLLECT_AGAIN = "Move it away, then collect the downloads again, oldest first."
T = TypeVar("T")
_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


def digest(content: bytes | str, length: int = 32) -> str:
    """Return the first hex digits of the content's SHA-256."""
    return hashlib.sha256(_as_bytes(content)).hexdigest()[:length]


def digest_of_all(pieces: Iterable[bytes | str]) -> str:
    """Return one digest for several pieces. Moving text from one piece to the next changes it."""
    return digest(b"".join(hashlib.sha256(_as_bytes(piece)).digest() for piece in pieces))


def _as_bytes(content: bytes | str) -> bytes:
    return content.encode(errors="replace") if isinstance(content, str) else content


@contextmanager
def drafted(path: Path) -> Iterator[Path]:
    """Give a file to write to, which takes the place of `path` once it is complete."""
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
    """Write a file so that a kill leaves either the old one or the new one."""
    with drafted(path) as draft:
        draft.write_bytes(_as_bytes(content))


def write_if_changed(path: Path, content: bytes) -> None:
    """Write a file, unless it already holds this content."""
    if not path.is_file() or path.read_bytes() != content:
        write_whole(path, content)


def to_json(record: Any) -> str:
    """Return a dataclass as JSON, with the number of its format."""
    return json.dumps({"format": FORMAT, **vars(record)}, default=vars)


def from_json(kind: type[T], stored: str | bytes, name: object) -> T:
    """Read back what `to_json` wrote, or raise ValueError if it is damaged. Messages call it `name`."""
    values = json.loads(stored)
    if not isinstance(values, dict) or not isinstance(version := values.pop("format", None), int):
        raise ValueError("it states no format")
    if version > FORMAT:
        raise CourseError(f"{name} was written by a newer release of the course tools. Upgrade them.")
    return _adapter(kind).validate_python(values)


def read_record(kind: type[T], path: Path, if_damaged: str = _COLLECT_AGAIN) -> T:
    """Read a dataclass from its file, or return an empty one if there is no file."""
    try:
        return from_json(kind, path.read_bytes(), path) if path.is_file() else kind()
    except ValueError:
        raise CourseError(f"{path} is damaged. {if_damaged}") from None


def write_record(path: Path, record: Any) -> None:
    """Store a dataclass in a file."""
    write_if_changed(path, to_json(record).encode())


def record_version(root: Path) -> None:
    """Record that the folder's masters and keys are written for this release."""
    write_if_changed(root / VERSION_FILE, f"{VERSION}\n".encode())
