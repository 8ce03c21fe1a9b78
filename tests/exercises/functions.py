"""The exercises that ask for a function, and the names that such a function can use."""

import re
from functools import cache

import numpy as np

from course_utils.course.master import Role
from course_utils.exercises import Function
from tests.answers import NAMES, key_of

FUNCTIONS = [
    (name, exercise.id, at)
    for name in NAMES
    for exercise in key_of(name).exercises.values()
    for at, part in enumerate(exercise.parts)
    if isinstance(part, Function)
]


@cache
def imports_and_solutions(name):
    namespace = {"np": np}
    exec("import pandas as pd", namespace)
    for cell in key_of(name).master.cells:
        if cell.cell_type == "code":
            imports = re.findall(r"(?m)^(?:import|from) (?!course_utils)[^(\n]*$", cell.source)
            is_function = cell.role is Role.ANSWER and cell.source.startswith("def ")
            exec(cell.source if is_function else "\n".join(imports), namespace)
    return namespace
