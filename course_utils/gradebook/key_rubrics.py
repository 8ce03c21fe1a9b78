"""Bring the stored rubrics, and the scores that were ticked by them, in line with the key."""

import secrets
from dataclasses import replace

from ..course.master import Master
from ..course.rubric import Rubric, criterion_in
from .fingerprints import words_of_key
from .marks import Marks
from .rubrics import Scheme, following_key


def changed_rubrics(scheme: Scheme, master: Master) -> dict[str, Rubric] | None:
    """None if the key is as it was. Running it loads the lesson's libraries, so do this outside a lock."""
    if scheme.key == words_of_key(master):
        return None
    from ..exercises.key import Key

    return Key(master).rubrics


def follow_key(marks: Marks, master: Master, declared: dict[str, Rubric]) -> int:
    """Returns how many scores moved."""
    old, ticked = marks.scheme, marks.ticked_lines()
    points = {cell.id: cell.points for cell in master.cells}
    rubrics = old.rubrics | {
        cell: following_key(marks.lines(cell), rubric, master, points.get(cell, 0), ticked)
        for cell, rubric in declared.items()
    }
    notes = {
        cell: [master.with_numbers(str(line)) for line in rubric if not criterion_in(line)]
        for cell, rubric in declared.items()
    }
    secret = old.secret or secrets.token_hex(16)
    marks.put_scheme(replace(old, secret=secret, key=words_of_key(master), rubrics=rubrics, notes=notes))
    return sum(marks.rescore(cell) for cell in rubrics if rubrics[cell] != old.rubrics.get(cell))
