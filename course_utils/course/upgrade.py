"""Bring a folder's masters and keys up to date, keeping a copy of each file that changes."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count, product
from pathlib import Path

from . import version_1
from .create import packaged_lesson, take_drawn_numbers
from .errors import CourseError
from .folder import Course
from .master import Master, key_file
from .paths import TEMPLATE
from .storage import write_whole


@dataclass(frozen=True)
class Edition:
    """An assignment's master and key as they once were."""

    master: bytes
    key: bytes | None


class Editor:
    def __init__(self, course: Course) -> None:
        self._course = course
        names = (f"{datetime.now():%Y-%m-%d}-{number}" for number in count(1))
        self.backup = next(path for name in names if not (path := course.folder("backups", name)).exists())
        self.changed: list[Path] = []

    def write(self, path: Path, content: bytes) -> None:
        before = path.read_bytes() if path.is_file() else None
        if before != content:
            if before is not None and path not in self.changed:
                write_whole(self.backup / _place_in_backup(self._course, path), before)
            write_whole(path, content)
            self.changed += [path] * (path not in self.changed)

    def upgrade_from_version_1(self) -> None:
        for master in self._course.readable_masters():
            content, key = master.path.read_bytes(), key_file(master)
            if key.is_file():
                code = key.read_bytes().decode(errors="surrogateescape")
                self.write(key, version_1.upgraded_key(code).encode(errors="surrogateescape"))
            elif not master.has_key and (code := version_1.key_for_plain_master(content)):
                self.write(key, code.encode())
            self.write(master.path, version_1.upgraded_master(content))
        # Modules that keys or masters share.
        for module in [
            *self._course.root.glob("exercises/**/*.py"),
            *self._course.folder("source").rglob("*.py"),
        ]:
            code = module.read_bytes().decode(errors="surrogateescape")
            self.write(module, version_1.upgraded_code(code).encode(errors="surrogateescape"))

    def bring_back(self, master: Master, edition: Edition) -> None:
        self.write(master.path, edition.master)
        if edition.key is not None:
            self.write(self._course.root / "exercises" / f"{master.assignment}.py", edition.key)

    def take_new_masters(self) -> None:
        if self._course.root == TEMPLATE:
            raise CourseError(
                "In a clone the new masters come from git: `git restore` a master under source/, and delete "
                "its key under exercises/ if there is one."
            )
        for name, original in packaged_lesson().items():
            self.write(self._course.root / name, original.read_bytes())
        take_drawn_numbers(self._course.root)


def editions(course: Course, master: Master, revisions: list[str]) -> Iterator[Edition]:
    """What grades of version 1 may have been given under: the files here, in a backup, or before a pull."""

    def versions(path: Path) -> set[bytes]:
        copies = [backup / _place_in_backup(course, path) for backup in course.folder("backups").glob("*/")]
        return {copy.read_bytes() for copy in (path, *copies) if copy.is_file()}

    for notebook, key in product(versions(master.path), versions(key_file(master)) or [None]):
        yield Edition(notebook, key)
    for revision in revisions:
        places = (master.path, f"course_utils/exercises/{master.assignment}.py")
        old_master, old_key = (
            version_1.git(
                course.root, "show", f"{revision}:./{_place_in_backup(course, Path(place)).as_posix()}"
            )
            for place in places
        )
        if old_master:
            yield Edition(old_master, old_key)


def _place_in_backup(course: Course, path: Path) -> Path:
    return path.relative_to(course.root) if path.is_relative_to(course.root) else Path(*path.parts[-3:])
