"""Run a notebook's steps. When one breaks the process, start afresh and replay all but that statement."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..course.errors import CourseError, Unreadable
from ..course.settings import Limits
from .launcher import Launcher
from .steps import Execute, Executed, Observed, Step, Workspace, read_executed, read_observed
from .watch import Cause, Spent, Stopped, Watch

MAX_RESTARTS = 80
_SEEN_LATE = (Cause.CRASH, Cause.DISK, Cause.THREADS)


def run_steps(launcher: Launcher, workspace: Workspace, limits: Limits, steps: Iterable[Step]) -> list[Any]:
    """Run steps in the sandbox. Return an `Executed` for each `Execute`, an `Observed` for each `Observe`."""
    if launcher.preparing:
        launcher.preparing.result()
    return run_without_proof(launcher, workspace, limits, steps)


def run_without_proof(
    launcher: Launcher, workspace: Workspace, limits: Limits, steps: Iterable[Step]
) -> list[Any]:
    """Run steps as `run_steps` does, but without waiting for the sandbox's proof. The proof uses this."""
    run = _Run(list(steps), workspace, limits)
    spent = Spent()
    for _ in range(MAX_RESTARTS + 1):
        with _fresh_process(launcher, workspace, limits, spent) as watch:
            if run.attempt(watch):
                return [run.replies[at] for at in range(len(run.steps))]
    raise Unreadable(f"the notebook broke its Python process more than {MAX_RESTARTS} times")


class _Run:
    """A notebook's steps, and what has been learnt about them from the processes that they broke."""

    def __init__(self, steps: list[Step], workspace: Workspace, limits: Limits) -> None:
        self.steps, self._workspace, self._limits = steps, workspace, limits
        self.replies: dict[int, Any] = {}
        self._stops: dict[int, dict[int, Cause]] = defaultdict(dict)  # by step and statement
        self._retried: set[int] = set()
        self._exact = False  # look at the process after every step, which few notebooks need
        self._last = max((at for at, step in enumerate(steps) if not _is_idle(step)), default=0)

    def attempt(self, watch: Watch) -> bool:
        """Take the steps in one process, and return whether it lasted to the end."""
        for at, step in enumerate(self.steps):
            settle = self._exact or at == self._last
            try:
                if isinstance(step, Execute):
                    self.replies[at] = replace(self._execute(watch, step, settle), stops=self._stops[at])
                elif at not in self.replies:
                    self.replies[at] = read_observed(watch.ask(vars(step), settle=settle), step)
            except Stopped as stop:
                self._prepare_replay(at, stop)
                return False
        return True

    def _execute(self, watch: Watch, step: Execute, settle: bool) -> Executed:
        if _is_idle(step):
            return Executed()
        reply = watch.ask({**vars(step), "skip": sorted(step.skip)}, step.careful, settle)
        return read_executed(reply, self._workspace.checks, self._limits.output_kb * 1000)

    def _prepare_replay(self, at: int, stop: Stopped) -> None:
        """Look more closely next time or, once the culprit is certain, leave it out."""
        step = self.steps[at]
        if not self._exact and stop.cause not in (Cause.CPU, Cause.WAIT):
            self.replies = {}  # the fault may be an earlier step's
        elif stop.cause in _SEEN_LATE and at not in self._retried:
            self._retried.add(at)  # also, the machine may have killed it through no fault of theirs
            if isinstance(step, Execute):
                self.steps[at] = replace(step, careful=True)
        elif isinstance(step, Execute):
            left = [each for each in range(step.statements) if each not in step.skip]
            blamed = max([each for each in left if each <= stop.statement], default=left[0])
            self._stops[at][blamed] = stop.cause
            self.steps[at] = replace(step, skip=step.skip | {blamed})
        else:
            self.replies[at] = Observed(stopped=stop.cause, reached=stop.statement)
        self._exact = True


def _is_idle(step: Step) -> bool:
    return isinstance(step, Execute) and len(step.skip) >= step.statements


@contextlib.contextmanager
def _fresh_process(launcher: Launcher, workspace: Workspace, limits: Limits, spent: Spent) -> Iterator[Watch]:
    """Start a confined process, in a new folder with the workspace's files. Remove both afterwards."""
    if launcher.closed:
        raise CourseError("Grading was stopped.")
    scratch = tempfile.mkdtemp(dir=launcher.folder)
    try:
        try:
            job = {"scratch": scratch, **_lay_out(workspace, Path(scratch)), **launcher.rules, **vars(limits)}
        except OSError as error:
            raise CourseError(f"A notebook's files cannot be put in {scratch}: {error.strerror}.") from error
        with launcher.process() as (channel, process):
            try:  # setting up is our work, so the student's limits do not apply to it
                refusal = Watch(channel, process, scratch, Limits(), Spent()).ask(job).get("refused")
            except Stopped as stop:
                refusal = f"it {stop.cause}"
            if refusal:
                raise CourseError(f"The process for a notebook could not be set up: {refusal}.")
            yield Watch(channel, process, scratch, limits, spent)
    finally:
        _remove(scratch)


def _lay_out(workspace: Workspace, scratch: Path) -> dict[str, Any]:
    """Write the workspace's files, and return what the process must be told."""
    shelf = scratch / ".downloads" if workspace.is_rehearsal else scratch
    downloads = {name: shelf / name for name in workspace.downloads}
    contents = {path: workspace.downloads[name] for name, path in downloads.items()}
    contents |= {scratch / name: path.read_bytes() for name, path in workspace.files.items()}
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    places = {name: str(path) for name, path in downloads.items()}
    checks = {exercise: [vars(part) for part in parts] for exercise, parts in workspace.checks.items()}
    return {
        "checks": checks,
        "student_id": workspace.student_id,
        "own_numbers": {name: vars(theirs) for name, theirs in workspace.own_numbers.items()},
        "downloads": places,
        "shipped": workspace.shipped,
        "is_rehearsal": workspace.is_rehearsal,
    }


def _remove(folder: str) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and os.path.exists(folder):  # nested or locked beyond what shutil can do
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)
