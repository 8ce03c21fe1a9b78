"""Run the grader's steps, one line of JSON each, in the student's namespace."""

import ast
import asyncio
import inspect
import json
import linecache
import os
import random
import re
import socket
import sys
import tempfile
import traceback
from builtins import compile, eval  # noqa: UP029 - bound now, before a notebook can replace them
from typing import Any

from ...student.checks.observe import observe
from . import confine
from .outputs import Outputs
from .stand_ins import StandIns

# Not a seed that a prompt would ask for, or an unseeded split would pass as a seeded one.
SEED = 730_419_563
_STOOD_IN_FOR = re.compile(r"get_ipython\(\)|google\.colab")


class Runner:
    def __init__(self, shell: Any) -> None:
        self._namespace = shell.user_ns
        self._outputs = Outputs(shell)
        self._stand_ins = StandIns(shell)
        self._made_up: set[str] = set()  # names that hold a stand-in's value, or that were passed over
        self._recursion_limit = sys.getrecursionlimit()

    def serve(self, channel: socket.socket, forked: bool) -> None:
        self._channel = channel
        requests = channel.makefile("rb")
        try:
            self._begin(json.loads(requests.readline()), forked)
        except Exception as error:
            self._reply({"refused": f"{type(error).__name__}: {error}"})
            return
        self._reply({})
        for request in requests:
            step = json.loads(request)
            self._outputs.start(step.get("shown", False))
            try:
                reply = self._run(step) if "code" in step else self._observe(step)
            except MemoryError:
                self._reply({"out_of_memory": True})
                return
            sys.setrecursionlimit(self._recursion_limit)
            self._reply({**reply, "outputs": self._outputs.finish()})

    def _reply(self, message: dict[str, Any]) -> None:
        self._channel.sendall(json.dumps(message).encode() + b"\n")

    def _begin(self, job: dict[str, Any], forked: bool) -> None:
        os.chdir(job["scratch"])
        os.environ["HOME"] = os.environ["TMPDIR"] = tempfile.tempdir = job["scratch"]
        sys.path.append(job["scratch"])
        self._outputs.limit = job["output_kb"] * 1000
        self._stand_ins.begin(job)
        self._is_rehearsal = job["is_rehearsal"]
        _seed_everything()
        if job["readable"]:
            confine.confine(
                job["scratch"], job["readable"], job["listable"], job["memory_mb"], job["disk_mb"]
            )
        elif forked:
            confine.limit_resources(job["memory_mb"], job["disk_mb"])

    def _observe(self, step: dict[str, Any]) -> dict[str, Any]:
        try:
            return {
                "results": observe(
                    self._namespace.get(step["name"], ...), step["calls"], step["from_scratch"]
                )
            }
        except BaseException as error:
            return {"error": _described(error)}

    def _run(self, step: dict[str, Any]) -> dict[str, Any]:
        statements = ast.parse(step["code"]).body
        skip = set(step["skip"])
        passed_over: list[dict[str, Any]] = []
        file_name = _remembered(step["code"])
        has_stand_ins = bool(_STOOD_IN_FOR.search(step["code"]))
        shows_last = not _ends_in_semicolon(step["code"], statements[-1])
        for at, statement in enumerate(statements):
            self._channel.sendall(b"\n")  # after a crash, the grader knows how far the cell got
            if at in skip:
                continue
            self._stand_ins.used = has_stand_ins and bool(_STOOD_IN_FOR.search(ast.unparse(statement)))
            try:
                self._execute(statement, file_name, last=shows_last and at == len(statements) - 1)
            except MemoryError:
                raise
            except BaseException as error:
                if step["strict"] or not self._is_our_doing(error, statement):
                    return {"error": _described(error), "passed_over": passed_over}
                passed_over.append(_described(error))
                self._stand_ins.used = True
                self._outputs.text(
                    f"[Line {statement.lineno} was passed over: {_described(error)['text']}]\n"
                )
            if self._stand_ins.used or self._uses_made_up(statement):
                self._made_up |= _names(statement, ast.Store)
            elif self._made_up:
                self._made_up -= _names(statement, ast.Store)
        return {"passed_over": passed_over}

    def _execute(self, statement: ast.stmt, file_name: str, last: bool) -> None:
        if last and isinstance(statement, ast.Expr):
            code = compile(ast.Expression(statement.value), file_name, "eval", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        else:
            code = compile(ast.Module([statement], []), file_name, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
        value = eval(code, self._namespace)
        if code.co_flags & inspect.CO_COROUTINE:
            value = asyncio.run(value)
        if value is not None:
            self._namespace["_"] = value
            self._outputs.result(value)

    def _is_our_doing(self, error: BaseException, statement: ast.stmt) -> bool:
        """The line may well have worked for the student, who had a network, a Drive and a keyboard."""
        if "'/content" in ast.unparse(statement):
            return True
        missing = isinstance(error, ImportError) or getattr(error, "filename", None)
        lacking = isinstance(error, (OSError, ImportError)) and not (self._is_rehearsal and missing)
        return lacking or self._stand_ins.used or self._uses_made_up(statement)

    def _uses_made_up(self, statement: ast.stmt) -> bool:
        return bool(self._made_up and self._made_up & _names(statement, ast.Load))


def _remembered(code: str) -> str:
    """A file name under which `inspect.getsource` finds the cell, as it does in a kernel."""
    name = f"<cell {hash(code)}>"
    linecache.cache[name] = (len(code), None, code.splitlines(keepends=True), name)
    return name


def _ends_in_semicolon(code: str, last: ast.stmt) -> bool:
    line = code.encode().splitlines()[(last.end_lineno or 0) - 1]
    return line[last.end_col_offset :].lstrip().startswith(b";")


def _names(statement: ast.stmt, use: type) -> set[str]:
    if isinstance(statement, (ast.Import, ast.ImportFrom)) and use is ast.Store:
        return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    return {
        node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, use)
    }


def _described(error: BaseException) -> dict[str, str]:
    text = traceback.format_exception_only(error)[-1].strip()[:1000]
    return {"name": type(error).__name__, "text": text}


def _seed_everything() -> None:
    """The global generators, and any that is later made without a seed."""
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
