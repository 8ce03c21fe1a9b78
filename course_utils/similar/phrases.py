"""Cut answers into phrases, tell which were handed out, and pair and group the students who share them."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

from ..course.master import Master, Role, key_file
from ..course.released_text import released_source, solved_source

MAX_CHARACTERS = 10_000
_PASTED_PICTURE = re.compile(r"(?<=;base64,)[\w+/=]+")
# A word keeps its capitals and punctuation: copies share those habits, and independent answers do not.
_WORD = re.compile(r"\S+")
_LETTER = re.compile(r"[^\W\d_]")
_PUNCTUATION = re.compile(r"[^\w ]|_")
# Quotes, brackets and commas are left out of code: they are style, or follow from the rest.
_TOKEN = re.compile(r"\d*\.\d+|\w+|[-+*/%<>=!@&|~^]+")
_COMMENT = re.compile(r"#.*")

PROBES = 60  # how many of a text's rarest phrases are looked up, among those that anyone else has
HOLDERS_ASKED = 8  # for each probe; so a hundred copies of one text all meet the same few, and form one group
PARTNERS = 4  # how many classmates each student is compared with

Phrase = str


class PlacedPhrase(NamedTuple):
    """A phrase, and where it starts and ends in its text."""

    phrase: Phrase
    start: int
    end: int


@dataclass(frozen=True)
class HandedOut:
    """The phrases that anyone might write without seeing a classmate's work, and so are no evidence."""

    prose: frozenset[Phrase] = frozenset()
    code: frozenset[Phrase] = frozenset()

    @classmethod
    def of(cls, texts: Iterable[str], solutions: Iterable[str] = ()) -> "HandedOut":
        """Return the phrases in the `texts` that students were given, and in the code of the `solutions`.

        Code like the solution's is simply right. An essay like the model answer is not excused.
        """
        texts = list(texts)
        return cls(
            frozenset(plain(phrase) for text in texts for phrase in prose_phrases(text)),
            frozenset(found.phrase for text in [*texts, *solutions] for found in in_code(text)),
        )


def handed_out(master: Master) -> HandedOut:
    """Return the phrases in an assignment's released notebook, hints, messages and solved code."""
    return HandedOut.of(
        [*(released_source(master, cell) for cell in master.cells), *_hints_and_messages(master)],
        [solved_source(cell) for cell in master.cells if cell.role is Role.ANSWER],
    )


def compared_text(answer: str) -> str:
    """Return an answer without the bytes of pasted pictures, and no longer than anyone would read."""
    return _PASTED_PICTURE.sub("…", answer)[:MAX_CHARACTERS]


def prose_phrases(text: str) -> frozenset[Phrase]:
    """Return a text's words, and each pair of words that are adjacent or have one word between them.

    `It is odd.` gives each word, `It is` and `is odd.`, and `It odd.`, which outlasts a changed word.
    """
    words = [word.phrase for word in _words(text)]
    adjacent = map(" ".join, zip(words, words[1:], strict=False))
    skipping_one = map(" ".join, zip(words, words[2:], strict=False))
    return frozenset([*words, *adjacent, *skipping_one])


def plain(phrase: Phrase) -> Phrase:
    """Return a phrase without capitals or punctuation: `**Test** rows,` gives `test rows`."""
    return _PUNCTUATION.sub("", phrase).casefold()


def in_prose(text: str) -> Iterator[PlacedPhrase]:
    """Yield every two words in a row."""
    return _runs(_words(text), 2)


def in_code(text: str) -> Iterator[PlacedPhrase]:
    """Yield every three tokens in a row: `n = len(rows) # all` gives `n = len`, `= len rows` and so on."""
    return _runs([PlacedPhrase(token[0].casefold(), *token.span()) for token in _TOKEN.finditer(text)], 3)


def comments_of(code: str) -> list[str]:
    """Return each line's text from its first `#` on."""
    return _COMMENT.findall(code)


def bare_code(code: str) -> str:
    """Return code as its tokens alone: `x=[1, 2]  # done` gives `x = 1 2`."""
    return " ".join(_TOKEN.findall(_COMMENT.sub("", code)))


def likely_pairs(texts: Mapping[str, frozenset[Phrase]]) -> list[tuple[str, str]]:
    """Return the pairs worth comparing: each student, with the few who share most of their rarest phrases.

    So the time grows with the size of the class, and not with its square.
    """
    holders = defaultdict(list)
    for student, phrases in texts.items():
        for phrase in phrases:
            holders[phrase].append(student)
    pairs = set()
    for student, phrases in texts.items():
        shared = sorted((count, phrase) for phrase in phrases if (count := len(holders[phrase])) > 1)
        votes = Counter(
            other
            for _, phrase in shared[:PROBES]
            for other in holders[phrase][:HOLDERS_ASKED]
            if other != student
        )
        pairs |= {(min(student, other), max(student, other)) for other, _ in votes.most_common(PARTNERS)}
    return sorted(pairs)


def linked(pairs: Sequence[tuple[str, str]]) -> list[list[str]]:
    """Return the groups that the pairs join up, each sorted, in the order of their first pairs.

    `ab`, `cd` and `be` give `abe` and `cd`.
    """
    if not pairs:
        return []
    # SciPy is slow to import, so a class with no pairs does not load it.
    from scipy.sparse import coo_matrix
    from scipy.sparse.csgraph import connected_components

    students = list(dict.fromkeys(chain.from_iterable(pairs)))
    index = {student: at for at, student in enumerate(students)}
    rows = [index[one] for one, _ in pairs]
    columns = [index[other] for _, other in pairs]
    graph = coo_matrix(([1] * len(pairs), (rows, columns)), shape=(len(students), len(students)))
    _, labels = connected_components(graph, directed=False)
    groups = defaultdict(list)
    for student, label in zip(students, labels, strict=True):
        groups[label].append(student)
    return [sorted(group) for group in groups.values()]


def _words(text: str) -> list[PlacedPhrase]:
    """Return a text's words. Numbers are left out: everyone pastes the same results."""
    return [PlacedPhrase(word[0], *word.span()) for word in _WORD.finditer(text) if _LETTER.search(word[0])]


def _runs(words: list[PlacedPhrase], length: int) -> Iterator[PlacedPhrase]:
    """Yield every `length` words in a row as one phrase."""
    texts = [word.phrase for word in words]
    for at in range(len(words) - length + 1):
        yield PlacedPhrase(" ".join(texts[at : at + length]), words[at].start, words[at + length - 1].end)


def _hints_and_messages(master: Master) -> list[str]:
    """Return every string in the key, which is only parsed: running it would load the lesson's libraries."""
    with suppress(OSError, SyntaxError, ValueError):
        nodes = ast.walk(ast.parse(key_file(master).read_bytes()))
        return [
            node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
    return []
