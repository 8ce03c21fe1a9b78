"""The `course` command. Each command imports what it needs itself, so that `--help` is instant."""

import atexit
import gc
import io
import os
import re
import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from .course.errors import CourseError
from .course.progress_bar import bar
from .student.words import counted

if TYPE_CHECKING:
    from .course.folder import Course
    from .export.output import Summary

IMPORTS_MAKE_NO_GARBAGE = 200_000  # objects between collections: Python's 700 adds a fifth to each import
EXISTING = click.Path(exists=True, path_type=Path)
FOLDER = click.Path(file_okay=False, path_type=Path)
FILE = click.Path(dir_okay=False, path_type=Path)
SAME_TERM = click.option(
    "--same-term",
    is_flag=True,
    help="Take in a mostly new roster or download as another section of this term.",
)


class _Commands(click.Group):
    """Lists the commands in the order of the week, and shows an expected error as one line."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise
        except (CourseError, OSError) as error:
            raise click.ClickException(_one_line(str(error))) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="knn-course")
def main() -> None:
    """Release, grade and report on a course's notebooks. Run it in the course folder.

    ASSIGNMENT is a name or a unique start of one, such as 02.
    """
    for stream in (sys.stdout, sys.stderr):  # Windows would give a pipe a code page that lacks most names
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")
    for name in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # our tables are small: threads only cost
        os.environ.setdefault(name, "1")
    gc.set_threshold(IMPORTS_MAKE_NO_GARBAGE)
    atexit.register(gc.freeze)  # or leaving would sweep every library once more


@main.command()
@click.argument("folder", type=FOLDER, default="demo")
def demo(folder: Path) -> None:
    """Run the whole week on a simulated class, in FOLDER (default: demo)."""
    from .demo.week import run_demo

    run_demo(folder, click.echo, bar)


@main.command()
@click.argument("folder", type=FOLDER)
def init(folder: Path) -> None:
    """Make a new course folder, with the masters, their keys and the settings."""
    from .course.create import MANUAL, init_course

    init_course(folder)
    _say(
        f"Made {folder}. It holds the solutions, so keep it private. Next, go there and run `course release`."
    )
    _say(f"The manual starts at {folder / MANUAL / 'instructors.md'}.")


@main.command()
@click.argument("name")
def new(name: str) -> None:
    """Start a notebook of your own: a small master and its key, with each kind of exercise."""
    from .course.create import new_assignment

    master, key = new_assignment(_course(), name)
    _say(f"Made the master {_near(master)} and its key {_near(key)}.")
    _say(f"Edit both in JupyterLab, then run `course release {name}`. It passes as they are, too.")


@main.command()
@click.option(
    "--new-masters", is_flag=True, help="Also replace the masters and keys that came with the course."
)
def upgrade(new_masters: bool) -> None:
    """Bring a folder from an earlier release up to date. Your edits and all grades are kept."""
    from .formats.upgrade import upgrade

    done = upgrade(Path.cwd(), new_masters)
    _say("This folder was up to date." if done.was_current else "Upgraded this folder.")
    if done.grades_kept:
        _say(f"The grades of {counted(done.grades_kept, 'submission')} stand, with no need to grade again.")
    if done.changed:
        _say(f"Changed {counted(len(done.changed), 'file')}; what they held is in {_near(done.backup)}:")
    for path in done.changed:
        _say(f"  {_near(path)}")


@main.command()
@click.argument("assignment", required=False)
@click.option(
    "--to", type=FOLDER, help="Also write the released notebooks, and nothing else, to this folder."
)
@click.option("--new-numbers", is_flag=True, help="Give every student other numbers, as for a new term.")
def release(assignment: str | None, to: Path | None, new_numbers: bool) -> None:
    """Check the masters, then write the students' notebooks to release/."""
    from .release.pipeline import release

    course = _course()
    names = [course.assignment(assignment)] if assignment else course.assignments
    for done in release(course, names, to=to, new_numbers=new_numbers, progress=bar):
        facts = [counted(done.points, "point")]
        if done.practice:
            facts.append(counted(done.practice, "practice exercise"))
        if done.unpaid:
            facts.append(f"none for {', '.join(done.unpaid)}")
        _say(f"Released {_near(done.notebook)} ({', '.join(facts)})")
        for name in done.kept_back:
            _say(f"  Kept back {name}: only a solution or a hidden test names it.")


@main.command()
@click.argument("folder", type=FOLDER, metavar="DIR")
@click.argument("assignment", required=False)
@click.option(
    "--versions",
    type=click.IntRange(1, 26),
    default=4,
    show_default=True,
    help="How many versions of the quiz.",
)
def handouts(folder: Path, assignment: str | None, versions: int) -> None:
    """Write solutions pages, and a ten-minute paper quiz with its answer key, to DIR.

    The quiz takes, in course order, the first question on own numbers for each objective, and as many of
    its parts as still fit in ten minutes. With ASSIGNMENT, both cover that notebook alone.
    """
    from .handouts.write import write_handouts

    for line in write_handouts(_course(), folder, assignment, versions, bar):
        _say(line)


@main.command()
@click.argument("assignment")
@click.argument("path", type=EXISTING)
@SAME_TERM
def collect(assignment: str, path: Path, same_term: bool) -> None:
    """Sort an LMS zip or a folder into submitted/, without grading it."""
    course = _course_with_class(same_term)
    _collect(course, course.assignment(assignment), path, same_term)


@main.command()
@click.argument("assignment")
@click.argument("path", type=EXISTING, required=False)
@click.option("--force", is_flag=True, help="Grade unchanged submissions again too. Manual marks stay.")
@click.option("--no-sandbox", is_flag=True, help="Run students' code with all your rights and your network.")
@SAME_TERM
def grade(assignment: str, path: Path | None, force: bool, no_sandbox: bool, same_term: bool) -> None:
    """Collect PATH (an LMS zip or a folder) if given, and grade what is new."""
    from .sandbox.back_ends import head_start

    with head_start() as started:
        from dataclasses import replace

        from .grading.whole_class import grade_class
        from .reports.terminal import after_grading

        course = _course_with_class(same_term)
        assignment = course.assignment(assignment)
        if no_sandbox:
            course.limits = replace(course.limits, sandbox=False)
        if path:
            _collect(course, assignment, path, same_term)
        summary = grade_class(course, assignment, force=force, progress=bar, started=started)
    _say(f"Submissions: {summary.graded} new or changed, {summary.unchanged} unchanged.")
    for line in after_grading(course, assignment):
        _say(line)


@main.command()
@click.argument("assignment")
@click.argument("files", type=EXISTING, nargs=-1)
@click.option("--share", metavar="NAMES", help="Write a page for each assistant, as in --share ann,bob,cy.")
@click.option("--merge", is_flag=True, help="Read in the FILES that the assistants sent back.")
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="By default, any free one.")
@click.option("--no-browser", is_flag=True, help="Only print the page's address.")
def mark(
    assignment: str, files: tuple[Path, ...], share: str | None, merge: bool, port: int, no_browser: bool
) -> None:
    """Mark written answers and settle held scores, in your browser."""
    from .marking.merge import merge_files
    from .marking.server import serve
    from .marking.share import share_among

    if merge != bool(files) or (merge and share is not None):
        raise CourseError("Give either --share NAMES, or --merge with the files that came back, or neither.")
    course = _course_with_class()
    assignment = course.assignment(assignment)
    if merge:
        merge_files(course, assignment, files, _say)
    elif share is not None:
        share_among(course, assignment, share.split(","), _say)
    else:
        serve(course, assignment, port, not no_browser, _say)


@main.command()
@click.argument("assignment")
@click.option(
    "--zip", "archive", type=FILE, help="Also pack the pages into this zip, to return through the LMS."
)
def feedback(assignment: str, archive: Path | None) -> None:
    """Write each student's feedback page, and the class report."""
    from .export.feedback_zip import zip_feedback
    from .gradebook.standing import not_graded_yet
    from .reports.write import write_feedback

    course = _course_with_class()
    assignment = course.assignment(assignment)
    if not course.students(assignment):
        raise CourseError(f"Nothing has been handed in yet. Start with `course grade {assignment} DOWNLOAD`.")
    written = write_feedback(course, assignment)
    _say(
        f"Wrote {counted(written.pages, 'page')} under {_near(course.folder('feedback'))}. "
        f"Class report: {_near(written.report)}"
    )
    for notice in written.notices:
        _say(notice)
    if archive:
        summary = zip_feedback(course, assignment, archive)
        _report(
            summary, f"Packed {counted(summary.written, 'page')} into {archive}.", "These need your hand:"
        )
    elif written.stale:
        _say(f"Some pages were not written. {not_graded_yet(assignment, written.stale)}")


@main.command()
@click.argument("assignment")
@click.argument("students", nargs=-1)
@click.option("--everyone", is_flag=True, help="In place of STUDENTS: all who are missing, or grace for all.")
@click.option("--excuse", is_flag=True, help="Give no grade, and leave the assignment out of their total.")
@click.option("--zero", is_flag=True, help="Count missing work as 0, until some is handed in.")
@click.option(
    "--days-late",
    type=click.IntRange(0, 1000),
    help="Days past the class's due date. Any extension is taken off.",
)
@click.option("--grace-minutes", type=click.IntRange(0, 10**6), help="Work this late is still on time.")
@click.option("--withdraw", is_flag=True, help="End their adjustments. The record stays.")
@click.option("--reason", required=True, help="Shown in the plain export and the class report only.")
def adjust(
    assignment: str,
    students: tuple[str, ...],
    everyone: bool,
    excuse: bool,
    zero: bool,
    days_late: int | None,
    grace_minutes: int | None,
    withdraw: bool,
    reason: str,
) -> None:
    """Excuse students, count missing work as 0, set the days late or allow grace.

    Name each student by id, by an ID on the roster, or by their name in quotes.
    """
    from .gradebook import adjust as record
    from .gradebook.adjustments import AdjustmentKind

    options = {
        AdjustmentKind.EXCUSED: 0 if excuse else None,
        AdjustmentKind.ZERO: 0 if zero else None,
        AdjustmentKind.DAYS_LATE: days_late,
        AdjustmentKind.GRACE: grace_minutes,
    }
    given = [(kind, amount) for kind, amount in options.items() if amount is not None]
    if len(given) + withdraw != 1:
        raise CourseError("Give one of --excuse, --zero, --days-late, --grace-minutes and --withdraw.")
    if bool(students) == everyone:
        raise CourseError("Either name the students, or give --everyone.")
    course = _course_with_class()
    assignment = course.assignment(assignment)
    if withdraw:
        lines = record.withdraw(course, assignment, students, reason)
    else:
        [(kind, amount)] = given
        lines = record.adjust(course, assignment, students, kind, reason, amount)
    for line in lines:
        _say(line)


@main.command()
@click.argument("assignment", required=False)
@click.option("--total", is_flag=True, help="One grade for all assignments, weighted as in the settings.")
@click.option(
    "--into", type=EXISTING, help="The gradebook CSV that you exported from the LMS. It is not changed."
)
@click.option(
    "--column", default="", help="With --into: the column to fill, if it cannot be told from its title."
)
@click.option("-o", "--output", type=FILE, required=True, help="The CSV file to write.")
@SAME_TERM
def export(
    assignment: str | None, total: bool, into: Path | None, column: str, output: Path, same_term: bool
) -> None:
    """Write grades: a plain CSV, or a filled-in copy of the LMS's own."""
    from .export.grades import export_into, export_plain, export_total, export_total_into

    if column and not into:
        raise CourseError("--column goes with --into.")
    if total and assignment:
        raise CourseError("--total takes no ASSIGNMENT: c.Course.weights says which ones count.")
    course = _course_with_class(same_term)
    if total:
        summary = export_total_into(course, into, output, column) if into else export_total(course, output)
    else:
        names = [course.assignment(assignment)] if assignment else course.handed_in_assignments()
        summary = (
            export_into(course, names, into, output, column) if into else export_plain(course, names, output)
        )
    _report(summary, f"Wrote {counted(summary.written, 'grade')} to {output}.", "No grade was written for:")


@main.command()
@click.argument("name")
def archive(name: str) -> None:
    """Close a term: move its students, work and marks to archive/NAME. The masters stay."""
    from .gradebook.archive import archive_term

    for line in archive_term(_course(to_archive=name).root, name):
        _say(line)


def _report(summary: "Summary", done: str, left_out: str) -> None:
    """Print what was `done`, and under the heading `left_out` who was left out."""
    for line in [done, *summary.lines]:
        _say(line)
    if summary.left_out:
        _say(left_out)
    for line in summary.left_out:
        _say(f"  {line}")


def _course(to_archive: str = "") -> "Course":
    """Open the course folder that we are in, unless it needs an upgrade."""
    from .course.folder import Course
    from .formats.versions import require_current

    course = Course(Path.cwd(), to_archive=to_archive)
    require_current(course)
    return course


def _course_with_class(same_term: bool = False) -> "Course":
    """Open the course folder for a command that uses the roster, which must be this term's."""
    from .people.known_class import accept_roster, require_same_roster
    from .people.roster import how_roster_was_read

    course = _course()
    if note := how_roster_was_read(course):
        _say(note)
    if same_term:
        accept_roster(course)
    require_same_roster(course)
    return course


def _collect(course: "Course", assignment: str, path: Path, same_term: bool) -> None:
    from .intake.collect import collect, unrecorded_download
    from .reports.terminal import after_collecting

    if (stopped := unrecorded_download(course, assignment)) not in (None, path.resolve()):
        _say(f"Collecting {stopped} was stopped earlier. If you still want it, give it again.")
    for line in after_collecting(collect(course, assignment, path, same_term)):
        _say(line)


def _near(path: Path) -> Path:
    """Return the path relative to the current folder, if it is inside it."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _one_line(text: str) -> str:
    """Replace control characters. File names come from students, and must not steer the terminal."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def _say(text: str) -> None:
    click.echo(_one_line(text))
