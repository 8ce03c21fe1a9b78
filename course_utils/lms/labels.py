"""Without an LMS: the part of a file's path that may name its student."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from .ledger import File, Kind
from .names import Parts
from .people import id_key, squashed, words

_EVERYDAY = re.compile(
    r"(copy|of|final|latest|new|old|late|draft|fixed|updated|completed?|solved|solutions?|answers?|my|the|for"
    r"|untitled|notebooks?|colab|ipynb|assignments?|homework|hw|lab|week|exercises?|task|project|work|files?"
    r"|(re)?submi(ssions?|tted)|downloads?|uploads?|inbox|e?mail|attachments?|archive|drive|classroom|class"
    r"|section|students?|folder|export|version|v|attempt|knn|and|all|release)\d{0,2}|\d{1,2}"
)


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
            if parts[:depth] not in shared and (personal := personal_part(whole, assignment)):
                return Label(whole, personal, is_folder)
        return Label(_stem(parts[-1]) if parts else "")

    return [label(parts, file) for parts, file in found]


def personal_part(text: str, assignment: str) -> str:
    known = set(words(assignment))
    pieces = re.split(r"[\s_()\[\],-]+", text)
    kept = [
        piece for piece in pieces if any(w not in known and not _EVERYDAY.fullmatch(w) for w in words(piece))
    ]
    if re.fullmatch(r"(?i)student[ _-]?\d+", text) or (
        kept and not known & set(words(text)) and _is_id(text)
    ):
        return text
    return " ".join(kept)


def agrees(label: str, name: str, *ids: str) -> bool:
    """Whether a file's name bears out a name or an ID."""
    own = {word for word in words(name) if len(word) > 1} | {squashed(text) for text in ids if text}
    said = {*words(label), squashed(label)}
    return bool(own & said) or any(len(word) > 3 and word in squashed(label) for word in own)


def _is_id(text: str) -> bool:
    """`ada-12` is a whole name; in `ada (2)` and `ada_v2` the number only counts copies."""
    return bool(re.fullmatch(r"[^\W\d_]+(-[^\W\d_]+)*-\d+", text))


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
