"""Compare names and IDs as people write them, and find a student in a list of people."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from pathvalidate import is_valid_filename
from slugify import slugify

from ..course.storage import digest

CANVAS, MOODLE, BLACKBOARD, BRIGHTSPACE = "Canvas", "Moodle", "Blackboard", "Brightspace"
MAX_ID = 48
_WORD = re.compile(r"[^\W_]+")


@dataclass(frozen=True, eq=False)
class Person:
    """A row of a roster or of a gradebook."""

    name: str
    ids: tuple[str, ...]  # as written, the most official first
    team: str = ""
    lms_ids: dict[str, str] = field(default_factory=dict)  # what an LMS calls them in its file names


class Directory:
    """A list of people, indexed by name and by ID."""

    def __init__(self, people: Iterable[Person]) -> None:
        self.people = list(people)
        self._index: dict[tuple[str, str], list[Person]] = defaultdict(list)
        self._lmses = {lms for person in self.people for lms in person.lms_ids}
        for person in self.people:
            keys = {("name", key) for key in name_keys(person.name)}
            keys |= {("id", key) for key in id_keys(person.ids)}
            keys |= {(lms, id_key(text)) for lms, text in person.lms_ids.items()}
            for key in keys:
                self._index[key].append(person)

    def named(self, name: str) -> list[Person]:
        """Return everyone with this name, whether the surname comes first or last."""
        return self._index.get(("name", squashed(name)), [])

    def with_id(self, text: str, kind: str = "id") -> list[Person]:
        """Return everyone with this ID. If `kind` names an LMS, look among that LMS's own IDs."""
        return self._index.get((kind, id_key(text)), []) if id_key(text) else []

    def knows_ids_of(self, lms: str) -> bool:
        """Whether the list gives anyone's ID in this LMS."""
        return lms in self._lmses

    def find(self, name: str, ids: Iterable[str] = (), typed_id: str = "") -> list[Person]:
        """Return everyone whom this name and these IDs could mean.

        A typed ID is only the student's word: Ada with Bob's ID is Ada.
        """
        named = self.named(name)
        for text in ids:
            found = self.with_id(text)
            # Two systems may give the same number to different people.
            if named:
                alike = [person for person in found if person in named]
            else:
                alike = [person for person in found if may_be_same(person.name, name)]
            if alike or (found and not text.isdigit()):
                return alike or found
        typed = self.with_id(typed_id)
        # One of two namesakes may be listed under a fuller name, so a typed ID can cast doubt on a name.
        alike = [person for person in typed if may_be_same(person.name, name)]
        return [person for person in named if person in typed] or named + alike


def words(text: str) -> list[str]:
    """Return a name's words, without case, accents or apostrophes. Every comparison of names starts here.

    >>> words("O'Neil, Zoë")
    ['oneil', 'zoe']
    """
    letters = unicodedata.normalize("NFKD", text[:300].casefold()).replace("'", "").replace("’", "")
    bare = letters if letters.isascii() else "".join(c for c in letters if not unicodedata.combining(c))
    return _WORD.findall(bare)


def squashed(name: str) -> str:
    """Return a name's `words` run together: `Ada King` gives `adaking`."""
    return "".join(words(name))


def name_keys(name: str) -> set[str]:
    """Return each rotation of a name's words, run together.

    So `Ada Lovelace`, `Lovelace, Ada` and Canvas's `lovelaceada` share a key.
    """
    parts = words(name)
    return {"".join(parts[at:] + parts[:at]) for at in range(len(parts))}


def same_name(one: str, other: str) -> bool:
    """Whether two names are the same, whichever of them has the surname first."""
    return bool(name_keys(one) & name_keys(other))


def may_be_same(one: str, other: str) -> bool:
    """Whether two names could be one person's.

    `Ada King` may be `A. King`, `aking` or a blank, but not `Bob Wu`.
    """
    if not words(one) or not words(other) or set(words(one)) & set(words(other)):
        return True
    return same_name(one, other) or _has_long_word_of(one, other) or _has_long_word_of(other, one)


def id_key(text: str) -> str:
    """Return an ID in the form in which IDs are compared.

    Brightspace puts `#` before an ID; a spreadsheet drops its zeros, or adds `.0`, `'` or `="..."`.

    >>> id_key("#0012345"), id_key("12,345.0"), id_key("S100")
    ('12345', '12345', 's100')
    """
    text = unicodedata.normalize("NFKC", text).strip().lstrip("#'=").strip('" \u200b').casefold()
    number = re.fullmatch(r"(\d{1,3}(?:[, ]\d{3})+|\d+)(?:[.,]0{1,2})?", text)
    if not number:
        return text
    return re.sub(r"\D", "", number[1]).lstrip("0") or "0"


def id_keys(ids: Iterable[str]) -> set[str]:
    """Return the non-empty `id_key` of each ID, and of its part before `@`.

    >>> sorted(id_keys(["#007", "A.King@example.edu", ""]))
    ['7', 'a.king', 'a.king@example.edu']
    """
    return {id_key(part) for text in ids for part in (text, text.partition("@")[0])} - {""}


def safe_id(text: str) -> str:
    """Return the text as lower-case ASCII that means nothing special in a path, a glob, a URL or a page.

    >>> safe_id("Zoë O'Neil"), safe_id("a.king_2"), safe_id("NUL")
    ('zoe-oneil', 'a.king_2', 'student-nul')
    """
    slug = slugify(text.replace("'", ""), regex_pattern=r"[^a-z0-9_.]+|\.{2,}")[:MAX_ID].strip("-_.")
    if is_valid_filename(slug):
        return slug
    return f"student-{slug or digest(text, 6)}"


def _has_long_word_of(name: str, other: str) -> bool:
    return any(len(word) > 3 and word in squashed(name) for word in words(other))
