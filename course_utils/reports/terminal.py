"""What the terminal says of a download that was collected, and of a class that was graded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..course.folder import Course
from ..intake.ledger import Entry, Fate
from ..student.words import counted


def after_collecting(entries: Sequence[Entry]) -> Iterator[str]:
    words: dict[str, tuple[str, str]] = {
        Fate.GRADED: ("to grade", "to grade"),
        Fate.ATTENTION: (Fate.ATTENTION, "need attention"),
    }
    fates = _tally(Counter(entry.fate for entry in entries), Fate, words)
    yield f"Collected {counted(len(entries), 'file')}: {fates}."
    yield from (f"  {entry.file}: {entry.cause}" for entry in entries if entry.fate is Fate.ATTENTION)


def after_grading(course: Course, assignment: str) -> Iterator[str]:
    # Only here, as collecting needs no database.
    from ..gradebook.database import advice_for_formgrader
    from ..gradebook.final_standings import final_standings
    from ..gradebook.standing import Status, what_is_next

    everyone = final_standings(course, assignment)
    counts = Counter(standing.settled or standing.status for standing in everyone)
    several = {Status.NEEDS_MARKING: "need marking", Status.NEEDS_ATTENTION: "need attention"}
    words: dict[str, tuple[str, str]] = {status: (status, plural) for status, plural in several.items()}
    yield f"Students: {_tally(counts, dict.fromkeys([*Status, *counts]), words)}."
    for standing in (each for each in everyone if not each.settled):
        for note in [standing.reason] if standing.status is Status.NEEDS_ATTENTION else standing.flags:
            yield f"  {standing.student_id}: {note}"
    if advice := advice_for_formgrader(course):
        yield advice
    yield what_is_next(everyone, assignment)


def _tally(counts: Counter[Any], kinds: Iterable[str], words: dict[str, tuple[str, str]]) -> str:
    """`words` has what to say of one and of several, where a kind's own name will not do."""
    return ", ".join(counted(counts[kind], *words.get(kind, (kind, kind))) for kind in kinds if counts[kind])
