"""Decide where a release may be published: anywhere but beside the solutions."""

import glob
import os
import re
import subprocess
from pathlib import Path

from ..course.errors import CourseError
from ..course.folder import Course

_GITHUB = re.compile(
    r"(?:^|[/@.])github\.com(?::\d+)?[/:]([\w.-]+/[\w.-]+?)(?:\.git)?(?:/(?:tree|blob)/(.+?))?/*$", re.I
)
_SIGNS_OF_A_COURSE = ("source", "exercises", "gradebook.db", "nbgrader_config.py")
# The `.gitignore` of each folder of hand-outs, by which such a folder is known too.
HANDOUTS_IGNORE = b"# Written by `course handouts`. Solutions and quizzes never go into git.\n*\n"


def colab_folder(course: Course) -> str:
    """Return `owner/repo/blob/branch` for the Colab badge, or nothing without a publishing address."""
    address = course.policy.publish_url.strip()
    if not address:
        return ""
    if not (found := _GITHUB.search(address)):
        raise CourseError("c.Course.publish_url should be on GitHub, as in https://github.com/owner/repo.")
    if found[1].lower() in _remotes(course.root):
        raise CourseError(
            "c.Course.publish_url is this course's own remote, which holds the solutions. "
            "Make a separate repository, and fill it with `course release --to DIR`."
        )
    return f"{found[1]}/blob/{found[2] or 'main'}"


def require_safe_destination(course: Course, folder: Path) -> None:
    """Raise a CourseError if publishing this folder could expose solutions, quizzes or students' work."""
    folder = folder.resolve()
    private = [path.resolve() for path in course.private_folders if path != course.root]
    if course.root.is_relative_to(folder) or any(folder.is_relative_to(path) for path in private):
        raise CourseError(f"{folder} holds solutions or students' work. Publish to a folder of its own.")
    if any((folder / name).exists() for name in _SIGNS_OF_A_COURSE):
        raise CourseError(
            f"{folder} looks like a course folder, with solutions. Publish to a folder of its own."
        )
    below = (path.parent for path in folder.rglob(".gitignore"))
    for near in [*folder.parents, *below]:
        if holds_handouts(near):
            raise CourseError(
                f"{near} holds solutions or a quiz. Move it, or publish to a folder of its own."
            )


def holds_handouts(folder: Path) -> bool:
    """Whether `course handouts` wrote this folder."""
    ignore = folder / ".gitignore"
    return os.path.isfile(ignore) and ignore.read_bytes().startswith(HANDOUTS_IGNORE.splitlines()[0])


def published_above(course: Course, folder: Path) -> Path | None:
    """Return the folder at or above this one that `release --to` filled or that clones the public one."""
    public = _GITHUB.search(course.policy.publish_url.strip())
    for above in (folder, *folder.parents):
        if course.root.is_relative_to(above):  # nothing is ever published to there
            break
        has_notebook = any(any(above.glob(f"{glob.escape(name)}/*.ipynb")) for name in course.assignments)
        if has_notebook or (public and (above / ".git").exists() and public[1].lower() in _remotes(above)):
            return above
    return None


def _remotes(root: Path) -> set[str]:
    """Return `owner/repo`, in lower case, for each git remote of a folder."""
    try:
        listing = subprocess.run(
            ["git", "remote", "-v"], cwd=root, capture_output=True, text=True, check=False
        )
    except FileNotFoundError:
        return set()
    # Any host will do: an SSH alias for GitHub can have any name.
    return {name.lower() for name in re.findall(r"([\w.-]+/[\w.-]+?)(?:\.git)?/* \(", listing.stdout)}
