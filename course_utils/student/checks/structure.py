"""Facts about how a wrong function is written. Each is true of the code, whatever the real cause."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import product
from types import FunctionType
from typing import Any

_MOST_FACTS = 2
_START = r"-?[\d.]+(e\+\d+)?|\[\]|\{\}|(list|dict|set|Counter)\(\)|-?(\w+\.)?inf|-?float\('-?inf'\)"
_GROWS = ("append", "extend", "add", "update")
_REDUCES = ("sum", "mean", "std", "var", "min", "max", "median")
_MAKES_NEW = (
    r"(sorted|abs|round|(np|numpy)\.(append|sort|argsort|array|sqrt|abs|delete|concatenate)|math\.sqrt)\(.*"
)

# The name or node that a fact is about, and its words. One subject gets one fact.
Facts = Iterator[tuple[object, str]]


def structure_facts(function: FunctionType) -> list[str]:
    try:
        return facts_in(inspect.getsource(function))[:_MOST_FACTS]
    except (OSError, SyntaxError, TypeError, RecursionError):
        return []


def facts_in(source: str) -> list[str]:
    """Every fact about the `def` in `source`, the most telling first."""
    code = _Code(textwrap.dedent(source))
    if not isinstance(code.tree, ast.FunctionDef):
        return []
    found: dict[object, str] = {}
    for rule in (_lines, _rounds, _never_reset, _stuck_best, _one_branch, _values, _axes, _ranges, _unused):
        for subject, fact in rule(code):
            found.setdefault(subject, fact)
    return list(dict.fromkeys(found.values()))


class _Code:
    def __init__(self, source: str) -> None:
        self.source, self.tree = source, ast.parse(source).body[0]
        self.parent: dict[Any, Any] = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }
        self.loops = _all([self.tree], (ast.For, ast.While))
        self.assigns = [
            (target.id, node)
            for node in _all([self.tree], ast.Assign)
            if isinstance(target := node.targets[0], ast.Name)
        ]

    def quote(self, node: ast.AST) -> str:
        """A loop or an `if` is quoted by its first line."""
        text = ast.get_source_segment(self.source, node) or ""
        text = text.partition("\n")[0] if isinstance(node, (ast.For, ast.While, ast.If)) else text
        return "`" + " ".join(text.replace("`", "'").split()) + "`"

    def names(self, name: str, within: Any = None, use: type = ast.Load) -> list[Any]:
        return [n for n in _all([within or self.tree], ast.Name) if n.id == name and isinstance(n.ctx, use)]

    def reads(self, name: str, within: Any = None) -> list[Any]:
        """Where it is read, other than to add to it."""
        growing = _all(_growth(name, [self.tree]), ast.Name)
        return [node for node in self.names(name, within) if node not in growing]

    def is_read_after(self, name: str, loop: Any) -> bool:
        """With no new value given to it in between."""
        reads = [n.lineno for n in self.reads(name) if n.lineno > loop.end_lineno]
        stores = [self.parent[n] for n in self.names(name, use=ast.Store) if n.lineno > loop.end_lineno]
        stores += [n for n in _all([self.tree], ast.comprehension) if self.names(name, n.target, ast.Store)]
        return bool(reads) and all(getattr(store, "lineno", 0) > min(reads) for store in stores)


def _all(within: Iterable[ast.AST], kind: Any) -> list[Any]:
    return [node for top in within for node in ast.walk(top) if isinstance(node, kind)]


def _fits(pattern: str, node: ast.AST) -> bool:
    return bool(re.fullmatch(pattern, ast.unparse(node)))


def _growth(name: str, within: Iterable[ast.AST]) -> list[Any]:
    """The statements that add to a total, a list or a dictionary."""
    pattern = rf"{name}((\[.*\])? [-+*]= | = {name} [-+*] |\[.*\] = |\.({'|'.join(_GROWS)})\().*"
    return [node for node in _all(within, (ast.AugAssign, ast.Assign, ast.Expr)) if _fits(pattern, node)]


def _always_leaves(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return all(any(map(_always_leaves, branch)) for branch in (node.body, node.orelse))
    return isinstance(node, ast.Return)


def _lines(code: _Code) -> Facts:
    for node in _all([code.tree], ast.Assign):
        if re.match(r"`[^=]*=(\+|- )", line := code.quote(node)) and node in _all(code.loops, ast.Assign):
            text = f"{line} replaces the old value. To add or subtract, the sign comes first: `+=` or `-=`."
            yield ast.unparse(node.targets[0]), text
        if _fits(r"(?!np\.|numpy\.)\w+\.(sort|append|extend|reverse)\(.*\)", node.value):
            yield node, f"{line} stores `None`: that method changes the list, and gives nothing back."
    for node in _all([code.tree], ast.Expr):
        if isinstance(node.value, (ast.BinOp, ast.Compare)) or _fits(_MAKES_NEW, node):
            yield node, f"{code.quote(node)} works out a new value, but nothing stores or returns it."


def _rounds(code: _Code) -> Facts:
    for loop in code.loops:
        head = code.quote(loop)
        if not _all([loop], ast.Continue) and any(map(_always_leaves, loop.body)):
            yield loop, f"The loop {head} always reaches a `return` on its first round, and so has no second."
        if _all([loop], (ast.Break, ast.Return)):
            continue
        for name, node in code.assigns:
            if node not in loop.body or code.reads(name, loop) or not code.is_read_after(name, loop):
                continue
            line, growth = code.quote(node), _growth(name, [loop])
            if growth and _fits(_START, node.value):
                yield name, f"{line} stands inside the loop, so it starts again on every round."
            elif not growth and isinstance(loop, ast.For):
                text = "and nothing in the loop uses it. Only the last round's value is used, after the loop."
                yield name, f"{line} replaces `{name}` on every round, {text}"
        for target in _all([loop.target], ast.Name) if isinstance(loop, ast.For) else []:
            if code.is_read_after(name := target.id, loop):
                yield (
                    name,
                    f"`{name}` is used after the loop {head} has ended, when it holds only its last value.",
                )


def _never_reset(code: _Code) -> Facts:
    for (name, start), outer, inner in product(code.assigns, code.loops, code.loops):
        if inner not in outer.body or start.lineno > outer.lineno or not _fits(_START, start.value):
            continue
        growth = _growth(name, [outer])
        stores = [code.parent[node] for node in code.names(name, outer, ast.Store)]
        reads = [node for node in code.reads(name, outer) if not _fits(r"\w+\.clear", code.parent[node])]
        if (
            any(not _fits(r"\w+\[.*\] = (?!.*\.get\().*", node) for node in _growth(name, [inner]))
            and all(store in growth for store in stores)
            and reads == code.reads(name, outer)
            and any(node.lineno > inner.end_lineno for node in reads)
            and not code.is_read_after(name, outer)
        ):
            text = f"so each round of that loop begins with what the earlier ones left in `{name}`."
            yield name, f"{code.quote(start)} stands above the loop {code.quote(outer)}, {text}"


def _stuck_best(code: _Code) -> Facts:
    for (name, start), test in product(code.assigns, _all(code.loops, ast.If)):
        if (
            _fits(rf".* [<>]=? {name}\b.*|{name} [<>]=? .*", test.test)
            and (_fits(_START, start.value) or _fits(r".*\[0\].*", start.value))
            and len(code.names(name, use=ast.Store)) == 1
            and start not in _all(code.loops, ast.Assign)
            and any(isinstance(node, ast.Assign) for node in test.body)
        ):
            yield (
                name,
                f"{code.quote(test)} compares with `{name}`, which never changes after {code.quote(start)}.",
            )


def _one_branch(code: _Code) -> Facts:
    for share, test in product(_all([code.tree], ast.BinOp), _all(code.loops, ast.If)):
        if not _fits(r"\w+ / \w+", share):
            continue
        top, bottom = ast.unparse(share).split(" / ")
        for one, other in ((test.body, test.orelse), (test.orelse, test.body)):
            growth = _growth(bottom, other)
            if _growth(top, one) and len(growth) == len(_growth(bottom, [code.tree])) == 1:
                text = f"so `{bottom}` leaves out the rounds that add to `{top}`."
                yield bottom, f"{code.quote(growth[0])} runs on only one side of {code.quote(test)}, {text}"


def _values(code: _Code) -> Facts:
    masks = [name for name, node in code.assigns if isinstance(node.value, ast.Compare)]
    masks = [name for name in masks if len(code.names(name, use=ast.Store)) == len(code.names(name)) == 1]
    for node in _all([code.tree], (ast.Compare, ast.BinOp, ast.Call, ast.Subscript)):
        if _fits(r"(.+) (==|<|>|-|/) \1|zip\((.+), \3\)", node) or _fits(r"(.+\]) != \1", node):
            yield node, f"{code.quote(node)} has the same thing on both sides."
        elif isinstance(node, ast.Compare) and _fits(r".* is (?!(not )?None).*", node):
            yield (
                node,
                f"{code.quote(node)} asks whether two things are one object. `==` compares their values.",
            )
        elif isinstance(getattr(node, "op", None), ast.FloorDiv) and isinstance(
            code.parent[node], ast.Return
        ):
            yield node, f"{code.quote(node)} rounds down to a whole number. `/` keeps the decimals."
        elif _fits(r"\w+\[([a-zA-Z]\w*)(\]\[|, )\1\]", node) and isinstance(node.ctx, ast.Store):
            yield node, f"{code.quote(node)} has the same row and column, so it reaches only the diagonal."
        elif (
            isinstance(node, ast.Call)
            and _fits("len", node.func)
            and any(isinstance(given, ast.Compare) or ast.unparse(given) in masks for given in node.args)
        ):
            yield node, f"{code.quote(node)} counts every comparison, whether it is `True` or `False`."


def _axes(code: _Code) -> Facts:
    calls = []
    for call in _all([code.tree], ast.Call):
        if isinstance(call.func, ast.Attribute) and call.func.attr in _REDUCES:
            given = call.args if _fits("np|numpy", call.func.value) else [call.func.value, *call.args]
            has_axis = len(given) > 1 or any(word.arg == "axis" for word in call.keywords)
            calls += [(call, ast.unparse(table), has_axis) for table in given[:1]]
    for (call, table, has_axis), (other, same, other_has) in product(calls, calls):
        if table == same and other_has and not has_axis:
            yield call, f"{code.quote(other)} has an `axis`, but {code.quote(call)} has none."


def _ranges(code: _Code) -> Facts:
    """A loop may rightly skip an end that another line deals with."""
    whole = ast.unparse(code.tree)
    for loop in _all([code.tree], (ast.For, ast.comprehension)):
        name, head = re.escape(ast.unparse(loop.target)), code.quote(loop.iter)
        if not re.search(rf"\[{name}[],]", whole) or re.search(rf"\b{name} [-+] 1|\[(0|-1)[],]", whole):
            continue
        if _fits(r"range\(1, [^,]*\)", loop.iter):
            yield loop, f"{head} starts at 1, so it leaves out position 0, which is the first."
        elif _fits(r"range\((0, )?len\(\w+\) - 1\)", loop.iter):
            yield loop, f"{head} leaves out the last position: `range` already stops one short of its end."


def _unused(code: _Code) -> Facts:
    for loop in _all([code.tree], ast.For):
        # Such a loop may only count its rounds, or make empty rows, or need one of a pair.
        if _fits(
            r"range\((?!len).*|enumerate\(.*|.*\.(items|most_common|iterrows)\(.*", loop.iter
        ) or re.search(r"\[0\] \*|\* \[0\]|\[0 for|append\((0|\[\])\)|zeros\(|\] = 0", ast.unparse(loop)):
            continue
        for name in (node.id for node in _all([loop.target], ast.Name)):
            if not name.startswith("_") and not code.names(name, loop):
                yield name, f"Nothing inside the loop {code.quote(loop)} uses `{name}`."
    for name, node in code.assigns:
        if not name.startswith("_") and not code.names(name):
            yield name, f"{code.quote(node)} gives `{name}` a value, but no later line uses it."
