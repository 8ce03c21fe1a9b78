"""Build the notebook to grade, repaired or as written: the master, plus the student's source text alone."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from ..course.master import Cell, Master, Role
from ..course.numbering import without_numbers
from ..course.released_text import PACKED_SIGN, TEXT_STUB
from ..course.statements import Code, Statement, read_code
from ..intake.submission import SubmittedCell
from ..student.checks.cell_runs import ANSWER_LINE
from .match import match_cells, released_texts, same_text

# A release of version 1 called its packed code `knn_week`.
_OUR_SETUP = re.compile(r"_PACKED|_unpack|knn_week|course_utils|\b(connect|shipped)\(")
_FENCE = re.compile(r"^[ \t]*```\w*[ \t]*$", re.MULTILINE)


@dataclass(eq=False)
class Block:
    """One cell of the graded notebook."""

    source: str
    is_code: bool
    slot: Cell | None = None  # None for a cell of the student's own
    theirs: bool = False  # the student wrote or changed it
    follows: str = ""  # for a cell of their own, the master cell that it stands after
    copy_of: Cell | None = None
    is_earlier: bool = False  # an unedited cell of another release
    number: int = 0  # its count under Run All
    skip: frozenset[int] = frozenset()  # statements that are not run
    saved_outputs: list[Any] = field(default_factory=list)

    def __post_init__(self) -> None:
        self.code = read_code(self.source) if self.is_code else Code()

    @property
    def role(self) -> Role | None:
        """The role of the master cell, or None for a cell of the student's own."""
        return self.slot.role if self.slot else None

    @property
    def statements(self) -> Sequence[Statement]:
        """The statements that are run."""
        every = self.code.statements
        return [s for at, s in enumerate(every) if at not in self.skip] if self.skip else every

    @property
    def is_working_code(self) -> bool:
        """Whether the block sets or reads any name, unlike prose or comments in a code cell."""
        return any(statement.binds or statement.needs for statement in self.statements)

    @property
    def binds(self) -> set[str]:
        """The names that the block sets or changes."""
        return {name for statement in self.statements for name in statement.binds}


@dataclass
class Rebuilt:
    """The notebook to grade, with what was repaired to make it."""

    master: Master
    blocks: list[Block]
    repairs: list[str]
    present: set[str]  # the master cells that the submission has
    in_order: list[tuple[SubmittedCell, Cell | None]]  # each submitted cell, with its master cell


def rebuild(master: Master, cells: list[SubmittedCell]) -> Rebuilt:
    """Return the repaired notebook: the master's cells in their order, with the student's text put in."""
    matched = match_cells(master, cells)
    blocks: list[Block] = []
    own: list[Block] = []  # the student's own cells that wait for their place
    for slot in (None, *master.cells):
        if slot:
            # A cell of their own may be what became of a missing one, so it has the last word.
            if slot.locked or slot.id in matched.slots or slot.role is Role.WRITTEN:
                blocks += own
                own = []
            blocks += _slot_blocks(master, slot, matched.slots.get(slot.id))
        follows = slot.id if slot else ""
        for cell, original in matched.after.get(follows, []):
            added = _additions(master, original, cell) if original else [_own_block(master, cell)]
            for block in added:
                block.follows = follows
                block.copy_of = original
                own.append(block)
    blocks += own
    _silence_stubs(master, blocks)
    return Rebuilt(master, blocks, list(dict.fromkeys(matched.repairs)), set(matched.slots), matched.in_order)


def as_written(rebuilt: Rebuilt) -> Rebuilt:
    """Return the notebook as Restart and Run All would run it: the student's lines, in their order."""
    master = rebuilt.master
    setups = [cell for cell in master.cells if cell.role is Role.SETUP]
    blocks = [Block(cell.source, True, cell) for cell in setups if cell.id not in rebuilt.present]
    code = [
        (cell, slot) for cell, slot in rebuilt.in_order if cell.cell_type == "code" and cell.source.strip()
    ]
    for number, (cell, slot) in enumerate(code, 1):
        blocks += _blocks_as_written(master, cell, slot)
        blocks[-1].number = number
    return replace(rebuilt, blocks=blocks, repairs=[])


def words_of(block: Block) -> str:
    """Return what the student wrote in a block, without the released answer line and stub."""
    text = ANSWER_LINE.sub("", block.source).replace(TEXT_STUB, "").replace("YOUR ANSWER HERE", "")
    return text.strip() if block.theirs else ""


def _slot_blocks(master: Master, slot: Cell, cell: SubmittedCell | None) -> list[Block]:
    """Return the blocks that stand for one master cell, given the student's version of it, if any."""
    released = released_texts(master)[slot.id]
    is_code = slot.cell_type == "code"
    changed = cell is not None and not same_text(cell.source, released)
    replaceable = slot.role in (Role.ANSWER, Role.WRITTEN, Role.OWN_DATA) or (
        slot.role in (Role.DEMO, Role.GIVEN) and not slot.locked
    )
    if not replaceable:
        original = Block(slot.source, is_code, slot)
        added = _additions(master, slot, cell) if cell and changed else []
        for block in added:
            block.follows = slot.id
        return [*added, original] if slot.role is Role.TEST else [original, *added]

    block = Block(_text(cell, is_code) if cell and changed else released, is_code, slot, theirs=changed)
    if cell and slot.role is Role.OWN_DATA:
        block.saved_outputs = cell.outputs
    if changed and slot.role is Role.GIVEN:  # the given imports stay, whatever became of the cell
        imports = [statement.text for statement in read_code(released).statements if statement.is_import]
        return [Block("\n".join(imports), True), block] if imports else [block]
    return [block]


def _own_block(master: Master, cell: SubmittedCell) -> Block:
    """Return the block for a cell that matches no master cell. Prose that only sets answers is code."""
    if master.has_key and cell.is_as_released:
        return Block(cell.source, True, is_earlier=True)
    if cell.cell_type != "code" and not any(name in cell.source for name in master.answer_names):
        return Block(cell.source, False, theirs=True)
    as_code = Block(_text(cell, True), True, theirs=True)
    is_code = cell.cell_type == "code" or (
        not as_code.binds.isdisjoint(master.answer_names) and all(s.binds for s in as_code.statements)
    )
    return as_code if is_code else Block(cell.source, False, theirs=True)


def _additions(master: Master, original: Cell, cell: SubmittedCell) -> list[Block]:
    """Return what a student added to a master cell, or to a copy of it, as a cell of their own."""
    released = released_texts(master)[original.id]
    if same_text(cell.source, released):
        return []
    if original.cell_type != "code":
        text = _added_prose(released, cell.source)
        return [Block(text, cell.cell_type == "code", theirs=True)] if text else []

    source = _text(cell, True)
    if original.role is Role.SETUP:
        source = "\n".join(line for line in source.splitlines() if not line.startswith(PACKED_SIGN))
    block = Block(source, True, theirs=True)
    if original.role is Role.OWN_DATA:
        block.saved_outputs = cell.outputs
    if not original.locked and original.role is not Role.SETUP:
        return [block]
    added = _added_code(original, released, block)
    return [Block("\n".join(added), True, theirs=True)] if added else []


def _added_prose(released: str, source: str) -> str:
    """Return the lines of `source` that the released prose does not have."""
    known = {without_numbers(line.strip()) for line in released.splitlines()} - {""}
    lines = [line for line in source.splitlines() if without_numbers(line.strip()) not in known]
    return "\n".join(lines).strip()


def _added_code(original: Cell, released: str, edited: Block) -> list[str]:
    """Return the statements and comments added to a locked cell, except asserts and changes to its names."""
    given = read_code(released).statements
    texts = {statement.text for statement in given}
    protected = set()
    if original.role is not Role.TEST:
        protected = {name for statement in given for name in statement.binds}
    added = [
        statement.text
        for statement in edited.code.statements
        if statement.text not in texts
        and protected.isdisjoint(statement.binds)
        and not statement.text.startswith("assert ")
    ]
    if original.role is Role.SETUP:
        return [text for text in added if not _OUR_SETUP.search(text)]
    comments = [line for line in edited.source.splitlines() if line.startswith("#") and line not in released]
    return added + comments


def _text(cell: SubmittedCell, as_code: bool) -> str:
    """Return a cell's source, without Markdown's code fences if prose is to be run as code."""
    return _FENCE.sub("", cell.source) if as_code and cell.cell_type != "code" else cell.source


def _silence_stubs(master: Master, blocks: list[Block]) -> None:
    """Mark stubs to be skipped where they would overwrite an answer that was written elsewhere."""
    released = released_texts(master)
    stubs = {
        statement.text
        for cell in master.cells
        if cell.role is Role.ANSWER
        for statement in read_code(released[cell.id]).statements
        if statement.is_unfinished
    }
    answered = {
        name
        for block in blocks
        for statement in block.statements
        if block.theirs and statement.text not in stubs
        for name in statement.binds
    }
    checked = answered & set(master.answer_names) if master.has_key else answered
    for block in blocks:
        untouched = block.role is Role.ANSWER and not block.theirs
        block.skip = frozenset(
            at
            for at, statement in enumerate(block.code.statements)
            if (statement.text in stubs or (untouched and master.has_key)) and statement.binds & checked
        )


def _blocks_as_written(master: Master, cell: SubmittedCell, slot: Cell | None) -> list[Block]:
    """Return the blocks that run for one submitted code cell."""
    if slot and slot.role is Role.SETUP:  # the code packed in the student's copy is never run
        return [Block(slot.source, True, slot), *_additions(master, slot, cell)]
    if slot and same_text(cell.source, released := released_texts(master)[slot.id]):
        return [Block(slot.source if slot.role is Role.TEST else released, True, slot)]
    if cell.is_as_released:
        return [Block(cell.source, True, is_earlier=True)]
    # An edited test cell is just the student's code, whose calls of `check` are seen as they happen.
    return [Block(cell.source, True, None if slot and slot.role is Role.TEST else slot, theirs=True)]
