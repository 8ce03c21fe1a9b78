"""Everyday slips, made automatically from a master's solution and from a key's methods."""

import ast
import copy
import re

import numpy as np
import pandas as pd

OPERATORS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Div: [ast.FloorDiv, ast.Mult],
    ast.Pow: [ast.Mult, ast.BitXor],
    ast.LtE: [ast.Lt, ast.Eq],
    ast.Eq: [ast.NotEq, ast.Is, ast.GtE, ast.LtE],
    ast.NotEq: [ast.Eq, ast.IsNot, ast.Lt, ast.Gt],
}
REWRITES = [
    (r"([\w.]+(?:\(\w+\)|\[\w+\])?) != ([\w.]+(?:\[\w+\])?)", r"np.abs(\1 - \2)"),
    (r"(\w+) == (\w+)", r"(1 - np.abs(\1 - \2))"),
    (r"confusion_matrix\((\w+), (\w+)\)", r"pd.crosstab(np.array(\1), np.array(\2))"),
    (r"confusion_matrix\((\w+), (\w+)\)", r"confusion_matrix(\1, \2, labels=np.unique(\2))"),
    (r"confusion_matrix\((\w+), (\w+)\)", r"confusion_matrix(\1, \2, labels=pd.unique(\1))"),
    (r"pairs = Counter\(zip\((\w+), (\w+)\)\)", r"return pd.crosstab(\1, \2)"),
    (r" in classes", " in sorted(classes)"),
    (r"\bmin\(", "max("),
    (r"\bmin\((\w+)\)", r"min(*\1)"),
    (r"\bmin\((\w+)\)", r"min([999, *\1])"),
    (r"\bmin\((\w+)\)", r"min(value for value in \1 if value)"),
    (r"np\.mean\(", "np.median("),
    (r"\.mean\(", ".sum("),
    (r"np\.argsort\((\w+)\)", r"np.argpartition(\1, k)"),
    (r"np\.argsort\((\w+)\)", r"[i for i in np.argsort(\1) if \1[i] > 0]"),
    (r"most_common\(1\)\[0\]", "most_common(2)[:2][-2]"),
    (r"\.drop\(columns=(\[?\w+\]?)\)", r".drop(columns=\1, inplace=True)"),
    (r"\.drop\(columns=(\[?\w+\]?)\)", r".drop(columns=\1).select_dtypes('float')"),
    (r"\.drop\(columns=\[?(\w+)\]?\)", r"[[c for c in table if \1 not in c]]"),
    (r"\.drop\(columns=\[?(\w+)\]?\)", r"[[c for c in table if c not in \1]]"),
    (r"\.drop\(columns=(\[?\w+\]?)\)", r".drop(columns=\1).sort_index(axis=1)"),
    (r"\.drop\(columns=(\[?\w+\]?)\)", r".iloc[:, 1:]"),
    (r"\.transform\(", ".fit_transform("),
    (r"StandardScaler\(\), ", ""),
    (r"random_state=(\w+)", r"random_state=\1 or None"),
    (r"(?m)^    return (?=\w+$)", "        return "),
    (r"(?s)^(def .*?)    (\w+ = \[0?\])\n", r"\2\n\1"),  # a list that is made above the def
]
# Something done to one value on its way in or out.
CHANGES = {
    "rounded to 0": lambda value: np.round(value),
    "rounded to 1": lambda value: np.round(value, 1),
    "rounded to 2": lambda value: np.round(value, 2),
    "rounded to 3": lambda value: np.round(value, 3),
    "int": lambda value: value.astype(int) if hasattr(value, "astype") else np.vectorize(int)(value).tolist(),
    "float": lambda value: value.astype(float) if hasattr(value, "astype") else np.float64(value).tolist(),
    "abs": lambda value: np.abs(value).tolist() if isinstance(value, (list, tuple)) else abs(value),
    "sorted": lambda value: np.sort(value, axis=0) if hasattr(value, "shape") else sorted(value),
    "squeezed": lambda value: value.squeeze(),
    "values": lambda value: value.values,
    "by position": lambda value: np.array([value[at] for at in range(len(value))]),
    "0 or 1": lambda value: np.where(np.asarray(value) == 1, 1, 0),
    "as a position": lambda value: np.arange(5)[np.asarray(value)],
    "first letters": lambda value: (
        np.asarray(value).astype("U3") if np.asarray(value).dtype.kind == "U" else value
    ),
    **{f"first {n}": lambda value, n=n: value[:n] for n in (2, 3, 5, 10)},
    **{f"{n} columns": lambda value, n=n: _columns(value, n) for n in (2, 3, 4)},
}


def _columns(table, n):
    return table.iloc[:, :n] if isinstance(table, pd.DataFrame) else table[:, :n]


def rewritten(source):
    """Return every version of the source that has one slip in it."""
    source = ast.unparse(ast.parse(source))
    found = [
        source[: match.start()] + match.expand(new) + source[match.end() :]
        for old, new in REWRITES
        for match in re.finditer(old, source)
    ]
    tree = ast.parse(source)
    for at, node in enumerate(ast.walk(tree)):
        for other in _slips_in(node):
            mutant = copy.deepcopy(tree)
            found.append(ast.unparse(_Swap(list(ast.walk(mutant))[at], other).visit(mutant)))
    return sorted(set(found) - {source})


class _Swap(ast.NodeTransformer):
    """Puts one node of a tree in the place of another."""

    def __init__(self, old, new):
        self.old, self.new = old, new

    def visit(self, node):
        return self.new if node is self.old else self.generic_visit(node)


def _like(node, **changes):
    """Return a copy of the node with some of its fields changed."""
    return type(node)(**{**dict(ast.iter_fields(node)), **changes})


def _inside(node, *templates):
    """Return each template as an expression, with the node in place of its `{}`."""
    return [ast.parse(text.format(ast.unparse(node)), mode="eval").body for text in templates]


def _slips_in(node):
    """Yield each node that a slip could put in this one's place."""
    match node:
        case ast.BinOp():
            yield from (_like(node, op=other()) for other in OPERATORS.get(type(node.op), ()))
            yield _like(node, left=node.right, right=node.left)
            yield from _inside(node, "int({})", "np.round({}, 2)", "abs({})")
        case ast.Compare():
            yield from (_like(node, ops=[other()]) for other in OPERATORS.get(type(node.ops[0]), ()))
        case ast.Constant(value=int()):  # off by one, and the wrong axis
            yield from (_like(node, value=node.value + step) for step in (-1, 1))
        case ast.Slice(upper=ast.Name()):
            yield _like(node, upper=ast.BinOp(node.upper, ast.Add(), ast.Constant(1)))
            yield _like(node, upper=ast.BinOp(node.upper, ast.Sub(), ast.Constant(1)))
            yield _like(node, lower=ast.Constant(1))
        case ast.Subscript(ctx=ast.Load()):
            yield from _inside(node, "int({})")
        case ast.IfExp():
            yield node.body
        case ast.Call():
            yield from _slips_in_call(node)


def _slips_in_call(call):
    """Yield the call with an option lost, its first two arguments swapped, or its result spoilt."""
    for lost in call.keywords:
        yield _like(call, keywords=[keyword for keyword in call.keywords if keyword is not lost])
    if len(call.args) >= 2:
        yield _like(call, args=[call.args[1], call.args[0], *call.args[2:]])
    if ast.unparse(call.func) == "len":
        yield from _inside(call, "{} - 1", "2", "3", "4")
    elif re.search("mean|std|sum|sqrt|min|distance|norm|transform", ast.unparse(call.func)):
        yield from _inside(call, "np.round({}, 2)", "np.trunc({})")


def wrapped(method, examples):
    """Yield each slip's name, and `method` with that slip around it. `examples` are the public arguments."""

    def with_arguments(change, places):
        return lambda *given: method(*(change(v) if at in places else v for at, v in enumerate(given)))

    places = range(len(examples[0]))
    tables = [at for at in places if np.ndim(examples[0][at]) == 2]
    lists = [at for at in places if np.ndim(examples[0][at]) == 1]
    groups = {(at,) for at in places} | {tuple(group) for group in (tables, lists) if group}
    for name, change in CHANGES.items():
        yield f"result: {name}", lambda *given, change=change: change(method(*given))
        for group in sorted(groups):
            if _can(change, [example[at] for example in examples for at in group]):
                yield f"arguments {group}: {name}", with_arguments(change, group)
    for at in places:
        for fixed in dict.fromkeys(e[at] for e in examples if np.ndim(e[at]) == 0):
            yield f"argument {at} is always {fixed!r}", with_arguments(lambda _, fixed=fixed: fixed, [at])
    yield "results pile up", _piling_up(method)
    yield "the first result is kept", _remembering(method)


def _can(change, values):
    """Whether a change works on any of the values. One that fits none is no slip that anyone would keep."""
    for value in values:
        try:
            change(value)
        except Exception:
            continue
        return True
    return False


def _piling_up(method):
    pile = []

    def slipped(*given):
        pile.extend(method(*given))
        return pile

    return slipped


def _remembering(method):
    results = []

    def slipped(*given):
        if not results:
            results.append(method(*given))
        return results[0]

    return slipped
