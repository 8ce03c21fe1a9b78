"""Change a folder's masters and keys, keeping a copy of each file as it was."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from datetime import datetime
from itertools import count
from pathlib import Path

from ..course.folder import Course
from ..course.storage import write_whole

# Old and new dotted names below `course_utils`: of modules, or of single names that left their module.
Moves = Mapping[str, str]

_FROM_IMPORT = re.compile(r"(?m)^([ \t]*)from (course_utils[\w.]*) import (\([^)]*\)|[^\n#;]*[\w*])")
_DOTTED = re.compile(r"(?<!from )\bcourse_utils(?:\.\w+)+")


class Editor:
    """Writes the files of one upgrade. What each held before goes into the folder `backup`."""

    def __init__(self, course: Course) -> None:
        self._course = course
        names = (f"{datetime.now():%Y-%m-%d}-{number}" for number in count(1))
        self.backup = next(path for name in names if not (path := course.folder("backups", name)).exists())
        self.changed: list[Path] = []

    def write(self, path: Path, content: bytes) -> None:
        """Write the file if it differs. The first time, copy it into the backup."""
        before = path.read_bytes() if path.is_file() else None
        if before == content:
            return
        if path not in self.changed:
            if before is not None:
                write_whole(self.backup / self._place_in_backup(path), before)
            self.changed.append(path)
        write_whole(path, content)

    def rewrite_module(self, path: Path, change: Callable[[str], str]) -> None:
        """Put a Python file's text through `change`."""
        code = path.read_bytes().decode(errors="surrogateescape")
        self.write(path, change(code).encode(errors="surrogateescape"))

    def write_notebook(self, path: Path, notebook: object) -> None:
        """Write a notebook as Jupyter lays it out. If nothing in it has changed, its bytes stay."""
        if notebook != json.loads(path.read_bytes()):
            self.write(path, (json.dumps(notebook, indent=1, ensure_ascii=False) + "\n").encode())

    def rewrite_all_code(self, change: Callable[[str], str]) -> None:
        """Put each code cell of the masters, each key and each module that they share through `change`."""
        for master in self._course.readable_masters():
            notebook = json.loads(master.path.read_bytes())
            for cell in notebook["cells"]:
                source = "".join(cell["source"])
                if cell["cell_type"] == "code" and (code := change(source)) != source:
                    cell["source"] = code.splitlines(keepends=True)
            self.write_notebook(master.path, notebook)
        root = self._course.root
        for folder in (root / "exercises", root / "helpers", self._course.folder("source")):
            for module in sorted(folder.rglob("*.py")):
                self.rewrite_module(module, change)

    def _place_in_backup(self, path: Path) -> Path:
        root = self._course.root
        return path.relative_to(root) if path.is_relative_to(root) else Path(*path.parts[-3:])


def with_moved_imports(code: str, moves: Moves) -> str:
    """Return the code with its imports of this package pointing to where things have moved."""
    code = _FROM_IMPORT.sub(lambda found: _moved_import(found, moves), code)
    return _DOTTED.sub(lambda found: _moved(found[0], moves), code)


def _moved_import(statement: re.Match[str], moves: Moves) -> str:
    """Rewrite one `from ... import ...`, as several if its names have gone to different modules."""
    indent, module, listed = statement.groups()
    entries = [entry.split() for entry in re.sub(r"#.*|[()]", "", listed).split(",") if entry.strip()]
    homes = defaultdict(list)
    for name, *alias in entries:
        home, _, new = _moved(f"{module}.{name}", moves).rpartition(".")
        called = alias[-1] if alias else name
        homes[home].append(new if new == called else f"{new} as {called}")
    if list(homes.values()) == [[" ".join(entry) for entry in entries]]:
        [home] = homes
        return f"{indent}from {home} import {listed}"  # laid out as it was
    return "\n".join(f"{indent}from {home} import {', '.join(names)}" for home, names in homes.items())


def _moved(dotted: str, moves: Moves) -> str:
    package, *names = dotted.split(".")
    for length in range(len(names), 0, -1):
        if new := moves.get(".".join(names[:length])):
            return ".".join([package, new, *names[length:]])
    return dotted
