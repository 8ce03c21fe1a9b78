"""Who gets which of the files that a master uses: those beside it, and modules under `helpers/`."""

from collections.abc import Iterable
from pathlib import Path

from .master import Master, Role
from .own_code import files_needed
from .released_text import released_source


def for_students(master: Master) -> dict[str, Path]:
    """Only what their own notebook names. The set-up cell brings the helpers."""
    return _beside(master, (released_source(master, cell) for cell in master.cells))


def for_grading(master: Master) -> dict[str, Path]:
    """Also what hidden tests use, and data that a solution reads; but no module that only it imports."""
    answers = (Role.ANSWER, Role.WRITTEN)
    texts = [released_source(master, cell) if cell.role in answers else cell.source for cell in master.cells]
    data = {name: path for name, path in beside_master(master).items() if path.suffix != ".py"}
    return data | _beside(master, texts) | _helpers(master, texts)


def for_solutions(master: Master) -> dict[str, Path]:
    return beside_master(master) | _helpers(master, _all(master))


def beside_master(master: Master) -> dict[str, Path]:
    return _beside(master, _all(master))


def _all(master: Master) -> list[str]:
    return [cell.source for cell in master.cells]


def _beside(master: Master, texts: Iterable[str]) -> dict[str, Path]:
    paths = master.files_named_in("\n".join(texts))
    return {path.relative_to(master.path.parent).as_posix(): path for path in paths}


def _helpers(master: Master, texts: list[str]) -> dict[str, Path]:
    def is_helper(name: str) -> bool:
        return name.startswith("helpers/")

    code = [text for text in texts if "helpers" in text]
    return {
        name: path
        for name, path in files_needed(code, master.course_root, is_helper).items()
        if is_helper(name)
    }
