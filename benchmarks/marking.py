"""What marking a class's essays takes in `course mark`, and in a real Formgrader. Needs Chromium.

    python benchmarks/marking.py [--essays 150] [--sample 10] [--class-size 600]

The class is simulated. A few notebooks are graded, and their records stored for everyone, as marking reads
no more than that. Formgrader is driven for --sample essays, with its shortcuts, and its counts scaled up.
"""

import argparse
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright
from timing import heading, row

from course_utils.course.create import init_course
from course_utils.course.folder import Course
from course_utils.course.master import Role
from course_utils.demo.students import simulated_notebook
from course_utils.gradebook.reading import stored
from course_utils.gradebook.stamps import Stamper
from course_utils.gradebook.writing import Writer, open_gradebook
from course_utils.grading.whole_class import grade_class
from course_utils.intake.ledger import Receipt

sys.path.insert(0, str(Path(__file__).parent.parent))
from tests.jupyterlab import jupyterlab  # noqa: E402
from tests.tiny import environment  # noqa: E402

GRADED = 4
LAPTOP = {"width": 1280, "height": 720}
# From the key's press until the frame that shows the next answer has been drawn.
STOPWATCH = """() => addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  window.shown = new Promise((done) =>
    requestAnimationFrame(() => setTimeout(() => done(performance.now() - event.timeStamp))));
}, true)"""
# Formgrader's shortcuts wait for MathJax, from a CDN. This stand-in is ready at once, to Formgrader's gain.
MATHJAX = """window.MathJax = {Hub: {Config() {}, Configured() {}, Queue() {},
  Startup: {signal: {Interest: (tell) => setTimeout(() => tell("End"))}}}}"""


class Hands:
    """Counts what a marker does in a page."""

    def __init__(self, page: Page) -> None:
        self.page, self.counts = page, Counter({"keys": 0, "clicks": 0, "loads": 1})
        page.on("load", lambda _: self.counts.update(["loads"]))

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)
        self.counts["keys"] += len(keys)

    def click(self, selector: str) -> None:
        self.page.click(selector)
        self.counts["clicks"] += 1


def simulated_class(folder: Path, size: int) -> tuple[Course, str]:
    init_course(folder)
    course = Course(folder)
    name = course.assignment("02")
    students = [f"simulated{number:03}" for number in range(size)]
    notebooks = [simulated_notebook(course, name, seed) for seed in range(1, GRADED + 1)]
    for at, student in enumerate(students):
        course.folder("submitted", student, name).mkdir(parents=True)
        course.folder("submitted", student, name, f"{name}.ipynb").write_bytes(notebooks[at % GRADED])
    grade_class(course, name, students=students[:GRADED], trusted=True)
    with stored(course, name) as rows:
        records = rows.records()
    with open_gradebook(course) as gradebook:
        writer, stamper = Writer(gradebook, course.master(name)), Stamper(course, name)
        for at, student in enumerate(students):
            twin = students[at % GRADED]
            items = [
                replace(item, answer=f"{item.answer} ({at})", auto_score=None) if item.written else item
                for item in records[twin].items
            ]
            writer.write(
                student, stamper.whole(student), replace(records[twin], items=items), Receipt(), None
            )
            if student != twin:
                shutil.copytree(course.folder("autograded", twin), course.folder("autograded", student))
    return course, name


def lines_that_apply(count: int) -> list[list[str]]:
    """Each of the rubric's three lines, for two essays in three."""
    draw = random.Random(0)
    return [[key for key in "123" if draw.random() < 2 / 3] for _ in range(count)]


@contextmanager
def marking_page(browser: Browser, course: Course) -> Iterator[tuple[Page, float]]:
    """With the seconds from the command to the first answer."""
    words, start = ["course", "mark", "02", "--no-browser"], time.perf_counter()
    with subprocess.Popen(
        words, cwd=course.root, env=environment(), stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            page = browser.new_page(viewport=LAPTOP)
            page.set_default_timeout(120_000)
            page.goto(run.stdout.readline().split()[-1])
            page.locator("#answer").wait_for()
            yield page, time.perf_counter() - start
            page.close()
        finally:
            run.terminate()  # a background job ignores Ctrl+C
            run.communicate()


def in_our_page(page: Page, essays: int) -> tuple[Counter[str], list[float]]:
    hands, waits = Hands(page), []
    page.evaluate(STOPWATCH)
    for lines in lines_that_apply(essays):
        hands.press(*lines, "Enter")
        waits.append(page.evaluate("window.shown"))
    page.locator("#saved", has_text="Every mark").wait_for()
    return hands.counts, waits


def in_formgrader(
    browser: Browser, course: Course, name: str, essays: int
) -> tuple[Counter[str], list[float]]:
    """One click finds the score's field; after that, Control-. leads to the same field of the next."""
    cell = next(cell.id for cell in course.master(name).cells if cell.role is Role.WRITTEN)
    with open_gradebook(course) as gradebook:
        first = min(each.id for each in gradebook.notebook_submissions(name, name))
    with jupyterlab(course.root, env={"PATH": environment()["PATH"]}) as lab:
        page = lab.visit(browser, "lab", **LAPTOP)  # which sets the cookies that Formgrader needs
        page.add_init_script(MATHJAX)
        page.goto(f"{lab.address}formgrader/submissions/{first}/")
        loaded = "window.formgrader?.grades?.loaded && formgrader.comments.loaded"
        page.wait_for_function(loaded)
        hands, waits = Hands(page), []
        hands.click(f"input#{cell}")
        for at, lines in enumerate(lines_that_apply(essays), start=1):
            page.locator(f"input#{cell}").select_text()  # not counted: the field would have been empty
            with page.expect_response(lambda reply: reply.request.method == "PUT"):
                hands.press(str(len(lines)))
                start = time.perf_counter()
                if at == essays:
                    hands.press("Escape")
                    continue
                with page.expect_navigation():
                    hands.press("Control+.")
            page.wait_for_function(f"{loaded} && document.activeElement.id === '{cell}'")
            waits.append(1000 * (time.perf_counter() - start))
    return hands.counts, waits


def marked(course: Course, name: str) -> int:
    with stored(course, name) as rows:
        return sum(grade.manual_score is not None for grade in rows.grades().values())


def spread(waits: list[float]) -> str:
    return f"{statistics.median(waits):.0f} ({max(waits):.0f})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--essays", type=int, default=150)
    parser.add_argument("--sample", type=int, default=10, help="at least 2")
    parser.add_argument("--class-size", type=int, default=600)
    options = parser.parse_args()
    essays = min(options.essays, options.class_size)
    sample = min(options.sample, essays)
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        chromium = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])))
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
        browser = playwright.chromium.launch(executable_path=chromium, args=[offline])
        course, name = simulated_class(Path(folder, "course"), options.class_size)
        twin = Course(shutil.copytree(course.root, Path(folder, "twin")))
        with marking_page(browser, course) as (page, first_start):
            ours, our_waits = in_our_page(page, essays)
        with marking_page(browser, course) as (_, later_start):
            pass
        theirs, their_waits = in_formgrader(browser, twin, name, sample)
        if (saved := (marked(course, name), marked(twin, name))) != (essays, sample):
            raise SystemExit(f"{saved} marks were saved, not {essays} and {sample}.")

    print(f"{essays} essays in a simulated class of {options.class_size}, with no comments.")
    heading("Tool", "Keys", "Clicks", "Page loads", "To the next answer, ms: median (most)")
    row("`course mark`", ours["keys"], ours["clicks"], ours["loads"], spread(our_waits))
    keys, loads = (round(theirs[what] * essays / sample) for what in ("keys", "loads"))
    row(f"Formgrader, scaled up from {sample}", keys, theirs["clicks"], loads, spread(their_waits))
    print(f"\nFrom the command to the first answer: {first_start:.1f} s at first, then {later_start:.1f} s.")


if __name__ == "__main__":
    main()
