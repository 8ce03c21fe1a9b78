"""What a page or a returned file may say. Both come from outside, so everything is bounded."""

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


class Form(BaseModel):
    model_config = ConfigDict(strict=True, allow_inf_nan=False)


class MarkForm(Form):
    ticks: dict[Code, bool] = Field(max_length=MAX_LINES)
    typed: float | None
    comment: Words
    done: bool
    marker: str = Field(pattern=f"^({MARKER})?$")

    def as_mark(self) -> Mark:
        return Mark(**self.model_dump())


class Change(Form):
    id: Code
    version: Code
    seen: MarkForm
    mark: MarkForm


class Changes(Form):
    changes: list[Change] = Field(max_length=MAX_ANSWERS)


class LineForm(Form):
    id: Code
    points: float = Field(ge=-10_000, le=10_000)
    looks_for: Words
    has: Words
    lacks: Words


class RubricEdit(Form):
    question: Words
    seen: list[LineForm] = Field(max_length=MAX_LINES)
    lines: list[LineForm] = Field(max_length=MAX_LINES)


class ReturnedMark(Form):
    id: Code
    version: Code
    at: int = Field(ge=0, le=2**53)
    mark: MarkForm


class Returned(Form):
    format: Literal[1]
    assignment: str = Field(max_length=200)
    course: Code
    marker: str = Field(pattern=f"^{MARKER}$")
    marks: list[ReturnedMark] = Field(max_length=MAX_ANSWERS)


F = TypeVar("F", bound=Form)


def read_form(kind: type[F], content: bytes, complaint: str) -> F:
    try:
        return kind.model_validate_json(content)
    except ValidationError as error:
        first = error.errors()[0]
        where = ".".join(map(str, first["loc"]))[:80]
        raise CourseError(f"{complaint} ({where}{': ' * bool(where)}{first['msg']}).") from None
