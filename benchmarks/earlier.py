"""Grade beside an earlier commit of this repository, each on its own notebook 02.

python benchmarks/earlier.py [COMMIT] [--students N]
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from timing import Cost, heading, row, run

ROOT = Path(__file__).resolve().parents[1]
LAST_RELEASE = "f992ee9"  # 0.2.0
SMALL_CLASS = 12
# Run in a tree's own benchmarks/, so that its own code releases the notebook and simulates the class.
COLLECT = "import grading, pathlib; grading.Setting(pathlib.Path({!r}), '02', {}).copy('ours')"


class Class:
    def __init__(self, tree: Path, folder: Path, size: int) -> None:
        self.root, self._tree = folder / "ours", str(tree)
        code = COLLECT.format(str(folder), size)
        run(tree / "benchmarks", [sys.executable, "-c", code], PYTHONPATH=self._tree)

    def grade(self, *options: str) -> Cost:
        return run(self.root, ["course", "grade", "02", *options], PYTHONPATH=self._tree)


def further_submission_without_fork(tree: Path, folder: Path, size: int) -> float:
    """CPU seconds: the whole class, less a class of one."""
    small = Class(tree, folder, size)
    with (small.root / "nbgrader_config.py").open("a") as config:
        config.write("c.Limits.real_kernel = True\n")
    small.grade("--no-sandbox")
    shutil.rmtree(next((small.root / "autograded").iterdir()))
    one = small.grade("--no-sandbox")
    shutil.rmtree(small.root / "autograded")
    return (small.grade("--no-sandbox").cpu - one.cpu) / (size - 1)


def compare(commit: str, size: int, scratch: Path) -> None:
    subprocess.run(["git", "archive", "--output", scratch / "tree.zip", commit], cwd=ROOT, check=True)
    shutil.unpack_archive(scratch / "tree.zip", scratch / "tree")
    heading("Code", f"Class of {size}, wall s", "CPU, s", "A further submission without the fork, CPU s")
    for label, tree in ((commit, scratch / "tree"), ("This tree", ROOT)):
        whole = Class(tree, Path(tempfile.mkdtemp(dir=scratch)), size).grade()
        each = further_submission_without_fork(
            tree, Path(tempfile.mkdtemp(dir=scratch)), min(size, SMALL_CLASS)
        )
        row(label, f"{whole.wall:.1f}", f"{whole.cpu:.1f}", f"{each:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("commit", nargs="?", default=LAST_RELEASE)
    parser.add_argument("--students", type=int, default=600)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        compare(options.commit, options.students, Path(folder))
