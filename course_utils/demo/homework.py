"""A simulated student's notebook. The same seed always gives the same student."""

import json
import re
from random import Random

from ..course.drawn_numbers import asks_own_numbers
from ..course.folder import Course
from ..course.master import IDENTITY, Cell, Master, Role
from ..course.released_text import solved_source
from ..intake.submission import as_text
from ..student.checks.cell_runs import ANSWER_LINE
from .damage import DAMAGES
from .essays import essays_for
from .own_numbers import typed_answer
from .slips import slips_for

BLANK_RATE = 0.1  # of an average student at the end of the notebook; at its start nobody gives up


def name_of(seed: int) -> str:
    """Return the simulated student's name."""
    return f"Simulated Student {seed:02}"


def id_of(seed: int) -> str:
    """Return the simulated student's ID."""
    return f"sim{seed:03}"


def released(course: Course, assignment: str) -> bytes:
    """Return the assignment's released notebook, building it if it has not been released."""
    master = course.master(assignment)
    path = course.folder("release", assignment, master.path.name)
    if path.is_file():
        return path.read_bytes()
    from ..exercises.key import Key
    from ..release.build import build_release  # slow to import, and seldom needed

    return json.dumps(build_release(Key(master))).encode()


def worked(release: bytes, master: Master, seed: int, damage: bool = False, finished: float = 1) -> bytes:
    """Return the release as one student fills it in. `finished` is how far down they have got, 0 to 1."""
    random = Random(seed)
    weakness = random.triangular(0, 2.2, 0.6)  # about 1 for an average student
    notebook = json.loads(release)
    cells = {cell.id: cell for cell in master.cells}
    for at, node in enumerate(notebook["cells"]):
        node["source"] = as_text(node["source"])
        cell = cells.get(node["metadata"].get("nbgrader", {}).get("grade_id"))
        depth = at / len(notebook["cells"])
        if cell and cell.id == IDENTITY:
            node["source"] = _signed(node["source"], seed)
        elif cell and cell.role in (Role.ANSWER, Role.WRITTEN):
            gives_up = random.random() < BLANK_RATE * weakness * depth
            answer = _answer(master, cell, weakness, random, seed)
            if depth <= finished and not gives_up:
                line = ANSWER_LINE.match(node["source"])
                node["source"] = (line[0] if line else "") + answer
    if damage:
        for mistreat in DAMAGES[seed % len(DAMAGES)]:
            mistreat(notebook, random)
    return json.dumps(notebook, indent=1).encode()


def _signed(source: str, seed: int) -> str:
    typed = {"student_name": name_of(seed), "student_id": id_of(seed)}
    return re.sub(r'(student_name|student_id) = ""', lambda line: f'{line[1]} = "{typed[line[1]]}"', source)


def _answer(master: Master, cell: Cell, weakness: float, random: Random, seed: int) -> str:
    """Return what the student writes in a cell: an essay, the solution, or the solution with a slip."""
    if cell.cell_type != "code":
        essays = essays_for(cell.id)
        [essay] = random.choices(essays, [(0.3 + weakness / 2) ** rank for rank in range(len(essays))])
        return essay.text(seed)
    if asks_own_numbers(master) and (typed := typed_answer(master, cell, id_of(seed), weakness, random)):
        return typed
    source, luck = solved_source(cell), random.random()
    for slip in slips_for(master.assignment, cell):
        luck -= slip.rate * weakness
        if luck < 0:
            return slip.applied_to(source)
    return source
