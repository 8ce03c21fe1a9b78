"""Read a cell's code without running it: its statements, and the names that each binds and needs."""

import ast
import re
import sys
import threading
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

MAX_CELL_CHARACTERS = 200_000
MAX_MAGICS = 30  # IPython reads the whole cell again for each
_MAGIC = re.compile(r"(?m)^[ \t]*[%!?,;/]|=[ \t]*[%!]|\?[ \t]*$")
# Colab's Python lets an f-string hold its own kind of quote; 3.11 does not.
_NEWER_PRINT = re.compile(r"""(?m)^([ \t]*)(?=.{,300}\)(?: +#.*)?$)print\(.{,40}?\bf(["']).*\{[^{}\n]*\2.*""")
_EVALUATED_FIRST = {"generators": 0, "iter": 1, "value": 1}
_MUTATOR = re.compile(
    r"fit.*|partial_fit|set_.*|append|extend|insert|sort|reverse|update|pop|remove|clear|add|seed"
)
_READS_ANY_NAME = re.compile(r"globals|locals|vars|eval|exec|Out|_{1,3}|_\d+")
_CERTAIN = (ast.Assign, ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom)
_PARSING = threading.Lock()  # on Python 3.11, two threads in `ast.parse` can raise SystemError
_SCOPES = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Statement:
    """One top-level statement of a cell, and what it does to the notebook's names."""

    text: str  # without comments or layout
    binds: frozenset[str]  # or changes in place
    changes: frozenset[str]  # only in place
    replaces: frozenset[str]  # for certain, so that nothing of an earlier value is left
    needs: frozenset[str]  # when it runs
    needs_later: frozenset[str]  # when a function that it defines is called
    is_import: bool
    is_unfinished: bool  # it holds the dots, or nbgrader's stub
    may_never_end: bool  # it holds a `while`
    checks: frozenset[str]  # the exercises that it names in calls of `check`

    @property
    def may_need_anything(self) -> bool:
        """Whether it can read a name without naming it, as `globals()` and `Out[3]` do."""
        return any(map(_READS_ANY_NAME.fullmatch, self.needs | self.needs_later))


@dataclass(frozen=True)
class Code:
    """A cell as plain Python and as statements, or else why it cannot be read."""

    python: str = ""
    statements: tuple[Statement, ...] = ()
    error: str = ""  # why it cannot run at all
    beyond_grader: bool = False  # the error is ours: it may well run for the student


def read_code(source: str) -> Code:
    """Read a cell into its statements."""
    if len(source) > MAX_CELL_CHARACTERS:
        return Code(error=f"The cell is longer than {MAX_CELL_CHARACTERS:,} characters.", beyond_grader=True)
    return _read_short(source) if len(source) < 5000 else _read(source)


def syntax_tree(source: str) -> ast.Module | None:
    """Parse a cell or a module, which may hold IPython's magics. Return None if Python cannot read it."""
    try:
        return _parse_cell(source)[1]
    except (SyntaxError, ValueError):
        return None


def imports_in(tree: ast.AST, package: Sequence[str] = ()) -> Iterator[tuple[list[str], str]]:
    """Yield what each import brings and the name that it binds: `from a import b as c` gives `[a, b], c`.

    `package` is where a relative import starts from.
    """
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name.split("."), _bound_by(alias)) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            above = list(package[: len(package) - node.level + 1]) if node.level else []
            module = above + (node.module.split(".") if node.module else [])
            yield from (([*module, alias.name], _bound_by(alias)) for alias in node.names)


def _bound_by(alias: ast.alias) -> str:
    return (alias.asname or alias.name).partition(".")[0]


def _read(source: str) -> Code:
    try:
        python, tree = _parse_cell(source)
        return Code(python, tuple(map(_statement, tree.body)))
    except SyntaxError as error:
        # Colab's Python reads f-strings that 3.11 cannot.
        newer = (sys.version_info < (3, 12) and "f-string" in error.msg) or _has_too_many_magics(source)
        return Code("", (), f"Python cannot read line {error.lineno} of the cell: {error.msg}.", newer)
    except (ValueError, RecursionError, MemoryError, RuntimeError):
        return Code(error="Python cannot read the cell.")


_read_short = lru_cache(maxsize=2048)(_read)  # most cells are the same in every submission
warnings.filterwarnings("ignore", module="<student cell>")


def _parse_cell(source: str) -> tuple[str, ast.Module]:
    """Return the cell as plain Python, and its syntax tree."""
    try:
        return source, _parse(source)
    except SyntaxError:
        python = _without_magics(source)
        return python, _parse(python)


def _parse(source: str) -> ast.Module:
    with _PARSING:
        return ast.parse(source, "<student cell>")


def _without_magics(source: str) -> str:
    """Turn IPython's syntax into Python: `%time x = 1` gives `x = 1`, and `!pip install x` gives `pass`."""
    from IPython.core.inputtransformer2 import TransformerManager

    first = r"\A((?:\s*#.*\n)*\s*)"
    source = re.sub(
        rf"{first}%%capture\b.*? (\w+)[ \t]*(?=\n)", r"\1\2 = get_ipython().getoutput('')", source
    )
    source = re.sub(rf"{first}%%(?:time|capture)\b.*", r"\1", source)
    source = re.sub(r"(?m)^([ \t]*)%time[ \t]+", r"\1", source)
    source = re.sub(
        r"(?m)^([ \t]*)(?:!(?!.*mkdir)|%?(?:pip3?|conda) +install\b)[^=\n].*(?<!\\)$", r"\1pass", source
    )
    source = _NEWER_PRINT.sub(r"\1pass", source)
    try:
        _parse(source)
    except SyntaxError:
        if not _has_too_many_magics(source):
            return str(TransformerManager().transform_cell(source))
    return source


def _has_too_many_magics(source: str) -> bool:
    return len(_MAGIC.findall(source)) > (MAX_MAGICS if len(source) < 20_000 else 0)


def _statement(node: ast.stmt) -> Statement:
    names = _Names()
    names.visit(node)
    within = list(ast.walk(node))
    unfinished = any(
        (isinstance(inner, ast.Constant) and inner.value is ...)
        or (isinstance(inner, ast.Name) and inner.id == "NotImplementedError")
        for inner in within
    )
    return Statement(
        text=ast.unparse(node),
        binds=frozenset(names.bound | names.changed),
        changes=frozenset(names.changed - names.bound),
        replaces=frozenset(names.bound if isinstance(node, _CERTAIN) else ()),
        needs=frozenset(names.needs),
        needs_later=frozenset(names.needs_later),
        is_import=isinstance(node, (ast.Import, ast.ImportFrom)),
        is_unfinished=unfinished,
        may_never_end=any(isinstance(inner, ast.While) for inner in within),
        checks=frozenset(filter(None, map(_exercise_checked, within))),
    )


def _exercise_checked(node: ast.AST) -> str:
    """Return the exercise that the node names, if it is a call of `check` or `grade`."""
    match node:
        case ast.Call(func=ast.Name("check" | "grade"), args=[ast.Constant(str(exercise)), *_]):
            return exercise
    return ""


class _Names(ast.NodeVisitor):
    """Visits one scope in the order of evaluation, so that a name bound first is not also needed."""

    def __init__(self) -> None:
        self.bound: set[str] = set()
        self.changed: set[str] = set()
        self.needs: set[str] = set()
        self.needs_later: set[str] = set()

    def generic_visit(self, node: ast.AST) -> None:
        if isinstance(node, (*_SCOPES, *_COMPREHENSIONS)):
            self._nested(node)
            return
        if isinstance(node, (ast.Attribute, ast.Subscript)) and not isinstance(node.ctx, ast.Load):
            self._change(node)
        self._children(node)

    def _children(self, node: ast.AST) -> None:
        for _, value in sorted(ast.iter_fields(node), key=lambda item: _EVALUATED_FIRST.get(item[0], 2)):
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    self.visit(child)

    def _nested(self, node: ast.AST) -> None:
        """Visit a function, class or comprehension, whose own names are not the notebook's."""
        inner = _Names()
        inner._children(node)
        is_function = isinstance(node, _SCOPES) and not isinstance(node, ast.ClassDef)
        (self.needs_later if is_function else self.needs).update(inner.needs - self.bound)
        self.needs_later |= inner.needs_later - inner.bound
        if name := getattr(node, "name", None):
            self.bound.add(name)

    def _change(self, node: ast.AST) -> None:
        """Note the name whose value is changed in place, as `a` is by `a.b[0] = 1`."""
        while isinstance(node, (ast.Attribute, ast.Subscript)):
            node = node.value
        if isinstance(node, ast.Name):
            self.changed.add(node.id)

    def visit_Name(self, node: ast.Name) -> None:
        if not isinstance(node.ctx, ast.Load):
            self.bound.add(node.id)
        elif node.id not in self.bound:
            self.needs.add(node.id)

    def visit_Constant(self, node: ast.Constant) -> None:
        if isinstance(node.value, str):  # pandas reads `limit` for `df.query("x < @limit")`
            self.needs.update(set(re.findall(r"(?<!\w)@(\w+)", node.value)) - self.bound)

    def visit_arg(self, node: ast.arg) -> None:
        self.bound.add(node.arg)

    def visit_arguments(self, node: ast.arguments) -> None:
        for default in filter(None, [*node.defaults, *node.kw_defaults]):  # `k=k` needs the outer k
            self.visit(default)
        self._children(node)

    def visit_alias(self, node: ast.alias) -> None:
        self.bound.add(_bound_by(node))

    def visit_Global(self, node: ast.Global) -> None:
        self.needs.update(node.names)

    def visit_AugAssign(self, node: ast.AugAssign) -> None:
        if isinstance(node.target, ast.Name):
            self.visit_Name(ast.Name(node.target.id, ast.Load()))
        self._children(node)

    def visit_Call(self, node: ast.Call) -> None:
        in_place = any(keyword.arg == "inplace" for keyword in node.keywords)
        if isinstance(node.func, ast.Attribute) and (in_place or _MUTATOR.fullmatch(node.func.attr)):
            self._change(node.func)
        self._children(node)
