"""Talk to one student process, and hold it to its limits from outside."""

import json
import os
import socket
import sys
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import psutil

from ..course.errors import Unreadable
from ..course.settings import Limits

POLL_SECONDS = 0.05
MAX_REPLY_BYTES = 20_000_000
# Where the system does not say who is queueing for a processor, a process that gets this share of one is
# taken to be, for at most so long after its last turn.
LEAST_SHARE, LONGEST_QUEUE_SECONDS = 0.05, 2


class Cause(StrEnum):
    """Why a process was stopped, in words that can follow "Your code"."""

    CPU = "ran too long"
    WAIT = "waited too long"
    MEMORY = "used too much memory"
    DISK = "wrote too much to disk"
    THREADS = "started too many threads"
    CRASH = "crashed Python"


class Stopped(Exception):
    """The process is of no more use. `statement` is the one that it had reached in its cell."""

    def __init__(self, cause: Cause, statement: int = 0) -> None:
        self.cause, self.statement = cause, statement


@dataclass
class Spent:
    """The seconds that one submission has used, over all its processes."""

    cpu: float = 0
    waiting: float = 0

    def so_far(self) -> "Spent":
        """Return a copy, to measure from."""
        return Spent(self.cpu, self.waiting)


class Watch:
    """The grader's end of the socket to one process."""

    def __init__(
        self, channel: socket.socket, process: psutil.Process, scratch: str, limits: Limits, spent: Spent
    ) -> None:
        self._channel, self._process, self._scratch = channel, process, scratch
        self._limits, self._spent = limits, spent
        self._cpu = sum(process.cpu_times()[:2])
        self._may_queue, self._last_look = 0.0, time.monotonic()
        self._begun = 0  # statements or calls of the present request
        self._memory = process.memory_info().rss
        self._written = _written(process)
        self._disk, self._files = _disk_use(scratch, sys.maxsize)

    def ask(self, request: dict[str, Any], careful: bool = False, settle: bool = True) -> Any:
        """Send a request and return the reply. Raise Stopped if the process passes a limit or dies.

        A `careful` request is looked at before each statement. Unless told to `settle`, a passed limit may be
        noticed only during a later request.
        """
        self._begun = 0
        try:
            self._channel.settimeout(self._limits.cell_wait_seconds + POLL_SECONDS)
            self._channel.sendall(json.dumps(request).encode() + b"\n")
            reply = json.loads(self._await_reply(careful, settle))
            if isinstance(reply, dict) and reply.get("out_of_memory"):
                raise Stopped(Cause.MEMORY)
            return reply
        except Stopped as stop:
            raise Stopped(stop.cause, max(self._begun - 1, 0)) from None
        except (OSError, ValueError, RecursionError, psutil.Error):
            raise Stopped(Cause.CRASH, max(self._begun - 1, 0)) from None

    def _await_reply(self, careful: bool, settle: bool) -> bytearray:
        """Receive one line, and meanwhile hold the process to its limits.

        It sends an empty line as it begins each statement or call, and each of those has its own time.
        """
        self._channel.settimeout(POLL_SECONDS)
        received = bytearray()
        start, looked = self._spent.so_far(), time.monotonic()
        while not received.endswith(b"\n"):
            chunk = self._receive()
            if not received and chunk.startswith(b"\n"):
                if careful:
                    self._look(start, 0)
                    self._channel.sendall(b"\n")
                rest = chunk.lstrip(b"\n")
                self._begun += len(chunk) - len(rest)
                chunk, start = rest, self._spent.so_far()
            received += chunk
            if len(received) > MAX_REPLY_BYTES:
                raise Stopped(Cause.MEMORY)
            if (now := time.monotonic()) - looked >= POLL_SECONDS:
                self._look(start, now - looked)
                looked = now
        if settle or time.monotonic() - self._last_look >= POLL_SECONDS:
            self._look(start, 0)
        return received

    def _receive(self) -> bytes:
        try:
            chunk = self._channel.recv(1 << 16)
        except TimeoutError:
            return b""
        if not chunk:
            raise Stopped(Cause.CRASH)
        return chunk

    def _look(self, start: Spent, elapsed: float) -> None:
        """Measure the process, and raise if it has passed a limit. Its statement began at `start`."""
        limits, spent, process = self._limits, self._spent, self._process
        self._last_look = time.monotonic()
        with process.oneshot():
            cpu = sum(process.cpu_times()[:2])
            used, self._cpu = cpu - self._cpu, cpu
            spent.cpu += used
            spent.waiting += self._waited(max(elapsed - used, 0), used)
            grown, threads = process.memory_info().rss - self._memory, process.num_threads()
        disk, files = _disk_use(self._scratch, self._files + limits.files)
        # A deleted file can still fill a disk, so what was written counts too.
        disk = max(disk - self._disk, _written(process) - self._written)
        if spent.cpu > limits.total_cpu_seconds or spent.waiting > limits.total_wait_seconds:
            raise Unreadable("the notebook as a whole took longer than c.Limits allows")
        for cause, over in {
            Cause.CPU: spent.cpu - start.cpu > limits.cell_cpu_seconds,
            Cause.WAIT: spent.waiting - start.waiting > limits.cell_wait_seconds,
            Cause.MEMORY: grown > limits.memory_mb * 2**20,
            Cause.THREADS: threads > limits.threads,
            Cause.DISK: disk >= limits.disk_mb * 2**20 or files - self._files > limits.files,
        }.items():
            if over:
                raise Stopped(cause)

    def _waited(self, idle: float, used: float) -> float:
        """Return how much of the idle time was waiting. Queueing for a busy processor is not."""
        if sys.platform == "linux":
            return 0 if self._process.status() == psutil.STATUS_RUNNING else idle
        # macOS and Windows call a sleeping process "running" too.
        earned = min(self._may_queue + used / LEAST_SHARE, LONGEST_QUEUE_SECONDS)
        self._may_queue = max(earned - idle, 0)
        return max(idle - earned, 0)


def _written(process: psutil.Process) -> int:
    """Return how many bytes the process has written, where the system says."""
    if sys.platform != "linux" or not hasattr(process, "io_counters"):
        return 0
    try:
        counters = process.io_counters()
    except ValueError:  # older gVisor misspells a field; the scratch folder's size is still watched
        return 0
    return int(max(counters.write_chars, counters.write_bytes))


def _disk_use(folder: str, most_files: int) -> tuple[int, int]:
    """Return the bytes and the number of files in a folder. Counting stops past `most_files`."""
    size = files = 0
    folders = [folder]
    while folders and files <= most_files:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    if entry.is_dir(follow_symlinks=False):
                        folders.append(entry.path)
        except FileNotFoundError:
            continue
        except OSError:  # a folder made unreadable, or too deep, could hide anything
            return size, most_files + 1
    return size, files
