"""Why a lost mark may be the grader's doing. Such a score is held for a person, and never final.

The causes may quote the student's run, so they are for the marker alone.
"""

import ast
import errno
import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import chain

from ..course.master import Master, Role
from ..course.statements import imports_in, read_code, syntax_tree
from ..recovery.match import released_texts
from ..sandbox.steps import Observed
from ..sandbox.watch import Cause
from ..student.checks.observe import LIBRARIES
from .evidence import Evidence, StatementRun

_RUNAWAY = (Cause.CPU, Cause.MEMORY, Cause.DISK)
_HIDES_A_CALL = re.compile(r"\b(__import__|import_module|sys\.modules|eval\(|exec\(|ctypes)")
_BLINDS_THE_WATCH = re.compile(r"setprofile|settrace|monitoring|checks\.observe|checks import|_getframe")


def causes(
    master: Master, evidence: Evidence, needed: list[StatementRun], observed: Observed, public: int
) -> Iterator[str]:
    """Yield each reason why the grader, and not the student, may be why an answer failed.

    `needed` are the lines that the answer came from; `public` is how many of its calls the check makes.
    """
    if observed.lacking:
        errors = [f"{result['error']}: {result['text']}" for result in observed.results if "error" in result]
        yield f"Their function needs something that the grader lacks. {errors[0] if errors else ''}".strip()
    endless = observed.reached < public and any(line.statement.may_never_end for line in needed)
    if observed.stopped and not (endless and observed.stopped in _RUNAWAY):
        yield f"Their function was stopped: it {observed.stopped}."
    # The marker sees the first cause, and a line that failed says more than one that ran on a stand-in.
    for line in sorted(needed, key=lambda line: not (line.error or line.stopped)):
        if cause := _trouble(master, line):
            yield f"The answer needs a line that {cause}: `{_brief(line)}`"
    names = {name for line in needed for name in line.statement.needs | line.statement.needs_later}
    for block in evidence.cells:
        if block.code.beyond_grader and not names.isdisjoint(re.findall(r"\w+", block.source)):
            yield unreadable(block.code.error)


def unreadable(error: str) -> str:
    """Return the reason for holding an answer whose cell the grader's Python cannot read."""
    return f"The answer needs a cell that the grader cannot run, though their Python may. {error}"


def _trouble(master: Master, line: StatementRun) -> str:
    """Return what is doubtful about a line, in words that follow "a line that". Empty if nothing is."""
    if line.stopped:
        endless = line.stopped in _RUNAWAY and line.statement.may_never_end and line.block.role is Role.ANSWER
        return "" if endless else f"was stopped, as it {line.stopped}"
    if line.error and line.error.lacking:
        return f"failed for want of something ({line.error.text[:200]})"
    if line.stood_in:
        return "got a made-up value, in place of a keyboard, a shell or Colab"
    if line.block.role is Role.OWN_DATA and line.block.theirs:
        return "works on their own data, which the grader does not have"
    if line.block.is_earlier and line.statement.text not in _our_statements(master):
        return "is from another release"
    return ""


@lru_cache(maxsize=16)
def _our_statements(master: Master) -> set[str]:
    """Return the text of every statement in the released notebook."""
    texts = [released_texts(master)[cell.id] for cell in master.cells if cell.cell_type == "code"]
    return {statement.text for text in texts for statement in read_code(text).statements}


def ran_out_of_space(evidence: Evidence) -> bool:
    """Whether any line or call failed because this machine's disk was full."""
    texts = [line.error.text for line in evidence.lines if line.error]
    for observation in chain.from_iterable(evidence.observations.values()):
        texts += [result.get("text", "") for part in observation.parts.values() for result in part.results]
    return any(f"[Errno {number}]" in text for text in texts for number in (errno.ENOSPC, errno.EDQUOT))


def handed_over(evidence: Evidence, needed: list[StatementRun]) -> str:
    """Return why a from-scratch answer may not be, or nothing.

    `observe` enforces the rule, but in the student's own process, where their code could defeat it.
    """
    trees = {line: tree for line in needed if (tree := syntax_tree(line.statement.text))}
    borrowed = {
        name for tree in trees.values() for module, name in imports_in(tree) if module[0] in LIBRARIES
    }
    suspects = [
        line
        for line, tree in trees.items()
        if line.block.theirs and (_names_in(tree) & borrowed or _HIDES_A_CALL.search(line.statement.text))
    ]
    suspects += [
        line for line in evidence.lines if line.block.theirs and _BLINDS_THE_WATCH.search(line.statement.text)
    ]
    if not suspects:
        return ""
    return f"It should be from scratch, but this line may hand the work to a library: `{_brief(suspects[0])}`"


def _names_in(tree: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def _brief(line: StatementRun) -> str:
    return line.statement.text.partition("\n")[0][:120].replace("`", "'")
