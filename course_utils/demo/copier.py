"""A simulated student hands in a classmate's notebook, with the name changed and the essay reworded."""

import json
from random import Random

from ..course.master import Master, Role
from ..student.checks.cell_runs import ANSWER_LINE
from .essays import ORIGINALS
from .homework import id_of, name_of
from .rewording import reworded


def in_own_words(original: bytes) -> bytes:
    """Return the notebook of the classmate who will be copied, with an essay that nobody else has."""
    notebook = json.loads(original)
    for cell in notebook["cells"]:
        if (line := ANSWER_LINE.match(cell["source"])) and line[1] in ORIGINALS:
            cell["source"] = line[0] + ORIGINALS[line[1]].text(0)
    return json.dumps(notebook, indent=1).encode()


def copied(original: bytes, master: Master, author: int, copier: int) -> bytes:
    """Return the author's notebook with the copier's name and ID, and its essays lightly reworded."""
    notebook, random = json.loads(original), Random(copier)
    essays = {cell.id for cell in master.cells if cell.role is Role.WRITTEN and cell.cell_type != "code"}
    for cell in notebook["cells"]:
        source = cell["source"]
        if (line := ANSWER_LINE.match(source)) and line[1] in essays:
            source = line[0] + reworded(source[line.end() :], random, effort=0.4)
        for typed in (name_of, id_of):
            source = source.replace(f'"{typed(author)}"', f'"{typed(copier)}"')
        cell["source"] = source
    return json.dumps(notebook, indent=1).encode()
