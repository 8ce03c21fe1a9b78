"""Our settings in `nbgrader_config.py`: `c.Course` and `c.Limits`. Their defaults are here."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, TypeVar

from pydantic import Field, NonNegativeFloat, NonNegativeInt, TypeAdapter, ValidationError

from .errors import CourseError

T = TypeVar("T", "Policy", "Limits")
Worth = Annotated[float, Field(ge=0, allow_inf_nan=False)]


@dataclass(frozen=True)
class Policy:
    """`c.Course`. Assignments are named in full or by a unique prefix."""

    publish_url: str = ""  # the public GitHub repository that holds the output of `release --to`
    roster: str = ""  # a CSV file, relative to the course folder; `roster.csv` is used if it exists
    team_assignments: list[str] = field(default_factory=lambda: ["06_project_milestone"])
    timezone: str = "UTC"  # of due dates, and of the times in a download
    due: dict[str, str] = field(default_factory=dict)
    extensions: dict[str, dict[str, str]] = field(default_factory=dict)  # assignment, student, new due date
    late_penalty_per_day: NonNegativeFloat = 0  # the share of the total that each started day costs
    weights: dict[str, Worth] = field(default_factory=dict)  # in the total; if empty, each counts by points
    # What full marks add to a total of 100.
    extra_credit: dict[str, Worth] = field(
        default_factory=lambda: {"05_knn_from_scratch": 5, "07_when_knn_fails": 5}
    )
    workers: NonNegativeInt = 0  # submissions graded at once; 0 is one more than there are cores


@dataclass(frozen=True)
class Limits:
    """`c.Limits`: what one submission may use."""

    cell_cpu_seconds: NonNegativeFloat = 10
    total_cpu_seconds: NonNegativeFloat = 240
    cell_wait_seconds: NonNegativeFloat = 20
    total_wait_seconds: NonNegativeFloat = 240
    memory_mb: NonNegativeInt = 2048
    disk_mb: NonNegativeInt = 100
    files: NonNegativeInt = 500
    threads: NonNegativeInt = 32
    output_kb: NonNegativeInt = 20  # of text, per cell
    sandbox: bool = True
    real_kernel: bool = False  # as on macOS and Windows; there is no sandbox then


def read_section(kind: type[T], section: str, values: dict[str, Any]) -> T:
    """Check one section's settings, and return them. A mistyped one is refused: it could change a grade."""
    types: dict[str, Any] = {item.name: item.type for item in fields(kind)}
    for name, value in values.items():
        where = f"nbgrader_config.py: c.{section}.{name}"
        if name not in types:
            raise CourseError(f"{where} is not a setting. There are: {', '.join(types)}.")
        try:
            TypeAdapter(types[name]).validate_python(value, strict=True)
        except ValidationError as error:
            raise CourseError(f"{where} cannot be {value!r}. {error.errors()[0]['msg']}.") from None
    return kind(**values)
