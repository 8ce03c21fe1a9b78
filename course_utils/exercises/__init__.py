"""The words in which a key is written. A key is a module named after its notebook, with a list `KEY`."""

from ..course.rubric import Criterion
from ..student.checks.forms import Label, Labels, Model, Number, Numbers, Several, Table
from ..student.checks.questions import Symptom
from .declare import (
    AlsoRight,
    Example,
    Exercise,
    Follows,
    Function,
    Lesson,
    Mistake,
    OnPaper,
    OwnNumbers,
    Value,
    Written,
)

__all__ = [
    "AlsoRight",
    "Criterion",
    "Example",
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
    "OnPaper",
    "OwnNumbers",
    "Several",
    "Symptom",
    "Table",
    "Value",
    "Written",
]
