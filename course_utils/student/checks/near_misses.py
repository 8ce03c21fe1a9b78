"""Slips that show in how a function's results stand to the right ones, whatever the exercise."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

from .targets import Readable, Target, leaves, shape_of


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
    return all(given == math.trunc(right) for given, right in numbers) or any(
        all(
            given == round(given, places) and abs(given - right) <= 0.51 / 10**places
            for given, right in numbers
        )
        for places in range(4)
    )


def piles_up(values: Sequence[Any], targets: Sequence[Target]) -> bool:
    """Whether each result is the one before it, with the right entries added on."""
    return len(values) > 1 and all(
        isinstance(before, list)
        and isinstance(after, list)
        and isinstance(target, Readable)
        and after[: len(before)] == before != []
        and shape_of(after[len(before) :]) == target.shape
        and not target.misses(after[len(before) :])
        for (before, after), target in zip(pairwise(values), targets[1:], strict=False)
    )


def is_constant(values: Sequence[Any], targets: Sequence[Target]) -> bool:
    """Whether inputs with three different right results, or more, all get the same one."""
    return len(set(map(repr, targets))) >= 3 and None not in values and len(set(map(repr, values))) == 1
