"""Editors give each new cell a random id, so one id in two notebooks means that they were once one file."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping

from ..standing import Standing
from .clues import ENOUGH, Clue, Kind, few

MAX_IDS = 200
# VS Code's `3f9a1c07`, JupyterLab's UUID, Colab's `Xk3_bQ9zLm0P`; not `cell-12`, `view-in-github` or ours.
_RANDOM = re.compile(r"(?!0000)[0-9a-f]{8}(-[0-9a-f-]{27})?|(?=.*[a-z])(?=.*[A-Z])[\w-]{12,32}", re.ASCII)


def random_ids(labels: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(_RANDOM.fullmatch, labels)))[:MAX_IDS]


def cell_id_clues(work: Mapping[str, Standing]) -> Iterator[Clue]:
    """An id that many have came with the file: someone added a cell before passing it to the class."""
    holders = defaultdict(list)
    for student, standing in work.items():
        for cell_id in standing.own_cell_ids:
            holders[cell_id].append(student)
    for first, *rest in sorted({tuple(students) for students in holders.values()}):
        if len(rest) < few(len(work)):
            for other in rest:
                yield Clue(Kind.CELL_ID, (first, other), ENOUGH, others=len(rest) - 1)
