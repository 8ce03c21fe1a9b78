"""The words in which an exercise is declared. Its title, section and points come from the master."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from ..student.checks.forms import Form

Method = Callable[..., Any]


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


@dataclass(frozen=True, kw_only=True)
class _Answer:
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


@dataclass(frozen=True)
class Function(_Answer):
    """A function that the student writes. It should agree with `oracle` on each tuple of arguments."""

    name: str
    form: Form
    public: Sequence[tuple[Any, ...]]
    hidden: Sequence[tuple[Any, ...]] = ()
    from_scratch: bool = False


@dataclass(frozen=True)
class Exercise:
    id: str
    objective: int
    parts: Sequence[Value | Function]
    hints: Sequence[str]


@dataclass(frozen=True)
class Written:
    """An answer that a person marks. `id` is its cell's grade id; only the marker sees the rubric."""

    id: str
    objective: int
    rubric: Sequence[str]
