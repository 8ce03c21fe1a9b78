"""A course folder: its settings, its assignments and where things lie in it."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from filelock import FileLock
from traitlets.config import Config
from traitlets.config.loader import PyFileConfigLoader

from .errors import CourseError
from .master import Master, read_master
from .paths import CONFIG
from .settings import Limits, Policy, read_section

GRADEBOOK = "gradebook.db"
UNFINISHED = ".unfinished"  # ends the name of an archive until all of its term is in it
_PRIVATE = ("source", "submitted", "autograded", "feedback", "originals", "reports", "backups", "archive")


class Course:
    """A course folder with its settings read. A half-archived one opens only `to_archive` that term."""

    def __init__(self, root: Path, config: Config | None = None, *, to_archive: str = "") -> None:
        self.root = root.resolve()
        config = load_config(self.root) if config is None else config
        self.policy = read_section(Policy, "Course", dict(config.get("Course", {})))
        self.limits = read_section(Limits, "Limits", dict(config.get("Limits", {})))
        self._nbgrader: dict[str, Any] = dict(config.get("CourseDirectory", {}))
        self.course_id: str = self._nbgrader.get("course_id") or "default_course"
        self.db_url: str = self._nbgrader.get("db_url") or ""  # empty for GRADEBOOK in this folder
        self._lock = FileLock(self.root / ".course.lock")
        self._masters: dict[str, Master] = {}
        self.timezone = _timezone(self.policy.timezone)
        if self.policy.late_penalty_per_day > 1:
            raise CourseError(f"{CONFIG}: c.Course.late_penalty_per_day is a share; for 10% write 0.1.")
        if self.unfinished_archive not in ("", to_archive):
            raise CourseError(
                f'A term is partly put aside. Run `course archive "{self.unfinished_archive}"` in the course '
                "folder to finish it."
            )

    @property
    def unfinished_archive(self) -> str:
        """Return the name of a term whose archiving was stopped, if this folder holds it or is it."""
        for folder in (self.root, *self.folder("archive").glob(f"*{UNFINISHED}")):
            if folder.suffix == UNFINISHED and folder.parent.name == "archive":
                return folder.stem
        return ""

    def folder(self, step: str, *below: str) -> Path:
        """Return a path under one of the course's folders, such as `source`, wherever the settings put it."""
        return self.root.joinpath(self._nbgrader.get(f"{step}_directory", step), *below)

    @property
    def private_folders(self) -> list[Path]:
        """Return the folders that students' code must never read."""
        return [self.root, *map(self.folder, _PRIVATE)]

    @property
    def relocations(self) -> list[str]:
        """Return the names of nbgrader's settings that move something from its usual place."""
        return [name for name in self._nbgrader if name.endswith("_directory") or name in ("db_url", "root")]

    @property
    def assignments(self) -> list[str]:
        """Return the names of the folders under `source/` that hold a notebook."""
        found = {path.parent.name for path in self.folder("source").glob("*/*.ipynb")}
        return sorted(name for name in found if not name.startswith("."))

    def assignment(self, prefix: str) -> str:
        """Return the assignment of this name, or the only one whose name starts so."""
        names = self.assignments
        prefix = Path(prefix).name.removesuffix(".ipynb")
        found = [prefix] if prefix in names else [name for name in names if name.startswith(prefix)]
        found = found or [name for name in names if name.startswith(f"0{prefix}_")]
        if len(found) != 1:
            problem = "More than one assignment starts with" if found else "No assignment starts with"
            raise CourseError(f"{problem} {prefix!r}. Choose from: {', '.join(found or names)}.")
        return found[0]

    def master(self, assignment: str) -> Master:
        """Return the assignment's master, which is read only once."""
        if assignment not in self._masters:
            self._masters[assignment] = read_master(self.folder("source", assignment))
        return self._masters[assignment]

    def readable_masters(self) -> list[Master]:
        """Return the masters that can be read. A half-written one must not stop another's grading."""
        masters = []
        for assignment in self.assignments:
            with suppress(CourseError):
                masters.append(self.master(assignment))
        return masters

    def students(self, assignment: str) -> list[str]:
        """Return the ids of all who have a folder for the assignment under `submitted/`."""
        return sorted(path.parent.name for path in self.folder("submitted").glob(f"*/{assignment}/"))

    def handed_in_assignments(self) -> list[str]:
        """Return the assignments that have submissions, or stop if none has."""
        if not (names := [name for name in self.assignments if self.students(name)]):
            raise CourseError(
                "Nothing has been handed in yet. Start with `course grade ASSIGNMENT DOWNLOAD`."
            )
        return names

    def is_team_work(self, assignment: str) -> bool:
        """Whether the settings name the assignment as one that teams hand in."""
        default = Policy().team_assignments  # it names an assignment that this course may lack
        names = [name if name in default else self.assignment(name) for name in self.policy.team_assignments]
        return assignment in names

    def moment(self, text: str) -> datetime:
        """Read a time from the settings, and return it in UTC. A date alone means the end of that day."""
        try:
            time = datetime.fromisoformat(text if len(text) > len("2000-01-31") else f"{text} 23:59:59")
        except (ValueError, TypeError):
            raise CourseError(f'{CONFIG}: write the time {text!r} as in "2027-01-31 23:59".') from None
        return time.replace(tzinfo=time.tzinfo or self.timezone).astimezone(UTC)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Wait until no other command is writing. A killed process leaves no lock behind."""
        with self._lock:
            yield


def _timezone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CourseError(f"{CONFIG}: c.Course.timezone should be a name such as Europe/London.") from None


def load_config(root: Path) -> Config:
    """Run the folder's `nbgrader_config.py`, and return its settings."""
    if not (root / CONFIG).is_file():
        if above := next((folder for folder in root.parents if (folder / CONFIG).is_file()), None):
            raise CourseError(f"Run this in the course folder itself: {above}")
        raise CourseError(
            f"There is no {CONFIG} here. Go to the course folder, or make one with `course init`."
        )
    try:
        return PyFileConfigLoader(CONFIG, str(root)).load_config()
    except Exception as error:
        raise CourseError(f"{CONFIG}: {type(error).__name__}: {error}") from error
