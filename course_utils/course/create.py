"""Start a course folder, or an assignment in one."""

import re
from pathlib import Path

from .container import add_container, holds_the_tools
from .drawn_numbers import FILE as DRAWN
from .errors import CourseError
from .folder import Course
from .paths import CONFIG, PACKAGE, TEMPLATE, manual_files
from .storage import record_version, write_if_changed, write_whole

MANUAL = "course-manual"
GITIGNORE = """\
# Real students' work and grades never go into git.
/submitted/
/originals/
/autograded/
/feedback/
/reports/
/marking/
*.marking.html
*.marks*.json
/demo/
gradebook.db*
.course.lock
.*.part*
/backups/
/archive/
*.zip
/*.csv
/*.xlsx
.ipynb_checkpoints/
__pycache__/
.venv/
"""


def init_course(folder: Path) -> None:
    """Make a course folder with the packaged masters, their keys and the settings."""
    taken = [name for name in (CONFIG, "source", "exercises") if (folder / name).exists()]
    if taken:
        raise CourseError(f"{folder} already has {taken[0]}. Choose a new folder; nothing was changed.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, original in {**packaged_lesson(), CONFIG: TEMPLATE / CONFIG}.items():
        write_whole(folder / name, original.read_bytes())
    take_drawn_numbers(folder)
    add_what_comes_with_the_tools(folder)
    record_version(folder)


def add_what_comes_with_the_tools(folder: Path) -> None:
    """Add or renew the container, the manual and the lines of `.gitignore`."""
    if holds_the_tools(folder):
        return
    _ignore_in_git(folder)
    add_container(folder)
    for place, path in manual_files().items():
        write_if_changed(folder / MANUAL / place, path.read_bytes())


def take_drawn_numbers(folder: Path) -> None:
    """Copy the packaged own numbers where the folder has none, as drawing and vetting them is slow."""
    for drawn in TEMPLATE.glob(f"source/*/{DRAWN}"):
        if not (path := folder / drawn.relative_to(TEMPLATE)).exists():
            write_whole(path, drawn.read_bytes())


def packaged_lesson() -> dict[str, Path]:
    """Return the masters and keys that come with the package, by their paths in a course folder."""
    files = {}
    for key in sorted(TEMPLATE.glob("exercises/[0-9]*.py")):
        for master in TEMPLATE.glob(f"source/{key.stem}/*.ipynb"):
            files[master.relative_to(TEMPLATE).as_posix()] = master
            files[f"exercises/{key.name}"] = key
    return files


def _ignore_in_git(folder: Path) -> None:
    """Add the lines that `.gitignore` lacks."""
    path = folder / ".gitignore"
    present = path.read_bytes() if path.is_file() else b""
    if missing := [line for line in GITIGNORE.encode().splitlines() if line not in present.splitlines()]:
        write_whole(path, b"\n".join([*filter(None, [present]), *missing, b""]))


def new_assignment(course: Course, name: str) -> tuple[Path, Path]:
    """Write a small master and its key, and return their paths."""
    if not re.fullmatch(r"[A-Za-z0-9][\w-]{0,63}", name, re.ASCII):
        raise CourseError(
            f"{name!r} cannot be a name. Use letters, digits, _ and -, as in 07_decision_trees."
        )
    master, key = course.folder("source", name, f"{name}.ipynb"), course.root / "exercises" / f"{name}.py"
    with course.locked():
        in_use = [*course.folder("source").glob("*/"), *course.root.glob("exercises/*.py")]
        if taken := [path for path in in_use if path.name.removesuffix(".py").lower() == name.lower()]:
            raise CourseError(f"{taken[0]} is there already. Choose another name; nothing was changed.")
        title = re.sub(r"^\d+[_-]", "", name).replace("_", " ").capitalize()
        for path in (key, master):
            starter = (PACKAGE / "exercises" / f"starter{path.suffix}").read_text("utf-8")
            write_whole(path, starter.replace("STARTER_NAME", name).replace("STARTER_TITLE", title))
    return master, key
