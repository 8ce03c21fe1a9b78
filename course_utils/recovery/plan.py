"""The steps that grade a rebuilt notebook: which cells run, in what order, and when answers are observed."""

import builtins
from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate

from ..course.master import Role
from .rebuild import Block, Rebuilt

MAX_SECOND_LOOKS = 3
MAX_CHAIN = 50


@dataclass(frozen=True)
class Run:
    block: Block


@dataclass(frozen=True)
class Look:
    """At one part of an exercise's answer."""

    exercise: str
    part: int
    counts: bool = True  # False for a look at another version of the answer, which can only raise a doubt


Step = Run | Look


def make_plan(rebuilt: Rebuilt, reorder: bool = True) -> list[Step]:
    blocks = _without_idle_demos(rebuilt, _with_needs_first(rebuilt) if reorder else rebuilt.blocks)
    parts = {
        name: (cell.graded_call[0], at)
        for cell in rebuilt.master.tests.values()
        if cell.graded_call
        for at, name in enumerate(cell.graded_call[1])
    }
    versions = defaultdict(list)
    for block in dict.fromkeys(blocks):
        for name in block.binds & parts.keys() if block.theirs else ():
            versions[name].append(block)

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

    def effect(plan: list[Step]) -> list[Step | tuple[str, bool]]:
        blocks = (step.block for step in plan if isinstance(step, Run))
        if any(s.may_need_anything for block in blocks if block.theirs for s in block.statements):
            return [*plan]  # `Out[7]` depends on the very cells
        return [
            entry
            for step in plan
            for entry in (
                [(s.text, step.block.is_earlier) for s in step.block.statements]
                if isinstance(step, Run)
                else [step]
            )
        ]

    return effect(one) == effect(other)


def _checked_names(rebuilt: Rebuilt, block: Block) -> list[str]:
    """The answers that a declared test checks. Any other cell, a plain test included, has none."""
    call = block.slot.graded_call if block.slot and rebuilt.master.has_key else None
    return call[1] if call else []


def _needs(rebuilt: Rebuilt, block: Block) -> list[str]:
    if checked := _checked_names(rebuilt, block):
        return checked
    bound: set[str] = set()
    needs: set[str] = set()
    for statement in block.statements:
        needs |= statement.needs - bound
        bound |= statement.binds
    return sorted(needs | {name for statement in block.statements for name in statement.needs_later} - bound)


def _with_needs_first(rebuilt: Rebuilt) -> list[Block]:
    """Students run cells in any order. What is defined only further down is run before they need it."""
    blocks = [block for block in rebuilt.blocks if block.is_code]
    theirs: dict[str, list[Block]] = defaultdict(list)
    ours: dict[str, list[Block]] = {}
    for block in blocks:
        for name in _defines(block):
            if block.theirs:
                theirs[name].append(block)
            elif block.role not in (Role.TEST, Role.ANSWER):
                ours.setdefault(name, [block])

    tests_above = dict(
        zip(blocks, accumulate((b.role is Role.TEST for b in blocks), initial=0), strict=False)
    )
    order: list[Block] = []
    bound = {*vars(builtins), "display", "get_ipython"}
    brought: set[Block] = set()

    def add(block: Block, depth: int) -> None:
        brought.add(block)
        at_once = {name for statement in block.statements for name in statement.needs}
        for name in _needs(rebuilt, block) if depth < MAX_CHAIN else ():
            for definer in (
                (ours.get(name) or theirs[name] or theirs["*"][:MAX_CHAIN]) if name not in bound else ()
            ):
                if definer not in brought and (block.theirs or definer.theirs or depth):
                    if name in at_once or tests_above[definer] > tests_above[block]:
                        rebuilt.repairs.append(f"`{name}` is defined below its use; that cell was run first.")
                    add(definer, depth + 1)
        order.append(block)
        bound.update(_defines(block))

    for block in blocks:
        add(block, 0)
    return order


def _defines(block: Block) -> set[str]:
    """The dots of a stub define nothing."""
    finished = [s for s in block.statements if not s.text.endswith(" = ...")]
    return {name for statement in finished for name in statement.binds}


def _without_idle_demos(rebuilt: Rebuilt, blocks: list[Block]) -> list[Block]:
    def optional(block: Block) -> bool:
        if any(statement.checks for statement in block.statements):
            return False
        return (
            block.is_earlier or block.role is Role.OWN_DATA or (block.role is Role.DEMO and not block.theirs)
        )

    certain = [block for block in blocks if not optional(block)]
    if any(
        statement.may_need_anything for block in certain if block.theirs for statement in block.statements
    ):
        return blocks
    # A function reads its globals when it is called, which may be after any demo.
    late = {name for block in certain for statement in block.statements for name in statement.needs_later}
    wanted: set[str] = set()
    kept = []
    for block in reversed(blocks):
        if optional(block) and block.binds.isdisjoint(wanted) and block.binds.isdisjoint(late):
            continue
        kept.append(block)
        wanted.update(_needs(rebuilt, block))
    return kept[::-1]
