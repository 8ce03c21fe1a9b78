"""Limits on systems that report less than Linux does. The process is a mock, and no time passes."""

from types import SimpleNamespace
from unittest.mock import MagicMock

import psutil
import pytest

from course_utils.course.settings import Limits
from course_utils.sandbox import watch
from course_utils.sandbox.watch import POLL_SECONDS, Cause, Spent, Stopped, Watch


def stop_of(folder, cpu_at, seconds, **answers):
    """Why and when a statement is stopped that has used `cpu_at(t)` by each time t."""
    process = MagicMock(**answers)
    process.cpu_times.return_value = (0, 0)
    process.memory_info().rss = process.num_threads.return_value = 1
    process.status.return_value = psutil.STATUS_RUNNING
    watching = Watch(MagicMock(), process, str(folder), Limits(), Spent())
    for poll in range(1, round(seconds / POLL_SECONDS)):
        process.cpu_times.return_value = (cpu_at(poll * POLL_SECONDS), 0)
        try:
            watching._look(Spent(), POLL_SECONDS)
        except Stopped as stop:
            return stop.cause, round(poll * POLL_SECONDS)
    return None


@pytest.mark.parametrize("system", ["darwin", "win32"])
@pytest.mark.parametrize(
    ("cpu_at", "stop"),
    [
        pytest.param(lambda t: min(int(t) / 10, 6), (Cause.WAIT, 81), id="a tenth of a processor, in turns"),
        pytest.param(lambda t: t / 8, (Cause.CPU, 80), id="an endless loop on a busy laptop"),
        pytest.param(lambda t: 0, (Cause.WAIT, 20), id="asleep"),
        pytest.param(lambda t: min(t, 5), (Cause.WAIT, 27), id="work, then sleep"),
        pytest.param(lambda t: t / 1000, (Cause.WAIT, 20), id="a loop of short sleeps"),
    ],
)
def test_queueing_is_not_waiting(tmp_path, monkeypatch, system, cpu_at, stop):
    monkeypatch.setattr(watch, "sys", SimpleNamespace(platform=system, maxsize=999))
    cause, when = stop_of(tmp_path, cpu_at, 120)
    assert (cause, when) == (stop[0], pytest.approx(stop[1], abs=2))


def test_gvisors_misspelt_counters_cost_no_limit(tmp_path):
    def cpu_at(_):
        with (tmp_path / "large").open("wb") as file:
            file.truncate(Limits().disk_mb * 2**20)
        return 0

    broken = MagicMock(side_effect=ValueError("b'rchar' field was not found"))
    assert stop_of(tmp_path, cpu_at, 1, io_counters=broken) == (Cause.DISK, 0)
