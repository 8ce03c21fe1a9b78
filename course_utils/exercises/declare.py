"""The words in which an exercise is declared. Its title, section and points come from the master."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from random import Random
from typing import Any

from ..course.rubric import Rubric
from ..student.checks.forms import Form, Parameters
from ..student.checks.questions import Symptom

Method = Callable[..., Any]


@dataclass(frozen=True, kw_only=True)
class Lesson:
    """The facts that a lesson's keys share. A key names its own as `LESSON`."""

    objectives: Mapping[Any, str] = field(default_factory=dict)  # the words for each `objective=`
    # For each file that students fetch themselves, a function that gives the grader its content.
    data_files: Mapping[str, Callable[[], bytes]] = field(default_factory=dict)
    libraries: Sequence[str] = ()  # imported once for the class, and not once for each notebook
    error_notes: Mapping[str, str] = field(default_factory=dict)  # by a piece of the error's text
    model_parameters: Parameters = field(default_factory=dict)
    label_prefixes: Sequence[str] = ()  # words that a student may put before a label

    def objective(self, which: int | str) -> str:
        """Return an objective's words. Text that is not in `objectives` stands for itself."""
        return self.objectives.get(which) or (which if isinstance(which, str) else f"Objective {which}")


class Example(tuple[Any, ...]):
    """A public input: what it tests, in words that can follow "It works with", and then the arguments."""

    about: str

    def __new__(cls, about: str, *arguments: Any) -> "Example":
        if not isinstance(about, str):
            raise TypeError('an Example starts with what it tests, as in Example("words as labels", a, b)')
        example = super().__new__(cls, arguments)
        example.about = about
        return example

    def __getnewargs__(self) -> tuple[Any, ...]:
        return (self.about, *self)


@dataclass(frozen=True)
class Mistake:
    """A wrong method, called like the oracle, and what to tell a student who gets its result.

    If the method always fails, `raises` is a piece of its error text.
    """

    id: str
    message: str
    method: Method
    credit: float = 0
    raises: str = ""


@dataclass(frozen=True)
class AlsoRight:
    """Another method that earns full marks, with an optional note for the student."""

    method: Method
    note: str = ""


@dataclass(frozen=True)
class Follows:
    """How an answer follows from the student's own earlier ones: `method(*earlier answers, *numbers)`.

    Where several answers would follow, as with a tie, the method yields each of them.
    """

    names: Sequence[str]
    method: Method


@dataclass(frozen=True)
class OwnNumbers:
    """Numbers that follow from each student's ID. The exercise's methods get them, in order, as arguments."""

    draw: Callable[[Random], dict[str, Any] | None]  # by their names in the notebook; None to draw again
    working: Callable[..., Sequence[str]]  # the lines of a worked answer, for the feedback
    # For a name that holds rows, the names of its rows and columns. The notebook gets it as a DataFrame.
    tables: Mapping[str, tuple[Sequence[str], Sequence[str]]] = field(default_factory=dict)
    on_paper: Callable[..., str] | None = None  # a quiz's opening words, with any number that is in no table


@dataclass(frozen=True)
class OnPaper:
    """How a quiz asks for one part of a question on own numbers."""

    words: str
    minutes: float  # for a beginner with a calculator
    boxes: Sequence[str] = ()  # a caption for each entry of the answer
    lines: int = 0  # how many lines of the working are this part's; an answer key drops those not asked


@dataclass(frozen=True, kw_only=True)
class _Answer:
    """What `Value` and `Function` share: the right method, the known other ones, and a weight."""

    oracle: Method
    mistakes: Sequence[Mistake] = ()
    also_right: Sequence[AlsoRight] = ()
    weight: float = 1


@dataclass(frozen=True)
class Value(_Answer):
    """A name that the student sets. It should equal `oracle(*inputs)`."""

    name: str
    form: Form
    inputs: tuple[Any, ...] = ()
    follows: Follows | None = None  # on own numbers, so that one slip costs once
    on_paper: OnPaper | None = None


@dataclass(frozen=True)
class Function(_Answer):
    """A function that the student writes. It should agree with `oracle` on each tuple of arguments."""

    name: str
    form: Form
    public: Sequence[tuple[Any, ...]]
    hidden: Sequence[tuple[Any, ...]] = ()
    from_scratch: bool = False
    symptoms: Sequence[Symptom] = ()
    error_notes: Mapping[str, str] = field(default_factory=dict)  # as in `Lesson`, for this function alone


@dataclass(frozen=True)
class Exercise:
    """Answers that the grader judges. `id` is the name in the master's `grade(...)` call."""

    id: str
    objective: int | str
    parts: Sequence[Value | Function]
    hints: Sequence[str]
    own_numbers: OwnNumbers | None = None
    in_quiz: bool = True  # False keeps a question on own numbers out of the paper quiz


@dataclass(frozen=True)
class Written:
    """An answer that a person marks. `id` is its cell's grade id."""

    id: str
    objective: int | str
    rubric: Rubric
