"""The shapes that an answer can take, and every fair spelling of each.

A form reads plain data into one standard spelling: floats and lower-case text, in nested lists.
"""

import re
from dataclasses import dataclass
from typing import Any, ClassVar

from ..words import counted


class WrongForm(Exception):
    """The answer cannot be read. `slip` names a well-known cause, a key of `diagnoses.SLIPS`."""

    def __init__(self, got: Any, slip: str = "") -> None:
        super().__init__(describe(got))
        self.slip = slip


@dataclass(frozen=True, kw_only=True)
class Form:
    """`decimals` is the rounding that the prompt allows; an unrounded answer is always right too."""

    decimals: int = 4
    shows_examples: ClassVar[bool] = True  # False where the standard spelling would mean nothing to a student

    @property
    def expects(self) -> str:
        raise NotImplementedError

    def read(self, value: Any, arguments: list[Any]) -> Any:
        """The standard spelling of `value`. `arguments` are the packed inputs, if a function returned it."""
        raise NotImplementedError

    def choices(self, right: Any) -> float:
        """How many different answers a student could try."""
        return float("inf")


@dataclass(frozen=True)
class Number(Form):
    expects = "one number"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if isinstance(value, list) and len(value) == 2 and all(type(item) is int for item in value):
            raise WrongForm(value, "decimal_comma")
        return _number(_unwrapped(value))


@dataclass(frozen=True)
class Numbers(Form):
    expects = "a list of numbers"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        return [_number(item) for item in _row(value)]


@dataclass(frozen=True)
class Table(Form):
    """Rows of numbers. A flat list is read too, so that it can be named as a mistake."""

    expects = "a table of numbers: a list of rows, an array or a DataFrame"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if not isinstance(value, list):
            raise WrongForm(value)
        return [[_number(item) for item in row] if isinstance(row, list) else _number(row) for row in value]


@dataclass(frozen=True)
class Label(Form):
    """One class or choice, in any letter case. Without `options`, any text or number."""

    options: tuple[str, ...] = ()

    @property
    def expects(self) -> str:
        return f"one of {_quoted(self.options)}" if self.options else "one label"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        return _label(_unwrapped(value), self.options)

    def choices(self, right: Any) -> float:
        return len(self.options) or float("inf")


@dataclass(frozen=True)
class Labels(Form):
    """Several labels. With `ordered=False` their order does not matter, and a set will do."""

    options: tuple[str, ...] = ()
    ordered: bool = True

    @property
    def expects(self) -> str:
        return f"a list with names from {_quoted(self.options)}" if self.options else "a list of labels"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if not self.ordered and _kind(value) == "set":
            value = value["items"]
        labels = [_label(item, self.options) for item in _row(value)]
        return labels if self.ordered else sorted(labels)

    def choices(self, right: Any) -> float:
        return len(self.options) ** len(right) or float("inf")


@dataclass(frozen=True)
class Model(Form):
    """A scikit-learn model or pipeline: its steps, its K and, if `fitted`, its training table."""

    fitted: bool = True
    expects = "a scikit-learn model"
    shows_examples = False

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if _kind(value) != "model":
            raise WrongForm(value)
        return [
            [str(name), str(k), *(map(_number, table) if self.fitted else [])]
            for name, k, *table in value["steps"]
        ]


@dataclass(frozen=True)
class Several(Form):
    """What a function hands back with `return a, b`. Its own `decimals` covers all the members."""

    members: tuple[Form, ...]

    @property
    def expects(self) -> str:
        return f"{len(self.members)} things: " + "; ".join(member.expects for member in self.members)

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if not isinstance(value, list) or len(value) != len(self.members):
            raise WrongForm(value)
        return [member.read(item, arguments) for member, item in zip(self.members, value, strict=True)]


def describe(value: Any) -> str:
    """What a plain value is, in a beginner's words."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) and len(row) == len(value[0]) for row in value):
            return f"a table of {counted(len(value), 'row')} and {counted(len(value[0]), 'column')}"
        return f"a list of {counted(len(value), 'item')}"
    if isinstance(value, dict):
        kind = str(value.get("type") or _kind(value))
        return "the dots `...`" if kind == "blank" else f"{'an' if kind[:1] in 'aeiou' else 'a'} {kind}"
    if isinstance(value, str):
        return f"the text {value[:40]!r}"
    return "`None`" if value is None else f"the number {value:g}"


def _quoted(options: tuple[str, ...]) -> str:
    return ", ".join(f'`"{option}"`' for option in options)


def _kind(value: Any) -> Any:
    return value.get("kind") if isinstance(value, dict) else None


def _unwrapped(value: Any) -> Any:
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def _row(value: Any) -> list[Any]:
    """A flat list, from a list, a table of one row or one column, or a dict's values."""
    if _kind(value) == "dict":
        value = [item for _, item in value["items"]]
    if not isinstance(value, list):
        raise WrongForm(value)
    if len(value) == 1 and isinstance(value[0], list):
        value = value[0]
    items = [_unwrapped(item) for item in value]
    if any(isinstance(item, list) for item in items):
        raise WrongForm(value)
    return items


def _number(value: Any) -> float:
    if not isinstance(value, (int, float)):
        raise WrongForm(value)
    return float(value)


def _label(value: Any, options: tuple[str, ...]) -> str:
    if isinstance(value, str):
        label = value.strip().lower().removeprefix("iris-").removeprefix("iris ")
    else:
        label = format(_number(value), ".15g")
    allowed = [option.lower() for option in options]
    if not allowed or label in allowed:
        return label
    meant = [option for option in allowed if _gist(option) == _gist(label)]
    if len(meant) != 1:
        raise WrongForm(value, "" if isinstance(value, str) else "number_for_name")
    return meant[0]


def _gist(name: str) -> str:
    """A name without its article, unit, plural, the gaps between its words, or a British u."""
    bare = re.sub(r"^(an?|the) |\(cm\)$|(?<=[a-z]{3})s$|(?<=[a-z])[ _-]+", "", name)
    return bare.replace("our", "or")
