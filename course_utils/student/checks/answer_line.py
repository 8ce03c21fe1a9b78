"""The line that heads each answer cell, by which it is known even without its metadata."""

import re

ANSWER_LINE = re.compile(r"^(?:#|<!--) Your answer: ([\w.-]+)(?: -->)?[ \t]*$\n?", re.MULTILINE)


def answer_line(cell_id: str, cell_type: str) -> str:
    return f"# Your answer: {cell_id}" if cell_type == "code" else f"<!-- Your answer: {cell_id} -->"
