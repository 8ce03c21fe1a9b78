"""Make every hand-out, then write them all or none."""

import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from ..course.drawn_numbers import asks_own_numbers
from ..course.errors import CourseError
from ..course.folder import Course
from ..course.progress_bar import Progress, silent
from ..course.storage import digest, write_if_changed
from ..exercises.key import Key, require_fit
from ..exercises.own_numbers import OwnQuestion
from ..release.publish import HANDOUTS_IGNORE, holds_handouts, published_above
from ..student.words import counted, listed
from .answers import SpareNumbers, render
from .quiz import QuizChoice, choose, versions_of
from .solutions import solutions_page

ANSWER_KEY = "answer-key.html"
_SEAL = b"\n<!-- course handouts "


def write_handouts(
    course: Course,
    folder: Path,
    assignment: str | None = None,
    versions: int = 4,
    progress: Progress = silent,
) -> list[str]:
    """Write the solutions pages and the quiz under `folder`, and return what to tell the instructor."""
    names = [course.assignment(assignment)] if assignment else course.assignments
    if not names:
        raise CourseError(f"There is no notebook in {course.folder('source')}.")
    solutions = folder / "solutions"
    quiz = folder / (f"quiz-{names[0]}" if assignment else "quiz")
    for place in (solutions, quiz):
        _require_private(course, place)
    with course.locked():
        keys = [_key_as_released(course, name) for name in names]
        questions = [own for key in keys for own in key.own.values()]
        spare = SpareNumbers(questions + _other_questions(course, names))
        pages = {
            solutions / f"{name}.html": solutions_page(key, spare, course.is_team_work(name))
            for name, key in progress(zip(names, keys, strict=True), len(keys), "Solving")
        }
        lines = [
            f"Wrote {counted(len(pages), 'solutions page')} to {solutions}, for after the last deadline."
        ]
        if chosen := choose(keys):
            title = keys[0].master.title if assignment else "Working by hand"
            pages |= _quiz_pages(quiz, title, chosen, spare, versions)
            lines.append(
                f"Wrote a quiz in {counted(versions, 'version')} to {quiz}, with {ANSWER_KEY}. It asks:"
            )
            lines += map(_described, chosen)
        else:
            lines.append("There is no quiz: it needs a question on own numbers that has words for paper.")
        _save(pages, outdated=[path for path in quiz.glob("version-?.html") if chosen and path not in pages])
    return lines


def _key_as_released(course: Course, name: str) -> Key:
    """Return an assignment's key, after checking that it draws the numbers that students were given."""
    key = Key(course.master(name))
    require_fit(key)
    for own in key.own.values():
        if own.stored not in (None, own.drawn):
            raise CourseError(
                f"{name}: {own.id} draws other numbers than students were given. "
                f"Undo that change to the key, or run `course release {name}` first."
            )
    return key


def _other_questions(course: Course, names: list[str]) -> list[OwnQuestion]:
    """Return the questions on own numbers in every assignment but `names`."""
    questions: list[OwnQuestion] = []
    for master in course.readable_masters():
        if master.assignment not in names and asks_own_numbers(master):
            with suppress(CourseError):  # next week's half-written key must not hold up this week's pages
                questions += [own for own in Key(master).own.values() if own.variants]
    return questions


def _quiz_pages(
    folder: Path, title: str, chosen: list[QuizChoice], spare: SpareNumbers, count: int
) -> dict[Path, str]:
    """Return each version's sheet and the answer key, by path."""
    versions = versions_of(chosen, spare, folder.name, count)
    asked = versions["A"]
    parts = [part for question in asked for part in question.parts]
    facts = {
        "title": title,
        "minutes": sum(part.paper.minutes for part in parts),
        "marks": sum(part.marks for part in parts),
        # On every sheet and the key, so that last term's key is never used on this term's sheets.
        "code": f"{zlib.crc32(repr([(q.numbers, len(q.parts)) for q in asked]).encode()) % 10_000:04}",
    }
    sheets = {
        folder / f"version-{letter}.html": render("quiz.html", letter=letter, questions=questions, **facts)
        for letter, questions in versions.items()
    }
    return {**sheets, folder / ANSWER_KEY: render("answer_key.html", versions=versions, **facts)}


def _described(chosen: QuizChoice) -> str:
    """Return a line that tells the instructor which parts of a question the quiz asks."""
    minutes = counted(sum(paper.minutes for _, paper in chosen.parts), "minute")
    names = listed([part.name for part, _ in chosen.parts])
    return f"  {chosen.own.id} of {chosen.key.master.assignment}: {names} ({minutes})"


def _require_private(course: Course, folder: Path) -> None:
    """Refuse a folder from which students get files."""
    folder = folder.resolve()
    for_students = [course.folder(name).resolve() for name in ("release", "feedback", "source")]
    above = [path for path in for_students if folder.is_relative_to(path)]
    shared = above[0] if above else published_above(course, folder)
    if shared:
        raise CourseError(
            f"Students get files from {shared}, so solutions and quizzes cannot go there. "
            "Choose a folder outside it; nothing was written."
        )


def _save(pages: Mapping[Path, str], outdated: list[Path]) -> None:
    """Write the pages, sealed and hidden from git, and delete the `outdated` ones that nobody has edited."""
    folders = {path.parent for path in pages}
    _require_no_users_files(folders, pages)
    for folder in folders:
        if not holds_handouts(folder):
            write_if_changed(folder / ".gitignore", HANDOUTS_IGNORE)
    for path, page in pages.items():
        write_if_changed(path, _sealed(page.encode(errors="replace")))
    for path in filter(_is_as_written, outdated):
        path.unlink()


def _require_no_users_files(folders: Iterable[Path], pages: Iterable[Path]) -> None:
    """Refuse the whole lot if a folder is the user's own, or somebody has edited one of the pages."""
    for folder in folders:
        if not holds_handouts(folder) and folder.exists() and any(folder.iterdir()):
            raise CourseError(f"{folder} holds files of yours. Choose another folder; nothing was written.")
    for path in pages:
        if path.exists() and not _is_as_written(path):
            raise CourseError(f"{path} has been edited, or is yours. Move it away; nothing was written.")


def _sealed(page: bytes) -> bytes:
    """Return the page with its digest in a closing comment, so that a later edit can be noticed."""
    return page + _SEAL + digest(page, 16).encode() + b" -->\n"


def _is_as_written(path: Path) -> bool:
    """Whether a page still matches its seal."""
    content = path.read_bytes()
    return content == _sealed(content.rpartition(_SEAL)[0])
