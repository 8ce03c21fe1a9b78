"""Take apart cells that a student merged, at our answer lines and around our prose."""

import re
from functools import lru_cache
from itertools import pairwise

from ..course.master import SETUP_SIGN, Master, Role, text_id
from ..course.numbering import CHANGEABLE
from ..course.released_text import PACKED_SIGN, without_secrets
from ..intake.submission import SubmittedCell
from ..student.checks.answer_line import ANSWER_LINE
from .statements import read_code


def unmerged(master: Master, cell: SubmittedCell) -> list[SubmittedCell]:
    if cell.is_as_released:
        return [cell]
    source, (ids, our_prose) = cell.source, _landmarks(master)
    headers = list(ANSWER_LINE.finditer(source))
    prose = [found.span() for found in our_prose.finditer(source)]
    if prose and cell.cell_type == "code" and not read_code(source).error:
        prose = []  # a heading that serves as a comment
    found_within = {header[1] for header in headers} | {text_id(source[start:end]) for start, end in prose}
    labels = tuple(label for label in cell.labels if label in ids and label not in found_within)
    if not (labels or prose or is_setup(source)):
        headers = headers[1:]  # lines above the cell's own answer line are part of the answer
    cuts = {0, len(source), *(header.start() for header in headers), *(at for span in prose for at in span)}
    spans = [span for span in pairwise(sorted(cuts)) if source[slice(*span)].strip()]
    if len(spans) < 2:
        return [cell]

    pieces, ours = [], set(prose)
    for span in spans:
        text = source[slice(*span)].strip("\n")
        if span in ours:
            pieces.append(SubmittedCell("markdown", text, (), []))
        else:
            pieces.append(
                SubmittedCell(cell.cell_type, text, (*ANSWER_LINE.findall(text), *labels), cell.outputs)
            )
            labels = ()
    return pieces


def is_setup(source: str) -> bool:
    return PACKED_SIGN in source or SETUP_SIGN in source


def _in_any_release(prose: str) -> str:
    return f"(?:{CHANGEABLE.pattern})?".join(map(re.escape, CHANGEABLE.split(prose)))


@lru_cache(maxsize=16)
def _landmarks(master: Master) -> tuple[set[str], re.Pattern[str]]:
    texts = [without_secrets(cell).strip() for cell in master.cells if cell.role is Role.TEXT]
    longest_first = sorted(filter(None, texts), key=len, reverse=True)
    prose = "|".join(map(_in_any_release, longest_first)) or "(?!)"
    return {cell.id for cell in master.cells}, re.compile(f"^(?:{prose})$", re.MULTILINE)
