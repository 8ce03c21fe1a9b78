"""Why a lost mark may be the grader's doing. Such a score is held for a person, and never final.

The causes may quote the student's run, so they are for the marker alone.
"""

import errno
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..course.master import Master, Role
from ..course.statements import read_code
from ..recovery.match import released_texts
from ..sandbox.steps import Observed
from ..sandbox.watch import Cause
from .evidence import Evidence, StatementRun

_RUNAWAY = (Cause.CPU, Cause.MEMORY, Cause.DISK)
_LIBRARIES = re.compile(r"\b(sklearn|scipy)\b")
_HIDES_A_CALL = re.compile(r"\b(__import__|import_module|sys\.modules|eval\(|exec\(|ctypes)")
_BLINDS_THE_WATCH = re.compile(r"setprofile|settrace|monitoring|checks\.observe|checks import|_getframe")


def causes(
    master: Master, evidence: Evidence, needed: list[StatementRun], observed: Observed, public: int
) -> Iterator[str]:
    """`needed` are the lines that an answer came from; `public` is how many of its calls the check makes."""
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
    return f"The answer needs a cell that the grader cannot run, though their Python may. {error}"


def _trouble(master: Master, line: StatementRun) -> str:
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
    texts = [released_texts(master)[cell.id] for cell in master.cells if cell.cell_type == "code"]
    return {statement.text for text in texts for statement in read_code(text).statements}


def ran_out_of_space(evidence: Evidence) -> bool:
    texts = [line.error.text for line in evidence.lines if line.error]
    for sightings in evidence.observations.values():
        texts += [r.get("text", "") for s in sightings for part in s.parts.values() for r in part.results]
    return any(f"[Errno {number}]" in text for text in texts for number in (errno.ENOSPC, errno.EDQUOT))


def handed_over(evidence: Evidence, needed: Iterable[StatementRun]) -> str:
    """The watch on a from-scratch answer runs in the student's process, so their source is read as well."""
    lines = list(needed)
    borrowed = {name for line in lines for name in _imported_from_libraries(line)}
    theirs = [line for line in lines if line.block.theirs]
    suspects = [line for line in theirs if _uses(line, borrowed) or _HIDES_A_CALL.search(line.statement.text)]
    suspects += [
        line for line in evidence.lines if line.block.theirs and _BLINDS_THE_WATCH.search(line.statement.text)
    ]
    if not suspects:
        return ""
    return f"It should be from scratch, but this line may hand the work to a library: `{_brief(suspects[0])}`"


def _imported_from_libraries(line: StatementRun) -> Iterator[str]:
    """`from scipy import stats as s, linalg` gives `s` and `linalg`, inside a function too."""
    for found in re.finditer(r"(?m)^\s*(?:from (\S+) )?import (.+)", line.statement.text):
        for entry in found[2].split(", "):
            if _LIBRARIES.match(found[1] or entry):
                yield entry.split()[-1].partition(".")[0]


def _uses(line: StatementRun, names: set[str]) -> bool:
    code = re.sub(
        r"""(?m)^\s*(from \S+ )?import .+|(?s:\"\"\".*?\"\"\")|'[^'\n]*'""", "", line.statement.text
    )
    return not names.isdisjoint(re.findall(r"(?<![\w.])\w+", code))


def _brief(line: StatementRun) -> str:
    return line.statement.text.partition("\n")[0][:120].replace("`", "'")
