"""Time whole commands, as a user runs them."""

import contextlib
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import psutil


@dataclass(frozen=True)
class Cost:
    wall: float
    cpu: float
    peak_mb: float = 0  # of the command's own process

    def __add__(self, other: "Cost") -> "Cost":
        return Cost(self.wall + other.wall, self.cpu + other.cpu, max(self.peak_mb, other.peak_mb))


def run(folder: Path, *commands: Sequence[str], **variables: str) -> Cost:
    """Run the commands side by side. CPU time is the whole machine's, so that no forked child escapes it."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    # Without a copy of Classified Data, both sides use the stand-in: nothing is downloaded.
    environment = {"COURSE_DATA": "absent", **os.environ, "PATH": path, **variables}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package is not compiled on every run
    with tempfile.TemporaryFile() as log:
        wall, cpu, peak = time.perf_counter(), _busy(), 0
        started = [
            psutil.Popen(words, cwd=folder, env=environment, stdout=log, stderr=log) for words in commands
        ]
        for process in started:
            while process.poll() is None:
                with contextlib.suppress(psutil.Error):
                    peak = max(peak, process.memory_info().rss)
                time.sleep(0.01)
        cost = Cost(time.perf_counter() - wall, _busy() - cpu, peak / 2**20)
        for process in started:
            if process.returncode:
                log.seek(0)
                sys.stderr.write(log.read().decode()[-3000:])
                raise subprocess.CalledProcessError(process.returncode, process.args)
    return cost


def heading(*columns: str) -> None:
    print()
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells: object) -> None:
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)


def _busy() -> float:
    times = psutil.cpu_times()
    return times.user + times.system + times.nice
