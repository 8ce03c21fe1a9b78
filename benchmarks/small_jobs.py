"""Time the jobs that an instructor repeats, each beside a bare Python that imports the libraries.

python benchmarks/small_jobs.py [--runs N] [--students N]
"""

import argparse
import shutil
import statistics
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from grading import Setting
from timing import Cost, heading, row, run

from course_utils.course.folder import Course

IMPORTS = [sys.executable, "-c", "import pandas, seaborn, sklearn, IPython"]


def small_jobs(folder: Path, size: int, runs: int) -> None:
    setting = Setting(folder, "02", size)
    root = setting.copy("ours")
    run(root, ["course", "grade", "02"])
    course = Course(root)
    late = course.folder("autograded", course.students(setting.name)[0])

    def command(*words: str) -> Callable[[], Cost]:
        return lambda: run(root, ["course", *words])

    def after_removing(path: Path, job: Callable[[], Cost]) -> Callable[[], Cost]:
        def both() -> Cost:
            shutil.rmtree(path)
            return job()

        return both

    jobs = {
        "The imports": lambda: run(root, IMPORTS),
        "`course grade 02`, one late notebook": after_removing(late, command("grade", "02")),
        "`course grade 02`, nothing new": command("grade", "02"),
        "`course release 02`, nothing changed": command("release", "02"),
        "`course release 02` after an edit": after_removing(root / ".course-cache", command("release", "02")),
    }
    rounds = [{label: job() for label, job in jobs.items()} for _ in range(runs)]
    heading("Job", "Wall, s", "CPU, s", "Wall, × the imports")
    imports = statistics.median(costs["The imports"].wall for costs in rounds)
    for label in jobs:
        wall = statistics.median(costs[label].wall for costs in rounds)
        cpu = statistics.median(costs[label].cpu for costs in rounds)
        row(label, f"{wall:.2f}", f"{cpu:.2f}", f"{wall / imports:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=5)
    parser.add_argument("--students", type=int, default=12)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        small_jobs(Path(scratch), options.students, options.runs)
