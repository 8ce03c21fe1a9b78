"""Blank out the names and IDs of a class in what its students typed or printed."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ..people.names import id_key, name_keys, words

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


@dataclass(frozen=True)
class NamesAndIds:
    names: frozenset[str] = frozenset()
    ids: frozenset[str] = frozenset()

    def __or__(self, other: "NamesAndIds") -> "NamesAndIds":
        return NamesAndIds(self.names | other.names, self.ids | other.ids)


class NameHider:
    """Many names are also words. `rose` stays if the lesson or several answers use it; `with Rose` goes."""

    def __init__(self, everyone: Iterable[NamesAndIds], lesson: str, answers: Iterable[str] = ()) -> None:
        people = list(everyone)
        names = {name for person in people for name in person.names}
        ids = {text for person in people for text in person.ids}
        self._lesson = {_plain(word) for word in _WORD.findall(lesson)}
        self._capitalised = {word for word in _WORD.findall(lesson) if not word.islower()}
        uses = Counter(word for text in answers for word in set(_WORD.findall(text)) if word.islower())
        self._ordinary = self._lesson | {word for word, count in uses.items() if count >= MIN_USES}
        self._ordinary |= set(_EVERYDAY.split())
        self._parts = _parts_of(names)
        self._whole = {key for name in names if len(words(name)) > 1 for key in name_keys(name)}
        self._pairs = {pair for name in names for two in pairwise(words(name)) for pair in (two, two[::-1])}
        self._ids = {id_key(part) for text in ids for part in (text, text.partition("@")[0])} - {""}
        unspaced = {part for name in names if _UNSPACED.search(name) for part in name.split() if part[1:]}
        unspaced |= {"".join(name.split()) for name in names if _UNSPACED.search(name)}
        unspaced |= {name[-2:] for name in unspaced if len(name) in (3, 4)}  # the given name of 王小明
        self._unspaced = sorted(unspaced, key=len, reverse=True)

    def hidden(self, text: str, authors: NamesAndIds) -> str:
        text = _TELLTALE.sub(self._telltale, text)
        text = _COMPOUND.sub(lambda found: BLANK if self._is_id(found[0]) else found[0], text)
        for name in self._unspaced if _UNSPACED.search(text) else ():
            text = text.replace(name, BLANK)
        own, found = _parts_of(authors.names), list(_WORD.finditer(text))
        hide = {word for word in found if self._is_name(word, own)}
        for one, other in pairwise(found):
            if other.start() - one.end() <= 2 and (_plain(one[0]), _plain(other[0])) in self._pairs:
                hide |= {one, other}
        starts = {word.start() for word in hide}
        return _WORD.sub(lambda word: BLANK if word.start() in starts else word[0], text) if hide else text

    def _telltale(self, found: re.Match[str]) -> str:
        if not found["label"]:
            return BLANK
        return found["label"] + BLANK if id_key(found["id"]) in self._ids else found[0]

    def _is_id(self, text: str) -> bool:
        return len(text) >= MIN_ID and _id_key(text) in self._ids and _plain(text) not in self._lesson

    def _is_name(self, found: re.Match[str], own: set[str]) -> bool:
        word, plain = found[0], _plain(found[0])
        is_decimal = word.isdigit() and found.string[found.start() - 1 : found.start()] == "."
        if plain in self._whole or (self._is_id(word) and not is_decimal):
            return True
        if plain not in self._parts and plain not in own:
            return False
        if plain not in self._ordinary or word[0].islower():
            return plain not in self._ordinary
        before = found.string[max(found.start() - 4, 0) : found.start()].rstrip(" ")
        starts_sentence = before[-1:] in ".!?\n"
        return plain in own or not (starts_sentence or word in self._capitalised)


def _parts_of(names: Iterable[str]) -> set[str]:
    return {part for name in names for part in words(name) if part[1:] and not part.isdigit()}


@lru_cache(maxsize=50_000)
def _plain(word: str) -> str:
    return "".join(words(word))


_id_key = lru_cache(maxsize=50_000)(id_key)
