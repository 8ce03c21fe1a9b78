"""What the sandbox is asked to do, and what it is given to do it with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..student.checks.variants import Variants


@dataclass(frozen=True)
class Execute:
    """Run a cell's statements one by one."""

    code: str
    statements: int
    skip: frozenset[int] = frozenset()
    strict: bool = False  # any error ends the cell; else it costs only its statement
    shown: bool = False  # a person will see its result and pictures
    number: int = 0  # the n of `Out[n]`
    careful: bool = False  # wait after each statement, so that a passed limit is blamed on the right one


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
    checks: Mapping[str, list[Observe]] = field(default_factory=dict)  # how `check` observes, by exercise
    student_id: str = ""
    own_numbers: Mapping[str, Variants] = field(default_factory=dict)  # by exercise, with theirs alone
    # Be a student's machine, not a grader: this package is absent, and a missing file is an error.
    is_rehearsal: bool = False
