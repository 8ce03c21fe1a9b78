"""An exercise as data: all that judging needs, and no code that could solve it.

A release holds the `repr` of these, made from the public inputs. The grader's also have the hidden ones.
"""

from dataclasses import dataclass, field
from typing import Any

from .forms import Form
from .targets import Target
from .variants import Variants


@dataclass(frozen=True)
class Rival:
    """The results of a known other method: a named mistake, or with full credit another right way."""

    id: str
    message: str
    credit: float
    targets: list[Target]


@dataclass(frozen=True)
class Symptom:
    """A mistake that is written in too many ways to list, and is known by which examples it gets right.

    It is right on every example that `works_with` describes, and on none that `fails_with` does.
    """

    id: str
    message: str
    works_with: tuple[str, ...]
    fails_with: tuple[str, ...]


@dataclass(frozen=True)
class FormRules:
    """What is true of a typed answer whatever the student's numbers, and so gives nothing away."""

    is_share: bool = False  # between 0 and 1
    never_negative: bool = False
    no_repeats: bool = False  # among its labels
    needs_decimals: bool = False  # it is seldom a round number


@dataclass(frozen=True)
class Part:
    """One name that a student sets, to a value or a function, and all that it is judged by."""

    name: str
    form: Form
    targets: list[Target]  # one per call; none if only the form may be checked
    rivals: list[Rival] = field(default_factory=list)
    calls: list[list[Any]] | None = None  # packed arguments, the public ones first; None for a value
    public: int = 1  # how many of the targets the student's own check sees
    from_scratch: bool = False
    weight: float = 1
    error_notes: dict[str, str] = field(default_factory=dict)  # the lesson's notes, by a piece of error text
    shape: Any = ...  # the shape that an answer must have, where there are no targets to say
    rules: FormRules = FormRules()  # what else it must keep to, in that case
    about: list[str] = field(default_factory=list)  # what each public call tests, or ""
    symptoms: list[Symptom] = field(default_factory=list)


@dataclass(frozen=True)
class Question:
    """One exercise: the parts that one `check` call judges, with its points and hints."""

    id: str
    title: str
    points: float
    parts: list[Part]
    hints: list[str]
    variants: Variants | None = None  # if it is asked on each student's own numbers
