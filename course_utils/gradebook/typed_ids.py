"""Whose numbers a submission is judged on. A typed ID is only the student's word."""

from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, replace

from rapidfuzz.distance import OSA

from ..course.drawn_numbers import asks_own_numbers
from ..course.errors import Unreadable
from ..course.folder import Course
from ..course.storage import digest
from ..intake.find_notebook import first_bytes, pick_notebook, submitted_files
from ..intake.ledger import Fate, read_ledger, read_receipt
from ..intake.submission import identity
from ..people.names import Directory, id_key, id_keys, same_name
from ..people.roster import read_roster
from ..people.student_ids import Register
from ..student.words import plain_id
from .match_people import candidates
from .standing import Standing, Status

NEAR = 2  # characters added, dropped, changed or swapped


@dataclass(frozen=True)
class Claim:
    """The ID that a submission gives for its own numbers, and whether that can be believed."""

    typed: str = ""
    known: tuple[str, ...] = ()  # tried if none is typed
    doubt: str = ""  # why the typed ID does not count as theirs


@dataclass(frozen=True)
class _Sender:
    name: str
    typed_name: str
    typed: str
    official: tuple[str, ...]  # from the roster; empty if it has none for them
    other: tuple[str, ...]  # from the LMS, their folder, and the first notebook that they ever handed in


def id_claims(course: Course, assignment: str) -> dict[str, Claim]:
    """Return each student's claim to an ID. There are none if the assignment has no own numbers."""
    if not asks_own_numbers(course.master(assignment)):
        return {}
    roster = read_roster(course)
    senders = _senders(course, assignment, roster)
    users = defaultdict(list)
    for student, sender in senders.items():
        users[_key(sender.typed)].append(student)

    def doubt(student: str, sender: _Sender) -> str:
        typed = _key(sender.typed)
        if not typed or typed in _keys(sender.official) or course.is_team_work(assignment):
            return ""
        others = [other for other in users[typed] if other != student]
        if roster.with_id(typed):
            return f"The ID that they typed, {sender.typed}, is another student's on the roster."
        if others and any(
            _strength_of_claim(senders[other]) >= _strength_of_claim(sender) for other in others
        ):
            return f"The ID that they typed, {sender.typed}, is also in the notebook of {others[0]}."
        if sender.official and not any(
            OSA.distance(typed, own) <= NEAR for own in _keys(sender.official + sender.other[:2])
        ):
            return f"The ID that they typed, {sender.typed}, is not theirs on the roster, nor near it."
        return ""

    return {
        student: Claim(sender.typed, () if sender.typed else _spellings(sender), doubt(student, sender))
        for student, sender in senders.items()
    }


def _strength_of_claim(sender: _Sender) -> tuple[bool, ...]:
    """Rank two who typed one ID: by the roster's word, then the LMS's, then the typed name."""
    typed = _key(sender.typed)
    return (
        typed in _keys(sender.official),
        typed in _keys(sender.other),
        same_name(sender.name, sender.typed_name),
    )


def _senders(course: Course, assignment: str, roster: Directory) -> dict[str, _Sender]:
    register = Register(course)
    graded = {
        file.copy_digest: (file.typed_name, file.typed_id)
        for attempt in read_ledger(course, assignment).attempts
        for file in attempt.files
        if file.fate == Fate.GRADED and file.typed_id
    }
    senders = {}
    for student in course.students(assignment):
        folder = course.folder("submitted", student, assignment)
        receipt = read_receipt(folder)
        copies = [digest(first_bytes(path)) for path in submitted_files(folder)]
        typed_name, typed = graded.get("".join(copies), ("", ""))
        if not typed:  # the ledger does not know it, as it may have been put there or edited by hand
            with suppress(Unreadable):
                typed_name, typed = identity(pick_notebook(course, assignment, student)[0])
        first_typed = register.students[student].typed_id
        seen = Standing(student, receipt.name, assignment, Status.NOT_GRADED, 0, receipt=receipt)
        if len(listed := candidates(seen, roster)) != 1:  # the typed ID only tells namesakes apart
            listed = candidates(replace(seen, typed_id=typed), roster)
        official = listed[0].ids if len(listed) == 1 else ()
        senders[student] = _Sender(
            receipt.name, typed_name, typed, official, (student, receipt.lms_id, first_typed)
        )
    return senders


def _spellings(sender: _Sender) -> tuple[str, ...]:
    """Return the IDs that they might have meant, with and without the end of an e-mail address."""
    ids = [*sender.official, *sender.other[::-1]]
    return tuple(dict.fromkeys(filter(None, [*ids, *(text.partition("@")[0] for text in ids)])))


def _keys(ids: tuple[str, ...]) -> set[str]:
    return id_keys(map(plain_id, ids))


def _key(text: str) -> str:
    return id_key(plain_id(text))
