"""The answer key: one module per notebook, named after it. A module's `KEY` lists its declarations."""

from ..student.checks.forms import Label, Labels, Model, Number, Numbers, Several, Table
from .declare import AlsoRight, Exercise, Function, Mistake, Value, Written

__all__ = [
    "AlsoRight",
    "Exercise",
    "Function",
    "Label",
    "Labels",
    "Mistake",
    "Model",
    "Number",
    "Numbers",
    "Several",
    "Table",
    "Value",
    "Written",
]
