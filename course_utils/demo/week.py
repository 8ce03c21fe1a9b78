"""The instructor's whole week, on a simulated class."""

import shlex
import shutil
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

from ..course.folder import Course
from ..course.progress_bar import Progress, silent
from ..export.feedback_zip import zip_feedback
from ..export.grades import export_into
from ..gradebook.final_standings import final_standings
from ..gradebook.standing import Status
from ..grading.whole_class import grade_class
from ..intake.collect import collect
from ..release.pipeline import release
from ..reports.tally import named_mistakes
from ..reports.write import page_path, write_feedback
from .folder import fresh_course
from .homework import name_of
from .marker import mark_most_essays
from .students import COPIES, simulated_download

ASSIGNMENT = "02"
CLASS_SIZE = 24


def run_demo(folder: Path, say: Callable[[str], None], progress: Progress = silent) -> None:
    """Release, grade, mark, export and write feedback in `folder`, telling each step through `say`."""
    course = fresh_course(folder)
    assignment = course.assignment(ASSIGNMENT)
    say(f"A week of teaching, in {folder}. The notebooks and the grading are real; the people are simulated.")

    say("\n1. course release")
    notebooks = release(course, course.assignments, progress=progress)
    say(f"   Released {len(notebooks)} notebooks; their solutions earn full marks, and a blank earns none.")

    download = simulated_download(course, assignment, CLASS_SIZE, course.root / "from-canvas")
    shutil.copyfile(download.roster, course.root / "roster.csv")
    say(f"\n2. course grade {ASSIGNMENT} {download.zip.relative_to(course.root)}")
    entries = collect(course, assignment, download.zip)
    say(f"   {len(entries)} files from a class of {CLASS_SIZE}: {_counts(entry.fate for entry in entries)}.")
    grade_class(course, assignment, progress=progress, trusted=True)
    marked, left = mark_most_essays(course, assignment)
    say(f"   A simulated marker marked {marked} written answers, and left {left} for you.")

    say(f"\n3. course export --into {download.gradebook.relative_to(course.root)} -o upload.csv")
    summary = export_into(course, [assignment], download.gradebook, course.root / "upload.csv")
    say(f"   Filled in {summary.written} grades. These are left blank, not given a zero:")
    for line in summary.left_out:
        say("     " + line.removeprefix(f"{assignment}: "))

    say(f"\n4. course feedback {ASSIGNMENT} --zip feedback.zip")
    written = write_feedback(course, assignment)
    zip_feedback(course, assignment, course.root / "feedback.zip")
    say(f"   Wrote {written.pages} feedback pages and the class report.")
    say(f"   {name_of(COPIES)} handed in a classmate's notebook: see “Similar work” in the class report.")
    earned = _hand_work_of_copier(course, assignment)
    say(f"   Each student has numbers of their own, so the copied hand work earned {earned}.")

    say(f"\nThe students' notebooks are in {folder / 'release'}; open one in JupyterLab or Colab.")
    say("Open these pages in a browser:")
    say(f"   The class report      {written.report.as_uri()}")
    say(f"   A student's feedback  {_telling_page(course, assignment).as_uri()}")
    say("\nNow mark what is left (in a clone, `source .venv/bin/activate` first):")
    say(f"   cd {shlex.quote(str(folder))} && course mark {ASSIGNMENT}")


def _counts(kinds: Iterable[str]) -> str:
    return ", ".join(f"{kind} ({count})" for kind, count in Counter(kinds).most_common())


def _hand_work_of_copier(course: Course, assignment: str) -> str:
    """Return in words what the copier earned on the hand work, where each student has other numbers."""
    [copier] = [each for each in final_standings(course, assignment) if each.name == name_of(COPIES)]
    own = [item for item in copier.items if item.numbers]
    earned = f"{sum(item.score or 0 for item in own):g} of {sum(item.max_score for item in own):g}"
    return f"{earned}, and is held for you" if any(item.needs_marking for item in own) else earned


def _telling_page(course: Course, assignment: str) -> Path:
    """Return the feedback page of the fully marked student with the most named mistakes."""
    standing = max(
        final_standings(course, assignment),
        key=lambda each: (each.status is Status.GRADED, sum(bool(named_mistakes(i)) for i in each.items)),
    )
    return page_path(course, assignment, standing.student_id)
