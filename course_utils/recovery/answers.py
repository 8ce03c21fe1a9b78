"""For each graded cell, find the student's answer, and what the student had been shown."""

import builtins
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ..course.master import GRADED, Cell, Master, Role
from ..course.numbering import without_numbers
from ..course.statements import Statement, read_code
from ..course.storage import digest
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
    """What a student gave as the answer to one graded cell."""

    blocks: list[Block]
    text: str
    digest: str  # of the answer and its points
    work: str  # of the answer alone
    doubt: str = ""  # why a person should look, if it does not earn full marks


class _Found(NamedTuple):
    """An answer as it is found, before its digests are taken."""

    blocks: list[Block]
    text: str
    basis: list[str]  # the texts that a mark on the answer depends on
    doubt: str = ""


class _Finder:
    """Finds the answers in one notebook, having read once what all of them need."""

    def __init__(self, rebuilt: Rebuilt) -> None:
        blocks = rebuilt.blocks
        self.rebuilt = rebuilt
        self.theirs = [block for block in blocks if block.theirs]
        essays = [cell for cell in rebuilt.master.cells if cell.role is Role.WRITTEN]
        self.essays = {cell.id: _essay_blocks(rebuilt, cell, self.theirs) for cell in essays}
        claimed = {block for essay in self.essays.values() for block in essay}
        unclaimed = [block for block in self.theirs if block not in claimed]
        self.stray = [text for block in unclaimed if (text := _stray_prose(rebuilt, block))]
        self.saved = [f"{block.source} {_without_counts(block)}" for block in blocks if block.saved_outputs]
        self.code = [block for block in blocks if block.theirs or block.role in (Role.GIVEN, Role.SETUP)]
        imports = [statement for block in blocks for statement in block.statements if statement.is_import]
        self.modules = {name for statement in imports for name in statement.binds}
        self.outdated = _asked_with_other_numbers(rebuilt)

    def answer_to(self, cell: Cell) -> _Found:
        """Return the answer to a graded cell. A task's mark depends on all that the student wrote."""
        if cell.role is Role.WRITTEN:
            return self._essay(cell)
        if cell.role is Role.TEST:
            return self._code(cell)
        return _Found([], "", [block.source for block in self.theirs])

    def _essay(self, cell: Cell) -> _Found:
        blocks = self.essays[cell.id]
        if text := "\n\n".join(dict.fromkeys(map(words_of, blocks))):
            return _Found(blocks, text, [text, *self.saved])
        doubt = "The answer cell is blank, but they wrote text elsewhere in the notebook."
        return _Found(blocks, "", self.stray, doubt if self.stray else "")

    def _code(self, test: Cell) -> _Found:
        blocks = _code_blocks(self.rebuilt, test, self.theirs)
        sources = [ANSWER_LINE.sub("", block.source).strip("\n") for block in blocks]
        text = "\n\n".join(dict.fromkeys(sources))
        doubt = ""
        if text and test.id in self.outdated:
            doubt = "Their notebook is from a release in which this question had other numbers."
        elif name := _spoilt_name(self.code, self.modules, blocks):
            doubt = f"Another cell of theirs changes `{name}`; they may have run it after this one."
        return _Found(blocks, text, [text], doubt)


def find_answers(rebuilt: Rebuilt) -> dict[str, StudentAnswer]:
    """Return the answer to each graded cell, by its id. One found out of place is noted in the repairs."""
    master = rebuilt.master
    finder = _Finder(rebuilt)
    answers = {}
    for before, cell in zip((master.cells[0], *master.cells), master.cells, strict=False):
        if cell.role not in GRADED:
            continue
        blocks, text, basis, doubt = finder.answer_to(cell)
        parts = [before, cell, *master.answers_for(cell)]
        if not text and rebuilt.present.isdisjoint(part.id for part in parts):
            doubt = "Their notebook lacks this exercise: it was deleted, or they had an earlier release."
        answers[cell.id] = StudentAnswer(
            blocks, text, _digest([str(cell.points), *basis]), _digest(basis), doubt
        )
        if blocks and all(block.slot is None for block in blocks):
            rebuilt.repairs.append(f"{cell.title or cell.id}: answered in a cell of the student's own.")
    return answers


def parts_shown_as(outcome: Outcome, rebuilt: Rebuilt, test: Cell) -> set[str]:
    """Return the parts with this outcome in the output saved under the last check, or under `progress()`.

    Saved output cannot be trusted, so it can hold a score for a person but never raise one.
    """
    said = label(outcome)
    exercise, names = test.graded_call or ("", [])
    call = re.compile(rf"""\b(?:check|grade)\(\s*["']{re.escape(exercise)}["']""")
    cells = [cell for cell, _ in rebuilt.in_order if cell.outputs]
    cards = next((saved_cards(cell) for cell in reversed(cells) if call.search(cell.source)), [])
    progress = [card for cell in cells if "progress(" in cell.source for card in saved_cards(cell)]
    listed = (without_numbers(line) for card in progress for line in card)
    if any(card[0] == said for card in cards) or without_numbers(f"{said}: {test.title}") in listed:
        return set(names)
    return {name for name in names for card in cards for line in card if line.startswith(f"{said}: `{name}`")}


def saved_cards(cell: SubmittedCell) -> list[list[str]]:
    """Return the lines of each plain-text result, such as a check's card, that is saved under a cell."""
    cards = []
    for output in cell.outputs:
        match output:
            case {"data": {"text/plain": text}}:
                cards.append(as_text(text)[:20_000].split("\n"))
    return cards


def _digest(texts: list[str]) -> str:
    return digest(" ".join(" ".join(texts).split()), 20)


def _essay_blocks(rebuilt: Rebuilt, essay: Cell, theirs: list[Block]) -> list[Block]:
    """Return the blocks that answer an essay: its cell, copies, and prose added below it or its prompt."""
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
    """Return what may be an essay: a cell of words, or many sentences in a cell's comments and strings."""
    if block.slot is None and not block.is_working_code:
        text = words_of(block)
        return text if len(text.split()) >= MIN_STRAY_WORDS else ""
    released = _released_sentences(rebuilt.master)
    text = " ".join(sentence for sentence in _SENTENCE.findall(block.source) if sentence not in released)
    return text if len(_WORD.findall(text)) >= MIN_WORDS_AMONG_CODE else ""


@lru_cache(maxsize=16)
def _released_sentences(master: Master) -> set[str]:
    return set(_SENTENCE.findall("\n".join(released_texts(master).values())))


def _without_counts(block: Block) -> list[object]:
    """Return the content of a block's saved outputs. Saving again renumbers them without changing them."""
    return [
        output.get("text") or output.get("data") for output in block.saved_outputs if isinstance(output, dict)
    ]


def _code_blocks(rebuilt: Rebuilt, test: Cell, theirs: list[Block]) -> list[Block]:
    """Return the student's blocks that make up the answer to a test, wherever they stand."""
    cells = rebuilt.master.cells
    slots = rebuilt.master.answers_for(test)
    first = max(cells.index(slots[0] if slots else test) - 1, 0)
    near = {cell.id for cell in cells[first : cells.index(test)]}
    # A check of their own says which answer they meant, whatever it is called.
    checks = _own_checks(test, theirs)
    checking = {block for block, _ in checks}
    checked = {name for _, statement in checks for name in statement.needs} - {"check"}
    names = _names_asked_for(test, slots) | checked
    mention = re.compile(rf"\b({'|'.join(map(re.escape, names))})\b")

    def is_part_of_answer(block: Block) -> bool:
        if block.slot in slots or block in checking:
            return True
        may_hold_answer = block.role in (None, Role.DEMO) or test.graded_call
        if may_hold_answer and block.binds & names:
            return True
        # A cell that Python cannot read binds nothing, so its text is searched.
        return bool(block.follows in near and block.code.error and mention.search(block.source))

    return [block for block in theirs if is_part_of_answer(block)]


def _names_asked_for(test: Cell, slots: list[Cell]) -> set[str]:
    """Return the names that a test grades or, for a plain test, those that its solutions set."""
    if test.graded_call:
        return set(test.graded_call[1])
    solutions = [statement for slot in slots for statement in read_code(slot.source).statements]
    return {name for statement in solutions if not statement.is_import for name in statement.binds}


def _own_checks(test: Cell, theirs: list[Block]) -> list[tuple[Block, Statement]]:
    """Return the student's calls of `check` for this test that differ from the released call."""
    exercise = test.graded_call[0] if test.graded_call else ""
    return [
        (block, statement)
        for block in theirs
        for statement in block.statements
        if exercise in statement.checks and statement.text != test.usual_check
    ]


def _spoilt_name(code: list[Block], modules: set[str], answer: list[Block]) -> str:
    """Return a name that the answer needs and that another of the student's cells changes above it.

    Only given data, imports and built-ins count.
    """
    if not answer:
        return ""
    given = set(vars(builtins))
    spoilt: dict[str, str] = {}  # each name, with the one whose change it stems from

    def first_cause(names: Iterable[str]) -> str:
        return min((spoilt[name] for name in names if spoilt.get(name)), default="")

    for block in code[: code.index(answer[-1])]:
        meddles = block.theirs and block not in answer
        for statement in block.statements:
            if block.role in (Role.GIVEN, Role.SETUP):
                given |= statement.binds
                spoilt |= dict.fromkeys(statement.binds, first_cause(statement.needs))
            elif meddles and not statement.is_import:
                changed = (statement.binds & given) - (statement.changes & modules)
                spoilt |= {name: name for name in changed}
    return first_cause(name for block in answer for s in block.statements for name in s.needs | s.needs_later)


def _asked_with_other_numbers(rebuilt: Rebuilt) -> set[str]:
    """Return the tests above which, in their section, a number has changed since the student's release.

    `12 of 40 emails` then `13 of 40 emails` counts. Other words, and numbers that were only added, do not.
    The student's copy cannot be trusted, so this can hold a score for a person but never raise one.
    """
    cells = rebuilt.master.cells
    released = released_texts(rebuilt.master)
    affected: set[str] = set()
    start = 0  # the place in the master just after the last cell that was matched
    earlier = []  # texts from another release that have been met since that cell
    for cell, slot in rebuilt.in_order:
        is_current = slot and same_text(cell.source, released[slot.id])
        if not is_current and cell.is_as_released:
            earlier.append(cell.source)
        if slot:
            at = cells.index(slot)
            if earlier and not _keeps_numbers(earlier, [released[c.id] for c in cells[start : at + 1]]):
                affected |= {c.id for c in cells[at:] if c.section == slot.section and c.role is Role.TEST}
            start = at + 1
            earlier = []
    return affected


def _keeps_numbers(earlier: list[str], today: list[str]) -> bool:
    """Whether every number in the earlier texts is in today's, in the same order."""
    remaining = iter(_numbers(today))  # each `in` uses up the numbers as far as its match
    return all(number in remaining for number in _numbers(earlier))


def _numbers(texts: Iterable[str]) -> list[str]:
    return re.findall(r"(?<![\w.])-?\d+(?:\.\d+)?", without_numbers("\n".join(texts)))
