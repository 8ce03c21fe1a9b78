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

from . import version
from .errors import CourseError
from .master import Master, read_master
from .paths import CONFIG
from .settings import Limits, Policy, read_section

GRADEBOOK = "gradebook.db"
UNFINISHED = ".unfinished"  # ends the name of an archive until all of its term is in it


class Course:
    def __init__(
        self, root: Path, config: Config | None = None, *, to_upgrade: bool = False, to_archive: str = ""
    ) -> None:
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
        for stopped in (self.root, *self.folder("archive").glob(f"*{UNFINISHED}")):
            if (
                stopped.suffix == UNFINISHED
                and stopped.parent.name == "archive"
                and stopped.stem != to_archive
            ):
                raise CourseError(
                    f'A term is partly put aside. Run `course archive "{stopped.stem}"` in the course '
                    "folder to finish it."
                )
        has_gradebook = "db_url" in self._nbgrader or (self.root / GRADEBOOK).exists()
        self.version = version.version_of(self.root, has_gradebook and self.folder("submitted").exists())
        if self.version > version.VERSION:
            raise CourseError("This folder belongs to a newer release of the course tools. Install that one.")
        if self.version < version.VERSION and not to_upgrade:
            raise CourseError(
                "This folder is from an earlier release. Run `course upgrade`; grades are kept."
            )

    def folder(self, step: str, *below: str) -> Path:
        """`step` is one of nbgrader's folders, such as source, or originals, reports, backups or archive."""
        return self.root.joinpath(self._nbgrader.get(f"{step}_directory", step), *below)

    @property
    def private_folders(self) -> list[Path]:
        """What students' code must never read, wherever the settings have put it."""
        steps = (
            "source",
            "submitted",
            "autograded",
            "feedback",
            "originals",
            "reports",
            "backups",
            "archive",
        )
        return [self.root, *map(self.folder, steps)]

    @property
    def relocations(self) -> list[str]:
        """Those of nbgrader's settings that put something in another place than the usual one."""
        return [name for name in self._nbgrader if name.endswith("_directory") or name in ("db_url", "root")]

    @property
    def assignments(self) -> list[str]:
        found = {path.parent.name for path in self.folder("source").glob("*/*.ipynb")}
        return sorted(name for name in found if not name.startswith("."))

    def assignment(self, prefix: str) -> str:
        """The assignment of this name, or the only one that starts so."""
        names = self.assignments
        prefix = Path(prefix).name.removesuffix(".ipynb")
        found = [prefix] if prefix in names else [name for name in names if name.startswith(prefix)]
        found = found or [name for name in names if name.startswith(f"0{prefix}_")]
        if len(found) != 1:
            problem = "More than one assignment starts with" if found else "No assignment starts with"
            raise CourseError(f"{problem} {prefix!r}. Choose from: {', '.join(found or names)}.")
        return found[0]

    def master(self, assignment: str) -> Master:
        if assignment not in self._masters:
            self._masters[assignment] = read_master(self.folder("source", assignment))
        return self._masters[assignment]

    def readable_masters(self) -> list[Master]:
        """A master that is half written must not stop the grading of another."""
        masters = []
        for assignment in self.assignments:
            with suppress(CourseError):
                masters.append(self.master(assignment))
        return masters

    def students(self, assignment: str) -> list[str]:
        """The ids of all who have a folder for the assignment under `submitted/`."""
        return sorted(path.parent.name for path in self.folder("submitted").glob(f"*/{assignment}/"))

    def handed_in_assignments(self) -> list[str]:
        if not (names := [name for name in self.assignments if self.students(name)]):
            raise CourseError(
                "Nothing has been handed in yet. Start with `course grade ASSIGNMENT DOWNLOAD`."
            )
        return names

    def is_team_work(self, assignment: str) -> bool:
        default = Policy().team_assignments  # it names an assignment that this course may lack
        names = [name if name in default else self.assignment(name) for name in self.policy.team_assignments]
        return assignment in names

    def moment(self, text: str) -> datetime:
        """A time from the settings, in UTC. A date alone means the end of that day."""
        try:
            time = datetime.fromisoformat(text if len(text) > len("2000-01-31") else f"{text} 23:59:59")
        except (ValueError, TypeError):
            raise CourseError(f'{CONFIG}: write the time {text!r} as in "2027-01-31 23:59".') from None
        return time.replace(tzinfo=time.tzinfo or self.timezone).astimezone(UTC)

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Commands that write take turns. The lock goes with its process, so a kill leaves none behind."""
        with self._lock:
            if self.version == version.VERSION and not (self.root / version.FILE).exists():
                version.record_version(self.root)
            yield


def _timezone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise CourseError(f"{CONFIG}: c.Course.timezone should be a name such as Europe/London.") from None


def load_config(root: Path) -> Config:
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
