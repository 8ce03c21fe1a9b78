"""The words in which a key is written. A key is a module named after its notebook, with a list `KEY`."""

from ..student.checks.forms import Label, Labels, Model, Number, Numbers, Several, Table
from .declare import AlsoRight, Exercise, Follows, Function, Lesson, Mistake, OwnNumbers, Value, Written
from .rubric import Criterion

__all__ = [
    "AlsoRight",
    "Criterion",
    "Exercise",
    "Follows",
    "Function",
    "Label",
    "Labels",
    "Lesson",
    "Mistake",
    "Model",
    "Number",
    "Numbers",
    "OwnNumbers",
    "Several",
    "Table",
    "Value",
    "Written",
]
