"""The notebook as Restart and Run All would run it for the student: their lines, in their order."""

from dataclasses import replace

from ..course.master import Cell, Master, Role
from ..intake.submission import SubmittedCell
from .match import released_texts, same_text
from .rebuild import Block, Rebuilt, additions


def as_written(rebuilt: Rebuilt) -> Rebuilt:
    master = rebuilt.master
    setups = [cell for cell in master.cells if cell.role is Role.SETUP]
    blocks = [Block(cell.source, True, cell) for cell in setups if cell.id not in rebuilt.present]
    code = [
        (cell, slot) for cell, slot in rebuilt.in_order if cell.cell_type == "code" and cell.source.strip()
    ]
    for number, (cell, slot) in enumerate(code, 1):
        blocks += _blocks(master, cell, slot)
        blocks[-1].number = number
    return replace(rebuilt, blocks=blocks, repairs=[])


def _blocks(master: Master, cell: SubmittedCell, slot: Cell | None) -> list[Block]:
    if slot and slot.role is Role.SETUP:  # what is packed in theirs is never run
        return [Block(slot.source, True, slot), *additions(master, slot, cell)]
    if slot and same_text(cell.source, released := released_texts(master)[slot.id]):
        return [Block(slot.source if slot.role is Role.TEST else released, True, slot)]
    if cell.is_as_released:
        return [Block(cell.source, True, is_earlier=True)]
    # An edited test cell is just code of theirs, whose calls of `check` are seen as they happen.
    return [Block(cell.source, True, None if slot and slot.role is Role.TEST else slot, theirs=True)]
