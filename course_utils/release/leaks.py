"""Search a release, its packed cell included, for solutions, hidden tests and hidden inputs."""

from collections.abc import Iterable, Iterator

from nbformat import NotebookNode

from ..course.errors import CourseError
from ..course.master import Role
from ..course.released_text import PACKED_SIGN, solutions_of
from ..course.rubric import texts_of
from ..exercises.key import Key
from .pack import unpack

# A shorter solution, such as `k = 5`, could be in any notebook by chance.
MIN_TELLING = 30


def require_no_leak(key: Key, release: NotebookNode) -> None:
    texts = [cell.source for cell in release.cells]
    texts += [text for source in texts if PACKED_SIGN in source for text in unpack(source).values()]
    require_absent(key, [*never_shown(key), *_solutions(key)], texts, "the release")


def require_absent(key: Key, secrets: Iterable[tuple[str, str]], texts: Iterable[str], where: str) -> None:
    shown = _squeezed("\n".join(texts))
    for what, secret in secrets:
        if _squeezed(secret) in shown:
            raise CourseError(
                f"{key.master.assignment}: {where} would give away {what}: {secret.strip()[:60]!r}."
            )


def _solutions(key: Key) -> Iterator[tuple[str, str]]:
    for cell in key.master.cells:
        for secret in solutions_of(cell):
            code = "\n".join(line for line in secret.splitlines() if not line.lstrip().startswith("#"))
            if len(_squeezed(code)) >= MIN_TELLING and cell.role is not Role.TEST:
                yield f"the solution of {cell.id}", code


def never_shown(key: Key) -> Iterator[tuple[str, str]]:
    """What students may not see even after the deadline: words for each thing, and its text."""
    for delimiter in ("SOLUTION", "HIDDEN TESTS", "MARK SCHEME"):
        for end in ("BEGIN", "END"):
            yield "a region that is not closed, or is in the wrong kind of cell", f"# {end} {delimiter}"
    for written in key.written.values():
        yield from (
            (f"the rubric of {written.id}", line)
            for line in texts_of(written.rubric)
            if len(line) >= MIN_TELLING
        )
    for exercise in key.exercises:
        for part in key.question(exercise, hidden=True).parts:
            for call in (part.calls or [])[part.public :]:
                if len(repr(call)) >= MIN_TELLING:
                    yield f"a hidden input of {exercise}", repr(call)


def _squeezed(text: str) -> str:
    return "".join(text.split())
