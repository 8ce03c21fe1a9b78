"""Ids that say nothing of the student to anyone without the gradebook."""

import hmac

from ..gradebook.grader_record import Scored
from ..gradebook.rubrics import Scheme


def code(scheme: Scheme, *words: object) -> str:
    return hmac.new(scheme.secret.encode(), repr(words).encode(), "sha256").hexdigest()[:16]


def version_of(scheme: Scheme, student: str, item: Scored) -> str:
    """It changes with the answer, its points or its automatic score."""
    auto = None if item.auto_score is None else float(item.auto_score)
    return code(scheme, student, item.digest, float(item.max_score), auto)
