"""Grade simulated classes with `course` and with nbgrader, and compare the times and the scores.

python benchmarks/grading.py [02] [stock] [large] [--students N]
"""

import argparse
import shutil
import tempfile
from pathlib import Path

from timing import Cost, heading, row, run

from course_utils.course.create import init_course
from course_utils.course.folder import Course
from course_utils.demo.students import Download, simulated_download
from course_utils.gradebook.reading import stored

TUNED = """
c.Execute.skip_cells_with_tag = "demo"
c.Execute.shutdown_kernel = "immediate"
"""
# What an instructor has to write before nbgrader can read a Canvas download.
ZIP_COLLECT = r"""
c.FileNameCollectorPlugin.named_regexp = r".*_(?P<student_id>\d+)_\d+_(?P<file_id>\d\d_.*)"
"""


class Setting:
    """A released course and a download of distinct, undamaged submissions."""

    def __init__(self, folder: Path, prefix: str, size: int) -> None:
        self.folder, self.size = folder, size
        init_course(folder / "released")
        run(folder / "released", ["course", "release", prefix])
        course = Course(folder / "released")
        self.name = course.assignment(prefix)
        self.download: Download = simulated_download(course, self.name, size, folder / "lms", damage=False)

    def copy(self, label: str, config: str | None = None, collected: bool = True) -> Path:
        root = shutil.copytree(self.folder / "released", self.folder / label)
        run(root, ["course", "release", self.name])  # here too: a copy cannot use the worked-out key
        if collected:
            run(root, ["course", "collect", self.name, str(self.download.zip)])
        if config is not None:
            (root / "nbgrader_config.py").write_text(config)
        return root

    def scores(self, root: Path) -> list[tuple[str, str, float | None]]:
        with stored(Course(root), self.name) as rows:
            grades = rows.grades()
        students = {student: number for number, student in enumerate(sorted({key[0] for key in grades}))}
        assert len(students) == self.size
        return sorted(
            (f"{students[who]:04}", cell, grade.auto_score) for (who, cell), grade in grades.items()
        )

    def our_week(self, root: Path) -> dict[str, Cost]:
        into = ["--into", str(self.download.gradebook), "-o", "upload.csv"]
        return {
            "collect": run(root, ["course", "collect", self.name, str(self.download.zip)]),
            "grade": run(root, ["course", "grade", self.name]),
            "feedback": run(root, ["course", "feedback", self.name]),
            "export": run(root, ["course", "export", *into]),
        }

    def tuned_week(self, root: Path) -> dict[str, Cost]:
        archive = root / "downloaded" / self.name / "archive"
        archive.mkdir(parents=True)
        shutil.copy(self.download.zip, archive)
        collect = run(root, ["nbgrader", "zip_collect", self.name])
        students = Course(root).students(self.name)
        halves = [
            [
                "nbgrader",
                "autograde",
                self.name,
                f"--CourseDirectory.student_id_exclude={','.join(students[at::2])}",
            ]
            for at in (0, 1)
        ]
        return {
            "collect": collect,
            "grade": run(root, *halves, OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1"),
            "feedback": run(root, ["nbgrader", "generate_feedback", self.name]),
            "export": run(root, ["nbgrader", "export"]),
        }


def notebook_02(folder: Path, size: int) -> None:
    setting = Setting(folder, "02", size)
    tuned_root = setting.copy("tuned", ZIP_COLLECT + TUNED, collected=False)
    our_root, hooked_root = setting.copy("ours", collected=False), setting.copy("hooked")
    tuned, ours = setting.tuned_week(tuned_root), setting.our_week(our_root)
    stock_root = setting.copy("stock", "")
    stock = run(stock_root, ["nbgrader", "autograde", setting.name])
    hooked = run(hooked_root, ["nbgrader", "autograde", setting.name])

    heading(f"{size} submissions of 02", "Wall, s", "CPU, s", "Faster, wall", "Faster, CPU", "Scores")
    base, reference = tuned["grade"], setting.scores(tuned_root)
    for label, cost, root in (
        ("Stock nbgrader", stock, stock_root),
        ("Tuned nbgrader, two processes", base, tuned_root),
        ("`nbgrader autograde` with our config", hooked, hooked_root),
        ("`course grade`", ours["grade"], our_root),
    ):
        row(label, *_against(base, cost), _equal(setting.scores(root), reference))

    heading(f"Download to upload, {size} students, wall s", *ours, "In all")
    for label, week in (("Tuned nbgrader", tuned), ("`course`", ours)):
        row(label, *(f"{cost.wall:.1f}" for cost in [*week.values(), sum(week.values(), Cost(0, 0))]))


def every_notebook(folder: Path, size: int) -> None:
    heading(f"{size} submissions", "Stock, s", "Wall, s", "CPU, s", "Faster, wall", "Faster, CPU", "Scores")
    for prefix in ("01", "02", "03", "04", "05", "06", "07"):
        setting = Setting(folder / prefix, prefix, size)
        stock_root, our_root = setting.copy("stock", ""), setting.copy("ours")
        stock = run(stock_root, ["nbgrader", "autograde", setting.name])
        ours = run(our_root, ["course", "grade", prefix])
        equal = _equal(setting.scores(our_root), setting.scores(stock_root))
        row(f"`{setting.name}`", f"{stock.wall:.1f}", *_against(stock, ours), equal)


def large_class(folder: Path, largest: int) -> None:
    heading(
        "Students",
        "collect, s",
        "grade, s",
        "feedback, s",
        "export, s",
        "In all, ms each",
        "Grader's peak, MB",
    )
    for size in (largest // 10, largest):
        setting = Setting(folder / str(size), "02", size)
        week = setting.our_week(setting.copy("ours", collected=False))
        each = 1000 * sum(cost.wall for cost in week.values()) / size
        row(
            size,
            *(f"{cost.wall:.1f}" for cost in week.values()),
            f"{each:.0f}",
            f"{week['grade'].peak_mb:.0f}",
        )


def _against(base: Cost, cost: Cost) -> list[str]:
    ratios = [f"{base.wall / cost.wall:.1f}×", f"{base.cpu / cost.cpu:.1f}×"]
    return [f"{cost.wall:.1f}", f"{cost.cpu:.1f}", *ratios]


def _equal(
    scores: list[tuple[str, str, float | None]], reference: list[tuple[str, str, float | None]]
) -> str:
    differences = sum(one != other for one, other in zip(scores, reference, strict=True))
    return f"{differences} of {len(scores)} DIFFER" if differences else "equal"


if __name__ == "__main__":
    parts = {"02": (notebook_02, 60), "stock": (every_notebook, 4), "large": (large_class, 600)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts))
    parser.add_argument("--students", type=int)
    options = parser.parse_args()
    for measure, students in map(parts.__getitem__, options.parts):
        with tempfile.TemporaryDirectory() as scratch:
            measure(Path(scratch), options.students or students)
