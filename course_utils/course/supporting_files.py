"""Which files a master or a key needs, and who gets them.

What is in `helpers/` goes to students with any notebook that imports it. What is in `exercises/` never does.
"""

import ast
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from importlib.machinery import ModuleSpec
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path

from .master import Master, Role
from .paths import PACKAGE
from .released_text import released_source

OWN_PACKAGES = ("helpers", "exercises")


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


def make_importable(root: Path) -> None:
    """Afresh each time, so that an edit is seen. The rest of the course folder stays off Python's path."""
    for name in OWN_PACKAGES:
        if not (folder := root / name).is_dir():
            continue
        for loaded in [module for module in sys.modules if module.partition(".")[0] == name]:
            del sys.modules[loaded]
        sys.path_importer_cache.pop(str(folder), None)
        start = folder / "__init__.py"
        spec = (start.is_file() and spec_from_file_location(name, start)) or ModuleSpec(name, None)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = module_from_spec(spec)
        if spec.loader:
            spec.loader.exec_module(sys.modules[name])


def files_needed(sources: Iterable[str], root: Path, follow: Callable[[str], bool]) -> dict[str, Path]:
    """The modules of ours or the course's that `sources` import, and the files that those name in quotes.

    They are listed as `helpers/plots.py`. The needs of those that `follow` accepts are listed too.
    """
    found: dict[str, Path] = {}
    wanted = [module for source in sources for module in _imports(source, ())]
    while wanted:
        for name, path in _files_of(wanted.pop(), root):
            if name not in found:
                found[name] = path
                if follow(name):
                    text, folder = path.read_text("utf-8", errors="replace"), tuple(name.split("/")[:-1])
                    wanted += _imports(text, folder)
                    found |= {"/".join([*folder, file.name]): file for file in _named_beside(path, text)}
    return dict(sorted(found.items()))


@lru_cache(maxsize=512)
def _imports(source: str, package: tuple[str, ...]) -> list[list[str]]:
    """`from a.b import c` gives `["a", "b", "c"]`, whether `c` is a module or a name in one."""
    try:
        tree = ast.parse(re.sub(r"(?m)^([ \t]*)(?:\w+ *= *)?[%!](?!=| ).*", r"\1pass", source))
    except (SyntaxError, ValueError):  # running it will say what is wrong
        return []
    found: list[list[str]] = []
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            found += (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = list(package[: len(package) - node.level + 1]) if node.level else []
            module = above + (node.module.split(".") if node.module else [])
            found += ([*module, alias.name] for alias in node.names)
    return found


def _files_of(module: list[str], root: Path) -> Iterator[tuple[str, Path]]:
    """A module's file, and those of the packages above it."""
    home = {PACKAGE.name: PACKAGE.parent, **dict.fromkeys(OWN_PACKAGES, root)}.get(module[0])
    for depth in range(1, len(module) + 1):
        for ending in ("/__init__.py", ".py")[: min(depth, 2)]:
            name = "/".join(module[:depth]) + ending
            if home and (home / name).is_file():
                yield name, home / name


def _named_beside(module: Path, text: str) -> list[Path]:
    """`asset("style.css")` needs `style.css`, if that lies beside the module."""
    names = re.findall(r"""["']([\w-]+\.\w{1,8})["']""", text)
    return [path for name in names if (path := module.with_name(name)).suffix != ".py" and path.is_file()]
