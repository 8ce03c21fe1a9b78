"""Cut answers into phrases, leave out those that we handed out, and choose the pairs worth comparing."""

import ast
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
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

Phrase = str
PROBES = 60  # a text's rarest phrases, among those that anyone else has
HOLDERS_ASKED = 8  # for each; so a hundred copies of one text all meet the same few, and form one group
PARTNERS = 4


class Found(NamedTuple):
    phrase: Phrase
    start: int
    end: int


def compared_text(answer: str) -> str:
    """Without the bytes of pasted pictures, and no longer than anyone would read."""
    return _PASTED_PICTURE.sub("…", answer)[:MAX_CHARACTERS]


def prose_phrases(text: str) -> frozenset[Phrase]:
    """`It is odd.` gives each word, `It is` and `is odd.`, and `It odd.`, which outlasts a changed word."""
    words = [word.phrase for word in _words(text)]
    pairs = (" ".join(pair) for step in (1, 2) for pair in zip(words, words[step:], strict=False))
    return frozenset([*words, *pairs])


def plain(phrase: Phrase) -> Phrase:
    """`**Test** rows,` gives `test rows`."""
    return _PUNCTUATION.sub("", phrase).casefold()


def in_prose(text: str) -> Iterator[Found]:
    """Every two words in a row."""
    return _runs(_words(text), 2)


def in_code(text: str) -> Iterator[Found]:
    """`n = len(rows) # all` gives `n = len`, `= len rows` and `len rows all`."""
    return _runs([Found(token[0].casefold(), *token.span()) for token in _TOKEN.finditer(text)], 3)


def comments_of(code: str) -> list[str]:
    return _COMMENT.findall(code)


def bare_code(code: str) -> str:
    """`x=[1, 2]  # done` gives `x = 1 2`."""
    return " ".join(_TOKEN.findall(_COMMENT.sub("", code)))


def _words(text: str) -> list[Found]:
    """Numbers are left out: everyone pastes the same results."""
    return [Found(word[0], *word.span()) for word in _WORD.finditer(text) if _LETTER.search(word[0])]


def _runs(words: list[Found], length: int) -> Iterator[Found]:
    texts = [word.phrase for word in words]
    for at in range(len(words) - length + 1):
        yield Found(" ".join(texts[at : at + length]), words[at].start, words[at + length - 1].end)


@dataclass(frozen=True)
class HandedOut:
    prose: frozenset[Phrase] = frozenset()
    code: frozenset[Phrase] = frozenset()

    @classmethod
    def of(cls, texts: Iterable[str], solutions: Iterable[str] = ()) -> "HandedOut":
        """Code like the solution's is simply right. An essay like the model answer is not excused."""
        texts = list(texts)
        return cls(
            frozenset(plain(phrase) for text in texts for phrase in prose_phrases(text)),
            frozenset(found.phrase for text in [*texts, *solutions] for found in in_code(text)),
        )


def handed_out(master: Master) -> HandedOut:
    return HandedOut.of(
        [*(released_source(master, cell) for cell in master.cells), *_hints_and_messages(master)],
        [solved_source(cell) for cell in master.cells if cell.role is Role.ANSWER],
    )


def _hints_and_messages(master: Master) -> list[str]:
    """Every string in the key. It is parsed and not run, as running it would load the lesson's libraries."""
    with suppress(OSError, SyntaxError, ValueError):
        nodes = ast.walk(ast.parse(key_file(master).read_bytes()))
        return [
            node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)
        ]
    return []


def likely_pairs(texts: Mapping[str, frozenset[Phrase]]) -> list[tuple[str, str]]:
    """Each student, with the few who share most of their rarest phrases."""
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
