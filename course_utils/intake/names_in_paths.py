"""Without an LMS: the part of a file's path that may name its student."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from ..people.names import id_key, squashed, words
from .ledger import File, Kind
from .lms_file_names import Parts

_EVERYDAY = re.compile(
    r"(copy|of|final|latest|new|old|late|draft|fixed|updated|completed?|solved|solutions?|answers?|my|the|for"
    r"|untitled|notebooks?|colab|ipynb|assignments?|homework|hw|lab|week|exercises?|task|project|work|files?"
    r"|(re)?submi(ssions?|tted)|downloads?|uploads?|inbox|e?mail|attachments?|archive|drive|classroom|class"
    r"|section|students?|folder|export|version|v|attempt|knn|and|all|release)\d{0,2}"
)
_NUMBERED = re.compile(r"(?i)(student|team|group|user|s)[ _-]?\d+")
_WORK = re.compile(r"(?i).*\.(pdf|py|html?|docx?|odt|json|rar|7z|gz|tar|gdoc|url)")


@dataclass(frozen=True)
class Label:
    whole: str = ""  # the folder's name, or the file's without its extension
    personal: str = ""  # the same without everyday words and the assignment's name
    is_folder: bool = False


def labels(found: Sequence[tuple[Parts, File]], assignment: str) -> list[Label]:
    """The outermost folder that holds one student's work, else the file's own name."""
    below: dict[Parts, list[tuple[Parts, File]]] = defaultdict(list)
    notebooks = [(parts, file) for parts, file in found if file.kind in (Kind.NOTEBOOK, Kind.DAMAGED)]
    for parts, file in notebooks:
        for depth in range(1, len(parts)):
            below[parts[:depth]].append((parts[depth:], file))
    shared = {folder for folder, held in below.items() if _is_shared(held, len(notebooks), assignment)}

    def label(parts: Parts, file: File) -> Label:
        for depth, part in enumerate(parts, 1):
            is_file = depth == len(parts)
            whole = _stem(part) if is_file or part.lower().endswith(".zip") else part
            is_folder = not is_file or file.kind == Kind.ARCHIVE
            if parts[:depth] not in shared and (personal := personal_part(whole, assignment, is_folder)):
                return Label(whole, personal, is_folder)
        return Label(_stem(parts[-1]) if parts else "")

    return [label(parts, file) for parts, file in found]


def personal_part(text: str, assignment: str, is_folder: bool = False) -> str:
    """`Copy of 02_knn - Ada v2 (1)` gives `Ada`. A number that may tell two students apart stays."""
    if _NUMBERED.fullmatch(text):
        return text
    known, kept, everyday = set(words(assignment)), [], False
    for piece in re.split(r"[\s_()\[\],-]+", text if is_folder else re.sub(r"\(\d{1,2}\)", "", text)):
        counts = everyday and re.fullmatch(r"\d{1,2}", piece)  # as in "week 5"
        everyday = all(word in known or _EVERYDAY.fullmatch(word) for word in words(piece))
        if not everyday and not counts:
            kept.append(piece)
    return " ".join(kept)


def could_be_work(file: File) -> bool:
    """A PDF or a script may be what a student meant to hand in; a picture or a data file is not."""
    return file.kind != Kind.OTHER or bool(_WORK.fullmatch(file.name)) or ".ipynb" in file.name.lower()


def agrees(label: str, name: str, *ids: str) -> bool:
    """Whether a file's name bears out a name or an ID."""
    own = {word for word in words(name) if len(word) > 1} | {squashed(text) for text in ids if text}
    said = {*words(label), squashed(label)}
    return bool(own & said) or any(len(word) > 3 and word in squashed(label) for word in own)


def _stem(name: str) -> str:
    return re.sub(r"(?i)(\.ipynb)?\.[a-z0-9]{1,5}$", "", name)


def _is_shared(held: list[tuple[Parts, File]], everything: int, assignment: str) -> bool:
    """Whether a folder gathers several students' work, as the one made by unzipping does."""
    people = {id_key(file.typed_id) or squashed(file.typed_name) for _, file in held} - {""}
    if len(held) < everything:
        return len(people) > 2
    named = {personal_part(parts[0] if parts[1:] else _stem(parts[0]), assignment) for parts, _ in held} - {
        ""
    }
    if len(people) > 1 or len(named) > 1:
        return True
    # All that there is, and one student's: a name further in is nearer the truth.
    parts, file = held[0]
    return bool(named) and (len(parts) > 1 or agrees(min(named), file.typed_name, file.typed_id))
