"""Where masters and answer keys lie, in a checkout, an installed package or a course folder."""

from pathlib import Path

from .errors import CourseError

PACKAGE = Path(__file__).resolve().parents[1]
# A wheel carries the masters and the settings inside the package; a checkout has them beside it.
TEMPLATE = PACKAGE / "template" if (PACKAGE / "template").is_dir() else PACKAGE.parent
CONFIG = "nbgrader_config.py"


def key_beside(master: Path) -> Path:
    """Return the path of a master's key, in the course folder's `exercises/`."""
    return master.parents[2] / "exercises" / f"{master.parent.name}.py"


def course_above(folder: Path) -> Path:
    """A kernel runs in `source/...` or `autograded/...`, somewhere below the course folder."""
    return next((root for root in (folder, *folder.parents) if (root / "source").is_dir()), TEMPLATE)


def master_folder_above(folder: Path, assignment: str) -> Path:
    for root in (folder, *folder.parents, TEMPLATE):
        if (root / "source" / assignment).is_dir():
            return root / "source" / assignment
    raise CourseError(f"There is no source/{assignment} in or above {folder}.")


def is_clone(folder: Path) -> bool:
    return (folder / PACKAGE.name).is_dir()


def manual_files() -> dict[Path, Path]:
    """By their places in the manual."""
    docs = TEMPLATE / "docs"
    return {path.relative_to(docs): path for path in [*docs.glob("*.md"), *docs.glob("images/*.png")]}
