"""Blank out the names and IDs of a class in what its students typed or printed."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ..people.names import id_key, id_keys, name_keys, squashed, words

BLANK = "▒▒▒"
MIN_USES = 5  # answers, for a word to be taken as an ordinary one
MIN_ID = 4  # a shorter one is more likely a number in the answer, unless it is called an ID
_EVERYDAY = "an best can do he her large little long low may more my no so small to will you"
_WORD = re.compile(r"[^\W_](?:[^\W_]|[\u0300-\u036f]|['’](?!s\b)(?=\w))*")
_COMPOUND = re.compile(r"[^\W_]+(?:[._/-]+[^\W_]+)*")
_TELLTALE = re.compile(
    r"(?<![\w.+-])[\w.+-]+@[\w-]+(?:\.[\w-]+)+|(?:(?<=/home/)|(?<=[/\\]Users[/\\]))[^/\\\s]+"
    r"|(?P<label>(?i:(?<![a-z])id\b)[\"']? {0,3}[:=#]? {0,3}[\"']?)(?P<id>\w+)"
)
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]")  # scripts in which a name runs on
_id_key = lru_cache(maxsize=50_000)(id_key)


@dataclass(frozen=True)
class NamesAndIds:
    """Everything that a student or a team is known by."""

    names: frozenset[str] = frozenset()
    ids: frozenset[str] = frozenset()

    def __or__(self, other: "NamesAndIds") -> "NamesAndIds":
        return NamesAndIds(self.names | other.names, self.ids | other.ids)


class NameHider:
    """Blanks out a class's names and IDs.

    Many names are also words: `rose` stays if the lesson or several answers use it, but `with Rose` goes.
    """

    def __init__(self, everyone: Iterable[NamesAndIds], lesson: str, answers: Iterable[str] = ()) -> None:
        people = list(everyone)
        names = {name for person in people for name in person.names}
        self._ids = id_keys({text for person in people for text in person.ids})
        self._parts = _parts_of(names)
        self._whole = {key for name in names if len(words(name)) > 1 for key in name_keys(name)}
        self._pairs = _adjacent_parts(names)
        self._unspaced = _unspaced_names(names)

        lesson_words = set(_WORD.findall(lesson))
        self._lesson = {_plain(word) for word in lesson_words}
        self._capitalised = {word for word in lesson_words if not word.islower()}
        self._ordinary = self._lesson | _common_words(answers) | set(_EVERYDAY.split())

    def hidden(self, text: str, authors: NamesAndIds) -> str:
        """Return the text with names, IDs, email addresses and home folders blanked out."""
        text = _TELLTALE.sub(self._telltale, text)
        text = _COMPOUND.sub(lambda found: BLANK if self._is_id(found[0]) else found[0], text)
        if _UNSPACED.search(text):
            for name in self._unspaced:
                text = text.replace(name, BLANK)
        own = _parts_of(authors.names)
        found = list(_WORD.finditer(text))
        hide = {word for word in found if self._is_name(word, own)}
        for one, other in pairwise(found):
            if other.start() - one.end() <= 2 and (_plain(one[0]), _plain(other[0])) in self._pairs:
                hide |= {one, other}
        starts = {word.start() for word in hide}
        return _WORD.sub(lambda word: BLANK if word.start() in starts else word[0], text) if hide else text

    def _telltale(self, found: re.Match[str]) -> str:
        """Return what replaces an email address, a home folder's name or a labelled ID such as `id = 7`."""
        if not found["label"]:
            return BLANK
        return found["label"] + BLANK if id_key(found["id"]) in self._ids else found[0]

    def _is_id(self, text: str) -> bool:
        return len(text) >= MIN_ID and _id_key(text) in self._ids and _plain(text) not in self._lesson

    def _is_name(self, found: re.Match[str], own: set[str]) -> bool:
        """Whether a word, in its place, gives somebody away. `own` has the words of the authors' names."""
        word, plain = found[0], _plain(found[0])
        is_decimal = word.isdigit() and found.string[found.start() - 1 : found.start()] == "."
        if plain in self._whole or (self._is_id(word) and not is_decimal):
            return True
        if plain not in self._parts and plain not in own:
            return False
        if plain not in self._ordinary:
            return True
        if word[0].islower():
            return False
        before = found.string[max(found.start() - 4, 0) : found.start()].rstrip(" ")
        starts_sentence = before[-1:] in ".!?\n"
        return plain in own or not (starts_sentence or word in self._capitalised)


def _parts_of(names: Iterable[str]) -> set[str]:
    """Return the words of these names, without initials or numbers."""
    return {part for name in names for part in words(name) if len(part) > 1 and not part.isdigit()}


def _adjacent_parts(names: Iterable[str]) -> set[tuple[str, str]]:
    """Return each two words that stand side by side in a name, in both orders."""
    pairs = {pair for name in names for pair in pairwise(words(name))}
    return pairs | {(second, first) for first, second in pairs}


def _unspaced_names(names: Iterable[str]) -> list[str]:
    """Return the spellings of names in scripts that put no space between words, the longest first."""
    spellings = set()
    for name in filter(_UNSPACED.search, names):
        spellings.add("".join(name.split()))
        spellings.update(part for part in name.split() if len(part) > 1)
    given_names = {name[-2:] for name in spellings if len(name) in (3, 4)}  # 小明, of 王小明
    return sorted(spellings | given_names, key=len, reverse=True)


def _common_words(answers: Iterable[str]) -> set[str]:
    """Return the words that several answers use in lower case."""
    uses = Counter(word for text in answers for word in set(_WORD.findall(text)) if word.islower())
    return {word for word, count in uses.items() if count >= MIN_USES}


@lru_cache(maxsize=50_000)
def _plain(word: str) -> str:
    return squashed(word)
