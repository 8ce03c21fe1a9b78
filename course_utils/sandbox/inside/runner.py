"""Run the grader's steps, one line of JSON each, in the student's namespace."""

import __future__

import ast
import asyncio
import difflib
import inspect
import json
import linecache
import os
import pkgutil
import random
import socket
import sys
import tempfile
import traceback
from builtins import compile, eval  # noqa: UP029 - bound now, before a notebook can replace them
from collections import deque
from typing import Any

from IPython.core.interactiveshell import InteractiveShell
from traitlets.config import Config

from ...student.checks.observe import observe
from ...student.checks.verdict import Outcome
from . import confine
from .outputs import Outputs
from .stand_ins import StandIns

# Not a seed that a prompt would ask for, or an unseeded split would pass as a seeded one.
SEED = 730_419_563
MAX_CHECKS = 3  # of one exercise in one cell; the latest are kept


class Runner:
    """Runs cells as a kernel would, but statement by statement."""

    def __init__(self, shell: Any) -> None:
        self._namespace = shell.user_ns
        self._outputs = Outputs(shell)
        self._stand_ins = StandIns(shell)
        self._recursion_limit = sys.getrecursionlimit()
        self._latest = {name: shell.user_ns.get(name, "") for name in ("_", "__", "___")}
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT  # and those of any `from __future__`

    def serve(self, channel: socket.socket, forked: bool) -> None:
        """Set the process up by the first request, then answer the others until the socket closes."""
        self._channel, self._requests = channel, channel.makefile("rb")
        try:
            self._begin(json.loads(self._requests.readline()), forked)
        except Exception as error:
            self._reply({"refused": f"{type(error).__name__}: {error}"})
            return
        self._reply({})
        for request in self._requests:
            step = json.loads(request)
            self._outputs.start(step.get("shown", False))
            self._statement = 0
            self._checked: dict[str, deque[dict[str, Any]]] = {}
            try:
                if "code" in step:
                    reply = self._run(step)
                else:
                    reply = self._observe(self._namespace.get(step["name"], ...), step, announce=True)
            except MemoryError:
                self._reply({"out_of_memory": True})
                return
            sys.setrecursionlimit(self._recursion_limit)
            self._reply({**reply, "outputs": self._outputs.finish()})

    def check(self, exercise: Any = None, *answers: Any) -> None:
        """Stand in for a notebook's `check`: observe the answers, and leave the judging to the grader."""
        parts = self._parts.get(exercise, []) if isinstance(exercise, str) else []
        if parts and len(parts) == len(answers):
            seen = [self._observe(answer, part) for answer, part in zip(answers, parts, strict=True)]
            entry = {"statement": self._statement, "exercise": exercise, "parts": seen}
            self._checked.setdefault(exercise, deque(maxlen=MAX_CHECKS)).append(entry)

    def standing(self, exercise: str) -> tuple[str, Outcome]:
        """Call any exercise right, so that a cell which waits for its check goes on."""
        return exercise, Outcome.RIGHT

    def _reply(self, message: dict[str, Any]) -> None:
        self._channel.sendall(json.dumps(message).encode() + b"\n")

    def _begin(self, job: dict[str, Any], forked: bool) -> None:
        """Move into the job's folder, seed the generators and enter the sandbox."""
        os.chdir(job["scratch"])
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = job["scratch"]
        sys.path.append(job["scratch"])
        self._outputs.limit, self._parts = job["output_kb"] * 1000, job["checks"]
        self._stand_ins.begin(job, self.check)
        _seed_everything()
        if job["readable"]:
            confine.confine(
                job["scratch"], job["readable"], job["listable"], job["memory_mb"], job["disk_mb"]
            )
        elif forked:
            confine.limit_resources(job["memory_mb"], job["disk_mb"])

    def _observe(self, answer: Any, asked: dict[str, Any], announce: bool = False) -> dict[str, Any]:
        """Turn an answer into plain data. With `announce`, tell the grader as each call begins."""
        used_before, self._stand_ins.used = self._stand_ins.used, False
        results, lacking = [], False

        def watched(*arguments: Any) -> Any:
            nonlocal lacking
            try:
                return answer(*arguments)
            except BaseException as error:
                lacking |= _is_lacking(error)
                if isinstance(error, (Exception, SystemExit)):
                    raise
                raise RuntimeError(type(error).__name__) from None

        if asked["calls"] and callable(answer):
            for call in asked["calls"]:
                if announce:
                    self._channel.sendall(b"\n")
                results += observe(watched, [call], asked["from_scratch"])
        else:
            results = observe(answer, asked["calls"])
        lacking |= self._stand_ins.used
        self._stand_ins.used |= used_before
        return {"results": results, "lacking": lacking}

    def _run(self, step: dict[str, Any]) -> dict[str, Any]:
        """Run a cell's statements, and report their errors, stand-ins and checks."""
        statements = ast.parse(step["code"]).body
        skip, errors, stood_in = set(step["skip"]), [], []
        file_name = _register_source(step["code"])
        has_colab = "google.colab" in step["code"]
        shown_at = -1 if _ends_in_semicolon(step["code"], statements[-1]) else len(statements) - 1
        for self._statement, statement in enumerate(statements):
            self._channel.sendall(b"\n")  # after a crash, the grader knows how far the cell got
            if step["careful"]:
                self._requests.readline()
            if (at := self._statement) in skip:
                continue
            self._stand_ins.used = has_colab and "google.colab" in ast.unparse(statement)
            try:
                self._execute(statement, file_name, step["number"] if at == shown_at else None)
            except MemoryError:
                raise
            except BaseException as error:
                text = traceback.format_exception_only(error)[-1].strip()[:1000]
                lacking = _is_lacking(error) or "'/content" in ast.unparse(statement)
                errors.append(
                    {"statement": at, "name": type(error).__name__, "text": text, "lacking": lacking}
                )
                self._outputs.text(f"[Line {statement.lineno}] {text}\n")
                if step["strict"] or isinstance(statement, ast.Raise):
                    break
            finally:
                if self._stand_ins.used:
                    stood_in.append(at)
        checks = [entry for latest in self._checked.values() for entry in latest]
        return {"errors": errors, "stood_in": stood_in, "checks": checks}

    def _execute(self, statement: ast.stmt, file_name: str, shown_as: int | None) -> None:
        """Run one statement. With `shown_as`, its value is the cell's result, `Out[shown_as]`."""
        if shown_as is not None and isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), file_name, "eval", self._flags)
        else:
            code = compile(ast.Module([statement], []), file_name, "exec", self._flags)
        self._flags |= code.co_flags & __future__.annotations.compiler_flag
        value = eval(code, self._namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            self._remember(value, shown_as)
            self._outputs.result(value)

    def _remember(self, value: Any, number: int | None) -> None:
        """Set `_`, `__`, `___` and `Out` as IPython does, which leaves a name that the notebook has set."""
        names, latest = self._namespace, self._latest
        if all(names.get(name, earlier) is earlier for name, earlier in latest.items()):
            latest.update({"___": latest["__"], "__": latest["_"], "_": value})
            names.update(latest)
        names[f"_{number}"] = names.get("_oh", {})[number] = value


def new_runner() -> Runner:
    """Return a runner on a new IPython shell."""
    return Runner(InteractiveShell.instance(config=Config({"HistoryManager": {"enabled": False}})))


def _is_lacking(error: BaseException) -> bool:
    """Whether a file or a package is missing. `sklearn.tre` is neither: it works nowhere."""
    if isinstance(error, ImportError) and isinstance(error.__context__, ModuleNotFoundError):
        return True  # a library's own words for an optional package that it needs
    if not isinstance(error, ModuleNotFoundError):
        return isinstance(error, (OSError, EOFError))
    package, _, name = (error.name or "").rpartition(".")
    if not package:
        return True
    near = [module.name for module in pkgutil.iter_modules(getattr(sys.modules.get(package), "__path__", []))]
    return name in near or not difflib.get_close_matches(name, near, cutoff=0.8)


def _register_source(code: str) -> str:
    """Return a file name under which `inspect.getsource` finds the cell, as it does in a kernel."""
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    return name


def _ends_in_semicolon(code: str, last: ast.stmt) -> bool:
    line = code.encode().splitlines()[(last.end_lineno or 0) - 1]
    return line[last.end_col_offset :].lstrip().startswith(b";")


def _seed_everything() -> None:
    """Seed the global random generators, and any that is later made without a seed."""
    import numpy

    seeds = random.Random(SEED)
    given_seed = random.Random.seed

    def seed(self: random.Random, a: Any = None, version: int = 2) -> None:
        given_seed(self, seeds.getrandbits(64) if a is None else a, version)

    setattr(random.Random, "seed", seed)  # noqa: B010
    setattr(random, "seed", vars(random)["_inst"].seed)  # noqa: B010
    setattr(numpy.random.bit_generator, "randbits", seeds.getrandbits)  # noqa: B010
    random.seed(SEED)
    numpy.random.seed(SEED)
