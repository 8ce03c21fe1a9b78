"""Run a plan's steps. When one breaks the process, start afresh and replay the others."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from ..course.errors import CourseError, Unreadable
from ..course.settings import Limits
from ..exercises.key import Key
from ..recovery.plan import Observe, Run, Step
from ..student.knn import classified_data as data
from .launcher import Launcher
from .replies import Reply, read_reply
from .watch import Cause, Spent, Stopped, Watch

MAX_RESTARTS = 80


@dataclass(frozen=True)
class Bench:
    """All that is the same for every submission of an assignment."""

    key: Key
    launcher: Launcher
    limits: Limits
    table: bytes  # Classified Data or its stand-in


def run_steps(bench: Bench, steps: list[Step]) -> list[Reply]:
    steps = list(steps)
    replies: dict[int, Reply] = {}
    crashed: set[int] = set()
    spent = Spent()
    for _ in range(MAX_RESTARTS + 1):
        with _fresh_process(bench, spent) as watch:
            for at, step in enumerate(steps):
                if at in replies and isinstance(step, Observe):
                    continue
                try:
                    replies.setdefault(at, _ask(bench, watch, step))
                except Stopped as stop:
                    if stop.cause is Cause.CRASH and at not in crashed:
                        crashed.add(
                            at
                        )  # once more: the machine may have killed it, through no fault of theirs
                        break
                    replies[at] = Reply(stopped=stop.cause)
                    if isinstance(step, Run):
                        steps[at] = replace(step, skip=step.skip | _from(stop.statement, step))
                    break
            else:
                return [replies[at] for at in range(len(steps))]
    raise Unreadable(f"the notebook broke its Python process more than {MAX_RESTARTS} times")


def _from(statement: int, step: Run) -> frozenset[int]:
    """The statements to leave out next time. Each failure leaves out more, so replaying ends."""
    left = [at for at in range(step.statements) if at not in step.skip]
    first = max([at for at in left if at <= statement], default=0)
    return frozenset(range(first, step.statements))


def _ask(bench: Bench, watch: Watch, step: Step) -> Reply:
    request: dict[str, Any]
    if isinstance(step, Run):
        if len(step.skip) >= step.statements:
            return Reply()
        request = {"code": step.code, "skip": sorted(step.skip), "strict": step.strict, "shown": step.shown}
        calls = None
    else:
        part = bench.key.question(step.exercise, hidden=True).parts[step.part]
        request = {"name": part.name, "calls": part.calls, "from_scratch": part.from_scratch}
        calls = len(part.calls) if part.calls else 1
    return read_reply(watch.ask(request), calls, bench.limits.output_kb * 1000)


@contextlib.contextmanager
def _fresh_process(bench: Bench, spent: Spent) -> Iterator[Watch]:
    master, limits, launcher = bench.key.master, bench.limits, bench.launcher
    if launcher.closed:
        raise CourseError("Grading was stopped.")
    scratch = tempfile.mkdtemp(dir=launcher.folder)
    try:
        with open(os.path.join(scratch, data.FILE_NAME), "wb") as file:
            file.write(bench.table)
        for path in master.supporting_files:
            copy = os.path.join(scratch, path.relative_to(master.path.parent))
            os.makedirs(os.path.dirname(copy), exist_ok=True)
            shutil.copyfile(path, copy)
        with launcher.process() as (channel, process):
            job = {"scratch": scratch, "shipped": bench.key.shipped, **launcher.rules, **vars(limits)}
            try:  # setting up is our work, so the student's limits do not apply to it
                refusal = Watch(channel, process, scratch, Limits(), Spent()).ask(job).get("refused")
            except Stopped as stop:
                refusal = f"it {stop.cause}"
            if refusal:
                raise CourseError(f"The process for a notebook could not be set up: {refusal}.")
            yield Watch(channel, process, scratch, limits, spent)
    finally:
        _remove(scratch)


def _remove(folder: str) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and os.path.exists(folder):  # nested or locked beyond what shutil can do
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)
