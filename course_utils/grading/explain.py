"""Tell a student why their cell gave no answer.

The words are ours, and the names come from their source: their run may have seen hidden inputs.
"""

import builtins
import re
from dataclasses import replace

from ..course.master import Master
from ..gradebook.grader_record import Scored
from ..recovery.answers import Answer
from ..student.checks.cell_runs import Run
from ..student.checks.verdict import Outcome, Verdict
from .evidence import Line

LACKING = "A line of the cell needs a file, a package or a keyboard that the grader does not have."


def explained(scored: Scored, answer: Answer, lines: list[Line], master: Master) -> Scored:
    """`lines` are those that the answer needs, and then the rest of its cells."""
    used = [name for line in lines for name in sorted(line.statement.binds) if name in master.answer_names]
    scored = replace(
        scored,
        builds_on=[name for name in dict.fromkeys(used) if name not in {v.part for v in scored.verdicts}],
    )
    if not answer.blocks:
        return scored
    if module := next(filter(None, map(_misspelt_module, lines)), ""):
        message = f"There is no module `{module}`. Check its spelling: module names use American English."
        verdicts = [
            v if v.credit else Verdict(v.part, Outcome.MISTAKE, message, mistake="misspelt_import")
            for v in scored.verdicts
        ]
        return replace(scored, verdicts=verdicts)
    errors = [*(block.code.error for block in answer.blocks), *map(_why_it_failed, lines)]
    if not (error := next(filter(None, errors), "")):
        run = Run(answer.text)
        return replace(scored, verdicts=[run.if_attempted(v, master.answer_names) for v in scored.verdicts])
    # They tried, so "not attempted" would be untrue.
    failed = "The cell stopped before it gave an answer."
    verdicts = [
        Verdict(v.part, Outcome.WRONG, failed) if v.outcome is Outcome.BLANK else v for v in scored.verdicts
    ]
    return replace(scored, verdicts=verdicts, error=error)


def _misspelt_module(line: Line) -> str:
    if not (line.error and line.error.name == "ModuleNotFoundError" and not line.error.lacking):
        return ""
    imported = re.fullmatch(r"(?:from|import) ([\w.]+)(?: .*)?", line.statement.text)
    return imported[1] if imported else ""


def _why_it_failed(line: Line) -> str:
    if line.stopped:
        return f"A line {line.stopped}, and was stopped."
    if not (error := line.error):
        return ""
    if error.lacking or line.stood_in:
        return LACKING
    unknown = re.match(r"NameError: name '(\w+)'", error.text)
    if unknown and unknown[1] in line.statement.needs | line.statement.needs_later:
        return f"The name `{unknown[1]}` is not defined when the notebook runs from the top."
    known = isinstance(getattr(builtins, error.name, None), type)
    return f"A line stopped with `{error.name}`." if known else "A line stopped with an error."
