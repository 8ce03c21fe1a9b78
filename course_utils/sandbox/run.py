"""Run a notebook's steps. When one breaks the process, start afresh and replay the others."""

import contextlib
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from ..course.errors import CourseError, Unreadable
from ..course.settings import Limits
from .launcher import Launcher
from .replies import Reply, read_reply
from .steps import Execute, Observe, Step, Workspace
from .watch import Cause, Spent, Stopped, Watch

MAX_RESTARTS = 80


def run_steps(launcher: Launcher, workspace: Workspace, limits: Limits, steps: Iterable[Step]) -> list[Reply]:
    steps = list(steps)
    replies: dict[int, Reply] = {}
    crashed: set[int] = set()
    spent = Spent()
    for _ in range(MAX_RESTARTS + 1):
        with _fresh_process(launcher, workspace, limits, spent) as watch:
            for at, step in enumerate(steps):
                if at in replies and isinstance(step, Observe):
                    continue
                try:
                    replies.setdefault(at, _ask(watch, step, limits))
                except Stopped as stop:
                    if stop.cause is Cause.CRASH and at not in crashed:
                        crashed.add(at)  # once more: the machine may have killed it
                        break
                    replies[at] = Reply(stopped=stop.cause)
                    if isinstance(step, Execute):
                        steps[at] = replace(step, skip=step.skip | _from(stop.statement, step))
                    break
            else:
                return [replies[at] for at in range(len(steps))]
    raise Unreadable(f"the notebook broke its Python process more than {MAX_RESTARTS} times")


def _from(statement: int, step: Execute) -> frozenset[int]:
    """The statements to leave out next time. Each failure leaves out more, so replaying ends."""
    left = [at for at in range(step.statements) if at not in step.skip]
    first = max([at for at in left if at <= statement], default=0)
    return frozenset(range(first, step.statements))


def _ask(watch: Watch, step: Step, limits: Limits) -> Reply:
    most_text = limits.output_kb * 1000
    if isinstance(step, Observe):
        return read_reply(watch.ask(vars(step)), len(step.calls) if step.calls else 1, most_text)
    if len(step.skip) >= step.statements:
        return Reply()
    return read_reply(watch.ask({**vars(step), "skip": sorted(step.skip)}), None, most_text)


@contextlib.contextmanager
def _fresh_process(launcher: Launcher, workspace: Workspace, limits: Limits, spent: Spent) -> Iterator[Watch]:
    if launcher.closed:
        raise CourseError("Grading was stopped.")
    scratch = tempfile.mkdtemp(dir=launcher.folder)
    try:
        job = {"scratch": scratch, **_lay_out(workspace, Path(scratch)), **launcher.rules, **vars(limits)}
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
    """Write the files. Returns what the process must be told."""
    shelf = scratch / ".downloads" if workspace.is_rehearsal else scratch
    downloads = {name: shelf / name for name in workspace.downloads}
    contents = {path: workspace.downloads[name] for name, path in downloads.items()}
    contents |= {scratch / name: path.read_bytes() for name, path in workspace.files.items()}
    for path, content in contents.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    places = {name: str(path) for name, path in downloads.items()}
    return {"downloads": places, "shipped": workspace.shipped, "is_rehearsal": workspace.is_rehearsal}


def _remove(folder: str) -> None:
    with contextlib.suppress(RecursionError):
        shutil.rmtree(folder, ignore_errors=True)
    if os.name == "posix" and os.path.exists(folder):  # nested or locked beyond what shutil can do
        for command in (["chmod", "-R", "u+rwx"], ["rm", "-rf"]):
            subprocess.run([*command, folder], capture_output=True, check=False)
