"""What the terminal says of a download that was collected, and of a class that was graded."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from ..course.folder import Course
from ..intake.ledger import Entry, Fate
from ..student.words import counted


def after_collecting(entries: Sequence[Entry]) -> Iterator[str]:
    """Yield a line that counts the collected files, then one for each file that needs attention."""
    words: dict[str, tuple[str, str]] = {
        Fate.GRADED: ("to grade", "to grade"),
        Fate.ATTENTION: (Fate.ATTENTION, "need attention"),
    }
    fates = _tally(Counter(entry.fate for entry in entries), Fate, words)
    yield f"Collected {counted(len(entries), 'file')}: {fates}."
    yield from (f"  {entry.file}: {entry.cause}" for entry in entries if entry.fate is Fate.ATTENTION)


def after_grading(course: Course, assignment: str) -> Iterator[str]:
    """Yield lines that count the students by status, name any problems, and say what to do next."""
    # Imported here, so that `course collect` does not wait for them.
    from ..gradebook.database import advice_for_formgrader
    from ..gradebook.final_standings import final_standings
    from ..gradebook.standing import Status, what_is_next

    everyone = final_standings(course, assignment)
    counts = Counter(standing.settled or standing.status for standing in everyone)
    several = {Status.NEEDS_MARKING: "need marking", Status.NEEDS_ATTENTION: "need attention"}
    words: dict[str, tuple[str, str]] = {status: (status, plural) for status, plural in several.items()}
    yield f"Students: {_tally(counts, dict.fromkeys([*Status, *counts]), words)}."
    for standing in everyone:
        if not standing.settled:
            notes = [standing.reason] if standing.status is Status.NEEDS_ATTENTION else standing.flags
            yield from (f"  {standing.student_id}: {note}" for note in notes)
    if advice := advice_for_formgrader(course):
        yield advice
    yield what_is_next(everyone, assignment)


def _tally(counts: Counter[Any], kinds: Iterable[str], words: dict[str, tuple[str, str]]) -> str:
    """Return the counts in words, such as `3 graded, 2 need marking`.

    `words` has what to say of one and of several, where a kind's own name will not do.
    """
    return ", ".join(counted(counts[kind], *words.get(kind, (kind, kind))) for kind in kinds if counts[kind])
