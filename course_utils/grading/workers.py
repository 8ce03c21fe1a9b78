"""Keep every core grading, while this thread alone writes the results."""

import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from itertools import islice

from ..course.errors import CourseError, Unreadable
from ..course.folder import Course
from ..course.progress_bar import Progress
from ..course.storage import write_whole
from ..gradebook.answers_shown import answers_shown
from ..gradebook.grader_record import Record
from ..gradebook.lateness import submitted_at
from ..gradebook.stamps import NO_NOTEBOOK
from ..gradebook.typed_ids import Claim, id_claims
from ..gradebook.writing import Writer, open_gradebook
from ..intake.find_notebook import pick_notebook
from ..intake.ledger import read_receipt
from ..sandbox.launcher import Launcher
from .formgrader_copy import with_earlier_marks
from .own_numbers import Sender
from .pipeline import Graded, grade_cells
from .self_test import ready_grader


def grade_and_store(
    course: Course,
    assignment: str,
    stamps: dict[str, str],
    launcher: Launcher,
    force: bool,
    progress: Progress,
) -> None:
    """Grade the students in `stamps`, and store each result with its stamp as soon as it is ready."""
    master = course.master(assignment)
    with open_gradebook(course) as gradebook:
        grader = ready_grader(course, assignment, launcher, afresh=force)
        writer = Writer(gradebook, master)
        writer.follow_key(master, grader.key.rubrics)
        claims, shown = id_claims(course, assignment), answers_shown(course, assignment)

        def grade(student: str) -> tuple[str, Graded]:
            try:
                sender = Sender(student, claims.get(student, Claim()), shown)
                return student, grade_cells(grader, *pick_notebook(course, assignment, student), sender)
            except Unreadable as cause:
                return student, Graded(Record(problem=str(cause)))
            except CourseError:
                raise
            except Exception as error:  # one odd file must not stop the class, nor become a zero
                problem = f"the grader failed on it ({type(error).__name__})"
                return student, Graded(Record(problem=problem, try_again=True))

        workers = course.policy.workers or _cores() + 1  # one is usually waiting for this process
        for student, graded in progress(_in_parallel(grade, stamps, workers), len(stamps), "Grading"):
            # Formgrader's copy goes first and comes back last, so after a kill the next run sees what is due.
            folder = course.folder("autograded", student, assignment)
            shutil.rmtree(folder, ignore_errors=True)
            handed = course.folder("submitted", student, assignment)
            stamp = stamps[student] + ("" if graded.notebook else NO_NOTEBOOK)
            receipt = read_receipt(handed)
            earlier = writer.write(student, stamp, graded.record, receipt, submitted_at(handed, receipt))
            if graded.notebook:
                write_whole(folder / master.path.name, with_earlier_marks(graded.notebook, earlier))


def _in_parallel(
    grade: Callable[[str], tuple[str, Graded]], students: Iterable[str], workers: int
) -> Iterator[tuple[str, Graded]]:
    """Yield each result as it is ready. Few wait at a time, so memory does not grow with the class."""
    pool, queue = ThreadPoolExecutor(workers), iter(students)
    running: set[Future[tuple[str, Graded]]] = set()
    try:
        while True:
            running |= {pool.submit(grade, student) for student in islice(queue, 2 * workers - len(running))}
            if not running:
                return
            done, running = wait(running, return_when=FIRST_COMPLETED)
            yield from (future.result() for future in done)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
