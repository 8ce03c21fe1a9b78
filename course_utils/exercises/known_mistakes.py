"""Declare a mistake from the week's list. This stands apart from `shared`, which is slow to import."""

from ..student.knn.mistakes import MISTAKES
from .declare import Method, Mistake


def known(mistake: str, method: Method) -> Mistake:
    """Return a mistake whose message the drills share."""
    return Mistake(mistake, MISTAKES[mistake], method)
