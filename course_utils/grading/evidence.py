"""One run of a notebook: what became of each statement, and what was seen of each answer."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..course.master import Role
from ..course.statements import Statement
from ..recovery.plan import Look, Run, Step
from ..recovery.rebuild import Block
from ..sandbox.run import run_steps
from ..sandbox.steps import Error, Execute, Executed, Observe, Observed
from ..sandbox.watch import Cause
from .grader import Grader

MAX_CALL_DEPTH = 20


@dataclass(frozen=True)
class StatementRun:
    """A statement that the run came to."""

    block: Block
    statement: Statement
    error: Error | None = None
    stopped: Cause | None = None
    stood_in: bool = False


@dataclass(frozen=True, eq=False)
class Observation:
    """An exercise's answers at one moment: at a check or, for one part, after a cell that sets it."""

    parts: dict[int, Observed]
    names: dict[int, Iterable[str]]  # that each part was made from
    position: int  # how many lines had run
    is_check: bool = True
    theirs: StatementRun | None = None  # the check, if they wrote it


@dataclass
class Evidence:
    cells: dict[Block, Executed] = field(default_factory=dict)
    lines: list[StatementRun] = field(default_factory=list)
    ends: dict[Block, int] = field(default_factory=dict)  # how many lines had run by the end of each cell
    sightings: dict[str, list[Observation]] = field(default_factory=lambda: defaultdict(list))

    def needed(self, names: Iterable[str], position: int) -> list[StatementRun]:
        """The lines that gave these names the values that they had then, and those that these need."""
        modules = {name for line in self.lines if line.statement.is_import for name in line.statement.binds}
        start = set(names)
        for _ in range(MAX_CALL_DEPTH):
            found, wanted, called = [], set(start), set[str]()
            for line in reversed(self.lines[:position]):
                statement = line.statement
                if (
                    not wanted.isdisjoint(statement.binds - (statement.changes & modules))
                    or "*" in statement.binds
                ):
                    found.append(line)
                    wanted -= set() if line.error or line.stopped else statement.replaces
                    wanted |= statement.needs | statement.needs_later
                    called |= statement.needs_later
            if called <= start:
                break
            start |= called  # a function reads its globals when it is called
        return found[::-1]


def run_plan(grader: Grader, plan: list[Step]) -> Evidence:
    key = grader.key

    def observing(exercise: str) -> list[Observe]:
        return [Observe(p.name, p.calls, p.from_scratch) for p in key.question(exercise, hidden=True).parts]

    def in_sandbox(step: Step) -> Execute | Observe:
        if isinstance(step, Look):
            return observing(step.exercise)[step.part]
        block, code, is_test = step.block, step.block.code, step.block.role is Role.TEST
        return Execute(
            code.python, len(code.statements), block.skip, is_test, block.theirs or is_test, block.number
        )

    own_checks = any(
        "check" in s.block.source for s in plan if isinstance(s, Run) and s.block.role is not Role.SETUP
    )
    workspace = replace(
        grader.workspace, checks={name: observing(name) for name in key.master.tests if own_checks}
    )
    evidence = Evidence()
    for step, reply in zip(
        plan, run_steps(grader.launcher, workspace, grader.limits, map(in_sandbox, plan)), strict=True
    ):
        if isinstance(step, Run):
            add_cell(evidence, step.block, reply)
            continue
        sightings, names = evidence.sightings[step.exercise], [observing(step.exercise)[step.part].name]
        if not (step.counts and step.part):
            sightings.append(Observation({}, {}, len(evidence.lines), step.counts))
        sightings[-1].parts[step.part], sightings[-1].names[step.part] = reply, names
    return evidence


def add_cell(evidence: Evidence, block: Block, reply: Executed) -> None:
    errors, stood_in = {error.statement: error for error in reply.errors}, set(reply.stood_in)
    checks = defaultdict(list)
    for check in reply.checks:
        checks[check.statement].append(check)
    for at, statement in enumerate(block.code.statements):
        if at not in block.skip:
            line = StatementRun(block, statement, errors.get(at), reply.stops.get(at), at in stood_in)
            evidence.lines.append(line)
            for check in checks[at]:
                parts = dict(enumerate(check.parts))
                names: dict[int, Iterable[str]] = dict.fromkeys(
                    parts, statement.needs | statement.needs_later
                )
                evidence.sightings[check.exercise].append(
                    Observation(parts, names, len(evidence.lines), theirs=line)
                )
    evidence.cells[block], evidence.ends[block] = reply, len(evidence.lines)
