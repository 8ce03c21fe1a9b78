"""Run a plan in the sandbox, and record what became of each statement and each answer."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from ..course.master import Role
from ..course.statements import Statement
from ..exercises.key import Key
from ..recovery.plan import Look, Run, Step
from ..recovery.rebuild import Block
from ..sandbox.run import run_steps
from ..sandbox.steps import Error, Execute, Executed, Observe, Observed
from ..sandbox.watch import Cause
from .grader import Grader

MAX_CALL_DEPTH = 20


@dataclass(frozen=True)
class StatementRun:
    """A statement that the run reached, and how it ended. Also called a "line"."""

    block: Block
    statement: Statement
    error: Error | None = None
    stopped: Cause | None = None
    stood_in: bool = False  # it got a made-up value in place of a keyboard, a shell or Colab


@dataclass(frozen=True, eq=False)
class Observation:
    """An exercise's answers at one moment: at a check or, for one part, after a cell that sets it."""

    parts: dict[int, Observed]
    names: dict[int, Iterable[str]]  # the names that each part was made from
    position: int  # how many lines had run
    is_check: bool = True
    own_check: StatementRun | None = None  # the line that called `check`, if the student wrote it


@dataclass
class Evidence:
    """Everything that was seen in one run of a notebook."""

    cells: dict[Block, Executed] = field(default_factory=dict)
    lines: list[StatementRun] = field(default_factory=list)
    ends: dict[Block, int] = field(default_factory=dict)  # how many lines had run by the end of each cell
    # By exercise, in the order of the run.
    observations: dict[str, list[Observation]] = field(default_factory=lambda: defaultdict(list))

    def checks_of(self, exercise: str) -> list[Observation]:
        """Return the observations that were made at an exercise's checks, in order."""
        return [observation for observation in self.observations[exercise] if observation.is_check]

    def needed(self, names: Iterable[str], position: int) -> list[StatementRun]:
        """Return, in order, the lines that `names` depended on once `position` lines had run."""
        modules = {name for line in self.lines if line.statement.is_import for name in line.statement.binds}
        wanted = set(names)
        for _ in range(MAX_CALL_DEPTH):
            found = _trace_back(self.lines[:position], wanted, modules)
            # A function reads its globals when it is called, so they may be set below its definition.
            read_later = {name for line in found for name in line.statement.needs_later}
            if read_later <= wanted:
                break
            wanted |= read_later
        return found


def run_plan(grader: Grader, plan: list[Step]) -> Evidence:
    """Run the steps in the sandbox, and return what was seen."""
    key = grader.key
    blocks = [step.block for step in plan if isinstance(step, Run)]
    checks = {}
    if any("check" in block.source and block.role is not Role.SETUP for block in blocks):
        checks = {exercise: _observe_steps(key, exercise) for exercise in key.master.tests}
    workspace = replace(grader.workspace, checks=checks)
    steps = (_sandbox_step(key, step) for step in plan)
    replies = run_steps(grader.launcher, workspace, grader.limits, steps)
    evidence = Evidence()
    for step, reply in zip(plan, replies, strict=True):
        if isinstance(step, Run):
            add_cell(evidence, step.block, reply)
        else:
            _add_look(evidence, key, step, reply)
    return evidence


def add_cell(evidence: Evidence, block: Block, reply: Executed) -> None:
    """Record a cell's run: each statement's outcome, and the answers at each `check` that the cell called."""
    errors = {error.statement: error for error in reply.errors}
    stood_in = set(reply.stood_in)
    checks = defaultdict(list)
    for check in reply.checks:
        checks[check.statement].append(check)
    for at, statement in enumerate(block.code.statements):
        if at in block.skip:
            continue
        line = StatementRun(block, statement, errors.get(at), reply.stops.get(at), at in stood_in)
        evidence.lines.append(line)
        for check in checks[at]:
            parts = dict(enumerate(check.parts))
            names: dict[int, Iterable[str]] = dict.fromkeys(parts, statement.needs | statement.needs_later)
            observation = Observation(parts, names, len(evidence.lines), own_check=line)
            evidence.observations[check.exercise].append(observation)
    evidence.cells[block] = reply
    evidence.ends[block] = len(evidence.lines)


def _add_look(evidence: Evidence, key: Key, look: Look, reply: Observed) -> None:
    """Record one part of an answer. The parts of one check share an observation."""
    observations = evidence.observations[look.exercise]
    if look.part == 0 or not look.counts:
        observations.append(Observation({}, {}, len(evidence.lines), look.counts))
    observations[-1].parts[look.part] = reply
    observations[-1].names[look.part] = [key.question(look.exercise, hidden=True).parts[look.part].name]


def _sandbox_step(key: Key, step: Step) -> Execute | Observe:
    if isinstance(step, Look):
        return _observe_steps(key, step.exercise)[step.part]
    block = step.block
    is_test = block.role is Role.TEST
    count = len(block.code.statements)
    return Execute(block.code.python, count, block.skip, is_test, block.theirs or is_test, block.number)


def _observe_steps(key: Key, exercise: str) -> list[Observe]:
    parts = key.question(exercise, hidden=True).parts
    return [Observe(part.name, part.calls, part.from_scratch) for part in parts]


def _trace_back(lines: list[StatementRun], names: set[str], modules: set[str]) -> list[StatementRun]:
    """Return the lines that set `names` or what those lines need, from one pass up the notebook."""
    wanted = set(names)
    found = []
    for line in reversed(lines):
        statement = line.statement
        binds = statement.binds - (statement.changes & modules)
        if wanted.isdisjoint(binds) and "*" not in statement.binds:
            continue
        found.append(line)
        if not (line.error or line.stopped):
            wanted -= statement.replaces
        wanted |= statement.needs | statement.needs_later
    return found[::-1]
