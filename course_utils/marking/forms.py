"""Check what a page or a returned file says. Both come from outside, so everything is bounded."""

from typing import Annotated, Literal, TypeVar

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from ..course.errors import CourseError
from ..gradebook.ticks import Mark

MAX_LINES = 50
MAX_ANSWERS = 20_000
MAX_BYTES = 10_000_000
MARKER = r"[^\W_][\w.-]{0,39}"

Code = Annotated[str, Field(pattern=r"^[0-9a-f]{1,32}$")]
Words = Annotated[str, Field(max_length=20_000)]
F = TypeVar("F", bound="Form")


class Form(BaseModel):
    """Input that is checked strictly: no conversion of types, no infinity and no NaN."""

    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class MarkForm(Form):
    """A mark, as the page sends it."""

    ticks: dict[Code, bool] = Field(max_length=MAX_LINES)
    typed: float | None
    comment: Words
    done: bool
    marker: str = Field(pattern=f"^({MARKER})?$")

    def as_mark(self) -> Mark:
        """Return the mark as the gradebook takes it."""
        return Mark(**self.model_dump())


class Change(Form):
    """A new mark for one answer, with the mark that the page had `seen` there before."""

    id: Code
    version: Code
    seen: MarkForm
    mark: MarkForm


class Changes(Form):
    """The marks that the page saves in one request."""

    changes: list[Change] = Field(max_length=MAX_ANSWERS)


class LineForm(Form):
    """One line of a rubric."""

    id: Code
    points: float = Field(ge=-10_000, le=10_000)
    looks_for: Words
    has: Words
    lacks: Words


class RubricEdit(Form):
    """A question's new rubric, with the lines that the page had `seen` before."""

    question: Words
    seen: list[LineForm] = Field(max_length=MAX_LINES)
    lines: list[LineForm] = Field(max_length=MAX_LINES)


class ReturnedMark(Form):
    """An assistant's mark for one answer, with the time `at` which it was given."""

    id: Code
    version: Code
    at: int = Field(ge=0, le=2**53)
    mark: MarkForm


class Returned(Form):
    """The file of marks that an assistant sends back."""

    format: Literal[1]
    assignment: str = Field(max_length=200)
    course: Code
    marker: str = Field(pattern=f"^{MARKER}$")
    marks: list[ReturnedMark] = Field(max_length=MAX_ANSWERS)


def read_form(kind: type[F], content: bytes, complaint: str) -> F:
    """Return JSON as a form of this kind, or raise `complaint` with the first fault."""
    try:
        return kind.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80]
        fault = f"{where}: {first['msg']}" if where else first["msg"]
        raise CourseError(f"{complaint} ({fault}).") from None
