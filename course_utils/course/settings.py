"""Our settings in `nbgrader_config.py`: `c.Course` and `c.Limits`. Their defaults are here."""

from dataclasses import dataclass, field, fields
from typing import Any, TypeVar, get_origin

from .errors import CourseError

T = TypeVar("T", "Policy", "Limits")


@dataclass(frozen=True)
class Policy:
    """`c.Course`. Assignments are named in full or by a unique prefix."""

    publish_url: str = ""  # the public GitHub repository that holds the output of `release --to`
    roster: str = ""  # a CSV file, relative to the course folder; `roster.csv` is used if it exists
    team_assignments: list[str] = field(default_factory=lambda: ["06_project_milestone"])
    timezone: str = "UTC"  # of due dates, and of the times in a download
    due: dict[str, str] = field(default_factory=dict)
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)  # assignment, student, new due date
    late_penalty_per_day: float = 0  # the share of the total that each started day costs
    workers: int = 0  # submissions graded at once; 0 is one a core


@dataclass(frozen=True)
class Limits:
    """`c.Limits`: what one submission may use."""

    cell_cpu_seconds: float = 10
    total_cpu_seconds: float = 240
    cell_wait_seconds: float = 20
    total_wait_seconds: float = 240
    memory_mb: int = 2048
    disk_mb: int = 100
    files: int = 500
    threads: int = 32
    output_kb: int = 20  # of text, per cell
    sandbox: bool = True
    real_kernel: bool = False  # as on macOS and Windows; there is no sandbox then


def read_section(kind: type[T], section: str, values: dict[str, Any]) -> T:
    """A mistyped setting is an error: ignoring it could mean a wrong grade."""
    types = {item.name: get_origin(item.type) or item.type for item in fields(kind)}
    for name, value in values.items():
        where = f"nbgrader_config.py: c.{section}.{name}"
        if name not in types:
            raise CourseError(f"{where} is not a setting. There are: {', '.join(types)}.")
        wanted: Any = (int, float) if types[name] is float else types[name]
        if not isinstance(value, wanted) or (isinstance(value, (int, float)) and value < 0):
            example = getattr(kind(), name)
            raise CourseError(f"{where} cannot be {value!r}; give a value of the same kind as {example!r}.")
    return kind(**values)
