"""Give a clone back the masters and keys that a `git pull` replaced in mid-term."""

import json
import subprocess
from collections.abc import Iterator
from itertools import count
from pathlib import Path

from ..course import drawn_numbers
from ..course.folder import Course
from ..course.master import Master, key_file
from ..course.storage import VERSION, VERSION_FILE
from ..gradebook.reading import stored
from .editor import Editor
from .version_2 import PACKAGED_KEYS


def bring_back_term(course: Course, editor: Editor) -> None:
    """If work has been handed in, put back each file of the lesson that the pull changed."""
    if not any(map(course.students, course.assignments)):
        return
    if not (before := _commit_before_the_pull(course.root)):
        return
    stashes = list(_stashes_on(course.root, before))
    for master in course.readable_masters():
        graded = _points_as_graded(course, master)
        # To pull, the instructor may have stashed their edits. The grades show whether those were in use.
        in_use = (each for each in stashes if _has_points(_file_at(course.root, each, master.path), graded))
        _bring_back(course.root, master, next(in_use, before), graded, editor)


def _bring_back(root: Path, master: Master, revision: str, graded: dict[str, float], editor: Editor) -> None:
    """Restore one assignment's files, unless they carry edits since the pull and still fit the grades."""
    replaced, is_edited = {}, False
    for path in (key_file(master), master.path.with_name(drawn_numbers.FILE), master.path):
        old, pulled = _file_at(root, revision, path), _file_at(root, "HEAD", path)
        if old is not None and old != pulled:
            replaced[path] = old
            is_edited |= path.is_file() and path.read_bytes() not in (old, pulled)
    if is_edited and _has_points(master.path.read_bytes(), graded):
        return
    for path, content in replaced.items():
        editor.write(path, content)


def _points_as_graded(course: Course, master: Master) -> dict[str, float]:
    """Return each graded cell's points in the last record of the gradebook. Empty if there is none."""
    with stored(course, master.assignment) as rows:
        records = [record for record in rows.records().values() if record.items and not record.problem]
    return {item.id: item.max_score for item in records[-1].items} if records else {}


def _has_points(notebook: bytes | None, graded: dict[str, float]) -> bool:
    """Whether this is a master whose cells have the points that work was graded out of."""
    try:
        marks = [cell["metadata"].get("nbgrader", {}) for cell in json.loads(notebook or b"")["cells"]]
    except ValueError:
        return False
    points = {each["grade_id"]: each["points"] for each in marks if each.get("grade") or each.get("task")}
    return not graded or points == graded


def _commit_before_the_pull(root: Path) -> str:
    """Return the last commit checked out here that held older tools. Empty if this is no such clone."""
    for back in count():
        commit = (_git(root, "rev-parse", "--verify", f"HEAD@{{{back}}}") or b"").decode().strip()
        if not commit:
            break
        has_tools = _git(root, "show", f"{commit}:./course_utils/cli.py") is not None
        if has_tools and int(_git(root, "show", f"{commit}:./{VERSION_FILE}") or 0) < VERSION:
            return commit
    return ""


def _stashes_on(root: Path, commit: str) -> Iterator[str]:
    """Yield the stashes that were made on this commit, the newest first."""
    for line in (_git(root, "stash", "list", "--format=%H %P") or b"").decode().splitlines():
        stash, parent, *_ = line.split()
        if parent == commit:
            yield stash


def _file_at(root: Path, revision: str, path: Path) -> bytes | None:
    """Return a file of the lesson as git has it. Before version 3 a key could be inside the package."""
    if not path.is_relative_to(root):
        return None
    content = _git(root, "show", f"{revision}:./{path.relative_to(root).as_posix()}")
    if content is None and path.suffix == ".py":
        return _git(root, "show", f"{revision}:./{PACKAGED_KEYS}/{path.name}")
    return content


def _git(root: Path, *words: str) -> bytes | None:
    """Return what git prints, or None if it fails, as it does outside a repository."""
    try:
        done = subprocess.run(["git", *words], cwd=root, capture_output=True, check=False)
    except FileNotFoundError:
        return None
    return None if done.returncode else done.stdout
