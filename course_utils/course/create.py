"""Start a course folder from the package."""

import shutil
from pathlib import Path

from .errors import CourseError
from .folder import CONFIG
from .paths import PACKAGE, TEMPLATE

GITIGNORE = """\
# Real students' work and grades never go into git.
/submitted/
/originals/
/autograded/
/feedback/
/reports/
/demo/
gradebook.db*
.course.lock
*.zip
/*.csv
/*.xlsx
.ipynb_checkpoints/
__pycache__/
.venv/
Classified Data
"""


def init_course(folder: Path) -> None:
    taken = [name for name in (CONFIG, "source", "exercises") if (folder / name).exists()]
    if taken:
        raise CourseError(f"{folder} already has {taken[0]}. Choose a new folder; nothing was changed.")
    (folder / "exercises").mkdir(parents=True)
    for master in sorted(TEMPLATE.glob("source/*/*.ipynb")):
        (folder / "source" / master.parent.name).mkdir(parents=True)
        shutil.copyfile(master, folder / master.relative_to(TEMPLATE))
    for key in PACKAGE.glob("exercises/[0-9]*.py"):
        shutil.copyfile(key, folder / "exercises" / key.name)
    shutil.copyfile(TEMPLATE / CONFIG, folder / CONFIG)
    with (folder / ".gitignore").open("a") as file:
        file.write(f"\n{GITIGNORE}" if file.tell() else GITIGNORE)
