"""Refuse a key that does not fit its master: neither a release nor a grade could be trusted."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from ..course.drawn_numbers import require_released_numbers
from ..course.errors import CourseError
from ..course.master import Role
from .declare import Function
from .key import Key


def require_fit(key: Key) -> None:
    refuse(key, _mismatches(key))
    if key.own:
        require_released_numbers(key.master, key.edition)


def refuse(key: Key, problems: Iterable[str]) -> None:
    if text := " ".join(dict.fromkeys(problems)):
        raise CourseError(f"{key.master.assignment}: {text}")


def _mismatches(key: Key) -> Iterator[str]:
    master = key.master
    if any(re.search(r"^\s*### *(HASHED +)?AUTOTEST", cell.source, re.MULTILINE) for cell in master.cells):
        yield "AUTOTEST lines are not supported; write the asserts out."
    if not master.has_key:
        return
    essays = {cell.id for cell in master.cells if cell.role is Role.WRITTEN}
    for name in sorted((master.tests.keys() - key.exercises.keys()) | (essays - key.written.keys())):
        yield f"{name} is in the master but is not declared in the key."
    for name in sorted((key.exercises.keys() - master.tests.keys()) | (key.written.keys() - essays)):
        yield f"{name} has no graded cell in the master. To drop it, delete all its cells."
    tested = [cell.graded_call[0] for cell in master.cells if cell.graded_call]
    for names in (tested, [item.id for item in key.declarations], master.answer_names):
        yield from (
            f"{name} is used twice; rename one." for name, count in Counter(names).items() if count > 1
        )
    for name, cell in master.tests.items():
        if exercise := key.exercises.get(name):
            names = [part.name for part in exercise.parts]
            if cell.graded_call != (name, names):
                yield f'{name}: the key expects grade("{name}", {", ".join(names)}).'
            elif not cell.source.split("END HIDDEN TESTS")[0].rstrip("# \n").endswith(")"):
                yield f"{name}: grade(...) must be the last thing in its cell."
            if cell.points and any(isinstance(part, Function) and not part.hidden for part in exercise.parts):
                yield f"{name}: a function that earns points needs hidden inputs."
