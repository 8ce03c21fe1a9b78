"""Which column of a gradebook is which assignment. A doubt stops the export."""

import re
from collections.abc import Sequence

from ..course.errors import CourseError
from ..people.names import squashed, words
from .lms_grade_file import Gradebook, GradeColumn

_SMALL_WORDS = {"by", "from", "of", "the", "and", "to", "a", "in", "for", "with"}
_OTHER_WORK = {"quiz", "exam", "test", "midterm", "survey", "discussion", "reading", "total", "attendance"}
_EXACT, _ALL_WORDS, _SOME_WORDS, _A_HINT = 4, 3, 2, 1


def match_columns(
    book: Gradebook, assignments: Sequence[str], everything: Sequence[str]
) -> dict[str, GradeColumn]:
    """An assignment that no title fits is left out. `everything` is all of the course's assignments."""
    fits = {(a, c): likeness(a, c.title, everything) for a in everything for c in book.columns}
    best_use = {c: max(fits[a, c] for a in everything) for c in book.columns}
    matched: dict[str, GradeColumn] = {}
    for assignment in assignments:
        own = {c: fits[assignment, c] for c in book.columns if fits[assignment, c] == best_use[c] > (0, 0)}
        best = [column for column, fit in own.items() if fit == max(own.values())]
        if len(best) > 1 or (best and best[0] in matched.values()):
            raise undecided(
                book, f"has more than one column, or one shared column, that could be {assignment}"
            )
        if best and own[best[0]][0] == _A_HINT and book.has_grades(best[0]):
            raise undecided(book, f"has grades under {best[0].title!r}, which may or may not be {assignment}")
        if best:
            matched[assignment] = best[0]
    if not matched:
        raise undecided(book, f"has no column whose title fits {', '.join(assignments)}")
    return matched


def named_column(book: Gradebook, wanted: str, what: str = "ASSIGNMENT") -> GradeColumn:
    """By its heading, else its title, else whole words of it: `lab 2` finds `Lab 2: Trees (8)`."""
    key = squashed(wanted)
    found = (
        [column for column in book.columns if squashed(column.heading) == key]
        or [column for column in book.columns if squashed(column.title) == key]
        or [column for column in book.columns if _spaced(wanted) in _spaced(column.heading)]
    )
    if len(found) != 1:
        raise undecided(
            book, f"has {'more than one' if found else 'no'} grade column called {wanted!r}", what
        )
    return found[0]


def undecided(book: Gradebook, problem: str, what: str = "ASSIGNMENT") -> CourseError:
    listed = "; ".join(column.heading for column in book.columns) or "none"
    return CourseError(
        f"{book.path} {problem}. Its grade columns: {listed}. Give the {what} argument and --column, "
        f'as in `course export {what} --into {book.path.name} --column "TITLE" -o upload.csv`.'
    )


def likeness(assignment: str, title: str, everything: Sequence[str]) -> tuple[int, int]:
    """How well the words agree, and then whether the number does.

    >>> [likeness("02_trees", title, ["02_trees"]) for title in ("Week 6 trees", "Lab 2", "Quiz 2")]
    [(3, 0), (1, 1), (0, 0)]
    """
    if squashed(title) == squashed(assignment):
        return _EXACT, 1
    own, numbers = _terms(assignment)
    said, said_numbers = _terms(re.sub(r"(?i)\b(week|wk|unit|module|chapter)[\s_]*\d+", " ", title))
    if (said - own) & _OTHER_WORK:
        return 0, 0
    same_number = bool(numbers & said_numbers)
    telling = own.difference(*(_terms(other)[0] for other in everything if other != assignment))
    if own and own <= said:
        return _ALL_WORDS, int(same_number)
    if (telling and telling <= said) or (same_number and own & said):
        return _SOME_WORDS, same_number + 2 * bool(telling & said)
    return (_A_HINT, 1) if same_number or telling & said else (0, 0)


def _terms(text: str) -> tuple[set[str], set[int]]:
    """`The colours of lab02` gives the words `color` and `lab`, and the number 2."""
    pieces = [piece for word in words(text) for piece in re.findall(r"[0-9]+|[^0-9]+", word)]
    names = {
        piece.replace("our", "or").removesuffix("s")
        for piece in pieces
        if not piece.isascii() or not piece.isdigit()
    }
    return names - _SMALL_WORDS, {int(piece) for piece in pieces if piece.isascii() and piece.isdigit()}


def _spaced(text: str) -> str:
    return f" {' '.join(words(text))} "
