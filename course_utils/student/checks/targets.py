"""What an answer is compared with (a readable result, a sealed one or an error), and near misses of it."""

import hashlib
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

# Up to this many entries are sealed one by one, so that a check can say which of them are off.
ENTRYWISE = 30


@dataclass(frozen=True)
class Readable:
    """A function's result on one input. On a public input it serves as an example."""

    value: Any
    decimals: int

    @property
    def shape(self) -> Any:
        """The value's shape, as `shape_of` gives it."""
        return shape_of(self.value)

    def misses(self, answer: Any) -> list[int]:
        """Return the positions at which an answer of the same shape differs."""
        pairs = enumerate(zip(leaves(answer), leaves(self.value), strict=True))
        return [
            position
            for position, (given, right) in pairs
            if given != right and _token(given, self.decimals) not in _fair_tokens(right, self.decimals)
        ]


@dataclass(frozen=True)
class Sealed:
    """Digests of a typed answer. They keep it from being read, though not from being searched for."""

    shape: Any
    decimals: int
    salt: str
    digests: list[list[str]]
    whole: bool  # one digest covers all the entries, so none can be searched for alone

    def misses(self, answer: Any) -> list[int]:
        """Return the positions at which an answer of the same shape differs: just 0 if sealed whole."""
        groups = _grouped([[_token(leaf, self.decimals)] for leaf in leaves(answer)], self.whole)
        return [
            at for at, [text] in enumerate(groups) if _digest(self.salt, at, text) not in self.digests[at]
        ]


@dataclass(frozen=True)
class Raises:
    """The error that a mistaken method gives on one input: its class's name, and a piece of its text."""

    error: str
    text: str


Target = Readable | Sealed | Raises


def seal(value: Any, decimals: int, salt: str, whole: bool = False) -> Sealed:
    """Return a target that holds only digests of each fair rounding of `value`."""
    entries = list(leaves(value))
    whole = whole or len(entries) > ENTRYWISE
    groups = _grouped([_fair_tokens(leaf, decimals) for leaf in entries], whole)
    if whole:  # each way of rounding a half needs its own digest
        for rounding in (round, np.round):
            rounded = [leaf if isinstance(leaf, str) else float(rounding(leaf, decimals)) for leaf in entries]
            text = " ".join(_token(leaf, decimals) for leaf in rounded)
            if text not in groups[0]:
                groups[0].append(text)
    digests = []
    for at, texts in enumerate(groups):
        digests.append(sorted(_digest(salt, at, text) for text in texts))
    return Sealed(shape_of(value), decimals, salt, digests, whole)


def leaves(value: Any) -> Iterator[Any]:
    """Yield the single values inside nested lists, in order."""
    if isinstance(value, list):
        for item in value:
            yield from leaves(item)
    else:
        yield value


def shape_of(value: Any) -> Any:
    """Return None for a single value, and for a list the runs of [how many items, their shape].

    `[1, 2, 3]` gives `[[3, None]]`.
    """
    if not isinstance(value, list):
        return None
    runs: list[list[Any]] = []
    for shape in map(shape_of, value):
        if runs and runs[-1][1] == shape:
            runs[-1][0] += 1
        else:
            runs.append([1, shape])
    return runs


def has_decimals(number: float, places: int) -> bool:
    """Whether a number needs no more than so many places. Floating-point noise does not count."""
    return round(number, places) == round(number, 9)


def example_of(shape: Any) -> Any:
    """Return a value of this shape, filled with zeros."""
    return 0 if shape is None else [example_of(inner) for count, inner in shape for _ in range(count)]


def is_rounded(values: Sequence[Any], targets: Sequence[Target]) -> bool:
    """Whether every result is its target, rounded or cut to the same few places."""
    pairs: list[tuple[Any, Any]] = []
    for value, target in zip(values, targets, strict=False):
        if not isinstance(target, Readable) or value is None or shape_of(value) != target.shape:
            return False
        pairs += zip(leaves(value), leaves(target.value), strict=True)
    numbers = [(given, right) for given, right in pairs if given != right or isinstance(right, float)]
    if not all(isinstance(number, float) and math.isfinite(number) for pair in numbers for number in pair):
        return False
    if len({given for given, _ in numbers}) < 3:  # mere 0s and 1s are as likely to be a wrong method
        return False
    is_cut = all(given == math.trunc(right) for given, right in numbers)
    return is_cut or any(_all_rounded_to(places, numbers) for places in range(4))


def piles_up(values: Sequence[Any], targets: Sequence[Target]) -> bool:
    """Whether each result is the one before it, with the right entries added on."""
    steps = zip(pairwise(values), targets[1:], strict=False)
    return len(values) > 1 and all(_adds_on(before, after, target) for (before, after), target in steps)


def is_constant(values: Sequence[Any], targets: Sequence[Target]) -> bool:
    """Whether inputs with three different right results, or more, all get the same one."""
    return len(set(map(repr, targets))) >= 3 and None not in values and len(set(map(repr, values))) == 1


def _token(leaf: Any, decimals: int, shift: float = 0) -> str:
    """Return the text by which an entry is compared: 0.127 at two decimals gives `13`."""
    if isinstance(leaf, str) or not math.isfinite(leaf * 10**decimals):
        return repr(leaf)
    # The nudge keeps an exact half, such as 0.125, on one side whatever the floating-point noise.
    return str(math.floor(leaf * 10**decimals + 0.5 + 1e-5 + shift))


def _fair_tokens(leaf: Any, decimals: int) -> list[str]:
    """Return an entry's token and, near a half, the other rounding's too.

    Both are fair: 0.12349 may come as 0.1235, which rounds up.
    """
    return list(dict.fromkeys(_token(leaf, decimals, shift) for shift in (0, -0.06, 0.06)))


def _grouped(tokens: list[list[str]], whole: bool) -> list[list[str]]:
    """Return the texts to digest: each entry's tokens or, if `whole`, all the first ones as one text."""
    if whole:
        return [[" ".join(choices[0] for choices in tokens)]]
    return tokens


def _digest(salt: str, position: int, text: str) -> str:
    return hashlib.blake2s(f"{salt} {position} {text}".encode(errors="replace"), digest_size=6).hexdigest()


def _all_rounded_to(places: int, pairs: list[tuple[float, float]]) -> bool:
    """Whether each given number is the right one, rounded to so many places."""
    return all(
        given == round(given, places) and abs(given - right) <= 0.51 / 10**places for given, right in pairs
    )


def _adds_on(before: Any, after: Any, target: Target) -> bool:
    """Whether `after` is the list `before`, which is not empty, followed by the target's entries."""
    if not (isinstance(before, list) and isinstance(after, list) and isinstance(target, Readable)):
        return False
    kept, added = after[: len(before)], after[len(before) :]
    return bool(before) and kept == before and shape_of(added) == target.shape and not target.misses(added)
