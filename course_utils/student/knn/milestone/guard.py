"""Let a cell that uses the student's functions wait, kindly, until they are written."""

from collections.abc import Callable
from typing import Any

from ...checks.verdict import Outcome
from .printing import say
from .project import Project

UNUSABLE = (None, Outcome.BLANK, Outcome.FORM)


def guard(check: Any) -> Callable[..., bool]:
    """Make `ready(project, *exercises)`, which goes by the latest results of the notebook's `check`."""

    def ready(project: Project, *exercises: str) -> bool:
        """Whether the cell can run. A function with a mistake may, so that a team is never locked out."""
        if not project.announce():
            return False
        standing = dict(check.__self__.standing(exercise) for exercise in exercises)
        if waiting := [title for title, outcome in standing.items() if outcome in UNUSABLE]:
            say("This cell uses your functions. Finish these and run their checks, then run it again:")
            for title in waiting:
                say(title, "- ")
            return False
        for title, outcome in standing.items():
            if outcome is not Outcome.RIGHT:
                say(f'"{title}" does not pass its check yet, so what follows may be wrong.', "Warning: ")
        return True

    return ready
