"""Cut an answer into short overlapping phrases, each with its place in the text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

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
