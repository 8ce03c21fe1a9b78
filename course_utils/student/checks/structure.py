"""Find facts about how a wrong function is written. Each is true of the code, whatever the real cause."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable, Iterator
from itertools import product
from types import FunctionType
from typing import Any

_MOST_FACTS = 2
# What a total, a collection or a best-so-far starts as.
_START = r"-?[\d.]+(e\+\d+)?|\[\]|\{\}|(list|dict|set|Counter)\(\)|-?(\w+\.)?inf|-?float\('-?inf'\)"
_GROWS = ("append", "extend", "add", "update")
_REDUCES = ("sum", "mean", "std", "var", "min", "max", "median")
_MAKES_NEW = (
    r"(sorted|abs|round|(np|numpy)\.(append|sort|argsort|array|sqrt|abs|delete|concatenate)|math\.sqrt)\(.*"
)
_COUNTS_OR_PAIRS = r"range\((?!len).*|enumerate\(.*|.*\.(items|most_common|iterrows)\(.*"
_MAKES_EMPTY_ROWS = r"\[0\] \*|\* \[0\]|\[0 for|append\((0|\[\])\)|zeros\(|\] = 0"

# The name or node that a fact is about, and its words. One subject gets one fact.
Facts = Iterator[tuple[object, str]]


class _Code:
    """A parsed function, with its loops, its assignments to plain names, and each node's parent."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.tree = ast.parse(source).body[0]
        self.parent: dict[Any, Any] = {
            child: node for node in ast.walk(self.tree) for child in ast.iter_child_nodes(node)
        }
        self.loops = _nodes([self.tree], (ast.For, ast.While))
        self.assigns = [
            (target.id, node)
            for node in _nodes([self.tree], ast.Assign)
            if isinstance(target := node.targets[0], ast.Name)
        ]

    def quote(self, node: ast.AST) -> str:
        """Return a node's source in backticks. A loop or an `if` is quoted by its first line."""
        text = ast.get_source_segment(self.source, node) or ""
        if isinstance(node, (ast.For, ast.While, ast.If)):
            text = text.partition("\n")[0]
        return "`" + " ".join(text.replace("`", "'").split()) + "`"

    def names(self, name: str, within: Any = None, use: type = ast.Load) -> list[Any]:
        """Return the nodes that load a name or, with `use=ast.Store`, that set it."""
        return [n for n in _nodes([within or self.tree], ast.Name) if n.id == name and isinstance(n.ctx, use)]

    def reads(self, name: str, within: Any = None) -> list[Any]:
        """Return the nodes that read a name, other than to add to it."""
        growing = _nodes(_growth(name, [self.tree]), ast.Name)
        return [node for node in self.names(name, within) if node not in growing]

    def is_read_after(self, name: str, loop: Any) -> bool:
        """Whether a name is read after a loop, with no new value given to it in between."""
        reads = [n.lineno for n in self.reads(name) if n.lineno > loop.end_lineno]
        stores = [self.parent[n] for n in self.names(name, use=ast.Store) if n.lineno > loop.end_lineno]
        stores += [n for n in _nodes([self.tree], ast.comprehension) if self.names(name, n.target, ast.Store)]
        return bool(reads) and all(getattr(store, "lineno", 0) > min(reads) for store in stores)


def structure_facts(function: FunctionType) -> list[str]:
    """Return the most telling facts about a function, or none if its source cannot be read."""
    try:
        return facts_in(inspect.getsource(function))[:_MOST_FACTS]
    except (OSError, SyntaxError, TypeError, RecursionError):
        return []


def facts_in(source: str) -> list[str]:
    """Return every fact about the `def` in `source`, the most telling first."""
    code = _Code(textwrap.dedent(source))
    if not isinstance(code.tree, ast.FunctionDef):
        return []
    found: dict[object, str] = {}
    rules = (
        _lost_values,
        _loop_slips,
        _never_reset,
        _stuck_best,
        _counted_in_one_branch,
        _odd_expressions,
        _missing_axis,
        _short_ranges,
        _unused,
    )
    for rule in rules:
        for subject, fact in rule(code):
            found.setdefault(subject, fact)
    return list(dict.fromkeys(found.values()))


def _nodes(within: Iterable[ast.AST], kind: Any) -> list[Any]:
    """Return every node of this kind in the trees `within`."""
    return [node for top in within for node in ast.walk(top) if isinstance(node, kind)]


def _fits(pattern: str, node: ast.AST) -> bool:
    """Whether the node's source, as `ast.unparse` writes it, matches the whole pattern."""
    return bool(re.fullmatch(pattern, ast.unparse(node)))


def _growth(name: str, within: Iterable[ast.AST]) -> list[Any]:
    """Return the statements that add to a total, a list or a dictionary."""
    pattern = rf"{name}((\[.*\])? [-+*]= | = {name} [-+*] |\[.*\] = |\.({'|'.join(_GROWS)})\().*"
    return [node for node in _nodes(within, (ast.AugAssign, ast.Assign, ast.Expr)) if _fits(pattern, node)]


def _always_returns(node: ast.stmt) -> bool:
    if isinstance(node, ast.If):
        return all(any(map(_always_returns, branch)) for branch in (node.body, node.orelse))
    return isinstance(node, ast.Return)


def _lost_values(code: _Code) -> Facts:
    """Find lines that lose a value: `x =+ 1`, `x = x.sort()`, or a result that nothing stores."""
    for node in _nodes([code.tree], ast.Assign):
        if re.match(r"`[^=]*=(\+|- )", line := code.quote(node)) and node in _nodes(code.loops, ast.Assign):
            text = f"{line} replaces the old value. To add or subtract, the sign comes first: `+=` or `-=`."
            yield ast.unparse(node.targets[0]), text
        if _fits(r"(?!np\.|numpy\.)\w+\.(sort|append|extend|reverse)\(.*\)", node.value):
            yield node, f"{line} stores `None`: that method changes the list, and gives nothing back."
    for node in _nodes([code.tree], ast.Expr):
        if isinstance(node.value, (ast.BinOp, ast.Compare)) or _fits(_MAKES_NEW, node):
            yield node, f"{code.quote(node)} works out a new value, but nothing stores or returns it."


def _loop_slips(code: _Code) -> Facts:
    """Find loops that end on their first round, or that keep only what their last round made."""
    for loop in code.loops:
        if not _nodes([loop], ast.Continue) and any(map(_always_returns, loop.body)):
            head = code.quote(loop)
            yield loop, f"The loop {head} always reaches a `return` on its first round, and so has no second."
        if not _nodes([loop], (ast.Break, ast.Return)):
            yield from _set_on_every_round(code, loop)
            yield from _read_after_loop(code, loop)


def _set_on_every_round(code: _Code, loop: Any) -> Facts:
    """Find names that each round sets afresh, and that are read only after the loop."""
    for name, node in code.assigns:
        if node not in loop.body or code.reads(name, loop) or not code.is_read_after(name, loop):
            continue
        line = code.quote(node)
        growth = _growth(name, [loop])
        if growth and _fits(_START, node.value):
            yield name, f"{line} stands inside the loop, so it starts again on every round."
        elif not growth and isinstance(loop, ast.For):
            text = "and nothing in the loop uses it. Only the last round's value is used, after the loop."
            yield name, f"{line} replaces `{name}` on every round, {text}"


def _read_after_loop(code: _Code, loop: Any) -> Facts:
    """Find a `for` loop's own variables that are read once it has ended."""
    if not isinstance(loop, ast.For):
        return
    for target in _nodes([loop.target], ast.Name):
        if code.is_read_after(target.id, loop):
            text = "has ended, when it holds only its last value."
            yield target.id, f"`{target.id}` is used after the loop {code.quote(loop)} {text}"


def _never_reset(code: _Code) -> Facts:
    """Find a total that an inner loop adds to, and that the outer loop reads but never starts afresh."""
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
    """Find a best-so-far that a loop compares with but never updates."""
    for (name, start), test in product(code.assigns, _nodes(code.loops, ast.If)):
        if (
            _fits(rf".* [<>]=? {name}\b.*|{name} [<>]=? .*", test.test)
            and (_fits(_START, start.value) or _fits(r".*\[0\].*", start.value))
            and len(code.names(name, use=ast.Store)) == 1
            and start not in _nodes(code.loops, ast.Assign)
            and any(isinstance(node, ast.Assign) for node in test.body)
        ):
            text = f"which never changes after {code.quote(start)}."
            yield name, f"{code.quote(test)} compares with `{name}`, {text}"


def _counted_in_one_branch(code: _Code) -> Facts:
    """Find a share, `top / bottom`, whose `bottom` grows only on the rounds when `top` does not."""
    for share, test in product(_nodes([code.tree], ast.BinOp), _nodes(code.loops, ast.If)):
        if not _fits(r"\w+ / \w+", share):
            continue
        top, bottom = ast.unparse(share).split(" / ")
        for one, other in ((test.body, test.orelse), (test.orelse, test.body)):
            growth = _growth(bottom, other)
            if _growth(top, one) and len(growth) == len(_growth(bottom, [code.tree])) == 1:
                text = f"so `{bottom}` leaves out the rounds that add to `{top}`."
                yield bottom, f"{code.quote(growth[0])} runs on only one side of {code.quote(test)}, {text}"


def _odd_expressions(code: _Code) -> Facts:
    """Find expressions that are seldom meant: `a - a`, `a is b`, `return a // b`, `len(a == b)`."""
    masks = [name for name, node in code.assigns if isinstance(node.value, ast.Compare)]
    masks = [name for name in masks if len(code.names(name, use=ast.Store)) == len(code.names(name)) == 1]
    for node in _nodes([code.tree], (ast.Compare, ast.BinOp, ast.Call, ast.Subscript)):
        is_returned = isinstance(code.parent[node], ast.Return)
        if _fits(r"(.+) (==|<|>|-|/) \1|zip\((.+), \3\)", node) or _fits(r"(.+\]) != \1", node):
            yield node, f"{code.quote(node)} has the same thing on both sides."
        elif isinstance(node, ast.Compare) and _fits(r".* is (?!(not )?None).*", node):
            text = "asks whether two things are one object. `==` compares their values."
            yield node, f"{code.quote(node)} {text}"
        elif is_returned and isinstance(getattr(node, "op", None), ast.FloorDiv):
            yield node, f"{code.quote(node)} rounds down to a whole number. `/` keeps the decimals."
        elif _fits(r"\w+\[([a-zA-Z]\w*)(\]\[|, )\1\]", node) and isinstance(node.ctx, ast.Store):
            yield node, f"{code.quote(node)} has the same row and column, so it reaches only the diagonal."
        elif (
            isinstance(node, ast.Call)
            and _fits("len", node.func)
            and any(isinstance(given, ast.Compare) or ast.unparse(given) in masks for given in node.args)
        ):
            yield node, f"{code.quote(node)} counts every comparison, whether it is `True` or `False`."


def _missing_axis(code: _Code) -> Facts:
    """Find a table that is summed up with an `axis` in one call, and without one in another."""
    calls = []
    for call in _nodes([code.tree], ast.Call):
        if isinstance(call.func, ast.Attribute) and call.func.attr in _REDUCES:
            given = call.args if _fits("np|numpy", call.func.value) else [call.func.value, *call.args]
            has_axis = len(given) > 1 or any(word.arg == "axis" for word in call.keywords)
            if given:
                calls.append((call, ast.unparse(given[0]), has_axis))
    for (call, table, has_axis), (other, other_table, other_has_axis) in product(calls, calls):
        if table == other_table and other_has_axis and not has_axis:
            yield call, f"{code.quote(other)} has an `axis`, but {code.quote(call)} has none."


def _short_ranges(code: _Code) -> Facts:
    """Find a `range` that skips the first or last position, unless another line may deal with that end."""
    whole = ast.unparse(code.tree)
    for loop in _nodes([code.tree], (ast.For, ast.comprehension)):
        name = re.escape(ast.unparse(loop.target))
        head = code.quote(loop.iter)
        if not re.search(rf"\[{name}[],]", whole) or re.search(rf"\b{name} [-+] 1|\[(0|-1)[],]", whole):
            continue
        if _fits(r"range\(1, [^,]*\)", loop.iter):
            yield loop, f"{head} starts at 1, so it leaves out position 0, which is the first."
        elif _fits(r"range\((0, )?len\(\w+\) - 1\)", loop.iter):
            yield loop, f"{head} leaves out the last position: `range` already stops one short of its end."


def _unused(code: _Code) -> Facts:
    """Find loop variables and assigned names that nothing reads."""
    for loop in _nodes([code.tree], ast.For):
        # Such a loop may only count its rounds, or need one of a pair, or make empty rows.
        if _fits(_COUNTS_OR_PAIRS, loop.iter) or re.search(_MAKES_EMPTY_ROWS, ast.unparse(loop)):
            continue
        for target in _nodes([loop.target], ast.Name):
            if not target.id.startswith("_") and not code.names(target.id, loop):
                yield target.id, f"Nothing inside the loop {code.quote(loop)} uses `{target.id}`."
    for name, node in code.assigns:
        if not name.startswith("_") and not code.names(name):
            yield name, f"{code.quote(node)} gives `{name}` a value, but no later line uses it."
