"""Find, for each graded cell, the text that the student gave as the answer."""

import hashlib
import re
from dataclasses import dataclass

from ..authoring.stubs import MARKER
from ..master import Cell, Role
from .rebuild import Block, Rebuilt, prose_of
from .statements import read_code

MIN_STRAY_WORDS = 4


@dataclass(frozen=True)
class Answer:
    blocks: list[Block]
    text: str
    digest: str  # a manual mark stands for as long as this does
    elsewhere: bool = False  # a written answer is blank, but they wrote something in another place


def find_answers(rebuilt: Rebuilt) -> dict[str, Answer]:
    master = rebuilt.master
    theirs = [block for block in rebuilt.blocks if block.theirs]
    essays = {
        cell.id: _essay_blocks(rebuilt, cell, theirs) for cell in master.cells if cell.role is Role.WRITTEN
    }
    claimed = {block for blocks in essays.values() for block in blocks}
    stray = [prose_of(block) for block in theirs if block not in claimed and block.slot is None]
    stray = [text for text in stray if len(text.split()) >= MIN_STRAY_WORDS]
    saved = [f"{block.source} {_without_counts(block)}" for block in rebuilt.blocks if block.saved_outputs]

    answers = {}
    for cell in master.cells:
        if cell.role is Role.WRITTEN:
            blocks = essays[cell.id]
            text = "\n\n".join(dict.fromkeys(map(prose_of, blocks)))
            basis = [text, *saved] if text else stray
        elif cell.role is Role.TEST:
            blocks = _code_blocks(rebuilt, cell, theirs)
            text = "\n\n".join(dict.fromkeys(MARKER.sub("", block.source).strip("\n") for block in blocks))
            basis = [text]
        elif cell.role is Role.TASK:
            blocks, text, basis = [], "", [block.source for block in theirs]
        else:
            continue
        words = " ".join([str(cell.points), *basis]).split()
        digest = hashlib.sha256(" ".join(words).encode(errors="replace")).hexdigest()[:20]
        answers[cell.id] = Answer(
            blocks, text, digest, cell.role is Role.WRITTEN and not text and bool(stray)
        )
        if blocks and all(block.slot is None for block in blocks):
            rebuilt.repairs.append(f"{cell.title or cell.id}: answered in a cell of the student's own.")
    return answers


def _essay_blocks(rebuilt: Rebuilt, essay: Cell, theirs: list[Block]) -> list[Block]:
    cells = rebuilt.master.cells
    prompt = cells[max(cells.index(essay) - 1, 0)]
    near = {essay.id, prompt.id} if prompt.role is not Role.WRITTEN else {essay.id}
    blocks = [
        block for block in theirs if block.slot is essay or (block.slot is None and block.follows in near)
    ]
    if essay.cell_type == "code":
        return [block for block in blocks if block.slot or not block.is_code or block.code.error]
    return [block for block in blocks if prose_of(block)]


def _code_blocks(rebuilt: Rebuilt, test: Cell, theirs: list[Block]) -> list[Block]:
    slots = rebuilt.master.answers_for(test)
    if test.graded_call:
        names = set(test.graded_call[1])
    else:
        solutions = [statement for slot in slots for statement in read_code(slot.source).statements]
        names = {name for statement in solutions if not statement.is_import for name in statement.binds}
    cells = rebuilt.master.cells
    first = max(cells.index(slots[0] if slots else test) - 1, 0)
    near = {cell.id for cell in cells[first : cells.index(test)]}
    mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
    return [
        block
        for block in theirs
        if block.slot in slots
        or (block.role in (None, Role.DEMO) or test.graded_call)
        and block.binds & names
        or (block.follows in near and block.code.error and mention.search(block.source))
    ]


def _without_counts(block: Block) -> list[object]:
    """Saving again renumbers outputs without changing them."""
    return [
        output.get("text") or output.get("data") for output in block.saved_outputs if isinstance(output, dict)
    ]
