"""Plan the run of a rebuilt notebook: which cells run, in what order, and when answers are observed."""

import builtins
from collections import defaultdict
from collections.abc import Iterable, Set
from dataclasses import dataclass

from ..course.master import Role
from .rebuild import Block, Rebuilt

MAX_SECOND_LOOKS = 3
MAX_CHAIN = 50


@dataclass(frozen=True)
class Run:
    """A step that runs one cell."""

    block: Block


@dataclass(frozen=True)
class Look:
    """A step that observes one part of an exercise's answer."""

    exercise: str
    part: int
    counts: bool = True  # False for a look at another version of the answer, which can only raise a doubt


Step = Run | Look


def make_plan(rebuilt: Rebuilt, reorder: bool = True) -> list[Step]:
    """Return the steps that grade a notebook. With `reorder`, a definition is run before its first use."""
    blocks = _with_needs_first(rebuilt) if reorder else rebuilt.blocks
    blocks = _without_idle_demos(rebuilt, blocks)
    parts = {
        name: (cell.graded_call[0], at)
        for cell in rebuilt.master.tests.values()
        if cell.graded_call
        for at, name in enumerate(cell.graded_call[1])
    }
    versions = _versions(blocks, parts.keys())
    steps: list[Step] = []
    for block in blocks:
        if checked := _checked_names(rebuilt, block):
            steps += [Look(*parts[name]) for name in checked]
            continue
        steps.append(Run(block))
        for name in sorted(block.binds & versions.keys()):
            if len(versions[name]) > 1 and block in versions[name][-MAX_SECOND_LOOKS:]:
                steps.append(Look(*parts[name], counts=False))
    return steps


def same_plan(one: list[Step], other: list[Step]) -> bool:
    """Whether both run the same statements and look at the same moments, so that one run serves for both."""
    return _effect(one) == _effect(other)


def _effect(plan: list[Step]) -> list[Step | tuple[str, bool]]:
    """Return a plan's statements and looks in order, regardless of how they are divided into cells."""
    if _may_need_anything(step.block for step in plan if isinstance(step, Run)):
        return [*plan]  # `Out[7]` depends on the very cells
    effect: list[Step | tuple[str, bool]] = []
    for step in plan:
        if isinstance(step, Run):
            effect += [(statement.text, step.block.is_earlier) for statement in step.block.statements]
        else:
            effect.append(step)
    return effect


def _may_need_anything(blocks: Iterable[Block]) -> bool:
    """Whether the student's code may read names that it does not spell out, as `eval` and `Out` do."""
    return any(s.may_need_anything for block in blocks if block.theirs for s in block.statements)


def _versions(blocks: list[Block], names: Set[str]) -> dict[str, list[Block]]:
    """Return, for each of the names, the student's blocks that set it."""
    versions = defaultdict(list)
    for block in dict.fromkeys(blocks):
        if block.theirs:
            for name in block.binds & names:
                versions[name].append(block)
    return versions


def _checked_names(rebuilt: Rebuilt, block: Block) -> list[str]:
    """Return the answers that a declared test checks. Any other cell, a plain test included, has none."""
    call = block.slot.graded_call if block.slot and rebuilt.master.has_key else None
    return call[1] if call else []


def _needs(rebuilt: Rebuilt, block: Block) -> list[str]:
    """Return the names that a block needs from other blocks."""
    if checked := _checked_names(rebuilt, block):
        return checked
    bound: set[str] = set()
    needs: set[str] = set()
    for statement in block.statements:
        needs |= statement.needs - bound
        bound |= statement.binds
    later = {name for statement in block.statements for name in statement.needs_later}
    return sorted(needs | (later - bound))


def _with_needs_first(rebuilt: Rebuilt) -> list[Block]:
    """Return the code blocks, with what is defined only further down also run before it is needed.

    Students run cells in any order.
    """
    blocks = [block for block in rebuilt.blocks if block.is_code]
    order = _RunOrder(rebuilt, blocks)
    for block in blocks:
        order.add(block)
    return order.blocks


class _RunOrder:
    """A list of blocks to run, in which each comes after the blocks that define what it needs."""

    def __init__(self, rebuilt: Rebuilt, code: list[Block]) -> None:
        self.rebuilt = rebuilt
        self.blocks: list[Block] = []
        self.started: set[Block] = set()  # in the list, or waiting for what they need
        self.bound = {*vars(builtins), "display", "get_ipython"}
        self.given_definer: dict[str, Block] = {}
        self.student_definers: dict[str, list[Block]] = defaultdict(list)
        self.tests_above: dict[Block, int] = {}
        tests = 0
        for block in code:
            self.tests_above[block] = tests
            if block.role is Role.TEST:
                tests += 1
            for name in _defines(block):
                if block.theirs:
                    self.student_definers[name].append(block)
                elif block.role not in (Role.TEST, Role.ANSWER):
                    self.given_definer.setdefault(name, block)

    def add(self, block: Block, depth: int = 0) -> None:
        """Append a block after those that it needs. `depth` is how many blocks are waiting for it."""
        self.started.add(block)
        if depth < MAX_CHAIN:
            at_once = {name for statement in block.statements for name in statement.needs}
            for name in _needs(self.rebuilt, block):
                if name not in self.bound:
                    self._add_definers(name, block, name in at_once, depth)
        self.blocks.append(block)
        self.bound.update(_defines(block))

    def _add_definers(self, name: str, user: Block, needed_at_once: bool, depth: int) -> None:
        """Bring forward the blocks that define a name for `user`, and note the repair where it matters."""
        for definer in self._definers(name):
            if definer not in self.started and (user.theirs or definer.theirs or depth > 0):
                if needed_at_once or self.tests_above[definer] > self.tests_above[user]:
                    self.rebuilt.repairs.append(
                        f"`{name}` is defined below its use; that cell was run first."
                    )
                self.add(definer, depth + 1)

    def _definers(self, name: str) -> list[Block]:
        """Return the first given block that defines a name, else the student's, else their `import *`."""
        if name in self.given_definer:
            return [self.given_definer[name]]
        return self.student_definers[name] or self.student_definers["*"][:MAX_CHAIN]


def _defines(block: Block) -> set[str]:
    """Return the names that a block defines. The dots of a stub define nothing."""
    finished = [s for s in block.statements if not s.text.endswith(" = ...")]
    return {name for statement in finished for name in statement.binds}


def _without_idle_demos(rebuilt: Rebuilt, blocks: list[Block]) -> list[Block]:
    """Return the blocks without the optional ones that nothing needs."""
    certain = [block for block in blocks if not _is_optional(block)]
    if _may_need_anything(certain):
        return blocks
    # A function reads its globals when it is called, which may be after any demo.
    late = {name for block in certain for statement in block.statements for name in statement.needs_later}
    wanted: set[str] = set()
    kept = []
    for block in reversed(blocks):
        if _is_optional(block) and block.binds.isdisjoint(wanted) and block.binds.isdisjoint(late):
            continue
        kept.append(block)
        wanted.update(_needs(rebuilt, block))
    return kept[::-1]


def _is_optional(block: Block) -> bool:
    """Whether a block has no check and is an unedited demo, own-data work, or from another release."""
    if any(statement.checks for statement in block.statements):
        return False
    return block.is_earlier or block.role is Role.OWN_DATA or (block.role is Role.DEMO and not block.theirs)
