"""Import a library when it is first used. Much of what a notebook or a library imports never is.

`importlib.util.LazyLoader` will not do, as it takes a second `import` of the name for a use.
"""

import builtins
import pkgutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from importlib.util import resolve_name
from types import ModuleType
from typing import Any

_postponed: set[str] = set()
_promised: set[str] = set()  # after `import a.b`, `a.b` must work, even when the block has ended
_hooks: dict[str, Callable[[Any], object]] = {}
_import_now = builtins.__import__


class _Later(ModuleType):
    """What an import statement binds in place of a module or function. It is never in `sys.modules`."""

    def __init__(self, name: str) -> None:
        vars(self).update(__name__=name)

    def __getattr__(self, name: str) -> Any:
        inner = f"{self.__name__}.{name}"
        waits = _is_waiting(inner) or (inner in _promised and inner not in sys.modules)
        return _Later(inner) if waits else getattr(_real(self), name)

    def __setattr__(self, name: str, value: Any) -> None:
        setattr(_real(self), name, value)

    def __dir__(self) -> list[str]:
        return dir(_real(self))

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        return _real(self)(*arguments, **options)


@contextmanager
def postponed(names: Iterable[str]) -> Iterator[None]:
    """Meanwhile, `import a.b` and `from a import b` wait if `a.b` is named here."""
    added, before = set(names) - _postponed, builtins.__import__
    _postponed.update(added)
    vars(builtins)["__import__"] = _import
    try:
        yield
    finally:
        vars(builtins)["__import__"] = before
        _postponed.difference_update(added)


def when_loaded(name: str, hook: Callable[[Any], object]) -> None:
    """Give `hook` the module at its first use; or now, if it is not postponed."""
    _hooks[name] = hook
    _import(name)


def _import(name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0) -> Any:
    package = level and globals and globals.get("__package__")
    whole = resolve_name("." * level + name, package) if package else "." * level + name
    if not fromlist and _is_waiting(whole):
        _promised.add(whole)
        return _Later(whole.partition(".")[0])
    needed = [each for each in fromlist or () if not _is_waiting(f"{whole}.{each}")]
    if needed or not fromlist:
        module = _import_now(name, globals, locals, needed, level)
        _run_hooks()
    return module if len(needed) == len(fromlist or ()) else _Later(whole)


def _is_waiting(name: str) -> bool:
    if name not in _postponed or name in sys.modules:
        return False
    package, _, last = name.rpartition(".")
    return last not in getattr(sys.modules.get(package), "__dict__", ())


def _real(later: _Later) -> Any:
    found = sys.modules.get(later.__name__) or pkgutil.resolve_name(later.__name__)
    _run_hooks()
    return found


def _run_hooks() -> None:
    for name in _hooks.keys() & sys.modules.keys():
        module = sys.modules[name]
        if not getattr(module.__spec__, "_initializing", False) and (hook := _hooks.pop(name, None)):
            hook(module)
