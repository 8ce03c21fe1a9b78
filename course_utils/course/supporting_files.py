"""Which files a master or a key needs, and who gets them.

What is in `helpers/` goes to students with any notebook that imports it. What is in `exercises/` never does.
"""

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
from .statements import imports_in, syntax_tree

OWN_PACKAGES = ("helpers", "exercises")


def for_students(master: Master) -> dict[str, Path]:
    """Return the files that the students' own notebook names. The set-up cell brings the helpers."""
    return _beside(master, (released_source(master, cell) for cell in master.cells))


def for_grading(master: Master) -> dict[str, Path]:
    """Return the students' files, what hidden tests use, and the data that a solution reads.

    A module that only a solution imports is left out.
    """
    answers = (Role.ANSWER, Role.WRITTEN)
    texts = [released_source(master, cell) if cell.role in answers else cell.source for cell in master.cells]
    data = {name: path for name, path in beside_master(master).items() if path.suffix != ".py"}
    return data | _beside(master, texts) | _helpers(master, texts)


def for_solutions(master: Master) -> dict[str, Path]:
    """Return all the files that the master needs to run with its solutions."""
    return beside_master(master) | _helpers(master, _all(master))


def beside_master(master: Master) -> dict[str, Path]:
    """Return the files in the master's folder that any of its cells names."""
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
    """Make the course's `helpers` and `exercises` importable, afresh so that an edit is seen.

    The rest of the course folder stays off Python's path.
    """
    for name in OWN_PACKAGES:
        if not (folder := root / name).is_dir():
            continue
        for loaded in [module for module in sys.modules if module.partition(".")[0] == name]:
            del sys.modules[loaded]
        sys.path_importer_cache.pop(str(folder), None)
        start = folder / "__init__.py"
        spec = spec_from_file_location(name, start) if start.is_file() else None
        spec = spec or ModuleSpec(name, None)
        spec.submodule_search_locations = [str(folder)]
        sys.modules[name] = module_from_spec(spec)
        if spec.loader:
            spec.loader.exec_module(sys.modules[name])


def files_needed(sources: Iterable[str], root: Path, follow: Callable[[str], bool]) -> dict[str, Path]:
    """Return our and the course's modules that `sources` import, and the files that those name.

    The keys are like `helpers/plots.py`. A module's own needs are added if `follow` accepts its key.
    """
    found: dict[str, Path] = {}
    wanted = [module for source in sources for module in _imports(source, ())]
    while wanted:
        for name, path in _files_of(wanted.pop(), root):
            if name not in found:
                found[name] = path
                if follow(name):
                    text = path.read_text("utf-8", errors="replace")
                    folder = tuple(name.split("/")[:-1])
                    wanted += _imports(text, folder)
                    found |= {"/".join([*folder, file.name]): file for file in _named_beside(path, text)}
    return dict(sorted(found.items()))


@lru_cache(maxsize=512)
def _imports(source: str, package: tuple[str, ...]) -> list[list[str]]:
    """Return what the code imports: `["a", "b", "c"]`, whether `c` is a module or a name in one."""
    tree = syntax_tree(source)  # if it cannot be read, running it will say why
    return [module for module, _ in imports_in(tree, package)] if tree else []


def _files_of(module: list[str], root: Path) -> Iterator[tuple[str, Path]]:
    """Yield a module's file, and those of the packages above it."""
    home = {PACKAGE.name: PACKAGE.parent, **dict.fromkeys(OWN_PACKAGES, root)}.get(module[0])
    if home is None:
        return
    places = ["/".join(module[:depth]) for depth in range(1, len(module) + 1)]
    names = [f"{place}/__init__.py" for place in places] + [f"{place}.py" for place in places[1:]]
    yield from ((name, home / name) for name in names if (home / name).is_file())


def _named_beside(module: Path, text: str) -> list[Path]:
    """Return the files beside a module that it names in quotes, as in `asset("style.css")`."""
    names = re.findall(r"""["']([\w-]+\.\w{1,8})["']""", text)
    return [path for name in names if (path := module.with_name(name)).suffix != ".py" and path.is_file()]
