"""Find the part of a file's path that may name its student, when no LMS has named the file."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..people.names import id_key, squashed, words
from .ledger import File, FileKind
from .lms_file_names import Parts

_EVERYDAY = (
    r"copy|of|final|latest|new|old|late|draft|fixed|updated|completed?|solved|solutions?|answers?|my|the|for"
    r"|untitled|notebooks?|colab|ipynb|assignments?|homework|hw|lab|week|exercises?|task|project|work|files?"
    r"|(re)?submi(ssions?|tted)|downloads?|uploads?|inbox|e?mail|attachments?|archive|drive|classroom|class"
    r"|section|students?|folder|export|version|v|attempt|and|all|release"
)
_NUMBERED = re.compile(r"(?i)(student|team|group|user|s)[ _-]?\d+")
_WORK = re.compile(r"(?i).*\.(pdf|py|html?|docx?|odt|json|rar|7z|gz|tar|gdoc|url)")

Found = Sequence[tuple[Parts, File]]


@dataclass(frozen=True)
class PathName:
    """The name of a folder or a file that may stand for a student."""

    whole: str = ""  # the folder's name, or the file's without its extension
    personal: str = ""  # the same without everyday words and the assignment's name
    is_folder: bool = False


def everyday_words(assignment: str, all_assignments: Sequence[str]) -> re.Pattern[str]:
    """Return a pattern for the words that name nobody.

    `01_trees_by_hand` and `02_trees` add `trees` to them; in 02, `Hand` is a surname.
    """
    uses = Counter(word for name in all_assignments for word in set(words(name)) if not word.isdigit())
    usual = "|".join([_EVERYDAY, *(word for word in uses if uses[word] > 1)])
    return re.compile("|".join([rf"({usual})\d{{0,2}}", *words(assignment)]))


def path_names(found: Found, everyday: re.Pattern[str]) -> list[PathName]:
    """Return each file's PathName: the outermost folder with one student's work, or else the file itself.

    `Monday/ada/final/x.ipynb` gives `ada`.
    """
    below: dict[Parts, list[tuple[Parts, File]]] = defaultdict(list)
    notebooks = [(parts, file) for parts, file in found if file.kind in (FileKind.NOTEBOOK, FileKind.DAMAGED)]
    for parts, file in notebooks:
        for depth in range(1, len(parts)):
            below[parts[:depth]].append((parts[depth:], file))
    shared = {folder for folder, held in below.items() if _is_shared(held, len(notebooks), everyday)}

    def name(parts: Parts, file: File) -> PathName:
        for depth, part in enumerate(parts, 1):
            is_file = depth == len(parts)
            whole = _stem(part) if is_file or part.lower().endswith(".zip") else part
            is_folder = not is_file or file.kind == FileKind.ARCHIVE
            if parts[:depth] not in shared and (personal := personal_part(whole, everyday, is_folder)):
                return PathName(whole, personal, is_folder)
        return PathName(_stem(parts[-1]) if parts else "")

    return [name(parts, file) for parts, file in found]


def personal_part(text: str, everyday: re.Pattern[str], is_folder: bool = False) -> str:
    """Return a file's or a folder's name without its everyday words.

    A number that may tell two students apart, as in `student_01`, stays.

    >>> personal_part("Copy of 02_trees - Ada v2 week 5 (1)", everyday_words("02_trees", []))
    'Ada'
    """
    if _NUMBERED.fullmatch(text):
        return text
    kept, is_everyday = [], False
    for piece in re.split(r"[\s_()\[\],-]+", text if is_folder else re.sub(r"\(\d{1,2}\)", "", text)):
        is_counter = is_everyday and re.fullmatch(r"\d{1,2}", piece)  # as in "week 5"
        is_everyday = all(map(everyday.fullmatch, words(piece)))
        if not is_everyday and not is_counter:
            kept.append(piece)
    return " ".join(kept)


def could_be_work(file: File) -> bool:
    """Whether a file may be meant as the work: `lab.pdf` or `lab.py`, not `plot.png` or `data.csv`."""
    return file.kind != FileKind.OTHER or bool(_WORK.fullmatch(file.name)) or ".ipynb" in file.name.lower()


def agrees(path_name: str, name: str, *ids: str) -> bool:
    """Whether a file's name bears out a name or an ID: `aking` does `Ada King`, and `petals` does not."""
    own = {word for word in words(name) if len(word) > 1} | {squashed(text) for text in ids if text}
    said = {*words(path_name), squashed(path_name)}
    return bool(own & said) or any(len(word) > 3 and word in squashed(path_name) for word in own)


def _stem(name: str) -> str:
    return re.sub(r"(?i)(\.ipynb)?\.[a-z0-9]{1,5}$", "", name)


def _is_shared(held: Found, all_notebooks: int, everyday: re.Pattern[str]) -> bool:
    """Whether a folder gathers several students' work, as `Monday/` with `ada.ipynb` and `bob.ipynb` does."""
    people = {id_key(file.typed_id) or squashed(file.typed_name) for _, file in held} - {""}
    if len(held) < all_notebooks:
        return len(people) > 2
    inner = (parts[0] if len(parts) > 1 else _stem(parts[0]) for parts, _ in held)
    named = {personal_part(name, everyday) for name in inner} - {""}
    if len(people) > 1 or len(named) > 1:
        return True
    # All that there is, and one student's: a name further in is nearer the truth.
    parts, file = held[0]
    return bool(named) and (len(parts) > 1 or agrees(min(named), file.typed_name, file.typed_id))
