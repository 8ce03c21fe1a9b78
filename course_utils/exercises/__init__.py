"""The answer key: one module per notebook, named after it. A module's `KEY` lists its declarations."""

from ..student.forms import Label, Labels, Model, Number, Numbers, Several, Table
from .declare import OBJECTIVES, AlsoRight, Exercise, Function, Mistake, Value, Written, known

__all__ = [
    "OBJECTIVES",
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
    "known",
]
