"""Put a term aside, as a course folder of its own under `archive/`.

The masters and settings are copied into a draft, which a kill leaves as litter. Renaming it to
`NAME.unfinished` commits: every other command then refuses, until the term's files have been moved in.
"""

import os
import re
import shutil
from dataclasses import dataclass
from pathlib import Path

from pathvalidate import is_valid_filename

from ..course.drawn_numbers import read_drawn, start_new_term
from ..course.errors import CourseError
from ..course.folder import GRADEBOOK, UNFINISHED, Course
from ..course.paths import CONFIG
from ..course.storage import from_json, record_version, write_record, write_whole
from ..course.supporting_files import OWN_PACKAGES
from ..intake.ledger import read_ledger
from ..people.known_class import roster_as_exported, roster_is_of_another_class
from ..people.roster import roster_path
from ..student.words import counted
from .database import gradebook_file
from .final_standings import final_standings, graders_scores
from .reading import stored
from .stamps import SEALS_FILE, ArchivedScores, seal
from .standing import Status

PLAN = ".archive-plan.json"
ROSTER = "roster.csv"
_STUDENTS_FOLDERS = ("submitted", "originals", "autograded", "feedback", "reports", "marking")
_EXAMPLE = "simulated-example"  # comes with a clone, and is in git


@dataclass(frozen=True)
class _Plan:
    moves: dict[str, str]  # to a place in the archive, from one relative to the course folder
    terms: dict[str, int]  # of each master's own numbers, so that finishing twice draws anew only once
    notes: list[str]


def archive_term(root: Path, name: str) -> list[str]:
    """Move the term to `archive/<name>`, or finish doing so. Return what to tell the instructor."""
    course = Course(root, to_archive=name)
    if not (re.fullmatch(r"\w[\w -]{0,63}", name) and is_valid_filename(name)):
        raise CourseError(f"{name!r} cannot be a name. Use letters, digits, _ and -, as in 2027-spring.")
    place, unfinished = course.folder("archive", name), course.folder("archive", name + UNFINISHED)
    with course.locked():
        if place.exists():
            raise CourseError(f"{place} is there already. Choose another name; nothing was changed.")
        if not unfinished.exists():
            _draft(course, course.folder("archive", f".{name}.part")).rename(unfinished)
        plan = from_json(_Plan, (unfinished / PLAN).read_bytes(), unfinished / PLAN)
        _carry_out(course, plan, unfinished)
        unfinished.rename(place)
    return [
        f"The term is now in {os.path.relpath(place, course.root)}. Every command works there.",
        *plan.notes,
        *_last_terms_settings(course),
        "Next: restart JupyterLab if it is running, and run `course release` before you hand anything out.",
    ]


def _draft(course: Course, draft: Path) -> Path:
    """Fill the folder `draft` with copies of the lesson and the settings, and a plan of what is to move."""
    if not any(course.folder("submitted").glob("*/*/")):
        raise CourseError("Nothing has been handed in, so there is no term to put aside.")
    seals, notes = _scores(course)
    moves = _moves(course)
    write_whole(draft.parent / ".gitignore", "*\n")  # whatever the course's own file says
    for path in moves.values():
        if path.lstat().st_dev != draft.parent.stat().st_dev:
            raise CourseError(f"{path} is on another disk than {draft.parent}, so nothing was moved.")
    if draft.exists():
        shutil.rmtree(draft)
    _copy_lesson(course, draft)
    notes += _take_roster(course, draft, moves)
    # Wherever the settings kept things, the archive has them in the usual places.
    resets = "".join(f'c.CourseDirectory.pop("{setting}", None)\n' for setting in course.relocations)
    added = f'\n# Added by `course archive`: this term\'s files are all here.\nc.Course.roster = ""\n{resets}'
    write_whole(draft / CONFIG, (course.root / CONFIG).read_bytes() + added.encode())
    record_version(draft)
    write_record(draft / SEALS_FILE, seals)
    terms = {master.assignment: read_drawn(master).term for master in course.readable_masters()}
    sources = {place: os.path.relpath(path, course.root) for place, path in moves.items()}
    write_record(draft / PLAN, _Plan(sources, terms, notes))
    return draft


def _take_roster(course: Course, draft: Path, moves: dict[str, Path]) -> list[str]:
    """Add the term's roster to `moves`, or else copy it. Return what to tell the instructor."""
    roster, notes = roster_path(course), []
    if roster_is_of_another_class(course):
        notes.append(f"{roster.name} is the new class's, so it stays.")
        roster = roster_as_exported(course)
    elif roster.is_file() and (roster.is_symlink() or not roster.resolve().is_relative_to(course.root)):
        notes.append(f"{roster} is kept elsewhere, so it was only copied. Replace it.")
    elif roster.is_file():
        moves[ROSTER] = roster
    if roster.is_file() and ROSTER not in moves:
        shutil.copyfile(roster, draft / ROSTER)
    return notes


def _scores(course: Course) -> tuple[ArchivedScores, list[str]]:
    """Return a seal for each current score, and a note on whatever is not final."""
    seals, readable = {}, [master.assignment for master in course.readable_masters()]
    notes = [
        f"The master of {name} cannot be read, so it was copied as it is and keeps any own numbers."
        for name in course.assignments
        if name not in readable
    ]
    for name in filter(course.students, readable):
        standings = final_standings(course, name)
        with stored(course, name) as rows:
            stamps, current = rows.stamps(), graders_scores(course, name, rows, read_ledger(course, name))
        seals[name] = {
            student: seal(course, name, student, stamps.get(student, ""))
            for student in (each.student_id for each in current if each.status is not Status.NOT_GRADED)
        }
        if open_ := sum(each.score is None and not each.excused for each in standings):
            notes.append(f"{name} has no final grade for {counted(open_, 'student')}; you can go on there.")
    return ArchivedScores(seals), notes


def _moves(course: Course) -> dict[str, Path]:
    """Return the students' files and the gradebook, by the path that each will have in the archive."""
    if not (gradebook := gradebook_file(course)):
        raise CourseError("The gradebook is on a database server, which `course archive` cannot put aside.")
    gradebook = gradebook.resolve()
    moves = {GRADEBOOK + end: Path(f"{gradebook}{end}") for end in ("", "-journal", "-wal", "-shm")}
    for step in _STUDENTS_FOLDERS:
        folder = course.folder(step).resolve()
        if any(course.folder(kept).resolve().is_relative_to(folder) for kept in ("source", "archive")):
            raise CourseError(f"{folder} holds more than {step} work, so nothing was moved.")
        # Entry by entry, as the folder itself may be a link or a mount.
        moves |= {f"{step}/{path.name}": path for path in folder.glob("*") if path.name != _EXAMPLE}
    return {place: path for place, path in moves.items() if path.exists()}


def _copy_lesson(course: Course, draft: Path) -> None:
    folders = {step: course.folder(step) for step in ("source", "release")}
    folders |= {name: course.folder("source").parent / name for name in OWN_PACKAGES}
    litter = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
    for name, folder in folders.items():
        if folder.is_dir():
            shutil.copytree(folder, draft / name, ignore=litter, ignore_dangling_symlinks=True)


def _carry_out(course: Course, plan: _Plan, archive: Path) -> None:
    """Move the term's files and draw new numbers. It can be run again after a kill."""
    for place, source in plan.moves.items():
        if not (archive / place).exists() and (course.root / source).exists():
            (archive / place).parent.mkdir(exist_ok=True)
            (course.root / source).rename(archive / place)
    for master in course.readable_masters():
        if read_drawn(master).term == plan.terms.get(master.assignment):
            start_new_term(master)


def _last_terms_settings(course: Course) -> list[str]:
    """Return advice on each setting that still holds something of last term's."""
    policy = course.policy
    advice = []
    if policy.due:
        advice.append(f"due has last term's dates, for {', '.join(policy.due)}. Change them")
    if policy.extensions:
        advice.append("extensions names last term's students. Delete it")
    if policy.roster and not roster_path(course).exists():
        advice.append(f"roster names {policy.roster}. Put the new class's there")
    return [f"In {CONFIG}, c.Course.{text}." for text in advice]
