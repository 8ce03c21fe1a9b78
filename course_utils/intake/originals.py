"""Keep each file untouched under `originals/`, and see what it is."""

import hashlib
import os
import re
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from pathvalidate import sanitize_filename

from ..course.errors import Unreadable
from ..course.folder import Course
from ..course.storage import write_whole
from .download import Member
from .ledger import Attempt, File, Kind, Ledger
from .spare_copies import without_spares
from .submission import check_assignment, identity, normalised, read_cells


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


class Originals:
    def __init__(self, course: Course, assignment: str, ledger: Ledger) -> None:
        self._course, self._assignment = course, assignment
        self._master, self._others = course.master(assignment), course.readable_masters()
        files = [file for attempt in ledger.attempts for file in attempt.files]
        self._known = {file.digest: file for file in files if file.kind == Kind.NOTEBOOK}
        self._stored = {(file.digest, _file_name(file.name)): file.original for file in files}
        self._written: list[Path] = []

    def keep(self, member: Member) -> File:
        if member.content is None:
            return File(member.name, member.kind or Kind.REFUSED, member.problem)
        content_id, name = digest(member.content), _file_name(member.name)
        if member.kind:
            seen = File(member.name, member.kind, member.problem)
        else:
            seen = self._known.get(content_id) or self._examine(member.name, member.content)
        if member.in_own_zip and seen.kind != Kind.NOTEBOOK:  # the zip itself is kept
            return replace(seen, digest=content_id)
        root, fresh = self._course.root, self._course.folder("originals", self._assignment, content_id[:12])
        original = self._stored.get((content_id, name)) or os.path.relpath(fresh / name, root)
        if not (root / original).is_file():
            write_whole(root / original, member.content)
            self._written += [] if self._stored.get((content_id, name)) else [root / original]
        original = original.replace(os.sep, "/")
        return replace(seen, name=member.name, digest=content_id, original=original, spare=False)

    def forget_new(self) -> None:
        """A refused download may be another term's, and must not end up in this one's archive."""
        for path in self._written:
            path.unlink()
            with suppress(OSError):
                path.parent.rmdir()

    def set_spares_aside(self, attempt: Attempt) -> None:
        """For good: a later change to the master must not put the choice in doubt."""
        root, files = self._course.root, dict(enumerate(f for f in attempt.notebooks if not f.spare))
        if len(files) > 1:
            with suppress(OSError, Unreadable):  # without its originals, a person chooses
                cells = {at: read_cells((root / file.original).read_bytes()) for at, file in files.items()}
                for at in files.keys() - without_spares(cells, self._master):
                    files[at].spare = True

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


def _file_name(name: str) -> str:
    """Short enough, and legal on Windows too: `ada/what?.ipynb` gives `what_.ipynb`."""
    stem, suffix = os.path.splitext(name.rpartition("/")[2])
    return sanitize_filename(sanitize_filename(stem, "_", max_len=100) + suffix[:10], "_").strip(".") or "_"
