"""A master and its key without what decides no score: comments, hints, rubrics, messages and idle demos."""

import ast
import re
import symtable
from collections.abc import Iterator
from functools import lru_cache

from ..course.master import Master, Role
from ..course.released_text import released_source

# For each declaring word, the arguments that are only ever shown to people: by position and by name.
_SHOWN: dict[str, set[int | str]] = {
    "Exercise": {1, "objective", 3, "hints"},
    "Written": {1, "objective", 2, "rubric"},
    "Criterion": {0, "points", 1, "looks_for", 2, "has", 3, "lacks"},
    "Mistake": {1, "message"},
    "AlsoRight": {1, "note"},
    "Lesson": {"objectives", "error_notes", "libraries"},
}
_MAGIC = re.compile(r"(?m)^([ \t]*(?:\w+ *= *)?)([%!](?!=| ).*)")


def deciding_cells(master: Master) -> Iterator[str]:
    """Last first. A solution is not among them: no student's notebook is run with it."""
    needed: set[str] = set()
    for cell in reversed(master.as_written):
        if cell.role is Role.TEXT:
            continue
        code = cell.source if cell.cell_type == "code" else ""
        defined, read = _names(code)
        if cell.role in (Role.DEMO, Role.OWN_DATA) and defined.isdisjoint(needed):
            continue
        needed |= read
        if code and cell.role in (Role.ANSWER, Role.WRITTEN):
            code = released_source(master, cell)
        yield repr((cell.grade_id, cell.role.value, cell.points, cell.locked, without_prose(code)))


@lru_cache(maxsize=1024)
def without_prose(code: str) -> str:
    """`Written("why", 1, ["2 points"])  # new` gives `Written('why')`. What is not Python stays as it is."""
    if not (tree := _parsed(code)):
        return code
    for node in ast.walk(tree):
        match node:
            case ast.Module() | ast.FunctionDef() | ast.ClassDef() if ast.get_docstring(node) is not None:
                del node.body[0]
            case ast.ImportFrom(module="course_utils.exercises"):
                node.names = [each for each in node.names if each.name != "Criterion"]
            case ast.Call(func=ast.Name(id=word)) if word in _SHOWN:
                if not any(isinstance(value, ast.Starred) for value in node.args):
                    node.args = [value for at, value in enumerate(node.args) if at not in _SHOWN[word]]
                node.keywords = [each for each in node.keywords if each.arg not in _SHOWN[word]]
    return ast.unparse(tree)


def _parsed(code: str) -> ast.Module | None:
    for python in (code, _MAGIC.sub(lambda line: f"{line[1]}magic({line[2]!r})", code)):
        try:
            return ast.parse(python)
        except (SyntaxError, ValueError):
            continue
    return None


class _AsGenerators(ast.NodeTransformer):
    """So that all Pythons agree: from 3.12, `symtable` lists a comprehension's names as the cell's."""

    def visit(self, node: ast.AST) -> ast.AST:
        match node := self.generic_visit(node):
            case ast.ListComp() | ast.SetComp():
                return ast.GeneratorExp(node.elt, node.generators)
            case ast.DictComp():
                return ast.GeneratorExp(ast.Tuple([node.key, node.value], ast.Load()), node.generators)
        return node


@lru_cache(maxsize=1024)
def _names(code: str) -> tuple[frozenset[str], frozenset[str]]:
    """The notebook's names that a cell sets, and those that it reads."""
    try:
        scoped = ast.unparse(_AsGenerators().visit(ast.parse(without_prose(code))))
        scopes = [symtable.symtable(scoped, "cell", "exec")]
    except (SyntaxError, ValueError):
        words = frozenset(re.findall(r"\w+", code))
        return words, words
    defined = [s.get_name() for s in scopes[0].get_symbols() if s.is_assigned() or s.is_imported()]
    for scope in scopes:
        scopes += scope.get_children()
    read = [
        s.get_name() for scope in scopes for s in scope.get_symbols() if s.is_referenced() and s.is_global()
    ]
    return frozenset(defined), frozenset(read)
