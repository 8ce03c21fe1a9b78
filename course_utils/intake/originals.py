"""Keep each file untouched under `originals/`, and see what it is."""

import hashlib
import os
import re
from dataclasses import replace
from functools import cached_property

from ..course.errors import CourseError, Unreadable
from ..course.folder import Course
from ..course.master import Master
from ..course.storage import write_whole
from .download import Member
from .ledger import File, Kind, Ledger
from .submission import check_assignment, identity, normalised, read_cells


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Originals:
    def __init__(self, course: Course, assignment: str, ledger: Ledger) -> None:
        self._course, self._assignment = course, assignment
        self._master = course.master(assignment)
        self._known = {file.digest: file for attempt in ledger.attempts for file in attempt.notebooks}

    def keep(self, member: Member) -> File:
        if member.content is None:
            return File(member.name, member.kind or Kind.REFUSED, member.problem)
        mark = digest(member.content)
        if member.kind:
            seen = File("", member.kind, member.problem)
        else:
            seen = self._known.get(mark) or self._examine(member.name, member.content)
        if member.in_own_zip and seen.kind != Kind.NOTEBOOK:  # the zip itself is kept
            return replace(seen, digest=mark)
        path = self._course.folder("originals", self._assignment, mark[:12], _file_name(member.name))
        if not path.is_file():
            write_whole(path, member.content)
        original = os.path.relpath(path, self._course.root).replace(os.sep, "/")
        return replace(seen, name=member.name, digest=mark, original=original)

    def _examine(self, name: str, content: bytes) -> File:
        try:
            cells = read_cells(content)
        except Unreadable as error:
            return File(name, Kind.DAMAGED if name.lower().endswith(".ipynb") else Kind.OTHER, str(error))
        typed_name, typed_id = (text if re.search(r"[^\W_]", text) else "" for text in identity(cells))
        file = File(name, Kind.NOTEBOOK, typed_name=typed_name, typed_id=typed_id)
        try:
            check_assignment(cells, self._master, self._others)
        except Unreadable as error:
            return replace(file, kind=Kind.FOREIGN, problem=str(error))
        work = "\0".join(cell.source.strip() for cell in cells if cell.source.strip())
        return replace(file, copy_digest=digest(normalised(content)), work=digest(work.encode()))

    @cached_property
    def _others(self) -> list[Master]:
        masters = []
        for name in self._course.assignments:
            try:
                masters.append(self._course.master(name))
            except CourseError:
                continue  # a draft of next week's notebook must not stop this week's grading
        return [master for master in masters if master is not self._master]


def _file_name(name: str) -> str:
    """Short enough, and legal on Windows too."""
    leaf = re.sub(r"[^\w.,() -]", "_", name.rpartition("/")[2]).strip(". ")
    if len(encoded := leaf.encode()) > 110:
        leaf = (encoded[:70] + b"~" + encoded[-39:]).decode(errors="ignore")
    return f"_{leaf}" if re.fullmatch(r"(?i)(con|prn|aux|nul|com\d|lpt\d|)(\..*)?", leaf) else leaf
