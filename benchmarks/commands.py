"""Time each of an instructor's commands, on a small and a large simulated class of 02.

python benchmarks/commands.py [--students N N ...]
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from urllib.request import urlopen

from bs4 import BeautifulSoup
from grading import Setting
from timing import heading, row, run

from course_utils.gradebook.ticks import Mark


def week(folder: Path, size: int) -> Iterator[tuple[str, float]]:
    """Each command as it is typed, and its seconds."""
    setting = Setting(folder, "02", size)
    root = setting.copy("ours", collected=False)
    for name, path in (("roster.csv", setting.download.roster), ("lms.csv", setting.download.gradebook)):
        (root / name).write_bytes(path.read_bytes())
    (root / "download.zip").write_bytes(setting.download.zip.read_bytes())

    def timed(*commands: str) -> Iterator[tuple[str, float]]:
        for command in commands:
            yield f"`{command}`", run(root, ["course", *command.split()]).wall

    yield from timed("collect 02 download.zip", "grade 02")
    yield "`mark 02`, until the answers are served", opening_the_page(root)
    yield from timed("mark 02 --share ann")
    mark_everything(next(root.glob("marking/*.html")), root / "ann.json")
    yield from timed(
        "mark 02 --merge ann.json",
        "adjust 02 sim001 --excuse --reason ill",
        "feedback 02 --zip feedback.zip",
        "export --into lms.csv -o upload.csv",
        "export -o grades.csv",
        "export --total -o total.csv",
        "handouts handouts 02",
        "upgrade",
        "archive spring",
        "new 08_trees",
    )


def opening_the_page(root: Path) -> float:
    command = [Path(sys.executable).with_name("course"), "mark", "02", "--no-browser"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    start = time.perf_counter()
    with subprocess.Popen(command, cwd=root, env=environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            address = next(line.split()[-1] for line in server.stdout if "http://" in line)
            with urlopen(address.replace("/?", "/everything?")) as reply:
                reply.read()
            return time.perf_counter() - start
        finally:
            server.terminate()


def mark_everything(page: Path, returned: Path) -> None:
    """As a simulated assistant who gives each answer one point."""
    data = json.loads(BeautifulSoup(page.read_bytes(), "html.parser").find(type="application/json").string)
    marks = [
        {"id": answer["id"], "version": answer["version"], "at": 1, "mark": vars(Mark(typed=1, done=True))}
        for question in data["questions"]
        for answer in question["answers"]
    ]
    returned.write_text(json.dumps({"format": 1, **data["about"], "marks": marks}))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--students", type=int, nargs="+", default=[12, 600])
    sizes = parser.parse_args().students
    with tempfile.TemporaryDirectory() as scratch:
        weeks = [dict(week(Path(scratch, str(size)), size)) for size in sizes]
    heading("`course`", *(f"{size} students, s" for size in sizes))
    for command in weeks[0]:
        row(command, *(f"{seconds[command]:.1f}" for seconds in weeks))
