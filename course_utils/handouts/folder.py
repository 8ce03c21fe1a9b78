"""Put pages where neither students nor git will get them, and lose no file of the user's."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course
from ..course.storage import write_if_changed
from ..release.publish import HANDOUTS_IGNORE, holds_handouts, published_above

_SEAL = b"\n<!-- course handouts "


def require_private(course: Course, folder: Path) -> None:
    folder = folder.resolve()
    steps = (course.folder(step).resolve() for step in ("release", "feedback", "source"))
    if shared := next(filter(folder.is_relative_to, steps), None) or published_above(course, folder):
        raise CourseError(
            f"Students get files from {shared}, so solutions and quizzes cannot go there. "
            "Choose a folder outside it; nothing was written."
        )


def save(pages: Mapping[Path, str], outdated: list[Path]) -> None:
    """Each page goes into a folder that is ours. One that somebody has edited stops the whole lot."""
    folders = {path.parent for path in pages}
    for folder in folders:
        if not holds_handouts(folder) and folder.exists() and any(folder.iterdir()):
            raise CourseError(f"{folder} holds files of yours. Choose another folder; nothing was written.")
    for path in pages:
        if path.exists() and not _is_as_written(path):
            raise CourseError(f"{path} has been edited, or is yours. Move it away; nothing was written.")
    for folder in folders:
        if not holds_handouts(folder):
            write_if_changed(folder / ".gitignore", HANDOUTS_IGNORE)
    for path, page in pages.items():
        write_if_changed(path, _sealed(page.encode(errors="replace")))
    for path in filter(_is_as_written, outdated):
        path.unlink()


def _sealed(page: bytes) -> bytes:
    return page + _SEAL + hashlib.sha256(page).hexdigest()[:16].encode() + b" -->\n"


def _is_as_written(path: Path) -> bool:
    content = path.read_bytes()
    return content == _sealed(content.rpartition(_SEAL)[0])
