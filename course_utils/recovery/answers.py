"""For each graded cell, find the text that the student gave as the answer, and what they had been shown."""

import builtins
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from ..course.master import Cell, Master, Role
from ..course.numbering import without_numbers
from ..course.statements import read_code
from ..intake.submission import SubmittedCell, as_text
from ..student.checks.cell_runs import ANSWER_LINE
from ..student.checks.verdict import Outcome, label
from .match import released_texts, same_text
from .rebuild import Block, Rebuilt, words_of

MIN_STRAY_WORDS = 4
MIN_WORDS_AMONG_CODE = 15
_SENTENCE = re.compile(r"(?<![\w'])(?:[\w']+[,.]? ){5,}[\w']*")
_WORD = re.compile(r"(?<!\S)[^\W\d]")  # not an item of a list, such as `1,` or `'plum',`


@dataclass(frozen=True)
class StudentAnswer:
    blocks: list[Block]
    text: str
    digest: str  # of the answer and its points
    work: str  # of the answer alone
    doubt: str = ""  # why a person should look, if it does not earn full marks


def find_answers(rebuilt: Rebuilt) -> dict[str, StudentAnswer]:
    master = rebuilt.master
    theirs = [block for block in rebuilt.blocks if block.theirs]
    essays = {
        cell.id: _essay_blocks(rebuilt, cell, theirs) for cell in master.cells if cell.role is Role.WRITTEN
    }
    claimed = {block for blocks in essays.values() for block in blocks}
    stray = [text for block in theirs if block not in claimed and (text := _stray_prose(rebuilt, block))]
    saved = [f"{block.source} {_without_counts(block)}" for block in rebuilt.blocks if block.saved_outputs]

    code = [block for block in rebuilt.blocks if block.theirs or block.role in (Role.GIVEN, Role.SETUP)]
    modules = {name for b in rebuilt.blocks for s in b.statements if s.is_import for name in s.binds}

    answers, outdated = {}, asked_with_other_numbers(rebuilt)
    for before, cell in zip((master.cells[0], *master.cells), master.cells, strict=False):
        doubt = ""
        if cell.role is Role.WRITTEN:
            blocks = essays[cell.id]
            text = "\n\n".join(dict.fromkeys(map(words_of, blocks)))
            basis = [text, *saved] if text else stray
            if stray and not text:
                doubt = "The answer cell is blank, but they wrote text elsewhere in the notebook."
        elif cell.role is Role.TEST:
            blocks = _code_blocks(rebuilt, cell, theirs)
            text = "\n\n".join(
                dict.fromkeys(ANSWER_LINE.sub("", block.source).strip("\n") for block in blocks)
            )
            basis = [text]
            if text and cell.id in outdated:
                doubt = "Their notebook is from a release in which this question had other numbers."
            elif name := _spoilt_name(code, modules, blocks):
                doubt = f"Another cell of theirs changes `{name}`; they may have run it after this one."
        elif cell.role is Role.TASK:
            blocks, text, basis = [], "", [block.source for block in theirs]
        else:
            continue
        parts = [before, cell, *master.answers_for(cell)]
        if not text and rebuilt.present.isdisjoint(part.id for part in parts):
            doubt = "Their notebook lacks this exercise: it was deleted, or they had an earlier release."
        answers[cell.id] = StudentAnswer(
            blocks, text, _digest([str(cell.points), *basis]), _digest(basis), doubt
        )
        if blocks and all(block.slot is None for block in blocks):
            rebuilt.repairs.append(f"{cell.title or cell.id}: answered in a cell of the student's own.")
    return answers


def _digest(texts: list[str]) -> str:
    return hashlib.sha256(" ".join(" ".join(texts).split()).encode(errors="replace")).hexdigest()[:20]


def _essay_blocks(rebuilt: Rebuilt, essay: Cell, theirs: list[Block]) -> list[Block]:
    cells = rebuilt.master.cells
    prompt = cells[max(cells.index(essay) - 1, 0)]
    near = {essay.id, prompt.id} if prompt.role is not Role.WRITTEN else {essay.id}
    blocks = [
        block
        for block in theirs
        if essay in (block.slot, block.copy_of) or (block.slot is None and block.follows in near)
    ]
    return [
        block
        for block in blocks
        if words_of(block) and (block.slot or essay.cell_type == "code" or not block.is_working_code)
    ]


def _stray_prose(rebuilt: Rebuilt, block: Block) -> str:
    """What may be an essay: a cell of words, or many sentences in a cell's comments and strings."""
    if block.slot is None and not block.is_working_code:
        text = words_of(block)
    else:
        ours = _our_sentences(rebuilt.master)
        text = " ".join(sentence for sentence in _SENTENCE.findall(block.source) if sentence not in ours)
        return text if len(_WORD.findall(text)) >= MIN_WORDS_AMONG_CODE else ""
    return text if len(text.split()) >= MIN_STRAY_WORDS else ""


@lru_cache(maxsize=16)
def _our_sentences(master: Master) -> set[str]:
    return set(_SENTENCE.findall("\n".join(released_texts(master).values())))


def _spoilt_name(code: list[Block], modules: set[str], answer: list[Block]) -> str:
    """Given data, an import or a built-in that the answer needs, and that a cell of theirs above changes."""
    given = set(vars(builtins))
    spoilt: dict[str, str] = {}  # each name, with the one whose change it stems from
    for block in code[: code.index(answer[-1])] if answer else ():
        meddles = block.theirs and block not in answer
        for statement in block.statements:
            if block.role in (Role.GIVEN, Role.SETUP):
                given |= statement.binds
                source = min(filter(None, map(spoilt.get, statement.needs)), default="")
                spoilt |= dict.fromkeys(statement.binds, source)
            elif meddles and not statement.is_import:
                spoilt |= {name: name for name in statement.binds & given - (statement.changes & modules)}
    needs = {name for block in answer for s in block.statements for name in s.needs | s.needs_later}
    return min(filter(None, map(spoilt.get, needs)), default="")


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
    # A check of their own says which answer they meant, whatever it is called.
    exercise = test.graded_call[0] if test.graded_call else ""
    checks = [
        (b, s) for b in theirs for s in b.statements if exercise in s.checks and s.text != test.usual_check
    ]
    names |= {name for _, statement in checks for name in statement.needs} - {"check"}
    mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")
    return [
        block
        for block in theirs
        if block.slot in slots
        or block in dict(checks)
        or (block.role in (None, Role.DEMO) or test.graded_call)
        and block.binds & names
        or (block.follows in near and block.code.error and mention.search(block.source))
    ]


def _without_counts(block: Block) -> list[object]:
    """Saving again renumbers outputs without changing them."""
    return [
        output.get("text") or output.get("data") for output in block.saved_outputs if isinstance(output, dict)
    ]


def parts_shown_as(outcome: Outcome, rebuilt: Rebuilt, test: Cell) -> set[str]:
    """The parts with this outcome in what they saved under their last check, or under `progress()`."""
    said = label(outcome)
    exercise, names = test.graded_call or ("", [])
    call = re.compile(rf"""\b(?:check|grade)\(\s*["']{re.escape(exercise)}["']""")
    cells = [cell for cell, _ in rebuilt.in_order if cell.outputs]
    cards = next((saved_cards(cell) for cell in reversed(cells) if call.search(cell.source)), [])
    listed = [
        line for cell in cells if "progress(" in cell.source for card in saved_cards(cell) for line in card
    ]
    if any(card[0] == said for card in cards) or without_numbers(f"{said}: {test.title}") in map(
        without_numbers, listed
    ):
        return set(names)
    return {name for name in names for card in cards for line in card if line.startswith(f"{said}: `{name}`")}


def saved_cards(cell: SubmittedCell) -> list[list[str]]:
    cards = []
    for output in cell.outputs:
        match output:
            case {"data": {"text/plain": text}}:
                cards.append(as_text(text)[:20_000].split("\n"))
    return cards


def asked_with_other_numbers(rebuilt: Rebuilt) -> set[str]:
    """The graded cells above which, in their section, a number has been changed since the student's release.

    `12 of 40 emails` then `13 of 40 emails` counts. Other words, and numbers that were only added, do not.
    """
    cells, released = rebuilt.master.cells, released_texts(rebuilt.master)
    affected: set[str] = set()
    above, earlier = -1, []
    for cell, slot in rebuilt.in_order:
        if not (slot and same_text(cell.source, released[slot.id])) and cell.is_as_released:
            earlier.append(cell.source)
        if slot:
            at = cells.index(slot)
            today = iter(_numbers(released[each.id] for each in cells[above + 1 : at + 1]) if earlier else ())
            if not all(number in today for number in _numbers(earlier)):
                affected |= {c.id for c in cells[at:] if c.section == slot.section and c.role is Role.TEST}
            above, earlier = at, []
    return affected


def _numbers(texts: Iterable[str]) -> list[str]:
    return re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", without_numbers("\n".join(texts)))
