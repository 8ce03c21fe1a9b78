"""What the sandbox is asked to do, and what it is given to do it with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any


@dataclass(frozen=True)
class Execute:
    """Run a cell's statements one by one."""

    code: str
    statements: int
    skip: frozenset[int] = frozenset()
    strict: bool = False  # any error ends the cell; else one that is the grader's doing is passed over
    shown: bool = False  # a person will see its result and pictures


@dataclass(frozen=True)
class Observe:
    """Turn a name into plain data; with `calls`, what it returns for each."""

    name: str
    calls: list[list[Any]] | None
    from_scratch: bool


Step = Execute | Observe


@dataclass(frozen=True)
class Workspace:
    files: Mapping[str, Path] = field(default_factory=dict)  # copied into the working folder, by their names
    downloads: Mapping[str, bytes] = field(default_factory=dict)  # found by name, at any path or address
    shipped: Mapping[str, Any] = field(default_factory=dict)  # what the set-up cell's `shipped` gives
    # Be a student's machine, not a grader: this package is absent, and a missing file is an error.
    is_rehearsal: bool = False
