"""What is read from the source of a wrong function."""

import ast
import textwrap

import pytest

from course_utils.course.master import Role
from course_utils.student.checks.structure import facts_in, structure_facts
from tests.answers import NAMES, key_of


def facts(body):
    return facts_in("def f(a, b):\n" + textwrap.indent(body.replace("|", "\n"), " "))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("for x in a:| t = 0| t += x|return t", "`t = 0` stands inside the loop"),
        ("n = 0|for x in a:| for y in x:|  n += y| b.append(n)", "above the loop `for x in a:`"),
        ("for x in a:| z = x * 2|b.append(z)", "Only the last round's value"),
        ("for x in a:| print(x)|b.append(x)", "`x` is used after the loop"),
        ("m = 0|for x in a:| if x > m:|  b = x|return b", "never changes after `m = 0`"),
        ("r = 0|n = 0|for x in a:| if x:|  r += 1| else:|  n += 1|return r / n", "only one side"),
        ("t = 0|for x in a:| t =+ x|return t", "the sign comes first"),
        ("return sum(a[i] for i in range(1, len(a)))", "starts at 1"),
        ("return sum(a[i] for i in range(len(a) - 1))", "leaves out the last"),
        ("s = a / 2|return a", "no later line uses it"),
        ("return a.mean(axis=0) / np.std(a)", "`np.std(a)` has none"),
        ("for x in a:| if x:|  return 1| else:|  return 0", "on its first round"),
        ("np.append(a, 1)|return a", "nothing stores"),
        ("a = a.sort()|return a", "stores `None`"),
        ("for x in a:| b.append(a)", "uses `x`"),
        ("for i in a:| b[i][i] += 1", "diagonal"),
        ("return a is b", "one object"),
        ("return a // b", "rounds down"),
        ("return a[0] == a[0]", "both sides"),
        ("m = a == b|return len(m)", "counts every comparison"),
    ],
)
def test_a_slip_is_stated_once(body, words):
    [fact] = facts(body)
    assert words in fact


@pytest.mark.parametrize(
    "body",
    [
        "for x in a:| n = 0| for y in x:|  n += y| b.append(n)",
        "m = 0|for x in a:| if x > m:|  m = x|return m",
        "t = a[0]|for i in range(1, len(a)):| t += a[i]|return t",
        "for x in a:| if x:|  return 1|return 0",
        "for x in a:| b.append([0] * len(a))",
        "for x in a:| b.append(x)|return [x for x in b]",
        "m = a == b|return sum(m) / len(m)",
    ],
)
def test_sound_code_has_no_fact(body):
    assert facts(body) == []


def test_a_function_with_no_source_has_no_fact():
    assert structure_facts(eval("lambda a: a - a")) == []


@pytest.mark.parametrize("name", NAMES)
def test_no_solution_has_a_fact(name):
    cells = [c for c in key_of(name).master.cells if c.role is Role.ANSWER and c.cell_type == "code"]
    nodes = [node for cell in cells for node in ast.walk(ast.parse(cell.source))]
    assert not [fact for n in nodes if isinstance(n, ast.FunctionDef) for fact in facts_in(ast.unparse(n))]
