"""The shapes that an answer can take, and every fair spelling of each.

A form reads plain data into one standard spelling: floats and lower-case text, in nested lists.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar

from ..words import counted

Parameters = Mapping[str, Sequence[str]]  # by a model's class name, the parameters that count
_UNCALLED = ("type", "ABCMeta", "method", "builtin_function_or_method")


class WrongForm(Exception):
    """The answer cannot be read. `slip` names a well-known cause, a key of `diagnoses.SLIPS`."""

    def __init__(self, got: Any, slip: str = "") -> None:
        super().__init__(describe(got))
        uncalled = isinstance(got, dict) and got.get("type") in _UNCALLED
        self.slip = "not_called" if uncalled else slip


@dataclass(frozen=True, kw_only=True)
class Form:
    """The kind of value that an answer should be, and how to read one.

    `decimals` is the rounding that the prompt allows; an unrounded answer is always right too.
    `entries` names the entries of a list. A dict or Series with those labels is read by them, in any order.

    A release holds a form's `repr`, so one with fields of its own must be a frozen dataclass too.
    """

    decimals: int = 4
    entries: tuple[str, ...] = ()
    shows_examples: ClassVar[bool] = True  # False where the standard spelling would mean nothing to a student
    when_wrong: ClassVar[str] = "The form is fine, but the value is off."

    @property
    def expects(self) -> str:
        """The words that follow "should be" in a message, such as "one number"."""
        raise NotImplementedError

    def read(self, value: Any, arguments: list[Any]) -> Any:
        """Return the standard spelling of `value`, or raise `WrongForm`.

        `arguments` are the packed inputs, if a function returned the value.
        """
        raise NotImplementedError

    def read_result(self, result: dict[str, Any], arguments: Sequence[Any] = ()) -> Any:
        """Return the standard spelling of an observed value, with labelled entries put in their order."""
        value = self.read(result["value"], list(arguments))
        positions = self.positions_of(result.get("labels"))
        if positions and isinstance(value, list) and len(value) == len(positions):
            return [value[at] for at in positions]
        return value

    def positions_of(self, labels: Any) -> list[int]:
        """Return where each of `entries` stands among an answer's labels, or [] if the names differ."""
        given = [str(label).strip().lower() for label in labels] if isinstance(labels, list) else []
        wanted = [entry.lower() for entry in self.entries]
        return [given.index(entry) for entry in wanted] if sorted(given) == sorted(wanted) else []

    def in_lesson(self, label_prefixes: Sequence[str], model_parameters: Parameters) -> "Form":
        """Return this form with the label prefixes and model parameters of its key's `Lesson`."""
        return self


@dataclass(frozen=True)
class Number(Form):
    """One number, which may stand alone inside a list or an array."""

    expects = "one number"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if isinstance(value, list) and len(value) == 2 and all(type(item) is int for item in value):
            raise WrongForm(value, "decimal_comma")
        return _number(_unwrapped(value))


@dataclass(frozen=True)
class Numbers(Form):
    """A flat list of numbers."""

    expects = "a list of numbers"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        return [_number(item) for item in _flat_list(value)]


@dataclass(frozen=True)
class Table(Form):
    """Rows of numbers. A flat list is read too, so that it can be named as a mistake."""

    expects = "a table of numbers: a list of rows, an array or a DataFrame"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if not isinstance(value, list):
            raise WrongForm(value)
        return [list(map(_number, row)) if isinstance(row, list) else _number(row) for row in value]


@dataclass(frozen=True)
class _Names(Form):
    """What `Label` and `Labels` share: reading a name as one of `options`."""

    options: tuple[str, ...] = ()
    prefixes: tuple[str, ...] = field(default=(), kw_only=True)  # words that may stand before a name

    def in_lesson(self, label_prefixes: Sequence[str], model_parameters: Parameters) -> Form:
        return replace(self, prefixes=(*self.prefixes, *label_prefixes))

    def _label(self, value: Any) -> str:
        """Return the option that a value means. Without options, any text or number is a label."""
        label = self._bare(value) if isinstance(value, str) else format(_number(value), ".15g")
        allowed = [self._bare(option) for option in self.options]
        if not allowed or label in allowed:
            return label
        meant = [option for option in allowed if _gist(option) == _gist(label)]
        if len(meant) != 1:
            raise WrongForm(value, "" if isinstance(value, str) else "number_for_name")
        return meant[0]

    def _bare(self, name: str) -> str:
        """Strip a name of its capitals and prefix: with `quercus`, ` Quercus-Robur` gives `robur`."""
        name = name.strip().lower()
        for prefix in map(str.lower, self.prefixes):
            name = name.removeprefix(f"{prefix}-").removeprefix(f"{prefix} ")
        return name


@dataclass(frozen=True)
class Label(_Names):
    """One class or choice, in any letter case. Without `options`, any text or number."""

    @property
    def expects(self) -> str:
        return f"one of {_quoted(self.options)}" if self.options else "one label"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        return self._label(_unwrapped(value))


@dataclass(frozen=True)
class Labels(_Names):
    """Several labels. With `ordered=False` their order does not matter, and a set will do."""

    ordered: bool = True

    @property
    def expects(self) -> str:
        return f"a list with names from {_quoted(self.options)}" if self.options else "a list of labels"

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if not self.ordered and _kind(value) == "set":
            value = value["items"]
        labels = [self._label(item) for item in _flat_list(value)]
        return labels if self.ordered else sorted(labels)


@dataclass(frozen=True)
class Model(Form):
    """A scikit-learn model or pipeline: its steps, their parameters and, if `fitted`, its training table.

    Every parameter of a step counts, unless `parameters` lists those of its class that do.
    """

    fitted: bool = True
    parameters: Parameters = field(default_factory=dict)
    expects = "a scikit-learn model"
    shows_examples = False
    when_wrong = "It is not the model asked for. Check its kind, its settings and what it was fitted on."

    def in_lesson(self, label_prefixes: Sequence[str], model_parameters: Parameters) -> Form:
        return replace(self, parameters={**model_parameters, **self.parameters})

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if _kind(value) != "model":
            raise WrongForm(value)
        steps = []
        for name, settings, *training in value["steps"]:
            step: list[Any] = [str(name), self._settings_that_count(str(name), settings)]
            if self.fitted:
                step.extend(map(_number, training))
            steps.append(step)
        return steps

    def _settings_that_count(self, kind: str, settings: Any) -> str:
        listed = self.parameters.get(kind)
        texts = map(str, _flat_list(settings))
        return ", ".join(text for text in texts if listed is None or text.partition("=")[0] in listed)


@dataclass(frozen=True)
class Several(Form):
    """What a function hands back with `return a, b`. Its own `decimals` covers all the members."""

    members: tuple[Form, ...]

    @property
    def expects(self) -> str:
        return f"{len(self.members)} things: " + "; ".join(member.expects for member in self.members)

    def in_lesson(self, label_prefixes: Sequence[str], model_parameters: Parameters) -> Form:
        members = tuple(member.in_lesson(label_prefixes, model_parameters) for member in self.members)
        return replace(self, members=members)

    def read(self, value: Any, arguments: list[Any]) -> Any:
        if not isinstance(value, list) or len(value) != len(self.members):
            raise WrongForm(value)
        return [member.read(item, arguments) for member, item in zip(self.members, value, strict=True)]


def describe(value: Any) -> str:
    """Say what a plain value is, in a beginner's words, such as "a list of 3 items"."""
    if isinstance(value, list):
        if value and all(isinstance(row, list) and len(row) == len(value[0]) for row in value):
            return f"a table of {counted(len(value), 'row')} and {counted(len(value[0]), 'column')}"
        return f"a list of {counted(len(value), 'item')}"
    if isinstance(value, dict):
        kind = str(value.get("type") or _kind(value))
        if kind == "blank":
            return "the dots `...`"
        return f"an {kind}" if kind[:1] in "aeiou" else f"a {kind}"
    if isinstance(value, str):
        return f"the text {value[:40]!r}"
    return "`None`" if value is None else f"the number {value:g}"


def _quoted(options: tuple[str, ...]) -> str:
    return ", ".join(f'`"{option}"`' for option in options)


def _kind(value: Any) -> Any:
    return value.get("kind") if isinstance(value, dict) else None


def _unwrapped(value: Any) -> Any:
    """Take a lone value out of its lists: `[[3]]` gives `3`."""
    while isinstance(value, list) and len(value) == 1:
        value = value[0]
    return value


def _flat_list(value: Any) -> list[Any]:
    """Return a flat list, from a list, a table of one row or one column, or a dict's values."""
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


def _gist(name: str) -> str:
    """Reduce a name to what its fair spellings share.

    `the petal_widths` and `petal width (cm)` give `petalwidth`; `colour` gives `color`.
    """
    bare = re.sub(r"^(an?|the) |\(cm\)$|(?<=[a-z]{3})s$|(?<=[a-z])[ _-]+", "", name)
    return bare.replace("our", "or")
