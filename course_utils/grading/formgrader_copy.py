"""Make the notebook that the marker sees in Formgrader."""

import html
import json
from typing import Any

from ..course.master import KERNEL, Cell, Role
from ..exercises.key import Key
from ..gradebook.grader_record import Record, Scored
from ..recovery.answers import StudentAnswer
from ..recovery.rebuild import Block, Rebuilt
from ..student.checks.cell_runs import ANSWER_LINE
from ..student.checks.verdict import label
from .evidence import Evidence
from .harmless_output import inert_markdown, inert_text, picture_outputs, saved_outputs, text_output

Node = dict[str, Any]

# Resolve saves the score field as it is, so an empty one accepts the automatic score (the placeholder) with
# no overrule. Formgrader itself shows the button only beside a typed score.
_SHOW_RESOLVE = (
    "<style>.nbgrader_cell:has(.needs_manual_grade[placeholder]) .mark-graded { display: block }</style>"
)


def formgrader_copy(
    key: Key,
    rebuilt: Rebuilt,
    answers: dict[str, StudentAnswer],
    evidence: Evidence,
    record: Record,
    most_text: int,
) -> str:
    """Return the graded notebook as JSON, with the grader's notes, the rubrics and the held scores.

    A saved output is cut at `most_text` characters.
    """
    scores = {scored.id: scored for scored in record.items}
    essays = [cell for cell in key.master.cells if cell.role is Role.WRITTEN and cell.cell_type != "code"]
    merged = {block for cell in essays for block in answers[cell.id].blocks if block.slot is None}
    cells = []
    if notes := [*record.flags, *record.repairs]:
        cells.append(_notice("Notes from the grader", notes))
    for block in rebuilt.blocks:
        if block in merged or (block.slot is None and not block.theirs):
            continue
        scored = scores.get(block.slot.id) if block.slot else None
        if scored:
            cells += _notices_above(key, scored)
        cells.append(_node(block, scored, evidence, most_text))
    for number, cell in enumerate(cells):
        cell["id"] = f"cell-{number}"
    metadata = {
        "kernelspec": KERNEL,
        "language_info": {"name": "python", "pygments_lexer": "ipython3"},
    }
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5})


def with_earlier_marks(notebook: str, earlier: dict[str, list[str]]) -> str:
    """Return the notebook with each earlier mark shown above the cell that it was given for."""
    if not earlier:
        return notebook
    parsed = json.loads(notebook)
    cells = []
    for cell in parsed["cells"]:
        if lines := earlier.get(cell["metadata"].get("nbgrader", {}).get("grade_id")):
            notice = _hold("Marked before the answer or its points changed", lines)
            cells.append({**notice, "id": f"{cell['id']}-earlier"})
        cells.append(cell)
    return json.dumps({**parsed, "cells": cells})


def _notices_above(key: Key, scored: Scored) -> list[Node]:
    """Return the cells that go above a graded cell: its rubric, and why its score is held."""
    notices = []
    if written := key.written.get(scored.id):
        rubric = [key.master.with_numbers(str(line)) for line in written.rubric]
        notices.append(_notice("Rubric (students never see this)", rubric))
    if scored.doubt:
        notices.append(_hold("Please look at this score", [scored.doubt]))
    return notices


def _notice(heading: str, lines: list[str]) -> Node:
    return _alert("info", heading, inert_markdown("\n".join(f"- {line}" for line in lines)))


def _hold(heading: str, lines: list[str]) -> Node:
    """Return a warning that asks the marker to settle the score below it."""
    how = "<p><em>Type a score below. Where there is an automatic one, Resolve accepts it.</em></p>"
    return _alert("warning", heading, "".join(map(inert_text, lines)) + how + _SHOW_RESOLVE)


def _alert(kind: str, heading: str, body: str) -> Node:
    source = f'<div class="alert alert-{kind}"><strong>{html.escape(heading)}</strong>{body}</div>'
    return {"cell_type": "markdown", "metadata": {}, "source": source}


def _node(block: Block, scored: Scored | None, evidence: Evidence, most_text: int) -> Node:
    """Return a block as a notebook cell, with whatever the student wrote made inert."""
    metadata = {}
    if block.slot and (scored or block.role is Role.ANSWER):
        metadata["nbgrader"] = _nbgrader_metadata(block.slot)
    if block.is_code:
        source = ANSWER_LINE.sub("", block.source)
        return {
            "cell_type": "code",
            "metadata": metadata,
            "source": source if block.slot else f"# The student's own cell\n{source}",
            "execution_count": None,
            "outputs": _outputs(block, scored, evidence, most_text),
        }
    if scored and block.role is Role.WRITTEN:
        source = inert_markdown(scored.answer or "*No answer.*")
    elif block.theirs:
        source = inert_markdown(f"*The student's own cell:*\n\n{block.source}")
    else:
        source = block.source
    return {"cell_type": "markdown", "metadata": metadata, "source": source}


def _nbgrader_metadata(cell: Cell) -> Node:
    metadata: Node = {
        "grade_id": cell.id,
        "grade": cell.role in (Role.TEST, Role.WRITTEN),
        "solution": cell.role in (Role.ANSWER, Role.WRITTEN),
        "task": cell.role is Role.TASK,
        "locked": cell.locked,
        "schema_version": 3,
    }
    if cell.role is not Role.ANSWER:
        metadata["points"] = cell.points
    return metadata


def _outputs(block: Block, scored: Scored | None, evidence: Evidence, most_text: int) -> list[Node]:
    """Return a code cell's outputs: those that the student saved, or else the verdicts and the run's own."""
    if block.role is Role.OWN_DATA or block.saved_outputs:
        saved = saved_outputs(block.saved_outputs, most_text)
        notice = "[Saved by the student; not rerun.]" if saved else "[The student saved no output here.]"
        return [text_output(f"{notice}\n"), *saved]
    lines = []
    if scored:
        lines += [f"{label(v.outcome)}: {v.part}. {v.message} {v.detail}" for v in scored.verdicts]
        lines += [*scored.numbers, *scored.working]
    pictures = []
    if (reply := evidence.cells.get(block)) and (block.theirs or scored):
        stops = [f"Stopped: a line {cause}." for cause in reply.stops.values()]
        lines += [reply.text, reply.result or "", block.code.error, *stops]
        pictures = [output for picture in reply.pictures for output in picture_outputs(picture)]
    text = "".join(f"{line.rstrip()}\n" for line in lines if line.strip())
    return [text_output(text), *pictures] if text else pictures
