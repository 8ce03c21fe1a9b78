"""Collect a download: keep its files, record whose they are, and fill `submitted/`.

Originals are written first, then the ledger, and `submitted/` is then made to agree with the ledger.
So a kill at any moment loses nothing, and the next run finishes the job.
"""

import os
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import digest, read_record, write_record
from ..people.known_class import require_same_roster, require_same_senders
from ..student.words import counted
from .counting_attempt import decide_what_counts
from .download import members
from .ledger import (
    Attempt,
    Basis,
    Entry,
    File,
    FileKind,
    Ledger,
    Unfinished,
    ledger_path,
    read_ledger,
    unfinished_path,
)
from .originals import Originals, found_by_hand, update_submitted
from .owners import Owners


def collect(course: Course, assignment: str, path: Path, same_term: bool = False) -> list[Entry]:
    """Collect a zip, a folder or one notebook. Return what became of each of its files."""
    path = Path(path)
    for step in ("source", "submitted", "originals"):
        if course.folder(step).is_relative_to(path.resolve()):
            raise CourseError(f"{path} holds the course's own {step}/ folder. Give the download itself.")
    with course.locked():
        require_same_roster(course)
        note = unfinished_path(course, assignment)
        was_settled = not note.exists()
        write_record(note, Unfinished(str(path.resolve())))
        try:
            ledger = read_ledger(course, assignment)
            owners = Owners(course, assignment, ledger)
            originals = Originals(course, assignment, ledger)
            arrivals = _arrivals(path, assignment, owners, originals)
            if not same_term:
                _refuse_other_class(course, arrivals, path, originals)
        except CourseError:  # nothing of a refused download is left to finish
            if was_settled:
                note.unlink()
                with suppress(OSError):
                    os.removedirs(note.parent)  # only those that were made for the note are empty
            else:
                write_record(note, Unfinished())
            raise
        students = {attempt.student_id for attempt in ledger.attempts + arrivals} - {""}
        ledger.attempts += found_by_hand(course, assignment, ledger, students, originals)
        recorded = _record(ledger, arrivals)
        owners.register.save()
        _settle(course, assignment, ledger, originals, Unfinished(str(path.resolve()), in_ledger=True))
    found_entries = [
        Entry(file.name, kept.fate, attempt.student_id, kept.cause)
        for arrival, attempt in zip(arrivals, recorded, strict=True)
        for file, kept in zip(arrival.files, attempt.files, strict=True)
    ]
    return sorted(found_entries, key=lambda entry: entry.file)


def unrecorded_download(course: Course, assignment: str) -> Path | None:
    """Return the download whose collection was stopped before the ledger had it, or None."""
    stopped = read_record(Unfinished, unfinished_path(course, assignment))
    return Path(stopped.download) if stopped.download and not stopped.in_ledger else None


def finish_collecting(course: Course, assignment: str) -> None:
    """Do what a stopped `collect` left undone, if anything."""
    with course.locked():
        download = unrecorded_download(course, assignment)
        if download and download.exists():
            collect(course, assignment, download)
        elif unfinished_path(course, assignment).exists():
            _settle_again(course, assignment)
            if download:
                raise CourseError(
                    f"Collecting {download} was stopped, and it is gone. Give the download again."
                )


def _arrivals(path: Path, assignment: str, owners: Owners, originals: Originals) -> list[Attempt]:
    """Keep a download's files as originals, and return them sorted into attempts."""
    # A student's own folder, or one from Moodle, may be given by itself.
    around = (path.resolve().name,) if owners.stands_for_somebody(path) else ()
    found = []
    for member in members(path):
        parts = around + member.parts if member.parts else ()
        found.append((parts, originals.keep(member)))
    files = [file for _, file in found]
    _refuse_other_assignment(files, assignment, path)
    return owners.attempts(found, alone=path.is_file() and [file.name for file in files] == [path.name])


def _settle(course: Course, assignment: str, ledger: Ledger, originals: Originals, note: Unfinished) -> None:
    """Decide which attempts count, save the ledger, and make `submitted/` agree with it."""
    for attempt in ledger.attempts:
        originals.set_spares_aside(attempt)
    receipts = decide_what_counts(ledger, assignment, course.is_team_work(assignment))
    write_record(ledger_path(course, assignment), ledger)
    write_record(unfinished_path(course, assignment), note)
    update_submitted(course, assignment, ledger, receipts)
    unfinished_path(course, assignment).unlink()


def _settle_again(course: Course, assignment: str) -> None:
    """Finish a stopped collection from the ledger on disk."""
    ledger = read_ledger(course, assignment)
    originals = Originals(course, assignment, ledger)
    ledger.attempts += found_by_hand(course, assignment, ledger, ledger.by_student().keys() - {""}, originals)
    note = read_record(Unfinished, unfinished_path(course, assignment))
    _settle(course, assignment, ledger, originals, note)


def _record(ledger: Ledger, arrivals: list[Attempt]) -> list[Attempt]:
    """Add the new arrivals to the ledger. Return the ledger's attempt for each arrival."""
    for arrival in arrivals:
        arrival.files.sort(key=_content_id)
    fingerprint = digest(repr(sorted(_signature(a) for a in arrivals if a.student_id)))
    seen_before = fingerprint in ledger.downloads
    known = {_signature(attempt): attempt for attempt in ledger.attempts}
    last = {(attempt.student_id, attempt.basis): attempt for attempt in ledger.attempts}
    recorded, added = [], []
    for arrival in arrivals:
        same = known.get(_signature(arrival))
        if same and arrival.basis == Basis.CHOSEN:
            same = same if same.counts and same.download == len(ledger.downloads) - 1 else None
        elif same and arrival.basis in (Basis.LMS, Basis.PATH) and not arrival.order and not seen_before:
            # Unless it is their last, they went back to it.
            same = same if same is last[arrival.student_id, arrival.basis] else None
        if same:  # the master may have changed, and with it what a file is taken for
            same.files = [
                replace(new, name=old.name, original=old.original or new.original, spare=old.spare)
                for old, new in zip(same.files, arrival.files, strict=True)
            ]
        else:
            arrival.download = len(ledger.downloads)
            added.append(arrival)
        recorded.append(same or arrival)
    # Within one download, the LMS's own attempts have the last word.
    ledger.attempts += sorted(added, key=lambda attempt: (attempt.basis == Basis.LMS, attempt.order))
    if not seen_before or any(attempt.student_id for attempt in added):
        ledger.downloads.append(fingerprint)
    return recorded


def _content_id(file: File) -> str:
    """Return a file's digest, or its bare name if it was never read."""
    return file.digest or file.name.rpartition("/")[2]


def _signature(attempt: Attempt) -> str:
    """Return a text that is the same for the same attempt, however the attempt was zipped."""
    where = "" if attempt.student_id else attempt.files[0].name
    contents = [_content_id(file) for file in attempt.files]
    return repr([attempt.student_id, str(attempt.basis), attempt.order, attempt.late, where, contents])


def _refuse_other_class(course: Course, arrivals: list[Attempt], path: Path, originals: Originals) -> None:
    """Raise, and delete the new originals, if the senders seem to be another term's class."""
    senders: dict[str, list[str]] = {}
    for attempt in arrivals:
        if not attempt.student_id:
            continue
        typed = [text for file in attempt.files for text in (file.typed_name, file.typed_id)]
        senders.setdefault(attempt.student_id, []).extend([attempt.student_id, attempt.name, *typed])
    try:
        require_same_senders(course, senders.values(), path)
    except CourseError:
        originals.forget_new()
        raise


def _refuse_other_assignment(files: list[File], assignment: str, path: Path) -> None:
    """Raise if the download seems to be of something else.

    `collect 02` on 30 notebooks of 03 is a slip, and must not put a whole class's grades in doubt.
    """
    causes = Counter(file.problem for file in files if file.kind == FileKind.FOREIGN)
    own = sum(file.kind == FileKind.NOTEBOOK for file in files)
    if not causes and not own and not any(file.kind == FileKind.DAMAGED for file in files):
        # Such as our own feedback zip, whose pages would pass for everyone's resubmission.
        causes = Counter(file.problem for file in files if file.kind == FileKind.OTHER)
    for cause, count in causes.most_common(1):
        if count >= 3 and count > 2 * own:
            raise CourseError(
                f"{path} was not collected for {assignment}. {counted(count, 'file')} have the same fault: "
                f"{cause}. Check the assignment and the download."
            )
