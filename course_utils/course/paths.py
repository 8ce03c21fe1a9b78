"""Where the package is, what it copies into a new course folder, and where a notebook's course is."""

from pathlib import Path

from .errors import CourseError

PACKAGE = Path(__file__).resolve().parents[1]
# What `course init` copies. A wheel carries it inside the package; a checkout has it beside the package.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent
CONFIG = "nbgrader_config.py"


def course_above(folder: Path) -> Path:
    """Return the course folder of a kernel that runs below it, as in `source/` or `autograded/`."""
    return next((root for root in (folder, *folder.parents) if (root / "source").is_dir()), TEMPLATE)


def master_folder_above(folder: Path, assignment: str) -> Path:
    """Return the assignment's folder under the nearest `source/` that has one."""
    for root in (folder, *folder.parents, TEMPLATE):
        if (root / "source" / assignment).is_dir():
            return root / "source" / assignment
    raise CourseError(f"There is no source/{assignment} in or above {folder}.")


def manual_files() -> dict[Path, Path]:
    """Return the manual's pages and pictures, by their paths within it."""
    docs = TEMPLATE / "docs"
    return {path.relative_to(docs): path for path in [*docs.glob("*.md"), *docs.glob("images/*.png")]}
